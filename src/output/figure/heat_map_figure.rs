//! A heat map as a figure, with its axes and its legend.

use super::heat_map::{HeatMap, in_both_themes};
use super::palette::{self, Ink};
use super::plot::{Figure, Marker, Series, Style};
use crate::sim::math::{brief, spaced};

impl HeatMap {
    /// The map's axes, with nothing on them.
    pub fn frame(&self) -> Figure {
        let [x, y] = [0, 1].map(|axis| self.edges(axis));
        let corners = Series::new("", palette::GREY, Style::Unseen, [[x[0], y[0]], [x[1], y[1]]]);
        Figure { may_omit_zero: true, ..Figure::new(&self.title, &self.labels[0], &self.labels[1], vec![corners]) }
    }

    /// The map as a figure to be saved, with its key or its scale as the legend.
    pub fn figure(&self) -> Figure {
        let mut figure = Figure { map: Some(self.clone().into()), ..self.frame() };
        let entry = |name: &str, ink: Ink| Series { marker: Marker::Square, ..Series::new(name, ink, Style::Dots, []) };
        figure.series.extend(self.key().map(|(name, ink)| entry(name, ink)));
        let scale = self.scale();
        if self.classes.is_empty() && scale.range[0].is_finite() {
            let stops = spaced(scale.range[0], scale.range[1], scale.colours.len()).zip(scale.colours);
            let name = |value: f64| format!("{} {}", brief(value, 3), self.unit);
            figure.series.extend(stops.map(|(value, colour)| entry(&name(value), in_both_themes(colour))));
        }
        figure
    }
}
