//! All the work that is in no file of the user's, and bringing such work back.

use std::sync::Arc;

use super::State;
use super::parts::{Arrival, Kept, Page, Source};
use crate::sim::model::Scene;
use crate::text::listed;
use crate::workbench::jobs::Table;
use crate::workbench::recovery::{KeptScene, KeptTable, Pin, Shown, Work};

impl State {
    pub fn unsaved_work(&self) -> Work {
        let pin =
            |kept: &Kept| Some(Pin { name: kept.name.clone(), look: kept.pin?, recording: kept.recording.clone() });
        let calibration =
            self.footage.calibration().filter(|found| !self.editor.ledger.holds_constants(&found.preset.params));
        Work {
            pins: self.runs.kept.iter().filter_map(pin).collect(),
            calibration: calibration.cloned(),
            clips: self.footage.unsaved_clips.clone(),
            ..self.editor.work()
        }
    }

    /// What was on screen is shown again, on its table. The other shots are an undo away.
    pub fn restore(&mut self, work: Work) {
        let message = format!("Restored {}.", listed(work.items()));
        if let Some(found) = work.calibration.clone() {
            self.footage.restore(found);
        }
        if let Some(kept) = &work.clips {
            self.footage.restore_clips(kept);
            let table = self.footage.clips.tracks().first().and_then(|track| track.table.clone());
            if let Some(preset) = table {
                self.begin(Arrival::on_its_own_table(Scene::new(Arc::unwrap_or_clone(preset))));
            }
            self.footage.refit(&self.jobs, self.editor.table().empty_scene());
            self.navigation.go_to(Page::Camera);
        }
        let current_shot = self.restore_the_set(&work);
        for KeptTable { table, shot, is_saved } in work.tables.iter().rev() {
            if *is_saved {
                self.editor.ledger.note_constants(None, table.params);
            }
            self.restore_shot(shot, Some(table));
        }
        for shot in &work.scenes {
            self.restore_shot(shot, None);
            self.editor.ledger.saved = None;
        }
        let shows_the_set = work.shown == Shown::Set || (work.shown == Shown::Scene && work.scenes.is_empty());
        if let Some(kept) = work.tables.first().filter(|_| work.shown == Shown::Table) {
            self.restore_shot(&kept.shot, Some(&kept.table));
        } else if let Some(place) = current_shot.filter(|_| shows_the_set) {
            // The first table is the set's, though an unsaved shot may since have brought another of its game forward.
            if let Some(kept) = work.tables.first() {
                self.restore_shot(&kept.shot, Some(&kept.table));
            }
            if let Ok(arrival) = self.editor.arrival_from_the_set(place) {
                self.begin(arrival);
                self.navigation.go_to(Page::Targets);
            }
        }
        for Pin { name, look, recording } in work.pins {
            let kept = Kept { pin: Some(look), ..Kept::of(name, recording) };
            // A pin is run B again only beside the shot that it was pinned with.
            let has_no_shot = work.scenes.is_empty() && work.tables.is_empty();
            let has_a_shot = !shows_the_set && !has_no_shot;
            if has_a_shot && look.is_shown && self.runs.is_on_this_table(&kept, self.scene()) {
                self.runs.source_b = Source::Kept(self.runs.kept.len());
            }
            self.runs.kept.push(kept);
        }
        self.solve();
        let has_earlier_shots = self.editor.ledger.scenes_set_aside().next().is_some();
        self.messages.tell(if has_earlier_shots { message + " Undo goes back to the earlier shots." } else { message });
    }

    pub(super) fn resume_a_shot(&mut self) {
        if let Some(shot) = self.editor.ledger.take_shot_set_aside() {
            self.restore_shot(&shot, None);
            self.editor.ledger.saved = None;
        }
    }

    /// Adds the shots that the set lacks, and returns the place of the one that was shown last. The shots of earlier
    /// sets are named so that they can be told from the set's own.
    fn restore_the_set(&mut self, work: &Work) -> Option<usize> {
        let renamed = |shot: &Arc<Scene>| match work.shots.len() {
            0 => shot.clone(),
            _ => Arc::new(Scene { name: format!("{} (earlier set)", shot.name), ..Scene::clone(shot) }),
        };
        let mut shots: Vec<Arc<Scene>> =
            work.shots.iter().cloned().chain(work.shots_set_aside.iter().map(renamed)).collect();
        let shown = shots.get(work.current_shot).or(shots.first())?.clone();
        shots.retain(|shot| !self.editor.draft.set.list.contains(shot));
        self.editor.edit_set(|set| Arc::make_mut(&mut set.list).extend(shots));
        self.editor.draft.set.list.iter().position(|shot| *shot == shown)
    }

    /// Starts on a shot just as it was. With no table given, it is on the user's if that has its constants.
    fn restore_shot(&mut self, kept: &KeptScene, table: Option<&Table>) {
        let draft = &self.editor.draft;
        let has_its_constants =
            |table: &&Table| table.host(&kept.scene).is_ok_and(|hosted| hosted.params == kept.scene.params);
        let users = table.or_else(|| draft.tables.users().find(has_its_constants)).cloned();
        let mut arrival = match table {
            Some(_) if !kept.scene.targets.is_empty() => self.editor.arrival_of_a_copy(&kept.scene),
            _ => Arrival {
                place_in_the_set: draft.set.place_of(&kept.scene).filter(|_| !kept.scene.targets.is_empty()),
                ..Arrival::on_its_own_table(kept.scene.clone())
            },
        };
        arrival.track = kept.track.clone().map(|track| self.footage.listed(track));
        if let Some(table) = users {
            arrival.scene.preset = table.preset.clone();
            arrival = Arrival { table, claims_the_table: true, ..arrival };
        }
        self.begin(arrival);
    }
}
