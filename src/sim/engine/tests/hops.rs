//! Balls that are off the cloth, by a hair or by a jump.

use glam::DVec3;

use super::{breach, ends};
use crate::progress::Progress;
use crate::sim::engine::{simulate, try_simulate};
use crate::sim::math::random::Random;
use crate::sim::model::{CushionModel, MotionState, Preset, Scene, Strike};
use crate::sim::run::EventKind;

fn alone(preset: &str, model: CushionModel, place: [f64; 2]) -> Scene {
    let mut scene = Scene::new(Preset::open(preset).unwrap());
    scene.params.cushion.model = model;
    scene.add_ball("ball", place).unwrap();
    scene
}

fn thrown(place: [f64; 2], velocity: [f64; 3]) -> MotionState {
    let mut scene = alone("pool-9ft", CushionModel::Mathavan, place);
    scene.balls[0].velocity = velocity.into();
    simulate(&scene).final_state(0).1
}

#[test]
fn the_last_digit_of_a_stroke_does_not_choose_the_cushion_law() {
    for &model in CushionModel::ALL {
        let [one, other] = [-0.258356014, -0.258356015].map(|top| {
            let mut scene = alone("pool-9ft", model, [1.225, -0.2]);
            scene.strike = Some(Strike { speed: 2.0, aim_deg: 10.0, top, ..Strike::default() });
            ends(&simulate(&scene))[0]
        });
        assert!(one.distance(other) < 1e-6, "{model}: {one} and {other}");
    }
}

#[test]
fn every_rebound_is_continuous_in_height_and_balances_its_energy() {
    const RISE: f64 = 1e-4;
    let mut random = Random::new(5, 0);
    for &model in CushionModel::ALL {
        for _ in 0..10 {
            let mut scene = alone("pool-9ft", model, [0.6, 0.603]);
            let approach = random.between(0.5, 3.0);
            scene.balls[0].velocity = DVec3::new(random.between(-2.0, 2.0), approach, 0.0);
            scene.balls[0].spin = 30.0 * DVec3::new(random.normal(), random.normal(), random.normal());
            let rolls_off = |step: u32| {
                scene.balls[0].z = Some(scene.params.ball.radius + RISE * f64::from(step));
                let run = simulate(&scene);
                assert_eq!(breach(&scene, &run), None);
                let hit = run.events.iter().find(|event| event.kind == EventKind::Cushion).unwrap();
                let after = run.across(hit, 0).after;
                (after.velocity - after.slip(scene.params.ball.radius).extend(0.0) / 3.5).truncate()
            };
            let velocities: Vec<_> = (0..100).map(rolls_off).collect();
            let steepest = velocities.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
            assert!(steepest < 0.03 * approach, "{model}: {steepest} m/s for 0.1 mm at {approach} m/s");
        }
    }
}

#[test]
fn hard_level_strokes_stay_on_the_table() {
    let mut random = Random::new(6, 0);
    for preset in ["pool-9ft", "snooker", "carom"] {
        for &model in CushionModel::ALL.iter().filter(|model| model.is_physical()) {
            let leaves = |_: &u32| {
                let mut scene = alone(preset, model, [random.between(-1.2, 1.2), random.between(-0.58, 0.58)]);
                scene.strike = Some(Strike {
                    speed: random.between(4.0, 7.0),
                    aim_deg: random.between(0.0, 360.0),
                    top: random.between(-0.4, 0.4),
                    side: random.between(-0.25, 0.25),
                    ..Strike::default()
                });
                simulate(&scene).final_state(0).1 == MotionState::OffTable
            };
            let left = (0..1000).filter(leaves).count();
            assert!(left <= 10, "{left} of 1,000 left {preset} under {model}");
        }
    }
}

#[test]
fn a_flying_ball_goes_where_it_comes_down() {
    assert_eq!(thrown([0.0, 0.2], [0.0, 1.5, 1.6]), MotionState::Pocketed);
    assert_eq!(thrown([0.9, 0.265], [1.3, 1.3, 1.5]), MotionState::Pocketed);
    // Over the rail and into the side pocket from behind the cushion line.
    assert_eq!(thrown([-0.6, 0.55], [1.5, 0.35, 2.05]), MotionState::Pocketed);
    assert_eq!(thrown([0.0, 0.2], [0.0, 2.5, 1.6]), MotionState::OffTable);
    assert_eq!(thrown([0.3, 0.2], [0.0, 1.6, 1.6]), MotionState::OffTable);
}

#[test]
fn a_cancelled_run_is_given_up() {
    let scene = Scene::open("break").unwrap();
    let progress = Progress::new();
    assert_eq!(try_simulate(&scene, &progress).unwrap().digest(), simulate(&scene).digest());
    progress.cancel();
    let mut simulator = crate::sim::engine::Simulator::new();
    assert!(simulator.try_run(&scene, crate::sim::engine::RunLength::Whole, &progress).is_err());
    assert!(simulator.last_run().events.len() <= 1);
    // The simulator is none the worse for it.
    assert_eq!(simulator.run(&scene).digest(), simulate(&scene).digest());
}
