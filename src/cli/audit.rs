//! `audit`: examine another engine's log.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::engine::{self, Driven, EngineArgs};
use super::output::{self, Output, Status};
use super::settings::Inputs;
use super::{Settings, calibrate, progress};
use crate::error::Result;
use crate::formats::{self, Document};
use crate::lab::audit::{Audit, LoggedContact, Outgoing};
use crate::lab::driving::Assessment;
use crate::sim::math::brief;

/// How many contacts the text lists. The JSON has them all.
const MAX_LISTED: usize = 40;

#[derive(clap::Args)]
pub struct AuditArgs {
    /// A log as CSV or JSON rows, a track, a recording, or a save from pooltool or tailuge
    #[arg(required_unless_present = "engine", conflicts_with = "engine")]
    log: Option<PathBuf>,
    /// Only this shot, from a file of several
    #[arg(long, value_name = "ID", conflicts_with = "engine")]
    shot: Option<String>,
    /// Show how each ball leaves each contact, in the log and under our models
    #[arg(long)]
    compare: bool,
    /// Write the recovered constants as a preset
    #[arg(short, long, value_name = "PRESET.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    engine: EngineArgs,
}

impl AuditArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let mut inputs = self.settings.inputs()?.with_shot(self.shot.clone());
        match (self.engine.start(&mut inputs.overrides)?, &self.log) {
            (Some(driven), _) => self.assess(&driven, &inputs, output),
            (None, Some(log)) => self.audit(log, &inputs, output),
            (None, None) => unreachable!("the parser requires one or the other"),
        }
    }

    fn audit(&self, log: &Path, inputs: &Inputs, output: Output) -> Result<Status> {
        let document = match inputs.open_as_a_log(log)? {
            // The overrides act on a scene as they do for `run`.
            (Document::Scene(_), _) if !inputs.overrides.is_empty() => inputs.open(log)?,
            (recording @ Document::Recording(_), _) if !inputs.overrides.is_empty() => {
                output::message("note: a recording is audited as it was made; `run` applies --preset and --set");
                recording
            }
            (document, _) => document,
        };
        self.output.as_deref().map(formats::check_writable).transpose()?;
        let (audit, _) = progress::with_bar("Auditing", |progress| inputs.opener().audit(document, log, progress));
        let audit = audit?;
        let report = if output.json { audit.to_json() } else { Value::Null };
        self.save_preset(&audit)?;
        output.show(&report, || [conclusions(&audit), self.contacts(&audit), constants(&audit)].concat())?;
        Ok(Status::of(audit.findings.is_empty()))
    }

    fn assess(&self, Driven { engine, values }: &Driven, inputs: &Inputs, output: Output) -> Result<Status> {
        let table = engine::table(&inputs.overrides)?;
        self.output.as_deref().map(formats::check_writable).transpose()?;
        let (assessment, _) =
            progress::with_bar("Probing", |progress| Assessment::of(engine, values, &table, progress));
        let assessment = assessment?;
        let audit = &assessment.audit;
        self.save_preset(audit)?;
        // The probes' contacts are the lab's own doing, so they are listed only on request.
        let contacts = if self.compare { self.contacts(audit) } else { Vec::new() };
        let verdict = vec![format!("\n{}", assessment.verdict())];
        output.show(&assessment.to_json(), || [conclusions(audit), contacts, constants(audit), verdict].concat())?;
        Ok(Status::of(audit.findings.is_empty()))
    }

    fn save_preset(&self, audit: &Audit) -> Result<()> {
        let save = |path: &Path| formats::write_text(path, &audit.preset(&formats::stem(path)).to_json());
        self.output.as_deref().map_or(Ok(()), save)
    }

    fn contacts(&self, audit: &Audit) -> Vec<String> {
        if audit.contacts.is_empty() {
            return Vec::new();
        }
        [vec![String::new()], if self.compare { comparison_table(audit) } else { contact_table(audit) }].concat()
    }
}

fn conclusions(audit: &Audit) -> Vec<String> {
    let mut lines = vec![audit.summary()];
    lines.extend(audit.scope.sentences());
    lines.extend(audit.findings.iter().map(|finding| format!("\n{}", audit.line_of(finding))));
    if !audit.traits.is_empty() {
        lines.push("\nLawful, but unlike a real table, worst first:".into());
        lines.extend(audit.traits.iter().map(|each| format!("\n{}: {}", each.kind, each.message)));
    }
    lines
}

fn constants(audit: &Audit) -> Vec<String> {
    let mut lines: Vec<String> = audit.nearest_model().map(|sentence| format!("\n{sentence}")).into_iter().collect();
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
