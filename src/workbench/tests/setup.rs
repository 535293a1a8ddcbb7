//! Setting up a shot in a player's terms.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::*;
use crate::workbench::state::Action;

#[test]
fn a_new_shot_is_placed_in_diamonds_and_inches_and_aimed_at_a_diamond() {
    let mut window = window();
    press(&mut window, Modifiers::COMMAND, Key::N);
    assert_eq!(scene(&window).preset.name, "carom-match");
    apply(&mut window, Action::OpenExample("bank"));
    apply(&mut window, Action::set("cloth.slide_friction", 0.25));
    press(&mut window, Modifiers::COMMAND, Key::N);
    assert!(scene(&window).balls.len() == 1 && scene(&window).params.cloth.slide_friction == 0.25);
    for section in ["Mathavan cushion", "Cloth", "Layout"] {
        click(&mut window, section);
    }
    choose(&mut window, "Unit of places", "diamonds");
    enter(&mut window, "balls.cue.x", "1");
    choose(&mut window, "Unit of places", "inches");
    enter(&mut window, "balls.cue.y", "12.5");
    assert!(scene(&window).balls[0].place.distance(DVec2::new(-0.9525, -0.3175)) < 1e-12);

    enter(&mut window, "Diamond aimed at", "3");
    // Two diamonds along, and three across to the nose, which is 8 cm short of the diamond.
    let expected = crate::sim::math::degrees_of(DVec2::new(0.635, 0.9525 + 0.08));
    assert!((scene(&window).strike.unwrap().aim_deg - expected).abs() < 1e-3);
    choose(&mut window, "Freeze to", "The right rail");
    assert!((scene(&window).balls[0].place.y + 0.635 - 0.028575).abs() < 1e-12);
}

#[test]
fn fullness_gives_the_cut_angle_and_the_fine_aim_is_fine() {
    let mut window = window();
    apply(&mut window, Action::OpenExample("bank"));
    enter(&mut window, "Fullness", "0.5");
    window.get_by_label("cut 30.0°");
    let before = scene(&window).strike.unwrap().aim_deg;
    click(&mut window, "Fine aim and elevation");
    window.run_steps(8);
    let wheel = window.get_by_label("Fine aim").rect().center();
    drag(&mut window, wheel, vec2(40.0, 0.0));
    assert!((scene(&window).strike.unwrap().aim_deg - before - 0.4).abs() < 0.01);
}
