//! Other programs' files, recognised by content, and their laws translated into ours and back.

mod msgpack;
mod pooltool;
mod program;
mod stroke;
mod tailuge;
mod translation;
mod tree;
mod websport;

use super::json::{self, Outline};
use super::{Document, Notes, Overrides, Reading};
use crate::error::Result;
pub use msgpack::is_msgpack;
pub use program::Program;
pub use tailuge::link::{is_link, read as read_link};
pub use tailuge::table as tailuge_table;
use tailuge::{link, worker};
pub use translation::{ReadBack, Translation};
use tree::JsonNode;

/// The kinds of JSON that other programs write.
#[derive(Clone, Copy)]
pub enum Format {
    Pooltool,
    Websport,
    TailugeOutput,
    TailugeInput,
    TailugeLinkState,
    TailugeFit,
}

impl Format {
    /// Detects the format from an object's top-level keys. `None` if no other program writes such an object.
    pub fn of(outline: &Outline<'_>) -> Option<Self> {
        let has = |key| outline.has_in_any_case(key);
        if has("multisystem") || (has("table") && has("events") && has("cue")) {
            Some(Self::Pooltool)
        } else if has("PathTracking") || has("Match") {
            Some(Self::Websport)
        } else if has("sim") && has("truth") {
            Some(Self::TailugeFit)
        } else if has("frames") || (has("type") && has("error")) {
            Some(Self::TailugeOutput)
        } else if has("shot") && has("balls") && !outline.is_object("balls") {
            Some(Self::TailugeInput)
        } else if has("init") {
            Some(Self::TailugeLinkState)
        } else {
            None
        }
    }

    pub fn read(self, text: &str, overrides: &Overrides, reading: &Reading, notes: &mut Notes) -> Result<Document> {
        let tree = json::parse(text)?;
        let root = &JsonNode::root(&tree);
        match self {
            Self::Pooltool => pooltool::read(root, overrides, reading, notes),
            Self::Websport => websport::read(root, notes).map(Document::Tracks),
            Self::TailugeOutput => worker::read_output(root, notes).map(Document::Tracks),
            Self::TailugeInput => worker::read_input(root, overrides, notes),
            Self::TailugeFit => worker::read_fit(root, notes).map(Document::Tracks),
            Self::TailugeLinkState => link::read_state(root, overrides, notes),
        }
    }
}

/// Reads MessagePack as pooltool's, since no other program saves it.
pub fn read_msgpack(bytes: &[u8], overrides: &Overrides, reading: &Reading, notes: &mut Notes) -> Result<Document> {
    pooltool::read(&JsonNode::root(&msgpack::decode(bytes)?), overrides, reading, notes)
}
