//! The restitution and friction between balls that a log shows.

use super::compare::SLOWEST;
use super::contacts::{Contact, Touch};
use super::finding::Finding;
use crate::lab::constant_fitter::{Estimate, FreeConstant};
use crate::sim::math::stats;
use crate::sim::model::{Params, Scene};
use crate::sim::physics::ball_ball;

/// With each estimate that leaves the constants valid.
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

pub fn ball_restitution(contacts: &[Contact], start: &Params) -> Option<Estimate> {
    let telling = contacts
        .iter()
        .filter(|contact| contact.is_clear && contact.touch == Touch::Ball && contact.approach() > SLOWEST);
    let fastest = telling.clone().map(Contact::approach).reduce(f64::max)?;
    let ratios: Vec<f64> =
        telling.filter(|contact| contact.approach() > 0.3 * fastest).map(Contact::rebound_ratio).collect();
    let (value, scatter, count) = median_and_scatter(ratios)?;
    // One contact has no scatter, but carrying its balls between frames is good to about this, m/s.
    const CARRYING: f64 = 0.01;
    let uncertainty = (scatter + CARRYING / fastest) / count.sqrt();
    Some(FreeConstant::named("ball.restitution", start)?.estimate(value, uncertainty))
}

/// The floor under our law of friction between balls that gives the log's changes of side spin.
pub fn ball_friction(contacts: &[Contact], findings: &[Finding], table: &Scene) -> Option<Estimate> {
    /// With less slip along the level, the spin says little, m/s.
    const LEAST_SLIP: f64 = 0.3;
    /// Engines differ by about this in whether slip up and down takes a share of the friction.
    const LAWS_DIFFER: f64 = 0.005;
    let params = &table.params;
    let body = table.body_of_kind(None);
    let floor = |contact: &Contact| {
        let [first, second] = &contact.parties[..] else { return None };
        let (_, slip) =
            ball_ball::approach_and_slip([&first.before, &second.before], [&body; 2], -contact.normal.extend(0.0));
        let level_slip = slip.truncate().length();
        let level_impulse = 0.4 * body.radius * (second.after.spin.z - second.before.spin.z).abs();
        // Friction that has ended the slip shows only that it was enough. A seventh of the slip would do that.
        let slips_throughout = level_slip > LEAST_SLIP && level_impulse < 0.8 * level_slip / 7.0;
        let friction = level_impulse * slip.length() / (level_slip * contact.impulse().x.abs());
        let excess = ball_ball::friction(slip.length(), params) - params.ball.friction_floor;
        (slips_throughout && first.before.spin != first.after.spin).then_some(friction - excess)
    };
    if findings.iter().any(|finding| finding.balls.len() == 2) {
        return None;
    }
    let telling = contacts.iter().filter(|contact| contact.is_clear && contact.approach() > SLOWEST);
    let (value, scatter, count) = median_and_scatter(telling.filter_map(floor).collect())?;
    Some(FreeConstant::named("ball.friction_floor", params)?.estimate(value, scatter / count.sqrt() + LAWS_DIFFER))
}

/// The median, a standard deviation that outliers do not move, and how many there are.
fn median_and_scatter(values: Vec<f64>) -> Option<(f64, f64, f64)> {
    let median = stats::quantile(values.iter().copied(), 0.5)?;
    let scatter = 1.5 * stats::quantile(values.iter().map(|value| (value - median).abs()), 0.5)?;
    Some((median, scatter, values.len() as f64))
}
