//! Which work is not in any file of the user's, and bringing such work back.

use std::sync::Arc;

use super::{Draft, Kept, Source, State, Study};
use crate::sim::model::Scene;
use crate::track::Track;
use crate::workbench::recovery::{Pin, UnsavedScene, Work};

/// An edited scene that was left to open something else.
pub struct SetAside {
    draft: Draft,
    saved: Option<Scene>,
}

impl State {
    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref() != Some(&self.draft.scene) && !self.draft.is_in_the_set()
    }

    pub fn unsaved_work(&self) -> Work {
        let live = self.is_unsaved().then_some(&self.draft);
        let drafts = self.set_aside.values().map(|aside| &aside.draft).chain(live);
        let pin =
            |kept: &Kept| Some(Pin { name: kept.name.clone(), look: kept.pin?, recording: kept.recording.clone() });
        Work {
            scenes: drafts
                .map(|draft| UnsavedScene { scene: draft.scene.clone(), track: draft.track.clone() })
                .collect(),
            pins: self.kept.iter().filter_map(pin).collect(),
            shots: self.draft.shots.list.clone(),
            current_shot: self.draft.shots.current,
            is_set_shown: self.draft.is_in_the_set(),
            shots_set_aside: self.shots_set_aside.clone(),
            is_for_next_time: false,
            calibration: match &self.study {
                Some(Study::Calibration(found)) if !self.is_study_saved => Some(found.clone()),
                _ => None,
            },
        }
    }

    /// Keeps the books when the live draft has given way to one of another document.
    pub(super) fn leave(&mut self, draft: Draft) {
        let arriving = self.set_aside.remove(&self.draft.document);
        let saved = arriving.map_or_else(|| Some(self.draft.scene.clone()), |aside| aside.saved);
        let saved = std::mem::replace(&mut self.saved, saved);
        if saved.as_ref() != Some(&draft.scene) && !draft.is_in_the_set() {
            self.set_aside.insert(draft.document, SetAside { draft, saved });
        }
    }

    /// Notes that a file now holds this scene of a document.
    pub(super) fn mark_saved(&mut self, document: u64, scene: Scene) {
        self.mark_constants_saved(&scene);
        if document == self.draft.document {
            self.saved = Some(scene);
        } else if self.set_aside.get(&document).is_some_and(|aside| aside.draft.scene == scene) {
            self.set_aside.remove(&document);
        }
    }

    pub(super) fn mark_constants_saved(&mut self, scene: &Scene) {
        self.is_study_saved |=
            matches!(&self.study, Some(Study::Calibration(found)) if found.preset.params == scene.params);
    }

    /// The same track among those that there are to choose from.
    fn listed(&mut self, track: Arc<Track>) -> Arc<Track> {
        if let Some(known) = self.tracks.iter().find(|known| **known == track) {
            return known.clone();
        }
        self.tracks.push(track.clone());
        track
    }

    /// What was on screen is shown again, with its constants. The other scenes are an undo away.
    pub fn restore(&mut self, work: Work) {
        let message = format!("Restored {}.", work.items().join(", "));
        if let Some(found) = work.calibration {
            self.restore_calibration(found);
        }
        let shots = super::shots::joined(&work.shots, &work.shots_set_aside);
        if !work.is_set_shown {
            self.restore_shots(&shots, work.current_shot);
        }
        let has_scenes = !work.scenes.is_empty();
        for UnsavedScene { scene, track } in work.scenes {
            let track = track.map(|track| self.listed(track));
            self.begin(Draft { track, ..Draft::of(scene) });
            self.saved = None;
        }
        if work.is_set_shown {
            self.restore_shots(&shots, work.current_shot);
        }
        for Pin { name, look, recording } in work.pins {
            let kept = Kept { pin: Some(look), ..Kept::of(name, recording) };
            // A pin is run B again only beside the scene that it was pinned with.
            if has_scenes && look.is_shown && self.is_on_this_table(&kept) {
                self.source_b = Source::Kept(self.kept.len());
            }
            self.kept.push(kept);
        }
        self.solve();
        self.tell(if self.set_aside.is_empty() { message } else { message + " Undo goes back to the earlier scenes." });
    }
}
