//! Numbers about a run: its energy, how it differs from another, how long it took, and one impact on its own.

pub mod alignment;
mod aspect;
pub mod contrast;
pub mod diff;
pub mod distance;
pub mod energy;
pub mod hops;
pub mod impact;
pub mod leg;
#[cfg(feature = "gui")]
pub mod pocket_visit;
mod scalar;
pub mod timing;
pub mod warnings;
pub mod words;

pub use aspect::{Aspect, MeasureScope};
pub use scalar::{Measure, balls_potted};
