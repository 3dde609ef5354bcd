use indexmap::{IndexMap, IndexSet};
use rollbook_campaign::Campaign;
use rollbook_engine::{Error, ErrorKind, Result};

use crate::cell;
use crate::odds::spreadsheet_text;

/// Every sheet, with a column for each field that anyone has been given. It holds lasting values, and no defaults.
pub fn export(campaign: &Campaign, separator: u8) -> Result<Vec<u8>> {
    let characters = campaign.characters()?;
    let sheets = characters.iter().map(|one| campaign.written_in(one.id)).collect::<Result<Vec<_>>>()?;
    let mut fields: IndexSet<_> = sheets.iter().flat_map(IndexMap::keys).collect();
    fields
        .sort_by_cached_key(|&name| (name.split('.').next().map(|own| campaign.sheet.fields.get_index_of(own)), name));
    let failed =
        |cause: &dyn std::error::Error| Error::new(ErrorKind::System, format!("no CSV could be made: {cause}"));
    // Without a byte-order mark, Excel reads UTF-8 as a local encoding.
    let mut out = csv::WriterBuilder::new().delimiter(separator).from_writer("\u{feff}".as_bytes().to_vec());
    let headings = ["name", "npc"].into_iter().chain(fields.iter().map(|name| name.as_str()));
    out.write_record(headings).map_err(|cause| failed(&cause))?;
    for (one, sheet) in characters.iter().zip(&sheets) {
        let cells = fields.iter().map(|&name| sheet.get(name).map_or(String::new(), cell::of_value));
        let who = [spreadsheet_text(&one.name), if one.npc { "yes" } else { "no" }.to_owned()];
        out.write_record(who.into_iter().chain(cells)).map_err(|cause| failed(&cause))?;
    }
    out.into_inner().map_err(|cause| failed(&cause))
}
