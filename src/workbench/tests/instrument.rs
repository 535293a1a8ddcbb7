//! Reading numbers from the window, arranging it, and taking evidence out.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::*;
use crate::sim::run::EventKind;
use crate::workbench::panes::arrangement::Pane;
use crate::workbench::state::{Action, LengthUnit, Page, Tune};

const PLOTS: [&str; 4] =
    ["Slip speed plot", "Energy plot", "Impulses: normal up, tangential down plot", "Solver time plot"];

fn rect(window: &Window, label: &str) -> Rect {
    window.get_by_label(label).rect()
}

fn hover(window: &mut Window, place: Pos2) {
    window.hover_at(place);
    settle(window);
}

/// The harness's own clicks are a quarter of a second apart.
fn double_click(window: &mut Window, pos: Pos2) {
    hover(window, pos);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    window.input_mut().events.extend([true, false, true, false].map(button));
    settle(window);
}

/// Chooses an item of a plot's menu that copies text.
fn copied_points(window: &mut Window, plot: &str) -> String {
    click(window, &format!("Copy or save {plot}"));
    copied_by(window, "Copy as CSV")
}

#[test]
fn any_plot_or_the_table_fills_the_window_and_comes_back() {
    let mut window = window();
    for label in PLOTS.into_iter().chain(["Table view"]) {
        let before = rect(&window, label);
        double_click(&mut window, before.lerp_inside(vec2(0.9, 0.5)));
        let enlarged = rect(&window, label);
        assert!(enlarged.width() > 1350.0 && enlarged.height() > 650.0, "{label}: {enlarged}");
        double_click(&mut window, enlarged.lerp_inside(vec2(0.9, 0.5)));
        assert_eq!(rect(&window, label), before);
    }
}

#[test]
fn the_table_holds_still_beside_every_panel() {
    let mut window = window();
    apply(&mut window, Tune::Hold);
    for view in [Page::Traces, Page::Targets, Page::Compare, Page::Sweep, Page::Strokes, Page::Racks, Page::Drills] {
        apply(&mut window, Action::GoTo(view));
        let before = rect(&window, "Table view");
        settle(&mut window);
        assert_eq!(rect(&window, "Table view"), before, "{}", view.name());
    }
}

#[test]
fn time_axes_line_up_whatever_the_numbers_beside_them() {
    let mut window = window();
    for (name, speed) in [("round-the-table", 0.002), ("break", 12.0)] {
        apply(&mut window, Action::OpenExample(name));
        apply(&mut window, Action::set("strike.speed", speed));
        let spans = PLOTS.map(|label| rect(&window, label).x_range());
        assert_eq!(spans, [spans[0]; 4], "{name}");
    }
}

#[test]
fn a_legend_hides_a_series_and_isolates_a_ball_everywhere() {
    let mut window = window();
    assert!(copied_points(&mut window, "Motion").contains("\nred,A,"));
    click(&mut window, "Show red");
    let points = copied_points(&mut window, "Motion");
    assert!(!points.contains("\nred,") && points.contains("\nwhite,A,") && points.contains("\nwhite,B,"));
    window.get_by_label("Show yellow").click_secondary();
    settle(&mut window);
    window.get_by_label("Energy of yellow plot");
    let state = &window.state().state;
    let yellow = state.playback.isolated_in(state.a()).unwrap();
    assert!(!state.playback.listed.is_empty());
    assert!(state.playback.listed.iter().all(|&index| state.a().shot.run.events[index].involves(yellow)));
}

#[test]
fn zooming_to_an_event_narrows_the_plots_about_it() {
    let mut window = window();
    window.get_all_by_label_contains("s white hits the ").nth(1).unwrap().click();
    settle(&mut window);
    press(&mut window, Modifiers::NONE, Key::Z);
    let time = window.state().state.playback.cursor;
    let points = copied_points(&mut window, "Energy");
    let times: Vec<f64> = points.lines().skip(1).map(|row| row.split(',').nth(2).unwrap().parse().unwrap()).collect();
    assert!(times.contains(&time) && times.iter().all(|t| (t - time).abs() < 0.5), "{times:?}");
}

#[test]
fn a_path_tells_its_time_and_speed_under_the_pointer() {
    let mut window = window();
    let (motion, _) = window.state().state.a().shot.run.state_at(0, 0.25);
    let place = on_screen(&window, motion.position.truncate());
    hover(&mut window, place);
    window.get_by_label_contains("white at 0.250 s");
    window.get_by_label_contains(&format!("{:.3} m/s, heading", motion.velocity.length()));
}

#[test]
fn the_ruler_gives_lengths_in_the_chosen_unit_and_the_angle_between_them() {
    let mut window = window();
    let first = shown(&window);
    apply(&mut window, Action::Unit(LengthUnit::Centimetres));
    press(&mut window, Modifiers::NONE, Key::R);
    // The red and the yellow lie on the table's long axis, and the white beside the yellow.
    for ball in [2, 1, 0] {
        let near = window.state().state.scene().balls[ball].place + DVec2::splat(0.005);
        let place = on_screen(&window, near);
        click_at(&mut window, place);
    }
    let app = window.state();
    let labels: Vec<String> = app.memory.table.ruler.labels(&app.state).into_iter().map(|(_, text)| text).collect();
    assert_eq!(labels, ["142 cm at 180.0°", "18 cm at -90.0°", "90.0°"]);
    assert_eq!(shown(&window), first);
}

#[test]
fn tiny_hops_are_listed_only_on_request_and_a_fast_cushion_is_marked() {
    let mut window = window();
    let slate_events = |window: &Window| {
        let state = &window.state().state;
        state.playback.listed.iter().filter(|&&index| state.a().shot.run.events[index].kind == EventKind::Slate).count()
    };
    assert!(slate_events(&window) == 0 && window.query_by_label_contains("⚠").is_none());
    click(&mut window, "Kinds of event");
    click(&mut window, "hops too low to see");
    assert!(slate_events(&window) > 0);
    click(&mut window, "hops too low to see");
    apply(&mut window, Action::set("strike.speed", 6.0));
    assert!(window.query_all_by_label_contains("⚠ white hits the ").next().is_some());
    window.get_by_label_contains("fast impact").click();
    settle(&mut window);
    window.get_by_label_contains("authors trust it up to 2.5 m/s");
}

#[test]
fn pins_come_back_after_a_restart_with_their_names_colours_and_switches() {
    let root = tempfile::tempdir().unwrap();
    let mut before = window_with(Some(root.path()), PATIENCE);
    for label in [
        "Pin",
        "Other cushion models",
        "Han",
        "Pin",
        "Other cushion models",
        "Damped",
        "Pin",
        "Draw Pin 2, Han",
        "Edit Pin 1, Mathavan",
        "Colour 5",
    ] {
        click(&mut before, label);
    }
    enter(&mut before, "Name of the pin", "As shipped");
    for _ in 0..2 {
        apply(&mut before, Action::Undo);
    }
    let pins = |window: &Window| {
        let kept = window.state().state.runs.kept.iter();
        kept.map(|kept| (kept.name.clone(), kept.pin.unwrap(), kept.recording.run().digest())).collect::<Vec<_>>()
    };
    let pinned = pins(&before);
    assert!(pinned.len() == 3 && pinned[0].0 == "As shipped" && pinned[0].1.colour == 4 && !pinned[1].1.is_shown);
    assert_eq!(before.state().state.runs.preview.pins.len(), 1, "one is run B, and one is off");
    crash(before);
    let mut after = next_window(root.path(), 1);
    start(&mut after, &Store::default());
    assert_eq!(pins(&after), pinned);
}

#[test]
fn the_arrangement_the_unit_and_recent_files_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut before = window();
    let width = rect(&before, "Energy plot").width();
    let divider = rect(&before, "Divider of the columns 1").center();
    drag(&mut before, divider, vec2(-100.0, 0.0));
    assert!((rect(&before, "Energy plot").width() - width - 100.0).abs() <= 1.0);
    before.state_mut().memory.arrangement.toggle(Pane::Timing);
    apply(&mut before, Action::Unit(LengthUnit::Inches));
    apply(&mut before, Action::set("strike.speed", 2.5));
    file(&mut before, "Save the shot", &folder.path().join("cushion 0.85"));
    let mut store = Store::default();
    eframe::App::save(before.state_mut(), &mut store);

    let mut after = window();
    start(&mut after, &store);
    assert!(after.query_by_label("Solver time plot").is_none() && after.state().state.unit == LengthUnit::Inches);
    assert_eq!(rect(&after, "Energy plot"), rect(&before, "Energy plot"));
    click(&mut after, "File");
    after.get_by_label_contains("Open recent").click();
    settle(&mut after);
    click(&mut after, "cushion 0.85.json");
    assert_eq!(shown(&after), shown(&before));
}

#[test]
fn frozen_preferences_are_restored() {
    let mut window = window();
    start(&mut window, &Store::frozen("preferences-1.json"));
    let app = window.state();
    let arrangement = &app.memory.arrangement;
    assert!(!arrangement.shows(Pane::Timing) && arrangement.shows_slip && arrangement.columns[0] < 0.55);
    assert!(app.state.unit == LengthUnit::Inches && app.state.recent.presets.len() == 1);
}

#[test]
fn typing_the_aim_that_is_shown_leaves_the_shot_as_it_is() {
    let mut window = window();
    apply(&mut window, Action::set("strike.aim_deg", 8.512_345_678));
    let first = shown(&window);
    window.get_by_label("strike.aim_deg value").focus();
    settle(&mut window);
    let text = window.get_by_label("strike.aim_deg value").value().unwrap();
    enter(&mut window, "strike.aim_deg value", &text);
    assert_eq!(shown(&window), first, "{text}");
}
