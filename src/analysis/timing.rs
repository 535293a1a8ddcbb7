//! How long the solver takes. Wall time is not a result: it stays out of runs and digests.

use std::time::Instant;

use crate::engine::{Observer, Simulator};
use crate::model::Scene;
use crate::run::Run;

/// The work on one instant, µs.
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
pub fn timed<'a>(simulator: &'a mut Simulator, scene: &Scene) -> (&'a Run, f64) {
    let start = Instant::now();
    let run = simulator.run(scene);
    (run, micros_since(start))
}

/// Solves a scene again with a clock read between detection and resolution, which itself costs some tens of ns.
///
/// A short run is timed twice and the quicker of each lap kept, since one interruption would dwarf all the rest.
pub fn laps(simulator: &mut Simulator, scene: &Scene) -> Vec<Lap> {
    const SHORT: usize = 1000;
    let mut pass = || {
        let mut stopwatch = Stopwatch { laps: Vec::with_capacity(256), detection: 0.0, since: Instant::now() };
        simulator.observe(scene, &mut stopwatch);
        stopwatch.laps
    };
    let mut laps = pass();
    if laps.len() < SHORT {
        for (lap, again) in laps.iter_mut().zip(pass()) {
            (lap.detection, lap.resolution) =
                (lap.detection.min(again.detection), lap.resolution.min(again.resolution));
        }
    }
    laps
}
