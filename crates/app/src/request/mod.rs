mod mending;
mod parts;

pub use parts::{
    BookFiles, CheckRequest, ImportRequest, Introduction, OddsRequest, Pick, RuleChange, SearchRequest, SeenBy, Side,
};
use rollbook_campaign::{Key, LogRange, Phrase, Presence, Span, Who};
use rollbook_engine::value::exact;
use rollbook_engine::{Inputs, Value};
use serde::{Deserialize, Serialize};

use crate::Message;

/// Everything that a user can do or ask. In JSON, `do` holds the variant's name: `{"do": "wait", "time": "1h"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Request {
    // Rules, dice and odds. These need no campaign.
    /// Resolves a rule, given by its id, from its inputs alone.
    Resolve {
        rule: String,
        #[serde(default)]
        with: Phrase,
        /// Gives the explanation as typed steps too.
        #[serde(skip)]
        in_steps: bool,
    },
    /// Rolls dice notation.
    Roll {
        expression: String,
    },
    /// Gives odds: alone, in a table, side by side, or searched.
    Odds(OddsRequest),
    /// With no words, lists the books. Otherwise it gives the book or the rule that they name, or searches for them.
    Rules {
        words: String,
    },
    /// Finds the rules that fit the words: in this book or, with none, in the campaign's, or else in all.
    Search {
        words: String,
        book: Option<String>,
        /// Searches all books, even in a campaign.
        #[serde(default)]
        everywhere: bool,
    },
    /// Gives a rule's page.
    Describe {
        rule: String,
    },
    /// What a rule's page has besides: its text, the rules that it names, and its other versions.
    RulePage {
        rule: String,
    },
    /// A rule's inputs as a form that holds these, and otherwise those of a form `beside` it.
    Form {
        rule: String,
        #[serde(default, with = "exact::named")]
        inputs: Inputs,
        beside: Option<Inputs>,
    },
    /// Which inputs move a rule's odds from these, and over what values.
    Leads {
        rule: String,
        #[serde(default, with = "exact::named")]
        inputs: Inputs,
        of: Option<String>,
    },
    /// Gives a book's page.
    Book {
        book: String,
    },
    /// Lists the commands.
    Help,

    // Changes to the campaign. Each makes an entry, or one for each actor.
    Check(CheckRequest),
    /// Raises a skill by the game's rule for advancement.
    Train(CheckRequest),
    /// Leaves a check for players to roll.
    Ask(CheckRequest),
    /// Rolls what players were asked for or, with `cancel`, withdraws it.
    Answer {
        who: Who,
        #[serde(default)]
        cancel: bool,
        /// Which of their requests. Otherwise the oldest is rolled, or all are withdrawn.
        number: Option<u32>,
        /// Those that the request left open.
        #[serde(default, with = "exact::named")]
        inputs: Inputs,
        #[serde(default)]
        force: bool,
    },
    /// Takes the next step of a paused procedure or, with `whole`, all that are left. An entry, here and below, is
    /// named by the number that the seat knows it by, and nothing is done if that is no longer the one.
    Again {
        who: Option<Who>,
        entry: Option<u64>,
        #[serde(default)]
        whole: bool,
    },
    Stop {
        who: Option<Who>,
        entry: Option<u64>,
    },
    Wait {
        time: Span,
        /// Nobody rests, as on a forced march.
        #[serde(default)]
        no_rest: bool,
    },
    /// Rolls dice notation into the log, for all to see.
    RollOpenly {
        expression: String,
    },
    /// Pays what the latest check came to, or this character's.
    Settle {
        who: Option<Who>,
        entry: Option<u64>,
        #[serde(default)]
        force: bool,
    },
    /// Moves money, or another field's number, to each who is named in `to`.
    Give {
        from: Who,
        to: Who,
        #[serde(with = "exact")]
        amount: Value,
        field: Option<String>,
        #[serde(default)]
        force: bool,
    },
    Add {
        name: String,
        #[serde(default, with = "exact::named")]
        fields: Inputs,
        #[serde(default)]
        npc: bool,
    },
    /// Adds numbered characters with one sheet, as a group of that name.
    AddCopies {
        name: String,
        count: u32,
        #[serde(default, with = "exact::named")]
        fields: Inputs,
        #[serde(default)]
        npc: bool,
    },
    Introduce(Introduction),
    /// Brings NPCs into the scene or, with no presence, takes them out.
    Here {
        who: Vec<Who>,
        presence: Option<Presence>,
    },
    /// Ends the encounter, and everyone who was here leaves.
    EndScene,
    /// Makes a group of these members. With none, the group ends.
    Group {
        name: String,
        members: Vec<Who>,
    },
    /// A field's name may end in `+` or `-`, to add or take away. An empty value clears it.
    Set {
        who: Who,
        #[serde(with = "exact::named")]
        fields: Inputs,
    },
    /// Changes the campaign's settings.
    Settings {
        #[serde(with = "exact::named")]
        fields: Inputs,
    },
    Rename {
        who: Who,
        name: String,
    },
    Remove {
        who: Who,
    },
    /// `about` holds the memory's keys, and then its value.
    Remember {
        memory: String,
        about: Vec<Who>,
        time: Option<Span>,
        #[serde(default)]
        secret: bool,
    },
    Forget {
        memory: String,
        about: Vec<Who>,
    },
    /// Keeps a line of the story, perhaps on a character or a thing.
    Note {
        text: String,
        on: Option<Who>,
        #[serde(default)]
        secret: bool,
    },
    /// Forgets something by the key that it was listed with.
    ForgetFact {
        fact: Key,
    },
    /// With no entry, each of these four takes the last that stands.
    Undo {
        entry: Option<u64>,
    },
    Amend {
        entry: Option<u64>,
        with: Phrase,
        /// Throws new dice where the change calls for other ones.
        #[serde(default)]
        anew: bool,
    },
    Reroll {
        entry: Option<u64>,
        kind: Option<String>,
    },
    Reveal {
        entry: Option<u64>,
    },
    /// Takes back the last undo. An entry, if given, must be that undo or what it undid.
    Redo {
        entry: Option<u64>,
    },
    UseBook {
        book: String,
    },
    /// Saves a house rule into the table's own book.
    ChangeRule(RuleChange),
    /// Plays on by the book in these files, each named by its folder and its own name.
    BringBooks {
        files: Vec<(String, String)>,
    },
    /// Reads characters from a spreadsheet, books from their folders, or a whole campaign from JSON.
    Import(ImportRequest),

    // Questions about the campaign. A player is answered about their own character, whoever is named.
    /// The clock and all that waits; for a player, their own view.
    Show,
    /// All that waits on someone, will alter a roll, or falls due.
    InPlay,
    /// The NPCs whose names hold these letters, with their attitudes.
    Npcs {
        #[serde(default)]
        letters: String,
    },
    /// A line of the command bar after these changes, and all that is known of its check before it is rolled.
    Card {
        line: String,
        #[serde(default)]
        picks: Vec<Pick>,
    },
    /// For a player: their last check, and the re-rolls that it allows.
    LastCheck,
    /// For a player: what they may choose about one of their skills or, with `number`, about that request.
    Choices {
        skill: Option<String>,
        number: Option<u32>,
    },
    Sheets {
        who: Who,
    },
    /// The fields, memories and settings that the book has.
    Fields,
    Memories {
        most: Option<usize>,
    },
    /// For a player, the story.
    Log {
        range: LogRange,
        who: Option<Who>,
    },
    /// The last few entries before a number that hold all the words.
    SearchLog {
        #[serde(default)]
        words: String,
        who: Option<Who>,
        before: Option<u64>,
    },
    /// What players have been told.
    Story {
        range: LogRange,
    },
    /// The story in Markdown.
    Recap {
        who: Option<Who>,
    },
    Luck {
        who: Who,
    },
    Skills {
        who: Who,
    },
    /// The name's extension gives the format.
    Export {
        name: String,
    },
    /// What a house rule would do, or what is wrong with it.
    TryChange(RuleChange),
    /// How far the log and the story have got.
    Latest,
    /// What the last word of a line could be.
    Complete {
        line: String,
    },
    /// What a message would do, before it is sent.
    Preview {
        message: Box<Message>,
    },

    // Campaigns and seats.
    /// Starts a campaign, and plays it from now on.
    New {
        book: String,
        #[serde(default, with = "exact::named")]
        settings: Inputs,
        /// Adds the book's sample party.
        #[serde(default)]
        sample: bool,
        /// If the campaign's file is taken, makes another beside it instead of refusing.
        #[serde(default)]
        beside: bool,
    },
    /// Plays another campaign of the same folder.
    Open {
        file: String,
    },
    /// Lists the games that can be started, and the campaigns that can be opened.
    Campaigns,
    /// Names the campaign of this file, or else the one that is open.
    NameCampaign {
        name: String,
        file: Option<String>,
    },
    /// Lists a campaign apart from the others, or with false among them again. Its file stays where it is.
    PutAway {
        file: String,
        away: bool,
    },
    /// Keeps a dated copy of the campaign.
    BackUp,
    /// Puts one of a campaign's backups in its place, and plays it.
    Restore {
        file: String,
        backup: String,
    },
    Seats,
    /// Makes the link for a free seat.
    Take {
        name: Who,
    },
    /// Says whether the invitation may take this seat.
    Offer {
        name: Who,
        offered: bool,
    },
    /// Frees a seat. The invitation is renewed too, since its player has it.
    Revoke {
        name: Who,
    },
    Allow {
        name: Who,
        edits: bool,
        overrules: bool,
    },
    RenewInvitation,
    RenewOwn,

    // Tools for a book's author.
    /// Loads books, each after the one that it extends.
    AddBooks {
        books: Vec<BookFiles>,
    },
    /// The text of a small working book.
    Template {
        book: String,
        extends: Option<String>,
    },
    /// The source of `BOOK/NAME`, or the names in a book.
    Source {
        name: String,
    },
    TestBooks {
        books: Vec<String>,
    },
    /// How a book's house rules move the odds of every rule.
    CompareBook {
        book: String,
    },
    /// The same for one rule, on its example unless given inputs.
    CompareRule {
        book: String,
        rule: String,
        with: Phrase,
        odds: OddsRequest,
    },
    /// A book's whole reference, in Markdown.
    Reference {
        book: String,
    },
}

impl Request {
    /// A wait that holds its rests.
    pub fn wait(time: Span) -> Self {
        Self::Wait { time, no_rest: false }
    }

    /// Rolls this character's request of that number, or else their oldest.
    pub fn answer(who: impl Into<Who>, number: Option<u32>) -> Self {
        Self::Answer { who: who.into(), cancel: false, number, inputs: Inputs::default(), force: false }
    }

    /// Withdraws this character's request of that number, or else all of them.
    pub fn withdraw(who: impl Into<Who>, number: Option<u32>) -> Self {
        Self::Answer { who: who.into(), cancel: true, number, inputs: Inputs::default(), force: false }
    }

    /// Asks for the reply in the form that suits drawing it for a person, where JSON would have another.
    pub fn will_be_drawn(&mut self) {
        match self {
            Self::Odds(odds) | Self::CompareRule { odds, .. } => odds.to_draw = true,
            Self::Resolve { in_steps, .. } => *in_steps = true,
            _ => {}
        }
    }

    pub(crate) fn throws_dice(&self) -> bool {
        use Request::*;
        matches!(
            self,
            Resolve { .. }
                | Roll { .. }
                | Check(_)
                | Train(_)
                | Answer { cancel: false, .. }
                | Again { .. }
                | Stop { .. }
        ) || matches!(self, Wait { .. } | EndScene | RollOpenly { .. } | Amend { .. } | Reroll { .. })
    }
}
