//! Recovers the stroke of a measured shot.
//!
//! Work is shared between threads by shot, seeded by shot and summed in order, so any number of threads gives the same
//! result.

pub mod residuals;

pub(super) mod problem;
pub(super) mod stroke;

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::formats::Recording;
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::math::{brief, stats};
use crate::sim::model::{Range, Scene};
use crate::sim::run::Shot;
use crate::text::counted;
use crate::track::{Track, contacts};
use problem::{Conditions, Problem};

/// Strokes that the search keeps alive. Time is in proportion to it.
pub const DEFAULT_EFFORT: usize = 24;

/// A shot whose RMS error is above this, m, is searched again, up to so many times in all.
const POOR: f64 = 0.06;
const SEARCHES: u64 = 3;

/// The simulated shot that follows a track most closely: one run from the strike, never corrected on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The distance from the track, time-aligned, over every sample of every ball, m.
    pub rms: f64,
    /// The same over only the samples in which a ball is moving, m. Resting balls flatter the other.
    pub moving_rms: f64,
    /// How its contacts differ from the track's, if they do.
    pub flag: Option<String>,
    pub(crate) track: Arc<Track>,
    pub(crate) shot: Arc<Shot>,
}

/// How to go about [`fit`]. Start from the default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FitPlan {
    /// How many strokes the search keeps alive, from 2 to 4,096. Time is in proportion.
    pub effort: usize,
}

impl Default for FitPlan {
    fn default() -> Self {
        Self { effort: DEFAULT_EFFORT }
    }
}

impl Fit {
    /// The scene, with the stroke that was found, and its run.
    pub fn recording(&self) -> Recording {
        let note = format!("Fitted to a measured shot, to {} cm RMS.", brief(100.0 * self.rms, 3));
        Recording { note, ..Recording::of(self.shot.clone()) }
    }

    pub(crate) fn of(track: &Arc<Track>, scene: Scene) -> Self {
        let shot = Arc::new(play(scene));
        Self {
            rms: crate::lab::measure::distance::rms_distance(track, &shot.run),
            moving_rms: stats::rms(residuals::of_moving_balls(track, &shot.run).map(|residual| residual.distance)),
            flag: contacts::difference(track, &shot),
            track: track.clone(),
            shot,
        }
    }
}

/// The median and 90th percentile of some fits' errors, m.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many fits there are.
    pub shots: usize,
    /// Half are better than this.
    pub median: f64,
    /// Nine in ten are better than this.
    pub ninetieth: f64,
    /// The median of the errors of moving balls.
    pub moving_median: f64,
    /// Their 90th percentile.
    pub moving_ninetieth: f64,
}

impl Score {
    /// Zero throughout if there are no fits.
    pub fn of<'a>(fits: impl IntoIterator<Item = &'a Fit>) -> Self {
        let fits: Vec<&Fit> = fits.into_iter().collect();
        let overall = |share| stats::quantile(fits.iter().map(|fit| fit.rms), share).unwrap_or(0.0);
        let moving = |share| stats::quantile(fits.iter().map(|fit| fit.moving_rms), share).unwrap_or(0.0);
        Self {
            shots: fits.len(),
            median: overall(0.5),
            ninetieth: overall(0.9),
            moving_median: moving(0.5),
            moving_ninetieth: moving(0.9),
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "median {:.2} cm, 90th percentile {:.2} cm, over {} (moving balls: {:.2} and {:.2} cm)",
            100.0 * self.median,
            100.0 * self.ninetieth,
            counted(self.shots, "shot"),
            100.0 * self.moving_median,
            100.0 * self.moving_ninetieth,
        )
    }
}

/// Finds each track's stroke under `table`'s constants, on all cores. Once cancelled, each keeps the best that it has.
///
/// ```
/// use cushionlab::{FitPlan, Preset, Progress, Reading, Scene, fit, read_tracks};
///
/// let tracks = read_tracks("synthetic-tracks", &Reading::new().shot("synthetic-1"))?.tracks;
/// let table = Scene::new(Preset::open("carom")?);
/// let progress = Progress::new();
/// let fits = fit(&tracks, &table, &FitPlan::default(), &progress)?;
/// assert_eq!(progress.share(), 1.0);
/// assert!(fits[0].recording().scene().get("strike.speed").is_some());
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Errors
/// If the effort is out of range, or a track's balls do not fit the table.
pub fn fit(tracks: &[Track], table: &Scene, plan: &FitPlan, progress: &Progress) -> Result<Vec<Fit>> {
    const EFFORT: Range = Range { whole: true, ..Range::new([2.0, 4096.0], [8.0, 64.0]) };
    EFFORT.check(plan.effort as f64, "").map_err(|message| Error::invalid("effort", message))?;
    progress.expect(tracks.len());
    fit_each(tracks, table, &Conditions { params: table.params, rereading: None }, plan.effort, progress)
}

pub(super) fn fit_each(
    tracks: &[Track],
    table: &Scene,
    conditions: &Conditions,
    effort: usize,
    progress: &Progress,
) -> Result<Vec<Fit>> {
    let problems = tracks.iter().map(|track| Problem::new(track, table)).collect::<Result<Vec<_>>>()?;
    let fit = |mut problem: Problem| {
        problem.set_conditions(conditions);
        // A poor fit is sometimes only an unlucky search.
        for search in 0..SEARCHES {
            if stroke::search(&mut problem, effort, search << 32, progress) < POOR * POOR {
                break;
            }
        }
        progress.advance(1);
        problem.into_fit()
    };
    Ok(problems.into_par_iter().with_max_len(1).map(fit).collect())
}
