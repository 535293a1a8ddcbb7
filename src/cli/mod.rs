//! Arguments in; text, JSON and exit codes out.

mod audit;
mod batch;
mod bench;
mod calibrate;
mod camera;
mod catalogue;
mod choices;
mod completions;
mod diff;
mod engine;
mod export;
mod fit;
mod help;
mod impact;
mod import;
mod lines;
mod measured;
mod outcome;
mod output;
mod play;
mod predict;
mod progress;
mod report;
mod run;
mod run_or_track;
mod settings;
mod soak;
mod summary;
mod sweep;
mod targets;
mod validate;
mod verify;
mod wording;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, ErrorKind, Result};
use crate::formats::disk::{self, sources};
use crate::formats::{Overrides, Reading};
use output::{Output, Status};
use settings::{Inputs, Settings};

/// A billiards physics laboratory. With no command it opens the workbench.
#[derive(Parser)]
#[command(name = "cushionlab", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "`cushionlab COMMAND --help` lists a command's options. Try: cushionlab run round-the-table\n\
                  Exit status: 0 fine, 1 a difference or a failed check, 2 bad input.")]
struct Cli {
    /// Scenes, presets, recordings, tracks or videos to open; two recordings open compared
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Print one JSON value and nothing else
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene, summarise it, and save a recording
    Run(run::RunArgs),
    /// Compare two recordings, scenes or tracks, and find where they first part
    Diff(diff::DiffArgs),
    /// Simulate a recording again and compare bit for bit
    Verify(verify::VerifyArgs),
    /// Write a run as CSV, SVG, PNG or an animated GIF, or a scene for another program
    Export(export::ExportArgs),
    /// Convert a video or another program's file to tracks, a recording or a scene
    Import(import::ImportArgs),
    /// Examine another engine, or its log, for breaches of physical law, and recover its constants
    Audit(audit::AuditArgs),
    /// Write a folder that is ready to attach to a bug report
    Report(report::ReportArgs),
    /// Print a scene as one line, which is accepted wherever a file is
    Share(report::ShareArgs),
    /// Recreate the papers' figures and score them
    Validate(validate::ValidateArgs),
    /// Score shots against their targets
    Check(targets::CheckArgs),
    /// Find constants under which shots meet their targets, or your own engine's parameters
    Tune(targets::TuneArgs),
    /// Run a grid of inputs, a CSV row each
    Sweep(sweep::SweepArgs),
    /// Find strokes that score
    Search(play::SearchArgs),
    /// Report which known shots still score
    Drills(play::DrillsArgs),
    /// Recover the stroke of each measured shot
    Fit(fit::FitArgs),
    /// Fit a table's constants to measured shots
    Calibrate(calibrate::CalibrateArgs),
    /// From the start of each measured shot, simulate the rest
    Predict(predict::PredictArgs),
    /// Resolve one cushion impact
    Impact(impact::ImpactArgs),
    /// Simulate a scene a line, and print a JSON summary a line
    Batch(batch::BatchArgs),
    /// Time the engine on a file with a scene a line
    Bench(bench::BenchArgs),
    /// Simulate random shots, and report any that raise an alarm
    Soak(soak::SoakArgs),
    /// List every key with its unit, range and meaning
    Params(catalogue::ParamsArgs),
    /// List the built-in presets and scenes, or print one
    Presets(catalogue::PresetsArgs),
    /// Print the JSON Schema of a scene or a preset
    Schema(catalogue::SchemaArgs),
    /// Print a script with which your shell completes commands, options and keys
    Completions(completions::CompletionsArgs),
}

/// Runs the command line. `workbench` opens the window on some files.
pub fn main(workbench: impl FnOnce(Vec<PathBuf>, Overrides, Reading) -> Result<()>) -> ExitCode {
    let parsed = Cli::from_arg_matches(&help::with_grouped_help(Cli::command()).get_matches());
    let Cli { files, settings, json, command } = parsed.unwrap_or_else(|error| error.exit());
    sources::protect_inputs();
    let open_window = || {
        check_files(&files)?;
        let Inputs { overrides, reading } = settings.inputs()?;
        workbench(files, overrides, reading)?;
        Ok(Status::Fine)
    };
    match command.map_or_else(open_window, |command| command.execute(Output { json })) {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::from(1),
        Err(error) if error.kind() == ErrorKind::Cancelled => {
            output::message(format_args!("{error}"));
            ExitCode::from(1)
        }
        Err(error) => {
            output::message(format_args!("error: {}", wording::with_cli_remedies(error)));
            ExitCode::from(2)
        }
    }
}

impl Command {
    fn execute(self, output: Output) -> Result<Status> {
        match self {
            Self::Run(command) => command.execute(output),
            Self::Diff(command) => command.execute(output),
            Self::Verify(command) => command.execute(output),
            Self::Export(command) => command.execute(output),
            Self::Import(command) => command.execute(output).map_err(wording::with_camera_remedies),
            Self::Audit(command) => command.execute(output),
            Self::Report(command) => command.execute(output),
            Self::Share(command) => command.execute(output),
            Self::Validate(command) => command.execute(output),
            Self::Check(command) => command.execute(output),
            Self::Tune(command) => command.execute(output),
            Self::Sweep(command) => command.execute(output),
            Self::Search(command) => command.execute(output),
            Self::Drills(command) => command.execute(output),
            Self::Fit(command) => command.execute(output).map_err(wording::with_camera_remedies),
            Self::Calibrate(command) => command.execute(output).map_err(wording::with_camera_remedies),
            Self::Predict(command) => command.execute(output).map_err(wording::with_camera_remedies),
            Self::Impact(command) => command.execute(output),
            Self::Batch(command) => command.execute(),
            Self::Bench(command) => command.execute(output),
            Self::Soak(command) => command.execute(output),
            Self::Params(command) => command.execute(output),
            Self::Presets(command) => command.execute(output),
            Self::Schema(command) => command.execute(),
            Self::Completions(command) => command.execute(help::with_grouped_help(Cli::command())),
        }
    }
}

/// Refuses a misspelt command, which would otherwise open a window on a file that is not there.
fn check_files(files: &[PathBuf]) -> Result<()> {
    use crate::formats::native::builtin::{TRACKS, preset_names, scene_names};
    let built_in = || {
        scene_names()
            .chain(preset_names())
            .chain([TRACKS])
            .chain(crate::lab::tuning::built_in_set_names())
            .map(str::to_owned)
    };
    let Some(first) = files.first().filter(|file| !disk::exists(file)).map(|file| file.to_string_lossy()) else {
        return Ok(());
    };
    let is_path_or_pasted = first.contains(['.', '/', '\\', ':', '=']);
    if is_path_or_pasted || built_in().any(|name| name == first) {
        return Ok(());
    }
    let cli = help::with_grouped_help(Cli::command());
    Err(Error::unknown(
        "command or scene",
        &first,
        cli.get_subcommands().map(|command| command.get_name().to_owned()).chain(built_in()),
    ))
}
