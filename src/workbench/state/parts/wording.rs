//! Puts keys and errors in the window's words.

use crate::error::Error;
use crate::lab::experiments::sweep::DIAMOND_KEYS;
use crate::sim::model::{PARAMS, RACK_INPUTS, STRIKE_INPUTS, Spec};

/// An input goes by its title. In a file it keeps its key, since that is what has to be found there.
pub fn title_of(key: &str) -> String {
    let diamond = DIAMOND_KEYS.into_iter().find(|(own, _)| *own == key);
    let of_a_diamond = diamond.map(|(_, rail)| format!("diamond aimed at, {rail}"));
    of_a_diamond.or_else(|| title_and_unit(key).map(|(title, _)| title)).unwrap_or_else(|| key.into())
}

fn title_and_unit(key: &str) -> Option<(String, &'static str)> {
    fn among<T>(specs: &[Spec<T>], key: &str) -> Option<(String, &'static str)> {
        specs.iter().find(|spec| spec.key == key).map(|spec| (spec.title(), spec.unit))
    }
    among(PARAMS, key).or_else(|| among(STRIKE_INPUTS, key)).or_else(|| among(RACK_INPUTS, key))
}

/// An input's unit. It is empty for a pure number, and for a ball's own inputs.
pub fn unit_of(key: &str) -> &'static str {
    title_and_unit(key).map_or("", |(_, unit)| unit)
}

/// An error with no word of the command line.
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
