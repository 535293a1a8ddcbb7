//! Which frame of a clip shows which moment of a track. The two clocks differ once one has been repaired.

use serde::{Deserialize, Serialize};

/// For each frame of a shot, in order, its time in the clip and its time in the track, s.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameTimes(pub Vec<[f64; 2]>);

impl FrameTimes {
    /// A time on one clock as the other has it, going by the last frame before.
    fn convert(&self, time: f64, from: usize, to: usize) -> f64 {
        let frame = self.0.partition_point(|times| times[from] <= time).saturating_sub(1);
        self.0.get(frame).map_or(time, |times| time + times[to] - times[from])
    }

    /// The time in the clip of a moment of the track. It stops at the shot's last frame.
    pub fn in_the_clip(&self, time: f64) -> f64 {
        self.convert(time, 1, 0).min(self.0.last().map_or(f64::INFINITY, |times| times[0]))
    }

    pub fn in_the_track(&self, time: f64) -> f64 {
        self.convert(time, 0, 1)
    }
}
