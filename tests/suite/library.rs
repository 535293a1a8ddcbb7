//! The library gives what the commands give, and refuses what they refuse.

use crate::lab::Lab;
use cushionlab::{
    Ambiguity, Axis, CalibrationPlan, ErrorKind, FindingKind, FitPlan, Measure, Preset, Progress, Reading, Recording,
    Scene, Sweep, audit, calibrate, fit, judge, keys, predict, read_tracks, simulate,
};
use serde_json::json;

#[test]
fn an_impact_a_diff_and_a_verdict_are_those_of_the_commands() {
    let lab = Lab::new();
    let impact = Scene::new(Preset::open("snooker").unwrap()).cushion_impact([0.5, 2.0], [1.0, 2.0, 30.0]).unwrap();
    let printed = lab.json("impact --preset snooker --velocity 0.5,2 --spin 1,2,30", 0);
    assert_eq!([&printed["velocity"], &printed["loss"]], [&json!(impact.velocity), &json!(impact.loss)]);

    let record = |scene: &Scene| Recording::new(scene.clone(), simulate(scene));
    let mut scene = Scene::open("round-the-table").unwrap();
    let first = record(&scene);
    assert_eq!(json!(judge(&scene, first.run())), lab.json("run round-the-table", 0)["verdict"]);
    scene.set("cushion.model", "han").unwrap();
    assert_eq!(
        json!(first.diff(&record(&scene), None).unwrap()),
        lab.json("diff round-the-table --set cushion.model=han", 1)
    );
    assert_eq!(first.diff(&first, Some(f64::NAN)).unwrap_err().field(), Some("tolerance"));
}

#[test]
fn every_listed_constant_can_be_read() {
    let scene = Scene::open("round-the-table").unwrap();
    let readable = keys().iter().filter(|key| scene.get(&key.name).is_some()).count();
    // The scene has no adjust line, rack or kind.
    assert_eq!(keys().len() - readable, 5 + 2 + 7);
}

#[test]
fn a_sweep_keeps_its_invalid_cells_and_stops_when_cancelled() {
    let scene = Scene::open("round-the-table").unwrap();
    let measures = vec![Measure::parse("stop-x", &scene).unwrap()];
    assert_eq!(measures[0].to_string(), "stop-x:white");
    let sweep = Sweep::new(scene.clone(), vec![Axis::new("strike.side", 0.0, 0.9, 2)], measures.clone()).unwrap();
    let rows: Vec<_> = sweep.rows(&Progress::new()).collect();
    assert!(rows[0].result.is_ok() && rows[1].result.as_ref().unwrap_err().to_string().contains("miscue"));

    let long = Sweep::new(scene.clone(), vec![Axis::new("strike.speed", 0.1, 0.2, 1_000_000)], measures).unwrap();
    let progress = Progress::new();
    assert!(long.rows(&progress).inspect(|_| progress.cancel()).count() < 10_000);
    for axis in [Axis::new("strike.speed", 1.0, 2.0, 0), Axis::new("strike.speed", 1.0, f64::NAN, 2)] {
        assert_eq!(Sweep::new(scene.clone(), vec![axis], vec![]).unwrap_err().field(), Some("strike.speed"));
    }
}

#[test]
fn a_file_that_needs_a_question_says_which_and_names_no_option() {
    let lab = Lab::new();
    lab.write("corner.csv", "t,x,y\n0,0.5,0.5\n0.02,0.52,0.5\n");
    let error = read_tracks(lab.path("corner.csv"), &Reading::new()).unwrap_err();
    assert_eq!(error.ambiguity(), Some(Ambiguity::Origin));
    assert!(!error.to_string().contains("--"), "{error}");
    lab.refuses("import corner.csv -o out.json", &["--origin centre, corner or top-left"]);

    let reading = Reading::new().origin("corner").unwrap().table(Preset::open("pool-9ft").unwrap());
    let file = read_tracks(lab.path("corner.csv"), &reading).unwrap();
    assert_eq!(file.tracks[0].samples("1").unwrap()[0], [0.0, 0.5 - 1.27, 0.5 - 0.635]);
    assert!(file.notes[0].contains("metres"));
    assert_eq!(Scene::open("synthetic-tracks").unwrap_err().ambiguity(), Some(Ambiguity::Shot));
}

#[test]
fn plans_out_of_range_are_refused() {
    let tracks = read_tracks("synthetic-tracks", &Reading::new()).unwrap().tracks;
    let table = Scene::new(Preset::open("carom").unwrap());
    let mut effort = FitPlan::default();
    effort.effort = usize::MAX;
    assert_eq!(fit(&tracks, &table, &effort, &Progress::new()).unwrap_err().field(), Some("effort"));
    let mut plan = CalibrationPlan::usual(&table);
    plan.hold_out = f64::NAN;
    assert_eq!(calibrate(&tracks, &table, &plan, &Progress::new()).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_prediction_and_an_audits_findings_are_those_of_the_commands() {
    let lab = Lab::new();
    // A ball rolls gently along the table, and is put 20 cm further on at its 30th frame.
    let row = |frame: i32| {
        let t = 0.01 * f64::from(frame);
        let x = -1.0 + 0.5 * t - 0.05 * t * t + if frame >= 30 { 0.2 } else { 0.0 };
        format!("{t},white,{x},0.1,{},0\n", 0.5 - 0.1 * t)
    };
    lab.write("log.csv", format!("t,ball,x,y,vx,vy\n{}", (0..60).map(row).collect::<String>()));
    lab.write("start.csv", format!("t,ball,x,y,vx,vy\n{}", (0..30).map(row).collect::<String>()));
    let carom = Preset::open("carom").unwrap();
    let reading = Reading::new().units("m").unwrap().table(carom.clone());

    let findings = audit(lab.path("log.csv"), &reading, &Progress::new()).unwrap().findings;
    assert_eq!(findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [FindingKind::PositionJump]);
    assert_eq!(json!(findings), lab.json("audit log.csv --units m --preset carom", 1)["findings"]);

    let track = &read_tracks(lab.path("start.csv"), &reading).unwrap().tracks[0];
    let summary = predict(track, &Scene::new(carom), &Progress::new()).unwrap().summary();
    let printed = lab.json("predict start.csv --units m --preset carom -o out", 0);
    assert_eq!(json!(summary.balls), printed["shots"][0]["balls"]);
}
