//! What a book asks a campaign to keep, and to do as time passes.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{Expr, Input, Lasting, Look, Occasion, Slot};
use crate::value::Value;

#[derive(Debug, Default)]
pub struct Sheet {
    pub fields: IndexMap<SmolStr, Field, FxBuildHasher>,
    /// Other names for fields.
    pub field_names: IndexMap<SmolStr, SmolStr>,
    pub memories: IndexMap<SmolStr, Memory, FxBuildHasher>,
    pub events: Vec<EventHeading>,
    pub settings: Vec<Input>,
    /// The input, and its value, that makes a check spend its re-roll.
    pub reroll: Option<(SmolStr, Value)>,
    /// The rule that `train` runs.
    pub train: Option<SmolStr>,
    /// The rule that rolls a skill of a character's own, where none has the name of its field.
    pub check: SmolStr,
    /// The field that holds money.
    pub purse: Option<SmolStr>,
    /// The one number that is enough for an NPC.
    pub npc: Option<SmolStr>,
    pub rest_minutes: i64,
    /// 0 where the book does not say how long a round is.
    pub rounds_a_minute: i64,
    /// The size of the frame that defaults and labels are worked out in.
    pub slots: usize,
}

#[derive(Debug)]
pub struct Field {
    pub input: Input,
    pub group: SmolStr,
    pub per_subject: bool,
    /// The field without which this one bears on nothing.
    pub needs: Option<SmolStr>,
    /// The field that counts what the game master takes from this one.
    pub lost_to: Option<SmolStr>,
    /// How a flag reads after a name, when it is true and when it is false.
    pub reads: Option<[SmolStr; 2]>,
}

/// What one key of a memory can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyKind {
    Character,
    Word,
    /// A character, a word, or a task that has both.
    Either,
}

#[derive(Debug)]
pub struct Memory {
    pub input: Input,
    pub keys: Vec<(SmolStr, Slot)>,
    pub label: Expr,
    /// What is said when it is over.
    pub over: Option<Expr>,
    /// Nothing is said when it is over.
    pub quiet: bool,
    /// It keeps the time at which it was set.
    pub ages: bool,
    pub lasting: Option<(Lasting, i64)>,
    /// Its time holds only where its last key is a character alone.
    pub lasts_on_subject: bool,
    pub for_good: bool,
    /// The check or event that ends it, in words.
    pub until: Option<SmolStr>,
    /// The memory that it ends with, whose keys are its first.
    pub with: Option<SmolStr>,
}

impl Memory {
    pub fn says_how_it_ends(&self) -> bool {
        self.lasting.is_some() || self.for_good || self.until.is_some() || self.with.is_some()
    }
}

/// What is known of an event without compiling it.
#[derive(Debug)]
pub struct EventHeading {
    pub name: SmolStr,
    pub occasion: Occasion,
    /// The memory or the field that it is about.
    pub place: Option<SmolStr>,
}

/// When an event happens, and to whom. Its expressions are worked out in the event's frame.
#[derive(Debug)]
pub struct Trigger {
    pub occasion: Occasion,
    /// In minutes.
    pub interval: Option<Expr>,
    /// A look-up whose arguments are constants, or slots that its keys fill.
    pub place: Option<(Look, Vec<Expr>)>,
    pub condition: Option<Expr>,
    /// Where the value goes that the place had before it was changed.
    pub before: Option<Slot>,
}

/// A state that follows from a character's sheet and memories. The character is the frame's actor.
#[derive(Debug)]
pub struct Condition {
    pub holds: Expr,
    pub label: Expr,
    pub stops_waits: bool,
    pub slots: usize,
}

/// What a typed word may mean. The first meaning that holds is taken.
#[derive(Debug)]
pub struct Word {
    pub meanings: Vec<(Option<Expr>, Sense)>,
    /// Where the word itself goes.
    pub slot: Slot,
    pub slots: usize,
}

#[derive(Debug)]
pub enum Sense {
    /// A rule or another word, with inputs.
    Means {
        name: SmolStr,
        inputs: Vec<(SmolStr, Expr)>,
        title: Option<SmolStr>,
    },
    Refusal(Expr),
}
