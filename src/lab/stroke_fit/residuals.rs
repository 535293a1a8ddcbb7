//! How far a fitted run is from each sample of a moving ball.

use crate::sim::run::{EventKind, Run};
use crate::track::{Track, movement};

#[derive(Clone, Copy, Debug)]
pub struct Residual {
    pub ball: usize,
    /// The time since the stroke, s.
    pub time: f64,
    /// How many balls and cushions this ball has met by then, in the run.
    pub contacts: usize,
    /// The distance from the sample to the run's ball, m.
    pub distance: f64,
}

/// The factor that turns a residual's square into the soft L1 loss, a smoothed Huber's. Beyond `scale` a residual
/// counts as its size and not its square, so an outlier drags less, but a ball is still pulled back from any distance.
#[inline]
pub fn soft_l1_weight(squared_residual: f64, scale: f64) -> f64 {
    (1.0 + squared_residual * (scale * scale).recip()).sqrt().sqrt().recip()
}

/// The residuals in order of ball, and then of time. The run's balls are the track's, in order.
pub fn of_moving_balls(track: &Track, run: &Run) -> impl Iterator<Item = Residual> {
    let struck = run.events.iter().find(|event| event.kind == EventKind::Strike).map_or(0.0, |event| event.t);
    track.balls.iter().enumerate().flat_map(move |(ball, ball_track)| {
        let contacts = run.events.iter().filter(|event| event.kind == EventKind::Ball || event.kind.is_rail());
        let times: Vec<f64> = contacts.filter(|event| event.involves(ball)).map(|event| event.t).collect();
        ball_track.samples[movement::moving(ball_track)].iter().map(move |sample| Residual {
            ball,
            time: sample.t - struck,
            contacts: times.partition_point(|&t| t <= sample.t),
            distance: sample.position.distance(run.place_at(ball, sample.t)),
        })
    })
}
