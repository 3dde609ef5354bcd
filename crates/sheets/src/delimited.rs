//! CSV and its kin.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use rollbook_engine::wording::quoted;
use rollbook_engine::{Error, ErrorKind, Mend, Result, refuse};

use crate::grid::{Grid, TITLE_ROWS};

const SEPARATORS: [(u8, &str); 4] = [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars")];

/// A byte-order mark comes before the encoding that is given.
fn decoded<'b>(bytes: &'b [u8], label: Option<&str>) -> Result<(Cow<'b, str>, &'static Encoding)> {
    let Some(given) = label.map_or(Some(UTF_8), |label| Encoding::for_label_no_replacement(label.as_bytes())) else {
        refuse!(
            BadInput,
            "{} is no encoding; give one such as windows-1252 or macintosh",
            quoted(label.unwrap_or_default())
        )
    };
    let (text, encoding, is_garbled) = given.decode(bytes);
    let Some(at) = text.find(|letter| letter == '\0' || is_garbled && letter == char::REPLACEMENT_CHARACTER) else {
        return Ok((text, encoding));
    };
    let line = 1 + text[..at].replace("\r\n", "\n").matches(['\n', '\r']).count();
    let likeliest = if text.contains('\0') { "utf-16le" } else { "windows-1252" };
    Err(Error::new(ErrorKind::BadInput, format!("line {line} is not text in {}", encoding.name()))
        .with_mends(vec![Mend::NameEncoding { likeliest: likeliest.to_owned() }]))
}

/// Reads a text file by the separator that gives the best `header`. Excel's `sep=;` is then just a title.
pub fn delimited(bytes: &[u8], encoding: Option<&str>, header: impl Fn(&Grid) -> Option<usize>) -> Result<Grid> {
    let (text, encoding) = decoded(bytes, encoding)?;
    // A last line of our own, which a quote that is left open would swallow.
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n\0";
    let fit = |separator| split(&text, separator, TITLE_ROWS).ok().and_then(|(top, _)| header(&top));
    let (separator, name) = SEPARATORS.into_iter().rev().max_by_key(|one| fit(one.0)).unwrap_or(SEPARATORS[0]);
    match split(&text, separator, usize::MAX)? {
        (_, Some(row)) => refuse!(BadInput, "row {row} opens a quote that is never closed; is the file cut off?"),
        (mut grid, None) => {
            (grid.read_as, grid.decimal_point) = (format!("{}, {name}", encoding.name()), separator == b',');
            Ok(grid)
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
