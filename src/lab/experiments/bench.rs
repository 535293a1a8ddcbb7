//! The engine's throughput, on the path that every caller takes: the run is kept and audited.

use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::sim::engine::Simulator;
use crate::sim::model::Scene;
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::{self, NoseContact, RailFrame};
use crate::sim::run::EventKind;

/// A round lasts at least this long, so that starting its threads is lost in it.
const MIN_ROUND_TIME: Duration = Duration::from_millis(50);
/// Shots are claimed a few at a time, or the threads would spend a quick shot's time passing the counter about.
const MAX_SHOTS_PER_CLAIM: usize = 16;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct BenchReport {
    pub shots: usize,
    pub threads: usize,
    pub rounds: usize,
    /// Wall time over shots, in the median round.
    pub us_per_shot: f64,
    /// Wall time over shots in the quickest round, which other load on the machine disturbed least.
    pub least_us_per_shot: f64,
    pub events_per_shot: f64,
    /// The time of the cushion law alone, on the impacts of these shots, in the quickest round.
    pub us_per_cushion_impact: Option<f64>,
    pub shots_with_alarms: usize,
}

/// Simulates the scenes in rounds for about `duration`, after one pass that counts events and warms the caches.
pub fn bench(scenes: &[Scene], threads: usize, duration: Duration) -> BenchReport {
    let mut simulator = Simulator::new();
    let start = Instant::now();
    let mut events = 0;
    let mut shots_with_alarms = 0;
    for scene in scenes {
        let run = simulator.run(scene);
        events += run.events().len();
        shots_with_alarms += usize::from(!run.alarms().is_empty());
    }
    let passes = threads * (MIN_ROUND_TIME.as_nanos() / start.elapsed().as_nanos().max(1) + 1) as usize;
    let shots = passes * scenes.len();
    let mut simulators: Vec<_> = (0..threads).map(|_| Simulator::new()).collect();
    let times = rounds(duration, shots, || {
        let next = AtomicUsize::new(0);
        let claim = (passes / threads).min(MAX_SHOTS_PER_CLAIM);
        std::thread::scope(|scope| {
            for simulator in &mut simulators {
                scope.spawn(|| {
                    let claims = std::iter::repeat_with(|| next.fetch_add(claim, Relaxed));
                    for shot in claims.flat_map(|first| first..first + claim).take_while(|&shot| shot < shots) {
                        black_box(simulator.run(&scenes[shot % scenes.len()]));
                    }
                });
            }
        });
    });
    BenchReport {
        shots: scenes.len(),
        threads,
        rounds: times.len(),
        us_per_shot: times[times.len() / 2],
        least_us_per_shot: times[0],
        events_per_shot: events as f64 / scenes.len() as f64,
        us_per_cushion_impact: time_cushion_impacts(scenes, &mut simulator, duration / 20),
        shots_with_alarms,
    }
}

/// Repeats `round` for `duration`, and at least once. Returns each round's µs for one of its `units`, in rising order.
fn rounds(duration: Duration, units: usize, mut round: impl FnMut()) -> Vec<f64> {
    let start = Instant::now();
    let mut times = Vec::new();
    while times.is_empty() || start.elapsed() < duration {
        let lap = Instant::now();
        round();
        times.push(lap.elapsed().as_secs_f64() * 1e6 / units as f64);
    }
    times.sort_by(f64::total_cmp);
    times
}

/// The mean cost of the impacts that balls on the cloth make on cushions, µs; `None` if there are none.
fn time_cushion_impacts(scenes: &[Scene], simulator: &mut Simulator, duration: Duration) -> Option<f64> {
    /// Enough for a fair mean, and few enough to stay in the cache.
    const MAX_IMPACTS: usize = 5000;
    let mut impacts: Vec<(&Scene, Twist, NoseContact)> = Vec::new();
    for scene in scenes {
        if impacts.len() >= MAX_IMPACTS {
            break;
        }
        let run = simulator.run(scene);
        for event in run.events().iter().filter(|event| event.kind() == EventKind::Cushion) {
            let ball = usize::from(event.ball);
            let body = &run.bodies[ball];
            let before = run.across(event, ball).before;
            let twist = RailFrame::facing(event.normal.truncate().normalize_or_zero()).enter(&before, body.radius);
            if before.is_on_cloth(body.radius) && twist.velocity.y > 0.0 {
                impacts.push((scene, twist, NoseContact::on_cloth(body)));
            }
        }
    }
    let resolve_all = || {
        for (scene, twist, contact) in &impacts {
            black_box(cushion::impact(&scene.params.cushion, twist, contact));
        }
    };
    (!impacts.is_empty()).then(|| rounds(duration, impacts.len(), resolve_all)[0])
}
