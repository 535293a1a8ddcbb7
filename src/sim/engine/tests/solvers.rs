//! The cluster against the two-body law and Hertz's cradle, and the fixed solver against the exact one.

use glam::{DVec2, DVec3};

use super::ends;
use crate::sim::engine::simulate;
use crate::sim::math::heading;
use crate::sim::math::random::Random;
use crate::sim::model::{Ball, Preset, Scene};

/// Balls frozen in a row along x, the first of them moving.
fn row(count: usize, restitution: f64, velocity: DVec3) -> Scene {
    let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
    scene.params.ball.restitution = restitution;
    scene.params.airborne = false;
    let pitch = 2.0 * scene.params.ball.radius * DVec2::X;
    scene.balls.extend((0..count).map(|seat| Ball::resting(seat.to_string(), seat as f64 * pitch)));
    scene.balls[0].velocity = velocity;
    scene
}

#[test]
fn a_neighbour_that_is_never_touched_changes_nothing() {
    let mut random = Random::new(3, 0);
    for _ in 0..500 {
        let speed = random.between(0.2, 10.0);
        let velocity = (heading(random.between(-60.0, 60.0)) * speed).extend(0.0);
        let mut pair = row(2, random.between(0.5, 1.0), velocity);
        let radius = pair.params.ball.radius;
        pair.balls[0].spin = DVec3::from([(); 3].map(|()| random.between(-1.0, 1.0))) * speed / radius;
        // A bystander behind the striker makes it a cluster, and is left behind before it can be touched.
        let mut cluster = pair.clone();
        cluster.balls.push(Ball::resting("bystander", -(2.0 * radius + 1e-6) * DVec2::X));
        let [pair, cluster] = [pair, cluster].map(|scene| simulate(&scene));

        for ball in 0..2 {
            let [a, b] = [&pair, &cluster].map(|run| run.across(&run.events[0], ball).after);
            assert_eq!(a, b);
        }
    }
}

#[test]
fn five_elastic_balls_leave_a_cradle_as_hertz_contacts_do_at_any_speed() {
    for speed in [0.05, 1.0, 20.0] {
        let run = simulate(&row(5, 1.0, speed * DVec3::X));
        for (ball, share) in [-0.071, -0.030, -0.014, 0.127, 0.989].into_iter().enumerate() {
            let found = run.across(&run.events[0], ball).after.velocity.x / speed;
            // The figures have three decimals, and the integrator is good to 0.1 %.
            assert!((found - share).abs() < 1.5e-3, "ball {ball} leaves at {found} of {speed} m/s");
        }
    }
}

#[test]
fn the_fixed_solver_converges_to_the_exact_one_at_first_order() {
    for model in ["mathavan", "stronge", "han", "damped", "compliant"] {
        let text = r#"{"preset": "carom", "balls": [{"position": [-0.7, 0]}, {"position": [0, 0.02]}],
            "strike": {"speed": 1.2, "side": 0.2, "top": 0.1}}"#;
        let mut scene = Scene::from_json(text).unwrap();
        scene.set("cushion.model", model).unwrap();
        let exact = ends(&simulate(&scene));
        let errors = [60.0, 600.0, 6000.0].map(|rate| {
            scene.set_all([("solver", "fixed".into()), ("fixed.rate", rate.into())]).unwrap();
            ends(&simulate(&scene)).iter().zip(&exact).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
        });
        println!("{model}: {errors:?}");
        // A tenfold rate should cut the error tenfold. Where contacts fall within their steps scatters that.
        assert!(errors[1] < errors[0] / 3.0 && errors[2] < errors[0] / 30.0 && errors[2] < 2e-3, "{model}: {errors:?}");
    }
}
