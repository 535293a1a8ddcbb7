//! A cue that pushes through, against momentum and closed forms.

use glam::{DVec2, DVec3};

use super::breach;
use crate::sim::engine::simulate;
use crate::sim::math::{atan, degrees_of, heading};
use crate::sim::model::{Preset, Scene, Strike};

/// A stroke at a ball that has another ahead of it along x.
fn stroke(gap: f64, strike: Strike) -> Scene {
    let mut scene = Scene::new(Preset::open("pool-measured").unwrap());
    scene.add_ball("cue", [0.0, 0.0]).unwrap();
    scene.add_ball("object", [2.0 * scene.params.ball.radius + gap, 0.0]).unwrap();
    Scene { strike: Some(Strike { speed: 2.0, ..strike }), ..scene }
}

/// Both balls' velocities once the stroke and their impact are over, and before the cloth has done much.
fn velocities(scene: &Scene) -> [DVec2; 2] {
    let run = simulate(scene);
    assert_eq!(breach(scene, &run), None);
    [0, 1].map(|ball| run.state_at(ball, 0.003).0.velocity.truncate())
}

#[test]
fn a_slow_push_drives_a_frozen_pair_as_one_along_their_line() {
    for aim_deg in [10.0, 34.0, 60.0] {
        let mut scene = stroke(0.0, Strike { aim_deg, ..Strike::default() });
        let smooth = [("ball.friction_floor", 0.0), ("ball.friction_excess", 0.0), ("cue.contact_time", 0.005)];
        scene.set_all(smooth.map(|(key, value)| (key, value.into()))).unwrap();
        let [cue_ball, _] = velocities(&scene);
        // Twice the mass along the line, and once across it. The balls' own spring adds a little.
        let direction = heading(aim_deg);
        let expected = atan(2.0 * direction.y / direction.x).to_degrees();
        assert!((degrees_of(cue_ball) - expected).abs() < 0.5, "{} for {expected}", degrees_of(cue_ball));
    }
}

#[test]
fn the_balls_get_the_momentum_that_the_cue_gives_and_no_more_energy_than_it_loses() {
    let scene = stroke(0.0, Strike { aim_deg: 20.0, ..Strike::default() });
    let run = simulate(&scene);
    let strike = run.events[0];
    let momentum: DVec3 = [0, 1].map(|ball| run.state_at(ball, 0.0).0.velocity * scene.params.ball.mass).iter().sum();
    assert!(momentum.distance(strike.normal * strike.normal_impulse) < 1e-12);
    let cue_loses = strike.normal_impulse * (2.0 - 0.5 * strike.normal_impulse / scene.params.cue.mass);
    assert!(-strike.loss > 0.7 * cue_loses && -strike.loss < cue_loses);
}

#[test]
fn as_the_gap_opens_the_push_passes_without_a_step_into_a_stroke_and_a_collision() {
    let strike = Strike { aim_deg: 25.0, side: 0.3, top: -0.2, ..Strike::default() };
    let cue_ball = |scene: &Scene| simulate(scene).state_at(0, 0.003).0.velocity.truncate();
    // The gap grows by a micrometre at a time, and the cue ball's velocity changes by over 1 m/s in all.
    let after: Vec<DVec2> = (0..3000).map(|step| cue_ball(&stroke(1e-6 * f64::from(step), strike))).collect();
    let largest_step = after.array_windows().map(|[one, next]| one.distance(*next)).fold(0.0, f64::max);
    assert!(after[0].distance(after[2999]) > 1.0 && largest_step < 0.03, "{largest_step}");

    let mut instant = stroke(3e-3, strike);
    instant.params.cue.contact_time = 0.0;
    assert_eq!(simulate(&stroke(3e-3, strike)).segments, simulate(&instant).segments);
}
