//! A card's chance, and what is at stake.

use maud::{Markup, html};
use rollbook_app::reply::{Chance, DraftCard, Stake};
use rollbook_engine::report::{consequences, number, percent};
use rollbook_engine::{Distribution, Odds};

use crate::layout::{prose, worded};
use crate::refusal::sentence;

/// How many totals the small chart has room for.
const BARS: usize = 30;
/// How many consequences' figures are given.
const FIGURES: usize = 3;

pub fn chance(chance: &Chance) -> String {
    match (chance.success, chance.mean) {
        (Some((chance, bound)), _) => percent(chance, bound),
        (_, Some(mean)) => format!("about {}", number(mean)),
        _ if chance.refusal.is_some() && !chance.untrained => "cannot".to_owned(),
        _ => String::new(),
    }
}

/// The shape of the total, without its far tails.
fn shape(total: &Distribution) -> Option<Markup> {
    let end = |share| total.percentile(share)?.as_i64();
    let (low, high) = (end(0.001)?, end(0.99)?);
    let width = (high - low) / BARS as i64 + 1;
    let mut bars = vec![0.0; ((high - low) / width + 1) as usize];
    for (value, chance) in total.iter().filter_map(|(value, chance)| Some((value.as_i64()?, chance))) {
        if (low..=high).contains(&value) {
            bars[((value - low) / width) as usize] += chance;
        }
    }
    let top = bars.iter().copied().fold(0.0, f64::max);
    let path: String =
        bars.iter().enumerate().map(|(place, bar)| format!("M{place}.5 20v-{:.1}", 20.0 * bar / top)).collect();
    (low < high).then(|| {
        html! {
            span.shape role="img" aria-label={ "Most totals are from " (low) " to " (high) } {
                (low) svg viewBox={ "0 0 " (bars.len()) " 20" } preserveAspectRatio="none" { path d=(path) {} } (high)
            }
        }
    })
}

fn of_odds(odds: &Odds) -> Markup {
    html! {
        @match (odds.success, odds.total.as_ref().and_then(Distribution::mean)) {
            (Some(success), _) => p.chance { b { (percent(success, odds.error_bound)) } " to succeed" },
            (_, Some(mean)) => p.chance { b { (number(mean)) } " on average" },
            _ => {}
        }
        (odds.total.as_ref().and_then(shape).unwrap_or_default())
    }
}

pub fn headline(draft: &DraftCard) -> Markup {
    let check = &draft.check;
    html! {
        div #odds .answer aria-live="polite" {
            @match (&check.odds, &check.result) {
                (Some(odds), _) => (of_odds(odds)),
                (_, Some(result)) => p { "With the same dice: " b { (prose(result)) } },
                _ if check.refusal.is_some() || check.stakes.is_empty() && draft.amends.is_some() => {}
                _ if draft.actors.len() > 1 || check.chances.iter().all(|(one, _)| one.name != draft.actors[0]) => {
                    p.each { @for (one, own) in &check.chances { span { (one.name) " " b { (chance(own)) } } } }
                }
                _ => p.faint { "Its odds take too long to show here." },
            }
        }
    }
}

pub fn stakes(draft: &DraftCard) -> Markup {
    let (Some(odds), stakes) = (&draft.check.odds, &draft.check.stakes) else { return Markup::default() };
    let is_certain = |line: &&String| stakes.iter().all(|stake| stake.kept.contains(line));
    let faintly = |line: &String| html! { " " span.faint { (prose(line)) "." } };
    let certain = html! { @for line in stakes.iter().take(1).flat_map(|first| &first.kept).filter(is_certain) { (faintly(line)) } };
    let what = |Stake { result, kept, .. }: &Stake| {
        html! { (prose(&sentence(result))) @for line in kept.iter().filter(|line| !is_certain(line)) { (faintly(line)) } }
    };
    let tone = |stake: &Stake| stake.success.map_or("even", |won| if won { "won" } else { "lost" });
    let figures = consequences(odds);
    html! {
        @if let ([only], None) = (&stakes[..], &odds.total) { p { (what(only)) (certain) } } @else {
            table.stakes {
                thead { tr { th scope="col" colspan="2" { "Outcome" } th scope="col" { "What it would do, for instance" } } }
                tbody {
                    @for stake in stakes {
                        tr class=(tone(stake)) {
                            th scope="row" { (worded(&stake.outcome)) }
                            td { (percent(stake.chance, if stakes.len() > 1 { odds.error_bound } else { 0.0 })) }
                            td { (what(stake)) }
                        }
                    }
                }
            }
            @if !certain.0.is_empty() { p.figures-in-brief { "However it goes." (certain) } }
            @if !figures.is_empty() {
                p.figures-in-brief { @for (name, figure) in figures.iter().take(FIGURES) { span { (name) ": " (figure) } } }
            }
        }
    }
}
