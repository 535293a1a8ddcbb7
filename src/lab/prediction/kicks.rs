//! How far real balls stray from the laws: a kick at each contact, and a wander while they roll.
//!
//! Each kick and each wander is a few numbers in standard deviations. The sizes are those that predict the measured
//! match best.

use glam::DVec2;

use crate::sim::engine::Disturbance;
use crate::sim::math::random::Random;
use crate::sim::model::BallState;

/// A kick's numbers: velocity along the normal and along the surface, the same two of the roll, and side spin.
pub const KICK: usize = 5;
/// A wander's numbers: velocity along x and y.
pub const WANDER: usize = 2;

// One standard deviation of each part of a kick, as a share of the contact's change in velocity.
const OUTWARD: f64 = 0.004;
const ALONG: f64 = 0.005;
const SURFACE_SPEED: f64 = 0.01;
/// The same of a wander, m/s.
const DRIFT: f64 = 0.0025;

/// Where the numbers come from.
pub trait Source {
    fn next_kick(&mut self, ball: usize) -> [f64; KICK];
    fn wander(&mut self, ball: usize, intervals: usize) -> [f64; WANDER];
}

pub struct Kicks<S> {
    pub source: S,
    pub radius: f64,
}

impl<S: Source> Disturbance for Kicks<S> {
    const INTERVAL: f64 = 0.5;

    fn kick(&mut self, ball: usize, mut state: BallState, normal: DVec2, change: f64) -> BallState {
        let [outward, along, roll_outward, roll_along, side] = self.source.next_kick(ball).map(|size| size * change);
        state.velocity += normal.rotate(DVec2::new(OUTWARD * outward, ALONG * along)).extend(0.0);
        let roll = SURFACE_SPEED * normal.rotate(DVec2::new(roll_outward, roll_along));
        state.spin += roll.perp().extend(SURFACE_SPEED * side) / self.radius;
        state
    }

    fn wander(&mut self, ball: usize, mut state: BallState, intervals: usize) -> BallState {
        let change = DRIFT * DVec2::from(self.source.wander(ball, intervals));
        let change = change.clamp_length_max(0.5 * state.velocity.length());
        state.velocity += change.extend(0.0);
        state.spin += change.perp().extend(0.0) / self.radius;
        state
    }
}

/// Numbers for what has not happened yet.
pub struct Chance(pub Random);

impl Chance {
    /// What to multiply normal numbers by. One real contact in ten is far off its law.
    pub fn heavy_tail(&mut self) -> f64 {
        if self.0.chance(0.1) { 3.0 } else { 1.0 }
    }
}

impl Source for Chance {
    fn next_kick(&mut self, _: usize) -> [f64; KICK] {
        let size = self.heavy_tail();
        std::array::from_fn(|_| size * self.0.normal())
    }

    fn wander(&mut self, _: usize, _: usize) -> [f64; WANDER] {
        std::array::from_fn(|_| self.0.normal())
    }
}
