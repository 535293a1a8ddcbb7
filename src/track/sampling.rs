//! A simulated run as a track: what a camera would see of it, or its engine would log.

use super::{BallTrack, Sample, Track};
use crate::sim::math::spaced;
use crate::sim::run::Shot;

impl Shot {
    /// The run as a track, with enough samples to measure another run's distance from it.
    pub fn sampled(&self) -> Track {
        const SAMPLES: usize = 60;
        self.sampled_at(self.scene.name.clone(), spaced(0.0, self.run.duration, SAMPLES))
    }

    /// The run as a camera would see it at these times.
    pub fn sampled_at(&self, id: String, times: impl Iterator<Item = f64> + Clone) -> Track {
        let ball_track = |(ball, id): (usize, &str)| {
            let samples = times.clone().map(|t| Sample::new(t, self.run.place_at(ball, t)));
            BallTrack { id: id.into(), samples: samples.collect() }
        };
        Track::new(id, self.scene.ball_ids().enumerate().map(ball_track).collect())
    }

    /// The run as its engine would log it at these times.
    pub fn logged_at(&self, id: String, times: impl Iterator<Item = f64> + Clone) -> Track {
        let mut track = self.sampled_at(id, times);
        for (ball, ball_track) in track.balls.iter_mut().enumerate() {
            for sample in &mut ball_track.samples {
                let (state, _) = self.run.state_at(ball, sample.t);
                *sample = Sample::of_state(sample.t, &state);
            }
        }
        track
    }
}
