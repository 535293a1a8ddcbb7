//! Users' text in Markdown, where it stays text.

use crate::text::printable;

pub const MAX_LISTED: usize = 200;

/// Text on one line, with everything that Markdown would interpret escaped.
pub fn plain(text: impl ToString) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '!' | '$' => format!("\\{c}"),
        '<' | '&' | '@' => format!("&#{};", c as u32),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    let escaped: String = text.to_string().chars().map(escape).collect();
    // A `>` means something only at the start, where it would begin a quotation.
    escaped.trim_start().strip_prefix('>').map_or(escaped.clone(), |rest| format!("\\>{rest}"))
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let lines: Vec<_> = items.into_iter().take(MAX_LISTED).map(|item| format!("- {}", plain(item))).collect();
    if lines.is_empty() { "None.".into() } else { lines.join("\n") }
}

/// An indented block is shown as it was typed, whatever is in it.
pub fn verbatim(text: &str) -> String {
    text.split(['\n', '\r'])
        .map(|line| format!("    {}", printable(&line.replace('\t', " "))))
        .collect::<Vec<_>>()
        .join("\n")
}
