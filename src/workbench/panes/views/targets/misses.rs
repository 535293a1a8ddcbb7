//! How a target fared, in words and in the user's unit.

use crate::lab::measure::{Measure, words};
use crate::lab::tuning::TargetScore;
use crate::sim::model::{Scene, Value};
use crate::workbench::state::LengthUnit;

/// "met", "misses by 4.3 cm", or what happened in place of an outcome: "the 1 stays up".
pub fn in_brief(score: &TargetScore, scene: &Scene, unit: LengthUnit) -> String {
    let measure = Measure::parse(&score.measure, scene).ok();
    match (measure, &score.got, &score.value) {
        _ if score.met => "met".into(),
        _ if !score.alarms.is_empty() => "the run raises an alarm".into(),
        (Some(measure), Some(got), _) if measure.aspect.is_an_outcome() => words::outcome(&measure, got, scene),
        (Some(measure), Some(Value::Number(got)), Value::Number(wanted)) => {
            let scale = if measure.unit() == "m" {
                unit.of_misses(&scene.params)
            } else {
                unit.of_measure(&measure, &scene.params)
            };
            // A score's miss knows that headings go round a circle.
            let miss = score.miss.zip(score.tolerance).map_or(got - wanted, |(miss, tolerance)| miss * tolerance);
            format!("misses by {}", scale.text(miss.abs(), 2))
        }
        _ => "does not happen".into(),
    }
}

pub fn marked(score: &TargetScore, scene: &Scene, unit: LengthUnit) -> String {
    format!("{} {}", if score.met { "✔" } else { "✖" }, in_brief(score, scene, unit))
}

/// With what the target is of, unless the outcome says that itself.
pub fn in_full(score: &TargetScore, scene: &Scene, unit: LengthUnit) -> String {
    let brief = in_brief(score, scene, unit);
    match Measure::parse(&score.measure, scene) {
        Ok(measure) if !measure.aspect.is_an_outcome() => format!("{}: {brief}", words::measure(&measure)),
        Ok(measure) if score.met => words::outcome(&measure, &score.value, scene),
        _ => brief,
    }
}
