//! Long work on its own thread, with progress and cancel.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::Jobs;
use crate::progress::Progress;

/// Work that may be under way. Starting more, or dropping it, cancels what was running.
pub struct Job<T>(Option<Running<T>>);

struct Running<T> {
    progress: Arc<Progress>,
    /// Brings the result, or `None` if the work panicked.
    result: Receiver<Option<T>>,
    /// How long the first look for the result waits.
    patience: Duration,
}

impl Jobs {
    pub fn start<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Job<T> {
        let (sender, result) = mpsc::channel();
        let running = Running { progress: Arc::default(), result, patience: self.patience };
        let progress = running.progress.clone();
        let jobs = self.clone();
        thread::spawn(move || {
            if sender.send(jobs.guarded(|| work(&progress))).is_ok() {
                (jobs.wake)();
            }
        });
        Job(Some(running))
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        if let Some(progress) = self.progress() {
            progress.cancel();
        }
    }
}

impl<T> Job<T> {
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The progress of work that is under way.
    pub fn progress(&self) -> Option<&Progress> {
        self.0.as_ref().map(|running| &*running.progress)
    }

    /// The result, once. Work that panicked ends with none.
    pub fn finished(&mut self) -> Option<T> {
        let running = self.0.as_mut()?;
        let result = running.result.recv_timeout(std::mem::take(&mut running.patience)).ok()?;
        self.0 = None;
        result
    }
}
