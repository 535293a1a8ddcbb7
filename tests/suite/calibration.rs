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
