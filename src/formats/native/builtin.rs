//! The presets and example scenes that are compiled in.

use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::sim::model::{Edge, Params, Preset};

macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../../presets/", $folder, $name, ".json")))),+]
    };
}

const PRESETS: &[(&str, &str)] = embed!("":
    "pool-measured", "snooker-measured", "carom-match",
    "pool-9ft", "pool-7ft", "snooker", "snooker-6ft", "carom", "carom-measured", "sagu", "sagu-5ft", "mathavan-2010",
    "bowling", "curling", "bowls", "minigolf",
);

const SCENES: &[(&str, &str)] = embed!("scenes/":
    "round-the-table", "bank", "kick", "break", "draw-and-follow", "throw", "jaw-rattle", "jump", "masse", "cradle",
    "nine-ball-break", "snooker-break", "sagu-opening",
    "bowling-hook", "curling-draw", "curling-swept", "curling-take-out", "bowls-draw", "minigolf-hole",
);

/// The drills from easy to hard, by how often each survives a player's error.
pub const DRILLS: &[(&str, &str)] = embed!("drills/":
    "01-ticky", "02-three-cushion-bank", "03-short-angle", "04-twice-round",
    "05-plus", "06-cross-table", "07-round-the-table", "08-end-to-end",
    "09-double-the-rail", "10-cross-to-the-corner", "11-umbrella", "12-long-angle",
);

/// The scene that the workbench opens on.
pub const FIRST_SCENE: &str = "round-the-table";

/// Noisy tracks simulated from known constants. It is opened by name like a scene, but not listed as one.
pub const TRACKS: &str = "synthetic-tracks";

fn index_of(list: &[(&str, &str)], name: &str) -> Option<usize> {
    list.iter().position(|(each, _)| *each == name)
}

pub fn preset_names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|(name, _)| *name)
}

pub fn scene_names() -> impl Iterator<Item = &'static str> {
    SCENES.iter().map(|(name, _)| *name)
}

pub fn preset_text(name: &str) -> Option<&'static str> {
    index_of(PRESETS, name).map(|index| PRESETS[index].1)
}

pub fn example_text(name: &str) -> Option<&'static str> {
    index_of(SCENES, name).map(|index| SCENES[index].1)
}

/// The text of an example scene, or of the built-in tracks.
pub fn scene_text(name: &str) -> Option<&'static str> {
    let tracks = (name == TRACKS).then_some(include_str!("../../../recordings/synthetic-tracks.json"));
    example_text(name).or(tracks)
}

pub fn preset(name: &str) -> Result<Preset> {
    static PARSED: [OnceLock<Result<Preset>>; PRESETS.len()] = [const { OnceLock::new() }; PRESETS.len()];
    let index = index_of(PRESETS, name).ok_or_else(|| Error::unknown("preset", name, preset_names()))?;
    PARSED[index].get_or_init(|| Preset::from_json(PRESETS[index].1)).clone()
}

/// The measured preset of the same game as a table.
#[cfg(feature = "gui")]
pub fn measured_like(table: &Params) -> Result<Preset> {
    /// Between a snooker ball's and a pool ball's, m.
    const MAX_SNOOKER_RADIUS: f64 = 0.027;
    preset(match table.table.edge {
        Edge::Cushions => "carom-match",
        Edge::Pockets if table.ball.radius < MAX_SNOOKER_RADIUS => "snooker-measured",
        Edge::Pockets | Edge::Open => "pool-measured",
    })
}

/// The built-in sets, a scene a line: tests to play on a real table, and published observations of real tables.
pub const SETS: [(&str, &str); 5] = [
    ("pool-tests", include_str!("../../../presets/sets/pool-tests.jsonl")),
    ("snooker-tests", include_str!("../../../presets/sets/snooker-tests.jsonl")),
    ("carom-tests", include_str!("../../../presets/sets/carom-tests.jsonl")),
    ("pool-observations", include_str!("../../../presets/sets/pool-observations.jsonl")),
    ("snooker-observations", include_str!("../../../presets/sets/snooker-observations.jsonl")),
];

/// A preset for each usual size of table.
const USUAL_TABLES: [&str; 7] = ["carom", "pool-9ft", "snooker", "pool-7ft", "sagu", "snooker-6ft", "sagu-5ft"];

pub fn usual_tables() -> Result<Vec<Preset>> {
    USUAL_TABLES.into_iter().map(preset).collect()
}
