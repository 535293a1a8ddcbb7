//! From a video's pixels to metres, and to the lens that filmed them.

use crate::filming::{Dice, Row};
use crate::lab::Lab;
use serde_json::Value;

/// A level camera behind the end rail, 2 m up, that looks at the table's centre.
fn pixel([x, y]: [f64; 2], z: f64, distortion: f64) -> [f64; 2] {
    let (sin, cos) = (2.0 / 14.89_f64.sqrt(), 3.3 / 14.89_f64.sqrt());
    let depth = (x + 3.3) * cos - (z - 2.0) * sin;
    let ideal = [-y, -(x + 3.3) * sin - (z - 2.0) * cos].map(|offset| 1700.0 * offset / depth);
    let radius_squared = (ideal[0] * ideal[0] + ideal[1] * ideal[1]) / (960.0 * 960.0 + 540.0 * 540.0);
    let shrink = (0..40).fold(1.0, |shrink: f64, _| 1.0 + distortion * radius_squared * shrink * shrink);
    [960.0 + shrink * ideal[0], 540.0 + shrink * ideal[1]]
}

fn corners(distortion: f64) -> String {
    let corners =
        [[-1.42, -0.71], [1.42, -0.71], [1.42, 0.71], [-1.42, 0.71]].map(|corner| pixel(corner, 0.03905, distortion));
    format!("--corners={} --image-size 1920x1080", corners.map(|[x, y]| format!("{x},{y}")).join(","))
}

/// `shutter` is the seconds from the top row to the bottom one.
fn in_pixels(rows: &[Row], distortion: f64, shutter: f64) -> Vec<Row> {
    let filmed = |row: &Row| {
        let place = pixel(row.place, 0.03075, distortion);
        Row { t: row.t + shutter * (1.0 - place[1] / 1080.0), place, ..*row }
    };
    rows.iter().map(filmed).collect()
}

fn worst_error(tracks: &str, truth: &[Row]) -> f64 {
    let tracks: Value = serde_json::from_str(tracks).unwrap();
    let white = &tracks[0]["balls"]["white"];
    let error = |(index, row): (usize, &Row)| {
        let [x, y] = ["x", "y"].map(|axis| white[axis][index].as_f64().unwrap());
        (x - row.place[0]).abs().max((y - row.place[1]).abs())
    };
    truth.iter().filter(|row| row.ball == "white").enumerate().map(error).fold(0.0, f64::max)
}

#[test]
fn pixels_become_metres_by_the_taped_table_and_a_saved_camera_does_the_same() {
    let lab = Lab::new();
    let truth = crate::filming::film(&crate::filming::table(&[]), 1, 0.0, &mut Dice::new(1));
    lab.write("clip.csv", crate::filming::csv(&in_pixels(&truth, 0.0, 0.0)));
    lab.refuses("import clip.csv -o out.json", &["--corners"]);
    // Its own table is 5 mm longer, and its noses 2 mm lower.
    lab.call(
        &format!("import clip.csv --preset carom-match {} --save-camera camera.json -o one.json", corners(0.0)),
        0,
    );
    assert!(worst_error(&lab.read("one.json"), &truth) < 1e-5);
    lab.call("import clip.csv --camera camera.json -o two.json", 0);
    let balls = |file: &str| serde_json::from_str::<Value>(&lab.read(file)).unwrap()[0]["balls"].take();
    assert_eq!(balls("one.json"), balls("two.json"));

    let centred: Vec<Row> = in_pixels(&truth, 0.0, 0.0)
        .into_iter()
        .map(|row| Row { place: [row.place[0] - 960.0, 540.0 - row.place[1]], ..row })
        .collect();
    lab.write("centred.csv", crate::filming::csv(&centred));
    lab.refuses("import centred.csv --camera camera.json -o out.json", &["off the table", "--origin"]);
    lab.call("import centred.csv --camera camera.json --origin centre -o three.json", 0);
    assert!(worst_error(&lab.read("three.json"), &truth) < 1e-5);

    lab.refuses("import one.json --camera camera.json -o out.json", &["pixels"]);
    lab.refuses("import clip.csv --camera camera.json -o camera.json", &["would be lost"]);
    let above =
        "import clip.csv --preset carom --image-size 1920x1080 -o out.json --corners=108,966,1812,966,1812,114,108,114";
    lab.refuses(above, &["--camera-height"]);
    lab.refuses(
        "import clip.csv --preset carom --image-size 1920x1080 -o out.json --corners=108,966,1812,114,1812,966,108,114",
        &["crossed"],
    );
}

#[test]
fn a_lens_is_fitted_from_the_tracks() {
    let lab = Lab::new();
    let (distortion, shutter) = (-0.1, 0.02);
    let rows = crate::filming::film(&crate::filming::table(&[]), 4, 0.0003, &mut Dice::new(2));
    lab.write("clip.csv", crate::filming::csv(&in_pixels(&rows, distortion, shutter)));
    let options = "--preset carom --fit cloth.roll_friction --fit-lens --hold-out 0 --save-camera camera.json";
    let found = lab.json(&format!("calibrate clip.csv {} {options} -o table.json", corners(distortion)), 0);
    let lens = &serde_json::from_str::<Value>(&lab.read("camera.json")).unwrap()["lens"];
    assert!((lens["distortion"].as_f64().unwrap() - distortion).abs() < 0.01, "{lens}");
    assert!((lens["shutter_y"].as_f64().unwrap() - shutter).abs() < 0.005, "{lens}");
    // The noise alone is 0.4 mm.
    let [before, after] = ["before", "after"].map(|when| found["used"][when]["median"].as_f64().unwrap());
    assert!(after < 0.001 && before > 3.0 * after, "{found}");
}
