//! Keeps a window's unsaved work on disk, and finds what earlier windows left there.
//!
//! Each window has a folder of its own, and holds a lock on it. The system drops that lock when the window ends in any
//! way, so a folder that can be locked is one that was left behind.

mod clips;
mod format;
mod nested;
mod store;
mod work;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::jobs::{Jobs, Lane};
use crate::error::{Error, Result};
use store::RecoveryStore;

pub use clips::{ClipShot, KeptClips, OpenClip};
pub use store::Leftover;
pub use work::{KeptScene, KeptTable, Pin, PinLook, Shown, Work};

/// The least time between writes, which spares the disk during a drag.
const PAUSE: Duration = Duration::from_millis(250);

pub struct Recovery {
    store: Arc<Mutex<RecoveryStore>>,
    lane: Lane<(u64, Work), Result<()>>,
    /// The work that was last handed over, and its number.
    latest: Work,
    number: u64,
    /// Why the last write failed, if it did.
    pub trouble: Option<Error>,
    /// What earlier windows left, newest first. While it is listed here no other window offers it.
    pub leftovers: Vec<Leftover>,
}

impl Recovery {
    /// `root` holds every window's folder.
    pub fn new(root: Option<PathBuf>, jobs: &Jobs) -> Self {
        let leftovers = root.as_deref().map(Leftover::all_in).unwrap_or_default();
        let store = Arc::new(Mutex::new(RecoveryStore::new(root)));
        let shared = store.clone();
        // No frame should wait for a disk.
        let lane = Lane::spawn(&jobs.without_patience(), move |(number, work), _| {
            let stored = write(&shared, number, &work);
            std::thread::sleep(PAUSE);
            Ok(stored)
        });
        Self { store, lane, latest: Work::default(), number: 0, trouble: None, leftovers }
    }

    /// Has the work written in the background, if it has changed.
    pub fn keep(&mut self, work: Work) {
        if let Some(stored) = self.lane.poll() {
            self.trouble = stored.err();
        }
        if work != self.latest {
            self.latest = work;
            self.try_again();
        }
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        !self.lane.is_busy()
    }

    pub fn try_again(&mut self) {
        self.number += 1;
        self.lane.ask((self.number, self.latest.clone()));
    }

    /// Writes the work before it returns.
    pub fn keep_now(&mut self, work: Work) -> Result<()> {
        self.number += 1;
        self.latest = work;
        let stored = write(&self.store, self.number, &self.latest);
        self.trouble = stored.clone().err();
        stored
    }
}

fn write(store: &Mutex<RecoveryStore>, number: u64, work: &Work) -> Result<()> {
    store.lock().unwrap_or_else(PoisonError::into_inner).store(number, work)
}
