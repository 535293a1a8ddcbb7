//! A table: constants that outlast any one shot.

use std::sync::Arc;

use crate::error::Result;
use crate::formats::native::builtin;
use crate::formats::native::catalogue::{self, TableKind};
use crate::lab::experiments::drills;
use crate::sim::model::{PARAMS, Params, Preset, Scene};

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// What the constants started from: the table's name, and what each constant is reset to.
    pub preset: Arc<Preset>,
    pub params: Params,
    pub kind: TableKind,
}

impl Table {
    /// The table that a scene is on.
    pub fn of(scene: &Scene) -> Self {
        let nearest = catalogue::nearest_table(scene);
        // A file that names no preset is read as changes to a pool table, which is no baseline for another game.
        let is_mislabelled = TableKind::of(&Scene::new(Preset::clone(&scene.preset))) != nearest.kind;
        let preset =
            builtin::preset(nearest.name).ok().filter(|_| is_mislabelled).map_or(scene.preset.clone(), Arc::new);
        Self { preset, params: scene.params, kind: nearest.kind }
    }

    pub fn of_preset(preset: Preset) -> Self {
        Self::of(&Scene::new(preset))
    }

    /// The table with nothing on it.
    pub fn empty_scene(&self) -> Scene {
        Scene { params: self.params, preset: self.preset.clone(), ..Scene::blank() }
    }

    pub fn is_changed(&self) -> bool {
        self.params != self.preset.params
    }

    /// Whether the table is a built-in one, just as it comes.
    pub fn is_built_in(&self) -> bool {
        builtin::preset(&self.preset.name).is_ok_and(|preset| preset.params == self.params)
    }

    /// "pool-9ft", or "pool-9ft, changed".
    pub fn name(&self) -> String {
        format!("{}{}", self.preset.name, if self.is_changed() { ", changed" } else { "" })
    }

    /// A shot on this table, but with its own sizes of table and ball, since its targets are places on those.
    pub fn host(&self, shot: &Scene) -> Result<Scene> {
        Ok(Scene { preset: self.preset.clone(), ..drills::with_constants(shot, &self.params)? })
    }

    /// A shot on this table, with its layout in proportion. One that has targets is only hosted.
    pub fn lay_out(&self, shot: &Scene) -> Result<Scene> {
        if !shot.targets.is_empty() {
            return self.host(shot);
        }
        let mut scene = shot.clone();
        scene.move_to_table(Preset { params: self.params, ..Preset::clone(&self.preset) });
        scene.preset = self.preset.clone();
        scene.validate().map(|()| scene).or_else(|_| self.host(shot))
    }

    /// Takes over what an edit changed in a shot on this table. The shot's own sizes stay the shot's.
    pub fn follow(&mut self, before: &Params, after: &Params) -> Result<()> {
        let is_in_step = self.params == *before;
        for spec in PARAMS.iter().filter(|spec| spec.get(before) != spec.get(after)) {
            spec.set(&mut self.params, &spec.get(after))?;
        }
        if !is_in_step && before.cushion.nose_height != after.cushion.nose_height {
            self.params.cushion.nose_height *= self.params.ball.radius / after.ball.radius;
        }
        self.params.validate()
    }
}
