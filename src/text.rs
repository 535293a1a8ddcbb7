//! Text to show: a user's made safe, and counts in words.

use std::borrow::Cow;

/// Cut to a length that fits in a message, and cleared of control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// "1 shot", "2 shots".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text as one word of a shell's command, in quotes unless it is plain.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.,/=:".contains(c));
    if is_plain { text.into() } else { format!("'{}'", printable(text).replace('\'', r"'\''")).into() }
}

/// With each control character spelt out, as `\u001b`, so that no terminal obeys it. JSON reads that form back.
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, char::is_control)
}

/// The same, but line breaks stay.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| c.is_control() && c != '\n')
}

fn spell_out(text: &str, is_unsafe: impl Fn(char) -> bool + Copy) -> Cow<'_, str> {
    // Plain ASCII, which is nearly all that is printed, is told a whole vector of bytes at a time.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & (byte.is_ascii() & !is_unsafe(byte.into())));
    if is_plain || !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}
