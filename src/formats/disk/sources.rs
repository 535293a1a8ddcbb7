//! The files that the program has read. No write or deletion may destroy one, and this is where that is decided.
//!
//! Every read is noted here and every write asks here, so a command needs no care of its own. The exception is a
//! command whose plain purpose is to replace what it read, and it says so with [`release`].

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

use crate::error::{Error, ErrorKind, Result};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    File(PathBuf),
    /// Standard input, with all that came through it.
    StandardInput(&'static [u8]),
}

impl Source {
    fn is_at(&self, path: &Path) -> bool {
        match self {
            Self::File(source) => are_one_file(source, path),
            Self::StandardInput(bytes) => path.is_file() && (is_redirected_from(path) || holds(path, bytes)),
        }
    }
}

fn is_redirected_from(path: &Path) -> bool {
    Handle::stdin().is_ok_and(|input| Handle::from_path(path).is_ok_and(|file| file == input))
}

/// A pipe does not say which file it was fed from, so that file is known by its contents.
fn holds(path: &Path, bytes: &[u8]) -> bool {
    let is_as_long = fs::metadata(path).is_ok_and(|metadata| metadata.len() == bytes.len() as u64);
    is_as_long && fs::read(path).is_ok_and(|contents| contents == bytes)
}

/// `None` in another program that uses the library: what it does with its files is its own affair.
static SOURCES: Mutex<Option<BTreeSet<Source>>> = Mutex::new(None);

fn sources() -> MutexGuard<'static, Option<BTreeSet<Source>>> {
    SOURCES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, every file that is read is spared.
pub fn guard() {
    sources().get_or_insert_default();
}

pub fn note(path: &Path) {
    if let Some(sources) = sources().as_mut()
        && path.is_file()
    {
        sources.extend(path.canonicalize().map(Source::File));
    }
}

pub fn note_standard_input(bytes: &'static [u8]) {
    if let Some(sources) = sources().as_mut() {
        sources.insert(Source::StandardInput(bytes));
    }
}

/// Allows a file that was read to be replaced.
pub fn release(path: &Path) {
    if let Some(sources) = sources().as_mut() {
        sources.retain(|source| !source.is_at(path));
    }
}

/// Refuses a path that leads to a file that was read.
pub fn spare(path: &Path) -> Result<()> {
    let input = match sources().iter().flatten().find(|source| source.is_at(path)) {
        Some(Source::File(source)) => format!("the input {}", source.display()),
        Some(Source::StandardInput(_)) => "what standard input came from".into(),
        None => return Ok(()),
    };
    let message = format!("this is {input}, which would be lost; choose another name");
    Err(Error::new(ErrorKind::Invalid, message).in_file(path.display()))
}

/// By any spelling, symbolic link or hard link.
pub fn are_one_file(one: &Path, other: &Path) -> bool {
    // Comparing opens them, and opening a pipe would wait.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}
