//! A fitted shot, and how well some shots were fitted.

use std::sync::Arc;

use super::residuals;
use crate::formats::Recording;
use crate::lab::measure::distance::rms_distance;
use crate::sim::engine::play;
use crate::sim::math::{brief, stats};
use crate::sim::model::Scene;
use crate::sim::run::{PHYSICS_VERSION, Shot};
use crate::text::counted;
use crate::track::{Track, clock, contacts};

/// The simulated shot that follows a track most closely: one run from the strike, never corrected on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The distance from the track, time-aligned, over every sample of every ball, m.
    pub rms: f64,
    /// The RMS distance over only the samples in which a ball is moving, m. Resting balls flatter `rms`.
    pub moving_rms: f64,
    /// How its contacts differ from the track's, if they do.
    pub flag: Option<String>,
    /// What had to be mended in the track, and what is wrong with it that could not be.
    pub notes: Vec<String>,
    pub(crate) has_a_bad_clock: bool,
    pub(crate) track: Arc<Track>,
    pub(crate) shot: Arc<Shot>,
}

impl Fit {
    /// The scene, with the stroke that was found, and its run.
    pub fn recording(&self) -> Recording {
        Recording { note: note(self.rms), ..Recording::of(self.shot.clone()) }
    }

    /// Whether a recording is a fit of this very track under older physics, with its note and results as they were made.
    ///
    /// Such a fit may be older than the manifests of output folders, so its contents have to speak for it.
    pub(crate) fn is_outdated_fit_of(track: &Track, recording: &Recording) -> bool {
        let scene = recording.scene();
        let has_additions = !scene.targets.is_empty() || !scene.note.is_empty();
        recording.physics < PHYSICS_VERSION
            && recording.is_intact()
            && !has_additions
            && recording.note == note(rms_distance(track, recording.run()))
    }

    pub(crate) fn of(track: &Arc<Track>, scene: Scene) -> Self {
        let shot = Arc::new(play(scene));
        let clock_fault = clock::fault(track, shot.scene.params.ball.radius);
        Self {
            has_a_bad_clock: clock_fault.is_some(),
            notes: clock_fault.into_iter().collect(),
            rms: rms_distance(track, &shot.run),
            moving_rms: stats::rms(residuals::of_moving_balls(track, &shot.run).map(|residual| residual.distance)),
            flag: contacts::difference(track, &shot),
            track: track.clone(),
            shot,
        }
    }
}

/// What a fit's recording says of itself. Older fits are recognised by these exact words.
fn note(rms: f64) -> String {
    format!("Fitted to a measured shot, to {} cm RMS.", brief(100.0 * rms, 3))
}

/// The median and 90th percentile of some fits' errors, m.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many fits there are.
    pub shots: usize,
    /// Half the fits are better than this.
    pub median: f64,
    /// Nine fits in ten are better than this.
    pub ninetieth: f64,
    /// The median of the errors of moving balls.
    pub moving_median: f64,
    /// The 90th percentile of the errors of moving balls.
    pub moving_ninetieth: f64,
}

impl Score {
    /// Scores some fits. Every figure is zero if there are no fits.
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
