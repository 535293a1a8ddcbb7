//! Where a ball turns back at a rail: from its positions alone, or more exactly from its velocities.

use glam::DVec2;

use super::{BallTrack, Sample};
use crate::sim::model::Params;

/// The directions into the four rails.
pub const OUTWARD: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
/// A ball must come and go by this much for its turn to be more than a camera's noise, m.
const MIN_EXCURSION: f64 = 0.015;
/// A fast ball may be this far from a rail in the frame nearest its turn, m.
const MAX_RAIL_GAP: f64 = 0.05;

/// A ball's motion towards a rail between two samples with velocities, taken to be a straight line in and another out.
pub struct RailTurn {
    /// The speed towards the rail at the first sample, m/s.
    pub speed_before: f64,
    /// The speed towards the rail at the second sample, m/s. It is negative if the ball rebounds.
    pub speed_after: f64,
    /// When the two lines meet, from the first sample, s. If no rail turned the ball, it may be long before or after.
    pub time: f64,
}

impl RailTurn {
    pub fn between(from: &Sample, to: &Sample, outward: DVec2) -> Self {
        let [speed_before, speed_after] = [from, to].map(|sample| outward.dot(sample.planar_velocity()));
        let moved = outward.dot(to.position - from.position);
        let time = (moved - speed_after * (to.t - from.t)) / (speed_before - speed_after);
        Self { speed_before, speed_after, time }
    }
}

/// The indices of the samples at which a ball that was going `outward` turns back. It needs no velocities.
pub fn reversals(ball_track: &BallTrack, outward: DVec2) -> Vec<usize> {
    let reach = |index: usize| ball_track.samples[index].position.dot(outward);
    let mut found = Vec::new();
    let mut start = 0;
    let mut apex = 0;
    for index in 0..ball_track.samples.len() {
        let has_turned = reach(apex) > reach(index) + MIN_EXCURSION && reach(apex) > reach(start) + MIN_EXCURSION;
        if has_turned {
            found.push(apex);
        }
        if has_turned || reach(index) < reach(start) {
            start = index;
            apex = index;
        } else if reach(index) > reach(apex) {
            apex = index;
        }
    }
    found
}

/// The [`reversals`] that are at the rails of a known table, in order, each with the direction into its rail.
pub fn at_rails(ball_track: &BallTrack, params: &Params) -> Vec<(usize, DVec2)> {
    let mut found = Vec::new();
    for outward in OUTWARD {
        let gap = |index: usize| params.room().dot(outward.abs()) - ball_track.samples[index].position.dot(outward);
        let at_this_rail = reversals(ball_track, outward).into_iter().filter(|&index| gap(index) < MAX_RAIL_GAP);
        found.extend(at_this_rail.map(|index| (index, outward)));
    }
    found.sort_by_key(|(index, _)| *index);
    found
}
