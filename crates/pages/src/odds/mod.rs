//! Odds as figures and charts.

mod file;
mod search;
mod sides;
mod table;

pub use file::odds_file;
use maud::{Markup, html};
use rollbook_app::Reply;
use rollbook_engine::report::{Side, View, consequences, number, percent};
use rollbook_engine::study::Measure;
use rollbook_engine::wording::sentence_case;
use rollbook_engine::{Odds, Result};

use crate::chart::{Chart, NARROW, WIDE};

/// Any reply of odds, beside a form that says what was asked.
pub fn in_full(reply: &Reply) -> Result<Markup> {
    match reply {
        Reply::Odds(one) => Ok(of_rule(&one.odds)),
        Reply::Table(table) => Ok(table::table(table)),
        Reply::Comparison(all) => sides::comparison(all),
        Reply::Searched(searched) => Ok(search::found(searched)),
        _ => Ok(Markup::default()),
    }
}

/// The same under its title, where there is no such form.
pub fn with_title(reply: &Reply) -> Result<Markup> {
    let (title, notes) = match reply {
        Reply::Odds(one) => (&one.title, &one.notes),
        Reply::Table(table) => (&table.title, &table.notes),
        Reply::Searched(searched) => (&searched.table.title, &searched.table.notes),
        _ => return in_full(reply),
    };
    let chart = if let Reply::Odds(one) = reply { chart_of_total(&one.odds)? } else { None };
    Ok(html! { h3 { (title) } @for note in notes { p.faint { (note) } } (in_full(reply)?) (chart.unwrap_or_default()) })
}

/// A chart is drawn at two widths, and the page shows the one that fits.
fn figure(chart: impl Fn(f64) -> Result<Chart>) -> Result<Markup> {
    Ok(html! { figure.chart { div.wide { (chart(WIDE)?.svg(false)) } div.narrow { (chart(NARROW)?.svg(false)) } } })
}

/// What is too wide for the page scrolls by itself.
fn scrolling(label: &str, table: Markup) -> Markup {
    html! { div.scrolls tabindex="0" role="group" aria-label=(label) { (table) } }
}

fn mean_total(odds: &Odds) -> Option<f64> {
    odds.total.as_ref()?.mean()
}

fn chart_of_total(odds: &Odds) -> Result<Option<Markup>> {
    let sides = [Side { name: "Total", odds, measure: &Measure::Mean("total".into()) }];
    let chart = |_| figure(|width| Chart::of_sides(["Total", ""], &sides, View::Exactly, None, width));
    mean_total(odds).map(chart).transpose()
}

/// The answer in a few words. Where nothing is rolled, that is what was looked up.
pub fn headline(odds: &Odds) -> Markup {
    let outcome = odds.outcomes.iter().next().map(|(word, _)| sentence_case(word));
    html! {
        @if let Some(success) = odds.success {
            b { (percent(success, odds.error_bound)) } " to succeed"
        } @else if let Some(mean) = mean_total(odds) {
            b { (number(mean)) } " on average"
        } @else if let Some((name, text)) = consequences(odds).into_iter().next() {
            (name) " " b { (text) }
        } @else {
            b { (outcome.unwrap_or_default()) }
        }
    }
}

fn of_rule(odds: &Odds) -> Markup {
    let (has_outcomes, mean) = (odds.outcomes.iter().nth(1).is_some(), mean_total(odds));
    let total = mean
        .filter(|_| odds.success.is_some())
        .map(|mean| ("Total".to_owned(), format!("{} on average", number(mean))));
    let in_headline = usize::from(odds.success.is_none() && mean.is_none());
    html! {
        p.chance { (headline(odds)) }
        @if has_outcomes || odds.success.is_some() {
            table.figures.outcomes { tbody {
                @for (word, &chance) in odds.outcomes.iter() {
                    tr {
                        th scope="row" { (sentence_case(word)) }
                        td { (percent(chance, odds.error_bound)) }
                        td.share { meter value=(format!("{chance:.4}")) aria-hidden="true" {} }
                    }
                }
            } }
        }
        dl.consequences {
            @for (name, text) in total.into_iter().chain(consequences(odds).into_iter().skip(in_headline)) {
                div { dt { (name) } dd { (text) } }
            }
        }
    }
}
