use std::collections::HashSet;

use crate::campaign::{Character, Told};

/// The story so far in Markdown, for the players. It is made only from what they have been told.
pub fn recap(game: &str, told: &[Told], of: Option<&Character>) -> String {
    let void: HashSet<u64> = told.iter().flat_map(|entry| entry.voids.iter().copied()).collect();
    let mut text = format!("# {}: the story so far\n\n", escaped(game));
    for entry in told.iter().filter(|entry| !void.contains(&entry.number)) {
        match &entry.by[..] {
            [] if entry.voids.is_empty() => text += &format!("\n*{}*\n\n", escaped(&entry.title)),
            // A procedure is told once, by how it ended.
            _ if entry.outcome.as_deref() == Some("paused") => {}
            by if by.is_empty() || of.is_some_and(|one| !by.contains(&one.name)) => {}
            _ => {
                let total = if entry.total.is_null() { String::new() } else { format!(" ({})", entry.total) };
                text += &format!("- **{}**{total}. {}\n", escaped(&entry.title), escaped(&entry.result));
            }
        }
    }
    text.replace("\n\n\n", "\n\n")
}

/// Names stay text, whatever Markdown would make of them.
pub fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|letter| "\\`*_[]<>&~|#!".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
