//! What a script needs: standard input in a file's place, and more from `batch`.

use std::fs::File;

use crate::lab::Lab;
use serde_json::Value;

/// Standard output, with a file as standard input.
fn piped(lab: &Lab, file: &str, line: &str) -> String {
    let output = lab.command(line).stdin(File::open(lab.path(file)).unwrap()).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_dash_is_standard_input_wherever_a_file_is_read() {
    let lab = Lab::new();
    lab.call("run round-the-table -o run.json", 0);
    lab.write("preset.json", lab.call("presets carom-match", 0).0);
    lab.write("tracks.json", lab.call("presets synthetic-tracks", 0).0);
    lab.write("set.json", r#"{"balls": [{"id": "a", "position": [0.5, 0]}], "name": "still", "targets": [{"measure": "stop-x:a", "value": 0.5, "tolerance": 0.1}]}"#);
    for (file, line) in [
        ("run.json", "run FILE --json"),
        ("run.json", "share FILE"),
        ("run.json", "verify FILE --json"),
        ("run.json", "diff run.json FILE --json"),
        ("run.json", "audit FILE --json"),
        ("preset.json", "run round-the-table --preset FILE --json"),
        ("set.json", "check FILE --json"),
        ("tracks.json", "predict FILE --shot synthetic-1 --trim ..1 -o next --json"),
    ] {
        assert_eq!(piped(&lab, file, &line.replace("FILE", "-")), lab.call(&line.replace("FILE", file), 0).0, "{line}");
    }
    lab.refuses("run -", &["standard input", "empty"]);
}

#[test]
fn batch_gives_outcomes_and_samples() {
    let lab = Lab::new();
    lab.write("shots.jsonl", lab.call("share round-the-table", 0).0);
    assert_eq!(lab.call("batch shots.jsonl --outcome", 0).0, lab.call("run round-the-table --outcome", 0).0);
    let line: Value = serde_json::from_str(&lab.call("batch shots.jsonl --rate 10", 0).0).unwrap();
    let samples = &line["samples"];
    let times = samples["t"].as_array().unwrap();
    assert_eq!([&times[3], times.last().unwrap()], [&0.3.into(), &line["duration"]]);
    assert_eq!(samples["positions"]["white"][times.len() - 1], line["balls"][0]["position"]);
    lab.refuses("batch shots.jsonl --rate 0", &["--rate"]);
    assert!(lab.call("batch shots.jsonl --rate 1e9", 2).1.contains("line 1"));
}
