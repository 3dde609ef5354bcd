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
    Ok(html! {
        @if let Some(success) = odds.success { p.chance { b { (percent(success, odds.error_bound)) } " to succeed" } }
        table.figures.outcomes {
            tbody {
                @for (word, &chance) in odds.outcomes.iter() {
                    @let share = percent(chance, if odds.outcomes.iter().nth(1).is_some() { odds.error_bound } else { 0.0 });
                    tr { th scope="row" { (sentence_case(word)) } td { (share) } td.bar { meter value=(format!("{chance:.4}")) aria-hidden="true" {} } }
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
                td {} @if compares { th scope="col" { "Success" } } th scope="col" { "Mean" } th scope="col" { "Deviation" }
                @for rank in PERCENTILES { th scope="col" { (rank) "%" } }
            } }
            tbody { @for side in &sides { tr {
                th scope="row" { code { (side.name) } }
                @if compares { td { (side.odds.success.map_or(String::new(), |chance| percent(chance, side.odds.error_bound))) } }
                @for figure in [side.distribution().and_then(|own| own.mean()), side.distribution().and_then(|own| own.deviation())] { td { (figure.map(number).unwrap_or_default()) } }
                @for rank in PERCENTILES { td { (side.percentile(rank).map(|total| total.to_string()).unwrap_or_default()) } }
            } } }
        } }
        @for note in answers.iter().flat_map(|answer| answer.1.notes()) { p.faint { (note) } }
    })
}
