use super::axis::{Axis, places};
use super::measure::Figure;
use crate::base::error::{Result, refuse};
use crate::base::limits::ERROR_BOUND;
use crate::book::Inputs;

/// One figure for each combination of the swept inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The subject's title.
    pub title: String,
    /// The subject's notes.
    pub notes: Vec<String>,
    /// The inputs that have one value.
    pub fixed: Inputs,
    /// What the figures are, such as "Chance of success".
    pub label: String,
    /// Whether the figures are chances, or means.
    pub is_chance: bool,
    /// The swept inputs.
    pub axes: Vec<Axis>,
    /// The last axis changes fastest.
    pub cells: Vec<Cell>,
}

/// One place in a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Its figure.
    Figure(Figure),
    /// The figure does not apply here.
    Blank,
    /// Why the rule refuses these inputs.
    Refused(String),
}

impl Cell {
    /// Its figure, if it has one.
    pub fn figure(&self) -> Option<Figure> {
        if let Self::Figure(figure) = self { Some(*figure) } else { None }
    }

    /// Why it was refused, if it was.
    pub fn refusal(&self) -> Option<&str> {
        if let Self::Refused(reason) = self { Some(reason) } else { None }
    }
}

impl Table {
    /// The value that each swept input has in a cell.
    pub fn inputs_at(&self, cell: usize) -> Inputs {
        let each = self.axes.iter().zip(places(&self.axes, cell));
        each.map(|(axis, place)| (axis.name.clone(), axis.values[place].clone())).collect()
    }

    /// What the figures lie between: 0 and 1 for chances, else the least and the greatest.
    pub fn extent(&self) -> (f64, f64) {
        let values = self.cells.iter().filter_map(Cell::figure).map(|figure| figure.value);
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        if self.is_chance { (0.0, 1.0) } else { values.fold((f64::INFINITY, f64::NEG_INFINITY), widen) }
    }

    /// The swept inputs whose values all give the same figures.
    #[doc(hidden)]
    pub fn idle_axes(&self) -> impl Iterator<Item = &Axis> {
        let is_idle = move |&(along, axis): &(usize, &Axis)| {
            let stride: usize = self.axes[along + 1..].iter().map(|axis| axis.values.len()).product();
            let is_same = |cell: usize| match (self.cells[cell].figure(), self.cells[cell - stride].figure()) {
                (Some(one), Some(other)) => (one.value - other.value).abs() <= ERROR_BOUND * one.value.abs().max(1.0),
                (one, other) => one.is_none() && other.is_none(),
            };
            axis.values.len() > 1
                && (0..self.cells.len()).filter(|cell| !(cell / stride).is_multiple_of(axis.values.len())).all(is_same)
        };
        self.axes.iter().enumerate().filter(is_idle).map(|(_, axis)| axis)
    }

    /// Sets other tables beside this one, along a new last axis with a name for each, this one first.
    /// A table that sweeps nothing has its one figure all the way.
    pub fn beside(self, others: &[Table], sides: Axis) -> Result<Self> {
        let tables: Vec<_> = std::iter::once(&self).chain(others).collect();
        let swept = tables.iter().find(|table| !table.axes.is_empty()).unwrap_or(&tables[0]);
        if tables.iter().any(|table| !table.axes.is_empty() && table.axes != swept.axes) {
            refuse!(BadInput, "the sides sweep different values; give each the same ranges, in the same order");
        }
        if let Some(other) = others.iter().find(|other| other.label != self.label) {
            let (one, other) = (self.label.to_lowercase(), other.label.to_lowercase());
            refuse!(BadInput, "one side gives the {one} and another the {other}"; "pick one figure with `--of`");
        }
        let across = |cell: usize| tables.iter().map(move |table| table.cells[cell % table.cells.len()].clone());
        let cells = (0..swept.cells.len()).flat_map(across).collect();
        let axes = swept.axes.iter().cloned().chain([sides]).collect();
        Ok(Self { axes, cells, ..self })
    }
}
