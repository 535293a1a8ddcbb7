//! Work off the window's thread. Nothing here draws, or knows the state.

mod job;
mod lane;
mod player;
mod preview;
mod proposal;
mod scoreboard;
mod table;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use job::Job;
pub use lane::{Follower, Lane};
pub use player::Player;
pub use preview::{Preview, Request, Traced, Tracer, Wanted};
pub use proposal::Proposal;
pub use scoreboard::{Line, Lineup, Scoreboard, ShotList};
pub use table::Table;

/// How background work reaches the window.
#[derive(Clone)]
pub struct Jobs {
    /// Asks for a frame.
    wake: Arc<dyn Fn() + Send + Sync>,
    /// How long a frame waits for work that it has just started, so that a quick result shows in that same frame.
    patience: Duration,
    /// What the last piece of work to panic said, until the window has reported it.
    fault: Arc<Mutex<Option<String>>>,
}

impl Jobs {
    pub fn new(patience: Duration, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake), patience, fault: Arc::default() }
    }

    pub fn take_fault(&self) -> Option<String> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Does some work, and notes a panic in place of passing it on, so that a fault of ours loses nothing of the user's.
    fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let note = |payload: Box<dyn std::any::Any + Send>| {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(text.unwrap_or_default().into());
        };
        catch_unwind(AssertUnwindSafe(work)).map_err(note).ok()
    }

    pub fn without_patience(&self) -> Self {
        Self { patience: Duration::ZERO, ..self.clone() }
    }
}
