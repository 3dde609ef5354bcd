use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::base::error::{Result, refuse};
use crate::value::Value;

/// Rows, found by their first cell. Each row is a list of all its cells.
#[derive(Debug, Default)]
pub struct LookupTable {
    pub name: SmolStr,
    pub rows: Vec<Value>,
    exact: FxHashMap<Value, usize>,
    /// Both ends included.
    ranges: Vec<(i64, i64, usize)>,
}

impl LookupTable {
    pub fn new(name: SmolStr) -> Self {
        Self { name, ..Self::default() }
    }

    /// Adds a row, or with `replace` takes the place of the one with its key. False if its key is taken.
    pub fn add(&mut self, range: Option<(i64, i64)>, cells: Vec<Value>, replace: bool) -> bool {
        let same = match range {
            None => self.exact.get(&cells[0]).copied(),
            Some(range) => self.ranges.iter().find(|own| (own.0, own.1) == range).map(|own| own.2),
        };
        if let (Some(row), true) = (same, replace) {
            self.rows[row] = cells.into();
            return true;
        }
        match range {
            None if same.is_some() || !replace && self.find(&cells[0]).is_some() => return false,
            None => _ = self.exact.insert(cells[0].clone(), self.rows.len()),
            Some((from, to)) if !replace && self.ranges.iter().any(|own| own.0 <= to && from <= own.1) => return false,
            Some((from, to)) => self.ranges.insert(0, (from, to, self.rows.len())),
        }
        self.rows.push(cells.into());
        true
    }

    /// A fraction falls in the range of the whole number below it.
    pub fn find(&self, key: &Value) -> Option<&Value> {
        let in_range = || {
            let ratio = matches!(key, Value::Whole(_) | Value::Fraction(_)).then(|| key.ratio().ok())??;
            let number = ratio.numer().div_euclid(*ratio.denom());
            self.ranges.iter().find(|range| (range.0..=range.1).contains(&number)).map(|range| range.2)
        };
        self.exact.get(key).copied().or_else(in_range).map(|row| &self.rows[row])
    }

    /// Ranges are searched one by one.
    pub fn search_steps(&self) -> u64 {
        self.ranges.len() as u64 / 16
    }

    pub fn row(&self, key: &Value) -> Result<&Value> {
        let Some(row) = self.find(key) else { refuse!(Arithmetic, "the table `{}` has no row for {key}", self.name) };
        Ok(row)
    }
}
