//! Measured tracks, as JSON or as delimited text, brought into the table's frame of reference.

mod bbt;
mod cells;
mod columns;
mod conventions;
mod cut_short;
pub mod delimited;
mod header;
mod headings;
pub mod json;
pub mod json_rows;
pub mod kinovea;
mod missing;
pub mod numbers;
mod pixels;
mod placing;
mod renaming;
mod tidy;
mod track_builder;
mod vectors;
mod velocity_unit;

pub use tidy::tidy;

use std::collections::BTreeSet;

use crate::track::Track;

/// The shots of several files, each given with its name, as one list. If two have the same id, every shot's starts with
/// its file's name, and then with a number if that is not enough.
pub fn gathered(files: Vec<(String, Vec<Track>)>) -> Vec<Track> {
    let mut taken = BTreeSet::new();
    let has_clashes = !files.iter().flat_map(|(_, tracks)| tracks).all(|track| taken.insert(track.id.clone()));
    taken.clear();
    let mut all = Vec::new();
    for (name, tracks) in files {
        for mut track in tracks {
            let id =
                if has_clashes && !track.id.starts_with(&name) { format!("{name}-{}", track.id) } else { track.id };
            let numbered = (2..).map(|copy| format!("{id}-{copy}"));
            track.id = [id.clone()].into_iter().chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or(id);
            all.push(track);
        }
    }
    all
}
