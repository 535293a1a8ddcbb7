//! A target that has been checked against its scene, and how far a run is from it.

use super::scores::TargetScore;
use crate::error::{Error, Result};
use crate::lab::measure::{Aspect, Measure};
use crate::sim::model::{Scene, Target, Value};
use crate::sim::run::Run;
use crate::text::excerpt;

/// The largest miss that meets a target, in tolerances.
const MAX_MET_MISS: f64 = 1.0;
/// The miss that a search gives a wrong verdict, in tolerances.
pub const WRONG_VERDICT_MISS: f64 = 10.0;
/// The miss of a measure that has no value, such as a cushion that was never reached. No real miss counts for more.
const ABSENT_MISS: f64 = 1e4;
/// The miss of every target when the inputs make no valid scene.
pub const INVALID_SCENE_MISS: f64 = 1e12;

pub fn is_met(miss: f64) -> bool {
    miss.abs() <= MAX_MET_MISS
}

#[derive(Clone)]
pub struct CheckedTarget {
    pub measure: Measure,
    target: Target,
}

impl CheckedTarget {
    pub fn of(target: &Target, scene: &Scene) -> Result<Self> {
        if target.measure == Aspect::Distance.name() {
            return Err(Error::format("a distance is from another run, so it cannot be a target; use another measure"));
        }
        let measure = Measure::parse(&target.measure, scene)?;
        let shown = excerpt(&target.value.to_string());
        match (measure.classes(), &target.value, target.tolerance) {
            (_, _, Some(tolerance)) if tolerance <= 0.0 => {
                Err(Error::format(format!("the tolerance is {tolerance}; give one above zero")))
            }
            ([], Value::Number(_), Some(_)) => Ok(()),
            ([], Value::Number(_), None) => {
                Err(Error::format(format!("it has no tolerance; give one, in {}", measure.unit())))
            }
            ([], ..) => {
                Err(Error::format(format!("the value \"{shown}\" is not a number; give one, in {}", measure.unit())))
            }
            (classes, Value::Text(name), _) if classes.contains(&name.as_str()) => Ok(()),
            (classes, ..) => Err(Error::unknown("value", &shown, classes)),
        }?;
        Ok(Self { measure, target: target.clone() })
    }

    /// The miss of a quantity that has a value, in tolerances. Headings are compared round the circle.
    fn quantity_miss(&self, got: Option<&Value>) -> Option<f64> {
        let (Value::Number(got), Value::Number(wanted)) = (got?, &self.target.value) else { return None };
        Some(self.measure.difference(*got, *wanted) / self.target.tolerance?)
    }

    /// The miss as a search counts it, in tolerances. A verdict, and a measure with no value, have one too.
    pub fn miss(&self, got: Option<&Value>) -> f64 {
        match (self.quantity_miss(got), got) {
            (Some(miss), _) => miss.clamp(-ABSENT_MISS, ABSENT_MISS),
            (None, Some(verdict)) if *verdict == self.target.value => 0.0,
            (None, Some(_)) => WRONG_VERDICT_MISS,
            (None, None) => ABSENT_MISS,
        }
    }

    pub fn score(&self, name: &str, scene: &Scene, run: &Run) -> TargetScore {
        let got = self.measure.of(scene, run);
        let Target { measure, value, tolerance } = self.target.clone();
        let alarms = run.alarms.clone();
        let met = is_met(self.miss(got.as_ref())) && alarms.is_empty();
        TargetScore {
            scene: name.into(),
            measure,
            value,
            tolerance,
            met,
            miss: self.quantity_miss(got.as_ref()),
            got,
            alarms,
        }
    }
}
