//! Importing characters: the form, and what a file would make.

use maud::{Markup, html};
use rollbook_app::reply::{ImportPreview, PreviewedColumn};
use rollbook_engine::wording::counted;
use rollbook_engine::{Error, Mend};

use crate::layout::{dialog_title, label_of, prose};
use crate::refusal::sentence;

const ENCODINGS: [(&str, &str); 11] = [
    ("windows-1252", "Windows, Western European"),
    ("macintosh", "Mac, Western European"),
    ("windows-1250", "Windows, Central European"),
    ("windows-1251", "Windows, Cyrillic"),
    ("windows-1253", "Windows, Greek"),
    ("windows-1254", "Windows, Turkish"),
    ("shift_jis", "Japanese"),
    ("gbk", "Chinese, simplified"),
    ("big5", "Chinese, traditional"),
    ("euc-kr", "Korean"),
    ("utf-16le", "UTF-16"),
];

pub fn form() -> Markup {
    html! {
        (dialog_title("Import characters"))
        form #import .stack {
            label {
                "A spreadsheet with a row for each character "
                input type="file" name="file" accept=".csv,.tsv,.txt,.xlsx,.xlsm,.ods" required;
            }
            label.check { input type="checkbox" name="npc"; " They are NPCs, unless the file says otherwise" }
            div #import-preview aria-live="polite" data-kept {}
        }
    }
}

fn encodings(chosen: Option<&str>) -> Markup {
    html! {
        label {
            "Its text was saved as "
            select name="encoding" {
                option value="" { "Unicode" }
                @for (encoding, about) in ENCODINGS { option value=(encoding) selected[chosen == Some(encoding)] { (about) } }
            }
        }
    }
}

fn column(PreviewedColumn { heading, field }: &PreviewedColumn, fields: &[String]) -> Markup {
    let own = field.iter().filter(|own| !fields.contains(own) && !["name", "npc"].contains(&own.as_str()));
    html! {
        label {
            (heading) " "
            select data-heading=(heading) {
                option value="" { "Left out" }
                option value="name" selected[field.as_deref() == Some("name")] { "Name" }
                option value="npc" selected[field.as_deref() == Some("npc")] { "Whether an NPC" }
                @for name in own.chain(fields) { option value=(name) selected[field.as_ref() == Some(name)] { (label_of(name)) } }
            }
        }
    }
}

pub fn preview(preview: &Result<ImportPreview, Error>, encoding: Option<&str>) -> Markup {
    let is_garbled = |fault: &Error| fault.mends().iter().any(|mend| matches!(mend, Mend::NameEncoding { .. }));
    let complaint = |cause: &str| html! { p.complaint { (prose(&sentence(cause))) "." } };
    html! {
        @match preview {
            Err(fault) if is_garbled(fault) => { (complaint(fault.cause())) (encodings(encoding)) }
            Err(fault) => (complaint(&fault.for_page())),
            Ok(found) => {
                @if encoding.is_some() { (encodings(encoding)) }
                fieldset.columns {
                    legend { "What each column holds" }
                    @for own in &found.columns { (column(own, &found.fields)) }
                }
                @match &found.refusal { Some(cause) => (complaint(cause)), None => (characters(found)) }
            }
        }
    }
}

fn characters(ImportPreview { count, characters, remarks, .. }: &ImportPreview) -> Markup {
    html! {
        div.scrolls tabindex="0" role="group" aria-label="The characters" {
            table {
                thead { tr { th { "Name" } th { "Joins" } th { "Sheet" } } }
                tbody {
                    @for one in characters {
                        tr {
                            th scope="row" { (one.name) }
                            td { @if !one.is_new { "already here" } @else if one.npc { "as an NPC" } @else { "the party" } }
                            td { (one.sheet) }
                        }
                    }
                }
            }
        }
        @if *count > characters.len() { p.faint { "And " (count - characters.len()) " more." } }
        @for remark in remarks { p.faint { (prose(remark)) } }
        button.main { "Import " (counted(*count, "character")) }
    }
}
