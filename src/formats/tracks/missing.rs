//! What to tell the user of a table that lacks a column, so that one more try is enough.

use super::columns::{missing_quantities, position_axis};
use crate::ambiguity::AmbiguityDetail;
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::text::excerpt;
use crate::track::Track;

/// The question about a header. `ours` has its headings in our words.
pub fn columns(written: &[String], ours: &[String]) -> AmbiguityDetail {
    const MOST_LISTED: usize = 16;
    let mut unread: Vec<&String> =
        written.iter().zip(ours).filter(|(_, ours)| position_axis(ours).is_none()).map(|(cell, _)| cell).collect();
    let mut with_a_guess = |quantity: &'static str| {
        let guess = likeliest(quantity, &unread).map(|column| unread.remove(column).clone());
        (quantity, guess)
    };
    let missing = missing_quantities(ours).into_iter().map(&mut with_a_guess).collect();
    let headings: Vec<String> = written.iter().take(MOST_LISTED).map(|heading| excerpt(heading)).collect();
    AmbiguityDetail::ColumnsMissing { missing, headings: headings.join(", ") }
}

/// The heading that sounds most like a quantity.
fn likeliest(quantity: &str, headings: &[&String]) -> Option<usize> {
    let hints = if quantity == "t" { &["time", "t_", "sec", "frame", "tick", "step"][..] } else { &[quantity] };
    let has = |heading: &str, hint: &str| {
        let heading = heading.to_lowercase();
        heading.starts_with(hint) || heading.ends_with(hint) || (hint.len() > 2 && heading.contains(hint))
    };
    hints.iter().find_map(|hint| headings.iter().position(|heading| has(heading, hint)))
}

/// If an error is about missing columns, reads the table with the likeliest ones, and adds whatever else it needs.
pub fn with_further_needs(error: Error, reading: &Reading, read: impl FnOnce(&Reading) -> Result<Vec<Track>>) -> Error {
    let Some(doubt @ AmbiguityDetail::ColumnsMissing { missing, .. }) = error.doubts().first() else { return error };
    let mut guessed = reading.clone();
    guessed.columns.extend(missing.iter().filter_map(|(quantity, guess)| Some((*quantity, guess.clone()?))));
    let further = read(&guessed).err().map(|error| error.doubts().to_vec()).unwrap_or_default();
    let further = further.into_iter().filter(|other| other.ambiguity() != doubt.ambiguity());
    Error::from_doubts([doubt.clone()].into_iter().chain(further).collect())
}
