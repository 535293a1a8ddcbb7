//! Saving. What is saved is always what the sliders say, even while the table still shows an earlier run.

use std::path::{Path, PathBuf};

use super::{Action, Purpose, Slot, Source, State};
use crate::error::Result;
use crate::formats::disk::sources;
use crate::formats::{self, Recording};
use crate::progress::Progress;
use crate::sim::model::{Preset, Scene};
use crate::workbench::jobs::Wanted;

/// A recording that has been written.
pub struct Saved {
    path: PathBuf,
    recording: Recording,
    /// The document, if it is the live scene's run.
    document: Option<u64>,
}

impl State {
    /// The run that a slot is to show: the one on screen if that is up to date.
    pub(super) fn run_in(&self, slot: Slot) -> Option<Wanted> {
        let shown = if slot == Slot::A { Some(&self.preview.a) } else { self.preview.b.as_ref() };
        match (self.wanted_in(slot)?, shown) {
            (Wanted::Fresh(_), Some(traced)) if !self.is_solving() && !self.is_stale() => {
                let solve_time = Some(traced.solve_time);
                Some(Wanted::Stored(Recording { solve_time, ..Recording::of(traced.shot.clone()) }))
            }
            (wanted, _) => Some(wanted),
        }
    }

    /// Starts an errand that is given run A, solved first if need be.
    pub(super) fn with_run_a(&mut self, then: impl FnOnce(Recording, &Progress) -> Result<Action> + Send + 'static) {
        let Some(wanted) = self.run_in(Slot::A) else { return };
        self.pending_jobs.push(self.jobs.start(move |progress| then(wanted.recording(progress)?, progress)));
    }

    /// Refuses a file that was read, unless this saves what was opened from it.
    fn check_destination(&self, purpose: Purpose, path: &Path) -> Result<()> {
        let is_own = self
            .draft
            .file
            .as_ref()
            .is_some_and(|file| file.saved_by == purpose && sources::is_same_file(&file.path, path));
        let refines_a_preset = || {
            purpose == Purpose::SavePreset && sources::check_not_an_input(path).is_err() && Preset::open(path).is_ok()
        };
        if is_own || refines_a_preset() {
            sources::release(path);
        }
        formats::check_writable(path)
    }

    pub(super) fn save_scene(&mut self, path: &Path) -> Result<()> {
        self.check_destination(Purpose::SaveScene, path)?;
        formats::write_text(path, &self.scene().to_json())?;
        self.mark_saved(self.draft.document, self.scene().clone());
        self.recent.note_file(path);
        self.tell(saved_message(path));
        Ok(())
    }

    pub(super) fn save_preset(&mut self, path: &Path) -> Result<()> {
        self.check_destination(Purpose::SavePreset, path)?;
        let scene: Scene = self.scene().clone();
        let note = format!("Tuned from {}.", scene.preset.name);
        formats::write_text(path, &scene.to_preset(formats::stem(path), note).to_json())?;
        self.mark_constants_saved(&scene);
        self.recent.note_preset(path);
        self.tell_of_saved_constants(path);
        Ok(())
    }

    pub(super) fn tell_of_saved_constants(&mut self, path: &Path) {
        let caveat = self.tuner.fresh_proposal().map(|_| ", without what Solve proposes. Accept that, and save again.");
        self.tell(saved_message(path) + caveat.unwrap_or_default());
    }

    pub(super) fn save_recording(&mut self, path: PathBuf) -> Result<()> {
        self.check_destination(Purpose::SaveRecording, &path)?;
        let document = (self.source_a == Source::Live).then_some(self.draft.document);
        self.with_run_a(move |recording, _| {
            recording.save(&path)?;
            Ok(Action::Saved(Saved { path, recording, document }))
        });
        Ok(())
    }

    pub(super) fn receive_saved(&mut self, Saved { path, recording, document }: Saved) {
        self.recent.note_file(&path);
        if let Some(document) = document {
            self.mark_saved(document, recording.scene().clone());
        }
        self.tell(saved_message(&path));
    }
}

pub(super) fn saved_message(path: &Path) -> String {
    format!("Saved {}", path.display())
}
