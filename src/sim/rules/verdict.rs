//! What a referee says of one stroke.

use serde::Serialize;

use crate::sim::model::named_enum;

named_enum! {
    /// What a referee would call.
    #[non_exhaustive]
    Ruling {
        /// A rule was broken.
        Foul = "foul",
        /// The stroke was fair, and won nothing.
        Missed = "missed",
        /// The striker plays on.
        Scored = "scored",
    }
}

/// How a shot stands under its game's rules. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Scored, missed or a foul.
    #[serde(rename = "outcome")]
    pub ruling: Ruling,
    /// The points won, or negative for a penalty.
    pub points: i32,
    /// The reason for the ruling, in a player's words.
    pub reason: String,
    /// Nothing after this time mattered to a score, s.
    #[serde(skip)]
    pub(crate) decided_at: f64,
}

impl Verdict {
    pub(crate) fn scored(points: usize, decided_at: f64, reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Scored, points: points as i32, reason: reason.into(), decided_at }
    }

    pub(crate) fn missed(reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Missed, points: 0, reason: reason.into(), decided_at: f64::INFINITY }
    }

    pub(crate) fn foul(penalty: usize, reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Foul, points: -(penalty as i32), ..Self::missed(reason) }
    }

    pub(crate) fn scores(&self) -> bool {
        self.ruling == Ruling::Scored
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let points = if self.points == 0 { String::new() } else { format!(" {:+}", self.points) };
        write!(formatter, "{}{points}: {}", self.ruling, self.reason)
    }
}
