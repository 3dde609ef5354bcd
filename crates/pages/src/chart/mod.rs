//! Charts as SVG. They use no style sheet, script or id, so any number can stand in a page with a strict policy.
//! Lines and text take the page's `currentColor`.

mod heat;
mod plot;
mod scale;

use maud::{Markup, html};
use rollbook_app::ChartKind;
use rollbook_engine::report::{Comparison, Side, Spread, View, refusals, setting};
use rollbook_engine::study::{Axis, Cell, Table};
use rollbook_engine::wording::{is_plain, listed, sentence_case};
use rollbook_engine::{Result, Value, refuse};

use self::plot::{Across, Join, Plot, Series};

/// A chart's width as a file or on a laptop, and on a phone.
pub const WIDE: f64 = 720.0;
pub const NARROW: f64 = 340.0;
/// The most bars, or points of a curve, for a distribution.
const POINTS: usize = 120;
const MARGIN: f64 = 20.0;
/// About the width of a letter at the usual size.
const LETTER: f64 = 7.0;

pub struct Chart {
    title: String,
    /// What it shows, for those who cannot see it.
    description: String,
    body: Markup,
    width: f64,
    height: f64,
}

/// What stands around a drawing, and how wide both are.
struct Frame<'a> {
    title: &'a str,
    subtitle: &'a str,
    notes: &'a [String],
    width: f64,
}

impl Chart {
    pub fn of_comparison(all: &Comparison, kind: Option<ChartKind>, width: f64) -> Result<Self> {
        Self::of_sides(
            [&all.names.title, &setting(&all.names.shared)],
            &all.sides(),
            all.view.unwrap_or_default(),
            kind,
            width,
        )
    }

    /// The distribution of one side or of several. With no kind given, the one that suits is chosen.
    pub fn of_sides(
        heading: [&str; 2],
        sides: &[Side],
        view: View,
        kind: Option<ChartKind>,
        width: f64,
    ) -> Result<Self> {
        let spread = Spread::new(sides, POINTS);
        let is_numeric = spread.numbers > 0;
        let drawn = |band: &usize| !is_numeric || (*band < spread.numbers && !spread.bands[*band].is_tail);
        let bands: Vec<_> = (0..spread.bands.len()).filter(drawn).collect();
        let ends =
            |band: usize| [&spread.bands[band].from, &spread.bands[band].to].map(|end| end.as_f64().unwrap_or(0.0));
        let span =
            |band: usize| if view == View::Exactly { (ends(band)[1] - ends(band)[0]).floor() + 1.0 } else { 1.0 };
        let widest = bands.iter().map(|&band| span(band)).fold(1.0, f64::max);
        // Where values are gathered the last band may be short, and its sum would look like a fall.
        let values_in =
            |band| if bands.last() == Some(&band) && span(bands[0]) == widest { span(band) } else { widest };
        let series = |(place, side): (usize, &Side)| {
            let column = spread.column(place, view);
            let is_drawn = |chance: &&f64| **chance > 0.0 || view != View::Exactly;
            let figures =
                bands.iter().map(|&band| Some(column.get(band).filter(is_drawn)? / values_in(band))).collect();
            Series { name: side.name.to_owned(), figures }
        };
        let position = |&band: &usize| match (view, ends(band)) {
            (View::Exactly, [from, to]) => from.midpoint(to),
            (View::AtLeast, [end, _]) | (View::AtMost, [_, end]) => end,
        };
        let across = match is_numeric {
            true => Across::Numbers(bands.iter().map(position).collect()),
            false => Across::Words(bands.iter().map(|&band| spread.label(band, view)).collect()),
        };
        let has_gaps = (0..sides.len()).any(|side| {
            let chances = spread.column(side, View::Exactly);
            chances[..spread.numbers].split(|&chance| chance == 0.0).filter(|run| !run.is_empty()).nth(1).is_some()
        });
        let is_next = |pair: &[usize]| ends(pair[0])[1].fract() == 0.0 && ends(pair[1])[0] == ends(pair[0])[1] + 1.0;
        let join = |pair: &[usize]| match view {
            _ if widest > 1.0 || !is_numeric => Join::Straight,
            _ if is_next(pair) && (view == View::Exactly || !has_gaps) => Join::Straight,
            View::Exactly => Join::None,
            View::AtLeast => Join::UpThenAcross,
            View::AtMost => Join::AcrossThenUp,
        };
        let mut notes = vec![];
        if widest > 1.0 {
            notes.push(format!("Each chance is the mean for {widest} values in a row."));
        }
        if spread.bands.iter().any(|band| band.is_tail) {
            notes.push("Tails of 0.2% or less are not drawn.".to_owned());
        }
        if is_numeric && spread.bands.len() > spread.numbers {
            notes.push("The chance that there is no number is not drawn.".to_owned());
        }
        let suits_bars =
            !is_numeric || (view == View::Exactly && (sides.len() == 1 || bands.len() * sides.len() <= 40));
        let plot = Plot {
            across,
            across_title: sides[0].compared(),
            up_title: if is_numeric { format!("Chance of {} this", view.in_words()) } else { "Chance".to_owned() },
            is_chance: true,
            legend_title: String::new(),
            joins: bands.windows(2).map(join).collect(),
            series: sides.iter().enumerate().map(series).collect(),
        };
        plot.chart(
            &Frame { title: heading[0], subtitle: heading[1], notes: &notes, width },
            kind.unwrap_or(if suits_bars { ChartKind::Bars } else { ChartKind::Curves }),
        )
    }

    /// A table of one swept input or two.
    pub fn of_table(table: &Table, kind: Option<ChartKind>, width: f64) -> Result<Self> {
        let (subtitle, notes) = (setting(&table.fixed), refusals(table));
        let frame = Frame { title: &table.title, subtitle: &subtitle, notes: &notes, width };
        let figure = |cell: &Cell| cell.figure().map(|figure| figure.value);
        let is_numeric = |axis: &Axis| numbers(axis).is_some();
        let (along, lines) = match (&table.axes[..], kind) {
            ([_], _) => (0, None),
            ([rows, columns], Some(ChartKind::HeatMap)) => return Ok(heat::map(table, rows, columns, &frame)),
            ([rows, columns], None) if rows.values.len().min(columns.values.len()) > 4 => {
                return Ok(heat::map(table, rows, columns, &frame));
            }
            ([rows, columns], _) => {
                let merit = |axis: &Axis| (axis.values.len() > 4, is_numeric(axis), axis.values.len());
                if merit(rows) >= merit(columns) { (0, Some(columns)) } else { (1, Some(rows)) }
            }
            (axes, _) => {
                refuse!(BadInput, "a chart shows one swept input or two, not {}; CSV shows any number", axes.len())
            }
        };
        let (axis, count) = (&table.axes[along], lines.map_or(1, |lines| lines.values.len()));
        let series = |line: usize| {
            let cell = |place| if along == 0 { place * count + line } else { line * axis.values.len() + place };
            Series {
                name: lines.map_or(table.label.clone(), |lines| lines.values[line].to_string()),
                figures: (0..axis.values.len()).map(|place| figure(&table.cells[cell(place)])).collect(),
            }
        };
        let words = || Across::Words(axis.values.iter().map(Value::to_string).collect());
        let plot = Plot {
            across: numbers(axis).map_or_else(words, Across::Numbers),
            across_title: sentence_case(&axis.name),
            up_title: table.label.clone(),
            is_chance: table.is_chance,
            legend_title: lines.map_or(String::new(), |lines| sentence_case(&lines.name)),
            joins: vec![],
            series: (0..count).map(series).collect(),
        };
        let suits_curves = is_numeric(axis) && axis.values.len() > 3;
        plot.chart(&frame, kind.unwrap_or(if suits_curves { ChartKind::Curves } else { ChartKind::Bars }))
    }

    /// Puts a heading above a drawing and notes below it. `draw` is given its top, and gives its bottom.
    fn framed(
        &Frame { title, subtitle, notes, width }: &Frame,
        description: String,
        draw: impl FnOnce(f64) -> (Markup, f64),
    ) -> Self {
        let lines = |text: &str, letter: f64| -> Vec<String> {
            let wrapped = textwrap::wrap(text, ((width - 2.0 * MARGIN) / letter) as usize);
            wrapped.iter().filter(|line| !line.is_empty()).map(|line| plain(line)).collect()
        };
        let (titles, subtitles) = (lines(&shortened(title, 180), 12.0), lines(&shortened(subtitle, 270), LETTER));
        let notes: Vec<_> = notes.iter().flat_map(|note| lines(note, 6.2)).collect();
        let below_title = 12.0 + 22.0 * titles.len() as f64;
        let (drawing, bottom) = draw(below_title + 18.0 * subtitles.len() as f64 + 14.0);
        let body = html! {
            @for (place, line) in titles.iter().enumerate() {
                text x=(MARGIN) y=(32 + 22 * place) font-size="18" font-weight="bold" { (line) }
            }
            @for (place, line) in subtitles.iter().enumerate() {
                text x=(MARGIN) y=(below_title + 18.0 * (place + 1) as f64) opacity=".75" { (line) }
            }
            (drawing)
            @for (place, line) in notes.iter().enumerate() {
                text x=(MARGIN) y=(at(bottom + 16.0 * (place + 1) as f64)) font-size="11" opacity=".75" { (line) }
            }
        };
        let height = (bottom + 16.0 * notes.len() as f64 + 14.0).ceil();
        Self { title: plain(title), description: plain(&description), body, width, height }
    }

    /// On a page, it takes the page's colours. As a file of its own, it is dark on white.
    pub fn svg(&self, is_file: bool) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {} {}", self.width, self.height)) role="img"
                width=[is_file.then_some(self.width)] height=[is_file.then_some(self.height)]
                color=[is_file.then_some("#1f2328")]
                fill="currentColor" font-family="system-ui, sans-serif" font-size="13" {
                title { (self.title) }
                desc { (self.description) }
                @if is_file { rect width="100%" height="100%" fill="#fff" {} }
                (self.body)
            }
        }
    }
}

/// The axis's values, if they are numbers in ascending order.
fn numbers(axis: &Axis) -> Option<Vec<f64>> {
    let each = axis.values.iter().map(|value| value.as_f64().filter(|_| value.as_bool().is_none()));
    each.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() > 3 && numbers.is_sorted_by(|one, next| one < next))
}

fn described(figure: &str, by: &[&str]) -> String {
    format!("{figure}, by {}.", listed(by.iter().filter(|name| !name.is_empty()), "and").to_lowercase())
}

/// Without the characters that XML forbids.
fn plain(text: &str) -> String {
    text.chars().filter(|&letter| is_plain(letter) && !matches!(letter, '\u{fffe}' | '\u{ffff}')).collect()
}

fn shortened(text: &str, most: usize) -> String {
    let kept: String = plain(text).chars().take(most).collect();
    if text.chars().nth(most).is_some() { kept + "…" } else { kept }
}

fn text_width(text: &str) -> f64 {
    textwrap::core::display_width(text) as f64 * LETTER
}

/// A coordinate, with no more digits than can be seen.
fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The titles of both axes. The upright one stands at the left margin.
fn axis_titles(across: &str, (x, y): (f64, f64), up: &str, middle: f64) -> Markup {
    html! {
        g text-anchor="middle" font-weight="bold" {
            text x=(at(x)) y=(at(y)) { (shortened(across, 80)) }
            text transform=(format!("translate({} {}) rotate(-90)", MARGIN + 10.0, at(middle))) { (shortened(up, 44)) }
        }
    }
}

/// Labels under an axis, each with its place, and the height that they take. Crowded ones slant or thin out.
fn labels_below(labels: &[(f64, String)], top: f64) -> (Markup, f64) {
    let labels: Vec<_> = labels.iter().map(|(x, label)| (at(*x), shortened(label, 24))).collect();
    let room = labels.get(1).map_or(WIDE, |second| second.0 - labels[0].0);
    let widest = labels.iter().map(|label| text_width(&label.1)).fold(0.0, f64::max);
    let slants = widest > 5.0 * LETTER && widest + 4.0 > room;
    let shown = scale::thinned(&labels, if slants { 20.0 } else { widest + 4.0 }, room);
    let markup = html! {
        g text-anchor=(if slants { "end" } else { "middle" }) font-size="12" {
            @for (x, label) in shown {
                @if slants {
                    text transform=(format!("translate({x} {}) rotate(-40)", at(top + 14.0))) { (label) }
                } @else {
                    text x=(x) y=(at(top + 18.0)) { (label) }
                }
            }
        }
    };
    (markup, if slants { 18.0 + widest * 0.6 } else { 22.0 })
}
