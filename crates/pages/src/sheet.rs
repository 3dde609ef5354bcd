//! A character's sheet and luck.

use maud::{Markup, html};
use rollbook_app::{Request, Who};
use rollbook_campaign::{Character, FieldDescription, Fields, Luck, SheetView};
use rollbook_engine::report::{number, takes};
use rollbook_engine::{InputDescription, Inputs, Kind, Value};

use crate::layout::{button, choices, label_of, message, part, worded};
use crate::memories;
use crate::screen::roster;

/// A field shows its own value, or else its default in grey. Emptying it brings the default back. The script says
/// beside it whether it is saved.
pub fn field(name: &str, of: &InputDescription, value: Option<&Value>, is_own: bool) -> Markup {
    let value = value.map_or(String::new(), Value::to_string);
    let (own, usual) = if is_own { (value.as_str(), "") } else { ("", value.as_str()) };
    let (id, state) = (format!("field-{name}"), format!("state-{name}"));
    html! {
        div.wide[!matches!(of.kind, Kind::Number { .. })] data-key=(name) title=(takes(of).replace("; required", "")) {
            label for=(id) { (label_of(name)) }
            @match choices(of) {
                Some(choices) => select id=(id) data-field=(name) aria-describedby=(state) {
                    option value="" { (worded(usual)) }
                    @for choice in choices { option value=(choice) selected[choice == own] { (worded(&choice)) } }
                },
                None => input id=(id) data-field=(name) value=(own) placeholder=(usual) autocomplete="off" aria-describedby=(state);,
            }
            output id=(state) data-kept {}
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

/// Every field, in the book's order and groups. A new subject comes last in its group, so that no field moves.
pub fn fields(who: Who, view: &SheetView, fields: &Fields) -> Markup {
    let shown = |name: &str, of: &FieldDescription| field(name, &of.input, view.sheet.get(name), is_set(view, name));
    let is_of = |name: &str, of: &FieldDescription| name.split('.').next() == Some(&of.input.name);
    html! {
        div.sheet data-key=(view.name) data-name=(view.name) data-set=(message(Request::Set { who, fields: Inputs::default() })) {
            @for group in fields.fields.chunk_by(|one, other| one.group == other.group) {
                @let by_subject: Vec<_> = group.iter().filter(|field| field.per_subject).collect();
                @let is_used = view.set.iter().any(|name| group.iter().any(|of| is_of(name, of)));
                details data-key=(group[0].group) open[is_used || view.set.is_empty()] {
                    summary { (group[0].group) }
                    div.fields {
                        @for of in group { (shown(&of.input.name, of)) }
                        @for name in view.set.iter().filter(|name| name.contains('.')) {
                            @if let Some(of) = by_subject.iter().find(|of| is_of(name, of)) { (shown(name, of)) }
                        }
                    }
                    @if !by_subject.is_empty() {
                        form.inline.own-field autocomplete="off" {
                            select name="family" aria-label="Field" {
                                @for of in by_subject { option value=(of.input.name) { (label_of(&of.input.name)) } }
                            }
                            input name="subject" placeholder="in what" aria-label="Subject" required size="10";
                            input name="value" placeholder="value" aria-label="Value" required size="5";
                            button { "Add" }
                        }
                    }
                }
            }
        }
    }
}

/// `everyone` is whose sheets can be turned to.
pub fn for_game_master(view: &SheetView, all: &Fields, everyone: &[Character]) -> Markup {
    let who = || Who::from(view.id);
    let change_side = Request::Set { who: who(), fields: Inputs::from_iter([("npc", !view.npc)]) };
    html! {
        h2 #dialog-title { (view.name) @if view.npc { " " span.tag { "NPC" } } }
        div.actions {
            form data-filters="opened" {
                select name="character" aria-label="Whose sheet" {
                    @for one in everyone { option value=(one.id) selected[one.id == view.id] { (one.name) } }
                }
            }
            button.quiet type="button" data-open=(part("remember", &[("who", &view.name)])) { "+ Condition" }
            button.quiet type="button" data-open=(part("note", &[("who", &view.name)])) { "+ Note" }
            @if view.npc { (roster::presence(view.id)) }
        }
        (fields(who(), view, all))
        div.sheet data-key={ "more-" (view.id) } {
            @if let Some(purse) = &all.purse {
                @let give = Request::Give { from: who(), to: "".into(), amount: "".into(), field: None, force: false };
                details {
                    summary { "Give " (label_of(purse).to_lowercase()) }
                    form.inline data-send=(message(give)) autocomplete="off" {
                        input name="/amount" size="8" inputmode="decimal" placeholder="amount" aria-label="Amount" required;
                        input name="/to" list="names" placeholder="to whom" aria-label="To whom" required;
                        button { "Give" }
                    }
                }
            }
            details { summary { "Luck" } div data-part=(part("luck", &[("character", &view.id)])) data-kept {} }
            details {
                summary { "Rename or remove" }
                form.inline data-send=(message(Request::Rename { who: who(), name: String::new() })) {
                    input name="/name" value=(view.name) aria-label="New name" required maxlength="100" autocomplete="off";
                    button { "Rename" }
                    (button(if view.npc { "Join the party" } else { "Make an NPC" }, "quiet", change_side))
                    button.quiet type="button" data-send=(message(Request::Remove { who: who() })) data-closes { "Remove" }
                }
            }
            (memories::of_character(view))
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
