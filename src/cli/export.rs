//! `export`: a recording in a form that other programs read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Settings;
use super::output::{self, Output, Status};
use super::run_or_track::RunOrTrack;
use super::settings::Inputs;
use crate::error::{Error, Result};
use crate::formats::foreign::Program;
use crate::formats::{self, Document};
use crate::output::export::{self, ExportPart, RunExport};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::run::Shot;

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A recording, a track, or a scene to simulate
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// The file to write: .csv, .svg, .png, .gif for an animation, or with --to, .py for pooltool or .json
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the scene and its constants for another program, and say how far off it will be
    #[arg(long, value_name = "PROGRAM", value_parser = program_parser(), conflicts_with_all = ["what", "against"])]
    to: Option<Program>,
    /// Only the events, the table or one plot; a diagram for print; the constants that act, as .md or .csv; or
    /// impacts, in and out, to test a port of the cushion against
    #[arg(long, default_value = "all", value_parser = what_parser())]
    what: ExportPart,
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

fn what_parser() -> impl TypedValueParser<Value = ExportPart> {
    PossibleValuesParser::new(ExportPart::ALL.iter().map(|what| what.name())).try_map(|name| name.parse::<ExportPart>())
}

fn program_parser() -> impl TypedValueParser<Value = Program> {
    PossibleValuesParser::new(Program::NAMES).try_map(|name| name.parse::<Program>())
}

impl ExportArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let inputs = self.settings.inputs()?.with_shot(self.shot.clone());
        let file = self.output.to_string_lossy();
        let mut report = serde_json::json!({ "file": file, "notes": [] });
        if let Some(program) = self.to {
            let exported = export::for_program(program, &play(inputs.scene(&self.recording)?), &self.output)?;
            for note in &exported.notes {
                output::message(format_args!("note: {note}"));
            }
            report["notes"] = exported.notes.into();
            report["distance"] = exported.distance.into();
        } else if self.what == ExportPart::Impacts {
            export::format_of(&self.output, self.what.formats())?;
            export::impacts::save(&inputs.constants(&self.recording)?, &self.output)?;
        } else if self.what == ExportPart::Constants {
            export::constants::save(&inputs.constants(&self.recording)?, &self.output)?;
        } else {
            self.write_results(&inputs)?;
        }
        output.show(&report, || vec![format!("Wrote {file}.")])?;
        Ok(Status::Fine)
    }

    fn write_results(&self, inputs: &Inputs) -> Result<()> {
        let input = RunOrTrack::open(&self.recording, inputs)?;
        let unchanged = inputs.without_overrides();
        let ghost = self
            .against
            .as_ref()
            .map(|path| run_of(RunOrTrack::open(path, &unchanged)?, path, &unchanged))
            .transpose()?;
        formats::check_writable(&self.output)?;
        let format = export::format_of(&self.output, self.what.formats())?;
        let holds_one_run = format == "csv" && matches!(self.what, ExportPart::All | ExportPart::Events);
        if ghost.is_some() && holds_one_run {
            let problem = "a table of states or of events is of one run; export each, or use `diff`";
            return Err(Error::invalid("--against", problem));
        }
        match input {
            RunOrTrack::Track(track) if self.what == ExportPart::All && format != "gif" && ghost.is_none() => {
                export::track(&track, &inputs.table_of(std::slice::from_ref(&track))?, &self.output)?;
            }
            input => {
                let shot = run_of(input, &self.recording, inputs)?;
                let extract =
                    RunExport { shot: &shot, ghost: ghost.as_deref(), pins: &[], what: self.what, rate: self.rate };
                extract.save(&self.output, &Progress::new())?;
            }
        }
        Ok(())
    }
}

/// The run to export. A track's run is its own motion, with the contacts that its audit finds.
fn run_of(input: RunOrTrack, path: &Path, inputs: &Inputs) -> Result<Arc<Shot>> {
    match input {
        RunOrTrack::Run(shot) => Ok(shot),
        RunOrTrack::Track(track) => {
            let audit = inputs.opener().audit(Document::Tracks(vec![*track]), path, &Progress::new());
            Ok(audit?.replay().into())
        }
    }
}
