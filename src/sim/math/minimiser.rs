//! Levenberg–Marquardt within bounds, for one search or for many in step.
//!
//! The published crates have no bounds, and stop at the first rough patch. A shot's error is rough wherever a contact
//! appears or vanishes, so this one simply keeps the best that it finds in a fixed number of rounds.

use nalgebra::{DMatrix, DVector};

use super::least_squares::{Residuals, Unknown, damped_step, differences, neighbours, sum_of_squares};

/// Steps tried in one round, each more damped than the last.
const MAX_TRIES: usize = 5;
/// A round that lowers the cost by less than this share ends the search.
const MIN_IMPROVEMENT: f64 = 1e-3;
/// Damping is a share of the curvature's diagonal, so the first step is nearly Gauss–Newton's.
const INITIAL_DAMPING: f64 = 1e-3;
/// A failed step raises the damping from at least this, so that the few tries can make it count.
const MIN_RETRY_DAMPING: f64 = 1e-5;
const DAMPING_FALL: f64 = 8.0;
const DAMPING_RISE: f64 = 12.0;

/// One search. It says which points it wants, and is then given their residuals.
pub struct Minimiser {
    /// The best point so far, and its sum of squares.
    pub point: Vec<f64>,
    pub cost: f64,
    unknowns: Vec<Unknown>,
    residuals: Vec<f64>,
    damping: f64,
    rounds_left: usize,
    stage: Stage,
}

/// What a search is waiting for.
enum Stage {
    /// The residuals at its first point.
    Start,
    /// The residuals at its point's neighbours.
    Slopes,
    /// The residuals at a point that may be better.
    Step {
        candidate: Vec<f64>,
        round: Round,
    },
    Done,
}

/// What the steps of one round are made from.
struct Round {
    curvature: DMatrix<f64>,
    gradient: DVector<f64>,
    tries_left: usize,
}

impl Minimiser {
    pub fn new(point: Vec<f64>, unknowns: Vec<Unknown>, rounds: usize) -> Self {
        Self {
            point,
            cost: f64::INFINITY,
            unknowns,
            residuals: Vec::new(),
            damping: INITIAL_DAMPING,
            rounds_left: rounds,
            stage: Stage::Start,
        }
    }

    /// The points whose residuals the search needs next. There are none once it is done.
    fn wanted(&self) -> Vec<Vec<f64>> {
        match &self.stage {
            Stage::Start => vec![self.point.clone()],
            Stage::Slopes => neighbours(&self.point, &self.unknowns).collect(),
            Stage::Step { candidate, .. } => vec![candidate.clone()],
            Stage::Done => Vec::new(),
        }
    }

    /// Takes the residuals at the [wanted](Self::wanted) points from the front of `answers`.
    fn advance(&mut self, answers: &mut impl Iterator<Item = Vec<f64>>) {
        let mut answer = || answers.next().expect("every point has residuals");
        self.stage = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Start => {
                self.residuals = answer();
                self.cost = sum_of_squares(&self.residuals);
                self.next_round()
            }
            Stage::Slopes => {
                let slopes = differences(&self.point, &self.residuals, &self.unknowns, answers.take(self.point.len()));
                let gradient = slopes.tr_mul(&DVector::from_column_slice(&self.residuals));
                self.next_step(Round { curvature: slopes.tr_mul(&slopes), gradient, tries_left: MAX_TRIES })
            }
            Stage::Step { candidate, round } => self.judge(candidate, answer(), round),
            Stage::Done => Stage::Done,
        };
    }

    fn next_round(&mut self) -> Stage {
        if self.rounds_left == 0 || self.point.is_empty() {
            return Stage::Done;
        }
        self.rounds_left -= 1;
        Stage::Slopes
    }

    fn next_step(&self, mut round: Round) -> Stage {
        if round.tries_left == 0 {
            return Stage::Done;
        }
        round.tries_left -= 1;
        match damped_step(&self.point, &self.unknowns, &round.curvature, &round.gradient, self.damping) {
            Some(candidate) => Stage::Step { candidate, round },
            None => Stage::Done,
        }
    }

    /// Moves to a candidate if it is better, and otherwise tries a shorter step.
    fn judge(&mut self, candidate: Vec<f64>, residuals: Vec<f64>, round: Round) -> Stage {
        let cost = sum_of_squares(&residuals);
        if cost < self.cost {
            let has_converged = cost >= self.cost * (1.0 - MIN_IMPROVEMENT);
            self.point = candidate;
            self.residuals = residuals;
            self.cost = cost;
            self.damping /= DAMPING_FALL;
            if has_converged { Stage::Done } else { self.next_round() }
        } else {
            self.damping = DAMPING_RISE * self.damping.max(MIN_RETRY_DAMPING);
            self.next_step(round)
        }
    }
}

/// A point whose residuals one of several searches wants.
pub struct Trial {
    /// The index of the search.
    pub search: usize,
    pub point: Vec<f64>,
}

/// Takes several searches to their ends, so that `residuals` is given many trials at a time. Each search ends where it
/// would have alone.
pub fn minimise_in_step(searches: &mut [Minimiser], mut residuals: impl FnMut(Vec<Trial>) -> Vec<Vec<f64>>) {
    loop {
        let trials_of = |(search, minimiser): (usize, &Minimiser)| {
            minimiser.wanted().into_iter().map(move |point| Trial { search, point })
        };
        let trials: Vec<Trial> = searches.iter().enumerate().flat_map(trials_of).collect();
        if trials.is_empty() {
            return;
        }
        let mut answers = residuals(trials).into_iter();
        for search in searches.iter_mut() {
            search.advance(&mut answers);
        }
    }
}

/// Improves `point` in place, and returns its sum of squares.
pub fn minimise(point: &mut [f64], unknowns: &[Unknown], rounds: usize, mut residuals: impl Residuals) -> f64 {
    let mut search = [Minimiser::new(point.to_vec(), unknowns.to_vec(), rounds)];
    minimise_in_step(&mut search, |trials| {
        residuals.at_each(&trials.into_iter().map(|trial| trial.point).collect::<Vec<_>>())
    });
    point.copy_from_slice(&search[0].point);
    search[0].cost
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::math::Interval;

    fn rosenbrock(point: &[f64], residuals: &mut Vec<f64>) {
        residuals.extend([10.0 * (point[1] - point[0] * point[0]), 1.0 - point[0]]);
    }

    fn unknown(high: f64) -> Unknown {
        Unknown { bounds: Interval::new(-5.0, high), step: 1e-7 }
    }

    #[test]
    fn it_finds_rosenbrocks_minimum_or_the_bound_in_the_way() {
        for (highest, expected) in [(5.0, [1.0, 1.0]), (0.5, [0.5, 0.25])] {
            let mut point = [-0.5, 1.0];
            minimise(&mut point, &[unknown(highest), unknown(5.0)], 100, rosenbrock);
            assert!((point[0] - expected[0]).abs() < 1e-3 && (point[1] - expected[1]).abs() < 1e-3, "{point:?}");
        }
    }

    #[test]
    fn searches_in_step_end_where_each_would_alone() {
        let starts = [([-0.5, 1.0], 3), ([2.0, -1.0], 0), ([0.9, 0.8], 40), ([-3.0, 4.0], 9)];
        let unknowns = [unknown(5.0); 2];
        let mut searches = starts.map(|(start, rounds)| Minimiser::new(start.into(), unknowns.into(), rounds));
        minimise_in_step(&mut searches, |trials| {
            rosenbrock.at_each(&trials.into_iter().map(|trial| trial.point).collect::<Vec<_>>())
        });
        for ((mut alone, rounds), search) in starts.into_iter().zip(searches) {
            assert_eq!(minimise(&mut alone, &unknowns, rounds, rosenbrock), search.cost);
            assert_eq!(search.point, alone);
        }
    }
}
