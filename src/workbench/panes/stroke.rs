//! The stroke: the ball's face to choose the tip on, and its sliders.

use egui::{Sense, Stroke, Ui, vec2};
use glam::DVec2;

use super::input_rows::Rows;
use super::{aiming, theme, widgets};
use crate::lab::setup;
use crate::output::figure::palette;
use crate::sim::model::{ADJUST_INPUTS, Group, STRIKE_INPUTS, Scene, Spec, Strike};
use crate::sim::physics::cue;
use crate::workbench::state::Action;

pub fn show(ui: &mut Ui, rows: &Rows<'_>, actions: &mut Vec<Action>) {
    let state = rows.state;
    let scene = state.scene();
    let Some(strike) = &scene.strike else {
        ui.weak("The balls start in motion; their velocities are under Layout.");
        if !scene.balls.is_empty() && ui.button("Strike with a cue instead").clicked() {
            actions.push(Action::StrikeBall(scene.cue_ball()));
        }
        return;
    };
    ui.horizontal(|ui| {
        face(ui, strike, scene.params.cue.miscue_limit, actions);
        ui.vertical(|ui| {
            let balls = scene.ball_ids().map(str::to_owned).zip(0..);
            actions.extend(
                widgets::choose(ui, "Ball to strike", &scene.balls[strike.ball].id, balls).map(Action::StrikeBall),
            );
            let launch = cue::strike(strike, scene.body(strike.ball).mass, &scene.params).after.velocity;
            let squirt = setup::squirt(scene, strike);
            ui.weak(format!("ball leaves at {:.2} m/s", launch.length()));
            ui.weak(format!("squirt {:.2}°", squirt.abs()));
            ui.weak("ring: miscue limit");
        });
    });
    widgets::complaint(ui, state, "strike");
    let is_rare = |spec: &&Spec<Strike>| ["strike.elevation_deg", "strike.time"].contains(&spec.key);
    let (rare, usual): (Vec<_>, Vec<_>) =
        STRIKE_INPUTS.iter().filter(|spec| spec.group == Group::Stroke).partition(is_rare);
    usual.into_iter().for_each(|spec| rows.input(ui, spec, strike, None, actions));
    aiming::by_landmarks(ui, scene, strike, actions);
    let title = if strike.elevation_deg == 0.0 {
        "Fine aim and elevation".into()
    } else {
        format!("Fine aim and elevation, {:.0}°", strike.elevation_deg)
    };
    egui::CollapsingHeader::new(title).id_salt("finer stroke").show_unindented(ui, |ui| {
        aiming::finely(ui, strike, actions);
        rare.into_iter().for_each(|spec| rows.input(ui, spec, strike, None, actions));
    });
}

/// What a bowler or a curler can do that a cue cannot.
pub fn release(ui: &mut Ui, rows: &Rows<'_>, actions: &mut Vec<Action>) {
    let state = rows.state;
    let scene = state.scene();
    let Some(strike) = &scene.strike else { return };
    let mut rolls = strike.roll > 0.0 || strike.roll_deg != 0.0;
    let mut adjusts = strike.adjust.is_some();
    let mut change =
        |strike: Strike| actions.push(Action::Replace(Scene { strike: Some(strike), ..scene.clone() }.into()));
    ui.horizontal(|ui| {
        if ui
            .checkbox(&mut rolls, "release roll")
            .on_hover_text("Roll off the line of travel, which hooks the path.")
            .changed()
        {
            let (roll, roll_deg) = if rolls { (0.3, strike.aim_deg % 360.0 + 90.0) } else { (0.0, 0.0) };
            change(Strike { roll, roll_deg, ..*strike });
        }
        if ui
            .checkbox(&mut adjusts, "adjust line")
            .on_hover_text("A line past which the ball's friction and curve change.")
            .changed()
        {
            change(Strike { adjust: adjusts.then(Default::default), ..*strike });
        }
    });
    if rolls {
        for spec in STRIKE_INPUTS.iter().filter(|spec| spec.group == Group::ReleaseRoll) {
            rows.input(ui, spec, strike, None, actions);
        }
    }
    if let Some(adjust) = &strike.adjust {
        for spec in ADJUST_INPUTS.iter() {
            widgets::input(ui, state, (spec.key, spec), adjust, None, actions);
        }
    }
}

fn face(ui: &mut Ui, strike: &Strike, miscue_limit: f64, actions: &mut Vec<Action>) {
    const RADIUS: f32 = 42.0;
    let (rect, response) =
        ui.allocate_exact_size(vec2(2.0 * RADIUS + 4.0, 2.0 * RADIUS + 4.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Tip"));
    let painter = ui.painter();
    let centre = rect.center();
    let faint = Stroke::new(1.0, egui::Color32::from_gray(190));
    painter.circle(centre, RADIUS, theme::rgb(palette::PLAIN.on_dark), Stroke::new(1.0, egui::Color32::GRAY));
    painter.hline(rect.x_range().shrink(2.0), centre.y, faint);
    painter.vline(centre.x, rect.y_range().shrink(2.0), faint);
    painter.circle_stroke(centre, RADIUS * miscue_limit as f32, Stroke::new(1.0, theme::rgb(palette::ORANGE.on_light)));
    painter.circle_filled(
        centre + vec2(strike.side as f32, -strike.top as f32) * RADIUS,
        5.0,
        theme::rgb(palette::BLUE.on_light),
    );
    if let Some(pointer) = response.interact_pointer_pos() {
        let offset = (pointer - centre) / RADIUS;
        let mut moved = *strike;
        let tip = (DVec2::new(offset.x.into(), (-offset.y).into()) * 100.0).round() / 100.0;
        moved.place_tip(if response.double_clicked() { DVec2::ZERO } else { tip }, miscue_limit);
        actions.push(Action::Set(vec![
            ("strike.side".into(), moved.side.into()),
            ("strike.top".into(), moved.top.into()),
        ]));
    }
    response.on_hover_text("Click where the tip meets the ball. Double-click for the centre.");
}
