//! Shots are scored against their targets, and constants are found that meet them.

use crate::lab::Lab;
use cushionlab::{Measure, Progress, Scene, ShotSet, Value, simulate};
use serde_json::{Value as Json, json};

fn measured(scene: &Json, measure: &str) -> Option<f64> {
    let scene = Scene::from_json(&scene.to_string()).unwrap();
    match Measure::parse(measure, &scene).unwrap().of(&scene, &simulate(&scene))? {
        Value::Number(number) => Some(number),
        other => panic!("{other} is no number"),
    }
}

fn target(measure: &str, value: f64, tolerance: f64) -> Json {
    json!({ "measure": measure, "value": value, "tolerance": tolerance })
}

fn write_set(lab: &Lab, scenes: &[Json]) {
    lab.write("set.jsonl", scenes.iter().map(|scene| format!("{scene}\n")).collect::<String>());
}

/// A bank, as it would be noted down on a table with these constants.
fn bank(speed: f64, aim_deg: f64, truth: &Json) -> Json {
    let strike = json!({ "speed": speed, "aim_deg": aim_deg });
    let mut scene = json!({ "preset": "carom", "set": truth, "balls": [{ "position": [-1, -0.4] }], "strike": strike });
    let noted = [("heading-rolling:0:1", 0.1), ("stop-x:0", 0.01), ("rest-time:0", 0.03)];
    scene["targets"] = json!(noted.map(|(name, within)| target(name, measured(&scene, name).unwrap(), within)));
    scene["set"] = json!({});
    scene["name"] = json!(format!("bank at {aim_deg}"));
    scene
}

#[test]
fn the_measures_of_a_stunned_ball_are_the_closed_forms() {
    // It leaves at 0.5 m/s along (3, 4), slides until 5/7 of that is left, and rolls to rest.
    let scene = json!({ "balls": [{ "position": [-1, -0.5], "velocity": [0.3, 0.4, 0] }], "set": { "cloth.roll_friction": 0.02 } });
    let rolling = 0.5 * 5.0 / 7.0;
    let length = (0.25 - rolling * rolling) / (2.0 * 0.2 * 9.81) + rolling * rolling / (2.0 * 0.02 * 9.81);
    for (measure, value) in [
        ("speed-out:0:0", 0.5),
        ("heading-out:0:0", 53.130_102_354_156),
        ("speed-rolling:0:0", rolling),
        ("path-length:0", length),
        ("rest-time:0", (0.5 - rolling) / (0.2 * 9.81) + rolling / (0.02 * 9.81)),
        ("crossing-x:0:0:-0.3", -0.85),
        // It stops short of this line, so its heading is continued.
        ("crossing-y:0:0:0.5", 1.5),
    ] {
        assert!((measured(&scene, measure).unwrap() - value).abs() < 1e-9, "{measure}");
    }
    assert_eq!(measured(&scene, "speed-out:0:1"), None);
}

#[test]
fn the_measures_of_a_contact_are_the_closed_forms() {
    // A stunned ball meets a cushion that returns half of its approach, and 0.8 of its speed along the rail.
    let set = json!({ "cushion.model": "damped", "cushion.damped.restitution": 0.5, "cushion.damped.factor": 1,
        "cushion.damped.factor_fall": 0, "cushion.damped.keep_along": 0.8 });
    let scene =
        json!({ "balls": [{ "position": [0.5, 0.506425], "velocity": [1.5, 2, 0], "spin": [0, 0, 3] }], "set": set });
    let slowing = 0.2 * 9.81;
    let speed = (2.5_f64 * 2.5 - 2.0 * slowing * 0.125).sqrt();
    let time = (2.5 - speed) / slowing;
    for (measure, value) in [
        ("contact-time:0:1", time),
        ("speed-in:0:1", speed),
        ("heading-in:0:1", 53.130_102_354_156),
        ("slip-in:0:1", 2.5 - 3.5 * slowing * time),
        ("spin-in:0:1", 3.0 - 10.0 * time),
        ("angle-in:0:1", 53.130_102_354_156),
        ("angle-out:0:1", 39.805_571_092_265),
        ("rebound-ratio:0:1", 0.5),
        ("normal-impulse:0:1", 0.17 * 1.5 * 0.8 * speed),
        ("speed-at:0:0.02", 2.5 - 0.02 * slowing),
        ("slip-at:0:0.02", 2.5 - 0.07 * slowing),
        ("spin-at:0:0.02", 2.8),
    ] {
        let got = measured(&scene, measure).unwrap();
        assert!((got - value).abs() < 1e-9, "{measure} is {got}, not {value}");
    }
    assert_eq!(measured(&scene, "throw:0:1"), None);
}

#[test]
fn check_lists_the_worst_first_and_compares_headings_round_the_circle() {
    let lab = Lab::new();
    let targets =
        [target("heading-out:0:0", -179.5, 1.0), target("speed-out:0:0", 0.6, 0.05), target("cushion-x:0:9", 0.0, 1.0)];
    lab.write(
        "a.json",
        json!({ "balls": [{ "position": [0, 0], "velocity": [-0.5, 0, 0] }], "targets": targets }).to_string(),
    );
    lab.call("import a.json -o saved.json", 0);
    let rows = &lab.json("check saved.json", 1)["targets"];
    assert_eq!([&rows[0]["met"], &rows[1]["met"], &rows[2]["got"]], [&json!(true), &json!(false), &json!(null)]);
    let (table, _) = lab.call("check a.json", 1);
    assert!(["cushion-x", "speed-out", "heading-out"].map(|name| table.find(name).unwrap()).is_sorted(), "{table}");
    lab.call("check drills", 0);
    lab.call("check drills --set cushion.model=damped", 1);
}

#[test]
fn a_bad_target_names_its_scene_and_the_rest_still_run() {
    let lab = Lab::new();
    let good = bank(1.5, 60.0, &json!({}));
    for (bad, word) in [
        (target("stop-x:red", 0.0, 1.0), "red"),
        (target("stop-z", 0.0, 1.0), "stop-z"),
        (target("stop-x", 0.0, 0.0), "above zero"),
        (json!({ "measure": "stop-x", "value": "scored", "tolerance": 1 }), "not a number"),
        (json!({ "measure": "stop-x", "value": 1 }), "no tolerance"),
    ] {
        write_set(
            &lab,
            &[json!({ "name": "Broken", "balls": [{ "position": [0, 0] }], "targets": [bad] }), good.clone()],
        );
        let (table, error) = lab.call("check set.jsonl", 2);
        assert!(["line 1", "Broken", "targets[0]", word].iter().all(|word| error.contains(word)), "{error}");
        assert!(table.contains("3 of 3"));
    }
    lab.refuses("check round-the-table", &["no targets"]);
}

#[test]
fn tune_recovers_a_table_from_strokes_of_unknown_speed_despite_a_wrong_note() {
    let lab = Lab::new();
    let truth = json!({ "cushion.mathavan.restitution": 0.93, "cushion.mathavan.friction": 0.16, "cloth.roll_friction": 0.008 });
    let mut scenes = [(1.2, 60.0), (1.7, 35.0), (1.4, 75.0), (1.1, 50.0)].map(|(speed, aim)| bank(speed, aim, &truth));
    for scene in &mut scenes[..2] {
        scene["strike"]["speed"] = json!(1.5);
        scene["unknown"] = json!({ "strike.speed": [1, 2] });
    }
    let wrong = target("rest-time:0", 30.0, 0.03);
    scenes[3]["targets"].as_array_mut().unwrap().push(wrong);
    write_set(&lab, &scenes);
    let keys = "cushion.mathavan.restitution,cushion.mathavan.friction,cloth.roll_friction";
    let tuned = lab.json(&format!("tune set.jsonl --fit {keys} -o table.json"), 1);
    for constant in tuned["constants"].as_array().unwrap() {
        let wanted = truth[constant["key"].as_str().unwrap()].as_f64().unwrap();
        assert!((constant["value"].as_f64().unwrap() / wanted - 1.0).abs() < 0.01, "{constant}");
    }
    assert!((tuned["unknown"][1]["value"].as_f64().unwrap() - 1.7).abs() < 0.01);
    assert_eq!(tuned["conflicts"].as_array().unwrap().len(), 1);
    assert_eq!(tuned["conflicts"][0]["target"], 12);
    assert_eq!(lab.json("check set.jsonl --preset table.json", 1)["targets"], tuned["targets"]);
}

#[test]
fn tune_says_what_conflicts_and_what_is_left_free() {
    let lab = Lab::new();
    let ball = json!([{ "position": [-1, 0], "velocity": [0.5, 0, 0] }]);
    let lag = |name: &str, stop: f64| json!({ "name": name, "balls": ball, "targets": [target("stop-x", stop, 0.01)] });
    write_set(&lab, &[lag("short", -0.5), lag("long", 0.0)]);
    let (text, _) = lab.call("tune set.jsonl --fit cloth.roll_friction,cloth.slide_friction -o table.json", 1);
    assert!(text.contains("1 of 2") && text.contains(") breaks ") && text.contains("not pinned down"), "{text}");

    lab.refuses("tune set.jsonl --fit cushion.stronge.friction -o table.json", &["stronge.friction", "no effect"]);
    let mut typed = lag("typed", 0.0);
    typed["set"] = json!({ "cloth.roll_friction": 0.01 });
    write_set(&lab, &[typed]);
    lab.refuses("tune set.jsonl --fit cloth.roll_friction -o table.json", &["typed", "sets this itself"]);
}

#[test]
fn the_measured_presets_meet_most_published_observations_under_every_physical_model() {
    let lab = Lab::new();
    // Pool's constants also follow tracked shots, which disagree with some observations. So its own model is held to
    // three quarters of the 44, and the others to 70 %.
    for (game, with_its_own, with_another) in [("pool", 33, 31), ("snooker", 14, 11)] {
        for model in ["compliant", "mathavan", "stronge", "han"] {
            let command = format!("check {game}-observations --preset {game}-measured --set cushion.model={model}");
            let is_all_met = game == "snooker" && model == "compliant";
            let report = lab.json(&command, i32::from(!is_all_met));
            let met = report["targets"].as_array().unwrap().iter().filter(|target| target["met"] == true).count();
            assert!(met >= if model == "compliant" { with_its_own } else { with_another }, "{command}: {met}");
        }
    }
}

fn roll() -> Json {
    json!({ "name": "Roll", "preset": "carom", "balls": [{ "position": [-1, 0] }], "strike": { "speed": 0.3, "top": 0.4 },
        "targets": [target("stop-x:0", -0.16, 0.02)] })
}

#[test]
fn a_run_with_an_alarm_meets_no_target() {
    let lab = Lab::new();
    let scene = json!({ "set": { "solver": "fixed", "fixed.rate": 60, "fixed.iterations": 1 }, "rack": { "shape": "nine" },
        "balls": [{ "position": [-0.635, 0] }], "strike": { "speed": 6.5 }, "targets": [target("speed-out:0:0", 8.5, 0.5)] });
    write_set(&lab, &[scene]);
    let row = &lab.json("check set.jsonl", 1)["targets"][0];
    assert!(row["met"] == false && row["miss"].as_f64().unwrap().abs() < 1.0 && row["alarms"][0].is_object(), "{row}");
}

#[test]
fn a_folder_is_read_whole_but_for_what_is_not_the_users() {
    let lab = Lab::new();
    std::fs::create_dir_all(lab.path("shots/more")).unwrap();
    lab.write("shots/a.json", roll().to_string());
    lab.write("shots/._a.json", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    lab.write("shots/club.json", r#"{"preset": "carom", "set": {}}"#);
    lab.write("shots/notes.md", "# Notes");
    lab.write("shots/b.JSONL", format!("{}\n{}\n", roll(), roll()));
    lab.write("shots/more/c.txt", lab.call("share shots/a.json", 0).0);
    let (out, said) = lab.call("check shots", 0);
    assert!(out.contains("4 of 4") && said.contains("no scenes: 2"), "{out}{said}");
}

#[test]
fn a_set_reads_alike_as_lines_as_a_list_and_laid_out_for_reading() {
    let lab = Lab::new();
    let pretty = serde_json::to_string_pretty(&roll()).unwrap();
    for text in [
        format!("\u{feff}{0}\r\n\r\n{0}", roll()),
        format!("{0},\n{0},\n", roll()),
        format!("[{pretty},{pretty}]"),
        format!("{pretty}\n{pretty}"),
    ] {
        lab.write("set.json", &text);
        assert!(lab.call("check set.json", 0).0.contains("2 of 2"), "{text}");
    }
}

#[test]
fn tune_starts_from_the_scenes_own_constants_and_moves_none_to_another_table() {
    let lab = Lab::new();
    let mut lag = roll();
    lag["set"] = json!({ "cloth.roll_friction": 0.008, "cushion.model": "stronge" });
    lag["strike"]["speed"] = json!(0.9);
    lab.write("typed.json", lag.to_string());
    lab.call("import typed.json -o saved.json", 0);
    for scene in ["typed.json", "saved.json"] {
        lab.command(&format!("tune {scene} --fit cushion.stronge.restitution -o tuned.json")).output().unwrap();
        let set = serde_json::from_str::<Json>(&lab.read("tuned.json")).unwrap()["set"].take();
        assert!(set["cushion.model"] == "stronge" && set["cloth.roll_friction"] == 0.008, "{scene}");
    }

    let mut on_pool = roll();
    on_pool["name"] = json!("On pool");
    on_pool["preset"] = json!("pool-9ft");
    write_set(&lab, &[roll(), on_pool]);
    lab.refuses(
        "tune set.jsonl --fit cloth.roll_friction -o out.json",
        &["different tables", "Roll", "On pool", "--preset"],
    );
}

#[test]
fn the_order_of_the_keys_changes_only_the_order_of_the_report() {
    let truth = json!({ "cloth.roll_friction": 0.006, "cushion.mathavan.restitution": 0.9 });
    let scenes = [30.0, 50.0].map(|aim| Scene::from_json(&bank(1.5, aim, &truth).to_string()).unwrap());
    let tuned = |keys: [&str; 3]| {
        let tuned = ShotSet::of(&scenes).tune(&keys.map(String::from), None, 1, &Progress::new()).unwrap();
        assert!(tuned.estimates.iter().map(|estimate| estimate.key).eq(keys));
        tuned.preset
    };
    let [roll, bounce, grip] = ["cloth.roll_friction", "cushion.mathavan.restitution", "cushion.mathavan.friction"];
    assert_eq!(tuned([roll, bounce, grip]), tuned([grip, roll, bounce]));
}

/// A cue ball that stuns the 1 into the left side pocket, which is number 1.
fn side_pot() -> Json {
    let balls = json!([{ "id": "cue", "position": [0, 0] }, { "id": "1", "position": [0, 0.3] }]);
    json!({ "name": "pot", "balls": balls, "strike": { "speed": 1, "aim_deg": 90, "top": -0.3 } })
}

#[test]
fn an_updated_set_holds_its_outcomes_and_fails_once_the_pocket_is_too_tight() {
    let lab = Lab::new();
    let mut pot = side_pot();
    pot["balls"][1]["position"][0] = json!(0.004);
    write_set(&lab, &[pot]);
    lab.call("check set.jsonl --update", 0);
    let targets = serde_json::from_str::<Json>(&lab.read("set.jsonl")).unwrap()["targets"].clone();
    let wanted =
        |measure: &str| &targets.as_array().unwrap().iter().find(|row| row["measure"] == measure).unwrap()["value"];
    assert!(wanted("pocket:1").as_f64() == Some(1.0) && wanted("first-hit:cue") == "1", "{targets}");

    let tight = lab.json("check set.jsonl --set pocket.side.mouth=0.075", 1);
    let pocket = tight["targets"].as_array().unwrap().iter().find(|row| row["measure"] == "pocket:1").unwrap();
    assert_eq!(pocket["got"], "none");
    lab.call("tune set.jsonl --set pocket.side.mouth=0.075 --fit pocket.side.mouth -o wider.json", 0);
    lab.call("check set.jsonl --preset wider.json", 0);
}

#[test]
fn a_folder_of_recordings_is_verified_and_the_one_that_was_edited_is_named() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("suite")).unwrap();
    for name in ["bank", "kick"] {
        lab.call(&format!("run {name} -o suite/{name}.json"), 0);
    }
    lab.call("verify suite", 0);
    lab.write("suite/kick.json", lab.read("suite/kick.json").replacen("\"speed\": 1.2", "\"speed\": 1.3", 1));
    assert!(lab.call("verify suite", 1).0.contains("kick.json"));
}

#[test]
fn a_sweep_by_diamond_sends_the_ball_through_each_diamond() {
    let lab = Lab::new();
    lab.write(
        "lone.json",
        json!({ "preset": "carom", "balls": [{ "id": "cue", "position": [0, 0] }], "strike": { "speed": 1 } })
            .to_string(),
    );
    lab.call("sweep lone.json --vary diamond.left=5:7:3 --measure cushion-x:cue:1 -o out.csv", 0);
    for (row, diamonds_along) in lab.read("out.csv").lines().skip(1).zip([1.0, 2.0, 3.0]) {
        // The diamonds are 8 cm behind the nose, and the ball's centre turns a radius short of that.
        let expected = diamonds_along * 0.355 * (0.71 - 0.03075) / (0.71 + 0.08);
        let found: f64 = row.split(',').nth(2).unwrap().parse().unwrap();
        assert!((found - expected).abs() < 1e-4, "{row} against {expected}");
    }
}

#[test]
fn the_constants_that_act_are_exported_with_their_changes_and_a_diagram_with_its_contacts() {
    let lab = Lab::new();
    lab.call("export bank --set cloth.slide_friction=0.25 --what constants -o table.csv", 0);
    let table = lab.read("table.csv");
    assert!(
        table.contains("cloth.slide_friction,0.25,,0.2,") && table.contains("mathavan") && !table.contains("stronge")
    );
    lab.write("pot.json", side_pot().to_string());
    lab.call("export pot.json --what diagram -o pot.svg", 0);
    assert!(lab.read("pot.svg").contains("the 1 drops in the left side pocket"));
}
