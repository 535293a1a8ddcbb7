//! The engine for other programs: integer shots, the command gate, and the interfaces for C, JavaScript and Python.

#[cfg(feature = "ffi")]
#[allow(unsafe_code, reason = "C hands over raw pointers")]
mod ffi;
mod gate;
#[cfg(feature = "js")]
mod js;
mod outcome;
#[cfg(feature = "python")]
mod python;
mod snap;

pub use gate::{CommandGate, Refusal};
pub use outcome::{Outcome, Place};
