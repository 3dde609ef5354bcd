//! Odds as figures and charts.

use maud::{Markup, html};
use rollbook_app::reply::Searched;
use rollbook_app::{ChartKind, Reply};
use rollbook_engine::report::{
    Comparison, PERCENTILES, Side, View, consequences, figure_text, number, percent, setting,
};
use rollbook_engine::study::{Measure, Table};
use rollbook_engine::wording::sentence_case;
use rollbook_engine::{Odds, Result};

use crate::chart::Chart;

/// Any reply of odds, with its chart.
pub fn in_full(reply: &Reply) -> Result<Markup> {
    match reply {
        Reply::Odds(one) => of_rule(&one.odds),
        Reply::Table(table) => Chart::of_table(table, None).map(|chart| figure(&chart)),
        Reply::Comparison(all) => of_sides(all),
        Reply::Searched(searched) => Ok(found(searched)),
        _ => Ok(Markup::default()),
    }
}

/// The same under its title, where there is no form to say what was asked.
pub fn with_title(reply: &Reply) -> Result<Markup> {
    let Reply::Odds(one) = reply else { return in_full(reply) };
    Ok(html! { h3 { (one.title) } @for note in &one.notes { p.faint { (note) } } (of_rule(&one.odds)?) })
}

fn found(Searched { search, table }: &Searched) -> Markup {
    html! {
        h3 { (table.title) }
        @for finding in &search.findings {
            p {
                (setting(&finding.inputs)) " "
                @match &finding.found {
                    Some(point) => b {
                        (search.input) "=" (point.value.to_string()) " gives " (figure_text(point.figure))
                    },
                    None => "No value will do.",
                }
            }
        }
    }
}

/// A chart keeps its size on a phone, and scrolls.
fn figure(chart: &Chart) -> Markup {
    html! { figure.chart tabindex="0" { (chart.svg(false)) } }
}

fn of_rule(odds: &Odds) -> Result<Markup> {
    let total = Measure::Mean("total".into());
    let mean = odds.total.as_ref().and_then(|total| total.mean());
    let chart = |mean| {
        Chart::of_sides(
            "Total",
            &format!("{} on average", number(mean)),
            &[Side { name: "Total", odds, measure: &total }],
            View::Exactly,
            None,
        )
    };
    let chart = mean.map(chart).transpose()?;
    let bound = if odds.outcomes.iter().nth(1).is_some() { odds.error_bound } else { 0.0 };
    Ok(html! {
        @if let Some(success) = odds.success { p.chance { b { (percent(success, odds.error_bound)) } " to succeed" } }
        table.figures.outcomes {
            tbody {
                @for (word, &chance) in odds.outcomes.iter() {
                    tr {
                        th scope="row" { (sentence_case(word)) }
                        td { (percent(chance, bound)) }
                        td.share { meter value=(format!("{chance:.4}")) aria-hidden="true" {} }
                    }
                }
            }
        }
        dl.consequences { @for (name, text) in consequences(odds) { div { dt { (name) } dd { (text) } } } }
        @if let Some(chart) = &chart { (figure(chart)) }
    })
}

pub fn heat_map(table: &Table) -> Result<Markup> {
    Chart::of_table(table, Some(ChartKind::HeatMap)).map(|chart| figure(&chart))
}

fn of_sides(all: &Comparison) -> Result<Markup> {
    let (sides, chart) = (all.sides(), Chart::of_comparison(all, None)?);
    let compares = sides.iter().any(|side| side.odds.success.is_some());
    Ok(html! {
        (figure(&chart))
        div.chart tabindex="0" { table.figures {
            thead { tr {
                th scope="col" { span.unseen { "Side" } }
                @if compares { th scope="col" { "Success" } }
                th scope="col" { "Mean" }
                th scope="col" { "Deviation" }
                @for rank in PERCENTILES { th scope="col" { (rank) "%" } }
            } }
            tbody { @for side in &sides { tr {
                th scope="row" { code { (side.name) } }
                @let (odds, spread) = (side.odds, side.distribution());
                @if compares { td { @if let Some(chance) = odds.success { (percent(chance, odds.error_bound)) } } }
                @for figure in [spread.and_then(|own| own.mean()), spread.and_then(|own| own.deviation())] {
                    td { (figure.map(number).unwrap_or_default()) }
                }
                @for rank in PERCENTILES { td { @if let Some(total) = side.percentile(rank) { (total.to_string()) } } }
            } } }
        } }
        @for note in &all.notes { p.faint { (note) } }
    })
}
