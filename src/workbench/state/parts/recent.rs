//! The files and presets that the user has lately opened or saved.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Each list has its newest first.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recent {
    pub files: Vec<PathBuf>,
    pub presets: Vec<PathBuf>,
}

impl Recent {
    pub fn note_file(&mut self, path: &Path) {
        const MOST: usize = 10;
        put_first(&mut self.files, path, MOST);
    }

    pub fn note_preset(&mut self, path: &Path) {
        const MOST: usize = 30;
        put_first(&mut self.presets, path, MOST);
    }

    pub fn forget(&mut self, path: &Path) {
        self.files.retain(|known| known != path);
        self.presets.retain(|known| known != path);
    }
}

fn put_first(list: &mut Vec<PathBuf>, path: &Path, most: usize) {
    // The list is stored as text, and the next window may start in another folder.
    if let Some(path) = path.canonicalize().ok().filter(|path| path.to_str().is_some()) {
        list.retain(|known| *known != path);
        list.insert(0, path);
        list.truncate(most);
    }
}
