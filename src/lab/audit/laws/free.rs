//! What a ball that touches nothing may not do: jump in position, velocity or spin, or gather energy or slip.

use super::checker::{ENERGY_TOLERANCE, LawChecker, REST_SPEED, Violation};
use super::history::Minima;
use crate::lab::audit::contact_states::BallMotion;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::game_event::GameEventKind;
use crate::lab::audit::interval::BallStep;
use crate::lab::audit::noise::drift;
use crate::sim::math::brief;
use crate::track::Sample;

/// The most that a snap to rolling or to rest may change a velocity or a surface's speed, m/s.
const MAX_SNAP: f64 = 0.15;
/// A jump is this many times the change in the frames beside it.
const JUMP_FACTOR: f64 = 3.0;
/// A snap from sliding to rolling is allowed twice as much in the slip, and in the spin that ends it, m/s.
const MAX_SNAP_SLIP: f64 = 2.0 * MAX_SNAP;

impl LawChecker<'_> {
    pub(super) fn check_free_motion(&mut self, motion: &BallMotion<'_>, motions: &[BallMotion<'_>]) {
        /// Anything within this many radii of a ball's path may have touched it.
        const MARGIN_RADII: f64 = 0.1;
        /// Another ball gets this many radii more, since a contact too faint or tangled to be found would explain much.
        const BALL_MARGIN_RADII: f64 = 0.5;
        let context = self.context;
        let step = &motion.step;
        let margin = step.max_travel() + MARGIN_RADII * context.table.radius + context.noise.position_at(step.speed());
        let is_by_a_ball = motions.iter().filter(|other| other.step.ball != step.ball).any(|other| {
            context.gap(motion, other) < margin + other.step.max_travel() + BALL_MARGIN_RADII * context.table.radius
        });
        let is_by_a_rail = context.table.may_be_by_a_rail(step.from.position, margin);
        let is_by_a_pocket = context.table.may_be_by_a_pocket(step.from.position, step.max_travel());
        let is_alone = !(is_by_a_ball || is_by_a_rail || is_by_a_pocket || step.is_blurred());
        let [earlier_change, _] = step.neighbouring_changes();
        let is_on_the_cloth = !context.may_be_flying(step, step.change())
            && !earlier_change.is_some_and(|change| context.may_be_flying(step, change) && !context.log.has_spin());
        let violation = match self.position_jump(step, is_alone) {
            None if is_alone && is_on_the_cloth => self.velocity_jump(step).or_else(|| self.spin_jump(step)),
            jump => jump,
        };
        if let Some(violation) = violation {
            self.histories[step.ball].minima = None;
            self.report(step.from.t.midpoint(step.to.t), vec![step.ball], step.from.position, violation);
        } else if is_alone && is_on_the_cloth && context.log.has_spin() && !motion.is_hard {
            self.check_growth(step);
        } else {
            self.histories[step.ball].minima = None;
        }
    }

    pub(super) fn position_jump(&self, step: &BallStep<'_>, is_alone: bool) -> Option<Violation> {
        /// A smaller jump, beyond the log's noise, is overlooked, m.
        const TOLERANCE: f64 = 0.002;
        /// A change of velocity at one end of a step shifts a ball by half of it times the step. This is a little more.
        const CHANGE_SHARE: f64 = 0.6;
        /// A solver may go on pushing a ball out for this long after a contact, s, by so many radii a frame.
        const PUSH_OUT_TIME: f64 = 0.2;
        const PUSH_OUT_RADII: f64 = 0.4;
        let context = self.context;
        let size = drift([step.from, step.to]);
        let is_parting = self.histories[step.ball].last_contact.is_some_and(|t| step.from.t - t < PUSH_OUT_TIME);
        let explained = if is_parting { PUSH_OUT_RADII * context.table.radius } else { TOLERANCE }
            + 2.0 * context.noise.position_at(step.speed())
            + CHANGE_SHARE * step.change().length() * step.duration();
        // Engines push a ball out of what it has sunk into, but not by its own radius.
        let is_a_jump = if is_alone {
            size > explained
        } else {
            context.excess_travel(step) > context.table.radius && !step.is_blurred()
        };
        is_a_jump.then(|| Violation {
            kind: FindingKind::PositionJump,
            size,
            message: format!(
                "In one frame {} moves {} m more than its velocity says. Look for code that sets its position \
                 directly, or a step that is skipped or taken twice.",
                context.ball_name(step.ball),
                brief(size, 3)
            ),
        })
    }

    /// Whether friction at the cloth could have made a step's change, however sudden it is, as in a landing.
    fn is_cloth_friction(&self, step: &BallStep<'_>, change: f64) -> bool {
        /// The cloth leaves the velocity once rolling as it was, so that may change by only this share of `change`.
        const MAX_ROLLING_SHARE: f64 = 0.2;
        let context = self.context;
        let [before, after] = [step.from, step.to].map(|sample| sample.state().slip(context.table.radius).length());
        let rolling_change = context.once_rolling(&step.from.state()).distance(context.once_rolling(&step.to.state()));
        // An engine may also set the spin to that of rolling, or move it part of the way there, and leave the velocity.
        let only_ends_slip = change < before - after && step.change().length() < context.max_free_change(step);
        context.log.has_spin() && after < before && (rolling_change < MAX_ROLLING_SHARE * change || only_ends_slip)
    }

    /// Whether a ball may be landing. With neither spin nor height, the only sign is that it has not slowed for a
    /// while.
    fn may_be_landing(&self, step: &BallStep<'_>) -> bool {
        /// How far back to look for slowing: longer than any engine's step, s.
        const LOOKBACK: f64 = 0.03;
        /// A ball that slows by less than this share of the rolling resistance is not on the cloth.
        const MAX_SLOWING_SHARE: f64 = 0.5;
        let context = self.context;
        let samples = &context.log.balls[step.ball].samples;
        let Some(start) = samples[..samples.partition_point(|sample| sample.t <= step.from.t - LOOKBACK)].last() else {
            return false;
        };
        let slowing = start.planar_velocity().distance(step.from.planar_velocity()) / (step.from.t - start.t);
        let is_unslowed = slowing < MAX_SLOWING_SHARE * context.cloth.rolling_deceleration()
            && step.from.planar_velocity().length() > REST_SPEED;
        is_unslowed && !context.log.has_spin() && !context.log.has_height
    }

    fn velocity_jump(&mut self, step: &BallStep<'_>) -> Option<Violation> {
        /// A cloth does this much in one step of a coarse engine, m/s.
        const MIN_JUMP: f64 = 0.08;
        /// A ball slower than this has been stopped, and is not merely slow, m/s.
        const STOPPED_SPEED: f64 = 0.1 * REST_SPEED;
        let context = self.context;
        let size = step.change().length();
        let beside = step.neighbouring_changes().map(|change| {
            change.map_or(context.cloth.sliding_deceleration() * step.duration(), |change| change.length())
        });
        let has_stopped = step.to.planar_velocity().length() < STOPPED_SPEED;
        if size < 2.0 * context.noise.velocity(step.speed()) + JUMP_FACTOR * beside[0].max(beside[1]) {
            return None;
        }
        if size < MAX_SNAP && (has_stopped || context.stops_sliding(step)) {
            self.record_event(GameEventKind::Snap, step);
            return None;
        }
        // If only one ball is logged, it may have met another.
        let may_be_unlogged_ball = context.log.balls.len() == 1
            && step.to.planar_velocity().length() < step.from.planar_velocity().length()
            && !has_stopped;
        let remedy = if has_stopped {
            "Look for a threshold of rest that is too high."
        } else {
            "Look for a collision with something that is not there, such as a potted ball, or code that sets its \
             velocity."
        };
        let is_explained = self.is_cloth_friction(step, size) || self.may_be_landing(step) || may_be_unlogged_ball;
        (size > MIN_JUMP + context.derivation_error(step.speed()) && !is_explained).then(|| Violation {
            kind: FindingKind::VelocityJump,
            size,
            message: format!(
                "With nothing near it, the velocity of {} jumps by {} m/s. {remedy}",
                context.ball_name(step.ball),
                brief(size, 3)
            ),
        })
    }

    fn spin_jump(&mut self, step: &BallStep<'_>) -> Option<Violation> {
        /// The cloth's friction changes only the roll, so it is not the cause if more than this share is side spin.
        const MAX_SIDE_SHARE: f64 = 0.5;
        /// A smaller change of the surface's speed is not even a snap, m/s.
        const MIN_CHANGE: f64 = 0.01;
        let context = self.context;
        let change = |from: &Sample, to: &Sample| context.table.radius * from.spin.distance(to.spin);
        let size = change(step.from, step.to);
        let usual = 2.5 * context.cloth.sliding_deceleration() * step.duration();
        let beside =
            [step.earlier.map(|earlier| change(earlier, step.from)), step.later.map(|later| change(step.to, later))];
        let beside = beside.into_iter().map(|change| change.unwrap_or(usual)).fold(0.0, f64::max);
        let is_mostly_roll = context.table.radius * (step.to.spin.z - step.from.spin.z).abs() < MAX_SIDE_SHARE * size;
        let is_cloth_friction = is_mostly_roll && self.is_cloth_friction(step, size / 2.5);
        if size < MIN_CHANGE + JUMP_FACTOR * beside + 2.0 * context.table.radius * context.noise.spin
            || is_cloth_friction
        {
            return None;
        }
        // Many engines end all spin when a ball stops.
        if step.to.state().is_still() || (size < MAX_SNAP_SLIP && context.stops_sliding(step)) {
            self.record_event(GameEventKind::Snap, step);
            return None;
        }
        let spin_change = size / context.table.radius;
        (size > MAX_SNAP).then(|| Violation {
            kind: FindingKind::SpinJump,
            size: spin_change,
            message: format!(
                "With nothing near it, the spin of {} jumps by {} rad/s. Look for code that sets or clamps the spin \
                 directly, such as at the change from sliding to rolling.",
                context.ball_name(step.ball),
                brief(spin_change, 3)
            ),
        })
    }

    /// Checks that a free ball's energy, slip and side spin have not grown from their lowest values.
    fn check_growth(&mut self, step: &BallStep<'_>) {
        /// A free ball's energy may reach this many times its lowest, as a coarse step's error.
        const MAX_ENERGY_RATIO: f64 = 1.03;
        let context = self.context;
        let radius = context.table.radius;
        let minima_of = |sample: &Sample| Minima {
            energy: context.energy(&sample.state()),
            slip: sample.state().slip(radius).length(),
            side: radius * sample.spin.z.abs(),
            t: sample.t,
            is_reported: false,
        };
        let now = minima_of(step.to);
        let minima = self.histories[step.ball].minima.unwrap_or_else(|| minima_of(step.from));
        let error = 2.0 * context.surface_noise(step.speed());
        let growth = (now.slip - minima.slip).max(now.side - minima.side);
        let gain = 100.0 * (now.energy / minima.energy - 1.0);
        // A snap to rolling may add a little energy.
        let snap_energy = if context.stops_sliding(step) { now.energy } else { 0.0 };
        let name = || context.ball_name(step.ball);
        let violation = if growth > MAX_SNAP_SLIP + error {
            let message = format!(
                "The cloth makes {} slip faster, by {} m/s so far. Look at the sign of its friction and of that \
                 friction's torque: both must oppose the slip, v + ω × r.",
                name(),
                brief(growth, 3)
            );
            Some(Violation { kind: FindingKind::Friction, size: growth, message })
        } else if now.energy
            > MAX_ENERGY_RATIO * minima.energy.max(snap_energy) + error * step.speed() + ENERGY_TOLERANCE
        {
            let message = format!(
                "With nothing near it, {} gains {} % in energy. Look at the signs of the cloth's forces, and at \
                 whether a step overshoots the end of sliding.",
                name(),
                brief(gain, 3)
            );
            Some(Violation { kind: FindingKind::EnergyGain, size: gain, message })
        } else {
            None
        };
        let is_lowest =
            now.energy <= minima.energy && now.slip <= minima.slip + error && now.side <= minima.side + error;
        self.histories[step.ball].minima = Some(Minima {
            energy: minima.energy.min(now.energy).max(snap_energy),
            slip: minima.slip.min(now.slip),
            side: minima.side.min(now.side),
            t: if is_lowest { now.t } else { minima.t },
            is_reported: minima.is_reported || violation.is_some(),
        });
        if let Some(violation) = violation
            && !minima.is_reported
        {
            self.report(minima.t, vec![step.ball], step.from.position, violation);
        }
    }
}
