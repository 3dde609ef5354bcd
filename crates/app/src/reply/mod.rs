//! What a request is answered with.

mod rule_page;
mod screen;
mod table;

pub use rollbook_campaign::{
    Asked, AskedRoll, Chance, Character, CheckCard, Choices, Company, Control, DieLuck, EntryKind, FieldDescription,
    Fields, GroupView, InPlay, Key, LastCheck, Logged, LoggedCheck, Luck, MemoryDescription, Npc, OpenOffer, Overview,
    Placing, PlayerView, Remembered, Reroll, Roster, RuleOnCard, SheetView, SkillButton, Stake, Told,
};
use rollbook_engine::authoring::{BookComparison, Verdict};
use rollbook_engine::book::Form;
use rollbook_engine::report::Comparison;
use rollbook_engine::study::{Leads, Rows, Search, Table};
use rollbook_engine::{
    Answer, Description, Error, ErrorKind, Explanation, InputDescription, Inputs, Odds, Roll, RuleSummary, Wanted,
};
pub use rollbook_sheets::{ImportPreview, PreviewedCharacter, PreviewedColumn};
pub use rollbook_store::Backup;
pub use rule_page::{RulePage, Spot, TriedChange};
use schemars::JsonSchema;
pub use screen::{Card, CardContent, DraftCard, Newcomer, Suggestion, Watch, Withheld};
use serde::Serialize;
pub use table::{CampaignSummary, Campaigns, SeatView, Seats, Started, TakenSeat, Token};

use crate::Request;

macro_rules! replies {
    ($(#[$about:meta])* $name:ident { $($(#[$own:meta])* $variant:ident($type:ty),)+ }) => {
        $(#[$about])*
        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a reply is made once and drawn once")]
        pub enum $name {
            $($(#[$own])* $variant($type),)+
        }

        impl $name {
            /// The content, for a caller who knows which reply to expect.
            pub fn into_expected<T: TryFrom<Self>>(self) -> rollbook_engine::Result<T> {
                T::try_from(self).map_err(|_| Error::new(ErrorKind::System, "the reply is not of the expected kind"))
            }
        }
        $(
            impl From<$type> for $name {
                fn from(reply: $type) -> Self {
                    Self::$variant(reply)
                }
            }

            impl TryFrom<$name> for $type {
                type Error = $name;

                fn try_from(reply: $name) -> Result<Self, $name> {
                    if let $name::$variant(reply) = reply { Ok(reply) } else { Err(reply) }
                }
            }
        )+
    };
}

replies! {
    /// The answer to a [`Request`]. Its JSON is that of the variant's content.
    Reply {
        Answer(Answer),
        Explained(Explained),
        Roll(Roll),
        Owed(Owed),
        Odds(TitledOdds),
        Rows(Rows),
        Tables(Tables),
        /// Only for a request that asked for figures, which JSON cannot do.
        #[serde(skip)]
        Table(Table),
        Comparison(Comparison),
        Searched(Searched),
        Catalog(Catalog),
        Book(BookPage),
        Rule(Description),
        RulePage(RulePage),
        Form(Form),
        Leads(Leads),
        TriedChange(TriedChange),
        Found(Found),
        Help(Help),
        /// All that a player is given of a campaign.
        Player(PlayerReply),
        Entries(Entries),
        Overview(Overview),
        Watch(Watch),
        Roster(Roster),
        Card(Card),
        Newcomer(Newcomer),
        Sheets(Sheets),
        Fields(Fields),
        Memories(Vec<Remembered>),
        Log(Log),
        Story(Story),
        Markdown(Markdown),
        Luck(Vec<Luck>),
        Skills(Skills),
        File(File),
        ImportPreview(ImportPreview),
        /// The reply has been written to the stream that was given for it.
        Streamed(Streamed),
        Latest(Latest),
        Completions(Completions),
        Preview(Preview),
        Started(Started),
        Campaigns(Campaigns),
        Seats(Seats),
        Token(Token),
        BooksAdded(BooksAdded),
        Source(Source),
        Verdicts(Verdicts),
        BookComparison(BookComparison),
    }
}

replies! {
    /// What a player's seat learns of a campaign. Each is made from what players know, and has no place for more.
    PlayerReply {
        Story(Story),
        View(PlayerView),
        Sheet(SheetView),
        Fields(Fields),
        Recap(Markdown),
        Luck(Luck),
        Skills(Skills),
        LastCheck(LastCheck),
        Choices(Choices),
        Owed(Owed),
    }
}

#[derive(Debug, Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip)]
    pub explanation: Explanation,
}

/// Real dice have run out. Nothing is recorded until the call comes again with one face more.
#[derive(Debug, Serialize)]
pub struct Owed {
    pub owed: OwedDie,
}

#[derive(Debug, Serialize)]
pub struct OwedDie {
    pub die: String,
    pub lowest: i64,
    pub highest: i64,
    pub after: Option<i64>,
    pub exploded: bool,
    /// The faces that count so far.
    pub faces: Vec<i64>,
    #[serde(skip)]
    pub wanted: Wanted,
}

impl Owed {
    pub(crate) fn new(wanted: Wanted, faces: &[i64]) -> Self {
        let Wanted { die, after, exploded, .. } = wanted;
        let (lowest, highest, faces) = (die.lowest, die.highest, faces.to_vec());
        Self { owed: OwedDie { die: die.to_string(), lowest, highest, after, exploded, faces, wanted } }
    }
}

#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct TitledOdds {
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub notes: Vec<String>,
    pub odds: Odds,
}

/// The odds of several sides, where an input is given several values.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Tables {
    /// In the order given.
    pub sides: Vec<NamedRows>,
}

/// One side's table.
#[derive(Debug, Serialize, JsonSchema)]
pub struct NamedRows {
    /// What tells it from the other sides.
    pub name: String,
    /// Its rows.
    pub table: Rows,
}

#[derive(Debug, Serialize)]
pub struct Searched {
    #[serde(flatten)]
    pub search: Search,
    /// The figures that were searched.
    #[serde(skip)]
    pub table: Table,
}

#[derive(Debug, Serialize)]
pub struct Catalog {
    pub books: Vec<BookSummary>,
    pub rules: Vec<RuleSummary>,
}

#[derive(Debug, Serialize)]
pub struct BookSummary {
    pub id: String,
    pub title: String,
    pub about: Vec<String>,
    pub rule_count: usize,
    pub has_sample: bool,
}

#[derive(Debug, Serialize)]
pub struct BookPage {
    #[serde(flatten)]
    pub book: BookSummary,
    pub rules: Vec<RuleSummary>,
    pub common_inputs: Vec<InputDescription>,
}

#[derive(Debug, Serialize)]
pub struct Found {
    #[serde(skip)]
    pub words: String,
    /// The book that was searched, if it was only one.
    #[serde(skip)]
    pub within: Option<BookSummary>,
    pub rules: Vec<RuleSummary>,
}

#[derive(Debug, Serialize)]
pub struct Help {
    pub commands: Vec<CommandHelp>,
}

#[derive(Debug, Serialize)]
pub struct CommandHelp {
    pub name: String,
    pub about: String,
    pub examples: Vec<String>,
}

/// The entries that a request made.
#[derive(Debug, Serialize)]
pub struct Entries {
    pub entries: Vec<Logged>,
}

#[derive(Debug, Serialize)]
pub struct Log {
    pub entries: Vec<Logged>,
    /// The request for the next page, if there may be one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Request>,
}

#[derive(Debug, Serialize)]
pub struct Story {
    pub entries: Vec<Told>,
}

/// In JSON, one sheet stands alone, and several are a list under `sheets`.
#[derive(Debug)]
pub struct Sheets {
    pub sheets: Vec<SheetView>,
    pub fields: Fields,
}

impl Serialize for Sheets {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.sheets[..] {
            [only] => only.serialize(out),
            sheets => out.collect_map([("sheets", sheets)]),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Markdown {
    pub markdown: String,
}

#[derive(Debug, Serialize)]
pub struct Skills {
    pub skills: Vec<SkillButton>,
}

/// An export. In JSON it is `text` or, if it is none, `bytes`.
#[derive(Debug)]
pub struct File {
    pub bytes: Vec<u8>,
}

impl Serialize for File {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.bytes) {
            Ok(text) => out.collect_map([("text", text)]),
            Err(_) => out.collect_map([("bytes", &self.bytes)]),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Streamed {}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Latest {
    /// Changes whenever another campaign is opened, or this one is replaced by a copy.
    pub campaign: u64,
    pub entry: u64,
    pub told: u64,
    /// Counts the refusals whose reason a player was not told.
    pub withheld: u64,
    /// What has happened to the campaign's file since the last entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Completions {
    /// The part of the line that a completion follows.
    pub kept: String,
    pub completions: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Preview {
    #[serde(flatten)]
    pub completions: Completions,
    /// Whether it is a check, to roll or to ask for.
    pub check: bool,
    /// Whether sending it would throw dice.
    pub rolls: bool,
    pub checks: Vec<Foreseen>,
    pub refusal: Option<String>,
}

/// One check, or some dice, before it is rolled.
#[derive(Debug, Serialize)]
pub struct Foreseen {
    pub title: String,
    pub success: Option<f64>,
    pub mean: Option<f64>,
    /// Such as "66.7% to succeed". It is empty if the odds would take too long.
    pub odds: String,
    pub seen_by: &'static str,
    pub rule: Option<String>,
    /// The inputs, as the rule's own page takes them.
    pub inputs: Option<Inputs>,
}

#[derive(Debug, Serialize)]
pub struct BooksAdded {
    pub books: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Source {
    pub source: String,
}

#[derive(Debug, Serialize)]
pub struct Verdicts {
    pub books: Vec<Verdict>,
}
