//! What a fitted preset remembers of how it came about.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Params, Preset, Scene, named_enum};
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

named_enum! {
    /// How a constant's value was come by.
    OriginKind {
        Measured = "measured",
        Fitted = "fitted",
        Specified = "specification",
        Assumed = "assumed",
    }
}

/// Where some constants come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    #[schemars(with = "String", extend("enum" = OriginKind::NAMES))]
    pub kind: OriginKind,
    /// Who measured them, what they were fitted to, which specification it is, or why they are assumed.
    pub source: String,
    pub keys: Vec<String>,
}

/// Where a preset's constants come from, and how sure they are. It changes no run.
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
    /// Where the constants come from. If there are any, a constant that none of them lists is assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
}

impl Provenance {
    /// A sentence on where a constant comes from, if the preset tells that of any.
    pub fn origin_of(&self, key: &str) -> Option<String> {
        let Some(Origin { kind, source, .. }) =
            self.origins.iter().find(|origin| origin.keys.iter().any(|own| own == key))
        else {
            return (!self.origins.is_empty()).then(|| "Assumed.".into());
        };
        Some(match kind {
            OriginKind::Measured => format!("Measured by {source}."),
            OriginKind::Fitted => format!("Fitted to {source}."),
            OriginKind::Specified => format!("From a specification: {source}."),
            OriginKind::Assumed => format!("Assumed: {source}."),
        })
    }

    /// Records that some constants have been fitted. Keys that are no constants of a table are passed over.
    pub fn note_a_fit<'a>(&mut self, keys: impl Iterator<Item = &'a str>, source: String) {
        let mut keys: Vec<String> = keys.filter(|key| Params::find(key).is_some()).map(String::from).collect();
        keys.sort_by_key(|key| Params::index_of(key));
        self.keep_origins(|key| keys.iter().all(|fitted| fitted != key));
        self.origins.push(Origin { kind: OriginKind::Fitted, source, keys });
    }

    fn keep_origins(&mut self, is_kept: impl Fn(&str) -> bool) {
        for origin in &mut self.origins {
            origin.keys.retain(|key| is_kept(key));
        }
        self.origins.retain(|origin| !origin.keys.is_empty());
    }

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

    /// This preset with other constants. It keeps the taped sizes, and each unchanged constant's uncertainty and
    /// origin.
    pub(crate) fn retuned(&self, name: String, note: String, params: Params) -> Self {
        let mut fitted = self.fitted.clone();
        let is_unchanged =
            |key: &str| Params::find(key).is_some_and(|spec| spec.get(&params) == spec.get(&self.params));
        fitted.uncertainty.retain(|key, _| is_unchanged(key));
        fitted.keep_origins(is_unchanged);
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

    /// A sentence on where the preset's value of a constant comes from, if the preset tells.
    pub(crate) fn origin_of(&self, key: &str) -> Option<String> {
        let spec = Params::find(key)?;
        let origin = self.preset.fitted.origin_of(key)?;
        let is_changed = spec.get(&self.params) != spec.get(&self.preset.params);
        Some(if is_changed { format!("Changed. The preset's value: {origin}") } else { origin })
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
