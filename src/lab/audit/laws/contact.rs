//! What no contact may do: add energy, lose momentum, turn a ball otherwise than it pushes it, or add to the slip.

use glam::DVec2;

use super::checker::{LawChecker, Violation};
use crate::lab::audit::contacts::{Contact, Move, Party, Touch};
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::FindingKind;
use crate::sim::math::brief;

impl LawChecker<'_> {
    pub(super) fn judge_contacts(&mut self, contacts: &[Contact], moves: &[Move<'_>]) {
        let by = self.by;
        for contact in contacts.iter().filter(|contact| contact.is_clear) {
            let hearing = ContactCheck::of(contact, by, moves[0].step.duration());
            // A wrong torque often adds energy too, but it is the nearer cause.
            let violation = hearing
                .momentum()
                .or_else(|| hearing.torque())
                .or_else(|| hearing.friction())
                .or_else(|| hearing.energy());
            if let Some(violation) = violation {
                self.report(contact.t, contact.balls(), contact.place(), violation);
            }
        }
        let blurred: Vec<&Contact> = contacts.iter().filter(|contact| !contact.is_clear).collect();
        if let Some(first) = blurred.first()
            && let Some(violation) = energy_of_a_frame(by, moves)
        {
            let mut balls: Vec<usize> = blurred.iter().flat_map(|contact| contact.balls()).collect();
            balls.sort_unstable();
            balls.dedup();
            self.report(first.t, balls, first.place(), violation);
        }
    }
}

/// Where contacts cannot be told apart, all the balls together still may not gain.
fn energy_of_a_frame(by: &LogContext<'_>, moves: &[Move<'_>]) -> Option<Violation> {
    let mut before = [0.0; 2];
    let mut after = 0.0;
    let mut error = 0.0;
    for Move { step, .. } in moves.iter().filter(|moved| !moved.step.is_still()) {
        // A soft contact holds energy from one frame to the next, so the frame before counts too.
        for (sum, sample) in before.iter_mut().zip([step.from, step.earlier.unwrap_or(step.from)]) {
            *sum += by.energy(&sample.state()) + by.vertical_energy(&sample.state());
        }
        after += by.energy(&step.to.state());
        error += 2.0 * step.speed() * (by.noise.velocity(step.speed()) + by.table.radius * by.noise.spin);
    }
    let before = before[0].max(before[1]);
    let gain = 100.0 * (after / before - 1.0);
    (by.log.has_spin && after > 1.02 * before + error + 1e-3).then(|| Violation {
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
    contact: &'a Contact,
    by: &'a LogContext<'a>,
    tangent: DVec2,
    /// The normal impulse for each unit of mass, m/s.
    impulse: f64,
    /// How far out a velocity may be, from the log's noise and from carrying it to the contact, m/s.
    error: f64,
}

impl<'a> ContactCheck<'a> {
    fn of(contact: &'a Contact, by: &'a LogContext<'a>, duration: f64) -> Self {
        let speed = contact.parties[0].before.velocity.length();
        // A ball that rolls by the next frame does not show how long it slid after the contact.
        let is_slide_hidden =
            contact.touch == Touch::Ball && contact.parties.iter().any(|party| !by.cloth.is_sliding(&party.after));
        let unknown_share = if by.log.has_spin && !is_slide_hidden { 0.35 } else { 1.0 };
        let carrying = unknown_share * by.cloth.sliding() * duration.max(1.0 / 120.0);
        let error = by.noise.velocity(speed) + by.table.radius * by.noise.spin + carrying + by.blur(speed);
        Self { contact, by, tangent: contact.normal.perp(), impulse: contact.impulse().x.abs(), error }
    }

    /// How a sentence about it starts.
    fn what(&self) -> String {
        let name = |party: usize| self.by.name(self.contact.parties[party].ball);
        match self.contact.touch {
            Touch::Rail(rail) => format!("When {} meets the {rail} ({})", name(0), side_of(rail)),
            Touch::Ball | Touch::Jaw => format!("When {} meets {}", name(0), name(self.contact.parties.len() - 1)),
        }
    }

    /// The tangential impulse on the first ball that a ball's change of side spin implies, m/s.
    fn implied_by_spin(&self, party: &Party) -> f64 {
        -0.4 * self.by.table.radius * (party.after.spin.z - party.before.spin.z)
    }

    fn energy(&self) -> Option<Violation> {
        let by = self.by;
        let parties = &self.contact.parties;
        let before: f64 =
            parties.iter().map(|party| by.energy(&party.before) + by.vertical_energy(&party.before)).sum();
        let after: f64 = parties.iter().map(|party| by.energy(&party.after)).sum();
        let approach = self.contact.approach();
        let ratio = self.contact.rebound_ratio();
        // Unseen spin can speed a ball up, and top spin can add a little to its rebound off a rail, but not more.
        let most_ratio = if self.contact.touch == Touch::Ball {
            1.02 + 2.0 * self.error / approach
        } else {
            1.1 + (self.error - by.blur(0.0)).min(0.1) / approach
        };
        let is_proved = by.log.has_spin && after > 1.01 * before + 2.0 * self.error * (2.0 * before).sqrt();
        let is_too_lively = approach > 0.15 && ratio > most_ratio && after > before;
        let gain = 100.0 * (after / before - 1.0);
        let remedy = if ratio > 1.0 {
            "Look for a restitution above one, or an impulse that is applied twice."
        } else {
            "The rebound is no faster, so look at the friction: its impulse must stop at what ends the slip."
        };
        (is_proved || is_too_lively).then(|| Violation {
            kind: FindingKind::EnergyGain,
            size: gain,
            message: format!(
                "{}, the energy rises by {} %: it rebounds at {} times the speed of approach. {remedy}",
                self.what(),
                brief(gain, 3),
                brief(ratio, 3)
            ),
        })
    }

    fn momentum(&self) -> Option<Violation> {
        /// The slate, and balls of slightly different mass, account for this share of the impulse.
        const ALLOWED: f64 = 0.06;
        let [first, second] = &self.contact.parties[..] else { return None };
        let lost = (first.change() + second.change()).length();
        let share = 100.0 * lost / first.change().length().max(second.change().length());
        (lost > ALLOWED * self.impulse + 2.0 * self.error).then(|| Violation {
            kind: FindingKind::Momentum,
            size: share,
            message: format!(
                "{}, their velocities change by {} and {} m/s, and {} % of the impulse is unaccounted for. Unless \
                 their masses differ, look for where the two are not given equal and opposite impulses.",
                self.what(),
                brief(first.change().length(), 3),
                brief(second.change().length(), 3),
                brief(share, 3)
            ),
        })
    }

    fn torque(&self) -> Option<Violation> {
        if !self.by.log.has_spin {
            return None;
        }
        let first = &self.contact.parties[0];
        let implied = self.implied_by_spin(first);
        let (pushed, excess) = match self.contact.parties.get(1) {
            None => {
                // Only the nose changes the velocity once rolling. How high it is sets the ratio of the two impulses.
                const LEVERAGE: [f64; 2] = [0.75, 2.4];
                let pushed =
                    1.4 * self.tangent.dot(self.by.once_rolling(&first.after) - self.by.once_rolling(&first.before));
                let [one, other] = LEVERAGE.map(|leverage| leverage * implied);
                let mismatch = (pushed - pushed.clamp(one.min(other), one.max(other))).abs();
                (pushed, mismatch - 0.03 - 0.06 * self.impulse)
            }
            Some(second) => {
                let pushed = self.contact.impulse().y;
                let mismatch = (pushed - implied).abs().max((implied - self.implied_by_spin(second)).abs());
                (pushed, mismatch - 0.02 - (0.02 + self.normals_error(first, second)) * self.impulse)
            }
        };
        let remedy = if pushed * implied < 0.0 && implied.abs() > 0.2 * pushed.abs() {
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
                self.what(),
                brief(pushed, 3),
                brief(implied, 3)
            ),
        })
    }

    /// How far out the line of centres may be, in radians: more where the paths do not quite meet or touch.
    fn normals_error(&self, first: &Party, second: &Party) -> f64 {
        let gap = |party: &Party| party.before.position.truncate().distance(party.after.position.truncate());
        let sunk = (first.before.position.distance(second.before.position) - self.by.diameter()).abs();
        let blur = self.by.noise.place(first.before.velocity.length()) + gap(first) + gap(second) + sunk;
        // An engine that pushes sunk balls apart hides how far the line had turned, but for a trace in the gaps.
        2.0 * blur / self.by.diameter() + ((gap(first) + gap(second)) / self.by.diameter()).sqrt()
    }

    fn friction(&self) -> Option<Violation> {
        /// The sine of the angle above a ball's centre at which a high nose meets it.
        const HIGH_NOSE: f64 = 0.5;
        if !self.by.log.has_spin {
            return None;
        }
        let radius = self.by.table.radius;
        let first = &self.contact.parties[0];
        let level_slip = |party: &Party, sign: f64| {
            sign * self.tangent.dot(party.before.velocity.truncate()) - radius * party.before.spin.z
        };
        let slips = match self.contact.parties.get(1) {
            Some(second) => [level_slip(first, 1.0) + level_slip(second, -1.0); 2],
            None => {
                let roll = -radius * self.tangent.dot(first.before.spin.truncate().perp());
                let lost_arm = (1.0 - (1.0 - HIGH_NOSE * HIGH_NOSE).sqrt()) * radius * first.before.spin.z;
                [level_slip(first, 1.0), level_slip(first, 1.0) + lost_arm + HIGH_NOSE * roll]
            }
        };
        let pushed = self.implied_by_spin(first);
        let least_slip = 0.1 + 0.15 * self.impulse + self.error;
        let is_with_the_slip = slips.iter().all(|slip| slip * pushed.signum() > least_slip);
        (is_with_the_slip && pushed.abs() > 0.01 + 0.01 * self.impulse + radius * self.by.noise.spin).then(|| Violation {
            kind: FindingKind::Friction,
            size: 3.5 * pushed.abs(),
            message: format!(
                "{}, the surfaces slip at {} m/s, and friction adds {} m/s to that. Look at the sign of the friction \
                 impulse, and of the spin's part in the slip: the impulse must oppose v + ω × r.",
                self.what(),
                brief(slips[0].abs(), 3),
                brief(3.5 * pushed.abs(), 3)
            ),
        })
    }
}

/// A rail as a programmer knows it.
pub fn side_of(rail: crate::sim::model::Rail) -> &'static str {
    match rail.outward().to_array() {
        [1.0, _] => "+x",
        [-1.0, _] => "-x",
        [_, 1.0] => "+y",
        _ => "-y",
    }
}
