//! Tracks as trackers really give them: with hidden balls, late starts, stray samples and false balls.

use crate::lab::Lab;
use cushionlab::{Scene, simulate};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
struct Row {
    t: f64,
    ball: &'static str,
    place: [f64; 2],
}

/// The white is struck at 0.5 s, hits the red at about 0.8 s, and both go on to the cushions. The black stays.
fn shot(aim_deg: f64) -> Vec<Row> {
    let balls = [("white", [-0.7, 0.1]), ("red", [-0.1, -0.05]), ("black", [-1.0, -0.45])];
    let scene = json!({
        "preset": "pool-9ft",
        "balls": balls.map(|(id, position)| json!({ "id": id, "position": position })),
        "strike": { "speed": 1.3, "aim_deg": aim_deg, "top": 0.2, "time": 0.5 },
    });
    let run = simulate(&Scene::from_json(&scene.to_string()).unwrap());
    let frame = |frame: u32| {
        let t = f64::from(frame) / 30.0;
        [0, 1, 2].map(|ball| {
            let [x, y, _] = run.state_at(ball, t.min(run.duration())).0.position();
            Row { t, ball: balls[ball].0, place: [x, y] }
        })
    };
    (0..150).flat_map(frame).collect()
}

fn write(lab: &Lab, name: &str, rows: impl IntoIterator<Item = Row>) {
    let line = |Row { t, ball, place: [x, y] }| format!("{t:.5},{ball},{x:.4},{y:.4}\n");
    lab.write(name, format!("t,ball,x,y\n{}", rows.into_iter().map(line).collect::<String>()));
}

/// The fit of some rows, which must be as good as a camera could tell, and its notes.
fn fitted(rows: impl IntoIterator<Item = Row>) -> (Value, String) {
    let lab = Lab::new();
    write(&lab, "clip.csv", rows);
    let fit =
        lab.json("fit clip.csv --preset pool-9ft --units m --origin centre --effort 12 -o fits", 0)["shots"][0].clone();
    assert!(fit["moving_rms"].as_f64().unwrap() < 0.005 && fit["flag"].is_null(), "{fit}");
    let notes = fit["notes"].to_string();
    (fit, notes)
}

const AIM: f64 = -11.0;

#[test]
fn a_cue_ball_that_is_hidden_until_after_its_hit_is_still_the_cue_ball() {
    let (fit, notes) = fitted(shot(AIM).into_iter().filter(|row| row.ball != "white" || !(0.3..1.1).contains(&row.t)));
    assert!(fit["cue_ball"] == "white" && notes == "[]", "{fit}");
}

#[test]
fn a_ball_that_is_first_seen_moving_starts_the_fit_there() {
    let hidden_until =
        |ball: &'static str, t: f64| shot(AIM).into_iter().filter(move |row| row.ball != ball || row.t > t);
    assert!(fitted(hidden_until("white", 1.3)).1.contains("starts in mid-shot"));
    assert!(fitted(hidden_until("red", 0.95)).1.contains("ball red is first seen moving"));
}

#[test]
fn a_clip_that_starts_with_two_balls_moving_is_fitted_from_there() {
    assert!(fitted(shot(AIM).into_iter().filter(|row| row.t > 1.0)).1.contains("starts in mid-shot"));
}

#[test]
fn a_stray_sample_is_no_hit() {
    for ball in ["black", "red"] {
        let strays = |row: &Row| row.ball == ball && (1.12..1.15).contains(&row.t);
        let (_, notes) =
            fitted(shot(AIM).into_iter().map(|row| if strays(&row) { Row { place: [0.9, 0.4], ..row } } else { row }));
        assert!(notes.contains(&format!("1 stray sample of ball {ball}")), "{notes}");
    }
}

#[test]
fn a_false_ball_is_left_out_and_named() {
    let on_the_path = shot(AIM).into_iter().find(|row| row.ball == "red" && row.t > 1.1).unwrap().place;
    for place in [[-0.68, 0.11], [-1.01, -0.43], [1.4, 0.0], on_the_path] {
        let rows = shot(AIM);
        let chalk = rows.iter().filter(|row| row.ball == "black").map(|row| Row { ball: "chalk", place, ..*row });
        assert!(fitted(rows.iter().copied().chain(chalk)).1.contains("left out ball chalk"));
    }
}

#[test]
fn several_files_are_one_calibration_of_what_they_can_tell_and_a_bad_clock_has_no_say() {
    let lab = Lab::new();
    write(&lab, "one.csv", shot(AIM));
    write(&lab, "drifting.csv", shot(AIM).into_iter().map(|row| Row { t: row.t - 0.09 * row.t * row.t, ..row }));
    let (text, notes) =
        lab.call("calibrate one.csv drifting.csv --preset pool-9ft --set cloth.roll_friction=0.008 -o table.json", 0);
    assert!(
        notes.contains("shot drifting-0: a rolling ball speeds up") && text.contains("over 1 shot"),
        "{notes}{text}"
    );
    assert!(text.contains("cannot tell them") && text.contains("full, half and thin hits"), "{text}");
    let table = Scene::new(cushionlab::Preset::open(lab.path("table.json")).unwrap());
    let plain = Scene::new(cushionlab::Preset::open("pool-9ft").unwrap());
    assert_eq!(table.get("ball.friction_excess"), plain.get("ball.friction_excess"));
    let roll = |scene: &Scene| scene.get("cloth.roll_friction").unwrap().to_string().parse::<f64>().unwrap();
    assert!((roll(&table) / roll(&plain) - 1.0).abs() < 0.02, "{text}");
}

#[test]
fn only_a_command_that_takes_corners_advises_them() {
    let lab = Lab::new();
    write(
        &lab,
        "pixels.csv",
        shot(AIM).into_iter().map(|row| Row { place: row.place.map(|metres| 500.0 + 300.0 * metres), ..row }),
    );
    assert!(lab.call("fit pixels.csv -o fits", 2).1.contains("--corners"));
    let (_, error) = lab.call("audit pixels.csv", 2);
    assert!(!error.contains("--corners") && error.contains("cushionlab import"), "{error}");
}

#[test]
fn without_ffmpeg_a_video_is_refused_with_how_to_install_it() {
    let lab = Lab::new();
    lab.write("clip.mov", "anything");
    let output = lab.command("import clip.mov --preset carom -o out.json").env("PATH", "").output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && error.contains("clip.mov") && error.contains("install ffmpeg"),
        "{error}"
    );
}
