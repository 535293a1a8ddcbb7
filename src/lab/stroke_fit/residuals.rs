//! How far a fitted run is from each sample of a moving ball.

use crate::sim::run::{EventKind, Run};
use crate::track::{Track, movement};

#[derive(Clone, Copy, Debug)]
pub struct Residual {
    pub ball: usize,
    /// Since the stroke, s.
    pub time: f64,
    /// How many balls and cushions this ball has met by then, in the run.
    pub contacts: usize,
    /// In metres.
    pub distance: f64,
}

/// By ball, and then by time. The run's balls are the track's, in order.
pub fn of_moving_balls(track: &Track, run: &Run) -> impl Iterator<Item = Residual> {
    let struck = run.events.iter().find(|event| event.kind == EventKind::Strike).map_or(0.0, |event| event.t);
    track.balls.iter().enumerate().flat_map(move |(ball, trail)| {
        let contacts = run.events.iter().filter(|event| event.kind == EventKind::Ball || event.kind.is_rail());
        let times: Vec<f64> = contacts.filter(|event| event.involves(ball)).map(|event| event.t).collect();
        trail.samples[movement::moving(trail)].iter().map(move |sample| Residual {
            ball,
            time: sample.t - struck,
            contacts: times.partition_point(|&t| t <= sample.t),
            distance: sample.position.distance(run.place_at(ball, sample.t)),
        })
    })
}
