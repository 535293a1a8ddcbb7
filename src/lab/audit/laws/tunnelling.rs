//! A ball may not pass through a ball or a rail. It may sink in a little, as it does in any engine with a fixed step.

use super::checker::{LawChecker, Violation};
use super::contact::side_of;
use crate::lab::audit::contacts::{BallMotion, LoggedContact, closest_approach};
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::BallStep;
use crate::lab::audit::log::MAX_ENGINE_STEP;
use crate::sim::math::brief;

impl LawChecker<'_> {
    pub(super) fn check_tunnelling(
        &mut self,
        motion: &BallMotion<'_>,
        motions: &[BallMotion<'_>],
        contacts: &[LoggedContact],
    ) {
        let step = &motion.step;
        let is_in_contact = |ball: usize| contacts.iter().any(|contact| contact.involves(ball));
        if is_in_contact(step.ball) {
            if let Some(violation) = self.position_jump(step, false) {
                self.report(step.from.t, vec![step.ball], step.from.position, violation);
            }
            return;
        }
        if !self.is_low(step) {
            return;
        }
        self.check_through_rail(step);
        for other in motions.iter().map(|other| &other.step).filter(|other| other.ball != step.ball) {
            let is_near = step.from.position.distance(other.from.position)
                < self.context.diameter() + step.max_travel() + other.max_travel();
            if is_near && !is_in_contact(other.ball) && self.is_low(other) {
                self.check_through_ball(step, other);
            }
        }
    }

    /// Whether a ball is too low to be going over anything.
    fn is_low(&self, step: &BallStep<'_>) -> bool {
        /// A ball higher than this many radii may be jumping.
        const MAX_HEIGHT_RADII: f64 = 0.2;
        let context = self.context;
        let height = step.from.height.max(step.to.height);
        if context.log.has_height {
            height < MAX_HEIGHT_RADII * context.table.radius
        } else {
            !context.may_be_flying(step, step.change())
        }
    }

    fn check_through_ball(&mut self, step: &BallStep<'_>, other: &BallStep<'_>) {
        /// Centres must come within this many diameters, since a coarse step that misses a graze is not a fault.
        const DEEP_DIAMETERS: f64 = 0.85;
        /// Centres must come nearer still if the log has not shown the radius.
        const DEEP_ASSUMED_DIAMETERS: f64 = 0.7;
        /// The finding is dated back to when the balls first touched, but by no more than this, s.
        const MAX_BACKDATING: f64 = 0.25;
        let context = self.context;
        let apart = step.from.position - other.from.position;
        let travel = step.to.position - other.to.position - apart;
        let nearest = closest_approach(apart, travel).length();
        let diameters = if context.table.has_radius { DEEP_DIAMETERS } else { DEEP_ASSUMED_DIAMETERS };
        let deep_distance = diameters * context.diameter() - 2.0 * context.noise.position_at(step.speed());
        let has_ended =
            (apart + travel).dot(travel) >= 0.0 || (step.to.state().is_still() && other.to.state().is_still());
        let is_smooth = |step: &BallStep<'_>| {
            let mut changes = step.neighbouring_changes().into_iter().flatten().chain([step.change()]);
            changes.all(|change| change.length() < context.max_free_change(step))
        };
        let passes_through = nearest < deep_distance && apart.dot(travel) < 0.0 && has_ended;
        let is_by_a_pocket = context.table.may_be_by_a_pocket(other.from.position, 0.0);
        if passes_through && is_smooth(step) && is_smooth(other) && !is_by_a_pocket {
            let speed = travel.length() / step.duration();
            let to_touch =
                -apart.dot(travel.normalize()) - (context.diameter() * context.diameter() - nearest * nearest).sqrt();
            let size = context.diameter() - nearest;
            let message = format!(
                "At {} m/s, {} goes {} mm into {}, and neither is turned. Look at how contacts are detected: a test \
                 of overlap at each step misses a fast ball, so test the path between steps.",
                brief(speed, 3),
                context.ball_name(step.ball),
                brief(1e3 * size, 3),
                context.ball_name(other.ball)
            );
            let t = step.from.t + (to_touch / speed).max(-MAX_BACKDATING);
            let violation = Violation { kind: FindingKind::ThroughBall, size, message };
            self.report(t.max(0.0), vec![step.ball, other.ball], other.from.position, violation);
        }
    }

    fn check_through_rail(&mut self, step: &BallStep<'_>) {
        /// The finding is dated back to when the ball reached the rail, but by no more than this, s.
        const MAX_BACKDATING: f64 = 1.0;
        let context = self.context;
        let (rail, clearance) = context.table.nearest_rail(step.to.position);
        let outwards = rail.outward().dot(step.to.planar_velocity());
        let step_travel = outwards.max(0.0) * step.duration().max(MAX_ENGINE_STEP);
        let max_depth = context.table.radius + step_travel + context.table.rail_tolerance(rail, true);
        let is_by_a_pocket = context.table.may_be_by_a_pocket(step.to.position, -clearance);
        if -clearance > max_depth && outwards > 0.0 && context.table.has_rail(rail) && !is_by_a_pocket {
            let message = format!(
                "At {} m/s, {} goes through the {rail} ({}) and is not turned. Look at how that rail is detected: \
                 its extent, and whether a fast ball can step past it.",
                brief(outwards, 3),
                context.ball_name(step.ball),
                side_of(rail)
            );
            let t = step.to.t + (clearance / outwards).max(-MAX_BACKDATING);
            let place = step.to.position + rail.outward() * clearance;
            self.histories[step.ball].is_out = true;
            let violation = Violation { kind: FindingKind::ThroughRail, size: -clearance, message };
            self.report(t.max(0.0), vec![step.ball], place, violation);
        }
    }
}
