//! A character's sheet and luck, and the campaign's settings.

use maud::{Markup, html};
use rollbook_app::{Request, Who};
use rollbook_campaign::{FieldDescription, Fields, Luck, Remembered, SheetView};
use rollbook_engine::report::{number, takes};
use rollbook_engine::{InputDescription, Inputs, Kind, Named, Value};

use crate::layout::{button, choices, label_of, message};
use crate::memories;

pub fn nobody() -> Markup {
    html! { p.faint { "Choose a character to see their sheet." } }
}

/// A field shows its own value, or else its default in grey. Emptying it brings the default back.
fn field(name: &str, of: &InputDescription, value: Option<&Value>, is_own: bool) -> Markup {
    let value = value.map_or(String::new(), Value::to_string);
    let (own, usual) = if is_own { (value.as_str(), "") } else { ("", value.as_str()) };
    html! {
        label.wide[!matches!(of.kind, Kind::Number { .. })] title=(takes(of).replace("; required", "")) {
            span { (label_of(name)) }
            @match choices(of) {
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
pub fn fields(who: Who, view: &SheetView, fields: &Fields) -> Markup {
    let of = |name: &str| fields.fields.iter().find(|field| name.split('.').next() == Some(&field.input.name));
    let field = |name: &str, of: &FieldDescription| field(name, &of.input, view.sheet.get(name), is_set(view, name));
    let is_other = |field: &&FieldDescription| !field.per_subject && !has(view, fields, &field.input.name);
    let by_subject: Vec<_> = fields.fields.iter().filter(|field| field.per_subject).collect();
    html! {
        form.sheet data-name=(view.name) data-set=(message(Request::Set { who, fields: Inputs::default() })) {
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

pub fn for_game_master(view: &SheetView, all: &Fields) -> Markup {
    let who = || Who::from(view.id);
    let change_side = Request::Set { who: who(), fields: Inputs::from_iter([("npc", !view.npc)]) };
    html! {
        h2 { (view.name) @if view.npc { " " span.tag { "NPC" } } }
        (memories::of_character(view))
        (fields(who(), view, all))
        details data-fold="luck" data-part="luck" data-character=(view.id) { summary { "Luck" } div {} }
        @if all.purse.is_some() {
            @let give = Request::Give { from: who(), to: "".into(), amount: "".into(), field: None, force: false };
            details data-fold="give" {
                summary { "Give " (all.purse.as_deref().map(label_of).unwrap_or_default().to_lowercase()) }
                form.rename data-send=(message(give)) autocomplete="off" {
                    input name="/amount" size="6" inputmode="decimal" placeholder="amount" aria-label="Amount" required;
                    input name="/to" list="names" placeholder="to whom" aria-label="To whom" required;
                    button { "Give" }
                }
            }
        }
        details data-fold="rename" {
            summary { "Rename" }
            form.rename data-send=(message(Request::Rename { who: who(), name: String::new() })) {
                input name="/name" value=(view.name) aria-label="New name" required maxlength="100" autocomplete="off";
                button { "Rename" }
            }
        }
        div.actions {
            (button(if view.npc { "Join the party" } else { "Make an NPC" }, "quiet", change_side))
            (button("Remove", "quiet", Request::Remove { who: who() }))
        }
    }
}

/// The settings, and every memory, whether or not it is of a character.
pub fn campaign(settings: &Named<Value>, remembered: &[Remembered], all: &Fields) -> Markup {
    html! {
        form.sheet data-set=(message(Request::Settings { fields: Inputs::default() })) {
            div.fields {
                @for (of, (name, value)) in all.settings.iter().zip(settings.iter()) {
                    (field(name, of, Some(value), of.default.as_deref() != Some(&value.to_string())))
                }
            }
        }
        (memories::list(remembered))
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
