//! A set of shots with targets: a scene, a folder of scenes, a file with a scene a line, or a built-in name.

use std::ops::Range;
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

/// Shots with targets, which say what each should do.
///
/// ```
/// use cushionlab::{Preset, Progress, Scene, ShotSet};
///
/// let shots = ShotSet::of(&[Scene::from_json(r#"{
///     "preset": "carom", "balls": [{"id": "a", "position": [-1, 0]}], "strike": {"speed": 0.3, "top": 0.4},
///     "targets": [{"measure": "stop-x:a", "value": -0.4, "tolerance": 0.01}]}"#)?]);
/// let tuned = shots.tune(&["cloth.roll_friction".into()], None, 1, &Progress::new())?;
/// assert!(!shots.check(None, &Progress::new())?.targets[0].met);
/// assert!(shots.check(Some(&tuned.preset), &Progress::new())?.targets[0].met);
/// # Ok::<(), cushionlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShotSet {
    pub(super) entries: Vec<SetEntry>,
    /// Whether each shot keeps its own sizes of table and ball under another preset, since its layout depends on them.
    keeps_its_sizes: bool,
    /// Notes on the files of the set's folder that are not scenes.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct SetEntry {
    /// The scene's file and line, for messages.
    pub place: String,
    /// What to call the scene if it has no name.
    label: String,
    content: EntryContent,
    /// The file that holds the scene, and the bytes of its text that are the scene.
    pub source: Option<(PathBuf, Range<usize>)>,
}

#[derive(Clone, Debug)]
enum EntryContent {
    /// A scene's text is read again under each preset, since what the text sets applies on top of the preset.
    Text {
        text: Result<String>,
        folder: PathBuf,
    },
    Scene(Box<Scene>),
}

pub fn built_in_set_names() -> impl Iterator<Item = &'static str> {
    builtin::SETS.iter().map(|(name, _)| *name).chain([DRILLS])
}

/// Each built-in drill, with its name.
pub fn built_in_drills() -> Result<Vec<(String, Scene)>> {
    builtin::DRILLS.iter().map(|&(name, text)| Ok((name.to_owned(), Scene::from_json(text)?))).collect()
}

impl ShotSet {
    /// A scene, a folder of scenes, a file with one a line, or a built-in set such as `pool-observations`.
    ///
    /// # Errors
    /// If there is no such set, or it cannot be read.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let built_in = |entries| Ok(Self { entries, keeps_its_sizes: true, notes: Vec::new() });
        let entries = if path.is_dir() {
            return Self::in_folder(path);
        } else if disk::exists(path) {
            let text = disk::read_text(path).map_err(|error| error.in_file(disk::name(path)))?;
            SetEntry::all_in(path, text)
        } else if name == DRILLS {
            return built_in(built_in_drills()?.into_iter().map(SetEntry::of_drill).collect());
        } else if let Some((_, text)) = builtin::SETS.iter().find(|(known, _)| *known == name) {
            return built_in(SetEntry::all_in(path, (*text).into()));
        } else if is_pasted(&name) {
            vec![SetEntry::of_file(Path::new("the pasted scene"), Ok(name.into()))]
        } else if let Some(text) = builtin::scene_text(&name) {
            vec![SetEntry::of_file(path, Ok(text.into()))]
        } else {
            return Err(Error::unknown("file, folder or built-in set", &name, built_in_set_names()));
        };
        Ok(Self { entries, keeps_its_sizes: false, notes: Vec::new() })
    }

    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        let Listing { scene_files, mut others } = Listing::of(folder)?;
        let mut entries = Vec::new();
        for path in scene_files {
            match disk::read_text(&path) {
                Ok(text) if holds_a_table_alone(&text) => {
                    // Nothing was taken from it, so a tuning may write it again.
                    sources::release(&path);
                    others.push(path);
                }
                Ok(text) => entries.extend(SetEntry::all_in(&path, text)),
                unreadable => entries.push(SetEntry::of_file(&path, unreadable)),
            }
        }
        if entries.is_empty() {
            return Err(
                Error::format("it holds no scenes; give a folder of .json or .jsonl files").in_file(folder.display())
            );
        }
        let note =
            |first: &PathBuf| format!("files passed over, as no scenes: {} (first: {})", others.len(), first.display());
        Ok(Self { entries, keeps_its_sizes: false, notes: others.first().map(note).into_iter().collect() })
    }

    /// Every scene, with the name of its file or its line.
    pub(crate) fn scenes(&self) -> Result<Vec<(String, Scene)>> {
        let labelled = |entry: &SetEntry| {
            let scene = self.scene(entry, Overrides::NONE).map_err(|error| with_place(&entry.place, &error))?;
            Ok((entry.label.clone(), scene))
        };
        self.entries.iter().map(labelled).collect()
    }

    /// These scenes, each with its own targets.
    pub fn of(scenes: &[Scene]) -> Self {
        let entry = |(scene, number): (&Scene, usize)| SetEntry::of_scene(format!("scene {number}"), scene.clone());
        Self { entries: scenes.iter().zip(1..).map(entry).collect(), keeps_its_sizes: false, notes: Vec::new() }
    }

    /// The set whose shots keep their own sizes of table and ball under any preset.
    #[cfg(feature = "gui")]
    pub(crate) fn keeping_its_sizes(self) -> Self {
        Self { keeps_its_sizes: true, ..self }
    }

    /// Whether a path holds several scenes, or names a built-in set.
    pub(crate) fn is_at(path: &Path) -> bool {
        Self::open(path).is_ok_and(|set| {
            set.entries.len() > 1 && set.entries.iter().any(|entry| set.scene(entry, Overrides::NONE).is_ok())
        })
    }

    /// Every scene in order, or what is wrong with it.
    pub(crate) fn cases(&self, overrides: &Overrides) -> Vec<Result<Case>> {
        let case = |entry: &SetEntry| {
            let scene = self.scene(entry, overrides).map_err(|error| with_place(&entry.place, &error))?;
            let name = if scene.name.is_empty() { entry.label.clone() } else { scene.name.clone() };
            let place = format!("{}, scene \"{}\"", entry.place, crate::text::excerpt(&name));
            Case::new(name, scene).map_err(|error| with_place(&place, &error))
        };
        self.entries.iter().map(case).collect()
    }

    fn scene(&self, entry: &SetEntry, overrides: &Overrides) -> Result<Scene> {
        let reading = Reading::new();
        let read = |overrides: &Overrides| match &entry.content {
            EntryContent::Scene(scene) => overrides.applied_to(Scene::clone(scene)),
            EntryContent::Text { text, folder } => {
                let mut opener = Opener::new(overrides, &reading);
                let document = opener.parse(&text.clone()?, folder)?;
                opener.scene_in(document, Path::new(&entry.label))
            }
        };
        match &overrides.preset {
            Some(preset) if self.keeps_its_sizes => {
                let scene = drills::with_constants(&read(Overrides::NONE)?, &preset.params)?;
                Overrides { preset: None, values: overrides.values.clone() }.applied_to(scene)
            }
            _ => read(overrides),
        }
    }
}

/// An error with a place in front of its whole message, since that may already name a preset's file.
pub(super) fn with_place(place: &str, error: &Error) -> Error {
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

impl SetEntry {
    fn of_file(path: &Path, text: Result<String>) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let source = text.as_ref().ok().filter(|_| path.is_file()).map(|text| (path.to_owned(), 0..text.len()));
        Self {
            place: disk::name(path),
            label: formats::stem(path),
            content: EntryContent::Text { text, folder },
            source,
        }
    }

    fn of_scene(name: String, scene: Scene) -> Self {
        Self { place: name.clone(), label: name, content: EntryContent::Scene(scene.into()), source: None }
    }

    fn of_drill((name, mut scene): (String, Scene)) -> Self {
        scene.targets.push(Target { measure: "verdict".into(), value: Ruling::Scored.name().into(), tolerance: None });
        Self::of_scene(name, scene)
    }

    /// Each scene of a file: in a list, one after another, or on each line. The whole file may also be one.
    fn all_in(path: &Path, text: String) -> Vec<Self> {
        let whole = || vec![Self::of_file(path, Ok(text.clone()))];
        let lines = || text.lines().map(|line| line.trim().trim_end_matches(',')).filter(|line| !line.is_empty());
        let is_a_scene = |line: &str| is_pasted(line) && (line.ends_with('}') || !line.starts_with('{'));
        let is_a_list = text.trim_start().starts_with('[');
        let parts: Vec<&str> = match objects_in(&text) {
            Some(objects) if objects.len() > 1 || (is_a_list && !objects.is_empty()) => objects,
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
                source: path.is_file().then(|| (path.to_owned(), offset..offset + part.len())),
                ..Self::of_file(path, Ok(part.into()))
            }
        };
        parts.into_iter().map(entry).collect()
    }
}
