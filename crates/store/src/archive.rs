//! A whole campaign as JSON, or from a copy of its file: its journal, from which all else follows.

use rollbook_campaign::stored::{Changed, CheckRecord, Entry, EntryKind, Held};
use rollbook_campaign::{Campaign, CampaignBooks, Ledger, LogRange, Logged, damaged};
use rollbook_engine::wording::{counted, quoted};
use rollbook_engine::{Error, ErrorKind, Result, refuse};
use rusqlite::MAIN_DB;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::file::{FORMAT, connect_to_memory, pragma, refuse_unless_campaign, sql, too_new};
use crate::format_1::Converter;
use crate::ledger::{Sqlite, json};
use crate::upgrade::read_only_copy;

const MARK: &str = "campaign";

#[derive(Deserialize)]
struct Archive<'a> {
    rollbook: String,
    format: i64,
    /// Both are read only once the format is known. The count shows entries lost from the end.
    count: Option<&'a RawValue>,
    #[serde(borrow)]
    entries: Option<&'a RawValue>,
}

/// Gives the text of the entries up to `last` a piece at a time, with an entry on each line. `page_after` reads the
/// next few, so that the campaign is never held for long.
pub fn archive(
    last: u64,
    mut page_after: impl FnMut(u64, u64) -> Result<Vec<Entry>>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    write(format!(r#"{{"rollbook":"{MARK}","format":{FORMAT},"count":{last},"entries":["#).as_bytes())?;
    for after in (0..last).step_by(LogRange::PAGE as usize) {
        let mut page = Vec::new();
        for entry in page_after(after, LogRange::PAGE.min(last - after))? {
            page.extend(if entry.id == 1 { "\n" } else { ",\n" }.bytes());
            serde_json::to_writer(&mut page, &entry).map_err(damaged)?;
        }
        write(&page)?;
    }
    write(b"\n]}\n")
}

/// Replays an export into a campaign that holds no more than a first entry. It adds no entry of its own.
pub fn restore(name: &str, bytes: &[u8], file: &Sqlite) -> Result<Logged> {
    let name = quoted(name);
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let foreign = |why: String| {
        Error::new(ErrorKind::BadInput, format!("{name} is cut off, or is no export of a campaign: {why}"))
    };
    let archive: Archive = serde_json::from_str(&text).map_err(|cause| foreign(cause.to_string()))?;
    if archive.format > FORMAT {
        return Err(too_new(&name, archive.format));
    }
    let entries: Vec<&RawValue> = serde_json::from_str(archive.entries.map_or("[]", RawValue::get)).unwrap_or_default();
    let count = archive.count.and_then(|count| count.get().parse().ok());
    if archive.rollbook != MARK || archive.format < 1 || entries.is_empty() || count != Some(entries.len()) {
        return Err(foreign("it lacks its mark, or some of its entries".to_owned()));
    }
    let mut converter = Converter::default();
    let entries = entries.into_iter().map(|text| match archive.format {
        1 => converter.entry(text.get(), file),
        _ => serde_json::from_str(text.get()).map_err(|cause| Error::new(ErrorKind::BadInput, cause.to_string())),
    });
    replay_all(&name, entries, file)
}

/// The same, from the bytes of a campaign's file. Only its journal is trusted, and that is checked as it is replayed.
pub fn restore_file(name: &str, bytes: &[u8], file: &Sqlite) -> Result<Logged> {
    let (name, mut source) = (quoted(name), connect_to_memory()?);
    refuse_unless_campaign(bytes, &name).map_err(|fault| Error::new(fault.kind(), fault.cause()))?;
    source.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true).map_err(sql)?;
    let unreadable = |fault: Error| harmed(&name, "", Error::new(ErrorKind::BadInput, fault.cause()));
    // A view could go on for ever.
    let views =
        Sqlite(&source).number("SELECT count(*) FROM sqlite_schema WHERE type = 'view'", []).map_err(unreadable)?;
    if views != Some(0) || pragma(&source, "page_count")? * pragma(&source, "page_size")? > bytes.len() as i64 {
        refuse!(BadInput, "{name} is cut off, or has been changed by another program; go back to a whole copy of it");
    }
    let source = match pragma(&source, "user_version")? {
        FORMAT => source,
        1 => read_only_copy(&mut source).map_err(unreadable)?,
        format => return Err(too_new(&name, format)),
    };
    let source = Sqlite(&source);
    let entry = |id| source.entry(id).map_err(|fault| damaged(fault.cause()))?.ok_or_else(|| damaged("it is missing"));
    replay_all(&name, (1..=source.last_entry().map_err(unreadable)?).map(entry), file)
}

fn harmed(name: &str, place: &str, fault: Error) -> Error {
    match fault.kind() {
        ErrorKind::System => fault,
        _ => Error::new(ErrorKind::BadInput, format!("{name} is damaged{place}: {}", fault.cause()))
            .with_hint("nothing was imported"),
    }
}

fn replay_all(name: &str, entries: impl Iterator<Item = Result<Entry>>, file: &Sqlite) -> Result<Logged> {
    if file.last_entry()? > 1 {
        refuse!(
            BadInput,
            "{name} would be a whole campaign, and this one has begun";
            "import it into a new file, with `--campaign FILE`"
        );
    }
    file.clear()?;
    for (id, entry) in (1..).zip(entries) {
        let replayed = entry.and_then(|entry| replay(id, &entry, file));
        replayed.map_err(|fault| harmed(name, &format!(" at entry {id}"), fault))?;
    }
    summary(name, file).map_err(|fault| harmed(name, "", fault))
}

fn replay(id: u64, entry: &Entry, ledger: &dyn Ledger) -> Result<()> {
    let told = ledger.last_told()? + 1;
    if entry.id != id
        || (entry.kind == EntryKind::New) != (id == 1)
        || entry.of.is_some_and(|earlier| !(1..id).contains(&earlier))
        || entry.told.as_ref().is_some_and(|own| own.number != told)
    {
        refuse!(BadInput, "it is out of its place");
    }
    let has_no_actor = |check: &CheckRecord| check.bound.actors.is_empty();
    let is_impossible = |change: &Changed| matches!(change.2, Some(Held::Clock(clock)) if !clock.is_possible());
    if entry.check.as_deref().into_iter().chain(&entry.rolls).any(has_no_actor)
        || !entry.clock.is_possible()
        || entry.changes.iter().any(is_impossible)
        || entry.characters.iter().any(|&character| character > u32::MAX / 2)
    {
        refuse!(BadInput, "rollbook writes no such entry");
    }
    for Changed(key, before, _) in &entry.changes {
        // Compared as they are stored, which is all that the ledger can give back.
        if json(&ledger.get(key)?)? != json(before)? {
            refuse!(BadInput, "the earlier entries do not leave {} as it found it", quoted(&json(key)?));
        }
    }
    ledger.append(entry)
}

/// Reading every sheet, every memory and the whole story also shows that they can be read.
fn summary(name: &str, ledger: &dyn Ledger) -> Result<Logged> {
    let books = CampaignBooks::in_ledger(ledger)?;
    let library = books.library()?;
    let campaign = Campaign::new(ledger, library.book(&books.id)?, 0)?;
    let overview = campaign.overview()?;
    overview.characters.iter().try_for_each(|one| campaign.sheet_of(one, false).map(drop))?;
    campaign.memories(usize::MAX)?;
    let mut pages = (0..ledger.last_told()?).step_by(LogRange::PAGE as usize);
    pages.try_for_each(|after| campaign.story(LogRange::After(after)).map(drop))?;
    campaign.restored(vec![
        format!("Restored a campaign of {} from {name}", overview.title),
        format!("It has {}, and it is {}", counted(overview.characters.len(), "character"), overview.clock),
    ])
}
