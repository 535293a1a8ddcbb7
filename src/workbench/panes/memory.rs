//! What the panes remember from frame to frame.

use super::table::TableView;
use super::{arrangement, constants, plots};

/// How things are being looked at. None of it is undone, and only the arrangement is remembered.
#[derive(Default)]
pub struct Memory {
    pub arrangement: arrangement::Arrangement,
    pub has_sliders_while_enlarged: bool,
    pub constants: constants::Constants,
    pub table: TableView,
    pub plots: plots::Plots,
    /// The event that the list last scrolled to.
    pub scrolled_to: Option<usize>,
    /// As it has been typed in this window. It is never saved.
    pub engine_command: String,
    pub help: bool,
    /// The window's own work in each of the last frames, ms.
    pub frame_times: std::collections::VecDeque<f64>,
}
