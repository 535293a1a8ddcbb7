//! How long the solver takes. Wall time is not a result: it stays out of runs and digests.

use std::time::Instant;

use crate::progress::{Cancelled, Progress};
use crate::sim::engine::{Observer, RunLength, Simulator, play};
use crate::sim::model::Scene;
use crate::sim::run::{Run, Shot};

/// The wall time spent on one simulated instant, µs.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    /// Simulated time, s.
    pub t: f64,
    pub detection: f64,
    pub resolution: f64,
    /// Events recorded so far.
    pub events: usize,
}

struct Stopwatch {
    since: Instant,
    detection: f64,
    laps: Vec<Lap>,
}

fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}

impl Observer for Stopwatch {
    fn detected(&mut self) {
        self.detection += micros_since(self.since);
        self.since = Instant::now();
    }

    fn resolved(&mut self, t: f64, events: usize) {
        let resolution = micros_since(self.since);
        self.laps.push(Lap { t, detection: std::mem::take(&mut self.detection), resolution, events });
        self.since = Instant::now();
    }
}

/// A run, and the microseconds that it took with no stopwatch inside it.
pub fn timed_play(scene: Scene) -> (Shot, f64) {
    let start = Instant::now();
    let shot = play(scene);
    (shot, micros_since(start))
}

/// Solves a scene with a clock read between detection and resolution, which itself costs some tens of ns. Returns the
/// run, its laps and the whole time, µs.
///
/// A quick run is timed twice and the quicker of each lap kept, since one interruption would dwarf all the rest.
pub fn laps<'a>(
    simulator: &'a mut Simulator,
    scene: &Scene,
    progress: &Progress,
) -> Result<(&'a Run, Vec<Lap>, f64), Cancelled> {
    /// A run that takes less than this counts as quick, µs.
    const MAX_RETIMED_MICROS: f64 = 150.0;
    let stopwatch = || Stopwatch { laps: Vec::with_capacity(256), detection: 0.0, since: Instant::now() };
    let mut first = stopwatch();
    let start = first.since;
    simulator.solve(scene, RunLength::Whole, progress.token(), &mut first)?;
    let mut whole = micros_since(start);
    if whole < MAX_RETIMED_MICROS {
        let mut second = stopwatch();
        let start = second.since;
        simulator.solve(scene, RunLength::Whole, progress.token(), &mut second)?;
        whole = whole.min(micros_since(start));
        for (lap, again) in first.laps.iter_mut().zip(second.laps) {
            lap.detection = lap.detection.min(again.detection);
            lap.resolution = lap.resolution.min(again.resolution);
        }
    }
    Ok((simulator.last_run(), first.laps, whole))
}
