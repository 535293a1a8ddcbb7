//! myWebsport's camera tracks: one shot, or a match. Places are fractions of the table's sides, from a corner.

use glam::DVec2;

use super::tree::Node;
use crate::error::Result;
use crate::formats::Notes;
use crate::formats::tracks::tidy;
use crate::track::{BallTrack, Sample, Track};

const TICKS_A_SECOND: f64 = 2000.0;
/// A point further off the table than this share of its side is the camera's mistake.
const OVERHANG: f64 = 0.02;

pub fn read(root: &Node<'_>, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut tracks = Vec::new();
    if root.find("PathTracking").is_none()
        && let Some(game) = root.find("Match")
    {
        for set in game.get("Sets")?.items()? {
            for entry in set.find("Entries").map(|entries| entries.items()).transpose()?.unwrap_or_default() {
                let id = entry.number_or("PathTrackingId", 0.0)?;
                let has_data = |node: &Node<'_>| node.find("DataSets").is_some_and(|sets| sets.value.get(0).is_some());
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

fn track(id: String, tracking: &Node<'_>, notes: &mut Notes) -> Result<Track> {
    let size = DVec2::new(tracking.number_or("TableWidth", 2840.0)?, tracking.number_or("TableHeight", 1421.0)?);
    if size.min_element() < 300.0 {
        return Err(
            tracking.fail(format!("{} by {} is not a table; give TableWidth and TableHeight in mm", size.x, size.y))
        );
    }
    let mut balls = Vec::new();
    for set in tracking.get("DataSets")?.items()? {
        let mut trail = BallTrack { id: set.get("BallColor")?.name()?, samples: Vec::new() };
        for point in set.get("Coords")?.items()? {
            let t = point.number_at("DeltaT_500us")? / TICKS_A_SECOND;
            let share = point.point()? - 0.5;
            if share.abs().max_element() > 0.5 + OVERHANG {
                notes.count("points dropped for being off the table", || format!("shot {id}, {t} s"));
            } else {
                trail.samples.push(Sample::new(t, share * size / 1000.0));
            }
        }
        trail.samples =
            without_spikes(&trail.samples, |t| notes.count("one-sample jumps dropped", || format!("shot {id}, {t} s")));
        balls.push(trail);
    }
    balls.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Track::new(id, balls))
}

/// Drops each point that leaps away and straight back, as when the camera takes one ball for another.
fn without_spikes(samples: &[Sample], mut dropped: impl FnMut(f64)) -> Vec<Sample> {
    /// Further than a ball goes in a frame, out and back, m.
    const LEAP: f64 = 0.25;
    /// The trip takes no more than a few frames, s.
    const BRIEF: f64 = 0.15;
    let is_spike = |index: usize| match samples.get(index.wrapping_sub(1)..index + 2) {
        Some([from, spike, to]) => {
            let reach = spike.position.distance(from.position).min(spike.position.distance(to.position));
            reach > LEAP.max(3.0 * from.position.distance(to.position)) && (0.0..BRIEF).contains(&(to.t - spike.t))
        }
        _ => false,
    };
    let (spikes, kept): (Vec<usize>, Vec<usize>) = (0..samples.len()).partition(|&index| is_spike(index));
    for index in spikes {
        dropped(samples[index].t);
    }
    kept.into_iter().map(|index| samples[index]).collect()
}
