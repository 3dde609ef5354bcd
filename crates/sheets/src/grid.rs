//! A spreadsheet's cells as text, and the reading of CSV and its kin.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use rollbook_engine::limits;
use rollbook_engine::{Error, ErrorKind, Result, refuse};

/// How many rows that hold anything may stand above the header.
pub const TITLE_ROWS: usize = 50;
const SEPARATORS: [(u8, &str); 4] = [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars")];

/// One table. Empty rows and cells are left out.
#[derive(Default)]
pub struct Grid {
    /// A workbook's name for it.
    pub tab: Option<String>,
    /// How a text file was read: "UTF-8, commas".
    pub read_as: String,
    /// Whether `1,200` is sure to be twelve hundred, and `1.200` not.
    pub decimal_point: bool,
    pub rows: Vec<Row>,
    cells: usize,
    bytes: u64,
}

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

/// Reads a text file by the separator that gives the best `header`. Excel's `sep=;` is then just a title.
pub fn delimited(bytes: &[u8], header: impl Fn(&Grid) -> Option<usize>) -> Result<Grid> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_garbled) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if is_garbled || text.contains('\0') {
        refuse!(BadInput, "it is not text in an encoding that can be told; save it as CSV UTF-8");
    }
    // A last line of our own, which a quote that is left open would swallow.
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n\0";
    let fit = |separator| split(&text, separator, TITLE_ROWS).ok().and_then(|(top, _)| header(&top));
    let (separator, name) = SEPARATORS.into_iter().rev().max_by_key(|one| fit(one.0)).unwrap_or(SEPARATORS[0]);
    match split(&text, separator, usize::MAX)? {
        (_, Some(row)) => refuse!(BadInput, "row {row} opens a quote that is never closed; is the file cut off?"),
        (grid, None) => {
            Ok(Grid { read_as: format!("{}, {name}", encoding.name()), decimal_point: separator == b',', ..grid })
        }
    }
}

/// The first rows, and the row of any quote that is left open.
fn split(text: &str, separator: u8, rows: usize) -> Result<(Grid, Option<u64>)> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut record) = (Grid::default(), csv::StringRecord::new());
    while grid.rows.len() <= rows
        && reader.read_record(&mut record).map_err(|cause| Error::new(ErrorKind::BadInput, cause.to_string()))?
    {
        // A record's position is before the empty lines that lead up to it.
        let number = record.position().map_or(0, |at| {
            at.line() + text.as_bytes()[at.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count() as u64
        });
        if record.as_slice().ends_with('\0') {
            return Ok((grid, (record.as_slice() != "\0").then_some(number)));
        }
        record.iter().enumerate().try_for_each(|(column, cell)| grid.push(number, column, cell, record.len()))?;
    }
    Ok((grid, None))
}

/// 0 as "A", and 26 as "AA".
pub fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
