//! Playback controls and the scrubber, with events, alarms and the first divergence marked.

use egui::{Align2, FontId, Sense, Stroke, Ui, pos2, vec2};

use super::{theme, widgets};
use crate::workbench::state::{Action, State};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.set_height(28.0);
        let play = if state.playback.playing { ("⏸", "Pause") } else { ("▶", "Play the run") };
        let buttons = [
            (("⏮", "Previous event"), Action::StepEvent { is_forwards: false }),
            (play, Action::Play(!state.playback.playing)),
            (("⏭", "Next event"), Action::StepEvent { is_forwards: true }),
        ];
        for ((glyph, name), action) in buttons {
            let button = ui.add_sized([28.0, 22.0], egui::Button::new(glyph)).on_hover_text(name);
            widgets::named(&button, name);
            if button.clicked() {
                actions.push(action);
            }
        }
        ui.spacing_mut().combo_width = 60.0;
        let speeds = [0.02, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0].map(|speed| (format!("{speed}×"), speed));
        actions.extend(
            widgets::choose(ui, "Playback speed", &format!("{}×", state.playback.speed), speeds).map(Action::Speed),
        );
        scrubber(ui, state, ui.available_width() - 130.0, actions);
        ui.monospace(format!("{:6.3} / {:.2} s", state.playback.cursor, state.runs.duration()));
    });
}

fn scrubber(ui: &mut Ui, state: &State, width: f32, actions: &mut Vec<Action>) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 28.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, state.playback.cursor, "Time"));
    let track = rect.shrink2(vec2(8.0, 0.0));
    let duration = state.runs.duration().max(1e-9);
    let traced = state.a();
    let painter = ui.painter();
    let x = |time: f64| track.left() + track.width() * (time / duration) as f32;
    let y = rect.center().y + 3.0;
    painter.hline(track.x_range(), y, Stroke::new(3.0, ui.visuals().widgets.inactive.bg_fill));
    painter.hline(track.left()..=x(state.playback.cursor), y, Stroke::new(3.0, theme::accent(ui)));
    for event in state
        .playback
        .listed
        .iter()
        .step_by(state.playback.listed.len().div_ceil(500).max(1))
        .map(|&index| &traced.shot.run.events[index])
    {
        painter.vline(
            x(event.t),
            y - 6.0..=y + 6.0,
            Stroke::new(1.5, theme::colour(ui, traced.inks[usize::from(event.ball)])),
        );
    }
    if let Some(time) = state.runs.preview.divergence {
        let tip = pos2(x(time), y - 7.0);
        painter.add(egui::Shape::convex_polygon(
            vec![tip, tip + vec2(-5.0, -8.0), tip + vec2(5.0, -8.0)],
            ui.visuals().warn_fg_color,
            Stroke::NONE,
        ));
    }
    for alarm in &traced.shot.run.alarms {
        painter.text(
            pos2(x(alarm.t), y - 3.0),
            Align2::CENTER_BOTTOM,
            "⚠",
            FontId::proportional(13.0),
            ui.visuals().error_fg_color,
        );
    }
    painter.circle(
        pos2(x(state.playback.cursor), y),
        6.0,
        theme::accent(ui),
        Stroke::new(1.5, ui.visuals().panel_fill),
    );
    if let Some(pointer) = response.interact_pointer_pos() {
        actions.push(Action::Seek(duration * f64::from((pointer.x - track.left()) / track.width())));
    }
    response.on_hover_text("Ticks are contacts. The triangle is where A and B first differ.");
}
