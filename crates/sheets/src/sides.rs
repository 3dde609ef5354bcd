//! The words by which a spreadsheet tells the party from everyone else.

use unicode_normalization::UnicodeNormalization;

const NPC: &str = "npc npcs nsc pnj gmc gm dm monster monsters enemy enemies villain villains foe foes creature creatures \
    opponent opponents adversary adversaries antagonist antagonists bestiary beasts mob mobs minion minions bosses extras";
const PARTY: &str = "pc pcs player players party hero heroes adventurer adventurers";
const FILLERS: &str = "the our my all list of name names character characters stats sheet sheets roster";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

fn words(text: &str) -> Vec<String> {
    let text = text
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .replace('.', "")
        .replace("non-player", "npc")
        .replace("non player", "npc");
    let text = text.replace("nonplayer", "npc").replace("gamemaster", "gm").replace("game master", "gm");
    let words = text.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty() && *word != "s").map(str::to_owned).collect()
}

fn side(word: &str) -> Option<bool> {
    Some(is_among(word, NPC)).filter(|&npc| npc || is_among(word, PARTY))
}

/// Whether a text means NPCs, if it says only that or only the party, as "Monster", "PC" and "NPC name" do.
pub fn named_by(text: &str) -> Option<bool> {
    let words = words(text);
    let sides = words.iter().filter(|word| !is_among(word, FILLERS)).map(|word| side(word));
    sides.reduce(|one, other| one.filter(|_| one == other)).flatten()
}

/// The same, for the words that can mean nothing else, whatever their column's heading.
pub fn is_unmistakable(text: &str) -> bool {
    named_by(text).is_some() && words(text).iter().any(|word| is_among(word, "npc pc gm dm"))
}

/// Whether a row of this text alone begins NPCs, or else the party. "Monster" alone may be someone's name.
pub fn of_section(text: &str) -> Option<bool> {
    let is_many = |word: &&String| word.ends_with('s') || is_among(word, "npc pc party bestiary");
    let sides: Vec<_> = words(text).iter().filter(is_many).filter_map(|word| side(word)).collect();
    sides.iter().copied().max().filter(|&npc| npc || named_by(text).is_some())
}

/// Whether the name of a tab or a file, or a title, says that all under it are NPCs.
pub fn is_of_npcs(title: &str) -> bool {
    let words = words(title);
    let has_both = words.iter().any(|word| side(word) == Some(false));
    named_by(title) == Some(true)
        || !has_both && words.iter().any(|word| word.contains("npc") || word.ends_with('s') && side(word) == Some(true))
}
