//! Finds what touched between two frames.

use glam::DVec2;

use super::contact_states::{BallMotion, CONTACT_SLOP};
use super::context::LogContext;
use super::interval::BallStep;
use super::logged_contact::{ContactKind, LoggedContact};
use crate::sim::model::Rail;
use crate::track::turns::RailTurn;

/// The least change of velocity that counts as a contact, beyond the log's noise, m/s.
const MIN_IMPULSE: f64 = 0.008;

/// The indices of two balls' motions.
type MotionPair = [usize; 2];

impl LogContext<'_> {
    pub(super) fn motion_of<'a>(&self, step: BallStep<'a>) -> BallMotion<'a> {
        let expected = self.cloth.extrapolate(&step.from.state(), step.duration()).velocity.truncate();
        let is_hard = step.change().length() > self.max_free_change(&step);
        BallMotion { step, impulse: step.to.planar_velocity() - expected, is_hard }
    }

    /// The least impulse that counts as a contact in a step, m/s.
    fn min_impulse(&self, step: &BallStep<'_>) -> f64 {
        // With no spin the cloth's part is not known, so it is taken to be what it was in the quieter step beside.
        let cloth_change = step.neighbouring_changes().into_iter().flatten().map(DVec2::length).reduce(f64::min);
        let unknown = if self.log.has_spin() {
            0.0
        } else {
            cloth_change.unwrap_or(0.0).min(self.log.max_cloth_change(step.duration(), step.speed()))
        };
        MIN_IMPULSE + unknown + self.noise.velocity(step.speed())
    }

    fn has_impulse(&self, motion: &BallMotion<'_>) -> bool {
        motion.impulse.length() > self.min_impulse(&motion.step)
    }

    /// How far a ball may seem from what it touches, m. An engine with a fixed step may act a step early, so a hard
    /// impulse is given more room.
    fn slop(&self, motion: &BallMotion<'_>) -> f64 {
        CONTACT_SLOP
            + self.noise.position_at(motion.step.speed())
            + if motion.is_hard { motion.step.max_travel() } else { 0.0 }
    }

    pub(super) fn diameter(&self) -> f64 {
        2.0 * self.table.radius
    }

    /// Every contact among some motions, in order of time.
    pub(super) fn contacts_among(&self, motions: &[BallMotion<'_>]) -> Vec<LoggedContact> {
        let mut pairs = self.touching_pairs(motions);
        let mut rails: Vec<(usize, ContactKind)> = Vec::new();
        for (index, motion) in motions.iter().enumerate().filter(|(_, motion)| !motion.step.is_still()) {
            let is_in_a_pair = pairs.iter().flatten().any(|&other| other == index);
            let met = Rail::ALL.iter().filter(|&&rail| {
                if is_in_a_pair {
                    self.meets_rail_as_well(motions, &pairs, index, rail)
                } else {
                    self.meets_rail(motion, rail)
                }
            });
            rails.extend(met.map(|&rail| (index, ContactKind::Rail(rail))));
        }
        let count = |index: usize, pairs: &[MotionPair], rails: &[(usize, ContactKind)]| {
            pairs.iter().flatten().chain(rails.iter().map(|(other, _)| other)).filter(|&&other| other == index).count()
        };
        // A hard impulse that is still unexplained may be the middle one of several contacts in the frame, or a jaw's.
        for (index, motion) in motions.iter().enumerate().filter(|(_, motion)| motion.is_hard) {
            if count(index, &pairs, &rails) > 0 {
                continue;
            }
            let is_within_reach = |other: &usize| {
                *other != index
                    && motions[*other].is_hard
                    && self.gap(motion, &motions[*other]) < motion.step.max_travel() + motions[*other].step.max_travel()
            };
            let nearer =
                |a: &usize, b: &usize| self.gap(motion, &motions[*a]).total_cmp(&self.gap(motion, &motions[*b]));
            if let Some(other) = (0..motions.len()).filter(is_within_reach).min_by(nearer) {
                pairs.push([index, other]);
            } else if self.table.is_by_a_pocket(motion.step.from.position, motion.step.max_travel()) {
                rails.push((index, ContactKind::Jaw));
            }
        }
        let is_alone = |pair: MotionPair| {
            pair.iter().all(|&index| count(index, &pairs, &rails) == 1) && !self.is_crowded(motions, pair)
        };
        let of_pair =
            |pair: &MotionPair| self.contact(&pair.map(|index| motions[index]), ContactKind::Ball, is_alone(*pair));
        let of_rail = |&(index, kind): &(usize, ContactKind)| {
            self.contact(&[motions[index]], kind, is_alone([index; 2]) && !self.may_have_kissed(motions, index))
        };
        let mut contacts: Vec<LoggedContact> = pairs.iter().map(of_pair).chain(rails.iter().map(of_rail)).collect();
        contacts.sort_by(|a, b| a.t.total_cmp(&b.t));
        contacts
    }

    /// The distance between two balls' surfaces, at whichever end of the step they are nearer, m.
    pub(super) fn gap(&self, first: &BallMotion<'_>, second: &BallMotion<'_>) -> f64 {
        let [first, second] = [first.step, second.step];
        first.from.position.distance(second.from.position).min(first.to.position.distance(second.to.position))
            - self.diameter()
    }

    /// Whether what seems a rail could have been a ball. One that is frozen to a rail hardly moves when it is hit.
    fn may_have_kissed(&self, motions: &[BallMotion<'_>], index: usize) -> bool {
        let motion = &motions[index];
        let reach = motion.step.max_travel() + CONTACT_SLOP;
        motions.iter().any(|other| other.step.ball != motion.step.ball && self.gap(motion, other) < reach)
    }

    /// Whether a third ball could have taken part.
    fn is_crowded(&self, motions: &[BallMotion<'_>], pair: MotionPair) -> bool {
        /// A ball within this many radii counts even if it is not moved: one in a row passes a whole impulse on.
        const FROZEN_GAP_RADII: f64 = 0.1;
        let is_near = |other: &BallMotion<'_>| {
            pair.iter().any(|&index| {
                self.gap(&motions[index], other)
                    < motions[index].step.max_travel() + other.step.max_travel() + CONTACT_SLOP
            })
        };
        let is_frozen = |other: &BallMotion<'_>| {
            pair.iter().any(|&index| self.gap(&motions[index], other) < FROZEN_GAP_RADII * self.table.radius)
        };
        let others = motions.iter().enumerate().filter(|(index, _)| !pair.contains(index));
        others.map(|(_, other)| other).any(|other| is_frozen(other) || (self.has_impulse(other) && is_near(other)))
    }

    fn touching_pairs(&self, motions: &[BallMotion<'_>]) -> Vec<MotionPair> {
        let mut pairs = Vec::new();
        for (first, motion) in motions.iter().enumerate().filter(|(_, motion)| self.has_impulse(motion)) {
            // Two balls that both have an impulse are looked at only once.
            let others = motions
                .iter()
                .enumerate()
                .filter(|&(second, other)| second > first || (second < first && !self.has_impulse(other)));
            pairs
                .extend(others.filter(|(_, other)| self.balls_touch(motion, other)).map(|(second, _)| [first, second]));
        }
        pairs
    }

    /// Whether two balls come within a diameter, extrapolated either way, and are pushed apart.
    fn balls_touch(&self, first: &BallMotion<'_>, second: &BallMotion<'_>) -> bool {
        /// The share by which a diameter that the log has shown may be out.
        const MEASURED_DIAMETER_ERROR: f64 = 0.02;
        /// The share by which a diameter that is known only from the chosen table may be out.
        const ASSUMED_DIAMETER_ERROR: f64 = 0.2;
        /// However fast they go, balls that pass further apart than this many diameters have not touched.
        const MAX_GAP_DIAMETERS: f64 = 0.25;
        /// The least cosine between the line of centres and the impulse, if only one of the balls is pushed.
        const MIN_ALIGNMENT: f64 = 0.9;
        let duration = first.step.duration();
        let diameter_error =
            if self.table.has_radius { MEASURED_DIAMETER_ERROR } else { ASSUMED_DIAMETER_ERROR } * self.diameter();
        let slop = self.slop(first).min(self.slop(second)).min(MAX_GAP_DIAMETERS * self.diameter())
            + if first.is_hard || second.is_hard { diameter_error } else { 0.0 };
        let ends = [(first.step.from, second.step.from, duration), (first.step.to, second.step.to, -duration)];
        ends.into_iter().any(|(one, other, time)| {
            let travel = (one.planar_velocity() - other.planar_velocity()) * time;
            let Some(line) = first_touch(one.position - other.position, travel, self.diameter(), slop) else {
                return false;
            };
            let pushes = [first.impulse.dot(line), -second.impulse.dot(line)];
            let are_both_pushed =
                pushes[0] > self.min_impulse(&first.step) && pushes[1] > self.min_impulse(&second.step);
            // Only one ball's being pushed is a fault, unless something else may have pushed it.
            let is_pushed_alone = |motion: &BallMotion<'_>, push: f64| {
                motion.is_hard
                    && push > MIN_ALIGNMENT * motion.impulse.length()
                    && self.table.nearest_rail(motion.step.from.position).1 > motion.step.max_travel()
            };
            let is_arriving = time > 0.0 && travel.dot(line) < 0.0;
            let are_both_hard = first.is_hard && second.is_hard && is_arriving && pushes[0].max(pushes[1]) > 0.0;
            are_both_pushed
                || are_both_hard
                || (is_arriving && (is_pushed_alone(first, pushes[0]) || is_pushed_alone(second, pushes[1])))
        })
    }

    fn meets_rail(&self, motion: &BallMotion<'_>, rail: Rail) -> bool {
        /// A ball that a hard impulse leaves with less than this share of its approach is stopped by the rail.
        const MAX_KEPT_SHARE: f64 = 0.1;
        /// The least cosine between the rail's normal and the impulse, which friction tilts.
        const MIN_ALIGNMENT: f64 = 0.5;
        let step = &motion.step;
        let RailTurn { speed_before: before, speed_after: after, .. } =
            RailTurn::between(step.from, step.to, rail.outward());
        let reach =
            before.max(0.0) * step.duration() + self.slop(motion) + self.table.rail_tolerance(rail, motion.is_hard);
        let is_turned = after < 0.0 || (motion.is_hard && after < MAX_KEPT_SHARE * before);
        let is_pushed =
            -motion.impulse.dot(rail.outward()) > self.min_impulse(step).max(MIN_ALIGNMENT * motion.impulse.length());
        // Spin may drive a ball back to a rail within the frame.
        let is_driven_back = motion.is_hard && self.cloth.is_sliding(&step.from.state());
        let approaches = before > self.noise.velocity(0.0) || is_driven_back;
        approaches && is_turned && is_pushed && self.table.clearance(rail, step.from.position) < reach
    }

    /// Whether a ball that meets another meets a rail too: the two have lost momentum towards one that it can reach.
    fn meets_rail_as_well(&self, motions: &[BallMotion<'_>], pairs: &[MotionPair], index: usize, rail: Rail) -> bool {
        let partners = pairs.iter().filter(|pair| pair.contains(&index)).flatten().filter(|&&other| other != index);
        let group = || partners.clone().chain([&index]).map(|&each| &motions[each]);
        let clearance = |motion: &BallMotion<'_>| {
            self.table
                .clearance(rail, motion.step.from.position)
                .min(self.table.clearance(rail, motion.step.to.position))
        };
        let reach = group().map(|motion| motion.step.max_travel()).fold(0.0, f64::max) + CONTACT_SLOP;
        let lost = -rail.outward().dot(group().map(|motion| motion.impulse).sum());
        let own = clearance(&motions[index]);
        own < reach
            && lost > 2.0 * self.log.max_cloth_change(motions[index].step.duration(), motions[index].step.speed())
            && group().all(|motion| clearance(motion) >= own)
    }
}

/// The direction between two centres when they first come within `diameter`, or else when they are nearest, if that is
/// within `slop` more. They start `apart`, and that changes by `travel`.
fn first_touch(apart: DVec2, travel: DVec2, diameter: f64, slop: f64) -> Option<DVec2> {
    let nearest = closest_approach(apart, travel);
    let depth = (diameter * diameter - nearest.length_squared()).max(0.0).sqrt();
    let back = depth.min(nearest.distance(apart));
    (nearest.length() < diameter + slop).then(|| (nearest - travel.normalize_or_zero() * back).normalize_or_zero())
}

/// Where one centre is from another when they are nearest.
pub fn closest_approach(apart: DVec2, travel: DVec2) -> DVec2 {
    apart + travel * (-apart.dot(travel) / travel.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
