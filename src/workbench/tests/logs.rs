//! Opening another engine's log, and working from it.

use std::path::{Path, PathBuf};

use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::*;
use crate::formats::native::builtin;
use crate::formats::outline::Outline;
use crate::sim::run::EventKind;
use crate::workbench::state::{Action, Examine, Page, Purpose};

fn faulty_log() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/logs/rail-gains.csv")
}

fn window_on(log: &Path) -> Window {
    let mut window = window();
    file(&mut window, "Open…", log);
    settle(&mut window);
    window
}

#[track_caller]
fn assert_is_on_the_guilty_bounce(window: &Window) {
    let state = &window.state().state;
    let event = &state.a().shot.run.events[state.playback.selected.unwrap()];
    assert!(state.page() == Page::Audit && event.kind == EventKind::Cushion && event.t == state.playback.cursor);
    assert!((state.playback.cursor - 1.1446).abs() < 0.002, "{}", state.playback.cursor);
    window.get_by_label_contains("meets the head rail (-x), the energy rises");
}

#[test]
fn a_log_opens_on_its_first_finding_with_four_plots_and_our_models_beside_it() {
    let mut window = window_on(&faulty_log());
    assert_is_on_the_guilty_bounce(&window);
    assert_eq!(super::plot_count(&window), 4);
    window.get_by_label("stronge");
    window.get_by_label_contains("Go to energy-gain at 1.14").click();
    settle(&mut window);
    assert!((window.state().state.playback.cursor - 4.1238).abs() < 0.002);
    click(&mut window, "Look inside");
    assert!(window.state().state.page() == Page::Impact);
}

#[test]
fn choosing_a_table_moves_no_logged_ball() {
    let mut window = window_on(&faulty_log());
    let places = |window: &Window| [0, 1, 2].map(|ball| window.state().state.a().shot.run.place_at(ball, 1.0));
    let before = places(&window);
    apply(&mut window, Examine::OnTable(builtin::preset("snooker").unwrap().into()));
    settle(&mut window);
    window.get_by_label_contains("Under snooker it would be");
    assert!(places(&window).iter().zip(before).all(|(now, before)| now.distance(before) < 1e-6));
    assert_is_on_the_guilty_bounce(&window);
}

#[test]
fn a_log_with_y_up_is_asked_about_with_its_paths_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.csv");
    let log = std::fs::read_to_string(faulty_log()).unwrap();
    let without_spin = |line: &str| line.split(',').take(6).collect::<Vec<_>>().join(",") + "\n";
    std::fs::write(&path, log.replacen("x,y,vx,vy", "x,z,vx,vz", 1).lines().map(without_spin).collect::<String>())
        .unwrap();
    let mut window = window_on(&path);
    window.get_by_label_contains("y seems to be up");
    window.get_by_label("Paths in the file's own numbers plot");
    click(&mut window, "Read it");
    settle(&mut window);
    assert_eq!(window.state().state.runs.shown_audit().unwrap().contacts.len(), 8);
}

#[test]
fn a_log_in_pixels_is_placed_by_dragging_the_outline_over_its_paths() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("canvas.csv");
    let rows =
        (0..60).map(|frame| format!("{},cue,{},{}\n", f64::from(frame) / 60.0, 100 + 10 * frame, 100 + 5 * frame));
    std::fs::write(&path, "t,ball,x,y\n".to_owned() + &rows.collect::<String>()).unwrap();
    let mut window = window_on(&path);
    let plot = window.get_by_label("Paths in the file's own numbers plot").rect();
    drag(&mut window, plot.lerp_inside([0.8, 0.25]), plot.size() * egui::vec2(0.15, -0.18));
    let outline = window.state().state.messages.question.as_ref().unwrap().answers.outline.clone();
    let [fixed, dragged] = outline.parse::<Outline>().unwrap().0;
    assert!(fixed == DVec2::splat(100.0) && dragged.cmpgt(DVec2::new(690.0, 395.0)).all(), "{outline}");
    click(&mut window, "Read it");
    settle(&mut window);
    let audit = &window.state().state.log.as_ref().unwrap().file.audit;
    assert!(
        audit.remarks.iter().any(|remark| remark.starts_with("The table is as stated: 2.54 by")),
        "{:?}",
        audit.remarks
    );
}

#[test]
fn a_logged_contact_becomes_targets_under_the_logs_own_constants() {
    let mut window = window_on(&faulty_log().with_file_name("sound.csv"));
    window.get_by_label_contains("0.137 s").click();
    settle(&mut window);
    click(&mut window, "Make it a target");
    let state = &window.state().state;
    let scores = state.tuning.board.scores(0).unwrap();
    assert!(state.page() == Page::Targets && scores.targets.len() == 6);
    // The restitution that was recovered gives this. That engine's friction between balls is another law than ours.
    assert!(scores.targets.iter().any(|row| row.measure == "speed-out:1:1" && row.met));
}

#[test]
fn a_report_from_the_window_holds_the_log_and_says_so_first() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = window_on(&faulty_log());
    click(&mut window, "Write a bug report");
    window.get_by_label_contains("goes in whole");
    apply(&mut window, Action::UsePath(Purpose::Report, folder.path().into()));
    assert_eq!(std::fs::read(folder.path().join("log.csv")).unwrap(), std::fs::read(faulty_log()).unwrap());
    assert!(!folder.path().join("recording.json").exists());
}
