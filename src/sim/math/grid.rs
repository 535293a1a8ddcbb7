//! Sums whose result does not depend on the order of their terms.

use glam::DVec3;

/// Rounds numbers to multiples of one power of two, so that adding them is exact.
///
/// This is fixed-point arithmetic carried in floats. Exact sums are what makes a result independent of the order of
/// the balls, and a mirror-symmetric scene stay symmetric to the last bit.
#[derive(Clone, Copy, Debug)]
pub struct FixedPointGrid {
    shift: f64,
}

impl FixedPointGrid {
    /// A grid for terms and sums no larger than `bound`, with a spacing of about 1e-15 of it.
    pub fn up_to(bound: f64) -> Self {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        let power_of_two = f64::from_bits((8.0 * bound).to_bits() & EXPONENT_BITS);
        // Halfway up the binade, so that terms of either sign round with the same spacing.
        Self { shift: 1.5 * power_of_two }
    }

    pub fn spacing(self) -> f64 {
        self.shift / 1.5 * f64::EPSILON
    }

    #[inline]
    pub fn snap(self, value: f64) -> f64 {
        (value + self.shift) - self.shift
    }

    #[inline]
    pub fn snap3(self, vector: DVec3) -> DVec3 {
        (vector + self.shift) - self.shift
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapped_sums_ignore_order_and_sign() {
        let terms = [0.1, 0.2, 0.3];
        assert_ne!(terms.iter().sum::<f64>(), terms.iter().rev().sum::<f64>());
        let grid = FixedPointGrid::up_to(1.0);
        let forward: f64 = terms.iter().map(|&term| grid.snap(term)).sum();
        let mirrored: f64 = terms.iter().rev().map(|&term| grid.snap(-term)).sum();
        assert_eq!(forward, -mirrored);
        assert!((forward - 0.6).abs() < 1e-14);
    }
}
