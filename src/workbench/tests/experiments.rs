//! Sweeps, searches, drills, pockets and racks.

use super::*;

#[test]
fn a_sweep_fills_in_and_a_click_loads_that_run() {
    let mut window = window();
    for label in ["Tune", "Sweep", "Start", "Fan of a player's error"] {
        click(&mut window, label);
    }
    window.get_by_label("scored");
    window.get_by_label_contains("Mathavan restitution +0.005");
    let map = window.get_by_label("Heat map plot").rect();
    click_at(&mut window, map.lerp_inside(vec2(0.25, 0.25)));
    let strike = window.state().state.scene().strike.unwrap();
    assert!((strike.aim_deg - 8.0).abs() < 0.1 && (strike.speed - 3.5).abs() < 0.15, "{strike:?}");
    choose(&mut window, "Other cushion models", "Han");
    window.get_by_label_contains("has changed since this sweep");
    let tuned = shown(&window);
    click_at(&mut window, map.center());
    assert_eq!(shown(&window), tuned);
}

#[test]
fn a_found_stroke_scores_and_play_goes_on_from_its_end() {
    let mut window = window();
    go_to(&mut window, Page::Strokes);
    click(&mut window, "Find strokes that score");
    window.get_all_by_label_contains(" m/s ").next().unwrap().click();
    settle(&mut window);
    let traced = window.state().state.runs.preview.a.clone();
    assert!(traced.verdict.as_ref().unwrap().scores() && is_unsaved(&window.state().state));
    click(&mut window, "Play on");
    assert_eq!(window.state().state.scene().balls[0].place, traced.shot.run.final_state(0).0.position.truncate());
}

#[test]
fn drills_are_graded_live_and_can_be_attempted_blind() {
    let mut window = window();
    go_to(&mut window, Page::Drills);
    window.get_by_label_contains("12 of 12 still score");
    choose(&mut window, "Other cushion models", "Damped");
    assert!(window.query_by_label_contains("12 of 12 still score").is_none());
    click(&mut window, "Attempt them");
    assert_eq!(scene(&window).strike.unwrap().aim_deg, 0.0);
    click(&mut window, "Play the stroke");
    window.get_by_label("0 made of 1 played, out of 12");
}

#[test]
fn carom_drills_are_not_graded_on_a_pool_table() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    go_to(&mut window, Page::Drills);
    assert!(window.query_by_label_contains("still score").is_none());
    click(&mut window, "Go to them");
    window.get_by_label_contains("12 of 12 still score");
}

#[test]
fn a_racks_seed_changes_the_break_and_not_the_summary_of_all_racks() {
    let mut window = window();
    go_to(&mut window, Page::Racks);
    click(&mut window, "nine-ball-break");
    let summary = |window: &Window| window.get_by_label_contains(" balls drop").value();
    let before = (shown(&window), summary(&window));
    enter(&mut window, "rack.seed value", "17");
    assert!(shown(&window) != before.0 && summary(&window) == before.1);
    enter(&mut window, "rack.gap value", "0.001");
    assert_ne!(summary(&window), before.1);
}

#[test]
fn a_line_of_a_pockets_map_opens_as_a_shot_on_the_users_pockets() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    let mut drops_with = |mouth: f64| {
        apply(&mut window, Action::set("pocket.corner.mouth", mouth));
        go_to(&mut window, Page::Pockets);
        let map = window.get_by_label("Heat map plot").rect();
        click_at(&mut window, map.lerp_inside(vec2(0.5, 0.8)));
        assert_eq!(scene(&window).name, "At the corner pocket");
        crate::lab::measure::leg::pocket(&state(&window).a().shot.run, 0) == Some(0)
    };
    assert_eq!([drops_with(0.125), drops_with(0.062)], [true, false]);
}
