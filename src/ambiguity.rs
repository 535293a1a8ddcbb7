//! What a file can leave unsaid, so that it cannot be read until someone answers.

use std::fmt;

/// What must be stated, in a [`Reading`](crate::Reading), before a file can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ambiguity {
    /// The unit of length.
    Units,
    /// Where (0, 0) is.
    Origin,
    /// The unit of time.
    TimeUnit,
    /// Which of the file's shots is wanted.
    Shot,
    /// Which way the file's axes point.
    Axes,
    /// The unit of velocity.
    VelocityUnit,
    /// The unit of spin.
    SpinUnit,
    /// Which column holds the time or a position.
    Columns,
    /// Which table the shots were measured on.
    Table,
    /// Where the table's corners are.
    Outline,
}

/// The evidence for an [`Ambiguity`]. It prints with no remedy: the command line and the window each add their own.
///
/// Each `extent` says, in words, how far the file's positions reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AmbiguityDetail {
    UnitsUnstated {
        extent: String,
    },
    TooLargeForMetres {
        extent: String,
    },
    /// The balls are off the table in the frame of reference that was given.
    OffTheTable {
        extent: String,
    },
    /// Most of the balls are outside the outline that was given.
    OutsideTheOutline {
        outline: String,
        extent: String,
    },
    OriginUnstated {
        extent: String,
    },
    NoneNegative {
        extent: String,
    },
    OffCentre {
        extent: String,
    },
    /// `step` is the shortest time between samples, formatted for display.
    LongForSeconds {
        step: String,
    },
    /// The time column's heading names frames, or a unit that is not known.
    TimeUnitUnknown {
        heading: String,
    },
    SeveralShots {
        count: usize,
        first: String,
    },
    /// A log's columns disagree with each other as they were read. `answer` would reconcile them.
    Mismatch {
        about: Ambiguity,
        finding: String,
        answer: String,
    },
    ColumnsMissing {
        /// Each missing quantity, with the heading that sounds most like it.
        missing: Vec<(&'static str, Option<String>)>,
        /// The headings that the file does have.
        headings: String,
    },
    TableUnknown {
        /// Why the tracks do not identify the table.
        reason: String,
    },
    /// The file lacks the shot that was asked for. `message` suggests the nearest id.
    NoSuchShot {
        message: String,
    },
}

impl AmbiguityDetail {
    pub fn ambiguity(&self) -> Ambiguity {
        match self {
            Self::UnitsUnstated { .. } | Self::TooLargeForMetres { .. } | Self::OffTheTable { .. } => Ambiguity::Units,
            Self::OutsideTheOutline { .. } => Ambiguity::Outline,
            Self::OriginUnstated { .. } | Self::NoneNegative { .. } | Self::OffCentre { .. } => Ambiguity::Origin,
            Self::LongForSeconds { .. } | Self::TimeUnitUnknown { .. } => Ambiguity::TimeUnit,
            Self::SeveralShots { .. } | Self::NoSuchShot { .. } => Ambiguity::Shot,
            Self::Mismatch { about, .. } => *about,
            Self::ColumnsMissing { .. } => Ambiguity::Columns,
            Self::TableUnknown { .. } => Ambiguity::Table,
        }
    }
}

impl fmt::Display for AmbiguityDetail {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnitsUnstated { extent } => write!(out, "the file does not state its unit of length ({extent})"),
            Self::ColumnsMissing { missing, headings } => {
                let name = |quantity: &&'static str| if *quantity == "t" { "the time" } else { quantity };
                let missing: Vec<&str> = missing.iter().map(|(quantity, _)| name(quantity)).collect();
                write!(out, "no column is headed as {} (the headings are {headings})", missing.join(" or "))
            }
            Self::TableUnknown { reason } => write!(out, "it is not known which table this is, as {reason}"),
            Self::TooLargeForMetres { extent } => write!(out, "the positions are too large to be metres ({extent})"),
            Self::OffTheTable { extent } => {
                write!(out, "with these units and this origin the balls are off the table ({extent})")
            }
            Self::OutsideTheOutline { outline, extent } => {
                write!(out, "the balls are not within the corners {outline} ({extent})")
            }
            Self::OriginUnstated { extent } => write!(out, "the file does not state its origin ({extent})"),
            Self::NoneNegative { extent } => {
                write!(out, "no position is negative, so the origin may be in a corner ({extent})")
            }
            Self::OffCentre { extent } => {
                write!(out, "the positions do not fit a table around (0, 0) with x along its length ({extent})")
            }
            Self::LongForSeconds { step } => {
                write!(out, "samples are at least {step} apart, which is long for seconds")
            }
            Self::TimeUnitUnknown { heading } => write!(out, "the column \"{heading}\" is not in a known unit of time"),
            Self::SeveralShots { count, .. } => write!(out, "it holds {count} shots"),
            Self::NoSuchShot { message } => out.write_str(message),
            Self::Mismatch { finding, .. } => out.write_str(finding),
        }
    }
}
