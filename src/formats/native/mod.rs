//! Our own formats: scenes, presets, recordings, cameras and shared lines.

pub mod builtin;
pub mod camera;
pub mod catalogue;
pub mod one_line;
pub mod preset;
pub mod recording;
pub mod scene;
pub mod schema;
