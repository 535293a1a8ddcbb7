//! A simulated player plays the built-in tests on a hidden table, and Solve finds that table.

use super::*;
use crate::lab::measure::{Measure, leg};
use crate::sim::engine::simulate;
use crate::sim::math::random::Random;
use crate::sim::math::stats;
use crate::sim::model::{Params, Scene};
use crate::workbench::state::{Action, Purpose, Tune};

/// Each constant, and how many times the preset's value it is on the hidden table.
const HIDDEN: [(&str, f64); 6] = [
    ("cloth.roll_friction", 1.25),
    ("cloth.slide_friction", 1.15),
    ("cloth.spin_decay", 0.8),
    ("cushion.mathavan.restitution", 0.93),
    ("cushion.mathavan.friction", 0.8),
    ("ball.friction_excess", 1.3),
];

fn number(scene: &Scene, key: &str) -> f64 {
    scene.get(key).unwrap().to_number().unwrap()
}

fn measured(scene: &Scene, measure: &str) -> Option<f64> {
    Measure::parse(measure, scene).unwrap().of(scene, &simulate(scene))?.to_number().ok()
}

/// The test with the player's results in it. A stroke that does not do what the note asks is played again.
fn noted(test: &Scene, table: Params, random: &mut Random) -> Scene {
    loop {
        let mut played = Scene { params: table, ..test.clone() };
        let strike = played.strike.as_mut().unwrap();
        strike.speed *= random.between(0.9, 1.35);
        strike.aim_deg += 0.15 * random.normal();
        strike.side += 0.02 * random.normal();
        strike.top += 0.03 * random.normal();
        let contacts = |scene: &Scene| {
            let run = simulate(scene);
            (0..scene.balls.len()).map(|ball| leg::contacts(&run, ball).count()).collect::<Vec<_>>()
        };
        if played.validate().is_err() || contacts(&played) != contacts(test) {
            continue;
        }
        let mut noted = test.clone();
        for target in &mut noted.targets {
            // A stopwatch is good to a tenth of a second, and an eye to a centimetre.
            let error = if target.measure.starts_with("rest-time") { 0.1 } else { 0.01 };
            target.value = (measured(&played, &target.measure).unwrap() + error * random.normal()).into();
        }
        return noted;
    }
}

/// The RMS distance between where two tables take a ball to rest, over strokes that no test has, m.
fn disagreement(scene: &Scene, tables: [Params; 2]) -> f64 {
    let mut random = Random::new(7, 0);
    let gaps = (0..200).filter_map(|_| {
        let mut shot = Scene::new(crate::sim::model::Preset::clone(&scene.preset));
        shot.add_ball("cue", [random.between(-1.0, 1.0), random.between(-0.4, 0.4)]).unwrap();
        shot.strike = Some(crate::sim::model::Strike {
            speed: random.between(1.0, 2.5),
            aim_deg: random.between(0.0, 360.0),
            side: random.between(-0.3, 0.3),
            top: random.between(-0.2, 0.35),
            ..Default::default()
        });
        let [first, second] = tables.map(|params| {
            let shot = Scene { params, ..shot.clone() };
            let run = simulate(&shot);
            let has_met_a_pocket = run.events.iter().any(|event| matches!(event.kind.name(), "jaw" | "pocket"));
            (!has_met_a_pocket).then(|| run.place_at(0, run.duration))
        });
        Some(first?.distance(second?))
    });
    stats::rms(gaps)
}

fn live(window: &Window) -> Scene {
    window.state().state.scene().clone()
}

/// How far the preset is from the hidden table, and how far what Solve finds is, m.
fn errors(set: &str, seed: u64) -> [f64; 2] {
    let mut window = window();
    apply(&mut window, Action::UsePath(Purpose::OpenSet, set.into()));
    let tests = window.state().state.editor.draft.set.list.clone();
    // As they come, they hold what the preset does.
    assert_eq!(window.state().state.tuning.board.tally(), "24 of 24");
    let plain = live(&window);
    let mut hidden = plain.clone();
    hidden.set_all(HIDDEN.map(|(key, factor)| (key, (factor * number(&plain, key)).into()))).unwrap();

    let mut random = Random::new(seed, 0);
    for (place, test) in tests.iter().enumerate() {
        apply(&mut window, Tune::ShowShot(place));
        apply(&mut window, Action::Replace(noted(test, hidden.params, &mut random).into()));
    }
    click(&mut window, "Solve");

    click(&mut window, "Accept");

    [plain.params, live(&window).params].map(|table| disagreement(&plain, [table, hidden.params]))
}

#[test]
fn a_players_results_give_their_table() {
    let mut left = Vec::new();
    for set in ["pool-tests", "snooker-tests", "carom-tests"] {
        for seed in 1..=3 {
            let [before, after] = errors(set, seed);
            println!("{set}, player {seed}: {before:.3} m before, {after:.3} m after");
            assert!(after < before);
            left.push(after);
        }
    }
    left.sort_by(f64::total_cmp);
    assert!(left[left.len() / 2] < 0.1, "{left:?}");
}
