//! Measured tracks, as JSON or as delimited text, brought into the table's frame of reference.

mod bbt;
mod cells;
mod columns;
mod conventions;
mod cut_short;
pub mod delimited;
mod header;
mod headings;
pub mod json;
pub mod json_rows;
pub mod kinovea;
mod missing;
pub mod numbers;
mod pixels;
mod placing;
mod renaming;
mod tidy;
mod track_builder;
mod vectors;
mod velocity_unit;

pub use tidy::tidy;
