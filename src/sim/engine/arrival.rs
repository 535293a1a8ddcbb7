//! A ball at the instant that it meets a cushion.

use glam::DVec3;

use crate::sim::model::{Gap, Part};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::{RailFrame, Support};

/// A cushion that a ball is closing on.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub approach: f64,
    pub part: Part,
    pub gap: Gap,
}

/// A ball as it meets one cushion.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub ball: usize,
    pub position: DVec3,
    pub hit: Hit,
    pub frame: RailFrame,
    /// In that frame.
    pub twist: Twist,
    pub support: Support,
}
