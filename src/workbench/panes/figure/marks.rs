//! A figure's axes and marks, drawn with egui_plot.

use egui::{RichText, Stroke, Ui, vec2};
use egui_plot::{
    AxisHints, FilledArea, HoverPosition, Line, LineStyle, MarkerShape, Plot, PlotBounds, PlotResponse, PlotUi, Points,
    Span,
};

use crate::output::figure::plot::{self, Figure, Marker, Series, Style};
use crate::sim::math::brief;
use crate::workbench::panes::theme;

/// The width of every y axis, which a time plot's longest number fits. So plots line up.
const GUTTER: f32 = 42.0;

/// The x and y ranges that are shown.
pub type Ranges = [[f64; 2]; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axes {
    Labelled,
    /// One of several on a time axis. Its heading has its unit, and only the last says what x is.
    OfTime {
        is_last: bool,
    },
}

/// `extra` draws on top.
pub fn show(
    ui: &mut Ui,
    figure: &Figure,
    axes: Axes,
    height: f32,
    extra: impl FnOnce(&mut PlotUi<'_>, Ranges),
) -> PlotResponse<()> {
    let dark = ui.visuals().dark_mode;
    let height = height.max(40.0);
    let [x, y] = figure.ranges_within(figure.x_range);
    let [x_axis, y_axis] = hints(figure, axes);
    let hover = |position: &HoverPosition<'_>| match position {
        HoverPosition::NearDataPoint { plot_name, position, .. } if axes == Axes::Labelled => {
            let [x, y] = [position.x, position.y].map(|value| brief(value, 4));
            Some(format!("{plot_name}\n{y} {}\n{}: {x}", figure.y_label, figure.x_label).trim().to_owned())
        }
        _ => None,
    };
    let plot = Plot::new(&figure.title)
        .height(height)
        .min_size(vec2(40.0, 40.0))
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis])
        .grid_spacing(10.0..=400.0)
        .grid_color(ui.visuals().text_color().gamma_multiply(0.3))
        .x_grid_spacer(|input| grid(input, 5.0))
        .y_grid_spacer(|input| grid(input, 2.0))
        .show_crosshair(false)
        .show_x(axes == Axes::Labelled)
        .show_y(axes == Axes::Labelled)
        .label_formatter(hover)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
        .allow_axis_zoom_drag(false);
    let shown = plot.show(ui, |plot| {
        let dx = 0.015 * (x[1] - x[0]);
        let dy = 0.07 * (y[1] - y[0]);
        let room_for_names = if figure.bands.is_empty() { 0.0 } else { (y[1] - y[0]) * f64::from(26.0 / height) };
        plot.set_plot_bounds(PlotBounds::from_min_max([x[0] - dx, y[0] - dy], [x[1] + dx, y[1] + dy + room_for_names]));
        for layer in figure.stack() {
            let column = |points: &[[f64; 2]], axis: usize| points.iter().map(|point| point[axis]).collect::<Vec<_>>();
            let area = FilledArea::new("", &column(&layer.top, 0), &column(&layer.bottom, 1), &column(&layer.top, 1));
            plot.add(area.fill_color(theme::rgb(layer.ink.on(dark)).gamma_multiply(plot::LAYER_OPACITY as f32)));
        }
        for band in &figure.bands {
            let fill = theme::rgb(band.ink.on(dark)).gamma_multiply(0.13);
            let span = Span::new(&band.name, band.span[0]..=band.span[1]);
            plot.span(span.fill(fill).border(Stroke::NONE).label_align(egui::Align2::CENTER_TOP));
        }
        for is_ghost in [true, false] {
            figure
                .series
                .iter()
                .filter(|series| series.ghost == is_ghost)
                .for_each(|series| draw(plot, series, dark, x));
        }
        extra(plot, [x, y]);
    });
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} plot", figure.title)));
    shown
}

fn hints(figure: &Figure, axes: Axes) -> [AxisHints<'static>; 2] {
    let ticks = |hints: AxisHints<'static>| {
        hints.formatter(|mark, _| brief(mark.value, 6)).tick_label_font(egui::FontId::proportional(11.0))
    };
    let label = |text: &str| RichText::new(text).small();
    let x_axis = ticks(AxisHints::new_x()).label_spacing(28.0..=36.0);
    let y_axis = ticks(AxisHints::new_y()).label_spacing(12.0..=16.0);
    match axes {
        Axes::Labelled => {
            [x_axis.label(label(&figure.x_label)), y_axis.label(label(&figure.y_label)).min_thickness(GUTTER)]
        }
        Axes::OfTime { is_last } => [
            if is_last { x_axis.label(label(&figure.x_label)) } else { x_axis },
            y_axis.formatter(|mark, _| short(mark.value)).min_thickness(GUTTER),
        ],
    }
}

/// A round number that fits the gutter.
fn short(value: f64) -> String {
    let plain = brief(value, 3);
    if plain.len() <= 6 { plain } else { format!("{value:.1e}").replace(".0", "") }
}

/// Evenly spaced marks at a round step of at least `spacing` times the finest that fits.
fn grid(input: egui_plot::GridInput, spacing: f64) -> Vec<egui_plot::GridMark> {
    let step_size = plot::round_step(spacing * input.base_step_size);
    plot::ticks([input.bounds.0, input.bounds.1], step_size)
        .map(|value| egui_plot::GridMark { value, step_size })
        .collect()
}

fn draw(plot: &mut PlotUi<'_>, series: &Series, dark: bool, x_range: [f64; 2]) {
    let colour = theme::rgb(series.ink.on(dark));
    let name = series.name.as_str();
    match series.style {
        Style::Line | Style::Thin => {
            // Dashes are made along the whole line, so what lies outside a zoomed view is left out.
            let shown: Vec<_> = series.within(x_range).collect();
            let line = Line::new(name, shown).allow_band(false).color(colour).width(series.style.width());
            plot.line(if series.ghost { line.style(LineStyle::Dashed { length: 5.0 }).width(1.2) } else { line });
        }
        Style::Stems | Style::Dots => {
            let (shape, radius) = match series.marker {
                Marker::Circle => (MarkerShape::Circle, 2.6),
                Marker::Square => (MarkerShape::Square, 3.4),
                Marker::Diamond => (MarkerShape::Diamond, 3.2),
                Marker::Triangle => (MarkerShape::Up, 3.8),
            };
            let dots = Points::new(name, series.points.clone())
                .color(colour)
                .shape(shape)
                .radius(radius)
                .filled(!series.ghost);
            plot.points(if series.style == Style::Stems && !series.ghost { dots.stems(0.0) } else { dots });
        }
        Style::Layer | Style::Unseen => {}
    }
}
