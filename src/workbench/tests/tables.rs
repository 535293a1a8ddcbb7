//! The table is the user's, and shots come and go on it.

use super::*;
use crate::formats::Recording;
use crate::sim::model::{CushionModel, Preset};
use crate::workbench::state::{PinEdit, Purpose, Tune};

fn on_a_changed_pool_table(window: &mut Window) {
    apply(window, Action::OpenExample("bank"));
    apply(window, Action::set("cloth.slide_friction", 0.25));
    apply(window, Action::set("pocket.corner.mouth", 0.1));
}

fn has_those_changes(window: &Window) -> bool {
    let params = scene(window).params;
    (params.cloth.slide_friction, params.pocket.corner.mouth) == (0.25, 0.1)
}

#[test]
fn a_shot_of_the_same_game_keeps_the_constants_and_another_game_brings_its_own() {
    let mut window = window();
    on_a_changed_pool_table(&mut window);
    choose(&mut window, "Examples", "kick");
    assert!(scene(&window).name == "Kick" && has_those_changes(&window));
    assert_eq!(state(&window).editor.title(), "Kick on pool-9ft, changed (unsaved)");

    choose(&mut window, "Examples", "snooker-break");
    assert_eq!(scene(&window).params, Scene::open("snooker-break").unwrap().params);
    assert!(state(&window).editor.title().ends_with("; also pool-9ft, changed (unsaved)"));
    choose(&mut window, "List of tables", "pool-9ft, changed");
    assert!(scene(&window).name == "Kick" && has_those_changes(&window));
}

#[test]
fn a_recording_keeps_its_own_table_and_the_next_shot_is_on_the_users_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theirs.json");
    let theirs = Scene::open("throw").unwrap();
    let recording = Recording::new(theirs.clone(), crate::simulate(&theirs));
    recording.save(&path).unwrap();
    let mut window = window();
    on_a_changed_pool_table(&mut window);
    file(&mut window, "Open…", &path);
    assert!(scene(&window).params == theirs.params && shown(&window) == recording.run().digest());
    assert!(state(&window).editor.title().starts_with("theirs.json on pool-9ft;"));
    apply(&mut window, Action::OpenExample("jump"));
    assert!(has_those_changes(&window));
}

#[test]
fn a_changed_table_is_asked_about_whatever_is_shown_and_is_back_after_a_crash() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    apply(&mut before, Tune::HoldExample("kick"));
    on_a_changed_pool_table(&mut before);
    apply(&mut before, Action::OpenExample("masse"));
    apply(&mut before, Tune::ShowShot(0));
    assert!(has_those_changes(&before));
    close(&mut before);
    before.get_by_label("• your changes to the table pool-9ft");
    click(&mut before, "Cancel");
    crash(before);

    let mut after = next_window(root.path(), 1);
    click(&mut after, "Restore");
    assert!(scene(&after).name == "Kick" && has_those_changes(&after));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.json");
    file(&mut after, "Save the table", &path);
    assert!(Preset::open(&path).unwrap().params == scene(&after).params && !is_unsaved(state(&after)));
}

#[test]
fn a_bug_reports_folder_opens_with_its_subject_as_a_and_a_picture_has_every_pin() {
    let folder = tempfile::tempdir().unwrap();
    let [report, picture, diagram] = ["report", "table.svg", "diagram.svg"].map(|name| folder.path().join(name));
    let mut window = window();
    for label in ["Pin", "Stronge", "Pin", "Other cushion models", "Han"] {
        click(&mut window, label);
    }
    for (purpose, path) in [(Purpose::ExportTable, picture), (Purpose::ExportDiagram, diagram)] {
        apply(&mut window, Action::UsePath(purpose, path.clone()));
        let drawn = std::fs::read_to_string(path).unwrap();
        assert!(drawn.contains("Pin 1, Mathavan") && drawn.contains("Pin 2, Stronge"), "{purpose}");
    }
    file(&mut window, "Write a bug report", &report);

    let mut readers = super::window();
    file(&mut readers, "Open a folder", &report);
    let b = state(&readers).runs.preview.b.as_ref().unwrap();
    assert!(shown(&readers) == shown(&window) && b.shot.scene.params.cushion.model == CushionModel::Stronge);
    assert!(state(&readers).editor.draft.set.list.is_empty());
}

fn is_table_unsaved(window: &Window) -> bool {
    state(window).editor.unsaved_tables().next().is_some()
}

#[test]
fn constants_are_unsaved_until_a_file_holds_them_and_again_once_it_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club.json");
    let mut window = window();
    let mut calibrated = scene(&window).clone();
    calibrated.set("cloth.roll_friction", 0.0071).unwrap();
    apply(&mut window, Action::Adopt(calibrated.to_preset("found".into(), String::new()).into()));
    assert!(is_table_unsaved(&window));
    apply(&mut window, Action::UsePath(Purpose::SavePreset, path.clone()));
    assert!(!is_table_unsaved(&window));
    apply(&mut window, Action::set("cloth.roll_friction", 0.008));
    apply(&mut window, Action::UsePath(Purpose::SavePreset, path));
    apply(&mut window, Action::Undo);
    assert!(is_table_unsaved(&window));
}

#[test]
fn going_back_to_a_pin_leaves_the_targets_that_were_made_since() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    apply(&mut window, Action::Pin);
    apply(&mut window, Tune::Hold);
    let targets = scene(&window).targets.clone();
    apply(&mut window, Action::EditPin(0, PinEdit::GoBack));
    let set = &state(&window).editor.draft.set.list;
    assert!(!targets.is_empty() && set.len() == 1 && set[0].targets == targets);
}

#[test]
fn an_unsaved_shot_that_was_left_can_be_shown_again_from_the_question_on_closing() {
    let mut window = window();
    apply(&mut window, Action::set("strike.speed", 2.75));
    apply(&mut window, Action::OpenExample("bank"));
    close(&mut window);
    click(&mut window, "Show the earlier shot");
    assert!(scene(&window).strike.unwrap().speed == 2.75 && state(&window).editor.is_shot_unsaved());
}

#[test]
fn a_reports_folder_opens_with_its_note() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = window();
    apply(&mut window, Action::ReportNote("The third rail\nis too dead".into()));
    apply(&mut window, Action::UsePath(Purpose::Report, folder.path().into()));
    apply(&mut window, Action::UsePath(Purpose::Open, folder.path().into()));
    window.get_by_label_contains("The report says: The third rail is too dead");
}
