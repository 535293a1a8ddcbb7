//! Measured tracks, as JSON or as delimited text, brought into the table's frame.

mod bbt;
mod columns;
pub mod delimited;
mod frame;
mod header;
mod headings;
pub mod json;
pub mod json_rows;
mod kinovea;
mod numbers;
mod pixels;
mod tidy;

pub use frame::{CAMERA_SLACK, nearly_all};
pub use tidy::tidy;
