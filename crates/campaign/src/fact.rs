//! How edits change a fact, and what its value is at any moment.

use rollbook_engine::program::Input;
use rollbook_engine::value::{Function, Operator};
use rollbook_engine::{Kind, Result, Value, refuse};
use smol_str::SmolStr;

use crate::stored::{Change, Edit, End, Fact};

/// What a fact is a value of.
pub struct Declared<'a> {
    pub input: &'a Input,
    /// Null if there is none.
    pub default: Value,
    pub is_memory: bool,
}

/// What becomes of a number that its field cannot hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// The game master can mend what they typed.
    Refuse,
    /// A rule's effect stops at the end of the range, and is rounded down if it must be whole.
    Stop,
    /// A purse that the game master forces to pay goes into debt.
    Overdraw,
}

/// A number that did not fit, and the one that was kept in its place.
pub struct Stopped {
    pub wanted: Value,
    pub kept: Value,
}

fn fitted(value: Value, input: &Input) -> Value {
    let (&Kind::Number { least, most, whole }, Ok(exact)) = (&input.kind, value.ratio()) else { return value };
    let number = if whole { exact.numer().div_euclid(*exact.denom()).into() } else { value };
    match (least.map(Value::Whole), most.map(Value::Whole)) {
        (Some(least), _) if number.order(&least).is_lt() => least,
        (_, Some(most)) if number.order(&most).is_gt() => most,
        _ => number,
    }
}

impl Edit {
    pub(crate) fn lasting(change: Change, value: Value) -> Self {
        Self { change, value, end: None, delayed: false, skill: SmolStr::default(), then: None }
    }

    /// What a delayed edit does when its time comes.
    pub(crate) fn now_due(&self) -> Self {
        Self { skill: self.skill.clone(), ..Self::lasting(self.change, self.value.clone()) }
    }

    fn sets(&self) -> bool {
        matches!(self.change, Change::Set | Change::Forget)
    }

    fn moves_along_scale(&self, input: &Input) -> bool {
        self.change != Change::Set && matches!(input.kind, Kind::OneOf { .. })
    }

    /// A number may come out beyond its field's range.
    fn applied_to(&self, old: &Value, input: &Input) -> Result<Value> {
        let operator = if self.change == Change::Subtract { Operator::Subtract } else { Operator::Add };
        let new = match &input.kind {
            _ if self.sets() => self.value.clone(),
            Kind::List { .. } => {
                let given = input.accept(&self.value)?;
                let others = old.entries().iter().filter(|entry| !given.entries().contains(entry));
                let added = given.entries().iter().filter(|_| self.change == Change::Add);
                Value::List(others.chain(added).cloned().collect())
            }
            _ if old.is_null() => {
                refuse!(MissingInput, "`{}` has no value yet to add to", input.name; "give it one with `set`")
            }
            Kind::OneOf { choices } if old.as_str().is_some() => {
                let places = operator.apply(&0.into(), &self.value)?;
                Function::Shift.apply(&[choices.clone().into(), old.clone(), places])?
            }
            _ => operator.apply(old, &self.value)?,
        };
        let is_number = matches!(input.kind, Kind::Number { .. }) && new.ratio().is_ok();
        if new.is_null() || is_number { Ok(new) } else { input.accept(&new) }
    }
}

impl Fact {
    /// Whether it has neither a value nor a timer, whatever players may think.
    pub(crate) fn holds_nothing(&self) -> bool {
        self.value.is_null() && self.timed.is_empty()
    }

    pub(crate) fn into_known(mut self) -> Self {
        self.known.take().map_or(self, |known| *known)
    }

    /// The ends of its timers, and of those that players believe in.
    pub(crate) fn ends(&self) -> impl Iterator<Item = End> {
        self.timed.iter().chain(self.known.iter().flat_map(|known| &known.timed)).filter_map(|edit| edit.end)
    }

    /// Its place in the clock's queue.
    pub fn due(&self) -> Option<i64> {
        self.ends().map(End::order).min()
    }

    /// A value that a newer book no longer takes is still shown, and the check that reads it says what is wrong.
    pub(crate) fn lasting(&self, declared: &Declared) -> Value {
        if self.value.is_null() {
            return declared.default.clone();
        }
        declared.input.accept(&self.value).unwrap_or_else(|_| self.value.clone())
    }

    /// Its value now, as a check of this skill sees it.
    pub(crate) fn current(&self, declared: &Declared, skill: Option<&str>) -> Value {
        let is_own = |edit: &Edit| edit.moves_along_scale(declared.input) && skill == Some(&edit.skill);
        let mut in_force = self.timed.iter().filter(|edit| !edit.delayed && !is_own(edit)).peekable();
        if in_force.peek().is_none() {
            return self.lasting(declared);
        }
        let apply = |value: Value, edit: &Edit| edit.applied_to(&value, declared.input).unwrap_or(value);
        fitted(in_force.fold(self.lasting(declared), apply), declared.input)
    }

    /// After an error the fact is as it was.
    pub(crate) fn apply(&mut self, edit: &Edit, declared: &Declared, fit: Fit) -> Result<Option<Stopped>> {
        if edit.change == Change::Lift {
            self.timed.retain(|timed| timed.delayed || edit.value.as_str() != Some(&timed.skill));
            return Ok(None);
        }
        if edit.delayed {
            self.timed.push(edit.clone());
            return Ok(None);
        }
        let before = if edit.end.is_none() { self.lasting(declared) } else { self.current(declared, None) };
        let wanted = edit.applied_to(&before, declared.input)?;
        let kept = if fit == Fit::Overdraw { wanted.clone() } else { fitted(wanted.clone(), declared.input) };
        if fit == Fit::Refuse && kept != wanted {
            declared.input.accept(&wanted)?;
        }
        let is_usual = declared.is_memory && kept == declared.default;
        if edit.end.is_none() || edit.sets() && is_usual && self.value.is_null() && edit.then.is_none() {
            self.value = if is_usual { Value::Null } else { kept.clone() };
            self.timed.retain(|timed| !edit.sets() || timed.delayed && edit.change == Change::Set);
        } else {
            self.add_timer(edit, declared.input)?;
        }
        Ok((kept != wanted).then_some(Stopped { wanted, kept }))
    }

    fn add_timer(&mut self, edit: &Edit, input: &Input) -> Result<()> {
        if edit.sets() || edit.moves_along_scale(input) {
            self.timed.retain(|timed| timed.delayed || !edit.sets() && timed.skill != edit.skill);
            self.timed.push(edit.clone());
            return Ok(());
        }
        // A count that ends at one time is one number, however often it is added to.
        let is_alike = |last: &&mut Edit| {
            let has_sequel = last.then.is_some() || edit.then.is_some();
            (last.change, last.end) == (edit.change, edit.end) && !last.delayed && !has_sequel
        };
        match self.timed.last_mut().filter(is_alike).filter(|last| last.value.ratio().is_ok()) {
            Some(last) => last.value = Operator::Add.apply(&last.value, &edit.value)?,
            None => self.timed.push(edit.clone()),
        }
        Ok(())
    }

    /// Takes out the timers that are up, in the order of the clock, and applies the delayed ones. It gives each with
    /// what came of it.
    pub(crate) fn run_timers(
        &mut self,
        is_up: &dyn Fn(&Edit) -> bool,
        declared: &Declared,
    ) -> Vec<(Edit, Result<Option<Stopped>>)> {
        let mut done = Vec::new();
        let turn = |edit: &Edit| (edit.end.map(End::order), edit.delayed);
        while let Some((place, _)) =
            self.timed.iter().enumerate().filter(|own| is_up(own.1)).min_by_key(|own| turn(own.1))
        {
            let edit = self.timed.remove(place);
            let applied = if edit.delayed { self.apply(&edit.now_due(), declared, Fit::Stop) } else { Ok(None) };
            done.push((edit, applied));
        }
        self.known.iter_mut().for_each(|known| _ = known.run_timers(is_up, declared));
        done
    }

    /// Its timers, and those that players believe in.
    pub(crate) fn each_end(&mut self, change: impl Fn(&mut End)) {
        let known = self.known.iter_mut().flat_map(|known| &mut known.timed);
        self.timed.iter_mut().chain(known).filter_map(|edit| edit.end.as_mut()).for_each(change);
    }

    /// Whether players know it as it is.
    pub(crate) fn is_known(&self) -> bool {
        self.known.is_none()
    }

    pub(crate) fn as_known(&self) -> &Self {
        self.known.as_deref().unwrap_or(self)
    }

    /// What is left to store. The players' version is dropped once it is the same as the truth.
    pub(crate) fn into_stored(mut self) -> Option<Self> {
        self.known.take_if(|known| known.value == self.value && known.timed == self.timed);
        Some(self).filter(|fact| !fact.holds_nothing() || fact.known.is_some())
    }
}
