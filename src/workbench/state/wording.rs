//! Puts an error in the window's words.

use crate::error::Error;
use crate::sim::model::{PARAMS, STRIKE_INPUTS};

/// An input goes by its title. In a file it keeps its key, since that is what has to be found there.
pub fn title_of(key: &str) -> String {
    let constant = || PARAMS.iter().find(|spec| spec.key == key).map(|spec| spec.title());
    let stroke = || STRIKE_INPUTS.iter().find(|spec| spec.key == key).map(|spec| format!("stroke {}", spec.label));
    constant().or_else(stroke).unwrap_or_else(|| key.into())
}

/// Empty for a pure number, and for what is not a constant or a part of the stroke.
pub fn unit_of(key: &str) -> &'static str {
    let constant = || PARAMS.iter().find(|spec| spec.key == key).map(|spec| spec.unit);
    let stroke = || STRIKE_INPUTS.iter().find(|spec| spec.key == key).map(|spec| spec.unit);
    constant().or_else(stroke).unwrap_or_default()
}

/// With no word of the command line.
pub fn in_words(error: &Error) -> String {
    let text = error.clone().with_option("").to_string();
    if error.is_in_a_file() {
        return text;
    }
    let reword = |word: &str| {
        let key = word.trim_end_matches([':', ',', ';', '.']);
        if key.contains('.') { title_of(key) + &word[key.len()..] } else { word.into() }
    };
    text.split(' ').map(reword).collect::<Vec<String>>().join(" ")
}
