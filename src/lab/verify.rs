//! Whether a recording is what our engine makes of its scene, and if not, why.

use std::fmt;

use crate::formats::Recording;
use crate::sim::engine::play;
use crate::sim::run::{InvariantChecker, PHYSICS_VERSION, Run, Shot};
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub enum VerificationStatus {
    /// A new run of the scene matches bit for bit, alarms included.
    Verified,
    /// The results are not those that the digest was taken of.
    EditedResults,
    /// The digest does not cover alarms and steps, so they are checked against the run.
    EditedAlarms,
    /// The results were made by the program named.
    Imported(String),
    /// The results differ, and were recorded under another physics version.
    OtherPhysics,
    /// The same physics gives other results, so the scene is not the one that was run.
    EditedScene,
}

pub struct Verification {
    pub status: VerificationStatus,
    /// The recording's scene, simulated now.
    pub fresh: Shot,
}

impl Verification {
    pub fn of(stored: &Recording) -> Self {
        let fresh = play(stored.scene().clone());
        let run = stored.run();
        let status = if !stored.is_intact() {
            VerificationStatus::EditedResults
        } else if let Some(program) = &run.imported_from {
            VerificationStatus::Imported(excerpt(program))
        } else if fresh.run.digest() == run.digest() {
            if fresh.run.alarms == run.alarms && fresh.run.steps == run.steps {
                VerificationStatus::Verified
            } else {
                VerificationStatus::EditedAlarms
            }
        } else if lacks_an_alarm(&stored.shot) {
            VerificationStatus::EditedAlarms
        } else if stored.physics != PHYSICS_VERSION {
            VerificationStatus::OtherPhysics
        } else {
            VerificationStatus::EditedScene
        };
        Self { status, fresh }
    }
}

/// Whether a new audit raises more alarms than are stored. Results that cannot be repeated can still be audited again.
fn lacks_an_alarm(Shot { scene, run }: &Shot) -> bool {
    let mut audited: Run = run.clone();
    InvariantChecker::default().check(&mut audited, &scene.boundary(), |ball| &scene.balls[ball].id);
    audited.alarms.len() > run.alarms.len()
}

impl VerificationStatus {
    /// Whether the stored results and alarms are as they were written.
    pub fn is_intact(&self) -> bool {
        !matches!(self, Self::EditedResults | Self::EditedAlarms)
    }
}

impl fmt::Display for VerificationStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self {
            Self::Verified => return formatter.write_str("Verified bit for bit"),
            Self::EditedResults => "the stored results do not match their digest, so the file was edited or damaged",
            Self::EditedAlarms => {
                "the stored alarms or steps are not those of this scene's run, so the file was edited"
            }
            Self::Imported(program) => {
                &format!("these results were imported from {program}, and only ours can be repeated")
            }
            Self::OtherPhysics => {
                "the physics has changed since it was recorded, so its scene cannot be checked against its results"
            }
            Self::EditedScene => "its scene does not give its results, so the file was edited",
        };
        write!(formatter, "Not verified: {reason}")
    }
}
