//! The same scene gives the same bits in every build and on every platform.
//!
//! A change that moves a digest must raise `PHYSICS_VERSION`. `CUSHIONLAB_PIN=1 cargo test --test determinism` then
//! writes the new digests.

use cushionlab::{
    CalibrationPlan, PHYSICS_VERSION, Preset, Progress, Reading, Run, Scene, Simulator, calibrate, read_tracks,
    simulate, simulate_many,
};
use serde_json::Value;

/// Compiled in, so that a target with no files can run the test.
const PINNED: &str = include_str!("data/digests.jsonl");

#[test]
fn digests_are_as_pinned_in_a_new_simulator_and_a_used_one() {
    let mut used = Simulator::new();
    let mut found = String::new();
    for line in PINNED.lines() {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        let scene = Scene::from_json(&entry["scene"].to_string()).unwrap();
        let run = simulate(&scene);
        assert_eq!(run.alarms(), [], "{line}");
        assert_eq!(run.digest(), used.run(&scene).digest(), "{line}");
        entry["digest"] = run.digest().to_string().into();
        entry["physics"] = PHYSICS_VERSION.into();
        found += &format!("{entry}\n");
    }
    if std::env::var_os("CUSHIONLAB_PIN").is_some() {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/digests.jsonl"), &found).unwrap();
        return;
    }
    assert!(PINNED.lines().count() >= 20);
    for (found, pinned) in found.lines().zip(PINNED.lines()) {
        assert_eq!(found, pinned);
    }
}

/// Only an optimised build uses vector lanes, so this says most with `--release`.
#[test]
fn runs_that_are_solved_side_by_side_have_the_digests_of_each_alone() {
    let keys = ["strike.aim_deg", "cushion.mathavan.friction", "cushion.compliant.damping"];
    let rows: Vec<[f64; 3]> = (0..150).map(f64::from).map(|row| [row * 2.4, row / 400.0, row / 200.0]).collect();
    // A raised cue has the ball hopping as it meets the first cushion.
    let tables =
        [("carom", 0.0), ("carom", 25.0), ("carom-measured", 0.0), ("carom-match", 0.0), ("carom-match", 25.0)];
    for (preset, elevation) in tables {
        let mut scene = Scene::open("round-the-table").unwrap();
        scene.set_preset(Preset::open(preset).unwrap()).unwrap();
        scene.set("strike.elevation_deg", elevation).unwrap();
        let alone = |scene: &Scene, run: &Run| (simulate(scene).digest(), run.digest());
        let digests = simulate_many(&scene, &keys, rows.as_flattened(), &Progress::new(), alone).unwrap();
        assert_eq!(digests.len(), rows.len());
        assert!(digests.iter().all(|(alone, together)| alone == together), "{preset}");
    }
}

/// Every processor and build must find these constants, to the last bit. Only a change in the method may move them.
#[test]
fn a_calibration_is_as_pinned() {
    let mut tracks = String::new();
    for (shot, aim) in [20.0, 65.0].into_iter().enumerate() {
        let mut scene = Scene::new(Preset::open("carom").unwrap());
        scene.add_ball("white", [0.6, 0.2]).unwrap();
        for (key, value) in [("strike.speed", 1.2), ("strike.aim_deg", aim), ("cloth.roll_friction", 0.007)] {
            scene.set(key, value).unwrap();
        }
        let run = simulate(&scene);
        for t in (0..20).map(|frame| f64::from(frame) / 16.0) {
            let [x, y, _] = run.state_at(0, t).0.position();
            tracks += &format!("{{\"t\": {t}, \"shot\": {shot}, \"ball\": \"white\", \"x\": {x:.3}, \"y\": {y:.3}}}\n");
        }
    }
    // Text stands in for a path, so that a target with no files can run it.
    let tracks = read_tracks(&tracks, &Reading::new().origin("centre").unwrap()).unwrap().tracks;
    let mut table = Scene::new(Preset::open("carom").unwrap());
    table.set("cushion.model", "han").unwrap();
    let mut plan = CalibrationPlan::usual(&table);
    plan.keys = vec!["cloth.roll_friction".into(), "cushion.han.restitution".into()];
    let found = calibrate(&tracks, &table, &plan, &Progress::new()).unwrap();
    let found: Vec<_> = found.estimates.iter().map(|each| [each.value, each.uncertainty]).collect();
    assert_eq!(found, [[0.009278026855269066, 0.00484660181281126], [0.8469819421618112, 0.019842143167595423]]);
}
