//! `report` and `share`: handing a run to someone else.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Settings;
use super::output::{Output, Status};
use crate::analysis::job::Progress;
use crate::analysis::{play, shrink};
use crate::error::Result;
use crate::files::{self, Document, Overrides, Recording, one_line, report};

#[derive(clap::Args)]
pub struct Report {
    /// A recording, or a scene to simulate
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// A second one to diff it against
    #[arg(long, value_name = "REC")]
    against: Option<PathBuf>,
    /// What went wrong, in your words
    #[arg(long, default_value = "", hide_default_value = true)]
    note: String,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

fn recording(path: &Path, overrides: &Overrides) -> Result<Recording> {
    match files::open(path, overrides)? {
        Document::Recording(recording) if overrides.is_empty() => Ok(*recording),
        _ => Ok(Recording::of(play(files::open_scene(path, overrides)?).into())),
    }
}

impl Report {
    pub fn execute(self, output: Output) -> Result<Status> {
        let against = self.against.map(|path| recording(&path, &Overrides::default())).transpose()?;
        let recording = recording(&self.recording, &self.settings.overrides()?)?;
        let smallest = recording
            .run()
            .alarms()
            .first()
            .and_then(|alarm| shrink::smallest(recording.scene(), alarm.kind(), &Progress::default()));
        report::Report { recording, against, smallest, note: self.note }.save(&self.output)?;
        let folder = self.output.to_string_lossy();
        output.show(&json!({ "folder": folder }), || vec![format!("Wrote the report to {folder}.")])?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct Share {
    /// A scene or a recording
    scene: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl Share {
    pub fn execute(self, output: Output) -> Result<Status> {
        let line = one_line::encode(&files::open_scene(&self.scene, &self.settings.overrides()?)?);
        output.show(&line, || vec![line.clone()]).map(|()| Status::Fine)
    }
}
