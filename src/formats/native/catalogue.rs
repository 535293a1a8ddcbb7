//! The built-in tables and shots by game, each with a line that tells it from the others.

use super::builtin;
use crate::sim::model::{Params, Scene, named_enum};

named_enum! {
    /// The game that a table is built for. A shot of one fits any table of that kind, and no other.
    TableKind {
        Pool = "Pool",
        Carom = "Carom",
        Snooker = "Snooker",
        FourBall = "Four-ball",
        Bowling = "Bowling",
        Curling = "Curling",
        Bowls = "Bowls",
        Minigolf = "Minigolf",
    }
}

/// A built-in preset or scene.
pub struct Entry {
    pub name: &'static str,
    pub kind: TableKind,
    pub summary: &'static str,
}

const fn entry(name: &'static str, kind: TableKind, summary: &'static str) -> Entry {
    Entry { name, kind, summary }
}

use TableKind::{Bowling, Bowls, Carom, Curling, FourBall, Minigolf, Pool, Snooker};

pub const PRESETS: &[Entry] = &[
    entry("pool-9ft", Pool, "Nine feet, with textbook constants"),
    entry("pool-measured", Pool, "Nine feet, fitted to real tables: the one to copy"),
    entry("pool-7ft", Pool, "A bar table, with the constants of pool-9ft"),
    entry("carom", Carom, "A heated match table, in round figures"),
    entry("carom-match", Carom, "Fitted to a filmed match: the one to copy"),
    entry("carom-measured", Carom, "An earlier fit, on which no ball can hop"),
    entry("snooker", Snooker, "Full size, with estimated pockets"),
    entry("snooker-measured", Snooker, "Full size, with templates' pockets: the one to copy"),
    entry("snooker-6ft", Snooker, "A home table, with small balls"),
    entry("mathavan-2010", Snooker, "The constants of Mathavan's paper"),
    entry("sagu", FourBall, "A Korean club table, with large balls"),
    entry("sagu-5ft", FourBall, "A home table, with small balls"),
    entry("bowling", Bowling, "An oiled ten-pin lane"),
    entry("curling", Curling, "A sheet of ice"),
    entry("bowls", Bowls, "A rink of medium pace"),
    entry("minigolf", Minigolf, "Felt and boards"),
];

pub const SCENES: &[Entry] = &[
    entry("bank", Pool, "An object ball off one rail"),
    entry("kick", Pool, "The cue ball off a rail, round a blocker"),
    entry("draw-and-follow", Pool, "Backspin, stun and topspin side by side"),
    entry("throw", Pool, "Side spin turns the object ball"),
    entry("jaw-rattle", Pool, "Too hard for the pocket"),
    entry("jump", Pool, "Over a blocker"),
    entry("cradle", Pool, "Five frozen balls pass on a hit"),
    entry("break", Pool, "Fifteen balls, with seeded gaps"),
    entry("nine-ball-break", Pool, "From the side rail"),
    entry("round-the-table", Carom, "Three cushions, where the models part"),
    entry("masse", Carom, "A steep cue curves the ball"),
    entry("snooker-break", Snooker, "Thin off the pack, and back to baulk"),
    entry("sagu-opening", FourBall, "Both reds, and not the other white"),
    entry("bowling-hook", Bowling, "Skids, then hooks into the pins"),
    entry("curling-draw", Curling, "Curls round a guard"),
    entry("curling-swept", Curling, "Sweeping takes it further and straighter"),
    entry("curling-take-out", Curling, "Drives out a stone, and stays"),
    entry("bowls-draw", Bowls, "A biased bowl bends to the jack"),
    entry("minigolf-hole", Minigolf, "A hole in one, off two boards"),
];

/// The built-in table that a scene's is most like: the one that it names if that has its balls and edge, or else the
/// nearest in size.
pub fn nearest_table(scene: &Scene) -> &'static Entry {
    let own = &scene.params;
    let unlikeness = |entry: &&Entry| {
        let Ok(preset) = builtin::preset(entry.name) else { return f64::INFINITY };
        let Params { table, ball, .. } = preset.params;
        let ratio = |one: f64, other: f64| one.max(other) / one.min(other);
        let sizes = ratio(table.length, own.table.length) + BALL_WEIGHT * ratio(ball.radius, own.ball.radius);
        match (table.edge == own.table.edge, preset.name == scene.preset.name && ball.radius == own.ball.radius) {
            (true, true) => 0.0,
            (true, false) => sizes,
            (false, _) => f64::INFINITY,
        }
    };
    let named = PRESETS.iter().find(|entry| entry.name == scene.preset.name && unlikeness(entry) == 0.0);
    named.or_else(|| PRESETS.iter().min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b)))).unwrap_or(&PRESETS[0])
}

/// One game has tables of many lengths but balls of few sizes, so the balls count this many times more.
const BALL_WEIGHT: f64 = 8.0;

impl TableKind {
    pub fn of(scene: &Scene) -> Self {
        nearest_table(scene).kind
    }

    pub fn is_billiards(self) -> bool {
        matches!(self, Pool | Carom | Snooker | FourBall)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_built_in_is_listed_once_and_is_known_by_its_constants_alone() {
        let sorted = |mut names: Vec<&'static str>| {
            names.sort_unstable();
            names
        };
        let listed = |entries: &[Entry]| sorted(entries.iter().map(|entry| entry.name).collect());
        assert_eq!(listed(PRESETS), sorted(builtin::preset_names().collect()));
        assert_eq!(listed(SCENES), sorted(builtin::scene_names().collect()));
        let presets = PRESETS.iter().map(|entry| (entry, Scene::new(builtin::preset(entry.name).unwrap())));
        for (entry, scene) in presets.chain(SCENES.iter().map(|entry| (entry, Scene::open(entry.name).unwrap()))) {
            assert_eq!(TableKind::of(&Scene { params: scene.params, ..Scene::blank() }), entry.kind, "{}", entry.name);
        }
    }
}
