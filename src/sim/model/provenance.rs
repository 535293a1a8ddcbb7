//! What a fitted preset remembers of how it came about.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Params, Preset, Scene};
use crate::error::{Error, Result};

/// The sizes that a tape gives, in metres. A fit's own are effective values, which take up what its model leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Taped {
    /// Between the cushions' noses.
    pub length: f64,
    pub width: f64,
    /// Above the cloth.
    pub nose_height: f64,
    pub ball_radius: f64,
}

impl Taped {
    pub const KEYS: [&str; 4] = ["table.length", "table.width", "cushion.nose_height", "ball.radius"];

    fn of(params: &Params) -> Self {
        Self::from_array([params.table.length, params.table.width, params.cushion.nose_height, params.ball.radius])
    }

    pub fn from_array([length, width, nose_height, ball_radius]: [f64; 4]) -> Self {
        Self { length, width, nose_height, ball_radius }
    }

    /// The sizes in the order of [`Self::KEYS`].
    pub fn to_array(self) -> [f64; 4] {
        [self.length, self.width, self.nose_height, self.ball_radius]
    }

    pub fn check(&self) -> Result<()> {
        for (key, size) in Self::KEYS.into_iter().zip(self.to_array()) {
            if let Some(range) = Params::spec(key)?.range() {
                range.check(size, "m").map_err(|message| Error::invalid(key, message))?;
            }
        }
        Ok(())
    }
}

/// What a calibration knew. It changes no result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Provenance {
    /// How many measured shots the constants were fitted to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shots: Option<usize>,
    /// One standard error of each fitted constant, by key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub uncertainty: BTreeMap<String, f64>,
    /// The table before any fit changed its sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taped: Option<Taped>,
}

impl Provenance {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Preset {
    /// The preset's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn without_provenance(name: String, note: String, params: Params) -> Self {
        Self { name, note, params, fitted: Provenance::default() }
    }

    pub(crate) fn taped(&self) -> Taped {
        self.fitted.taped.unwrap_or_else(|| Taped::of(&self.params))
    }

    /// This preset with other constants. It keeps the taped sizes, and each unchanged constant's uncertainty.
    pub(crate) fn retuned(&self, name: String, note: String, params: Params) -> Self {
        let mut fitted = self.fitted.clone();
        fitted
            .uncertainty
            .retain(|key, _| Params::find(key).is_some_and(|spec| spec.get(&params) == spec.get(&self.params)));
        if fitted.uncertainty.is_empty() {
            fitted.shots = None;
        }
        fitted.taped = (self.taped() != Taped::of(&params)).then(|| self.taped());
        Self { name, note, params, fitted }
    }
}

impl Scene {
    /// The scene's present constants, under its preset's name. If any was changed, the name and the note say so.
    pub fn constants(&self) -> Preset {
        let Preset { name, note, params, .. } = &*self.preset;
        if *params == self.params {
            self.to_preset(name.clone(), note.clone())
        } else {
            self.to_preset(format!("{name}, tuned"), format!("Tuned from {name}."))
        }
    }

    /// The taped sizes of the scene's preset, but for any that the user has set.
    pub(crate) fn taped(&self) -> Taped {
        let own = Taped::of(&self.params).to_array();
        let presets = Taped::of(&self.preset.params).to_array();
        let taped = self.preset.taped().to_array();
        Taped::from_array(std::array::from_fn(|size| if own[size] == presets[size] { taped[size] } else { own[size] }))
    }

    /// The scene's constants as a preset of their own.
    pub(crate) fn to_preset(&self, name: String, note: String) -> Preset {
        let mut base = Preset::clone(&self.preset);
        base.fitted.taped = Some(self.taped());
        base.retuned(name, note, self.params)
    }
}
