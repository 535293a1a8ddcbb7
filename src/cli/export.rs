//! `export`: a recording in a form that other programs read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Settings;
use super::output::{Output, Status};
use super::settings::Inputs;
use super::subject::Subject;
use crate::error::{Error, Result};
use crate::export::{self, Extract, What};
use crate::files::{self, Document, Overrides};
use crate::progress::Progress;
use crate::run::Shot;

#[derive(clap::Args)]
pub struct Export {
    /// A recording, a track, or a scene to simulate
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// The file to write: .csv, .svg, .png, or .gif for an animation
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Only the events, the table, or one plot
    #[arg(long, default_value = "all", value_parser = parts())]
    what: What,
    /// Another run, to draw as a ghost
    #[arg(long, value_name = "REC")]
    against: Option<PathBuf>,
    /// Samples a second in a CSV; a track keeps its own samples
    #[arg(long, value_name = "HZ", default_value_t = 100.0, allow_negative_numbers = true)]
    rate: f64,
    /// The id of the shot to take from a file of several
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

fn parts() -> impl TypedValueParser<Value = What> {
    PossibleValuesParser::new(What::ALL.iter().map(|what| what.name())).try_map(|name| name.parse::<What>())
}

impl Export {
    pub fn execute(self, output: Output) -> Result<Status> {
        let inputs = self.settings.inputs()?.of_shot(self.shot);
        let subject = Subject::open(&self.recording, &inputs)?;
        let as_it_is = Inputs { overrides: Overrides::NONE.clone(), reading: inputs.reading.clone() };
        let ghost = self.against.map(|path| run_of(Subject::open(&path, &as_it_is)?, &path, &as_it_is)).transpose()?;
        files::check_writable(&self.output)?;
        let format = export::format_of(&self.output, self.what.formats())?;
        if ghost.is_some() && format == "csv" && matches!(self.what, What::All | What::Events) {
            let problem = "a table of states or of events is of one run; export each, or use `diff`";
            return Err(Error::invalid("--against", problem));
        }
        match subject {
            Subject::Track(track) if self.what == What::All && format != "gif" && ghost.is_none() => {
                export::track(&track, &inputs.table_of(std::slice::from_ref(&track))?, &self.output)?;
            }
            subject => {
                let shot = run_of(subject, &self.recording, &inputs)?;
                let extract = Extract { shot: &shot, ghost: ghost.as_deref(), what: self.what, rate: self.rate };
                extract.save(&self.output, &Progress::new())?;
            }
        }
        let file = self.output.to_string_lossy();
        output.show(&serde_json::json!({ "file": file }), || vec![format!("Wrote {file}.")])?;
        Ok(Status::Fine)
    }
}

/// A track's is its own motion, with the contacts that its audit finds.
fn run_of(subject: Subject, path: &Path, inputs: &Inputs) -> Result<Arc<Shot>> {
    match subject {
        Subject::Run(shot) => Ok(shot),
        Subject::Track(track) => {
            let audit = inputs.opener().audit(Document::Tracks(vec![*track]), path, &Progress::new());
            Ok(audit?.replay().into())
        }
    }
}
