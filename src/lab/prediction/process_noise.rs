//! Process noise: how far real balls stray from the laws, at each contact and while they roll.
//!
//! Each draw of noise is a few numbers in standard deviations. The sigmas are those that predict the measured match
//! best.

use glam::DVec2;

use crate::sim::engine::Disturbance;
use crate::sim::math::random::Random;
use crate::sim::model::BallState;

/// A contact's noise: velocity along the normal and along the surface, the same two of the roll, and side spin.
pub const CONTACT_NOISE_LEN: usize = 5;
/// A rolling ball's noise: velocity along x and y.
pub const ROLLING_NOISE_LEN: usize = 2;

// One standard deviation of each part of a contact's noise, as a share of the contact's change in velocity.
const NORMAL_SIGMA: f64 = 0.004;
const TANGENT_SIGMA: f64 = 0.005;
const SURFACE_SPEED_SIGMA: f64 = 0.01;
/// One standard deviation of a rolling ball's change in velocity in each interval, m/s.
const ROLLING_SIGMA: f64 = 0.0025;

/// Supplies the noise, in standard deviations: a fit's unknowns for the past, and random numbers for the future.
pub trait NoiseSource {
    fn at_next_contact(&mut self, ball: usize) -> [f64; CONTACT_NOISE_LEN];
    fn while_rolling(&mut self, ball: usize, intervals: usize) -> [f64; ROLLING_NOISE_LEN];
}

pub struct ProcessNoise<S> {
    pub source: S,
    pub radius: f64,
}

impl<S: NoiseSource> Disturbance for ProcessNoise<S> {
    const INTERVAL: f64 = 0.5;

    fn after_contact(&mut self, ball: usize, mut state: BallState, normal: DVec2, change: f64) -> BallState {
        let [outward, along, roll_outward, roll_along, side] =
            self.source.at_next_contact(ball).map(|size| size * change);
        state.velocity += normal.rotate(DVec2::new(NORMAL_SIGMA * outward, TANGENT_SIGMA * along)).extend(0.0);
        let roll = SURFACE_SPEED_SIGMA * normal.rotate(DVec2::new(roll_outward, roll_along));
        state.spin += roll.perp().extend(SURFACE_SPEED_SIGMA * side) / self.radius;
        state
    }

    fn while_rolling(&mut self, ball: usize, mut state: BallState, intervals: usize) -> BallState {
        /// Noise may change a ball's velocity by this share of its speed, so that it never turns a slow ball back.
        const MAX_SHARE_OF_SPEED: f64 = 0.5;
        let change = ROLLING_SIGMA * DVec2::from(self.source.while_rolling(ball, intervals));
        let change = change.clamp_length_max(MAX_SHARE_OF_SPEED * state.velocity.length());
        state.velocity += change.extend(0.0);
        state.spin += change.perp().extend(0.0) / self.radius;
        state
    }
}

/// A factor for normal numbers that gives them a heavy tail. One real contact in ten is far off its law.
pub fn heavy_tail(random: &mut Random) -> f64 {
    const OUTLIER_PROBABILITY: f64 = 0.1;
    const OUTLIER_SCALE: f64 = 3.0;
    if random.chance(OUTLIER_PROBABILITY) { OUTLIER_SCALE } else { 1.0 }
}

impl NoiseSource for Random {
    fn at_next_contact(&mut self, _: usize) -> [f64; CONTACT_NOISE_LEN] {
        let size = heavy_tail(self);
        std::array::from_fn(|_| size * self.normal())
    }

    fn while_rolling(&mut self, _: usize, _: usize) -> [f64; ROLLING_NOISE_LEN] {
        std::array::from_fn(|_| self.normal())
    }
}
