//! Workbooks, which are zip files of XML.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use rollbook_engine::{Error, ErrorKind, Result, limits, refuse};

use crate::grid::Grid;
use crate::{ods, xlsx};

pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadInput, format!("it cannot be read as a workbook ({cause})"))
        .with_hint("save it again as .xlsx or .ods with no password, or as CSV")
}

/// Each tab that is in view.
pub fn tabs(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(unreadable)?;
    measure(&mut archive)?;
    let grids = if archive.index_for_name(ods::CONTENT).is_some() {
        ods::tabs(&mut archive)
    } else {
        xlsx::tabs(bytes, &mut archive)
    }?;
    if grids.is_empty() { Err(unreadable("it has no tab in view")) } else { Ok(grids) }
}

pub fn within_tab_limit(tabs: usize) -> Result<()> {
    if tabs > limits::WORKBOOK_TABS {
        refuse!(Limit, "a workbook may have at most {} tabs; split it", limits::WORKBOOK_TABS);
    }
    Ok(())
}

/// Unpacks it to nowhere, since the sizes that a zip file states may be false.
fn measure(archive: &mut Archive) -> Result<()> {
    let mut left = limits::UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        match left.checked_sub(io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?) {
            Some(less) => left = less,
            None => refuse!(Limit, "it unpacks to over {} MB; save it as CSV", limits::UNPACKED_BYTES / 1_000_000),
        }
    }
    Ok(())
}

/// Goes through one part's XML. An empty element comes as a start and an end.
pub fn each_event(archive: &mut Archive, part: &str, mut act: impl FnMut(Event) -> Result<()>) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part).map_err(unreadable)?));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Eof => return Ok(()),
            event => act(event)?,
        }
    }
}

/// An attribute's value, whatever its prefix.
pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|own| own.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}
