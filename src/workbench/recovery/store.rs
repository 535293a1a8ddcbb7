//! The recovery folders: this window's own, and those that were left behind.

use std::any::Any;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::format::{self, INDEX, Index, PinEntry};
use super::work::Work;
use crate::error::{Error, ErrorKind, Result};
use crate::formats;

/// A folder, and the lock that says that a running window has it.
struct Folder {
    path: PathBuf,
    lock: File,
}

impl Folder {
    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(path.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }

    fn create(root: &Path) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let path = root.join(format!("{}-{}", now.as_micros(), std::process::id()));
        fs::create_dir_all(&path)?;
        Self::lock(path)
    }

    fn remove(self) -> Result<()> {
        let failed = |error| failure(&error).in_file(self.path.display());
        // Without its index nobody offers the folder, so the lock can go before the rest.
        match fs::remove_file(self.path.join(INDEX)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failed(error)),
            _ => drop(self.lock),
        }
        fs::remove_dir_all(&self.path).map_err(failed)
    }
}

fn failure(error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, error.to_string())
}

/// A pinned run, a calibration or the clips, as one file that is on disk.
struct Part {
    of: Arc<dyn Any + Send + Sync>,
    file: String,
}

/// Where this window's work is kept. It has a folder only while there is some.
pub struct RecoveryStore {
    root: Option<PathBuf>,
    folder: Option<Folder>,
    parts: Vec<Part>,
    /// Of the newest work that it has been given.
    number: u64,
}

impl RecoveryStore {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, folder: None, parts: Vec::new(), number: 0 }
    }

    /// The index is replaced last and all at once, so an interruption leaves the earlier work whole.
    pub fn store(&mut self, number: u64, work: &Work) -> Result<()> {
        if number < self.number {
            return Ok(());
        }
        self.number = number;
        if work.is_empty() {
            self.parts.clear();
            return self.folder.take().map_or(Ok(()), Folder::remove);
        }
        let folder = self.folder()?;
        // A part that cannot be written must not cost the others.
        let mut trouble = Ok(());
        let mut pins = Vec::new();
        for pin in &work.pins {
            match self.part(pin.recording.shot.clone(), |file| pin.recording.save(folder.join(file))) {
                Ok(file) => pins.push(PinEntry { name: pin.name.clone(), look: pin.look, file }),
                Err(error) => trouble = Err(error),
            }
        }
        let mut calibration = None;
        if let Some(found) = &work.calibration {
            match self.part(found.clone(), |file| format::write_calibration(&folder.join(file), found)) {
                Ok(file) => calibration = Some(file),
                Err(error) => trouble = Err(error),
            }
        }
        let mut clips = None;
        if let Some(kept) = &work.clips {
            match self.part(kept.clone(), |file| format::write_clips(&folder.join(file), kept)) {
                Ok(file) => clips = Some(file),
                Err(error) => trouble = Err(error),
            }
        }
        let index = Index::of(work, pins, calibration, clips);
        index.write(&folder)?;
        for old in self.parts.extract_if(.., |part| !index.names(&part.file)) {
            formats::disk::saving::remove(&folder.join(old.file))?;
        }
        trouble
    }

    /// The name of a part's file, which is written only the first time.
    fn part(&mut self, of: Arc<dyn Any + Send + Sync>, write: impl FnOnce(&str) -> Result<()>) -> Result<String> {
        if let Some(known) = self.parts.iter().find(|part| Arc::ptr_eq(&part.of, &of)) {
            return Ok(known.file.clone());
        }
        let file = format!("part-{}-{}.json", self.number, self.parts.len());
        write(&file)?;
        self.parts.push(Part { of, file: file.clone() });
        Ok(file)
    }

    fn folder(&mut self) -> Result<PathBuf> {
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.path.is_dir()) {
            return Ok(folder.path.clone());
        }
        let root = self.root.as_ref().ok_or_else(|| Error::new(ErrorKind::Io, "there is no home folder"))?;
        let folder = Folder::create(root).map_err(|error| failure(&error).in_file(root.display()))?;
        self.parts.clear();
        Ok(self.folder.insert(folder).path.clone())
    }
}

/// Work that a window left behind.
pub struct Leftover {
    folder: Folder,
    pub age: Duration,
    /// What there is, in words.
    pub summary: String,
    /// Whether the next window takes it up without a question.
    pub comes_back_unasked: bool,
}

impl Leftover {
    /// Newest first. The folders of running windows cannot be locked, and are passed over.
    pub fn all_in(root: &Path) -> Vec<Self> {
        let entries = fs::read_dir(root).into_iter().flatten().flatten();
        let mut leftovers: Vec<Self> = entries.filter_map(|entry| Self::claim(entry.path())).collect();
        leftovers.sort_by_key(|leftover| leftover.age);
        leftovers
    }

    fn claim(path: PathBuf) -> Option<Self> {
        let written = fs::metadata(path.join(INDEX)).ok()?.modified().ok()?;
        let folder = Folder::lock(path).ok()?;
        let index = Index::read(&folder.path);
        let comes_back_unasked = index.as_ref().is_ok_and(Index::comes_back_unasked);
        let summary = index.map_or_else(|error| error.to_string(), |index| index.items.join(", "));
        Some(Self { folder, age: written.elapsed().unwrap_or_default(), summary, comes_back_unasked })
    }

    /// All that can be read of the work, and an error for each part that cannot.
    pub fn work(&self) -> Result<(Work, Vec<Error>)> {
        Ok(Index::read(&self.folder.path)?.work(&self.folder.path))
    }

    /// Stops offering the work, but leaves its files for someone to mend, and returns where they are.
    pub fn set_aside(self) -> Result<PathBuf> {
        let path = self.folder.path;
        fs::rename(path.join(INDEX), path.join("damaged-work.json"))
            .map_err(|error| failure(&error).in_file(path.display()))?;
        Ok(path)
    }

    pub fn discard(self) -> Result<()> {
        self.folder.remove()
    }
}
