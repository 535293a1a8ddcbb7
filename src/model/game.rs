//! The little that a verdict needs to know about a game in progress.

use serde::{Deserialize, Serialize};

use super::named_enum;

named_enum! {
    Game {
        ThreeCushion = "three-cushion",
        Sagu = "sagu",
        NineBall = "nine-ball",
        EightBall = "eight-ball",
        Snooker = "snooker",
    }
}

named_enum! {
    /// The striker's balls at eight-ball.
    Group {
        Solids = "solids",
        Stripes = "stripes",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a game like {\"rules\": \"nine-ball\"}")]
pub struct GameState {
    pub rules: Game,
    /// Eight-ball: `None` while the table is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
    /// Snooker: `red`, `colour` for any colour after a red, or a colour's name. `None` means the lowest ball left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
}

impl GameState {
    pub const BALLS_ON: &[&str] = &["red", "colour", "yellow", "green", "brown", "blue", "pink", "black"];

    pub fn new(rules: Game) -> Self {
        Self { rules, group: None, on: None }
    }
}
