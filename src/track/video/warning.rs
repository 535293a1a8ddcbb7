//! What a user should know about the tracks that a clip gave.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClipWarningKind {
    /// The frames' times are wrong in a way that could not be repaired.
    BadClock,
    /// Doubled, lost or unevenly timed frames were made good.
    ClockRepaired,
    CameraMoved,
    /// Part of the file could not be decoded.
    Damaged,
    /// Balls moved in some way that was no shot, or never moved.
    NoShot,
    /// A moving ball went out of sight away from the pockets, and was not found again.
    BallLost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClipWarning {
    pub kind: ClipWarningKind,
    pub message: String,
}

impl ClipWarning {
    pub fn new(kind: ClipWarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl fmt::Display for ClipWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}
