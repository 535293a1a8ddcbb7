//! What a calibration is to fit, and on which shots.

use crate::camera::Camera;
use crate::error::{Error, Result};
use crate::model::{Fitting, Number, PARAMS, Params, Range, Scene, Spec};

/// What [`calibrate`](crate::calibrate) is to do. Start from [`CalibrationPlan::usual`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CalibrationPlan {
    /// The constants to fit.
    pub keys: Vec<String>,
    /// The share of the shots that the constants never see, from 0 to 0.9.
    pub hold_out: f64,
    /// Simulate with no flight, and let the tip go as far out as strong players take it.
    ///
    /// A camera above the table sees no hops, and following them makes a shot's error far more rugged.
    pub flat: bool,
    /// The camera that the tracks were read through, if its lens is to be fitted too.
    pub(crate) camera: Option<Camera>,
}

impl CalibrationPlan {
    pub(crate) const HOLD_OUT: Range = Range::new([0.0, 0.9], [0.0, 0.5]);

    /// Fits the cloth, the balls' contact, the table's size and its chosen cushion model, with a fifth held out.
    pub fn usual(table: &Scene) -> Self {
        let usual = Self::candidates(&table.params).filter(|spec| spec.fitting >= Fitting::ByDefault);
        Self { keys: usual.map(|spec| spec.key.to_owned()).collect(), hold_out: 0.2, flat: true, camera: None }
    }

    /// The constants that tracks can tell something about, for the chosen cushion model.
    pub(crate) fn candidates(params: &Params) -> impl Iterator<Item = &'static Spec<Params>> {
        PARAMS.iter().filter(|spec| spec.fitting != Fitting::NotOffered && spec.applies(params))
    }

    /// The table that the search starts from, and that the shots are scored on beforehand.
    pub(crate) fn starting_table(&self, table: &Scene) -> Scene {
        /// The miscue limit of a flat calibration, in radii.
        const WIDEST_TIP: f64 = 0.7;
        let mut start = table.clone();
        if self.flat {
            start.params.airborne = false;
            start.params.cue.miscue_limit = table.params.cue.miscue_limit.max(WIDEST_TIP);
        }
        start
    }

    /// The shots that are held out are spread evenly through the rest.
    pub(super) fn holds_out(&self, shot: usize) -> bool {
        let held_among = |shots: usize| (shots as f64 * self.hold_out + 1e-9).floor();
        held_among(shot + 1) > held_among(shot)
    }

    pub(super) fn constants(&self, params: &Params) -> Result<Vec<Number<Params>>> {
        let mut constants = Vec::<Number<Params>>::new();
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
        Ok(constants)
    }
}
