//! How far a real table's constants may be from the preset's.

use crate::sim::model::{Fitting, NumericInput, PARAMS, Params, Scene, Spec};

/// One standard deviation between tables of a kind, in leeways. For rolling friction that is 0.002.
const BETWEEN_TABLES: f64 = 0.1;
/// The share of a fitted constant's error that shows in a shot. Other constants make up for the rest.
const OWN_SHARE: f64 = 0.3;
/// One standard deviation of the length and the width between the rails, as a camera sees them, m.
const RAIL_SIGMA: f64 = 0.05;

/// The constants that shape a shot most, each with its standard deviation.
pub struct UncertainConstants {
    preset: Params,
    sigmas: Vec<(NumericInput<Params>, f64)>,
}

impl UncertainConstants {
    pub fn of(table: &Scene) -> Self {
        let fitted = &table.preset.fitted;
        let with_sigma = |spec: &'static Spec<Params>| {
            let number = spec.number()?;
            let between_tables = match spec.key {
                "table.length" | "table.width" => RAIL_SIGMA,
                _ if spec.fitting == Fitting::First => BETWEEN_TABLES * number.range.leeway,
                _ => return None,
            };
            // A calibration's error is that of a mean, and one shot strays further by the root of their number.
            let between_shots = fitted
                .uncertainty
                .get(spec.key)
                .zip(fitted.shots)
                .map(|(error, shots)| OWN_SHARE * error * (shots as f64).sqrt());
            Some((number, between_shots.unwrap_or(f64::INFINITY).min(between_tables)))
        };
        let sigmas = PARAMS.iter().filter(|spec| spec.applies(&table.params)).filter_map(with_sigma).collect();
        Self { preset: table.params, sigmas }
    }

    pub fn count(&self) -> usize {
        self.sigmas.len()
    }

    /// The preset's constants, each out by the error that is given for its index, in standard deviations.
    pub fn with_errors(&self, mut error: impl FnMut(usize) -> f64) -> Params {
        /// No constant goes below this share of the preset's, since a ball with next to no friction never stops.
        const MIN_SHARE: f64 = 0.3;
        let mut params = self.preset;
        for (index, (number, sigma)) in self.sigmas.iter().enumerate() {
            let value = (number.get)(&self.preset);
            (number.set)(&mut params, number.range.clamp((value + sigma * error(index)).max(MIN_SHARE * value)));
        }
        params
    }
}
