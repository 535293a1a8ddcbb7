//! Racks are seeded, and legal by the rules of their games.

use glam::DVec2;

use crate::sim::model::{Ball, Preset, Rack, RackShape, Scene};

fn racked(shape: RackShape, gap: f64, seed: u64) -> Scene {
    let mut scene = Scene::new(Preset::open(if shape == RackShape::Snooker { "snooker" } else { "pool-9ft" }).unwrap());
    scene.balls = Rack { shape, gap, seed }.balls(&scene.params).unwrap();
    scene.validate().unwrap();
    scene
}

#[test]
fn a_seed_fixes_the_gaps_and_they_lie_between_zero_and_twice_the_mean() {
    for (&shape, (count, contacts)) in RackShape::ALL.iter().zip([(15, 30), (10, 18), (9, 16), (21, 30)]) {
        for (gap, seed) in [0.0, 2e-4, 0.005].into_iter().flat_map(|gap| (0..20).map(move |seed| (gap, seed))) {
            let Scene { balls, params, .. } = racked(shape, gap, seed);
            assert_eq!(balls, racked(shape, gap, seed).balls);
            assert_eq!((balls.len(), balls == racked(shape, gap, seed + 1).balls), (count, gap == 0.0));
            let pack = &balls[..count.min(15)];
            let pairs = pack.iter().enumerate().flat_map(|(index, a)| pack[..index].iter().map(move |b| (a, b)));
            let between = |(a, b): (&Ball, &Ball)| a.place.distance(b.place) - 2.0 * params.ball.radius;
            assert_eq!(
                pairs.map(between).filter(|found| (-1e-12..2.0 * gap + 1e-12).contains(found)).count(),
                contacts
            );
        }
    }
}

#[test]
fn the_balls_stand_where_the_rules_put_them() {
    let place = |shape, id: &str| {
        let scene = racked(shape, 0.0, 0);
        scene.balls[scene.ball_index(id).unwrap()].place
    };
    let third_row = DVec2::new(0.635 + 0.05715 * 3.0_f64.sqrt(), 0.0);
    for (shape, middle) in [(RackShape::Fifteen, "8"), (RackShape::Ten, "10"), (RackShape::Nine, "9")] {
        assert_eq!(place(shape, "1"), DVec2::new(0.635, 0.0));
        assert!(place(shape, middle).distance(third_row) < 1e-12);
    }
    let fifteen = racked(RackShape::Fifteen, 0.0, 0).balls;
    let is_solid = |seat: usize| fifteen[seat].id.parse::<u8>().unwrap() < 8;
    assert_ne!(is_solid(10), is_solid(14), "the back corners hold one of each group");
    let snooker = |id| place(RackShape::Snooker, id);
    assert!((0.0525..0.055).contains(&(snooker("red1").x - snooker("pink").x)));
    assert!((3.569 / 2.0 - snooker("black").x - 0.324).abs() < 1e-12);
    assert!(snooker("yellow").y < 0.0, "yellow is on the right, seen from baulk");
}

#[test]
fn the_work_on_a_frozen_line_grows_with_its_length_and_no_faster() {
    for count in [100, 600, 1000] {
        let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
        scene.set_all([("table.edge", "cushions".into()), ("table.length", 90.0.into())]).unwrap();
        let place = |ball: u32| DVec2::X * (f64::from(ball) - 500.0) * 2.0 * scene.params.ball.radius;
        scene.balls = (0..count).map(|ball| Ball::resting(ball.to_string(), place(ball))).collect();
        scene.balls[0].velocity.x = 2.0;
        let run = crate::sim::engine::simulate(&scene);
        assert_eq!(run.alarms, []);
        assert!(run.segments.len() < 8 * scene.balls.len(), "{} segments for {count} balls", run.segments.len());

        let momentum: f64 = (0..scene.balls.len()).map(|ball| run.state_at(ball, 0.0).0.velocity.x).sum();
        assert!((momentum - 2.0).abs() < 1e-8, "{momentum}");
    }
}
