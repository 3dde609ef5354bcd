use rollbook_app::{Drawing, Reply};
use rollbook_engine::Result;
use rollbook_engine::report::View;
use rollbook_sheets::{search_csv, sides_csv, table_csv};

use crate::chart::{Chart, WIDE};

/// Odds as CSV or as an SVG chart, if that is how they are to be drawn.
pub fn odds_file(reply: &Reply, drawing: Drawing) -> Result<Option<String>> {
    Ok(Some(match (reply, drawing) {
        (Reply::Table(table), Drawing::Csv) => table_csv(table)?,
        (Reply::Searched(searched), Drawing::Csv) => search_csv(&searched.search)?,
        (Reply::Comparison(all), Drawing::Csv) => {
            sides_csv(&all.sides(), &all.view.map_or(View::ALL.to_vec(), |view| vec![view]))?
        }
        (Reply::Table(table), Drawing::Chart(kind)) => Chart::of_table(table, kind, WIDE)?.svg(true).into_string(),
        (Reply::Comparison(all), Drawing::Chart(kind)) => {
            Chart::of_comparison(all, kind, WIDE)?.svg(true).into_string()
        }
        (Reply::Searched(searched), Drawing::Chart(kind)) => {
            Chart::of_table(&searched.table, kind, WIDE)?.svg(true).into_string()
        }
        _ => return Ok(None),
    }))
}
