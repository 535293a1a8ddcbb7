//! A set of shots with targets: a scene, a folder of scenes, a file with a scene a line, or a built-in name.

use std::path::{Path, PathBuf};

use super::{Opener, folder, is_pasted};
use crate::error::{Error, Result};
use crate::files::{self, Overrides, Reading, builtin, disk};
use crate::game::Ruling;
use crate::lab::drills;
use crate::lab::targets::Case;
use crate::model::{Scene, Target};

const DRILLS: &str = "drills";

/// A set as it was read, which can be resolved under any overrides.
pub struct Set {
    entries: Vec<Entry>,
    is_built_in: bool,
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

impl Set {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let built_in = |entries| Ok(Self { entries, is_built_in: true });
        let entries = if path.is_dir() {
            folder::scene_files(path)?.iter().map(|file| Entry::of_file(file, disk::read_text(file))).collect()
        } else if disk::exists(path) {
            let text = disk::read_text(path).map_err(|error| error.in_file(disk::name(path)))?;
            Entry::all_in(path, text)
        } else if name == DRILLS {
            return built_in(folder::drills(None)?.into_iter().map(Entry::of_drill).collect());
        } else if let Some((_, text)) = builtin::SETS.iter().find(|(known, _)| *known == name) {
            return built_in(Entry::all_in(path, (*text).into()));
        } else if is_pasted(&name) {
            vec![Entry::of_file(Path::new("the pasted scene"), Ok(name.into()))]
        } else if let Some(text) = builtin::scene_text(&name) {
            vec![Entry::of_file(path, Ok(text.into()))]
        } else {
            return Err(Error::unknown("file, folder or built-in set", &name, built_in_set_names()));
        };
        Ok(Self { entries, is_built_in: false })
    }

    pub fn of(scenes: &[Scene]) -> Self {
        let entry = |(scene, number): (&Scene, usize)| {
            Entry::of_file(Path::new(&format!("scene {number}")), Ok(scene.to_json()))
        };
        Self { entries: scenes.iter().zip(1..).map(entry).collect(), is_built_in: false }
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
            // The error may already name a preset's file, so the place goes in front of it.
            let placed = |place: &str, error: Error| Error::new(error.kind(), error.to_string()).in_file(place);
            let scene = self.scene(entry, overrides).map_err(|error| placed(&entry.place, error))?;
            let name = if scene.name.is_empty() { entry.label.clone() } else { scene.name.clone() };
            let place = format!("{}, scene \"{}\"", entry.place, crate::text::excerpt(&name));
            Case::new(name, scene).map_err(|error| placed(&place, error))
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

impl Entry {
    fn of_file(path: &Path, text: Result<String>) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).into();
        Self { place: disk::name(path), label: files::stem(path), text, folder }
    }

    fn of_drill((name, mut scene): (String, Scene)) -> Self {
        scene.targets.push(Target { measure: "verdict".into(), value: Ruling::Scored.name().into(), tolerance: None });
        Self::of_file(Path::new(&name), Ok(scene.to_json()))
    }

    /// The scene on each line, unless the whole file is one.
    fn all_in(path: &Path, text: String) -> Vec<Self> {
        let lines = || text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let is_one_value = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        let is_whole = |line: &str| is_pasted(line) && (line.ends_with('}') || !line.starts_with('{'));
        let starts_a_document = lines().next().is_some_and(|(line, _)| line == "{");
        if is_one_value || starts_a_document || !lines().any(|(line, _)| is_whole(line)) {
            return vec![Self::of_file(path, Ok(text))];
        }
        let entry = |(line, number): (&str, usize)| Self {
            place: format!("{}, line {number}", disk::name(path)),
            label: format!("line {number}"),
            ..Self::of_file(path, Ok(line.into()))
        };
        lines().map(entry).collect()
    }
}
