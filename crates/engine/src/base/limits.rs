//! Every limit of the engine. `docs/limits.md` states them for users.

/// Dice in one term, such as the 100 of `100d6`.
pub const DICE_IN_TERM: i64 = 100_000;
pub const SIDES: i64 = 1_000_000_000;
/// Faces thrown for one request, explosions and re-rolls included.
pub const FACES: usize = 1_000_000;
/// Modifiers on one dice term, and terms in one pool.
pub const PIECES: usize = 100;
/// Brackets and blocks inside one another.
pub const NESTING: u32 = 64;
/// Numbers, dice and names in one expression.
pub const TERMS: u32 = 1_000;
/// A stack that is enough for all of these limits, even in a build with no optimisation.
pub const STACK_BYTES: usize = 32 << 20;
pub const EXPRESSION_BYTES: usize = 100_000;
pub const NAME_BYTES: usize = 100;
pub const LIST_ENTRIES: usize = 10_000;
pub const LIST_TEXT_BYTES: usize = 100_000;
pub const TEXT_BYTES: usize = 4_000;
pub const EXPLANATION_BYTES: usize = 16_000_000;
/// Expressions and statements in one rule, once its parts and functions are spliced in.
pub const RULE_SIZE: usize = 50_000;
/// Expressions, statements, parts and functions inside one another.
pub const RULE_DEPTH: u32 = 250;
/// A rule's inputs, and its values.
pub const NAMES_IN_RULE: usize = 200;
pub const BOOK_BYTES: usize = 3_000_000;
/// As `RULE_SIZE`, for all of a book's declarations together.
pub const BOOK_SIZE: usize = 2_000_000;
/// Expressions worked out, turn after turn of a loop, in one check.
pub const PLAY_STEPS: u64 = 20_000_000 / HASTE;
/// Work for one answer of odds. A unit is about one multiplication of chances.
pub const ODDS_WORK: u64 = 10_000_000_000 / HASTE;
/// Of one pasted stat block.
pub const STAT_BLOCK_BYTES: usize = 3_000;
/// How many requests may wait for one character.
pub const REQUESTS: usize = 20;
/// For odds that are shown unasked, and so must keep up with typing.
pub const QUICK_ODDS_WORK: u64 = ODDS_WORK / 50;
pub const ODDS_BYTES: usize = 100_000_000;
/// Combinations of swept inputs in one table.
pub const TABLE_CELLS: usize = 50_000;
/// Work for one table, shared equally among its cells.
pub const TABLE_WORK: u64 = 400 * ODDS_WORK;
/// What a search with no range tries, of the numbers that its input takes.
pub const SEARCHED: std::ops::RangeInclusive<i64> = -100..=1_000;
/// Distributions side by side, and curves in one chart.
pub const SIDES_COMPARED: usize = 12;
/// Chances in one view of a comparison, as CSV or JSON.
pub const LISTED_CHANCES: usize = 500_000;
/// The longest wait or duration, in minutes or rounds: about two thousand years.
pub const GAME_TIME: i64 = 1_000_000_000;
/// Rules that the clock runs in one wait.
pub const RULES_IN_WAIT: usize = 10_000;
/// Events that throw no dice, in one wait.
pub const EVENTS_IN_WAIT: usize = 500_000 / HASTE as usize;
/// The explanation of plain dice that go into a campaign's log.
pub const LOGGED_ROLL_BYTES: usize = 4_000;
/// Numbered copies of a character that are added at once.
pub const COPIES: u32 = 1_000;
pub const NOTE_LETTERS: usize = 5_000;
/// A spreadsheet's file, and the text in its cells.
pub const SPREADSHEET_BYTES: u64 = 20_000_000;
pub const SPREADSHEET_ROWS: u64 = 50_000;
/// Cells that hold anything.
pub const SPREADSHEET_CELLS: u64 = 500_000;
pub const WORKBOOK_TABS: usize = 100;
/// A workbook once it is unzipped.
pub const UNPACKED_BYTES: u64 = 100_000_000;
/// A whole campaign as JSON.
pub const ARCHIVE_BYTES: u64 = 2_000_000_000;
/// The most probability that an answer of odds may leave out.
pub const ERROR_BOUND: f64 = 1e-12;
/// A fuzzer learns more from many short runs than from a few that spend a whole budget.
const HASTE: u64 = if cfg!(fuzzing) { 500 } else { 1 };
