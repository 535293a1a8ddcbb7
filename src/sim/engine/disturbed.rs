//! A run in which balls are pushed off their laws, as real ones are. It serves estimation, and is never recorded.

use glam::DVec2;

use super::Simulator;
use crate::progress::CancelToken;
use crate::sim::model::{BallState, MotionState, Scene};
use crate::sim::run::{EventKind, Run};

/// Says how a ball goes on, given how the laws would have it.
pub trait Disturbance {
    /// Seconds between one call of `while_rolling` and the next.
    const INTERVAL: f64;

    /// Adds process noise after a contact, which has changed the ball's velocity by `change` m/s along `normal`.
    fn after_contact(&mut self, ball: usize, state: BallState, normal: DVec2, change: f64) -> BallState;

    /// Adds process noise to a ball that is rolling after so many intervals.
    fn while_rolling(&mut self, ball: usize, state: BallState, intervals: usize) -> BallState;
}

impl Simulator {
    /// The first seconds of a scene under the exact solver. No invariant is checked, and it may be slightly invalid.
    pub(crate) fn disturbed<D: Disturbance>(&mut self, scene: &Scene, seconds: f64, disturbance: &mut D) -> &Run {
        let Self { world, scratch, .. } = self;
        world.segment_limit = super::MAX_TRIAL_SEGMENTS_PER_BALL * scene.balls.len();
        world.cancel = CancelToken::default();
        world.load(scene);
        let mut intervals = 1;
        while world.halt_reason().is_none() {
            let next = world.next_time();
            let tick = intervals as f64 * D::INTERVAL;
            if next == f64::INFINITY {
                break;
            } else if next.min(tick) > seconds {
                world.advance(seconds);
                break;
            } else if tick < next {
                world.advance(tick);
                for ball in 0..scene.balls.len() {
                    if world.segment(ball).state() == MotionState::Rolling {
                        world.launch(ball, disturbance.while_rolling(ball, world.state(ball), intervals));
                    }
                }
                intervals += 1;
                continue;
            }
            let first_new_event = world.run.events.len();
            world.advance(next);
            world.resolve(scratch);
            for index in first_new_event..world.run.events.len() {
                let event = world.run.events[index];
                if event.kind == EventKind::Ball || event.kind.is_rail() {
                    for (ball, sign) in event.balls().zip([1.0, -1.0]) {
                        let normal = sign * event.normal.truncate().normalize_or_zero();
                        let change = event.normal_impulse / world.run.bodies[ball].mass;
                        world.launch(ball, disturbance.after_contact(ball, world.state(ball), normal, change));
                    }
                }
            }
        }
        world.run.duration = world.now;
        &world.run
    }
}
