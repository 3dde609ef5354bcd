//! What a book lacks for play at the table. None of it is a fault, since a game may have no use for it.

use crate::program::{Role, Rule};
use crate::wording::{quoted, some_of};
use crate::{Book, Kind, Result};

/// How many rules or inputs a note names.
const NAMED: usize = 4;

pub fn table_notes(book: &Book, rules: &[&Rule]) -> Result<Vec<String>> {
    let rolled: Vec<&Rule> = rules.iter().copied().filter(|rule| rule.throws_dice()).collect();
    let lacking = |has: fn(&Rule) -> bool| rolled.iter().copied().filter(|rule| !has(rule)).collect::<Vec<_>>();
    let needs = [
        (Role::Rank, "no rank, so no button on a player's phone", lacking(|rule| rule.input_for(Role::Rank).is_some())),
        (Role::Difficulty, "no number to beat, so `vs 12` is refused", lacking(|rule| rule.number_to_beat().is_some())),
        (Role::Bonus, "no bonus, so `+2` is refused", lacking(|rule| rule.input_for(Role::Bonus).is_some())),
    ];
    let mut notes = Vec::new();
    for (role, loss, rules) in needs {
        // Where most of a book's rules have the role, the others are meant to be as they are.
        if 2 * rules.len() < rolled.len() {
            continue;
        }
        // So is a rule that has no input left to play the role, unless the whole game lacks it.
        let is_all = rules.len() == rolled.len() && book.parent().is_none();
        let is_lacking = |rule: &&Rule| is_all || spare_inputs(rule).next().is_some();
        let rules: Vec<_> = rules.into_iter().filter(is_lacking).collect();
        notes.extend((!rules.is_empty()).then(|| format!("{}: {loss}; {}", names(&rules), mend(role, &rules))));
    }
    let unfilled = lacking(|rule| rule.input_for(Role::Rank).is_none_or(|rank| rank.source.is_some()));
    if !unfilled.is_empty() {
        notes.push(format!("{}: the rank is on no sheet; end its `input` with `from actor.FIELD`", names(&unfilled)));
    }
    if book.sheet()?.fields.is_empty() && !rolled.is_empty() {
        notes.push("the book has no `sheet`, so a campaign's characters can have no numbers".to_owned());
    }
    Ok(notes)
}

fn names(rules: &[&Rule]) -> String {
    some_of(&rules.iter().map(|rule| quoted(rule.name())).collect::<Vec<_>>(), NAMED, "and")
}

/// The rule's numbers that the table has no use for yet.
fn spare_inputs(rule: &Rule) -> impl Iterator<Item = &str> {
    let spare = rule.offered().filter(|input| {
        input.role.is_none_or(|role| role == Role::Attribute) && matches!(input.kind, Kind::Number { .. })
    });
    spare.filter(|input| !input.common || input.is_required()).map(|input| input.name.as_str())
}

fn mend(role: Role, rules: &[&Rule]) -> String {
    let spare: indexmap::IndexSet<_> = rules.iter().flat_map(|rule| spare_inputs(rule)).map(quoted).collect();
    let name = role.name();
    let mut mend = format!("add an input `{name}`, or name another with `role {name} = INPUT`");
    mend.extend(
        (!spare.is_empty()).then(|| format!(" (still free: {})", some_of(&Vec::from_iter(spare), NAMED, "and"))),
    );
    mend
}
