//! Opens anything that can be audited.

use std::path::Path;

use super::Opener;
use super::table::named_table;
use crate::audit::Audit;
use crate::engine::play;
use crate::error::Result;
use crate::files::{Document, Origin, Overrides, Reading};
use crate::progress::Progress;

/// How to read a log. Its own table may be larger than the one that was named, so that limits nothing. It is needed
/// only to find the centre from a corner.
pub fn reading_for_a_log(overrides: &Overrides, reading: &Reading) -> Result<Reading> {
    let is_cornered = reading.frame.origin.is_some_and(|origin| origin != Origin::Centre);
    Ok(Reading { table: if is_cornered { named_table(reading, overrides)? } else { None }, ..reading.clone() })
}

impl Opener<'_> {
    /// Audits a log, a track or a recording; or our own run of a scene. `path` is where the document came from.
    pub fn audit(&self, document: Document, path: &Path, progress: &Progress) -> Result<Audit> {
        let audit = match document {
            Document::Tracks(tracks) => {
                Audit::of(&tracks, named_table(self.reading, self.overrides)?.as_ref(), progress)
            }
            Document::Recording(recording) => Audit::of_run(&recording.shot, progress),
            Document::Scene(scene) => Audit::of_run(&play(self.overrides.applied_to(*scene)?), progress),
            Document::Preset(_) | Document::Camera(_) => {
                return Err(document.is_not("a log, a track or a recording", path));
            }
        };
        audit.map_err(|error| error.in_file(path.display()))
    }
}
