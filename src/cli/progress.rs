//! A progress bar for long commands, and Ctrl+C as a request to finish early.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::formats::Completeness;
use crate::progress::Progress;

/// Does the work with a bar on standard error, if that is a terminal. Returns its result, and whether it was cancelled.
pub fn with_bar<T>(label: &'static str, work: impl FnOnce(&Arc<Progress>) -> T) -> (T, bool) {
    const TICKS: f64 = 1000.0;
    const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
    let progress = Arc::new(Progress::default());
    cancel_on_interrupt(progress.clone());
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(TICKS as u64).with_style(style).with_message(label);
    let (finished, waiting) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        let bar = &bar;
        let progress = &progress;
        scope.spawn(move || {
            while waiting.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.share() * TICKS) as u64);
            }
        });
        let _finished_when_dropped = finished;
        work(progress)
    });
    bar.finish_and_clear();
    (result, progress.is_cancelled())
}

/// Where to save a result that was meant for `path`. A partial one never replaces a file.
pub fn result_path(path: &Path, cancelled: bool) -> PathBuf {
    let place = Completeness::from_cancelled(cancelled).output_path(path);
    if place != path {
        super::output::message(format_args!(
            "note: {} is kept; the partial result goes to {}",
            path.display(),
            place.display()
        ));
    }
    place
}

/// What to call a result that was meant to be `name` in `folder`.
pub fn result_name(folder: &Path, name: &str, cancelled: bool) -> String {
    let place = result_path(&folder.join(name), cancelled);
    place.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(not(target_family = "wasm"))]
fn cancel_on_interrupt(progress: Arc<Progress>) {
    use std::sync::{Mutex, PoisonError};
    /// The shell's status for a program ended by Ctrl+C.
    const INTERRUPTED: i32 = 130;
    /// A program has one handler, but a command may have several stages: it reads clips, and then fits them.
    static LATEST: Mutex<Option<Arc<Progress>>> = Mutex::new(None);
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(earlier) = latest().replace(progress.clone()) {
        // An interruption between two stages is meant for the second.
        return if earlier.is_cancelled() {
            progress.cancel()
        };
    }
    // Without the handler Ctrl+C simply ends the program, which is no reason not to start.
    let _ = ctrlc::set_handler(move || {
        let Some(progress) = latest().clone().filter(|progress| !progress.is_cancelled()) else {
            std::process::exit(INTERRUPTED);
        };
        super::output::message("");
        super::output::message("Finishing with the best so far; Ctrl+C again stops at once.");
        progress.cancel();
    });
}

#[cfg(target_family = "wasm")]
fn cancel_on_interrupt(_: Arc<Progress>) {}
