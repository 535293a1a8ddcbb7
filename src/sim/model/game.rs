//! The little that a verdict needs to know about a game in progress.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::named_enum;

named_enum! {
    /// The rules by which a shot is judged.
    #[non_exhaustive]
    Game {
        /// Carom: both other balls, with three cushions before the second.
        ThreeCushion = "three-cushion",
        /// Korean four-ball: both reds, and not the opponent's ball.
        Sagu = "sagu",
        /// A ball's id is its number.
        NineBall = "nine-ball",
        /// A ball's id is its number. Pockets are not called.
        EightBall = "eight-ball",
        /// A ball's id starts with its colour.
        Snooker = "snooker",
    }
}

named_enum! {
    /// The striker's balls at eight-ball.
    BallGroup {
        Solids = "solids",
        Stripes = "stripes",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a game like {\"rules\": \"nine-ball\"}")]
pub struct GameState {
    #[schemars(with = "String", extend("enum" = Game::NAMES))]
    pub rules: Game,
    /// Eight-ball: left out while the table is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("enum" = BallGroup::NAMES))]
    pub group: Option<BallGroup>,
    /// Snooker: `red`, `colour` for any colour after a red, or a colour's name. By default, the lowest ball left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = GameState::BALLS_ON))]
    pub on: Option<String>,
    /// The colour of each ball whose id does not say it, by id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub colours: BTreeMap<String, String>,
}

impl GameState {
    pub const BALLS_ON: &[&str] = &["red", "colour", "yellow", "green", "brown", "blue", "pink", "black"];

    pub fn new(rules: Game) -> Self {
        Self { rules, group: None, on: None, colours: BTreeMap::new() }
    }
}
