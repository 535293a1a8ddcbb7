//! Pictures of plots. Every frame has the same margins, so plots of one range line up.

use glam::DVec2;

use super::heat_map::HeatMap;
use super::palette::Rgb;
use super::plot::{self, Figure, Series, Style};
use super::svg::{Picture, TEXT};
use crate::sim::math::brief;

const GRID_COLOUR: Rgb = [0xdd, 0xdf, 0xe3];
/// The size of one plot among several, in pixels.
pub const CELL: DVec2 = DVec2::new(560.0, 300.0);
/// The offset from a plot's corner to its frame's, with room for a title and two rows of legend.
const INSET: DVec2 = DVec2::new(60.0, 56.0);
const MARKER_RADIUS: f64 = 2.8;

/// The rectangle inside a plot's axes, which maps a figure's numbers to pixels.
struct PlotFrame {
    corner: DVec2,
    size: DVec2,
    min: DVec2,
    max: DVec2,
}

impl PlotFrame {
    fn place(&self, [x, y]: [f64; 2]) -> DVec2 {
        let share = (DVec2::new(x, y) - self.min) / (self.max - self.min);
        self.corner + self.size * DVec2::new(share.x, 1.0 - share.y)
    }
}

impl Picture {
    /// One figure, large.
    pub fn of_figure(figure: &Figure) -> Self {
        const SIZE: DVec2 = DVec2::new(840.0, 450.0);
        let mut picture = Self::new(SIZE);
        picture.figure(DVec2::ZERO, SIZE, figure);
        if let Some(caption) = &figure.caption {
            picture.text(DVec2::new(SIZE.x - 16.0, 20.0), "end", 11, TEXT, caption);
        }
        picture
    }

    /// Figures in a grid.
    pub fn of_figures(figures: &[&Figure], columns: usize) -> Self {
        let mut picture = Self::new(CELL * DVec2::new(columns as f64, figures.len().div_ceil(columns) as f64));
        picture.figures(0.0, figures, columns);
        picture
    }

    pub(super) fn figures(&mut self, top: f64, figures: &[&Figure], columns: usize) {
        for (index, figure) in figures.iter().enumerate() {
            let cell = DVec2::new((index % columns) as f64, (index / columns) as f64);
            self.figure(cell * CELL + top * DVec2::Y, CELL, figure);
        }
    }

    fn figure(&mut self, corner: DVec2, size: DVec2, figure: &Figure) {
        let [[left, right], [low, high]] = figure.ranges_within(figure.x_range);
        let margin = DVec2::new(0.015 * (right - left), 0.05 * (high - low));
        let frame = PlotFrame {
            corner: corner + INSET,
            size: size - INSET - DVec2::new(16.0, 42.0),
            min: DVec2::new(left, low) - margin,
            max: DVec2::new(right, high) + margin,
        };
        self.text(corner + DVec2::new(INSET.x, 20.0), "start", 14, TEXT, &figure.title);
        self.legend(corner + DVec2::new(INSET.x, 33.0), frame.size.x, figure);
        self.axes(&frame, figure);
        self.clipped(frame.corner, frame.size, |picture| {
            if let Some(map) = &figure.map {
                picture.cells(&frame, map);
            }
            for layer in figure.stack() {
                let outline = layer.top.iter().chain(layer.bottom.iter().rev()).map(|&point| frame.place(point));
                picture.area(outline, layer.ink.on_light, plot::LAYER_OPACITY);
            }
            for band in &figure.bands {
                let [from, to] = band.span;
                let corners = [[from, frame.min.y], [to, frame.min.y], [to, frame.max.y], [from, frame.max.y]];
                picture.area(corners.map(|point| frame.place(point)), band.ink.on_light, 0.12);
                let top = frame.place([from.midpoint(to), frame.max.y]);
                picture.text(top + 11.0 * DVec2::Y, "middle", 11, TEXT, &band.name);
            }
            figure.series.iter().for_each(|series| picture.series(&frame, series));
        });
    }

    /// Neighbours of one colour in a row are one shape. Each laps over the next, so that no seam shows.
    fn cells(&mut self, frame: &PlotFrame, map: &HeatMap) {
        const OVERLAP: DVec2 = DVec2::new(0.5, -0.5);
        let [[left, right], [low, high]] = [0, 1].map(|axis| map.edges(axis));
        let cell = DVec2::new((right - left) / map.size[0] as f64, (high - low) / map.size[1] as f64);
        let corner =
            |column: usize, row: usize| frame.place([left + cell.x * column as f64, low + cell.y * row as f64]);
        for (row, inks) in map.inks().chunks(map.size[0]).enumerate() {
            let mut column = 0;
            for alike in inks.chunk_by(|a, b| a == b) {
                let from = corner(column, row);
                column += alike.len();
                let to = corner(column, row + 1) + OVERLAP;
                if let Some(ink) = alike[0] {
                    self.area([from, from.with_x(to.x), to, from.with_y(to.y)], ink.on_light, 1.0);
                }
            }
        }
    }

    fn axes(&mut self, frame: &PlotFrame, figure: &Figure) {
        let PlotFrame { min, max, corner, size } = *frame;
        for x in plot::ticks([min.x, max.x], plot::round_step((max.x - min.x) / 9.0)) {
            let foot = frame.place([x, min.y]);
            self.line([foot, frame.place([x, max.y])], GRID_COLOUR, 1.0, false);
            self.text(foot + 15.0 * DVec2::Y, "middle", 11, TEXT, &brief(x, 6));
        }
        for y in plot::ticks([min.y, max.y], plot::round_step((max.y - min.y) / 8.0)) {
            let start = frame.place([min.x, y]);
            self.line([start, frame.place([max.x, y])], GRID_COLOUR, 1.0, false);
            self.text(start + DVec2::new(-5.0, 4.0), "end", 11, TEXT, &brief(y, 5));
        }
        self.text(corner + DVec2::new(size.x / 2.0, size.y + 32.0), "middle", 12, TEXT, &figure.x_label);
        self.text(corner - DVec2::new(6.0, 10.0), "end", 12, TEXT, &figure.y_label);
    }

    fn legend(&mut self, start: DVec2, width: f64, figure: &Figure) {
        const ROW: f64 = 14.0;
        let mut offset = DVec2::ZERO;
        for series in figure.legend() {
            let own_width = 24.0 + 5.6 * series.name.chars().count() as f64;
            if offset.x + own_width > width {
                offset = DVec2::new(0.0, offset.y + ROW);
            }
            if offset.y > ROW {
                break;
            }
            let ends = [start + offset, start + offset + 10.0 * DVec2::X];
            match series.style {
                Style::Dots | Style::Stems => self.marker(ends[0].midpoint(ends[1]), series),
                Style::Layer => {
                    let corners = [[0.0, -4.0], [10.0, -4.0], [10.0, 4.0], [0.0, 4.0]];
                    self.area(
                        corners.map(|corner| ends[0] + DVec2::from(corner)),
                        series.ink.on_light,
                        plot::LAYER_OPACITY,
                    );
                }
                style => self.line(ends, series.ink.on_light, style.width(), series.ghost),
            }
            self.text(ends[0] + DVec2::new(14.0, 4.0), "start", 11, TEXT, &series.name);
            offset.x += own_width;
        }
    }

    fn series(&mut self, frame: &PlotFrame, series: &Series) {
        let colour = series.ink.on_light;
        match series.style {
            Style::Line | Style::Thin => {
                let width = if series.ghost { 1.0 } else { series.style.width() };
                let points = series.within([frame.min.x, frame.max.x]).map(|point| frame.place(point));
                self.line(points, colour, width, series.ghost);
            }
            Style::Stems | Style::Dots => {
                for &[x, y] in &series.points {
                    if series.style == Style::Stems && !series.ghost {
                        self.line([frame.place([x, 0.0]), frame.place([x, y])], colour, 1.0, false);
                    }
                    self.marker(frame.place([x, y]), series);
                }
            }
            Style::Layer | Style::Unseen => {}
        }
    }

    fn marker(&mut self, centre: DVec2, series: &Series) {
        let colour = series.ink.on_light;
        let corners = series.marker.corners().iter().map(|&corner| centre + MARKER_RADIUS * DVec2::from(corner));
        match series.marker {
            plot::Marker::Circle => self.disc(centre, MARKER_RADIUS, colour, series.ghost),
            _ if series.ghost => self.outline(corners, colour),
            _ => self.area(corners, colour, 1.0),
        }
    }
}
