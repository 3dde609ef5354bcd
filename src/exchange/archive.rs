//! A whole campaign as JSON: its journal, from which all else follows.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{counted, quoted};
use crate::campaign::{Campaign, Changed, Clock, Entry, Key, Kind, Ledger, Logged, Shelved, damaged};
use crate::store::{FORMAT, PAGE, Store};

const MARK: &str = "campaign";

#[derive(Deserialize)]
struct Archive<'a> {
    rollbook: String,
    format: usize,
    /// Both are read only once the format is known. The count shows entries lost from the end.
    count: Option<&'a RawValue>,
    #[serde(borrow)]
    entries: Option<&'a RawValue>,
}

/// Gives the text a piece at a time, with an entry on each line.
pub fn archive(store: &mut Store, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let last = store.read(|campaign| campaign.ledger.last_entry())?;
    write(format!(r#"{{"rollbook":"{MARK}","format":{FORMAT},"count":{last},"entries":["#).as_bytes())?;
    for from in (1..=last).step_by(PAGE as usize) {
        let mut page = Vec::new();
        let mut keep = |entry: Entry| {
            page.extend(if entry.id == 1 { "\n" } else { ",\n" }.bytes());
            serde_json::to_writer(&mut page, &entry).map_err(damaged)
        };
        store.read(|campaign| campaign.ledger.each_entry(from..(from + PAGE).min(last + 1), None, None, &mut keep))?;
        write(&page)?;
    }
    write(b"\n]}\n")
}

/// Replays an export into a ledger that holds no more than a first entry. It adds no entry of its own.
pub fn restore(file: &str, bytes: &[u8], ledger: &dyn Ledger) -> Result<Logged> {
    if ledger.last_entry()? > 1 {
        refuse!(
            BadInput,
            "{} would be a whole campaign, and this one has begun; import it into a new file, with `--campaign FILE`",
            quoted(file)
        );
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let foreign = |why: String| {
        Error::new(ErrorKind::BadInput, format!("{} is cut off, or is not from `rollbook export`: {why}", quoted(file)))
    };
    let archive: Archive = serde_json::from_str(&text).map_err(|cause| foreign(cause.to_string()))?;
    if archive.format > FORMAT {
        let (file, format) = (quoted(file), archive.format);
        refuse!(
            BadInput,
            "{file} has format {format}, and this rollbook reads up to {FORMAT}; install a newer rollbook"
        );
    }
    let entries: Vec<&RawValue> = serde_json::from_str(archive.entries.map_or("[]", RawValue::get)).unwrap_or_default();
    let count = archive.count.and_then(|count| count.get().parse().ok());
    if archive.rollbook != MARK || archive.format == 0 || entries.is_empty() || count != Some(entries.len()) {
        return Err(foreign("it lacks its mark, or some of its entries".to_owned()));
    }
    ledger.clear()?;
    let harmed = |place: String| {
        move |fault: Error| match fault.kind() {
            ErrorKind::System => fault,
            _ => Error::new(ErrorKind::BadInput, format!("{} is damaged{place}: {}", quoted(file), fault.cause()))
                .with_hint("nothing was imported"),
        }
    };
    for (id, entry) in (1..).zip(entries) {
        replay(id, entry, ledger).map_err(|fault| harmed(format!(" at entry {id}"))(fault))?;
    }
    summary(file, ledger).map_err(harmed(String::new()))
}

fn replay(id: u64, entry: &RawValue, ledger: &dyn Ledger) -> Result<()> {
    let entry: Entry =
        serde_json::from_str(entry.get()).map_err(|cause| Error::new(ErrorKind::BadInput, cause.to_string()))?;
    let told = ledger.last_told()? + 1;
    if entry.id != id
        || (entry.kind == Kind::New) != (id == 1)
        || entry.of.is_some_and(|earlier| !(1..id).contains(&earlier))
        || entry.told.as_ref().is_some_and(|own| own.number != told)
    {
        refuse!(BadInput, "it is out of its place");
    }
    let clocks = entry.changes.iter().filter(|change| change.0 == Key::Clock && !change.2.is_null());
    let clocks = clocks.map(|change| Clock::deserialize(&change.2).ok()).chain([Some(entry.clock)]);
    if entry.check.as_ref().is_some_and(|check| check.case.actors.is_empty() || check.answer.explanation.is_empty())
        || !clocks.into_iter().all(|clock| clock.is_some_and(Clock::is_possible))
        || entry.characters.iter().any(|&character| character > u32::MAX / 2)
    {
        refuse!(BadInput, "rollbook writes no such entry");
    }
    for Changed(key, before, _) in &entry.changes {
        if ledger.get(key)? != *before {
            refuse!(BadInput, "the earlier entries do not leave {} as it found it", quoted(&key.text()));
        }
    }
    ledger.append(&entry)
}

/// Reading every sheet and memory also shows that they can be read.
fn summary(file: &str, ledger: &dyn Ledger) -> Result<Logged> {
    let shelved = Shelved::in_ledger(ledger)?;
    let library = shelved.library()?;
    let campaign = Campaign::new(ledger, library.book(&shelved.id)?)?;
    let (overview, entry) = (campaign.overview()?, ledger.last_entry()?);
    overview.characters.iter().try_for_each(|one| campaign.sheet_of(one, false).map(drop))?;
    campaign.memories(usize::MAX)?;
    let lines = vec![
        format!("Restored a campaign of {} from {}", overview.title, quoted(file)),
        format!("It has {}, and it is {}", counted(overview.characters.len(), "character"), overview.clock),
    ];
    let (time, clock) = (ledger.now(), overview.clock);
    Ok(Logged { entry, kind: Kind::Import, time, clock, undone: false, of: None, lines, check: None })
}
