//! A plot with its heading, its legend and its menu. The legend sits above the data, never over it.

mod legend;
pub mod marks;

use std::collections::BTreeSet;

use egui::{Align, Id, Layout, Ui};
use egui_plot::{PlotResponse, PlotUi};

use super::{stage, widgets};
use crate::error::Error;
use crate::output::export::{self, PLOT_FORMATS};
use crate::output::figure::plot::Figure;
use crate::output::figure::svg::Picture;
use crate::workbench::state::{Action, PlotToExport};
use legend::Legend;
pub use legend::Values;
use marks::{Axes, Ranges};

pub struct Card<'a> {
    /// What it goes by while its title and its contents change.
    pub name: &'a str,
    pub figure: Figure,
    pub axes: Axes,
    pub values: Option<Values>,
    /// The series that are balls. Seeing one of them alone isolates it everywhere.
    pub is_a_ball: &'a dyn Fn(&str) -> bool,
}

pub struct Shown {
    pub plot: PlotResponse<()>,
    /// Without the series that are hidden.
    pub figure: Figure,
}

/// A figure under its own title, filling a given height.
pub fn titled(ui: &mut Ui, figure: &Figure, height: f32, actions: &mut Vec<Action>) -> PlotResponse<()> {
    let card =
        Card { name: &figure.title, figure: figure.clone(), axes: Axes::Labelled, values: None, is_a_ball: &|_| false };
    let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
        drop(ui.add(egui::Label::new(egui::RichText::new(&figure.title).strong()).truncate()))
    };
    card.show(ui, height, heading, |_, _| {}, actions).plot
}

impl Card<'_> {
    /// `heading` starts the first row, and `extra` draws over the marks.
    pub fn show(
        self,
        ui: &mut Ui,
        height: f32,
        heading: impl FnOnce(&mut Ui, &mut Vec<Action>),
        extra: impl FnOnce(&mut PlotUi<'_>, Ranges),
        actions: &mut Vec<Action>,
    ) -> Shown {
        let name = self.name;
        stage::enlargeable(ui, name, height, |ui| {
            let id = Id::unique(("hidden series", name));
            let mut hidden: BTreeSet<String> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            ui.spacing_mut().item_spacing.y = 1.0;
            let menu = self.above_the_plot(ui, &mut hidden, heading, actions);

            ui.add_space(2.0);
            let mut figure = self.figure;
            figure.series.retain(|series| !hidden.contains(&series.name));
            ui.data_mut(|data| data.insert_temp(id, hidden));
            let axes = match self.axes {
                Axes::OfTime { .. } if stage::is_enlarged(ui.ctx()) => Axes::OfTime { is_last: true },
                axes => axes,
            };
            let plot = marks::show(ui, &figure, axes, ui.available_height(), extra);
            if plot.response.double_clicked() {
                stage::toggle(ui.ctx(), name);
            }
            egui::Popup::menu(&menu).show(|ui| export_menu(ui, &figure, actions));
            plot.response.context_menu(|ui| export_menu(ui, &figure, actions));
            Shown { plot, figure }
        })
    }

    /// Returns the menu's button.
    fn above_the_plot(
        &self,
        ui: &mut Ui,
        hidden: &mut BTreeSet<String>,
        heading: impl FnOnce(&mut Ui, &mut Vec<Action>),
        actions: &mut Vec<Action>,
    ) -> egui::Response {
        /// The plot keeps at least this of the height, and most of the rest.
        const MIN_PLOT: f32 = 100.0;
        let most_rows = ((ui.available_height() - MIN_PLOT) / (1.9 * legend::ROW)).clamp(1.0, 6.0) as usize;
        let row = egui::vec2(ui.available_width(), 20.0);
        let heading_row = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let menu = widgets::icon(ui, "☰", &format!("Copy or save {}", self.name));
            stage::button(ui, self.name);
            let rest = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                heading(ui, actions);
                ui.available_rect_before_wrap()
            });
            (menu, rest.inner)
        });
        let (menu, rest_of_the_row) = heading_row.inner;
        let mut legend = Legend::new(ui, &self.figure, self.values.as_ref(), hidden);
        legend.show(ui, rest_of_the_row, most_rows);
        match legend.singled_out.map(str::to_owned) {
            Some(ball) if (self.is_a_ball)(&ball) => actions.push(Action::Isolate(Some(ball))),
            Some(name) => {
                let others =
                    self.figure.legend().into_iter().map(|series| series.name.clone()).filter(|other| *other != name);
                let others: BTreeSet<String> = others.collect();
                *hidden = if *hidden == others { BTreeSet::new() } else { others };
            }
            None => {}
        }
        menu
    }
}

pub fn export_menu(ui: &mut Ui, figure: &Figure, actions: &mut Vec<Action>) {
    if ui.button("Copy as a picture").clicked() {
        actions.push(copy_picture(ui.ctx(), &Picture::of_figure(figure)));
    }
    if ui.button("Copy as CSV").clicked() {
        let mut text = Vec::new();
        export::write_points(figure, &mut text).expect("memory takes any bytes");
        ui.ctx().copy_text(String::from_utf8_lossy(&text).into());
        actions.push(Action::Tell("Copied the plot's points.".into()));
    }
    ui.separator();
    for &extension in PLOT_FORMATS {
        if ui.button(format!("Save as {}…", extension.to_uppercase())).clicked() {
            actions.push(Action::ExportPlot(PlotToExport { figure: figure.clone(), extension }.into()));
        }
    }
}

pub fn copy_picture(context: &egui::Context, picture: &Picture) -> Action {
    let Some(pixels) = picture.pixels() else {
        return Action::Complain(Error::format("The picture could not be drawn."));
    };
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    context.copy_image(egui::ColorImage::from_rgba_premultiplied(size, pixels.data()));
    Action::Tell("Copied the picture.".into())
}
