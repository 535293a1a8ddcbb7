//! Lets any one plot, or the table, fill the window.
//!
//! The page goes on as usual underneath, so it still follows every slider, and no view has to know.

use egui::{Context, Id, Rect, Ui, UiBuilder, vec2};

use super::widgets;

#[derive(Clone)]
struct Stage {
    /// What a view has to itself in this frame.
    rect: Rect,
    /// The name of what fills it.
    enlarged: Option<String>,
    was_drawn: bool,
}

fn with_stage<T>(context: &Context, change: impl FnOnce(&mut Stage) -> T) -> T {
    let empty = || Stage { rect: Rect::NOTHING, enlarged: None, was_drawn: false };
    context.data_mut(|data| change(data.get_temp_mut_or_insert_with(Id::unique("stage"), empty)))
}

/// Starts a frame. What was not drawn in the last one, since its view has gone, is no longer enlarged.
pub fn set(context: &Context, rect: Rect) {
    with_stage(context, |stage| {
        stage.rect = rect;
        if !std::mem::take(&mut stage.was_drawn) {
            stage.enlarged = None;
        }
    });
}

pub fn enlarged(context: &Context) -> Option<String> {
    with_stage(context, |stage| stage.enlarged.clone())
}

pub fn is_enlarged(context: &Context) -> bool {
    enlarged(context).is_some()
}

pub fn toggle(context: &Context, name: &str) {
    with_stage(context, |stage| {
        stage.enlarged = if stage.enlarged.is_some() { None } else { Some(name.into()) };
        stage.was_drawn = true;
    });
    context.request_repaint();
}

pub fn button(ui: &mut Ui, name: &str) {
    let button = if enlarged(ui.ctx()).is_some_and(|enlarged| enlarged == name) {
        ui.button("Back").on_hover_text("Esc, or a double click. I shows the sliders meanwhile.")
    } else {
        widgets::icon(ui, "⛶", &format!("Enlarge {name}, as a double click does"))
    };
    if button.clicked() {
        toggle(ui.ctx(), name);
    }
}

/// Draws something in a given height, or over the whole stage while it is enlarged.
pub fn enlargeable<T>(ui: &mut Ui, name: &str, height: f32, draw: impl FnOnce(&mut Ui) -> T) -> T {
    let (_, place) = ui.allocate_space(vec2(ui.available_width(), height.max(0.0)));
    let stage = with_stage(ui.ctx(), |stage| {
        let is_on_it = stage.enlarged.as_deref() == Some(name);
        stage.was_drawn |= is_on_it;
        is_on_it.then_some(stage.rect)
    });
    let within =
        |rect: Rect| UiBuilder::new().id_salt(name).max_rect(rect).layout(egui::Layout::top_down(egui::Align::Min));
    let Some(stage) = stage else { return draw(&mut ui.new_child(within(place))) };
    let cover = egui::Area::new(Id::unique("enlarged")).fixed_pos(stage.min).constrain(false).fade_in(false);
    let covered = cover.show(ui.ctx(), |ui| {
        ui.set_min_size(stage.size());
        ui.painter().rect_filled(stage, 0.0, ui.visuals().panel_fill);
        draw(&mut ui.new_child(within(stage.shrink2(vec2(8.0, 4.0)))))
    });
    covered.inner
}
