//! Connecting the user's own engine, which here is `tests/engine/puck.rs`.

use eframe::App;

use super::*;
use crate::workbench::state::{Connection, Drive, Purpose, Source};

fn puck() -> String {
    let tests = std::env::current_exe().unwrap();
    format!("'{}'", tests.parent().unwrap().with_file_name("examples").join("puck").display())
}

fn connected(fault: &str) -> Window {
    let mut window = window();
    go_to(&mut window, Page::Engine);
    window.get_by_label("Command").focus();
    window.get_by_label("Command").type_text(&format!("{} {fault}", puck()));
    settle(&mut window);
    click(&mut window, "Connect");
    window
}

fn connection(window: &Window) -> &Connection {
    state(window).engine.as_ref().unwrap()
}

fn wait_for_label(window: &mut Window, words: &str) {
    wait(window, |window| window.query_all_by_label_contains(words).next().is_some());
}

fn run_b(window: &Window) -> Option<Digest> {
    let b = state(window).runs.preview.b.as_ref()?;
    b.shot.run.imported_from.is_some().then(|| b.shot.run.digest())
}

#[test]
fn an_engine_is_run_b_follows_its_sliders_and_has_its_faults_named() {
    let mut window = connected("");
    wait_for_label(&mut window, "from pool-measured. Mend first: dead-bounce");
    wait(&mut window, |window| run_b(window).is_some());
    let before = run_b(&window);
    enter(&mut window, "engine.drag value", "0.4");
    wait(&mut window, |window| run_b(window) != before);

    click(&mut window, "no_threshold");
    wait_for_label(&mut window, "Mend first: drag");
    apply(&mut window, Action::OpenExample("kick"));
    assert_eq!(state(&window).runs.source_b, Source::Engine);
    click(&mut window, "Disconnect");
    assert!(state(&window).engine.is_none() && run_b(&window).is_none());
}

#[test]
fn solve_moves_the_sliders_and_its_values_are_asked_about_until_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = connected("");
    apply(&mut window, crate::workbench::state::Tune::Hold);
    apply(&mut window, Drive::SolveForTheSet);
    wait(&mut window, |window| connection(window).tuned.is_some());
    assert!(connection(&window).values[0] < 1.0 && state(&window).has_unsaved_parameters());
    close(&mut window);
    window.get_by_label_contains("your engine's parameters, which only a file can keep");
    click(&mut window, "Cancel");

    let path = folder.path().join("puck.json");
    let found = connection(&window).values.clone();
    apply(&mut window, Action::UsePath(Purpose::SaveParameters, path.clone()));
    assert!(!state(&window).has_unsaved_parameters());
    apply(&mut window, Drive::Unsolve);
    assert_eq!(connection(&window).values[0], 1.5);
    apply(&mut window, Action::UsePath(Purpose::OpenParameters, path));
    assert_eq!(connection(&window).values, found);
}

#[test]
fn an_engine_that_dies_is_quoted_and_its_command_is_never_stored() {
    let mut window = connected("dies");
    wait_for_label(&mut window, "the puck fell over");
    let mut store = Store::default();
    window.state_mut().save(&mut store);
    assert!(!store.0.is_empty() && store.0.values().all(|text| !text.contains("puck")));
}
