//! A ball may not pass through a ball or a rail. It may sink in a little, as it does in any engine with a fixed step.

use super::checker::{LawChecker, REST_SPEED, Violation};
use super::contact::side_of;
use crate::lab::audit::contact_states::BallMotion;
use crate::lab::audit::contacts::closest_approach;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::BallStep;
use crate::lab::audit::log::MAX_ENGINE_STEP;
use crate::lab::audit::logged_contact::{ContactKind, LoggedContact};
use crate::sim::math::brief;
use crate::track::turns::RailTurn;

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
            let mut own = contacts.iter().filter(|contact| contact.involves(step.ball));
            let lone_contact = own.next().filter(|_| own.next().is_none());
            let set_clear = || self.set_clear_of_a_rail(step, lone_contact?, motions);
            if let Some(violation) = self.position_jump(step, false).or_else(set_clear) {
                self.report(step.from.t, vec![step.ball], step.from.position, violation);
            }
        }
        if !self.is_low(step) {
            return;
        }
        self.check_through_rail(step);
        if is_in_contact(step.ball) {
            return;
        }
        for other in motions.iter().map(|other| &other.step).filter(|other| other.ball != step.ball) {
            let is_near = step.from.position.distance(other.from.position)
                < self.context.diameter() + step.max_travel() + other.max_travel();
            if is_near && !is_in_contact(other.ball) && self.is_low(other) {
                self.check_through_ball(step, other);
            }
        }
    }

    /// Finds balls that are deep in each other, or that change sides through each other, whatever else the frame holds.
    pub(super) fn check_overlaps(&mut self, motions: &[BallMotion<'_>]) {
        /// Centres nearer than this many diameters are deep in each other. A fixed step lets a fast ball sink less far.
        const DEEP_DIAMETERS: f64 = 0.55;
        /// They must be nearer still if the log has not shown the radius, or if they are so only between two frames.
        const DEEPER_DIAMETERS: f64 = 0.35;
        let context = self.context;
        for (index, BallMotion { step, .. }) in motions.iter().enumerate() {
            for BallMotion { step: other, .. } in
                motions[..index].iter().filter(|other| step.speed().max(other.step.speed()) > REST_SPEED)
            {
                let apart = step.from.position - other.from.position;
                let travel = step.to.position - other.to.position - apart;
                let nearest = closest_approach(apart, travel).length();
                let error = 2.0 * context.noise.position_at(step.speed().max(other.speed()));
                let is_within = |distance: f64, diameters: f64| distance + error < diameters * context.diameter();
                let ends_deep = context.table.has_radius && is_within((apart + travel).length(), DEEP_DIAMETERS);
                if !(ends_deep || is_within(nearest, DEEPER_DIAMETERS)) || nearest >= apart.length() {
                    continue;
                }
                let is_by_a_pocket = context.table.could_hold_a_pocket(other.to.position, 0.0)
                    && context.table.may_be_by_a_rail(other.to.position, context.diameter());
                let has_leapt = [step, other].iter().any(|step| context.excess_travel(step) > context.diameter());
                let may_be_flying =
                    [step, other].iter().any(|step| !self.is_low(step) || self.may_have_just_flown(step));
                if !is_by_a_pocket && !has_leapt && !may_be_flying {
                    let [first, second] =
                        if step.from.planar_velocity().length() > other.from.planar_velocity().length() {
                            [step, other]
                        } else {
                            [other, step]
                        };
                    let violation = self.overlap(first, second, travel.length() / step.duration(), nearest);
                    self.report(step.to.t, vec![first.ball, second.ball], second.from.position, violation);
                }
            }
        }
    }

    fn overlap(&self, step: &BallStep<'_>, other: &BallStep<'_>, speed: f64, distance: f64) -> Violation {
        let context = self.context;
        let size = context.diameter() - distance;
        let message = format!(
            "At {} m/s, {} goes {} mm into {}, which is {} % of its width. A test of overlap at each step misses a fast \
             ball. Turn on continuous collision detection, or take steps in which no ball moves a tenth of its width.",
            brief(speed, 3),
            context.ball_name(step.ball),
            brief(1e3 * size, 3),
            context.ball_name(other.ball),
            brief(100.0 * size / context.diameter(), 2)
        );
        Violation { kind: FindingKind::ThroughBall, size, message }
    }

    /// A ball that leaves a rail further than its rebound takes it, and than it could have been pushed out.
    fn set_clear_of_a_rail(
        &self,
        step: &BallStep<'_>,
        contact: &LoggedContact,
        motions: &[BallMotion<'_>],
    ) -> Option<Violation> {
        /// Engines keep a skin of a few millimetres round a body, m.
        const TOLERANCE: f64 = 0.008;
        let context = self.context;
        let ContactKind::Rail(rail) = contact.kind else { return None };
        let turn = RailTurn::between(step.from, step.to, rail.outward());
        let duration = step.duration().max(MAX_ENGINE_STEP);
        let rebound = (-turn.speed_after).max(0.0) * duration + context.log.max_cloth_change(duration, 0.0) * duration;
        let last_travel = turn.speed_before.max(0.0) * duration;
        let [before, after] = [step.from, step.to].map(|sample| context.table.clearance(rail, sample.position));
        // An engine may turn a ball a step early, or push it out of the rail by as much as a step took it in.
        let lawful_start =
            if context.table.is_certain() { before.clamp(0.0, last_travel) } else { before + last_travel };
        let size = after - lawful_start - rebound;
        let is_alone = motions.iter().all(|other| {
            other.step.ball == step.ball
                || other.step.from.position.distance(step.from.position) > 2.0 * context.diameter()
        });
        let is_sure = is_alone && !step.is_blurred() && !context.table.may_be_by_a_pocket(step.from.position, 0.0);
        (is_sure && size > TOLERANCE + 2.0 * context.noise.position_at(step.speed())).then(|| Violation {
            kind: FindingKind::PositionJump,
            size,
            message: format!(
                "After it meets the {rail}, {} is at least {} mm further from it than its rebound could take it. Look for \
                 code that moves a ball clear of a rail: it should end up just touching.",
                context.ball_name(step.ball),
                brief(1e3 * size, 2)
            ),
        })
    }

    /// With no heights, whether the step before shows a ball in the air. A contact hides that in its own step.
    pub(super) fn may_have_just_flown(&self, step: &BallStep<'_>) -> bool {
        let [earlier, _] = step.neighbouring_changes();
        !self.context.log.has_height && earlier.is_some_and(|change| self.context.may_be_flying(step, change))
    }

    /// Whether a ball is too low to be going over anything.
    pub(super) fn is_low(&self, step: &BallStep<'_>) -> bool {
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
        // A ball that is wholly past the nose has gone through, even if a later step brings it back.
        let max_depth =
            context.table.radius + step_travel.min(context.table.radius) + context.table.rail_tolerance(rail, true);
        let is_by_a_pocket = context.table.may_be_by_a_pocket(step.to.position, -clearance);
        if -clearance > max_depth && outwards > 0.0 && context.table.has_rail(rail) && !is_by_a_pocket {
            let message = format!(
                "At {} m/s, {} goes through the {rail} ({}). Look at how that rail is detected: its extent, \
                 and whether a fast ball can step past it. Make it thicker, or turn on continuous collision detection.",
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
