//! Keeps an estimate within what a real ball can do.
//!
//! A fit can explain an odd sample with a wild spin, which no camera contradicts. And at the lip of a pocket the end of
//! a window jumps with its unknowns, so the slopes that give its error mean nothing there.

use nalgebra::DMatrix;

use super::belief::COORDINATES;
use crate::sim::model::BallState;
use crate::track::Track;
use crate::track::speeds::{MAX_BALL_SPEED, speeds};

/// The greatest speed of a ball's centre, and of its surface, m/s.
#[derive(Clone, Copy)]
pub struct SpeedLimit(f64);

impl SpeedLimit {
    pub fn of(track: &Track) -> Self {
        /// A tip at 0.7 radii gives the ball's surface this many times the ball's speed.
        const MAX_SURFACE_SPEED_RATIO: f64 = 1.75;
        /// An allowance for the speed that was lost before a camera saw it, m/s.
        const ALLOWANCE: f64 = 1.0;
        let fastest = track.balls.iter().flat_map(speeds).map(|[_, speed]| speed).fold(0.0, f64::max);
        Self((MAX_SURFACE_SPEED_RATIO * fastest + ALLOWANCE).min(MAX_BALL_SPEED))
    }

    pub fn applied_to(self, state: BallState, radius: f64) -> BallState {
        let velocity = state.velocity.clamp_length_max(self.0);
        BallState { velocity, spin: state.spin.clamp_length_max(self.0 / radius), ..state }
    }

    /// Shrinks each row of an error factor that gives its coordinate a larger error than it can have.
    pub fn bound_errors(self, factor: &mut DMatrix<f64>, balls: usize) {
        /// A ball that was followed is not further out than this, m.
        const MAX_POSITION_SIGMA: f64 = 0.05;
        /// The largest sigma of a speed, as a share of the limit, so that four standard deviations stay within it.
        const SHARE_OF_SPEED: f64 = 0.25;
        for (index, mut row) in factor.row_iter_mut().take(COORDINATES * balls).enumerate() {
            let max_sigma = if index % COORDINATES < 2 { MAX_POSITION_SIGMA } else { SHARE_OF_SPEED * self.0 };
            let sigma = row.norm();
            if sigma > max_sigma {
                row *= max_sigma / sigma;
            }
        }
    }
}
