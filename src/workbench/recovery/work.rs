//! What a window would lose if it ended now.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::Recording;
use crate::lab::calibration::Calibration;
use crate::sim::model::Scene;
use crate::text::counted;
use crate::track::Track;
use crate::workbench::jobs::ShotList;

#[derive(Clone, Default)]
pub struct Work {
    /// Those that were set aside to open something else, and then the live one.
    pub scenes: Vec<UnsavedScene>,
    /// Like the set, they are always kept.
    pub pins: Vec<Pin>,
    pub calibration: Option<Arc<Calibration>>,
    /// The set of shots. It is kept whether or not a file holds it, so that it is there after a restart.
    pub shots: ShotList,
    /// The one that was shown last, and so has the latest constants.
    pub current_shot: usize,
    /// Whether it was on screen, and so is to be again.
    pub is_set_shown: bool,
    /// Unsaved shots of sets that were left to open another.
    pub shots_set_aside: ShotList,
    /// Whether the user chose, on closing, to go on with it next time.
    pub is_for_next_time: bool,
}

#[derive(Clone)]
pub struct UnsavedScene {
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
    /// Its place among the pins' colours.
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
        let Self { shots, current_shot, pins, .. } = self.clone();
        let lasting = Self { shots, current_shot, pins, ..Self::default() };
        [lasting, Self { shots: ShotList::default(), pins: Vec::new(), ..self.clone() }]
    }

    /// Each part in a few words.
    pub fn items(&self) -> Vec<String> {
        let scene = |unsaved: &UnsavedScene| match unsaved.scene.name.as_str() {
            "" => "an untitled scene".to_owned(),
            name => format!("the scene \"{}\"", crate::text::excerpt(name)),
        };
        let mut items: Vec<String> = self.scenes.iter().map(scene).collect();
        match self.pins.len() {
            0 => {}
            1 => items.push("a pinned run".into()),
            count => items.push(format!("{count} pinned runs")),
        }
        items.extend(
            self.calibration.iter().map(|found| format!("a calibration of {}", counted(found.after.len(), "shot"))),
        );
        if !self.shots_set_aside.is_empty() {
            items.push(format!("shots of an earlier set ({})", self.shots_set_aside.len()));
        }
        if !self.shots.is_empty() {
            items.push(format!("the set of shots ({})", self.shots.len()));
        }
        items
    }
}

/// It is compared every frame, so what is shared and never changes is compared by its address.
impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        let calibration = |work: &Self| work.calibration.as_ref().map(Arc::as_ptr);
        let address = |list: &ShotList| (!list.is_empty()).then_some(Arc::as_ptr(list));
        let set =
            |work: &Self| (address(&work.shots), work.current_shot, work.is_set_shown, address(&work.shots_set_aside));
        self.scenes == other.scenes
            && set(self) == set(other)
            && self.pins == other.pins
            && calibration(self) == calibration(other)
    }
}

impl PartialEq for UnsavedScene {
    fn eq(&self, other: &Self) -> bool {
        self.scene == other.scene && self.track.as_ref().map(Arc::as_ptr) == other.track.as_ref().map(Arc::as_ptr)
    }
}

impl PartialEq for Pin {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.look == other.look && Arc::ptr_eq(&self.recording.shot, &other.recording.shot)
    }
}
