//! From a file to the characters in it.

use indexmap::IndexMap;
use rollbook_campaign::{Campaign, EntryKind, Logged};
use rollbook_engine::wording::quoted;
use rollbook_engine::{Error, Result, refuse};

use crate::grid::Grid;
use crate::headings::{Headings, tidied};
use crate::layout::Layout;
use crate::report::{ImportPreview, PreviewedColumn, Report};
use crate::roster::Roster;
use crate::{delimited, workbook};

/// A file of characters, and what the game master says of it.
pub struct Spreadsheet<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub is_workbook: bool,
    /// It holds for new characters whose rows do not say.
    pub npc: bool,
    pub encoding: Option<&'a str>,
    /// Headings, each with the field that its column holds. An empty one leaves the column out.
    pub columns: &'a IndexMap<String, String>,
}

impl Spreadsheet<'_> {
    /// Makes one entry. After an error the transaction must be dropped.
    pub fn import(&self, campaign: &mut Campaign) -> Result<Logged> {
        let (grids, mut report) = (self.grids(campaign)?, Report::default());
        self.enrol(&grids, campaign, &mut report)?;
        let characters = report.characters.keys().copied().collect();
        campaign.record_lines(EntryKind::Import, report.lines(self.name, &grids[0]), characters)
    }

    /// What importing it would make. The transaction must be dropped.
    pub fn preview(&self, campaign: &mut Campaign) -> Result<ImportPreview> {
        let (grids, mut report) = (self.grids(campaign)?, Report::default());
        let refusal = self.enrol(&grids, campaign, &mut report).err();
        if refusal.is_none() {
            campaign.record_lines(EntryKind::Import, vec![], vec![])?;
        }
        if report.columns.is_empty() {
            // With no heading for names, the game master can still point at their column.
            let widest = grids.iter().flat_map(|grid| grid.rows.iter().take(5)).rev().max_by_key(|row| row.cells.len());
            let headings = widest.into_iter().flat_map(|row| row.cells.iter().map(|cell| cell.1.clone()));
            report.columns =
                headings.map(|heading| (heading.clone(), PreviewedColumn { heading, field: None })).collect();
        }
        report.preview(campaign, refusal)
    }

    fn grids(&self, campaign: &Campaign) -> Result<Vec<Grid>> {
        let headings = Headings::new(campaign, self.columns)?;
        // A workbook is a zip file, whatever it has been renamed to.
        let grids = match self.is_workbook || self.bytes.starts_with(b"PK\x03\x04") {
            true if self.encoding.is_some() => refuse!(BadInput, "a workbook has no choice of encoding; leave it out"),
            true => workbook::tabs(self.bytes),
            false => {
                let fit = |grid: &Grid| Layout::of(grid, &headings).map(|layout| layout.header.known());
                delimited::delimited(self.bytes, self.encoding, fit).map(|grid| vec![grid])
            }
        };
        grids.map_err(|fault| fault.within(&quoted(self.name)))
    }

    fn enrol(&self, grids: &[Grid], campaign: &mut Campaign, report: &mut Report) -> Result<()> {
        let (file, headings) = (quoted(self.name), Headings::new(campaign, self.columns)?);
        let mut layouts: Vec<_> = grids.iter().filter_map(|grid| Layout::of(grid, &headings)).collect();
        // A tab with names and no fields is a list of something else, unless there is no better one.
        if layouts.iter().any(|layout| layout.header.known() > 1) {
            layouts.retain(|layout| layout.header.known() > 1);
        }
        if layouts.is_empty() {
            refuse!(
                BadInput,
                "{file} has no column headed `name`; it needs a row of headings, and under it a row for each character"
            );
        }
        layouts.iter().for_each(|layout| report.note_columns(&layout.header));
        let mut roster = Roster::new(campaign, &headings, report)?;
        for layout in &layouts {
            let tab = layout.grid.tab.as_ref().map_or(String::new(), |tab| format!(", tab {}", quoted(tab)));
            roster.table(layout, self.name, self.npc).map_err(|fault| {
                Error::new(fault.kind(), format!("{file}{tab}, {fault}")).with_hint("nothing was imported")
            })?;
        }
        let is_there = |given: &&String| report.columns.keys().any(|heading| tidied(heading) == tidied(given));
        if let Some(given) = self.columns.keys().find(|given| !is_there(given)) {
            refuse!(BadInput, "{file} has no column headed {}", quoted(given));
        }
        if report.characters.is_empty() {
            refuse!(BadInput, "{file} has headings, but no character under them");
        }
        for tab in grids.iter().filter(|grid| !grid.rows.is_empty()).filter_map(|grid| grid.tab.as_ref()) {
            let is_read = layouts.iter().any(|layout| layout.grid.tab.as_ref() == Some(tab));
            if is_read { &mut report.tabs_read } else { &mut report.other_tabs }.push(quoted(tab));
        }
        Ok(())
    }
}
