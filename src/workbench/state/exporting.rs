//! Taking evidence out: a run's states, events or pictures, one plot, and bug reports.

use std::path::{Path, PathBuf};

use super::parts::{Page, Slot, Source};
use super::saving::saved_message;
use super::{Action, State};
use crate::error::Result;
use crate::formats;
use crate::formats::foreign::Program;
use crate::output::export::{self, BugReport, ExportPart, ReportInput, RunExport};
use crate::text::counted;

/// Samples a second in a CSV saved from the window.
const CSV_RATE: f64 = 100.0;

impl State {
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
        let pins = self.runs.drawn_pins(self.scene());
        // A pin that is run B is drawn in its own colour, except in an animation, which has no pins.
        let is_b_among_them =
            self.runs.pin_in_b().is_some() && what != ExportPart::All && formats::extension(&path) != "gif";
        let ghost = self.runs.run_in(Slot::B, &self.editor.draft).filter(|_| !is_b_among_them);
        self.with_run_a(move |recording, progress| {
            let ghost = ghost.map(|wanted| wanted.recording(progress)).transpose()?;
            let ghost = ghost.as_ref().map(|ghost| &*ghost.shot);
            RunExport { shot: &recording.shot, ghost, pins: &pins, what, rate: CSV_RATE }.save(&path, progress)?;
            Ok(Action::Tell(saved_message(&path)))
        });
        Ok(())
    }

    pub(super) fn export_constants(&mut self, path: &Path) -> Result<()> {
        export::format_of(path, ExportPart::Constants.formats())?;
        formats::check_writable(path)?;
        let message = self.accept_before_saving(path)?;
        export::constants::save(&self.editor.table().empty_scene(), path)?;
        self.messages.tell(message);
        Ok(())
    }

    pub(super) fn export_plot(&mut self, path: &Path) -> Result<()> {
        if let Some(plot) = &self.messages.plot_to_export {
            formats::check_writable(path)?;
            export::save_plot(&plot.figure, path)?;
            self.messages.tell(saved_message(path));
        }
        Ok(())
    }

    pub(super) fn write_report(&mut self, folder: PathBuf) {
        let note = self.messages.report_note.clone();
        let runs = &self.runs;
        let is_chosen = self.page() == Page::Compare || matches!(runs.source_b, Source::Kept(_));
        let against = if is_chosen { runs.run_in(Slot::B, &self.editor.draft) } else { None };
        let log_a = runs.log_in(runs.source_a).cloned();
        let log_b = runs.log_in(runs.source_b).cloned();
        // A track under the live shot is what the user set it against.
        let is_followed = self.editor.draft.track.is_some() && runs.source_a == Source::Live && against.is_none();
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
    }
}
