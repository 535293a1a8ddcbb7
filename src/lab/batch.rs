//! Many independent runs on all cores, with the results in order.

use rayon::prelude::*;

use crate::engine::Simulator;
use crate::error::{Error, Result};
use crate::model::{Owner, Scene};
use crate::progress::Progress;
use crate::run::Run;

/// Applies `work` to every item. Each thread lends it a simulator, whose history never shows in a run.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&mut Simulator, &T) -> R + Sync) -> Vec<R> {
    items.par_iter().map_init(Simulator::new, |simulator, item| work(simulator, item)).collect()
}

/// Simulates a scene once for each row of values, on all cores, and keeps what `read` makes of each run, in order.
///
/// `values` has the rows one after another, each with a number for every key.
///
/// ```
/// use cushionlab::{Progress, Scene, simulate_many};
///
/// let scene = Scene::open("round-the-table")?;
/// let strokes = [1.0, 8.0, 3.0, 9.0];
/// let keys = ["strike.speed", "strike.aim_deg"];
/// let seconds = simulate_many(&scene, &keys, &strokes, &Progress::new(), |_, run| run.duration())?;
/// assert!(seconds[0] < seconds[1]);
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Errors
/// If the values are not whole rows, a row makes no valid scene, or the work is cancelled. The first such row is named.
pub fn simulate_many<T: Send>(
    scene: &Scene,
    keys: &[&str],
    values: &[f64],
    progress: &Progress,
    read: impl Fn(&Scene, &Run) -> T + Sync,
) -> Result<Vec<T>> {
    if keys.is_empty() || !values.len().is_multiple_of(keys.len()) {
        return Err(Error::invalid(
            "values",
            format!("{} are not rows of {}; give one for each key", values.len(), keys.len()),
        ));
    }
    // Checking a whole scene takes about as long as a quick shot, and a stroke can spoil nothing but itself.
    let is_only_the_stroke = keys.iter().all(|key| Owner::of(key) == Owner::Strike);
    let vary = |varied: &mut Scene, row: &[f64]| {
        keys.iter().zip(row).try_for_each(|(key, &value)| varied.store(key, &value.into()))?;
        match &varied.strike {
            Some(strike) if is_only_the_stroke => varied.check_strike(strike),
            _ => varied.validate(),
        }
    };
    let run = |(varied, simulator): &mut (Scene, Simulator), row: &[f64]| {
        if progress.is_cancelled() {
            return None;
        }
        vary(varied, row).ok()?;
        Some(read(varied, simulator.run(varied)))
    };
    let results: Option<Vec<T>> =
        values.par_chunks(keys.len()).map_init(|| (scene.clone(), Simulator::heeding(progress)), run).collect();
    if progress.is_cancelled() {
        return Err(Error::format("the work was cancelled"));
    }
    // Which thread met a bad row first is chance, so the rows are gone through again for the earliest.
    results.ok_or_else(|| {
        let mut varied = scene.clone();
        let fault =
            |(row, values)| Some(Error::invalid(format!("row {row}"), vary(&mut varied, values).err()?.to_string()));
        values.chunks(keys.len()).enumerate().find_map(fault).expect("a row was refused")
    })
}
