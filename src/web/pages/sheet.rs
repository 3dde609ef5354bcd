use maud::{Markup, html};

use super::{command, label_of};
use crate::campaign::{Character, FieldDescription, Fields, Luck, Remembered, SheetView, typed};
use crate::report::{number, takes};
use crate::{InputDescription, Kind, Named, Value};

/// How many memories a list shows.
const MEMORIES: usize = 100;

pub fn nobody() -> Markup {
    html! { p.faint { "Choose a character to see their sheet." } }
}

/// With `liftable`, each memory has a button that forgets it.
pub fn remembered(memories: &[Remembered], liftable: bool) -> Markup {
    let forget = |name: &str, keys: &[String]| {
        let words: Vec<_> = ["forget", "--", name].into_iter().chain(keys.iter().map(String::as_str)).collect();
        command("Forget", "quiet", &words)
    };
    html! {
        ul.memories {
            @for memory in memories.iter().take(MEMORIES) {
                li {
                    span { (memory.text) }
                    @if let (Some(keys), true) = (&memory.typed_keys, liftable) { (forget(&memory.name, keys)) }
                }
            }
            @if memories.len() > MEMORIES { li.faint { "and more" } }
        }
    }
}

/// A field shows its own value, or else its default in grey. Emptying it brings the default back.
fn field(name: &str, of: &InputDescription, value: Option<&Value>, is_own: bool) -> Markup {
    let value = value.map_or(String::new(), Value::to_string);
    let (own, usual) = if is_own { (value.as_str(), "") } else { ("", value.as_str()) };
    let choices = match &of.kind {
        Kind::OneOf { choices } => Some(choices.iter().map(Value::to_string).collect()),
        Kind::Flag => Some(vec!["true".to_owned(), "false".to_owned()]),
        _ => None,
    };
    html! {
        label.wide[!matches!(of.kind, Kind::Number { .. })] title=(takes(of).replace("; required", "")) {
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

fn is_set(view: &SheetView, name: &str) -> bool {
    view.set.iter().any(|set| set == name)
}

/// Whether the character has this field, as opposed to its standing at a plain default.
fn has(view: &SheetView, fields: &Fields, name: &str) -> bool {
    is_set(view, name) || view.follows(name, fields)
}

pub fn to_read(view: &SheetView, fields: &Fields) -> Markup {
    html! {
        dl.fields {
            @for (name, value) in view.sheet.iter().filter(|own| has(view, fields, own.0)) {
                div.wide[value.as_f64().is_none()] { dt { (label_of(name)) } dd { (format!("{value:#}")) } }
            }
        }
    }
}

/// What the character has comes first; every other field is folded away, by group.
pub fn fields(who: &str, view: &SheetView, fields: &Fields) -> Markup {
    let of = |name: &str| fields.fields.iter().find(|field| name.split('.').next() == Some(&field.input.name));
    let field = |name: &str, of: &FieldDescription| field(name, &of.input, view.sheet.get(name), is_set(view, name));
    let is_other = |field: &&FieldDescription| !field.per_subject && !has(view, fields, &field.input.name);
    let by_subject: Vec<_> = fields.fields.iter().filter(|field| field.per_subject).collect();
    html! {
        form.sheet data-who=(who) {
            div.fields {
                @for (name, _) in view.sheet.iter().filter(|own| has(view, fields, own.0)) {
                    @if let Some(of) = of(name) { (field(name, of)) }
                }
            }
            details data-fold="more" open[view.set.is_empty()] {
                summary { "Other fields" }
                @for group in fields.fields.chunk_by(|one, other| one.group == other.group) {
                    @if group.iter().any(|field| is_other(&field)) {
                        details data-fold=(group[0].group) {
                            summary { (group[0].group) }
                            div.fields { @for of in group.iter().filter(is_other) { (field(&of.input.name, of)) } }
                        }
                    }
                }
                @if !by_subject.is_empty() {
                    div.own-field role="group" aria-label="A field with a subject of its own" {
                        select name="family" aria-label="Field" {
                            @for of in by_subject { option value=(of.input.name) { (label_of(&of.input.name)) } }
                        }
                        input name="subject" placeholder="subject" aria-label="Subject";
                        input name="value" placeholder="value" aria-label="Value";
                        button { "Set" }
                    }
                }
            }
        }
    }
}

pub fn for_game_master(character: &Character, view: &SheetView, all: &Fields) -> Markup {
    let name = character.name.as_str();
    let (recast, as_what) = if view.npc { ("Join the party", "npc=false") } else { ("Make an NPC", "npc=true") };
    html! {
        h2 { (name) @if view.npc { " " span.tag { "NPC" } } }
        (remembered(&view.remembered, true))
        (fields(name, view, all))
        details data-fold="luck" data-part="luck" { summary { "Luck" } div {} }
        div.actions {
            button.quiet type="button" data-line={ "rename " (typed(name)) " " } { "Rename" }
            (command(recast, "quiet", &["set", "--", name, as_what]))
            (command("Remove", "quiet", &["remove", "--", name]))
        }
    }
}

/// The settings, and every memory, whether or not it is of a character.
pub fn campaign(settings: &Named<Value>, memories: &[Remembered], all: &Fields) -> Markup {
    html! {
        form.sheet data-who="campaign" {
            div.fields {
                @for (of, (name, value)) in all.settings.iter().zip(settings.iter()) {
                    (field(name, of, Some(value), of.default.as_deref() != Some(&value.to_string())))
                }
            }
        }
        (remembered(memories, true))
        form #remember {
            select name="memory" aria-label="An attitude, a condition or any other memory" {
                @for memory in &all.memories {
                    @let hint = format!("{} and then {}", memory.keys.join(" ").to_uppercase(), takes(&memory.input));
                    option value=(memory.input.name) data-hint=(hint) { (label_of(&memory.input.name)) }
                }
            }
            button { "Set…" }
        }
    }
}

pub fn luck(luck: &Luck) -> Markup {
    html! {
        p { (label_of(luck.verdict())) "." }
        @if !luck.dice.is_empty() {
            table.figures {
                thead { tr { @for head in ["Die", "Thrown", "Mean", "Fair"] { th scope="col" { (head) } } } }
                tbody {
                    @for die in &luck.dice {
                        tr {
                            th scope="row" { "d" (die.sides) }
                            td { (die.thrown) } td { (number(die.mean)) } td { (number(die.expected_mean)) }
                        }
                    }
                }
            }
        }
    }
}
