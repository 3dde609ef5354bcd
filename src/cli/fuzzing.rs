//! The way in for `fuzz/`, since the table's commands are not part of the library.

use clap::CommandFactory;
use rusqlite::TransactionBehavior;

use crate::base::error::refuse;
use crate::campaign::{Campaign, Cup, Shelved};
use crate::store::Store;
use crate::table::{Line, complete, perform};
use crate::{Generator, Inputs, Library, Result};

/// An empty campaign of each built-in book.
pub struct Tables {
    stores: Vec<Store>,
    _folder: tempfile::TempDir,
}

impl Tables {
    pub fn open() -> Result<Self> {
        let (library, folder) = (Library::new(), tempfile::tempdir().expect("a folder for the campaigns"));
        let open = |id: &str| {
            let (path, shelved) = (folder.path().join(id), Shelved::of(&library, id)?);
            Store::create(&path, |ledger| {
                Campaign::new(ledger, library.book(id)?)?.begin(&shelved, &Inputs::default())
            })?;
            Store::open(&path)
        };
        Ok(Self { stores: library.ids().map(open).collect::<Result<_>>()?, _folder: folder })
    }

    /// Plays the lines until one is refused. The campaign must then still show, and is left as it was found.
    pub fn play(&mut self, book: usize, lines: &str) {
        let count = self.stores.len();
        let _: Result<()> = self.stores[book % count].transact(TransactionBehavior::Immediate, |campaign, ledger| {
            for line in lines.lines() {
                complete(campaign, line, &Line::command()).expect("any line can be completed");
                let played = Line::read(line).and_then(|command| {
                    let faces = command.dice().faces()?;
                    let mut cup = Cup::new(Generator::seeded(0), faces.as_deref(), false);
                    perform(&command, &mut Campaign::new(ledger, campaign.book)?, &mut cup)
                });
                if played.is_err() {
                    break;
                }
            }
            for character in campaign.overview().expect("the campaign shows").characters {
                campaign.sheet_of(&character, false).expect("each sheet shows");
                campaign.player_view(&character).expect("each player's view shows");
            }
            refuse!(BadInput, "roll back")
        });
    }
}
