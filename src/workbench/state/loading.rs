//! Reading files. It is done in the background, and touches nothing of the window's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parts::{Input, Question, Role, is_a_still, open_still};
use crate::error::{Error, Result};
use crate::formats::opener::Opener;
use crate::formats::table_choice::{known_table, likely_table, stated_table};
use crate::formats::video::{self, Clip};
use crate::formats::{Document, Overrides, Reading, disk, tracks};
use crate::lab::tuning::{Case, ShotSet};
use crate::output::export::BugReport;
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::track::Track;
use crate::track::video::Still;

/// What a file turned out to be.
pub enum Loaded {
    Document(Box<LoadedDocument>),
    Set(LoadedShots),
    Drills(Vec<(String, Scene)>),
    Still(Arc<Still>),
    Clip(Clip),
    /// A bug report's folder, which comes after its runs.
    Report {
        folder: PathBuf,
        note: String,
    },
    /// The file cannot be read until the user says how.
    Question(Box<Question>),
}

pub struct LoadedDocument {
    /// Where it came from, and how it was read.
    pub source: Question,
    pub document: Document,
    pub bytes: Vec<u8>,
    /// Whether it is in one of our formats, so that it can be saved as it was.
    pub is_native: bool,
    /// What was repaired, assumed or skipped.
    pub notes: Vec<String>,
    /// For tracks: the table that they are likely to be on, and the one that the file or the user has stated.
    pub likely_table: Option<Scene>,
    pub stated_table: Option<Scene>,
}

pub struct LoadedShots {
    pub path: PathBuf,
    /// At least one.
    pub shots: Vec<Arc<Scene>>,
    pub refusals: Vec<Error>,
    pub notes: Vec<String>,
}

/// Reads files that were given together. The first shot is the live one, and a run after it is compared with it.
pub fn all(paths: Vec<PathBuf>, overrides: &Overrides, reading: &Reading, progress: &Progress) -> Vec<Result<Loaded>> {
    let mut has_a_shot = false;
    let mut load = |path: PathBuf| {
        if video::is_a_clip(&path) {
            return Clip::open(&path, progress).map(Loaded::Clip).map_err(|error| error.in_file(path.display()));
        }
        let (role, overrides) = if has_a_shot { (Role::RunBIfARun, Overrides::NONE) } else { (Role::Live, overrides) };
        let loaded = one(Question::new(Input::File(path), role, reading.clone()), overrides);
        has_a_shot |= matches!(&loaded, Ok(Loaded::Document(read)) if matches!(read.document, Document::Scene(_) | Document::Recording(_)));
        loaded
    };
    let mut loaded = Vec::new();
    for path in paths {
        match BugReport::files_in(&path) {
            Some(files) => {
                loaded.extend(files.into_iter().map(&mut load));
                loaded.push(BugReport::note_in(&path).map(|note| Loaded::Report { folder: path, note }));
            }
            None => loaded.push(load(path)),
        }
    }
    gather_tracks(&mut loaded);
    loaded
}

/// Makes one list of the shots in several files of a camera's tracks.
fn gather_tracks(loaded: &mut Vec<Result<Loaded>>) {
    let has_tracks = |each: &Result<Loaded>| matches!(each, Ok(Loaded::Document(read)) if read.likely_table.is_some());
    if loaded.iter().filter(|each| has_tracks(each)).count() < 2 {
        return;
    }
    let documents = loaded.extract_if(.., |each| has_tracks(each)).filter_map(|each| match each {
        Ok(Loaded::Document(read)) => Some(*read),
        _ => None,
    });
    let mut documents: Vec<LoadedDocument> = documents.collect();
    let named = |read: &LoadedDocument| match &read.document {
        Document::Tracks(tracks) => Some((disk::stem(Path::new(&read.source.name())), tracks.clone())),
        _ => None,
    };
    let document = Document::Tracks(tracks::gathered(documents.iter().filter_map(named).collect()));
    let notes = documents.iter().flat_map(|read| read.notes.clone()).collect();
    loaded.push(Ok(Loaded::Document(LoadedDocument { document, notes, ..documents.swap_remove(0) }.into())));
}

/// Reads a file or pasted text as far as the user has said how. What it leaves ambiguous becomes a question.
pub fn one(source: Question, overrides: &Overrides) -> Result<Loaded> {
    let path = match &source.input {
        Input::File(path) if source.role != Role::RunB => Some(path.clone()),
        _ => None,
    };
    match path {
        Some(path) if is_a_still(&path) => Ok(Loaded::Still(open_still(&path)?.into())),
        Some(path) if path.is_dir() => set(&path),
        _ => match document(source.clone(), overrides) {
            Ok(document) => Ok(Loaded::Document(document.into())),
            Err(cause) if cause.ambiguity().is_some() => Ok(Loaded::Question(source.because(cause).into())),
            Err(error) => path.filter(|path| ShotSet::is_at(path)).map_or(Err(error), |path| set(&path)),
        },
    }
}

fn document(source: Question, overrides: &Overrides) -> Result<LoadedDocument> {
    let reading = Reading { skips_bad_shots: true, ..source.answered()? };
    let mut opener = Opener::new(overrides, &reading);
    let document = source.input.read(&mut opener)?;
    let name = source.name();
    let (mut likely, mut stated) = (None, None);
    match &document {
        Document::Scene(_) | Document::Recording(_) => {}
        other if source.role == Role::RunB => {
            return Err(other.wrong_kind("a recording or a scene, or open it instead", Path::new(&name)));
        }
        Document::Tracks(tracks) => {
            // A log's audit measures its table. A camera's tracks are fitted on theirs, so it must be known.
            if !tracks.iter().any(Track::is_a_log) {
                known_table(tracks, overrides, &reading)?;
                likely = Some(likely_table(tracks, Overrides::NONE, &reading)?.scene);
            }
            stated = stated_table(tracks, overrides, &reading)?.map(|table| table.scene);
        }
        Document::Preset(_) | Document::Camera(_) => {}
    }
    let mut notes: Vec<String> =
        opener.notes.bad_shots.iter().map(|bad| format!("Skipped {}", bad.explanation())).collect();
    let Opener { bytes, is_native, notes: repairs, .. } = opener;
    notes.extend(repairs.without_options().lines());
    let source = Question::new(source.input, source.role, reading);
    Ok(LoadedDocument { source, document, bytes, is_native, notes, likely_table: likely, stated_table: stated })
}

/// Reads a set. Bad scenes are named, and the rest are opened.
pub fn set(path: &Path) -> Result<Loaded> {
    let set = ShotSet::open(path)?;
    let mut loaded =
        LoadedShots { path: path.into(), shots: Vec::new(), refusals: Vec::new(), notes: set.notes.clone() };
    for case in set.cases(Overrides::NONE) {
        match case {
            Ok(Case { name, scene, .. }) => loaded.shots.push(Arc::new(Scene { name, ..scene })),
            Err(error) => loaded.refusals.push(error),
        }
    }
    if loaded.shots.is_empty() { Err(loaded.refusals.remove(0)) } else { Ok(Loaded::Set(loaded)) }
}
