//! A single lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2};

use super::vector::MIN_LENGTH_SQUARED;
use super::{Mask, Operand, Real, Vector, wrap_arithmetic};

#[derive(Clone, Copy, Debug, Default)]
pub struct OneLane(pub f64);

wrap_arithmetic!([] OneLane);

impl Real for OneLane {
    type Mask = bool;
    const LANES: usize = 1;

    #[inline(always)]
    fn gather(self, value_in: impl Fn(usize) -> f64) -> Self {
        Self(value_in(0))
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> f64 {
        self.0
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn is_below(self, other: impl Operand<Self>) -> bool {
        self.0 < other.broadcast(self).0
    }

    #[inline(always)]
    fn with_lengths(vectors: [Vector<Self>; 2], lengths: [Self; 2]) -> [Vector<Self>; 2] {
        dispatch!(Level::baseline(), simd => with_lengths_at_once(simd, vectors, lengths))
    }
}

#[inline(always)]
fn with_lengths_at_once<S: Simd>(
    simd: S,
    [first, second]: [Vector<OneLane>; 2],
    lengths: [OneLane; 2],
) -> [Vector<OneLane>; 2] {
    let x = f64x2::load_array(simd, [first.x.0, second.x.0]);
    let y = f64x2::load_array(simd, [first.y.0, second.y.0]);
    let squared = (x * x + y * y).max(MIN_LENGTH_SQUARED);
    let root = squared.sqrt();
    let gain = f64x2::load_array(simd, [lengths[0].0, lengths[1].0]) / squared;
    let x = x * gain * root;
    let y = y * gain * root;
    [Vector::new(OneLane(x[0]), OneLane(y[0])), Vector::new(OneLane(x[1]), OneLane(y[1]))]
}

impl Mask<OneLane> for bool {
    #[inline(always)]
    fn select(self, yes: OneLane, no: OneLane) -> OneLane {
        if self { yes } else { no }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self
    }

    #[inline(always)]
    fn is_set(self, _: usize) -> bool {
        self
    }
}
