//! Two models' accounts of one impact, on shared axes.
//!
//! Mathavan's impact takes no time, so the axis that all the models have is the normal impulse so far.

use super::microscope::model_ink;
use super::plot::{Figure, Series, Style};
use crate::sim::math::spaced;
use crate::sim::model::{Body, CushionModel, Params};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::NoseContact;
use crate::sim::physics::cushion::compliant::CompliantImpact;
use crate::sim::physics::cushion::mathavan::MathavanImpact;
use crate::sim::physics::cushion::stronge::StrongeImpact;

/// A moment of an impact, for each unit of the ball's mass.
#[derive(Clone, Copy)]
struct Stage {
    /// The normal impulse so far, m/s.
    impulse: f64,
    /// The work done on the cushion so far, J/kg. It falls as the cushion gives some back.
    work: f64,
    /// The speed of the ball's surface along the cushion's face, m/s.
    surface_speed: f64,
    is_gripped: bool,
}

fn stages(model: CushionModel, params: &Params, before: &Twist) -> Vec<Stage> {
    const STRONGE_STAGES: usize = 200;
    let cushion = params.with_model(model).cushion;
    let body = Body::new(params, None);
    let mut stages = Vec::new();
    match model {
        CushionModel::Mathavan => {
            for now in MathavanImpact::new(&cushion, before, body.nose).history() {
                let surface_speed = now.cushion_slip.length();
                stages.push(Stage { impulse: now.impulse, work: now.work, surface_speed, is_gripped: now.stuck });
            }
        }
        CushionModel::Compliant => {
            let history = CompliantImpact::new(&cushion, before, &NoseContact::on_cloth(&body)).history();
            let mut impulse = 0.0;
            let mut work = 0.0;
            for (earlier, now) in history.first().into_iter().chain(&history).zip(&history) {
                let force = earlier.normal_force.midpoint(now.normal_force);
                impulse += force * (now.time - earlier.time);
                work += force * (now.depth - earlier.depth);
                stages.push(Stage { impulse, work, surface_speed: now.slip.length(), is_gripped: now.stuck });
            }
        }
        _ => {
            let impact = StrongeImpact::new(&cushion, before, body.nose);
            for time in spaced(0.0, impact.solution.duration(), STRONGE_STAGES) {
                let now = impact.solution.at(time);
                let impulse = impact.approach * now.normal_impulse;
                stages.push(Stage {
                    impulse,
                    work: impulse * (impact.approach - 0.5 * impulse),
                    surface_speed: (impact.slip_scale * now.tangential_velocity).abs(),
                    is_gripped: impact.solution.stuck.width() > 0.0 && impact.solution.stuck.contains(time),
                });
            }
        }
    }
    stages
}

/// The surface's speed, the approach speed and the work under two models. Each is Mathavan, Stronge or Compliant.
pub fn figures(models: [CushionModel; 2], params: &Params, before: &Twist) -> [Figure; 3] {
    let mass = params.ball.mass;
    let mut series: [Vec<Series>; 3] = Default::default();
    for model in models {
        let stages = stages(model, params, before);
        let line = |points: Vec<[f64; 2]>| Series::new(model.title(), model_ink(model), Style::Line, points);
        let surface = |stage: &Stage| [mass * stage.impulse, stage.surface_speed];
        // The work grows by the approach speed for each unit of impulse.
        let approach = |[from, to]: &[Stage; 2]| {
            let step = to.impulse - from.impulse;
            (step > 1e-9).then(|| [mass * from.impulse.midpoint(to.impulse), (to.work - from.work) / step])
        };
        series[0].push(line(stages.iter().map(surface).collect()));
        series[1].push(line(stages.array_windows().filter_map(approach).collect()));
        series[2].push(line(stages.iter().map(|stage| [mass * stage.impulse, mass * stage.work]).collect()));
        let gripped: Vec<[f64; 2]> = stages.iter().filter(|stage| stage.is_gripped).map(surface).collect();
        if !gripped.is_empty() {
            let dots = gripped.iter().step_by(gripped.len().div_ceil(20)).copied();
            series[0].push(Series::new(format!("{} grips", model.title()), model_ink(model), Style::Dots, dots));
        }
    }
    let [surface, approach, work] = series;
    let figure = |title, unit, series| Figure::new(title, "normal impulse so far, N s", unit, series);
    [
        figure("Speed of the ball's surface along the cushion", "m/s", surface),
        figure("Speed into the cushion", "m/s", approach),
        figure("Work done on the cushion", "J", work),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::measure::impact::{Incidence, rebound_under};
    use crate::sim::model::Preset;

    #[test]
    fn every_history_ends_at_the_engines_impulse_with_some_work_given_back() {
        let params = Preset::open("carom-match").unwrap().params;
        let before = Incidence { speed: 2.0, angle_deg: 60.0, ..Incidence::default() }.twist();
        for model in [CushionModel::Mathavan, CushionModel::Stronge, CushionModel::Compliant] {
            let stages = stages(model, &params, &before);
            let last = stages[stages.len() - 1];
            let engines = rebound_under(model, &params, &before).normal_impulse;
            // The compliant history is summed by trapezia over the integrator's two dozen steps.
            assert!((last.impulse / engines - 1.0).abs() < 0.02, "{model}: {} against {engines}", last.impulse);
            let deepest = stages.iter().map(|stage| stage.work).fold(0.0, f64::max);
            assert!(0.0 < last.work && last.work < 0.7 * deepest, "{model}: {} of {deepest}", last.work);
        }
    }
}
