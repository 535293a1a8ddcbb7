//! The commands, from outside.

use crate::lab::Lab;
use serde_json::json;

#[test]
fn a_recording_verifies_and_an_edited_one_does_not() {
    let lab = Lab::new();
    let summary = lab.json("run round-the-table -o a.json", 0);
    assert_eq!(lab.json("verify a.json", 0)["digest"], summary["digest"]);
    lab.write("moved.json", lab.read("a.json").replace("\"position\": [0.71, 0.0, ", "\"position\": [0.72, 0.0, "));
    assert_eq!(lab.json("verify moved.json", 1)["intact"], false);
    let older = lab
        .read("a.json")
        .replace(&format!("\"physics_version\": {}", cushionlab::PHYSICS_VERSION), "\"physics_version\": 0")
        .replace("\"speed\": 2.8", "\"speed\": 2.7");
    lab.write("older.json", older);
    let (text, _) = lab.call("verify older.json", 1);
    assert!(text.contains("physics version 0") && text.contains("paths moved by"), "{text}");
}

#[test]
fn diff_names_the_input_the_event_and_the_growth() {
    let lab = Lab::new();
    let summary = lab.json("run round-the-table -o a.json", 0);
    lab.call("run round-the-table --set cushion.mathavan.friction=0.2201 -o b.json", 0);
    let diff = lab.json("diff a.json b.json", 1);
    assert_eq!(diff["changed_inputs"], json!([{"key": "cushion.mathavan.friction", "a": 0.22, "b": 0.2201}]));
    let cushion = summary["events"].as_array().unwrap().iter().find(|event| event["kind"] == "cushion").unwrap();
    assert_eq!(diff["first_divergence"]["t"], cushion["t"]);
    assert_eq!(diff["growth"][9][1], diff["max_distance"]);
    assert_eq!(lab.json("diff a.json b.json --tolerance 0.5", 0)["first_divergence"], json!(null));
    assert_eq!(lab.json("diff a.json a.json", 0)["max_distance"], 0.0);
}

#[test]
fn diff_takes_one_shot_of_a_track_file() {
    let lab = Lab::new();
    lab.write("scene.json", r#"{"preset": "carom", "balls": [{"id": "white", "position": [0.5, 0.25]}]}"#);
    let shot = |id: u32, x: f64| json!({"id": id, "balls": {"1": {"t": [0, 1, 2], "x": [0.5, 0.5, x], "y": [0.25, 0.25, 0.25]}}});
    lab.write("tracks.json", json!([shot(4, 0.5), shot(5, 0.75)]).to_string());
    lab.refuses("diff tracks.json scene.json", &["tracks.json", "--shot"]);
    lab.call("diff tracks.json scene.json --shot 4", 0);
    let diff = lab.json("diff scene.json tracks.json --shot 5", 1);
    assert_eq!((&diff["first_divergence"]["t"], &diff["max_distance"]), (&json!(2.0), &json!(0.25)));
}

#[test]
fn the_csv_spans_the_run_exactly_and_keeps_text_as_text() {
    let lab = Lab::new();
    lab.write("scene.json", r#"{"balls": [{"id": "=1+1,\"x\"", "position": [0, 0], "velocity": [0.3, 0, 0]}]}"#);
    let summary = lab.json("run scene.json -o a.json", 0);
    lab.call("export a.json --rate 10 -o a.csv", 0);
    let text = lab.read("a.csv");
    assert!(text.starts_with("t,ball,state,x,y,z,vx,vy,vz,wx,wy,wz,slip,"));
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
    let first = &rows[0];
    let last = rows.last().unwrap();
    assert_eq!((&first[0], &first[1], &last[2]), ("0.0", "'=1+1,\"x\"", "resting"));
    assert_eq!(summary["duration"], last[0].parse::<f64>().unwrap());
    assert_eq!(summary["balls"][0]["position"][0], last[3].parse::<f64>().unwrap());
    lab.refuses("export a.json --rate 1e9 -o a.csv", &["50 million"]);
    assert_eq!(lab.read("a.csv"), text);
}

#[test]
fn a_preset_file_is_found_beside_its_scene() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("club")).unwrap();
    lab.write("club/slow.json", r#"{"preset": "carom", "set": {"cloth.roll_friction": 0.02}}"#);
    lab.write("club/scene.json", r#"{"preset": "slow.json", "balls": [{"position": [0, 0]}], "strike": {"speed": 1}}"#);
    let digest = &lab.json("run club/scene.json -o a.json", 0)["digest"];
    assert_eq!(&lab.json("run club/scene.json --preset carom --set cloth.roll_friction=0.02", 0)["digest"], digest);
    std::fs::remove_dir_all(lab.path("club")).unwrap();
    lab.call("verify a.json", 0);
}

#[test]
fn bad_input_names_the_file_the_field_and_the_remedy() {
    let lab = Lab::new();
    for (content, words) in [
        (r#"{"balls": [{"postion": [0, 0]}]}"#, &["balls[0]", "did you mean \"position\""][..]),
        (r#"{"balls": [], "set": {"roll_friction": 0.01}}"#, &["cloth.roll_friction"]),
        (r#"{"balls": [], "set": {"gravity": 9, "gravity": 10}}"#, &["twice"]),
        (r#"{"balls": [], "set": {"cushion.model": "strong"}}"#, &["cushion.model", "stronge"]),
        (r#"{"balls": [], "set": {"ball.mass": "0,2"}}"#, &["ball.mass", "0,2", "point"]),
        (r#"{"balls": [{"position": [0]}]}"#, &["balls[0].position", "x and y"]),
        (r#"{"balls": [{"position": [0, 0]}], "strike": {"speed": 1, "side": 0.6}}"#, &["miscue", "0.5"]),
        (r#"{"balls": [{"position": [0, 0]}], "strike": {"speed": 1, "ball": "cue"}}"#, &["strike.ball", "cue"]),
        (r#"{"format": "cushionlab-scene", "version": 99, "balls": [], "wind": 3}"#, &["version", "99", "update"]),
        ("{\n\"balls\": [],\n}", &["line 3"]),
    ] {
        lab.write("bad.json", content);
        lab.refuses("run bad.json", &[&["bad.json"], words].concat());
    }
    lab.refuses("run round-the-tabel", &["round-the-table"]);
    lab.refuses("run break -o missing/a.json", &["missing/a.json", "cannot write"]);
    lab.refuses("impact --velocity=1,-1", &["velocity", "positive"]);
    lab.refuses("verfy", &["verify"]);
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "gui")))]
fn with_no_display_it_names_a_command_that_works() {
    let lab = Lab::new();
    lab.refuses("", &["cushionlab run round-the-table"]);
    lab.refuses("synthetic-tracks", &["cannot open the workbench"]);
    lab.call("run round-the-table", 0);
}

#[test]
fn the_parameter_page_is_what_the_program_prints() {
    let page = std::fs::read_to_string(crate::lab::project("docs/parameters.md")).unwrap().replace('\r', "");
    assert!(
        page.contains(&Lab::new().call("params --markdown", 0).0),
        "paste `cushionlab params --markdown` into docs/parameters.md"
    );
}

#[test]
#[ignore = "needs CUSHIONLAB_DATA"]
fn a_real_shot_diffs_against_itself_and_against_a_recording() {
    let lab = Lab::new();
    lab.write("match.json", crate::lab::outside_data("measured/match-shots.json"));
    lab.call("diff match.json match.json --shot 0", 0);
    assert!(lab.json("diff match.json round-the-table --shot 0", 1)["rms_distance"].as_f64().unwrap() > 0.01);
}

#[test]
fn a_report_verifies_elsewhere_and_holds_nothing_private() {
    let lab = Lab::new();
    let elsewhere = Lab::new();
    let scene = r#"{"name": "<b>ann's</b> | /home/ann/shots", "balls": [{"id": "a<&>", "position": [0, 0]}], "strike": {"speed": 2}}"#;
    lab.write("scene.json", scene);
    lab.call("run scene.json --set cushion.model=stronge -o b.json", 0);
    let mut report = lab.command("report scene.json --set gravity=9.8 --against b.json --note Ann:/srv/ann/x -o out");
    assert!(report.env("HOME", "/srv/ann").env("USER", "ann").output().unwrap().status.success());
    for name in ["recording.json", "against.json", "report.md"] {
        let text = lab.read(&format!("out/{name}"));
        let words = text.lines().filter(|line| !line.contains("cushionlab:")).collect::<String>().to_lowercase();
        assert!(!words.contains("ann") && !words.contains("/home"), "{name}");
        elsewhere.write(name, text);
    }
    let digest = &elsewhere.json("verify recording.json", 0)["digest"];
    let summary = elsewhere.read("report.md");
    assert!(
        !summary.contains("<b>") && summary.contains("gravity: 9.81") && summary.contains("First divergence"),
        "{summary}"
    );
    let line = summary.lines().find_map(|line| line.strip_prefix("cushionlab run ")).unwrap();
    assert_eq!(&elsewhere.json(&format!("run {line}"), 0)["digest"], digest);
    elsewhere.refuses(&format!("run {}", &line[..200]), &["cut short"]);
    assert!(std::fs::read(lab.path("out/picture.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(std::fs::read(lab.path("out/animation.gif")).unwrap().starts_with(b"GIF89a"));
    lab.call("export scene.json -o a.svg", 0);
    assert!(lab.read("a.svg").contains("&lt;b&gt;ann's&lt;/b&gt;"));
}

#[test]
fn no_command_writes_over_its_input() {
    let lab = Lab::new();
    let scene = lab.call("presets round-the-table", 0).0;
    lab.write("mine.json", &scene);
    for command in ["run", "export", "import", "search", "sweep --vary strike.speed=1:2:2 --shard 1/1"] {
        lab.refuses(&format!("{command} mine.json -o ./mine.json"), &["mine.json", "is the input"]);
    }
    assert_eq!(lab.read("mine.json"), scene);
}

#[test]
fn help_groups_the_commands_and_keeps_rare_options_where_they_are_at_home() {
    let lab = Lab::new();
    let (help, _) = lab.call("--help", 0);
    let (_, for_a_real_table) = help.split_once("Measure a real table:").unwrap();
    assert!(for_a_real_table.trim_start().starts_with("fit"), "{help}");
    assert!(lab.call("audit --help", 0).0.contains("--units"));
    assert!(!lab.call("run --help", 0).0.contains("--units"));
    lab.call("run round-the-table --units mm", 0);
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_keys_and_presets() {
    let lab = Lab::new();
    lab.write("completions.bash", lab.call("completions bash", 0).0);
    let complete = |line: &str| {
        let script = format!(
            r#"source "$0"; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _cushionlab cushionlab "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        let done = std::process::Command::new("bash").arg("-c").arg(script).arg(lab.path("completions.bash")).output();
        String::from_utf8(done.unwrap().stdout).unwrap().trim().to_owned()
    };
    assert_eq!(complete("cushionlab cal"), "calibrate");
    assert_eq!(complete("cushionlab sweep --va"), "--vary");
    assert_eq!(complete("cushionlab run --set cushion.mathavan.cl"), "cushion.mathavan.cloth_friction=");
    assert_eq!(complete("cushionlab tune --preset pool-m"), "pool-measured");
    assert_eq!(complete("cushionlab run rou"), "round-the-table");
    assert_eq!(complete("cushionlab check carom-t"), "carom-tests");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        let (script, _) = lab.call(&format!("completions {shell}"), 0);
        assert!(script.contains("calibrate") && !script.contains("\\u00"), "{shell}");
    }
}

#[test]
fn a_camera_is_not_saved_over_the_other_result() {
    let lab = Lab::new();
    lab.write("clip.csv", "t,ball,x,y\n0,white,900,600\n0.02,white,905,600\n");
    let view = "--corners=1514,1030,1201,247,668,256,489,1065 --image-size 1920x1080";
    for command in ["import", "calibrate"] {
        lab.refuses(&format!("{command} clip.csv {view} --save-camera ./out.json -o out.json"), &["--save-camera"]);
    }
    assert!(!lab.path("out.json").exists());
}
