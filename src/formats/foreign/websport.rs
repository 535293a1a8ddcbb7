//! myWebsport's camera tracks: one shot, or a match. Places are fractions of the table's sides, from a corner.

use glam::DVec2;

use super::tree::JsonNode;
use crate::error::Result;
use crate::formats::Notes;
use crate::formats::tracks::tidy;
use crate::track::{BallTrack, Sample, Track};

const TICKS_PER_SECOND: f64 = 2000.0;
/// A point further off the table than this share of its side is the camera's mistake.
const MAX_OVERHANG: f64 = 0.02;
/// A table's side that is shorter than this cannot have been given in millimetres, mm.
const MIN_TABLE_SIDE: f64 = 300.0;

pub fn read(root: &JsonNode<'_>, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut tracks = Vec::new();
    if root.find("PathTracking").is_none()
        && let Some(game) = root.find("Match")
    {
        for set in game.get("Sets")?.items()? {
            for entry in set.items_or_empty("Entries")? {
                let id = entry.number_or("PathTrackingId", 0.0)?;
                let has_data =
                    |node: &JsonNode<'_>| node.find("DataSets").is_some_and(|sets| sets.value.get(0).is_some());
                match entry.find("PathTracking").filter(|tracking| id > 0.0 && has_data(tracking)) {
                    Some(tracking) => tracks.push(track(id.to_string(), &tracking, notes)?),
                    None => notes.count("entries passed over for having no tracking", || format!("id {id}")),
                }
            }
        }
    } else {
        tracks.push(track("0".into(), &root.get("PathTracking")?, notes)?);
    }
    tidy(tracks, notes)
}

fn track(id: String, tracking: &JsonNode<'_>, notes: &mut Notes) -> Result<Track> {
    let size = DVec2::new(tracking.number_or("TableWidth", 2840.0)?, tracking.number_or("TableHeight", 1421.0)?);
    if size.min_element() < MIN_TABLE_SIDE {
        return Err(
            tracking.error(format!("{} by {} is not a table; give TableWidth and TableHeight in mm", size.x, size.y))
        );
    }
    let mut balls = Vec::new();
    for set in tracking.get("DataSets")?.items()? {
        let mut ball_track = BallTrack { id: set.get("BallColor")?.name()?, samples: Vec::new() };
        for point in set.get("Coords")?.items()? {
            let t = point.number_at("DeltaT_500us")? / TICKS_PER_SECOND;
            let fraction = point.point()? - 0.5;
            if fraction.abs().max_element() > 0.5 + MAX_OVERHANG {
                notes.count("points dropped for being off the table", || format!("shot {id}, {t} s"));
            } else {
                ball_track.samples.push(Sample::new(t, fraction * size / 1000.0));
            }
        }
        ball_track.samples = without_spikes(&ball_track.samples, |t| {
            notes.count("one-sample jumps dropped", || format!("shot {id}, {t} s"))
        });
        balls.push(ball_track);
    }
    balls.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Track::new(id, balls))
}

/// Drops each point that leaps away and straight back, as when the camera takes one ball for another.
fn without_spikes(samples: &[Sample], mut dropped: impl FnMut(f64)) -> Vec<Sample> {
    /// Further than a ball goes in a frame, out and back, m.
    const MIN_JUMP: f64 = 0.25;
    /// The way back takes no more than a few frames, s.
    const MAX_RETURN_TIME: f64 = 0.15;
    /// A spike is this many times as far from its neighbours as they are from each other.
    const MIN_JUMP_RATIO: f64 = 3.0;
    let is_spike = |index: usize| match samples.get(index.wrapping_sub(1)..index + 2) {
        Some([from, spike, to]) => {
            let jump = spike.position.distance(from.position).min(spike.position.distance(to.position));
            let jumps_far = jump > MIN_JUMP.max(MIN_JUMP_RATIO * from.position.distance(to.position));
            jumps_far && (0.0..MAX_RETURN_TIME).contains(&(to.t - spike.t))
        }
        _ => false,
    };
    let (spikes, kept): (Vec<usize>, Vec<usize>) = (0..samples.len()).partition(|&index| is_spike(index));
    for index in spikes {
        dropped(samples[index].t);
    }
    kept.into_iter().map(|index| samples[index]).collect()
}
