//! A prediction, and what it says of each ball.

use std::sync::Arc;

use serde::Serialize;

use crate::formats::Recording;
use crate::sim::math::{brief, stats};
use crate::sim::model::MotionState;
use crate::sim::run::{Run, Shot};

/// The rest of a measured shot: its likeliest run, and a *fan* of others that are all equally likely.
///
/// Time zero is the track's last sample. The balls are the track's, but for any that had left the table by then.
#[derive(Clone, Debug)]
pub struct Prediction {
    pub(super) id: String,
    /// The track's last time, s.
    pub(crate) start: f64,
    /// What the file's clock read at the track's time zero, s.
    pub(super) clock_start: f64,
    /// The ids of the balls that had left the table.
    pub(super) gone: Vec<String>,
    pub(crate) shot: Arc<Shot>,
    pub(crate) fan: Vec<Run>,
    /// Whether the balls' last moments could not be explained, so that neither the run nor the fan is to be trusted.
    pub is_doubtful: bool,
    pub(crate) notes: Vec<String>,
}

/// A [`Prediction`] in figures. It serialises as `cushionlab predict --json` prints each shot.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PredictionSummary {
    /// The track's id.
    pub id: String,
    /// The prediction's time zero, on the clock of the track's file, s.
    pub start: f64,
    /// See [`Prediction::is_doubtful`].
    pub doubtful: bool,
    /// The ids of the balls that had already left the table.
    pub gone: Vec<String>,
    /// The balls that were still on it.
    pub balls: Vec<PredictedBall>,
}

/// One ball's future.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PredictedBall {
    /// The ball's id, as in the track.
    pub id: String,
    /// How the ball ends in the likeliest run.
    pub state: MotionState,
    /// The ball's spread after each second, and last where everything has stopped.
    pub spread: Vec<Spread>,
}

/// Where a ball is likely to be at a time.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The time from the prediction's time zero, s.
    pub t: f64,
    /// The ball's position in the likeliest run, m.
    pub position: [f64; 2],
    /// Half the fan is within this distance of the position, m.
    pub radius_50: f64,
    /// Nine tenths of the fan are within this distance, m.
    pub radius_90: f64,
}

impl Prediction {
    /// What had to be mended in the track.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The likeliest run, with the scene that it starts from.
    pub fn recording(&self) -> Recording {
        let note =
            format!("Predicted from a measured shot. Time zero is its last sample, at {} s.", brief(self.start, 6));
        Recording { note, ..Recording::of(self.shot.clone()) }
    }

    /// The other runs. Their balls are in the order of the recording's.
    pub fn fan(&self) -> &[Run] {
        &self.fan
    }

    /// Where each ball goes, and how sure that is.
    pub fn summary(&self) -> PredictionSummary {
        let Shot { scene, run } = &*self.shot;
        let end = self.duration();
        let times = || (1..).map(f64::from).take_while(|&t| t < end).chain([end]);
        let ball = |(ball, id): (usize, &str)| {
            let spread = |t: f64| Spread {
                t,
                position: run.place_at(ball, t).into(),
                radius_50: self.spread(ball, t, 0.5),
                radius_90: self.spread(ball, t, 0.9),
            };
            PredictedBall { id: id.into(), state: run.final_state(ball).1, spread: times().map(spread).collect() }
        };
        PredictionSummary {
            id: self.id.clone(),
            start: self.clock_start + self.start,
            doubtful: self.is_doubtful,
            gone: self.gone.clone(),
            balls: scene.ball_ids().enumerate().map(ball).collect(),
        }
    }

    /// The distance from the likeliest run within which a `share` of the fan has a ball at a time, m.
    pub(crate) fn spread(&self, ball: usize, time: f64, share: f64) -> f64 {
        let place = self.shot.run.place_at(ball, time);
        stats::quantile(self.fan.iter().map(|run| run.place_at(ball, time).distance(place)), share).unwrap_or(0.0)
    }

    /// The time until nine runs in ten have ended, s. One of the rest may spin on its spot for half a minute.
    pub(crate) fn usual_duration(&self) -> f64 {
        stats::quantile(self.fan.iter().map(Run::duration), 0.9).unwrap_or_default().max(self.shot.run.duration)
    }

    /// The time until every run has ended, s.
    pub(crate) fn duration(&self) -> f64 {
        self.fan.iter().map(Run::duration).fold(self.shot.run.duration, f64::max)
    }
}
