//! Aiming as a player does: finely, at a diamond, or by a ball's fullness.

use egui::{Sense, Stroke, Ui, vec2};

use super::scale::Scale;
use super::widgets;
use crate::lab::setup::{self, AimedHit};
use crate::sim::math::fixed;
use crate::sim::model::{Edge, Rail, Scene, Strike};
use crate::workbench::state::Action;

/// How far a fine drag turns the aim, degrees a point.
pub const FINE: f64 = 0.01;

pub fn aim(degrees: f64) -> Action {
    Action::set("strike.aim_deg", (degrees * 1e4).round() / 1e4)
}

pub fn finely(ui: &mut Ui, strike: &Strike, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        widgets::cell(ui, widgets::LABEL_WIDTH, "fine aim");
        actions.extend(thumbwheel(ui, strike.aim_deg).map(aim));
    });
}

/// By the diamond or the ball that lies ahead.
pub fn by_landmarks(ui: &mut Ui, scene: &Scene, strike: &Strike, actions: &mut Vec<Action>) {
    if scene.params.table.edge != Edge::Open {
        ui.horizontal(|ui| actions.extend(at_a_diamond(ui, scene, strike).map(aim)));
    }
    if let Some(hit) = AimedHit::of(scene, strike) {
        ui.horizontal(|ui| actions.extend(by_fullness(ui, scene, hit).map(|hit| aim(hit.aim(scene, strike)))));
    }
}

/// A strip of ticks that moves with the pointer. Returns a new aim.
fn thumbwheel(ui: &mut Ui, degrees: f64) -> Option<f64> {
    const TICK_SPACING: f32 = 10.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 22.0, 14.0), Sense::drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Fine aim"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    let first = rect.left() + ((degrees / FINE) as f32).rem_euclid(TICK_SPACING);
    for tick in 0..=(rect.width() / TICK_SPACING) as u16 {
        let stroke = Stroke::new(1.0, ui.visuals().weak_text_color());
        painter.vline(first + f32::from(tick) * TICK_SPACING, rect.y_range().shrink(3.0), stroke);
    }
    let dragged = response.drag_delta().x;
    response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).on_hover_text("Drag: a tick is 0.1°.");
    (dragged != 0.0).then(|| degrees + FINE * f64::from(dragged))
}

/// The diamond that the ball starts towards, on the line of the diamonds themselves. Returns a new aim.
fn at_a_diamond(ui: &mut Ui, scene: &Scene, strike: &Strike) -> Option<f64> {
    let ahead = Rail::ALL.iter().filter_map(|&rail| Some((rail, setup::diamond_aimed_at(scene, strike, rail)?)));
    let (rail, (_, diamond)) = ahead.min_by(|(_, (one, _)), (_, (other, _))| one.total_cmp(other))?;

    widgets::cell(ui, widgets::LABEL_WIDTH, "aims at")
        .on_hover_text("Through the diamond itself, allowing for squirt.");
    ui.spacing_mut().combo_width = 70.0;
    let chosen =
        widgets::choose(ui, "Rail aimed at", rail.name(), Rail::ALL.iter().map(|&rail| (rail.to_string(), rail)));
    let typed = Scale::plain("◆").edit(ui, "Diamond aimed at", diamond, 0.005);
    let (rail, diamond) = match chosen {
        Some(chosen) if chosen != rail => (chosen, chosen.diamonds() / 2.0),
        _ => (rail, typed?),
    };
    Some(setup::aim_at_diamond(scene, strike, rail, diamond))
}

fn by_fullness(ui: &mut Ui, scene: &Scene, hit: AimedHit) -> Option<AimedHit> {
    /// Any thinner, and rounding the aim could miss the ball.
    const THINNEST: f64 = 0.002;
    let ball = &scene.balls[hit.ball].id;
    widgets::cell(ui, widgets::LABEL_WIDTH, format!("fullness on {ball}"))
        .on_hover_text("1 is a full ball, and 0.5 a half ball.");
    let typed = Scale::plain("").edit(ui, "Fullness", hit.fullness(), 0.002);
    let side = ui.button(if hit.offset < 0.0 { "right" } else { "left" });
    let is_swapped = side.on_hover_text("The side of it that is hit. Click for the other.").clicked();
    ui.weak(egui::RichText::new(format!("cut {}°", fixed(hit.cut_angle(), 1))).small());
    let offset = match typed {
        Some(fullness) => (1.0 - fullness.clamp(THINNEST, 1.0)).copysign(hit.offset),
        None => is_swapped.then_some(-hit.offset)?,
    };
    Some(AimedHit { offset, ..hit })
}
