//! The springs against the two-body law, and against themselves in far shorter steps.

use glam::DVec2;

use super::*;
use crate::sim::engine::World;
use crate::sim::math::random::Random;
use crate::sim::math::{heading, stats};
use crate::sim::model::{Ball, Preset, Rack, RackShape, Scene};

/// The balls that are linked to a scene's first by gaps below `reach`.
fn group_of(scene: &Scene, reach: f64) -> ContactGroup {
    let mut world = World::default();
    world.load(scene);
    world.next_time();
    let mut group = ContactGroup::default();
    group.gather(&world, 0, reach, |_| true);
    group
}

#[test]
fn the_springs_agree_with_the_two_body_law() {
    let mut random = Random::new(3, 0);
    let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
    let radius = scene.params.ball.radius;
    scene.balls = vec![Ball::resting("a", DVec2::ZERO), Ball::resting("b", 2.0 * radius * DVec2::X)];
    for _ in 0..500 {
        let speed = random.between(0.2, 10.0);
        scene.params.ball.restitution = random.between(0.5, 1.0);
        scene.balls[0].velocity = (heading(random.between(-60.0, 60.0)) * speed).extend(0.0);
        scene.balls[0].spin = DVec3::from([(); 3].map(|()| random.between(-1.0, 1.0))) * speed / radius;
        let group = group_of(&scene, 1e-9);
        let mut cluster = Cluster::default();
        cluster.resolve(&group, &scene.params, &CancelToken::default()).unwrap();

        let link = &group.links[0];
        let states = group.states(link);
        let bodies = group.bodies(link);
        let exact = ball_ball::collide(states, bodies, link.normal, &scene.params).apply(states, bodies, link.normal);
        for (ball, exact) in exact.iter().enumerate() {
            let found = bodies[ball].pushed(states[ball], cluster.impulse_on(ball), cluster.spin_impulse_on(ball));
            let error = found.velocity.distance(exact.velocity).max(radius * found.spin.distance(exact.spin));
            assert!(error < 1e-3 * speed, "{found:?} against {exact:?}");
        }
    }
}

/// The worst error in any ball's velocity or surface speed as a rack is broken, over the striking speed.
fn error_in_a_break(random: &mut Random, seed: u64) -> f64 {
    const FINER: f64 = 32.0;
    let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
    let radius = scene.params.ball.radius;
    let speed = random.between(4.0, 11.0);
    scene.balls =
        Rack { shape: RackShape::Fifteen, gap: random.between(0.0, 2e-4), seed }.balls(&scene.params).unwrap();
    let place = scene.balls[0].place - heading(random.between(-15.0, 15.0)) * 2.0 * radius;
    let velocity = (heading(random.between(-10.0, 10.0)) * speed).extend(0.0);
    scene.balls.push(Ball { velocity, ..Ball::resting("cue", place) });
    let group = group_of(&scene, 1e-3);

    let mut usual = Cluster::default();
    usual.resolve(&group, &scene.params, &CancelToken::default()).unwrap();
    let mut fine = Cluster::default();
    let step = fine.prepare(&group, scene.params.ball.restitution, 0.0).min_step / FINER;
    let bound = group.impulse_bound(0.0);
    while fine.step(&group, &scene.params, step, FixedPointGrid::up_to(bound)) > MIN_IMPULSE_SHARE * bound {}
    let apart = |(a, b): (&SpringNode, &SpringNode)| a.velocity.distance(b.velocity).max(a.surface.distance(b.surface));
    usual.nodes.iter().zip(&fine.nodes).map(apart).fold(0.0, f64::max) / speed
}

#[test]
fn a_break_is_as_near_its_converged_result_as_the_docs_say() {
    let mut random = Random::new(4, 0);
    let errors: Vec<f64> = (0..200).map(|seed| error_in_a_break(&mut random, seed)).collect();
    let [median, ninetieth, worst] =
        [0.5, 0.9, 1.0].map(|share| stats::quantile(errors.iter().copied(), share).unwrap());
    println!("median {median:e}, 90th percentile {ninetieth:e}, worst {worst:e}");
    assert!(median < 0.008 && ninetieth < 0.015 && worst < 0.09);
}
