use super::axis::{Axis, places, too_many_cells};
use super::sweep::Sweep;
use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::base::wording::quoted;
use crate::book::{Expression, Inputs};
use crate::odds::Odds;
use crate::play::Step;
use crate::program::Rule;
use crate::value::Value;

const USUAL_WORK: (u64, u64) = (limits::ODDS_WORK, limits::TABLE_WORK);

type OddsOfCell<'a> = Box<dyn Fn(&Inputs, u64) -> Result<Odds> + Sync + 'a>;

/// Something that has odds, with the inputs that it is asked about.
pub struct Subject<'a> {
    /// Such as "Fishing (Earthdawn)".
    pub title: String,
    /// What a reader should know of it, such as a house rule.
    pub notes: Vec<String>,
    pub(super) rule: Option<&'a Rule>,
    pub(super) fixed: Inputs,
    pub(super) axes: Vec<Axis>,
    pub(super) odds: OddsOfCell<'a>,
    /// The most work for one answer, and for all of them together.
    pub(super) work: (u64, u64),
}

impl<'a> Subject<'a> {
    /// A rule. An input that takes one value may be given several: `"1..10"`, `"flu,wounds"` or a list.
    pub fn of_rule(rule: &'a Rule, inputs: &Inputs) -> Result<Self> {
        let (mut fixed, mut axes) = (Inputs::default(), Vec::<Axis>::new());
        for (name, given) in inputs.iter().filter(|given| !given.1.is_null()) {
            let input = rule.known_input(name)?;
            if fixed.get(&input.name).is_some() || axes.iter().any(|axis| axis.name == input.name) {
                return Err(input.given_twice());
            } else if rule.is_swept(name, given) {
                axes.push(Axis::parse(input, given)?);
            } else {
                // What the input does not take is for `odds` to refuse or, in a campaign, to look up.
                fixed.push(&input.name, input.spelt(given).unwrap_or_else(|_| given.clone()));
            }
        }
        let notes = rule.house_rules.iter().map(|change| Step::HouseRule(change.clone()).words()).collect();
        let odds = Box::new(|inputs: &Inputs, work| rule.odds_within(inputs, work));
        Ok(Self { title: rule.heading.clone(), notes, rule: Some(rule), fixed, axes, odds, work: USUAL_WORK })
    }

    /// Has `odds` answer each cell. It is given one value for each input, and the most work that it may spend.
    #[doc(hidden)]
    pub fn answer_with(&mut self, odds: impl Fn(&Inputs, u64) -> Result<Odds> + Sync + 'a) {
        self.odds = Box::new(odds);
    }

    /// Dice notation.
    pub fn of_expression(expression: Expression) -> Self {
        let (title, notes) = (expression.title(), expression.notes());
        let odds = Box::new(move |_: &Inputs, work| expression.odds_within(work));
        Self { title, notes, rule: None, fixed: Inputs::default(), axes: vec![], odds, work: USUAL_WORK }
    }

    /// Allows less work than usual: `each` for one answer, and `all` for a table.
    #[doc(hidden)]
    pub fn limit_work(&mut self, each: u64, all: u64) {
        self.work = (each.min(self.work.0), all.min(self.work.1));
    }

    /// The inputs that have one value.
    pub fn fixed(&self) -> &Inputs {
        &self.fixed
    }

    /// The inputs that have several.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// How many answers it takes.
    pub fn cells(&self) -> usize {
        self.axes.iter().fold(1, |cells, axis| cells.saturating_mul(axis.values.len()))
    }

    /// Refuses a table of too many cells.
    #[doc(hidden)]
    pub fn within_limit(&self) -> Result<()> {
        if self.cells() > limits::TABLE_CELLS { Err(too_many_cells()) } else { Ok(()) }
    }

    /// Makes this input the last axis, in ascending order, ready for a [`Search`](super::Search).
    pub fn search_along(&mut self, name: &str) -> Result<()> {
        let Some(rule) = self.rule else {
            refuse!(
                BadInput,
                "dice have no input {} to search; `--view at-least` gives each total's chance",
                quoted(name)
            )
        };
        let input = rule.known_input(name)?;
        if self.fixed.get(&input.name).is_some() {
            refuse!(BadInput, "`{}` is what is searched for; leave it out, or give it a range", input.name);
        }
        let mut axis = match self.axes.iter().position(|axis| axis.name == input.name) {
            Some(place) => self.axes.remove(place),
            None => Axis::whole(input)?,
        };
        let every = Axis::whole(input).map_or(vec![], |whole| whole.values);
        let height = |value: &Value| match input.accept(value) {
            Ok(number) if number.as_f64().is_some() => number,
            _ => every.iter().position(|own| own == value).map_or(Value::Null, |place| Value::Whole(place as i64)),
        };
        axis.values.sort_by(|one, other| height(one).order(&height(other)));
        self.axes.push(axis);
        Ok(())
    }

    /// Readies its answers. Whatever refuses them all is found here, before any is written.
    pub fn sweep(&self) -> Result<Sweep<'_>> {
        Sweep::new(self)
    }

    /// The value of each input in a cell, the swept ones first.
    #[doc(hidden)]
    pub fn inputs_at(&self, cell: usize) -> Inputs {
        let swept = self.axes.iter().zip(places(&self.axes, cell));
        let swept = swept.map(|(axis, place)| (axis.name.as_str(), &axis.values[place]));
        swept.chain(self.fixed.iter()).map(|(name, value)| (name, value.clone())).collect()
    }
}
