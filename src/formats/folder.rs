//! The files of a folder that may hold scenes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::disk;
use super::opener::is_pasted;
use crate::error::{Error, ErrorKind, Result};
use crate::formats;

/// Deeper than any collection of shots, and a stop to links that lead round in a circle.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub struct Listing {
    /// The files that may hold scenes, in order of path.
    pub scene_files: Vec<PathBuf>,
    /// The user's other files.
    pub others: Vec<PathBuf>,
}

impl Listing {
    /// Lists a folder and its subfolders.
    pub fn of(folder: &Path) -> Result<Self> {
        let mut listing = Self::default();
        listing.add(folder, MAX_DEPTH)?;
        Ok(listing)
    }

    fn add(&mut self, folder: &Path, depth_left: usize) -> Result<()> {
        let failed = |problem: String| {
            Error::new(ErrorKind::Io, format!("{problem}; give a folder of scenes")).in_file(folder.display())
        };
        let deeper = depth_left.checked_sub(1).ok_or_else(|| failed(format!("it is over {MAX_DEPTH} folders deep")))?;
        let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        let mut paths = list().map_err(|error| failed(format!("cannot read it: {error}")))?;
        paths.sort();
        for path in paths.into_iter().filter(|path| !is_system_file(path)) {
            if path.is_dir() {
                self.add(&path, deeper)?;
            } else if may_hold_scenes(&path) {
                self.scene_files.push(path);
            } else {
                self.others.push(path);
            }
        }
        Ok(())
    }
}

/// Whether a file is one that a system or an editor keeps, such as macOS's `._shot.json`.
fn is_system_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.') || name.ends_with('~') || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

fn may_hold_scenes(path: &Path) -> bool {
    /// Enough to show the start of a scene or a shared line.
    const PREFIX_BYTES: u64 = 256;
    let starts_like_a_scene = || {
        let mut prefix = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(PREFIX_BYTES).read_to_end(&mut prefix)).is_ok();
        is_read && is_pasted(&disk::decode(&prefix))
    };
    match formats::extension(path).as_str() {
        "json" | "jsonl" | "ndjson" => true,
        "txt" | "" => path.is_file() && starts_like_a_scene(),
        _ => false,
    }
}
