//! Which table some tracks were measured on: the one that the user names, their file stores, or their rebounds show.

use std::fmt;
use std::sync::Arc;

use glam::DVec2;

use super::foreign::tailuge_table;
use super::native::builtin::{self, usual_tables};
use super::{Notes, Overrides, Reading};
use crate::ambiguity::AmbiguityDetail;
use crate::error::Result;
use crate::sim::math::brief;
use crate::sim::model::{Group, KeyOwner, Params, Preset, Scene, Taped};
use crate::track::opening::opening_scene;
use crate::track::table::{has_room, shown_by};
use crate::track::{ReadAs, Track};

/// How the table of some tracks was identified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableSource {
    Named,
    Stored,
    /// The balls turn at this table's cushions.
    Inferred,
    /// Nothing identifies the table, and this one only has room for the tracks.
    Guessed,
}

/// An empty table for some tracks. It prints as a sentence that says which it is, and why.
pub struct TracksTable {
    pub scene: Scene,
    pub source: TableSource,
}

impl fmt::Display for TracksTable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Taped { length, width, .. } = self.scene.taped();
        let reason = match self.source {
            TableSource::Named => "as given",
            TableSource::Stored => "as the file says",
            TableSource::Inferred => "as the balls turn at its cushions",
            TableSource::Guessed => "which is only a guess",
        };
        write!(out, "the table is {}, {} by {} m, {reason}", self.scene.preset.name, brief(length, 4), brief(width, 4))
    }
}

fn names_a_preset(reading: &Reading, overrides: &Overrides) -> bool {
    reading.table.is_some() || overrides.preset.is_some()
}

/// A table with the overrides of its constants.
fn overridden(table: Scene, overrides: &Overrides) -> Result<Scene> {
    let mut overrides = overrides.clone();
    // Keys of the stroke and the balls have nothing to act on yet.
    overrides.values.retain(|(key, _)| !matches!(KeyOwner::of(key), KeyOwner::Strike | KeyOwner::Ball { .. }));
    overrides.applied_to(table)
}

/// The usual table that is nearest to some sizes, with those sizes.
fn table_of_sizes(sizes: &Overrides) -> Result<Scene> {
    let distance = |usual: &Preset| {
        let mut params = usual.params;
        // A bad value is refused below, with the rest.
        let _ = sizes.values.iter().try_for_each(|(key, value)| params.set(key, value));
        let other_edge = f64::from(params.table.edge != usual.params.table.edge);
        (params.half_size() - usual.params.half_size()).abs().element_sum() + other_edge
    };
    let nearest = usual_tables()?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    sizes.applied_to(Scene::new(nearest.expect("there are usual tables")))
}

/// The user's table, if they have named a preset, a size, or a camera, which holds its table's sizes.
pub fn named_table(reading: &Reading, overrides: &Overrides) -> Result<Option<Scene>> {
    let is_a_size = |key: &str| Params::find(key).is_some_and(|spec| spec.group == Group::Table);
    let mut sizes = Overrides::default();
    if let Some(camera) = &reading.camera {
        let taped = Taped::KEYS.into_iter().zip(camera.setup().table.to_array());
        sizes.values.extend(taped.map(|(key, metres)| (key.to_owned(), metres.into())));
    }
    sizes.values.extend(overrides.values.iter().filter(|(key, _)| is_a_size(key)).cloned());
    let table = match (&overrides.preset, &reading.table) {
        (Some(preset), _) => Scene::new(preset.clone()),
        (None, Some(table)) => table.clone(),
        (None, None) if sizes.is_empty() => return Ok(None),
        (None, None) => table_of_sizes(&sizes)?,
    };
    overridden(table, overrides).map(Some)
}

/// A preset or a size among the overrides also says what table a track file is of.
pub(super) fn with_users_table(reading: &Reading, overrides: &Overrides) -> Result<Reading> {
    Ok(Reading { table: named_table(reading, overrides)?, ..reading.clone() })
}

/// Stores the user's table in tracks that were just read, and centres any that were measured from a corner.
pub(super) fn assign_table(
    tracks: &mut [Track],
    overrides: &Overrides,
    reading: &Reading,
    notes: &mut Notes,
) -> Result<()> {
    let has_no_centre = tracks.iter().any(|track| track.corner.is_some() && track.table.is_none());
    if named_table(reading, overrides)?.is_some()
        && let Some(table) = stated_table(tracks, overrides, reading)?
    {
        let read_as = tracks.first().map(|track| track.read_as).unwrap_or_default();
        // Sizes that no table of ours can take are still the audit's to use.
        let preset = Arc::new(with_stated_sizes(table.scene.clone(), &read_as).unwrap_or(table.scene).constants());
        for track in tracks {
            track.centre_on(&preset.params);
            track.table = Some(preset.clone());
        }
    } else if has_no_centre && !reading.is_preview {
        match shown_by(tracks, usual_tables()?) {
            Ok(table) => tracks.iter_mut().for_each(|track| track.centre_on(&table.params)),
            Err(_) => notes.add_with_option(
                "its origin is a corner, so where the centre is stays open until its table is named",
                " with --preset",
            ),
        }
    }
    Ok(())
}

/// The table that the user names, or else the one that is stored with the tracks.
pub fn stated_table(tracks: &[Track], overrides: &Overrides, reading: &Reading) -> Result<Option<TracksTable>> {
    let named = named_table(reading, overrides)?;
    let source = if named.is_some() { TableSource::Named } else { TableSource::Stored };
    let mut stored = tracks.iter().filter_map(|track| track.table.as_deref());
    let scene = match stored.next() {
        Some(first) if !names_a_preset(reading, overrides) => {
            if let Some(other) = stored.find(|other| other.params != first.params) {
                let reason = format!("its shots are of two tables, {} and {}", first.name, other.name);
                return Err(AmbiguityDetail::TableUnknown { reason }.into());
            }
            Some(overridden(Scene::new(first.clone()), overrides)?)
        }
        _ => named,
    };
    Ok(scene.map(|scene| TracksTable { scene, source }))
}

/// The table that tracks are known to be on. If it is not known, the error asks.
pub fn known_table(tracks: &[Track], overrides: &Overrides, reading: &Reading) -> Result<TracksTable> {
    let read_as = tracks.first().map(|track| track.read_as).unwrap_or_default();
    let (scene, source) = match (stated_table(tracks, overrides, reading)?, read_as.table_size) {
        (Some(TracksTable { scene, source }), _) => (scene, source),
        (None, Some(size)) => (overridden(nearest_in_size(size)?, overrides)?, TableSource::Named),
        (None, None) => (overridden(Scene::new(shown_by(tracks, usual_tables()?)?), overrides)?, TableSource::Inferred),
    };
    Ok(TracksTable { scene: with_stated_sizes(scene, &read_as)?, source })
}

/// The usual table whose length and width are nearest to these.
pub fn nearest_in_size(size: DVec2) -> Result<Scene> {
    let distance = |usual: &Preset| (2.0 * usual.params.half_size() - size).abs().element_sum();
    Ok(Scene::new(
        usual_tables()?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are usual tables"),
    ))
}

/// A table with the outline and the ball that the user has given for some tracks.
fn with_stated_sizes(mut table: Scene, read_as: &ReadAs) -> Result<Scene> {
    let Params { ball, cushion, .. } = table.params;
    let sides = read_as.table_size.map(|size| [("table.length", size.x), ("table.width", size.y)]);
    let balls = read_as
        .ball_radius
        .map(|radius| [("ball.radius", radius), ("cushion.nose_height", cushion.nose_height * radius / ball.radius)]);
    table.set_all(sides.into_iter().chain(balls).flatten().map(|(key, metres)| (key, metres.into())))?;
    Ok(table)
}

/// For drawing tracks and starting from them: their known table, or else the first that has room for them.
pub fn likely_table(tracks: &[Track], overrides: &Overrides, reading: &Reading) -> Result<TracksTable> {
    match known_table(tracks, overrides, reading) {
        Err(error) if error.ambiguity().is_some() => {}
        known => return known,
    }
    let built_in = |name| builtin::preset(name).map(Scene::new);
    let tables = [
        built_in("carom")?,
        tailuge_table(true, None)?,
        built_in("pool-9ft")?,
        tailuge_table(false, None)?,
        built_in("snooker")?,
    ];
    let first = tables.iter().find(|table| has_room(&table.params, tracks)).unwrap_or(&tables[0]);
    Ok(TracksTable { scene: overridden(first.clone(), overrides)?, source: TableSource::Guessed })
}

/// The shot that a track's file offers, or else its opening layout with a stroke estimated from its first samples.
pub fn starting_scene(track: &Track, overrides: &Overrides, reading: &Reading) -> Result<Scene> {
    if let Some(scene) = &track.simulation {
        return overrides.applied_to(Scene::clone(scene));
    }
    let table = likely_table(std::slice::from_ref(track), overrides, reading)?.scene;
    overrides.applied_to(opening_scene(&track.centred_on(&table.params), &table)?)
}
