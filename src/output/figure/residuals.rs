//! How a fit's error grows: with time, and from contact to contact.

use std::collections::BTreeMap;

use super::plot::{Figure, Series, Style};
use super::{palette, traces};
use crate::lab::stroke_fit::Fit;
use crate::lab::stroke_fit::residuals::{self, Residual};
use crate::sim::math::stats;

/// A way to group the residuals of moving balls along the x axis.
pub struct Grouping {
    pub name: &'static str,
    title: &'static str,
    x_label: &'static str,
    x: fn(&Residual) -> f64,
    /// The width of a group along the x axis.
    width: f64,
}

impl Grouping {
    pub const TIME: Self = Self {
        name: "time",
        title: "Residual against time",
        x_label: "since the stroke, s",
        x: |residual| residual.time,
        width: 0.25,
    };
    pub const CONTACT: Self = Self {
        name: "contact",
        title: "Residual by contact",
        x_label: "the ball's contacts so far",
        x: |residual| residual.contacts as f64,
        width: 1.0,
    };
    pub const BOTH: [Self; 2] = [Self::TIME, Self::CONTACT];

    /// The RMS of each group in centimetres, by the group's index, over the balls that `counts` accepts.
    fn errors(&self, fit: &Fit, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, f64)> {
        let mut groups = BTreeMap::<usize, Vec<f64>>::new();
        for residual in residuals::of_moving_balls(&fit.track, &fit.shot.run).filter(|residual| counts(residual.ball)) {
            groups.entry(((self.x)(&residual) / self.width).round() as usize).or_default().push(residual.distance);
        }
        groups.into_iter().map(|(group, distances)| (group, 100.0 * stats::rms(distances)))
    }

    /// Each group's median over the shots, and its 90th percentile.
    pub fn summary(&self, fits: &[Fit]) -> Figure {
        let mut groups = BTreeMap::<usize, Vec<f64>>::new();
        for (group, error) in fits.iter().flat_map(|fit| self.errors(fit, |_| true)) {
            groups.entry(group).or_default().push(error);
        }
        let series = |name: &str, style: Style, share: f64| {
            let point = |(&group, errors): (&usize, &Vec<f64>)| {
                Some([group as f64 * self.width, stats::quantile(errors.iter().copied(), share)?])
            };
            Series::new(name, palette::GREY, style, groups.iter().filter_map(point))
        };
        let both = vec![series("median shot", Style::Line, 0.5), series("90th percentile", Style::Thin, 0.9)];
        Figure::new(self.title, self.x_label, "cm", both)
    }

    /// A summary's median, with each moving ball of one shot.
    pub fn with_shot(&self, summary: &Figure, fit: &Fit) -> Figure {
        let mut figure = summary.clone();
        figure.series.truncate(1);
        for (ball, ink) in traces::inks(&fit.shot).into_iter().enumerate() {
            let points = self.errors(fit, |each| each == ball).map(|(group, error)| [group as f64 * self.width, error]);
            let series = Series::new(fit.shot.id(ball), ink, Style::Line, points);
            if !series.points.is_empty() {
                figure.series.push(series);
            }
        }
        figure
    }
}
