//! Laws that depend on speed, each against a value worked out without the engine.

use glam::DVec3;

use crate::sim::engine::simulate;
use crate::sim::math::{exp, log};
use crate::sim::model::{Preset, Scene, Value};

const GRAVITY: f64 = 9.81;
const ROLL_FRICTION: f64 = 0.01;

/// One ball rolling along +x from the origin, on a table too large to matter.
fn rolling(speed: f64, side_spin: f64, settings: &[(&str, Value)]) -> Scene {
    let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
    scene.set_all([("table.edge", "open".into()), ("table.length", 100.0.into())]).unwrap();
    scene.set_all([("gravity", GRAVITY.into()), ("cloth.roll_friction", ROLL_FRICTION.into())]).unwrap();
    scene.set_all(settings.iter().cloned()).unwrap();
    scene.add_ball("ball", [0.0, 0.0]).unwrap();
    scene.balls[0].velocity = speed * DVec3::X;
    scene.balls[0].spin = DVec3::new(0.0, speed / scene.params.ball.radius, side_spin);
    scene
}

#[test]
fn restitution_falls_in_proportion_to_the_approach_speed() {
    let mut table = Scene::new(Preset::open("carom").unwrap());
    // With no friction and a level nose, both models reduce to Newton's rule.
    table
        .set_all([
            ("cushion.nose_height", table.params.ball.radius.into()),
            ("cushion.mathavan.cloth_friction", 0.0.into()),
        ])
        .unwrap();
    for model in ["mathavan", "stronge"] {
        table.set("cushion.model", model).unwrap();
        for (name, value) in [("restitution", 0.9), ("restitution_fall", 0.05), ("friction", 0.0)] {
            table.set(&format!("cushion.{model}.{name}"), value).unwrap();
        }
        // Speed along the rail plays no part, and the restitution stops at zero.
        for (along, into, leaving) in [(0.0, 1.0, 0.85), (3.0, 1.0, 0.85), (0.0, 4.0, 2.8), (0.0, 20.0, 0.0)] {
            let found = -table.cushion_impact([along, into], [0.0; 3]).unwrap().velocity[1];
            // Mathavan's integrator is good to 1e-4 of the approach speed.
            assert!((found - leaving).abs() < 1e-4 * into, "{model} at {into} m/s leaves at {found}");
        }
    }
}

#[test]
fn rolling_friction_that_rises_with_speed_stops_a_ball_where_the_closed_form_does() {
    const RISE: f64 = 0.005;
    for speed in [0.5, 2.0] {
        // dv/dt = -g (μ + k v) gives t = ln(1 + k v/μ) / (g k), and integrating once more, x = (v - g μ t) / (g k).
        let time = log(1.0 + RISE * speed / ROLL_FRICTION) / (GRAVITY * RISE);
        let distance = (speed - GRAVITY * ROLL_FRICTION * time) / (GRAVITY * RISE);
        let run = simulate(&rolling(speed, 0.0, &[("cloth.roll_friction_rise", RISE.into())]));
        // The engine takes stretches at the friction of their middles, which is second-order accurate. Without the
        // rise the ball would go at least 16 % further.
        assert!((run.duration() / time - 1.0).abs() < 2e-3, "{} s, not {time}", run.duration());
        assert!(
            (run.place_at(0, time + 1.0).x / distance - 1.0).abs() < 5e-3,
            "{}, not {distance}",
            run.place_at(0, time)
        );
    }
}

#[test]
fn travel_relieves_the_decay_of_spin_as_the_closed_form_does() {
    const RELIEF: f64 = 1.5;
    const DECAY: f64 = 10.0;
    const SPEED: f64 = 1.0;
    // dω/dt = -D / (1 + k v) while dv/dt = -μ g, so by the stop the spin has lost D ln(1 + k v) / (μ g k).
    let lost = DECAY * log(1.0 + RELIEF * SPEED) / (ROLL_FRICTION * GRAVITY * RELIEF);
    let settings = [("cloth.spin_decay", DECAY.into()), ("cloth.spin_decay_relief", RELIEF.into())];
    let run = simulate(&rolling(SPEED, 100.0, &settings));
    let (at_the_stop, _) = run.state_at(0, SPEED / (ROLL_FRICTION * GRAVITY));
    // The midpoint rule over five stretches. Without the relief it would lose 64 % more.
    assert!(((100.0 - at_the_stop.spin.z) / lost - 1.0).abs() < 5e-3, "{} left", at_the_stop.spin.z);
}

#[test]
fn a_fixed_steps_drag_converges_on_exponential_decay() {
    const DRAG: f64 = 0.8;
    // dv/dt = -μ g - c v gives v = (v0 + μ g / c) exp(-c t) - μ g / c.
    let terminal = ROLL_FRICTION * GRAVITY / DRAG;
    let expected = (2.0 + terminal) * exp(-DRAG) - terminal;
    let [coarse, fine] = [100.0, 1000.0].map(|rate: f64| {
        let settings = [("solver", "fixed".into()), ("fixed.rate", rate.into()), ("fixed.drag", DRAG.into())];
        // A step's friction acts at its start, so the speed of t = 1 s is that of the step which ends then.
        let (state, _) = simulate(&rolling(2.0, 0.0, &settings)).state_at(0, 1.0 - 0.5 / rate);
        (state.velocity.x - expected).abs()
    });
    // Euler's method errs by about v c² t h / 2, which is 3e-4 m/s at the finer step.
    assert!(fine < 4e-4 && (9.0..11.0).contains(&(coarse / fine)), "{coarse}, {fine}");
}

#[test]
fn spin_that_rolling_and_sliding_spare_follows_its_differential_equation() {
    const CREEP: f64 = 0.3;
    const SLIP: f64 = 15.0;
    for (speed, side_spin, roll) in [(2.0, 60.0, 1.0), (1.0, 10.0, 1.0), (3.0, 80.0, 0.0), (0.4, 40.0, -1.0)] {
        let mut scene =
            rolling(speed, side_spin, &[("cloth.spin_creep", CREEP.into()), ("cloth.spin_slip", SLIP.into())]);
        scene.balls[0].spin.y *= roll;
        let radius = scene.params.ball.radius;
        let run = simulate(&scene);
        let step = 1e-3;
        let mut spin: f64 = side_spin;
        for time in (0..8000).map(|count| step * f64::from(count)) {
            let (ball, _) = run.state_at(0, time);
            // One rate for each stretch is good to a few percent of the first spin.
            assert!((ball.spin.z - spin).abs() < 0.03 * side_spin, "{speed} m/s, {time} s: {} for {spin}", ball.spin.z);
            let crossing = CREEP * ball.velocity.length() + SLIP * ball.slip(radius).length();
            let share = if spin > 0.0 { radius * spin / (radius * spin + crossing) } else { 0.0 };
            spin = (spin - step * scene.params.cloth.spin_decay * share).max(0.0);
        }
    }
}
