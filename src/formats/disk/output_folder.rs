//! A folder that a command fills with files whose names the user did not choose.
//!
//! The folder may hold the user's own files too. So a *manifest* in it lists the name and the hash of each file that
//! was written, and only a file that still matches its entry is ever replaced or deleted.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::saving;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::disk;

const MANIFEST: &str = ".cushionlab-manifest";
const MANIFEST_HEADING: &str = "cushionlab wrote these files, and may replace those that still have these hashes.";

/// A file that is ready to go into a folder.
pub struct NamedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl NamedFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

pub struct OutputFolder {
    path: PathBuf,
    /// The manifest's lines.
    entries: BTreeSet<String>,
}

fn entry(name: &str, bytes: &[u8]) -> String {
    format!("{:032x} {name}", xxh3_128(bytes))
}

fn name_in(entry: &str) -> &str {
    entry.split_once(' ').map_or("", |(_, name)| name)
}

fn not_ours(path: &Path) -> Error {
    let message = "this file would be lost, and nothing shows that cushionlab wrote it as it is now; move it away, or \
                   choose another folder";
    Error::new(ErrorKind::Invalid, message).in_file(path.display())
}

/// The contents of a plain file. Reading it here does not make it one of the command's inputs.
fn contents(path: &Path) -> Option<Vec<u8>> {
    let metadata = fs::symlink_metadata(path).ok()?;
    if !metadata.is_file() || metadata.len() > disk::MAX_FILE_BYTES {
        return None;
    }
    fs::read(path).ok()
}

fn is_occupied(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

impl OutputFolder {
    /// Reads a folder's manifest, if it has one. The folder need not exist yet.
    pub fn at(path: &Path) -> Result<Self> {
        let manifest = path.join(MANIFEST);
        let text = String::from_utf8_lossy(&contents(&manifest).unwrap_or_default()).into_owned();
        let mut lines = text.lines();
        if is_occupied(&manifest) && lines.next() != Some(MANIFEST_HEADING) {
            return Err(not_ours(&manifest));
        }
        Ok(Self { path: path.to_owned(), entries: lines.map(String::from).collect() })
    }

    /// The manifest's entry for a file, if the file is still as it was written.
    fn verified_entry(&self, name: &str) -> Option<String> {
        let present = entry(name, &contents(&self.path.join(name))?);
        self.entries.contains(&present).then_some(present)
    }

    /// Lists a file as ours if `is_ours` can tell so from its text.
    pub fn recognise(&mut self, name: &str, is_ours: impl FnOnce(&str) -> bool) {
        if let Some(bytes) = contents(&self.path.join(name))
            && str::from_utf8(&bytes).is_ok_and(is_ours)
        {
            self.entries.insert(entry(name, &bytes));
        }
    }

    pub fn owns(&self, name: &str) -> bool {
        self.verified_entry(name).is_some()
    }

    fn check_replaceable(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        saving::check_replaceable(&path)?;
        if is_occupied(&path) && !self.owns(name) { Err(not_ours(&path)) } else { Ok(()) }
    }

    /// Makes the folder, and fails as writing these files would, so that a command can fail before its long work.
    pub fn prepare_for<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
        names.into_iter().try_for_each(|name| self.check_replaceable(name))?;
        saving::make_folder(&self.path)?;
        saving::check_writable(&self.path.join(MANIFEST))
    }

    /// The manifest once `files` are written. It still lists what they replace, in case the writing stops.
    fn manifest_with(&self, files: &[NamedFile]) -> String {
        let replaced: BTreeSet<&str> = files.iter().map(|file| file.name.as_str()).collect();
        let mut entries = self.entries.clone();
        entries.retain(|entry| !replaced.contains(name_in(entry)));
        entries.extend(replaced.iter().filter_map(|name| self.verified_entry(name)));
        entries.extend(files.iter().map(|file| entry(&file.name, &file.bytes)));
        entries.iter().fold(format!("{MANIFEST_HEADING}\n"), |text, entry| text + entry + "\n")
    }

    /// Writes files that each stand alone, one after another.
    pub fn add(self, files: &[NamedFile]) -> Result<()> {
        self.prepare_for(files.iter().map(|file| &file.name))?;
        if files.is_empty() {
            return Ok(());
        }
        saving::write_text(&self.path.join(MANIFEST), &self.manifest_with(files))?;
        let write = |file: &NamedFile| {
            saving::write_within_limit(&self.path.join(&file.name), |out| out.write_all(&file.bytes))
        };
        files.iter().try_for_each(write)
    }

    /// Writes files that only make sense together, in place of our earlier ones that have any of `earlier_names`.
    ///
    /// Every file is staged in full before any is replaced. The first of `files` is deleted first and committed last,
    /// so a folder that has it is complete.
    pub fn replace_together(self, files: &[NamedFile], earlier_names: &[String]) -> Result<()> {
        let is_new = !is_occupied(&self.path);
        let outcome = self.stage_and_commit(files, earlier_names);
        if outcome.is_err() && is_new {
            // This removes only an empty folder, and the first failure is the one to report.
            let _ = fs::remove_dir(&self.path);
        }
        outcome
    }

    fn stage_and_commit(&self, files: &[NamedFile], earlier_names: &[String]) -> Result<()> {
        let names = files.iter().map(|file| &file.name);
        let earlier: Vec<&String> = names.clone().chain(earlier_names).filter(|name| self.owns(name)).collect();
        self.prepare_for(names.chain(earlier.iter().copied()))?;
        let manifest = saving::StagedFile::of(&self.path.join(MANIFEST), self.manifest_with(files).as_bytes())?;
        let stage = |file: &NamedFile| saving::StagedFile::of(&self.path.join(&file.name), &file.bytes);
        let staged = files.iter().map(stage).collect::<Result<Vec<_>>>()?;

        manifest.commit()?;
        earlier.iter().try_for_each(|name| saving::remove(&self.path.join(name)))?;
        staged.into_iter().rev().try_for_each(saving::StagedFile::commit)
    }
}
