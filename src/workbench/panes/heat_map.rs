//! Draws a heat map, with its scale above it.

use egui::{Align, Color32, ColorImage, Layout, RichText, Ui};
use egui_plot::{PlotImage, PlotPoint};

use super::figure::export_menu;
use super::figure::marks::{self, Axes};
use super::{stage, theme, widgets};
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::plot::Figure;
use crate::sim::math::brief;
use crate::workbench::state::Action;

const NAME: &str = "Heat map";

/// Fills the `Ui`. Returns the centre of the cell under the pointer, and whether it was clicked.
pub fn show(ui: &mut Ui, map: &HeatMap, actions: &mut Vec<Action>) -> Option<([f64; 2], bool)> {
    stage::enlargeable(ui, NAME, ui.available_height(), |ui| {
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 20.0), Layout::right_to_left(Align::Min), |ui| {
            let menu = widgets::icon(ui, "☰", &format!("Copy or save {NAME}"));
            egui::Popup::menu(&menu).show(|ui| export_menu(ui, &map.figure(), actions));
            stage::button(ui, NAME);
            ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| legend(ui, map));
        });
        cells(ui, map)
    })
}

fn legend(ui: &mut Ui, map: &HeatMap) {
    const STEPS: u8 = 40;
    const STEP_WIDTH: f32 = 4.0;
    for (name, ink) in map.key() {
        ui.label(RichText::new("■").small().color(theme::colour(ui, ink)));
        ui.small(name);
    }
    let scale = map.scale();
    if map.classes.is_empty() && scale.range[0].is_finite() {
        ui.small(brief(scale.range[0], 3));
        let (_, bar) = ui.allocate_space(egui::vec2(STEP_WIDTH * f32::from(STEPS), 12.0));
        for step in 0..STEPS {
            let colour = theme::colour(ui, scale.at(f64::from(step) / f64::from(STEPS - 1)));
            ui.painter().rect_filled(bar.with_min_x(bar.left() + STEP_WIDTH * f32::from(step)), 0.0, colour);
        }
        ui.small(format!("{} {}", brief(scale.range[1], 3), map.unit));
    }
}

fn cells(ui: &mut Ui, map: &HeatMap) -> Option<([f64; 2], bool)> {
    let inks = map.inks();
    let from_the_top = inks.chunks(map.size[0]).rev().flatten();
    let pixels = from_the_top.map(|ink| ink.map_or(Color32::TRANSPARENT, |ink| theme::colour(ui, ink)));
    let image = ColorImage::new(map.size, pixels.collect());
    let texture = ui.ctx().load_texture("heat map", image, egui::TextureOptions::NEAREST);
    // The handle must outlive the frame's painting.
    ui.data_mut(|data| data.insert_temp(egui::Id::unique("heat map"), texture.clone()));
    let [x, y] = [0, 1].map(|axis| map.edges(axis));
    let frame = Figure { title: NAME.into(), ..map.frame() };
    let shown = marks::show(ui, &frame, Axes::Labelled, ui.available_height(), |plot, _| {
        let centre = PlotPoint::new(x[0].midpoint(x[1]), y[0].midpoint(y[1]));
        let size = egui::vec2((x[1] - x[0]) as f32, (y[1] - y[0]) as f32);
        plot.image(PlotImage::new("", texture.id(), centre, size).allow_hover(false));
    });
    if shown.response.double_clicked() {
        stage::toggle(ui.ctx(), NAME);
    }
    let pointer =
        shown.transform.value_from_position(shown.response.hover_pos().or(shown.response.interact_pointer_pos())?);
    let (centre, value) = map.cell_at([pointer.x, pointer.y])?;
    let reading =
        map.classes.get(value as usize).cloned().unwrap_or_else(|| format!("{} {}", brief(value, 4), map.unit));
    let clicked = shown.response.clicked();
    shown.response.on_hover_text_at_pointer(format!(
        "{reading}\n{}: {}\n{}: {}",
        map.labels[0],
        brief(centre[0], 5),
        map.labels[1],
        brief(centre[1], 5)
    ));
    Some((centre, clicked))
}
