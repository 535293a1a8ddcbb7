//! `diff` and `verify`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::analysis::diff::{self, Side};
use crate::analysis::play;
use crate::error::{Error, Result};
use crate::files::{self, Document, Overrides, Recording};
use crate::math::brief;
use crate::run::{PHYSICS_VERSION, Shot, Track};

/// Something with paths: a recording, a scene simulated on the spot, or one measured shot.
pub enum Subject {
    Run(Arc<Shot>),
    Track(Track),
}

impl Subject {
    /// Overrides make a new run from a recording's scene.
    pub fn open(path: &Path, shot: Option<&str>, overrides: &Overrides) -> Result<Self> {
        match files::open(path, &Overrides { shot: shot.map(str::to_owned), ..overrides.clone() })? {
            Document::Scene(scene) => Ok(Self::Run(play(*scene).into())),
            Document::Recording(recording) if overrides.is_empty() => {
                if !recording.is_intact() {
                    output::message(format_args!(
                        "warning: {}: the results do not match their digest; the file was edited",
                        path.display()
                    ));
                }
                if recording.run().imported_from.is_some() {
                    recording
                        .run()
                        .alarms()
                        .iter()
                        .for_each(|alarm| output::message(format_args!("alarm: {}: {alarm}", path.display())));
                }
                Ok(Self::Run(recording.shot))
            }
            Document::Recording(recording) => {
                let mut scene = recording.scene().clone();
                overrides.apply(&mut scene).map(|()| Self::Run(play(scene).into()))
            }
            Document::Tracks(tracks) => {
                let track =
                    files::choose(tracks, |track| &track.id, shot).map_err(|error| error.in_file(path.display()))?;
                for alarm in super::import::alarms_of(std::slice::from_ref(&track), overrides)? {
                    output::message(format_args!("alarm: {}: {alarm}", path.display()));
                }
                Ok(Self::Track(track))
            }
            other => Err(other.is_not("a recording, a scene or a track", path)),
        }
    }

    pub fn side(&self) -> Side<'_> {
        match self {
            Self::Run(shot) => Side::Run(shot),
            Self::Track(track) => Side::Track(track),
        }
    }
}

#[derive(clap::Args)]
pub struct Diff {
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

impl Diff {
    pub fn execute(self, output: Output) -> Result<Status> {
        if let Some(tolerance) = self.tolerance.filter(|tolerance| !(0.0..f64::INFINITY).contains(tolerance)) {
            return Err(Error::invalid(
                "--tolerance",
                format!("{tolerance} is not a distance; give metres, zero or more"),
            ));
        }
        let (shot, overrides) = (self.shot.as_deref(), self.settings.overrides()?);
        let a = Subject::open(
            &self.a,
            shot,
            &Overrides { table: overrides.preset.clone(), ..self.settings.frame.overrides() },
        )?;
        let b = match (&self.b, &a) {
            (Some(path), _) => Subject::open(path, shot, &overrides)?,
            (None, Subject::Track(track)) => Subject::Run(play(files::start_of(track, &overrides)?).into()),
            (None, Subject::Run(run)) => {
                let mut scene = run.scene.clone();
                overrides.apply(&mut scene)?;
                Subject::Run(play(scene).into())
            }
        };
        let diff = diff::diff(a.side(), b.side(), self.tolerance);
        output.show(&diff, || describe(&diff))?;
        Ok(Status::of(diff.same))
    }
}

fn describe(diff: &diff::Diff) -> Vec<String> {
    let mut lines = vec![if diff.same { "The same." } else { "Different." }.to_owned()];
    if !diff.changed_inputs.is_empty() {
        lines.push("\nChanged inputs".into());
        lines.extend(diff.changed_inputs.iter().map(|change| format!("  {change}")));
    }
    lines.extend(diff.first_divergence.iter().map(|divergence| format!("\nFirst divergence\n  {divergence}")));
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
                .map(|&[t, most]| [format!("  by {t:6.2} s"), format!("{} m", brief(most, 3)), bar(most)]),
        ));
    }
    lines
}

#[derive(clap::Args)]
pub struct Verify {
    #[arg(value_name = "REC")]
    recording: PathBuf,
}

impl Verify {
    pub fn execute(self, output: Output) -> Result<Status> {
        let stored: Recording = match files::open(&self.recording, &Overrides::default())? {
            Document::Recording(recording) => *recording,
            other => return Err(other.is_not("a recording, as `run -o` writes", &self.recording)),
        };
        let fresh = play(stored.scene().clone());
        let (digest, intact) = (fresh.run.digest().to_string(), stored.is_intact());
        let same = intact && stored.run().imported_from.is_none() && digest == stored.digest;
        let diff = diff::diff(Side::Run(&stored.shot), Side::Run(&fresh), None);
        let report = json!({
            "same": same,
            "intact": intact,
            "imported_from": stored.run().imported_from,
            "stored_digest": stored.digest,
            "digest": digest,
            "stored_physics_version": stored.physics,
            "physics_version": PHYSICS_VERSION,
            "first_divergence": diff.first_divergence,
            "max_distance": diff.max_distance,
        });
        output.show(&report, || {
            let mut lines = vec![match (same, intact) {
                (true, _) => format!("Verified bit for bit: digest {digest}."),
                (false, true) if stored.run().imported_from.is_some() => format!(
                    "Not verified: these results were imported from {}, and only ours can be repeated. Below, they are compared with our simulation of their start.",
                    stored.run().imported_from.as_deref().map(crate::error::excerpt).unwrap_or_default()
                ),
                (false, true) => format!("Not verified: the digest was {} and is now {digest}.", stored.digest),
                (false, false) => {
                    "Not verified: the stored results do not match their digest, so the file was edited or damaged."
                        .into()
                }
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
