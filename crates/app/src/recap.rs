use std::collections::HashSet;

use rollbook_campaign::{Campaign, LogRange, Told, Who};
use rollbook_engine::Result;
use rollbook_engine::wording::markdown_text;

use crate::reply::Markdown;

/// The story so far, for the players. It is made only from what they have been told.
pub(crate) fn recap(campaign: &Campaign, who: Option<&Who>) -> Result<Markdown> {
    let of = who.map(|who| campaign.one(who)).transpose()?;
    let (mut lines, mut void) = (Vec::new(), HashSet::new());
    for after in (0..campaign.ledger.last_told()?).step_by(LogRange::PAGE as usize) {
        for told in campaign.story(LogRange::After(after))? {
            lines.extend(line(&told, of.as_ref().map(|one| &one.name)).map(|line| (told.number, line)));
            void.extend(told.voids);
        }
    }
    let mut text = format!("# {}: the story so far\n\n", markdown_text(campaign.book.title()));
    text.extend(lines.into_iter().filter(|(number, _)| !void.contains(number)).map(|(_, line)| line));
    Ok(Markdown { markdown: text.replace("\n\n\n", "\n\n") })
}

fn line(told: &Told, of: Option<&String>) -> Option<String> {
    let title = markdown_text(&told.title);
    if told.by.is_empty() {
        let rolls: String = told.steps.iter().map(|roll| format!("- {}\n", markdown_text(roll))).collect();
        return (!told.takes_back).then(|| format!("\n*{title}*\n\n{rolls}"));
    }
    let total = if told.total.is_null() { String::new() } else { format!(" ({})", told.total) };
    // A procedure is told once, by how it ended.
    let is_wanted = !told.paused && of.is_none_or(|name| told.by.contains(name));
    is_wanted.then(|| format!("- **{title}**{total}. {}\n", markdown_text(&told.result)))
}
