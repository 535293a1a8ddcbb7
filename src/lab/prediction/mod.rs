//! From the start of a measured shot, the rest of it.
//!
//! No one stroke explains seconds of a real shot, so the track is followed with process noise allowed at each contact.
//! That gives the balls' state at its end, spin included, and its error. The prediction is an ordinary run from that
//! state. The `fan` is many more, which differ as far as the track, the table's constants and the laws are unsure.

mod belief;
mod constants;
mod fan;
mod follow;
mod observations;
mod process_noise;
mod result;
mod speed_limit;
#[cfg(test)]
mod tests;
mod window;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::model::{Ball, PocketOpening, Scene, Solver};
use crate::track::opening::resolve_small_overlaps;
use crate::track::repair::Repaired;
use crate::track::{BallTrack, Sample, Track};
pub use result::{PredictedBall, Prediction, PredictionSummary, Spread};

/// The most balls that a track may have.
const MAX_BALLS: usize = 32;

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
    let Repaired { track, notes } = Repaired::of(track.centred_on(&table.params), &table.params);
    let track = &track;
    let mut scene = Scene {
        name: format!("Shot {}, predicted", track.id),
        params: table.params,
        ..Scene::new((*table.preset).clone())
    };
    scene.params.solver = Solver::Event;
    scene.balls = track.balls.iter().map(|ball_track| Ball::resting(&ball_track.id, ball_track.start())).collect();
    let end = follow::to_the_end(track, &scene, progress);
    let end_state = &end.likeliest;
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
    let fan = fan::of(&scene, &in_play, &end);
    Ok(Prediction {
        id: track.id.clone(),
        start: track.duration(),
        clock_start: track.clock_start,
        gone: track.ball_ids().filter(|id| scene.ball_index(id).is_err()).map(String::from).collect(),
        shot: play(scene).into(),
        fan,
        is_doubtful: end.is_lost,
        notes,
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
