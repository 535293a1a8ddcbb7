//! NaN and infinity in JSON, which has no way to write them. Python and `printf` write them all the same.

use std::borrow::Cow;

/// The text with each such word put in quotes, which makes it valid JSON with every line in its place.
pub fn quoted(text: &str) -> Cow<'_, str> {
    let is_in_a_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.#()".contains(byte);
    let bytes = text.as_bytes();
    let mut output = String::new();
    let mut copied = 0;
    let mut offset = 0;
    while offset < bytes.len() {
        let word_length = bytes[offset..].iter().take_while(|byte| is_in_a_word(byte)).count();
        if word_length > 0 && is_not_finite(&text[offset..offset + word_length]) {
            output += &format!("{}\"{}\"", &text[copied..offset], &text[offset..offset + word_length]);
            copied = offset + word_length;
        }
        offset += if bytes[offset] == b'"' { length_of_string(&bytes[offset..]) } else { word_length.max(1) };
    }
    if copied == 0 { text.into() } else { (output + &text[copied..]).into() }
}

/// The bytes from a string's opening quote to just after its closing one.
fn length_of_string(bytes: &[u8]) -> usize {
    let mut length = 1;
    while length < bytes.len() && bytes[length] != b'"' {
        length += if bytes[length] == b'\\' { 2 } else { 1 };
    }
    length + 1
}

/// Whether a cell is NaN or infinity, as C, C#, JavaScript, Python or a spreadsheet prints it.
pub fn is_not_finite(cell: &str) -> bool {
    const WORDS: [&str; 9] = ["nan", "nanq", "nans", "inf", "infinity", "∞", "#num!", "#div/0!", "#value!"];
    /// How the longer spellings start, as in `nan(ind)` and `1.#QNAN0`.
    const PREFIXES: [&str; 2] = ["nan(", "1.#"];
    let word = cell.trim_start_matches(['+', '-', '−']);
    let starts_with = |start: &&str| word.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    WORDS.iter().any(|whole| whole.eq_ignore_ascii_case(word)) || PREFIXES.iter().any(starts_with)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_outside_strings_are_quoted() {
        let text = r#"{"NaN \" nan": [NaN,-Infinity, -nan(ind), 1e-3, null]}"#;
        assert_eq!(quoted(text), r#"{"NaN \" nan": ["NaN","-Infinity", "-nan(ind)", 1e-3, null]}"#);
    }
}
