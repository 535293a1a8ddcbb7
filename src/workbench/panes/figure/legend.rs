//! A legend above its plot, with each series' value at the cursor. A click hides a series.

use std::collections::BTreeSet;

use egui::{Align2, FontId, Rect, Sense, Shape, Stroke, Ui, vec2};

use crate::output::figure::plot::{Figure, LAYER_OPACITY, Marker, Readings, Series, Style};
use crate::sim::math::{brief, fixed, log10};
use crate::workbench::panes::theme;

pub const ROW: f32 = 15.0;
const SWATCH: f32 = 14.0;
const GAP: f32 = 9.0;
const FONT: FontId = FontId::proportional(11.0);

/// What run A reads at some time, and run B if there is one.
pub struct Values {
    pub a: Readings,
    pub b: Option<Readings>,
}

impl Values {
    fn of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Option<f64>> {
        let find = move |readings: &Readings| readings.iter().find(|(each, _)| each == name).map(|(_, value)| *value);
        [&self.a].into_iter().chain(&self.b).map(find)
    }

    /// A row for each series that has a value.
    pub fn table(&self, ui: &mut Ui, figure: &Figure) {
        const MAX_ROWS: usize = 24;
        let legend = figure.legend();
        let rows = legend.iter().filter(|series| self.of(&series.name).any(|value| value.is_some()));
        egui::Grid::new("values").min_row_height(ROW).spacing([12.0, 1.0]).show(ui, |ui| {
            ui.weak(&figure.y_label);
            if self.b.is_some() {
                ui.weak("A");
                ui.weak("B");
            }
            ui.end_row();
            for series in rows.take(MAX_ROWS) {
                ui.colored_label(theme::colour(ui, series.ink), &series.name);
                for value in self.of(&series.name) {
                    // Less than this is rounding.
                    ui.label(
                        value.map_or(String::new(), |value| brief(if value.abs() < 1e-12 { 0.0 } else { value }, 5)),
                    );
                }
                ui.end_row();
            }
        });
    }
}

pub struct Legend<'a> {
    /// Each with the width of its name.
    series: Vec<(&'a Series, f32)>,
    values: Option<&'a Values>,
    /// How many runs' values there is room for.
    columns: usize,
    /// Every value has the same, so that nothing shifts as the cursor moves.
    decimals: usize,
    value_width: f32,
    hidden: &'a mut BTreeSet<String>,
    /// The series that the user has asked to see alone.
    pub singled_out: Option<&'a str>,
}

impl<'a> Legend<'a> {
    pub fn new(ui: &Ui, figure: &'a Figure, values: Option<&'a Values>, hidden: &'a mut BTreeSet<String>) -> Self {
        let [_, [low, high]] = figure.ranges_within(None);
        let whole_digits = log10(high.max(-low)).floor().clamp(-2.0, 8.0) + 1.0;
        // Four figures of the largest value, or three if it is less than one.
        let decimals = if whole_digits > 0.0 { (4.0 - whole_digits).max(0.0) } else { 3.0 - whole_digits } as usize;
        let has_minus = low < 0.0 && figure.series.iter().all(|series| series.style != Style::Stems);
        let value_width = 4.0 + 6.2 * fixed(high.max(-low), decimals).len() as f32 + if has_minus { 4.0 } else { 0.0 };
        let columns = values.map_or(0, |values| values.of("").count());
        let width_of = |name: &str| ui.painter().layout_no_wrap(name.into(), FONT, egui::Color32::PLACEHOLDER).size().x;
        let series = figure.legend().into_iter().map(|series| (series, width_of(&series.name))).collect();
        Self { series, values, columns, decimals, value_width, hidden, singled_out: None }
    }

    fn entry_width(&self, name_width: f32) -> f32 {
        SWATCH + name_width + self.columns as f32 * self.value_width
    }

    /// How many rows the entries take under the heading, if they start in `beside_heading` points of its row.
    fn rows_needed(&self, ui: &Ui, beside_heading: f32) -> usize {
        let mut room = beside_heading;
        let mut rows = 0;
        for &(_, name_width) in &self.series {
            let width = self.entry_width(name_width);
            if width > room {
                room = ui.available_width();
                rows += 1;
            }
            room -= width + GAP;
        }
        rows
    }

    /// Fills up to `most_rows` under the heading. Short of room it leaves out run B's values, then run A's, and then
    /// puts series in a menu.
    pub fn show(&mut self, ui: &mut Ui, rest_of_heading: Rect, most_rows: usize) {
        const MORE_WIDTH: f32 = 30.0;
        while self.columns > 0 && self.rows_needed(ui, rest_of_heading.width()) > most_rows {
            self.columns -= 1;
        }
        let saves_a_row = self.rows_needed(ui, rest_of_heading.width()) < self.rows_needed(ui, 0.0);
        let beside_heading = if saves_a_row { rest_of_heading.width() } else { 0.0 };
        let mut room = Rect::from_center_size(rest_of_heading.center(), vec2(beside_heading, ROW));
        let mut rows = 0;
        for place in 0..self.series.len() {
            let (series, name_width) = self.series[place];
            let width = self.entry_width(name_width);
            if width > room.width() && rows < most_rows {
                room = ui.allocate_space(vec2(ui.available_width(), ROW)).1;
                rows += 1;
            }
            let left = self.series.len() - place;
            let needed = width + if rows == most_rows && left > 1 { MORE_WIDTH } else { 0.0 };
            if needed > room.width() && rows == most_rows {
                return self.the_rest(ui, room, place);
            }
            self.entry(ui, room.with_max_x(room.right().min(room.left() + width)), series);
            room.min.x += width + GAP;
        }
    }

    fn the_rest(&mut self, ui: &mut Ui, room: Rect, first: usize) {
        let mut ui = ui
            .new_child(egui::UiBuilder::new().max_rect(room.with_max_x(room.left() + 40.0).translate(vec2(-4.0, 0.0))));
        ui.spacing_mut().interact_size.y = ROW;
        let more = ui.small_button(egui::RichText::new(format!("+{}", self.series.len() - first)).small());
        let stays_open = egui::PopupCloseBehavior::CloseOnClickOutside;
        egui::Popup::menu(&more.on_hover_text("The rest of the legend")).close_behavior(stays_open).show(|ui| {
            egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                for (series, name_width) in self.series.split_off(first) {
                    let (_, rect) = ui.allocate_space(vec2(self.entry_width(name_width), ROW));
                    self.entry(ui, rect, series);
                }
            });
        });
    }

    fn entry(&mut self, ui: &Ui, rect: Rect, series: &'a Series) {
        let name = series.name.as_str();
        let is_shown = !self.hidden.contains(name);
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_shown, format!("Show {name}")));
        if response.clicked() && !self.hidden.remove(name) {
            self.hidden.insert(name.into());
        }
        if response.secondary_clicked() {
            self.singled_out = Some(name);
        }
        let mut painter = ui.painter_at(rect);
        painter.multiply_opacity(if is_shown { 1.0 } else { 0.35 });
        painter.add(swatch(rect.left_center() + vec2(5.0, 0.0), series, theme::colour(ui, series.ink)));
        let visuals = ui.visuals();
        let colour = if response.hovered() { visuals.strong_text_color() } else { visuals.text_color() };
        let text = painter.text(rect.left_center() + vec2(SWATCH, 0.0), Align2::LEFT_CENTER, name, FONT, colour);
        let colours = [visuals.strong_text_color(), visuals.weak_text_color()];
        let mut right = text.right_center();
        for (value, colour) in self.values.iter().flat_map(|values| values.of(name)).zip(colours).take(self.columns) {
            right.x += self.value_width;
            let text = value.map_or("–".into(), |value| fixed(value, self.decimals));
            painter.text(right, Align2::RIGHT_CENTER, text, FONT, colour);
        }
        let numbers = match self.columns {
            0 => "",
            1 => "At the cursor.\n",
            _ => "At the cursor: run A, then run B.\n",
        };
        let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        response.on_hover_text(format!("{numbers}Click to hide it or show it. Right-click to see it alone."));
    }
}

fn swatch(centre: egui::Pos2, series: &Series, colour: egui::Color32) -> Shape {
    let ends = [centre - vec2(5.0, 0.0), centre + vec2(5.0, 0.0)];
    match series.style {
        Style::Layer => Shape::rect_filled(
            Rect::from_center_size(centre, vec2(10.0, 10.0)),
            1.0,
            colour.gamma_multiply(LAYER_OPACITY as f32),
        ),
        Style::Dots | Style::Stems if series.marker == Marker::Circle => Shape::circle_filled(centre, 3.2, colour),
        Style::Dots | Style::Stems => {
            let corners = series.marker.corners().iter().map(|&[x, y]| centre + 3.4 * vec2(x as f32, y as f32));
            Shape::convex_polygon(corners.collect(), colour, Stroke::NONE)
        }
        _ if series.ghost => Shape::dashed_line(&ends, Stroke::new(1.5, colour), 4.0, 2.0).into(),
        style => Shape::line_segment(ends, Stroke::new(style.width() + 0.4, colour)),
    }
}
