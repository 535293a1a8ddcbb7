//! A single lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2};

use super::vector::LEAST_SQUARE;
use super::{Mask, Operand, Real, Vector, wrap_arithmetic};

#[derive(Clone, Copy, Debug, Default)]
pub struct One(pub f64);

wrap_arithmetic!([] One);

impl Real for One {
    type Mask = bool;
    const LANES: usize = 1;

    #[inline(always)]
    fn gather(self, value_in: impl Fn(usize) -> f64) -> Self {
        Self(value_in(0))
    }

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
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
        self.0 < other.beside(self).0
    }

    #[inline(always)]
    fn with_lengths(vectors: [Vector<Self>; 2], lengths: [Self; 2]) -> [Vector<Self>; 2] {
        dispatch!(Level::baseline(), simd => with_lengths_at_once(simd, vectors, lengths))
    }
}

#[inline(always)]
fn with_lengths_at_once<S: Simd>(simd: S, [first, second]: [Vector<One>; 2], lengths: [One; 2]) -> [Vector<One>; 2] {
    let x = f64x2::load_array(simd, [first.x.0, second.x.0]);
    let y = f64x2::load_array(simd, [first.y.0, second.y.0]);
    let squared = (x * x + y * y).max(LEAST_SQUARE);
    let root = squared.sqrt();
    let gain = f64x2::load_array(simd, [lengths[0].0, lengths[1].0]) / squared;
    let x = x * gain * root;
    let y = y * gain * root;
    [Vector::new(One(x[0]), One(y[0])), Vector::new(One(x[1]), One(y[1]))]
}

impl Mask<One> for bool {
    #[inline(always)]
    fn select(self, yes: One, no: One) -> One {
        if self { yes } else { no }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self
    }

    #[inline(always)]
    fn holds_in(self, _: usize) -> bool {
        self
    }
}
