//! Opens anything that can be audited.

use std::path::Path;

use serde::Serialize;

use super::{Audit, AuditFinding, EngineTrait};
use crate::error::Result;
use crate::formats::opener::Opener;
use crate::formats::table_choice::{named_table, stated_table};
use crate::formats::{Document, Origin, Overrides, Reading};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::model::{Params, Preset};
use crate::track::Track;

/// How to read a log. The log's table may be larger than the named one, so the named table is left out, unless it is
/// needed to find the centre from a corner, or the scale from an outline.
pub fn reading_for_a_log(overrides: &Overrides, reading: &Reading) -> Result<Reading> {
    let is_from_corner = reading.conventions.origin.is_some_and(|origin| origin != Origin::Centre);
    let is_needed = is_from_corner || reading.conventions.outline.is_some();
    Ok(Reading { table: if is_needed { named_table(reading, overrides)? } else { None }, ..reading.clone() })
}

impl Opener<'_> {
    pub fn audit_tracks(&self, tracks: &[Track], progress: &Progress) -> Result<Audit> {
        let table = stated_table(tracks, self.overrides, self.reading)?.map(|table| table.scene);
        let mut constants = self.overrides.values.clone();
        constants.retain(|(key, _)| Params::find(key).is_some());
        Audit::with_constants(tracks, table.as_ref(), &constants, progress)
    }

    /// Audits a log, a track or a recording; or our own run of a scene. `path` is where the document came from.
    pub fn audit(&self, document: Document, path: &Path, progress: &Progress) -> Result<Audit> {
        let audit = match document {
            Document::Tracks(tracks) => self.audit_tracks(&tracks, progress),
            Document::Recording(recording) => Audit::of_run(&recording.shot, progress),
            Document::Scene(scene) => Audit::of_run(&play(*scene), progress),
            Document::Preset(_) | Document::Camera(_) => {
                return Err(document.wrong_kind("a log, a track or a recording", path));
            }
        };
        audit.map_err(|error| error.in_file(path.display()))
    }
}

/// What [`audit()`] found. It serialises as `cushionlab audit --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// Whether no law is broken.
    #[serde(skip)]
    pub is_sound: bool,
    /// Each breach of a law, in order of time.
    #[serde(skip)]
    pub findings: Vec<AuditFinding>,
    /// The lawful ways in which the engine is unlike a real table, worst first.
    #[serde(skip)]
    pub traits: Vec<EngineTrait>,
    /// How much was found, what was judged, and what could not be, in a few sentences.
    #[serde(skip)]
    pub summary: String,
    /// With the constants that were recovered.
    #[serde(skip)]
    pub preset: Preset,
    /// What was repaired or assumed in reading the log.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(flatten)]
    details: serde_json::Value,
}

/// Examines another engine's log for breaches of physical law, and recovers its constants.
///
/// ```
/// use cushionlab::{Progress, Reading, audit};
///
/// let report = audit("round-the-table", &Reading::new(), &Progress::new())?;
/// for finding in &report.findings {
///     println!("{} at {} s: {}", finding.kind, finding.t, finding.message);
/// }
/// assert!(report.is_sound, "{}", report.summary);
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Errors
/// If the log cannot be read, leaves open something that `reading` does not settle, or the work is cancelled.
pub fn audit(log: impl AsRef<Path>, reading: &Reading, progress: &Progress) -> Result<AuditReport> {
    let path = log.as_ref();
    let unlimited = reading_for_a_log(Overrides::NONE, reading)?;
    let mut opener = Opener::new(Overrides::NONE, &unlimited);
    let audit = Opener::new(Overrides::NONE, reading).audit(opener.open(path)?, path, progress)?;
    Ok(AuditReport {
        is_sound: audit.findings.is_empty(),
        findings: audit.findings.iter().map(|finding| finding.as_reported(&audit.log)).collect(),
        traits: audit.traits.clone(),
        summary: format!("{} {}", audit.summary(), audit.scope.sentences().join(" ")),
        preset: audit.preset("recovered"),
        notes: opener.notes.without_options().lines(),
        details: audit.to_json(),
    })
}
