//! Finding a table's headings: under titles, in two rows, or down its first column.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{Grid, Row, TITLE_ROWS, is_number};
use crate::headings::{Column, Headings, SIDES, tidied};
use crate::sides;

/// How far down the first column headings are looked for.
const TURNED_ROWS: usize = 500;

/// A table with a row for each character.
pub struct Layout<'g, 'a> {
    pub grid: Cow<'g, Grid>,
    pub header: Header<'a>,
}

#[derive(Clone)]
pub struct Header<'a> {
    /// The place among the rows of its first, and of the first under it.
    pub places: std::ops::Range<usize>,
    /// Each heading with its meaning, by column.
    pub columns: BTreeMap<usize, (String, Column<'a>)>,
}

impl<'g, 'a> Layout<'g, 'a> {
    pub fn of(grid: &'g Grid, headings: &Headings<'a>) -> Option<Self> {
        let across = Header::find(grid, headings);
        let turned = turned(grid, headings, across.as_ref().map_or(0, Header::fields))
            .and_then(|grid| Some(Self { header: Header::at(&grid, 0, headings)?, grid: Cow::Owned(grid) }));
        let mut layout = turned.or(across.map(|header| Self { grid: Cow::Borrowed(grid), header }))?;
        layout.header.find_sides(&layout.grid, headings);
        Some(layout)
    }
}

/// The grid with its columns as rows, if its first column names more fields than any row does.
fn turned(grid: &Grid, headings: &Headings, fields_across: usize) -> Option<Grid> {
    let is_of_field = |row: &Row| match &row.cells[..] {
        [(_, heading), (_, first), ..] => is_number(first) && matches!(headings.column(heading), Column::Field(..)),
        _ => false,
    };
    let rows = &grid.rows[..grid.rows.len().min(TURNED_ROWS)];
    let first = rows
        .iter()
        .position(is_of_field)
        .filter(|_| rows.iter().filter(|row| is_of_field(row)).count() > fields_across)?;
    let (edge, above) = (rows[first].cells[0].0, &rows[..first]);
    let has_names = |row: &Row| row.cells.iter().any(|cell| cell.0 > edge);
    let is_headed = |row: &Row| has_names(row) && row.cell(edge).is_some_and(|heading| headings.heads_names(heading));
    let names = above.iter().position(is_headed).or_else(|| above.iter().position(has_names))?;
    let mut turned = grid.turned(names);
    turned.rows.retain(|row| row.number as usize > edge);
    if !is_headed(&rows[names]) {
        let (cells, at) = (&mut turned.rows[0].cells, rows[names].number as usize - 1);
        cells.retain(|cell| cell.0 != at);
        cells.insert(0, (at, "Name".to_owned()));
    }
    Some(turned)
}

impl<'a> Header<'a> {
    /// The first that has numbers under it, or else the one that has the most headings that are known.
    fn find(grid: &Grid, headings: &Headings<'a>) -> Option<Self> {
        let each: Vec<_> =
            (0..grid.rows.len().min(TITLE_ROWS + 1)).filter_map(|place| Self::at(grid, place, headings)).collect();
        let has_numbers = |row: &Row| row.cells.iter().any(|cell| is_number(&cell.1));
        let is_filled = |own: &&Self| own.fields() > 0 && grid.rows.get(own.places.end).is_some_and(has_numbers);
        let last = each.iter().find(is_filled).map_or(usize::MAX, |first| first.places.end);
        // A title over a whole row of headings adds nothing to it.
        each.into_iter()
            .filter(|own| own.places.end <= last)
            .rev()
            .max_by_key(|header| (header.known(), header.places.len() == 1))
    }

    /// The headings that begin in this row, if one of them is for names.
    pub fn at(grid: &Grid, place: usize, headings: &Headings<'a>) -> Option<Self> {
        let (top, next) = (&grid.rows[place], grid.rows.get(place + 1));
        let has_names = |row: &Row| row.cells.iter().any(|cell| headings.heads_names(&cell.1));
        let single = has_names(top).then(|| {
            let columns = top.cells.iter().map(|(at, text)| (*at, (text.clone(), headings.column(text))));
            Self::with_names(place..place + 1, columns.collect(), headings)
        });
        let is_of_headings = |under: &&Row| under.cells.len() > 1 && under.cells.iter().all(|cell| !is_number(&cell.1));
        let double =
            next.filter(|under| (has_names(top) || has_names(under)) && is_of_headings(under)).and_then(|under| {
                let header = Self::with_names(place..place + 2, two_rows(top, under, headings), headings)?;
                let is_heading = |text| headings.heads_names(text);
                under.cell(header.names()).is_none_or(is_heading).then_some(header)
            });
        single.flatten().into_iter().chain(double).max_by_key(Self::known)
    }

    /// Where no heading is plainly for names, one such as `NPC` or `Monster` is.
    fn with_names(
        places: std::ops::Range<usize>,
        mut columns: BTreeMap<usize, (String, Column<'a>)>,
        headings: &Headings,
    ) -> Option<Self> {
        if !columns.values().any(|own| matches!(own.1, Column::Name(_))) {
            // A row with numbers is a character's, whose side is such a word.
            let is_of_words = columns.values().all(|own| !is_number(&own.0));
            let heads = |text: &str| is_of_words && !text.contains(char::is_numeric) && headings.heads_names(text);
            let (heading, column) = columns.values_mut().find(|own| heads(&own.0))?;
            *column = Column::Name(sides::named_by(heading));
        }
        Some(Self { places, columns })
    }

    /// A column of words such as PC and NPC says who is which, whatever its heading.
    pub fn find_sides(&mut self, grid: &Grid, headings: &Headings) {
        if self.columns.values().any(|own| matches!(own.1, Column::Flag(_))) {
            return;
        }
        let tells_sides = |at: usize, heading: &str| {
            let is_likely = SIDES.contains(&tidied(heading).as_str());
            let mut cells =
                grid.rows[self.places.end..].iter().filter(|row| row.cells.len() > 1).filter_map(|row| row.cell(at));
            cells.any(|text| {
                text.len() < 30 && (is_likely && sides::named_by(text).is_some() || sides::is_unmistakable(text))
            })
        };
        let mut unknown = self
            .columns
            .iter_mut()
            .filter(|(_, own)| matches!(own.1, Column::Unknown) && headings.given(&own.0).is_none());
        unknown.find(|(at, own)| tells_sides(**at, &own.0)).into_iter().for_each(|(_, own)| own.1 = Column::Side);
    }

    /// The column of the names.
    pub fn names(&self) -> usize {
        self.columns.iter().find(|(_, own)| matches!(own.1, Column::Name(_))).map_or(0, |(at, _)| *at)
    }

    pub fn known(&self) -> usize {
        self.columns.values().filter_map(|own| own.1.name()).count()
    }

    pub fn fields(&self) -> usize {
        self.columns.values().filter(|own| matches!(own.1, Column::Field(..))).count()
    }
}

/// A heading of the upper row stands over the columns up to the next, as merged cells do.
fn two_rows<'a>(top: &Row, under: &Row, headings: &Headings<'a>) -> BTreeMap<usize, (String, Column<'a>)> {
    let column = |at: usize| {
        let over = top.cells[..top.cells.partition_point(|cell| cell.0 <= at)].last().map(|cell| cell.1.as_str());
        let spellings = match (over, under.cell(at)) {
            (Some(over), Some(own)) if over != own => {
                vec![format!("{over} {own}"), own.to_owned(), format!("{over} ({own})")]
            }
            (over, own) => Vec::from_iter(own.or(over).map(str::to_owned)),
        };
        let mut read = spellings.iter().map(|heading| (heading.clone(), headings.column(heading)));
        let known = read.find(|(heading, column)| !matches!(column, Column::Unknown) || headings.heads_names(heading));
        (at, known.unwrap_or((spellings[0].clone(), Column::Unknown)))
    };
    let all: BTreeSet<_> = top.cells.iter().chain(&under.cells).map(|cell| cell.0).collect();
    all.into_iter().map(column).collect()
}
