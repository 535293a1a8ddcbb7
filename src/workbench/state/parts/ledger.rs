//! What the user's files hold, and so which work is unsaved. Undo does not change it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::set::{Set, is_same_shot};
use crate::formats::disk::sources;
use crate::sim::model::{Params, Scene};
use crate::workbench::jobs::{ShotList, Table};
use crate::workbench::recovery::KeptScene;

/// A *document* is one opened shot with all its edits, and goes by a number.
#[derive(Default)]
pub struct Ledger {
    /// The live shot as it was last opened or saved. `None` if it was recovered.
    pub saved: Option<Scene>,
    /// By document: each edited shot that was left to open another, and what its file holds.
    set_aside: BTreeMap<u64, (KeptScene, Option<Scene>)>,
    /// Every set of constants that is known to be in a file, with that file if it is known which.
    saved_constants: Vec<(Option<PathBuf>, Params)>,
    /// The set as it was last saved.
    pub saved_shots: ShotList,
    /// Unsaved shots of sets that were left to open another.
    pub shots_set_aside: ShotList,
}

impl Ledger {
    pub fn holds_shot(&self, live: &Scene) -> bool {
        self.saved.as_ref().is_some_and(|saved| is_same_shot(saved, live))
    }

    pub fn holds_constants(&self, params: &Params) -> bool {
        self.saved_constants.iter().any(|(_, saved)| saved == params)
    }

    pub fn holds_table(&self, table: &Table) -> bool {
        table.is_built_in() || self.holds_constants(&table.params)
    }

    pub fn note_constants(&mut self, file: Option<&Path>, params: Params) {
        let entry = (file.map(Path::to_owned), params);
        if !self.saved_constants.contains(&entry) {
            self.saved_constants.push(entry);
        }
    }

    /// Notes the constants of a scene that a file holds, and those of its preset, which the file holds or names.
    pub fn note_scene(&mut self, file: &Path, scene: &Scene) {
        self.note_constants(Some(file), scene.params);
        self.note_constants(Some(file), scene.preset.params);
    }

    /// A file that has been written over no longer holds what it did.
    pub fn forget_file(&mut self, file: &Path) {
        self.saved_constants.retain(|(own, _)| !own.as_ref().is_some_and(|own| sources::is_same_file(own, file)));
    }

    /// Takes the shot that was set aside last, to be worked on again.
    pub fn take_shot_set_aside(&mut self) -> Option<KeptScene> {
        self.set_aside.pop_last().map(|(_, (kept, _))| kept)
    }

    /// Notes that a file holds a shot of a document that is no longer the live one.
    pub fn note_shot_set_aside(&mut self, document: u64, scene: &Scene) {
        self.set_aside.retain(|own, (kept, _)| *own != document || !is_same_shot(&kept.scene, scene));
    }

    /// Turns from one document to another. `left` is the first one's number and shot, unless the set keeps that.
    pub fn turn(&mut self, left: Option<(u64, KeptScene)>, document: u64, scene: &Scene) {
        let arriving = self.set_aside.remove(&document).map_or_else(|| Some(scene.clone()), |(_, saved)| saved);
        let unsaved = left.filter(|(_, kept)| !self.holds_shot(&kept.scene));
        let saved = std::mem::replace(&mut self.saved, arriving);
        self.set_aside.extend(unsaved.map(|(document, kept)| (document, (kept, saved))));
    }

    pub fn scenes_set_aside(&self) -> impl Iterator<Item = &KeptScene> {
        self.set_aside.values().map(|(kept, _)| kept)
    }

    /// Keeps the shots that no file holds, before another set takes their place.
    pub fn set_shots_aside(&mut self, set: &Set) {
        let is_unsaved = |shot: &&Arc<Scene>| !set.opened.contains(shot) && !self.saved_shots.contains(shot);
        Arc::make_mut(&mut self.shots_set_aside).extend(set.list.iter().filter(is_unsaved).cloned());
    }

    /// Shots that are in the set again are no longer set aside.
    pub fn take_back_shots(&mut self, set: &Set) {
        if self.shots_set_aside.iter().any(|shot| set.list.contains(shot)) {
            Arc::make_mut(&mut self.shots_set_aside).retain(|shot| !set.list.contains(shot));
        }
    }
}
