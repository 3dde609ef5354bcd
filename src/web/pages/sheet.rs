use maud::{Markup, html};

use super::{command, label_of};
use crate::campaign::{Character, FieldDescription, Fields, Luck, Remembered, SheetView};
use crate::report::{number, takes};
use crate::{Kind, Value};

/// How many memories a sheet lists.
const MEMORIES: usize = 60;

pub fn nobody() -> Markup {
    html! { p.faint { "Choose a character to see their sheet." } }
}

/// With `liftable`, each memory has a button that forgets it.
pub fn remembered(memories: &[Remembered], liftable: bool) -> Markup {
    html! {
        ul.memories {
            @for memory in memories.iter().take(MEMORIES) {
                li {
                    span { (memory.text) }
                    @if let Some(keys) = memory.typed_keys.as_ref().filter(|_| liftable) {
                        (command("Forget", "quiet", &["forget", "--", &memory.name].into_iter().chain(keys.iter().map(String::as_str)).collect::<Vec<_>>()))
                    }
                }
            }
            @if memories.len() > MEMORIES { li.faint { "and " (memories.len() - MEMORIES) " more" } }
        }
    }
}

/// A field shows its own value, and any default in grey behind it. Emptying it brings the default back.
fn field(name: &str, of: &FieldDescription, view: &SheetView) -> Markup {
    let value = view.sheet.get(name).map_or(String::new(), Value::to_string);
    let (own, usual) = if view.set.iter().any(|set| set == name) { (value.as_str(), "") } else { ("", value.as_str()) };
    let choices = match &of.input.kind {
        Kind::OneOf { choices } => Some(choices.iter().map(Value::to_string).collect()),
        Kind::Flag => Some(vec!["true".to_owned(), "false".to_owned()]),
        _ => None,
    };
    html! {
        label.wide[!matches!(of.input.kind, Kind::Number { .. })] title=(takes(&of.input).replace("; required", "")) {
            span { (label_of(name)) }
            @match choices {
                Some(choices) => select data-field=(name) {
                    option value="" { (usual) }
                    @for choice in choices { option selected[choice == own] { (choice) } }
                },
                None => input data-field=(name) value=(own) placeholder=(usual) autocomplete="off";,
            }
        }
    }
}

/// What the character has comes first; every other field is folded away, by group.
pub fn fields(who: &str, view: &SheetView, fields: &Fields) -> Markup {
    let of = |name: &str| fields.fields.iter().find(|field| name.split('.').next() == Some(&field.input.name));
    let is_shown = |name: &str| view.set.iter().any(|set| set == name) || view.follows(name, fields);
    let by_subject: Vec<_> = fields.fields.iter().filter(|field| field.per_subject).collect();
    html! {
        form.sheet data-who=(who) {
            div.fields { @for (name, of) in view.sheet.iter().filter(|own| is_shown(own.0)).filter_map(|(name, _)| Some((name, of(name)?))) { (field(name, of, view)) } }
            details data-fold="more" open[view.set.is_empty()] {
                summary { "Other fields" }
                @for group in fields.fields.chunk_by(|one, other| one.group == other.group) {
                    @let rest: Vec<_> = group.iter().filter(|field| !field.per_subject && !is_shown(&field.input.name)).collect();
                    @if !rest.is_empty() {
                        details data-fold=(group[0].group) { summary { (group[0].group) } div.fields { @for of in rest { (field(&of.input.name, of, view)) } } }
                    }
                }
                @if !by_subject.is_empty() {
                    div.own-field role="group" aria-label="A field with a subject of its own" {
                        select name="family" aria-label="Field" { @for of in by_subject { option value=(of.input.name) { (label_of(&of.input.name)) } } }
                        input name="subject" placeholder="subject" aria-label="Subject"; input name="value" placeholder="value" aria-label="Value";
                        button { "Set" }
                    }
                }
            }
        }
    }
}

pub fn for_game_master(character: &Character, view: &SheetView, all: &Fields) -> Markup {
    html! {
        h2 { (view.name) @if view.npc { " " span.tag { "NPC" } } }
        (remembered(&view.remembered, true))
        (fields(&character.name, view, all))
        details data-fold="overrule" {
            summary { "Set an attitude or a condition" }
            form #remember {
                select name="memory" aria-label="Memory" {
                    @for memory in &all.memories {
                        option value=(memory.input.name) data-hint={ (memory.keys.join(" ").to_uppercase()) " and then " (takes(&memory.input)) } { (label_of(&memory.input.name)) }
                    }
                }
                button { "Write the command" }
            }
        }
        details data-fold="luck" data-part="luck" { summary { "Luck" } div {} }
        div.actions {
            button.quiet type="button" data-line={ "rename " (crate::campaign::typed(&character.name)) " " } { "Rename" }
            (command(if view.npc { "Join the party" } else { "Make an NPC" }, "quiet", &["set", "--", &character.name, if view.npc { "npc=false" } else { "npc=true" }]))
            (command("Remove", "quiet", &["remove", "--", &character.name]))
        }
    }
}

pub fn luck(luck: &Luck) -> Markup {
    html! {
        p { (label_of(luck.verdict())) "." }
        @if !luck.dice.is_empty() {
            table.figures {
                thead { tr { th scope="col" { "Die" } th scope="col" { "Thrown" } th scope="col" { "Mean" } th scope="col" { "Fair" } } }
                tbody { @for die in &luck.dice { tr { th scope="row" { "d" (die.sides) } td { (die.thrown) } td { (number(die.mean)) } td { (number(die.expected_mean)) } } } }
            }
        }
    }
}
