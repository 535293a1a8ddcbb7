//! Measured tracks, as JSON or as delimited text, brought into the table's frame.

mod bbt;
mod cells;
mod columns;
mod cut_short;
pub mod delimited;
pub mod frame;
mod header;
mod headings;
pub mod json;
pub mod json_rows;
pub mod kinovea;
mod missing;
pub mod numbers;
mod pixels;
mod renaming;
mod table;
mod tidy;
mod vectors;

pub use tidy::tidy;
