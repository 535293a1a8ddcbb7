//! Taking evidence out of a run: events, single plots, animations and warnings.

use crate::lab::Lab;

/// The rows of a CSV, with their cells by the column's name.
fn rows(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn an_exported_impulse_is_the_change_of_momentum_that_the_states_show() {
    let lab = Lab::new();
    let balls = r#"[{"id": "=cue", "position": [0, 0], "velocity": [2, 0, 0]}, {"id": "b", "position": [0.2, 0]}]"#;
    lab.write("scene.json", format!(r#"{{"set": {{"ball.mass": 0.2, "ball.restitution": 0.9}}, "balls": {balls}}}"#));
    lab.call("export scene.json --what events -o events.csv", 0);
    let events = rows(&lab.read("events.csv"));
    assert_eq!(events.len(), lab.json("run scene.json", 0)["events"].as_array().unwrap().len());
    let hit = events.iter().find(|row| row["kind"] == "ball").unwrap();
    let number = |column: &str| hit[column].parse::<f64>().unwrap();
    // It slides all the way, so it slows evenly from 2 m/s.
    let speed = 2.0 * number("x") / number("t") - 2.0;
    assert!((number("normal_impulse") - 0.2 * (1.0 + 0.9) / 2.0 * speed).abs() < 1e-9, "{hit:?}");
    assert_eq!([&hit["ball"], &hit["other"], &hit["normal_x"]], ["'=cue", "b", "-1.0"]);
}

#[test]
fn one_plot_is_written_as_a_picture_or_as_its_points() {
    let lab = Lab::new();
    lab.call("run round-the-table --set cushion.model=stronge -o b.json", 0);
    for (what, title) in [("slip", "Slip speed"), ("energy", "Energy"), ("impulses", "Impulses")] {
        lab.call(&format!("export round-the-table --what {what} --against b.json -o {what}.svg"), 0);
        let picture = lab.read(&format!("{what}.svg"));
        assert!(picture.contains(title) && picture.contains("Slip speed") == (what == "slip"), "{what}");
    }
    lab.call("export round-the-table --what energy -o energy.csv", 0);
    let points = rows(&lab.read("energy.csv"));
    let totals = points.iter().filter(|row| row["series"] == "total");
    let totals: Vec<f64> = totals.map(|row| row["Energy, J"].parse().unwrap()).collect();
    assert!(totals.len() > 100 && totals.iter().all(|total| (total / totals[0] - 1.0).abs() < 1e-6));
    lab.call("export round-the-table --what energy --against b.json -o both.csv", 0);
    assert!(lab.read("both.csv").contains("\nin the balls,B,") && lab.read("both.csv").contains("\ncushions,B,"));
    lab.refuses("export round-the-table --against b.json -o states.csv", &["--against", "one run"]);
    lab.refuses("export round-the-table --what events -o events.png", &["events.png", ".csv"]);
    lab.refuses("export round-the-table --what energy -o energy.gif", &["energy.gif", ".svg"]);
}

#[test]
fn a_log_without_spin_gives_no_plot_that_needs_it() {
    let lab = Lab::new();
    let log = std::fs::read_to_string(crate::lab::project("tests/data/logs/sound.csv")).unwrap();
    let without_spin = log.lines().map(|row| row.split(',').take(6).collect::<Vec<_>>().join(",") + "\n");
    lab.write("log.csv", without_spin.collect::<String>());
    lab.refuses("export log.csv --what slip -o slip.csv", &["needs spin", "wx"]);
    lab.call("export log.csv --what energy -o energy.csv", 0);
    let points = rows(&lab.read("energy.csv"));
    assert!(!points.is_empty() && points.iter().all(|row| row["series"] == "translation"));
}

#[test]
fn an_animation_lasts_as_long_as_its_run_and_is_small() {
    let lab = Lab::new();
    let duration = lab.json("run throw", 0)["duration"].as_f64().unwrap();
    lab.call("export throw -o throw.gif", 0);
    let bytes = std::fs::read(lab.path("throw.gif")).unwrap();
    let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    let frames: Vec<gif::Frame<'_>> = decoder.into_iter().map(Result::unwrap).collect();
    let played = frames.iter().rev().skip(1).map(|frame| f64::from(frame.delay) / 100.0).sum::<f64>();
    assert!((played - duration).abs() < 0.05, "{played} s of {duration}");
    assert!(bytes.len() < 1_000_000 && frames[1].buffer != frames[2].buffer);
}

#[test]
fn a_cushion_faster_than_its_model_is_trusted_is_a_warning_and_no_failure() {
    let lab = Lab::new();
    let warnings = |velocity: &str, model: &str| {
        lab.write("scene.json", format!(r#"{{"balls": [{{"position": [0.4, 0.6], "velocity": {velocity}}}]}}"#));
        lab.json(&format!("run scene.json --set cushion.model={model}"), 0)["warnings"].as_array().unwrap().clone()
    };
    let fast = warnings("[0, 2.6, 0]", "mathavan");
    assert!(fast.len() == 1 && fast[0]["kind"] == "fast-cushion", "{fast:?}");
    lab.write("corner.json", r#"{"preset": "carom", "balls": [{"position": [1.12, 0.41], "velocity": [4, 4, 0]}]}"#);
    assert_eq!(lab.json("run corner.json", 0)["warnings"].as_array().unwrap().len(), 2, "one for each cushion");
    // Only the speed into the cushion counts.
    assert!(warnings("[-1, 2.4, 0]", "mathavan").is_empty() && warnings("[0, 2.6, 0]", "stronge").is_empty());
}
