//! Tracks are fitted on the table that they are from, and a result keeps the physics that it started with.

use crate::lab::Lab;
use serde_json::{Value, json};

/// A lone ball round a pool table, as `pool.csv`. Its origin is a corner if `is_cornered`.
fn film_pool(lab: &Lab, is_cornered: bool) {
    let strike = json!({ "speed": 1.6, "aim_deg": 35, "top": 0.2 });
    lab.write(
        "pool.json",
        json!({ "balls": [{ "id": "cue", "position": [-0.8, -0.3] }], "strike": strike }).to_string(),
    );
    lab.call("export pool.json --rate 60 -o full.csv", 0);
    let [right, up] = if is_cornered { [1.27, 0.635] } else { [0.0; 2] };
    let row = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let [x, y] = [3, 4].map(|column| cells[column].parse::<f64>().unwrap());
        format!("{},cue,{:.4},{:.4}\n", cells[0], x + right, y + up)
    };
    lab.write(
        "pool.csv",
        "t,ball,x,y\n".to_owned() + &lab.read("full.csv").lines().skip(1).map(row).collect::<String>(),
    );
}

#[track_caller]
fn assert_fits_on_pool(lab: &Lab, arguments: &str) {
    let (out, said) = lab.call(&format!("fit {arguments} --effort 8 -o fits --json"), 0);
    let fit: Value = serde_json::from_str(&out).unwrap();
    assert!(said.contains("the table is pool-9ft") && fit["score"]["median"].as_f64().unwrap() < 0.005, "{said}{out}");
}

#[test]
fn tracks_show_their_table_from_its_centre_or_its_corner() {
    let lab = Lab::new();
    film_pool(&lab, false);
    assert_fits_on_pool(&lab, "pool.csv");
    assert_eq!(lab.json("predict pool.csv --trim ..0.3 -o next", 0)["preset"], "pool-9ft");
    film_pool(&lab, true);
    assert_fits_on_pool(&lab, "pool.csv --origin corner");
}

#[test]
fn tracks_that_do_not_show_their_table_ask_for_it() {
    let lab = Lab::new();
    film_pool(&lab, true);
    lab.write("start.csv", lab.read("pool.csv").lines().take(20).map(|line| format!("{line}\n")).collect::<String>());
    lab.call("import start.csv --origin corner -o start.json", 0);
    for command in ["fit", "calibrate", "predict"] {
        lab.refuses(&format!("{command} start.json -o out"), &["start.json", "which table", "--preset"]);
    }
    // The corner is kept, so naming the table later still finds its centre.
    lab.call("fit start.json --preset pool-9ft --effort 4 -o fits", 0);
    let start = &serde_json::from_str::<Value>(&lab.read("fits/0.json")).unwrap()["scene"]["balls"][0]["position"];
    assert!((start[0].as_f64().unwrap() + 0.8).abs() < 1e-3 && (start[1].as_f64().unwrap() + 0.3).abs() < 1e-3);
    lab.refuses("import start.csv --corners 1,9,9,9,9,1,1,1 --image-size 10x10 -o out.json", &["pixels", "--preset"]);
}

#[test]
fn tracks_remember_the_table_that_they_were_imported_with() {
    let lab = Lab::new();
    film_pool(&lab, false);
    lab.write("club.json", r#"{"name": "club", "preset": "pool-9ft", "set": {"cushion.model": "han"}}"#);
    for saved in ["tracks.json", "tracks.csv"] {
        lab.call(&format!("import pool.csv --trim ..0.3 --preset pool-9ft -o {saved}"), 0);
        assert_fits_on_pool(&lab, saved);
        lab.call(&format!("import pool.csv --trim ..0.3 --preset club.json -o {saved}"), 0);
        assert_eq!(lab.json(&format!("predict {saved} -o next"), 0)["preset"], "club");
        assert!(lab.read("next/0.json").contains(r#""cushion.model": "han""#));
    }
    lab.call("run pool.json -o recording.json", 0);
    assert_fits_on_pool(&lab, "recording.json");
}

#[test]
fn a_calibration_changes_only_what_it_fits_whatever_the_order_of_its_keys() {
    let lab = Lab::new();
    let calibrated = |keys: &str| {
        let some_shots =
            "--skip-shot synthetic-4,synthetic-5,synthetic-6,synthetic-7,synthetic-8,synthetic-9 --trim ..2";
        lab.call(&format!("calibrate synthetic-tracks {some_shots} --fit {keys} -o found.json"), 0);
        lab.read("found.json")
    };
    assert_eq!(calibrated("cloth.roll_friction,ball.restitution"), calibrated("ball.restitution,cloth.roll_friction"));
    lab.call("run masse --preset carom -o plain.json", 0);
    let diff = lab.json("diff plain.json masse --preset found.json", 1);
    let changed: Vec<&Value> = diff["changed_inputs"].as_array().unwrap().iter().map(|change| &change["key"]).collect();
    assert_eq!(changed, ["cloth.roll_friction", "ball.restitution"]);
}

#[test]
fn a_raised_cue_makes_the_ball_jump_on_every_table_that_is_recommended() {
    let lab = Lab::new();
    for preset in ["carom-match", "pool-measured", "snooker-measured"] {
        let events = lab.json(&format!("run jump --preset {preset}"), 0)["events"].take();
        assert!(events.as_array().unwrap().iter().filter(|event| event["kind"] == "slate").count() > 2, "{preset}");
    }
}

#[test]
fn the_audit_takes_gravity_and_the_cloth_from_its_input() {
    let lab = Lab::new();
    for (gravity, friction, spin_decay) in [(5.0, 0.2, 4.0), (25.0, 0.2, 4.0), (9.81, 0.7, 100.0)] {
        let set = format!(
            "--set gravity={gravity} --set cloth.slide_friction={friction} --set cloth.spin_decay={spin_decay}"
        );
        lab.call(&format!("export round-the-table {set} --rate 240 -o log.csv"), 0);
        for input in ["round-the-table", "log.csv"] {
            let constants = lab.json(&format!("audit {input} {set}"), 0)["constants"].take();
            for (key, truth) in
                [("cloth.slide_friction", friction), ("cloth.roll_friction", 0.005), ("cloth.spin_decay", spin_decay)]
            {
                let found = constants.as_array().unwrap().iter().find(|constant| constant["key"] == key).unwrap();
                assert!((found["value"].as_f64().unwrap() / truth - 1.0).abs() < 0.01, "{input} {set}: {found}");
            }
        }
    }
}
