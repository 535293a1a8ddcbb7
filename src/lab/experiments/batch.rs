//! Many independent runs on all cores, with the results in order.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::engine::{Ensemble, RunLength};
use crate::sim::model::{ChangedInputs, Scene};
use crate::sim::run::Run;

/// Runs that are worked on together, and so the most whose results wait in memory.
pub const BATCH: usize = 2048;

/// An [`Ensemble`] for each thread, kept from one batch to the next.
pub struct Ensembles<'a> {
    template: &'a Scene,
    progress: &'a Progress,
    idle: Mutex<Vec<Ensemble>>,
}

impl<'a> Ensembles<'a> {
    pub fn new(template: &'a Scene, progress: &'a Progress) -> Self {
        Self { template, progress, idle: Mutex::default() }
    }

    /// [`Ensemble::run`] on all cores. If the work is cancelled, the results end before the first that is unfinished.
    pub fn run<I: Sync, T: Send, E: Send>(
        &self,
        items: &[I],
        vary: impl Fn(&I, &mut Scene) -> Result<(), E> + Sync,
        read: impl Fn(&I, &Scene, &Run) -> T + Sync,
    ) -> Vec<Result<T, E>> {
        let idle = || self.idle.lock().expect("nothing panics while it holds the list");
        let run_share = |items: &[I]| {
            let kept = idle().pop();
            let mut ensemble = kept.unwrap_or_else(|| Ensemble::new(self.template.clone()).with_cancel(self.progress));
            let results = ensemble.run(items, |_| RunLength::Whole, &vary, &read);
            idle().push(ensemble);
            results
        };
        // A few slow runs are still spread over every thread.
        let share = items.len().div_ceil(rayon::current_num_threads()).clamp(1, Ensemble::CHUNK_SIZE);
        let mut shares: Vec<Vec<_>> = items.par_chunks(share).map(run_share).collect();
        if let Some(first_short) = shares.iter().position(|results| results.len() < share) {
            shares.truncate(first_short + 1);
        }
        shares.into_iter().flatten().collect()
    }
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
    let changed = ChangedInputs::of(keys.iter().copied());
    let vary = |&row: &&[f64], varied: &mut Scene| {
        keys.iter().zip(row).try_for_each(|(key, &value)| varied.store(key, &value.into()))?;
        varied.validate_after(changed)
    };
    let ensembles = Ensembles::new(scene, progress);
    let mut results = Vec::with_capacity(values.len() / keys.len());
    for batch in values.chunks(BATCH * keys.len()) {
        let rows: Vec<&[f64]> = batch.chunks(keys.len()).collect();
        let found = ensembles.run(&rows, vary, |_, varied, run| read(varied, run));
        progress.check()?;
        for result in found {
            let row = results.len();
            results.push(result.map_err(|error| Error::invalid(format!("row {row}"), error.to_string()))?);
        }
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_is_cancelled_keeps_the_results_before_the_first_unfinished_one() {
        let mut scene = Scene::open("round-the-table").unwrap();
        scene.set("cushion.model", "stronge").unwrap();
        let progress = Progress::new();
        let numbers: Vec<usize> = (0..500).collect();
        let read = |&number: &usize, _: &Scene, _: &Run| {
            if number == 100 {
                progress.cancel();
            }
            number
        };
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let found =
            one_thread.install(|| Ensembles::new(&scene, &progress).run(&numbers, |_, _| Ok::<_, ()>(()), read));
        assert_eq!(found, (0..=100).map(Ok).collect::<Vec<_>>());
    }
}
