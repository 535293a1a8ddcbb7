//! What the laws remember of a ball from frame to frame.

use glam::DVec2;

/// A ball's lowest energy, slip and side spin since its last contact.
#[derive(Clone, Copy)]
pub struct Minima {
    pub energy: f64,
    pub slip: f64,
    /// The side spin as a speed of the surface, m/s.
    pub side: f64,
    /// The last time at which all three were at their lowest, s.
    pub t: f64,
    pub is_reported: bool,
}

/// A ball's motion to and fro in one place.
#[derive(Clone, Default)]
pub struct Oscillation {
    pub place: DVec2,
    pub first_turn: f64,
    pub last_turn: f64,
    pub turns: usize,
    /// The ball's velocity when it last moved.
    pub velocity: DVec2,
    pub max_speed: f64,
    pub is_reported: bool,
}

/// What is remembered of one ball.
#[derive(Clone, Default)]
pub struct BallHistory {
    /// Whether the ball is potted, or otherwise gone from the table.
    pub is_out: bool,
    pub minima: Option<Minima>,
    pub oscillation: Oscillation,
    /// When it last touched anything, s.
    pub last_contact: Option<f64>,
}

/// A contact that did not bounce. They are reported together, once all are known.
pub struct DeadBounce {
    pub t: f64,
    pub balls: Vec<usize>,
    pub place: DVec2,
    /// "ball cue meets the foot rail".
    pub what: String,
    pub approach: f64,
}
