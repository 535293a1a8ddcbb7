//! Reading files within the size limit.

pub mod output_folder;
pub mod saving;
pub mod sources;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::UTF_8;

use crate::error::{Error, ErrorKind, Result};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn too_large() -> Error {
    Error::limit("this is over the limit of 256 MiB for a file")
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether there is something to read at a path.
pub fn exists(path: &Path) -> bool {
    is_standard_input(path) || path.exists()
}

/// What to call a path in a message.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

fn unreadable(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}; check the path"))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    /// Standard input is cached, because a command may open the same input more than once.
    static STANDARD_INPUT: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| read_within_limit(io::stdin()));
    if is_standard_input(path) {
        let bytes = STANDARD_INPUT.as_ref().map_err(Error::clone)?;
        sources::record_standard_input(bytes);
        return Ok(bytes.clone());
    }
    let file = File::open(path).map_err(unreadable)?;
    sources::record(path);
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    read_within_limit(file)
}

/// Enforces the size limit while reading, since a pipe or a device does not know its length.
fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn read_text(path: &Path) -> Result<String> {
    // Returning here also keeps the decoder's tables out of the JavaScript package, of which they would be a third.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(Error::new(ErrorKind::Io, "this build cannot read files; give the file's text"));
    }
    read(path).map(|bytes| decode(&bytes).into_owned())
}

/// Decodes UTF-8, or the encoding that a byte-order mark names. A byte that is neither becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// A path's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
