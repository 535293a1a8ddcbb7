//! Nothing that the user made or opened is lost.

use std::fs;
use std::time::Duration;

use egui_kittest::kittest::Queryable;

use super::*;
use crate::formats::disk::sources;
use crate::formats::{Overrides, Recording};
use crate::sim::model::{CushionModel, Preset, Scene};
use crate::workbench::state::{Action, Purpose, Study};

#[test]
fn two_windows_keep_their_own_work_and_neither_offers_the_others() {
    let root = tempfile::tempdir().unwrap();
    let mut first = window_with(Some(root.path()), PATIENCE);
    choose(&mut first, "Other cushion models", "Han");
    wait(&mut first, |window| window.state().guard.recovery.is_idle());
    let mut second = window_with(Some(root.path()), PATIENCE);
    assert!(second.state().guard.recovery.leftovers.is_empty());
    choose(&mut second, "Other cushion models", "Damped");
    crash(first);
    crash(second);

    let mut after = next_window(root.path(), 2);
    let mut models = Vec::new();
    for _ in 0..2 {
        after.get_all_by_label("Restore").next().unwrap().click();
        settle(&mut after);
        models.push(after.state().state.scene().params.cushion.model);
    }
    assert_eq!(models, [CushionModel::Damped, CushionModel::Han]);
    assert_eq!(after.state().state.unsaved_work().tables.len(), 2);
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}

#[test]
fn discarding_a_leftover_scene_keeps_its_pins() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    choose(&mut before, "Other cushion models", "Han");
    click(&mut before, "Pin");
    crash(before);
    let mut after = next_window(root.path(), 1);
    click(&mut after, "Discard");
    let work = after.state().state.unsaved_work();
    assert!(work.tables.is_empty() && work.pins.len() == 1 && after.state().guard.recovery.leftovers.is_empty());
}

#[test]
fn work_that_is_kept_for_next_time_is_there_without_a_question() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    choose(&mut before, "Other cushion models", "Han");
    let live = shown(&before);
    close(&mut before);
    click(&mut before, "Keep for next time");
    drop(before);
    let mut after = next_window(root.path(), 1);
    super::start(&mut after, &Store::default());
    assert!(shown(&after) == live && is_unsaved(&after.state().state));
}

#[test]
fn a_crash_loses_no_scene_pin_or_calibration() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    choose(&mut before, "Other cushion models", "Han");
    click(&mut before, "Pin");
    let pinned = shown(&before);
    click(&mut before, "Your table");
    click(&mut before, "Try the synthetic tracks");
    before.state_mut().state.footage.tracks.truncate(2);
    click(&mut before, "Mathavan");
    apply(&mut before, Action::set("cloth.roll_friction", 0.0055));
    click(&mut before, "Calibrate the table");
    let live = shown(&before);
    let found = before.state().state.unsaved_work().calibration.unwrap();
    crash(before);

    let mut after = next_window(root.path(), 1);
    click(&mut after, "Restore");
    let state = &after.state().state;
    assert!(shown(&after) == live && is_unsaved(state) && state.editor.draft.track.is_some());
    assert_eq!(state.runs.kept[0].recording.run().digest(), pinned);
    let Some(Study::Calibration(back)) = &state.footage.study else { panic!("the calibration is gone") };
    assert_eq!(back.preset.params, found.preset.params);
    assert!(back.after.iter().map(|fit| fit.rms).eq(found.after.iter().map(|fit| fit.rms)));
}

/// A copy of a frozen recovery folder, inside a folder of its own.
fn left_behind(name: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let root = tempfile::tempdir().unwrap();
    let copy = root.path().join("left");
    fs::create_dir(&copy).unwrap();
    for entry in fs::read_dir(frozen(name)).unwrap().flatten() {
        fs::copy(entry.path(), copy.join(entry.file_name())).unwrap();
    }
    (root, copy)
}

#[test]
fn a_recovery_folder_of_version_1_is_restored() {
    let (root, _) = left_behind("recovery-1");
    let mut window = next_window(root.path(), 1);
    click(&mut window, "Restore");
    let work = state(&window).unsaved_work();
    assert_eq!(work.scenes[0].scene.params.cushion.model, CushionModel::Stronge);
    assert!(work.pins[0].recording.is_intact() && work.calibration.is_some());
}

#[test]
fn a_set_of_version_1_comes_back_on_the_constants_that_its_shots_carried() {
    let (root, _) = left_behind("recovery-1-set");
    let mut window = next_window(root.path(), 1);
    start(&mut window, &Store::default());
    apply(&mut window, Action::GoTo(Page::Targets));
    let played: Vec<&Scene> = state(&window).tuning.board.lines.iter().flat_map(|line| &line.scene).collect();
    assert!(played.iter().map(|shot| &shot.name).eq(["Kick", "Bank"]));
    assert!(played.iter().all(|shot| !shot.targets.is_empty() && shot.params.cushion.model == CushionModel::Stronge));
}

#[test]
fn a_recovery_folder_of_version_2_is_restored() {
    let (root, _) = left_behind("recovery-2");
    let mut window = next_window(root.path(), 1);
    click(&mut window, "Restore");
    let work = state(&window).unsaved_work();
    assert_eq!(state(&window).editor.table().name(), "pool-9ft, changed");
    assert!(!work.tables[0].is_saved && work.shots.len() == 3 && work.pins[0].recording.is_intact());
}

#[test]
fn a_damaged_pin_costs_only_itself_and_its_file_stays() {
    let (root, folder) = left_behind("recovery-1");
    fs::write(folder.join("part-2-0.json"), "{\"format\": \"cushionlab-rec").unwrap();
    let mut window = next_window(root.path(), 1);
    click(&mut window, "Restore");
    let work = state(&window).unsaved_work();
    assert!(work.pins.is_empty() && work.scenes.len() == 1 && work.calibration.is_some());
    window.get_by_label_contains("part-2-0.json");
    assert!(folder.join("part-2-0.json").exists());
}

#[test]
fn work_that_cannot_be_kept_is_said_to_be_at_risk() {
    let root = tempfile::NamedTempFile::new().unwrap();
    let mut window = window_with(Some(root.path()), PATIENCE);
    choose(&mut window, "Other cushion models", "Han");
    wait(&mut window, |window| window.query_by_label_contains("would not survive a crash").is_some());
}

#[test]
fn release_1s_unsaved_scene_survives_opening_another_file() {
    let root = tempfile::tempdir().unwrap();
    let mut store = Store::frozen("window-state-1.json");
    let mut before = window_with(Some(root.path()), PATIENCE);
    before.state_mut().start(Some(&store), &["break".into()], Overrides::NONE, Default::default());
    settle(&mut before);
    eframe::App::save(before.state_mut(), &mut store);
    assert!(store.0.keys().eq(["preferences"]));
    crash(before);
    let mut after = next_window(root.path(), 1);
    click(&mut after, "Restore");
    assert_eq!(after.state().state.scene().params.cushion.model, CushionModel::Stronge);
}

#[test]
fn a_save_during_a_solve_holds_what_the_sliders_say() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.json");
    let mut window = window_with(None, Duration::ZERO);
    let state = &mut window.state_mut().state;
    state.apply(Action::set("strike.speed", 1.25));
    state.apply(Action::StopSolving);
    state.apply(Action::UsePath(Purpose::SaveRecording, path.clone()));
    wait(&mut window, |window| !is_unsaved(&window.state().state));
    assert_eq!(Recording::open(path).unwrap().scene().strike.unwrap().speed, 1.25);
    window.get_by_label_contains("this is an earlier run");
}

#[test]
fn an_opened_recording_is_saved_as_it_was_made() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.json");
    let mut window = window();
    file(&mut window, "Open…", &frozen("recording-1.json"));
    file(&mut window, "Save a recording", &copy);
    assert_eq!(Recording::open(&copy).unwrap().physics, 1);
    assert_eq!(fs::read_to_string(copy).unwrap(), Recording::open(frozen("recording-1.json")).unwrap().to_json());
}

#[test]
fn an_opened_file_is_replaced_only_by_saving_what_was_opened() {
    sources::protect_inputs();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.json");
    fs::write(&path, Scene::open("throw").unwrap().to_json()).unwrap();
    let mut window = window();
    file(&mut window, "Open…", &path);
    choose(&mut window, "Other cushion models", "Han");
    let state = &mut window.state_mut().state;
    for purpose in [Purpose::SaveRecording, Purpose::SavePreset] {
        assert!(state.try_apply(Action::UsePath(purpose, path.clone())).unwrap_err().to_string().contains("input"));
    }
    state.try_apply(Action::UsePath(Purpose::SaveScene, path.clone())).unwrap();
    assert_eq!(Scene::open(&path).unwrap().params.cushion.model, CushionModel::Han);
}

#[test]
fn a_typed_scenes_own_values_stay_on_top_of_another_preset() {
    let scene = r#"{"set": {"cloth.roll_friction": 0.02}, "balls": [{"position": [0, 0]}]}"#;
    let overrides = Overrides { preset: Some(Preset::open("carom").unwrap()), values: Vec::new() };
    let mut window = window();
    window.state_mut().start(None, &[scene.into()], &overrides, Default::default());
    settle(&mut window);
    let params = window.state().state.scene().params;
    assert_eq!((params.cloth.roll_friction, params.table.length), (0.02, 2.84));
}

#[test]
fn frozen_clips_are_restored_with_their_corrections_though_the_video_has_gone() {
    let (root, _) = left_behind("recovery-2-clips");
    let mut window = next_window(root.path(), 1);
    click(&mut window, "Restore");
    let footage = &state(&window).footage;
    assert_eq!((footage.tracks[0].balls.len(), footage.screened().tracks[0].balls.len()), (4, 3));
    assert!(footage.clips.list[0].camera.is_some() && state(&window).page() == Page::Camera);
    window.get_by_label_contains("video cannot be read");
}

#[test]
fn on_a_mac_the_menus_say_cmd_and_cmd_q_asks_the_window_to_close() {
    let mut window = window();
    window.ctx.set_os(egui::os::OperatingSystem::Mac);
    click(&mut window, "Edit");
    assert!(window.query_by_label_contains("Cmd+Shift+Z").is_some());
    assert!(window.query_by_label_contains("Ctrl").is_none());

    let modifiers = Modifiers::MAC_CMD | Modifiers::COMMAND;
    window.event(egui::Event::Key { key: Key::Q, physical_key: None, pressed: true, repeat: false, modifiers });
    window.step();
    let commands = &window.output().viewport_output[&egui::ViewportId::ROOT].commands;
    let asks_to_close = commands.contains(&egui::ViewportCommand::Close);
    assert!(asks_to_close);
}
