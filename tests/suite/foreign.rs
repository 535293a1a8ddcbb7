//! Other programs' files give what those programs give. `imports/expected.json` has their results, and says why.

use crate::lab::{Lab, project};
use serde_json::{Value, json};

fn distance(one: &Value, other: &Value) -> f64 {
    let pairs = one.as_array().unwrap().iter().zip(other.as_array().unwrap());
    pairs.map(|(a, b)| a.as_f64().unwrap() - b.as_f64().unwrap()).map(|gap| gap * gap).sum::<f64>().sqrt()
}

/// What a file becomes, and what was said about it.
fn imported(content: impl AsRef<[u8]>, options: &str) -> (Value, String) {
    let lab = Lab::new();
    lab.write("in", content);
    let (_, said) = lab.call(&format!("import in -o out.json {options}"), 0);
    (serde_json::from_str(&lab.read("out.json")).unwrap(), said)
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/imports").join(name)).unwrap()
}

#[test]
fn each_sample_gives_its_own_programs_result() {
    for case in serde_json::from_slice::<Vec<Value>>(&sample("expected.json")).unwrap() {
        let lab = Lab::new();
        let content = sample(case["file"].as_str().unwrap());
        let options: Vec<String> = serde_json::from_value(case["options"].clone()).unwrap();
        let options = options.join(" ");
        lab.write("in", &content);
        if let Some(ends) = case["ends"].as_object() {
            let summary = lab.json("run in", 0);
            for (id, end) in ends {
                let ball = summary["balls"].as_array().unwrap().iter().find(|ball| ball["id"] == **id).unwrap();
                assert!(distance(end, &ball["position"]) <= case["within"].as_f64().unwrap(), "{ball} in {case}");
            }
        } else if let Some(tracks) = case["tracks"].as_object() {
            let (shots, _) = imported(content, &options);
            assert!(shots[0]["balls"].as_object().unwrap().keys().eq(tracks.keys()), "{case}");
            for (id, end) in tracks {
                let last = ["t", "x", "y"].map(|axis| shots[0]["balls"][id][axis].as_array().unwrap().last());
                assert!(distance(end, &json!(last)) < 1e-9, "{case}");
            }
        } else if let Some(word) = case["refused"].as_str() {
            lab.refuses("import in -o out.json", &[word]);
        } else {
            assert!(imported(content, &options).1.contains(case["noted"].as_str().unwrap()), "{case}");
        }
    }
}

#[test]
fn tailuges_game_and_numbering_carry_over() {
    let ball = |id: u32, x: f64| json!({ "id": id, "pos": { "x": x, "y": 0 } });
    let input = json!({
        "ruleType": "snooker",
        "balls": [ball(40, -0.5), ball(41, 0.0), ball(42, 0.5)],
        "shot": { "cueBallId": 0, "angle": 0, "power": 0.5 },
    });
    let (scene, said) = imported(input.to_string(), "");
    assert_eq!(scene["game"], json!({ "rules": "snooker", "colours": { "0": "white", "1": "yellow", "2": "green" } }));
    assert!(said.contains("\"40\" is ball 0"), "{said}");
    let lab = Lab::new();
    lab.write("in", input.to_string());
    assert_eq!(lab.json("run in", 0)["verdict"]["outcome"], "missed");
}

#[test]
fn a_links_events_before_the_first_stroke_move_the_balls() {
    let state = json!({
        "init": [-0.5, 0, 0.5, 0, 0.8, 0],
        "shots": [
            { "type": "RERACK", "ballinfo": { "balls": [{ "id": 1, "pos": { "x": 0.4, "y": 0.1 } }] } },
            { "type": "PLACEBALL", "pos": { "x": -0.6, "y": 0.2 }, "respot": { "id": 2, "pos": { "x": 0.7, "y": 0.3 } } },
            { "type": "CHAT" },
            { "type": "AIM", "angle": 0, "power": 1 },
            { "type": "PLACEBALL", "pos": { "x": 0, "y": 0 } },
        ],
    });
    let (scene, said) = imported(format!("?ruletype=nineball&state={state}"), "");
    let places: Vec<_> = scene["balls"].as_array().unwrap().iter().map(|ball| &ball["position"]).collect();
    assert_eq!(json!(places), json!([[-0.6, 0.2], [0.4, 0.1], [0.7, 0.3]]));
    assert!(said.contains("CHAT") && scene["game"]["rules"] == "nine-ball", "{said}");
}

#[test]
fn pooltools_stroke_is_ours_to_tune_and_gives_its_motion() {
    let mut save: Value = serde_json::from_slice(&sample("pooltool-scene-stroke.json")).unwrap();
    for (key, value) in [("V0", 2.0), ("phi", 90.0), ("theta", 60.0), ("a", 0.3), ("b", 0.0)] {
        save["cue"][key] = json!(value);
    }
    let scene = cushionlab::Scene::from_json(&imported(save.to_string(), "").0.to_string()).unwrap();
    assert!(scene.get("strike.speed").is_some());
    let params = &save["balls"]["white"]["params"];
    let speed = 4.0 / (1.0 + params["m"].as_f64().unwrap() / 0.48 + 2.5 * 0.09);
    let spin = 2.5 * speed * 0.3 / params["R"].as_f64().unwrap();
    let (state, _) = cushionlab::simulate(&scene).state_at(scene.ball_ids().position(|id| id == "white").unwrap(), 0.0);
    assert!((distance(&json!(state.velocity()), &json!([0, 0, 0])) - speed / 2.0).abs() < 1e-9);
    assert!(distance(&json!(state.spin()), &json!([-spin * 0.75_f64.sqrt(), 0, -spin / 2.0])) < 1e-6);
}

#[test]
fn pooltools_snooker_pockets_are_measured_from_its_arcs() {
    let (recording, _) = imported(sample("pooltool-snooker-jaw.msgpack"), "");
    let keys = ["corner.mouth", "corner.jaw_deg", "side.mouth", "side.jaw_deg", "point_radius", "side_rounding"];
    let found = keys.map(|key| &recording["scene"]["set"][format!("pocket.{key}")]);
    assert!(distance(&json!(found), &json!([0.083, 135, 0.075, 90, 0.09144, 0.0635 / 0.09144])) < 1e-3, "{found:?}");
    assert_eq!(recording["alarms"], json!([]));
}

#[test]
fn cushions_that_no_rectangle_has_are_noted() {
    let mut save: Value = serde_json::from_slice(&sample("pooltool-one-cushion.json")).unwrap();
    assert!(!imported(save.to_string(), "").1.contains("cushions"));
    save["table"]["cushion_segments"]["linear"]["extra"] = json!({ "p1": [0.4, 1, 0.05], "p2": [0.5, 1, 0.05] });
    let (_, said) = imported(save.to_string(), "");
    assert!(said.contains("not carried over: 1") && said.contains("differ in height"), "{said}");
}

#[test]
fn older_kinovea_tracks_are_parted_by_blank_lines() {
    let text = "#Kinovea Trajectory data export\n#T X Y\n0:00:00:00 1,5 2\n0:00:00:04 2,5 2\n\n0:00:00:00 30 5\n0:00:00:04 30 5\n";
    let (shots, _) = imported(text, "--units cm --origin centre");
    assert_eq!(shots[0]["balls"]["1"], json!({ "t": [0.0, 0.04], "x": [0.015, 0.025], "y": [0.02, 0.02] }));
    assert_eq!(shots[0]["balls"].as_object().unwrap().len(), 2);
}

#[test]
fn a_diff_pairs_balls_the_same_way_from_either_side_and_names_those_left_over() {
    let lab = Lab::new();
    let track = |balls: &[(&str, f64)]| {
        let rows = balls.iter().flat_map(|(id, x)| [0, 1].map(|t| format!("{t},{id},{x},0\n")));
        format!("t,ball,x,y\n{}", rows.collect::<String>())
    };
    lab.write("two.csv", track(&[("1", -0.5), ("2", 0.0)]));
    lab.write("three.csv", track(&[("0", -0.5), ("1", 0.0), ("2", 0.5)]));
    lab.write(
        "three.json",
        json!({ "preset": "carom", "balls": ([-0.5, 0.0, 0.5].map(|x| json!({ "position": [x, 0] }))) }).to_string(),
    );
    for three in ["three.csv", "three.json"] {
        for (line, side) in
            [(format!("diff two.csv {three}"), "only_in_b"), (format!("diff {three} two.csv"), "only_in_a")]
        {
            let diff = lab.json(&line, 1);
            assert_eq!((&diff[side], &diff["max_distance"]), (&json!(["2"]), &json!(0.0)), "{line}");
            assert!(lab.call(&line, 1).0.contains("only in"));
        }
    }
}
