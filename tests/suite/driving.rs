//! Driving another engine: `tests/engine/puck.rs`, whose drag is 1.5 a second and whose bounces die below 0.4 m/s.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::lab::{Lab, project};

fn command(lab: &Lab, line: &str, fault: &str) -> Command {
    let puck = Path::new(env!("CARGO_BIN_EXE_cushionlab")).with_file_name("examples").join("puck");
    let mut command = lab.command(line);
    command.arg("--engine").arg(format!("'{}' {fault}", puck.display()));
    command
}

#[track_caller]
fn call(lab: &Lab, line: &str, fault: &str, status: i32) -> [String; 2] {
    let Output { status: ended, stdout, stderr } = command(lab, line, fault).output().unwrap();
    let [out, error] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(ended.code(), Some(status), "{line} {fault}\n{out}\n{error}");
    [out, error]
}

#[track_caller]
fn report(lab: &Lab, line: &str, status: i32) -> Value {
    serde_json::from_str(&call(lab, &format!("{line} --json"), "", status)[0]).unwrap()
}

fn of_kind<'a>(list: &'a Value, kind: &str) -> Option<&'a Value> {
    list.as_array().unwrap().iter().find(|entry| entry["kind"] == kind)
}

#[test]
fn the_probes_find_the_threshold_and_the_drag_and_say_which_to_mend_first() {
    let lab = Lab::new();
    let plain = report(&lab, "audit", 1);
    let dead = of_kind(&plain["findings"], "dead-bounce").unwrap()["size"].as_f64().unwrap();
    let drag = of_kind(&plain["traits"], "drag").unwrap()["value"].as_f64().unwrap();
    assert!((0.3..0.42).contains(&dead) && (drag - 1.5).abs() < 0.03, "{dead} {drag}");
    assert!(plain["mend_first"] == "dead-bounce" && plain["preset"] == "pool-measured");

    let mended = report(&lab, "audit --set engine.no_threshold=1", 0);
    assert_eq!(mended["mend_first"], "drag");
    let [text, _] = call(&lab, "audit", "", 1);
    assert!(text.trim_end().ends_with("Mend first: dead-bounce.") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_tuning_halves_the_distance_is_seeded_and_says_what_is_left() {
    let lab = Lab::new();
    let tuned = report(&lab, "tune --runs 2500 -o a.json", 0);
    let [before, after] = [0, 1].map(|index| tuned["distance"][index].as_f64().unwrap());
    assert!(after < 0.5 * before, "{before} {after}");
    let statuses: Vec<&Value> = tuned["parameters"].as_array().unwrap().iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses[3..], [&json!("no-effect"), &json!("held")]);
    let left = |kind: &str| of_kind(&tuned["remaining"], kind).unwrap();
    assert_eq!(left("dead-bounce")["switches"], json!(["no_threshold"]));
    assert!(left("no-rail-spin")["cleared_by"] == json!({}) && left("no-rail-spin")["switches"] == json!([]));
    // The file's values are those that were scored.
    assert_eq!(report(&lab, "audit --parameters a.json", 1)["distance"], after);

    let again = command(&lab, "tune --runs 2500 -o b.json", "").env("RAYON_NUM_THREADS", "1").output().unwrap();
    assert!(again.status.success() && lab.read("a.json") == lab.read("b.json"));
}

/// Under drag alone a ball goes its speed over the drag.
const ROLL: &str = r#"{"preset": "pool-9ft", "balls": [{"id": "cue", "position": [-1, 0.2], "velocity": [0.9, 0, 0]}],
    "targets": [{"measure": "stop-x", "value": -0.1, "tolerance": 0.02}]}"#;

#[test]
fn targets_are_scored_on_the_engines_run_and_can_be_tuned_to() {
    let lab = Lab::new();
    lab.write("roll.json", ROLL);
    let got = report(&lab, "check roll.json", 1)["targets"][0]["got"].as_f64().unwrap();
    assert!((got - (-1.0 + 0.9 / 1.5)).abs() < 0.01, "{got}");
    report(&lab, "tune roll.json --fit drag --runs 300 -o found.json", 0);
    let drag = serde_json::from_str::<Value>(&lab.read("found.json")).unwrap()["parameters"]["drag"].as_f64().unwrap();
    assert!((drag - 1.0).abs() < 0.03, "{drag}");
}

#[test]
fn an_unknown_speed_is_found_for_the_engine_and_a_pot_has_its_pocket() {
    let lab = Lab::new();
    lab.write(
        "pot.json",
        r#"{"preset": "pool-9ft", "balls": [{"id": "cue", "position": [0.7, 0.065]}, {"id": "1", "position": [0.97, 0.335]}],
            "strike": {"speed": 1.5, "aim_deg": 45}}"#,
    );
    lab.call("check pot.json --update", 0);
    let scores = &report(&lab, "check pot.json", 0)["targets"];
    let is_met =
        |measure: &str| scores.as_array().unwrap().iter().any(|row| row["measure"] == measure && row["met"] == true);
    assert!(is_met("pocket:1") && is_met("first-hit:cue"), "{scores}");

    lab.write(
        "lag.json",
        r#"{"preset": "pool-9ft", "balls": [{"id": "cue", "position": [-1, 0.2]}], "strike": {"speed": 0.2},
            "unknown": {"strike.speed": [0.2, 2]}, "targets": [{"measure": "stop-x", "value": 0, "tolerance": 0.03}]}"#,
    );
    report(&lab, "check lag.json", 0);
}

#[test]
fn a_diff_has_the_engine_as_run_b() {
    let lab = Lab::new();
    lab.write("roll.json", ROLL);
    let diff = report(&lab, "diff roll.json", 1);
    assert!(diff["max_distance"].as_f64().unwrap() > 0.5 && diff["changed_inputs"] == json!([]), "{diff}");
    assert!(!call(&lab, "diff bank", "", 1)[0].contains("strike"));
}

#[test]
fn an_engine_that_fails_is_quoted() {
    let lab = Lab::new();
    for (fault, words) in [
        ("dies", "the puck fell over"),
        ("babbles", "\"ready!\""),
        ("floods", "over 64 MiB"),
        ("refuses", "\"no such table\""),
        ("is-in-pixels", "answer in metres"),
    ] {
        let [_, error] = call(&lab, "diff bank", fault, 2);
        assert!(error.starts_with("error: the engine: ") && error.contains(words) && error.len() < 700, "{error}");
    }
    assert!(call(&lab, "audit", "blows-up", 1)[0].contains("non-finite"));
    lab.refuses("audit --engine no-such-program", &["cannot start \"no-such-program\""]);
    lab.refuses("check drills --set engine.drag=1", &["engine.drag", "--engine"]);
    assert!(call(&lab, "audit --set engine.darg=1", "", 2)[1].contains("did you mean \"drag\""));
    assert!(call(&lab, "audit --set engine.drag=9", "", 2)[1].contains("allows 0 to 3"));
}

#[test]
fn no_shell_runs_the_command() {
    let lab = Lab::new();
    call(&lab, "diff bank", "; touch made $(touch made) > made", 1);
    assert!(!lab.path("made").exists());
}

#[test]
fn a_frozen_file_of_parameters_opens_whole() {
    let lab = Lab::new();
    lab.write("old.json", std::fs::read(project("tests/frozen/parameters-1.json")).unwrap());
    let typed = "--set engine.drag=0.25 --set engine.slowing=0.15 --set engine.bounce=0.6 --set engine.no_threshold=1";
    assert_eq!(report(&lab, "diff bank --parameters old.json", 1), report(&lab, &format!("diff bank {typed}"), 1));
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_does_not_outlive_a_lab_that_is_killed() {
    let wait_until = |what: &dyn Fn() -> bool| {
        let has_happened = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            what()
        });
        assert!(has_happened);
    };
    let lab = Lab::new();
    let mut running = command(&lab, "diff bank", "hangs").spawn().unwrap();
    wait_until(&|| std::fs::read_to_string(lab.path("pid")).is_ok_and(|pid| !pid.is_empty()));
    // A process that has ended has no program, even while nobody has collected it.
    let program = format!("/proc/{}/exe", lab.read("pid"));
    assert!(std::fs::read_link(&program).is_ok());
    running.kill().unwrap();
    running.wait().unwrap();
    wait_until(&|| std::fs::read_link(&program).is_err());
}
