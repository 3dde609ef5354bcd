use rollbook_engine::Value;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// One piece of a campaign's state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    Book,
    /// The campaign's own name.
    Title,
    Clock,
    Setting(SmolStr),
    Character(u32),
    /// A name as it is matched, which leads to the character's number.
    Name(String),
    /// By its name as it is matched.
    Group(String),
    /// A field of a sheet, such as `trading` or `knowledge.history`.
    Field(u32, SmolStr),
    Memory(SmolStr, Vec<Part>),
    /// A line of the story on a character or a thing, by the entry that made it.
    Note(Part, u64),
    /// The entry at which this character's procedure waits.
    Paused(u32),
    /// A check that the game master has asked of this character. Its number counts all that ever were, so that it
    /// stands for no other, and tells their player nothing.
    Asked(u32, u32),
    /// That this NPC is in the scene.
    Here(u32),
    /// What the other side threw, by the entry that asked a group for the check.
    Shared(u64),
    /// What this character's last check with a price came to.
    Offer(u32),
    /// The memories whose facts have all been given the end that the book declares.
    Ends,
    /// The entry that undid or replaced this one.
    Void(u64),
    Revealed(u64),
    /// The number under which players were last told again what they were first told under this one.
    Retold(u64),
}

/// One key of a memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Part {
    Character(u32),
    Word(SmolStr),
    /// A task with both a target and a subject.
    Both(Vec<Part>),
}

impl Part {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Character(id) => Self::Character(*id),
            Value::List(parts) => Self::Both(parts.iter().map(Self::of).collect()),
            other => Self::Word(other.to_string().into()),
        }
    }

    pub(crate) fn value(&self) -> Value {
        match self {
            Self::Character(id) => Value::Character(*id),
            Self::Word(word) => Value::Word(word.clone()),
            Self::Both(parts) => Value::List(parts.iter().map(Self::value).collect()),
        }
    }

    pub(crate) fn names_thing(&self, thing: &str) -> bool {
        match self {
            Self::Character(_) => false,
            Self::Word(word) => word == thing,
            Self::Both(parts) => parts.iter().any(|part| part.names_thing(thing)),
        }
    }

    fn characters(&self) -> Vec<u32> {
        match self {
            Self::Character(id) => vec![*id],
            Self::Word(_) => vec![],
            Self::Both(parts) => parts.iter().flat_map(Self::characters).collect(),
        }
    }
}

impl Key {
    /// The characters that a fact is about, its owner first.
    pub fn characters(&self) -> Vec<u32> {
        match self {
            Self::Field(id, _) | Self::Paused(id) | Self::Asked(id, _) | Self::Here(id) | Self::Offer(id) => vec![*id],
            Self::Memory(_, parts) => parts.iter().flat_map(Part::characters).collect(),
            Self::Note(about, _) => about.characters(),
            _ => vec![],
        }
    }

    /// The character whose own knowledge this fact is.
    pub fn owner(&self) -> Option<u32> {
        match self {
            Self::Field(id, _) | Self::Note(Part::Character(id), _) => Some(*id),
            Self::Memory(_, parts) => {
                parts.first().and_then(|part| if let Part::Character(id) = part { Some(*id) } else { None })
            }
            _ => None,
        }
    }

    pub fn is_fact(&self) -> bool {
        matches!(self, Self::Field(..) | Self::Memory(..) | Self::Note(..))
    }
}
