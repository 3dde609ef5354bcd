//! The words and options of `odds`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum};
use rollbook_engine::report::View;
use rollbook_engine::study::Goal;
use rollbook_engine::wording::{quoted, signed_number};
use rollbook_engine::{Expression, Result, refuse};

use super::Drawing;
use super::commands::MannerArgs;
use super::words::{VERSUS, is_vs, phrase};
use crate::{App, OddsRequest, SearchRequest, Seat, Side};

pub const EXAMPLES: &str = "Examples:
  rollbook odds 4d6kh3
  rollbook odds earthdawn/seduction rank=4 attribute=7 difficulty=6
  rollbook odds ana trading vs grum

  A table, from ranges (1..10, 0..100:5) or several values (flu,wounds):
  rollbook odds earthdawn/seduction rank=1..10 difficulty=4..14 attribute=7
  rollbook odds earthdawn/fishing rank=1..10 attribute=6 vs 4,8 --of food_days

  Side by side:
  rollbook odds 3d6 --versus 4d6kh3 --view at-least
  rollbook odds earthdawn/effect attribute=14 edition=1 --versus edition=4

  What do I need?
  rollbook odds earthdawn/fishing attribute=6 vs 8 --lowest rank --target 75%
  rollbook odds earthdawn/fishing rank=4 attribute=6 --nearest difficulty

  For a spreadsheet or a blog:
  rollbook odds 3d6 --csv > 3d6.csv
  rollbook odds 3d6 --versus 1d20 --svg > dice.svg";

/// How a chart draws its figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ChartKind {
    Bars,
    Curves,
    HeatMap,
}

/// Reads the value of `--view`.
pub fn view_parser() -> impl TypedValueParser<Value = View> {
    PossibleValuesParser::new(View::ALL.map(View::name)).map(|name| View::named(&name).unwrap_or_default())
}

#[derive(Args, Clone)]
#[command(group = ArgGroup::new("search").conflicts_with_all(["view", "svg", "chart"]))]
pub struct OddsArgs {
    /// A rule and its inputs as NAME=VALUE, dice notation, or in a campaign WHO SKILL
    #[arg(required = true, value_name = "RULE|EXPRESSION")]
    words: Vec<String>,
    // It is declared for the help and for completion, but reaches `words`, where its place can be seen.
    /// Set another beside it. With only NAME=VALUE, it is the first with those inputs changed
    #[arg(long, value_name = "RULE|EXPRESSION")]
    versus: Option<String>,
    /// Show this in place of success: total, a consequence, outcomes (good,excellent), or a test such as 'total>=15'
    #[arg(long, value_name = "WHAT")]
    of: Option<String>,
    /// List the chance of each total: exactly that, at least that, or at most that
    #[arg(long, value_parser = view_parser())]
    view: Option<View>,
    /// Find the lowest value of this input that reaches --target
    #[arg(long, value_name = "INPUT", group = "search", requires = "target")]
    lowest: Option<String>,
    /// Find the highest value of this input that reaches --target
    #[arg(long, value_name = "INPUT", group = "search", requires = "target")]
    highest: Option<String>,
    /// Find the value of this input that comes nearest to --target, or to an even chance
    #[arg(long, value_name = "INPUT", group = "search")]
    nearest: Option<String>,
    /// The chance to look for, such as 75%, or the mean
    #[arg(long, value_name = "CHANCE", requires = "search")]
    target: Option<String>,
    /// Answer in CSV
    #[arg(long, conflicts_with_all = ["svg", "chart"])]
    csv: bool,
    /// Answer with an SVG chart of the kind that suits
    #[arg(long)]
    svg: bool,
    /// Answer with an SVG chart of this kind
    #[arg(long, value_name = "KIND")]
    chart: Option<ChartKind>,
    #[command(flatten)]
    manner: MannerArgs,
}

impl OddsArgs {
    pub(super) fn drawing(&self) -> Drawing {
        match self.svg || self.chart.is_some() {
            true => Drawing::Chart(self.chart),
            false if self.csv => Drawing::Csv,
            false => Drawing::Usual,
        }
    }

    fn search(&self) -> Option<SearchRequest> {
        let goals = [(Goal::Lowest, &self.lowest), (Goal::Highest, &self.highest), (Goal::Nearest, &self.nearest)];
        let (goal, input) = goals.into_iter().find_map(|(goal, input)| Some((goal, input.clone()?)))?;
        Some(SearchRequest { goal, input, target: self.target.clone().unwrap_or_else(|| "50%".to_owned()) })
    }
}

/// Whether a side opens with NAME=VALUE, `vs` or a modifier, and so only changes the first.
fn is_change(words: &[String]) -> bool {
    let is_modifier = words[0].starts_with(['+', '-', '−']) && signed_number(&words[0]).is_some();
    let is_name = |name: &str| name.chars().all(|letter| letter.is_alphabetic() || "_-".contains(letter));
    let sets_input = words[0].split_once('=').is_some_and(|(name, _)| is_name(name));
    is_modifier || is_vs(&words[0]) || sets_input && Expression::parse(&words.join(" ")).is_err()
}

impl App {
    pub(super) fn odds_request(&self, seat: Seat, args: OddsArgs) -> Result<OddsRequest> {
        if let Some(file) = args.words.iter().find(|word| word.ends_with(".svg") || word.ends_with(".csv")) {
            refuse!(BadInput, "the answer goes to standard output; to save it, put `>` before {}", quoted(file));
        }
        let mut sides = Vec::new();
        for words in args.words.split(|word| word == VERSUS) {
            let is_lone_word = |word: &String| !word.contains('/') && !self.has_campaign();
            sides.push(match (words, sides.first()) {
                ([], _) => {
                    refuse!(BadInput, "`--versus` goes between two things"; "write it as in `rollbook odds 3d6 --versus 4d6kh3`")
                }
                (_, Some(Side::Rule { .. } | Side::Check(_))) if is_change(words) => {
                    Side::Changed(phrase(&self.whole_names(seat, words, false))?)
                }
                _ if self.is_dice(seat, words) => Side::Dice(words.join(" ")),
                ([word], _) if is_lone_word(word) => Side::Dice(word.clone()),
                _ if self.names_rule(words) => Side::Rule { rule: words[0].clone(), with: phrase(&words[1..])? },
                _ => Side::Check(self.character_check(seat, words, &args.manner.read())?),
            });
        }
        if !sides.iter().any(|side| matches!(side, Side::Check(_))) {
            args.manner.refuse_without_campaign()?;
        }
        let is_for_file = args.drawing() != Drawing::Usual;
        let (search, of, view) = (args.search(), args.of, args.view);
        Ok(OddsRequest {
            by_difference: false,
            sides,
            of,
            view,
            search,
            to_draw: is_for_file,
            as_comparison: is_for_file,
        })
    }
}
