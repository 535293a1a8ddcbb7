//! The scene that a measured shot starts from: its layout, and a first guess at its stroke.

use glam::{DVec2, DVec3};

use super::movement::{MIN_DISPLACEMENT, after_setting_off, departure, first_wait};
use super::{BallTrack, Track, mid_shot};
use crate::error::{Error, Result};
use crate::sim::math::{brief, degrees_of};
use crate::sim::model::{Ball, Body, Scene, Strike};
use crate::sim::physics::cue;

/// The struck ball: the one named, or else the first to set off. If none gets far, it is the one that ends farthest.
pub fn cue_ball(track: &Track) -> Result<usize> {
    if let Some(id) = &track.known_stroke.ball {
        return track.ball_index(id);
    }
    let sets_off = |ball_track: &BallTrack| departure(ball_track).unwrap_or(f64::INFINITY);
    let travel = |ball_track: &BallTrack| ball_track.start().distance(ball_track.at(f64::INFINITY));
    let first = track
        .balls
        .iter()
        .enumerate()
        .min_by(|(_, a), (_, b)| sets_off(a).total_cmp(&sets_off(b)).then_with(|| travel(b).total_cmp(&travel(a))));
    Ok(first.map_or(0, |(ball, _)| ball))
}

/// The track's opening layout on `table`'s constants, with a stroke estimated from the first samples.
pub fn opening_scene(track: &Track, table: &Scene) -> Result<Scene> {
    let mut scene = layout(track, table, track.balls.iter().map(|ball_track| first_wait(ball_track).place))?;
    let ball = cue_ball(track).map_err(|error| error.at(track.label()))?;
    let radius = scene.params.ball.radius;
    for (other, velocity) in mid_shot::already_moving(track, ball, radius) {
        scene.balls[other].velocity = velocity.extend(0.0);
        scene.balls[other].spin = velocity.perp().extend(0.0) / radius;
    }
    let mut strike = track.known_stroke.imposed_on(estimate_stroke(track, ball, &scene), scene.params.cue.miscue_limit);
    if starts_in_mid_shot(&scene) {
        strike.time = 0.0;
    }
    scene.strike = Some(strike);
    scene.validate().map_err(|error| Error::invalid(track.label(), error.to_string()))?;
    Ok(scene)
}

/// Whether other balls than the struck one are moving at the start. The stroke must then be at time zero.
pub fn starts_in_mid_shot(scene: &Scene) -> bool {
    scene.balls.iter().any(|ball| ball.velocity != DVec3::ZERO)
}

/// The track's balls at rest at some places, on `table`'s constants.
pub fn layout(track: &Track, table: &Scene, places: impl Iterator<Item = DVec2>) -> Result<Scene> {
    let mut scene =
        Scene { name: format!("Shot {}", track.id), params: table.params, ..Scene::new((*table.preset).clone()) };
    scene.balls = track.ball_ids().zip(places).map(|(id, place)| Ball::resting(id, place)).collect();
    resolve_small_overlaps(&mut scene);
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
pub fn resolve_small_overlaps(scene: &mut Scene) {
    /// A deeper overlap is not noise, and is left for validation to report, m.
    const MAX_OVERLAP: f64 = 0.01;
    /// A shallower overlap is only rounding, m.
    const MIN_OVERLAP: f64 = 1e-9;
    /// Parting two balls can push one into a third, so it may take many passes.
    const MAX_PASSES: usize = 64;
    let radius = scene.params.ball.radius;
    let room = scene.params.half_size() - radius;
    let boundary = scene.boundary();
    let body = Body::new(&scene.params, None);
    let places = |scene: &Scene| scene.balls.iter().map(|ball| ball.place).collect::<Vec<_>>();
    for _ in 0..MAX_PASSES {
        let before = places(scene);
        for index in 0..scene.balls.len() {
            let (earlier, rest) = scene.balls.split_at_mut(index);
            let place = &mut rest[0].place;
            for other in earlier {
                let (direction, distance) = (*place - other.place).normalize_and_length();
                if (MIN_OVERLAP..MAX_OVERLAP).contains(&(2.0 * radius - distance)) {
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
            if inside.distance(*place) < MAX_OVERLAP {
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
    /// The first run is read over this long: enough to average the noise, while the ball has barely curved, s.
    const FIRST_RUN_DURATION: f64 = 0.13;
    /// A sample this far off the first line comes after a contact, m.
    const MAX_DEVIATION: f64 = 0.006;
    /// A lone sample is taken to be at least this long after the stroke, so that its speed is finite, s.
    const MIN_ELAPSED: f64 = 0.01;
    /// No real cue goes faster, m/s.
    const MAX_CUE_SPEED: f64 = 20.0;
    let start = scene.balls[ball].place;
    let samples = &track.balls[ball].samples;
    // A stroke so soft that the ball never gets clear is read from wherever it has moved at all.
    let has_moved = samples.iter().position(|sample| sample.position.distance(start) > MIN_DISPLACEMENT);
    let samples = match after_setting_off(&track.balls[ball]) {
        [] => &samples[has_moved.unwrap_or(samples.len())..],
        moving => moving,
    };
    let mut strike = Strike { ball, speed: 1.0, top: 0.2, ..Strike::default() };
    strike.place_tip(strike.tip(), scene.params.cue.miscue_limit);
    let Some(first) = samples.first() else { return Strike { speed: 0.0, ..strike } };
    let others = track.balls.iter().enumerate().filter(|(other, _)| *other != ball);
    let contact = others
        .filter(|(other, _)| scene.balls[*other].velocity == DVec3::ZERO)
        .filter_map(|(_, ball_track)| after_setting_off(ball_track).first())
        .map(|sample| sample.t)
        .fold(f64::INFINITY, f64::min);
    let per_cue_speed = cue::strike(&strike, scene.params.ball.mass, &scene.params).after.velocity.length();
    if let Some((velocity, time)) = launch_towards_the_first_hit(track, ball, scene).filter(|_| first.t > contact) {
        let speed = (velocity.length() / per_cue_speed).min(MAX_CUE_SPEED);
        return Strike { speed, aim_deg: degrees_of(velocity), time, ..strike };
    }
    let mut last = first;
    for sample in samples[1..].iter().take_while(|sample| sample.t < contact) {
        let (line, reached) = (sample.position - start).normalize_and_length();
        let bends = line.perp_dot(last.position - start).abs() > MAX_DEVIATION;
        let turns_back = reached <= last.position.distance(start);
        let is_long_enough = sample.t > first.t + FIRST_RUN_DURATION && last.t > first.t;
        if bends || turns_back || is_long_enough {
            break;
        }
        last = sample;
    }
    let lead = first.position.distance(start);
    let speed = if last.t > first.t {
        last.position.distance(first.position) / (last.t - first.t)
    } else {
        lead / first.t.max(MIN_ELAPSED)
    };
    // The speed so far is a mean over the window, so what friction had taken by then is added back.
    let speed = speed
        + scene.params.cloth.slide_friction
            * scene.params.gravity
            * (0.5 * (last.t - first.t) + lead / speed).min(FIRST_RUN_DURATION);
    Strike {
        speed: (speed / per_cue_speed).min(MAX_CUE_SPEED),
        aim_deg: degrees_of(last.position - start),
        time: (first.t - lead / speed).max(0.0),
        ..strike
    }
}

/// The velocity and the time of a stroke that was hidden, from the way that the first ball it hits goes off.
fn launch_towards_the_first_hit(track: &Track, ball: usize, scene: &Scene) -> Option<(DVec2, f64)> {
    /// A thinner cut says too little of the cue ball's speed.
    const MIN_COSINE: f64 = 0.25;
    let others = track.balls.iter().enumerate().filter(|(other, _)| *other != ball);
    let moving =
        others.filter_map(|(other, ball_track)| Some((other, after_setting_off(ball_track).first_chunk::<3>()?)));
    let (object, [first, _, third]) = moving.min_by(|a, b| a.1[0].t.total_cmp(&b.1[0].t))?;
    let place = scene.balls[object].place;
    let way = (third.position - place).try_normalize()?;
    let object_speed = first.position.distance(third.position) / (third.t - first.t);
    let (aim, distance) =
        (place - 2.0 * scene.params.ball.radius * way - scene.balls[ball].place).normalize_and_length();
    let arriving = object_speed / aim.dot(way).max(MIN_COSINE);
    // The ball is taken to slide for half of the way.
    let leaving = (arriving * arriving + scene.params.cloth.slide_friction * scene.params.gravity * distance).sqrt();
    let time = first.t - first.position.distance(place) / object_speed - 2.0 * distance / (arriving + leaving);
    time.is_finite().then(|| (aim * leaving, time.max(0.0)))
}
