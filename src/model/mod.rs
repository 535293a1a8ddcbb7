//! What is simulated: balls, table, stroke and constants, and the rules that make a scene valid.

mod ball;
mod boundary;
mod game;
mod inputs;
mod integer;
mod params;
mod rack;
mod scene;
mod spec;
mod table;
mod validate;

pub use ball::{BallState, Body, Kind, MotionState};
pub use boundary::{Boundary, Exit, Fixtures, Gap, Line, Nose, Part, Span};
pub use game::{Game, GameState, Group};
pub use inputs::Value;
pub use integer::{IntegerShot, STEPS_PER_METRE, from_steps, to_steps};
pub use params::{CushionModel, CushionParams, Edge, Params, Solver};
pub use rack::{Rack, RackShape};
pub use scene::{Adjust, Ball, Preset, Scene, Strike};
pub use spec::{ADJUST_INPUTS, Domain, KIND_INPUTS, PARAMS, Range, STRIKE_INPUTS, Spec};
pub use validate::{MAX_BALLS, MAX_DURATION, MAX_SPEED};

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
                Self::NAMES[self as usize]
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
