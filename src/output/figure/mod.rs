//! Plots and the table as data, built once for the window and for pictures, and as SVG, PNG and GIF.

pub mod acceptance;
pub mod animation;
pub mod chart;
pub mod diagram;
pub mod energy;
pub mod heat_map;
mod heat_map_figure;
pub mod impact_history;
pub mod microscope;
pub mod orientation;
pub mod palette;
pub mod paths;
pub mod picture;
pub mod plot;
mod plot_picture;
pub mod prediction;
pub mod residuals;
pub mod svg;
pub mod table;
pub mod traces;
pub mod track;

pub use picture::Focus;
