//! A target that has been checked against its scene, and how far a run is from it.

use super::scores::Row;
use crate::error::{Error, Result};
use crate::lab::measure::{Aspect, Measure};
use crate::sim::model::{Scene, Target, Value};
use crate::sim::run::Run;
use crate::text::excerpt;

/// What a search counts a wrong verdict as, in tolerances.
pub const WRONG_VERDICT: f64 = 10.0;
/// The same for a measure that there is none of, such as a cushion that was missed. No miss counts for more.
const ABSENT: f64 = 1e4;
/// The same for inputs that make no valid scene.
pub const IMPOSSIBLE: f64 = 1e12;

#[derive(Clone)]
pub struct Goal {
    pub measure: Measure,
    target: Target,
}

impl Goal {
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

    /// In tolerances, if it is a quantity and there is one. Headings are compared round the circle.
    fn distance(&self, got: Option<&Value>) -> Option<f64> {
        let (Value::Number(got), Value::Number(wanted)) = (got?, &self.target.value) else { return None };
        Some(self.measure.difference(*got, *wanted) / self.target.tolerance?)
    }

    /// How far off it is, for a search. It is met if this is within ±1.
    pub fn miss(&self, got: Option<&Value>) -> f64 {
        match (self.distance(got), got) {
            (Some(distance), _) => distance.clamp(-ABSENT, ABSENT),
            (None, Some(verdict)) if *verdict == self.target.value => 0.0,
            (None, Some(_)) => WRONG_VERDICT,
            (None, None) => ABSENT,
        }
    }

    pub fn row(&self, name: &str, scene: &Scene, run: &Run) -> Row {
        let got = self.measure.of(scene, run);
        let Target { measure, value, tolerance } = self.target.clone();
        let alarms = run.alarms.clone();
        let met = self.miss(got.as_ref()).abs() <= 1.0 && alarms.is_empty();
        Row { scene: name.into(), measure, value, tolerance, met, miss: self.distance(got.as_ref()), got, alarms }
    }
}
