//! Starting a campaign, or opening another, from the game master's page.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use maud::Markup;
use serde::Deserialize;
use serde_json::{Value, json};

use super::hall::Hall;
use super::pages;
use super::reply::{Reply, apart, parsed};
use super::seating::GameMaster;
use crate::Result;
use crate::base::error::refuse;
use crate::campaign::{Campaign, Cup, Shelved};
use crate::store::{Store, folder_of};
use crate::table::{Line, fresh_dice, perform};

/// The campaigns beside the first one, by their files' names.
fn neighbours(first: &Path) -> Vec<(String, PathBuf)> {
    let folder = folder_of(first);
    let names =
        folder.read_dir().into_iter().flatten().flatten().filter_map(|file| file.file_name().into_string().ok());
    let is_campaign =
        |name: &String| name.ends_with(".rollbook") || first.file_name().is_some_and(|own| own == name.as_str());
    let mut found: Vec<_> = names.filter(is_campaign).map(|name| (name.clone(), first.with_file_name(name))).collect();
    found.sort();
    found
}

pub fn page(hall: &Hall) -> Result<Markup> {
    let books = hall
        .shelf
        .books()
        .map(|book| book.map(|book| (book, rollbook_books::sample_party(book.id()).is_some())))
        .collect::<Result<Vec<_>>>()?;
    let open = hall.room.lock().as_ref().map(|room| room.path.clone());
    let files: Vec<_> =
        neighbours(&hall.first_path).into_iter().map(|(name, path)| (name, Some(path) == open)).collect();
    Ok(pages::start::page(&books, &files))
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a `book` and perhaps `sample`, or a `file`")]
enum Start {
    New {
        book: String,
        #[serde(default)]
        sample: bool,
    },
    Open {
        file: String,
    },
}

pub async fn start(_: GameMaster, State(hall): State<Arc<Hall>>, body: Bytes) -> Reply<Json<Value>> {
    let start: Start = parsed(&body)?;
    let started = apart(move || {
        let path = match start {
            Start::New { book, sample } => create(&hall, &book, sample)?,
            Start::Open { file } => match neighbours(&hall.first_path).into_iter().find(|own| own.0 == file) {
                Some((_, path)) => path,
                None => refuse!(UnknownName, "there is no campaign of that name in the table's folder"),
            },
        };
        hall.enter(path.clone())?;
        Ok(json!({ "file": path.file_name().map(|name| name.to_string_lossy()) }))
    });
    Ok(Json(started.await?))
}

fn create(hall: &Hall, book: &str, with_sample: bool) -> Result<PathBuf> {
    let (shelved, book) = (Shelved::of(&hall.shelf, book)?, hall.shelf.book(book)?);
    let Some(commands) =
        (if with_sample { rollbook_books::sample_party(book.id()).map(Vec::from_iter) } else { Some(vec![]) })
    else {
        refuse!(BadInput, "{} has no sample party", book.title())
    };
    let others = (2..).map(|number| hall.first_path.with_file_name(format!("{}-{number}.rollbook", book.id())));
    let path = std::iter::once(hall.first_path.clone()).chain(others).find(|path| !path.exists()).unwrap_or_default();
    Store::create(&path, |ledger| {
        let mut campaign = Campaign::new(ledger, book)?;
        campaign.begin(&shelved, &crate::Inputs::default())?;
        let mut lines = commands.into_iter();
        lines.try_for_each(|line| {
            perform(&Line::read(line)?, &mut campaign, &mut Cup::new(fresh_dice(None)?, None, false)).map(drop)
        })
    })?;
    Ok(path)
}
