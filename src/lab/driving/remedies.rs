//! Which of an engine's faults and traits some value of a parameter would clear, and which none would.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::engine::{DrivenEngine, of_the_engine};
use super::{launch, probes};
use crate::error::{ErrorKind, Result};
use crate::formats::protocol::Launch;
use crate::lab::audit::Audit;
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::model::Scene;

/// A finding or a trait that an engine still has.
#[derive(Clone, Serialize)]
pub struct Remaining {
    pub kind: &'static str,
    pub message: String,
    /// The parameters that clear it, each alone, with the nearest value that was seen to.
    pub cleared_by: BTreeMap<String, f64>,
    /// The switches that clear it.
    pub switches: Vec<String>,
}

impl Remaining {
    pub fn in_words(&self) -> String {
        let kind = self.kind;
        let settings = self.cleared_by.iter().map(|(name, value)| format!("{name} at {}", brief(*value, 3)));
        let settings = settings.collect::<Vec<_>>().join(" or ");
        match (settings.as_str(), self.switches.join(" or ").as_str()) {
            ("", "") => format!("{kind}: no one parameter mends it, at any value tried. {}", self.message),
            ("", switches) => format!("{kind}: no value mends it, but the switch {switches} does."),
            (_, "") => format!("{kind}: {settings} clears it, but the shots match better with it left in."),
            (_, switches) => format!("{kind}: {settings} clears it, and so does the switch {switches}."),
        }
    }
}

/// Probes the engine under `values`, and again with each parameter in turn across its range. The `idle` ones
/// are known to do nothing.
pub fn remaining(
    engine: &DrivenEngine,
    values: &[f64],
    idle: &[usize],
    table: &Scene,
    progress: &Progress,
) -> Result<Vec<Remaining>> {
    /// Where in its range a parameter is tried. Real restitutions are near the top of theirs.
    const SHARES: [f64; 8] = [0.0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.92, 1.0];
    let closed = launch::closed(table)?;
    let probes: Vec<Launch> = probes::on(&closed)?;
    let audit = |values: &[f64]| {
        Audit::of_laws(&engine.play_all(values, &probes, progress)?, &closed, progress).map_err(of_the_engine)
    };
    let present = audit(values)?;
    let entry = |(kind, message): (&'static str, &String)| Remaining {
        kind,
        message: message.clone(),
        cleared_by: BTreeMap::new(),
        switches: Vec::new(),
    };
    let mut remaining: Vec<Remaining> = kinds_in(&present).map(entry).collect();
    let mut seen = BTreeSet::new();
    remaining.retain(|each| seen.insert(each.kind));
    for (index, parameter) in engine.parameters().iter().enumerate().filter(|(index, _)| !idle.contains(index)) {
        // A switch is a mend, so turning one off is no remedy.
        let tried =
            if parameter.is_a_switch { vec![1.0] } else { SHARES.map(|share| parameter.at_share(share)).into() };
        let mut audits = Vec::new();
        for value in tried {
            let mut changed = values.to_vec();
            changed[index] = value;
            match audit(&changed) {
                Err(error) if error.kind() == ErrorKind::Format => {}
                other => audits.push((value, other?)),
            }
        }
        for each in &mut remaining {
            let distance = |value: &f64| (value - values[index]).abs();
            let nearest = clearing_values(&audits, each.kind, &present)
                .into_iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            match nearest {
                Some(_) if parameter.is_a_switch => each.switches.push(parameter.name.clone()),
                Some(value) => drop(each.cleared_by.insert(parameter.name.clone(), value)),
                None => {}
            }
        }
        progress.advance(1);
    }
    Ok(remaining)
}

fn kinds_in(audit: &Audit) -> impl Iterator<Item = (&'static str, &String)> {
    let findings = audit.findings.iter().map(|finding| (finding.kind.name(), &finding.message));
    findings.chain(audit.traits.iter().map(|each| (each.kind.name(), &each.message)))
}

/// Of the values tried, in order, those that clear a kind. A fault such as tunnelling comes and goes by chance, so a
/// finding counts as cleared only from an end of the range inwards.
fn clearing_values(audits: &[(f64, Audit)], kind: &str, present: &Audit) -> Vec<f64> {
    let is_clear =
        |(_, other): &&(f64, Audit)| kinds_in(other).all(|(own, _)| own != kind) && shows_as_much(other, present);
    let clear: Vec<_> = if present.findings.iter().any(|finding| finding.kind.name() == kind) {
        audits.iter().take_while(is_clear).chain(audits.iter().rev().take_while(is_clear)).collect()
    } else {
        audits.iter().filter(is_clear).collect()
    };
    clear.into_iter().map(|(value, _)| *value).collect()
}

/// A wild value can hide a fault, by stopping the balls short or spoiling their contacts. That does not clear it.
fn shows_as_much(other: &Audit, present: &Audit) -> bool {
    /// The share of the measured contacts that must be left, between balls and at the rails.
    const MIN_SHARE: f64 = 0.6;
    let measured = |audit: &Audit, balls: usize| {
        let of_so_many = audit.contacts.iter().filter(|contact| contact.participants.len() == balls);
        of_so_many.filter(|contact| contact.is_telling() && contact.is_measured()).count() as f64
    };
    [1, 2].into_iter().all(|balls| measured(other, balls) >= MIN_SHARE * measured(present, balls))
}
