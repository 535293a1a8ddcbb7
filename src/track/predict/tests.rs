//! Predictions of simulated shots, whose future is known.

use glam::DVec2;

use super::*;
use crate::model::{Preset, Strike};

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
        aim_deg: crate::math::degrees_of(at - scene.balls[0].place),
        side: random.between(-0.35, 0.35),
        top: random.between(-0.2, 0.3),
        time: 0.1,
        ..Strike::default()
    });
    play(scene)
}

/// At 50 Hz, with a millimetre of noise.
fn film(shot: &Shot, frames: std::ops::RangeInclusive<u32>, random: &mut Random) -> Track {
    let mut track = shot.sampled_at("1".into(), frames.map(|frame| f64::from(frame) / 50.0));
    for sample in track.balls.iter_mut().flat_map(|trail| &mut trail.samples) {
        sample.position += 0.001 * DVec2::new(random.normal(), random.normal());
    }
    track
}

/// The median, over some shots, of the worst ball's miss a second after the track's end.
fn typical_miss(frames: std::ops::RangeInclusive<u32>) -> f64 {
    let mut random = Random::new(3, 0);
    let miss = |_| {
        let shot = shot(&mut random);
        let found = predict(&film(&shot, frames.clone(), &mut random), &table(), &Progress::new()).unwrap();
        assert!(found.shot.run.alarms.is_empty() && found.shot.scene.ball_ids().eq(shot.scene.ball_ids()));
        let of_ball = |ball| found.shot.run.place_at(ball, 1.0).distance(shot.run.place_at(ball, found.start + 1.0));
        (0..3).map(of_ball).fold(0.0, f64::max)
    };
    stats::quantile((0..9).map(miss), 0.5).unwrap()
}

// The velocity between the last two frames alone is out by 7 cm in a second, before any spin is missed.
#[test]
fn two_seconds_give_the_next_to_a_centimetre() {
    let miss = typical_miss(0..=100);
    assert!(miss < 0.01, "{miss}");
}

#[test]
fn a_track_may_start_while_the_balls_are_moving() {
    let miss = typical_miss(50..=150);
    assert!(miss < 0.01, "{miss}");
}

#[test]
fn the_fan_covers_a_table_that_strays_as_real_ones_do() {
    let mut random = Random::new(4, 0);
    let mut within = [0, 0];
    let shots = 40;
    for seed in 0..shots {
        let Shot { scene, .. } = shot(&mut random);
        let mut kicks = Kicks { source: Chance(Random::new(5, seed)), radius: scene.params.ball.radius };
        let real = Shot { run: Simulator::new().disturbed(&scene, 60.0, &mut kicks).clone(), scene };
        let found = predict(&film(&real, 0..=100, &mut random), &table(), &Progress::new()).unwrap();
        let miss = found.shot.run.place_at(0, 2.0).distance(real.run.place_at(0, 4.0));
        for (count, share) in within.iter_mut().zip([0.5, 0.9]) {
            *count += u32::from(miss <= found.spread(0, 2.0, share));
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
