//! The same tracks, saved in every untidy way, give the same result; ambiguous ones name the option that settles them.

use crate::lab::{Lab, outside_data};
use serde_json::{Value, json};

/// (t, x, y) of two balls, in binary fractions so that every spelling reads back exactly.
fn samples(ball: &str) -> Vec<[f64; 3]> {
    let place = |step: f64| if ball == "white" { [step / 16.0 - 0.5, 0.25] } else { [0.75, -0.125] };
    (0..8).map(f64::from).map(|step| [step / 16.0, place(step)[0], place(step)[1]]).collect()
}

fn long(change: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    let row = |step: usize, ball| {
        let [t, x, y] = change(samples(ball)[step]);
        format!("{t},{ball},{x},{y}\n")
    };
    (0..8).fold("t,ball,x,y\n".into(), |text, step| text + &row(step, "white") + &row(step, "red"))
}

fn wide(header: &str, row: impl Fn([f64; 5]) -> String) -> String {
    let rows = samples("white").into_iter().zip(samples("red"));
    rows.fold(header.into(), |text, ([t, a, b], [_, c, d])| text + &row([t, a, b, c, d]) + "\n")
}

fn track_json(id_key: &str, change: impl Fn([f64; 3]) -> [f64; 3]) -> Value {
    let columns = |ball| {
        let column = |axis: usize| samples(ball).into_iter().map(|sample| change(sample)[axis]).collect::<Vec<_>>();
        json!({ "t": column(0), "x": column(1), "y": column(2) })
    };
    json!([{ id_key: 0, "balls": { "white": columns("white"), "red": columns("red") } }])
}

/// Checks that a file holds the two balls' samples, and returns what was said about it.
#[track_caller]
fn reads_clean(content: impl AsRef<[u8]>, options: &str) -> String {
    let lab = Lab::new();
    lab.write("in", content);
    let (_, said) = lab.call(&format!("import in -o out.json {options}"), 0);
    let tracks: Value = serde_json::from_str(&lab.read("out.json")).unwrap();
    assert_eq!(tracks[0]["balls"].as_object().unwrap().len(), 2);
    for (ball, (axis, key)) in
        ["white", "red"].into_iter().flat_map(|ball| [(0, "t"), (1, "x"), (2, "y")].map(|axis| (ball, axis)))
    {
        let found: Vec<f64> = serde_json::from_value(tracks[0]["balls"][ball][key].clone()).unwrap();
        assert_eq!(found.len(), 8);
        assert!(
            found.iter().zip(samples(ball)).all(|(found, want)| (found - want[axis]).abs() < 1e-12),
            "{ball} {key}: {found:?}"
        );
    }
    said
}

#[track_caller]
fn refused(content: impl AsRef<[u8]>, options: &str, words: &[&str]) {
    let lab = Lab::new();
    lab.write("in", content);
    lab.refuses(&format!("import in -o out.json {options}"), words);
}

#[test]
fn separators_encodings_and_letter_case_change_nothing() {
    let clean = long(|sample| sample);
    for separator in [",", ";", "\t", "|", "  ", ", "] {
        reads_clean(clean.replace(',', separator), "");
    }
    reads_clean(clean.replace("t,ball,x,y", "Time (s),BALL,X [m],Y [m]").replace('\n', "\r"), "");
    for text in [clean, track_json("id", |sample| sample).to_string().replace("\"x\"", "\"X\"")] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        reads_clean(&marked, "");
        reads_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "");
        reads_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "");
    }
}

#[test]
fn a_windows_1252_file_opens_and_one_that_is_not_text_is_told_so() {
    let lab = Lab::new();
    lab.write("old.csv", b"t,ball,x,y\n0,Jos\xe9,-0.5,0.1\n0.02,Jos\xe9,-0.48,0.1\n");
    lab.call("import old.csv --units m -o out.json", 0);
    assert!(lab.read("out.json").contains("Jos\u{fffd}"));
    let unmarked: Vec<u8> = long(|sample| sample).encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("unmarked.csv", unmarked);
    lab.refuses("import unmarked.csv -o out.json", &["not UTF-8 text"]);
}

#[test]
fn each_repair_gives_the_clean_result_and_is_reported() {
    let clean = long(|sample| sample);
    let row = "0.125,red,0.75,-0.125\n";
    for (text, word) in [
        (clean.replace(',', ";").replace('.', ","), "decimal"),
        (format!("[Club night]\nTable 2, camera 1\n\n{clean}"), "titles"),
        (clean.replace(row, &format!("{row}\n,,,\n")), "empty rows"),
        (clean.replace(row, &format!("{row}0.13,red,,\n")), "gaps"),
        (clean.replace(row, &row.repeat(2)), "repeated"),
        (clean.replace(row, "") + row, "order"),
        (clean.clone() + "End of data\n", "text"),
        (long(|[t, x, y]| [t + 64.0, x, y]), "clock"),
        (track_json("shotID", |[t, x, y]| [t, x + 1.42, y + 0.71]).to_string(), "corner"),
        (
            track_json("id", |sample| sample)
                .to_string()
                .replace(":[0.0,", ":[null,0.0,")
                .replace(":[-", ":[null,-")
                .replace(":[0.25", ":[\"\",0.25")
                .replace(":[0.75", ":[1,0.75"),
            "gaps",
        ),
    ] {
        let said = reads_clean(text, "");
        assert!(said.contains(word), "{word}: {said}");
    }
}

#[test]
fn wide_tables_are_read_and_video_tools_must_be_told_their_frame() {
    let joined = |separator| move |row: [f64; 5]| row.map(|value| value.to_string()).join(separator);
    reads_clean(wide("t,white_x,white_y,red_x,red_y\n", joined(",")), "");
    reads_clean(wide("t,x_white,y_white,x_red,y_red\n", joined(",")), "");
    let tracker =
        wide("#multi:\n\twhite\t\tred\t\t\nt\tx\ty\tx\ty\t\n", |row| row.map(|value| format!("{value:E}")).join("\t"));
    let kinovea = wide("\"Time\";\"white/0/X\";\"white/0/Y\";\"red/0/X\";\"red/0/Y\"\n", |row| {
        row.map(|value| format!("\"{value}\"").replace('.', ",")).join(";")
    });
    for text in [tracker, kinovea] {
        refused(&text, "", &["--units"]);
        refused(&text, "--units m", &["--origin"]);
        reads_clean(&text, "--units m --origin centre");
    }
}

#[test]
fn an_ambiguous_frame_names_the_option_that_settles_it() {
    for (text, option, value) in [
        (long(|[t, x, y]| [t, 1000.0 * x, 1000.0 * y]), "--units", "mm"),
        (long(|[t, x, y]| [t, x + 1.42, y + 0.71]), "--origin", "corner"),
        (long(|[t, x, y]| [t, x + 1.42, 0.71 - y]), "--origin", "top-left"),
        (long(|[t, x, y]| [1000.0 * t, x, y]), "--time-unit", "ms"),
        (track_json("id", |[t, x, y]| [t, 100.0 * x, 100.0 * y]).to_string(), "--units", "cm"),
    ] {
        refused(&text, "", &["in", option]);
        reads_clean(&text, &format!("{option} {value}"));
    }
}

#[test]
fn what_cannot_be_repaired_is_refused_with_its_place() {
    let clean = long(|sample| sample);
    refused(clean.replacen("0.75", "0.7S", 1), "", &["line 3", "\"x\"", "0.7S"]);
    refused(clean.replace('.', ","), "", &["line 2", "semicolons"]);
    refused(clean.replace("red", "white"), "", &["white", "both"]);
    refused(clean.replace("t,ball,x,y\n", ""), "", &["header"]);
}

#[test]
fn a_row_of_units_under_the_header_is_read() {
    let text = long(|[t, x, y]| [1000.0 * t, 100.0 * x, 100.0 * y]);
    reads_clean(text.replacen('\n', "\n[ms],,[cm],[cm]\n", 1), "");
}

#[test]
fn what_could_be_read_in_two_ways_is_not_guessed() {
    for heading in ["frame", "time (frames)", "t (1/100 s)"] {
        let text = long(|sample| sample).replacen('t', heading, 1);
        refused(&text, "", &[heading, "--time-unit"]);
        reads_clean(&text, "--time-unit 1");
    }
    for mark in [',', '.'] {
        refused(format!("t;x (mm);y (mm)\n0;980;400\n1;1{mark}020;400\n"), "--origin corner", &["line 3", "thousands"]);
    }
    refused("white\nt\tx\ty\n0\t-0.5\t0\n\nred\nt\tx\ty\n0.1\t0.5\t0\n", "", &["line 6", "red"]);
}

#[test]
fn stretched_tracks_are_known_by_where_they_turn() {
    let lab = Lab::new();
    lab.write(
        "in",
        json!([{ "balls": { "1": { "t": [0, 1, 2], "x": [0, -1.479645, -1], "y": [0, 0, 0] } } }]).to_string(),
    );
    for (options, want) in [("", -1.38925), ("--units m", -1.479645)] {
        assert_eq!(
            lab.call(&format!("import in -o out.json {options}"), 0).1.contains("stretched"),
            options.is_empty()
        );
        lab.call("import out.json -o again.json", 0);
        let tracks: Value = serde_json::from_str(&lab.read("again.json")).unwrap();
        assert!((tracks[0]["balls"]["1"]["x"][1].as_f64().unwrap() - want).abs() < 1e-12);
    }
}

#[test]
fn our_own_export_is_a_track_of_the_run_that_made_it() {
    let lab = Lab::new();
    lab.call("export round-the-table -o run.csv", 0);
    assert_eq!(lab.call("diff run.csv round-the-table --tolerance 1e-12", 0).1, "");
    lab.call("export run.csv -o again.csv", 0);
    lab.call("diff run.csv again.csv --tolerance 0", 0);
    lab.call("export run.csv -o track.svg", 0);
    assert!(lab.read("track.svg").contains("Speed"));
    assert_eq!(lab.json("run run.csv", 0)["balls"].as_array().unwrap().len(), 3);
    assert!(lab.json("diff run.csv", 1)["first_divergence"]["t"].as_f64().unwrap() > 0.1);
}

#[test]
fn a_track_raises_alarms_beyond_a_cameras_error() {
    let lab = Lab::new();
    for (rows, kind) in [
        ("0.5,white,0,0.7\n", "escape"),
        ("0.5,white,0.72,-0.125\n0.5,red,0.75,-0.125\n", "overlap"),
        ("0.44,white,1,0\n", "jump"),
        ("2,white,0,0.25\n2.1,white,0.5,0.25\n", "energy-gain"),
    ] {
        lab.write("in", long(|sample| sample) + rows);
        assert!(lab.json("import in -o out.json --preset carom", 0)["alarms"].to_string().contains(kind), "{kind}");
    }
}

#[test]
#[ignore = "needs the outside data"]
fn real_saves_raise_no_alarm_and_verify_says_whose_they_are() {
    let lab = Lab::new();
    for name in ["0.3.3-carom.json", "0.6.0-carom.json", "0.6.0-carom.msgpack", "0.6.0-pool.json", "0.6.0-pool.msgpack"]
    {
        lab.write("in", outside_data(&format!("samples/pooltool-{name}")));
        assert_eq!(lab.json("import in -o out.json", 0)["alarms"], json!([]), "{name}");
        assert_eq!(lab.json("verify out.json", 1)["imported_from"], "pooltool");
    }
}
