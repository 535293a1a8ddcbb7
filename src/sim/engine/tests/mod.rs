//! Tests of whole runs, and the checks that they share.

mod alarms;
mod cliffs;
mod drop;
mod ensembles;
mod hard_cases;
mod hops;
mod laws;
mod properties;
mod racks;
mod reference;
mod solvers;
mod strokes;

use glam::DVec3;

use crate::sim::math::spaced;
use crate::sim::model::{CushionModel, Scene};
use crate::sim::run::{Event, EventKind, Run};

/// The deepest overlap that the engine promises never to pass, m.
const MAX_DEPTH: f64 = 5e-7;

/// The first invariant that a run breaks. The alarms look only where segments start; this looks between them too.
fn breach(scene: &Scene, run: &Run) -> Option<String> {
    if let Some(alarm) = run.alarms().first() {
        return Some(alarm.to_string());
    }
    let boundary = scene.boundary();
    let balance = run.final_energy();
    let stride = run.segments.len().div_ceil(300).max(1);
    let middles = run.segments.windows(2).step_by(stride).map(|pair| 0.5 * (pair[0].t + pair[1].t));
    let mut times: Vec<f64> = middles.chain(spaced(0.0, 1.0, 300).map(|share| share * share * run.duration)).collect();
    times.sort_by(f64::total_cmp);
    let mut lowest = f64::INFINITY;
    for time in times.into_iter().filter(|&time| scene.strike.is_none_or(|strike| time >= strike.time)) {
        let states = (0..run.bodies.len()).map(|ball| (ball, run.state_at(ball, time)));
        let balls: Vec<_> = states
            .filter(|(_, (_, motion_state))| motion_state.in_play())
            .map(|(ball, (state, _))| (run.bodies[ball], state))
            .collect();
        // A ball in a pocket may have less energy than one at rest on the cloth, and takes that debt with it.
        let is_a_debt = |event: &&Event| event.kind == EventKind::Pocket && event.loss < 0.0 && event.t <= time;
        let debts: f64 = run.events.iter().filter(is_a_debt).map(|event| event.loss).sum();
        let energy = debts + balls.iter().map(|(body, state)| body.energy(state, run.gravity)).sum::<f64>();
        if energy > lowest + 1e-9 * balance.supplied + 1e-15 {
            return Some(format!("sampled energy rises by {:e} J at {time} s", energy - lowest));
        }
        lowest = lowest.min(energy);
        for (index, (body, state)) in balls.iter().enumerate() {
            let overlaps = balls[..index]
                .iter()
                .map(|(other, there)| body.contact_distance(other) - state.position.distance(there.position));
            let sunk = boundary.penetration(state.position, body);
            let depth = overlaps.fold(sunk, f64::max);
            if depth > MAX_DEPTH {
                return Some(format!("sampled depth of {depth:e} m at {time} s"));
            }
        }
    }
    // Mathavan's loss is integrated, so it is only as good as the integrator. All the others are closed forms.
    let integrated = |event: &&Event| event.kind.is_rail() && scene.params.cushion.model == CushionModel::Mathavan;
    let arriving = |event: &Event| {
        let ball = usize::from(event.ball);
        run.bodies[ball].energy(&run.across(event, ball).before, run.gravity)
    };
    let allowed = 1e-9 * balance.supplied + 1e-4 * run.events.iter().filter(integrated).map(arriving).sum::<f64>();
    (balance.imbalance().abs() > allowed + 1e-15)
        .then(|| format!("imbalance of {:e} J in {:e} J", balance.imbalance(), balance.supplied))
}

fn ends(run: &Run) -> Vec<DVec3> {
    (0..run.bodies.len()).map(|ball| run.final_state(ball).0.position).collect()
}

/// The scene reflected in y = 0. It must have no fixtures.
fn mirrored(scene: &Scene) -> Scene {
    let mut image = scene.clone();
    for ball in &mut image.balls {
        ball.place.y = -ball.place.y;
        ball.velocity.y = -ball.velocity.y;
        ball.spin *= DVec3::new(-1.0, 1.0, -1.0);
    }
    for (_, kind) in &mut image.kinds {
        kind.curve = kind.curve.map(|curve| -curve);
    }
    if let Some(strike) = &mut image.strike {
        strike.aim_deg = -strike.aim_deg;
        strike.side = -strike.side;
        strike.roll_deg = -strike.roll_deg;
        if let Some(adjust) = &mut strike.adjust {
            adjust.y = -adjust.y;
            adjust.direction_deg = -adjust.direction_deg;
        }
    }
    image
}

/// The scene with its balls listed backwards.
fn reversed(scene: &Scene) -> Scene {
    let mut other = scene.clone();
    other.balls.reverse();
    if let Some(strike) = &mut other.strike {
        strike.ball = scene.balls.len() - 1 - strike.ball;
    }
    other
}

/// How a run differs, in any bit of where the balls end, from its mirror image or with its balls in another order.
fn asymmetry(scene: &Scene, run: &Run) -> Option<String> {
    let image = ends(&super::simulate(&mirrored(scene))).into_iter().map(|end| end.with_y(-end.y)).collect();
    let backwards = ends(&super::simulate(&reversed(scene))).into_iter().rev().collect();
    [("mirror", image), ("order", backwards)].into_iter().find_map(|(name, others): (_, Vec<DVec3>)| {
        let apart = ends(run).iter().zip(others).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
        (apart > 0.0).then(|| format!("{name} moves a ball by {apart:e} m"))
    })
}
