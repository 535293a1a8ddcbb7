//! Which inputs matter to a shot, and how much.

use rayon::prelude::*;

use super::sweep::DIAMOND_KEYS;
use crate::lab::measure::Measure;
use crate::progress::{Cancelled, Progress};
use crate::sim::engine::{RunLength, Simulator};
use crate::sim::model::{Edge, Group, NumericInput, PARAMS, Params, RACK_INPUTS, STRIKE_INPUTS, Scene, Spec};

/// How far each constant is moved, as a share of its slider's span.
const NUDGE_SHARE: f64 = 0.01;

/// The constants that can be varied smoothly, and can affect this scene's run.
fn variable_constants(scene: &Scene) -> impl Iterator<Item = NumericInput<Params>> {
    let applies =
        |spec: &&Spec<Params>| spec.applies(&scene.params) && (spec.group != Group::Curve || !scene.kinds.is_empty());
    PARAMS.iter().filter(applies).filter_map(Spec::number).filter(|number| !number.range.whole)
}

/// What a sweep of a scene is likely to vary: the keys of its stroke and its rack, and of the [`variable_constants`].
pub fn variable_keys(scene: &Scene) -> Vec<&'static str> {
    let mut keys = Vec::new();
    if scene.strike.is_some() {
        keys.extend(STRIKE_INPUTS.iter().filter(|spec| spec.group == Group::Stroke).map(|spec| spec.key));
    }
    if scene.strike.is_some() && scene.params.table.edge != Edge::Open {
        keys.extend(DIAMOND_KEYS.map(|(key, _)| key));
    }
    if scene.rack.is_some() {
        keys.extend(RACK_INPUTS.iter().map(|spec| spec.key));
    }
    keys.extend(variable_constants(scene).map(|constant| constant.key));
    keys
}

/// How far a measure moves when one constant does.
#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub key: &'static str,
    pub nudge: f64,
    /// How far the measure rises for a nudge up: the mean of what a nudge up and a nudge down show.
    pub effect: f64,
}

/// Every constant's influence on a measure, with the largest effect first.
pub fn sensitivity(scene: &Scene, measure: &Measure, progress: &Progress) -> Result<Vec<Influence>, Cancelled> {
    let measured = |simulator: &mut Simulator, scene: &Scene| {
        let run = simulator.try_run(scene, RunLength::Whole, progress).ok()?;
        measure.of(scene, run)?.to_number().ok().filter(|_| !measure.aspect.is_an_outcome())
    };
    let base = measured(&mut Simulator::new(), scene);
    let influence = |simulator: &mut Simulator, constant: NumericInput<Params>| {
        let nudge = NUDGE_SHARE * constant.range.typical.width();
        let effects = [1.0, -1.0].into_iter().filter_map(|direction| {
            let mut nudged = scene.clone();
            nudged.set(constant.key, (constant.get)(&scene.params) + direction * nudge).ok()?;
            Some(direction * measure.difference(measured(simulator, &nudged)?, base?))
        });
        let effects: Vec<f64> = effects.collect();
        Influence { key: constant.key, nudge, effect: effects.iter().sum::<f64>() / effects.len().max(1) as f64 }
    };
    let constants: Vec<_> = variable_constants(scene).collect();
    let mut influences: Vec<Influence> = constants.into_par_iter().map_init(Simulator::new, influence).collect();
    influences.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
    progress.check().map(|()| influences)
}
