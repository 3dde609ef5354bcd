//! House rules that are written on a rule's page, and carried from one campaign to another.

use std::sync::Arc;

use rollbook_campaign::CampaignBooks;
use rollbook_engine::authoring::{OwnBook, Piece, Verdict, pieces, telling_figure};
use rollbook_engine::report::Comparison;
use rollbook_engine::study::Subject;
use rollbook_engine::wording::{listed, quoted};
use rollbook_engine::{Error, Inputs, Library, Place, Result, Rule, limits, refuse};
use rollbook_sheets::{Books, books_of, unzip_books, zip_books};

use crate::books::with_books;
use crate::reply::{Spot, TriedChange};
use crate::{App, BookFiles, Call, FileFormat, ImportRequest, Reply, RuleChange};

/// The odds keep up with typing.
const WORK: u64 = 5 * limits::QUICK_ODDS_WORK;

/// One piece of a rule, in the book that the campaign plays by.
struct Desk {
    books: CampaignBooks,
    library: Arc<Library>,
    rule: String,
    pieces: Vec<Piece>,
    piece: Piece,
    own: OwnBook,
    file: String,
    ours: Option<String>,
}

impl Desk {
    fn name(&self) -> &str {
        self.rule.split_once('/').map_or("", |(_, name)| name)
    }

    /// The library once the piece has this text, and the book to play by.
    fn with(&self, text: &str) -> Result<(Library, String)> {
        let mut own = self.own.clone();
        own.put(&self.file, text);
        own.added_to(&self.library)
    }

    /// Whether this text is no longer the one that is played by.
    fn is_changed_by(&self, text: &str) -> bool {
        let is_same = |other: &str| text.trim().lines().eq(other.trim().lines());
        self.ours.as_deref().map_or(!is_same(&self.piece.start) && !is_same(""), |ours| !is_same(ours))
    }
}

fn spot(place: &Place, text: &str) -> Option<Spot> {
    let start: usize = text.split_inclusive('\n').take(place.line - 1).map(str::len).sum();
    let bytes = start + place.range.start..start + place.range.end;
    text.get(bytes.clone()).map(|_| Spot { line: place.line, bytes })
}

fn before_and_after<'a>(rules: [&'a Rule; 2], inputs: &Inputs) -> Result<Comparison> {
    let subject = |(rule, title): (&'a Rule, &str)| {
        let mut subject = Subject::of_rule(rule, &rule.form(&Inputs::default(), Some(inputs)).inputs)?;
        (subject.title, subject.notes) = (title.to_owned(), vec![]);
        subject.limit_work(WORK, WORK);
        Ok(subject)
    };
    let subjects = rules.into_iter().zip(["Before", "After"]).map(subject).collect::<Result<Vec<_>>>()?;
    Comparison::of(&subjects, telling_figure(rules.map(|rule| (rule, inputs)), WORK).as_deref(), None, &mut |_, _| {})
}

/// A fault of the new text, as opposed to a refusal of the inputs or a limit that the old text meets too.
fn fault_in_play([before, after]: [&Rule; 2], inputs: &Inputs) -> Option<Error> {
    let odds = |rule: &Rule| rule.odds_within(&rule.form(&Inputs::default(), Some(inputs)).inputs, WORK);
    odds(after).err().filter(|fault| fault.place().is_some() && odds(before).is_ok())
}

impl App {
    fn desk(&self, change: &RuleChange, call: &Call) -> Result<Desk> {
        let (books, library) = {
            let session = &mut *self.session_for(call)?;
            self.read_in(session, |_| Ok(()))?;
            session.store().and_then(|store| store.books()).cloned().expect("reading loads the books")
        };
        let (playing, (book, name)) = (library.book(&books.id)?, change.rule.split_once('/').unwrap_or(("", "")));
        let lineage = playing.lineage(&library)?;
        // The page may be that of a house rule which has just been undone.
        if lineage.iter().all(|own| own.id() != book) && !OwnBook::is_id(book) {
            let game = self.library_with(book)?.book(book)?.title().to_owned();
            refuse!(BadInput, "the open campaign plays {}; open one of {game} to change its rules", playing.title());
        }
        let rule = playing.rule(name)?;
        let pieces = pieces(playing, rule)?;
        let piece = match &change.piece {
            None => Piece::smallest(&pieces),
            Some(id) => match pieces.iter().find(|piece| piece.id == *id) {
                Some(piece) => piece,
                None => {
                    refuse!(UnknownName, "{} is not made from {} any more; load its page again", rule.title, quoted(id))
                }
            },
        };
        let own = OwnBook::on(playing, &library, &self.shelf.read())?;
        let (file, piece, rule) = (own.file_for(piece), piece.clone(), rule.id().to_owned());
        Ok(Desk { ours: own.text_of(&file).map(str::to_owned), books, library, rule, pieces, piece, own, file })
    }

    pub(crate) fn try_change(&self, change: &RuleChange, call: &Call) -> Result<TriedChange> {
        let desk = self.desk(change, call)?;
        let text = change.text.clone().or(desk.ours.clone()).unwrap_or(desk.piece.start.clone());
        let (mut warnings, mut odds) = (vec![], None);
        let mut try_out = || {
            let (library, book) = desk.with(&text)?;
            let rules = [desk.library.rule(&desk.rule)?, library.book(&book)?.rule(desk.name())?];
            fault_in_play(rules, &change.inputs).map_or(Ok(()), Err)?;
            let remarks = Verdict::at_a_glance(&library, &book, |rule| rule.name() == desk.name())?;
            warnings = remarks.into_iter().filter(|own| own.file == desk.file).map(|own| own.message).collect();
            odds = Some(before_and_after(rules, &change.inputs));
            Ok(())
        };
        let fault: Option<Error> = try_out().err();
        let place = fault.as_ref().and_then(Error::place).filter(|place| place.file.as_ref() == Some(&desk.file));
        Ok(TriedChange {
            spot: place.and_then(|place| spot(place, &text)),
            is_new: desk.is_changed_by(&text),
            rule: desk.rule,
            pieces: desk.pieces,
            piece: desk.piece.id,
            ours: desk.ours,
            text,
            fault,
            warnings,
            odds,
        })
    }

    /// The book is compiled and tried before the campaign is locked, so that play goes on meanwhile.
    pub(crate) fn change_rule(&self, change: &RuleChange, call: &Call) -> Result<Reply> {
        let (desk, Some(text)) = (self.desk(change, call)?, &change.text) else {
            refuse!(MissingInput, "a house rule needs its `text`")
        };
        let (library, book) = desk.with(text)?;
        let rules = [
            desk.library.rule(&desk.rule)?,
            library.book(&book)?.find_rule(desk.name())?.unwrap_or(desk.library.rule(&desk.rule)?),
        ];
        fault_in_play(rules, &change.inputs).map_or(Ok(()), Err)?;
        Verdict::at_a_glance(&library, &book, |_| true)?;
        let what = format!("the {} `{}`", desk.piece.noun, desk.piece.name);
        let line = match text.trim() {
            "" => format!("{} goes back to the book's own text for {what}", rules[0].title),
            _ => format!("A house rule for {}: the table changes {what}", rules[0].title),
        };
        self.record(call, |campaign, _| {
            let is_stale =
                change.replaces.as_deref().is_some_and(|old| old != desk.ours.as_deref().unwrap_or_default());
            if is_stale || CampaignBooks::in_ledger(campaign.ledger)? != desk.books {
                refuse!(BadInput, "this text was changed elsewhere meanwhile; copy yours, and open the editor again");
            } else if !desk.is_changed_by(text) {
                refuse!(BadInput, "the table already plays by this text, so there is nothing to save");
            }
            campaign.change_rules(&library, &book, vec![line])
        })
    }

    pub(crate) fn export_books(&self, call: &Call) -> Result<Vec<u8>> {
        let own = self.read_in(&mut *self.session_for(call)?, |campaign| CampaignBooks::in_ledger(campaign.ledger))?;
        if own.books.is_empty() {
            refuse!(BadInput, "the campaign plays by the game's own book, and has no house rules to export");
        }
        zip_books(&own.books)
    }

    pub(crate) fn import_books(&self, import: &ImportRequest, format: FileFormat, call: &Call) -> Result<Reply> {
        let ImportRequest { name, bytes, npc, encoding, columns, preview, beside } = import;
        if *npc || *preview || *beside || encoding.is_some() || !columns.is_empty() {
            refuse!(
                BadInput,
                "{} holds rules; bring it in under the campaign's settings, with no other choice",
                quoted(name)
            );
        }
        // A browser names a second download `rules (1).zip`.
        let stem = name.split(['.', '(']).next().unwrap_or_default().trim();
        let books = match format {
            FileFormat::Zip => unzip_books(stem, bytes)?,
            _ => books_of(stem, std::iter::once((name.clone(), || Ok(bytes.clone()))))?,
        };
        self.bring_books(books, call)
    }

    pub(crate) fn bring_files(&self, files: &[(String, String)], call: &Call) -> Result<Reply> {
        self.bring_books(
            books_of("folder", files.iter().map(|(name, text)| (name.clone(), || Ok(text.clone().into()))))?,
            call,
        )
    }

    fn bring_books(&self, books: Books, call: &Call) -> Result<Reply> {
        let books: Vec<_> = books.into_iter().map(|(id, files)| BookFiles { id, files }).collect();
        if let Some(book) = books.iter().find(|book| Library::new().has_book(&book.id)) {
            refuse!(BadInput, "`{}` is a built-in book; give the folder a name of its own", book.id);
        }
        let (library, added) = with_books(&*self.library_with("")?, &books)?;
        let parents = added.iter().map(|id| Ok(library.book(id)?.parent())).collect::<Result<Vec<_>>>()?;
        match &Vec::from_iter(added.iter().filter(|id| !parents.contains(&Some(id))))[..] {
            [top] => self.record(call, |campaign, _| campaign.use_book(&library, top)),
            tops => refuse!(BadInput, "a campaign plays by one book, and these are {}; bring one", listed(tops, "and")),
        }
    }
}
