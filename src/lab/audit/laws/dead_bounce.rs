//! A ball that meets a rail or a ball at a playing speed must part from it.
//!
//! General engines take the restitution away below some speed, so that stacks of boxes settle.

use glam::DVec2;

use super::checker::{LawChecker, Violation};
use super::history::DeadBounce;
use crate::lab::audit::contact_states::BallMotion;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::interval::BallStep;
use crate::lab::audit::logged_contact::ContactKind;
use crate::sim::math::{Interval, brief};
use crate::sim::model::Rail;
use crate::text::listed;
use crate::track::Sample;

/// A slower contact that does not bounce is hardly seen in play, m/s.
const MIN_APPROACH_SPEED: f64 = 0.08;
/// A contact is dead if it gives back less than this share of the approach.
const MAX_REBOUND_SHARE: f64 = 0.1;
/// A soft contact, or one that a solver finishes in its next step, has given back what it will within this time, s.
const PARTING_TIME: f64 = 0.06;

/// Each engine's own threshold as it comes, in its units of length a second, and the setting that holds it.
const SETTINGS: [(f64, &str); 6] = [
    (1.0, "Box2D's restitutionThreshold"),
    (1.0, "planck's Settings.velocityThreshold"),
    (1.0, "Jolt's mMinVelocityForRestitution"),
    (0.2, "Bullet's m_restitutionVelocityThreshold"),
    (2.0, "Unity's Bounce Threshold"),
    // Two pixels in a sixtieth of a second.
    (120.0, "Matter.js's Resolver._restingThresh"),
];

impl LawChecker<'_> {
    pub(super) fn look_for_dead_bounces(&mut self, motions: &[BallMotion<'_>]) {
        let is_jolted = |motion: &&BallMotion<'_>| {
            motion.step.change().length() > 0.3 * MIN_APPROACH_SPEED && !motion.step.is_blurred()
        };
        for BallMotion { step, .. } in motions.iter().filter(is_jolted) {
            let found = match self.neighbours(step, motions)[..] {
                [] => Rail::ALL.iter().find_map(|&rail| self.dead_at_a_rail(step, rail)),
                [other] if other.ball > step.ball && self.neighbours(other, motions).len() == 1 => {
                    self.dead_pair(step, other)
                }
                _ => None,
            };
            self.dead_bounces.extend(found);
        }
    }

    /// The balls that could touch one before it has had time to part from anything.
    fn neighbours<'m, 's>(&self, step: &BallStep<'_>, motions: &'m [BallMotion<'s>]) -> Vec<&'m BallStep<'s>> {
        let context = self.context;
        let is_near = |other: &&BallStep<'_>| {
            let closing = (step.from.planar_velocity() - other.from.planar_velocity())
                .length()
                .max((step.to.planar_velocity() - other.to.planar_velocity()).length());
            let reach = context.diameter() + self.radius_error() + closing * (step.duration() + PARTING_TIME);
            other.ball != step.ball && step.from.position.distance(other.from.position) < reach
        };
        motions.iter().map(|motion| &motion.step).filter(is_near).collect()
    }

    /// How far out a distance that rests on the radius may be, m.
    fn radius_error(&self) -> f64 {
        self.context.table.radius * if self.context.table.has_radius { 0.15 } else { 0.7 }
    }

    /// A ball's samples from the end of a step until it has had time to part. Empty if the log stops short of that.
    fn aftermath(&self, step: &BallStep<'_>) -> &[Sample] {
        let samples = &self.context.log.balls[step.ball].samples;
        let first = samples.partition_point(|sample| sample.t < step.to.t);
        let last = samples.partition_point(|sample| sample.t < step.to.t + PARTING_TIME);
        samples
            .get(first..=last)
            .filter(|after| !self.context.log.is_a_gap(after[after.len() - 1].t - step.to.t - PARTING_TIME))
            .unwrap_or_default()
    }

    /// `closing` are the speeds at which the gap closes in each frame after the contact.
    fn is_dead(
        &self,
        step: &BallStep<'_>,
        approach: f64,
        balls: f64,
        closing: impl Iterator<Item = f64> + Clone,
    ) -> bool {
        /// The share of its approach that a ball may still have at the end of the contact's first frame.
        const MAX_FIRST_SHARE: f64 = 0.7;
        let context = self.context;
        // Within a frame, spin and the cloth can take back a small rebound.
        let cloth = balls * context.cloth.sliding_deceleration() * step.duration();
        let noise = context.noise.velocity(step.speed());
        let is_fast_enough =
            approach > MIN_APPROACH_SPEED + cloth + 4.0 * noise + context.derivation_error(step.speed());
        // A solver may take a few frames to stop a ball, but it starts in this one.
        let has_begun = closing.clone().next().is_some_and(|speed| speed < MAX_FIRST_SHARE * approach);
        let most = MAX_REBOUND_SHARE * approach + noise;
        let has_stopped = closing.clone().last().is_some_and(|speed| speed < most);
        let never_parts = closing.clone().all(|speed| -speed < most);
        is_fast_enough && has_begun && has_stopped && never_parts
    }

    fn dead_at_a_rail(&self, step: &BallStep<'_>, rail: Rail) -> Option<DeadBounce> {
        /// Friction may stop this share of the approach along the rail, in one frame.
        const MAX_STOPPED_SHARE: f64 = 0.25;
        /// The least cosine between the rail's normal and the impulse, which friction tilts.
        const MIN_ALIGNMENT: f64 = 0.6;
        let table = &self.context.table;
        let outward = rail.outward();
        let approach = outward.dot(step.from.planar_velocity());
        let margin = step.max_travel() + self.radius_error();
        let is_at_the_rail = if table.has_rail(rail) {
            table.clearance(rail, step.to.position) < margin + table.rail_tolerance(rail, true)
        } else {
            // Only a rail stops a ball in one direction and lets it go on in the other.
            let goes_on = step.to.planar_velocity().length() > 0.5 * MIN_APPROACH_SPEED;
            goes_on
                && outward.dot(step.to.position) > 0.0
                && table.is_outermost(step.to.position, 1 - rail.axis(), margin)
        };
        let closing = self.aftermath(step).iter().map(|sample| outward.dot(sample.planar_velocity()));
        let is_low = self.is_low(step) && !self.may_have_just_flown(step);
        // No rail stops a ball along itself all at once. A game does, when it takes the ball off.
        let path = || [step.from].into_iter().chain(self.aftermath(step));
        let is_taken_off = path().zip(path().skip(1)).any(|(from, to)| {
            to.planar_velocity() == DVec2::ZERO
                && outward.perp_dot(from.planar_velocity()).abs() > MAX_STOPPED_SHARE * approach
        });
        let is_in_play = is_low && !is_taken_off && !table.may_be_by_a_pocket(step.to.position, 0.0);
        // Friction at another rail can stop a ball in this direction too.
        let is_pushed_by_it = -outward.dot(step.change()) > MIN_ALIGNMENT * step.change().length();
        (is_at_the_rail && is_pushed_by_it && is_in_play && self.is_dead(step, approach, 1.0, closing)).then(|| {
            DeadBounce {
                t: step.to.t,
                balls: vec![step.ball],
                place: step.to.position,
                what: format!("{} meets the {rail}", self.context.ball_name(step.ball)),
                approach,
            }
        })
    }

    fn dead_pair(&self, step: &BallStep<'_>, other: &BallStep<'_>) -> Option<DeadBounce> {
        /// The cosine of the angle between the line of centres and the impulse, which friction tilts.
        const MIN_ALIGNMENT: f64 = 0.8;
        let context = self.context;
        let (line, distance) = (other.to.position - step.to.position).normalize_and_length();
        let closing = |one: &Sample, other: &Sample| line.dot(one.planar_velocity() - other.planar_velocity());
        let approach = closing(step.from, other.from);
        // The line between them turns as they slide past each other, which parts them with no rebound.
        let after = self.aftermath(step).iter().zip(self.aftermath(other)).map(|(one, other)| closing(one, other));
        let are_pushed_apart =
            [-step.change(), other.change()].iter().all(|change| change.normalize_or_zero().dot(line) > MIN_ALIGNMENT);
        let touch = distance < context.diameter() + self.radius_error() + approach * step.duration();
        let is_free = |step: &&BallStep<'_>| {
            let margin = step.speed() * (step.duration() + PARTING_TIME);
            self.is_low(step)
                && !self.may_have_just_flown(step)
                && !step.is_blurred()
                && context.table.nearest_rail(step.to.position).1 > margin
        };
        (touch && are_pushed_apart && [step, other].iter().all(is_free) && self.is_dead(step, approach, 2.0, after))
            .then(|| DeadBounce {
                t: step.to.t,
                balls: vec![step.ball, other.ball],
                place: step.to.position,
                what: format!("{} meets {}", context.ball_name(step.ball), context.ball_name(other.ball)),
                approach,
            })
    }

    /// Reports each dead bounce, with what they all say of the threshold.
    pub(super) fn report_dead_bounces(&mut self) {
        /// A contact that gives back more than this share has bounced.
        const MIN_LIVE_SHARE: f64 = 0.3;
        let dead = std::mem::take(&mut self.dead_bounces);
        let fastest = dead.iter().map(|bounce| bounce.approach).fold(0.0, f64::max);
        let live = self.results.contacts.iter().filter(|contact| {
            contact.is_measured() && contact.kind != ContactKind::Jaw && contact.rebound_ratio() > MIN_LIVE_SHARE
        });
        let slowest_live =
            live.map(|contact| contact.approach()).filter(|approach| *approach > fastest).reduce(f64::min);
        let advice = advice(fastest, slowest_live, self.context.log.read_as.length_unit);
        for DeadBounce { t, balls, place, what, approach } in dead {
            let message = format!("At {} m/s, {what}, and there is no rebound. {advice}", brief(approach, 2));
            self.report(t, balls, place, Violation { kind: FindingKind::DeadBounce, size: approach, message });
        }
    }
}

/// `length_unit` is the metres in one of the engine's own units.
fn advice(fastest_dead: f64, slowest_live: Option<f64>, length_unit: f64) -> String {
    /// A frame's velocity is not quite that of the contact.
    const MARGIN: f64 = 1.1;
    let threshold = Interval::new(fastest_dead / MARGIN, slowest_live.map_or(f64::INFINITY, |speed| speed * MARGIN));
    let matching: Vec<&str> = SETTINGS
        .iter()
        .filter(|(speed, _)| {
            threshold.contains(speed * length_unit) && speed * length_unit < 5.0 * fastest_dead.max(0.4)
        })
        .map(|(_, setting)| *setting)
        .collect();
    let speeds = match slowest_live {
        Some(live) => format!(
            "Contacts stop bouncing below a speed between {} and {} m/s.",
            brief(fastest_dead, 2),
            brief(live, 2)
        ),
        None => {
            format!("No contact is seen to bounce, up to {} m/s, so check the restitution too.", brief(fastest_dead, 2))
        }
    };
    match matching[..] {
        [] => format!(
            "{speeds} Look for the engine's threshold of restitution, such as {} or {}, and set it to zero.",
            SETTINGS[0].1,
            SETTINGS[SETTINGS.len() - 1].1
        ),
        _ => format!("{speeds} That fits the default of {}. Set your engine's to zero.", listed(matching)),
    }
}
