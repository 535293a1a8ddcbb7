//! Progress and cancellation for long work.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Shared between long work and another thread that watches it, and may ask it to stop.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    is_cancelled: Arc<AtomicBool>,
}

/// The work was cancelled before it had any result. All long work says so with this, alone or inside an error.
///
/// A search that has a best so far returns that instead, since it is a true result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// A [`Progress`]'s request to stop, for work that must keep its own copy. The default one is never cancelled.
#[derive(Clone, Debug, Default)]
pub(crate) struct CancelToken(Option<Arc<AtomicBool>>);

impl CancelToken {
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }

    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

impl Progress {
    /// A progress with nothing done yet, and not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f64 {
        match self.total.load(Relaxed) {
            // The work has not yet said how much there is.
            0 => 0.0,
            total => (self.done.load(Relaxed) as f64 / total as f64).min(1.0),
        }
    }

    /// Asks the work to finish soon. A search returns the best that it has. Other work fails with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether [`Progress::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    pub(crate) fn token(&self) -> CancelToken {
        CancelToken(Some(self.is_cancelled.clone()))
    }

    /// Counts from zero again, towards a total of `units`.
    pub(crate) fn start(&self, units: usize) {
        self.total.store(units as u64, Relaxed);
        self.done.store(0, Relaxed);
    }

    pub(crate) fn advance(&self, units: usize) {
        self.done.fetch_add(units as u64, Relaxed);
    }
}
