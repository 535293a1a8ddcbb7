//! The restitution and friction between balls that a log shows.

use super::compare::MIN_APPROACH_SPEED;
use super::finding::Finding;
use super::logged_contact::{ContactKind, LoggedContact};
use super::noise::robust_sigma;
use crate::lab::constant_fitter::{Estimate, FreeConstant};
use crate::sim::math::stats;
use crate::sim::model::{Params, Scene};
use crate::sim::physics::ball_ball;

/// The constants with each estimate applied, but for any that would make them invalid.
pub fn with_estimates(params: &Params, estimates: &[Estimate]) -> Params {
    estimates.iter().fold(*params, |params, estimate| {
        let mut changed = params;
        if changed.set(estimate.key, &estimate.value.into()).and_then(|()| changed.validate()).is_ok() {
            changed
        } else {
            params
        }
    })
}

pub fn ball_restitution(contacts: &[LoggedContact], start: &Params) -> Option<Estimate> {
    /// One contact has no scatter, but extrapolating its balls between frames is good to about this, m/s.
    const EXTRAPOLATION_ERROR: f64 = 0.01;
    /// A contact slower than this share of the fastest is left out, since the same error spoils its ratio more.
    const MIN_SPEED_SHARE: f64 = 0.3;
    let usable = contacts.iter().filter(|contact| {
        contact.is_measured() && contact.kind == ContactKind::Ball && contact.approach() > MIN_APPROACH_SPEED
    });
    let max_speed = usable.clone().map(LoggedContact::approach).reduce(f64::max)?;
    let ratios: Vec<f64> = usable
        .filter(|contact| contact.approach() > MIN_SPEED_SHARE * max_speed)
        .map(LoggedContact::rebound_ratio)
        .collect();
    let (value, sigma, count) = median_and_sigma(ratios)?;
    // What the contacts differ by is a misfit of the law, which does not average out.
    let uncertainty = sigma + EXTRAPOLATION_ERROR / max_speed / count.sqrt();
    let is_possible = value > 0.0 && value < 1.0 + uncertainty;
    is_possible.then_some(FreeConstant::named("ball.restitution", start)?.estimate(value.min(1.0), uncertainty))
}

/// The floor under our law of friction between balls that gives the log's changes of side spin.
pub fn ball_friction(contacts: &[LoggedContact], findings: &[Finding], table: &Scene) -> Option<Estimate> {
    /// With less horizontal slip, the spin says little, m/s.
    const MIN_SLIP: f64 = 0.3;
    /// The coefficient differs by about this with whether an engine gives vertical slip a share of the friction.
    const MODEL_UNCERTAINTY: f64 = 0.005;
    /// An impulse above this share of the one that would end the slip may have ended it.
    const MAX_STICKING_SHARE: f64 = 0.8;
    let params = &table.params;
    let body = table.body_of_kind(None);
    let floor = |contact: &LoggedContact| {
        let [first, second] = &contact.participants[..] else { return None };
        let (_, slip) =
            ball_ball::approach_and_slip([&first.before, &second.before], [&body; 2], -contact.normal.extend(0.0));
        let horizontal_slip = slip.truncate().length();
        let horizontal_impulse = 0.4 * body.radius * (second.after.spin.z - second.before.spin.z).abs();
        // Friction that has ended the slip shows only that it was enough. An impulse of a seventh of the slip ends it.
        let slips_throughout =
            horizontal_slip > MIN_SLIP && horizontal_impulse < MAX_STICKING_SHARE * horizontal_slip / 7.0;
        let friction = horizontal_impulse * slip.length() / (horizontal_slip * contact.impulse().x.abs());
        let excess = ball_ball::friction(slip.length(), params) - params.ball.friction_floor;
        (slips_throughout && first.before.spin != first.after.spin).then_some(friction - excess)
    };
    if findings.iter().any(|finding| finding.balls.len() == 2) {
        return None;
    }
    let usable = contacts.iter().filter(|contact| contact.is_measured() && contact.approach() > MIN_APPROACH_SPEED);
    let (value, sigma, count) = median_and_sigma(usable.filter_map(floor).collect())?;
    Some(FreeConstant::named("ball.friction_floor", params)?.estimate(value, sigma / count.sqrt() + MODEL_UNCERTAINTY))
}

/// The median, a standard deviation that outliers do not move, and how many there are.
fn median_and_sigma(values: Vec<f64>) -> Option<(f64, f64, f64)> {
    let median = stats::quantile(values.iter().copied(), 0.5)?;
    Some((median, robust_sigma(values.iter().copied(), median)?, values.len() as f64))
}
