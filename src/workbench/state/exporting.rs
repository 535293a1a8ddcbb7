//! Taking evidence out: a run's states, events or pictures, one plot, and bug reports.

use std::path::{Path, PathBuf};

use super::saving::saved_message;
use super::{Action, Purpose, Slot, Source, State, View};
use crate::error::Result;
use crate::formats;
use crate::formats::foreign::Program;
use crate::output::export::{self, BugReport, ExportPart, ReportInput, RunExport};
use crate::output::figure::plot::Figure;
use crate::text::counted;

/// Samples a second in a CSV saved from the window.
const CSV_RATE: f64 = 100.0;

/// A plot as it was on screen, while the user is asked where to put it.
pub struct PlotToExport {
    pub figure: Figure,
    pub extension: &'static str,
}

impl State {
    /// The name offered for a new file, if a purpose writes one.
    pub fn suggestion(&self, purpose: Purpose) -> Option<String> {
        let (Purpose::ExportPlot, Some(PlotToExport { figure, extension })) = (purpose, &self.plot_to_export) else {
            return purpose.suggestion().map(String::from);
        };
        let title = figure.title.split(':').next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Some(format!("{}.{extension}", words.join("-")))
    }

    /// A bare name for a new file gets the usual extension.
    pub fn with_extension(&self, purpose: Purpose, path: PathBuf) -> PathBuf {
        let usual = self.suggestion(purpose).map(|name| formats::extension(Path::new(&name))).unwrap_or_default();
        // "cushion 0.85" has no extension.
        let is_bare = !formats::extension(&path).starts_with(char::is_alphabetic);
        let is_special = usual.is_empty() || (path.exists() && !path.is_file());
        if is_bare && !is_special { path.with_added_extension(usual) } else { path }
    }

    pub(super) fn export_for(&mut self, program: Program, path: PathBuf) -> Result<()> {
        export::format_of(&path, program.formats())?;
        formats::check_writable(&path)?;
        self.with_run_a(move |recording, _| {
            let exported = export::for_program(program, &recording.shot, &path)?;
            Ok(Action::Tell(format!(
                "{}. Point here to read {} on how far off {program} will be, and why.\n• {}",
                saved_message(&path),
                counted(exported.notes.len(), "note"),
                exported.notes.join("\n• ")
            )))
        });
        Ok(())
    }

    pub(super) fn export(&mut self, what: ExportPart, path: PathBuf) -> Result<()> {
        export::format_of(&path, what.formats())?;
        formats::check_writable(&path)?;
        let ghost = self.run_in(Slot::B);
        self.with_run_a(move |recording, progress| {
            let ghost = ghost.map(|wanted| wanted.recording(progress)).transpose()?;
            let ghost = ghost.as_ref().map(|ghost| &*ghost.shot);
            RunExport { shot: &recording.shot, ghost, what, rate: CSV_RATE }.save(&path, progress)?;
            Ok(Action::Tell(saved_message(&path)))
        });
        Ok(())
    }

    pub(super) fn export_plot(&mut self, path: &Path) -> Result<()> {
        if let Some(plot) = &self.plot_to_export {
            formats::check_writable(path)?;
            export::save_plot(&plot.figure, path)?;
            self.tell(saved_message(path));
        }
        Ok(())
    }

    pub(super) fn write_report(&mut self, folder: PathBuf) -> Result<()> {
        let note = self.report_note.clone();
        let is_chosen = self.view == View::Compare || matches!(self.source_b, Source::Kept(_));
        let against = if is_chosen { self.run_in(Slot::B) } else { None };
        let log_a = self.log_in(self.source_a).cloned();
        let log_b = self.log_in(self.source_b).cloned();
        // A track under the live scene is what the user set it against.
        let is_followed = self.draft.track.is_some() && self.source_a == Source::Live && against.is_none();
        let followed = if is_followed { self.log.as_ref() } else { None };
        let log_b = log_b.or(followed.map(|log| log.file.clone()));
        self.with_run_a(move |recording, progress| {
            let against = match log_b {
                Some(log) => Some(ReportInput::Log(log)),
                None => against.map(|wanted| wanted.recording(progress)).transpose()?.map(ReportInput::Run),
            };
            let report =
                BugReport::new(log_a.map_or(ReportInput::Run(recording), ReportInput::Log), against, note, progress)?;
            report.save(&folder).map(Action::Tell)
        });
        Ok(())
    }
}
