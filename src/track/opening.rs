//! The scene that a measured shot starts from: its layout, and a first guess at its stroke.

use glam::DVec2;

use super::movement::{MOVED, after_setting_off, first_wait};
use super::{BallTrack, Track};
use crate::error::{Error, Result};
use crate::sim::math::{brief, degrees_of};
use crate::sim::model::{Ball, Body, Scene, Strike};
use crate::sim::physics::cue;

/// The ball that is named, or else the one that sets off first. If none gets far, it is the one that ends farthest.
pub fn cue_ball(track: &Track) -> Result<usize> {
    if let Some(id) = &track.known_stroke.ball {
        return track.ball_index(id);
    }
    let sets_off = |trail: &BallTrack| after_setting_off(trail).first().map_or(f64::INFINITY, |sample| sample.t);
    let travel = |trail: &BallTrack| trail.start().distance(trail.at(f64::INFINITY));
    let first = track
        .balls
        .iter()
        .enumerate()
        .min_by(|(_, a), (_, b)| sets_off(a).total_cmp(&sets_off(b)).then_with(|| travel(b).total_cmp(&travel(a))));
    Ok(first.map_or(0, |(ball, _)| ball))
}

/// The track's opening layout on `table`'s constants, with a stroke estimated from the first samples.
pub fn opening_scene(track: &Track, table: &Scene) -> Result<Scene> {
    let mut scene = layout(track, table, track.balls.iter().map(|trail| first_wait(trail).place))?;
    let ball = cue_ball(track).map_err(|error| error.at(track.label()))?;
    let estimate = estimate_stroke(track, ball, &scene);
    scene.strike = Some(track.known_stroke.imposed_on(estimate, scene.params.cue.miscue_limit));
    scene.validate().map_err(|error| Error::invalid(track.label(), error.to_string()))?;
    Ok(scene)
}

/// The track's balls at rest at some places, on `table`'s constants.
pub fn layout(track: &Track, table: &Scene, places: impl Iterator<Item = DVec2>) -> Result<Scene> {
    let mut scene =
        Scene { name: format!("Shot {}", track.id), params: table.params, ..Scene::new((*table.preset).clone()) };
    scene.balls = track.ball_ids().zip(places).map(|(id, place)| Ball::resting(id, place)).collect();
    read_as_touching(&mut scene);
    scene.validate().map_err(|error| {
        let length = brief(scene.params.table.length, 4);
        let width = brief(scene.params.table.width, 4);
        let message =
            format!("does not fit a {length} by {width} m table; mend its track or choose its preset ({error})");
        Error::invalid(track.label(), message)
    })?;
    Ok(scene)
}

/// A camera can put a frozen ball a little inside a cushion or its neighbour. Such a start is read as touching.
pub fn read_as_touching(scene: &mut Scene) {
    /// Anything deeper is not noise, and is left for validation to report, m.
    const NOISE: f64 = 0.01;
    const ROUNDS: usize = 64;
    let radius = scene.params.ball.radius;
    let room = scene.params.half_size() - radius;
    let boundary = scene.boundary();
    let body = Body::new(&scene.params, None);
    let places = |scene: &Scene| scene.balls.iter().map(|ball| ball.place).collect::<Vec<_>>();
    for _ in 0..ROUNDS {
        let before = places(scene);
        for index in 0..scene.balls.len() {
            let (earlier, rest) = scene.balls.split_at_mut(index);
            let place = &mut rest[0].place;
            for other in earlier {
                let (direction, distance) = (*place - other.place).normalize_and_length();
                if (1e-9..NOISE).contains(&(2.0 * radius - distance)) {
                    *place += direction * (radius - distance / 2.0);
                    other.place -= direction * (radius - distance / 2.0);
                }
            }
            let mut inside = place.clamp(-room, room);
            if !boundary.pockets.is_empty() {
                // A ball may lie beyond the cushion lines, between the jaws.
                inside = *place;
                boundary
                    .near(place.extend(radius), &body, 0.0, |_, gap| inside -= gap.outward * gap.distance / gap.tilt.x);
            }
            if inside.distance(*place) < NOISE {
                *place = inside;
            }
        }
        if before == places(scene) {
            break;
        }
    }
}

/// Aim, speed and start time from the cue ball's first straight run. Spin cannot be seen, so the hit is taken as plain.
fn estimate_stroke(track: &Track, ball: usize, scene: &Scene) -> Strike {
    /// Long enough to average the noise, short enough that the ball has barely curved, s.
    const WINDOW: f64 = 0.13;
    /// A sample this far off the first line comes after a contact, m.
    const ASTRAY: f64 = 0.006;
    let start = scene.balls[ball].place;
    let samples = &track.balls[ball].samples;
    // A stroke so soft that the ball never gets clear is read from wherever it has moved at all.
    let has_moved = samples.iter().position(|sample| sample.position.distance(start) > MOVED);
    let samples = match after_setting_off(&track.balls[ball]) {
        [] => &samples[has_moved.unwrap_or(samples.len())..],
        moving => moving,
    };
    let mut strike = Strike { ball, speed: 1.0, top: 0.2, ..Strike::default() };
    strike.place_tip(strike.tip(), scene.params.cue.miscue_limit);
    let Some(first) = samples.first() else { return Strike { speed: 0.0, ..strike } };
    let others = track.balls.iter().enumerate().filter(|(other, _)| *other != ball);
    let contact = others
        .filter_map(|(_, trail)| after_setting_off(trail).first())
        .map(|sample| sample.t)
        .fold(f64::INFINITY, f64::min);
    let mut last = first;
    for sample in samples[1..].iter().take_while(|sample| sample.t < contact) {
        let (line, reached) = (sample.position - start).normalize_and_length();
        let bends = line.perp_dot(last.position - start).abs() > ASTRAY || reached <= last.position.distance(start);
        if bends || (sample.t > first.t + WINDOW && last.t > first.t) {
            break;
        }
        last = sample;
    }
    let lead = first.position.distance(start);
    let speed = if last.t > first.t {
        last.position.distance(first.position) / (last.t - first.t)
    } else {
        lead / first.t.max(0.01)
    };
    // That is the mean over the window, part of which friction has already taken.
    let speed = speed
        + scene.params.cloth.slide_friction
            * scene.params.gravity
            * (0.5 * (last.t - first.t) + lead / speed).min(WINDOW);
    let per_cue_speed = cue::strike(&strike, scene.params.ball.mass, &scene.params).after.velocity.length();
    Strike {
        speed: (speed / per_cue_speed).min(20.0),
        aim_deg: degrees_of(last.position - start),
        time: (first.t - lead / speed).max(0.0),
        ..strike
    }
}
