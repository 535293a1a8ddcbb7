//! One shot to be fitted: its unknowns, and its residuals.

use std::sync::Arc;

use glam::DVec2;

use super::residuals::soft_l1_weight;
use super::result::Fit;
use super::sightings::{Sighting, push_offsets, thinned};
use crate::error::Result;
use crate::sim::engine::{Ensemble, RunLength, Simulator};
use crate::sim::math::lanes::in_one_lane;
use crate::sim::math::least_squares::Unknown;
use crate::sim::math::minimiser::{Minimiser, Trial, minimise_in_step};
use crate::sim::math::{Interval, degrees_of, heading};
use crate::sim::model::{BallState, MAX_DURATION, MAX_SPEED, Params, Scene, Strike};
use crate::sim::physics::cue;
use crate::sim::run::Run;
use crate::track::camera::Reprojection;
use crate::track::repair::Repaired;
use crate::track::{Track, opening};

/// The unknowns of a stroke, as a vector for the minimiser. The constants below name its indices.
pub type StrokeVector = [f64; STROKE_LEN];
pub const STROKE_LEN: usize = 7;
/// Speed (m/s) and heading (°) are the ball's and not the cue's, so that trying another spin leaves its first line
/// alone.
const SPEED: usize = 0;
const HEADING: usize = 1;
const SIDE: usize = 2;
const TOP: usize = 3;
/// The cue's elevation, in degrees.
const ELEVATION: usize = 4;
/// Spin about the line of travel beyond what the cue gives, stored as release roll.
const SWERVE: usize = 5;
const TIME: usize = 6;

/// Which samples count, and how.
#[derive(Clone, Copy, Debug)]
pub enum Objective {
    /// A thinned set up to this many seconds after the strike. Outliers count for less than their square, so that
    /// one wrong contact does not drown the rest.
    Robust(f64),
    /// Every sample, squared: the figure that is reported.
    Plain,
}

/// A stroke and its mean square error, m².
#[derive(Clone, Copy)]
pub struct Candidate {
    pub stroke: StrokeVector,
    pub cost: f64,
}

impl Candidate {
    pub fn by_cost(&self, other: &Self) -> std::cmp::Ordering {
        self.cost.total_cmp(&other.cost)
    }
}

/// What a stroke is fitted under.
#[derive(Clone, Copy)]
pub struct FitConditions {
    pub params: Params,
    /// The change of lens, if the track is to be seen through another than it was read with.
    pub reprojection: Option<Reprojection>,
}

pub struct StrokeProblem {
    pub track: Arc<Track>,
    /// What was done to the track.
    notes: Vec<String>,
    pub scene: Scene,
    /// The best stroke so far.
    pub stroke: StrokeVector,
    /// The first guess at the stroke, read off the first samples.
    pub estimate: StrokeVector,
    /// Whether a raised cue bears a penalty. One whose elevation is known does not.
    pub prefers_a_level_cue: bool,
    /// Each ball's samples, and a thinned set of them.
    sightings: Arc<[Vec<Sighting>]>,
    thinned: Arc<[Vec<Sighting>]>,
    /// Where the balls start, as the track was read.
    places: Vec<DVec2>,
    reprojection: Option<Reprojection>,
}

/// The factor on a stroke's mean square error for raising the cue. Players seldom do, but it mimics many faults of a
/// track or a table. So a steep cue must cut the RMS error by a third, as it does on a real masse, to be believed.
fn raised_cue_penalty(elevation_deg: f64) -> f64 {
    /// A cue must be raised about this far to clear the rail.
    const USUAL_DEG: f64 = 5.0;
    /// The excess that bears half the penalty.
    const HALF_WAY_DEG: f64 = 12.0;
    const MAX_PENALTY: f64 = 1.25;
    let excess = (elevation_deg - USUAL_DEG).max(0.0) / HALF_WAY_DEG;
    1.0 + MAX_PENALTY * excess * excess / (1.0 + excess * excess)
}

/// Scales each offset, an x and a y, so that beyond `distance` it counts as its size and not its square.
fn soften_outliers(offsets: &mut [f64], distance: f64) {
    // This lets the compiler use AVX for the loop's square roots.
    in_one_lane(
        #[inline(always)]
        |_| {
            for [x, y] in offsets.as_chunks_mut().0 {
                let weight = soft_l1_weight(*x * *x + *y * *y, distance);
                *x *= weight;
                *y *= weight;
            }
        },
    );
}

/// `places` are where the balls start, as the track was read.
fn lay_out(scene: &mut Scene, places: &[DVec2], conditions: &FitConditions) {
    scene.params = conditions.params;
    for (ball, &place) in scene.balls.iter_mut().zip(places) {
        ball.place = conditions.reprojection.map_or(place, |lens| Sighting { t: 0.0, place }.reprojected(&lens).place);
    }
    opening::resolve_small_overlaps(scene);
}

impl StrokeProblem {
    pub fn new(track: &Track, table: &Scene) -> Result<Self> {
        let Repaired { track, notes } =
            Repaired::of(track.centred_on(&table.params), &table.params).with_a_start(table.params.ball.radius);
        let scene = opening::opening_scene(&track, table)?;
        let strike = scene.strike.unwrap_or_default();
        let speed = cue::strike(&strike, scene.params.ball.mass, &scene.params).after.velocity.length();
        let estimate = [speed, strike.aim_deg, strike.side, strike.top, strike.elevation_deg, 0.0, strike.time];
        let sightings = track.balls.iter().map(|ball| ball.samples.iter().map(Sighting::from).collect()).collect();
        let thinned = track.balls.iter().map(|ball| thinned(ball, strike.time)).collect();
        Ok(Self {
            prefers_a_level_cue: track.known_stroke.elevation_deg.is_none(),
            track: Arc::new(track),
            notes,
            places: scene.balls.iter().map(|ball| ball.place).collect(),
            reprojection: None,
            scene,
            stroke: estimate,
            estimate,
            sightings,
            thinned,
        })
    }

    /// A copy that starts again from the first guess, for a search of its own.
    pub fn restarted(&self) -> Self {
        Self {
            track: self.track.clone(),
            notes: self.notes.clone(),
            scene: self.scene.clone(),
            stroke: self.estimate,
            sightings: self.sightings.clone(),
            thinned: self.thinned.clone(),
            places: self.places.clone(),
            ..*self
        }
    }

    pub fn set_conditions(&mut self, conditions: &FitConditions) {
        lay_out(&mut self.scene, &self.places, conditions);
        self.reprojection = conditions.reprojection;
    }

    /// Whether the best stroke so far needs more swerve than a nearly level cue can give.
    pub fn curves_like_a_masse(&self) -> bool {
        /// A cue that is raised this far with half a tip of side gives about this much swerve.
        const MASSE_DEG: f64 = 30.0;
        const MASSE_SWERVE: f64 = 0.5;
        self.prefers_a_level_cue && (self.stroke[SWERVE].abs() > MASSE_SWERVE || self.stroke[ELEVATION] > MASSE_DEG)
    }

    /// An ensemble in which to try strokes under the present conditions.
    pub fn ensemble(&self) -> Ensemble {
        Ensemble::new(self.scene.clone())
    }

    /// The bounds and the finite difference of each part of the stroke. A part that is known is held.
    pub fn unknowns(&self) -> [Unknown; STROKE_LEN] {
        /// How far the stroke's time may be from the first guess, s.
        const TIME_TOLERANCE: f64 = 0.3;
        let tip = self.scene.params.cue.miscue_limit;
        let aim = self.estimate[HEADING];
        let time = self.estimate[TIME];
        let limits = [
            ([0.0, 15.0], 2e-4),
            ([aim - 180.0, aim + 180.0], 5e-4),
            ([-tip, tip], 2e-4),
            ([-tip, tip], 2e-4),
            ([0.0, 70.0], 1e-2),
            ([-1.0, 1.0], 2e-4),
            ([(time - TIME_TOLERANCE).max(0.0), (time + TIME_TOLERANCE).min(MAX_DURATION)], 1e-4),
        ];
        let mut unknowns = limits.map(|([low, high], step)| Unknown { bounds: Interval::new(low, high), step });
        let known = &self.track.known_stroke;
        // Swerve stands in for an elevation that cannot be seen, so a known elevation leaves none.
        let time = if opening::starts_in_mid_shot(&self.scene) { Some(0.0) } else { known.time };
        let parts = [known.speed, known.aim_deg, known.side, known.top, known.elevation_deg, known.elevation_deg, time];
        for index in (0..STROKE_LEN).filter(|&index| parts[index].is_some()) {
            unknowns[index].bounds = Interval::new(self.estimate[index], self.estimate[index]);
        }
        unknowns
    }

    fn set_stroke(&self, scene: &mut Scene, stroke: &[f64]) {
        let params = &scene.params;
        let ball = self.scene.cue_ball();
        let mut strike =
            Strike { ball, speed: 1.0, elevation_deg: stroke[ELEVATION], time: stroke[TIME], ..Strike::default() };
        strike.place_tip(DVec2::new(stroke[SIDE], stroke[TOP]), params.cue.miscue_limit);
        let known = &self.track.known_stroke;
        strike = Strike { speed: 1.0, aim_deg: 0.0, ..known.imposed_on(strike, params.cue.miscue_limit) };
        let launch = cue::strike(&strike, params.ball.mass, params).after.velocity.truncate();
        strike.speed = (stroke[SPEED] / launch.length()).min(MAX_SPEED);
        strike.aim_deg = degrees_of(heading(stroke[HEADING]).rotate(DVec2::new(launch.x, -launch.y)));
        strike.roll = stroke[SWERVE].abs();
        strike.roll_deg = degrees_of(heading(stroke[HEADING]).perp() * stroke[SWERVE].signum());
        strike = known.imposed_on(strike, params.cue.miscue_limit);
        // Even a part that is held is nudged to find its slope, and no scene may have a late stroke among moving balls.
        if opening::starts_in_mid_shot(scene) {
            strike.time = 0.0;
        }
        scene.strike = Some(strike);
    }

    /// The time of the last sample that counts, s.
    fn until(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Robust(horizon) => (self.estimate[TIME] + horizon).min(self.track.duration()),
            Objective::Plain => self.track.duration(),
        }
    }

    fn run_length(&self, objective: Objective) -> RunLength {
        /// Another lens can make a sample this much later, s.
        const LONGEST_SHUTTER: f64 = 0.1;
        let lateness = if self.reprojection.is_some() { LONGEST_SHUTTER } else { 0.0 };
        RunLength::Trial { seconds: self.until(objective) + lateness }
    }

    /// The residuals at each point, which starts with a stroke. `vary` puts any more of it into the scene.
    pub fn residuals_of(
        &self,
        points: &[Vec<f64>],
        vary: impl Fn(&[f64], &mut Scene),
        objective: Objective,
        ensemble: &mut Ensemble,
    ) -> Vec<Vec<f64>> {
        let vary = |point: &Vec<f64>, scene: &mut Scene| {
            vary(point, scene);
            self.set_stroke(scene, point);
        };
        ensemble.run_all(
            points,
            |_| self.run_length(objective),
            vary,
            |point, _, run| self.residuals(point, run, self.reprojection.as_ref(), objective),
        )
    }

    /// The residuals of each stroke, under conditions of its own.
    pub fn residuals_under(
        &self,
        trials: &[(&[f64], FitConditions)],
        objective: Objective,
        ensemble: &mut Ensemble,
    ) -> Vec<Vec<f64>> {
        let vary = |(stroke, conditions): &(&[f64], FitConditions), scene: &mut Scene| {
            lay_out(scene, &self.places, conditions);
            self.set_stroke(scene, stroke);
        };
        ensemble.run_all(
            trials,
            |_| self.run_length(objective),
            vary,
            |(stroke, conditions), _, run| self.residuals(stroke, run, conditions.reprojection.as_ref(), objective),
        )
    }

    /// Two numbers for each sample, scaled so that their squares sum to the mean square distance, times any penalty;
    /// then two that break ties.
    fn residuals(
        &self,
        stroke: &[f64],
        run: &Run,
        reprojection: Option<&Reprojection>,
        objective: Objective,
    ) -> Vec<f64> {
        /// Beyond this a residual counts as its size and not its square, m.
        const OUTLIER_DISTANCE: f64 = 0.03;
        // Where the track cannot tell, the cue is level and the swerve is the cue's own. 30° of elevation, or 0.25 of
        // swerve, costs a millimetre.
        const ELEVATION_PRIOR_WEIGHT: f64 = 0.001 / 30.0;
        const SWERVE_PRIOR_WEIGHT: f64 = 0.001 / 0.25;
        let until = self.until(objective);
        let balls = if matches!(objective, Objective::Plain) { &self.sightings } else { &self.thinned };
        let mut residuals = Vec::with_capacity(2 * balls.iter().map(Vec::len).sum::<usize>() + 2);
        for (ball, sightings) in balls.iter().enumerate() {
            let sightings = &sightings[..sightings.partition_point(|sighting| sighting.t <= until)];
            if let Some(reprojection) = reprojection {
                let seen: Vec<Sighting> = sightings.iter().map(|sighting| sighting.reprojected(reprojection)).collect();
                push_offsets(&mut residuals, run, ball, &seen);
            } else {
                push_offsets(&mut residuals, run, ball, sightings);
            }
        }
        if matches!(objective, Objective::Robust(_)) {
            soften_outliers(&mut residuals, OUTLIER_DISTANCE);
        }
        let penalty = if self.prefers_a_level_cue { raised_cue_penalty(stroke[ELEVATION]) } else { 1.0 };
        let scale = (2.0 * penalty / residuals.len().max(1) as f64).sqrt();
        for residual in &mut residuals {
            *residual *= scale;
        }
        residuals.extend([stroke[ELEVATION] * ELEVATION_PRIOR_WEIGHT, stroke[SWERVE] * SWERVE_PRIOR_WEIGHT]);
        residuals
    }

    /// A search for the best stroke near this one.
    fn minimiser(&self, mut stroke: StrokeVector, rounds: usize) -> Minimiser {
        let unknowns = self.unknowns();
        for (value, unknown) in stroke.iter_mut().zip(&unknowns) {
            *value = unknown.bounds.clamp(*value);
        }
        // Outside the miscue limit only the tip's direction would matter, and the search would lose its way back.
        let miscue_limit = self.scene.params.cue.miscue_limit;
        let mut strike = Strike::default();
        strike.place_tip(DVec2::new(stroke[SIDE], stroke[TOP]), miscue_limit);
        [stroke[SIDE], stroke[TOP]] = self.track.known_stroke.imposed_on(strike, miscue_limit).tip().to_array();
        Minimiser::new(stroke.into(), unknowns.into(), rounds)
    }

    /// The best stroke near each of these. `ensemble` is from [`Self::ensemble`].
    pub fn polished(
        &self,
        strokes: impl IntoIterator<Item = StrokeVector>,
        objective: Objective,
        rounds: usize,
        ensemble: &mut Ensemble,
    ) -> Vec<Candidate> {
        let starts: Vec<_> = strokes.into_iter().map(|stroke| (self, stroke)).collect();
        polish(&starts, objective, rounds, ensemble)
    }

    /// The time of a stroke, and every ball's state just after it.
    pub fn just_after(&self, stroke: &StrokeVector) -> (f64, Vec<BallState>) {
        let time = stroke[TIME];
        let mut simulator = Simulator::new();
        let run = simulator.trial(&self.scene_with(stroke), time);
        (time, (0..self.scene.balls.len()).map(|ball| run.final_state(ball).0).collect())
    }

    fn scene_with(&self, stroke: &StrokeVector) -> Scene {
        let mut scene = self.scene.clone();
        self.set_stroke(&mut scene, stroke);
        scene
    }

    pub fn into_fit(self) -> Fit {
        let track =
            self.reprojection.map_or(self.track.clone(), |reprojection| reprojection.of_track(&self.track).into());
        let mut fit = Fit::of(&track, self.scene_with(&self.stroke));
        fit.notes.splice(..0, self.notes);
        fit
    }
}

/// The best stroke near each of several, which may be different shots' under the same conditions. The searches go in
/// step, so that their trials fill the ensemble. That is from any one of the problems.
pub fn polish(
    starts: &[(&StrokeProblem, StrokeVector)],
    objective: Objective,
    rounds: usize,
    ensemble: &mut Ensemble,
) -> Vec<Candidate> {
    let mut searches: Vec<_> = starts.iter().map(|(problem, stroke)| problem.minimiser(*stroke, rounds)).collect();
    let problem_of = |trial: &Trial| starts[trial.search].0;
    let length = |trial: &Trial| problem_of(trial).run_length(objective);
    let vary = |trial: &Trial, scene: &mut Scene| {
        let problem = problem_of(trial);
        if scene.balls != problem.scene.balls {
            scene.clone_from(&problem.scene);
        }
        problem.set_stroke(scene, &trial.point);
    };
    let read = |trial: &Trial, _: &Scene, run: &Run| {
        let problem = problem_of(trial);
        problem.residuals(&trial.point, run, problem.reprojection.as_ref(), objective)
    };
    minimise_in_step(&mut searches, |trials| ensemble.run_all(&trials, length, vary, read));
    let candidate =
        |search: Minimiser| Candidate { stroke: std::array::from_fn(|index| search.point[index]), cost: search.cost };
    searches.into_iter().map(candidate).collect()
}
