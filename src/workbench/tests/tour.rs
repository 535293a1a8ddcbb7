//! Each page at its usual work.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::*;
use crate::sim::model::CushionModel;
use crate::workbench::state::{Action, Page, Source};

#[test]
fn it_opens_solved_with_four_plots_and_the_other_model_as_a_ghost() {
    let mut window = window();
    assert_eq!(super::plot_count(&window), 4);
    let preview = &window.state().state.runs.preview;
    assert_eq!(preview.b.as_ref().unwrap().shot.scene.params.cushion.model, CushionModel::Stronge);
    assert!(preview.a.laps.iter().any(|lap| lap.detection > 0.0 && lap.resolution > 0.0));
    // `run` panics if the window keeps asking to be repainted.
    window.run();
}

#[test]
fn a_click_or_a_key_swaps_the_model_with_its_ghost() {
    let mut window = window();
    let first = shown(&window);
    let ghost = window.state().state.runs.preview.b.as_ref().unwrap().shot.run.digest();
    assert_ne!(first, ghost);
    click(&mut window, "Stronge");
    assert_eq!(shown(&window), ghost);
    assert!(window.query_by_label("cushion.stronge.friction").is_some());
    assert!(window.query_by_label("cushion.mathavan.friction").is_none());
    press(&mut window, Modifiers::NONE, Key::M);
    assert_eq!(shown(&window), first);
}

#[test]
fn a_whole_drag_is_one_step_of_undo() {
    let mut window = window();
    let first = shown(&window);
    let slider = window.get_by_label("cushion.mathavan.restitution").rect().center();
    drag(&mut window, slider, vec2(-20.0, 0.0));
    let dragged = shown(&window);
    assert!(window.state().state.scene().params.cushion.mathavan.restitution < 0.75);
    assert!(dragged != first && is_unsaved(&window.state().state));
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert!(shown(&window) == first && !window.state().state.editor.history.can_undo());
    press(&mut window, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(shown(&window), dragged);
    click(&mut window, "Reset cushion.mathavan.restitution");
    assert_eq!(shown(&window), first);
}

#[test]
fn the_mouse_places_a_ball_and_chooses_the_tip_within_the_miscue_limit() {
    let mut window = window();
    let table = window.get_by_label("Table view").rect();
    let state = &window.state().state;
    let half = crate::output::figure::table::half_extent(&state.a().boundary);
    let scale = (table.width() / half.x as f32).min(table.height() / half.y as f32) / 2.0;
    drag(&mut window, table.center() + vec2(0.71 * scale, 0.0), vec2(0.0, -0.3 * scale));
    assert!(window.state().state.scene().balls[2].place.distance(glam::DVec2::new(0.71, 0.3)) < 0.005);
    let face = window.get_by_label("Tip").rect();
    drag(&mut window, face.center(), vec2(-40.0, 0.0));
    assert_eq!(window.state().state.scene().strike.unwrap().tip(), glam::DVec2::new(-0.5, 0.0));
}

#[test]
fn a_saved_recording_reopens_and_diffs_against_an_edit() {
    let mut window = window();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.json");
    let first = shown(&window);
    file(&mut window, "Save a recording", &path);
    click(&mut window, "Stronge");
    file(&mut window, "Compare with", &path);
    let state = &window.state().state;
    assert_eq!(state.page(), Page::Compare);
    assert_eq!(
        state.runs.preview.comparison().diff.changed_inputs.iter().map(|change| &change.key).collect::<Vec<_>>(),
        ["cushion.model"]
    );
    window.get_by_label_contains("A has the Stronge cushion and B the Mathavan");
    click(&mut window, "Go to first divergence");
    let state = &window.state().state;
    assert!(state.a().shot.run.events[state.playback.selected.unwrap()].kind.is_rail());
    click(&mut window, "Take cushion.model from B");
    assert!(window.state().state.runs.preview.comparison().diff.same);

    let mut window = self::window();
    choose(&mut window, "Other cushion models", "Han");
    file(&mut window, "Open…", &path);
    assert!(shown(&window) == first && window.state().state.editor.draft.stored.is_some());
    choose(&mut window, "Other cushion models", "Damped");
    assert_eq!(window.state().state.runs.source_b, Source::Kept(0));
    assert_eq!(window.state().state.runs.preview.b.as_ref().unwrap().shot.run.digest(), first);
}

#[test]
fn a_bad_file_or_value_gives_a_message_and_leaves_the_run() {
    let mut window = window();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.json");
    let first = shown(&window);
    std::fs::write(&path, r#"{"balls": [], "set": {"cloth.roll_fricton": 1}}"#).unwrap();
    file(&mut window, "Open…", &path);
    window.get_by_label_contains("did you mean \"cloth.roll_friction\"");
    click(&mut window, "Cancel");
    window.state_mut().state.apply(Action::set("cushion.mathavan.restitution", 1.4));
    settle(&mut window);
    assert_eq!(
        window.query_all_by_label_contains("1.4 is out of range").count(),
        2,
        "beside the slider and in the status line"
    );
    assert_eq!(shown(&window), first);
}

#[test]
fn a_measured_shot_opens_and_its_distance_follows_a_constant() {
    let mut window = window();
    let folder = tempfile::tempdir().unwrap();
    // One ball that rolls from 0.6 m/s, slowing at 0.049 m/s² as the carom preset has it.
    let times: Vec<f64> = (0..100).map(|frame| f64::from(frame) * 0.02).collect();
    let xs: Vec<f64> = times.iter().map(|t| -1.0 + 0.6 * t - 0.0245 * t * t).collect();
    let path = folder.path().join("track.json");
    std::fs::write(
        &path,
        serde_json::json!([{"id": 7, "balls": {"1": {"t": times, "x": xs, "y": vec![0.1; 100]}}}]).to_string(),
    )
    .unwrap();
    file(&mut window, "Open…", &path);
    // The ball meets no cushion, so nothing shows its table.
    click(&mut window, "carom");
    click(&mut window, "Read it");
    let before = window.state().state.runs.preview.rms.unwrap();
    assert!(before < 0.1, "the estimated stroke is {before} m off");
    let slider = window.get_by_label("cloth.roll_friction").rect().center();
    drag(&mut window, slider, vec2(35.0, 0.0));
    assert!(window.state().state.runs.preview.rms.unwrap() > before);
    window.get_by_label_contains("RMS ");
}

#[test]
fn every_example_draws_on_every_page_and_plays() {
    let mut window = window();
    for name in crate::formats::native::builtin::scene_names() {
        window.state_mut().state.apply(Action::OpenExample(name));
        for &page in Page::ALL.iter().rev() {
            go_to(&mut window, page);
        }
        press(&mut window, Modifiers::NONE, Key::Space);
        assert!(window.state().state.playback.cursor > 0.0 && window.state().state.messages.notice.is_none(), "{name}");
    }
}

#[test]
fn a_cushion_event_opens_in_the_microscope_with_the_engines_own_rebound() {
    let mut window = window();
    window.get_all_by_label_contains("s white hits the ").next().unwrap().click();
    settle(&mut window);
    let state = &window.state().state;
    let run = &state.a().shot.run;
    let speed = run.across(&run.events[state.playback.selected.unwrap()], 0).after.velocity.length();
    click(&mut window, "Look inside");
    window.get_by_label_contains(&format!("out at {speed:.3} m/s"));
    assert_eq!(plot_count(&window), 3);
    click(&mut window, "Each in its own terms");
    assert_eq!(plot_count(&window), 6);
}

#[test]
fn a_matched_model_can_be_switched_to() {
    let mut window = window();
    let before = window.state().state.scene().params.cushion.stronge;
    for label in ["Inside an impact", "Across impacts", "Match", "Switch to this Stronge"] {
        click(&mut window, label);
    }
    window.get_by_label("Heat map plot");
    let cushion = window.state().state.scene().params.cushion;
    assert!(cushion.model == CushionModel::Stronge && cushion.stronge != before);
}

#[test]
fn the_validate_view_scores_every_figure() {
    let mut window = window();
    go_to(&mut window, Page::Validate);
    window.get_by_label("22 of 22 figures pass.");
    assert_eq!(window.query_all_by_label_contains("does not follow from").count(), 2);
}

#[test]
fn an_alarm_offers_fewer_balls_and_a_report() {
    let mut window = window();
    let folder = tempfile::tempdir().unwrap();
    // One iteration a step cannot resolve both the break and what follows it.
    let mut scene = crate::sim::model::Scene::open("break").unwrap();
    scene.set_all([("solver", "fixed".into()), ("fixed.iterations", 1.0.into())]).unwrap();
    window.event(egui::Event::Paste(crate::formats::native::one_line::encode(&scene)));
    settle(&mut window);
    assert_eq!(*window.state().state.scene(), scene);
    file(&mut window, "Write a bug report", &folder.path().join("report"));
    assert_eq!(
        crate::Recording::open(folder.path().join("report/recording.json")).unwrap().run().digest(),
        shown(&window)
    );
    click(&mut window, "Fewest balls");
    let shot = &window.state().state.a().shot;
    assert!(shot.scene.balls.len() <= 3 && !shot.run.alarms.is_empty());
}

#[test]
fn the_synthetic_tracks_calibrate_and_the_constants_are_adopted() {
    let mut window = window();
    click(&mut window, "Your table");
    click(&mut window, "Try the synthetic tracks");
    window.state_mut().state.footage.tracks.truncate(5);
    settle(&mut window);
    click(&mut window, "Calibrate the table");
    click(&mut window, "Adopt these constants");
    window.get_by_label_contains("The table now has these constants");
    click(&mut window, "Fit synthetic-1");
    click(&mut window, "Open as the shot");
    let state = &window.state().state;
    assert!((state.scene().params.cloth.roll_friction - 0.006).abs() < 3e-4 && state.runs.preview.rms.unwrap() < 0.01);
}

#[test]
fn an_ambiguous_track_asks_for_its_units_and_then_shows_its_speed() {
    let mut window = window();
    let rows: String = (0..20).map(|frame| format!("{};a;{};-100\n\n", f64::from(frame) / 50.0, 20 * frame)).collect();
    window.state_mut().state.apply(Action::Paste(format!("t;ball;x;y\n{rows};;;\n")));
    settle(&mut window);
    click(&mut window, "mm");
    click(&mut window, "pool-9ft");
    click(&mut window, "Read it");
    let state = &window.state().state;
    assert!(state.messages.question.is_none() && state.messages.notice.as_ref().unwrap().text.contains("empty rows"));
    let measured = &state.runs.preview.measured_speeds[0];
    assert!(measured.points.len() > 10 && measured.points.iter().all(|[_, speed]| (speed - 1.0).abs() < 1e-9));
}

fn show_every_control(window: &mut Window) {
    click(window, "View");
    click(window, "Controls for bowling and curling");
}

#[test]
fn a_ball_can_be_given_a_kind_that_curves_and_a_stroke_an_adjust_line() {
    let mut window = window();
    let first = shown(&window);
    assert!(window.query_by_label("adjust line").is_none());
    show_every_control(&mut window);
    for label in ["Mathavan cushion", "Stroke", "Cloth", "Layout", "Kind of body", "new kind", "Kind: kind1"] {
        window.get_all_by_label(label).next().unwrap().click();
        window.run_steps(12);
    }
    assert_eq!(shown(&window), first);
    let slider = window.get_by_label("kinds.kind1.curve").rect().center();
    drag(&mut window, slider, vec2(15.0, 0.0));
    assert!(shown(&window) != first && window.state().state.scene().body(0).curve > 0.0);
    let mut window = self::window();
    show_every_control(&mut window);
    click(&mut window, "adjust line");
    assert!(window.state().state.a().shot.run.events.iter().any(|event| event.kind == crate::EventKind::Adjust));
}

#[test]
fn one_click_says_why_the_models_differ_with_each_ones_own_numbers() {
    let mut window = window();
    click(&mut window, "Why do A and B differ?");
    window.get_by_label_contains("so the cause is here: A has the Mathavan cushion and B the Stronge");
    let preview = &state(&window).runs.preview;
    let [in_a, in_b] = [&preview.a, preview.b.as_ref().unwrap()].map(|traced| {
        let run = &traced.shot.run;
        crate::lab::measure::impact::bounce(run, run.events.iter().find(|event| event.kind.is_rail()).unwrap())
            .unwrap()
            .angle_out
    });
    for text in [format!("{in_a:.2}"), format!("{in_b:.2}"), format!("{:+.2}", in_b - in_a)] {
        window.get_by_label(&text);
    }
}
