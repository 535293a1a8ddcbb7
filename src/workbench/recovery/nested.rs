//! Whole files of our other formats, inside a recovery folder's.

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::{self, Notes, Reading, tracks};
use crate::track::Track;

pub type Nested = Box<RawValue>;

pub fn nested(text: String) -> Nested {
    RawValue::from_string(text).expect("our formats are JSON")
}

pub fn nested_track(track: &Track) -> Nested {
    nested(tracks::json::to_json(std::slice::from_ref(track)))
}

pub fn track_in(nested: &RawValue) -> Result<Arc<Track>> {
    let tracks = tracks::json::parse(nested.get(), &Reading::new(), &mut Notes::default())?;
    formats::choose_shot(tracks, Track::id, None).map(Arc::new)
}
