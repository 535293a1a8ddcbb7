//! Gives a scene a target, with a tolerance to suit its measure.

use crate::lab::measure::{Aspect, Measure, MeasureScope};
use crate::sim::model::{Scene, Target, Value};

/// The decimals that are kept of a new target's value and of its tolerance, so that a saved scene stays readable.
pub const VALUE_DECIMALS: u8 = 4;
pub const TOLERANCE_DECIMALS: u8 = 3;

pub fn remove_targets(scene: &mut Scene, ball: usize, is_removed: impl Fn(&Measure) -> bool) {
    let is_kept = |target: &Target| {
        !Measure::parse(&target.measure, scene).is_ok_and(|measure| {
            measure.aspect.has_ball() && measure.ball == scene.balls[ball].id && is_removed(&measure)
        })
    };
    scene.targets = scene.targets.iter().filter(|target| is_kept(target)).cloned().collect();
}

/// The index among a scene's targets of the one on a measure.
pub fn target_index(scene: &Scene, measure: &Measure) -> Option<usize> {
    let is_on_it = |target: &Target| {
        Measure::parse(&target.measure, scene).is_ok_and(|own| own.to_string() == measure.to_string())
    };
    scene.targets.iter().position(is_on_it)
}

/// Gives a measure a target, or moves the one that it has.
pub fn set_target(scene: &mut Scene, measure: &Measure, value: Value) {
    let is_exact = measure.aspect.is_an_outcome() || measure.aspect == Aspect::BallsPotted;
    let number = value.to_number().ok().filter(|_| !is_exact);
    let tolerance = number.map(|number| default_tolerance(measure, number, scene));
    let value = number.map_or(value, |number| rounded(number, VALUE_DECIMALS).into());
    match target_index(scene, measure) {
        Some(index) => scene.targets[index].value = value,
        None => scene.targets.push(Target { measure: measure.to_string(), value, tolerance }),
    }
}

pub fn rounded(number: f64, decimals: u8) -> f64 {
    let scale = crate::sim::math::pow(10.0, decimals.into());
    (number * scale).round() / scale
}

/// A new target's tolerance: about what a player would notice.
fn default_tolerance(measure: &Measure, value: f64, scene: &Scene) -> f64 {
    const STOP_DIAMONDS: f64 = 0.1;
    const RAIL_DIAMONDS: f64 = 0.05;
    const ANGLE_DEG: f64 = 0.5;
    const SHARE_OF_VALUE: f64 = 0.02;
    /// In the measure's unit. A smaller tolerance could be rounded to zero.
    const MIN_TOLERANCE: f64 = 0.001;
    let diamond = scene.params.diamond_spacing().x;
    let tolerance = match (measure.aspect.axis(), measure.aspect.scope()) {
        (Some(_), MeasureScope::Ball) => STOP_DIAMONDS * diamond,
        (Some(_), _) => RAIL_DIAMONDS * diamond,
        _ if measure.unit() == "°" => ANGLE_DEG,
        _ => (SHARE_OF_VALUE * value.abs()).max(MIN_TOLERANCE),
    };
    rounded(tolerance, TOLERANCE_DECIMALS)
}
