//! How a real camera departs from a pinhole.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::sim::model::{InputRange, NumericInput};

/// A lens's distortion and a rolling shutter's delays. All are zero for an ideal camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    /// A point at r from the picture's centre belongs at r / (1 + distortion r²), where r is 1 in the picture's
    /// corners. This is the division model. A barrel is negative.
    pub distortion: f64,
    /// How much later the right edge is exposed than the left, s.
    pub shutter_x: f64,
    /// How much later the bottom is exposed than the top, s.
    pub shutter_y: f64,
}

const DISTORTION: InputRange = InputRange::new([-0.4, 0.2], [-0.2, 0.1]);
const SHUTTER: InputRange = InputRange::new([-0.05, 0.05], [-0.03, 0.03]);

impl Lens {
    /// What a calibration may fit.
    pub const TERMS: [NumericInput<Self>; 3] = [
        NumericInput {
            key: "lens.distortion",
            range: DISTORTION,
            get: |lens| lens.distortion,
            set: |lens, value| lens.distortion = value,
        },
        NumericInput {
            key: "lens.shutter_x",
            range: SHUTTER,
            get: |lens| lens.shutter_x,
            set: |lens, value| lens.shutter_x = value,
        },
        NumericInput {
            key: "lens.shutter_y",
            range: SHUTTER,
            get: |lens| lens.shutter_y,
            set: |lens, value| lens.shutter_y = value,
        },
    ];

    pub(super) fn check(&self) -> Result<()> {
        Self::TERMS.iter().try_for_each(|term| {
            term.range.check((term.get)(self), "").map_err(|message| Error::invalid(term.key, message))
        })
    }

    /// Where a pinhole would have put a point. Both are in half diagonals from the picture's centre.
    pub(super) fn undistort(&self, seen: DVec2) -> DVec2 {
        /// The model has a pole some way outside the picture, where it means nothing. In half diagonals, squared.
        const MAX_RADIUS_SQUARED: f64 = 2.0;
        seen / (1.0 + self.distortion * seen.length_squared().min(MAX_RADIUS_SQUARED))
    }

    /// The inverse of [`Self::undistort`].
    pub(super) fn distort(&self, ideal: DVec2) -> DVec2 {
        let discriminant = 1.0 - 4.0 * self.distortion * ideal.length_squared();
        2.0 * ideal / (1.0 + discriminant.max(0.0).sqrt())
    }

    /// The time from the start of a frame to the exposure of a point, s. `share` runs from 0 to 1 across the picture
    /// and down it.
    pub(super) fn delay(&self, share: DVec2) -> f64 {
        let shutter = DVec2::new(self.shutter_x, self.shutter_y);
        (shutter * share - shutter.min(DVec2::ZERO)).element_sum()
    }
}
