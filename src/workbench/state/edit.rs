//! Changing the live scene, with undo, and keeping runs to compare with.

use super::{Draft, Kept, Source, State};
use crate::error::Result;
use crate::formats::native::builtin;
use crate::lab::measure::Measure;
use crate::sim::model::{Preset, Scene, Strike};
use crate::track::opening;
use crate::workbench::jobs::under_constants_of;

impl State {
    /// Changes the live scene. Stored results give way to a new run, and stay as its ghost.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut scene = self.scene().clone();
        scene.edit(change)?;
        self.notice = None;
        if scene == *self.scene() {
            return Ok(());
        }
        if let Some(stored) = self.draft.stored.clone()
            && !matches!(self.source_b, Source::Kept(_))
        {
            self.keep(Kept::of("As stored".into(), stored));
        }
        let same_balls = scene.ball_ids().eq(self.scene().ball_ids());
        let track = if same_balls { self.draft.track.clone() } else { None };
        self.replace(Draft { scene, stored: None, track, ..self.draft.clone() });
        Ok(())
    }

    /// A shot of the set keeps its own table and balls. Any other scene moves to the preset's.
    pub(super) fn adopt(&mut self, preset: Preset) -> Result<()> {
        if self.draft.is_in_the_set() {
            return self.replace_scene(under_constants_of(self.scene(), &Scene::new(preset))?);
        }
        // Measured balls are where they are, on any table.
        let is_measured = self.draft.track.is_some();
        self.edit(|scene| {
            if is_measured {
                scene.adopt(preset)
            } else {
                scene.move_to_table(preset)
            }
            Ok(())
        })
    }

    /// Its targets and unknown inputs go with it.
    pub(super) fn remove_ball(&mut self, ball: usize) -> Result<()> {
        self.edit(|scene| {
            let before = scene.clone();
            scene.remove_ball_by_index(ball);
            let after = scene.clone();
            let is_orphaned =
                |measure: &str| Measure::parse(measure, &before).is_ok() && Measure::parse(measure, &after).is_err();
            scene.targets.retain(|target| !is_orphaned(&target.measure));
            scene.unknown.retain(|input| before.get(&input.key).is_none() || after.get(&input.key).is_some());
            Ok(())
        })
    }

    /// Starts on a lone cue ball, on the measured table of the same game. Constants of the user's own are kept.
    pub(super) fn begin_anew(&mut self) -> Result<()> {
        let live = self.scene();
        let is_built_in = builtin::preset(&live.preset.name).is_ok_and(|preset| preset.params == live.params);
        let mut scene = if self.keeps_constants || !is_built_in {
            Scene { params: live.params, ..Scene::new(Preset::clone(&live.preset)) }
        } else {
            Scene::new(builtin::measured_like(&live.params)?)
        };
        let ball = scene.add_ball("cue", [-scene.params.table.length / 4.0, 0.0])?;
        scene.strike = Some(Strike { ball, speed: 1.0, aim_deg: 45.0, ..Strike::default() });
        self.begin(Draft::of(scene));
        Ok(())
    }

    pub fn replace_scene(&mut self, new: Scene) -> Result<()> {
        self.edit(|scene| {
            *scene = new;
            Ok(())
        })
    }

    pub(super) fn replace(&mut self, mut draft: Draft) {
        draft.shots.follow(&draft.scene);
        self.history.remember(std::mem::replace(&mut self.draft, draft));
        self.source_a = Source::Live;
        self.solve();
    }

    /// Starts on something else. What was there is one undo away.
    pub fn begin(&mut self, draft: Draft) {
        self.notice = None;
        if self.is_unsaved() {
            self.tell("The scene before had unsaved changes. Undo brings it back.");
        } else if !self.draft.shots.list.is_empty() && draft.scene.params.cushion != self.scene().params.cushion {
            self.tell("This has another cushion, and the set of shots follows it. Undo brings yours back.");
        }

        self.source_b = if draft.track.is_some() { Source::Nothing } else { Source::Rival };
        self.cursor = 0.0;
        self.playing = false;
        self.selection = None;
        self.selected = None;
        self.framing += 1;
        self.focus = None;
        self.history.end_gesture();
        self.documents += 1;
        let left = self.draft.clone();
        self.replace(Draft { document: self.documents, shots: left.shots.let_go(), ..draft });
        self.leave(left);
        self.history.end_gesture();
    }

    pub fn follow(&mut self, index: usize, table: &Scene) -> Result<()> {
        let track = self.tracks[index].clone();
        let scene = opening::opening_scene(&track, table)?;
        // The constants carry over, so moving from shot to shot leaves nothing behind.
        if self.draft.track.is_some() {
            self.saved = Some(self.scene().clone());
        }
        self.begin(Draft { track: Some(track), ..Draft::of(scene) });
        Ok(())
    }
}
