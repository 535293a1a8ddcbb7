//! From a still and a clip to a fit that is under the user's control, and to a prediction.

use glam::DVec2;

use super::*;
use crate::sim::model::Scene;
use crate::track::Sample;
use crate::track::camera::{Camera, CameraSetup, Lens};
use crate::workbench::state::Purpose;

#[test]
fn four_clicks_on_a_still_put_a_clips_pixels_on_the_table() {
    let size = DVec2::new(960.0, 540.0);
    let corners = [[213.0, 208.0], [612.0, 520.0], [834.0, 336.0], [419.0, 144.0]].map(DVec2::from);
    let scene = Scene::open("round-the-table").unwrap();
    let setup = CameraSetup { image_size: size, corners, table: scene.taped(), height: None, lens: Lens::default() };
    let camera = Camera::new(setup).unwrap();
    let place = |frame: u32| DVec2::new(0.02 * f64::from(frame) - 1.0, 0.3);
    let row = |frame: u32| {
        let Sample { t, position, .. } = camera.film(&Sample::new(f64::from(frame) / 50.0, place(frame)));
        format!("{t},white,{},{}\n", position.x, position.y)
    };
    let folder = tempfile::tempdir().unwrap();
    let [clip, still, saved] = ["clip.csv", "still.png", "camera.json"].map(|name| folder.path().join(name));
    std::fs::write(&clip, format!("t,ball,x,y\n{}", (0..50).map(row).collect::<String>())).unwrap();
    image::RgbImage::new(960, 540).save(&still).unwrap();

    let mut window = window();
    apply(&mut window, Action::UsePath(Purpose::OpenTracks, clip.clone()));
    click(&mut window, "They are a video's pixels…");
    apply(&mut window, Action::UsePath(Purpose::Open, still));
    for corner in corners {
        let rect = window.get_by_label("Still").rect();
        click_at(&mut window, rect.min + vec2(corner.x as f32, corner.y as f32) * rect.width() / 960.0);
    }
    assert!(state(&window).footage.tracks[0].balls[0].samples[40].position.distance(place(40)) < 0.002);
    apply(&mut window, Action::UsePath(Purpose::SaveCamera, saved.clone()));

    let mut next_day = super::window();
    apply(&mut next_day, Action::UsePath(Purpose::Open, saved));
    apply(&mut next_day, Action::UsePath(Purpose::OpenTracks, clip));
    click(&mut next_day, "They are a video's pixels…");
    assert_eq!(state(&next_day).footage.tracks, state(&window).footage.tracks);
}

#[test]
fn results_go_stale_when_a_shot_is_left_out_or_a_constant_moves() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("synthetic-tracks"));
    window.state_mut().state.footage.tracks.truncate(2);
    click(&mut window, "Your table");
    assert!(window.query_by_label_contains("Stale").is_none());
    click(&mut window, "Fit synthetic-2");
    click(&mut window, "Leave out");
    window.get_by_label_contains("before the choice of shots");
    click(&mut window, "Fit strokes");
    assert!(window.query_by_label_contains("Stale").is_none());
    assert_eq!(state(&window).footage.study.as_ref().unwrap().fits().len(), 1);
    apply(&mut window, Action::set("cloth.roll_friction", 0.007));
    window.get_by_label_contains("before the constants");
}

#[test]
fn a_prediction_opens_as_a_scene_in_motion() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("synthetic-tracks"));
    apply(&mut window, Action::GoTo(Page::Predict));
    click(&mut window, "Open as the shot");
    let track = &state(&window).footage.tracks[0];
    let cue_ball = &state(&window).scene().balls[0];
    // Two seconds are shown, from when the ball sets off in the first tenth of one.
    assert!(cue_ball.velocity.length() > 0.1 && cue_ball.place.distance(track.balls[0].at(2.05)) < 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_dropped_video_is_corrected_calibrated_and_back_after_a_crash() {
    use crate::formats::video::tests::{encode, film};
    let [root, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let clip = folder.path().join("club.mp4");
    encode(&film(), "-preset ultrafast -crf 18", &clip);
    let mut window = window_with(Some(root.path()), PATIENCE);
    apply(&mut window, Action::UsePath(Purpose::Open, clip));
    click(&mut window, "Pool, 9 ft");
    let found = state(&window).footage.tracks[0].clone();
    assert!(found.balls.len() == 4 && scene(&window).strike.is_some() && state(&window).footage.study.is_some());

    let video = window.get_by_label("Video").rect();
    let corner = state(&window).footage.clips.list[0].corners[1].as_vec2() * video.width() / 960.0;
    drag(&mut window, video.min + vec2(corner.x, corner.y), vec2(9.0, 0.0));
    let shift = state(&window).footage.tracks[0].balls[0].start().distance(found.balls[0].start());
    assert!(shift > 1e-4 && shift < 0.05, "{shift}");
    for label in ["Tracked ball black", "Delete it", "Tracked ball red", "Swap it with…", "Tracked ball yellow"] {
        click(&mut window, label);
    }
    let start_of = |track: &crate::Track, ball: &str| track.balls[track.ball_index(ball).unwrap()].start();
    let corrected = state(&window).footage.screened().tracks;
    assert!(
        corrected[0].balls.len() == 3 && start_of(&corrected[0], "red").distance(start_of(&found, "yellow")) < 0.05
    );
    click(&mut window, "Calibrate");
    assert!(state(&window).footage.calibration().is_some());
    crash(window);

    let mut after = next_window(root.path(), 1);
    click(&mut after, "Restore");
    assert_eq!(state(&after).footage.screened().tracks[0].balls, corrected[0].balls);
    assert!(state(&after).footage.calibration().is_some() && state(&after).page() == Page::Camera);
    apply(&mut after, Action::UsePath(Purpose::SaveTracks, folder.path().join("tracks.json")));
    assert!(state(&after).unsaved_work().clips.is_none());
}

#[test]
fn track_files_that_are_dropped_together_are_one_list() {
    let folder = tempfile::tempdir().unwrap();
    let tracks = crate::read_tracks("synthetic-tracks", &Reading::new()).unwrap().tracks;
    let files = [0, 1].map(|shot| {
        let path = folder.path().join(format!("{shot}.json"));
        std::fs::write(&path, tracks[shot].to_json()).unwrap();
        path
    });
    let mut window = window();
    window.state_mut().state.open_all(files.into(), Overrides::default(), Reading::new());
    settle(&mut window);
    assert!(state(&window).footage.tracks.iter().map(|track| track.id()).eq(["synthetic-1", "synthetic-2"]));
}
