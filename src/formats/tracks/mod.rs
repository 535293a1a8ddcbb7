//! Measured tracks, as JSON or as delimited text, brought into the table's frame.

mod bbt;
mod columns;
mod cut_short;
pub mod delimited;
mod frame;
mod header;
mod headings;
pub mod json;
pub mod json_rows;
pub mod kinovea;
mod missing;
pub mod non_finite;
mod numbers;
mod pixels;
mod renaming;
mod table;
mod tidy;
mod vectors;

pub use frame::{CAMERA_SLACK, nearly_all};
pub use numbers::is_not_finite;
pub use tidy::tidy;
