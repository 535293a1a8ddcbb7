//! An account of a stretch of track: the balls' state at its start, and every kick and wander since.
//!
//! Each of those numbers is an unknown, counted in standard deviations from what was expected of it. The likeliest
//! account has the least sum of squares of those, and of the sightings' misses. Large ones of either count for less
//! than their square, since a real contact is now and then far off its law, and a tracker far off its ball.

use std::collections::BTreeMap;

use glam::DVec2;
use nalgebra::DMatrix;

use super::belief::{Belief, COORDINATES, coordinates, is_of_spin};
use super::kicks::{KICK, Kicks, Source, WANDER};
use super::plausible::SpeedLimit;
use super::sightings::Sighting;
use crate::sim::engine::Simulator;
use crate::sim::math::least_squares::{Unknown, jacobian, minimise, softened};
use crate::sim::math::{Interval, stats};
use crate::sim::model::{BallState, MotionState, Scene};
use crate::sim::run::Run;

const UNKNOWN: Unknown = Unknown { bounds: Interval::new(-300.0, 300.0), step: 1e-3 };
/// Past the point at which friction is at its limit, more spin fits a track a little better and no worse. So a ball's
/// spin at the start is held within a few standard deviations.
const UNKNOWN_SPIN: Unknown = Unknown { bounds: Interval::new(-4.0, 4.0), ..UNKNOWN };
// Where the squares give way, in standard deviations.
const FAR_MISS: f64 = 6.0;
const FAR_UNKNOWN: f64 = 2.0;
/// A rack or a rattle has more, and the later ones then keep to their laws.
const MOST_CAUSES: usize = 120;
/// Among more balls, only the places of those that take part are in doubt.
const FEW_BALLS: usize = 4;

/// Something that a few of the unknowns belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// One coordinate of a ball's state at the start.
    Start {
        ball: usize,
        coordinate: usize,
    },
    /// The ball's contacts count from 0.
    Kick {
        ball: usize,
        contact: usize,
    },
    Wander {
        ball: usize,
        intervals: usize,
    },
}

impl Cause {
    fn size(self) -> usize {
        match self {
            Self::Start { .. } => 1,
            Self::Kick { .. } => KICK,
            Self::Wander { .. } => WANDER,
        }
    }
}

/// Hands out the unknowns' values as a run asks for them, and notes what it asks for.
struct Values<'a> {
    places: &'a BTreeMap<Cause, usize>,
    point: &'a [f64],
    contacts: Vec<usize>,
    asked: Vec<Cause>,
}

impl Values<'_> {
    /// Zero for what has no unknowns yet.
    fn of<const N: usize>(&mut self, cause: Cause) -> [f64; N] {
        self.asked.push(cause);
        let place = self.places.get(&cause);
        std::array::from_fn(|index| place.map_or(0.0, |place| self.point[place + index]))
    }
}

impl Source for Values<'_> {
    fn next_kick(&mut self, ball: usize) -> [f64; KICK] {
        self.contacts[ball] += 1;
        self.of(Cause::Kick { ball, contact: self.contacts[ball] - 1 })
    }

    fn wander(&mut self, ball: usize, intervals: usize) -> [f64; WANDER] {
        self.of(Cause::Wander { ball, intervals })
    }
}

/// What every window of one track shares.
pub struct Setting {
    /// The table, with the track's balls.
    pub scene: Scene,
    /// For each ball.
    pub sightings: Vec<Vec<Sighting>>,
    pub simulator: Simulator,
    pub speed_limit: SpeedLimit,
}

pub struct Window {
    /// On the track's clock, s.
    pub start: f64,
    pub end: f64,
    /// Of each ball at the start.
    beliefs: Vec<Belief>,
    /// Where each cause's numbers start in `point`.
    places: BTreeMap<Cause, usize>,
    point: Vec<f64>,
}

/// A window's state at its end.
pub struct Ending {
    pub balls: Vec<(BallState, MotionState)>,
    /// Times a vector of standard normal numbers, it gives an error in every ball's coordinates.
    pub error_factor: DMatrix<f64>,
}

impl Window {
    pub fn new(start: f64, beliefs: Vec<Belief>) -> Self {
        Self { start, end: start, beliefs, places: BTreeMap::new(), point: Vec::new() }
    }

    /// Simulates the window, on a clock that starts with it. Returns the causes that the run met.
    fn play<'a>(
        &self,
        point: &[f64],
        scene: &mut Scene,
        simulator: &'a mut Simulator,
        limit: SpeedLimit,
    ) -> (&'a Run, Vec<Cause>) {
        let radius = scene.params.ball.radius;
        let mut values =
            Values { places: &self.places, point, contacts: vec![0; self.beliefs.len()], asked: Vec::new() };
        for (ball, belief) in self.beliefs.iter().enumerate() {
            let mut errors = [0.0; COORDINATES];
            for coordinate in belief.doubtful() {
                [errors[coordinate]] = values.of(Cause::Start { ball, coordinate });
            }
            scene.balls[ball].set_state(&limit.applied_to(belief.state(errors, radius), radius), radius);
        }
        let mut kicks = Kicks { source: values, radius };
        (simulator.disturbed(scene, self.end - self.start, &mut kicks), kicks.source.asked)
    }

    /// Of one ball's sightings since a time.
    fn misses(&self, run: &Run, ball: usize, sightings: &[Sighting], since: f64) -> impl Iterator<Item = DVec2> {
        let first = sightings.partition_point(|sighting| sighting.t < since.max(self.start));
        let mut path = run.follow(ball);
        let within = sightings[first..].iter().take_while(|sighting| sighting.t <= self.end);
        within.map(move |sighting| sighting.miss(path(sighting.t - self.start).truncate()))
    }

    fn residuals<'a>(&self, point: &[f64], setting: &'a mut Setting, out: &mut Vec<f64>) -> &'a Run {
        let (run, _) = self.play(point, &mut setting.scene, &mut setting.simulator, setting.speed_limit);
        let balls = setting.sightings.iter().enumerate();
        for miss in balls.flat_map(|(ball, sightings)| self.misses(run, ball, sightings, self.start)) {
            // The root of Huber's loss, smoothed. It pulls a ball back from any distance.
            let weight = (1.0 + miss.length_squared() / (FAR_MISS * FAR_MISS)).sqrt().sqrt().recip();
            out.extend((miss * weight).to_array());
        }
        out.extend(point.iter().map(|&value| softened(value, FAR_UNKNOWN)));
        run
    }

    /// Gives unknowns to the causes that the run now meets, and to no others.
    fn enrol(&mut self, setting: &mut Setting) {
        let (_, causes) = self.play(&self.point, &mut setting.scene, &mut setting.simulator, setting.speed_limit);
        let is_touched =
            |ball: usize| causes.contains(&Cause::Kick { ball, contact: 0 }) || self.beliefs[ball].is_moving();
        let mut places = BTreeMap::new();
        let mut point = Vec::new();
        let matters = |cause: &&Cause| match **cause {
            Cause::Start { ball, .. } => self.beliefs.len() <= FEW_BALLS || is_touched(ball),
            Cause::Kick { .. } | Cause::Wander { .. } => true,
        };
        for &cause in causes.iter().filter(matters).take(MOST_CAUSES) {
            let old = self.places.get(&cause);
            places.insert(cause, point.len());
            point.extend((0..cause.size()).map(|index| old.map_or(0.0, |old| self.point[old + index])));
        }
        self.places = places;
        self.point = point;
    }

    /// Takes in the sightings up to a later time.
    pub fn extend(&mut self, end: f64, rounds: usize, setting: &mut Setting) {
        self.end = end;
        self.enrol(setting);
        let mut point = self.point.clone();
        let residuals = |point: &[f64], out: &mut Vec<f64>| {
            self.residuals(point, setting, out);
        };
        let mut unknowns = vec![UNKNOWN; self.point.len()];
        for (cause, &place) in &self.places {
            if matches!(cause, Cause::Start { coordinate, .. } if is_of_spin(*coordinate)) {
                unknowns[place] = UNKNOWN_SPIN;
            }
        }
        minimise(&mut point, &unknowns, rounds, residuals);
        self.point = point;
    }

    /// Each ball's RMS miss since a time, in standard errors.
    pub fn misses_since(&self, since: f64, setting: &mut Setting) -> Vec<f64> {
        let (run, _) = self.play(&self.point, &mut setting.scene, &mut setting.simulator, setting.speed_limit);
        let balls = setting.sightings.iter().enumerate();
        balls.map(|(ball, sightings)| stats::rms(self.misses(run, ball, sightings, since).map(DVec2::length))).collect()
    }

    /// Each ball at a time within it.
    pub fn states_at(&self, time: f64, setting: &mut Setting) -> Vec<(BallState, MotionState)> {
        let (run, _) = self.play(&self.point, &mut setting.scene, &mut setting.simulator, setting.speed_limit);
        (0..self.beliefs.len()).map(|ball| run.state_at(ball, time - self.start)).collect()
    }

    pub fn unknowns(&self) -> usize {
        self.point.len()
    }

    /// The covariance of the unknowns is the inverse of their curvature. The end's slopes carry it to the end.
    pub fn ending(&self, setting: &mut Setting) -> Ending {
        let radius = setting.scene.params.ball.radius;
        let limit = setting.speed_limit;
        let mut balls = self.states_at(self.end, setting);
        balls.iter_mut().for_each(|(state, _)| *state = limit.applied_to(*state, radius));
        let mut with_the_end = |point: &[f64], out: &mut Vec<f64>| {
            let run = self.residuals(point, setting, out);
            out.extend((0..balls.len()).flat_map(|ball| coordinates(&run.final_state(ball).0, radius)));
        };
        let mut here = Vec::new();
        with_the_end(&self.point, &mut here);
        let slopes = jacobian(&self.point, &here, &vec![UNKNOWN; self.point.len()], &mut with_the_end) / UNKNOWN.step;
        let of_misses = slopes.rows(0, here.len() - COORDINATES * balls.len());
        let of_the_end = slopes.rows(of_misses.nrows(), COORDINATES * balls.len());
        let factor = of_misses.tr_mul(&of_misses).cholesky();
        let factor = factor.and_then(|factor| factor.l().solve_lower_triangular(&of_the_end.transpose()));
        let mut error_factor = factor.map_or_else(|| of_the_end.into_owned(), |factor| factor.transpose());
        limit.bound_errors(&mut error_factor);
        Ending { error_factor, balls }
    }
}
