//! Levenberg–Marquardt within bounds, with finite differences.
//!
//! The published crates have no bounds, and stop at the first rough patch. A shot's error is rough wherever a contact
//! appears or vanishes, so this one simply keeps the best that it finds in a fixed number of rounds.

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

/// The residuals' change for one `step` of each unknown, a column each.
pub fn jacobian(point: &[f64], at_point: &[f64], unknowns: &[Unknown], residuals: &mut impl Residuals) -> DMatrix<f64> {
    let sign =
        |index: usize| if point[index] + unknowns[index].step > unknowns[index].bounds.high { -1.0 } else { 1.0 };
    let points: Vec<_> =
        (0..point.len()).map(|index| moved(point, index, sign(index) * unknowns[index].step)).collect();
    let mut matrix = DMatrix::zeros(at_point.len(), point.len());
    for (index, values) in residuals.at_each(&points).iter().enumerate() {
        let sign = sign(index);
        for (cell, (value, base)) in matrix.column_mut(index).iter_mut().zip(values.iter().zip(at_point)) {
            *cell = sign * (value - base);
        }
    }
    matrix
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

/// Improves `point` in place, and returns its sum of squares.
pub fn minimise(point: &mut [f64], unknowns: &[Unknown], rounds: usize, mut residuals: impl Residuals) -> f64 {
    /// Steps tried in one round, each more damped than the last.
    const MAX_TRIES: usize = 5;
    /// A round that lowers the cost by less than this share ends the search.
    const MIN_IMPROVEMENT: f64 = 1e-3;
    /// Damping is a share of the curvature's diagonal, so the first step is nearly Gauss–Newton's.
    const INITIAL_DAMPING: f64 = 1e-3;
    /// A failed step raises the damping from at least this, so that the few tries can make it count.
    const MIN_RETRY_DAMPING: f64 = 1e-5;
    let mut best = Vec::new();
    let mut trial = Vec::new();
    let mut damping = INITIAL_DAMPING;
    residuals.at(point, &mut best);
    let mut cost = sum_of_squares(&best);
    for _ in 0..rounds {
        let matrix = jacobian(point, &best, unknowns, &mut residuals);
        let curvature = matrix.tr_mul(&matrix);
        let gradient = matrix.tr_mul(&DVector::from_column_slice(&best));
        let before = cost;
        for _ in 0..MAX_TRIES {
            let Some(candidate) = damped_step(point, unknowns, &curvature, &gradient, damping) else { break };
            trial.clear();
            residuals.at(&candidate, &mut trial);
            if sum_of_squares(&trial) < cost {
                point.copy_from_slice(&candidate);
                std::mem::swap(&mut best, &mut trial);
                cost = sum_of_squares(&best);
                damping /= 8.0;
                break;
            }
            damping = 12.0 * damping.max(MIN_RETRY_DAMPING);
        }
        if cost >= before * (1.0 - MIN_IMPROVEMENT) {
            break;
        }
    }
    cost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_rosenbrocks_minimum_or_the_bound_in_the_way() {
        for (highest, expected) in [(5.0, [1.0, 1.0]), (0.5, [0.5, 0.25])] {
            let mut point = [-0.5, 1.0];
            let unknown = |high| Unknown { bounds: Interval::new(-5.0, high), step: 1e-7 };
            minimise(&mut point, &[unknown(highest), unknown(5.0)], 100, |p: &[f64], out: &mut Vec<f64>| {
                out.extend([10.0 * (p[1] - p[0] * p[0]), 1.0 - p[0]])
            });
            assert!((point[0] - expected[0]).abs() < 1e-3 && (point[1] - expected[1]).abs() < 1e-3, "{point:?}");
        }
    }
}
