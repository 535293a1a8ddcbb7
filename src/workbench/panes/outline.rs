//! A file's paths in its own numbers, with the table's outline to drag over them.

use egui::{CursorIcon, Ui};
use egui_plot::{Line, LineStyle, PlotUi, Points};
use glam::DVec2;

use super::figure::marks::{self, Axes};
use super::theme;
use crate::formats::outline::Outline;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::{Bounds, brief};
use crate::workbench::jobs::{Follower, Jobs};
use crate::workbench::state::{Question, Sketch};

pub struct OutlineEditor {
    sketch: Follower<Question, Option<Sketch>>,
    drag: Option<Drag>,
}

/// What stays still while a corner is dragged.
#[derive(Clone, Copy)]
struct Drag {
    view: Bounds,
    opposite_corner: DVec2,
}

impl OutlineEditor {
    pub fn new() -> Self {
        Self { sketch: Follower::new(|question, _| Ok(question.sketch())), drag: None }
    }

    /// Returns the outline, if the user has just moved it.
    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs, question: &Question) -> Option<Outline> {
        /// The view reaches this share of its size beyond the paths and the outline, to leave room for a drag.
        const MARGIN: f64 = 0.12;
        let sketch = self.sketch.follow(jobs, question.for_a_sketch())?.as_ref()?;
        let reach = sketch.paths.iter().flatten().copied().fold(Bounds::EMPTY, Bounds::including);
        let stated = question.answers.outline.parse::<Outline>().ok();
        let corners = corners_of(stated.unwrap_or(Outline([reach.min, reach.max])));
        let shown = corners.into_iter().fold(reach, Bounds::including);
        let margin = MARGIN * (shown.max - shown.min).max_element();
        let view = self.drag.map_or(Bounds { min: shown.min - margin, max: shown.max + margin }, |drag| drag.view);

        let figure = figure_of(sketch, view);
        let colour = theme::accent(ui);
        ui.weak("Drag each corner to where two cushions' noses meet.");
        let plot =
            marks::show(ui, &figure, Axes::Labelled, 220.0, |plot, _| draw(plot, corners, stated.is_some(), colour));
        let response = plot.response.on_hover_cursor(CursorIcon::Crosshair);
        let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) else {
            self.drag = None;
            return None;
        };
        let at = |pixel: egui::Pos2| {
            let point = plot.transform.value_from_position(pixel);
            DVec2::new(point.x, point.y)
        };
        let pressed = at(ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        let furthest = corners.into_iter().max_by(|a, b| a.distance(pressed).total_cmp(&b.distance(pressed)))?;
        let drag = self.drag.get_or_insert(Drag { view, opposite_corner: furthest });
        Some(Outline([drag.opposite_corner, at(pointer)].map(rounded)))
    }
}

/// To four figures, which is finer than a drag.
fn rounded(corner: DVec2) -> DVec2 {
    corner.map(|value| brief(value, 4).parse().unwrap_or(value))
}

fn corners_of(Outline([first, second]): Outline) -> [DVec2; 4] {
    [first, first.with_x(second.x), second, first.with_y(second.y)]
}

fn figure_of(sketch: &Sketch, view: Bounds) -> Figure {
    let inks = [palette::ORANGE, palette::TEAL, palette::PURPLE].into_iter().cycle();
    let path =
        |(path, ink): (&Vec<DVec2>, _)| Series::new("", ink, Style::Line, path.iter().map(|place| place.to_array()));
    let mut series: Vec<Series> = sketch.paths.iter().zip(inks).map(path).collect();
    series.push(Series::new("", palette::BLUE, Style::Unseen, [view.min.to_array(), view.max.to_array()]));
    let y_label = if sketch.is_y_up { "z" } else { "y" };
    Figure { may_omit_zero: true, ..Figure::new("Paths in the file's own numbers", "x", y_label, series) }
}

/// An outline that the user has not stated is dashed.
fn draw(plot: &mut PlotUi<'_>, corners: [DVec2; 4], is_stated: bool, colour: egui::Color32) {
    let around: Vec<[f64; 2]> = corners.iter().chain(&corners[..1]).map(DVec2::to_array).collect();
    let style = if is_stated { LineStyle::Solid } else { LineStyle::dashed_loose() };
    plot.line(Line::new("", around.clone()).allow_band(false).color(colour).width(2.0).style(style));
    plot.points(Points::new("", around).color(colour).radius(5.0));
}
