//! The laws that every sound engine obeys, and the walk that holds a log to them.

mod checker;
mod contact;
mod dead_bounce;
mod disappearance;
mod free;
mod history;
mod jitter;
mod rails;
mod tunnelling;

pub use checker::{CheckResults, LawChecker};
pub use rails::unlike_rails;
