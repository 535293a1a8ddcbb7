//! `diff` and `verify`: compare two runs, or a recording with a fresh simulation of it.

use std::path::PathBuf;

use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use super::run_or_track::RunOrTrack;
use crate::error::Result;
use crate::formats::table_choice::starting_scene;
use crate::formats::{Document, Recording, opener};
use crate::lab::measure::diff::{self, Diff, DiffSide};
use crate::lab::verify::{Verification, VerificationStatus};
use crate::sim::engine::play;
use crate::sim::math::brief;
use crate::sim::model::Scene;
use crate::sim::run::PHYSICS_VERSION;

#[derive(clap::Args)]
pub struct DiffArgs {
    /// A recording, a scene or a track file
    a: PathBuf,
    /// The same; --preset and --set apply to this one. Left out, it is our simulation of A's start
    b: Option<PathBuf>,
    /// Count the two as the same while their paths stay this close, whatever their inputs
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// The id of the shot to take from a file of several
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

impl DiffArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        diff::check_tolerance(self.tolerance, "--tolerance")?;
        let inputs = self.settings.inputs()?.with_shot(self.shot);
        // The preset does not change A, but it does say what table A's tracks are from.
        let mut for_a = inputs.without_overrides();
        for_a.reading.table = inputs.overrides.preset.clone().map(Scene::new);
        let a = RunOrTrack::open(&self.a, &for_a)?;
        let b = match (&self.b, &a) {
            (Some(path), _) => RunOrTrack::open(path, &inputs)?,
            (None, RunOrTrack::Track(track)) => {
                inputs.print_table_note(std::slice::from_ref(track))?;
                RunOrTrack::Run(play(starting_scene(track, &inputs.overrides, &inputs.reading)?).into())
            }
            (None, RunOrTrack::Run(shot)) => {
                RunOrTrack::Run(play(inputs.overrides.applied_to(shot.scene.clone())?).into())
            }
        };
        if matches!((&a, &b), (RunOrTrack::Run(_), RunOrTrack::Track(_))) && !inputs.overrides.is_empty() {
            output::message("note: --preset and --set apply to B, which is a track; to change the run, give it second");
        }
        let diff = diff::diff(a.side(), b.side(), self.tolerance);
        output.show(&diff, || describe(&diff))?;
        Ok(Status::of(diff.same))
    }
}

fn describe(diff: &Diff) -> Vec<String> {
    let mut lines = vec![if diff.same { "The same." } else { "Different." }.to_owned()];
    lines.extend(diff.lone_balls());
    if !diff.changed_inputs.is_empty() {
        lines.push("\nChanged inputs".into());
        lines.extend(diff.changed_inputs.iter().map(|change| format!("  {change}")));
    }
    if let Some(divergence) = &diff.first_divergence {
        lines.extend(["\nFirst divergence".into(), format!("  {divergence}")]);
    }
    if diff.max_distance > 0.0 {
        lines.push(format!(
            "\nDistance: {} m at most, {} m RMS",
            brief(diff.max_distance, 3),
            brief(diff.rms_distance, 3)
        ));
        let bar = |distance: f64| "#".repeat((40.0 * distance / diff.max_distance).round() as usize);
        lines.extend(output::table(
            diff.growth
                .iter()
                .map(|&[t, distance]| [format!("  by {t:6.2} s"), format!("{} m", brief(distance, 3)), bar(distance)]),
        ));
    }
    lines
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// The recording to check
    #[arg(value_name = "REC")]
    recording: PathBuf,
}

impl VerifyArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let stored: Recording = match opener::open_with_defaults(&self.recording)? {
            Document::Recording(recording) => *recording,
            other => return Err(other.wrong_kind("a recording, as `run -o` writes", &self.recording)),
        };
        let Verification { status, fresh } = Verification::of(&stored);
        let digest = fresh.run.digest().to_string();
        let same = status == VerificationStatus::Verified;
        let diff = diff::diff(DiffSide::Run(&stored.shot), DiffSide::Run(&fresh), None);
        let report = json!({
            "same": same,
            "intact": status.is_intact(),
            "imported_from": stored.run().imported_from,
            "stored_digest": stored.digest,
            "digest": digest,
            "stored_physics_version": stored.physics,
            "physics_version": PHYSICS_VERSION,
            "first_divergence": diff.first_divergence,
            "max_distance": diff.max_distance,
        });
        output.show(&report, || {
            let mut lines = vec![match status {
                VerificationStatus::Verified => format!("{status}: digest {digest}."),
                VerificationStatus::Imported(_) => {
                    format!("{status}. Below, they are compared with our simulation of their start.")
                }
                VerificationStatus::OtherPhysics | VerificationStatus::EditedScene => {
                    format!("{status}. The digest was {} and is now {digest}.", stored.digest)
                }
                VerificationStatus::EditedResults | VerificationStatus::EditedAlarms => format!("{status}."),
            }];
            if stored.physics != PHYSICS_VERSION {
                lines.push(format!(
                    "It was made with physics version {}; this is version {PHYSICS_VERSION}.",
                    stored.physics
                ));
            }
            if !same {
                lines.push(format!("The paths moved by {} m at most.", brief(diff.max_distance, 3)));
                lines.extend(diff.first_divergence.iter().map(|divergence| format!("First divergence: {divergence}")));
            }
            lines
        })?;
        Ok(Status::of(same))
    }
}
