//! Recovers the stroke of a measured shot.
//!
//! Work is shared between threads by shot, seeded by shot and summed in order, so any number of threads gives the same
//! result.

pub mod residuals;
mod result;
mod sightings;

pub use result::{Fit, Score};
pub(super) mod mid_shot;
pub(super) mod problem;
pub(super) mod stroke;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::model::{InputRange, Scene};
use crate::track::Track;
use problem::{FitConditions, StrokeProblem};

/// Strokes that the search keeps alive. Time is in proportion to it.
pub const DEFAULT_EFFORT: usize = 24;

/// A shot whose RMS error is above this is searched again, up to [`MAX_SEARCHES`] times in all, m.
const POOR_RMS: f64 = 0.06;
const MAX_SEARCHES: u64 = 3;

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
    const EFFORT: InputRange = InputRange { whole: true, ..InputRange::new([2.0, 4096.0], [8.0, 64.0]) };
    EFFORT.check(plan.effort as f64, "").map_err(|message| Error::invalid("effort", message))?;
    progress.start(tracks.len());
    fit_each(tracks, table, &FitConditions { params: table.params, reprojection: None }, plan.effort, progress)
}

pub(super) fn fit_each(
    tracks: &[Track],
    table: &Scene,
    conditions: &FitConditions,
    effort: usize,
    progress: &Progress,
) -> Result<Vec<Fit>> {
    let problems = tracks.iter().map(|track| StrokeProblem::new(track, table)).collect::<Result<Vec<_>>>()?;
    let fit = |mut problem: StrokeProblem| {
        problem.set_conditions(conditions);
        let is_mid_shot = mid_shot::fit_moving_balls(&mut problem, &stroke::HORIZONS);
        // A poor fit is sometimes only an unlucky search.
        for search in 0..MAX_SEARCHES {
            if stroke::search(&mut problem, effort, search << 32, progress) < POOR_RMS * POOR_RMS {
                break;
            }
        }
        if is_mid_shot {
            mid_shot::fit_moving_balls(&mut problem, &[f64::INFINITY]);
        } else if problem.curves_like_a_masse() {
            stroke::search_for_a_masse(&mut problem, effort, progress);
        }
        progress.advance(1);
        problem.into_fit()
    };
    Ok(problems.into_par_iter().with_max_len(1).map(fit).collect())
}
