//! Saving. What is saved is always what the sliders say, even while the table still shows an earlier run.

use std::path::{Path, PathBuf};

use super::parts::{OwnFile, Purpose, Slot, Source};
use super::{Action, State};
use crate::error::{Error, Result};
use crate::formats::disk::sources;
use crate::formats::{self, Recording};
use crate::progress::Progress;
use crate::sim::model::{Preset, Scene};

impl State {
    /// Starts a task that is given run A, solved first if need be.
    pub(super) fn with_run_a(&mut self, then: impl FnOnce(Recording, &Progress) -> Result<Action> + Send + 'static) {
        let Some(wanted) = self.runs.run_in(Slot::A, &self.editor.draft) else { return };
        self.start_task(move |progress| then(wanted.recording(progress)?, progress));
    }

    /// Refuses a file that was read, unless this saves what was opened from it.
    fn check_destination(&self, purpose: Purpose, path: &Path) -> Result<()> {
        let draft = &self.editor.draft;
        let own = match purpose {
            Purpose::SaveSet => draft.set.file.as_ref(),
            _ => draft.file.as_ref().filter(|file| file.saved_by == purpose).map(|file| &file.path),
        };
        let refines_a_preset = || {
            purpose == Purpose::SavePreset && sources::check_not_an_input(path).is_err() && Preset::open(path).is_ok()
        };
        if own.is_some_and(|own| sources::is_same_file(own, path)) || refines_a_preset() {
            sources::release(path);
        }
        formats::check_writable(path)
    }

    pub(super) fn save_scene(&mut self, path: &Path) -> Result<()> {
        self.check_destination(Purpose::SaveScene, path)?;
        let scene = self.scene().clone();
        scene.save(path)?;
        self.editor.note_saved(
            self.editor.draft.document,
            &scene,
            OwnFile { path: path.into(), saved_by: Purpose::SaveScene },
        );
        self.recent.note_file(path);
        self.messages.tell(saved_message(path));
        Ok(())
    }

    /// What Solve proposes is on screen as the result, so a save of the constants accepts it first. Returns what to say.
    pub(super) fn accept_before_saving(&mut self, path: &Path) -> Result<String> {
        let is_proposed = self.tuning.fresh_proposal().is_some();
        self.accept()?;
        Ok(if is_proposed {
            format!("Accepted what Solve proposed. {}", saved_message(path))
        } else {
            saved_message(path)
        })
    }

    pub(super) fn save_preset(&mut self, path: &Path) -> Result<()> {
        self.check_destination(Purpose::SavePreset, path)?;
        let message = self.accept_before_saving(path)?;
        let table = self.editor.table().empty_scene();
        table.to_preset(formats::stem(path), table.constants().note).save(path)?;
        self.editor.ledger.forget_file(path);
        self.editor.ledger.note_constants(Some(path), table.params);
        self.recent.note_preset(path);
        self.messages.tell(message);
        Ok(())
    }

    /// Writes a scene a line, each on its table, so that `check` says what the scoreboard says.
    pub(super) fn save_set(&mut self, path: &Path) -> Result<()> {
        if self.editor.draft.set.list.is_empty() {
            return Err(Error::format("The set is empty. Add a shot to it under Tune."));
        }
        self.check_destination(Purpose::SaveSet, path)?;
        let message = self.accept_before_saving(path)?;
        let lineup = self.editor.lineup();
        // A shot that its table makes invalid keeps its own constants.
        let played = |place: usize| lineup.scene(place).unwrap_or_else(|_| Scene::clone(&lineup.shots[place]));
        let scenes: Vec<Scene> = (0..lineup.shots.len()).map(played).collect();
        formats::write_text(path, &scenes.iter().map(|scene| scene.to_json_line() + "\n").collect::<String>())?;
        self.editor.ledger.forget_file(path);
        scenes.iter().for_each(|scene| self.editor.ledger.note_scene(path, scene));
        self.editor.ledger.saved_shots = lineup.shots;
        self.recent.note_file(path);
        self.messages.tell(message);
        Ok(())
    }

    pub(super) fn save_recording(&mut self, path: PathBuf) -> Result<()> {
        self.check_destination(Purpose::SaveRecording, &path)?;
        let document = (self.runs.source_a == Source::Live).then_some(self.editor.draft.document);
        self.with_run_a(move |recording, _| {
            recording.save(&path)?;
            Ok(Action::Saved {
                file: OwnFile { path, saved_by: Purpose::SaveRecording },
                recording: recording.into(),
                document,
            })
        });
        Ok(())
    }

    pub(super) fn receive_saved(&mut self, file: OwnFile, recording: &Recording, document: Option<u64>) {
        self.recent.note_file(&file.path);
        self.messages.tell(saved_message(&file.path));
        if let Some(document) = document {
            self.editor.note_saved(document, recording.scene(), file);
        }
    }
}

pub(super) fn saved_message(path: &Path) -> String {
    format!("Saved {}", path.display())
}
