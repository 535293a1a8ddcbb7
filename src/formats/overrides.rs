//! What to change in a scene as it is opened.

use crate::error::Result;
use crate::sim::model::{Preset, Scene, Value};

/// Changes asked for on top of a scene. They apply before it is checked, so they can mend it.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Replaces the scene's preset. A typed scene's own `set` still applies on top.
    pub preset: Option<Preset>,
    pub values: Vec<(String, Value)>,
}

impl Overrides {
    pub const NONE: &Self = &Self { preset: None, values: Vec::new() };

    /// Whether the overrides leave a scene as it is.
    pub fn is_empty(&self) -> bool {
        self.preset.is_none() && self.values.is_empty()
    }

    /// Applies the overrides to a scene that is already resolved, where a preset replaces every constant.
    pub fn applied_to(&self, mut scene: Scene) -> Result<Scene> {
        if let Some(preset) = &self.preset {
            scene.adopt(preset.clone());
        }
        for (key, value) in &self.values {
            scene.store(key, value)?;
        }
        scene.validate()?;
        Ok(scene)
    }
}
