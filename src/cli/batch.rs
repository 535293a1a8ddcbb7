//! `batch`: a scene a line in, a summary a line out.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Settings;
use super::output::{self, Status};
use super::run::Summary;
use crate::analysis::batch;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Document, Overrides};
use crate::model::Scene;

/// Many times the largest valid scene.
const LONGEST_LINE: u64 = 16 << 20;
/// This many lines, or this many bytes of them, are in memory at once.
const CHUNK_LINES: usize = 512;
const CHUNK_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Batch {
    /// A file with one scene on each line, or - for standard input
    #[arg(value_name = "SCENES.jsonl")]
    scenes: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

impl Batch {
    pub fn execute(self) -> Result<Status> {
        let overrides = self.settings.overrides()?;
        let mut lines = Lines::open(&self.scenes)?;
        let (mut total, mut refused, mut status) = (0, 0, Status::Fine);
        loop {
            let chunk = lines.chunk()?;
            let results = batch::map(&chunk, |simulator, line| {
                let scene = line.scene(&self.scenes, &overrides)?;
                let run = simulator.run(&scene);
                let text = serde_json::to_string(&Summary::of(&scene, run)).expect("our types have string keys");
                Ok::<_, Error>((text, run.alarms().to_vec()))
            });
            let mut texts = Vec::with_capacity(chunk.len());
            for (line, result) in chunk.iter().zip(results) {
                match result {
                    Ok((text, alarms)) => {
                        for alarm in alarms {
                            output::message(format_args!("alarm: line {}: {alarm}", line.number));
                            status = Status::Failed;
                        }
                        texts.push(text);
                    }
                    // It keeps its place, so that the nth result always belongs to the nth scene.
                    Err(error) => {
                        output::message(format_args!("error: {error}"));
                        texts.push(json!({"line": line.number, "error": error.to_string()}).to_string());
                        refused += 1;
                    }
                }
            }
            total += chunk.len();
            if chunk.is_empty() || !output::print(texts.join("\n"))? {
                break;
            }
        }
        match refused {
            0 => Ok(status),
            _ => Err(Error::format(format!("{refused} of {total} lines could not be run")).in_file(name(&self.scenes))),
        }
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// A line that is not blank.
pub struct Line {
    /// From 1, counting blank lines.
    number: usize,
    /// `None` if it is too long.
    bytes: Option<Vec<u8>>,
}

impl Line {
    /// Paths within the scene are relative to the folder of `file`, which the line came from.
    pub fn scene(&self, file: &Path, overrides: &Overrides) -> Result<Scene> {
        let parse = || {
            let too_long = || Error::limit(format!("it is over {} MiB; give one scene a line", LONGEST_LINE >> 20));
            let text = str::from_utf8(self.bytes.as_ref().ok_or_else(too_long)?)
                .map_err(|_| Error::format("it is not text; save the file as UTF-8"))?;
            if !files::is_pasted(text.trim_start_matches('\u{feff}')) {
                return Err(Error::format("this is not a scene; give each one's whole JSON on a line of its own"));
            }
            match files::parse(text, file.parent().unwrap_or(Path::new("")), overrides)? {
                Document::Scene(scene) => Ok(*scene),
                other => Err(Error::format(format!("this is {}; give a scene with \"balls\"", other.noun()))),
            }
        };
        // The error may already name a preset's file, so the line goes in front of it.
        parse().map_err(|error: Error| {
            Error::new(error.kind(), error.to_string()).in_file(format_args!("{}, line {}", name(file), self.number))
        })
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
        let source: Box<dyn Read> = match is_standard_input(path) {
            true => Box::new(io::stdin().lock()),
            false => Box::new(File::open(path).map_err(|error| unreadable(path, &error))?),
        };
        Ok(Self { path, reader: BufReader::with_capacity(CHUNK_BYTES, source), number: 0 })
    }

    /// The next few lines; none at the end.
    pub fn chunk(&mut self) -> Result<Vec<Line>> {
        let (mut chunk, mut size) = (Vec::new(), 0);
        while chunk.len() < CHUNK_LINES && size < CHUNK_BYTES {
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
