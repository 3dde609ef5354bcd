//! Refusals, with their mends as buttons.

use maud::{Markup, html};
use rollbook_app::{Call, Message};
use rollbook_engine::{Error, Mend};
use serde_json::json;

use crate::layout::{label_of, plain_page, prose};

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn page(error: &Error) -> Markup {
    plain_page("Not here", None, html! { h1 { "Not here" } p.lead { (prose(&sentence(&error.to_string()))) "." } })
}

/// A fault in dice notation is marked in its text.
pub fn complaint(error: &Error) -> Markup {
    html! {
        div.complaint {
            p { (prose(&sentence(&error.to_string()))) }
            @if let Some(place) = error.place().filter(|place| place.file.is_none()) {
                @let (text, range) = (&place.text, place.range.clone());
                pre { (text[..range.start]) mark { (text[range.clone()]) } (text[range.end..]) }
            }
        }
    }
}

/// The refusal of a call, with a way forward for each mend that the call allows.
pub fn with_mends(error: &Error, call: &Call) -> Markup {
    let mends: Vec<_> = error.mends().iter().filter_map(|mend| way_forward(mend, call)).collect();
    if mends.is_empty() {
        return complaint(error);
    }
    html! {
        div.complaint {
            p { (prose(&sentence(error.cause()))) "." }
            div.mends { @for mend in mends { (mend) } }
        }
    }
}

fn way_forward(mend: &Mend, call: &Call) -> Option<Markup> {
    if *mend == Mend::Reload {
        return Some(html! { button type="button" data-reload { "Show the one that is open" } });
    }
    let (request, pointer) = call.request.mended(mend)?;
    let is_again = std::mem::discriminant(&request) == std::mem::discriminant(&call.request);
    let faces = call.dice.faces.clone().filter(|faces| is_again && !faces.is_empty());
    let message = json!(Message { faces, ..request.into() });
    let (label, action) = match mend {
        Mend::GiveInput { input, .. } => (format!("{}, this once", label_of(input)), "Go on".to_owned()),
        Mend::SetField { name, field, .. } => {
            (format!("{name}'s {}", label_of(field).to_lowercase()), "Set".to_owned())
        }
        Mend::NameTarget => ("Against".to_owned(), "Go on".to_owned()),
        Mend::Wait { until, .. } => (String::new(), format!("Wait: it is free again {until}")),
        Mend::NameSubject => ("On".to_owned(), "Go on".to_owned()),
        Mend::PassTime { time } => (String::new(), format!("Wait: {time}")),
        Mend::Forget { .. } => (String::new(), "Lift it".to_owned()),
        Mend::Force => (String::new(), "Allow it".to_owned()),
        Mend::RollAnew => (String::new(), "Roll anew".to_owned()),
        Mend::Undo { entry } => (String::new(), format!("Undo #{entry}")),
        Mend::EndProcedure { .. } => (String::new(), "Stop it".to_owned()),
        _ => return None,
    };
    let example = match mend {
        Mend::GiveInput { examples, .. } => examples.first().map(|example| format!("as in {example}")),
        Mend::SetField { example, .. } => Some(format!("as in {example}")),
        Mend::NameSubject => Some("a thing or a topic".to_owned()),
        _ => Some("name or number".to_owned()),
    };
    let names = matches!(mend, Mend::NameTarget).then_some("names");
    Some(match pointer {
        Some(pointer) => html! {
            form data-send=(message) data-again[is_again] {
                label {
                    (label) " "
                    input name=(pointer) size="16" placeholder=[example] list=[names] required autocomplete="off";
                }
                button { (action) }
            }
        },
        None => html! { button type="button" data-send=(message) data-again[is_again] { (action) } },
    })
}
