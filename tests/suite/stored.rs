//! What is stored opens again, whole.

use crate::lab::{Lab, project};
use cushionlab::{Preset, Recording, Scene, simulate};
use serde_json::Value;

#[test]
fn every_example_reloads_bit_for_bit() {
    let lab = Lab::new();
    for entry in lab.json("presets", 0)["scenes"].as_array().unwrap() {
        let scene = Scene::open(entry["name"].as_str().unwrap()).unwrap();
        assert_eq!(Scene::from_json(&scene.to_json()).unwrap(), scene);
        let run = simulate(&scene);
        Recording::new(scene.clone(), run.clone()).save(lab.path("a.json")).unwrap();
        let opened = Recording::open(lab.path("a.json")).unwrap();
        assert_eq!(
            (opened.scene(), opened.run().segments(), opened.run().events()),
            (&scene, run.segments(), run.events())
        );
        assert_eq!(opened.run().digest(), run.digest());
    }
}

#[test]
fn the_shipped_recordings_verify() {
    let lab = Lab::new();
    let files: Vec<_> = std::fs::read_dir(project("recordings")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 6);
    for path in files.iter().filter(|path| !path.to_string_lossy().contains("tracks")) {
        std::fs::copy(path, lab.path("a.json")).unwrap();
        lab.call("verify a.json", 0);
    }
}

/// These files never change. A new format version adds files beside them.
#[test]
fn frozen_files_of_version_1_open_whole() {
    let recording = Recording::open(project("tests/frozen/recording-1.json")).unwrap();
    let text = std::fs::read_to_string(project("tests/frozen/recording-1.json")).unwrap();
    assert!(text.contains(&format!("\"digest\": \"{}\"", recording.run().digest())));
    let scene = Scene::open(project("tests/frozen/scene-1.json")).unwrap();
    let preset = Scene::new(Preset::open(project("tests/frozen/preset-1.json")).unwrap());
    for scene in [&scene, &preset, recording.scene()] {
        assert_eq!(scene.get("cloth.roll_friction"), Some(0.011.into()));
        assert_eq!(scene.get("cushion.model"), Some("stronge".into()));
    }
    for key in
        ["strike.aim_deg", "strike.adjust.friction", "kinds.heavy.mass", "balls.2.x", "walls.0", "gates.0", "noses.0"]
    {
        assert!(scene.get(key).is_some() && scene.get(key) == recording.scene().get(key), "{key}");
    }
}

#[test]
fn frozen_typed_files_tracks_and_lines_of_version_1_open_whole() {
    let typed = Scene::open(project("tests/frozen/typed-scene-1.json")).unwrap();
    assert_eq!(typed.ball_ids().len(), 10);
    for (key, value) in [("balls.cue.x", -0.635), ("strike.speed", 6.0), ("strike.top", -0.1), ("balls.9.y", 0.0)] {
        assert_eq!(typed.get(key), Some(value.into()), "{key}");
    }
    let line = Scene::open(std::fs::read_to_string(project("tests/frozen/line-1.txt")).unwrap().trim()).unwrap();
    assert_eq!(line.to_json(), Scene::open(project("tests/frozen/scene-1.json")).unwrap().to_json());
    let lab = Lab::new();
    let tracks = std::fs::read_to_string(project("tests/frozen/tracks-1.json")).unwrap();
    lab.write("old.json", &tracks);
    lab.call("import old.json -o new.json", 0);
    assert_eq!(lab.read("new.json"), tracks);
}

#[test]
fn a_frozen_scene_with_targets_opens_whole() {
    let text = std::fs::read_to_string(project("tests/frozen/targets-1.json")).unwrap();
    let [frozen, saved] = [text.clone(), Scene::from_json(&text).unwrap().to_json()]
        .map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    for key in ["targets", "unknown", "game"] {
        assert!(!frozen[key].is_null() && frozen[key] == saved[key], "{key}");
    }
}

#[test]
fn the_published_schemas_are_current_and_a_file_may_name_one() {
    for format in ["scene", "preset"] {
        let published = std::fs::read_to_string(project(&format!("docs/schema/{format}.schema.json"))).unwrap();
        assert_eq!(Lab::new().call(&format!("schema {format}"), 0).0, published);
    }
    Scene::from_json(r#"{"$schema": "scene.schema.json", "balls": []}"#).unwrap();
    Preset::from_json(r#"{"$schema": "preset.schema.json", "set": {}}"#).unwrap();
}

#[test]
fn a_frozen_camera_a_fitted_preset_and_a_known_stroke_open_whole() {
    let lab = Lab::new();
    for name in ["camera-1.json", "fitted-preset-1.json", "known-stroke-1.json"] {
        let text = std::fs::read_to_string(project("tests/frozen").join(name)).unwrap();
        lab.write(name, &text);
        lab.call(&format!("import {name} -o again.json"), 0);
        let [frozen, again] =
            [text, lab.read("again.json")].map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
        // A later preset has more constants.
        let part = if name.contains("preset") { "/fitted" } else { "" };
        assert_eq!(frozen.pointer(part).unwrap(), again.pointer(part).unwrap(), "{name}");
    }
}

#[test]
fn frozen_tracks_keep_their_tables() {
    let lab = Lab::new();
    let tracks = std::fs::read_to_string(project("tests/frozen/tracks-with-table-1.json")).unwrap();
    lab.write("old.json", &tracks);
    lab.call("import old.json -o new.json", 0);
    assert_eq!(lab.read("new.json"), tracks);
}

#[test]
fn a_frozen_manifest_still_vouches_for_its_file() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("bug")).unwrap();
    for name in [".cushionlab-manifest", "report.md"] {
        let frozen = project("tests/frozen/report-1").join(name);
        std::fs::copy(frozen, lab.path("bug").join(name)).unwrap();
    }
    lab.call("report throw -o bug --note Replaced", 0);
    assert!(lab.read("bug/report.md").contains("Replaced"));
}

#[test]
fn a_fit_from_before_manifests_is_replaced_only_if_it_is_unchanged_and_of_the_same_track() {
    let lab = Lab::new();
    let tracks = include_str!("../frozen/tracks-1.json");
    let fit = include_str!("../frozen/fit-1.json");
    let line = "fit tracks.json --preset carom --effort 2 -o fits";
    std::fs::create_dir(lab.path("fits")).unwrap();
    let with_target = r#""targets": [{"measure": "stop-x:1", "value": 0, "tolerance": 1}], "set": {"#;
    for (tracks, kept) in [
        (tracks.into(), fit.replace("cm RMS.", "cm RMS. The best so far.")),
        (tracks.into(), fit.replace(r#""set": {"#, r#""note": "Mine", "set": {"#)),
        (tracks.into(), fit.replace(r#""set": {"#, with_target)),
        (tracks.replace("-1.3535", "-1.2535"), fit.into()),
    ] {
        lab.write("tracks.json", tracks);
        lab.write("fits/synthetic-1.json", &kept);
        Recording::from_json(&kept).unwrap();
        lab.refuses(line, &["would be lost"]);
        assert_eq!(lab.read("fits/synthetic-1.json"), kept);
    }
    lab.write("tracks.json", tracks);
    lab.call(line, 0);
    assert_ne!(lab.read("fits/synthetic-1.json"), fit);
    lab.call("verify fits/synthetic-1.json", 0);
}

#[test]
fn a_calibration_that_names_only_its_start_is_taped_as_that() {
    let lab = Lab::new();
    lab.write("old.json", include_str!("../frozen/calibrated-preset-1.json"));
    lab.write("clip.csv", "t,x,y\n0,900,500\n0.1,910,500\n");
    let camera = "--corners=426,416,1225,1040,1669,672,838,289 --image-size 1920x1080 -o out.json";
    assert!(lab.call(&format!("import clip.csv --preset old.json {camera}"), 0).1.contains("2.84 by 1.42"));
    assert!(
        lab.call(&format!("import clip.csv --preset old.json --set table.length=2.83 {camera}"), 0)
            .1
            .contains("2.83 by")
    );
}

/// Where each value is in some JSON, and of what kind.
fn outline(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(key, value)| outline(value, &format!("{path}.{key}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| outline(item, &format!("{path}[]"))).collect(),
        Value::Null => Vec::new(),
        Value::Bool(_) => vec![format!("{path}: flag")],
        Value::Number(_) => vec![format!("{path}: number")],
        Value::String(_) => vec![format!("{path}: text")],
    }
}

#[test]
fn release_1s_command_lines_exit_as_they_did_and_print_all_that_they_did() {
    let lab = Lab::new();
    lab.write("shots.jsonl", include_str!("../data/workloads/pot.jsonl").lines().next().unwrap());
    for frozen in include_str!("../frozen/commands-1.jsonl").lines() {
        let frozen: Value = serde_json::from_str(frozen).unwrap();
        let line = frozen["line"].as_str().unwrap();
        let printed = outline(&lab.json(line, frozen["status"].as_i64().unwrap() as i32), "");
        for expected in frozen["prints"].as_array().unwrap() {
            assert!(printed.iter().any(|found| found == expected), "`{line}` no longer prints {expected}");
        }
    }
}

#[test]
fn a_frozen_recording_of_a_ball_that_drops_opens_whole() {
    let path = project("tests/frozen/recording-drop-1.json");
    let frozen: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    let run = Recording::open(path).unwrap().run().clone();
    assert_eq!(frozen["digest"], run.digest().to_string());
    for kind in ["edge", "back", "pocket"] {
        assert!(run.events().iter().any(|event| event.kind().to_string() == kind), "{kind}");
    }
}
