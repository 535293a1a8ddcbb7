//! What to tell the user of a table that lacks a column, so that one more try is enough.

use super::columns::{missing_quantities, position_axis};
use crate::ambiguity::AmbiguityDetail;
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::text::excerpt;
use crate::track::Track;

/// The ambiguity of a header that lacks a column, from its headings as written and in canonical form.
pub fn columns(written: &[String], canonical: &[String]) -> AmbiguityDetail {
    /// More headings than this would swamp the message.
    const MAX_LISTED: usize = 16;
    let mut unread: Vec<&String> = written
        .iter()
        .zip(canonical)
        .filter(|(_, canonical)| position_axis(canonical).is_none())
        .map(|(cell, _)| cell)
        .collect();
    let mut with_a_guess = |quantity: &'static str| {
        let guess = likeliest(quantity, &unread).map(|column| unread.remove(column).clone());
        (quantity, guess)
    };
    let missing = missing_quantities(canonical).into_iter().map(&mut with_a_guess).collect();
    let headings: Vec<String> = written.iter().take(MAX_LISTED).map(|heading| excerpt(heading)).collect();
    AmbiguityDetail::ColumnsMissing { missing, headings: headings.join(", ") }
}

/// The heading that sounds most like a quantity.
fn likeliest(quantity: &str, headings: &[&String]) -> Option<usize> {
    /// A shorter hint occurs by chance inside a heading, so it counts only at either end.
    const MIN_INNER_HINT: usize = 3;
    let hints = if quantity == "t" { &["time", "t_", "sec", "frame", "tick", "step"][..] } else { &[quantity] };
    let has = |heading: &str, hint: &str| {
        let heading = heading.to_lowercase();
        heading.starts_with(hint) || heading.ends_with(hint) || (hint.len() >= MIN_INNER_HINT && heading.contains(hint))
    };
    hints.iter().find_map(|hint| headings.iter().position(|heading| has(heading, hint)))
}

/// If an error is about missing columns, reads the table with the likeliest ones, and adds whatever else it needs.
pub fn with_further_ambiguities(
    error: Error,
    reading: &Reading,
    read: impl FnOnce(&Reading) -> Result<Vec<Track>>,
) -> Error {
    let Some(detail @ AmbiguityDetail::ColumnsMissing { missing, .. }) = error.ambiguity_details().first() else {
        return error;
    };
    let mut guessed = reading.clone();
    guessed.columns.extend(missing.iter().filter_map(|(quantity, guess)| Some((*quantity, guess.clone()?))));
    let further = read(&guessed).err().map(|error| error.ambiguity_details().to_vec()).unwrap_or_default();
    let further = further.into_iter().filter(|other| other.ambiguity() != detail.ambiguity());
    Error::from_ambiguities([detail.clone()].into_iter().chain(further).collect())
}
