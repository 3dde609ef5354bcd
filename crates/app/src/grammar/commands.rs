use clap::{Args, Subcommand};
use rollbook_campaign::{Manner, Visibility};
use rollbook_engine::wording::{quoted, signed_number};
use rollbook_engine::{Result, refuse};

use super::odds::{self, OddsArgs};
use crate::Dice;

/// The commands that work in every front end.
#[derive(Clone, Subcommand)]
pub enum Command {
    /// Resolve a check and explain it
    #[command(
        display_order = 0,
        after_help = "Examples:
  rollbook check earthdawn/fishing rank=4 attribute=6 difficulty=6
  rollbook check earthdawn/physician rank=3 attribute=6 difficulty=flu --dice 7,2
  rollbook check ana trading vs grum price=200
  rollbook check party fishing vs 6 +1 --secret"
    )]
    Check(Check),
    /// Give the exact odds of a rule or of dice: alone, in a table, or side by side
    #[command(display_order = 0, after_help = odds::EXAMPLES)]
    Odds(OddsArgs),
    /// Roll dice notation
    #[command(after_help = "Examples:
  rollbook roll 2d6+3
  rollbook roll '6x 4d6kh3' --seed 7
  rollbook roll '1d20+5 >= 15' --dice 12
  rollbook roll 2d6+3 --log")]
    Roll {
        /// Dice notation, such as 2d6+3
        #[arg(required = true, value_name = "EXPRESSION")]
        words: Vec<String>,
        /// Put it in the campaign's log, for all to see
        #[arg(long)]
        log: bool,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// List the books, show a rule's page, or search
    #[command(after_help = "Examples:
  rollbook rules earthdawn
  rollbook rules earthdawn/trading
  rollbook rules poison")]
    Rules {
        /// A book, a rule, or words to search for
        words: Vec<String>,
    },
    /// Add a character
    #[command(after_help = "Examples:
  rollbook add ana charisma=16 trading=4 knowledge.history=2
  rollbook add 'Old Grum' social_defense=7 --npc
  rollbook add Guard social_defense=6 --npc --count 4")]
    Add {
        /// The character's name
        name: String,
        /// The sheet, as FIELD=VALUE; `show --fields` lists the fields
        fields: Vec<String>,
        /// One of the game master's characters, whose numbers players do not see
        #[arg(long)]
        npc: bool,
        /// Add this many, numbered, as a group of that name
        #[arg(long, value_name = "N")]
        count: Option<u32>,
    },
    /// Name a group, which then stands wherever `party` does
    #[command(after_help = "Examples:\n  rollbook group scouts ana cyra\n  rollbook group scouts --end")]
    Group {
        /// The group's name
        name: String,
        /// Everyone in it: characters, or other groups as they are now
        #[arg(required_unless_present = "end")]
        members: Vec<String>,
        /// Break it up; its members stay in the campaign
        #[arg(long, conflicts_with = "members")]
        end: bool,
    },
    /// Bring NPCs into the scene, where players can aim checks at them
    #[command(after_help = "Examples:\n  rollbook here grum guard\n  rollbook here grum --leave")]
    Here {
        /// NPCs, or groups of them
        #[arg(required = true)]
        names: Vec<String>,
        /// Players do not learn of them
        #[arg(long, conflicts_with = "leave")]
        unseen: bool,
        /// Take them out of the scene
        #[arg(long)]
        leave: bool,
    },
    /// Change a sheet, or with `campaign` a setting
    #[command(after_help = "Examples:
  rollbook set grum social_defense=8
  rollbook set ana silver+=50 knocked_down=false
  rollbook set campaign ties=succeed")]
    Set {
        /// A character, `party` or `campaign`
        name: String,
        /// FIELD=VALUE, FIELD+=N, FIELD-=N, or FIELD= to clear it
        #[arg(required = true)]
        fields: Vec<String>,
    },
    /// Take the next step of a paused procedure
    #[command(after_help = "Examples:\n  rollbook again\n  rollbook again ana --all")]
    Again {
        /// Whose, if several are waiting
        who: Option<String>,
        /// Go on to its end
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// End a paused procedure where it stands
    #[command(after_help = "Example:\n  rollbook stop ana")]
    Stop {
        /// Whose, if several are waiting
        who: Option<String>,
    },
    /// Move the game clock, and hear what ends or falls due
    #[command(
        after_help = "Examples:\n  rollbook wait 10m\n  rollbook wait morning\n  rollbook wait encounter\n  rollbook wait 2d --no-rest"
    )]
    Wait {
        /// 10m, 4h, 3d, 2w, 4months, a time of day such as 8pm, or round, encounter, rest, morning, evening or tomorrow
        #[arg(required = true)]
        time: Vec<String>,
        /// Nobody rests, as on a forced march
        #[arg(long)]
        no_rest: bool,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// Pay the price or the stake that a check came to
    #[command(after_help = "Examples:\n  rollbook settle\n  rollbook settle ana")]
    Settle {
        /// Whose check; the latest unless given
        who: Vec<String>,
        /// Let a purse go under 0
        #[arg(long)]
        force: bool,
    },
    /// Move money, or another number, from one sheet to another
    #[command(after_help = "Examples:\n  rollbook give bo ana 15\n  rollbook give bo party 2 food_days")]
    Give {
        /// Who gives, who gets, how much, and the field unless it is money
        #[arg(required = true, value_name = "FROM TO AMOUNT [FIELD]")]
        words: Vec<String>,
        /// Let the giver go under 0
        #[arg(long)]
        force: bool,
    },
    /// Take back an entry with all its consequences
    #[command(after_help = "Examples:\n  rollbook undo\n  rollbook undo 12")]
    Undo {
        /// The entry's number; the last that stands, unless given
        entry: Option<u64>,
    },
    /// Bring back what the last `undo` took
    #[command(after_help = "Example:\n  rollbook redo")]
    Redo,
    /// Work a check out again with the same dice and other numbers
    #[command(after_help = "Examples:\n  rollbook amend +2\n  rollbook amend 12 vs 9")]
    Amend {
        /// The entry's number, unless it is the last; then +N, vs NUMBER or NAME=VALUE
        #[arg(required = true, value_name = "[ENTRY] CHANGE")]
        words: Vec<String>,
        /// Where the change calls for other dice, roll those
        #[arg(long)]
        anew: bool,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// Spend the game's re-roll on a check
    #[command(after_help = "Examples:\n  rollbook reroll\n  rollbook reroll 12 opponent")]
    Reroll {
        /// The entry's number, unless it is the last; then the kind of re-roll, unless it is the usual one
        #[arg(value_name = "[ENTRY] [KIND]")]
        words: Vec<String>,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// Raise a skill by the game's rule for advancement
    #[command(after_help = "Example:\n  rollbook train ana trading")]
    Train(Check),
    /// Overrule what the campaign remembers
    #[command(after_help = "Examples:
  rollbook remember attitude grum ana friendly
  rollbook remember knocked_down ana --for round")]
    Remember {
        /// A memory; `show --fields` lists them
        memory: String,
        /// Who or what it is about, and then its value
        words: Vec<String>,
        /// For this long only
        #[arg(long = "for", value_name = "TIME")]
        time: Option<String>,
        /// Players do not learn of it
        #[arg(long)]
        secret: bool,
    },
    /// Lift a condition, or clear any other memory
    #[command(after_help = "Example:\n  rollbook forget trust_broken mule ana")]
    Forget {
        /// A memory; `show --fields` lists them
        memory: String,
        /// Who or what it is about
        keys: Vec<String>,
    },
    /// Keep a line of the story, for the recap and to be shown with a character or a thing
    #[command(after_help = "Examples:
  rollbook note 'The party reaches Throal'
  rollbook note 'Sells to the smugglers' --on grum --secret")]
    Note {
        /// The line
        #[arg(required = true)]
        text: Vec<String>,
        /// A character's whole name, or a thing
        #[arg(long, value_name = "NAME")]
        on: Option<String>,
        /// Players do not learn of it
        #[arg(long)]
        secret: bool,
    },
    /// Ask players for a check, which they roll at the web table
    #[command(after_help = "Example:\n  rollbook ask party fishing vs 6")]
    Ask(Check),
    /// Roll, or withdraw, what players have been asked for
    #[command(after_help = "Examples:\n  rollbook answer bo\n  rollbook answer party --cancel")]
    Answer {
        /// A character or `party`
        who: String,
        /// Withdraw all their requests
        #[arg(long)]
        cancel: bool,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// Show players a secret check or, if they have seen it, its hidden numbers
    #[command(after_help = "Example:\n  rollbook reveal 12")]
    Reveal {
        /// The entry's number; the last that stands, unless given
        entry: Option<u64>,
    },
    /// Give a character, or with `campaign` the campaign, another name
    #[command(after_help = "Example:\n  rollbook rename grum 'Old Grum'")]
    Rename {
        /// The present name
        old: String,
        /// The new name
        new: String,
    },
    /// Take a character out of the campaign
    #[command(after_help = "Example:\n  rollbook remove grum")]
    Remove {
        /// The character's name
        name: String,
    },
    /// Show the campaign, or a character's sheet and all that is remembered of them
    #[command(after_help = "Examples:\n  rollbook show\n  rollbook show ana\n  rollbook show --fields")]
    Show(Show),
    /// List the campaign's entries, oldest first
    #[command(after_help = "Examples:\n  rollbook log ana --last 5 --full\n  rollbook log --recap > recap.md")]
    Log(Log),
    /// Compare the faces that characters have thrown with fair dice
    #[command(after_help = "Example:\n  rollbook luck ana")]
    Luck {
        /// A character; the party unless given
        name: Option<String>,
    },
}

#[derive(Args, Clone)]
#[group(multiple = false)]
pub struct Show {
    /// A character, a group, `party`, or a thing
    pub name: Vec<String>,
    /// List the fields, memories and settings that the book has
    #[arg(long)]
    pub fields: bool,
    /// List everything that is remembered, of anyone or anything
    #[arg(long)]
    pub memories: bool,
}

#[derive(Args, Clone)]
pub struct Log {
    /// Only this character's entries
    pub name: Option<String>,
    /// Only the last N; as text, 20 unless given
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "recap"])]
    pub last: Option<u64>,
    /// Every entry
    #[arg(long)]
    pub all: bool,
    /// With each check's explanation
    #[arg(long)]
    pub full: bool,
    /// A recap for the players, in Markdown, with no secrets
    #[arg(long, conflicts_with = "full")]
    pub recap: bool,
}

#[derive(Args, Clone, Default)]
pub struct DiceArgs {
    /// Faces thrown by hand, such as 10,4,7
    #[arg(long, value_name = "FACES", conflicts_with_all = ["seed", "hand"])]
    pub dice: Option<String>,
    /// Throw real dice: it asks for each die and each explosion
    #[arg(long, conflicts_with = "seed")]
    pub hand: bool,
    /// Repeatable dice: the same seed gives the same faces
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args, Clone)]
pub struct Check {
    /// RULE, or in a campaign WHO SKILL; then vs TARGET or vs NUMBER, +N, and NAME=VALUE
    #[arg(required = true)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub dice: DiceArgs,
    #[command(flatten)]
    pub manner: MannerArgs,
}

#[derive(Args, Clone)]
pub struct MannerArgs {
    /// The thing or topic, for records and retries
    #[arg(long, value_name = "SUBJECT", help_heading = "In a campaign")]
    pub on: Option<String>,
    /// Players do not learn that it was rolled
    #[arg(long, group = "seen", help_heading = "In a campaign")]
    pub secret: bool,
    /// Players know that it was rolled, but not how it went
    #[arg(long, group = "seen", help_heading = "In a campaign")]
    pub blind: bool,
    /// Players see it, even if the book rolls it in secret
    #[arg(long, group = "seen", help_heading = "In a campaign")]
    pub open: bool,
    /// Players see the difficulty and the NPCs' numbers too
    #[arg(long, help_heading = "In a campaign")]
    pub show: bool,
    /// Overrule the game's limits and bans
    #[arg(long, help_heading = "In a campaign")]
    pub force: bool,
    /// Run a procedure to its end, without pausing
    #[arg(long, help_heading = "In a campaign")]
    pub all: bool,
    /// Also pass the time that it takes
    #[arg(long, help_heading = "In a campaign")]
    pub wait: bool,
}

impl Command {
    /// Makes a `log` that gives no `--last` list every entry, as a script that reads JSON expects.
    pub fn whole_log_unless_cut(&mut self) {
        if let Self::Log(log) = self {
            log.all |= log.last.is_none();
        }
    }
}

impl MannerArgs {
    pub(super) fn read(&self) -> Manner {
        let seen = [(self.secret, Visibility::Secret), (self.blind, Visibility::Blind), (self.open, Visibility::Open)];
        let visibility = seen.into_iter().find(|choice| choice.0).map(|choice| choice.1);
        Manner {
            subject: self.on.clone(),
            visibility,
            shown: self.show,
            force: self.force,
            whole: self.all,
            wait: self.wait,
        }
    }

    /// Outside a campaign a procedure always runs to its end, and the other options would mean nothing.
    pub(super) fn refuse_without_campaign(&self) -> Result<()> {
        if (Manner { whole: false, ..self.read() }) != Manner::default() {
            refuse!(BadInput, "that option needs a campaign's check"; "write one as in `rollbook check ana trading vs grum`");
        }
        Ok(())
    }
}

/// `10,4,7`, or the same with spaces.
pub fn faces(text: &str) -> Result<Vec<i64>> {
    let face = |word: &str| match signed_number(word) {
        Some(face) => Ok(face),
        None => refuse!(BadFace, "{} is not a face; give whole numbers, as in --dice 10,4,7", quoted(word)),
    };
    text.split([',', ' ']).filter(|word| !word.is_empty()).map(face).collect()
}

impl DiceArgs {
    pub(super) fn read(&self) -> Result<Dice> {
        let faces = self.dice.as_deref().map(faces).transpose()?.or(self.hand.then(Vec::new));
        Ok(Dice { faces, one_by_one: self.hand, seed: self.seed })
    }
}
