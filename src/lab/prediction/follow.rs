//! Follows a track from its start to its last sample, a step at a time.
//!
//! A window grows by a short step, so that its error is small whenever it is fitted again. One that has grown long
//! starts again from its own middle. One that has lost a ball gives way to a new one, which picks that ball up from its
//! samples.

use super::belief::Belief;
use super::constants::UncertainConstants;
use super::observations::{self, MeasurementNoise};
use super::speed_limit::SpeedLimit;
use super::window::{EndState, FitWindow, TrackContext};
use crate::lab::stroke_fit::problem::StrokeProblem;
use crate::lab::stroke_fit::stroke;
use crate::progress::Progress;
use crate::sim::engine::Simulator;
use crate::sim::model::{BallState, MotionState, Scene};
use crate::track::Track;

/// Nothing earlier than this before the end tells anything more, s.
const MAX_HISTORY: f64 = 12.0;
/// The recent past, by which a window is judged, s.
const RECENT_DURATION: f64 = 0.4;
/// A ball whose recent RMS residual is more standard errors than this is lost.
const LOST_RESIDUAL: f64 = 6.0;
/// The minimiser's rounds at each step and at the end.
const ROUNDS: usize = 3;
const FINAL_ROUNDS: usize = 10;

/// Where a track ends.
pub struct TrackEnd {
    /// The end under the table's own constants.
    pub likeliest: EndState,
    /// The end if the constants may be out too, as far as the track shows or allows.
    pub uncertain: EndState,
    pub noise: MeasurementNoise,
    /// Whether a ball was lost there.
    pub is_lost: bool,
}

/// `scene` has the table and the track's balls.
pub fn to_the_end(track: &Track, scene: &Scene, progress: &Progress) -> TrackEnd {
    let end = track.duration();
    let noise = MeasurementNoise::of(track);
    let observations = track.balls.iter().map(|ball_track| observations::of(ball_track, noise, end)).collect();
    let context = TrackContext {
        scene: scene.clone(),
        observations,
        simulator: Simulator::new(),
        speed_limit: SpeedLimit::of(track),
        constants: None,
    };
    let mut follower = Follower { track, noise, context };
    let mut window = follower.start_with_stroke(scene, progress).unwrap_or_else(|| follower.start_without_stroke());
    while window.end < end && !progress.is_cancelled() {
        let next = window.end + follower.step(&window);
        window.extend(next.min(end), ROUNDS, &mut follower.context);
        window = follower.rescued(&window).or_else(|| follower.shortened(&window)).unwrap_or(window);
    }
    window.extend(window.end, FINAL_ROUNDS, &mut follower.context);
    let is_lost = follower.worst_recent_residual(&window) > LOST_RESIDUAL;
    let context = &mut follower.context;
    let likeliest = window.end_state(context);
    context.constants = Some(UncertainConstants::of(scene));
    window.extend(window.end, FINAL_ROUNDS, context);
    TrackEnd { likeliest, uncertain: window.end_state(context), noise, is_lost }
}

struct Follower<'a> {
    track: &'a Track,
    noise: MeasurementNoise,
    context: TrackContext,
}

impl Follower<'_> {
    /// The seconds in which the fastest ball goes a short way.
    fn step(&mut self, window: &FitWindow) -> f64 {
        /// The travel in one step, short enough to keep a window's error small, m.
        const STEP_DISTANCE: f64 = 0.5;
        // The limits on a step, for very fast balls and for resting ones, s.
        const MIN_STEP: f64 = 0.15;
        const MAX_STEP: f64 = 1.0;
        let states = window.states_at(window.end, &mut self.context);
        let fastest = states.iter().map(|(state, _)| state.velocity.length()).fold(0.0, f64::max);
        (STEP_DISTANCE / fastest).clamp(MIN_STEP, MAX_STEP)
    }

    /// A window that starts with the likeliest stroke, if the track has a recent one.
    fn start_with_stroke(&mut self, table: &Scene, progress: &Progress) -> Option<FitWindow> {
        /// The stroke is fitted to more than this, so it may be taken in one step, s.
        const FIRST_STEP: f64 = 0.5;
        let problem = StrokeProblem::new(self.track, table).ok()?;
        let end = self.track.duration();
        let strike = problem.scene.strike?;
        if strike.speed == 0.0 || strike.time < end - MAX_HISTORY {
            return None;
        }
        let stroke = stroke::fit_opening(&problem, progress);
        let (time, states) = problem.just_after(&stroke);
        let beliefs = states.into_iter().map(|state| Belief::from_stroke(state, self.noise));
        let mut window = FitWindow::new(time.min(end), beliefs.collect());
        window.extend((time + FIRST_STEP).min(end), ROUNDS, &mut self.context);
        Some(window)
    }

    /// A window that starts from the balls' samples alone, for a track with no recent stroke.
    fn start_without_stroke(&self) -> FitWindow {
        let end = self.track.duration();
        let start = self.track.all_samples().map(|sample| sample.t).fold(end, f64::min).max(end - MAX_HISTORY);
        FitWindow::new(start, (0..self.track.balls.len()).map(|ball| self.observed_belief(ball, start, 0.0)).collect())
    }

    fn observed_belief(&self, ball: usize, time: f64, side_spin: f64) -> Belief {
        Belief::from_samples(
            &self.track.balls[ball],
            time,
            side_spin,
            self.noise,
            self.context.scene.params.ball.radius,
        )
    }

    fn worst_recent_residual(&mut self, window: &FitWindow) -> f64 {
        window.rms_residuals_since(window.end - RECENT_DURATION, &mut self.context).into_iter().fold(0.0, f64::max)
    }

    /// A window with a later start, where it takes each ball from the old one unless that is lost.
    fn restarted(&mut self, old: &FitWindow, start: f64, is_lost: impl Fn(usize) -> bool) -> FitWindow {
        let states = old.states_at(start, &mut self.context);
        let belief = |(ball, &(state, motion)): (usize, &(BallState, MotionState))| {
            if is_lost(ball) {
                self.observed_belief(ball, start, state.spin.z)
            } else {
                Belief::carried(state, motion, self.noise)
            }
        };
        let mut window = FitWindow::new(start, states.iter().enumerate().map(belief).collect());
        for share in [0.3, 0.6] {
            window.extend(start + share * (old.end - start), ROUNDS, &mut self.context);
        }
        window.extend(old.end, 2 * ROUNDS, &mut self.context);
        window
    }

    /// A new window, if this one has lost a ball and that follows it far better. The longer of two is preferred.
    fn rescued(&mut self, window: &FitWindow) -> Option<FitWindow> {
        /// A new window's residual must be under this share of `LOST_RESIDUAL` or, on the last try, the old window's.
        const REQUIRED_SHARE: f64 = 0.5;
        let residuals = window.rms_residuals_since(window.end - RECENT_DURATION, &mut self.context);
        let worst = residuals.iter().copied().fold(0.0, f64::max);
        if worst < LOST_RESIDUAL {
            return None;
        }
        [2.0 * RECENT_DURATION, RECENT_DURATION].into_iter().find_map(|length| {
            let fresh =
                self.restarted(window, (window.end - length).max(window.start), |ball| residuals[ball] > LOST_RESIDUAL);
            let is_last_try = length == RECENT_DURATION;
            let good_enough = REQUIRED_SHARE * if is_last_try { worst } else { LOST_RESIDUAL };
            (self.worst_recent_residual(&fresh) < good_enough).then_some(fresh)
        })
    }

    /// The later part of a window that has grown long.
    fn shortened(&mut self, window: &FitWindow) -> Option<FitWindow> {
        // Every unknown costs a run of the whole window, so both its seconds and its unknowns are limited.
        const MAX_WINDOW_DURATION: f64 = 3.0;
        const MAX_UNKNOWNS: usize = 140;
        /// The share of a long window that is dropped from its start.
        const DROPPED_SHARE: f64 = 0.4;
        let length = window.end - window.start;
        let is_long = length > MAX_WINDOW_DURATION || window.unknowns() > MAX_UNKNOWNS;
        is_long.then(|| self.restarted(window, window.start + DROPPED_SHARE * length, |_| false))
    }
}
