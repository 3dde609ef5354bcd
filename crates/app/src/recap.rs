use std::collections::HashSet;

use rollbook_campaign::{Campaign, LogRange, Told, Who};
use rollbook_engine::Result;
use rollbook_engine::wording::markdown_text;

use crate::reply::Markdown;

/// A longer break than this, in seconds, ends an evening of play.
const BREAK: u64 = 8 * 60 * 60;

/// The story so far, for the players. It is made only from what they have been told.
pub(crate) fn recap(campaign: &Campaign, who: Option<&Who>) -> Result<Markdown> {
    let of = who.map(|who| campaign.one(who)).transpose()?;
    let (mut lines, mut void) = (Vec::new(), HashSet::new());
    for after in (0..campaign.ledger.last_told()?).step_by(LogRange::PAGE as usize) {
        for told in campaign.story(LogRange::After(after))? {
            lines.extend(line(&told, of.as_ref().map(|one| &one.name)).map(|line| (told.number, told.time, line)));
            void.extend(told.voids);
        }
    }
    let mut text = format!("# {}: the story so far\n\n", markdown_text(campaign.book.title()));
    lines.retain(|(number, ..)| !void.contains(number));
    let evenings: Vec<_> =
        lines.chunk_by(|(_, before, _), (_, after, _)| after.saturating_sub(*before) <= BREAK).collect();
    for (number, evening) in (1..).zip(&evenings) {
        text.extend((evenings.len() > 1).then(|| format!("\n## Evening {number}\n\n")));
        text.extend(evening.iter().map(|(.., line)| line.as_str()));
    }
    Ok(Markdown { markdown: text.replace("\n\n\n", "\n\n") })
}

fn line(told: &Told, of: Option<&String>) -> Option<String> {
    let title = markdown_text(&told.title);
    if told.is_note {
        return Some(format!("- {title}\n"));
    }
    if told.is_roll {
        return Some(format!("- {title}. {}\n", markdown_text(&told.result)));
    }
    if told.by.is_empty() {
        let rolls: String = told.steps.iter().map(|roll| format!("- {}\n", markdown_text(roll))).collect();
        return (!told.takes_back).then(|| format!("\n*{title}*\n\n{rolls}"));
    }
    let total = if told.total.is_null() { String::new() } else { format!(" ({})", told.total) };
    // A procedure is told once, by how it ended.
    let is_wanted = !told.paused && of.is_none_or(|name| told.by.contains(name));
    is_wanted.then(|| format!("- **{title}**{total}. {}\n", markdown_text(&told.result)))
}
