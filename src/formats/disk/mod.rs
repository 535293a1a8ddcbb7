//! Reading within the size limit, in whatever encoding.

pub mod output_folder;
pub mod saving;
pub mod sources;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
    /// Kept, because a file may be read more than once.
    static STANDARD_INPUT: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| read_to_the_limit(io::stdin()));
    if is_standard_input(path) {
        let bytes = STANDARD_INPUT.as_ref().map_err(Error::clone)?;
        sources::note_standard_input(bytes);
        return Ok(bytes.clone());
    }
    let file = File::open(path).map_err(unreadable)?;
    sources::note(path);
    if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    read_to_the_limit(file)
}

/// A pipe or a device does not know its length.
fn read_to_the_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn read_text(path: &Path) -> Result<String> {
    // This also keeps the tables of text encodings out of the JavaScript package, where they would be a third of its
    // size.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(Error::new(ErrorKind::Io, "this build cannot read files; give the file's text"));
    }
    read(path).map(|bytes| decode(&bytes).into_owned())
}

/// UTF-8 or UTF-16, with or without a byte-order mark; failing those, the Windows code page of western Europe.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let guess = || match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let encoding = Encoding::for_bom(bytes).map_or_else(guess, |(encoding, _)| encoding);
    encoding.decode(bytes).0
}

/// A path's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let units = || "{é}".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big_marked: Vec<u8> = [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect();
        for bytes in ["{é}".as_bytes(), "\u{feff}{é}".as_bytes(), b"{\xe9}", &little, &big_marked] {
            assert_eq!(decode(bytes), "{é}");
        }
    }
}
