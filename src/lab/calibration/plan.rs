//! What a calibration is to fit, and on which shots.

use crate::error::{Error, Result};
use crate::formats::Overrides;
use crate::lab::tuning::{Case, LoadedSet, ShotSet};
use crate::sim::model::{Fitting, InputRange, NumericInput, PARAMS, Params, Preset, Scene, Spec};
use crate::track::camera::Camera;

/// What [`calibrate`](crate::calibrate) is to do. Start from [`CalibrationPlan::usual`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CalibrationPlan {
    /// The constants to fit. If these are just the usual ones, any that the shots cannot tell are left as they are.
    pub keys: Vec<String>,
    /// The share of the shots that the constants never see, from 0 to 0.9.
    pub hold_out: f64,
    /// Leave out hops while searching, which is a little quicker. The result is scored and saved with them.
    pub flat: bool,
    /// The camera that the tracks were read through, if its lens is to be fitted too.
    pub camera: Option<Camera>,
    /// Shots with targets that the table should meet too. They are all played on it, and none is held out.
    pub targets: Option<ShotSet>,
}

impl CalibrationPlan {
    pub(crate) const HOLD_OUT: InputRange = InputRange::new([0.0, 0.9], [0.0, 0.5]);

    /// Fits the cloth, the balls' contact, the table's size and its chosen cushion model, with a fifth held out.
    pub fn usual(table: &Scene) -> Self {
        let usual = Self::candidates(&table.params).filter(|spec| spec.fitting >= Fitting::ByDefault);
        Self {
            keys: usual.map(|spec| spec.key.to_owned()).collect(),
            hold_out: 0.2,
            flat: false,
            camera: None,
            targets: None,
        }
    }

    /// Whether the choice of constants has been left to the calibration.
    pub(super) fn has_the_usual_keys(&self, table: &Scene) -> bool {
        self.targets.is_none() && self.keys == Self::usual(table).keys
    }

    /// The constants that tracks can tell something about, for the chosen cushion model.
    pub(crate) fn candidates(params: &Params) -> impl Iterator<Item = &'static Spec<Params>> {
        PARAMS.iter().filter(|spec| spec.fitting != Fitting::NotOffered && spec.applies(params))
    }

    /// The constants that the search starts from.
    pub(super) fn starting_params(&self, table: &Params) -> Params {
        Params { airborne: table.airborne && !self.flat, ..*table }
    }

    /// The scenes of the targets, under some constants.
    pub(super) fn cases(&self, params: Params) -> Result<Vec<Case>> {
        let Some(set) = &self.targets else { return Ok(Vec::new()) };
        let preset = Preset::without_provenance(String::new(), String::new(), params);
        let loaded = LoadedSet::of(set, &Overrides { preset: Some(preset), values: Vec::new() });
        loaded.require_every_scene()?;
        Ok(loaded.cases)
    }

    /// The shots that are held out are spread evenly through the rest.
    pub(super) fn holds_out(&self, shot: usize) -> bool {
        /// Keeps a product that should be a whole number of shots from rounding down to the one below.
        const ROUNDING: f64 = 1e-9;
        let held_among = |shots: usize| (shots as f64 * self.hold_out + ROUNDING).floor();
        held_among(shot + 1) > held_among(shot)
    }

    /// The constants to fit, in one order however the keys were listed, since the order moves the search.
    pub(super) fn constants(&self, params: &Params) -> Result<Vec<NumericInput<Params>>> {
        let mut constants = Vec::<NumericInput<Params>>::new();
        for key in &self.keys {
            let spec = Params::spec(key)?;
            let Some(constant) = spec.number().filter(|number| spec.applies(params) && !number.range.whole) else {
                let model = params.cushion.model;
                return Err(Error::invalid(
                    key,
                    format!("cannot be fitted with the {model} cushion on this table; leave it out"),
                ));
            };
            if constants.iter().all(|earlier| earlier.key != key) {
                constants.push(constant);
            }
        }
        constants.sort_by_key(|constant| Params::index_of(constant.key));
        Ok(constants)
    }
}
