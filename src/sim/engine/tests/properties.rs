//! Invariants over the whole valid range of every input. `CUSHIONLAB_CASES=5000` tries more scenes than the default.

use super::{asymmetry, breach};
use crate::lab::experiments::soak;
use crate::sim::engine::simulate;
use crate::sim::math::pow;
use crate::sim::math::random::Random;
use crate::sim::model::{
    ADJUST_INPUTS, Adjust, CushionModel, Domain, InputRange, KIND_INPUTS, Kind, PARAMS, Preset, STRIKE_INPUTS, Scene,
    Solver, Spec,
};
use crate::sim::run::{AlarmKind, Ending, Run};

fn cases(usual: u64) -> u64 {
    std::env::var("CUSHIONLAB_CASES").map_or(usual, |count| count.parse().unwrap())
}

/// Either end, or anything between on a linear or a logarithmic scale.
fn draw(range: InputRange, random: &mut Random) -> f64 {
    let [low, high] = range.valid.to_array();
    range.clamp(match random.below(4) {
        0 => low,
        1 => high,
        2 => random.between(low, high),
        _ => low + (high - low) * pow(1e-4, random.between(0.0, 1.0)),
    })
}

/// Redraws a share of the rows, keeping each value that leaves the scene valid.
fn vary<T>(scene: &mut Scene, rows: &[Spec<T>], part: fn(&mut Scene) -> &mut T, share: f64, random: &mut Random) {
    for row in rows {
        if !random.chance(share) {
            continue;
        }
        let mut trial = scene.clone();
        match row.domain {
            Domain::Number { range, set, .. } => set(part(&mut trial), draw(range, random)),
            Domain::Choice { names, set, .. } => set(part(&mut trial), names[random.below(names.len())]).unwrap(),
            Domain::Flag { set, .. } => set(part(&mut trial), random.chance(0.5)),
        }
        if row.key == "ball.radius" {
            trial.params.cushion.nose_height = trial.params.ball.radius * random.between(1.0, 1.7);
        }
        let same_engine = |scene: &Scene| (scene.params.solver, scene.params.cushion.model);
        if trial.validate().is_ok() && same_engine(&trial) == same_engine(scene) {
            *scene = trial;
        }
    }
}

fn wild_scene(solver: Solver, case: u64) -> Scene {
    let random = &mut Random::new(solver as u64, case);
    let mut scene = Scene::new(Preset::open("pool-9ft").unwrap());
    scene.params.solver = solver;
    scene.params.cushion.model = CushionModel::ALL[case as usize % CushionModel::ALL.len()];
    let share = [0.1, 0.3, 1.0][random.below(3)];
    vary(&mut scene, PARAMS, |scene| &mut scene.params, share, random);
    soak::scatter(&mut scene, 1 + random.below(6), random);
    if scene.balls.is_empty() || scene.validate().is_err() {
        // The balls drawn do not fit the table drawn.
        return wild_scene(solver, case + (1 << 32));
    }
    scene.strike = Some(soak::stroke(&scene, random));
    vary(&mut scene, STRIKE_INPUTS, |scene| scene.strike.as_mut().unwrap(), share, random);
    if random.chance(0.2) {
        scene.kinds.push(("odd".into(), Kind::default()));
        for ball in scene.balls.iter_mut().step_by(2) {
            ball.kind = Some(0);
        }
        scene.strike.as_mut().unwrap().adjust = Some(Adjust::default());
        vary(&mut scene, KIND_INPUTS, |scene| &mut scene.kinds[0].1, 0.5, random);
        vary(&mut scene, ADJUST_INPUTS, |scene| scene.strike.as_mut().unwrap().adjust.as_mut().unwrap(), 0.5, random);
    }
    if solver == Solver::Fixed {
        // The fastest rates are tried on the short shots, which keeps the test quick.
        let mut exact = scene.clone();
        exact.params.solver = Solver::Event;
        let seconds = simulate(&exact).duration - scene.strike.unwrap().time;
        scene.params.fixed.rate = scene.params.fixed.rate.min(1e4 / seconds).max(10.0);
    }
    scene.validate().unwrap();
    scene
}

/// Whether a run stopped at a limit that its inputs ask for, and said so: a ball that rolls for over an hour, a body
/// that circles until its turns fill the segments, or a fixed solver that was allowed too few iterations.
fn met_a_stated_limit(scene: &Scene, run: &Run) -> bool {
    let curves = run.bodies.iter().any(|body| body.curve != 0.0) && run.duration > 60.0;
    let starved = run.steps.iter().any(|step| f64::from(step.iterations) >= scene.params.fixed.iterations);
    let out_of_room = run.ending == Ending::TimeLimit || (curves && run.ending == Ending::SegmentLimit);
    run.alarms().first().is_some_and(|alarm| alarm.kind == AlarmKind::Budget)
        && (starved || (out_of_room && run.alarms().len() == 1 && run.alarms()[0].t == run.duration))
}

fn check(name: &str, count: u64, scene: impl Fn(u64) -> Scene) {
    let mut faults = vec![];
    let mut limited = 0;
    for case in 0..count {
        let scene = scene(case);
        let run = simulate(&scene);
        if met_a_stated_limit(&scene, &run) {
            limited += 1;
        } else if let Some(fault) = breach(&scene, &run).or_else(|| asymmetry(&scene, &run)) {
            let path = std::env::temp_dir().join(format!("cushionlab-{name}-{case}.json"));
            std::fs::write(&path, scene.to_json()).unwrap();
            faults.push(format!("{}: {fault}", path.display()));
        }
    }
    assert!(faults.is_empty(), "{} of {count} scenes fail:\n{}", faults.len(), faults.join("\n"));
    assert!(limited <= count / 4, "{limited} of {count} scenes stopped at a limit, and were not checked");
}

#[test]
fn scenes_that_once_failed_keep_the_invariants_in_a_modest_number_of_events() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mended")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scene = Scene::open(&path).unwrap();
        let run = simulate(&scene);
        assert_eq!(breach(&scene, &run), None, "{path:?}");
        assert!(run.events.len() < 2000, "{path:?}: {} events", run.events.len());
    }
}

#[test]
fn ordinary_shots_keep_the_invariants() {
    check("ordinary", cases(300), |case| soak::scene(2, case).unwrap());
}

#[test]
fn the_event_solver_keeps_the_invariants_over_every_valid_range() {
    check("event", cases(400), |case| wild_scene(Solver::Event, case));
}

#[test]
fn the_fixed_solver_keeps_the_invariants_over_every_valid_range() {
    check("fixed", cases(100), |case| wild_scene(Solver::Fixed, case));
}
