//! Refusals, with their mends as buttons.

use maud::{Markup, html};
use rollbook_app::{Call, Message};
use rollbook_engine::{Error, Mend};

use crate::layout::{json, label_of, plain_page, prose};

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn page(error: &Error) -> Markup {
    plain_page("Not here", None, html! { h1 { "Not here" } p.lead { (prose(&sentence(&error.for_page()))) "." } })
}

/// A fault in dice notation is marked in its text.
pub fn complaint(error: &Error) -> Markup {
    with_ways(error, Markup::default())
}

/// `ways` are the buttons and forms that lead past it.
pub fn with_ways(error: &Error, ways: Markup) -> Markup {
    html! {
        div.complaint {
            p { (prose(sentence(&error.for_page()).trim_end_matches('.'))) @if !error.for_page().ends_with('?') { "." } }
            @if let Some(place) = error.place().filter(|place| place.file.is_none()) {
                @let (text, range) = (&place.text, place.range.clone());
                pre { (text[..range.start]) mark { (text[range.clone()]) } (text[range.end..]) }
            }
            @if !ways.0.is_empty() { div.mends { (ways) } }
        }
    }
}

/// The refusal of a call, with a way forward for each mend that the call allows.
pub fn with_mends(error: &Error, call: &Call) -> Markup {
    with_ways(error, html! { @for mend in error.mends() { (way_forward(mend, call).unwrap_or_default()) } })
}

pub fn action_of(mend: &Mend) -> Option<String> {
    Some(match mend {
        Mend::GiveInput { .. } | Mend::NameTarget | Mend::NameSubject => "Go on".to_owned(),
        Mend::SetField { .. } => "Put it on the sheet".to_owned(),
        Mend::Wait { until, .. } => format!("Wait: it is free again {until}"),
        Mend::PassTime { .. } => "Let that time pass".to_owned(),
        Mend::Forget { .. } => "Lift it".to_owned(),
        Mend::Force => "Allow it".to_owned(),
        Mend::RollAnew => "Roll anew".to_owned(),
        Mend::Undo { entry } => format!("Undo #{entry}"),
        Mend::EndProcedure { .. } => "Stop it".to_owned(),
        _ => return None,
    })
}

pub fn way_forward(mend: &Mend, call: &Call) -> Option<Markup> {
    if *mend == Mend::Reload {
        return Some(html! { button type="button" data-reload { "Show the one that is open" } });
    }
    let ((request, pointer), action) = (call.request.mended(mend)?, action_of(mend)?);
    let is_again = std::mem::discriminant(&request) == std::mem::discriminant(&call.request);
    let faces = call.dice.faces.clone().filter(|faces| is_again && !faces.is_empty());
    let message = json(&Message { faces, ..request.into() });
    let (label, example) = match mend {
        Mend::GiveInput { input, examples } => {
            (format!("{}, this once", label_of(input)), examples.first().map(|example| format!("as in {example}")))
        }
        Mend::SetField { name, field, example, .. } => {
            (format!("{name}'s {}", label_of(field).to_lowercase()), Some(format!("as in {example}")))
        }
        Mend::NameSubject => ("Subject".to_owned(), Some("a thing or a topic".to_owned())),
        _ => ("Against".to_owned(), Some("name or number".to_owned())),
    };
    let names = matches!(mend, Mend::NameTarget).then_some("names");
    Some(match pointer {
        Some(pointer) => html! {
            form data-send=(message) data-again[is_again] {
                label {
                    (label) " "
                    input name=(pointer) size="14" placeholder=[example] list=[names] required autocomplete="off";
                }
                button { (action) }
            }
        },
        None => html! { button type="button" data-send=(message) data-again[is_again] { (action) } },
    })
}
