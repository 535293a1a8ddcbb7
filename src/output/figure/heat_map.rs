//! Values over a grid of two inputs, and the colours that they are drawn in.

use glam::DVec3;

use super::palette::{self, Ink, Rgb};
use crate::sim::math::spaced;
use crate::sim::rules::Ruling;

/// Blue through pale to orange for values of both signs, and dark to light for the rest. Neither has red and green.
const DIVERGING: [Rgb; 5] = [[33, 90, 170], [135, 180, 220], [240, 238, 232], [245, 175, 100], [180, 80, 10]];
const SEQUENTIAL: [Rgb; 5] = [[38, 30, 90], [50, 90, 145], [40, 150, 145], [130, 200, 95], [250, 232, 70]];
/// Most of a map of verdicts is misses, which should be its background.
const MISSED: Ink = Ink { on_light: [0xd4, 0xd6, 0xda], on_dark: [0x39, 0x3b, 0x40] };

#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// What the colours stand for.
    pub title: String,
    pub labels: [String; 2],
    pub unit: String,
    /// The first and last cell's centre on each axis.
    pub ranges: [[f64; 2]; 2],
    pub size: [usize; 2],
    /// The cells' values, row by row from the first y up. NaN where there is no value.
    pub values: Vec<f64>,
    /// The names of categories. If there are any, each value is an index into them.
    pub classes: Vec<String>,
}

impl HeatMap {
    /// The outer edges of the cells on an axis.
    pub fn edges(&self, axis: usize) -> [f64; 2] {
        let [from, to] = self.ranges[axis];
        let half = (to - from) / (2 * self.size[axis].saturating_sub(1).max(1)) as f64;
        [from - half, to + half]
    }

    /// The centre and value of the cell that holds a point.
    pub fn cell_at(&self, point: [f64; 2]) -> Option<([f64; 2], f64)> {
        let index = |axis: usize| {
            let [from, to] = self.edges(axis);
            let share = (point[axis] - from) / (to - from);
            (0.0..1.0).contains(&share).then(|| (share * self.size[axis] as f64) as usize)
        };
        let cell = [index(0)?, index(1)?];
        let centre = [0, 1].map(|axis| {
            crate::sim::math::spaced_value(self.ranges[axis][0], self.ranges[axis][1], self.size[axis], cell[axis])
        });
        Some((centre, self.values[cell[1] * self.size[0] + cell[0]])).filter(|(_, value)| !value.is_nan())
    }

    /// Each cell's centre and value, in the order of `values`.
    pub fn cells(&self) -> impl Iterator<Item = ([f64; 2], f64)> {
        let centres = |axis: usize| spaced(self.ranges[axis][0], self.ranges[axis][1], self.size[axis]);
        centres(1).flat_map(move |y| centres(0).map(move |x| [x, y])).zip(self.values.iter().copied())
    }

    pub fn scale(&self) -> ColourScale {
        let known = self.values.iter().filter(|value| value.is_finite());
        let [low, high] =
            known.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &value| [low.min(value), high.max(value)]);
        if low < 0.0 && high > 0.0 {
            ColourScale { range: [low.min(-high), high.max(-low)], colours: DIVERGING }
        } else {
            ColourScale { range: [low, high], colours: SEQUENTIAL }
        }
    }

    /// The classes that occur, each with its colour.
    pub fn key(&self) -> impl Iterator<Item = (&str, Ink)> {
        let classes = (0..self.classes.len()).filter(|&class| self.values.contains(&(class as f64)));
        classes.map(|class| (self.classes[class].as_str(), self.class_ink(class)))
    }

    fn class_ink(&self, class: usize) -> Ink {
        if self.classes[class] == Ruling::Missed.name() {
            return MISSED;
        }
        in_both_themes(palette::SERIES[class % palette::SERIES.len()].on_dark)
    }

    /// Each cell's colour, in the order of `values`.
    pub fn inks(&self) -> Vec<Option<Ink>> {
        let scale = self.scale();
        let [low, high] = scale.range;
        let ink = |&value: &f64| match value {
            _ if value.is_nan() => None,
            _ if self.classes.is_empty() => Some(scale.at((value - low) / (high - low))),
            _ => Some(self.class_ink(value as usize)),
        };
        self.values.iter().map(ink).collect()
    }
}

/// The colours of a map of numbers.
pub struct ColourScale {
    pub range: [f64; 2],
    pub colours: [Rgb; 5],
}

impl ColourScale {
    /// The colour at a share of the scale's range.
    pub fn at(&self, share: f64) -> Ink {
        let place = 4.0 * if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) };
        let [below, above] =
            [place.floor(), place.ceil()].map(|stop| DVec3::from(self.colours[stop as usize].map(f64::from)));
        in_both_themes(below.lerp(above, place.fract()).round().to_array().map(|part| part as u8))
    }
}

pub fn in_both_themes(colour: Rgb) -> Ink {
    Ink { on_light: colour, on_dark: colour }
}
