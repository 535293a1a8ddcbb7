//! A search that needs no derivatives, and bears noise: CMA-ES, within the unit cube.
//!
//! This follows Hansen, "The CMA Evolution Strategy: A Tutorial" (2016), with that paper's usual constants. Each
//! generation is drawn from a normal distribution, which then moves and stretches towards the better half.

use nalgebra::{DMatrix, DVector};

use super::random::Random;
use super::{exp, log};

pub struct Evolution {
    mean: DVector<f64>,
    step: f64,
    covariance: DMatrix<f64>,
    /// The mean's recent moves, smoothed: as they are, and as they would be if the distribution were round.
    path: DVector<f64>,
    whitened_path: DVector<f64>,
    /// Of the better half, best first. They sum to one.
    weights: Vec<f64>,
    random: Random,
}

impl Evolution {
    /// `step` is the first generation's standard deviation, and `size` the number of points in each.
    pub fn new(start: &[f64], step: f64, size: usize, seed: u64) -> Self {
        let count = start.len();
        let weights: Vec<f64> = (1..=size / 2).map(|rank| log((size / 2) as f64 + 0.5) - log(rank as f64)).collect();
        let total: f64 = weights.iter().sum();
        Self {
            mean: DVector::from_column_slice(start),
            step,
            covariance: DMatrix::identity(count, count),
            path: DVector::zeros(count),
            whitened_path: DVector::zeros(count),
            weights: weights.iter().map(|weight| weight / total).collect(),
            random: Random::new(seed, 0),
        }
    }

    /// The centre of the distribution. Under noise it is a better answer than the luckiest point.
    pub fn centre(&self) -> Vec<f64> {
        within_the_cube(&self.mean)
    }

    /// Draws a generation, has `costs` give each point's cost, and moves towards the cheaper ones.
    pub fn advance<E>(&mut self, costs: impl FnOnce(&[Vec<f64>]) -> Result<Vec<f64>, E>) -> Result<(), E> {
        /// What a point outside the cube pays, for each squared step of its distance, in ranks.
        const OUTSIDE_PENALTY: f64 = 1.0;
        let eigen = self.covariance.clone().symmetric_eigen();
        let roots = eigen.eigenvalues.map(|variance| variance.max(0.0).sqrt());
        let stretch = &eigen.eigenvectors * DMatrix::from_diagonal(&roots) * eigen.eigenvectors.transpose();
        let draw = |_| DVector::from_fn(roots.len(), |_, _| self.random.normal());
        let draws: Vec<DVector<f64>> = (0..2 * self.weights.len()).map(draw).collect();
        let points: Vec<DVector<f64>> = draws.iter().map(|draw| &self.mean + self.step * &stretch * draw).collect();
        let costs = costs(&points.iter().map(within_the_cube).collect::<Vec<_>>())?;

        let penalised_rank = |index: &usize| {
            let outside = (&points[*index] - DVector::from_vec(within_the_cube(&points[*index]))) / self.step;
            costs.iter().filter(|cost| **cost < costs[*index]).count() as f64 + OUTSIDE_PENALTY * outside.norm_squared()
        };
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|a, b| penalised_rank(a).total_cmp(&penalised_rank(b)));
        self.adapt(&order.iter().map(|&index| &draws[index]).collect::<Vec<_>>(), &stretch);
        Ok(())
    }

    /// `draws` are a generation's standard normal draws, best first.
    fn adapt(&mut self, draws: &[&DVector<f64>], stretch: &DMatrix<f64>) {
        /// A longer step would put most of a generation outside the cube.
        const MAX_STEP: f64 = 0.5;
        let n = self.mean.len() as f64;
        let mu_eff = 1.0 / self.weights.iter().map(|weight| weight * weight).sum::<f64>();
        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        let d_sigma = 1.0 + c_sigma + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let c_c = (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n);
        let c_1 = 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff);
        let c_mu = (2.0 * (mu_eff - 2.0 + 1.0 / mu_eff) / ((n + 2.0) * (n + 2.0) + mu_eff)).min(1.0 - c_1);
        let usual_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));

        let mut whitened_move = DVector::zeros(self.mean.len());
        self.covariance *= 1.0 - c_1 - c_mu;
        for (draw, &weight) in draws.iter().zip(&self.weights) {
            let offset = stretch * *draw;
            whitened_move += weight * *draw;
            self.covariance += c_mu * weight * &offset * offset.transpose();
        }
        let mean_move = stretch * &whitened_move;
        self.mean += self.step * &mean_move;
        self.path = (1.0 - c_c) * &self.path + (c_c * (2.0 - c_c) * mu_eff).sqrt() * mean_move;
        self.covariance += c_1 * &self.path * self.path.transpose();
        self.whitened_path =
            (1.0 - c_sigma) * &self.whitened_path + (c_sigma * (2.0 - c_sigma) * mu_eff).sqrt() * whitened_move;
        let growth = exp(c_sigma / d_sigma * (self.whitened_path.norm() / usual_length - 1.0));
        self.step = (self.step * growth).min(MAX_STEP);
    }
}

fn within_the_cube(point: &DVector<f64>) -> Vec<f64> {
    point.iter().map(|value| value.clamp(0.0, 1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minimised(generations: usize, mut cost: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
        let mut search = Evolution::new(&[0.9, 0.1, 0.5], 0.25, 12, 1);
        for _ in 0..generations {
            search.advance(|points| Ok::<_, ()>(points.iter().map(|point| cost(point)).collect())).unwrap();
        }
        search.centre()
    }

    #[test]
    fn it_follows_a_narrow_slanted_valley_and_stops_at_a_face_of_the_cube() {
        let square = |value: f64| value * value;
        let found = minimised(120, |x| 1e4 * square(x[0] - 2.0 * x[1]) + square(x[0] - 0.6) + square(x[2] + 0.2));
        assert!(found.iter().zip([0.6, 0.3, 0.0]).all(|(found, truth)| (found - truth).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn noise_in_the_cost_does_not_lead_it_astray() {
        let mut random = Random::new(2, 0);
        let found = minimised(60, |x| x.iter().map(|x| (x - 0.4).abs()).sum::<f64>() + 0.05 * random.normal());
        // The noise equals the cost of being this far off.
        assert!(found.iter().all(|found| (found - 0.4).abs() < 0.05), "{found:?}");
    }
}
