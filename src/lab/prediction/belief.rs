//! What is expected of a ball where a window starts, and how surely.

use glam::{DVec2, DVec3};

use super::observations::{MeasurementNoise, velocity_at};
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

/// A state with its coordinates shifted by `change`.
pub fn shifted(state: &BallState, change: [f64; COORDINATES], radius: f64) -> BallState {
    let [x, y, vx, vy, slip_x, slip_y, side] = change;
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
    sigma: [f64; COORDINATES],
}

/// Standard deviations as shares of a ball's speed.
struct RelativeSigmas {
    velocity: f64,
    slip: f64,
    side: f64,
}

impl Belief {
    fn new(expected: BallState, noise: MeasurementNoise, relative: RelativeSigmas) -> Self {
        /// A resting ball's own samples will place it, so its belief is loose: this many of the camera's errors.
        const POSITION_SIGMA_FACTOR: f64 = 5.0;
        let place = POSITION_SIGMA_FACTOR * noise.position_sigma;
        let [velocity, slip, side] =
            [relative.velocity, relative.slip, relative.side].map(|share| share * expected.velocity.length());
        Self { expected, sigma: [place, place, velocity, velocity, slip, slip, side] }
    }

    /// A ball just after a stroke that was fitted to a few frames.
    pub fn from_stroke(state: BallState, noise: MeasurementNoise) -> Self {
        Self::new(state, noise, RelativeSigmas { velocity: 0.05, slip: 0.3, side: 0.3 })
    }

    /// A ball as an earlier window had it.
    pub fn carried(state: BallState, motion: MotionState, noise: MeasurementNoise) -> Self {
        let slip = if motion == MotionState::Rolling { 0.0 } else { 0.05 };
        Self::new(state, noise, RelativeSigmas { velocity: 0.02, slip, side: 0.1 })
    }

    /// A ball as its next samples show it, taken to be rolling. They cannot show `side_spin`, rad/s.
    pub fn from_samples(
        ball_track: &BallTrack,
        time: f64,
        side_spin: f64,
        noise: MeasurementNoise,
        radius: f64,
    ) -> Self {
        /// A ball that is next seen later than this is still waiting, s.
        const MAX_SAMPLE_DELAY: f64 = 0.1;
        /// Slower than this is jitter, m/s.
        const MIN_MOVING_SPEED: f64 = 0.03;
        let next = ball_track.samples.partition_point(|sample| sample.t < time);
        let later = &ball_track.samples[next..];
        let mut state = BallState::at_rest(ball_track.at(time).extend(radius));
        if let [first, _, ..] = later
            && first.t - time < MAX_SAMPLE_DELAY
            && (movement::moving(ball_track).contains(&next) || next == 0)
            && let velocity = velocity_at(later, 1)
            && velocity.length() > MIN_MOVING_SPEED
        {
            state.position = (first.position - velocity * (first.t - time)).extend(radius);
            state.velocity = velocity.extend(0.0);
            state.spin = (velocity.perp() / radius).extend(side_spin);
        }
        Self::new(state, noise, RelativeSigmas { velocity: 0.3, slip: 0.7, side: 0.7 })
    }

    pub fn is_moving(&self) -> bool {
        self.expected.velocity != DVec3::ZERO
    }

    /// The coordinates that are uncertain.
    pub fn uncertain_coordinates(&self) -> impl Iterator<Item = usize> {
        (0..COORDINATES).filter(|&coordinate| self.sigma[coordinate] > 0.0)
    }

    /// The expected state, shifted by `errors` in standard deviations.
    pub fn state(&self, errors: [f64; COORDINATES], radius: f64) -> BallState {
        shifted(&self.expected, std::array::from_fn(|index| errors[index] * self.sigma[index]), radius)
    }
}
