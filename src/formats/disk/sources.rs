//! The files that the program has read. No write or deletion may destroy one, and this is where that is decided.
//!
//! Every read is recorded here and every write is checked here, so a command needs no care of its own. The exception
//! is a command whose plain purpose is to replace what it read, and it says so with [`release`].

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

use crate::error::{Error, ErrorKind, Result};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum InputSource {
    File(PathBuf),
    /// Standard input, with all that came through it.
    StandardInput(&'static [u8]),
}

impl InputSource {
    fn is_at(&self, path: &Path) -> bool {
        match self {
            Self::File(source) => is_same_file(source, path),
            Self::StandardInput(bytes) => path.is_file() && (is_redirected_from(path) || has_contents(path, bytes)),
        }
    }
}

fn is_redirected_from(path: &Path) -> bool {
    Handle::stdin().is_ok_and(|input| Handle::from_path(path).is_ok_and(|file| file == input))
}

/// A pipe does not say which file it was fed from, so that file is known by its contents.
fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    let has_same_length = fs::metadata(path).is_ok_and(|metadata| metadata.len() == bytes.len() as u64);
    has_same_length && fs::read(path).is_ok_and(|contents| contents == bytes)
}

/// The inputs read so far. `None` in another program that uses the library, which manages its own files.
static SOURCES: Mutex<Option<BTreeSet<InputSource>>> = Mutex::new(None);

fn sources() -> MutexGuard<'static, Option<BTreeSet<InputSource>>> {
    SOURCES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, every file that is read is protected from writes and deletion.
pub fn protect_inputs() {
    sources().get_or_insert_default();
}

pub fn record(path: &Path) {
    if let Some(sources) = sources().as_mut()
        && path.is_file()
    {
        sources.extend(path.canonicalize().map(InputSource::File));
    }
}

pub fn record_standard_input(bytes: &'static [u8]) {
    if let Some(sources) = sources().as_mut() {
        sources.insert(InputSource::StandardInput(bytes));
    }
}

/// Allows a file that was read to be replaced.
pub fn release(path: &Path) {
    if let Some(sources) = sources().as_mut() {
        sources.retain(|source| !source.is_at(path));
    }
}

/// Refuses a path that leads to a file that was read.
pub fn check_not_an_input(path: &Path) -> Result<()> {
    let input = match sources().iter().flatten().find(|source| source.is_at(path)) {
        Some(InputSource::File(source)) => format!("the input {}", source.display()),
        Some(InputSource::StandardInput(_)) => "what standard input came from".into(),
        None => return Ok(()),
    };
    let message = format!("this is {input}, which would be lost; choose another name");
    Err(Error::new(ErrorKind::Invalid, message).in_file(path.display()))
}

/// Whether two paths lead to one file, by any spelling, symbolic link or hard link.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing opens them, and opening a pipe would wait.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}
