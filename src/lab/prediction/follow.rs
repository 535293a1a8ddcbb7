//! Follows a track from its start to its last sample, a step at a time.
//!
//! A window grows by a short step, so that its error is small whenever it is fitted again. One that has grown long
//! starts again from its own middle. One that has lost a ball gives way to a new one, which picks that ball up from its
//! samples.

use super::belief::Belief;
use super::plausible::SpeedLimit;
use super::sightings::{self, Noise};
use super::window::{Ending, Setting, Window};
use crate::lab::stroke_fit::problem::Problem;
use crate::lab::stroke_fit::stroke;
use crate::progress::Progress;
use crate::sim::engine::Simulator;
use crate::sim::model::{BallState, MotionState, Scene};
use crate::track::Track;

/// Nothing earlier than this before the end tells anything more, s.
const MEMORY: f64 = 12.0;
/// The recent past, by which a window is judged, s.
const RECENT: f64 = 0.4;
/// A ball that has recently been missed by more standard errors than this is lost.
const LOST: f64 = 6.0;
/// Of the minimiser, at each step and at the end.
const ROUNDS: usize = 3;
const FINAL_ROUNDS: usize = 10;

/// Where a track ends, and whether a ball was lost there. `scene` has the table and the track's balls.
pub fn to_the_end(track: &Track, scene: &Scene, progress: &Progress) -> (Ending, bool) {
    let end = track.duration();
    let noise = Noise::of(track);
    let sightings = track.balls.iter().map(|trail| sightings::of(trail, noise, end)).collect();
    let setting =
        Setting { scene: scene.clone(), sightings, simulator: Simulator::new(), speed_limit: SpeedLimit::of(track) };
    let mut follower = Follower { track, noise, setting };
    let mut window = follower.struck(scene, progress).unwrap_or_else(|| follower.unstruck());
    while window.end < end && !progress.is_cancelled() {
        let next = window.end + follower.step(&window);
        window.extend(next.min(end), ROUNDS, &mut follower.setting);
        window = follower.rescued(&window).or_else(|| follower.shortened(&window)).unwrap_or(window);
    }
    window.extend(window.end, FINAL_ROUNDS, &mut follower.setting);
    let is_lost = follower.worst_recent_miss(&window) > LOST;
    (window.ending(&mut follower.setting), is_lost)
}

struct Follower<'a> {
    track: &'a Track,
    noise: Noise,
    setting: Setting,
}

impl Follower<'_> {
    /// The seconds in which the fastest ball goes a short way.
    fn step(&mut self, window: &Window) -> f64 {
        const SHORT_WAY: f64 = 0.5;
        let states = window.states_at(window.end, &mut self.setting);
        let fastest = states.iter().map(|(state, _)| state.velocity.length()).fold(0.0, f64::max);
        (SHORT_WAY / fastest).clamp(0.15, 1.0)
    }

    /// A window that starts with the likeliest stroke, if the track has a recent one.
    fn struck(&mut self, table: &Scene, progress: &Progress) -> Option<Window> {
        /// The stroke is fitted to more than this, so it may be taken in one step, s.
        const FIRST_STEP: f64 = 0.5;
        let problem = Problem::new(self.track, table).ok()?;
        let end = self.track.duration();
        let strike = problem.scene.strike?;
        if strike.speed == 0.0 || strike.time < end - MEMORY {
            return None;
        }
        let stroke = stroke::of_the_opening(&problem, progress);
        let (time, states) = problem.just_after(&stroke);
        let beliefs = states.into_iter().map(|state| Belief::struck(state, self.noise));
        let mut window = Window::new(time.min(end), beliefs.collect());
        window.extend((time + FIRST_STEP).min(end), ROUNDS, &mut self.setting);
        Some(window)
    }

    fn unstruck(&self) -> Window {
        let end = self.track.duration();
        let start = self.track.all_samples().map(|sample| sample.t).fold(end, f64::min).max(end - MEMORY);
        Window::new(start, (0..self.track.balls.len()).map(|ball| self.seen(ball, start, 0.0)).collect())
    }

    fn seen(&self, ball: usize, time: f64, side_spin: f64) -> Belief {
        Belief::seen(&self.track.balls[ball], time, side_spin, self.noise, self.setting.scene.params.ball.radius)
    }

    fn worst_recent_miss(&mut self, window: &Window) -> f64 {
        window.misses_since(window.end - RECENT, &mut self.setting).into_iter().fold(0.0, f64::max)
    }

    /// A window with a later start, where it takes each ball from the old one unless that is lost.
    fn restarted(&mut self, old: &Window, start: f64, is_lost: impl Fn(usize) -> bool) -> Window {
        let states = old.states_at(start, &mut self.setting);
        let belief = |(ball, &(state, doing)): (usize, &(BallState, MotionState))| {
            if is_lost(ball) { self.seen(ball, start, state.spin.z) } else { Belief::carried(state, doing, self.noise) }
        };
        let mut window = Window::new(start, states.iter().enumerate().map(belief).collect());
        for share in [0.3, 0.6] {
            window.extend(start + share * (old.end - start), ROUNDS, &mut self.setting);
        }
        window.extend(old.end, 2 * ROUNDS, &mut self.setting);
        window
    }

    /// A new window, if this one has lost a ball and that follows it far better. The longer of two is preferred.
    fn rescued(&mut self, window: &Window) -> Option<Window> {
        let misses = window.misses_since(window.end - RECENT, &mut self.setting);
        let worst = misses.iter().copied().fold(0.0, f64::max);
        if worst < LOST {
            return None;
        }
        [2.0 * RECENT, RECENT].into_iter().find_map(|length| {
            let fresh = self.restarted(window, (window.end - length).max(window.start), |ball| misses[ball] > LOST);
            let is_the_last_hope = length == RECENT;
            let good_enough = if is_the_last_hope { 0.5 * worst } else { 0.5 * LOST };
            (self.worst_recent_miss(&fresh) < good_enough).then_some(fresh)
        })
    }

    /// The later part of a window that has grown long.
    fn shortened(&mut self, window: &Window) -> Option<Window> {
        const LONGEST: f64 = 3.0;
        const MOST_UNKNOWNS: usize = 140;
        let length = window.end - window.start;
        let is_long = length > LONGEST || window.unknowns() > MOST_UNKNOWNS;
        is_long.then(|| self.restarted(window, window.start + 0.4 * length, |_| false))
    }
}
