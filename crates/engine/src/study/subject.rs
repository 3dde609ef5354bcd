use super::axis::{Axis, places, spelt};
use super::sweep::Sweep;
use crate::base::error::{Result, refuse};
use crate::base::wording::quoted;
use crate::book::{Expression, Inputs};
use crate::odds::Odds;
use crate::program::Rule;
use crate::value::Value;

type Reckon<'a> = Box<dyn Fn(&Inputs, u64) -> Result<Odds> + Sync + 'a>;

/// Something that has odds, with the inputs that it is asked about.
pub struct Subject<'a> {
    /// Such as "Fishing (Earthdawn)".
    pub title: String,
    /// What a reader should know of it, such as a house rule.
    pub notes: Vec<String>,
    pub(super) rule: Option<&'a Rule>,
    pub(super) fixed: Inputs,
    pub(super) axes: Vec<Axis>,
    pub(super) odds: Reckon<'a>,
}

impl<'a> Subject<'a> {
    /// `odds` is given one value for each of `inputs`, and the most work that it may spend.
    pub fn new(
        title: String,
        rule: &'a Rule,
        inputs: &Inputs,
        odds: impl Fn(&Inputs, u64) -> Result<Odds> + Sync + 'a,
    ) -> Result<Self> {
        let (mut fixed, mut axes) = (Inputs::default(), Vec::<Axis>::new());
        for (name, given) in inputs.iter().filter(|given| !given.1.is_null()) {
            let input = rule.known_input(name)?;
            if fixed.get(&input.name).is_some() || axes.iter().any(|axis| axis.name == input.name) {
                return Err(input.given_twice());
            } else if rule.is_swept(name, given) {
                axes.push(Axis::parse(input, given)?);
            } else {
                // What the input does not take is for `odds` to refuse or, in a campaign, to look up.
                fixed.push(&input.name, spelt(input, given).unwrap_or_else(|_| given.clone()));
            }
        }
        let notes = rule.house_rules.iter().map(|change| format!("House rule: {change}")).collect();
        Ok(Self { title, notes, rule: Some(rule), fixed, axes, odds: Box::new(odds) })
    }

    /// A rule. An input that takes one value may be given several: `"1..10"`, `"flu,wounds"` or a list.
    pub fn of_rule(rule: &'a Rule, inputs: &Inputs) -> Result<Self> {
        Self::new(rule.heading.clone(), rule, inputs, |inputs, work| rule.odds_within(inputs, work))
    }

    /// Dice notation.
    pub fn of_expression(expression: Expression) -> Self {
        let (title, notes) = (expression.title(), expression.notes());
        let odds = Box::new(move |_: &Inputs, work| expression.odds_within(work));
        Self { title, notes, rule: None, fixed: Inputs::default(), axes: vec![], odds }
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

    pub(super) fn inputs_at(&self, cell: usize) -> Inputs {
        let swept = self.axes.iter().zip(places(&self.axes, cell));
        let swept = swept.map(|(axis, place)| (axis.name.as_str(), &axis.values[place]));
        swept.chain(self.fixed.iter()).map(|(name, value)| (name, value.clone())).collect()
    }
}
