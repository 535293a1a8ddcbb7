//! Fitting, on tracks whose true constants are known.

use crate::lab::Lab;
use serde_json::Value;

/// What `synthetic-tracks` was simulated with, on the `carom` preset.
const TRUTH: [(&str, f64); 6] = [
    ("cloth.slide_friction", 0.22),
    ("cloth.roll_friction", 0.006),
    ("cloth.spin_decay", 5.0),
    ("cushion.mathavan.restitution", 0.91),
    ("cushion.mathavan.friction", 0.19),
    ("ball.restitution", 0.96),
];

#[test]
fn known_constants_are_recovered_within_their_uncertainty() {
    let lab = Lab::new();
    // The cue changes nothing once the strokes are free, so its restitution must be reported as not pinned down.
    let keys = TRUTH.map(|(key, _)| key).join(",");
    let found = lab.json(&format!("calibrate synthetic-tracks --fit {keys},cue.restitution -o found.json"), 0);
    let estimate = |key: &str| found["constants"].as_array().unwrap().iter().find(|each| each["key"] == key).unwrap();
    for (key, truth) in TRUTH {
        let [value, uncertainty] = ["value", "uncertainty"].map(|field| estimate(key)[field].as_f64().unwrap());
        assert!(
            (value - truth).abs() < 3.0 * uncertainty && uncertainty < 0.02 * truth,
            "{key}: {value} ± {uncertainty}"
        );
        assert_eq!(estimate(key)["pinned_down"], true);
    }
    assert_eq!(estimate("cue.restitution")["pinned_down"], false);
    let held_out = &found["held_out"];
    // The noise alone is 0.7 mm.
    let [before, after] = ["before", "after"].map(|when| held_out[when]["median"].as_f64().unwrap());
    assert!(after < 0.002 && before > 10.0 * after, "{held_out}");
    lab.call("run round-the-table --preset found.json", 0);
    let fitted = &serde_json::from_str::<Value>(&lab.read("found.json")).unwrap()["fitted"];
    assert_eq!(
        [&fitted["shots"], &fitted["uncertainty"]["ball.restitution"]],
        [&12.into(), &estimate("ball.restitution")["uncertainty"]]
    );
}

#[test]
fn constants_that_trade_against_each_other_are_named() {
    let lab = Lab::new();
    // In so short a time a ball's speed hardly changes, so only the sum of the first two shows.
    let keys = "cloth.roll_friction,cloth.roll_friction_rise,table.width";
    let truth = TRUTH.map(|(key, value)| format!("--set {key}={value}")).join(" ");
    let others = (4..=15).map(|shot| format!("synthetic-{shot}")).collect::<Vec<_>>().join(",");
    let found = lab
        .json(&format!("calibrate synthetic-tracks {truth} --fit {keys} --skip-shot {others} --trim ..3 -o p.json"), 0);
    let trades = [0, 1, 2].map(|index| found["constants"][index]["trades_with"].to_string());
    assert_eq!(trades, [r#"["cloth.roll_friction_rise"]"#, r#"["cloth.roll_friction"]"#, "[]"]);
}

#[test]
fn fits_are_recordings_that_any_number_of_threads_agree_on() {
    let lab = Lab::new();
    let truth = TRUTH.map(|(key, value)| format!("--set {key}={value}")).join(" ");
    let fit = |threads: &str| {
        let line = format!("fit synthetic-tracks {truth} --effort 8 -o fits{threads} --json");
        serde_json::from_slice::<Value>(&lab.command(&line).env("RAYON_NUM_THREADS", threads).output().unwrap().stdout)
            .unwrap()
    };
    let fits = fit("1");
    assert_eq!(fits, fit("3"));
    assert_eq!(lab.read("fits1/synthetic-2.json"), lab.read("fits3/synthetic-2.json"));
    assert_eq!([&fits["shots"][0]["cue_ball"], &fits["shots"][1]["cue_ball"]], ["1", "2"]);
    assert!(fits["score"]["median"].as_f64().unwrap() < 0.002);
    lab.call("verify fits1/synthetic-2.json", 0);
    let flagged =
        |fits: &Value| fits["shots"].as_array().unwrap().iter().filter(|shot| !shot["flag"].is_null()).count();
    let dead_cushions = lab.json("fit synthetic-tracks --set cushion.mathavan.restitution=0.3 --effort 2 -o wrong", 0);
    assert!(flagged(&fits) <= 2 && flagged(&dead_cushions) >= 10);
    lab.refuses(
        "calibrate synthetic-tracks --fit cushion.stronge.friction -o p.json",
        &["cushion.stronge.friction", "mathavan"],
    );
}

#[test]
fn targets_settle_what_the_tracks_cannot_and_the_tracks_outweigh_a_wrong_target() {
    let lab = Lab::new();
    let spinning = r#"{"balls": [{"position": [0, 0], "spin": [0, 0, 40]}], "#;
    let rolling = r#"{"balls": [{"position": [-1, 0], "velocity": [0.3, 0, 0], "spin": [0, 9.756, 0]}], "#;
    let rests_after =
        |seconds| format!(r#""targets": [{{"measure": "rest-time:0", "value": {seconds}, "tolerance": 0.05}}]}}"#);
    lab.write("set.jsonl", format!("{spinning}{}\n{rolling}{}", rests_after(5), rests_after(1)));
    // Balls that roll straight, at 0.006 g, say nothing of how spin dies.
    let row = |shot: u32, frame: u32| {
        let (t, speed) = (f64::from(frame) / 20.0, 0.3 + 0.03 * f64::from(shot));
        let moving = (t - 0.2).max(0.0);
        format!("{shot},{t},white,{},0.1\n", speed * moving - 0.5 * 0.006 * 9.81 * moving * moving - 1.0)
    };
    let rows: String = (0..4).flat_map(|shot| (0..90).map(move |frame| row(shot, frame))).collect();
    lab.write("rolls.csv", format!("shot,t,ball,x,y\n{rows}"));
    let command =
        "calibrate rolls.csv --preset carom --fit cloth.roll_friction,cloth.spin_decay --hold-out 0 -o table.json";
    let found = lab.json(&format!("{command} --targets set.jsonl"), 0);
    let [roll, spin] = [0, 1].map(|index| found["constants"][index]["value"].as_f64().unwrap());
    assert!((spin - 8.0).abs() < 0.08 && (roll - 0.006).abs() < 3e-4, "{found}");
    assert_eq!([&found["targets"][0]["met"], &found["targets"][1]["met"]], [true, false]);
    assert!(lab.read("table.json").contains("4 tracked shots and 2 targets"));
    lab.refuses(&format!("{command} --targets bank"), &["no targets"]);
}
