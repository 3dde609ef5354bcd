use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rollbook_campaign::{Answering, Campaign, LogRange, Resting, Who};
use rollbook_engine::{ErrorKind, Generator, Library, Result, limits, refuse};

use crate::hosting::Hosting;
use crate::permissions::needs_campaign;
use crate::recap::recap;
use crate::reply::{Latest, Log, Sheets, Skills, Story, Watch};
use crate::session::Session;
use crate::{Call, Message, Reply, Request, Seat, World, grammar};

/// The books, and the campaign that is being played. It can be shared between threads.
pub struct App {
    pub(crate) world: Box<dyn World>,
    /// The built-in books, and any that were added.
    pub(crate) shelf: RwLock<Arc<Library>>,
    /// One connection for all, so that a program never waits on its own locks.
    pub(crate) session: Mutex<Session>,
    /// None until links are asked for. It is locked after the session, so that a link is known during a long write.
    pub(crate) hosting: Mutex<Option<Hosting>>,
    /// For rolls outside a campaign, which come too fast to ask the world for entropy each time.
    pub(crate) dice: Mutex<Option<Generator>>,
}

/// Where a long request reports as it goes.
#[derive(Default)]
pub struct Output<'a> {
    /// Is told how many cells of a table are done, and of how many.
    pub progress: Option<&'a mut dyn FnMut(usize, usize)>,
    /// Takes the JSON of a table of odds, or an export, which may be too large to hold.
    pub stream: Option<&'a mut dyn Write>,
}

impl App {
    /// Plays the campaign in this file, which is opened when it is first needed. With no file, a campaign that is
    /// started is kept in memory.
    pub fn new(library: Library, file: Option<PathBuf>, world: impl World + 'static) -> Self {
        Self {
            world: Box::new(world),
            shelf: RwLock::new(library.into()),
            session: Mutex::new(Session::at(file)),
            hosting: Mutex::default(),
            dice: Mutex::default(),
        }
    }

    /// Answers a request. Whatever it changes is stored before this returns, and after a refusal nothing has changed.
    pub fn run(&self, seat: Seat, call: impl Into<Call>) -> Result<Reply> {
        self.run_with(seat, &call.into(), &mut Output::default())
    }

    /// As [`App::run`], for a caller who knows which reply to expect.
    pub fn get<T: TryFrom<Reply>>(&self, seat: Seat, call: impl Into<Call>) -> Result<T> {
        self.run(seat, call)?.into_expected()
    }

    /// Answers a command as it would be typed at the prompt.
    pub fn run_line(&self, seat: Seat, line: &str) -> Result<Reply> {
        self.run(seat, self.understand(seat, Message::line(line))?.0)
    }

    /// As [`App::run`], with somewhere to report to as it goes.
    pub fn run_with(&self, seat: Seat, call: &Call, output: &mut Output) -> Result<Reply> {
        self.permit(seat, call)?;
        call.check_dice()?;
        if call.campaign.is_some() && call.request.is_of_open_campaign() {
            self.session_for(call).map(drop)?;
        }
        if let (Seat::Player(player), true) = (seat, needs_campaign(&call.request)) {
            return self.run_for_player(player, call).map(Reply::Player);
        }
        match &call.request {
            Request::Resolve { rule, with, in_steps } => self.resolve(rule, with, *in_steps, call),
            Request::Roll { expression } => self.roll(expression, call),
            Request::Odds(odds) => self.odds(seat, odds, output),
            Request::Rules { words } => self.rules(words),
            Request::Search { words, book, everywhere } => {
                self.search(words, book.as_deref(), *everywhere).map(Reply::Found)
            }
            Request::RulePage { rule } => self.rule_page(rule).map(Reply::RulePage),
            Request::Form { rule, inputs, beside } => {
                Ok(self.library_with(rule)?.rule(rule)?.form(inputs, beside.as_ref()).into())
            }
            Request::Leads { rule, inputs, of } => self
                .library_with(rule)?
                .rule(rule)?
                .leads(inputs, of.as_deref(), limits::QUICK_ODDS_WORK)
                .map(Reply::Leads),
            Request::Describe { rule } => Ok(self.library_with(rule)?.rule(rule)?.describe().into()),
            Request::Book { book } => self.book_page(book).map(Reply::Book),
            Request::Help => Ok(grammar::help().into()),

            Request::Check(check) => {
                self.record_all(call, |campaign, dice| campaign.check(&check.who, &check.attempt(), dice))
            }
            Request::Train(check) => self.record_all(call, |campaign, dice| {
                campaign.check(&check.who, &campaign.training(&check.who, &check.attempt())?, dice)
            }),
            Request::Ask(check) => self.record(call, |campaign, _| campaign.ask(&check.who, &check.attempt())),
            Request::Answer { who, cancel: true, number, .. } => {
                self.record_all(call, |campaign, _| campaign.withdraw(who, *number))
            }
            Request::Answer { who, number, inputs, force, .. } => {
                let how = Answering { number: *number, inputs: inputs.clone(), force: *force };
                self.record_all(call, |campaign, dice| campaign.answer(who, &how, dice))
            }
            Request::Again { who, entry, whole } => self.record_all(call, |campaign, dice| {
                campaign.refuse_unless_waiting_at(*entry).and_then(|()| campaign.again(who.as_ref(), *whole, dice))
            }),
            Request::Stop { who, entry } => self.record_all(call, |campaign, dice| {
                campaign.refuse_unless_waiting_at(*entry).and_then(|()| campaign.stop(who.as_ref(), dice))
            }),
            Request::EndScene => self.record(call, |campaign, dice| campaign.end_scene(dice)),
            Request::Wait { time, no_rest } => {
                let resting = if *no_rest { Resting::Barred } else { Resting::AsUsual };
                self.record(call, |campaign, dice| campaign.wait(*time, resting, dice))
            }
            Request::RollOpenly { expression } => {
                self.record(call, |campaign, dice| campaign.roll(None, expression, dice))
            }
            Request::Settle { who, entry, force } => {
                self.record(call, |campaign, _| campaign.settle(who.as_ref(), *entry, *force))
            }
            Request::Give { from, to, amount, field, force } => {
                self.record(call, |campaign, _| campaign.give(from, to, amount, field.as_deref(), *force))
            }
            Request::Add { name, fields, npc } => self.add(name, None, *npc, fields, call),
            Request::AddCopies { name, count, fields, npc } => self.add(name, Some(*count), *npc, fields, call),
            Request::Introduce(new) => self.introduce(new, call),
            Request::Here { who, presence } => self.record(call, |campaign, _| campaign.bring(who, *presence)),
            Request::Group { name, members } => self.record(call, |campaign, _| campaign.form_group(name, members)),
            Request::Set { who, fields } => self.record(call, |campaign, _| campaign.set(who, fields)),
            Request::Settings { fields } => self.record(call, |campaign, _| campaign.set_settings(fields)),
            Request::Rename { who, name } => self.record(call, |campaign, _| campaign.rename(who, name)),
            Request::Remove { who } => self.record(call, |campaign, _| campaign.remove(who)),
            Request::Remember { memory, about, time, secret } => {
                self.record(call, |campaign, _| campaign.remember(memory, about, *time, *secret))
            }
            Request::Forget { memory, about } => self.record(call, |campaign, _| campaign.forget_named(memory, about)),
            Request::Note { text, on, secret } => {
                self.record(call, |campaign, _| campaign.note(text, on.as_ref(), *secret))
            }
            Request::ForgetFact { fact } => {
                self.record(call, |campaign, _| campaign.forget(std::slice::from_ref(fact)))
            }
            Request::Undo { entry } => self.record(call, |campaign, _| campaign.undo(*entry)),
            Request::Redo { entry } => self.record(call, |campaign, _| campaign.redo(*entry)),
            Request::Amend { entry, with, anew } => {
                self.record(call, |campaign, dice| campaign.amend(*entry, with, *anew, dice))
            }
            Request::Reroll { entry, kind } => {
                self.record(call, |campaign, dice| campaign.reroll(*entry, kind.as_deref(), dice))
            }
            Request::Reveal { entry } => self.record(call, |campaign, _| campaign.reveal(*entry)),
            Request::UseBook { book } => {
                let library = self.library_with(book)?;
                self.record(call, |campaign, _| campaign.use_book(&library, book))
            }
            Request::ChangeRule(change) => self.change_rule(change, call),
            Request::BringBooks { files } => self.bring_files(files, call),
            Request::Import(import) => self.import(import, call),

            Request::Show => self.look(call, |campaign| campaign.overview()),
            Request::InPlay => {
                let session = &mut *self.session_for(call)?;
                let (in_play, last) = self.read_in(session, |own| Ok((own.in_play()?, own.ledger.last_entry()?)))?;
                // A campaign's first entry is no play.
                let uncopied = last.saturating_sub(self.links(|links| links.copied(session.stamp))?.unwrap_or(1));
                Ok(Watch { in_play, withheld: session.withheld.clone(), uncopied }.into())
            }
            Request::Npcs { letters } => self.look(call, |campaign| campaign.npcs(letters)),
            Request::Card { line, picks } => self.card(line, picks, call).map(Reply::Card),
            Request::LastCheck | Request::Choices { .. } => refuse!(BadInput, "that is a question for a player's seat"),
            Request::SearchLog { words, who, before } => self.look(call, |campaign| {
                let character = who.as_ref().map(|who| campaign.one(who)).transpose()?.map(|one| one.id);
                let (entries, rest) = campaign.search_log(words, character, *before)?;
                let next = rest.map(|_| Request::SearchLog { words: words.clone(), who: who.clone(), before: rest });
                Ok(Log { entries, next })
            }),
            Request::Sheets { who } => self.look(call, |campaign| sheets(campaign, who)),
            Request::Fields => self.look(call, |campaign| Ok(campaign.fields())),
            Request::Memories { most } => self.look(call, |campaign| campaign.memories(most.unwrap_or(usize::MAX))),
            Request::Log { range, who } => self.look(call, |campaign| log(campaign, *range, who.as_ref())),
            Request::Story { range } => self.look(call, |campaign| Ok(Story { entries: campaign.story(*range)? })),
            Request::Recap { who } => self.look(call, |campaign| recap(campaign, who.as_ref())),
            Request::Luck { who } => self.look(call, |campaign| {
                campaign.group(who)?.iter().map(|one| campaign.luck(one.id, false)).collect::<Result<Vec<_>>>()
            }),
            Request::Skills { who } => {
                self.look(call, |campaign| Ok(Skills { skills: campaign.skills_of(&campaign.group(who)?[0])? }))
            }
            Request::Export { name } => self.export(name, call, output),
            Request::TryChange(change) => self.try_change(change, call).map(Reply::TriedChange),
            Request::Latest => self.latest().map(Reply::Latest),
            Request::Complete { line } => self.look(call, |campaign| grammar::complete(campaign, line)),
            Request::Preview { message } => self.preview(message).map(Reply::Preview),

            Request::New { book, settings, sample, beside } => {
                self.start(book, settings, *sample, *beside).map(Reply::Started)
            }
            Request::Open { file } => self.open(file).map(Reply::Started),
            Request::Campaigns => self.campaigns().map(Reply::Campaigns),
            Request::NameCampaign { name, file } => self.name_campaign(name, file.as_deref(), call),
            Request::PutAway { file, away } => self.put_away(file, *away, call).map(Reply::Campaigns),
            Request::BackUp => self.back_up(call).map(Reply::Campaigns),
            Request::Restore { file, backup } => self.restore(file, backup).map(Reply::Started),
            Request::Seats => self.seats(seat, call).map(Reply::Seats),
            Request::Take { name } => self.take_seat(seat, name, call).map(Reply::Token),
            Request::Offer { name, offered } => self.offer_seat(name, *offered, call).map(Reply::Token),
            Request::Revoke { name } => self.revoke_seat(name, call).map(Reply::Token),
            Request::Allow { name, edits, overrules } => self.allow(name, *edits, *overrules, call).map(Reply::Token),
            Request::RenewInvitation => self.renew(Seat::Invitation, call).map(Reply::Token),
            Request::RenewOwn => self.renew(Seat::GameMaster, call).map(Reply::Token),

            Request::AddBooks { books } => self.add_books(books).map(Reply::BooksAdded),
            Request::Template { book, extends } => self.template(book, extends.as_deref()).map(Reply::Source),
            Request::Source { name } => self.source(name).map(Reply::Source),
            Request::TestBooks { books } => self.test_books(books).map(Reply::Verdicts),
            Request::CompareBook { book } => self.compare_book(book).map(Reply::BookComparison),
            Request::CompareRule { book, rule, with, odds } => {
                self.odds(seat, &self.both_books(book, rule, with, odds)?, output)
            }
            Request::Reference { book } => self.reference(book).map(Reply::Markdown),
        }
    }

    fn look<T: Into<Reply>>(&self, call: &Call, look: impl FnOnce(&Campaign) -> Result<T>) -> Result<Reply> {
        self.read_in(&mut *self.session_for(call)?, look).map(Into::into)
    }

    pub(crate) fn latest(&self) -> Result<Latest> {
        let mut session = self.session.lock();
        let (entry, told) =
            self.read_in(&mut session, |own| Ok((own.ledger.last_entry()?, own.ledger.last_told()?)))?;
        Ok(Latest {
            campaign: session.stamp,
            entry,
            told,
            withheld: session.withheld_ever,
            notice: session.notice.clone(),
        })
    }
}

/// A name that is nobody's may be a thing's.
fn sheets(campaign: &Campaign, who: &Who) -> Result<Reply> {
    let group = match (campaign.group(who), who) {
        (Err(unknown), Who::Typed(thing)) if unknown.kind() == ErrorKind::UnknownName => {
            return Some(campaign.about_thing(thing)?).filter(|known| !known.is_empty()).map(Into::into).ok_or(unknown);
        }
        (group, _) => group?,
    };
    let sheets = group.iter().map(|one| campaign.sheet_of(one, false)).collect::<Result<_>>()?;
    Ok(Sheets { sheets, fields: campaign.fields() }.into())
}

fn log(campaign: &Campaign, range: LogRange, who: Option<&Who>) -> Result<Log> {
    let character = who.map(|who| campaign.one(who)).transpose()?.map(|one| one.id);
    let entries = campaign.log(range, character)?;
    let is_full = matches!(range, LogRange::After(_)) && entries.len() as u64 == LogRange::PAGE;
    let next = |last: u64| Request::Log { range: LogRange::After(last), who: character.map(Who::from) };
    Ok(Log { next: entries.last().filter(|_| is_full).map(|last| next(last.entry)), entries })
}
