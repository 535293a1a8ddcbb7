//! Drawing. Each pane is a function that reads the state and pushes actions.

mod aiming;
pub mod arrangement;
pub mod audit;
pub mod compare;
pub mod dialog;
pub mod events;
pub mod figure;
pub mod heat_map;
mod input_rows;
pub mod inputs;
mod inspector;
pub mod keys;
mod kinds;
mod layout;
mod lengths;
mod measure_choice;
mod memory;
pub mod menu;
pub mod number_box;
mod pins;
pub mod plots;
mod question;
mod scale;
pub mod side;
mod stage;
pub mod status;
mod stroke;
pub mod table;
pub mod theme;
mod time_plot;
pub mod timeline;
pub mod unsaved;
pub mod views;
pub mod widgets;

pub use memory::Memory;
