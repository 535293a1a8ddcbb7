//! A ball at the slate's edge, against closed forms and a solution in tiny steps that shares no code with the engine's.

use glam::{DVec2, DVec3};

use super::breach;
use crate::sim::engine::simulate;
use crate::sim::math::random::Random;
use crate::sim::math::{heading, spaced};
use crate::sim::model::{Ball, BallState, MotionState, Preset, Scene, Solver};
use crate::sim::run::{EventKind, Run};

fn table(preset: &str) -> Scene {
    let mut scene = Scene::new(Preset::open(preset).unwrap());
    scene.set("pocket.drop", true).unwrap();
    scene
}

/// A ball with `roll` times the spin of rolling.
fn with_ball(mut scene: Scene, place: DVec2, velocity: DVec2, roll: f64) -> Scene {
    let spin = (roll * velocity.perp() / scene.params.ball.radius).extend(0.0);
    scene.balls.push(Ball {
        velocity: velocity.extend(0.0),
        spin,
        ..Ball::resting(scene.balls.len().to_string(), place)
    });
    scene
}

/// A ball that is a hair short of the edge of the left side pocket, which is wide enough for it to touch no jaw.
fn at_the_edge(velocity: DVec2, roll: f64) -> (Scene, f64) {
    let mut scene = table("pool-9ft");
    scene.set("pocket.side.mouth", 0.25).unwrap();
    let edge = scene.params.half_size().y + scene.params.pocket.side.shelf;
    (with_ball(scene, DVec2::new(0.0, edge - 1e-8), velocity, roll), edge)
}

fn kinds(run: &Run) -> Vec<EventKind> {
    run.events.iter().map(|event| event.kind).filter(|kind| !kind.is_transition()).collect()
}

/// The edge as a stiff, damped spring with friction that grows smoothly from no slip, in steps of 0.2 µs.
fn in_tiny_steps(scene: &Scene, edge: f64, duration: f64) -> BallState {
    const STEP: f64 = 2e-7;
    const STIFFNESS: f64 = 1e9;
    const CREEP: f64 = 1e-4;
    let radius = scene.params.ball.radius;
    let gravity = scene.params.gravity;
    let mut ball = scene.balls[0].state(radius);
    ball.position.z -= gravity / STIFFNESS;
    for _ in 0..(duration / STEP).round() as usize {
        let (normal, distance) =
            DVec3::new(0.0, (ball.position.y - edge).max(0.0), ball.position.z).normalize_and_length();
        let damping = STIFFNESS.sqrt() * ball.velocity.dot(normal);
        let push = if distance < radius { (STIFFNESS * (radius - distance) - damping).max(0.0) } else { 0.0 };
        let contact = ball.velocity - radius * ball.spin.cross(normal);
        let slip = contact - normal * contact.dot(normal);
        let friction = -scene.params.cloth.slide_friction * push * slip / (slip.length() + CREEP);
        ball.velocity += STEP * (push * normal + friction - gravity * DVec3::Z);
        ball.spin -= STEP * 2.5 * normal.cross(friction) / radius;
        ball.position += STEP * ball.velocity;
    }
    ball
}

#[test]
fn a_tipping_ball_follows_a_solution_in_tiny_steps() {
    for (velocity, roll) in
        [([0.0, 0.1], 1.0), ([0.0, 0.3], 1.0), ([0.15, 0.25], 0.0), ([0.0, 0.4], -1.0), ([0.1, 0.7], 1.0)]
    {
        let (scene, edge) = at_the_edge(velocity.into(), roll);
        let run = simulate(&scene);
        assert_eq!(kinds(&run), [EventKind::Edge, EventKind::Pocket]);
        let (ours, _) = run.state_at(0, run.duration - 1e-9);
        let theirs = in_tiny_steps(&scene, edge, run.duration);
        // A hundredth of the fall, and of the speed that the fall gives.
        let is_near = ours.position.distance(theirs.position) < 3e-4 && ours.velocity.distance(theirs.velocity) < 7e-3;
        assert!(is_near && ours.position.z < 0.9 * scene.params.ball.radius, "{velocity:?}: {ours:?} {theirs:?}");
    }
}

#[test]
fn a_ball_that_grips_leaves_the_edge_at_the_textbook_angle() {
    const SPEED: f64 = 0.2;
    let (mut scene, _) = at_the_edge(SPEED * DVec2::Y, 1.0);
    scene.set("cloth.slide_friction", 2.0).unwrap();
    let run = simulate(&scene);
    let radius = scene.params.ball.radius;
    // Energy gives v² = u² + 10/7 g R (1 − cos θ), and the push ends at v² = g R cos θ. The ball slips a little before.
    let cosine = (10.0 + 7.0 * SPEED * SPEED / (scene.params.gravity * radius)) / 17.0;
    let flight = run.segments.iter().find(|segment| segment.state() == MotionState::Airborne && !segment.motion.held);
    let found = flight.unwrap().motion.start.position.z / radius;
    // The last step covers 0.03 of the cosine.
    assert!((found - cosine).abs() < 0.04, "{found} {cosine}");
}

#[test]
fn a_fast_ball_flies_level_into_the_back_and_is_turned_down() {
    let scene = with_ball(table("pool-9ft"), DVec2::new(0.0, 0.5), 6.0 * DVec2::Y, 1.0);
    let run = simulate(&scene);
    let [edge, back] =
        [EventKind::Edge, EventKind::Back].map(|kind| run.events.iter().find(|event| event.kind == kind).unwrap());
    let across = run.across(back, 0);
    let fall = 0.5 * scene.params.gravity * (back.t - edge.t) * (back.t - edge.t);
    assert!((scene.params.ball.radius - across.before.position.z - fall).abs() < 1e-12);
    assert!(across.after.velocity.z < across.before.velocity.z && kinds(&run).last() == Some(&EventKind::Pocket));
}

#[test]
fn draw_brings_a_ball_back_from_just_beyond_the_edge() {
    let (scene, edge) = at_the_edge(0.08 * DVec2::Y, -30.0);
    let run = simulate(&scene);
    assert_eq!(breach(&scene, &run), None);
    assert!(kinds(&run)[0] == EventKind::Edge && run.place_at(0, 0.04).y > edge + 1e-3);
    assert!(run.state_at(0, 1.0).1 == MotionState::Rolling && run.place_at(0, 1.0).y < edge - 0.3);
}

#[test]
fn pace_does_not_help_a_snooker_ball_along_the_rail() {
    let scene = table("snooker-measured");
    let start = scene.params.room() - DVec2::new(0.5, 0.0);
    let drops = |speed: f64| {
        let is_potted = |gap: &f64| {
            let run = simulate(&with_ball(scene.clone(), start - DVec2::Y * *gap, speed * DVec2::X, 1.0));
            run.events.iter().any(|event| event.pocket() == Some(0) && event.t < 0.5 + 0.6 / speed)
        };
        spaced(2e-4, 0.02, 100).filter(is_potted).count()
    };
    let [slow, faster @ ..] = [0.6, 1.0, 2.0, 4.0, 8.0].map(drops);
    assert!(faster.iter().all(|&fast| fast < slow), "{slow} {faster:?}");
}

#[test]
fn balls_that_crowd_into_a_pocket_break_no_invariant() {
    let count = std::env::var("CUSHIONLAB_CASES").map_or(600, |count| count.parse().unwrap());
    for case in 0..count {
        let mut random = Random::new(case, 0);
        let mut scene = table(["pool-measured", "snooker-measured", "pool-7ft"][random.below(3)]);
        scene.params.solver = if random.chance(0.2) { Solver::Fixed } else { Solver::Event };
        let gate = scene.boundary().pockets[random.below(2)].gate;
        for _ in 0..1 + random.below(3) {
            let direction = heading(random.between(-50.0, 50.0)).rotate(gate.normal());
            let aim = heading(random.between(-12.0, 12.0)).rotate(-direction);
            let speed = [0.0, 0.25, 0.6, 2.0, 7.0][random.below(5)] * random.between(0.5, 1.0);
            let place = gate.centre + direction * random.between(0.001, 0.2);
            let more = with_ball(scene.clone(), place, speed * aim, random.between(-1.5, 1.5));
            if more.validate().is_ok() {
                scene = more;
            }
        }
        assert_eq!(breach(&scene, &simulate(&scene)), None, "case {case}");
    }
}
