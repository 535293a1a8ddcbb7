//! One rail may not be unlike the others.

use super::contact::side_of;
use crate::lab::audit::context::LogContext;
use crate::lab::audit::finding::{Finding, FindingKind};
use crate::lab::audit::logged_contact::{ContactKind, LoggedContact};
use crate::sim::math::{brief, stats};
use crate::sim::model::Rail;

/// A finding for the rail that differs most from the others, if any does. Each bounce comes with its rebound ratio over
/// the nearest model's, which takes out what its spin and angle do.
pub fn unlike_rails(bounces: &[(&LoggedContact, f64)], context: &LogContext<'_>) -> Option<Finding> {
    let findings = Rail::ALL.iter().filter_map(|&rail| unlike_the_rest(rail, bounces, context));
    findings.max_by(|a, b| a.size.unwrap_or(0.0).total_cmp(&b.size.unwrap_or(0.0)))
}

fn unlike_the_rest(rail: Rail, bounces: &[(&LoggedContact, f64)], context: &LogContext<'_>) -> Option<Finding> {
    /// A sound cushion's rebound may fall by this share for each m/s of approach.
    const REBOUND_FALL_PER_SPEED: f64 = 0.05;
    /// The other rails' scatter is this quantile of their deviations, which leaves out a few outliers.
    const SCATTER_QUANTILE: f64 = 0.8;
    /// The share by which a rail's rebound must differ, beyond twice the scatter.
    const MIN_DIFFERENCE: f64 = 0.08;
    /// The share is larger if spin is not logged, since unseen spin changes a rebound.
    const MIN_DIFFERENCE_WITHOUT_SPIN: f64 = 0.2;
    /// The further share by which a rail must differ if it has only one bounce to show.
    const SINGLE_BOUNCE_MARGIN: f64 = 0.1;
    /// Each other rail must differ by less than this share of this one's difference, or none stands out.
    const MAX_OTHERS_SHARE: f64 = 0.5;
    /// This many in four of the rail's own bounces must show the difference.
    const MIN_QUARTERS_OFF: usize = 3;
    let (own, rest): (Vec<&(&LoggedContact, f64)>, Vec<_>) =
        bounces.iter().partition(|(contact, _)| contact.kind == ContactKind::Rail(rail));
    let median = |values: &mut dyn Iterator<Item = f64>| stats::quantile(values, 0.5);
    let usual = median(&mut rest.iter().map(|(_, ratio)| *ratio))?;
    let scatter = stats::quantile(rest.iter().map(|(_, ratio)| (ratio / usual - 1.0).abs()), SCATTER_QUANTILE)?;
    let (first, _) = own.first()?;
    let difference = median(&mut own.iter().map(|(_, ratio)| ratio / usual - 1.0))?;
    // A difference counts for less if no other rail was hit at a like speed.
    let speed_mismatch = |contact: &LoggedContact| {
        rest.iter().map(|(other, _)| (other.approach() - contact.approach()).abs()).fold(f64::INFINITY, f64::min)
    };
    let base = if context.log.has_spin() { MIN_DIFFERENCE } else { MIN_DIFFERENCE_WITHOUT_SPIN };
    let threshold = base + if own.len() == 1 { SINGLE_BOUNCE_MARGIN } else { 0.0 } + 2.0 * scatter;
    let is_off = |(contact, ratio): &&&(&LoggedContact, f64)| {
        (ratio / usual - 1.0) * difference.signum() > threshold + REBOUND_FALL_PER_SPEED * speed_mismatch(contact)
    };
    let are_several_rails = rest.iter().any(|(contact, _)| contact.kind != rest[0].0.kind);
    let is_usual = |&other: &Rail| {
        let ratios = rest.iter().filter(|(contact, _)| contact.kind == ContactKind::Rail(other));
        median(&mut ratios.map(|(_, ratio)| ratio / usual - 1.0))
            .is_none_or(|off| off.abs() < MAX_OTHERS_SHARE * difference.abs())
    };
    let is_consistent = 4 * own.iter().filter(is_off).count() >= MIN_QUARTERS_OFF * own.len();
    let is_convincing = are_several_rails && Rail::ALL.iter().all(is_usual) && is_consistent;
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
        repeats: Vec::new(),
    })
}
