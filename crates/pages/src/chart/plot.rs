use std::fmt::Write;

use maud::{Markup, html};
use rollbook_engine::wording::listed;
use rollbook_engine::{Result, limits, refuse};

use super::scale::{Ticks, linear};
use super::{Chart, ChartKind, Frame, LETTER, MARGIN, at, axis_titles, described, labels_below, shortened, text_width};

const HEIGHT: f64 = 290.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart. Grey stands in for black, for dark pages.
const COLOURS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#888"];
const DASHES: [Option<&str>; 4] = [None, Some("7 4"), Some("2 4"), Some("10 4 2 4")];

pub enum Across {
    Numbers(Vec<f64>),
    Words(Vec<String>),
}

/// A slope would give a chance to totals between two places, where there may be none.
#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Straight,
    UpThenAcross,
    AcrossThenUp,
    None,
}

pub struct Series {
    pub name: String,
    /// One for each place across.
    pub figures: Vec<Option<f64>>,
}

/// Bars or curves.
pub struct Plot {
    pub across: Across,
    pub across_title: String,
    pub up_title: String,
    pub is_chance: bool,
    pub legend_title: String,
    pub series: Vec<Series>,
    /// How a curve goes from each place to the next. With none, it goes straight.
    pub joins: Vec<Join>,
}

impl Plot {
    pub(super) fn chart(&self, frame: &Frame, kind: ChartKind) -> Result<Chart> {
        let (noun, most) = match kind {
            ChartKind::HeatMap => refuse!(BadInput, "a heat map needs two swept inputs; ask for bars or curves"),
            ChartKind::Bars => ("Bars", COLOURS.len()),
            ChartKind::Curves => ("Curves", limits::SIDES_COMPARED),
        };
        if self.series.len() > most {
            refuse!(
                Limit,
                "at most {most} sets of {} can be told apart; ask for fewer, or for another chart",
                noun.to_lowercase()
            );
        }
        let names = listed(self.series.iter().map(|series| shortened(&series.name, 80)), "and");
        let about = described(&self.up_title, &[&self.across_title, &self.legend_title]);
        Ok(Chart::framed(frame, format!("{about} {noun} for {names}."), |top| self.draw(top, frame.width, kind)))
    }

    fn draw(&self, top: f64, width: f64, kind: ChartKind) -> (Markup, f64) {
        let (legend, top) = self.legend(top, width, kind);
        let figures = self.series.iter().flat_map(|series| series.figures.iter().flatten());
        let (low, high) = figures.fold((0.0, 0.0), |(low, high): (f64, f64), &own| (low.min(own), high.max(own)));
        let ticks = Ticks::new(low, high, 6.0, if high > low { 1e-12 } else { 1.0 });
        let marks: Vec<_> = ticks.values.iter().map(|&tick| (tick, ticks.label(tick, self.is_chance))).collect();
        let left = MARGIN + 30.0 + marks.iter().map(|mark| text_width(&mark.1)).fold(0.0, f64::max);
        let (right, bottom) = (width - MARGIN - 8.0, top + HEIGHT.min(0.6 * width));
        let y = linear((marks[0].0, marks[marks.len() - 1].0), (bottom, top));

        let places = match &self.across {
            Across::Numbers(numbers) => numbers.clone(),
            Across::Words(words) => (0..words.len()).map(|place| place as f64).collect(),
        };
        let (first, last) = (places.first().copied().unwrap_or(0.0), places.last().copied().unwrap_or(0.0));
        // The last gap is passed over where it can be, as a gathered band there may be narrower than the rest.
        let gaps = places.windows(2).take(places.len().saturating_sub(2).max(1)).map(|pair| pair[1] - pair[0]);
        let gap = gaps.reduce(f64::min).unwrap_or(1.0);
        let x = linear((first - gap * 0.6, last + gap * 0.6), (left, right));
        let labels: Vec<_> = match &self.across {
            Across::Words(words) => places.iter().map(|&place| x(place)).zip(words.iter().cloned()).collect(),
            Across::Numbers(_) => {
                let room = (right - left) / (text_width(&format!("{:.0}", first.abs().max(last.abs()))) + 20.0);
                let finest = if places.iter().all(|place| place.fract() == 0.0) { 1.0 } else { gap };
                let ticks = Ticks::new(first, last, room, finest);
                let within = ticks.values.iter().filter(|&&tick| (left..=right).contains(&x(tick)));
                within.map(|&tick| (x(tick), ticks.label(tick, false))).collect()
            }
        };
        let (labels, depth) = labels_below(&labels, bottom);
        let (xs, slot) = (places.iter().map(|&place| x(place)).collect::<Vec<_>>(), x(first + gap) - x(first));
        let below = (left.midpoint(right), bottom + depth + 18.0);
        let rule = |tick: f64| format!("M{} {}H{right}", at(left), at(y(tick)));
        let markup = html! {
            (legend)
            path d=(marks.iter().map(|mark| rule(mark.0)).collect::<String>()) stroke="currentColor" opacity=".15" {}
            g text-anchor="end" font-size="12" {
                @for (tick, label) in &marks { text x=(at(left - 6.0)) y=(at(y(*tick) + 4.0)) { (label) } }
            }
            @for line in 0..self.series.len() {
                @if kind == ChartKind::Bars { (self.bars(line, &xs, slot, y)) } @else { (self.curve(line, &xs, y)) }
            }
            path d=(rule(0.0)) stroke="currentColor" opacity=".7" {}
            (labels)
            (axis_titles(&self.across_title, below, &self.up_title, top.midpoint(bottom)))
        };
        (markup, bottom + depth + 22.0)
    }

    fn bars(&self, line: usize, xs: &[f64], slot: f64, y: impl Fn(f64) -> f64) -> Markup {
        let count = self.series.len() as f64;
        // Gaps between thin bars would only flicker.
        let filled = if slot < 9.0 { slot + 0.3 } else { (slot * 0.84).min(64.0 * count) };
        let width = (filled / count).max(0.5);
        let bar = |(x, figure): (&f64, &Option<f64>)| {
            let left = at(x + width * (line as f64 - count / 2.0));
            let end = y(figure.filter(|&figure| figure != 0.0)?);
            Some(format!("M{left} {}V{}h{}V{0}z", at(y(0.0)), at(end), at(width)))
        };
        let path: String = xs.iter().zip(&self.series[line].figures).filter_map(bar).collect();
        html! { path d=(path) fill=(COLOURS[line]) {} }
    }

    /// A curve breaks where a figure is missing. Its points are marked where they are few, or stand alone.
    fn curve(&self, line: usize, xs: &[f64], y: impl Fn(f64) -> f64) -> Markup {
        let (figures, mut path, mut dots) = (&self.series[line].figures, String::new(), String::new());
        let is_drawn = |place: usize| figures.get(place).is_some_and(Option::is_some);
        let join_to = |place: usize| match place.checked_sub(1).filter(|&last| is_drawn(last) && is_drawn(place)) {
            Some(last) => self.joins.get(last).copied().unwrap_or(Join::Straight),
            None => Join::None,
        };
        for (place, (x, figure)) in xs.iter().zip(figures).enumerate() {
            let Some(figure) = *figure else { continue };
            let (x, y) = (at(*x), at(y(figure)));
            let _ = match join_to(place) {
                Join::Straight => write!(path, "L{x} {y}"),
                Join::UpThenAcross => write!(path, "V{y}H{x}"),
                Join::AcrossThenUp => write!(path, "H{x}V{y}"),
                Join::None => write!(path, "M{x} {y}"),
            };
            if xs.len() <= 40 || [place, place + 1].map(join_to) == [Join::None; 2] {
                let _ = write!(dots, "M{x} {y}h.01");
            }
        }
        html! {
            (stroke(line, &path))
            @if !dots.is_empty() {
                path d=(dots) stroke=(COLOURS[line % COLOURS.len()]) stroke-width="6" stroke-linecap="round" {}
            }
        }
    }

    /// The key to the series, in as many lines as it needs, and where the plot may start. One series needs none.
    fn legend(&self, top: f64, width: f64, kind: ChartKind) -> (Markup, f64) {
        if self.series.len() == 1 && self.legend_title.is_empty() {
            return (html! {}, top + 8.0);
        }
        let title = shortened(&self.legend_title, 30);
        let start = MARGIN + if title.is_empty() { 0.0 } else { text_width(&title) * 1.2 + 14.0 };
        let key = if kind == ChartKind::Bars { 18.0 } else { 34.0 };
        let (mut x, mut y, mut entries) = (start, top + 8.0, vec![]);
        for series in &self.series {
            let name = shortened(&series.name, ((width - start - key - MARGIN) / LETTER) as usize);
            if x > start && x + key + text_width(&name) > width - MARGIN {
                (x, y) = (start, y + 20.0);
            }
            let next = x + key + text_width(&name) * 1.05 + 18.0;
            entries.push((at(std::mem::replace(&mut x, next)), y, name));
        }
        let markup = html! {
            @if !title.is_empty() { text x=(MARGIN) y=(top + 12.0) font-weight="bold" { (title) } }
            @for (line, (x, y, name)) in entries.iter().enumerate() {
                @if kind == ChartKind::Bars {
                    rect x=(x) y=(y - 7.0) width="12" height="12" fill=(COLOURS[line]) {}
                } @else {
                    (stroke(line, &format!("M{x} {y}h28")))
                }
                text x=(at(x + key)) y=(y + 4.0) { (name) }
            }
        };
        (markup, y + 24.0)
    }
}

/// Curves differ in their dashes too, so that colour is never the only sign.
fn stroke(line: usize, path: &str) -> Markup {
    html! {
        path d=(path) fill="none" stroke=(COLOURS[line % COLOURS.len()]) stroke-width="2.2" stroke-linejoin="round"
            stroke-dasharray=[DASHES[line % DASHES.len()]] {}
    }
}
