//! Making targets, keeping a set of shots, and solving.

use crate::progress::Progress;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::*;
use crate::formats::{Overrides, Reading};
use crate::lab::tuning::{ShotSet, Spot, TargetScores};
use crate::workbench::state::{Action, Purpose, Slot, Source, Tune};

const LANDING: Spot = Spot { ball: 1, cushion: Some(2) };

fn tally(window: &Window) -> String {
    window.state().state.tuning.board.tally()
}

fn meets_every_target(window: &Window) -> bool {
    tally(window).split_once(" of ").is_some_and(|(met, all)| met == all && all != "0")
}

fn names(window: &Window) -> Vec<String> {
    window.state().state.editor.draft.set.list.iter().map(|shot| shot.name.clone()).collect()
}

fn place_of(window: &Window, spot: Spot) -> DVec2 {
    spot.place_in(&window.state().state.a().shot.run).unwrap()
}

fn drag_spot(window: &mut Window, spot: Spot, to: DVec2) {
    let from = on_screen(window, place_of(window, spot));
    drag(window, from, on_screen(window, to) - from);
}

fn add_examples(window: &mut Window, examples: &[&'static str]) {
    click(window, "Tune");
    for name in examples {
        apply(window, Action::OpenExample(name));
        click(window, "Hold this shot");
    }
}

/// The bank, with its landing dragged to the right rail's second diamond.
fn ask_for_the_second_diamond(window: &mut Window) {
    apply(window, Action::OpenExample("bank"));
    drag_spot(window, LANDING, DVec2::new(-0.637, -0.62));
    assert_eq!(scene(window).targets[0].value, (-0.635).into());
}

#[test]
fn a_bank_is_moved_to_the_second_diamond_and_the_other_shots_stay() {
    let mut window = window();

    add_examples(&mut window, &["kick", "draw-and-follow", "throw", "jaw-rattle", "jump"]);
    ask_for_the_second_diamond(&mut window);

    let before = scene(&window).clone();
    window.get_by_label_contains("Bank  ✖ misses by");

    // The six constants that move by default cannot do it, and Solve says what is in the way.
    click(&mut window, "Solve");
    window.get_by_label_contains("Meeting Bank (the 1 at cushion 2, along the table) breaks Kick");
    let is_a_gain = |window: &Window| state(window).tuning.proposal.as_ref().unwrap().is_a_gain();
    assert!(!is_a_gain(&window));
    click(&mut window, "Solve with more constants");
    assert!(is_a_gain(&window));
    assert_eq!(*scene(&window), before);
    click(&mut window, "Accept");
    assert!(meets_every_target(&window), "{}", tally(&window));
    assert!((place_of(&window, LANDING).x + 0.635).abs() <= 0.016);
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert_eq!(*scene(&window), before);
}

#[test]
fn solving_for_the_stroke_leaves_the_constants_and_stays_near() {
    let mut window = window();
    click(&mut window, "Tune");
    ask_for_the_second_diamond(&mut window);
    let before = scene(&window).clone();
    click(&mut window, "Let strike.aim_deg move");
    click(&mut window, "Solve for the stroke");
    click(&mut window, "Accept");
    let [old, new] = [&before, scene(&window)].map(|scene| scene.strike.unwrap());
    assert!(
        scene(&window).params == before.params && new.speed == old.speed && (new.aim_deg - old.aim_deg).abs() < 2.0
    );
    assert!((place_of(&window, LANDING).x + 0.635).abs() < 1e-3);
}

#[test]
fn a_proposal_cannot_be_accepted_once_its_inputs_have_changed() {
    let mut window = window();
    click(&mut window, "Tune");
    ask_for_the_second_diamond(&mut window);
    click(&mut window, "Solve for the stroke");
    apply(&mut window, Action::set("cloth.slide_friction", 0.25));
    let before = scene(&window).clone();
    window.get_by_label_contains("Solve again");
    apply(&mut window, Tune::Accept);
    assert_eq!(*scene(&window), before);
}

#[test]
fn the_scoreboard_follows_a_slider_in_the_same_frame_and_a_row_keeps_the_constants() {
    let mut window = window();
    apply(&mut window, Action::UsePath(Purpose::OpenSet, "drills".into()));
    assert_eq!(tally(&window), "12 of 12");
    window.state_mut().state.apply(Action::set("cushion.mathavan.restitution", 0.5));
    window.step();
    assert_ne!(tally(&window), "12 of 12");
    let third = names(&window)[2].clone();
    window.get_by_label_contains(&format!("{third}  ")).click();
    settle(&mut window);
    assert!(scene(&window).name == third && scene(&window).params.cushion.mathavan.restitution == 0.5);
}

#[test]
fn a_constants_effect_has_the_sign_and_size_of_the_real_move() {
    let mut window = window();
    click(&mut window, "Tune");
    ask_for_the_second_diamond(&mut window);
    let influences = window.state().state.tuning.influences.clone();
    let start = place_of(&window, LANDING).x;
    for influence in &influences[..4] {
        let value = scene(&window).get(influence.key).unwrap().to_number().unwrap();
        apply(&mut window, Action::set(influence.key, value + influence.nudge / 10.0));
        let moved = 10.0 * (place_of(&window, LANDING).x - start);
        assert!((moved / influence.effect - 1.0).abs() < 0.1, "{influence:?} against {moved}");
        apply(&mut window, Action::set(influence.key, value));
    }
    assert!(influences.iter().any(|each| each.effect > 0.0) && influences.iter().any(|each| each.effect < 0.0));
}

#[test]
fn a_contact_dragged_to_another_rail_names_that_rail_too() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    drag_spot(&mut window, LANDING, DVec2::new(-1.25, -0.2));
    let measures: Vec<&str> = scene(&window).targets.iter().map(|target| target.measure.as_str()).collect();
    assert_eq!(measures, ["cushion-x:1:2", "cushion-y:1:2"]);
    press(&mut window, Modifiers::COMMAND, Key::Z);
    drag_spot(&mut window, Spot { ball: 1, cushion: None }, DVec2::new(0.5, 0.1));
    let stop = scene(&window).targets.iter().map(|target| target.value.to_number().unwrap()).collect::<Vec<_>>();
    assert!(DVec2::from_slice(&stop).distance(DVec2::new(0.5, 0.1)) < 0.02, "{stop:?}");
}

#[test]
fn a_number_in_the_inspector_becomes_a_target_that_is_met_until_it_is_edited() {
    for number in ["0.7509 N s", "° out", " rail, diamond "] {
        let mut window = window();
        apply(&mut window, Action::Show(Slot::B, Source::Nothing));
        window.get_all_by_label_contains("s white hits the ").next().unwrap().click();
        settle(&mut window);
        window.get_all_by_label_contains(number).last().unwrap().click();
        settle(&mut window);
        assert!(window.state().state.page() == Page::Targets && tally(&window) == "1 of 1", "{number}");
        let label = format!("Wanted {}", scene(&window).targets[0].measure);
        enter(&mut window, &label, "3");
        assert_eq!(tally(&window), "0 of 1");
    }
}

#[test]
fn a_saved_set_is_checked_as_the_scoreboard_scored_it_and_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.jsonl");
    let mut window = window();
    add_examples(&mut window, &["kick", "throw", "bank"]);
    click(&mut window, "Remove Throw");
    window.get_by_label("Name of the shot").focus();
    window.get_by_label("Name of the shot").type_text(" shot");
    settle(&mut window);
    press(&mut window, Modifiers::NONE, Key::Enter);
    apply(&mut window, Action::set("cushion.mathavan.friction", 0.17));
    file(&mut window, "Save the set", &path);

    let cases: Vec<_> = ShotSet::open(&path).unwrap().cases(Overrides::NONE).into_iter().map(Result::unwrap).collect();
    let board = &window.state().state.tuning.board;
    let misses = board.lines.iter().flat_map(|line| &line.scores.as_ref().unwrap().targets).map(|row| row.miss);
    assert!(misses.eq(TargetScores::of(&cases, &Progress::new()).unwrap().targets.iter().map(|row| row.miss)));
    choose(&mut window, "Set ⏷", "Remove every shot");
    file(&mut window, "Open…", &path);
    assert_eq!(names(&window), ["Kick", "Bank shot"]);
}

#[test]
fn a_bad_scene_is_named_and_its_file_is_not_saved_over() {
    crate::formats::disk::sources::protect_inputs();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.jsonl");
    let good = r#"{"balls": [{"position": [0, 0], "velocity": [1, 1, 0]}]}"#;
    std::fs::write(&path, format!("{good}\n{{\"balls\": 3}}\n{good}\n")).unwrap();
    let mut window = window();
    apply(&mut window, Action::UsePath(Purpose::OpenSet, path.clone()));
    assert!(window.state().state.messages.notice.as_ref().unwrap().text.contains("line 2"));
    click(&mut window, "Hold the rest");
    assert!(window.state().state.editor.draft.set.list.iter().all(|shot| !shot.targets.is_empty()));
    assert!(window.state_mut().state.try_apply(Action::UsePath(Purpose::SaveSet, path)).is_err());
}

#[test]
fn the_set_comes_back_unasked_with_its_constants() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    add_examples(&mut before, &["kick", "bank"]);
    apply(&mut before, Action::set("cloth.roll_friction", 0.012));
    let folder = tempfile::tempdir().unwrap();
    apply(&mut before, Action::UsePath(Purpose::SavePreset, folder.path().join("mine.json")));
    let shown = scene(&before).clone();
    crash(before);

    let mut after = next_window(root.path(), 1);
    after.state_mut().start(None, &[], Overrides::NONE, Reading::new());
    assert!(names(&after) == ["Kick", "Bank"] && *scene(&after) == shown);
    assert!(after.state().guard.recovery.leftovers.is_empty());
}

#[test]
fn shots_that_no_file_holds_are_not_lost_to_another_set() {
    let mut window = window();
    add_examples(&mut window, &["kick", "bank"]);
    apply(&mut window, Action::UsePath(Purpose::OpenSet, "pool-tests".into()));
    assert_eq!(window.state().state.unsaved_work().shots_set_aside.len(), 2);
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert!(names(&window) == ["Kick", "Bank"] && window.state().state.unsaved_work().shots_set_aside.is_empty());
}

#[test]
fn another_preset_leaves_a_built_in_set_its_own_sizes() {
    let mut window = window();
    apply(&mut window, Action::UsePath(Purpose::OpenSet, "pool-observations".into()));
    let preset = crate::formats::native::builtin::preset("pool-7ft").unwrap();
    apply(&mut window, Action::Adopt(preset.clone().into()));
    let overrides = Overrides { preset: Some(preset), values: Vec::new() };
    let cases = ShotSet::open("pool-observations").unwrap().cases(&overrides);
    let scores =
        TargetScores::of(&cases.into_iter().map(Result::unwrap).collect::<Vec<_>>(), &Progress::new()).unwrap();
    assert_eq!(tally(&window), format!("{} of {}", scores.met(), scores.targets.len()));
    assert_eq!(scene(&window).params.table.length, 2.54);
}

#[test]
fn what_is_saved_is_the_whole_set_and_the_constants_that_solve_shows() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.jsonl");
    let mut window = window();
    add_examples(&mut window, &["kick"]);
    ask_for_the_second_diamond(&mut window);
    file(&mut window, "Save the set", &path);
    assert_eq!(ShotSet::open(&path).unwrap().cases(Overrides::NONE).len(), 2);

    click(&mut window, "Solve");
    let proposed = state(&window).tuning.fresh_proposal().unwrap().table().unwrap().params;
    assert_ne!(proposed, scene(&window).params);
    let preset = folder.path().join("table.json");
    apply(&mut window, Action::UsePath(Purpose::SavePreset, preset.clone()));
    assert_eq!([crate::Preset::open(preset).unwrap().params, scene(&window).params], [proposed; 2]);
}

#[test]
fn a_ball_takes_its_targets_with_it_and_a_refused_number_is_explained() {
    let mut window = window();
    add_examples(&mut window, &["throw"]);
    let removed = scene(&window).balls[0].id.clone();
    let is_of_it = |target: &&crate::sim::model::Target| target.measure.split(':').nth(1) == Some(&removed);
    let targets = scene(&window).targets.clone();
    let others: Vec<_> = targets.iter().filter(|target| !is_of_it(target)).cloned().collect();
    apply(&mut window, Action::RemoveBall(0));
    assert!(others.len() < targets.len() && scene(&window).targets == others);

    let label = format!("Tolerance of {}", others[0].measure);
    for (text, reason) in [("-1", "more than zero"), ("3 ft", "\"3 ft\" was not understood")] {
        enter(&mut window, &label, text);
        window.get_by_label_contains(reason);
        assert_eq!(scene(&window).targets, others);
    }
}

#[test]
fn restored_work_shows_the_shot_and_constants_that_were_on_screen() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    add_examples(&mut before, &["kick"]);
    apply(&mut before, Action::OpenExample("throw"));
    apply(&mut before, Action::set("balls.1.x", 0.0));
    apply(&mut before, Action::UsePath(Purpose::OpenSet, "drills".into()));
    apply(&mut before, Action::set("cloth.roll_friction", 0.012));
    let shown = scene(&before).clone();
    crash(before);

    let mut after = next_window(root.path(), 1);
    click(&mut after, "Restore");
    assert_eq!(*scene(&after), shown);
    assert_eq!(names(&after).last().unwrap(), "Kick (earlier set)");
    assert_eq!(after.state().state.unsaved_work().scenes[0].scene.name, "Throw");
}

#[test]
fn a_bank_is_tuned_beside_two_held_shots_and_its_constants_copied_in_twelve_actions() {
    let mut window = window();
    let opening = ["Tune", "Hold an example ⏷", "kick", "Hold an example ⏷", "throw", "Examples", "bank"];
    opening.iter().for_each(|label| click(&mut window, label));
    drag_spot(&mut window, LANDING, DVec2::new(-0.637, -0.62));
    click(&mut window, "Solve");
    if window.query_by_label("It breaks no target of the set.").is_none() {
        click(&mut window, "Solve with more constants");
    }
    let text = copied_by(&mut window, "Copy the constants");
    assert!(names(&window) == ["Kick", "Throw", "Bank"] && meets_every_target(&window), "{}", tally(&window));
    let row = text.lines().find(|row| row.contains("cushion.mathavan.friction")).unwrap();
    let cells: Vec<&str> = row.split('|').map(str::trim).collect();
    let [now, was] = [cells[2], cells[4]].map(|cell| cell.parse::<f64>().unwrap());
    assert!((now - scene(&window).params.cushion.mathavan.friction).abs() < 1e-5 && !text.contains("stronge"));
    assert_eq!(was, scene(&window).preset.params.cushion.mathavan.friction);
}

#[test]
fn a_contact_or_a_path_dragged_to_a_pocket_asks_for_that_pocket_and_joins_the_set() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    let targets = |window: &Window| -> Vec<String> {
        scene(window).targets.iter().map(|target| format!("{} {}", target.measure, target.value)).collect()
    };
    drag_spot(&mut window, LANDING, DVec2::new(0.0, -0.64));
    assert!(targets(&window) == ["pocket:1 4"] && names(&window) == ["Bank"], "{:?}", targets(&window));
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert!(names(&window).is_empty());

    let midway = place_of(&window, LANDING).midpoint(place_of(&window, Spot { cushion: Some(1), ..LANDING }));
    let [from, cloth, corner] =
        [midway, DVec2::new(0.6, 0.0), DVec2::new(-1.27, -0.635)].map(|point| on_screen(&window, point));
    drag(&mut window, from, cloth - from);
    assert!(targets(&window).is_empty());
    drag(&mut window, from, corner - from);
    assert_eq!(targets(&window), ["pocket:1 3"]);
}

#[test]
fn a_held_pot_fails_in_words_on_tight_pockets_and_solve_opens_them_again() {
    let mut window = window();
    click(&mut window, "Tune");
    apply(&mut window, Action::OpenExample("jaw-rattle"));
    apply(&mut window, Action::set("strike.speed", 0.8));
    click(&mut window, "Hold this shot");
    assert!(scene(&window).targets.iter().any(|target| target.measure.starts_with("pocket:")));
    add_examples(&mut window, &["throw"]);
    // The slider is moved while another shot of the set is on the table.
    apply(&mut window, Action::set("pocket.corner.mouth", 0.085));
    window.get_by_label_contains("stays up");
    click(&mut window, "Let pocket.corner.mouth move");
    click(&mut window, "Solve");
    click(&mut window, "Accept");
    assert!(meets_every_target(&window) && scene(&window).params.pocket.corner.mouth > 0.085, "{}", tally(&window));
}

#[test]
fn a_ticked_part_of_the_stroke_is_solved_for_along_with_the_constants() {
    let mut window = window();
    click(&mut window, "Tune");
    ask_for_the_second_diamond(&mut window);
    let before = scene(&window).strike.unwrap();
    for label in ["Let strike.aim_deg move", "Solve", "Accept"] {
        click(&mut window, label);
    }
    let after = scene(&window).strike.unwrap();
    assert!(meets_every_target(&window) && after.aim_deg != before.aim_deg && after.speed == before.speed);
}
