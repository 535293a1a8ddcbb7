//! A fit to a stretch of track: the balls' state at its start, and all the process noise since.
//!
//! Each of those numbers is an unknown, counted in standard deviations from what was expected of it. The likeliest
//! fit has the least sum of squares of those, and of the observations' residuals. Large ones of either count for less
//! than their square, since a real contact is now and then far off its law, and a tracker far off its ball.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use nalgebra::DMatrix;

use super::belief::{Belief, COORDINATES, coordinates, is_of_spin};
use super::constants::UncertainConstants;
use super::observations::Observation;
use super::process_noise::{CONTACT_NOISE_LEN, NoiseSource, ProcessNoise, ROLLING_NOISE_LEN};
use super::speed_limit::SpeedLimit;
use crate::lab::stroke_fit::residuals::soft_l1_weight;
use crate::sim::engine::Simulator;
use crate::sim::math::least_squares::{Unknown, cauchy_residual, jacobian, sum_of_squares};
use crate::sim::math::minimiser::minimise;
use crate::sim::math::{Interval, stats};
use crate::sim::model::{BallState, MotionState, Scene};
use crate::sim::run::Run;

const UNKNOWN: Unknown = Unknown { bounds: Interval::new(-300.0, 300.0), step: 1e-3 };
/// Past the point at which friction is at its limit, more spin fits a track a little better and no worse. So a ball's
/// spin at the start is held within a few standard deviations.
const UNKNOWN_SPIN: Unknown = Unknown { bounds: Interval::new(-4.0, 4.0), ..UNKNOWN };
// Beyond these a residual and an unknown count for less than their squares, in standard deviations.
const OUTLIER_RESIDUAL: f64 = 6.0;
const OUTLIER_NOISE: f64 = 2.0;
/// The limit on the noise terms that are fitted. A rack or a rattle has more, and the later ones are then zero.
const MAX_NOISE_TERMS: usize = 120;
/// Among more balls, only the places of those that take part are fitted.
const FEW_BALLS: usize = 4;

/// One error or draw of noise, which has a few of the unknowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum NoiseTerm {
    /// The error in one of the table's constants.
    Constant(usize),
    /// One coordinate of a ball's state at the start.
    Start { ball: usize, coordinate: usize },
    /// The noise at one of a ball's contacts, which count from 0.
    Contact { ball: usize, contact: usize },
    /// The noise on a ball that is rolling after this many intervals.
    Rolling { ball: usize, intervals: usize },
}

impl NoiseTerm {
    fn size(self) -> usize {
        match self {
            Self::Constant(_) | Self::Start { .. } => 1,
            Self::Contact { .. } => CONTACT_NOISE_LEN,
            Self::Rolling { .. } => ROLLING_NOISE_LEN,
        }
    }
}

/// Hands out the unknowns' values as a run asks for them, and notes what it asks for.
struct FittedNoise<'a> {
    offsets: &'a BTreeMap<NoiseTerm, usize>,
    point: &'a [f64],
    contacts: Vec<usize>,
    asked: Vec<NoiseTerm>,
}

impl FittedNoise<'_> {
    /// A term's values, which are zero if it has no unknowns yet.
    fn of<const N: usize>(&mut self, term: NoiseTerm) -> [f64; N] {
        self.asked.push(term);
        let offset = self.offsets.get(&term);
        std::array::from_fn(|index| offset.map_or(0.0, |offset| self.point[offset + index]))
    }
}

impl NoiseSource for FittedNoise<'_> {
    fn at_next_contact(&mut self, ball: usize) -> [f64; CONTACT_NOISE_LEN] {
        self.contacts[ball] += 1;
        self.of(NoiseTerm::Contact { ball, contact: self.contacts[ball] - 1 })
    }

    fn while_rolling(&mut self, ball: usize, intervals: usize) -> [f64; ROLLING_NOISE_LEN] {
        self.of(NoiseTerm::Rolling { ball, intervals })
    }
}

/// What every window of one track shares.
pub struct TrackContext {
    /// The table, with the track's balls.
    pub scene: Scene,
    /// Each ball's observations, in order of time.
    pub observations: Arc<[Vec<Observation>]>,
    pub simulator: Simulator,
    pub speed_limit: SpeedLimit,
    /// The constants that are fitted too. With none, the table's are taken as known.
    pub constants: Option<UncertainConstants>,
}

pub struct FitWindow {
    /// The window's start and end are on the track's clock, s.
    pub start: f64,
    pub end: f64,
    /// What is expected of each ball at the start.
    beliefs: Vec<Belief>,
    /// Where each term's numbers start in `point`.
    offsets: BTreeMap<NoiseTerm, usize>,
    point: Vec<f64>,
}

/// A window's state at its end.
pub struct EndState {
    pub balls: Vec<(BallState, MotionState)>,
    /// The error in each constant that was fitted, in standard deviations of what was expected of it.
    pub constant_errors: Vec<f64>,
    /// A square root of the covariance. Times standard normal numbers, it gives an error in every ball's coordinates,
    /// and then a change in each of those errors.
    pub error_factor: DMatrix<f64>,
    /// How many times further the track strays from the fit than its noise explains. It is at least 1.
    pub misfit: f64,
}

impl FitWindow {
    pub fn new(start: f64, beliefs: Vec<Belief>) -> Self {
        Self { start, end: start, beliefs, offsets: BTreeMap::new(), point: Vec::new() }
    }

    /// Simulates the window, on a clock that starts with it. Returns the noise terms that the run met.
    fn play<'a>(&self, point: &[f64], context: &'a mut TrackContext) -> (&'a Run, Vec<NoiseTerm>) {
        let TrackContext { scene, simulator, speed_limit: limit, constants, .. } = context;
        let radius = scene.params.ball.radius;
        let mut values =
            FittedNoise { offsets: &self.offsets, point, contacts: vec![0; self.beliefs.len()], asked: Vec::new() };
        if let Some(constants) = constants {
            scene.params = constants.with_errors(|index| values.of::<1>(NoiseTerm::Constant(index))[0]);
        }
        for (ball, belief) in self.beliefs.iter().enumerate() {
            let mut errors = [0.0; COORDINATES];
            for coordinate in belief.uncertain_coordinates() {
                [errors[coordinate]] = values.of(NoiseTerm::Start { ball, coordinate });
            }
            scene.balls[ball].set_state(&limit.applied_to(belief.state(errors, radius), radius), radius);
        }
        let mut process_noise = ProcessNoise { source: values, radius };
        (simulator.disturbed(scene, self.end - self.start, &mut process_noise), process_noise.source.asked)
    }

    /// The residuals of one ball's observations since a time.
    fn ball_residuals(
        &self,
        run: &Run,
        ball: usize,
        observations: &[Observation],
        since: f64,
    ) -> impl Iterator<Item = DVec2> {
        let first = observations.partition_point(|observation| observation.t < since.max(self.start));
        let mut path = run.position_sampler(ball);
        let within = observations[first..].iter().take_while(|observation| observation.t <= self.end);
        within.map(move |observation| observation.residual(path(observation.t - self.start).truncate()))
    }

    fn residuals<'a>(&self, point: &[f64], context: &'a mut TrackContext, out: &mut Vec<f64>) -> &'a Run {
        let observations = context.observations.clone();
        let (run, _) = self.play(point, context);
        let balls = observations.iter().enumerate();
        for residual in balls.flat_map(|(ball, observations)| self.ball_residuals(run, ball, observations, self.start))
        {
            out.extend((residual * soft_l1_weight(residual.length_squared(), OUTLIER_RESIDUAL)).to_array());
        }
        out.extend(point.iter().map(|&value| cauchy_residual(value, OUTLIER_NOISE)));
        run
    }

    /// Gives unknowns to the noise terms that the run now meets, and to no others.
    fn assign_unknowns(&mut self, context: &mut TrackContext) {
        let (_, terms) = self.play(&self.point, context);
        let is_touched =
            |ball: usize| terms.contains(&NoiseTerm::Contact { ball, contact: 0 }) || self.beliefs[ball].is_moving();
        let mut offsets = BTreeMap::new();
        let mut point = Vec::new();
        let matters = |term: &&NoiseTerm| match **term {
            NoiseTerm::Start { ball, .. } => self.beliefs.len() <= FEW_BALLS || is_touched(ball),
            NoiseTerm::Constant(_) | NoiseTerm::Contact { .. } | NoiseTerm::Rolling { .. } => true,
        };
        for &term in terms.iter().filter(matters).take(MAX_NOISE_TERMS) {
            let old = self.offsets.get(&term);
            offsets.insert(term, point.len());
            point.extend((0..term.size()).map(|index| old.map_or(0.0, |old| self.point[old + index])));
        }
        self.offsets = offsets;
        self.point = point;
    }

    /// Takes in the observations up to a later time.
    pub fn extend(&mut self, end: f64, rounds: usize, context: &mut TrackContext) {
        self.end = end;
        self.assign_unknowns(context);
        let mut point = self.point.clone();
        let residuals = |point: &[f64], out: &mut Vec<f64>| {
            self.residuals(point, context, out);
        };
        let mut unknowns = vec![UNKNOWN; self.point.len()];
        for (term, &offset) in &self.offsets {
            if matches!(term, NoiseTerm::Start { coordinate, .. } if is_of_spin(*coordinate)) {
                unknowns[offset] = UNKNOWN_SPIN;
            }
        }
        minimise(&mut point, &unknowns, rounds, residuals);
        self.point = point;
    }

    /// Each ball's RMS residual since a time, in standard errors.
    pub fn rms_residuals_since(&self, since: f64, context: &mut TrackContext) -> Vec<f64> {
        let observations = context.observations.clone();
        let (run, _) = self.play(&self.point, context);
        let balls = observations.iter().enumerate();
        balls
            .map(|(ball, observations)| {
                stats::rms(self.ball_residuals(run, ball, observations, since).map(DVec2::length))
            })
            .collect()
    }

    /// Each ball's state at a time within the window.
    pub fn states_at(&self, time: f64, context: &mut TrackContext) -> Vec<(BallState, MotionState)> {
        let (run, _) = self.play(&self.point, context);
        (0..self.beliefs.len()).map(|ball| run.state_at(ball, time - self.start)).collect()
    }

    pub fn unknowns(&self) -> usize {
        self.point.len()
    }

    /// The covariance of the unknowns is the inverse of their curvature. The end's slopes carry it to the end.
    pub fn end_state(&self, context: &mut TrackContext) -> EndState {
        let radius = context.scene.params.ball.radius;
        let limit = context.speed_limit;
        let mut balls = self.states_at(self.end, context);
        balls.iter_mut().for_each(|(state, _)| *state = limit.applied_to(*state, radius));
        let count = context.constants.as_ref().map_or(0, UncertainConstants::count);
        let constant_errors = |point: &[f64]| -> Vec<f64> {
            (0..count).map(|index| point[self.offsets[&NoiseTerm::Constant(index)]]).collect()
        };
        let mut with_the_end = |point: &[f64], out: &mut Vec<f64>| {
            let run = self.residuals(point, context, out);
            out.extend((0..balls.len()).flat_map(|ball| coordinates(&run.final_state(ball).0, radius)));
            out.extend(constant_errors(point));
        };
        let mut here = Vec::new();
        with_the_end(&self.point, &mut here);
        let slopes = jacobian(&self.point, &here, &vec![UNKNOWN; self.point.len()], &mut with_the_end) / UNKNOWN.step;
        let end_rows = COORDINATES * balls.len() + count;
        let residual_rows = here.len() - end_rows;
        let observed_rows = residual_rows - self.point.len();
        let mut of_residuals = slopes.rows(0, residual_rows).into_owned();
        of_residuals.rows_mut(0, observed_rows).unscale_mut(noise_inflation(&here[..observed_rows]));
        let of_the_end = slopes.rows(residual_rows, end_rows);
        let factor = of_residuals.tr_mul(&of_residuals).cholesky();
        let factor = factor.and_then(|factor| factor.l().solve_lower_triangular(&of_the_end.transpose()));
        let mut error_factor = factor.map_or_else(|| of_the_end.into_owned(), |factor| factor.transpose());
        limit.bound_errors(&mut error_factor, balls.len());
        let misfit = (sum_of_squares(&here[..residual_rows]) / observed_rows.max(1) as f64).sqrt().max(1.0);
        EndState { error_factor, misfit, constant_errors: constant_errors(&self.point), balls }
    }
}

/// The factor by which a track is noisier than it was taken to be, from its residuals in standard errors. A camera's
/// errors and a law's are smooth, so neighbours share them and do not average them away.
fn noise_inflation(residuals: &[f64]) -> f64 {
    /// The limit on the correlation between neighbours, which keeps the factor finite.
    const MAX_CORRELATION: f64 = 0.9;
    let size = stats::rms(residuals.iter().copied());
    // The residuals along and across the path alternate.
    let shared: f64 = residuals.iter().zip(residuals.iter().skip(2)).map(|(one, next)| one * next).sum();
    let correlation = (shared / sum_of_squares(residuals).max(f64::MIN_POSITIVE)).clamp(0.0, MAX_CORRELATION);
    (size * ((1.0 + correlation) / (1.0 - correlation)).sqrt()).max(1.0)
}
