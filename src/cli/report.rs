//! `report` and `share`: handing a run to someone else.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{self, Output, Status};
use super::{Inputs, Settings};
use crate::error::Result;
use crate::formats::table_choice::named_table;
use crate::formats::{Document, Reading, Recording};
use crate::output::export::{self, LogFile, ReportInput};
use crate::progress::Progress;
use crate::sim::engine::play;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// A recording, a log, or a scene to simulate
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// A second one to set it against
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

fn exhibit(path: &Path, inputs: &Inputs) -> Result<ReportInput> {
    let simulated = |document: Document| {
        Ok(ReportInput::Run(Recording::of(play(inputs.opener().scene_in(document, path)?).into())))
    };
    match inputs.open_as_a_log(path) {
        Ok((tracks @ Document::Tracks(_), bytes)) => {
            let audit = inputs.opener().audit(tracks, path, &Progress::new())?;
            Ok(ReportInput::Log(LogFile::new(path, bytes.into(), inputs.reading.clone(), audit.into())))
        }
        Ok((Document::Recording(recording), _)) if inputs.overrides.is_empty() => Ok(ReportInput::Run(*recording)),
        Ok((document, _)) if inputs.overrides.is_empty() => simulated(document),
        Err(error) if inputs.overrides.is_empty() => Err(error),
        // The overrides act on a scene as it is read.
        _ => simulated(inputs.open(path)?),
    }
}

impl ReportArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let inputs = self.settings.inputs()?;
        // A log that the run is set against is of the same table.
        let unchanged = Inputs {
            reading: Reading { table: named_table(&inputs.reading, &inputs.overrides)?, ..inputs.reading.clone() },
            ..inputs.without_overrides()
        };
        let against = self.against.map(|path| exhibit(&path, &unchanged)).transpose()?;
        let subject = exhibit(&self.recording, &inputs)?;
        if against.iter().chain([&subject]).any(|exhibit| matches!(exhibit, ReportInput::Log(_))) {
            output::message(
                "note: the log goes into the report whole, but for home folders; look through it before sharing",
            );
        }
        let done = export::BugReport::new(subject, against, self.note, &Progress::new())?.save(&self.output)?;
        let folder = self.output.to_string_lossy();
        output.show(&json!({ "folder": folder }), || vec![done])?;
        Ok(Status::Fine)
    }
}

#[derive(clap::Args)]
pub struct ShareArgs {
    /// A scene or a recording
    scene: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl ShareArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let line = export::line_to_share(&self.settings.inputs()?.scene(&self.scene)?);
        output.show(&line, || vec![line.clone()]).map(|()| Status::Fine)
    }
}
