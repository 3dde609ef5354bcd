//! A spreadsheet's cells as text.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rollbook_engine::{Result, limits, refuse};

/// How many rows that hold anything may stand above the header.
pub const TITLE_ROWS: usize = 50;

/// One table. Empty rows and cells are left out.
#[derive(Clone, Default)]
pub struct Grid {
    /// A workbook's name for it.
    pub tab: Option<String>,
    /// How a text file was read: "UTF-8, commas".
    pub read_as: String,
    /// Whether `1,200` is sure to be twelve hundred, and `1.200` not.
    pub decimal_point: bool,
    pub rows: Vec<Row>,
    /// The numbers of the rows that hold something and are out of view.
    pub hidden: Vec<u64>,
    /// Whether its rows were the file's columns.
    pub is_turned: bool,
    cells: usize,
    bytes: u64,
}

#[derive(Clone)]
pub struct Row {
    /// From 1, as a spreadsheet or an editor shows it.
    pub number: u64,
    /// Each with its column, from 0.
    pub cells: Vec<(usize, String)>,
    /// In a text file, how many cells it has, empty ones included.
    pub width: usize,
}

impl Grid {
    pub fn of_tab(name: String) -> Self {
        Self { tab: Some(name), decimal_point: true, ..Self::default() }
    }

    /// Cells come row by row.
    pub fn push(&mut self, number: u64, column: usize, text: &str, width: usize) -> Result<()> {
        let text =
            text.trim_matches(|letter: char| letter.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(letter));
        if text.is_empty() {
            return Ok(());
        }
        match self.rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.cells.push((column, text.to_owned())),
            None => self.rows.push(Row { number, cells: vec![(column, text.to_owned())], width }),
        }
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + text.len() as u64);
        within_limits(std::slice::from_ref(self))
    }

    /// Gives each row of some merged cells their text. A number also goes into each of their columns.
    pub fn merge(&mut self, rows: RangeInclusive<u64>, columns: RangeInclusive<usize>) -> Result<()> {
        let first = self.rows.partition_point(|row| row.number < *rows.start());
        let top = self.rows.get(first).filter(|row| row.number == *rows.start());
        let Some(text) = top.and_then(|row| row.cell(*columns.start())).map(str::to_owned) else { return Ok(()) };
        let columns = if is_number(&text) { columns } else { *columns.start()..=*columns.start() };
        for place in first..self.rows.partition_point(|row| row.number <= *rows.end()) {
            for column in columns.clone() {
                if let Err(at) = self.rows[place].cells.binary_search_by_key(&column, |cell| cell.0) {
                    self.rows[place].cells.insert(at, (column, text.clone()));
                }
                (self.cells, self.bytes) = (self.cells + 1, self.bytes + text.len() as u64);
                within_limits(std::slice::from_ref(self))?;
            }
        }
        Ok(())
    }

    pub fn hide(&mut self, is_hidden: impl Fn(u64) -> bool) {
        self.hidden = self.rows.extract_if(.., |row| is_hidden(row.number)).map(|row| row.number).collect();
    }

    /// The rows from this place on, made into columns.
    pub fn turned(&self, first: usize) -> Self {
        let mut columns = BTreeMap::<usize, Vec<_>>::new();
        for row in &self.rows[first..] {
            row.cells
                .iter()
                .for_each(|(at, text)| columns.entry(*at).or_default().push((row.number as usize - 1, text.clone())));
        }
        let rows = columns.into_iter().map(|(at, cells)| Row { number: at as u64 + 1, cells, width: 0 }).collect();
        Self { rows, is_turned: true, ..self.clone() }
    }

    /// "row 3", as the file has it.
    pub fn row_in_words(&self, number: u64) -> String {
        if self.is_turned { format!("column {}", letters(number as usize - 1)) } else { format!("row {number}") }
    }

    pub fn column_in_words(&self, column: usize) -> String {
        if self.is_turned { format!("row {}", column + 1) } else { format!("column {}", letters(column)) }
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|at| self.cells[at].1.as_str())
    }
}

/// Whether a cell begins as a number does.
pub fn is_number(text: &str) -> bool {
    text.trim_start_matches(['+', '-', '−', '–']).starts_with(|letter: char| letter.is_ascii_digit())
}

pub fn within_limits(grids: &[Grid]) -> Result<()> {
    let total = |measure: fn(&Grid) -> u64| grids.iter().map(measure).sum::<u64>();
    if total(|grid| grid.rows.len() as u64) > limits::SPREADSHEET_ROWS
        || total(|grid| grid.cells as u64) > limits::SPREADSHEET_CELLS
        || total(|grid| grid.bytes) > limits::SPREADSHEET_BYTES
    {
        refuse!(
            Limit,
            "one import takes at most {} rows, {} filled cells and {} MB of text; split it",
            limits::SPREADSHEET_ROWS,
            limits::SPREADSHEET_CELLS,
            limits::SPREADSHEET_BYTES / 1_000_000
        );
    }
    Ok(())
}

/// 0 as "A", and 26 as "AA".
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
