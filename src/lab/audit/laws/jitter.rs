//! A ball that has stopped may not go on moving to and fro.

use super::checker::{LawChecker, Violation};
use super::history::Oscillation;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::BallStep;
use crate::sim::math::brief;

/// A ball jitters only if it turns back this many times, which a few bounces do not explain.
const MIN_TURNS: usize = 6;
/// The turns must go on for this long, with no pause as long, s. Without spin they must go on for twice as long.
const MIN_DURATION: f64 = 0.5;
/// A ball that gets this far from where it began is travelling, m.
const MAX_DISTANCE: f64 = 0.01;
/// A lower speed, beyond the log's noise, may be only rounding, m/s.
const MIN_SPEED: f64 = 1e-4;
/// A shorter move, beyond the log's noise, may be only rounding, m.
const MIN_SHIFT: f64 = 2e-5;
/// A speed or a move must also exceed this many times its noise.
const NOISE_FACTOR: f64 = 1.5;
/// A ball this many radii beyond a rail is in a pocket, where it may rattle.
const POCKETED_RADII: f64 = 0.5;
/// Spin can drive a ball into a rail again and again if its surface moves this much faster than twice the ball, m/s.
const MIN_DRIVING_SPIN: f64 = 0.1;
/// A ball can be seen to be stuck only if it should have moved by this many times the noise.
const STUCK_NOISE_FACTOR: f64 = 4.0;
/// A ball is stuck if it moves less than this share of what its velocity says.
const MAX_STUCK_SHARE: f64 = 0.1;

impl LawChecker<'_> {
    pub(super) fn check_jitter(&mut self, step: &BallStep<'_>) {
        let context = self.context;
        let shift = step.to.position - step.from.position;
        let velocity = if step.to.planar_velocity().length() > MIN_SPEED + NOISE_FACTOR * context.noise.velocity(0.0) {
            step.to.planar_velocity()
        } else if step.speed() == 0.0 && shift.length() > MIN_SHIFT + NOISE_FACTOR * context.noise.position {
            shift / step.duration()
        } else {
            return;
        };
        let is_out = self.histories[step.ball].is_out
            || context.table.nearest_rail(step.to.position).1 < -POCKETED_RADII * context.table.radius;
        let is_driven = context.log.has_spin()
            && context.table.radius * step.to.spin.length() > MIN_DRIVING_SPIN + 2.0 * velocity.length();
        let oscillation = &mut self.histories[step.ball].oscillation;
        let t = step.to.t;
        if oscillation.place.distance(step.to.position) > MAX_DISTANCE || is_driven || is_out {
            *oscillation = Oscillation { place: step.to.position, ..Oscillation::default() };
        }
        // If a ball turns an even number of times a frame, it seems to keep its velocity and get nowhere.
        let travel = step.from.planar_velocity().length().min(velocity.length()) * step.duration();
        let is_stuck = travel > MIN_SHIFT + STUCK_NOISE_FACTOR * context.noise.position
            && shift.length() < MAX_STUCK_SHARE * travel;
        let keeps_direction = std::mem::replace(&mut oscillation.velocity, velocity).dot(velocity) >= 0.0;
        if keeps_direction && !is_stuck {
            return;
        }
        if oscillation.turns == 0 || t - oscillation.last_turn > MIN_DURATION {
            *oscillation = Oscillation { first_turn: t, turns: 0, max_speed: 0.0, ..oscillation.clone() };
        }
        oscillation.turns += 1;
        oscillation.last_turn = t;
        oscillation.max_speed = oscillation.max_speed.max(velocity.length());
        let min_duration = if context.log.has_spin() { MIN_DURATION } else { 2.0 * MIN_DURATION };
        if oscillation.turns >= MIN_TURNS && t - oscillation.first_turn >= min_duration && !oscillation.is_reported {
            oscillation.is_reported = true;
            let Oscillation { first_turn, max_speed: size, place, .. } = *oscillation;
            let message = format!(
                "Instead of resting, {} goes to and fro at up to {} m/s. Look for friction that overshoots zero within \
                 a step, or a contact that pushes it in and out.",
                context.ball_name(step.ball),
                brief(size, 3)
            );
            self.report(first_turn, vec![step.ball], place, Violation { kind: FindingKind::Jitter, size, message });
        }
    }
}
