//! A ball may not pass through a ball or a rail. It may sink in a little, as it does in any engine with a fixed step.

use super::checker::{LawChecker, Violation};
use super::contact::side_of;
use crate::lab::audit::contacts::{Contact, Move, closest_approach};
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::Step;
use crate::sim::math::brief;

impl LawChecker<'_> {
    pub(super) fn judge_passing(&mut self, moved: &Move<'_>, moves: &[Move<'_>], contacts: &[Contact]) {
        let step = &moved.step;
        let is_in_contact =
            |ball: usize| contacts.iter().any(|contact| contact.parties.iter().any(|party| party.ball == ball));
        if is_in_contact(step.ball) {
            if let Some(violation) = self.position_jump(step, false) {
                self.report(step.from.t, vec![step.ball], step.from.position, violation);
            }
            return;
        }
        if !self.is_low(step) {
            return;
        }
        self.through_a_rail(step);
        for other in moves.iter().map(|other| &other.step).filter(|other| other.ball != step.ball) {
            let is_near =
                step.from.position.distance(other.from.position) < self.by.diameter() + step.reach() + other.reach();
            if is_near && !is_in_contact(other.ball) && self.is_low(other) {
                self.through_a_ball(step, other);
            }
        }
    }

    /// Whether it is too low to be going over anything.
    fn is_low(&self, step: &Step<'_>) -> bool {
        let by = self.by;
        let height = step.from.height.max(step.to.height);
        if by.log.has_height { height < 0.2 * by.table.radius } else { !by.may_be_flying(step, step.change()) }
    }

    fn through_a_ball(&mut self, step: &Step<'_>, other: &Step<'_>) {
        let by = self.by;
        let apart = step.from.position - other.from.position;
        let travel = step.to.position - other.to.position - apart;
        let nearest = closest_approach(apart, travel).length();
        // A coarse step misses a graze, which is no more than its coarseness.
        let deep = if by.table.has_radius { 0.85 } else { 0.7 } * by.diameter() - 2.0 * by.noise.place(step.speed());
        let has_ended =
            (apart + travel).dot(travel) >= 0.0 || (step.to.state().is_still() && other.to.state().is_still());
        let is_smooth = |step: &Step<'_>| {
            let mut changes = step.neighbouring_changes().into_iter().flatten().chain([step.change()]);
            changes
                .all(|change| change.length() < by.log.most_change(step.duration()) + by.noise.velocity(step.speed()))
        };
        let is_by_a_pocket = by.table.may_have_pockets && by.table.is_by_a_pocket(other.from.position, 0.0);
        if nearest < deep
            && apart.dot(travel) < 0.0
            && has_ended
            && is_smooth(step)
            && is_smooth(other)
            && !is_by_a_pocket
        {
            let speed = travel.length() / step.duration();
            let to_touch = -apart.dot(travel.normalize()) - (by.diameter() * by.diameter() - nearest * nearest).sqrt();
            let size = by.diameter() - nearest;
            let message = format!(
                "At {} m/s, {} goes {} mm into {}, and neither is turned. Look at how contacts are detected: a test \
                 of overlap at each step misses a fast ball, so test the path between steps.",
                brief(speed, 3),
                by.name(step.ball),
                brief(1e3 * size, 3),
                by.name(other.ball)
            );
            let t = step.from.t + (to_touch / speed).max(-0.25);
            self.report(
                t.max(0.0),
                vec![step.ball, other.ball],
                other.from.position,
                Violation { kind: FindingKind::ThroughBall, size, message },
            );
        }
    }

    fn through_a_rail(&mut self, step: &Step<'_>) {
        let by = self.by;
        let (rail, clearance) = by.table.nearest_rail(step.to.position);
        let outwards = rail.outward().dot(step.to.planar_velocity());
        let sinks = by.table.radius + outwards.max(0.0) * step.duration().max(1.0 / 60.0) + by.table.doubt(rail, true);
        let is_by_a_pocket = by.table.may_have_pockets && by.table.is_by_a_pocket(step.to.position, -clearance);
        if -clearance > sinks && outwards > 0.0 && by.table.has_rails.test(1 - rail.axis()) && !is_by_a_pocket {
            let message = format!(
                "At {} m/s, {} goes through the {rail} ({}) and is not turned. Look at how that rail is detected: \
                 its extent, and whether a fast ball can step past it.",
                brief(outwards, 3),
                by.name(step.ball),
                side_of(rail)
            );
            let t = step.to.t + (clearance / outwards).max(-1.0);
            let place = step.to.position + rail.outward() * clearance;
            self.watches[step.ball].is_out = true;
            self.report(
                t.max(0.0),
                vec![step.ball],
                place,
                Violation { kind: FindingKind::ThroughRail, size: -clearance, message },
            );
        }
    }
}
