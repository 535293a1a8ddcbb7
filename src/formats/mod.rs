//! File formats: ours, tracks and logs, and other programs'. Bytes to and from `model` and `run`.

pub mod axes;
pub mod child;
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
pub mod outline;
mod overrides;
pub mod parameters;
pub mod protocol;
mod reading;
pub mod table_choice;
pub mod tracks;
pub mod units;
pub mod video;

pub use disk::output_folder::{NamedFile, OutputFolder};
pub use disk::saving::{Completeness, check_writable, make_folder, write_atomically, write_text};
pub use disk::{extension, stem};
pub use document::{Document, choose_shot};
pub use native::recording::Recording;
pub use notes::Notes;
pub use overrides::Overrides;
pub use reading::{Conventions, Origin, Reading};
pub use units::{Units, parse_time_unit};
