//! No command destroys what it read or what is locked, trusts an edited file, or lets a file drive the terminal.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::lab::{Lab, project};
use serde_json::{Value, json};

fn recording(lab: &Lab, line: &str, status: i32) -> Value {
    lab.call(&format!("run {line} -o made.json"), status);
    serde_json::from_str(&lab.read("made.json")).unwrap()
}

#[test]
fn no_command_writes_over_what_it_read() {
    let lab = Lab::new();
    lab.call("import synthetic-tracks --shot synthetic-1 -o synthetic-1.json", 0);
    lab.call("run throw -o run.json", 0);
    lab.call("report run.json --against break -o bug", 0);
    lab.write("club.json", r#"{"preset": "carom", "set": {}}"#);
    lab.write("scene.json", r#"{"preset": "club.json", "balls": [{"position": [0, 0]}]}"#);
    fs::hard_link(lab.path("club.json"), lab.path("twin.json")).unwrap();
    for (line, input) in [
        ("fit synthetic-1.json -o .", "synthetic-1.json"),
        ("calibrate synthetic-1.json -o synthetic-1.json", "synthetic-1.json"),
        ("sweep throw --vary strike.speed=1:2:2 --against run.json -o ./run.json", "run.json"),
        ("run round-the-table --preset club.json -o club.json", "club.json"),
        ("run scene.json -o twin.json", "club.json"),
        ("search round-the-table --preset club.json -o bug/../club.json", "club.json"),
        ("import run.json -o run.json", "run.json"),
        ("report bug/against.json -o bug", "bug/against.json"),
    ] {
        let before = [lab.read(input), lab.read("bug/report.md")];
        lab.refuses(line, &["input", "another name"]);
        assert_eq!([lab.read(input), lab.read("bug/report.md")], before, "{line}");
    }
    lab.call("calibrate synthetic-1.json --preset club.json --fit cloth.roll_friction -o club.json", 0);
    assert!(lab.read("club.json").contains("cloth.roll_friction"));
}

#[test]
fn a_read_only_file_stays() {
    let lab = Lab::new();
    lab.write("locked.json", "earlier work");
    let mut permissions = fs::metadata(lab.path("locked.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(lab.path("locked.json"), permissions).unwrap();
    lab.refuses("run throw -o locked.json", &["locked.json", "read-only"]);
    assert_eq!(lab.read("locked.json"), "earlier work");
}

#[cfg(unix)]
#[test]
fn links_and_streams_are_written_through() {
    let lab = Lab::new();
    std::os::unix::fs::symlink("later.json", lab.path("link.json")).unwrap();
    lab.call("run throw -o link.json", 0);
    assert!(lab.path("link.json").is_symlink() && lab.read("later.json").contains("cushionlab-recording"));

    lab.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(lab.path("log")).unwrap();
    assert!(lab.command("import throw -o /dev/stdout").stdout(log).status().unwrap().success());
    assert!(lab.read("log").starts_with("earlier\n{\n") && lab.read("log").ends_with("a scene.\n"));
    assert_eq!(fs::read_dir(lab.path("")).unwrap().count(), 3);
}

#[test]
fn verify_and_report_see_every_kind_of_edit() {
    let lab = Lab::new();
    let alarmed = recording(&lab, "break --set solver=fixed --set fixed.iterations=1", 1);
    assert_eq!(lab.json("verify made.json", 0)["intact"], true);
    for (place, value) in [
        ("/alarms", json!([])),
        ("/alarms/0/detail", json!("nothing")),
        ("/steps/0/iterations", json!(7)),
        ("/events/0/loss", json!(0.5)),
        ("/scene/strike/speed", json!(1.0)),
    ] {
        let mut edited = alarmed.clone();
        *edited.pointer_mut(place).unwrap() = value;
        lab.write("edited.json", edited.to_string());
        assert!(lab.call("verify edited.json", 1).0.contains("edited"), "{place}");
        lab.call("report edited.json -o bug", 0);
        assert!(lab.read("bug/report.md").contains("edited"), "{place}");
    }
}

#[test]
fn absurd_values_in_a_recording_are_drawn_or_refused() {
    let lab = Lab::new();
    let sound = recording(&lab, "throw", 0);
    let places = [
        "/segments/2/position/0",
        "/segments/2/velocity/0",
        "/segments/2/acceleration/0",
        "/events/1/loss",
        "/events/1/normal_impulse",
        "/events/1/segment",
    ];
    for (place, value) in
        places.iter().flat_map(|place| [json!(4e9 as u32), json!(-1e14), json!(1e300)].map(|value| (place, value)))
    {
        let mut edited = sound.clone();
        *edited.pointer_mut(place).unwrap() = value;
        lab.write("absurd.json", edited.to_string());
        for line in ["report absurd.json --against throw -o bug", "report throw --against absurd.json -o bug"] {
            let status = lab.command(line).output().unwrap().status;
            assert!(matches!(status.code(), Some(0 | 2)), "{place}: {status}");
        }
    }
}

#[test]
fn control_characters_from_a_file_are_spelt_out() {
    let lab = Lab::new();
    let nasty = "a\u{1b}[2J\u{9b}\r\u{7}b";
    lab.write("scene.json", json!({ "name": nasty, "note": nasty, "balls": [{ "position": [0, 0] }] }).to_string());
    let ball = json!({ "t": [0, 1], "x": [0, 0.1], "y": [0, 0] });
    lab.write("track.json", json!([{ "id": nasty, "balls": { nasty: ball } }]).to_string());
    for line in [
        "run scene.json",
        "import scene.json -o /dev/stdout",
        "diff track.json throw",
        "diff track.json throw --json",
        "run track.json",
    ] {
        let output = lab.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{line}: {text:?}");
    }
    assert!(lab.call("run scene.json", 0).0.starts_with(r"a\u001b[2J\u009b"));
}

#[test]
fn a_preset_replaces_the_constants_of_a_saved_scene_but_not_those_typed() {
    let lab = Lab::new();
    let friction = |scene: &str| {
        lab.call(&format!("import {scene} --preset club.json -o out.json"), 0);
        serde_json::from_str::<Value>(&lab.read("out.json")).unwrap()["set"]["cloth.roll_friction"].clone()
    };
    lab.write("club.json", r#"{"preset": "pool-9ft", "set": {"cloth.roll_friction": 0.007}}"#);
    lab.call("import round-the-table --set cloth.roll_friction=0.02 -o saved.json", 0);
    fs::copy(project("tests/frozen/scene-1.json"), lab.path("old.json")).unwrap();
    for scene in ["saved.json", "old.json", lab.call("share saved.json", 0).0.trim()] {
        assert_eq!(friction(scene), 0.007);
    }
    lab.write("typed.json", r#"{"set": {"cloth.roll_friction": 0.02}, "balls": []}"#);
    assert_eq!(friction("typed.json"), 0.02);
}

/// Every file in a folder, hidden ones too, with its contents.
fn contents(lab: &Lab, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(lab.path(folder)).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_folder_loses_only_what_the_program_wrote_there() {
    let lab = Lab::new();
    for (number, (line, own_file)) in [
        ("report bank", "report.md"),
        ("report bank", "picture.png"),
        ("fit synthetic-tracks --shot synthetic-1 --effort 2", "synthetic-1.json"),
        ("predict synthetic-tracks --shot synthetic-1", "synthetic-1.json"),
        ("validate", "mathavan-7.svg"),
    ]
    .into_iter()
    .enumerate()
    {
        let folder = format!("project{number}");
        fs::create_dir(lab.path(&folder)).unwrap();
        lab.write(&format!("{folder}/{own_file}"), "mine");
        lab.refuses(&format!("{line} -o {folder}"), &[own_file, "another folder"]);
        assert_eq!(contents(&lab, &folder), [(own_file.into(), b"mine".into())].into(), "{line}");
    }
}

#[test]
fn a_report_replaces_an_earlier_one_but_nothing_that_the_user_added_or_edited() {
    let lab = Lab::new();
    lab.call("report bank --against kick -o bug", 0);
    lab.write("bug/log.txt", "mine");
    assert!(lab.call("report throw -o bug", 0).0.contains("in place of"));
    assert!(!lab.path("bug/against.json").exists() && lab.read("bug/log.txt") == "mine");

    lab.write("bug/report.md", lab.read("bug/report.md") + "\nMy own words.");
    let before = contents(&lab, "bug");
    lab.refuses("report bank -o bug", &["report.md", "another folder"]);
    assert!(contents(&lab, "bug") == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_in_full_leaves_the_earlier_one() {
    let lab = Lab::new();
    lab.call("report bank -o bug", 0);
    let before = contents(&lab, "bug");
    for folder in ["bug", "new"] {
        // The summary fits within this limit on a file's size, and the picture does not.
        let script = format!("trap '' XFSZ; ulimit -f 40; exec \"$@\" report kick -o {folder}");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, "sh"]).args(crate::lab::program()).current_dir(lab.path("")).output();
        assert_eq!(output.unwrap().status.code(), Some(2));
    }
    assert!(contents(&lab, "bug") == before && !lab.path("new").exists());
}

#[test]
fn what_came_through_standard_input_is_not_written_over() {
    let lab = Lab::new();
    lab.call("export throw -o in.csv", 0);
    let before = lab.read("in.csv");
    let line = "export - --what events -o in.csv";
    let redirected = lab.command(line).stdin(fs::File::open(lab.path("in.csv")).unwrap()).output().unwrap();
    let mut piped = lab.command(line).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    piped.stdin.take().unwrap().write_all(before.as_bytes()).unwrap();
    for output in [redirected, piped.wait_with_output().unwrap()] {
        assert!(String::from_utf8(output.stderr).unwrap().contains("standard input came from"));
    }
    assert!(lab.read("in.csv") == before);
}

#[test]
fn a_shared_line_has_no_home_folder() {
    let lab = Lab::new();
    let scene = json!({ "name": "from /home/alice/clips", "note": r"C:\Users\Alice\a.json", "balls": [] });
    lab.write("scene.json", scene.to_string());
    lab.call(&format!("import {} -o back.json", lab.call("share scene.json", 0).0), 0);
    let back: Value = serde_json::from_str(&lab.read("back.json")).unwrap();
    assert_eq!([&back["name"], &back["note"]], ["from ~/clips", r"~\a.json"]);
}

#[test]
fn a_reported_log_has_no_home_folder_and_the_same_findings() {
    let lab = Lab::new();
    let log = fs::read_to_string(crate::lab::project("tests/data/logs/rail-gains.csv")).unwrap();
    lab.write("log.csv", format!("Written by /home/alice/game/main\n{log}"));
    lab.call("report log.csv -o bug", 0);
    assert!(lab.read("bug/log.csv") == format!("Written by ~/game/main\n{log}"));
    assert_eq!(lab.json("audit bug/log.csv", 1)["findings"], lab.json("audit log.csv", 1)["findings"]);
}
