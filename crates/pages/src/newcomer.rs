//! The form for someone new.

use maud::{Markup, html};
use rollbook_app::reply::{Fields, Newcomer};
use rollbook_app::{Introduction, Presence, Request};
use rollbook_engine::Kind;
use serde_json::json;

use crate::layout::{dialog_title, label_of, message};

pub fn form(fields: &Fields, for_party: bool) -> Markup {
    let numbers =
        fields.fields.iter().map(|field| &field.input).filter(|input| matches!(input.kind, Kind::Number { .. }));
    let sides = [
        ("An NPC who is here, in the players' sight", true, Some(Presence::Seen)),
        ("An NPC who is here unseen", true, Some(Presence::Unseen)),
        ("An NPC who is elsewhere", true, None),
        ("One of the party", false, None),
    ];
    html! {
        (dialog_title("Someone new"))
        form.stack data-send=(message(Request::Introduce(Introduction::default()))) data-previews="newcomer" data-closes autocomplete="off" {
            div.inline {
                label.grow { "Name" input name="/name" maxlength="100" autofocus; }
                label { "How many" input name="/count" inputmode="numeric" size="4" placeholder="1"; }
            }
            div.inline {
                label {
                    "One number"
                    select name="/field" {
                        @for input in numbers { option value=(input.name) selected[Some(&input.name) == fields.npc.as_ref()] { (label_of(&input.name)) } }
                    }
                }
                label { "Its value" input name="/value" size="6"; }
            }
            label { "Or paste a stat block" textarea name="/block" rows="4" {} }
            div #newcomer aria-live="polite" data-kept {}
            fieldset {
                legend { "They are" }
                @for (place, (label, npc, presence)) in sides.into_iter().enumerate() {
                    label.check {
                        input type="radio" name="/" value=(json!({ "npc": npc, "presence": presence })) checked[if for_party { !npc } else { place == 0 }];
                        " " (label)
                    }
                }
            }
            div.actions { button.main { "Add" } button.quiet type="button" data-open="import" { "Import a spreadsheet" } }
        }
    }
}

pub fn preview(Newcomer { name, fields, unread }: &Newcomer) -> Markup {
    html! {
        @if !fields.is_empty() { p { b { (name) } " " (fields.join(", ")) } }
        @if !unread.is_empty() { p.faint { "Kept as a secret note, since the sheet has no place for it: " (unread) } }
    }
}
