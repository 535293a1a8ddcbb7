//! `audit`: examine another engine's log.

use std::path::PathBuf;

use serde_json::Value;

use super::output::{self, Output, Status};
use super::{Settings, calibrate, progress};
use crate::error::Result;
use crate::formats::{self, Document};
use crate::lab::audit::{Audit, LoggedContact, Outgoing};
use crate::sim::math::brief;

/// How many findings or contacts the text lists. The JSON has them all.
const MAX_LISTED: usize = 40;

#[derive(clap::Args)]
pub struct AuditArgs {
    /// A log as CSV or JSON rows, a track, a recording, or a save from pooltool or tailuge
    log: PathBuf,
    /// Only this shot, from a file of several
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    /// Show how each ball leaves each contact, in the log and under our models
    #[arg(long)]
    compare: bool,
    /// Write the recovered constants as a preset
    #[arg(short, long, value_name = "PRESET.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl AuditArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let inputs = self.settings.inputs()?.with_shot(self.shot);
        let document = match inputs.open_as_a_log(&self.log)? {
            // The overrides act on a scene as they do for `run`.
            (Document::Scene(_), _) if !inputs.overrides.is_empty() => inputs.open(&self.log)?,
            (recording @ Document::Recording(_), _) if !inputs.overrides.is_empty() => {
                output::message("note: a recording is audited as it was made; `run` applies --preset and --set");
                recording
            }
            (document, _) => document,
        };
        self.output.as_deref().map(formats::check_writable).transpose()?;
        let (audit, _) =
            progress::with_bar("Auditing", |progress| inputs.opener().audit(document, &self.log, progress));
        let audit = audit?;
        if let Some(path) = &self.output {
            formats::write_text(path, &audit.preset(&formats::stem(path)).to_json())?;
        }
        let report = if output.json { audit.to_json() } else { Value::Null };
        output.show(&report, || describe(&audit, self.compare))?;
        Ok(Status::of(audit.findings.is_empty()))
    }
}

fn describe(audit: &Audit, with_comparison: bool) -> Vec<String> {
    let mut lines = vec![audit.summary()];
    lines.extend(audit.scope.sentences());
    for finding in audit.findings.iter().take(MAX_LISTED) {
        lines.push(format!("\n{}", audit.line_of(finding)));
    }
    lines.extend(and_more(audit.findings.len()));
    if !audit.traits.is_empty() {
        lines.push("\nLawful, but unlike a real table, worst first:".into());
        lines.extend(audit.traits.iter().map(|each| format!("\n{}: {}", each.kind, each.message)));
    }
    if !audit.contacts.is_empty() {
        lines.push(String::new());
        lines.extend(if with_comparison { comparison_table(audit) } else { contact_table(audit) });
    }
    lines.extend(audit.nearest_model().map(|sentence| format!("\n{sentence}")));
    if !audit.constants.is_empty() {
        lines.push(String::new());
        lines.extend(calibrate::table_of_constants(&audit.constants));
    }
    lines.push(String::new());
    lines.extend(audit.remarks.iter().cloned());
    lines
}

fn and_more(count: usize) -> Option<String> {
    (count > MAX_LISTED).then(|| format!("… and {} more; --json has them all.", count - MAX_LISTED))
}

fn contact_table(audit: &Audit) -> Vec<String> {
    let row = |contact: &LoggedContact| {
        let figures = [contact.approach(), contact.rebound_ratio(), contact.friction()];
        let [approach, ratio, friction] =
            figures.map(|value| if contact.is_clear { format!("{value:.3}") } else { String::new() });
        let [ratio, friction] = match contact.withheld.filter(|_| contact.is_clear) {
            Some(withheld) => ["withheld".into(), withheld.reason().into()],
            None => [ratio, friction],
        };
        [audit.log.when(contact.t), audit.describe(contact), approach, ratio, friction]
    };
    let headings = ["time", "contact", "approach, m/s", "restitution", "friction"];
    let mut lines = output::headed_table(headings, audit.contacts.iter().take(MAX_LISTED).map(row));
    lines.extend(and_more(audit.contacts.len()));
    lines
}

fn comparison_table(audit: &Audit) -> Vec<String> {
    let mut rows = Vec::new();
    for contact in &audit.contacts {
        let mut title = [audit.log.when(contact.t), audit.describe(contact)];
        for (name, balls) in audit.outgoings(contact) {
            for (Outgoing { speed, heading_deg, side_spin }, id) in
                balls.into_iter().zip(audit.log.ids(&contact.balls()))
            {
                let [when, what] = std::mem::take(&mut title);
                let side = side_spin.map_or(String::new(), |spin| format!("{spin:.1}"));
                rows.push([when, what, name.into(), id.into(), brief(speed, 4), format!("{heading_deg:.2}"), side]);
            }
        }
    }
    output::headed_table(["time", "contact", "under", "ball", "leaves at, m/s", "heading, °", "side, rad/s"], rows)
}
