//! Kinovea's three exports that are not plain tables. Each holds named tracks with times of their own.

pub mod json;
pub mod text;
pub mod workbook;

use super::conventions::{FileKind, StatedConventions, normalise};
use super::tidy;
use crate::error::{Error, Result};
use crate::formats::{Conventions, Notes, Reading};
use crate::sim::model::MAX_BALLS;
use crate::text::excerpt;
use crate::track::{BallTrack, Sample, Track};

/// One thing that was tracked: a ball, or a drawing of several points.
#[derive(Default)]
struct TrackedObject {
    name: Option<String>,
    /// The samples of each of its points.
    points: Vec<Vec<Sample>>,
}

/// The conventions of an export with these units of length. Its origin is wherever the user put it.
fn stated_units(length_units: &[String]) -> Result<StatedConventions> {
    if let Some(other) = length_units.iter().find(|unit| **unit != length_units[0]) {
        let both = format!("{} and {}", excerpt(&length_units[0]), excerpt(other));
        return Err(Error::format(format!("its tracks are in both {both}; export them again in one unit")));
    }
    let units = length_units.first().and_then(|unit| unit.parse().ok());
    Ok(StatedConventions::new(FileKind::Video, Conventions { units, ..Conventions::default() }))
}

/// All that was tracked, as one shot.
fn shot_of(
    tracked: Vec<TrackedObject>,
    stated: &StatedConventions,
    reading: &Reading,
    notes: &mut Notes,
) -> Result<Vec<Track>> {
    if tracked.iter().map(|each| each.points.len()).sum::<usize>() > MAX_BALLS {
        return Err(Error::limit("it has over 1,000 tracks; export fewer"));
    }
    let mut balls = Vec::new();
    for TrackedObject { name, points } in tracked {
        let name = name.filter(|name| !name.is_empty());
        let has_one_point = points.len() == 1;
        if let Some(name) = &name
            && points.is_empty()
        {
            notes.count("names with no rows passed over", || excerpt(name));
        }
        for (point, samples) in points.into_iter().enumerate() {
            let id = match &name {
                Some(name) if has_one_point => name.clone(),
                Some(name) => format!("{name}/{point}"),
                None => (balls.len() + 1).to_string(),
            };
            balls.push(BallTrack { id, samples });
        }
    }
    let mut tracks = vec![Track::new("0".into(), balls)];
    normalise(&mut tracks, stated, reading, notes)?;
    tidy(tracks, notes)
}
