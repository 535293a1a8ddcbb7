//! The processor's vector lanes, chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4, mask64x4};

use super::{Mask, OneLane, Operand, Real, wrap_arithmetic};

pub const LANES: usize = 4;

/// Work that can be done with any number of lanes.
pub trait LaneTask {
    /// `lanes` only stands for its type. An implementation must be `#[inline(always)]`, as must all that it calls.
    fn run<R: Real>(self, lanes: R);
}

/// Does a task in [`LANES`] lanes if that is quicker, and otherwise in one.
///
/// A debug build uses one lane. Unoptimised, the wide code is the slower, and needs over a megabyte of stack.
pub fn in_lanes(task: impl LaneTask) {
    if cfg!(debug_assertions) { task.run(OneLane(0.0)) } else { in_widest_lanes(task) }
}

/// Does a task in [`LANES`] lanes even in a debug build, if the processor has AVX2 or NEON, and otherwise in one.
pub fn in_widest_lanes(task: impl LaneTask) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = Level::new().as_avx2() {
        return run_vectorized(simd, task);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(simd) = Level::new().as_neon() {
        return run_vectorized(simd, task);
    }
    task.run(OneLane(0.0));
}

fn run_vectorized<S: Simd>(simd: S, task: impl LaneTask) {
    simd.vectorize(
        #[inline(always)]
        || task.run(Wide(f64x4::splat(simd, 0.0))),
    );
}

#[derive(Clone, Copy)]
struct Wide<S: Simd>(f64x4<S>);

wrap_arithmetic!([S: Simd] Wide<S>);

impl<S: Simd> Real for Wide<S> {
    type Mask = mask64x4<S>;
    const LANES: usize = LANES;

    #[inline(always)]
    fn gather(self, value_in: impl Fn(usize) -> f64) -> Self {
        Self(f64x4::from_fn(self.0.simd, value_in))
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(f64x4::splat(self.0.simd, value))
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f64 {
        self.0[lane]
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
    fn is_below(self, other: impl Operand<Self>) -> Self::Mask {
        self.0.simd_lt(other.broadcast(self).0)
    }
}

impl<S: Simd> Mask<Wide<S>> for mask64x4<S> {
    #[inline(always)]
    fn select(self, yes: Wide<S>, no: Wide<S>) -> Wide<S> {
        Wide(Select::select(self, yes.0, no.0))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.any_true()
    }

    #[inline(always)]
    fn is_set(self, lane: usize) -> bool {
        self.test(lane)
    }
}
