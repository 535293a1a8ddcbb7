//! `export`: a recording in a form that other programs read.

use std::path::PathBuf;

use super::Settings;
use super::compare::Subject;
use super::output::{Output, Status};
use crate::error::{Error, Result};
use crate::files;

#[derive(clap::Args)]
pub struct Export {
    /// A recording, or a scene to simulate
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// The file to write: .csv, .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Samples a second in a CSV
    #[arg(long, value_name = "HZ", default_value_t = 100.0, allow_negative_numbers = true)]
    rate: f64,
    #[command(flatten)]
    settings: Settings,
}

impl Export {
    pub fn execute(self, output: Output) -> Result<Status> {
        let Subject::Run(shot) = Subject::open(&self.recording, None, &self.settings.overrides()?)? else {
            return Err(Error::format("this is a measured track; give a recording or a scene")
                .in_file(self.recording.display()));
        };
        files::export(&shot, None, self.rate, &self.output)?;
        let file = self.output.to_string_lossy();
        output.show(&serde_json::json!({ "file": file }), || vec![format!("Wrote {file}.")])?;
        Ok(Status::Fine)
    }
}
