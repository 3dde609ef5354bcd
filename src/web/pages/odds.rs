use maud::{Markup, html};

use crate::base::wording::sentence_case;
use crate::report::{Chart, PERCENTILES, Shape, Side, View, consequences, number, percent};
use crate::study::{Measure, Table};
use crate::{Expression, Odds, Result};

/// A chart keeps its size on a phone, and scrolls.
fn figure(chart: &Chart) -> Markup {
    html! { figure.chart tabindex="0" { (chart.svg(false)) } }
}

pub fn of_rule(odds: &Odds) -> Result<Markup> {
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
    Chart::of_table(table, Some(Shape::HeatMap)).map(|chart| figure(&chart))
}

pub fn of_dice(answers: &[(Odds, Expression)], view: View) -> Result<Markup> {
    let (total, names): (_, Vec<_>) =
        (Measure::Mean("total".into()), answers.iter().map(|answer| answer.1.title()).collect());
    let sides: Vec<_> =
        answers.iter().zip(&names).map(|((odds, _), name)| Side { name, odds, measure: &total }).collect();
    let chart = Chart::of_sides(&names.join(" beside "), "", &sides, view, None)?;
    let compares = sides.iter().any(|side| side.odds.success.is_some());
    Ok(html! {
        (figure(&chart))
        div.chart tabindex="0" { table.figures {
            thead { tr {
                th scope="col" { span.unseen { "Expression" } }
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
        @for note in answers.iter().flat_map(|answer| answer.1.notes()) { p.faint { (note) } }
    })
}
