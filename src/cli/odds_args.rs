use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};

use crate::report::{Shape, View};
use crate::study::Goal;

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

#[derive(Args, Default)]
#[command(group = ArgGroup::new("search").conflicts_with_all(["versus", "view", "svg", "chart"]))]
pub struct OddsArgs {
    #[command(flatten)]
    pub sides: Sides,
    /// Show this in place of success: total, a consequence, outcomes (good,excellent), or a test such as 'total>=15'
    #[arg(long, value_name = "WHAT")]
    pub of: Option<String>,
    /// List the chance of each total: exactly that, at least that, or at most that
    #[arg(long, value_parser = crate::report::view_parser())]
    pub view: Option<View>,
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
    pub target: Option<String>,
    /// In a campaign, the thing or topic
    #[arg(long, value_name = "SUBJECT")]
    pub on: Option<String>,
    /// Answer in CSV
    #[arg(long, conflicts_with_all = ["svg", "chart"])]
    pub csv: bool,
    /// Answer with an SVG chart of the kind that suits
    #[arg(long)]
    svg: bool,
    /// Answer with an SVG chart of this kind
    #[arg(long, value_name = "KIND")]
    pub chart: Option<Shape>,
}

impl OddsArgs {
    pub fn side_by_side(sides: Vec<Vec<String>>, of: Option<String>, view: Option<View>) -> Self {
        Self { sides: Sides(sides), of, view, ..Self::default() }
    }

    pub fn search(&self) -> Option<(Goal, &str)> {
        let goals = [(Goal::Lowest, &self.lowest), (Goal::Highest, &self.highest), (Goal::Nearest, &self.nearest)];
        goals.into_iter().find_map(|(goal, input)| Some((goal, input.as_deref()?)))
    }

    pub fn wants_chart(&self) -> bool {
        self.svg || self.chart.is_some()
    }
}

/// The words of each side. A word belongs to the last `--versus` before it, whatever options lie between.
#[derive(Default)]
pub struct Sides(pub Vec<Vec<String>>);

impl Args for Sides {
    fn augment_args(command: Command) -> Command {
        let words = Arg::new("words").value_name("RULE|EXPRESSION").required(true).action(ArgAction::Append);
        let versus = Arg::new("versus").long("versus").value_name("RULE|EXPRESSION").action(ArgAction::Append);
        command
            .arg(
                words
                    .num_args(1..)
                    .help("A rule and its inputs as NAME=VALUE, dice notation, or in a campaign WHO SKILL"),
            )
            .arg(versus.help("Set another beside it. With only NAME=VALUE, it is the first with those inputs changed"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Sides {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let placed =
            |id| matches.indices_of(id).into_iter().flatten().zip(matches.get_many::<String>(id).into_iter().flatten());
        let starts: Vec<_> = placed("versus").collect();
        let mut sides: Vec<_> =
            std::iter::once(vec![]).chain(starts.iter().map(|start| vec![start.1.clone()])).collect();
        for (place, word) in placed("words") {
            sides[starts.partition_point(|start| start.0 < place)].push(word.clone());
        }
        if sides[0].is_empty() {
            let message = "`--versus` goes between two things, as in `rollbook odds 3d6 --versus 4d6kh3`";
            return Err(clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, message));
        }
        Ok(Self(sides))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|sides| *self = sides)
    }
}
