//! The engine for other programs: integer shots, the command gate and the C interface.

#[cfg(feature = "ffi")]
#[allow(unsafe_code, reason = "C hands over raw pointers")]
mod ffi;
mod gate;
mod outcome;
mod snap;

pub use gate::{CommandGate, Refusal};
pub use outcome::{Outcome, Place};
