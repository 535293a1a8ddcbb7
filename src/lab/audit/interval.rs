//! Walks a log from each frame to the next.

use glam::DVec2;

use super::log::Log;
use crate::progress::{Cancelled, Progress};
use crate::sim::model::BallState;
use crate::track::Sample;

/// One ball, from one frame to the next.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub ball: usize,
    pub from: &'a Sample,
    pub to: &'a Sample,
    /// The frames on either side.
    pub earlier: Option<&'a Sample>,
    pub later: Option<&'a Sample>,
}

impl Step<'_> {
    pub fn duration(&self) -> f64 {
        self.to.t - self.from.t
    }

    /// Of its velocity.
    pub fn change(&self) -> DVec2 {
        self.to.planar_velocity() - self.from.planar_velocity()
    }

    /// The greater of its speeds at the two ends.
    pub fn speed(&self) -> f64 {
        self.from.planar_velocity().length().max(self.to.planar_velocity().length())
    }

    /// How far it can have gone.
    pub fn reach(&self) -> f64 {
        self.speed() * self.duration()
    }

    /// Whether the velocity at either end may be wrong.
    pub fn is_blurred(&self) -> bool {
        self.from.is_blurred || self.to.is_blurred
    }

    pub fn is_still(&self) -> bool {
        self.from.state() == self.to.state() && self.from.planar_velocity() == DVec2::ZERO
    }

    /// The changes of velocity in the steps before and after it.
    pub fn neighbouring_changes(&self) -> [Option<DVec2>; 2] {
        [
            self.earlier.map(|earlier| self.from.planar_velocity() - earlier.planar_velocity()),
            self.later.map(|later| later.planar_velocity() - self.to.planar_velocity()),
        ]
    }
}

/// All the balls that are logged at both ends.
pub struct Interval<'a> {
    pub steps: Vec<Step<'a>>,
    /// Whether some ball that may be moving is logged at only one end, or neither.
    pub is_incomplete: bool,
    /// Whether frames are missing before it.
    pub follows_a_gap: bool,
}

/// Visits every interval in which anything changes.
pub fn each<'a>(log: &'a Log, progress: &Progress, mut visit: impl FnMut(&Interval<'a>)) -> Result<(), Cancelled> {
    let mut cursors = vec![0; log.balls.len()];
    let mut interval = Interval { steps: Vec::new(), is_incomplete: false, follows_a_gap: true };
    progress.expect(log.times.len());
    for &[start, end] in log.times.array_windows() {
        progress.advance(1);
        progress.check()?;
        interval.steps.clear();
        interval.is_incomplete = false;
        for (ball, (trail, cursor)) in log.balls.iter().zip(&mut cursors).enumerate() {
            let samples = &trail.samples;
            while samples.get(*cursor + 1).is_some_and(|next| next.t <= start) {
                *cursor += 1;
            }
            match (samples.get(*cursor), samples.get(*cursor + 1)) {
                (Some(from), Some(to)) if from.t == start && to.t == end => {
                    let is_near =
                        |sample: &&Sample| !log.is_a_gap((sample.t - start).abs().min((sample.t - end).abs()));
                    let earlier = cursor.checked_sub(1).map(|index| &samples[index]).filter(is_near);
                    interval.steps.push(Step {
                        ball,
                        from,
                        to,
                        earlier,
                        later: samples.get(*cursor + 2).filter(is_near),
                    });
                }
                (Some(first), _) if first.t > start => interval.is_incomplete |= first.t == end,
                (Some(last), next) => {
                    interval.is_incomplete |=
                        next.is_some_and(|next| next.t == end || last.planar_velocity() != DVec2::ZERO);
                }
                (None, _) => {}
            }
        }
        if log.is_a_gap(end - start) {
            interval.follows_a_gap = true;
        } else if !interval.steps.iter().all(Step::is_still) {
            visit(&interval);
            interval.follows_a_gap = false;
        }
    }
    Ok(())
}

/// When straight paths forwards from the start and backwards from the end come nearest, from the start. Each item is a
/// ball at both ends.
pub fn meeting_time(ends: impl Iterator<Item = [BallState; 2]>, duration: f64) -> f64 {
    let mut lag = 0.0;
    let mut weight = 0.0;
    for [from, to] in ends {
        let change = (from.velocity - to.velocity).truncate();
        lag += change.dot((to.position - to.velocity * duration - from.position).truncate());
        weight += change.length_squared();
    }
    if weight > 0.0 { (lag / weight).clamp(0.0, duration) } else { 0.5 * duration }
}
