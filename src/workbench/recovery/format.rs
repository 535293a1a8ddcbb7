//! The files in a recovery folder. An index holds the scenes, and names the large parts, which never change.

use crate::track::camera::Camera;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::clips::{ClipsFile, KeptClips};
use super::nested::{Nested, nested, nested_track, track_in};
use super::work::{KeptScene, KeptTable, Pin, PinLook, Shown, Work};
use crate::error::{Error, Result};
use crate::formats::json::{self, Outline};
use crate::formats::{self, Recording, disk, migrations};
use crate::lab::calibration::Calibration;
use crate::lab::constant_fitter::Estimate;
use crate::lab::stroke_fit::Fit;
use crate::sim::model::{Params, Preset, Scene};
use crate::track::camera::Lens;
use crate::workbench::jobs::{ShotList, Table};

const FORMAT: &str = "cushionlab-recovery";
const VERSION: u32 = 2;
pub const INDEX: &str = "work.json";

#[derive(Serialize, Deserialize)]
pub struct Index {
    format: String,
    version: u32,
    /// What there is, in words.
    pub items: Vec<String>,
    #[serde(default)]
    tables: Vec<TableEntry>,
    scenes: Vec<SceneEntry>,
    pins: Vec<PinEntry>,
    /// The names of two files.
    calibration: Option<String>,
    #[serde(default)]
    clips: Option<String>,
    /// The set's scenes.
    #[serde(default)]
    shots: Vec<Nested>,
    #[serde(default)]
    current_shot: usize,
    #[serde(default)]
    is_set_shown: bool,
    #[serde(default)]
    is_table_shown: bool,
    #[serde(default)]
    is_for_next_time: bool,
    #[serde(default)]
    shots_set_aside: Vec<Nested>,
}

#[derive(Serialize, Deserialize)]
struct TableEntry {
    /// Two presets: what the constants started from, and what they are.
    baseline: Nested,
    constants: Nested,
    shot: SceneEntry,
    is_saved: bool,
}

#[derive(Serialize, Deserialize)]
struct SceneEntry {
    scene: Nested,
    track: Option<Nested>,
}

#[derive(Serialize, Deserialize)]
pub struct PinEntry {
    pub name: String,
    #[serde(default)]
    pub look: PinLook,
    pub file: String,
}

#[derive(Serialize, Deserialize)]
struct CalibrationFile {
    preset: Nested,
    estimates: Vec<EstimateEntry>,
    #[serde(default)]
    not_fitted: Vec<String>,
    cancelled: bool,
    shots: Vec<ShotEntry>,
    /// If its lens was fitted.
    #[serde(default)]
    camera: Option<Nested>,
}

#[derive(Serialize, Deserialize)]
struct EstimateEntry {
    key: String,
    start: f64,
    value: f64,
    /// Null if it is unbounded.
    uncertainty: Option<f64>,
    pinned_down: bool,
    #[serde(default)]
    trades_with: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct ShotEntry {
    track: Nested,
    /// The scenes that fit it under the old constants and the new.
    before: Nested,
    after: Nested,
    held_out: bool,
}

fn write(path: &Path, file: &impl Serialize) -> Result<()> {
    formats::write_text(path, &serde_json::to_string(file).expect("our types have string keys"))
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let parse = |text: String| Outline::of(&text)?.require(FORMAT, VERSION).and_then(|()| json::parse(&text));
    disk::read_text(path).and_then(parse).map_err(|error: Error| error.in_file(path.display()))
}

impl Index {
    /// `pins`, `calibration` and `clips` name the parts that are already written.
    pub fn of(work: &Work, pins: Vec<PinEntry>, calibration: Option<String>, clips: Option<String>) -> Self {
        let entry = |unsaved: &KeptScene| SceneEntry {
            scene: nested(unsaved.scene.to_json()),
            track: unsaved.track.as_deref().map(nested_track),
        };
        let table = |KeptTable { table, shot, is_saved }: &KeptTable| TableEntry {
            baseline: nested(table.preset.to_json()),
            constants: nested(table.empty_scene().constants().to_json()),
            shot: entry(shot),
            is_saved: *is_saved,
        };
        let scenes = work.scenes.iter().map(entry).collect();
        let lines = |shots: &ShotList| shots.iter().map(|shot| nested(shot.to_json_line())).collect();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            items: work.items(),
            tables: work.tables.iter().map(table).collect(),
            scenes,
            pins,
            calibration,
            clips,
            shots: lines(&work.shots),
            shots_set_aside: lines(&work.shots_set_aside),
            current_shot: work.current_shot,
            is_set_shown: work.shown == Shown::Set,
            is_table_shown: work.shown == Shown::Table,
            is_for_next_time: work.is_for_next_time,
        }
    }

    /// Whether the user asked for the work back, or it has nothing but what is always kept.
    pub fn comes_back_unasked(&self) -> bool {
        let is_all_lasting = self.tables.iter().all(|table| table.is_saved)
            && self.scenes.is_empty()
            && self.calibration.is_none()
            && self.clips.is_none()
            && self.shots_set_aside.is_empty();
        self.is_for_next_time || is_all_lasting
    }

    pub fn names(&self, file: &str) -> bool {
        self.pins.iter().map(|pin| &pin.file).chain(&self.calibration).chain(&self.clips).any(|named| named == file)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write(&folder.join(INDEX), self)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        read(&folder.join(INDEX))
    }

    /// All that can be read of the work, and an error for each part that cannot.
    pub fn work(self, folder: &Path) -> (Work, Vec<Error>) {
        let scene = |entry: SceneEntry| {
            let track = entry.track.as_deref().map(track_in).transpose()?;
            Ok(KeptScene { scene: Scene::from_json(entry.scene.get())?, track })
        };
        let table = |entry: TableEntry| {
            let preset = Arc::new(Preset::from_json(entry.baseline.get())?);
            let params = Preset::from_json(entry.constants.get())?.params;
            let table = Table::of(&Scene { preset, params, ..Scene::blank() });
            Ok(KeptTable { table, shot: scene(entry.shot)?, is_saved: entry.is_saved })
        };
        let pin = |entry: PinEntry| {
            Ok(Pin { name: entry.name, look: entry.look, recording: Recording::open(folder.join(entry.file))? })
        };
        let shot = |nested: Nested| Scene::from_json(nested.get()).map(Arc::new);
        let mut errors = Vec::new();
        let mut work = Work {
            tables: readable(self.tables, table, &mut errors),
            scenes: readable(self.scenes, scene, &mut errors),
            pins: readable(self.pins, pin, &mut errors),
            calibration: readable(self.calibration, |file| read_calibration(&folder.join(file)), &mut errors).pop(),
            clips: readable(self.clips, |file| read_clips(&folder.join(file)), &mut errors).pop(),
            shots: readable(self.shots, shot, &mut errors).into(),
            current_shot: self.current_shot,
            shown: match (self.is_set_shown, self.is_table_shown) {
                (true, _) => Shown::Set,
                (_, true) => Shown::Table,
                _ => Shown::Scene,
            },
            shots_set_aside: readable(self.shots_set_aside, shot, &mut errors).into(),
            is_for_next_time: self.is_for_next_time,
        };
        if self.version == 1 {
            let current_shot = work.shots.get(work.current_shot).map(|shot| &**shot);
            let scenes = work.scenes.iter().map(|kept| &kept.scene);
            let kept = |scene: &Scene| {
                let table = Table::of(scene);
                KeptTable {
                    is_saved: !table.is_changed(),
                    table,
                    shot: KeptScene { scene: scene.clone(), track: None },
                }
            };
            let holders = migrations::holders_of_tables(scenes, current_shot, self.is_set_shown);
            work.tables = holders.into_iter().map(kept).collect();
        }
        (work, errors)
    }
}

/// The parts that can be read. One that is damaged must not cost the others.
fn readable<E, T>(
    entries: impl IntoIterator<Item = E>,
    read: impl Fn(E) -> Result<T>,
    errors: &mut Vec<Error>,
) -> Vec<T> {
    entries.into_iter().filter_map(|entry| read(entry).map_err(|error| errors.push(error)).ok()).collect()
}

pub fn write_clips(path: &Path, kept: &KeptClips) -> Result<()> {
    write(path, &ClipsFile::of(kept))
}

fn read_clips(path: &Path) -> Result<Arc<KeptClips>> {
    read::<ClipsFile>(path)?.kept().map(Arc::new).map_err(|error| error.in_file(path.display()))
}

pub fn write_calibration(path: &Path, found: &Calibration) -> Result<()> {
    let estimate =
        |&Estimate { key, start, value, uncertainty, pinned_down, ref trades_with }: &Estimate| EstimateEntry {
            key: key.into(),
            start,
            value,
            uncertainty: uncertainty.is_finite().then_some(uncertainty),
            pinned_down,
            trades_with: trades_with.iter().map(|&key| key.into()).collect(),
        };
    let shot = |shot: usize| ShotEntry {
        track: nested_track(&found.after[shot].track),
        before: nested(found.before[shot].shot.scene.to_json()),
        after: nested(found.after[shot].shot.scene.to_json()),
        held_out: found.held_out[shot],
    };
    let file = CalibrationFile {
        preset: nested(found.preset.to_json()),
        estimates: found.estimates.iter().map(estimate).collect(),
        not_fitted: found.not_fitted.clone(),
        cancelled: found.cancelled,
        shots: (0..found.after.len()).map(shot).collect(),
        camera: found.camera.as_ref().map(Camera::to_json).map(nested),
    };
    write(path, &file)
}

fn read_calibration(path: &Path) -> Result<Arc<Calibration>> {
    let file: CalibrationFile = read(path)?;
    let known = |key: &String| match Lens::TERMS.iter().find(|term| term.key == key) {
        Some(term) => Ok(term.key),
        None => Params::spec(key).map(|spec| spec.key),
    };
    let estimate = |EstimateEntry { key, start, value, uncertainty, pinned_down, trades_with }| {
        let trades_with = trades_with.iter().map(known).collect::<Result<_>>()?;
        let uncertainty = uncertainty.unwrap_or(f64::INFINITY);
        Ok(Estimate { key: known(&key)?, start, value, uncertainty, pinned_down, trades_with })
    };
    let mut found = Calibration {
        preset: Preset::from_json(file.preset.get())?,
        estimates: file.estimates.into_iter().map(estimate).collect::<Result<_>>()?,
        not_fitted: file.not_fitted,
        before: Vec::new(),
        after: Vec::new(),
        held_out: Vec::new(),
        cancelled: file.cancelled,
        camera: file.camera.map(|camera| Camera::from_json(camera.get())).transpose()?,
        // The preset's note says how many were met.
        targets: Default::default(),
    };
    for shot in file.shots {
        let track = track_in(&shot.track)?;
        let fit = |scene: &RawValue| {
            let scene = Scene::from_json(scene.get())?;
            if !scene.ball_ids().eq(track.ball_ids()) {
                return Err(Error::format("a fit has other balls than its track").in_file(path.display()));
            }
            Ok(Fit::of(&track, scene))
        };
        found.before.push(fit(&shot.before)?);
        found.after.push(fit(&shot.after)?);
        found.held_out.push(shot.held_out);
    }
    if found.after.is_empty() {
        return Err(Error::format("the calibration has no shots").in_file(path.display()));
    }
    Ok(found.into())
}
