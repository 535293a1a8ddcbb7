//! From the start of a measured shot, the rest of it.
//!
//! No one stroke explains seconds of a real shot, so the track is followed with process noise allowed at each contact.
//! That gives the balls' state at its end, spin included, and its error. The prediction is an ordinary run from that
//! state. The fan is many more, each from within that error, and with process noise of its own.

mod belief;
mod follow;
mod observations;
mod process_noise;
mod result;
mod speed_limit;
#[cfg(test)]
mod tests;
mod window;

use nalgebra::DVector;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::engine::{Simulator, play};
use crate::sim::math::random::Random;
use crate::sim::model::{Ball, MAX_DURATION, PocketOpening, Scene, Solver};
use crate::sim::run::Run;
use crate::track::opening::resolve_small_overlaps;
use crate::track::{BallTrack, Sample, Track};
use belief::{COORDINATES, shifted};
use process_noise::{ProcessNoise, heavy_tail};
pub use result::{PredictedBall, Prediction, PredictionSummary, Spread};
use window::EndState;

/// The most balls that a track may have.
const MAX_BALLS: usize = 32;
const FAN_SIZE: usize = 200;

/// Predicts on all cores, and keeps only what `keep` makes of each prediction and its shot's index, since a fan is
/// large. Each shot that was unfinished when the work was cancelled has that as its error.
pub fn predict_each<T: Send>(
    tracks: &[Track],
    table: &Scene,
    progress: &Progress,
    keep: impl Fn(usize, Prediction) -> T + Sync,
) -> Vec<Result<T>> {
    progress.start(tracks.len());
    let attempt = |(shot, track): (usize, &Track)| {
        let found = predict(track, table, progress);
        progress.advance(1);
        found.map(|prediction| keep(shot, prediction))
    };
    tracks.par_iter().enumerate().with_max_len(1).map(attempt).collect()
}

/// Predicts the rest of a shot from a track of its start, under `table`'s constants.
///
/// ```
/// use cushionlab::{Preset, Progress, Reading, Scene, predict, read_tracks};
///
/// let rows = (0..30).map(|frame| format!("{},white,{},0.1\n", 0.02 * frame as f64, 0.008 * frame as f64 - 1.0));
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("clip.csv");
/// std::fs::write(&path, format!("t,ball,x,y\n{}", rows.collect::<String>()))?;
/// let track = &read_tracks(&path, &Reading::new().units("m")?)?.tracks[0];
///
/// let summary = predict(track, &Scene::new(Preset::open("carom")?), &Progress::new())?.summary();
/// let end = summary.balls[0].spread.last().unwrap();
/// assert!(end.position[0] > -0.7 && end.radius_90 > end.radius_50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the track has over 32 balls, its end does not fit the table, or the work is cancelled.
pub fn predict(track: &Track, table: &Scene, progress: &Progress) -> Result<Prediction> {
    if track.balls.len() > MAX_BALLS {
        let message =
            format!("has {} balls, over the limit of {MAX_BALLS} for a prediction; leave some out", track.balls.len());
        return Err(Error::limit(message).at(track.label()));
    }
    let track = &track.centred_on(&table.params);
    let mut scene = Scene {
        name: format!("Shot {}, predicted", track.id),
        params: table.params,
        ..Scene::new((*table.preset).clone())
    };
    scene.params.solver = Solver::Event;
    scene.balls = track.balls.iter().map(|ball_track| Ball::resting(&ball_track.id, ball_track.start())).collect();
    let (end_state, is_doubtful) = follow::to_the_end(track, &scene, progress);
    progress.check()?;

    let radius = scene.params.ball.radius;
    let is_in_play =
        |&ball: &usize| end_state.balls[ball].1.in_play() && !vanishes_into_a_pocket(&track.balls[ball], track, &scene);
    let in_play: Vec<usize> = (0..track.balls.len()).filter(is_in_play).collect();
    scene.balls =
        in_play.iter().map(|&ball| Ball::from_state(&track.balls[ball].id, &end_state.balls[ball].0, radius)).collect();
    resolve_small_overlaps(&mut scene);
    scene.validate().map_err(|error| {
        Error::invalid(
            track.label(),
            format!("its end does not fit the table; mend its track or choose its preset ({error})"),
        )
    })?;
    let fan = fan(&scene, &in_play, &end_state);
    Ok(Prediction {
        id: track.id.clone(),
        start: track.duration(),
        clock_start: track.clock_start,
        gone: track.ball_ids().filter(|id| scene.ball_index(id).is_err()).map(String::from).collect(),
        shot: play(scene).into(),
        fan,
        is_doubtful,
    })
}

/// Whether a ball was last seen running into a pocket's mouth, and the track goes on without it.
fn vanishes_into_a_pocket(ball_track: &BallTrack, track: &Track, table: &Scene) -> bool {
    /// A ball that rattles out is seen again sooner than this, s.
    const MIN_UNSEEN_TIME: f64 = 0.25;
    /// A slower ball may have stopped in the jaws, where a tracker that writes only what moves says no more, m/s.
    const MIN_ENTRY_SPEED: f64 = 0.3;
    let last = ball_track.samples.len() - 1;
    let Sample { t, position, .. } = ball_track.samples[last];
    let velocity = observations::velocity_at(&ball_track.samples, last);
    let is_at_a_mouth = |pocket: &PocketOpening| pocket.gate.centre.distance(position) < 0.5 * pocket.width;
    track.duration() - t > MIN_UNSEEN_TIME
        && velocity.dot(position.normalize_or_zero()) > MIN_ENTRY_SPEED
        && table.boundary().pockets.iter().any(is_at_a_mouth)
}

/// `in_play` has the index in `end_state` of each of the scene's balls.
fn fan(scene: &Scene, in_play: &[usize], end_state: &EndState) -> Vec<Run> {
    /// How much rolling friction differs from one path to another, as a share of it.
    const ROLL_FRICTION_SIGMA: f64 = 0.03;
    let radius = scene.params.ball.radius;
    let mut simulator = Simulator::new();
    let mut member = scene.clone();
    let run = |index: usize| {
        let mut random = Random::new(0, index as u64);
        let size = heavy_tail(&mut random);
        let errors =
            &end_state.error_factor * DVector::from_fn(end_state.error_factor.ncols(), |_, _| size * random.normal());
        // An error that would put a ball beyond a cushion or in a pocket is lessened until the layout can exist.
        for share in [1.0, 0.5, 0.25, 0.1, 0.0] {
            for (ball, &tracked) in member.balls.iter_mut().zip(in_play) {
                let change = std::array::from_fn(|coordinate| share * errors[COORDINATES * tracked + coordinate]);
                ball.set_state(&shifted(&end_state.balls[tracked].0, change, radius), radius);
            }
            resolve_small_overlaps(&mut member);
            if member.validate().is_ok() {
                break;
            }
        }
        member.params.cloth.roll_friction =
            scene.params.cloth.roll_friction * (1.0 + ROLL_FRICTION_SIGMA * random.normal());
        simulator.disturbed(&member, MAX_DURATION, &mut ProcessNoise { source: random, radius }).clone()
    };
    (0..FAN_SIZE).map(run).collect()
}
