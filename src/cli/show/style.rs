use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use textwrap::core::display_width;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Stored text may have come from anywhere, so nothing in it is let through that could steer the terminal.
pub fn plain(text: &str) -> String {
    text.chars().filter(|&letter| rollbook_engine::wording::is_plain(letter)).collect()
}

/// Wraps text to the terminal. `first` opens its first line, and the rest line up under the text.
pub fn wrapped(first: &str, text: &str) -> String {
    let under = " ".repeat(display_width(first));
    let width = textwrap::termwidth().clamp(40, 100).max(under.len() + 30);
    let options = textwrap::Options::new(width)
        .initial_indent(first)
        .subsequent_indent(&under)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options.break_words(false)).trim_end().to_owned() + "\n"
}

/// Names on the left, and wrapped text on the right.
pub fn columns(rows: &[(String, String)]) -> String {
    let width = rows.iter().map(|row| display_width(&row.0)).max().unwrap_or(0);
    let row = |(name, text): &(String, String)| {
        wrapped(&format!("  {ACCENT}{name}{ACCENT:#}{}  ", " ".repeat(width - display_width(name))), text)
    };
    rows.iter().map(row).collect()
}

pub fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("\n{STRONG}{title}{STRONG:#}\n{body}") }
}

/// Rows of cells in columns, set to the right unless `is_left`. A row may be short.
pub fn aligned(rows: &[Vec<String>], is_left: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows.iter().cloned());
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0)).set_cell_alignment(if is_left(place) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}
