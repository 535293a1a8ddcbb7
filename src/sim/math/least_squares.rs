//! The parts of a least-squares search within bounds: residuals, their finite differences, and one damped step.

use nalgebra::{DMatrix, DVector};

use super::Interval;

/// One unknown: its limits, and a change in it that is small but well above noise.
#[derive(Clone, Copy, Debug)]
pub struct Unknown {
    pub bounds: Interval,
    pub step: f64,
}

/// Gives the residuals at a point, always the same number of them.
pub trait Residuals {
    /// Appends the residuals at `point` to an empty list.
    fn at(&mut self, point: &[f64], residuals: &mut Vec<f64>);

    /// The residuals at several points. Override it where a batch is quicker than one point after another.
    fn at_each(&mut self, points: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let at = |point: &Vec<f64>| {
            let mut residuals = Vec::new();
            self.at(point, &mut residuals);
            residuals
        };
        points.iter().map(at).collect()
    }
}

impl<F: FnMut(&[f64], &mut Vec<f64>)> Residuals for F {
    fn at(&mut self, point: &[f64], residuals: &mut Vec<f64>) {
        self(point, residuals);
    }
}

/// Residuals that are always worked out for a list of points.
pub struct Batched<F>(pub F);

impl<F: FnMut(&[Vec<f64>]) -> Vec<Vec<f64>>> Residuals for Batched<F> {
    fn at(&mut self, point: &[f64], residuals: &mut Vec<f64>) {
        *residuals = self.at_each(&[point.to_vec()]).swap_remove(0);
    }

    fn at_each(&mut self, points: &[Vec<f64>]) -> Vec<Vec<f64>> {
        (self.0)(points)
    }
}

/// A residual whose square is Cauchy's loss. A small residual is unchanged, but beyond `scale` its square grows only as
/// a logarithm, so that an outlier does not drag the fit.
pub fn cauchy_residual(residual: f64, scale: f64) -> f64 {
    (scale * libm::log1p(residual * residual / (scale * scale)).sqrt()).copysign(residual)
}

pub fn sum_of_squares(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum()
}

fn moved(point: &[f64], index: usize, change: f64) -> Vec<f64> {
    let mut moved = point.to_vec();
    moved[index] += change;
    moved
}

/// The direction of an unknown's finite difference: forwards, unless that would cross its bound.
fn direction(value: f64, unknown: &Unknown) -> f64 {
    if value + unknown.step > unknown.bounds.high { -1.0 } else { 1.0 }
}

/// The point with each unknown in turn moved by its `step`.
pub(super) fn neighbours<'a>(point: &'a [f64], unknowns: &'a [Unknown]) -> impl Iterator<Item = Vec<f64>> + 'a {
    let neighbour =
        |(index, unknown): (usize, &Unknown)| moved(point, index, direction(point[index], unknown) * unknown.step);
    unknowns.iter().enumerate().map(neighbour)
}

/// A [`jacobian`], given the residuals at the point's [`neighbours`].
pub(super) fn differences(
    point: &[f64],
    at_point: &[f64],
    unknowns: &[Unknown],
    at_neighbours: impl IntoIterator<Item = Vec<f64>>,
) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(at_point.len(), point.len());
    for (index, values) in at_neighbours.into_iter().enumerate() {
        let sign = direction(point[index], &unknowns[index]);
        let column = &mut matrix.as_mut_slice()[index * at_point.len()..];
        for (cell, (value, base)) in column.iter_mut().zip(values.iter().zip(at_point)) {
            *cell = sign * (value - base);
        }
    }
    matrix
}

/// The residuals' change for one `step` of each unknown, a column each.
pub fn jacobian(point: &[f64], at_point: &[f64], unknowns: &[Unknown], residuals: &mut impl Residuals) -> DMatrix<f64> {
    let points: Vec<_> = neighbours(point, unknowns).collect();
    differences(point, at_point, unknowns, residuals.at_each(&points))
}

/// A [`jacobian`] whose columns are each the smaller of the forward and backward differences. A search often ends
/// beside a discontinuity, where a contact is made or missed, and a difference across that is no derivative.
pub fn min_slope_jacobian(
    point: &[f64],
    at_point: &[f64],
    unknowns: &[Unknown],
    residuals: &mut impl Residuals,
) -> DMatrix<f64> {
    let mut matrix = jacobian(point, at_point, unknowns, residuals);
    let has_room = |&index: &usize| {
        let Unknown { bounds, step } = unknowns[index];
        point[index] - step >= bounds.low && point[index] + step <= bounds.high
    };
    let indices: Vec<usize> = (0..point.len()).filter(has_room).collect();
    let points: Vec<_> = indices.iter().map(|&index| moved(point, index, -unknowns[index].step)).collect();
    for (index, values) in indices.into_iter().zip(residuals.at_each(&points)) {
        let backward = DVector::from_fn(at_point.len(), |row, _| at_point[row] - values[row]);
        if backward.norm_squared() < matrix.column(index).norm_squared() {
            matrix.set_column(index, &backward);
        }
    }
    matrix
}

/// The point after a damped Gauss–Newton step. Unknowns that are pressed against a bound are left out of it.
pub fn damped_step(
    point: &[f64],
    unknowns: &[Unknown],
    curvature: &DMatrix<f64>,
    gradient: &DVector<f64>,
    damping: f64,
) -> Option<Vec<f64>> {
    /// Added to the diagonal, as a share of its largest term, so that an unknown with no effect leaves it invertible.
    const DIAGONAL_FLOOR: f64 = 1e-9;
    let mut matrix = curvature.clone();
    let mut gradient = gradient.clone();
    let floor = DIAGONAL_FLOOR * curvature.diagonal().max() + f64::MIN_POSITIVE;
    for (index, Unknown { bounds: Interval { low, high }, .. }) in unknowns.iter().enumerate() {
        let presses_on_low = point[index] <= *low && gradient[index] > 0.0;
        let presses_on_high = point[index] >= *high && gradient[index] < 0.0;
        if presses_on_low || presses_on_high {
            matrix.fill_row(index, 0.0);
            matrix.fill_column(index, 0.0);
            gradient[index] = 0.0;
        }
        matrix[(index, index)] += damping * curvature[(index, index)] + floor;
    }
    let steps = matrix.cholesky()?.solve(&gradient);
    let moved =
        |((value, unknown), steps): ((&f64, &Unknown), &f64)| unknown.bounds.clamp(value - steps * unknown.step);
    steps.iter().all(|step| step.is_finite()).then(|| point.iter().zip(unknowns).zip(&steps).map(moved).collect())
}
