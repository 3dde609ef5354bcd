use super::args::{Log, Show};
use super::context::Context;
use super::{hand, show};
use crate::Result;
use crate::campaign::{Campaign, Cup, Logged, Shelved};
use crate::store::{PAGE, Store};
use crate::table::{self, fresh_dice};

/// How many entries the log shows as text, unless asked for more.
const LATEST: u64 = 20;

pub fn new(book: &str, settings: &[String], context: &mut Context) -> Result<()> {
    let (shelved, settings) = (Shelved::of(&context.library, book)?, table::fields(settings)?);
    let book = context.library.book(book)?;
    let entry = Store::create(&context.campaign, |ledger| Campaign::new(ledger, book)?.begin(&shelved, &settings))?;
    let next = format!(
        "It is kept in {}. `rollbook add NAME FIELD=VALUE` adds a character, and `rollbook show --fields` lists the fields.",
        context.campaign.display()
    );
    context.reply(&entry, |entry| format!("{}\n{}", show::entry(entry), show::aside(&next)))
}

/// Runs a command that adds entries. They are on disk before they are shown.
pub fn record(command: &table::Command, context: &mut Context) -> Result<()> {
    if let table::Command::Check(check) = command {
        context.expect_character(&check.words)?;
    }
    let (dice, store) = (command.dice(), context.store()?);
    let logged = hand::with_faces(&dice, |faces| {
        let mut cup = Cup::new(fresh_dice(dice.seed)?, faces, false);
        store.write(|campaign| table::perform(command, campaign, &mut cup))
    })?;
    entries(&logged, context)
}

pub fn entries(logged: &[Logged], context: &Context) -> Result<()> {
    let text = || logged.iter().map(show::entry).collect::<Vec<_>>().join("\n\n");
    match logged {
        [only] => context.reply(only, |_| text()),
        _ => context.reply(&serde_json::json!({ "entries": logged }), |_| text()),
    }
}

pub fn show(what: &Show, context: &mut Context) -> Result<()> {
    let store = context.store()?;
    if what.fields {
        let fields = store.read(|campaign| Ok(campaign.fields()))?;
        return context.reply(&fields, show::fields);
    }
    if what.memories {
        let memories = store.read(|campaign| campaign.memories(usize::MAX))?;
        return context.reply(&memories, |memories| show::memories(memories));
    }
    match &what.name {
        None => {
            store.read(|campaign| campaign.overview()).and_then(|overview| context.reply(&overview, show::overview))
        }
        Some(name) => {
            let sheets = |campaign: &Campaign| {
                campaign.group(name)?.iter().map(|one| campaign.sheet_of(one, false)).collect::<Result<Vec<_>>>()
            };
            let (sheets, fields) = store.read(|campaign| Ok((sheets(campaign)?, campaign.fields())))?;
            sheets.iter().try_for_each(|sheet| context.reply(sheet, |sheet| show::sheet(sheet, &fields)))
        }
    }
}

pub fn luck(who: Option<&str>, context: &mut Context) -> Result<()> {
    let each = |campaign: &Campaign| {
        campaign
            .group(who.unwrap_or("party"))?
            .iter()
            .map(|one| campaign.luck(one.id, false))
            .collect::<Result<Vec<_>>>()
    };
    let luck = context.store()?.read(each)?;
    context.reply(&luck, |luck| luck.iter().map(show::luck).collect::<Vec<_>>().join("\n"))
}

pub fn log(log: &Log, context: &mut Context) -> Result<()> {
    let latest = log.last.or((!log.all && !context.json).then_some(LATEST));
    let store = context.store()?;
    let (who, last) = store.read(|campaign| {
        Ok((log.name.as_deref().map(|name| campaign.character(name)).transpose()?, campaign.ledger.last_entry()?))
    })?;
    if log.recap {
        let recap = store.read(|campaign| {
            Ok(crate::report::recap(campaign.book.title(), &campaign.ledger.told(0, u64::MAX)?, who.as_ref()))
        })?;
        return context.print(&recap);
    }
    let step = if latest.is_some() { last + 1 } else { PAGE };
    for from in (0..=last).step_by(step as usize) {
        let mut page = Vec::new();
        let keep = |entry| {
            page.push(entry);
            Ok(())
        };
        context
            .store()?
            .read(|campaign| campaign.log(from..from + step, latest, who.as_ref().map(|one| one.id), keep))?;
        page.iter().try_for_each(|entry| context.reply(entry, if log.full { show::entry } else { show::log_line }))?;
    }
    Ok(())
}
