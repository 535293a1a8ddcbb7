//! Random shots in bulk, to find the rare one that breaks an invariant.

use glam::DVec2;
use rayon::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::sim::engine::Simulator;
use crate::sim::math::random::Random;
use crate::sim::math::{degrees_of, heading, pow};
use crate::sim::model::{Ball, CushionModel, Rack, RackShape, Scene, Strike};
use crate::sim::run::{Alarm, Run};

/// The failures that are kept. A broken engine fails on most shots, and the first few say all that there is to say.
const MAX_FAILURES_KEPT: usize = 20;
/// Shots between reports of progress.
const BATCH: u64 = 4096;
/// Tries at a free place for one ball, after which it is left out.
const MAX_PLACEMENT_TRIES: usize = 20;
/// The overlap that rounding may leave between two frozen balls, m.
const FROZEN_OVERLAP: f64 = 1e-12;

/// A shot that raised an alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SoakFailure {
    pub shot: u64,
    pub alarms: Vec<Alarm>,
}

/// What a soak found. It is the same on any number of threads.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SoakReport {
    pub shots: u64,
    pub events: u64,
    /// The most events in any one shot.
    pub most_events: usize,
    pub most_segments: usize,
    /// The wrapping sum of the runs' digests.
    #[serde(skip)]
    pub digest: u64,
    pub failed: u64,
    /// The first few shots that failed.
    pub failures: Vec<SoakFailure>,
}

impl SoakReport {
    fn of(shot: u64, run: &Run) -> Self {
        let failure = (!run.alarms().is_empty()).then(|| SoakFailure { shot, alarms: run.alarms().to_vec() });
        Self {
            shots: 1,
            events: run.events().len() as u64,
            most_events: run.events().len(),
            most_segments: run.segments().len(),
            digest: run.digest().into(),
            failed: failure.is_some().into(),
            failures: failure.into_iter().collect(),
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.failures.extend(later.failures);
        self.failures.truncate(MAX_FAILURES_KEPT);
        Self {
            shots: self.shots + later.shots,
            events: self.events + later.events,
            most_events: self.most_events.max(later.most_events),
            most_segments: self.most_segments.max(later.most_segments),
            digest: self.digest.wrapping_add(later.digest),
            failed: self.failed + later.failed,
            failures: self.failures,
        }
    }
}

/// Simulates and audits the first `shots` scenes of a seed. `progress` is told how many are done.
pub fn soak(shots: u64, seed: u64, mut progress: impl FnMut(u64)) -> Result<SoakReport> {
    let mut report = SoakReport::default();
    while report.shots < shots {
        let batch = (report.shots..shots.min(report.shots.saturating_add(BATCH)))
            .into_par_iter()
            .map_init(Simulator::new, |simulator, shot| {
                scene(seed, shot).map(|scene| SoakReport::of(shot, simulator.run(&scene)))
            })
            .try_reduce(SoakReport::default, |earlier, later| Ok(earlier.followed_by(later)))?;
        report = report.followed_by(batch);
        progress(report.shots);
    }
    Ok(report)
}

/// One shot of a soak: pool, snooker or carom, under any cushion model, from a rack or from scattered balls.
pub fn scene(seed: u64, shot: u64) -> Result<Scene> {
    const POOL: &[RackShape] = &[RackShape::Fifteen, RackShape::Ten, RackShape::Nine];
    const TABLES: [(&str, usize, &[RackShape]); 6] = [
        ("pool-9ft", 16, POOL),
        ("pool-measured", 16, POOL),
        ("snooker", 22, &[RackShape::Snooker]),
        ("snooker-measured", 22, &[RackShape::Snooker]),
        ("carom", 3, &[]),
        ("carom-match", 3, &[]),
    ];
    let random = &mut Random::new(seed, shot);
    let (preset, max_balls, racks) = TABLES[random.below(TABLES.len())];
    let mut scene = Scene::new(crate::sim::model::Preset::open(preset)?);
    scene.name = format!("Soak {seed}, shot {shot}");
    scene.params.cushion.model = CushionModel::ALL[random.below(CushionModel::ALL.len())];
    scene.params.airborne = random.chance(0.8);
    if !racks.is_empty() && random.chance(0.05) {
        let gap = if random.chance(0.5) { 0.0 } else { random.between(0.0, 5e-4) };
        let rack = Rack { shape: racks[random.below(racks.len())], gap, seed: shot };
        let place = DVec2::new(-0.35 * scene.params.table.length, random.between(-0.3, 0.3));
        scene.balls.push(Ball::resting("cue", place));
        scene.balls.extend(rack.balls(&scene.params)?);
    } else {
        let count = 2 + random.below(max_balls - 1);
        scatter(&mut scene, count, random);
    }
    scene.strike = Some(stroke(&scene, random));
    scene.validate()?;
    Ok(scene)
}

/// Adds up to `count` resting balls. About a third are frozen to a rail or to another ball.
pub fn scatter(scene: &mut Scene, count: usize, random: &mut Random) {
    let table = scene.params.table;
    let radius = scene.params.ball.radius;
    let room = DVec2::new(table.length, table.width) / 2.0 - radius;
    for _ in 0..count {
        let mut candidate = || {
            let anywhere = room * DVec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
            match random.below(12) {
                0 => anywhere.with_x(room.x.copysign(anywhere.x)),
                1 => anywhere.with_y(room.y.copysign(anywhere.y)),
                2 | 3 if !scene.balls.is_empty() => {
                    scene.balls[random.below(scene.balls.len())].place
                        + heading(random.between(0.0, 360.0)) * (2.0 * radius)
                }
                _ => anywhere,
            }
        };
        let is_free = |place: &DVec2| {
            place.abs().cmple(room).all()
                && scene.balls.iter().all(|ball| ball.place.distance(*place) > 2.0 * radius - FROZEN_OVERLAP)
        };
        if let Some(place) = (0..MAX_PLACEMENT_TRIES).map(|_| candidate()).find(is_free) {
            scene.balls.push(Ball::resting(scene.balls.len().to_string(), place));
        }
    }
}

/// A stroke on the first ball, mostly aimed at another. One in five is a jump or a masse.
pub fn stroke(scene: &Scene, random: &mut Random) -> Strike {
    let aim_deg = if scene.balls.len() > 1 && random.chance(0.7) {
        let target = scene.balls[1 + random.below(scene.balls.len() - 1)].place;
        let offset = heading(random.between(0.0, 360.0)) * random.between(0.0, 2.0 * scene.params.ball.radius);
        degrees_of(target + offset - scene.balls[0].place)
    } else {
        random.between(-180.0, 180.0)
    };
    let tip = heading(random.between(0.0, 360.0)) * random.between(0.0, 1.0).sqrt() * scene.params.cue.miscue_limit;
    Strike {
        speed: 0.2 * pow(50.0, random.between(0.0, 1.0).sqrt()),
        aim_deg,
        side: tip.x,
        top: tip.y,
        elevation_deg: if random.chance(0.2) { random.between(0.0, 85.0) } else { 0.0 },
        ..Strike::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_soak_raises_no_alarm_and_ignores_the_number_of_threads() {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| soak(1000, 1, |_| {}).unwrap())
        });
        assert_eq!(one, three);
        assert!(one.most_events < 2000, "lasting contacts chatter: {} events", one.most_events);
        assert_eq!((one.shots, one.failures), (1000, vec![]));
    }
}
