//! A plot as data, built once and drawn by whoever needs it.

use super::heat_map::HeatMap;
use super::palette::Ink;
use crate::sim::run::Shot;

pub const TIME: &str = "time, s";

/// About the width of a plot in pixels.
pub const COLUMNS: usize = 400;

/// The grid shows through a stack.
pub const LAYER_OPACITY: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Line,
    /// A line of less weight, for what supports the main one.
    Thin,
    /// A line from zero up to each point.
    Stems,
    Dots,
    /// Filled, on top of the figure's earlier layers, which have the same x's. A ghost's are not drawn.
    Layer,
    /// Only sets the ranges.
    Unseen,
}

impl Style {
    /// The width of the style's line, in pixels.
    pub fn width(self) -> f32 {
        if self == Self::Line { 1.8 } else { 1.0 }
    }
}

/// The shape of a dot, which tells series apart without their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Circle,
    Square,
    Diamond,
    Triangle,
}

impl Marker {
    /// The marker's corners about its centre, with y down. A circle has none.
    pub fn corners(self) -> &'static [[f64; 2]] {
        match self {
            Self::Circle => &[],
            Self::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Self::Diamond => &[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]],
            Self::Triangle => &[[0.0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub ink: Ink,
    pub style: Style,
    pub marker: Marker,
    /// Whether the series belongs to run B, the *ghost*, and so is dashed or hollow.
    pub ghost: bool,
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(name: impl Into<String>, ink: Ink, style: Style, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self {
            name: name.into(),
            ink,
            style,
            marker: Marker::Circle,
            ghost: false,
            points: points.into_iter().collect(),
        }
    }

    /// The height of the line at `x`; NaN beyond its ends.
    pub fn at(&self, x: f64) -> f64 {
        let around = self.points.windows(2).find(|pair| pair[0][0] <= x && x < pair[1][0]);
        around.map_or(f64::NAN, |pair| {
            pair[0][1] + (pair[1][1] - pair[0][1]) * (x - pair[0][0]) / (pair[1][0] - pair[0][0])
        })
    }

    /// The reading at `x`, if the points are in order. A line holds its last value, and a stem lasts until the next.
    pub fn value_at(&self, x: f64) -> Option<f64> {
        let passed = self.points.partition_point(|point| point[0] <= x);
        let [from_x, from_y] = *self.points[..passed].last()?;
        Some(match self.points.get(passed) {
            Some([to_x, to_y]) if self.style != Style::Stems => {
                from_y + (to_y - from_y) * (x - from_x) / (to_x - from_x)
            }
            _ => from_y,
        })
    }

    /// The points of a line that show within a range of x, and their neighbours.
    pub fn within(&self, [left, right]: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
        let shows = move |index: &usize| {
            let near = &self.points[index.saturating_sub(1)..self.points.len().min(index + 2)];
            near.iter().any(|point| point[0] >= left) && near.iter().any(|point| point[0] <= right)
        };
        (0..self.points.len()).filter(shows).map(|index| self.points[index])
    }

    /// The points within a range of x. A line that crosses an end of the range has one there too.
    pub fn cut_to(&self, [left, right]: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
        let crossing = |edge: f64| {
            let mut pieces = self.points.array_windows();
            let crosses = pieces.any(|[from, to]| from[0] < edge && edge < to[0]);
            (crosses && !matches!(self.style, Style::Stems | Style::Dots)).then(|| [edge, self.at(edge)])
        };
        let inside = self.points.iter().copied().filter(move |[x, _]| (left..=right).contains(x));
        crossing(left).into_iter().chain(inside).chain(crossing(right))
    }

    pub fn into_ghost(self) -> Self {
        Self { ghost: true, ..self }
    }

    /// Keeps the first, lowest, highest and last point of each of `columns` equal parts of the x range, so that the
    /// cost of drawing is bounded and every spike survives.
    pub fn thinned(mut self, columns: usize) -> Self {
        let (Some(&[first, _]), Some(&[last, _])) = (self.points.first(), self.points.last()) else { return self };
        if self.points.len() > 4 * columns {
            let column = |point: &[f64; 2]| ((point[0] - first) / (last - first) * columns as f64) as usize;
            let keep = |part: &[[f64; 2]]| {
                let by_height = |a: &usize, b: &usize| part[*a][1].total_cmp(&part[*b][1]);
                let extremes = [(0..part.len()).min_by(by_height), (0..part.len()).max_by(by_height)];
                let mut kept: Vec<usize> =
                    [0, part.len() - 1].into_iter().chain(extremes.into_iter().flatten()).collect();
                kept.sort_unstable();
                kept.dedup();
                kept.into_iter().map(|index| part[index]).collect::<Vec<_>>()
            };
            self.points = self.points.chunk_by(|a, b| column(a) == column(b)).flat_map(keep).collect();
        }
        self
    }
}

/// A named stretch of the x axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub name: String,
    pub ink: Ink,
    pub span: [f64; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub title: String,
    /// The x axis's quantity and unit.
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    pub bands: Vec<Band>,
    /// Whether the y axis may leave out zero.
    pub may_omit_zero: bool,
    /// The part of the x axis to show, if not all that has points.
    pub x_range: Option<[f64; 2]>,
    /// Which runs are drawn, if they are A and B. A picture that leaves the window has to say.
    pub caption: Option<String>,
    /// A heat map, drawn under the series.
    pub map: Option<Box<HeatMap>>,
}

/// A value for each series that has one, by its name.
pub type Readings = Vec<(String, f64)>;

/// The edges of one layer in a stack.
pub struct Layer {
    pub ink: Ink,
    pub bottom: Vec<[f64; 2]>,
    pub top: Vec<[f64; 2]>,
}

impl Figure {
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        series: Vec<Series>,
    ) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), series, ..Self::default() }
    }

    /// The figure's layers, from the bottom up.
    pub fn stack(&self) -> Vec<Layer> {
        let mut stack = Vec::<Layer>::new();
        for series in self.series.iter().filter(|series| series.style == Style::Layer && !series.ghost) {
            let floor = || series.points.iter().map(|&[x, _]| [x, 0.0]).collect();
            let bottom: Vec<[f64; 2]> = stack.last().map_or_else(floor, |under| under.top.clone());
            let top = bottom.iter().zip(&series.points).map(|(&[x, under], &[_, own])| [x, under + own]).collect();
            stack.push(Layer { ink: series.ink, bottom, top });
        }
        stack
    }

    /// The x and y ranges that show everything, or everything within a range of x. Neither is ever empty.
    pub fn ranges_within(&self, x_range: Option<[f64; 2]>) -> [[f64; 2]; 2] {
        let top = self.stack().pop().map(|top| Series::new("", top.ink, Style::Line, top.top));
        let drawn = || self.series.iter().filter(|series| series.style != Style::Layer).chain(&top);
        let x = x_range.unwrap_or_else(|| extent(drawn().flat_map(|series| &series.points).map(|point| point[0])));
        let inside = drawn().flat_map(|series| &series.points).filter(|point| (x[0]..=x[1]).contains(&point[0]));
        // A line may cross the whole range with no point in it.
        let lines = drawn().filter(|series| x_range.is_some() && matches!(series.style, Style::Line | Style::Thin));
        let at_the_edges = lines.flat_map(|line| x.map(|edge| line.value_at(edge))).flatten();
        let zero = (!self.may_omit_zero).then_some(0.0);
        [x, extent(inside.map(|point| point[1]).chain(at_the_edges).chain(zero))]
    }

    /// Each series's value at `x`, from its points, which must be in order.
    pub fn readings(&self, x: f64) -> Readings {
        self.series.iter().filter_map(|series| Some((series.name.clone(), series.value_at(x)?))).collect()
    }

    /// The figure with another run's series added as ghosts. A ghost's layers are not drawn.
    pub fn against(mut self, ghost: &Self) -> Self {
        self.series.extend(ghost.series.iter().cloned().map(Series::into_ghost));
        self.caption = Some("Run A is solid, and run B dashed or hollow".into());
        self
    }

    /// Names the runs of a figure that has a ghost.
    pub fn of_runs(self, a: &Shot, b: &Shot) -> Self {
        Self { caption: Some(format!("Solid: {}. Dashed or hollow: {}", a.title(), b.title())), ..self }
    }

    /// Moves the zero of the x axis.
    pub fn count_from(&mut self, origin: f64, label: &str) {
        self.x_label = label.into();
        let points = self.series.iter_mut().flat_map(|series| &mut series.points).map(|[x, _]| x);
        let spans = self.bands.iter_mut().map(|band| &mut band.span).chain(&mut self.x_range).flatten();
        points.chain(spans).for_each(|x| *x -= origin);
    }

    /// One series of each name.
    pub fn legend(&self) -> Vec<&Series> {
        let mut named: Vec<&Series> = Vec::new();
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            if named.iter().all(|other| other.name != series.name) {
                named.push(series);
            }
        }
        named
    }
}

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    /// A range that is a smaller share of its values is only rounding, and cannot be an axis.
    const MIN_RELATIVE_WIDTH: f64 = 1e-12;
    let values = values.filter(|value| value.is_finite());
    match values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)]) {
        [low, high] if low > high => [0.0, 1.0],
        [low, high] if high - low <= MIN_RELATIVE_WIDTH * high.abs().max(1.0) => [low, low + 1.0],
        range => range,
    }
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `min_step`.
pub fn round_step(min_step: f64) -> f64 {
    let decade = crate::sim::math::pow(10.0, crate::sim::math::log10(min_step).floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade).find(|step| *step >= min_step).unwrap_or(10.0 * decade)
}

/// The multiples of `step` within a range.
pub fn ticks([low, high]: [f64; 2], step: f64) -> impl Iterator<Item = f64> {
    const MAX_TICKS: usize = 200;
    ((low / step).ceil() as i64..=(high / step).floor() as i64).take(MAX_TICKS).map(move |count| count as f64 * step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::figure::palette::BLUE;

    #[test]
    fn a_range_takes_in_a_whole_stack_and_a_line_that_only_crosses_it() {
        let level = |style: Style, y: f64| Series::new("", BLUE, style, [[0.0, y], [10.0, y]]);
        let series = vec![level(Style::Layer, 2.0), level(Style::Layer, 3.0), level(Style::Line, -1.0)];
        assert_eq!(Figure::new("", "", "", series).ranges_within(Some([4.0, 5.0])), [[4.0, 5.0], [-1.0, 5.0]]);
    }

    #[test]
    fn thinning_bounds_the_points_and_keeps_spikes() {
        let points = (0..100_000).map(|index| {
            [f64::from(index), [0.0, 9.0, -4.0][usize::from(index == 777) + 2 * usize::from(index == 778)]]
        });
        let thinned = Series::new("", BLUE, Style::Line, points).thinned(100).points;
        assert!(thinned.len() <= 404 && thinned.contains(&[777.0, 9.0]) && thinned.contains(&[778.0, -4.0]));
    }
}
