//! What is wrong with an engine, how far it is from a table, and what to mend first.

use serde_json::{Value, json};

use super::engine::{DrivenEngine, of_the_engine};
use super::reference::{self, ReferenceShot};
use super::{launch, probes};
use crate::error::Result;
use crate::formats::protocol::Launch;
use crate::lab::audit::{Audit, Finding};
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::model::Scene;

pub struct Assessment {
    /// Of the probing shots, as one log.
    pub audit: Audit,
    probes: Vec<Launch>,
    engine: String,
    table: String,
    /// From the table, on the reference shots, m.
    pub distance: f64,
}

impl Assessment {
    pub fn of(engine: &DrivenEngine, values: &[f64], table: &Scene, progress: &Progress) -> Result<Self> {
        let closed = launch::closed(table)?;
        let probes = probes::on(&closed)?;
        let tracks = engine.play_all(values, &probes, progress)?;
        let audit = Audit::of(&tracks, Some(&closed), progress).map_err(of_the_engine)?;
        progress.start(reference::TEST_SHOTS);
        let distance = reference::median_distance(engine, values, &ReferenceShot::for_testing(&closed), progress)?;
        Ok(Self { audit, probes, engine: engine.name().into(), table: table.preset.name.clone(), distance })
    }

    /// The shot that shows a finding.
    pub fn probe_of(&self, finding: &Finding) -> Option<&Launch> {
        self.probe_at(finding.t)
    }

    fn probe_at(&self, t: f64) -> Option<&Launch> {
        let (shot, _) = self.audit.log.clock(t);
        self.probes.iter().find(|probe| probe.scene.name == shot)
    }

    /// The kind of the finding or the trait that matters most. A fault that only hard shots show comes last.
    pub fn mend_first(&self) -> Option<&'static str> {
        let findings = &self.audit.findings;
        let is_gentle = |t: &f64| !self.probe_at(*t).is_some_and(probes::is_hard);
        let everyday = findings.iter().find(|finding| is_gentle(&finding.t) || finding.repeats.iter().any(is_gentle));
        let worst_trait = self.audit.traits.first().map(|worst| worst.kind.name());
        let name = |finding: &Finding| finding.kind.name();
        everyday.map(name).or(worst_trait).or(findings.first().map(name))
    }

    /// The distance and what to mend first, in two sentences.
    pub fn verdict(&self) -> String {
        let advice = match self.mend_first() {
            Some(kind) => format!("Mend first: {kind}."),
            None => "The probes show nothing to mend.".into(),
        };
        format!("{} is {} cm from {}. {advice}", self.engine, brief(100.0 * self.distance, 2), self.table)
    }

    pub fn to_json(&self) -> Value {
        let mut report = self.audit.to_json();
        report["engine"] = json!(self.engine);
        report["preset"] = json!(self.table);
        report["distance"] = json!(self.distance);
        report["mend_first"] = json!(self.mend_first());
        report
    }
}
