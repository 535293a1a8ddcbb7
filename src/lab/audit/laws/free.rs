//! What a ball that touches nothing may not do: jump in position, velocity or spin, or gather energy or slip.

use super::checker::{AT_REST, LawChecker, Violation};
use super::history::Lows;
use crate::lab::audit::contacts::Move;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::game_event::GameEventKind;
use crate::lab::audit::interval::Step;
use crate::lab::audit::noise::drift;
use crate::sim::math::brief;
use crate::track::Sample;

/// The most that a snap to rolling or to rest may change a velocity or a surface's speed, m/s.
const SNAP: f64 = 0.15;
/// A jump is this many times the change in the frames beside it.
const ABRUPT: f64 = 3.0;

impl LawChecker<'_> {
    pub(super) fn judge_free_motion(&mut self, moved: &Move<'_>, moves: &[Move<'_>]) {
        let by = self.by;
        let step = &moved.step;
        let margin = step.reach() + 0.1 * by.table.radius + by.noise.place(step.speed());
        // A contact too faint or too tangled to be made out would explain a great deal.
        let is_by_a_ball = moves.iter().any(|other| {
            other.step.ball != step.ball && by.gap(moved, other) < margin + other.step.reach() + 0.5 * by.table.radius
        });
        let is_by_a_rail = by.table.may_be_by_a_rail(step.from.position, margin);
        let is_by_a_pocket = by.table.may_have_pockets && by.table.is_by_a_pocket(step.from.position, step.reach());
        let is_alone = !(is_by_a_ball || is_by_a_rail || is_by_a_pocket) && !step.is_blurred();
        let [earlier_change, _] = step.neighbouring_changes();
        let is_on_the_cloth = !by.may_be_flying(step, step.change())
            && !earlier_change.is_some_and(|change| by.may_be_flying(step, change) && !by.log.has_spin);
        let violation = match self.position_jump(step, is_alone) {
            None if is_alone && is_on_the_cloth => self.velocity_jump(step).or_else(|| self.spin_jump(step)),
            jump => jump,
        };
        if let Some(violation) = violation {
            self.watches[step.ball].lows = None;
            self.report(step.from.t.midpoint(step.to.t), vec![step.ball], step.from.position, violation);
        } else if is_alone && is_on_the_cloth && by.log.has_spin && !moved.is_hard {
            self.watch_growth(step);
        } else {
            self.watches[step.ball].lows = None;
        }
    }

    pub(super) fn position_jump(&self, step: &Step<'_>, is_alone: bool) -> Option<Violation> {
        let by = self.by;
        let size = drift([step.from, step.to]);
        let explained = 0.002 + 2.0 * by.noise.place(step.speed()) + 0.6 * step.change().length() * step.duration();
        // Engines push a ball out of what it has sunk into, but not by its own radius.
        let is_a_jump = if is_alone { size > explained } else { by.leap(step) > by.table.radius && !step.is_blurred() };
        is_a_jump.then(|| Violation {
            kind: FindingKind::PositionJump,
            size,
            message: format!(
                "In one frame {} moves {} m more than its velocity says. Look for code that sets its position \
                 directly, or a step that is skipped or taken twice.",
                by.name(step.ball),
                brief(size, 3)
            ),
        })
    }

    /// Whether friction at the cloth could have made a step's change, however sudden it is, as in a landing.
    fn is_the_cloths(&self, step: &Step<'_>, change: f64) -> bool {
        let by = self.by;
        let [before, after] = [step.from, step.to].map(|sample| sample.state().slip(by.table.radius).length());
        by.log.has_spin
            && by.once_rolling(&step.from.state()).distance(by.once_rolling(&step.to.state())) < 0.2 * change
            && after < before
    }

    /// With neither spin nor height, the only sign of a landing is that the cloth has not slowed the ball for a while.
    fn may_be_landing(&self, step: &Step<'_>) -> bool {
        /// Longer than any engine's step, s.
        const A_WHILE: f64 = 0.03;
        let by = self.by;
        let samples = &by.log.balls[step.ball].samples;
        let Some(start) = samples[..samples.partition_point(|sample| sample.t <= step.from.t - A_WHILE)].last() else {
            return false;
        };
        let slowing = start.planar_velocity().distance(step.from.planar_velocity()) / (step.from.t - start.t);
        let is_unslowed = slowing < 0.5 * by.cloth.rolling() && step.from.planar_velocity().length() > AT_REST;
        is_unslowed && !by.log.has_spin && !by.log.has_height
    }

    fn velocity_jump(&mut self, step: &Step<'_>) -> Option<Violation> {
        /// A cloth does this much in one step of a coarse engine, m/s.
        const LEAST: f64 = 0.08;
        let by = self.by;
        let size = step.change().length();
        let beside = step
            .neighbouring_changes()
            .map(|change| change.map_or(by.cloth.sliding() * step.duration(), |change| change.length()));
        let has_stopped = step.to.planar_velocity().length() < 0.1 * AT_REST;
        let has_gripped =
            by.log.has_spin && by.cloth.is_sliding(&step.from.state()) && !by.cloth.is_sliding(&step.to.state());
        if size < 2.0 * by.noise.velocity(step.speed()) + ABRUPT * beside[0].max(beside[1]) {
            return None;
        }
        if size < SNAP && (has_stopped || has_gripped) {
            self.note(GameEventKind::Snap, step);
            return None;
        }
        let may_be_unlogged = by.log.balls.len() == 1
            && step.to.planar_velocity().length() < step.from.planar_velocity().length()
            && !has_stopped;
        let remedy = if has_stopped {
            "Look for a threshold of rest that is too high."
        } else {
            "Look for a collision with something that is not there, such as a potted ball, or code that sets its \
             velocity."
        };
        let is_explained = self.is_the_cloths(step, size) || self.may_be_landing(step) || may_be_unlogged;
        (size > LEAST + by.blur(step.speed()) && !is_explained).then(|| Violation {
            kind: FindingKind::VelocityJump,
            size,
            message: format!(
                "With nothing near it, the velocity of {} jumps by {} m/s. {remedy}",
                by.name(step.ball),
                brief(size, 3)
            ),
        })
    }

    fn spin_jump(&mut self, step: &Step<'_>) -> Option<Violation> {
        let by = self.by;
        let change = |from: &Sample, to: &Sample| by.table.radius * from.spin.distance(to.spin);
        let size = change(step.from, step.to);
        let usual = 2.5 * by.cloth.sliding() * step.duration();
        let beside =
            [step.earlier.map(|earlier| change(earlier, step.from)), step.later.map(|later| change(step.to, later))];
        let beside = beside.into_iter().map(|change| change.unwrap_or(usual)).fold(0.0, f64::max);
        let is_of_the_roll = by.table.radius * (step.to.spin.z - step.from.spin.z).abs() < 0.5 * size;
        let is_the_cloths = is_of_the_roll && self.is_the_cloths(step, size / 2.5);
        if size < 0.01 + ABRUPT * beside + 2.0 * by.table.radius * by.noise.spin || is_the_cloths {
            return None;
        }
        // Many engines end all spin when a ball stops.
        if step.to.state().is_still()
            || (size < 2.0 * SNAP && !by.cloth.is_sliding(&step.to.state()) && by.cloth.is_sliding(&step.from.state()))
        {
            self.note(GameEventKind::Snap, step);
            return None;
        }
        let size_in_radians = size / by.table.radius;
        (size > SNAP).then(|| Violation {
            kind: FindingKind::SpinJump,
            size: size_in_radians,
            message: format!(
                "With nothing near it, the spin of {} jumps by {} rad/s. Look for code that sets or clamps the spin \
                 directly, such as at the change from sliding to rolling.",
                by.name(step.ball),
                brief(size_in_radians, 3)
            ),
        })
    }

    fn watch_growth(&mut self, step: &Step<'_>) {
        let by = self.by;
        let radius = by.table.radius;
        let of = |sample: &Sample| Lows {
            energy: by.energy(&sample.state()),
            slip: sample.state().slip(radius).length(),
            side: radius * sample.spin.z.abs(),
            t: sample.t,
            is_accused: false,
        };
        let now = of(step.to);
        let lows = self.watches[step.ball].lows.unwrap_or_else(|| of(step.from));
        let error = 2.0 * (by.noise.velocity(step.speed()) + radius * by.noise.spin);
        let growth = (now.slip - lows.slip).max(now.side - lows.side);
        let gain = 100.0 * (now.energy / lows.energy - 1.0);
        // A snap to rolling may add a little energy.
        let snapped = if by.cloth.is_sliding(&step.from.state()) && !by.cloth.is_sliding(&step.to.state()) {
            now.energy
        } else {
            0.0
        };
        let name = || by.name(step.ball);
        let violation = if growth > 2.0 * SNAP + error {
            let message = format!(
                "The cloth makes {} slip faster, by {} m/s so far. Look at the sign of its friction and of that \
                 friction's torque: both must oppose the slip, v + ω × r.",
                name(),
                brief(growth, 3)
            );
            Some(Violation { kind: FindingKind::Friction, size: growth, message })
        } else if now.energy > 1.03 * lows.energy.max(snapped) + error * step.speed() + 1e-3 {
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
        let is_lowest = now.energy <= lows.energy && now.slip <= lows.slip + error && now.side <= lows.side + error;
        self.watches[step.ball].lows = Some(Lows {
            energy: lows.energy.min(now.energy).max(snapped),
            slip: lows.slip.min(now.slip),
            side: lows.side.min(now.side),
            t: if is_lowest { now.t } else { lows.t },
            is_accused: lows.is_accused || violation.is_some(),
        });
        if let Some(violation) = violation
            && !lows.is_accused
        {
            self.report(lows.t, vec![step.ball], step.from.position, violation);
        }
    }
}
