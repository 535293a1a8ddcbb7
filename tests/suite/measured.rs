//! Deciding about measured shots, going on past bad ones, and predicting.

use crate::filming::{Dice, Row};
use crate::lab::Lab;
use serde_json::{Value, json};

const FIT: &str = "fit clip.csv --set airborne=false --effort 8 -o fits";

fn rows(shots: usize, noise: f64) -> Vec<Row> {
    crate::filming::film(&crate::filming::table(&[]), shots, noise, &mut Dice::new(3))
}

fn lab_with(rows: &[Row]) -> Lab {
    let lab = Lab::new();
    lab.write("clip.csv", crate::filming::csv(rows));
    lab
}

fn json_in(lab: &Lab, file: &str) -> Value {
    serde_json::from_str(&lab.read(file)).unwrap()
}

#[test]
fn jitter_does_not_choose_the_cue_ball_and_resting_balls_flatter_the_error() {
    let mut rows = rows(1, 0.0);
    rows.reverse();
    for (index, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.ball == "red" && row.t < 0.19) {
        row.place[0] += 0.006 * f64::from(index as u32 % 3);
    }
    assert_eq!(lab_with(&rows).json(FIT, 0)["shots"][0]["cue_ball"], "white");

    let mut rows = self::rows(1, 0.0);
    rows.extend((0..=180).map(|frame| Row { shot: 0, t: f64::from(frame) / 30.0, ball: "idle", place: [-1.38, 0.67] }));
    let fit = &lab_with(&rows).json(&format!("{FIT} --set cloth.roll_friction=0.0055"), 0)["shots"][0];
    // A third of the samples are of a ball that never moves.
    assert!(fit["moving_rms"].as_f64().unwrap() > 1.2 * fit["rms"].as_f64().unwrap(), "{fit}");
}

#[test]
fn known_parts_of_a_stroke_are_kept_and_one_shots_own_come_last() {
    let lab = lab_with(&rows(2, 0.001));
    lab.call(
        &format!(
            "{FIT} --stroke 1:side=0.3 --stroke side=-0.1 --stroke 1:speed=2 --set strike.elevation_deg=4 --plots svg"
        ),
        0,
    );
    let [first, second] = ["fits/0.json", "fits/1.json"].map(|file| json_in(&lab, file)["scene"]["strike"].clone());
    assert_eq!([&first["side"], &first["elevation_deg"]], [-0.1, 4.0]);
    assert_eq!([&second["side"], &second["speed"]], [0.3, 2.0]);
    assert!(lab.read("fits/residuals-by-contact.svg").contains("median shot"));
    assert_eq!(lab.json(&format!("{FIT} --shot 0 --cue-ball red"), 0)["shots"][0]["cue_ball"], "red");

    lab.refuses(&format!("{FIT} --cue-ball whit"), &["--cue-ball", "white"]);
    lab.refuses(&format!("{FIT} --cue-ball 7:white"), &["shot \"7\""]);
    lab.refuses(&format!("{FIT} --stroke aim=3"), &["aim_deg"]);
    lab.refuses(&format!("{FIT} --stroke elevation_deg=95"), &["95", "90"]);
    lab.refuses(&format!("{FIT} --stroke side=0.8"), &["miscue"]);
    lab.refuses(&format!("{FIT} --trim 3"), &["--trim", "0.5..6"]);
    lab.refuses(&format!("{FIT} --trim 40.."), &["nothing is left"]);
    lab.refuses(&format!("{FIT} --skip-shot 0,1"), &["every shot"]);
}

#[test]
fn import_keeps_what_was_decided() {
    let lab = lab_with(&rows(3, 0.0));
    lab.call("import clip.csv --skip-shot 1 --skip-ball 2:red --trim 0:0.1..2 --cue-ball white --stroke top=0.1 -o clean.json", 0);
    lab.call("import clean.json -o again.json", 0);
    let shots = json_in(&lab, "again.json");
    assert_eq!([&shots[0]["id"], &shots[1]["id"], &shots[2]], [&json!("0"), &json!("2"), &Value::Null]);
    let times = shots[0]["balls"]["red"]["t"].as_array().unwrap();
    assert_eq!([&times[0], times.last().unwrap()], [0.1, 2.0]);
    assert!(shots[1]["balls"]["red"].is_null());
    assert_eq!(shots[1]["known_stroke"], json!({"ball": "white", "top": 0.1}));
}

#[test]
fn a_bad_shot_is_named_and_the_others_are_done() {
    let mut rows = rows(4, 0.0);
    // Shot 1 has its balls in one place, and shot 2 a ball in two.
    for row in rows.iter_mut().filter(|row| row.shot == 1) {
        row.place = [-0.5, 0.0];
    }
    rows.push(Row { shot: 2, t: 0.0, ball: "white", place: [1.3, 0.0] });
    let lab = lab_with(&rows);
    let (out, error) = lab.call(&format!("{FIT} --json"), 2);
    assert!(error.contains("shot 1") && error.contains("shot 2") && error.contains("--skip-shot 2,1"), "{error}");
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["skipped"].as_array().unwrap().len(), 2);
    assert_eq!([0, 1, 2, 3].map(|shot| lab.path(&format!("fits/{shot}.json")).exists()), [true, false, false, true]);
    lab.call(&format!("{FIT} --skip-shot 2,1"), 0);
    lab.call("calibrate clip.csv --fit cloth.roll_friction --trim ..1.5 -o table.json", 2);
    assert_eq!(json_in(&lab, "table.json")["fitted"]["shots"], 2);
    lab.refuses("import clip.csv -o all.json", &["shot 2"]);
}

#[test]
fn a_prediction_is_a_recording_that_starts_where_the_track_ends() {
    let rows = rows(1, 0.0005);
    let lab = lab_with(&rows);
    let shot = &lab.json("predict clip.csv --set airborne=false --trim ..2.5 -o next", 0)["shots"][0];
    assert_eq!([&shot["start"], &shot["doubtful"]], [&json!(2.5), &json!(false)]);
    lab.call("verify next/0.json", 0);
    for (index, id) in ["white", "red"].into_iter().enumerate() {
        let real = rows.iter().find(|row| row.ball == id && row.t == 3.5).unwrap().place;
        let spread = &shot["balls"][index]["spread"][0];
        let [x, y] = [0, 1].map(|axis| spread["position"][axis].as_f64().unwrap() - real[axis]);
        let radius = spread["radius_90"].as_f64().unwrap();
        assert!((x * x + y * y).sqrt() < radius && radius < 0.1, "{spread}");
    }
}

#[test]
fn billiard_ball_trackers_rows_are_read_however_they_are_saved() {
    let lab = Lab::new();
    let text = "0,710,355,1420,710,2130,1065\n20,730.5,355,1420,710,2130,1065\n40,751,355,1420,710,2130,1065\n";
    let saved =
        [text.to_owned(), text.replace(',', ";").replace('.', ","), text.replace(',', "\t").replace('\n', "\r\n\r\n")];
    for text in saved {
        lab.write("shot.bbt", &text);
        let (_, notes) = lab.call("import shot.bbt -o shot.json", 0);
        let ball = &json_in(&lab, "shot.json")[0]["balls"]["1"];
        assert!(notes.contains("BilliardBallTracker") && ball["t"] == json!([0.0, 0.02, 0.04]), "{text}");
        assert!(
            (ball["x"][1].as_f64().unwrap() + 0.6895).abs() < 1e-12
                && (ball["y"][1].as_f64().unwrap() + 0.355).abs() < 1e-12
        );
    }
    lab.write("metres.csv", "0,0.7,0.3,1.4,0.7,2.1,1\n0.02,0.72,0.3,1.4,0.7,2.1,1\n");
    lab.refuses("import metres.csv -o shot.json", &["header"]);
}

#[test]
fn a_fit_keeps_the_cue_level_unless_the_ball_really_curves() {
    let lab = Lab::new();
    let fitted_elevation = |elevation: f64, table: &str| {
        let strike =
            json!({"speed": 3, "aim_deg": 20, "side": 0.4, "top": -0.3, "elevation_deg": elevation, "time": 0.2});
        lab.write(
            "shot.json",
            json!({"preset": "carom", "balls": [{"position": [-1, -0.3]}], "strike": strike}).to_string(),
        );
        let run = cushionlab::simulate(&cushionlab::Scene::open(lab.path("shot.json")).unwrap());
        let row = |t: f64| {
            let [x, y, _] = run.state_at(0, t).0.position();
            format!("{t},white,{x},{y}\n")
        };
        lab.write(
            "clip.csv",
            format!("t,ball,x,y\n{}", (0..120).map(|frame| row(f64::from(frame) / 30.0)).collect::<String>()),
        );
        let fit = lab.json(&format!("fit clip.csv --preset carom {table} -o fits"), 0);
        let file = format!("fits/{}", fit["shots"][0]["file"].as_str().unwrap());
        json_in(&lab, &file)["scene"]["strike"]["elevation_deg"].as_f64().unwrap()
    };
    assert!(fitted_elevation(2.0, "--set cloth.slide_friction=0.15 --set cloth.roll_friction=0.007") < 15.0);
    assert!(fitted_elevation(55.0, "") > 45.0);
}
