//! Everyday shots, and how far an engine's balls are from where they would be on a table.

use glam::DVec2;
use rayon::prelude::*;

use super::engine::DrivenEngine;
use super::launch::Start;
use crate::error::Result;
use crate::formats::protocol::Launch;
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::math::random::Random;
use crate::sim::math::{heading, spaced, stats};
use crate::sim::model::Scene;
use crate::track::Track;

/// Later on, two paths have too little to do with each other for their distance to say more, s.
pub const SECONDS: f64 = 4.0;
/// The paths are compared at this many times.
const SAMPLES: usize = 61;
/// How many shots every reported distance is measured on. No search is shown them.
pub const TEST_SHOTS: usize = 60;

pub struct ReferenceShot {
    pub launch: Launch,
    /// Where the balls go on the table.
    expected: Track,
}

impl ReferenceShot {
    /// The shots that a distance is reported on. They are the same in every audit and tuning.
    pub fn for_testing(table: &Scene) -> Vec<Self> {
        Self::drawn(table, Random::new(0, 0), TEST_SHOTS)
    }

    /// Other shots of the same kind.
    pub fn for_searching(table: &Scene, seed: u64, count: usize) -> Vec<Self> {
        Self::drawn(table, Random::new(seed, 1), count)
    }

    fn drawn(table: &Scene, mut random: Random, count: usize) -> Vec<Self> {
        let launches: Vec<Launch> = (0..count).map(|_| draw(table, &mut random)).collect();
        let with_paths = |launch: Launch| {
            let expected = play(launch.scene.clone()).sampled_at(String::new(), spaced(0.0, SECONDS, SAMPLES));
            Self { launch, expected }
        };
        launches.into_par_iter().map(with_paths).collect()
    }

    /// The RMS distance over both balls and the whole time, m.
    pub fn distance(&self, played: &Track) -> f64 {
        stats::rms(self.expected.balls.iter().zip(&played.balls).flat_map(|(expected, played)| {
            expected.samples.iter().map(|sample| sample.position.distance(played.at(sample.t)))
        }))
    }
}

/// A cue ball that is sent at or past another. Half of them roll, and the rest have draw, stun or follow, and side.
fn draw(table: &Scene, random: &mut Random) -> Launch {
    /// The cue ball's speeds, m/s.
    const SPEEDS: [f64; 2] = [0.5, 2.0];
    /// How far the other ball is ahead of it, and at most to its side, in diameters.
    const AHEAD: [f64; 2] = [4.0, 7.0];
    const ASIDE: f64 = 1.75;
    let room = table.params.room();
    let diameter = 2.0 * table.params.ball.radius;
    let direction = heading(random.between(0.0, 360.0));
    let offset = diameter * DVec2::new(random.between(AHEAD[0], AHEAD[1]), random.between(-ASIDE, ASIDE));
    let offset = direction.rotate(offset).clamp(-room, room);
    let middle = (room - 0.5 * offset.abs()) * DVec2::new(random.between(-0.8, 0.8), random.between(-0.8, 0.8));
    let mut start = Start::rolling(middle - 0.5 * offset, direction * random.between(SPEEDS[0], SPEEDS[1]));
    if random.chance(0.5) {
        start.roll = random.between(-0.5, 1.0);
        start.side = random.between(-0.5, 0.5);
    }
    start.among(&[middle + 0.5 * offset], table, String::new(), SECONDS)
}

/// The median over some shots of the distance, m.
pub fn median_distance(
    engine: &DrivenEngine,
    values: &[f64],
    shots: &[ReferenceShot],
    progress: &Progress,
) -> Result<f64> {
    let distance = |shot: &ReferenceShot| {
        let played = engine.play(values, &shot.launch, progress)?;
        progress.advance(1);
        Ok(shot.distance(&played))
    };
    let distances: Vec<f64> = shots.par_iter().map(distance).collect::<Result<_>>()?;
    Ok(stats::quantile(distances, 0.5).unwrap_or(0.0))
}
