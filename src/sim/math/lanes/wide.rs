//! The processor's vector lanes, chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4, f64x8};

use super::{Mask, OneLane, Operand, Real, wrap_arithmetic};

/// The lanes of AVX2, or of two NEON registers.
pub const USUAL_LANES: usize = 4;
/// The lanes of AVX-512.
pub const MAX_LANES: usize = 8;

/// Work that can be done with any number of lanes.
pub trait LaneTask {
    /// How many lanes the task can fill.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only x86-64 has two widths to choose from"))]
    fn width(&self) -> usize;

    /// `lanes` only stands for its type. An implementation must be `#[inline(always)]`, as must all that it calls.
    fn run<R: Real>(self, lanes: R);
}

/// Whether [`in_lanes`] has more than one lane to give.
///
/// A debug build has one. Unoptimised, the wide code is the slower, and needs over a megabyte of stack.
pub fn has_lanes() -> bool {
    #[cfg(target_arch = "x86_64")]
    let is_supported = Level::new().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    let is_supported = cfg!(target_arch = "aarch64");
    is_supported && !cfg!(debug_assertions)
}

/// Does a task in as many lanes as are quickest.
pub fn in_lanes(task: impl LaneTask) {
    if cfg!(debug_assertions) { task.run(OneLane(0.0)) } else { in_widest_lanes(task) }
}

/// Does a task in the processor's lanes even in a debug build, or in one lane if it has neither AVX2 nor NEON.
pub fn in_widest_lanes(task: impl LaneTask) {
    #[cfg(target_arch = "x86_64")]
    {
        // On many processors a root takes longer in eight lanes than in four, so they are not used half empty.
        if task.width() > USUAL_LANES
            && let Some(simd) = Level::new().as_avx512()
        {
            return run_in::<f64x8<_>>(simd, task);
        }
        if let Some(simd) = Level::new().as_avx2() {
            return run_in::<f64x4<_>>(simd, task);
        }
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(simd) = Level::new().as_neon() {
        return run_in::<f64x4<_>>(simd, task);
    }
    task.run(OneLane(0.0));
}

/// Does work on one lane with AVX's instructions, if there are any, since they need fewer copies between registers.
/// `work` must be `#[inline(always)]`.
#[inline(always)]
pub fn in_one_lane<T>(work: impl FnOnce(OneLane) -> T) -> T {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    if let Some(simd) = Level::new().as_avx2() {
        return simd.vectorize(
            #[inline(always)]
            || work(OneLane(0.0)),
        );
    }
    work(OneLane(0.0))
}

fn run_in<V: Register>(simd: V::Instructions, task: impl LaneTask) {
    simd.vectorize(
        #[inline(always)]
        || task.run(Wide(V::splat(simd, 0.0))),
    );
}

/// A vector of `f64`, of any width.
trait Register: SimdFloat<Self::Instructions, Element = f64> {
    type Instructions: Simd;
}

impl<S: Simd> Register for f64x4<S> {
    type Instructions = S;
}

impl<S: Simd> Register for f64x8<S> {
    type Instructions = S;
}

#[derive(Clone, Copy)]
struct Wide<V>(V);

wrap_arithmetic!([V: Register] Wide<V>);

impl<V: Register> Real for Wide<V> {
    type Mask = V::Mask;
    const LANES: usize = V::LEN;

    #[inline(always)]
    fn gather(self, value_in: impl Fn(usize) -> f64) -> Self {
        Self(V::from_fn(self.0.token(), value_in))
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(V::splat(self.0.token(), value))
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

impl<V: Register<Mask = M>, M: SimdMask<V::Instructions> + Select<V>> Mask<Wide<V>> for M {
    #[inline(always)]
    fn select(self, yes: Wide<V>, no: Wide<V>) -> Wide<V> {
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
