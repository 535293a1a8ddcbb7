//! Predictions of simulated shots, whose future is known.

use crate::sim::math::stats;
use crate::sim::run::Shot;
use glam::DVec2;

use super::process_noise::ProcessNoise;
use super::*;
use crate::sim::engine::Simulator;
use crate::sim::math::random::Random;
use crate::sim::model::{Preset, Strike};

fn table() -> Scene {
    Scene::new(Preset::open("carom-match").unwrap())
}

/// A stroke at the second of three balls.
fn shot(random: &mut Random) -> Shot {
    let mut scene = table();
    for (id, x) in [("white", -0.9), ("yellow", 0.0), ("red", 0.9)] {
        scene.add_ball(id, [x + random.between(-0.3, 0.3), random.between(-0.6, 0.6)]).unwrap();
    }
    let at = scene.balls[1].place + DVec2::Y * random.between(-0.05, 0.05);
    scene.strike = Some(Strike {
        speed: random.between(1.8, 3.0),
        aim_deg: crate::sim::math::degrees_of(at - scene.balls[0].place),
        side: random.between(-0.35, 0.35),
        top: random.between(-0.2, 0.3),
        time: 0.1,
        ..Strike::default()
    });
    play(scene)
}

/// A shot's track at 50 Hz, with a millimetre of noise.
fn film(shot: &Shot, frames: std::ops::RangeInclusive<u32>, random: &mut Random) -> Track {
    let mut track = shot.sampled_at("1".into(), frames.map(|frame| f64::from(frame) / 50.0));
    for sample in track.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples) {
        sample.position += 0.001 * DVec2::new(random.normal(), random.normal());
    }
    track
}

/// The median, over some shots, of the worst ball's error a second after the track's end.
fn typical_error(frames: std::ops::RangeInclusive<u32>) -> f64 {
    let mut random = Random::new(3, 0);
    let error = |_| {
        let shot = shot(&mut random);
        let found = predict(&film(&shot, frames.clone(), &mut random), &table(), &Progress::new()).unwrap();
        assert!(found.shot.run.alarms.is_empty() && found.shot.scene.ball_ids().eq(shot.scene.ball_ids()));
        let of_ball = |ball| found.shot.run.place_at(ball, 1.0).distance(shot.run.place_at(ball, found.start + 1.0));
        (0..3).map(of_ball).fold(0.0, f64::max)
    };
    stats::quantile((0..9).map(error), 0.5).unwrap()
}

// The velocity between the last two frames alone is out by 7 cm in a second, before any spin is missed.
#[test]
fn two_seconds_give_the_next_to_a_centimetre() {
    let error = typical_error(0..=100);
    assert!(error < 0.01, "{error}");
}

#[test]
fn a_track_may_start_while_the_balls_are_moving() {
    let error = typical_error(50..=150);
    assert!(error < 0.01, "{error}");
}

#[test]
fn the_fan_covers_a_table_that_strays_as_real_ones_do() {
    let mut random = Random::new(4, 0);
    let mut within = [0, 0];
    let shots = 40;
    for seed in 0..shots {
        let Shot { scene, .. } = shot(&mut random);
        let mut process_noise = ProcessNoise { source: Random::new(5, seed), radius: scene.params.ball.radius };
        let real = Shot { run: Simulator::new().disturbed(&scene, 60.0, &mut process_noise).clone(), scene };
        let found = predict(&film(&real, 0..=100, &mut random), &table(), &Progress::new()).unwrap();
        let error = found.shot.run.place_at(0, 2.0).distance(real.run.place_at(0, 4.0));
        for (count, share) in within.iter_mut().zip([0.5, 0.9]) {
            *count += u32::from(error <= found.spread(0, 2.0, share));
        }
    }
    // Of 40, 20 ± 3.2 and 36 ± 1.9 are expected. These are two and a half deviations.
    assert!((12..=28).contains(&within[0]) && within[1] >= 31, "{within:?}");
}

#[test]
fn a_track_of_one_frame_or_of_nothing_but_rest_predicts_rest() {
    let mut random = Random::new(6, 0);
    let shot = shot(&mut random);
    for frames in [0..=0, 0..=4] {
        let found = predict(&film(&shot, frames, &mut random), &table(), &Progress::new()).unwrap();
        assert!((0..3).all(|ball| found.shot.run.place_at(ball, 9.0).distance(shot.scene.balls[ball].place) < 0.02));
    }
}

/// A cut at a corner pocket of a table that is not quite the one predicted with, filmed until about when it drops.
fn filmed_pot(random: &mut Random) -> Track {
    let mut scene = Scene::new(Preset::open("pool-measured").unwrap());
    let object = DVec2::new(random.between(0.3, 1.0), random.between(-0.3, 0.4));
    let line = (DVec2::new(1.27, 0.635) + 0.025 * DVec2::new(random.normal(), random.normal()) - object).normalize();
    let aim = crate::sim::math::heading(random.between(-40.0, 40.0)).rotate(line);
    scene.add_ball("cue", (object - 0.05715 * line - 0.2 * aim).into()).unwrap();
    scene.add_ball("1", object.into()).unwrap();
    let aim_deg = crate::sim::math::degrees_of(aim);
    scene.strike = Some(Strike { speed: random.between(0.8, 3.0), aim_deg, time: 0.1, ..Strike::default() });
    let shot = play(scene);
    let at_the_pocket = shot.run.events.iter().find(|event| event.pocket().is_some() || event.kind.is_rail());
    let end = at_the_pocket.map_or(1.0, |event| event.t) + random.between(-0.05, 0.1);
    film(&shot, 0..=(50.0 * end) as u32, random)
}

#[test]
fn at_a_pocket_the_fan_stays_on_the_table_and_the_spin_is_one_that_a_cue_gives() {
    let table = Scene::new(Preset::open("pool-9ft").unwrap());
    let mut tracks: Vec<Track> = (0..60).map(|seed| filmed_pot(&mut Random::new(7, seed))).collect();
    let lost = include_str!("../../../tests/data/pot-track.json");
    tracks.extend(crate::read_tracks(&lost.trim()[1..lost.trim().len() - 1], &crate::Reading::new()).unwrap().tracks);
    for track in tracks {
        let found = predict(&track, &table, &Progress::new()).unwrap();
        for ball in 0..found.shot.scene.balls.len() {
            // The table's diagonal is 2.84 m, and no stroke here gives a ball's surface over 4 m/s.
            assert!(found.spread(ball, found.duration(), 1.0) < 3.0);
            assert!(found.shot.scene.balls[ball].spin.length() * 0.028575 < 8.0);
        }
    }
}

#[test]
fn the_fan_covers_a_table_whose_constants_are_not_the_presets() {
    let table = Scene::new(Preset::open("carom").unwrap());
    let mut random = Random::new(8, 0);
    let is_covered = |_: &u32| {
        let mut scene = Scene { params: table.params, ..shot(&mut random).scene };
        scene.params.cloth.roll_friction *= random.between(0.8, 1.25);
        scene.params.cushion.mathavan.restitution -= random.between(0.0, 0.06);
        scene.params.cushion.mathavan.friction *= random.between(0.8, 1.25);
        let real = play(scene);
        let found = predict(&film(&real, 0..=60, &mut random), &table, &Progress::new()).unwrap();
        found.shot.run.place_at(0, 2.0).distance(real.run.place_at(0, 3.2)) <= found.spread(0, 2.0, 0.9)
    };
    let covered = (0..40).filter(is_covered).count();
    assert!(covered >= 30, "{covered}");
}
