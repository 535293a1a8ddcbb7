//! What people look at: figures, exported tables and pictures, and bug reports.

pub mod export;
pub mod figure;
