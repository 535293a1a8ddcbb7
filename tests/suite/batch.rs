//! `batch` and `bench`, from outside.

use crate::lab::Lab;
use serde_json::{Value, json};

fn scene(index: usize) -> String {
    let velocity = [0.5 + 0.002 * index as f64, 0.7, 0.0];
    json!({"preset": "carom", "balls": [{"position": [0, 0], "velocity": velocity}, {"position": [0.4, 0.4]}]})
        .to_string()
}

fn scenes(count: usize) -> String {
    (0..count).map(|index| scene(index) + "\n").collect()
}

fn parsed(text: &str) -> Vec<Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn batch_gives_the_summaries_of_run_in_order_across_chunks() {
    let lab = Lab::new();
    lab.write("all.jsonl", scenes(1100));
    let results = parsed(&lab.call("batch all.jsonl --set cushion.model=stronge", 0).0);
    assert_eq!(results.len(), 1100);
    for index in [0, 511, 512, 1099] {
        lab.write("one.json", scene(index));
        assert_eq!(results[index], lab.json("run one.json --set cushion.model=stronge", 0));
    }
}

#[test]
fn a_bad_line_is_reported_by_number_and_keeps_its_place() {
    let lab = Lab::new();
    let good = scene(0) + "\r";
    let endless = "x".repeat(17 << 20);
    let lines: [&[u8]; 7] =
        [good.as_bytes(), b"", b"{\"balls\": [", b"\xff", endless.as_bytes(), b"{\"set\": {}}", good.as_bytes()];
    lab.write("mixed.jsonl", lines.join(&b'\n'));
    let (out, error) = lab.call("batch mixed.jsonl", 2);
    let results = parsed(&out);
    let numbers: Vec<_> = results.iter().map(|result| result["line"].as_u64()).collect();
    assert_eq!(numbers, [None, Some(3), Some(4), Some(5), Some(6), None]);
    assert_eq!(results[0], results[5]);
    assert!(error.contains("mixed.jsonl, line 3") && error.contains("4 of 6"), "{error}");
    lab.refuses("bench mixed.jsonl", &["line 3"]);
}

#[test]
fn bench_counts_the_events_that_batch_lists() {
    let lab = Lab::new();
    lab.write("all.jsonl", scenes(4));
    let results = parsed(&lab.call("batch all.jsonl", 0).0);
    let events: usize = results.iter().map(|result| result["events"].as_array().unwrap().len()).sum();
    for threads in [1, 3] {
        let report = lab.json(&format!("bench all.jsonl --seconds 0 --threads {threads}"), 0);
        assert_eq!(report["events_per_shot"], events as f64 / 4.0);
        assert!(report["us_per_shot"].is_f64() && report["us_per_cushion_impact"].is_f64());
    }
}

#[test]
fn nothing_to_run_is_no_output_for_batch_and_an_error_for_bench() {
    let lab = Lab::new();
    lab.write("empty.jsonl", "\n");
    assert_eq!(lab.call("batch empty.jsonl", 0).0, "");
    lab.refuses("bench empty.jsonl", &["empty.jsonl", "no scenes"]);
    lab.refuses("bench empty.jsonl --threads 0", &["--threads"]);
    lab.refuses("batch missing.jsonl", &["missing.jsonl"]);
}

#[test]
fn a_scene_on_standard_input_is_answered_before_the_next_is_sent() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let lab = Lab::new();
    let mut child = lab.command("batch -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), r#"{{"balls": [{{"position": [0, 0]}}]}}"#).unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains("digest") && child.wait().unwrap().success());
}

#[test]
fn a_line_is_refused_by_batch_if_it_is_as_a_file() {
    let lab = Lab::new();
    let balls = r#""balls": [{"position": [0, 0]}]"#;
    let lines = [
        format!(r#"{{"version": null, {balls}}}"#),
        format!(r#"{{"version": 2, {balls}}}"#),
        format!(r#"{{"format": "cushionlab-preset", {balls}}}"#),
        r#"["", "cushionlab-scene", 1, "", "", "carom", {}, {}, [], [], [], [{"position": [0, 0]}]]"#.into(),
    ];
    for line in lines {
        lab.write("line.jsonl", &line);
        lab.call("run line.jsonl", 2);
        lab.call("batch line.jsonl", 2);
    }
}
