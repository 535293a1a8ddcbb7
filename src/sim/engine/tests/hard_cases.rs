//! The claim in the note of each scene in `tests/data/hard-cases`. Opening a scene checks its invariants and symmetry.

use glam::DVec3;

use super::{asymmetry, breach, ends};
use crate::sim::engine::simulate;
use crate::sim::math::{degrees_of, spaced};
use crate::sim::model::{BallState, CushionModel, MotionState, PARAMS, Preset, Scene};
use crate::sim::run::{Event, EventKind, Run, StatesAcross};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/hard-cases");

struct Case {
    scene: Scene,
    run: Run,
}

impl Case {
    fn open(name: &str) -> Self {
        Self::of(Scene::open(format!("{FOLDER}/{name}.json")).unwrap())
    }

    fn of(scene: Scene) -> Self {
        let run = simulate(&scene);
        let title = format!("{} under {}, {}", scene.name, scene.params.cushion.model, scene.params.solver);
        assert_eq!(breach(&scene, &run).or_else(|| asymmetry(&scene, &run)), None, "{title}");
        if scene.note.contains("mirror-symmetric about y = 0") {
            for (ball, end) in scene.balls.iter().zip(ends(&run)) {
                let twin = scene.balls.iter().position(|other| other.place == ball.place.with_y(-ball.place.y));
                assert_eq!(ends(&run)[twin.unwrap()], end.with_y(-end.y), "{title}");
            }
        }
        Self { scene, run }
    }

    fn all(&self, kind: EventKind) -> Vec<&Event> {
        self.run.events.iter().filter(|event| event.kind == kind).collect()
    }

    fn first(&self, kind: EventKind) -> &Event {
        self.all(kind)[0]
    }

    fn contacts(&self) -> usize {
        self.run.events.iter().filter(|event| event.kind.is_contact()).count()
    }

    /// A ball before and after the first event of a kind.
    fn across(&self, kind: EventKind, ball: usize) -> StatesAcross {
        self.run.across(self.first(kind), ball)
    }

    fn leaves(&self, kind: EventKind, ball: usize) -> DVec3 {
        self.across(kind, ball).after.velocity
    }

    fn at(&self, ball: usize, time: f64) -> BallState {
        self.run.state_at(ball, time).0
    }

    fn path(&self, ball: usize) -> impl Iterator<Item = BallState> {
        spaced(0.0, self.run.duration, 2000).map(move |time| self.at(ball, time))
    }

    fn moved(&self, ball: usize) -> f64 {
        self.path(ball)
            .map(|state| state.position.truncate().distance(self.scene.balls[ball].place))
            .fold(0.0, f64::max)
    }

    fn end(&self, ball: usize) -> DVec3 {
        ends(&self.run)[ball]
    }

    fn fate(&self, ball: usize) -> MotionState {
        self.run.final_state(ball).1
    }

    /// How far a centre can go along x and y.
    fn room(&self) -> glam::DVec2 {
        self.scene.boundary().half_size - self.scene.params.ball.radius
    }
}

#[test]
fn every_case_keeps_the_invariants_under_every_model_and_solver() {
    let paths: Vec<_> = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 28, "a new case needs a test of its note");
    for path in paths {
        for (model, solver) in CushionModel::NAMES.iter().flat_map(|model| [(*model, "event"), (*model, "fixed")]) {
            let mut scene = Scene::open(&path).unwrap();
            scene.set_all([("cushion.model", model.into()), ("solver", solver.into())]).unwrap();
            let case = Case::of(scene);
            assert!(case.run.events.len() < 1000, "{path:?}, {model}, {solver}: {} events", case.run.events.len());
        }
    }
}

#[test]
fn every_case_keeps_the_invariants_under_the_measured_tables_laws() {
    let is_a_law = |key: &str| {
        ["cushion.compliant.", "cushion.model", "ball.friction", "cloth.spin", "cue.contact"]
            .iter()
            .any(|start| key.starts_with(start))
    };
    for name in ["pool-measured", "snooker-measured", "carom-match"] {
        let measured = Scene::new(Preset::open(name).unwrap());
        for entry in std::fs::read_dir(FOLDER).unwrap() {
            let mut scene = Scene::open(entry.unwrap().path()).unwrap();
            let laws = PARAMS.iter().filter(|spec| is_a_law(spec.key));
            scene.set_all(laws.map(|spec| (spec.key, measured.get(spec.key).unwrap()))).unwrap();
            assert!(Case::of(scene).run.events.len() < 1000);
        }
    }
}

#[test]
fn bounce_to_rest() {
    let case = Case::open("bounce-to-rest");
    let bounces = case.all(EventKind::Slate);
    assert!((4..20).contains(&bounces.len()));
    let params = &case.scene.params;
    let restitution = params.cloth.restitution;
    for pair in bounces.windows(2) {
        let rise = pair[0].normal_impulse / params.ball.mass * restitution / (1.0 + restitution);
        let least = (2.0 * params.gravity * 1e-4).sqrt();
        // A hop of under 0.1 mm keeps less, and none at 0.8 of that speed.
        let kept = if rise >= least { 1.0 } else { 5.0 - 4.0 * least / rise };
        assert!((pair[1].normal_impulse / pair[0].normal_impulse - kept * restitution).abs() < 1e-9);
    }
    assert_eq!(case.end(0), case.at(0, 0.0).position);
}

#[test]
fn carom_corner_diagonal() {
    let case = Case::open("carom-corner-diagonal");
    let hits = case.all(EventKind::Cushion);
    let back = case.at(0, case.first(EventKind::Cushion).t).velocity;
    assert_eq!(hits[0].t, hits[1].t);
    assert!(back.x < 0.0 && (back.x - back.y).abs() < 1e-12, "{back}");
}

#[test]
fn chain_frozen_to_rail() {
    let case = Case::open("chain-frozen-to-rail");
    assert!(case.at(0, case.first(EventKind::Ball).t).velocity.x < -0.3);
    for time in spaced(0.0, case.run.duration, 2000) {
        assert!([0, 3, 2, 1].map(|ball| case.at(ball, time).position.x).is_sorted());
    }
}

#[test]
fn cradle_five() {
    let case = Case::open("cradle-five");
    let arriving = case.across(EventKind::Ball, 0).before.velocity.x;
    let share = |ball| case.at(ball, case.first(EventKind::Ball).t).velocity.length() / arriving;
    assert!(share(5) > 0.8 && (0..5).all(|ball| share(ball) < 0.2), "{:?}", [0, 1, 2, 3, 4, 5].map(share));
}

#[test]
fn creep_one_micrometre_per_second() {
    let case = Case::open("creep-one-micrometre-per-second");
    assert!(case.run.duration <= 1e-3 && case.moved(0).max(case.moved(1)) < 1e-9, "{}", case.run.duration);
}

#[test]
fn cushion_glance_heavy_spin() {
    let case = Case::open("cushion-glance-heavy-spin");
    let StatesAcross { before, after } = case.across(EventKind::Cushion, 0);
    let body = case.run.bodies[0];
    assert!(body.energy(&after, 0.0) < body.energy(&before, 0.0));
    assert!(after.spin.z < before.spin.z && after.velocity.x > before.velocity.x);
}

#[test]
fn equal_deceleration_catch_up() {
    let case = Case::open("equal-deceleration-catch-up");
    assert!((case.first(EventKind::Ball).t - (0.2 - 0.05715) / 0.25).abs() < 1e-10);
}

#[test]
fn frozen_to_rail_driven_in() {
    let case = Case::open("frozen-to-rail-driven-in");
    assert_eq!(case.first(EventKind::Cushion).t, 0.0);
    assert!(case.leaves(EventKind::Cushion, 0).truncate().min_element() > 0.0);
}

#[test]
fn graze_one_nanometre() {
    let case = Case::open("graze-one-nanometre");
    let touches: Vec<_> = case.all(EventKind::Ball).iter().map(|event| (event.ball, event.other)).collect();
    assert_eq!(touches, [(0, Some(1))]);
    assert!(case.moved(1) < 1e-6 && case.moved(3) == 0.0);
    assert!((case.end(0).y - 0.25).abs() < 1e-3 && case.end(0).x > 0.5 && case.end(2).y == -0.25);
}

#[test]
fn jaw_rattle() {
    let case = Case::open("jaw-rattle");
    let hits = case.all(EventKind::Jaw);
    let point = case.scene.boundary().noses[0].centre;
    assert!(case.at(0, hits[0].t).position.truncate().distance(point) < 0.05);
    assert!(hits[0].normal.x < 0.0 && hits[1].normal.y < 0.0 && hits[0].normal.dot(hits[1].normal) < -0.5);
    assert!(case.fate(0) == MotionState::Pocketed || case.end(0).truncate().abs().cmple(case.room()).all());
}

#[test]
fn jump_lands_on_ball() {
    let case = Case::open("jump-lands-on-ball");
    let StatesAcross { before, after } = case.across(EventKind::Ball, 0);
    assert!(case.first(EventKind::Ball).normal.z > 0.8 && before.velocity.z < 0.0);
    let lower = case.at(1, case.first(EventKind::Ball).t);
    let upper = case.at(0, case.first(EventKind::Ball).t);
    assert!(upper.velocity.z > 0.0 && lower.velocity.x > 0.0, "{after:?} {upper:?} {lower:?}");
    assert!(case.path(1).all(|state| state.position.z >= case.run.bodies[1].radius));
}

#[test]
fn jump_onto_cushion() {
    let case = Case::open("jump-onto-cushion");
    let StatesAcross { before, after } = case.across(EventKind::Cushion, 0);
    assert!(before.velocity.z < 0.0 && before.position.z > case.scene.params.cushion.nose_height);
    assert!(after.velocity.z > 0.0 && after.velocity.x < 0.0 && case.fate(0) == MotionState::Resting, "{after:?}");
}

#[test]
fn jump_over_ball() {
    let case = Case::open("jump-over-ball");
    let landing = case.first(EventKind::Slate).t;
    let apart = spaced(0.0, landing, 2000).map(|time| case.at(0, time).position.distance(case.at(1, time).position));
    assert!((apart.fold(1.0, f64::min) - 0.05715 - 0.058).abs() < 1e-3);
    assert!((case.at(0, landing).position.x + 1.1 - 0.489).abs() < 5e-4);
    assert_eq!(case.at(1, landing), case.at(1, 0.0));
}

#[test]
fn jump_over_cushion() {
    let case = Case::open("jump-over-cushion");
    assert_eq!((case.fate(0), case.contacts()), (MotionState::OffTable, 0));
    assert!((case.end(0).z - case.run.bodies[0].radius - 0.16).abs() < 0.01);
}

#[test]
fn masse_returns_to_rail() {
    let case = Case::open("masse-returns-to-rail");
    let hits = case.all(EventKind::Cushion);
    assert!(hits[0].t > 0.0 && hits[0].part == hits[1].part && hits[0].normal.y < 0.0);
    assert!(spaced(0.0, hits[1].t, 500).all(|time| case.at(0, time).velocity.x > 0.0));
}

#[test]
fn nose_point_hit() {
    let case = Case::open("nose-point-hit");
    let hits = case.all(EventKind::Jaw);
    assert!(hits.len() == 1 && usize::from(hits[0].part.unwrap()) >= case.scene.boundary().walls.len());
    assert!(case.leaves(EventKind::Jaw, 0).y < 0.0 && case.fate(0) == MotionState::Resting);
}

#[test]
fn pure_spin_touching_ball() {
    let case = Case::open("pure-spin-touching-ball");
    assert!(case.moved(0) == 0.0 && case.path(1).all(|state| state.is_still()));
    assert_eq!(case.run.duration, 60.0 / case.scene.params.cloth.spin_decay);
}

#[test]
fn rack15_frozen_centre() {
    let case = Case::open("rack15-frozen-centre");
    let leaves = |ball| case.at(ball, case.first(EventKind::Ball).t).velocity;
    assert_eq!(leaves(11).length(), leaves(15).length());
    assert!((0..15).all(|ball| ball == 11 || leaves(ball).length() < leaves(15).length()) && leaves(0).x < 0.0);
    assert!([0, 1, 5, 13].into_iter().flat_map(|ball| case.path(ball)).all(|state| state.position.y == 0.0));
}

#[test]
fn rack9_frozen_centre() {
    let case = Case::open("rack9-frozen-centre");
    let [left, right] = [4, 6].map(|ball| case.leaves(EventKind::Ball, ball));
    assert!(left == right.with_y(-right.y) && right.y > 0.1);
    assert!([0, 1, 5, 9].into_iter().flat_map(|ball| case.path(ball)).all(|state| state.position.y == 0.0));
}

#[test]
fn roll_along_frozen_rail() {
    let case = Case::open("roll-along-frozen-rail");
    assert_eq!((case.contacts(), case.fate(0)), (0, MotionState::Resting));
    assert!(case.end(0).x > 0.1 && (case.end(0).y - case.room().y).abs() < 1e-5);
}

#[test]
fn roll_ends_at_contact() {
    let case = Case::open("roll-ends-at-contact");
    assert!(case.end(0).x.abs() < 1e-9 && case.moved(1) < 1e-6);
}

#[test]
fn simultaneous_transitions() {
    let case = Case::open("simultaneous-transitions");
    for kind in [EventKind::Roll, EventKind::Rest] {
        let events = case.all(kind);
        assert!(events.len() == 3 && events[2].t - events[0].t < 1e-12);
    }
    assert!((0..3).all(|ball| (case.at(ball, case.first(EventKind::Roll).t).velocity.length() - 0.25).abs() < 1e-12));
    assert_eq!(case.contacts(), 0);
}

#[test]
fn throw_on_oblique_line() {
    let case = Case::open("throw-on-oblique-line");
    let object = case.across(EventKind::Ball, 1).after;
    let throw = degrees_of(object.velocity.truncate()) - 127.0;
    assert!((1.0..5.0).contains(&throw) && object.spin.z < 0.0, "{throw}");
}

#[test]
fn topspin_presses_into_cushion() {
    let case = Case::open("topspin-presses-into-cushion");
    let hits = case.all(EventKind::Cushion);
    assert!((3..100).contains(&hits.len()) && hits.is_sorted_by(|a, b| a.normal_impulse > b.normal_impulse));
    let held = case.at(0, hits.last().unwrap().t + 0.1);
    assert!(held.spin.y > 0.0 && (held.position.x - case.room().x).abs() < 1e-7);
    assert!(case.room().x - case.end(0).x < 5e-3);
}

#[test]
fn topspin_pushes_ball() {
    let case = Case::open("topspin-pushes-ball");
    let rolls = |ball| case.run.spans(ball).find(|(segment, _)| segment.state() == MotionState::Rolling).unwrap().0.t;
    let both = rolls(0).max(rolls(1));
    let speeds = [0, 1].map(|ball| case.at(ball, both).velocity.x);
    assert!(speeds.iter().all(|speed| (0.3..0.45).contains(speed)), "{speeds:?} at {both}");
}

#[test]
fn twenty_metres_per_second() {
    let case = Case::open("twenty-metres-per-second");
    assert_eq!(case.run.events[0].balls().collect::<Vec<_>>(), [0, 1]);
    for hit in case.all(EventKind::Cushion) {
        assert!(case.run.across(hit, hit.ball.into()).after.velocity.dot(hit.normal) > 0.0);
    }
    assert!(case.all(EventKind::Cushion).len() > 4 && (0..3).all(|ball| case.fate(ball) == MotionState::Resting));
}

#[test]
fn two_balls_at_once() {
    let case = Case::open("two-balls-at-once");
    let StatesAcross { before, after } = case.across(EventKind::Ball, 0);
    let [left, right] = [1, 2].map(|ball| case.leaves(EventKind::Ball, ball));
    assert!(left == right.with_y(-right.y) && (degrees_of(left.truncate()) - 30.0).abs() < 4.0, "{left}");
    let recoil = -after.velocity.x / before.velocity.x;
    assert!((0.12..0.2).contains(&recoil), "{recoil}");
}

#[test]
fn two_balls_into_pocket() {
    let case = Case::open("two-balls-into-pocket");
    let last = |ball| case.run.spans(ball).last().unwrap().0.t;
    assert_eq!((case.fate(0), last(0)), (case.fate(1), last(1)));
    assert!(case.path(0).zip(case.path(1)).all(|(a, b)| a.position == b.position.with_x(-b.position.x)));
    assert!(case.path(0).any(|state| state.position.y > case.room().y));
}
