//! What no contact may do: add energy, lose momentum, turn a ball otherwise than it pushes it, or add to the slip.

use glam::DVec2;

use super::checker::{ENERGY_TOLERANCE, LawChecker, Violation};
use crate::lab::audit::contact_states::BallMotion;
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::FindingKind;
use crate::lab::audit::logged_contact::{ContactKind, LoggedContact, Participant, Withheld};
use crate::sim::math::brief;
use crate::sim::model::Rail;

impl LawChecker<'_> {
    pub(super) fn check_contacts(&mut self, contacts: &[LoggedContact], motions: &[BallMotion<'_>]) {
        let context = self.context;
        for contact in contacts.iter().filter(|contact| contact.is_clear) {
            let check = ContactCheck::of(contact, context, motions[0].step.duration());
            // A wrong torque often adds energy too, but it is the nearer cause.
            let violation = match contact.withheld {
                None => {
                    check.momentum().or_else(|| check.torque()).or_else(|| check.friction()).or_else(|| check.energy())
                }
                Some(Withheld::Sunk) => check.momentum().or_else(|| check.energy()),
                Some(_) => frame_energy_gain(context, motions),
            };
            if let Some(violation) = violation {
                self.report(contact.t, contact.balls(), contact.place(), violation);
            }
        }
        let unclear: Vec<&LoggedContact> = contacts.iter().filter(|contact| !contact.is_clear).collect();
        if let Some(first) = unclear.first()
            && let Some(violation) = frame_energy_gain(context, motions)
        {
            let mut balls: Vec<usize> = unclear.iter().flat_map(|contact| contact.balls()).collect();
            balls.sort_unstable();
            balls.dedup();
            self.report(first.t, balls, first.place(), violation);
        }
    }
}

/// Checks the energy of all the balls together, for a frame whose contacts cannot be told apart.
fn frame_energy_gain(context: &LogContext<'_>, motions: &[BallMotion<'_>]) -> Option<Violation> {
    /// The energy may seem to grow by this factor. It is looser than for a clear contact, whose states are known.
    const MAX_ENERGY_RATIO: f64 = 1.02;
    let mut before = [0.0; 2];
    let mut after = 0.0;
    let mut error = 0.0;
    for BallMotion { step, .. } in motions.iter().filter(|motion| !motion.step.is_still()) {
        // A soft contact holds energy from one frame to the next, so the frame before counts too.
        for (sum, sample) in before.iter_mut().zip([step.from, step.earlier.unwrap_or(step.from)]) {
            *sum += context.energy_with_vertical(&sample.state());
        }
        after += context.energy(&step.to.state());
        error += 2.0 * step.speed() * context.surface_noise(step.speed());
    }
    let before = before[0].max(before[1]);
    let gain = 100.0 * (after / before - 1.0);
    (context.log.has_spin() && after > MAX_ENERGY_RATIO * before + error + ENERGY_TOLERANCE).then(|| Violation {
        kind: FindingKind::EnergyGain,
        size: gain,
        message: format!(
            "The balls have {} % more energy after this frame's contacts than before. Look for a restitution above \
             one, or a contact that is resolved twice or while the balls are already parting.",
            brief(gain, 3)
        ),
    })
}

/// One clear contact, in its own terms: along the normal, and along the tangent to its left.
struct ContactCheck<'a> {
    contact: &'a LoggedContact,
    context: &'a LogContext<'a>,
    tangent: DVec2,
    /// The normal impulse for each unit of mass, m/s.
    impulse: f64,
    /// How far out a velocity may be, from the log's noise and from extrapolating it to the contact, m/s.
    error: f64,
}

impl<'a> ContactCheck<'a> {
    fn of(contact: &'a LoggedContact, context: &'a LogContext<'a>, duration: f64) -> Self {
        /// The share of the cloth's effect over a step that extrapolation may get wrong, even when the slide is seen.
        const UNKNOWN_SLIDE_SHARE: f64 = 0.35;
        /// A shorter step counts as this long, since the engine's own may be longer than the log's, s.
        const MIN_DURATION: f64 = 1.0 / 120.0;
        let speed = contact.participants[0].before.velocity.length();
        // A ball that rolls by the next frame does not show how long it slid after the contact.
        let is_slide_hidden = contact.kind == ContactKind::Ball
            && contact.participants.iter().any(|participant| !context.cloth.is_sliding(&participant.after));
        let unknown_share = if context.log.has_spin() && !is_slide_hidden { UNKNOWN_SLIDE_SHARE } else { 1.0 };
        let extrapolation = unknown_share * context.cloth.sliding_deceleration() * duration.max(MIN_DURATION);
        let error = context.surface_noise(speed) + extrapolation + context.derivation_error(speed);
        Self { contact, context, tangent: contact.normal.perp(), impulse: contact.impulse().x.abs(), error }
    }

    /// The start of a sentence about the contact.
    fn describe(&self) -> String {
        let name = |index: usize| self.context.ball_name(self.contact.participants[index].ball);
        match self.contact.kind {
            ContactKind::Rail(rail) => format!("When {} meets the {rail} ({})", name(0), side_of(rail)),
            ContactKind::Ball | ContactKind::Jaw => {
                format!("When {} meets {}", name(0), name(self.contact.participants.len() - 1))
            }
        }
    }

    /// The tangential impulse on the first ball that a ball's change of side spin implies, m/s.
    fn implied_by_spin(&self, participant: &Participant) -> f64 {
        -self.context.cloth.inertia * self.context.table.radius * (participant.after.spin.z - participant.before.spin.z)
    }

    fn energy(&self) -> Option<Violation> {
        /// The largest ratio of rebound to approach between balls: a restitution of one, with a small margin.
        const MAX_BALL_REBOUND: f64 = 1.02;
        /// The largest ratio at a rail, where top spin can add a little to the rebound.
        const MAX_RAIL_REBOUND: f64 = 1.1;
        /// The most that is allowed for the error of a rebound from a rail, m/s.
        const MAX_RAIL_ERROR: f64 = 0.1;
        /// The energy may seem to grow by this factor, beyond what the error of the velocities explains.
        const MAX_ENERGY_RATIO: f64 = 1.01;
        /// A slower approach makes the ratio too uncertain to judge by, m/s.
        const MIN_APPROACH_SPEED: f64 = 0.15;
        let context = self.context;
        let participants = &self.contact.participants;
        let before: f64 =
            participants.iter().map(|participant| context.energy_with_vertical(&participant.before)).sum();
        let after: f64 = participants.iter().map(|participant| context.energy(&participant.after)).sum();
        let approach = self.contact.approach();
        let ratio = self.contact.rebound_ratio();
        // Unseen spin can speed a ball up, but it can add little to the rebound along the normal.
        let max_ratio = if self.contact.kind == ContactKind::Ball {
            MAX_BALL_REBOUND + 2.0 * self.error / approach
        } else {
            MAX_RAIL_REBOUND + (self.error - context.derivation_error(0.0)).min(MAX_RAIL_ERROR) / approach
        };
        let gains_energy =
            context.log.has_spin() && after > MAX_ENERGY_RATIO * before + 2.0 * self.error * (2.0 * before).sqrt();
        let rebounds_too_fast = approach > MIN_APPROACH_SPEED && ratio > max_ratio && after > before;
        let gain = 100.0 * (after / before - 1.0);
        let remedy = if ratio > 1.0 {
            "Look for a restitution above one, or an impulse that is applied twice."
        } else {
            "The rebound is no faster, so look at the friction: its impulse must stop at what ends the slip."
        };
        (gains_energy || rebounds_too_fast).then(|| Violation {
            kind: FindingKind::EnergyGain,
            size: gain,
            message: format!(
                "{}, the energy rises by {} %: it rebounds at {} times the speed of approach. {remedy}",
                self.describe(),
                brief(gain, 3),
                brief(ratio, 3)
            ),
        })
    }

    fn momentum(&self) -> Option<Violation> {
        /// The slate, and balls of slightly different mass, account for this share of the impulse.
        const MAX_LOST_SHARE: f64 = 0.06;
        let [first, second] = &self.contact.participants[..] else { return None };
        // However strong the cloth, it leaves each ball's velocity once rolling as the contact made it.
        let rolling_change =
            |ball: &Participant| self.context.once_rolling(&ball.after) - self.context.once_rolling(&ball.before);
        let lost_once_rolling =
            (1.0 + self.context.cloth.inertia) * (rolling_change(first) + rolling_change(second)).length();
        let lost = (first.change() + second.change()).length();
        let lost = if self.context.log.has_spin() { lost.min(lost_once_rolling) } else { lost };
        let share = 100.0 * lost / first.change().length().max(second.change().length());
        // Friction between the balls presses one into the cloth, which grips it meanwhile. The spin shows how hard.
        let pressing = self.context.cloth.inertia
            * self.context.table.radius
            * (second.after.spin - second.before.spin).truncate().length();
        (lost > MAX_LOST_SHARE * self.impulse + pressing + 2.0 * self.error).then(|| Violation {
            kind: FindingKind::Momentum,
            size: share,
            message: format!(
                "{}, their velocities change by {} and {} m/s, and {} % of the impulse is unaccounted for. Unless \
                 their masses differ, look for where the two are not given equal and opposite impulses.",
                self.describe(),
                brief(first.change().length(), 3),
                brief(second.change().length(), 3),
                brief(share, 3)
            ),
        })
    }

    fn torque(&self) -> Option<Violation> {
        /// The range of a rail's sideways push over the one that side spin implies, which the nose's height sets.
        const LEVERAGE_RANGE: [f64; 2] = [0.75, 2.4];
        /// The measured push and the one that spin implies may differ by this at any bounce off a rail, m/s.
        const RAIL_TOLERANCE: f64 = 0.03;
        /// The further difference at a rail, as a share of the normal impulse.
        const RAIL_TOLERANCE_SHARE: f64 = 0.06;
        /// The measured and implied pushes may differ by this at any contact between balls, m/s.
        const BALL_TOLERANCE: f64 = 0.02;
        /// The line of centres may always be out by this, which turns some of the normal impulse sideways, rad.
        const MIN_NORMAL_ERROR: f64 = 0.02;
        /// A torque of less than this share of the push is described as missing, whatever its sign.
        const MIN_REVERSED_SHARE: f64 = 0.2;
        if !self.context.log.has_spin() {
            return None;
        }
        let first = &self.contact.participants[0];
        let implied = self.implied_by_spin(first);
        let (pushed, excess) = match self.contact.participants.get(1) {
            None => {
                // Only the nose changes the velocity once rolling.
                let pushed = (1.0 + self.context.cloth.inertia)
                    * self
                        .tangent
                        .dot(self.context.once_rolling(&first.after) - self.context.once_rolling(&first.before));
                let [one, other] = LEVERAGE_RANGE.map(|leverage| leverage * implied);
                let mismatch = (pushed - pushed.clamp(one.min(other), one.max(other))).abs();
                (pushed, mismatch - RAIL_TOLERANCE - RAIL_TOLERANCE_SHARE * self.impulse)
            }
            Some(second) => {
                let pushed = self.contact.impulse().y;
                let mismatch = (pushed - implied).abs().max((implied - self.implied_by_spin(second)).abs());
                (
                    pushed,
                    mismatch - BALL_TOLERANCE - (MIN_NORMAL_ERROR + self.normal_error(first, second)) * self.impulse,
                )
            }
        };
        let remedy = if pushed * implied < 0.0 && implied.abs() > MIN_REVERSED_SHARE * pushed.abs() {
            "The two have opposite signs: look at the order of the cross product, and at which way the arm points."
        } else {
            "Look at the torque of the friction impulse: each ball's spin changes by arm × impulse over 2/5 m R²."
        };
        (excess > self.error).then(|| Violation {
            kind: FindingKind::Torque,
            size: (pushed - implied).abs(),
            message: format!(
                "{}, friction pushes it sideways by {} m/s, but the change of side spin is that of a push of {} m/s. \
                 {remedy}",
                self.describe(),
                brief(pushed, 3),
                brief(implied, 3)
            ),
        })
    }

    /// How far out the line of centres may be, in radians: more where the paths do not quite meet or touch.
    fn normal_error(&self, first: &Participant, second: &Participant) -> f64 {
        let gap = |participant: &Participant| {
            participant.before.position.truncate().distance(participant.after.position.truncate())
        };
        let overlap = (first.before.position.distance(second.before.position) - self.context.diameter()).abs();
        let position_error =
            self.context.noise.position_at(first.before.velocity.length()) + gap(first) + gap(second) + overlap;
        // An engine that pushes sunk balls apart hides how far the line had turned, but for a trace in the gaps.
        2.0 * position_error / self.context.diameter() + ((gap(first) + gap(second)) / self.context.diameter()).sqrt()
    }

    fn friction(&self) -> Option<Violation> {
        /// The sine of the angle above a ball's centre at which a high nose meets it.
        const HIGH_NOSE_SINE: f64 = 0.5;
        /// A slower slip has no sure direction, m/s.
        const MIN_SLIP: f64 = 0.1;
        /// The further slip that is needed, as a share of the normal impulse, since a contact can reverse a small one.
        const MIN_SLIP_SHARE: f64 = 0.15;
        /// A smaller sideways push has no sure direction, m/s.
        const MIN_PUSH: f64 = 0.01;
        /// The further push that is needed, as a share of the normal impulse.
        const MIN_PUSH_SHARE: f64 = 0.01;
        if !self.context.log.has_spin() {
            return None;
        }
        let radius = self.context.table.radius;
        let first = &self.contact.participants[0];
        let horizontal_slip = |participant: &Participant, sign: f64| {
            sign * self.tangent.dot(participant.before.velocity.truncate()) - radius * participant.before.spin.z
        };
        let slips = match self.contact.participants.get(1) {
            Some(second) => [horizontal_slip(first, 1.0) + horizontal_slip(second, -1.0); 2],
            None => {
                let roll = -radius * self.tangent.dot(first.before.spin.truncate().perp());
                let lost_arm = (1.0 - (1.0 - HIGH_NOSE_SINE * HIGH_NOSE_SINE).sqrt()) * radius * first.before.spin.z;
                [horizontal_slip(first, 1.0), horizontal_slip(first, 1.0) + lost_arm + HIGH_NOSE_SINE * roll]
            }
        };
        let pushed = self.implied_by_spin(first);
        let min_slip = MIN_SLIP + MIN_SLIP_SHARE * self.impulse + self.error;
        let is_with_the_slip = slips.iter().all(|slip| slip * pushed.signum() > min_slip);
        let is_pushed = pushed.abs() > MIN_PUSH + MIN_PUSH_SHARE * self.impulse + radius * self.context.noise.spin;
        (is_with_the_slip && is_pushed).then(|| Violation {
            kind: FindingKind::Friction,
            size: 3.5 * pushed.abs(),
            message: format!(
                "{}, the surfaces slip at {} m/s, and friction adds {} m/s to that. Look at the sign of the friction \
                 impulse, and of the spin's part in the slip: the impulse must oppose v + ω × r.",
                self.describe(),
                brief(slips[0].abs(), 3),
                brief(3.5 * pushed.abs(), 3)
            ),
        })
    }
}

/// A rail's name by its axis, as a programmer knows it.
pub fn side_of(rail: Rail) -> &'static str {
    match rail.outward().to_array() {
        [1.0, _] => "+x",
        [-1.0, _] => "-x",
        [_, 1.0] => "+y",
        _ => "-y",
    }
}
