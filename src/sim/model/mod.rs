//! What is simulated: balls, table, stroke and constants, and the rules that make a scene valid.

mod ball;
mod boundary;
mod fixtures;
mod game;
mod inputs;
mod integer;
mod jaw;
mod keys;
mod layout;
mod limits;
mod motion;
mod params;
mod provenance;
mod rack;
mod rail;
mod regime;
mod rows;
mod scene;
pub mod schema;
mod shapes;
mod spec;
mod table;
mod target;
mod validate;
mod value;

pub use ball::{BallState, Body, FROZEN_GAP, Kind, MotionState};
pub use boundary::{Boundary, BoundaryPart, Gap};
pub use fixtures::{Fixtures, MAX_FIXTURES, Span};
pub use game::{BallGroup, Game, GameState};
pub use inputs::KeyOwner;
pub use integer::{IntegerShot, STEPS_PER_METRE, from_steps, to_steps};
pub use keys::{Allowed, Key, keys};
pub use limits::{MAX_BALLS, MAX_DURATION, MAX_SPEED};
pub use motion::{Motion, Work};
pub use params::{BallParams, CushionModel, CushionParams, Edge, MouthParams, Params, Solver};
pub use provenance::{Provenance, Taped};
pub use rack::{Rack, RackShape};
pub use rail::Rail;
pub use regime::Regime;
pub use rows::{ADJUST_INPUTS, BALL_INPUTS, KIND_INPUTS, PARAMS, RACK_INPUTS, STRIKE_INPUTS};
pub use scene::{Adjust, Ball, Preset, Scene, Strike};
pub use shapes::{Exit, Line, Nose, PocketOpening};
pub use spec::{Domain, Fitting, Group, InputRange, NumericInput, Spec};
pub use table::jaw_curves;
pub use target::{Target, UnknownInput};
pub use validate::ChangedInputs;
pub use value::Value;

/// Declares an enum whose variants each have one name, used in files, on the command line and on screen.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)+
        }

        #[allow(dead_code, reason = "not every enum is listed as well as named")]
        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
            pub(crate) const NAMES: &[&str] = &[$($text),+];

            /// The name that files and commands use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::error::Error;

            fn from_str(text: &str) -> crate::error::Result<Self> {
                let found = Self::ALL.iter().find(|each| each.name().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| crate::error::Error::unknown("value", text, Self::NAMES))
            }
        }
    };
}
pub(crate) use named_enum;
