//! Text for messages: a user's text made safe to print, and counts with their nouns.

use std::borrow::Cow;

/// The text cut to a length that fits in a message, and cleared of control characters.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut shown: String = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(MAX_CHARS).is_some() {
        shown.push('…');
    }
    shown
}

/// Another program's words in quotes, on one line, and cut to a length that fits in a message.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 400;
    let mut words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let shown: String = words.clone().take(MAX_CHARS).collect();
    let ellipsis = if words.nth(MAX_CHARS).is_some() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", printable(&shown))
}

/// A count with its noun: "1 shot", "2 shots".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Some things in a sentence: "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// Text as one word of a shell's command, in quotes unless it is plain.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.,/=:".contains(c));
    if is_plain { text.into() } else { format!("'{}'", printable(text).replace('\'', r"'\''")).into() }
}

/// Escapes each control character, as in `\u001b`, so that no terminal obeys it. JSON reads that form back.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, char::is_control)
}

/// Escapes control characters as [`printable`] does, except for line breaks.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| c.is_control() && c != '\n')
}

fn escape(text: &str, is_unsafe: impl Fn(char) -> bool + Copy) -> Cow<'_, str> {
    // Nearly all that is printed is plain ASCII. A fold with no early exit tests a whole vector of bytes at a time.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & (byte.is_ascii() & !is_unsafe(byte.into())));
    if is_plain || !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}
