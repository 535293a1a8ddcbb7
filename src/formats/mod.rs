//! Our own formats, and tables of tracks: bytes to and from `model` and `run`. Nothing here knows a law of physics.

pub mod axes;
pub mod disk;
mod document;
pub mod folder;
pub mod foreign;
pub mod json;
pub mod migrations;
pub mod native;
pub mod non_finite;
mod notes;
pub mod opener;
mod overrides;
mod reading;
pub mod table_choice;
pub mod tracks;
pub mod units;

pub use disk::output_folder::{NamedFile, OutputFolder};
pub use disk::saving::{Extent, check_writable, make_folder, write_atomically, write_text};
pub use disk::{extension, stem};
pub use document::{Document, choose_shot};
pub use native::recording::Recording;
pub use notes::Notes;
pub use overrides::Overrides;
pub use reading::{Frame, Origin, Reading};
pub use units::{Units, seconds_per};
