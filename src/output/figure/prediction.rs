//! A prediction's spread, and how far it was from what happened.

use super::palette;
use super::plot::{Figure, Series, Style};
use crate::lab::prediction::Prediction;
use crate::sim::math::spaced;
use crate::track::Track;

/// For each ball that may move: the radius that holds nine in ten of the fan, and its errors wherever `whole` goes on.
pub fn spread_figure(prediction: &Prediction, whole: &Track) -> Figure {
    const POINTS: usize = 60;
    /// A ball whose fan never gets wider than this is at rest, cm.
    const MAX_RESTING_SPREAD: f64 = 1.0;
    let shot = &prediction.shot;
    let mut series = Vec::new();
    for (ball_track, ink) in whole.balls.iter().zip(palette::of_balls(whole.ball_ids())) {
        let Ok(ball) = shot.scene.ball_index(&ball_track.id) else { continue };
        let times = spaced(0.0, prediction.usual_duration(), POINTS);
        let spread = Series::new(
            format!("{}, 90 %", ball_track.id),
            ink,
            Style::Line,
            times.map(|t| [t, 100.0 * prediction.spread(ball, t, 0.9)]),
        );
        let later = ball_track.samples.iter().filter(|sample| sample.t > prediction.start).map(|sample| {
            let t = sample.t - prediction.start;
            [t, 100.0 * sample.position.distance(shot.run.place_at(ball, t))]
        });
        let errors = Series::new(format!("{}, measured", ball_track.id), ink, Style::Dots, later).thinned(POINTS);
        if spread.points.iter().chain(&errors.points).any(|[_, distance]| *distance > MAX_RESTING_SPREAD) {
            series.push(spread);
            series.extend((!errors.points.is_empty()).then_some(errors));
        }
    }
    Figure::new("Distance from the prediction", "after the last sample shown, s", "cm", series)
}
