//! Arithmetic that is written once, and runs on one number or on several side by side in a processor's vector lanes.
//!
//! Each operation rounds as IEEE 754 says and none is fused, so a lane holds the very bits that a lone number would.
//! Lanes cannot branch apart. Code works out both sides and [selects](Mask::select), and may skip a side that no lane
//! needs. Everything is inlined, since the vector instructions are enabled only within [`in_lanes`].

mod one;
mod vector;
mod wide;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

pub use one::OneLane;
pub use vector::Vector;
#[cfg(test)]
pub use wide::in_widest_lanes;
pub use wide::{LaneTask, MAX_LANES, USUAL_LANES, has_lanes, in_lanes, in_one_lane};

/// A number in each lane.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    type Mask: Mask<Self>;
    const LANES: usize;

    /// As many lanes as this has, each with its own value.
    fn gather(self, value_in: impl Fn(usize) -> f64) -> Self;
    /// As many lanes as this has, all with one value.
    fn splat(self, value: f64) -> Self;
    fn lane(self, lane: usize) -> f64;

    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn is_below(self, other: impl Operand<Self>) -> Self::Mask;

    /// [`Vector::with_length`] for two vectors. A single lane leaves the processor room to do both at once.
    #[inline(always)]
    fn with_lengths(vectors: [Vector<Self>; 2], lengths: [Self; 2]) -> [Vector<Self>; 2] {
        [vectors[0].with_length(lengths[0]), vectors[1].with_length(lengths[1])]
    }

    /// A mask with `answer` in every lane.
    #[inline(always)]
    fn splat_mask(self, answer: bool) -> Self::Mask {
        self.splat(0.0).is_below(f64::from(answer))
    }

    #[inline(always)]
    fn is_above(self, other: impl Operand<Self>) -> Self::Mask {
        other.broadcast(self).is_below(self)
    }

    #[inline(always)]
    fn min(self, other: impl Operand<Self>) -> Self {
        self.is_below(other).select(self, other.broadcast(self))
    }

    #[inline(always)]
    fn max(self, other: impl Operand<Self>) -> Self {
        self.is_above(other).select(self, other.broadcast(self))
    }

    #[inline(always)]
    fn recip(self) -> Self {
        self.splat(1.0) / self
    }

    #[inline(always)]
    fn squared(self) -> Self {
        self * self
    }

    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    fn replaced_where(self, mask: Self::Mask, other: impl Operand<Self>) -> Self {
        mask.select(other.broadcast(self), self)
    }
}

/// A yes or no in each lane.
pub trait Mask<R>:
    Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn select(self, yes: R, no: R) -> R;
    fn any(self) -> bool;
    fn is_set(self, lane: usize) -> bool;

    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }

    /// `other` in the lanes where `mask` is set, and this in the rest.
    #[inline(always)]
    fn replaced_where(self, mask: Self, other: Self) -> Self {
        (mask & other) | (!mask & self)
    }
}

/// Lanes, or a plain number that stands for the same in every lane.
pub trait Operand<R>: Copy {
    fn broadcast(self, lanes: R) -> R;
}

impl<R: Real> Operand<R> for R {
    #[inline(always)]
    fn broadcast(self, _: R) -> R {
        self
    }
}

impl<R: Real> Operand<R> for f64 {
    #[inline(always)]
    fn broadcast(self, lanes: R) -> R {
        lanes.splat(self)
    }
}

/// Gives a wrapper the arithmetic of what it wraps.
macro_rules! wrap_arithmetic {
    ([$($generics:tt)*] $wrapper:ty) => {
        wrap_arithmetic!([$($generics)*] $wrapper: Add add);
        wrap_arithmetic!([$($generics)*] $wrapper: Sub sub);
        wrap_arithmetic!([$($generics)*] $wrapper: Mul mul);
        wrap_arithmetic!([$($generics)*] $wrapper: Div div);

        impl<$($generics)*> std::ops::Neg for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }
    };
    ([$($generics:tt)*] $wrapper:ty: $operator:ident $method:ident) => {
        impl<$($generics)*> std::ops::$operator for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<$($generics)*> std::ops::$operator<f64> for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other))
            }
        }
    };
}
pub(super) use wrap_arithmetic;
