//! What stands on a rule's page besides its odds.

use rollbook_engine::authoring::pieces;
use rollbook_engine::book::Mention;
use rollbook_engine::{Book, Mark, Result};

use crate::App;
use crate::reply::RulePage;

impl App {
    pub(crate) fn rule_page(&self, id: &str) -> Result<RulePage> {
        let library = self.library_with(id)?;
        let (rule, book) = (library.rule(id)?, library.book(id.split('/').next().unwrap_or_default())?);
        let (description, made_from, game) = (rule.describe(), pieces(book, rule)?, book.game(&library)?);
        let original = game.find_rule(rule.name())?.filter(|_| library.files_of(game.id()).is_none());
        let own_pieces = original.map(|original| pieces(game, original)).transpose()?;
        let holder =
            |mark: &Mark| made_from.iter().find(|piece| piece.marks.contains(&mark.text)).unwrap_or(&made_from[0]);
        let version = |book: &Book| {
            let id = book.find_rule(rule.name()).ok()??.id().to_owned();
            Some(Mention { words: book.id().to_owned(), id, title: book.title().to_owned() })
        };
        Ok(RulePage {
            mentions: book.mentions(rule),
            text: own_pieces.map(|all| {
                let own = all.iter().enumerate().filter(|(place, piece)| *place == 0 || piece.is_own);
                Vec::from_iter(own.map(|(_, piece)| piece.text.as_str())).join("\n")
            }),
            holders: description.marks.iter().map(|mark| holder(mark).id.clone()).collect(),
            before: book
                .lineage(&library)?
                .into_iter()
                .skip(1)
                .filter(|_| rule.is_house_rule)
                .filter_map(version)
                .collect(),
            ours: self.as_played(book.id(), rule.name()),
            rule: description,
        })
    }

    /// The id of the campaign's rule of this name, if it extends this book and changes the rule.
    fn as_played(&self, book: &str, name: &str) -> Option<String> {
        let (id, library) = self.campaign_books()?;
        let playing = library.book(&id).ok()?;
        let extends = playing.lineage(&library).ok()?.iter().skip(1).any(|own| own.id() == book);
        playing.find_rule(name).ok()?.filter(|rule| extends && rule.is_house_rule).map(|rule| rule.id().to_owned())
    }
}
