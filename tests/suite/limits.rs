//! Each stated limit holds: an input past it is refused, and a run that reaches it says so.

use std::path::Path;
use std::process::Command;

use cushionlab::{AlarmKind, Ending, Recording, Scene, simulate};
use serde_json::{Value, json};

#[cfg(test)]
fn scene(value: &Value) -> Result<Scene, String> {
    Scene::from_json(&value.to_string()).map_err(|error| error.to_string())
}

/// The exit status and the messages of a command.
#[cfg(test)]
fn command(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_cushionlab")).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

/// A ball that would roll for two hours.
fn endless(solver: &str) -> Value {
    let set = json!({"solver": solver, "fixed.rate": 10.1234, "gravity": 1, "cloth.roll_friction": 0.0005,
        "table.length": 100, "cushion.model": "damped", "cushion.damped.restitution": 1, "cushion.damped.factor": 1,
        "cushion.damped.factor_fall": 0, "cushion.damped.keep_roll": 0, "cloth.slide_friction": 0.001});
    json!({"set": set, "balls": [{"position": [0, 0], "velocity": [90, 0, 0]}]})
}

#[test]
fn a_thousand_balls_run_and_one_more_is_refused() {
    let crowd = |count: u32| {
        let place =
            |index: u32| json!({"position": [f64::from(index % 40) * 0.1 - 2.0, f64::from(index / 40) * 0.1 - 1.2]});
        let balls: Vec<_> = (0..count).map(place).collect();
        scene(
            &json!({"set": {"table.length": 5, "table.width": 3}, "balls": balls, "strike": {"speed": 9, "aim_deg": 33}}),
        )
    };
    let run = simulate(&crowd(1000).unwrap());
    assert!(run.alarms().is_empty() && run.events().len() > 100);
    assert!(crowd(1001).unwrap_err().contains("limit of 1,000"));
}

#[test]
fn a_hundred_metres_a_second_runs_and_more_is_refused() {
    let moving = |speed: f64| scene(&json!({"balls": [{"position": [0, 0], "velocity": [speed, 0, 0]}]}));
    assert_eq!(simulate(&moving(100.0).unwrap()).alarms(), []);
    assert!(moving(100.001).unwrap_err().contains("limit of 100 m/s"));
    assert!(scene(&json!({"balls": [{"position": [0, 0]}], "strike": {"speed": 100.001}})).is_err());
}

#[test]
fn a_run_stops_after_an_hour_with_an_alarm_and_exit_status_1_and_still_reloads() {
    let folder = tempfile::tempdir().unwrap();
    for solver in ["event", "fixed"] {
        std::fs::write(folder.path().join("scene.json"), endless(solver).to_string()).unwrap();
        let (status, messages) = command(folder.path(), &["run", "scene.json", "-o", "run.json"]);
        assert!(status == Some(1) && messages.contains("alarm: budget"), "{status:?}: {messages}");
        let recording = Recording::open(folder.path().join("run.json")).unwrap();
        assert_eq!((recording.run().ending(), recording.run().duration()), (Ending::TimeLimit, 3600.0));
        assert_eq!(recording.run().alarms()[0].kind(), AlarmKind::Budget);
    }
    let (status, messages) = command(folder.path(), &["export", "run.json", "--rate", "20000", "-o", "rows.csv"]);
    assert!(status == Some(2) && messages.contains("50 million"), "{status:?}: {messages}");
}

#[test]
fn a_run_stops_after_a_million_events() {
    // A lossless ball between cushions 2 mm further apart than it is wide.
    let set = json!({"table.edge": "cushions", "table.length": 0.3, "ball.radius": 0.149, "cushion.nose_height": 0.149,
        "cushion.model": "han", "cushion.han.restitution": 1, "cushion.han.friction": 0, "cloth.slide_friction": 0.001});
    let run = simulate(&scene(&json!({"set": set, "balls": [{"position": [0, 0], "velocity": [50, 0, 0]}]})).unwrap());
    assert_eq!((run.ending(), run.events().len()), (Ending::EventLimit, 1_000_000));
    assert_eq!(run.alarms()[0].kind(), AlarmKind::Budget);
}

#[test]
fn a_file_over_256_mib_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("huge.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    let (status, messages) = command(folder.path(), &["run", "huge.json"]);
    assert!(status == Some(2) && messages.contains("256 MiB"), "{status:?}: {messages}");
}

#[test]
fn a_fixed_step_that_runs_out_of_iterations_raises_an_alarm() {
    let (status, messages) =
        command(Path::new("."), &["run", "break", "--set=solver=fixed", "--set=fixed.iterations=1"]);
    assert!(status == Some(1) && messages.contains("fixed.iterations"), "{status:?}: {messages}");
}
