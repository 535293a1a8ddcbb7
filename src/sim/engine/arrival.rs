//! A ball at the instant that it meets a cushion.

use glam::DVec3;

use crate::sim::model::{BoundaryPart, Gap};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::{RailFrame, SlateSupport};

/// A cushion that a ball is closing on.
#[derive(Clone, Copy, Debug)]
pub struct CushionHit {
    pub approach: f64,
    pub part: BoundaryPart,
    pub gap: Gap,
}

/// A ball as it meets one cushion.
#[derive(Clone, Copy, Debug)]
pub struct CushionArrival {
    pub ball: usize,
    pub position: DVec3,
    pub hit: CushionHit,
    pub frame: RailFrame,
    /// The ball's motion in the rail's frame.
    pub twist: Twist,
    pub support: SlateSupport,
}
