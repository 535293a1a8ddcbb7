//! From a video's frames to tracks. It needs a fixed camera, and no training.
//!
//! The median of a few frames is the `still`, in which `outline` proposes the table's corners. The `background` is that
//! still with the balls painted out. In each frame, what differs from it is searched for `circles` of a ball's size, which
//! `linking` joins into paths, and `shots` cuts and tidies. The `tracker` does all that as the frames arrive, so no more
//! than one shot is ever in memory.

mod background;
mod circles;
mod cloth;
#[cfg(test)]
pub mod drawn;
mod frame_times;
mod grid;
mod linking;
mod naming;
mod noses;
pub mod outline;
mod rim;
mod shake;
mod shots;
mod sighting;
pub mod still;
#[cfg(test)]
pub mod tests;
mod tracker;
mod view;
mod warning;

pub use frame_times::FrameTimes;
pub use grid::{Grid, Picture};
pub use still::{Frame, Still};
pub use tracker::{Tracked, Tracker};
pub use warning::{ClipWarning, ClipWarningKind};
