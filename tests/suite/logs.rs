//! Another engine's log, from the file to the findings and the report.

use crate::lab::{Lab, outside_data, project};
use serde_json::{Value, json};

/// When the end rails of `rail-gains.csv` add energy.
const FAULTS: [f64; 2] = [1.1446, 4.1238];

struct Row {
    ball: String,
    /// t, x, y, vx, vy, wx, wy and wz.
    numbers: [f64; 8],
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(project("tests/data/logs").join(name)).unwrap()
}

fn rows() -> Vec<Row> {
    let row = |line: &str| {
        let mut cells: Vec<&str> = line.split(',').collect();
        let ball = cells.remove(1).to_owned();
        Row { ball, numbers: std::array::from_fn(|column| cells[column].parse().unwrap()) }
    };
    text_of("rail-gains.csv").lines().skip(1).map(row).collect()
}

/// The faulty log, written in another way. The ball's id comes first.
fn rewritten(header: &str, cells: impl Fn([f64; 8]) -> Vec<f64>) -> String {
    let line = |row: &Row| format!("\n{},{}", row.ball, json!(cells(row.numbers)).to_string().trim_matches(['[', ']']));
    header.to_owned() + &rows().iter().map(line).collect::<String>()
}

#[track_caller]
fn assert_finds_the_faults(lab: &Lab, arguments: &str, clock_start: f64) {
    let audit = lab.json(&format!("audit {arguments}"), 1);
    let findings = audit["findings"].as_array().unwrap();
    assert!(findings.len() == 1 && audit["contacts"].as_array().unwrap().len() == 8, "{arguments}: {findings:?}");
    let finding = &findings[0];
    assert!(finding["kind"] == "energy-gain" && finding["balls"] == json!(["cue"]), "{arguments}: {finding}");
    assert_eq!(finding["count"], 2);
    for (found, t) in [&finding["t"], &finding["repeats"][0]].into_iter().zip(FAULTS) {
        assert!((found.as_f64().unwrap() - clock_start - t).abs() < 0.002, "{arguments}: {finding}");
    }
}

#[test]
fn a_sound_log_gives_its_constants_as_a_preset() {
    let lab = Lab::new();
    lab.write("log.csv", text_of("sound.csv"));
    let audit = lab.json("audit log.csv -o theirs.json", 0);
    assert!(audit["remarks"][0].as_str().unwrap().contains("No table was named"));
    let preset = cushionlab::Scene::new(cushionlab::Preset::open(lab.path("theirs.json")).unwrap());
    for (key, value) in [
        ("cloth.slide_friction", 0.193),
        ("cloth.roll_friction", 0.012),
        ("cloth.spin_decay", 11.5),
        ("ball.restitution", 0.892),
    ] {
        let Some(cushionlab::Value::Number(found)) = preset.get(key) else { panic!("no {key}") };
        assert!((found / value - 1.0).abs() < 0.01, "{key} is {found}");
    }
    lab.refuses("audit log.csv -o log.csv", &["log.csv"]);
}

#[test]
fn every_form_of_a_log_gives_the_same_findings() {
    let lab = Lab::new();
    let rows = rows();
    let object = |Row { ball, numbers: [t, x, y, vx, vy, wx, wy, wz] }: &Row| json!({ "time": t, "id": ball, "pos": { "x": x, "y": y }, "vel": [vx, vy], "spin": [wx, wy, wz] });
    let wide_header = ["cue", "1", "2"]
        .map(|ball| ["x", "y", "vx", "vy", "wx", "wy", "wz"].map(|name| format!("{ball}_{name}")).join(","));
    let wide_row = |frame: &[Row]| {
        let cells = frame.iter().flat_map(|row| &row.numbers[1..]).map(|number| format!(",{number}"));
        format!("\n{}{}", frame[0].numbers[0], cells.collect::<String>())
    };
    for (name, text) in [
        ("rows.jsonl", rows.iter().map(|row| format!("{}\n", object(row))).collect()),
        ("list.json", format!("{:#}", rows.iter().map(object).collect::<Value>())),
        ("wide.csv", format!("t,{}{}", wide_header.join(","), rows.chunks(3).map(wide_row).collect::<String>())),
        ("names.csv", rewritten("Id,Time,PosX,PosY,VelX,VelY,AngVelX,AngVelY,AngVelZ", Vec::from).replace(',', ";")),
    ] {
        lab.write(name, text);
        assert_finds_the_faults(&lab, name, 0.0);
    }
}

#[test]
fn other_axes_and_units_are_named_and_then_read() {
    const PLAIN: &str = "ball,t,x,y,vx,vy,wx,wy,wz";
    let lab = Lab::new();
    let scaled =
        |factors: [f64; 8]| rewritten(PLAIN, |numbers| numbers.iter().zip(factors).map(|(a, b)| a * b).collect());
    let y_up = |[t, x, y, vx, vy, wx, wy, wz]: [f64; 8]| vec![t, x, 0.83, -y, vx, 0.0, -vy, wx, wz, -wy];
    let y_down = |[t, x, y, vx, vy, wx, wy, wz]: [f64; 8]| vec![t, x + 1.27, 0.635 - y, vx, -vy, -wx, wy, -wz];
    let degrees = 1.0_f64.to_degrees();
    for (text, option, value) in [
        (rewritten("ball,t,x,y,z,vx,vy,vz,wx,wy,wz", y_up), "--axes", "y-up"),
        (rewritten(PLAIN, y_down), "--origin", "top-left"),
        (scaled([1.0, 1.0, 1.0, 1.0, 1.0, degrees, degrees, degrees]), "--spin-unit", "deg/s"),
        (scaled([1.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0]), "--spin-unit", "-rad/s"),
        (scaled([1.0, 1e3, 1e3, 1e3, 1e3, 1.0, 1.0, 1.0]), "--units", "mm"),
        (scaled([1e3, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]), "--time-unit", "ms"),
        (scaled([1.0, 1.0, 1.0, 0.125, 0.125, 1.0, 1.0, 1.0]), "--velocity-unit", "8"),
    ] {
        lab.write("log.csv", text);
        lab.refuses("audit log.csv", &["log.csv", option, value]);
        assert_finds_the_faults(&lab, &format!("log.csv {option}={value}"), 0.0);
    }
    // A distance in a frame is a usual unit of velocity, and so needs no option.
    lab.write("log.csv", scaled([1.0, 1.0, 1.0, 0.02, 0.02, 1.0, 1.0, 1.0]));
    assert_finds_the_faults(&lab, "log.csv", 0.0);
}

#[test]
fn a_saved_track_keeps_its_columns_and_its_clock() {
    let lab = Lab::new();
    let late = |[t, rest @ ..]: [f64; 8]| [&[t + 5000.0], &rest[..]].concat();
    lab.write("log.csv", rewritten("ball,t,x,y,vx,vy,wx,wy,wz", late));
    lab.call("import log.csv -o track.json", 0);
    assert_finds_the_faults(&lab, "track.json", 5000.0);

    let frozen = std::fs::read_to_string(project("tests/frozen/log-track-1.json")).unwrap();
    lab.write("old.json", &frozen);
    lab.call("import old.json -o new.json", 0);
    assert_eq!(lab.read("new.json"), frozen);
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let lab = Lab::new();
    lab.write("log.csv", "t,ball,x,y,vx,vy\n0,a,-1,0,1,0\n\n0.1,a,-0.9,0,fast,0\n");
    lab.refuses("audit log.csv", &["log.csv", "line 4", "vx", "fast"]);
    lab.write(
        "log.jsonl",
        "{\"t\":0,\"ball\":1,\"x\":-1,\"y\":0}\n{\"t\":1,\"ball\":1,\"x\":-1,\"y\":0}\n{\"t\":2,\"ba\n{\"t\":3}\n",
    );
    lab.refuses("audit log.jsonl", &["log.jsonl", "line 3"]);
}

#[test]
fn with_positions_only_it_finds_the_contacts_and_says_what_it_could_not_judge() {
    let lab = Lab::new();
    lab.write("log.csv", rewritten("ball,t,x,y", |numbers| numbers[..3].into()));
    let (text, _) = lab.call("audit log.csv --compare", 0);
    for words in ["in 8 contacts", "since there are no velocities", "torque and small gains of energy", "stronge"] {
        assert!(text.contains(words), "{words}: {text}");
    }
}

#[test]
fn a_report_holds_the_log_itself_and_no_run_that_we_made_up() {
    let lab = Lab::new();
    let log = text_of("rail-gains.csv").replace('\n', "\r\n");
    lab.write("mine.csv", &log);
    let (_, warning) = lab.call("report mine.csv -o bug", 0);
    assert!(warning.contains("whole") && lab.read("bug/log.csv") == log);
    assert!(lab.read("bug/report.md").contains("1.145 s, energy-gain") && lab.path("bug/picture.png").exists());
    assert!(!lab.path("bug/recording.json").exists());
    lab.call("run bug/log-scene.json -o ours.json", 0);
    let ours = cushionlab::Recording::open(lab.path("ours.json")).unwrap();
    assert!(ours.scene().ball_ids().eq(["cue"]) && ours.run().events()[0].time() < 0.02);

    lab.call("report ours.json --against mine.csv -o bug", 0);
    assert!(lab.read("bug/against-log.csv") == log && !lab.path("bug/against.json").exists());
    assert!(!lab.path("bug/log.csv").exists());
}

#[test]
fn our_own_recordings_and_exports_get_no_finding() {
    let lab = Lab::new();
    lab.call("run break -o break.json", 0);
    lab.call("export break.json --rate 30 -o break.csv", 0);
    for file in ["break.json", "break.csv"] {
        assert!(lab.json(&format!("audit {file}"), 0)["contacts"].as_array().unwrap().len() > 20);
    }
}

#[test]
#[ignore = "needs the outside data"]
fn other_programs_saves_and_the_real_match_get_no_finding() {
    let lab = Lab::new();
    for name in [
        "samples/pooltool-0.3.3-carom.json",
        "samples/pooltool-0.6.0-carom.msgpack",
        "samples/pooltool-0.6.0-pool.json",
        "samples/tailuge-worker-out.json",
        "measured/match-shots.json",
        "measured/match-shots-exact.json",
    ] {
        lab.write("in", outside_data(name));
        assert!(!lab.json("audit in", 0)["contacts"].as_array().unwrap().is_empty(), "{name}");
    }
}

const MATTER: &str = "matter.csv --table=50,50,850,450 --ball-radius 10 --time-unit ms";

#[test]
fn a_canvas_game_is_placed_by_its_corners_and_its_dead_bounce_and_drag_are_found() {
    let lab = Lab::new();
    lab.write("matter.csv", text_of("matter-bank.csv"));
    lab.refuses("audit matter.csv", &["--table=X0,Y0,X1,Y1"]);
    let audit = lab.json(&format!("audit {MATTER}"), 1);
    assert_eq!(audit["table"], json!({ "length": 2.54, "width": 1.27, "ball_radius": 0.03175 }));
    let finding = &audit["findings"][0];
    assert!(finding["kind"] == "dead-bounce" && (finding["t"].as_f64().unwrap() - 2.217).abs() < 0.04, "{finding}");
    assert!(finding["message"].as_str().unwrap().contains("Matter.js's Resolver._restingThresh"));
    // Matter's air friction takes a hundredth of the speed in each sixtieth of a second.
    let drag = &audit["traits"][0];
    assert!(drag["kind"] == "drag" && (drag["value"].as_f64().unwrap() / 0.603 - 1.0).abs() < 0.02, "{drag}");
    assert!(!audit["constants"].to_string().contains("cloth."), "{}", audit["constants"]);
}

#[test]
fn a_table_that_lies_along_y_gives_the_same_findings() {
    let lab = Lab::new();
    lab.write("log.csv", text_of("planck-threshold.csv"));
    lab.write("turned.csv", text_of("planck-threshold.csv").replacen("pos_x,pos_y,vel_x,vel_y", "y,x,vy,vx", 1));
    let [along_x, along_y] = ["log.csv --table=-1.27,-0.635,1.27,0.635", "turned.csv --table=-0.635,-1.27,0.635,1.27"]
        .map(|arguments| lab.json(&format!("audit {arguments} --set table.edge=cushions"), 1));
    for key in ["kind", "t", "count", "size"] {
        assert_eq!(along_x["findings"][0][key], along_y["findings"][0][key]);
    }
    assert_eq!(along_x["findings"][0]["kind"], "dead-bounce");
}

#[test]
fn a_ball_whose_numbers_blow_up_is_a_finding_in_the_audit_and_an_alarm_in_the_import() {
    let lab = Lab::new();
    let spoil = |line: &str| match line.split_once(",cue,") {
        Some((t, _)) if t.parse::<f64>().unwrap() > 0.9 => format!("{t},cue{}\n", ",NaN".repeat(7)),
        _ => format!("{line}\n"),
    };
    lab.write("log.csv", text_of("sound.csv").lines().map(spoil).collect::<String>());
    assert_eq!(lab.json("audit log.csv", 1)["findings"][0]["kind"], "non-finite");
    assert!(lab.json("import log.csv -o tracks.json", 0).to_string().contains("non-finite"));
}
