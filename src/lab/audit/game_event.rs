//! What a player or a game does to the balls, which no law forbids.

use crate::sim::model::named_enum;

named_enum! {
    GameEventKind {
        Stroke = "stroke",
        Pot = "pot",
        /// A ball was put somewhere else.
        Placed = "placed",
        /// A slow ball was stopped, or a slipping one made to roll.
        Snap = "snap",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GameEvent {
    /// The time of the first frame that shows the event, s.
    pub t: f64,
    pub kind: GameEventKind,
    pub ball: usize,
}
