//! A file with a scene on each line, read a chunk at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::settings::Inputs;
use super::{output, wording};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::disk::{is_standard_input, name, sources};
use crate::formats::native::scene;
use crate::formats::{Document, opener};
use crate::sim::model::Scene;

/// The longest line that is read. It is many times the largest valid scene.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// How many lines are in memory at once, unless their results are large.
pub const CHUNK_LINES: usize = 512;
/// A chunk also ends once its lines add up to this many bytes.
const CHUNK_BYTES: usize = 1 << 20;

/// A line that is not blank.
pub struct SceneLine {
    /// The line number, from 1 and counting blank lines.
    pub number: usize,
    /// The text, or `None` if the line is too long.
    bytes: Option<Vec<u8>>,
}

impl SceneLine {
    /// Parses the line. Paths within the scene are relative to the folder of `file`, which the line came from.
    pub fn scene(&self, file: &Path, inputs: &Inputs) -> Result<Scene> {
        let parse = || {
            let too_long = || Error::limit(format!("it is over {} MiB; give one scene a line", MAX_LINE_BYTES >> 20));
            let text = &*String::from_utf8_lossy(self.bytes.as_ref().ok_or_else(too_long)?);
            let folder = file.parent().unwrap_or(Path::new(""));
            // Detecting a line's format takes longer than its run, and nearly every line is a plain scene.
            if let Some(scene) = scene::parse_if_plain(text, folder, &inputs.overrides) {
                return scene;
            }
            if !opener::is_pasted(text.trim_start_matches('\u{feff}')) {
                return Err(Error::format("this is not a scene; give each one's whole JSON on one line, in UTF-8"));
            }
            let mut opener = inputs.opener();
            let document = opener.parse(text, folder)?;
            for note in opener.notes.lines() {
                output::message(format_args!("note: {note}"));
            }
            match document {
                Document::Scene(scene) => Ok(*scene),
                other => Err(Error::format(format!("this is {}; give a scene with \"balls\"", other.noun()))),
            }
        };
        parse().map_err(|error| self.locate_error(file, &wording::with_cli_remedies(error)))
    }

    /// Puts the file and the line number in front of an error, which may already name a preset's file.
    pub fn locate_error(&self, file: &Path, error: &Error) -> Error {
        Error::new(error.kind(), error.to_string()).in_file(format_args!("{}, line {}", name(file), self.number))
    }
}

/// Reads a file of scenes a chunk at a time.
pub struct SceneLineReader<'a> {
    path: &'a Path,
    reader: BufReader<Box<dyn Read>>,
    number: usize,
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}; check the path")).in_file(name(path))
}

impl<'a> SceneLineReader<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let source: Box<dyn Read> = if is_standard_input(path) {
            Box::new(io::stdin().lock())
        } else {
            sources::record(path);
            Box::new(File::open(path).map_err(|error| unreadable(path, &error))?)
        };
        Ok(Self { path, reader: BufReader::with_capacity(CHUNK_BYTES, source), number: 0 })
    }

    /// The next few lines; none at the end.
    pub fn chunk(&mut self, max_lines: usize) -> Result<Vec<SceneLine>> {
        let mut chunk = Vec::new();
        let mut size = 0;
        while chunk.len() < max_lines && size < CHUNK_BYTES {
            let Some(line) = self.line().map_err(|error| unreadable(self.path, &error))? else { break };
            size += line.bytes.as_ref().map_or(0, Vec::len);
            chunk.push(line);
            // A program at the other end of a pipe may be waiting for this answer before it sends more.
            if is_standard_input(self.path) && self.reader.buffer().trim_ascii().is_empty() {
                break;
            }
        }
        Ok(chunk)
    }

    fn line(&mut self) -> io::Result<Option<SceneLine>> {
        loop {
            let mut bytes = Vec::new();
            let length = self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
            self.number += 1;
            if length == 0 {
                return Ok(None);
            } else if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
                return Ok(Some(SceneLine { number: self.number, bytes: None }));
            }
            bytes.truncate(bytes.trim_ascii_end().len());
            if !bytes.is_empty() {
                return Ok(Some(SceneLine { number: self.number, bytes: Some(bytes) }));
            }
        }
    }
}
