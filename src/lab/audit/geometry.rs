//! What a log's hard contacts show of its sizes, before anything is known of its table.

use std::ops::Range;

use glam::DVec2;

use super::cloth::is_airborne;
use super::interval::{self, BallStep, meeting_time};
use super::log::Log;
use super::noise::LogNoise;
use crate::progress::Progress;
use crate::sim::math::stats;
use crate::sim::model::Rail;
use crate::track::Sample;
use crate::track::turns::RailTurn;

/// A rail is at this quantile of the turns at it, since those furthest out may be in a pocket or sunk into the rail.
pub const RAIL_QUANTILE: f64 = 0.3;

pub struct GeometrySamples {
    /// For each turn of a lone ball, the rail that it would have met and how far out the turn was, m.
    pub turns: Vec<(Rail, f64)>,
    /// The last frame before each of those turns.
    pub arrivals: Vec<Arrival>,
    pub meetings: Vec<Meeting>,
}

/// A ball on its way to a rail.
pub struct Arrival {
    pub rail: Rail,
    /// How far out it is, m.
    pub reach: f64,
    /// How much further it would go in a frame, m.
    pub travel: f64,
}

/// Two balls that turned each other.
pub struct Meeting {
    /// Between their centres, m.
    pub distance: f64,
    /// How far they closed in a frame, and so may have sunk into each other first, m.
    pub travel: f64,
}

/// Where balls are while they are surely on the table. A ball that is parked after a leap is not, and nor is one that
/// ends up further away than any table reaches, from its last turn on.
pub fn places_in_play(log: &Log) -> impl Iterator<Item = DVec2> {
    /// Beyond the half length of a snooker table, even if measured from a wrong centre, m.
    const MAX_REACH: f64 = 2.6;
    /// A move this much longer than a ball's velocities allow is a leap, m.
    const MIN_LEAP: f64 = 0.05;
    /// The cosine of the most that a ball turns by on its way off the table.
    const MIN_ALIGNMENT: f64 = 0.95;
    let follows = |from: &Sample, to: &Sample| {
        let speed = from.planar_velocity().length().max(to.planar_velocity().length());
        from.position.distance(to.position) < MIN_LEAP + 2.0 * speed * (to.t - from.t)
    };
    let in_play = |(index, run): (usize, &'_ [Sample])| {
        let [first, last] = [run[0], run[run.len() - 1]];
        let is_far = |sample: &Sample| sample.position.abs().max_element() > MAX_REACH;
        let is_parked = run.iter().all(|sample| sample.position == first.position) && (index > 0 || is_far(&first));
        let away = (last.position - first.position).normalize_or_zero();
        let heading = run.iter().rev().find_map(|sample| sample.planar_velocity().try_normalize()).unwrap_or(away);
        let is_leaving = |sample: &Sample| {
            sample.planar_velocity().try_normalize().is_none_or(|own| own.dot(heading) > MIN_ALIGNMENT)
        };
        let leaving = if is_far(&last) { run.iter().rev().take_while(|sample| is_leaving(sample)).count() } else { 0 };
        if is_parked { 0 } else { run.len() - leaving }
    };
    let runs = log.balls.iter().flat_map(move |ball_track| ball_track.samples.chunk_by(follows).enumerate());
    runs.flat_map(move |(index, run)| &run[..in_play((index, run))]).map(|sample| sample.position)
}

impl GeometrySamples {
    /// The ball's `radius` need only be rough.
    pub fn of(log: &Log, noise: &LogNoise, radius: f64) -> Self {
        let mut turns = Vec::new();
        let mut arrivals = Vec::new();
        let mut meetings = Vec::new();
        interval::for_each(log, &Progress::new(), |interval| {
            let hard: Vec<&BallStep<'_>> =
                interval.steps.iter().filter(|step| is_hard_contact(step, log, noise)).collect();
            match hard[..] {
                [step] if interval.steps.iter().all(|other| is_apart(step, other, radius)) => {
                    let Some((rail, reach)) = turn(step, noise) else { return };
                    turns.push((rail, reach));
                    let reach = rail.outward().dot(step.from.position);
                    let travel = rail.outward().dot(step.from.planar_velocity()) * step.duration();
                    arrivals.push(Arrival { rail, reach, travel });
                }
                [first, second] => meetings.extend(meeting(first, second, &interval.steps)),
                _ => {}
            }
        })
        .expect("nothing can cancel it");
        Self { turns, arrivals, meetings }
    }
}

/// Whether a step surely holds a contact on the cloth: its change of velocity is twice the cloth's most, or sudden.
fn is_hard_contact(step: &BallStep<'_>, log: &Log, noise: &LogNoise) -> bool {
    /// A smaller change of velocity is too faint to measure the table by, however sudden, m/s.
    const MIN_SUDDEN_CHANGE: f64 = 0.05;
    /// A sudden change is this many times those in the steps beside it, which are the cloth's.
    const SUDDEN_FACTOR: f64 = 4.0;
    let change = step.change().length();
    let error = 2.0 * noise.velocity(step.speed());
    let beside = step.neighbouring_changes().into_iter().flatten().map(DVec2::length).fold(0.0, f64::max);
    let is_large = change > 2.0 * log.max_cloth_change(step.duration(), step.speed()) + error;
    let is_sudden = change > MIN_SUDDEN_CHANGE + SUDDEN_FACTOR * beside + error;
    (is_large || is_sudden) && !step.is_blurred() && !is_airborne(&step.from.state())
}

/// Where the table's centre is, for a log that is measured from a `corner`, and so was centred by a guess at its size.
pub fn centre_from(corner: DVec2, log: &Log, noise: &LogNoise, radius: f64) -> DVec2 {
    /// A ball may go this far beyond a rail, into a pocket, m.
    const POCKET_DEPTH: f64 = 0.12;
    /// A turn at the corner's own rail is within this share of the furthest that any ball goes.
    const MAX_NEAR_SHARE: f64 = 0.2;
    /// The far rail is taken to be at least this share of the furthest that any ball goes.
    const MIN_FAR_SHARE: f64 = 0.7;
    /// A ball that goes further than this many of the guessed half sizes is taken to have left the table.
    const MAX_HALF_SIZES: f64 = 3.0;
    let GeometrySamples { turns, .. } = GeometrySamples::of(log, noise, radius);
    let places = || places_in_play(log);
    let inwards = -corner.signum();
    // The extent and the turns are distances from the corner.
    let extent = places().map(|place| (place - corner) * inwards).fold(DVec2::ZERO, DVec2::max);
    let turns_along = |axis: usize, sense: f64| {
        let faces = move |(rail, _): &&(Rail, f64)| rail.outward()[axis] * inwards[axis] == sense;
        turns.iter().filter(faces).map(move |(_, reach)| corner[axis].abs() + sense * reach)
    };
    let length = |axis: usize| {
        let near = stats::quantile(turns_along(axis, -1.0).filter(|turn| *turn < MAX_NEAR_SHARE * extent[axis]), 0.5);
        let furthest = turns_along(axis, 1.0)
            .fold(MIN_FAR_SHARE * extent[axis].min(MAX_HALF_SIZES * corner[axis].abs()), f64::max);
        let far = stats::quantile(turns_along(axis, 1.0).filter(|turn| *turn > furthest - POCKET_DEPTH), RAIL_QUANTILE);
        let far = far.or_else(|| furthest_turn(log, corner, DVec2::AXES[axis] * inwards, extent[axis]))?;
        Some(far + near.unwrap_or(radius))
    };
    // A rail that no ball has met is at least as far off as any has gone, but for those that went into a pocket.
    let min_size = |axis: usize, other_size: f64| {
        let pocket_spacing = if axis == 1 { 0.5 * other_size } else { other_size };
        let is_between_pockets =
            |place: &DVec2| (place[1 - axis] + POCKET_DEPTH).rem_euclid(pocket_spacing) > 2.0 * POCKET_DEPTH;
        let between_pockets = places().map(|place| (place - corner) * inwards).filter(is_between_pockets);
        between_pockets.map(|place| place[axis] + radius).fold(extent[axis] - POCKET_DEPTH, f64::max)
    };
    let size = match [length(0), length(1)] {
        [Some(length), Some(width)] => DVec2::new(length, width),
        [Some(length), None] => DVec2::new(length, (0.5 * length).max(min_size(1, length))),
        [None, Some(width)] => DVec2::new((2.0 * width).max(min_size(0, width)), width),
        [None, None] => 2.0 * corner.abs(),
    };
    corner + 0.5 * size * inwards
}

/// How far `outward` from a corner a ball turned sharply back, if none went further. Only a rail can have done that.
fn furthest_turn(log: &Log, corner: DVec2, outward: DVec2, extent: f64) -> Option<f64> {
    /// A slower ball may be turned back by its own spin, m/s.
    const MIN_SPEED: f64 = 0.15;
    /// How far short of the furthest position the turn may be, for rounding, m.
    const TOLERANCE: f64 = 0.001;
    log.steps().find_map(|[from, to]| {
        let turn = RailTurn::between(from, to, outward);
        let reach = outward.dot(from.position - corner) + turn.speed_before * turn.time.clamp(0.0, to.t - from.t);
        let rebounds = turn.speed_before > MIN_SPEED && turn.speed_after < 0.0;
        (rebounds && reach > extent - TOLERANCE).then_some(reach)
    })
}

/// Whether another ball is too far off to have turned one.
fn is_apart(step: &BallStep<'_>, other: &BallStep<'_>, radius: f64) -> bool {
    /// Balls touch at two radii. The third allows for the radius being only rough.
    const MIN_SEPARATION_RADII: f64 = 3.0;
    let range = MIN_SEPARATION_RADII * radius + step.max_travel() + other.max_travel();
    other.ball == step.ball || other.from.position.distance(step.from.position) > range
}

/// The rail that a ball would have turned at, and how far out that is.
fn turn(step: &BallStep<'_>, noise: &LogNoise) -> Option<(Rail, f64)> {
    /// The cosine of the angle between a rail's normal and its push, which friction tilts.
    const MIN_ALIGNMENT: f64 = 0.9;
    /// A slower approach places the rail too poorly, m/s.
    const MIN_APPROACH_SPEED: f64 = 0.02;
    /// A livelier rebound is a fault, and no guide to the table.
    const MAX_RESTITUTION: f64 = 2.0;
    /// When the turn may be, in steps. An engine with a fixed step acts a little early or late.
    const TURN_STEPS: Range<f64> = -0.5..1.5;
    let push = step.change().normalize();
    let rail = *Rail::ALL.iter().find(|rail| rail.outward().dot(push) < -MIN_ALIGNMENT)?;
    let turn = RailTurn::between(step.from, step.to, rail.outward());
    let approaches = turn.speed_before > MIN_APPROACH_SPEED + noise.velocity(0.0);
    let rebounds = (-MAX_RESTITUTION * turn.speed_before..0.0).contains(&turn.speed_after);
    let is_in_time = TURN_STEPS.contains(&(turn.time / step.duration()));
    let reach = rail.outward().dot(step.from.position) + turn.speed_before * turn.time;
    (approaches && rebounds && is_in_time).then_some((rail, reach))
}

/// `None` unless two balls met each other, and not through some of the `others`.
fn meeting(first: &BallStep<'_>, second: &BallStep<'_>, others: &[BallStep<'_>]) -> Option<Meeting> {
    /// The cosine of the angle between the line of centres and each ball's push, which friction tilts.
    const MIN_ALIGNMENT: f64 = 0.95;
    /// Balls that are further apart were turned by different things, m.
    const MAX_DIAMETER: f64 = 0.3;
    /// A frame shows the meeting itself if the balls are within this of its distance, m.
    const SEEN_WITHIN: f64 = 0.002;
    let time =
        meeting_time([first, second].map(|step| [step.from.state(), step.to.state()]).into_iter(), first.duration());
    let [from, to] = [first, second].map(|step| step.from.position + step.from.planar_velocity() * time);
    let (line, distance) = (to - from).normalize_and_length();
    let is_pushed_apart =
        first.change().normalize().dot(line) < -MIN_ALIGNMENT && second.change().normalize().dot(line) > MIN_ALIGNMENT;
    let is_between = |other: &BallStep<'_>| {
        ![first.ball, second.ball].contains(&other.ball)
            && other.from.position.distance(from.midpoint(to)) < 0.5 * distance
    };
    let closing = (first.from.planar_velocity() - second.from.planar_velocity()).dot(line);
    // Balls that are never logged this close were turned within a finer step than the log's, and so hardly sank.
    let is_seen_so_close = [(first.from, second.from), (first.to, second.to)]
        .iter()
        .any(|(one, other)| one.position.distance(other.position) < distance + SEEN_WITHIN);
    let travel = if is_seen_so_close { closing * first.duration() } else { 0.0 };
    (is_pushed_apart && distance < MAX_DIAMETER && !others.iter().any(is_between))
        .then_some(Meeting { distance, travel })
}
