//! One rail may not be unlike the others.

use super::contact::side_of;
use crate::lab::audit::contacts::{Contact, Touch};
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::{Finding, FindingKind};
use crate::sim::math::{brief, stats};
use crate::sim::model::Rail;

/// Each bounce comes with its rebound ratio over the nearest model's, which takes out what its spin and angle do.
pub fn unlike_rails(bounces: &[(&Contact, f64)], by: &LogContext<'_>) -> Option<Finding> {
    let findings = Rail::ALL.iter().filter_map(|&rail| unlike_the_rest(rail, bounces, by));
    findings.max_by(|a, b| a.size.unwrap_or(0.0).total_cmp(&b.size.unwrap_or(0.0)))
}

fn unlike_the_rest(rail: Rail, bounces: &[(&Contact, f64)], by: &LogContext<'_>) -> Option<Finding> {
    /// A sound cushion's rebound may fall by this share for each m/s of approach.
    const FALL: f64 = 0.05;
    let (own, rest): (Vec<&(&Contact, f64)>, Vec<_>) =
        bounces.iter().partition(|(contact, _)| contact.touch == Touch::Rail(rail));
    let median = |values: &mut dyn Iterator<Item = f64>| stats::quantile(values, 0.5);
    let usual = median(&mut rest.iter().map(|(_, ratio)| *ratio))?;
    let scatter = stats::quantile(rest.iter().map(|(_, ratio)| (ratio / usual - 1.0).abs()), 0.8)?;
    let (first, _) = own.first()?;
    let difference = median(&mut own.iter().map(|(_, ratio)| ratio / usual - 1.0))?;
    // A difference counts for less if no other rail was hit at a like speed.
    let unmatched = |contact: &Contact| {
        rest.iter().map(|(other, _)| (other.approach() - contact.approach()).abs()).fold(f64::INFINITY, f64::min)
    };
    let least = if by.log.has_spin { 0.08 } else { 0.2 } + if own.len() == 1 { 0.1 } else { 0.0 } + 2.0 * scatter;
    let is_off = |(contact, ratio): &&&(&Contact, f64)| {
        (ratio / usual - 1.0) * difference.signum() > least + FALL * unmatched(contact)
    };
    let are_several_rails = rest.iter().any(|(contact, _)| contact.touch != rest[0].0.touch);
    let is_usual = |&other: &Rail| {
        let ratios = rest.iter().filter(|(contact, _)| contact.touch == Touch::Rail(other));
        median(&mut ratios.map(|(_, ratio)| ratio / usual - 1.0)).is_none_or(|off| off.abs() < 0.5 * difference.abs())
    };
    let is_convincing =
        are_several_rails && Rail::ALL.iter().all(is_usual) && 4 * own.iter().filter(is_off).count() >= 3 * own.len();
    let size = 100.0 * difference.abs();
    let message = format!(
        "The {rail} ({}) returns a ball {} % {} than the others do, in {} bounces against {}, allowing for spin and \
         angle. Look for a constant or a normal that is that rail's alone.",
        side_of(rail),
        brief(size, 2),
        if difference < 0.0 { "slower" } else { "faster" },
        own.len(),
        rest.len()
    );
    is_convincing.then(|| Finding {
        t: first.t,
        kind: FindingKind::UnlikeRail,
        balls: first.balls(),
        place: first.place(),
        size: Some(size),
        message,
    })
}
