//! A target that has been checked against its scene, and how far a run is from it.

use super::scores::TargetScore;
use crate::error::{Error, Result};
use crate::lab::measure::{Aspect, Measure, leg};
use crate::sim::math::least_squares::cauchy_residual;
use crate::sim::model::{Scene, Target, Value};
use crate::sim::run::Run;
use crate::text::excerpt;

/// The largest miss that meets a target, in tolerances.
const MAX_MET_MISS: f64 = 1.0;
/// The miss that a search gives a wrong outcome, in tolerances, if nothing shows how near it was.
pub const WRONG_OUTCOME_MISS: f64 = 10.0;
/// The miss of a pot or a hit that failed by a hair. Each ball's radius further off adds one.
const NEAR_OUTCOME_MISS: f64 = 3.0;
/// A wrong outcome counts this many times over, so that no few centimetres elsewhere can pay for it.
const OUTCOME_WEIGHT: f64 = 4.0;
/// An outcome keeps its pull up to this miss, however soon a search gives up on quantities.
const OUTCOME_LOSS_SCALE: f64 = 30.0;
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
    /// A target has no tolerance if the measure must be just that value: an outcome, or a count that was given none.
    target: Target,
}

impl CheckedTarget {
    pub fn of(target: &Target, scene: &Scene) -> Result<Self> {
        if target.measure == Aspect::Distance.name() {
            return Err(Error::format("a distance is from another run, so it cannot be a target; use another measure"));
        }
        let measure = Measure::parse(&target.measure, scene)?;
        let mut target = target.clone();
        let text = target.value.to_string();
        let remedy =
            if measure.unit().is_empty() { "give one".into() } else { format!("give one, in {}", measure.unit()) };
        if let Some(tolerance) = target.tolerance.filter(|tolerance| *tolerance <= 0.0) {
            return Err(Error::format(format!("the tolerance is {tolerance}; give one above zero")));
        } else if measure.aspect.is_an_outcome() {
            let classes = measure.classes(scene);
            if !classes.contains(&text) {
                return Err(Error::unknown("value", &excerpt(&text), classes));
            }
            target.value = measure.class_value(&text);
            target.tolerance = None;
        } else if !matches!(target.value, Value::Number(_)) {
            return Err(Error::format(format!("the value \"{}\" is not a number; {remedy}", excerpt(&text))));
        } else if target.tolerance.is_none() && measure.aspect != Aspect::BallsPotted {
            return Err(Error::format(format!("it has no tolerance; {remedy}")));
        }
        Ok(Self { measure, target })
    }

    pub fn is_an_outcome(&self) -> bool {
        self.target.tolerance.is_none()
    }

    /// The miss of a quantity that has a value, in tolerances. Headings are compared round the circle.
    fn quantity_miss(&self, got: Option<&Value>) -> Option<f64> {
        let (Value::Number(got), Value::Number(wanted)) = (got?, &self.target.value) else { return None };
        Some(self.measure.difference(*got, *wanted) / self.target.tolerance?)
    }

    /// The miss as a search counts it, in tolerances. An outcome, and a measure with no value, have one too.
    pub fn miss(&self, scene: &Scene, run: &Run) -> f64 {
        let got = self.measure.of(scene, run);
        match (self.quantity_miss(got.as_ref()), got) {
            (Some(miss), _) => miss.clamp(-ABSENT_MISS, ABSENT_MISS),
            (None, Some(outcome)) if outcome == self.target.value => 0.0,
            (None, Some(_)) => self.radii_off(scene, run).map_or(WRONG_OUTCOME_MISS, |radii| NEAR_OUTCOME_MISS + radii),
            (None, None) => ABSENT_MISS,
        }
    }

    /// How near the ball came to the pocket or the ball that it should have met, which gives a search a slope.
    fn radii_off(&self, scene: &Scene, run: &Run) -> Option<f64> {
        let ball = scene.ball_index(&self.measure.ball).ok()?;
        let (goal, until) = match (self.measure.aspect, &self.target.value) {
            (Aspect::Pocket, Value::Number(pocket)) => {
                let gates = scene.boundary().gates;
                (gates.iter().find(|gate| f64::from(gate.number) == *pocket)?.line.centre, run.duration)
            }
            (Aspect::FirstHit, Value::Text(id)) => {
                let first_hit = leg::contacts(run, ball).find(|event| event.other.is_some());
                (scene.balls[scene.ball_index(id).ok()?].place, first_hit.map_or(run.duration, |event| event.t))
            }
            _ => return None,
        };
        Some(leg::closest_approach(run, ball, goal, until) / run.bodies[ball].radius)
    }

    /// What a search minimises for a miss: a Cauchy loss of this scale, which gives up on a target that is far off.
    pub fn residual(&self, miss: f64, scale: f64) -> f64 {
        if self.is_an_outcome() {
            OUTCOME_WEIGHT * cauchy_residual(miss, scale.max(OUTCOME_LOSS_SCALE))
        } else {
            cauchy_residual(miss, scale)
        }
    }

    pub fn score(&self, name: &str, scene: &Scene, run: &Run) -> TargetScore {
        let got = self.measure.of(scene, run);
        let Target { measure, value, tolerance } = self.target.clone();
        let alarms = run.alarms.clone();
        let met = is_met(self.miss(scene, run)) && alarms.is_empty();
        let miss = self.quantity_miss(got.as_ref());
        TargetScore { scene: name.into(), measure, value, tolerance, met, miss, got, alarms }
    }
}
