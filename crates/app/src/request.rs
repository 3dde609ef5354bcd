use indexmap::IndexMap;
use rollbook_campaign::{Attempt, Key, LogRange, Manner, Phrase, Span, Who};
use rollbook_engine::report::View;
use rollbook_engine::study::Goal;
use rollbook_engine::value::exact;
use rollbook_engine::{Inputs, Mend, Value};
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
    /// Finds the rules that mention the words.
    Search {
        words: String,
    },
    /// Gives a rule's page.
    Describe {
        rule: String,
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
    },
    /// Takes the next step of a paused procedure or, with `whole`, all that are left.
    Again {
        who: Option<Who>,
        #[serde(default)]
        whole: bool,
    },
    Stop {
        who: Option<Who>,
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
    /// Reads characters from a spreadsheet, or a whole campaign from JSON.
    Import(ImportRequest),

    // Questions about the campaign. A player is answered about their own character, whoever is named.
    /// The clock and all that waits; for a player, their own view.
    Show,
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

/// A check in a campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    pub who: Who,
    /// A rule's name, a skill of the character's own, or a beginning of either.
    pub skill: String,
    #[serde(default)]
    pub with: Phrase,
    #[serde(default)]
    pub how: Manner,
}

/// A file to import.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportRequest {
    /// Its extension gives the format.
    pub name: String,
    pub bytes: Vec<u8>,
    /// New characters are NPCs, unless their rows say otherwise.
    #[serde(default)]
    pub npc: bool,
    /// That of a text file which is not Unicode, such as `windows-1252`.
    #[serde(default)]
    pub encoding: Option<String>,
    /// Headings, each with the field that its column holds. An empty one leaves the column out.
    #[serde(default)]
    pub columns: IndexMap<String, String>,
    /// Only says what a spreadsheet would make.
    #[serde(default)]
    pub preview: bool,
    /// A whole campaign goes into a new file, and is played from now on.
    #[serde(default)]
    pub beside: bool,
}

/// A question of odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OddsRequest {
    /// Several are set side by side. An input that is given several values makes a table.
    pub sides: Vec<Side>,
    /// The figure to show in place of success: `total`, a consequence, outcomes, or a test such as `total>=15`.
    pub of: Option<String>,
    pub view: Option<View>,
    pub search: Option<SearchRequest>,
    /// The reply is for a person: an answer has its title, and a table has one figure for each cell.
    #[serde(skip)]
    pub to_draw: bool,
    /// Even one side is given as a comparison, as a file of CSV or a chart needs.
    #[serde(skip)]
    pub as_comparison: bool,
}

/// Something that has odds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Side {
    Dice(String),
    Rule {
        rule: String,
        #[serde(default)]
        with: Phrase,
    },
    Check(CheckRequest),
    /// The first side, with these changes.
    Changed(Phrase),
}

/// Which value of an input gives a wanted chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    pub goal: Goal,
    pub input: String,
    /// A chance such as `75%`, or a mean.
    pub target: String,
}

/// A book's id, and the name and text of each of its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BookFiles {
    pub id: String,
    pub files: Vec<(String, String)>,
}

impl CheckRequest {
    /// With no target, inputs or options yet.
    pub fn new(who: impl Into<Who>, skill: &str) -> Self {
        Self { who: who.into(), skill: skill.to_owned(), with: Phrase::default(), how: Manner::default() }
    }

    pub(crate) fn attempt(&self) -> Attempt {
        Attempt { with: self.with.clone(), how: self.how.clone(), ..Attempt::of(&self.skill) }
    }
}

impl From<Side> for OddsRequest {
    fn from(side: Side) -> Self {
        Self { sides: vec![side], ..Self::default() }
    }
}

impl Request {
    /// A wait that holds its rests.
    pub fn wait(time: Span) -> Self {
        Self::Wait { time, no_rest: false }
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
        ) || matches!(self, Wait { .. } | RollOpenly { .. } | Amend { .. } | Reroll { .. })
    }

    /// The request that acts on one mend of this one's refusal. Where the user must still give a value, it comes with
    /// the JSON pointer at which that goes.
    pub fn mended(&self, mend: &Mend) -> Option<(Self, Option<String>)> {
        let mut again = self.clone();
        let has_phrase =
            matches!(self, Self::Resolve { .. } | Self::Check(_) | Self::Train(_) | Self::Ask(_) | Self::Amend { .. });
        Some(match (mend, &mut again) {
            (Mend::GiveInput { input, .. }, _) if has_phrase => (again, Some(format!("/with/inputs/{input}"))),
            (Mend::NameTarget, _) if has_phrase => (again, Some("/with/against/0".to_owned())),
            (Mend::SetField { character, field, .. }, _) => {
                let pointer = format!("/fields/{}", field.replace('~', "~0").replace('/', "~1"));
                (Self::Set { who: (*character).into(), fields: Inputs::default() }, Some(pointer))
            }
            (Mend::Force, Self::Check(check) | Self::Train(check) | Self::Ask(check)) => {
                check.how.force = true;
                (again, None)
            }
            (Mend::RollAnew, Self::Amend { anew, .. }) => {
                *anew = true;
                (again, None)
            }
            (Mend::Force, Self::Settle { force, .. } | Self::Give { force, .. }) => {
                *force = true;
                (again, None)
            }
            (Mend::NameSubject, Self::Check(_) | Self::Ask(_)) => (again, Some("/how/subject".to_owned())),
            (Mend::Wait { time, .. } | Mend::PassTime { time }, _) => (Self::wait(time.parse().ok()?), None),
            (Mend::Forget { memory, keys }, _) => {
                (Self::Forget { memory: memory.clone(), about: keys.iter().cloned().map(Who::Typed).collect() }, None)
            }
            (Mend::Undo { entry }, _) => (Self::Undo { entry: Some(*entry) }, None),
            (Mend::EndProcedure { character }, _) => (Self::Stop { who: Some((*character).into()) }, None),
            _ => return None,
        })
    }
}
