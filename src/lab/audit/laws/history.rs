//! What the laws remember of a ball from frame to frame.

use glam::DVec2;

/// The least that a ball has had since it was last touched.
#[derive(Clone, Copy)]
pub struct Lows {
    pub energy: f64,
    pub slip: f64,
    pub side: f64,
    /// When it last had no more of any.
    pub t: f64,
    pub is_accused: bool,
}

/// A ball's going to and fro in one place.
#[derive(Clone, Default)]
pub struct Tremor {
    pub place: DVec2,
    pub first_turn: f64,
    pub last_turn: f64,
    pub turns: usize,
    /// How it last moved.
    pub velocity: DVec2,
    pub fastest: f64,
    pub is_accused: bool,
}

/// What is remembered of one ball.
#[derive(Clone, Default)]
pub struct Watch {
    /// Potted, or otherwise gone from the table.
    pub is_out: bool,
    pub lows: Option<Lows>,
    pub tremor: Tremor,
}
