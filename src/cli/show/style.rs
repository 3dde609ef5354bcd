use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Stored text may have come from anywhere, so nothing in it is let through that could steer the terminal.
pub fn plain(text: &str) -> String {
    text.chars().filter(|&letter| crate::base::wording::is_plain(letter)).collect()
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
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell)).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let cell = |(column, cell): (usize, &String)| {
        let gap = " ".repeat(widths[column] - display_width(cell));
        if is_left(column) { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned() + "\n").collect()
}
