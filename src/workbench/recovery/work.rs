//! What a window would lose if it ended now.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clips::KeptClips;
use crate::formats::Recording;
use crate::lab::calibration::Calibration;
use crate::sim::model::Scene;
use crate::text::counted;
use crate::track::Track;
use crate::workbench::jobs::{ShotList, Table};

#[derive(Clone, Default)]
pub struct Work {
    /// The user's tables, the latest first. One that a file holds is here only for the set to be played on.
    pub tables: Vec<KeptTable>,
    /// The unsaved shots that were left to open something else, and then the live one.
    pub scenes: Vec<KeptScene>,
    /// Pins, like the set, are always kept.
    pub pins: Vec<Pin>,
    pub calibration: Option<Arc<Calibration>>,
    pub clips: Option<Arc<KeptClips>>,
    /// The set of shots. It is kept whether or not a file holds it, so that it is there after a restart.
    pub shots: ShotList,
    /// The place in the set of the shot that was shown last.
    pub current_shot: usize,
    pub shown: Shown,
    /// Unsaved shots of sets that were left to open another.
    pub shots_set_aside: ShotList,
    /// Whether the user chose, on closing, to go on with the work next time.
    pub is_for_next_time: bool,
}

/// What was on screen, and so is to be again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    /// The last of the unsaved shots, or else the set.
    #[default]
    Scene,
    Set,
    /// The shot on the first table.
    Table,
}

#[derive(Clone, PartialEq)]
pub struct KeptTable {
    pub table: Table,
    /// The shot that was on it last.
    pub shot: KeptScene,
    pub is_saved: bool,
}

#[derive(Clone)]
pub struct KeptScene {
    pub scene: Scene,
    /// The measured shot that it follows.
    pub track: Option<Arc<Track>>,
}

#[derive(Clone)]
pub struct Pin {
    pub name: String,
    pub look: PinLook,
    pub recording: Recording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PinLook {
    /// The pin's place among the pins' colours.
    pub colour: usize,
    pub is_shown: bool,
}

impl Default for PinLook {
    fn default() -> Self {
        Self { colour: 0, is_shown: true }
    }
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.items().is_empty()
    }

    /// What is kept without asking, and what is not.
    pub fn split_off_lasting(&self) -> [Self; 2] {
        let Self { tables, shots, current_shot, pins, .. } = self.clone();
        let (saved, unsaved) = tables.into_iter().partition(|kept| kept.is_saved);
        let lasting = Self { tables: saved, shots, current_shot, pins, ..Self::default() };
        [lasting, Self { tables: unsaved, shots: ShotList::default(), pins: Vec::new(), ..self.clone() }]
    }

    /// Each part in a few words.
    pub fn items(&self) -> Vec<String> {
        let scene = |unsaved: &KeptScene| match unsaved.scene.name.as_str() {
            "" => "an untitled shot".to_owned(),
            name => format!("the shot \"{}\"", crate::text::excerpt(name)),
        };
        let table =
            |kept: &KeptTable| format!("your changes to the table {}", crate::text::excerpt(&kept.table.preset.name));
        let mut items: Vec<String> = self.tables.iter().filter(|kept| !kept.is_saved).map(table).collect();
        items.extend(self.scenes.iter().map(scene));
        match self.pins.len() {
            0 => {}
            1 => items.push("a pinned run".into()),
            count => items.push(format!("{count} pinned runs")),
        }
        items.extend(
            self.calibration.iter().map(|found| format!("a calibration of {}", counted(found.after.len(), "shot"))),
        );
        items.extend(self.clips.iter().map(|kept| format!("the tracks of {}", counted(kept.clips.len(), "video"))));
        if !self.shots_set_aside.is_empty() {
            items.push(format!("shots of an earlier set ({})", self.shots_set_aside.len()));
        }
        if !self.shots.is_empty() {
            items.push(format!("the set of shots ({})", self.shots.len()));
        }
        items
    }
}

/// Work is compared every frame, so what is shared and never changes is compared by its address.
impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        let calibration = |work: &Self| work.calibration.as_ref().map(Arc::as_ptr);
        let address = |list: &ShotList| (!list.is_empty()).then_some(Arc::as_ptr(list));
        let set = |work: &Self| (address(&work.shots), work.current_shot, work.shown, address(&work.shots_set_aside));
        self.tables == other.tables
            && self.scenes == other.scenes
            && set(self) == set(other)
            && self.pins == other.pins
            && self.clips.as_ref().map(Arc::as_ptr) == other.clips.as_ref().map(Arc::as_ptr)
            && calibration(self) == calibration(other)
    }
}

impl PartialEq for KeptScene {
    fn eq(&self, other: &Self) -> bool {
        self.scene == other.scene && self.track.as_ref().map(Arc::as_ptr) == other.track.as_ref().map(Arc::as_ptr)
    }
}

impl PartialEq for Pin {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.look == other.look && Arc::ptr_eq(&self.recording.shot, &other.recording.shot)
    }
}
