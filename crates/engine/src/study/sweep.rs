use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measure::Measure;
use super::subject::Subject;
use super::table::{Cell, Table};
use super::workers::in_order;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::limits;
use crate::book::Inputs;
use crate::odds::Odds;
use crate::value::Value;

/// Is told how many cells are done, and of how many.
pub type Progress<'a> = &'a mut dyn FnMut(usize, usize);

/// The answer of odds where an input is given several values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rows {
    /// One for each combination. The last swept input changes fastest.
    pub rows: Vec<Row>,
}

/// The odds for one value of each input, or why there are none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    /// Every input that was given, the swept ones first.
    pub inputs: Inputs,
    /// Absent where the rule refuses these inputs.
    #[serde(flatten)]
    pub odds: Option<Odds>,
    /// Present where the rule refuses these inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Refused>,
}

/// Why one row has no odds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Refused {
    /// The cause and, where it is known, the mend.
    pub message: String,
}

/// A subject that is known to have an answer in at least one cell.
pub struct Sweep<'a> {
    subject: &'a Subject<'a>,
    /// The cells that were tried ahead and answered.
    known: Vec<(usize, Odds)>,
}

impl<'a> Sweep<'a> {
    /// Tries the table's corners, where the work is apt to be greatest, so that a hopeless table is refused at once.
    pub(super) fn new(subject: &'a Subject<'a>) -> Result<Self> {
        let cells = subject.cells();
        subject.within_limit()?;
        let (mut corners, mut stride) = (vec![0, cells - 1], cells);
        for axis in &subject.axes {
            stride /= axis.values.len();
            corners.push((axis.values.len() - 1) * stride);
        }
        corners.sort_unstable();
        corners.dedup();

        let (blank, mut known, mut refusal) = (Self { subject, known: vec![] }, vec![], None);
        let try_corner = |corner: usize| (corners[corner], blank.odds(corners[corner]));
        in_order(corners.len(), try_corner, |(cell, odds)| {
            match odds {
                Ok(odds) => known.push((cell, odds)),
                Err(fault) if fault.kind() == ErrorKind::Limit => return Err(blank.past_limit(fault)),
                Err(fault) => _ = refusal.get_or_insert(fault),
            }
            Ok(())
        })?;
        if let (Some(refusal), true) = (refusal, known.is_empty()) {
            known.push((1..cells).find_map(|cell| Some((cell, blank.odds(cell).ok()?))).ok_or(refusal)?);
        }
        Ok(Self { subject, known })
    }

    fn allowance(&self) -> u64 {
        let (each, all) = self.subject.work;
        each.min(all / self.subject.cells() as u64)
    }

    fn past_limit(&self, fault: Error) -> Error {
        if self.allowance() == self.subject.work.0 {
            return fault;
        }
        let message = format!("in a table of {} cells, {}", self.subject.cells(), fault.cause());
        Error::new(ErrorKind::Limit, message).with_hint("the cells share one allowance of work, so narrow the ranges")
    }

    fn odds(&self, cell: usize) -> Result<Odds> {
        match self.known.iter().find(|known| known.0 == cell) {
            Some((_, odds)) => Ok(odds.clone()),
            None => (self.subject.odds)(&self.subject.inputs_at(cell), self.allowance()),
        }
    }

    fn row(&self, cell: usize) -> Row {
        let odds = self.odds(cell);
        let error = odds.as_ref().err().map(|fault| Refused { message: fault.to_string() });
        Row { inputs: self.subject.inputs_at(cell), odds: odds.ok(), error }
    }

    /// `keep` runs on the worker, so that only what is wanted of a row waits for its turn.
    fn each<T: Send, E>(
        &self,
        keep: impl Fn(Row) -> T + Sync,
        progress: Progress,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (cells, mut done) = (self.subject.cells(), 0);
        let counted = |kept| {
            done += 1;
            progress(done, cells);
            take(kept)
        };
        in_order(cells, |cell| keep(self.row(cell)), counted)
    }

    /// The first answer, which is the only one where nothing is swept.
    pub fn into_first(mut self) -> Odds {
        self.known.swap_remove(0).1
    }

    /// Every row, held in memory. [`Sweep::write_json`] has no limit on their size.
    pub fn rows(&self, progress: Progress) -> Result<Rows> {
        let (mut rows, mut held) = (vec![], 0);
        self.each(std::convert::identity, progress, |row: Row| {
            held += row.odds.as_ref().map_or(0, entries);
            room_for(held)?;
            rows.push(row);
            Ok(())
        })?;
        Ok(Rows { rows })
    }

    /// Writes [`Rows`] as JSON, each row as soon as it is known.
    pub fn write_json(&self, out: &mut (impl Write + ?Sized), progress: Progress) -> io::Result<()> {
        let mut before = r#"{"rows":["#;
        let write = |row: serde_json::Result<Vec<u8>>| {
            out.write_all(std::mem::replace(&mut before, ",").as_bytes())?;
            out.write_all(&row?)
        };
        self.each(|row| serde_json::to_vec(&row), progress, write)?;
        out.write_all(b"]}")
    }

    /// The figure of this name or, with none, success or else the first thing that has a mean.
    pub fn measure(&self, name: Option<&str>) -> Result<Measure> {
        match name {
            Some(name) => Measure::named(name, self.subject.rule),
            None => Measure::usual(&self.known[0].1),
        }
    }

    /// One figure from each cell. `of` is as for [`Sweep::measure`].
    pub fn table(&self, of: Option<&str>, progress: Progress) -> Result<Table> {
        let (subject, measure, mut cells) = (self.subject, self.measure(of)?, vec![]);
        let cell = |row: Row| match (row.odds, row.error) {
            (_, Some(refused)) => Cell::Refused(refused.message),
            (odds, None) => odds.and_then(|odds| measure.read(&odds)).map_or(Cell::Blank, Cell::Figure),
        };
        self.each(cell, progress, |cell| {
            cells.push(cell);
            Ok::<(), Error>(())
        })?;
        let Some(first) = cells.iter().find_map(Cell::figure) else { return Err(measure.lacking(&subject.title)) };
        Ok(Table {
            title: subject.title.clone(),
            notes: subject.notes.clone(),
            fixed: subject.fixed.clone(),
            label: measure.label(first.is_chance),
            is_chance: first.is_chance,
            axes: subject.axes.clone(),
            cells,
        })
    }
}

/// How many chances an answer holds.
pub fn entries(odds: &Odds) -> usize {
    odds.values.iter().map(|value| value.1).chain(&odds.total).map(|distribution| distribution.iter().count() + 1).sum()
}

/// Refuses to hold answers with this many chances among them.
pub fn room_for(entries: usize) -> Result<()> {
    if entries * size_of::<(Value, f64)>() > limits::ODDS_BYTES {
        refuse!(Limit, "these answers together would take more memory than the limit allows; ask for fewer at once");
    }
    Ok(())
}
