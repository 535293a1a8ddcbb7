//! A set of shots with targets: a scene, a folder of scenes, a file with a scene a line, or a built-in name.

use std::path::{Path, PathBuf};

use serde_json::value::RawValue;

use super::case::Case;
use crate::error::{Error, Result};
use crate::formats::disk::{self, sources};
use crate::formats::folder::Listing;
use crate::formats::native::builtin;
use crate::formats::opener::{Opener, is_pasted};
use crate::formats::{self, Document, Overrides, Reading};
use crate::lab::experiments::drills;
use crate::sim::model::{Scene, Target};
use crate::sim::rules::Ruling;

const DRILLS: &str = "drills";

/// A set as it was read, which can be resolved under any overrides.
pub struct Set {
    entries: Vec<Entry>,
    is_built_in: bool,
    /// On the files of its folder that are no scenes.
    pub notes: Vec<String>,
}

struct Entry {
    /// Where it is, for messages.
    place: String,
    /// What to call it if it has no name.
    label: String,
    text: Result<String>,
    folder: PathBuf,
}

pub fn built_in_set_names() -> impl Iterator<Item = &'static str> {
    builtin::SETS.iter().map(|(name, _)| *name).chain([DRILLS])
}

/// Each built-in drill, with its name.
pub fn built_in_drills() -> Result<Vec<(String, Scene)>> {
    builtin::DRILLS.iter().map(|&(name, text)| Ok((name.to_owned(), Scene::from_json(text)?))).collect()
}

impl Set {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let built_in = |entries| Ok(Self { entries, is_built_in: true, notes: Vec::new() });
        let entries = if path.is_dir() {
            return Self::in_folder(path);
        } else if disk::exists(path) {
            let text = disk::read_text(path).map_err(|error| error.in_file(disk::name(path)))?;
            Entry::all_in(path, text)
        } else if name == DRILLS {
            return built_in(built_in_drills()?.into_iter().map(Entry::of_drill).collect());
        } else if let Some((_, text)) = builtin::SETS.iter().find(|(known, _)| *known == name) {
            return built_in(Entry::all_in(path, (*text).into()));
        } else if is_pasted(&name) {
            vec![Entry::of_file(Path::new("the pasted scene"), Ok(name.into()))]
        } else if let Some(text) = builtin::scene_text(&name) {
            vec![Entry::of_file(path, Ok(text.into()))]
        } else {
            return Err(Error::unknown("file, folder or built-in set", &name, built_in_set_names()));
        };
        Ok(Self { entries, is_built_in: false, notes: Vec::new() })
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        let Listing { scene_files, mut others } = Listing::of(folder)?;
        let mut entries = Vec::new();
        for path in scene_files {
            match disk::read_text(&path) {
                Ok(text) if holds_a_table_alone(&text) => {
                    // Nothing was taken from it, so a tuning may write it again.
                    sources::release(&path);
                    others.push(path);
                }
                Ok(text) => entries.extend(Entry::all_in(&path, text)),
                unreadable => entries.push(Entry::of_file(&path, unreadable)),
            }
        }
        if entries.is_empty() {
            return Err(
                Error::format("it holds no scenes; give a folder of .json or .jsonl files").in_file(folder.display())
            );
        }
        let note =
            |first: &PathBuf| format!("files passed over, as no scenes: {} (first: {})", others.len(), first.display());
        Ok(Self { entries, is_built_in: false, notes: others.first().map(note).into_iter().collect() })
    }

    /// Every scene, with the name of its file or its line.
    pub fn scenes(&self) -> Result<Vec<(String, Scene)>> {
        let labelled = |entry: &Entry| {
            let scene = self.scene(entry, Overrides::NONE).map_err(|error| placed(&entry.place, &error))?;
            Ok((entry.label.clone(), scene))
        };
        self.entries.iter().map(labelled).collect()
    }

    pub fn of(scenes: &[Scene]) -> Self {
        let entry = |(scene, number): (&Scene, usize)| {
            Entry::of_file(Path::new(&format!("scene {number}")), Ok(scene.to_json()))
        };
        Self { entries: scenes.iter().zip(1..).map(entry).collect(), is_built_in: false, notes: Vec::new() }
    }

    /// Whether a path holds several scenes, or names a built-in set.
    pub fn is_at(path: &Path) -> bool {
        Self::open(path).is_ok_and(|set| {
            set.entries.len() > 1 && set.entries.iter().any(|entry| set.scene(entry, Overrides::NONE).is_ok())
        })
    }

    /// Every scene in order, or what is wrong with it.
    pub fn cases(&self, overrides: &Overrides) -> Vec<Result<Case>> {
        let case = |entry: &Entry| {
            let scene = self.scene(entry, overrides).map_err(|error| placed(&entry.place, &error))?;
            let name = if scene.name.is_empty() { entry.label.clone() } else { scene.name.clone() };
            let place = format!("{}, scene \"{}\"", entry.place, crate::text::excerpt(&name));
            Case::new(name, scene).map_err(|error| placed(&place, &error))
        };
        self.entries.iter().map(case).collect()
    }

    fn scene(&self, entry: &Entry, overrides: &Overrides) -> Result<Scene> {
        let reading = Reading::new();
        let read = |overrides: &Overrides| {
            let mut opener = Opener::new(overrides, &reading);
            let document = opener.parse(&entry.text.clone()?, &entry.folder)?;
            opener.scene_in(document, Path::new(&entry.label))
        };
        match &overrides.preset {
            // Its layouts depend on its own sizes of table and ball.
            Some(preset) if self.is_built_in => {
                let scene = drills::under(&read(Overrides::NONE)?, &preset.params)?;
                Overrides { preset: None, values: overrides.values.clone() }.applied_to(scene)
            }
            _ => read(overrides),
        }
    }
}

/// The error may already name a preset's file, so the place goes in front of it.
fn placed(place: &str, error: &Error) -> Error {
    Error::new(error.kind(), error.to_string()).in_file(place)
}

/// Whether a file is a preset or a camera, which people keep beside their scenes.
fn holds_a_table_alone(text: &str) -> bool {
    let reading = Reading::new();
    let read = || Opener::new(Overrides::NONE, &reading).parse(text, Path::new(""));
    !text.contains("\"balls\"") && matches!(read(), Ok(Document::Preset(_) | Document::Camera(_)))
}

/// The objects in a text, if it is a list of them or one after another.
fn objects_in(text: &str) -> Option<Vec<&str>> {
    let objects: Vec<&RawValue> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).ok()?
    } else {
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().ok()?
    };
    Some(objects.into_iter().map(RawValue::get).collect())
}

impl Entry {
    fn of_file(path: &Path, text: Result<String>) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).into();
        Self { place: disk::name(path), label: formats::stem(path), text, folder }
    }

    fn of_drill((name, mut scene): (String, Scene)) -> Self {
        scene.targets.push(Target { measure: "verdict".into(), value: Ruling::Scored.name().into(), tolerance: None });
        Self::of_file(Path::new(&name), Ok(scene.to_json()))
    }

    /// Each scene of a file: in a list, one after another, or on each line. The whole file may also be one.
    fn all_in(path: &Path, text: String) -> Vec<Self> {
        let whole = || vec![Self::of_file(path, Ok(text.clone()))];
        let lines = || text.lines().map(|line| line.trim().trim_end_matches(',')).filter(|line| !line.is_empty());
        let is_a_scene = |line: &str| is_pasted(line) && (line.ends_with('}') || !line.starts_with('{'));
        let parts: Vec<&str> = match objects_in(&text) {
            Some(objects) if objects.len() > 1 || (text.trim_start().starts_with('[') && !objects.is_empty()) => {
                objects
            }
            Some(_) => return whole(),
            // Some line is at fault. Taking each alone lets the others be scored.
            None if lines().next() != Some("{") && lines().any(is_a_scene) => lines().collect(),
            None => return whole(),
        };
        let mut number = 1;
        let mut counted = 0;
        let entry = |part: &str| {
            let offset = part.as_ptr().addr() - text.as_ptr().addr();
            number += text[counted..offset].matches('\n').count();
            counted = offset;
            Self {
                place: format!("{}, line {number}", disk::name(path)),
                label: format!("line {number}"),
                ..Self::of_file(path, Ok(part.into()))
            }
        };
        parts.into_iter().map(entry).collect()
    }
}
