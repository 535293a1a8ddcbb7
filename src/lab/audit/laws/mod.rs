//! The laws that every sound engine obeys, and the walk that holds a log to them.

mod checker;
mod contact;
mod free;
mod history;
mod jitter;
mod passing;
mod rails;

pub use checker::{LawChecker, Record};
pub use rails::unlike_rails;
