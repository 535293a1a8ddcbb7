//! What is expected of a ball where a window starts, and how surely.

use glam::{DVec2, DVec3};

use super::sightings::{Noise, velocity_at};
use crate::sim::model::{BallState, MotionState};
use crate::track::{BallTrack, movement};

/// Place, velocity and slip, each in x and y, and then side spin as a surface speed. A rolling ball has no slip.
pub const COORDINATES: usize = 7;

/// Whether a coordinate is of the ball's spin, which a camera cannot see.
pub fn is_of_spin(coordinate: usize) -> bool {
    coordinate >= 4
}

pub fn coordinates(state: &BallState, radius: f64) -> [f64; COORDINATES] {
    let BallState { position, velocity, spin } = *state;
    let slip = state.slip(radius);
    [position.x, position.y, velocity.x, velocity.y, slip.x, slip.y, spin.z * radius]
}

/// A state with its coordinates changed by so much.
pub fn shifted(state: &BallState, by: [f64; COORDINATES], radius: f64) -> BallState {
    let [x, y, vx, vy, slip_x, slip_y, side] = by;
    let roll = DVec2::new(vx - slip_x, vy - slip_y);
    BallState {
        position: state.position + DVec3::new(x, y, 0.0),
        velocity: state.velocity + DVec3::new(vx, vy, 0.0),
        spin: state.spin + roll.perp().extend(side) / radius,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Belief {
    expected: BallState,
    /// One standard deviation of each coordinate.
    doubt: [f64; COORDINATES],
}

/// Standard deviations as shares of a ball's speed.
struct Shares {
    velocity: f64,
    slip: f64,
    side: f64,
}

impl Belief {
    fn new(expected: BallState, noise: Noise, shares: Shares) -> Self {
        /// A resting ball's own samples will place it, so its belief is loose.
        const PLACE_IN_ERRORS: f64 = 5.0;
        let place = PLACE_IN_ERRORS * noise.of_place;
        let [velocity, slip, side] =
            [shares.velocity, shares.slip, shares.side].map(|share| share * expected.velocity.length());
        Self { expected, doubt: [place, place, velocity, velocity, slip, slip, side] }
    }

    /// Just after a stroke that was fitted to a few frames.
    pub fn struck(state: BallState, noise: Noise) -> Self {
        Self::new(state, noise, Shares { velocity: 0.05, slip: 0.3, side: 0.3 })
    }

    /// As an earlier window had it.
    pub fn carried(state: BallState, doing: MotionState, noise: Noise) -> Self {
        let slip = if doing == MotionState::Rolling { 0.0 } else { 0.05 };
        Self::new(state, noise, Shares { velocity: 0.02, slip, side: 0.1 })
    }

    /// From the ball's next samples, taken to be rolling. They cannot show its side spin, rad/s.
    pub fn seen(trail: &BallTrack, time: f64, side_spin: f64, noise: Noise, radius: f64) -> Self {
        /// A ball that is next seen later than this is still waiting, s.
        const SOON: f64 = 0.1;
        /// Slower than this is jitter, m/s.
        const CREEP: f64 = 0.03;
        let next = trail.samples.partition_point(|sample| sample.t < time);
        let later = &trail.samples[next..];
        let mut state = BallState::at_rest(trail.at(time).extend(radius));
        if let [first, _, ..] = later
            && first.t - time < SOON
            && (movement::moving(trail).contains(&next) || next == 0)
            && let velocity = velocity_at(later, 1)
            && velocity.length() > CREEP
        {
            state.position = (first.position - velocity * (first.t - time)).extend(radius);
            state.velocity = velocity.extend(0.0);
            state.spin = (velocity.perp() / radius).extend(side_spin);
        }
        Self::new(state, noise, Shares { velocity: 0.3, slip: 0.7, side: 0.7 })
    }

    pub fn is_moving(&self) -> bool {
        self.expected.velocity != DVec3::ZERO
    }

    /// The coordinates that are in doubt.
    pub fn doubtful(&self) -> impl Iterator<Item = usize> {
        (0..COORDINATES).filter(|&coordinate| self.doubt[coordinate] > 0.0)
    }

    /// With errors in standard deviations.
    pub fn state(&self, errors: [f64; COORDINATES], radius: f64) -> BallState {
        shifted(&self.expected, std::array::from_fn(|index| errors[index] * self.doubt[index]), radius)
    }
}
