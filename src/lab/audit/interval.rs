//! Walks a log from each frame to the next.

use glam::DVec2;

use super::log::Log;
use crate::progress::{Cancelled, Progress};
use crate::sim::model::BallState;
use crate::track::Sample;

/// One ball, from one frame to the next.
#[derive(Clone, Copy)]
pub struct BallStep<'a> {
    pub ball: usize,
    pub from: &'a Sample,
    pub to: &'a Sample,
    /// The frames on either side.
    pub earlier: Option<&'a Sample>,
    pub later: Option<&'a Sample>,
}

impl BallStep<'_> {
    pub fn duration(&self) -> f64 {
        self.to.t - self.from.t
    }

    /// The change of the ball's velocity in the plane.
    pub fn change(&self) -> DVec2 {
        self.to.planar_velocity() - self.from.planar_velocity()
    }

    /// The greater of the ball's speeds at the two ends.
    pub fn speed(&self) -> f64 {
        self.from.planar_velocity().length().max(self.to.planar_velocity().length())
    }

    /// The furthest that the ball can have gone, m.
    pub fn max_travel(&self) -> f64 {
        self.speed() * self.duration()
    }

    /// Whether the velocity at either end may be wrong.
    pub fn is_blurred(&self) -> bool {
        self.from.is_blurred || self.to.is_blurred
    }

    pub fn is_still(&self) -> bool {
        self.from.state() == self.to.state() && self.from.planar_velocity() == DVec2::ZERO
    }

    /// The changes of velocity in the steps before and after this one.
    pub fn neighbouring_changes(&self) -> [Option<DVec2>; 2] {
        [
            self.earlier.map(|earlier| self.from.planar_velocity() - earlier.planar_velocity()),
            self.later.map(|later| later.planar_velocity() - self.to.planar_velocity()),
        ]
    }
}

/// The time between two successive frames, with a step for each ball that is logged at both.
pub struct FrameInterval<'a> {
    pub steps: Vec<BallStep<'a>>,
    /// Whether some ball that may be moving is logged at only one end, or neither.
    pub is_incomplete: bool,
    /// Whether frames are missing before this interval.
    pub follows_a_gap: bool,
}

/// Visits every interval in which anything changes.
pub fn for_each<'a>(
    log: &'a Log,
    progress: &Progress,
    mut visit: impl FnMut(&FrameInterval<'a>),
) -> Result<(), Cancelled> {
    let mut cursors = vec![0; log.balls.len()];
    let mut interval = FrameInterval { steps: Vec::new(), is_incomplete: false, follows_a_gap: true };
    progress.start(log.times.len());
    for &[start, end] in log.times.array_windows() {
        progress.advance(1);
        progress.check()?;
        interval.steps.clear();
        interval.is_incomplete = false;
        for (ball, (ball_track, cursor)) in log.balls.iter().zip(&mut cursors).enumerate() {
            let samples = &ball_track.samples;
            while samples.get(*cursor + 1).is_some_and(|next| next.t <= start) {
                *cursor += 1;
            }
            match (samples.get(*cursor), samples.get(*cursor + 1)) {
                (Some(from), Some(to)) if from.t == start && to.t == end => {
                    let is_near =
                        |sample: &&Sample| !log.is_a_gap((sample.t - start).abs().min((sample.t - end).abs()));
                    let earlier = cursor.checked_sub(1).map(|index| &samples[index]).filter(is_near);
                    interval.steps.push(BallStep {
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
        } else if !interval.steps.iter().all(BallStep::is_still) {
            visit(&interval);
            interval.follows_a_gap = false;
        }
    }
    Ok(())
}

/// The time after a step's start at which straight paths forwards from its start and backwards from its end come
/// nearest, s. Each item is one ball's states at the two ends.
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
