//! Our own formats, and tables of tracks: bytes to and from `model` and `run`. Nothing here knows a law of physics.

pub mod axes;
pub mod builtin;
pub mod camera;
pub mod csv_export;
pub mod disk;
mod document;
pub mod json;
mod notes;
pub mod one_line;
mod output_folder;
mod overrides;
pub mod preset;
mod reading;
pub mod recording;
pub mod saving;
pub mod scene;
pub mod schema;
pub mod sources;
pub mod tracks;

pub use disk::{extension, stem};
pub use document::{Document, choose_shot};
pub use notes::{BadShot, Notes};
pub use output_folder::{NamedFile, OutputFolder};
pub use overrides::Overrides;
pub use reading::{Frame, Origin, Reading, Units, seconds_per};
pub use recording::Recording;
pub use saving::{Extent, check_writable, make_folder, write_atomically, write_text};
