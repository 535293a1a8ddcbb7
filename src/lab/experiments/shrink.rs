//! Cuts a scene that raises an alarm down to the balls that it needs to do so.

use crate::progress::{Cancelled, Progress};
use crate::sim::engine::{RunLength, Simulator};
use crate::sim::model::Scene;
use crate::sim::run::{AlarmKind, Shot};

/// The fewest balls found that still raise a shot's first alarm. `None` if it has none, or it does not come again.
pub fn to_first_alarm(shot: &Shot, progress: &Progress) -> Result<Option<Scene>, Cancelled> {
    let smallest = shot.run.alarms.first().and_then(|alarm| smallest(&shot.scene, alarm.kind, progress));
    progress.check().map(|()| smallest)
}

/// The smallest set found that still raises an alarm of this kind. `None` if the scene does not raise it.
///
/// Every set of one or two balls is tried where there are few. Otherwise balls are taken away, in ever smaller
/// batches, until no single one can go.
fn smallest(scene: &Scene, kind: AlarmKind, progress: &Progress) -> Option<Scene> {
    /// The number of pairs grows as the square of the number of balls.
    const MAX_BALLS_FOR_ALL_PAIRS: usize = 24;
    let only = |kept: &[usize]| {
        let mut smaller = scene.clone();
        for ball in (0..scene.balls.len()).rev().filter(|ball| !kept.contains(ball)) {
            smaller.remove_ball_by_index(ball);
        }
        smaller
    };
    let mut simulator = Simulator::new();
    let mut raises = |kept: &[usize]| {
        let run = simulator.try_run(&only(kept), RunLength::Whole, progress);
        run.is_ok_and(|run| run.alarms().iter().any(|alarm| alarm.kind() == kind))
    };
    let mut kept: Vec<usize> = (0..scene.balls.len()).collect();
    if !raises(&kept) {
        return None;
    }
    progress.start(kept.len());
    if kept.len() <= MAX_BALLS_FOR_ALL_PAIRS {
        let singles = (0..kept.len()).map(|ball| vec![ball]);
        let pairs = (0..kept.len()).flat_map(|second| (0..second).map(move |first| vec![first, second]));
        if let Some(tiny) = singles.chain(pairs).find(|set| raises(set)) {
            return Some(only(&tiny));
        }
    }
    let mut batch = kept.len().div_ceil(2);
    while batch > 0 && !progress.is_cancelled() {
        let without = |start: usize| [&kept[..start], &kept[(start + batch).min(kept.len())..]].concat();
        match (0..kept.len()).step_by(batch).map(without).find(|fewer| raises(fewer)) {
            Some(fewer) => {
                progress.advance(kept.len() - fewer.len());
                kept = fewer;
            }
            None => batch /= 2,
        }
    }
    Some(only(&kept))
}
