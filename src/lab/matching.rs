//! Fits one cushion model's constants to another's, to carry a tuned game from one to the other.

use crate::lab::constant_fitter::ConstantFitter;
use crate::lab::measure::impact::{Incidence, rebound_angle, rebound_speed, rebound_under};
use crate::sim::math::{Interval, spaced, stats};
use crate::sim::model::{CushionModel, Group, PARAMS, Params, Spec};
use crate::sim::physics::Rebound;

/// The impacts that a match covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchScope {
    pub speeds: Interval,
    pub angles_deg: Interval,
    /// Side runs from minus this to plus it.
    pub side: f64,
    /// Top runs from natural roll down to this.
    pub min_top: f64,
}

impl Default for MatchScope {
    fn default() -> Self {
        Self { speeds: Interval::new(0.5, 3.0), angles_deg: Interval::new(15.0, 90.0), side: 1.0, min_top: 0.5 }
    }
}

pub struct ModelMatch {
    pub model: CushionModel,
    pub values: Vec<(&'static Spec<Params>, f64)>,
    pub before: Mismatch,
    pub after: Mismatch,
    /// Each impact that was matched, with its mismatch before and after.
    pub impacts: Vec<(Incidence, [Mismatch; 2])>,
}

/// How far one model's rebound is from another's, in one impact or as the RMS of many.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub angle_deg: f64,
    /// The difference in rebound speed, as a percentage of the arriving speed.
    pub speed_percent: f64,
}

impl Mismatch {
    fn rms(each: &[Self]) -> Self {
        Self {
            angle_deg: stats::rms(each.iter().map(|one| one.angle_deg)),
            speed_percent: stats::rms(each.iter().map(|one| one.speed_percent)),
        }
    }
}

impl MatchScope {
    fn impacts(&self) -> Vec<Incidence> {
        let mut incidences = Vec::new();
        for speed in spaced(self.speeds.low, self.speeds.high, 3) {
            for angle_deg in spaced(self.angles_deg.low, self.angles_deg.high, 8) {
                for side in spaced(-self.side, self.side, 5) {
                    incidences.extend([self.min_top, 1.0].map(|top| Incidence {
                        speed,
                        angle_deg,
                        top,
                        side,
                        swerve: 0.0,
                    }));
                }
            }
        }
        incidences
    }
}

/// What the rest of a shot depends on: the velocity, the velocity once rolling, and the side spin.
fn outcome(Rebound { after, .. }: &Rebound) -> [f64; 5] {
    let rolling = after.once_rolling();
    [after.velocity.x, after.velocity.y, rolling.x, rolling.y, 0.4 * after.surface.z]
}

/// Fits `model` to `target`.
pub fn fit(params: &Params, target: CushionModel, model: CushionModel, scope: &MatchScope) -> ModelMatch {
    const ROUNDS: usize = 30;
    let incidences = scope.impacts();
    let wanted: Vec<Rebound> =
        incidences.iter().map(|incidence| rebound_under(target, params, &incidence.twist())).collect();
    let free: Vec<_> =
        PARAMS.iter().filter(|spec| spec.group == Group::Model(model) && spec.matching.is_some()).collect();
    let constants: Vec<_> = free.iter().filter_map(|spec| spec.number()).collect();
    // The impacts are many and exact, so no prior is needed. Each constant keeps to the values that make sense.
    let mut fitter = ConstantFitter::new(&constants, params, 0.0);
    for (constant, bounds) in fitter.constants.iter_mut().zip(free.iter().filter_map(|spec| spec.matching)) {
        constant.range.valid = bounds;
    }
    let mut values = fitter.start();
    fitter.minimise(&mut values, ROUNDS, |values: &[f64], residuals: &mut Vec<f64>| {
        let params = params.with_values(&constants, values);
        for (incidence, wanted) in incidences.iter().zip(&wanted) {
            let actual = outcome(&rebound_under(model, &params, &incidence.twist()));
            residuals.extend(
                actual.into_iter().zip(outcome(wanted)).map(|(actual, wanted)| (actual - wanted) / incidence.speed),
            );
        }
    });
    for value in &mut values {
        *value = (*value * 1e4).round() / 1e4;
    }

    let mismatches = |params: &Params| -> Vec<Mismatch> {
        let mismatch = |(incidence, wanted): (&Incidence, &Rebound)| {
            let actual = rebound_under(model, params, &incidence.twist());
            Mismatch {
                angle_deg: rebound_angle(&actual) - rebound_angle(wanted),
                speed_percent: 100.0 * (rebound_speed(&actual) - rebound_speed(wanted)) / incidence.speed,
            }
        };
        incidences.iter().zip(&wanted).map(mismatch).collect()
    };
    let before = mismatches(params);
    let after = mismatches(&params.with_values(&constants, &values));
    ModelMatch {
        model,
        values: free.into_iter().zip(values).collect(),
        before: Mismatch::rms(&before),
        after: Mismatch::rms(&after),
        impacts: incidences
            .into_iter()
            .zip(before.iter().zip(&after).map(|(before, after)| [*before, *after]))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn han_is_matched_to_a_stronge_cushion_that_always_slips() {
        // In gross slip the two laws are the same, so the constants must come out equal.
        let mut params = Params::DEFAULT;
        params.cushion.stronge.restitution = 0.7;
        params.cushion.stronge.friction = 0.03;
        let found =
            fit(&params, CushionModel::Stronge, CushionModel::Han, &MatchScope { side: 0.3, ..MatchScope::default() });
        let values: Vec<_> = found.values.iter().map(|(spec, value)| (spec.key, *value)).collect();
        assert_eq!(values, [("cushion.han.restitution", 0.7), ("cushion.han.friction", 0.03)]);
        assert!(found.before.angle_deg > 1.0 && found.after.angle_deg < 1e-6);
    }

    #[test]
    fn the_compliant_cushion_is_brought_nearer_to_mathavans() {
        let found = fit(&Params::DEFAULT, CushionModel::Mathavan, CushionModel::Compliant, &MatchScope::default());
        assert!(found.after.angle_deg < found.before.angle_deg, "{:?} from {:?}", found.after, found.before);
    }
}
