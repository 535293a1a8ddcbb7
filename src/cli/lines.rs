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

/// Many times the largest valid scene.
const LONGEST_LINE: u64 = 16 << 20;

/// This many lines are in memory at once, unless their results are large.
pub const CHUNK_LINES: usize = 512;
/// So are this many bytes of them, at most.
const CHUNK_BYTES: usize = 1 << 20;

/// A line that is not blank.
pub struct Line {
    /// From 1, counting blank lines.
    pub number: usize,
    /// `None` if it is too long.
    bytes: Option<Vec<u8>>,
}

impl Line {
    /// Paths within the scene are relative to the folder of `file`, which the line came from.
    pub fn scene(&self, file: &Path, inputs: &Inputs) -> Result<Scene> {
        let parse = || {
            let too_long = || Error::limit(format!("it is over {} MiB; give one scene a line", LONGEST_LINE >> 20));
            let text = &*String::from_utf8_lossy(self.bytes.as_ref().ok_or_else(too_long)?);
            let folder = file.parent().unwrap_or(Path::new(""));
            // Telling a line's format takes longer than its run, and nearly every line is of this one.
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
        parse().map_err(|error| self.blame(file, &wording::with_options(error)))
    }

    /// The error may already name a preset's file, so the line goes in front of it.
    pub fn blame(&self, file: &Path, error: &Error) -> Error {
        Error::new(error.kind(), error.to_string()).in_file(format_args!("{}, line {}", name(file), self.number))
    }
}

/// Reads a file of scenes a chunk at a time.
pub struct Lines<'a> {
    path: &'a Path,
    reader: BufReader<Box<dyn Read>>,
    number: usize,
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}; check the path")).in_file(name(path))
}

impl<'a> Lines<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let source: Box<dyn Read> = if is_standard_input(path) {
            Box::new(io::stdin().lock())
        } else {
            sources::note(path);
            Box::new(File::open(path).map_err(|error| unreadable(path, &error))?)
        };
        Ok(Self { path, reader: BufReader::with_capacity(CHUNK_BYTES, source), number: 0 })
    }

    /// The next few lines; none at the end.
    pub fn chunk(&mut self, most_lines: usize) -> Result<Vec<Line>> {
        let mut chunk = Vec::new();
        let mut size = 0;
        while chunk.len() < most_lines && size < CHUNK_BYTES {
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

    fn line(&mut self) -> io::Result<Option<Line>> {
        loop {
            let mut bytes = Vec::new();
            let length = self.reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
            self.number += 1;
            if length == 0 {
                return Ok(None);
            } else if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
                self.reader.skip_until(b'\n')?;
                return Ok(Some(Line { number: self.number, bytes: None }));
            }
            bytes.truncate(bytes.trim_ascii_end().len());
            if !bytes.is_empty() {
                return Ok(Some(Line { number: self.number, bytes: Some(bytes) }));
            }
        }
    }
}
