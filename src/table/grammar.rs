use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::{is_plain, quoted};
use crate::campaign::{Attempt, Visibility};

/// The commands that add an entry to a campaign.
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
    /// Add a character
    #[command(after_help = "Examples:
  rollbook add ana charisma=16 trading=4 knowledge.history=2
  rollbook add 'Old Grum' social_defense=7 --npc")]
    Add {
        /// The character's name
        name: String,
        /// The sheet, as FIELD=VALUE; `show --fields` lists the fields
        fields: Vec<String>,
        /// One of the game master's characters, whose numbers players do not see
        #[arg(long)]
        npc: bool,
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
        dice: Dice,
    },
    /// End a paused procedure where it stands
    #[command(after_help = "Example:\n  rollbook stop ana")]
    Stop {
        /// Whose, if several are waiting
        who: Option<String>,
    },
    /// Move the game clock, and hear what ends or falls due
    #[command(after_help = "Examples:\n  rollbook wait 10m\n  rollbook wait 08:00\n  rollbook wait encounter")]
    Wait {
        /// 10m, 4h, 3d, 2w, 4months, a time of day, or round, encounter, rest or midnight
        #[arg(required = true)]
        time: Vec<String>,
    },
    /// Take back an entry with all its consequences
    #[command(after_help = "Examples:\n  rollbook undo\n  rollbook undo 12")]
    Undo {
        /// The entry's number; the last that stands, unless given
        entry: Option<u64>,
    },
    /// Redo a check with the same dice and other numbers
    #[command(after_help = "Examples:\n  rollbook amend +2\n  rollbook amend 12 vs 9")]
    Amend {
        /// The entry's number, unless it is the last; then +N, vs NUMBER or NAME=VALUE
        #[arg(required = true, value_name = "[ENTRY] CHANGE")]
        words: Vec<String>,
        /// Where the change calls for other dice, roll those
        #[arg(long)]
        anew: bool,
        #[command(flatten)]
        dice: Dice,
    },
    /// Spend the game's re-roll on a check
    #[command(after_help = "Examples:\n  rollbook reroll\n  rollbook reroll 12 opponent")]
    Reroll {
        /// The entry's number, unless it is the last; then the kind of re-roll, unless it is the usual one
        #[arg(value_name = "[ENTRY] [KIND]")]
        words: Vec<String>,
        #[command(flatten)]
        dice: Dice,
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
    /// Ask players for a check, which they roll at the web table
    #[command(after_help = "Example:\n  rollbook ask party fishing vs 6")]
    Ask(Check),
    /// Roll, or withdraw, what players have been asked for
    #[command(after_help = "Examples:\n  rollbook answer bo\n  rollbook answer party --cancel")]
    Answer {
        /// A character or `party`
        who: String,
        /// Withdraw the request
        #[arg(long)]
        cancel: bool,
        #[command(flatten)]
        dice: Dice,
    },
    /// Show players a secret check or, if they have seen it, its hidden numbers
    #[command(after_help = "Example:\n  rollbook reveal 12")]
    Reveal {
        /// The entry's number; the last that stands, unless given
        entry: Option<u64>,
    },
    /// Give a character another name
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
}

#[derive(Args, Clone, Default)]
pub struct Dice {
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
    pub dice: Dice,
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
}

impl Check {
    /// Who makes it, and what.
    pub fn attempt(&self) -> Result<(&str, Attempt)> {
        let [who, skill, words @ ..] = &self.words[..] else {
            refuse!(
                MissingInput,
                "name a skill after {}, as in `check ana trading`; a rule is written BOOK/RULE",
                quoted(&self.words[0])
            )
        };
        let seen = [(self.secret, Visibility::Secret), (self.blind, Visibility::Blind), (self.open, Visibility::Open)];
        let visibility = seen.into_iter().find(|choice| choice.0).map(|choice| choice.1);
        let (skill, words, subject) = (skill.clone(), words.to_vec(), self.on.clone());
        Ok((
            who,
            Attempt {
                skill,
                words,
                subject,
                visibility,
                shown: self.show,
                force: self.force,
                whole: self.all,
                by_player: false,
            },
        ))
    }
}

impl Dice {
    pub fn faces(&self) -> Result<Option<Vec<i64>>> {
        let face = |word: &str| match crate::book::signed_number(word) {
            Some(face) => Ok(face),
            None => refuse!(BadFace, "{} is not a face; give whole numbers, as in --dice 10,4,7", quoted(word)),
        };
        self.dice
            .as_ref()
            .map(|text| text.split([',', ' ']).filter(|word| !word.is_empty()).map(face).collect())
            .transpose()
    }
}

impl Command {
    pub fn dice(&self) -> Dice {
        match self {
            Self::Check(check) | Self::Train(check) | Self::Ask(check) => check.dice.clone(),
            Self::Again { dice, .. }
            | Self::Amend { dice, .. }
            | Self::Reroll { dice, .. }
            | Self::Answer { dice, .. } => dice.clone(),
            _ => Dice::default(),
        }
    }
}

/// One command, with no program's name before it.
#[derive(Parser)]
#[command(no_binary_name = true, name = "")]
pub struct Line {
    #[command(subcommand)]
    pub command: Command,
}

impl Line {
    pub fn read(line: &str) -> Result<Command> {
        Self::try_parse_from(words_of(line, &Self::command())?)
            .map(|line| line.command)
            .map_err(|usage| refusal(&usage))
    }
}

/// A typed line's words. Where it does not begin with one of the grammar's commands, it is a check.
pub fn words_of(line: &str, grammar: &clap::Command) -> Result<Vec<String>> {
    // An apostrophe within a word belongs to a name, such as T'skrang.
    let in_word =
        |at: usize| line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
    let spared: String =
        line.char_indices().map(|(at, letter)| if letter == '\'' && in_word(at) { '\0' } else { letter }).collect();
    let Some(words) = shlex::split(&spared.replace(['“', '”'], "\"")) else {
        refuse!(BadInput, "a quote is left open")
    };
    let mut words: Vec<String> = words.iter().map(|word| shielded(&word.replace('\0', "'"))).collect();
    match words.first().map(|first| first.to_lowercase()) {
        Some(first) if grammar.find_subcommand(&first).is_some() || first == "help" => words[0] = first,
        Some(first) if !first.starts_with('-') => words.insert(0, "check".to_owned()),
        _ => {}
    }
    Ok(words)
}

/// `-2`, `-1d6` and `-1,0,1` are values, but clap would take them for options. A printed minus means the same to us.
pub fn shielded(word: &str) -> String {
    let is_value = |rest: &&str| {
        rest.trim_start_matches(['d', 'D']).starts_with(|next: char| next.is_ascii_digit() || "(%{F".contains(next))
    };
    word.strip_prefix('-').filter(is_value).map_or_else(|| word.to_owned(), |rest| format!("−{rest}"))
}

/// Clap's complaint as one line, with its tip and without its usage.
pub fn refusal(usage: &clap::Error) -> Error {
    let text = usage.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let said: Vec<_> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .filter(|line| !line.is_empty())
        .collect();
    let message: String = said.join(" ").replace(" tip:", ";").chars().filter(|&letter| is_plain(letter)).collect();
    Error::new(ErrorKind::BadInput, message).with_hint("`--help` shows how")
}
