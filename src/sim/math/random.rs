//! Seeded random numbers, the same on every platform and any number of threads.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use super::{log, sincos};

pub struct Random(Pcg64Mcg);

impl Random {
    /// An independent stream for each item of a job, so that it does not matter which thread takes which.
    pub fn new(seed: u64, item: u64) -> Self {
        let key = u128::from(seed) << 64 | u128::from(item);
        Self(Pcg64Mcg::new(xxhash_rust::xxh3::xxh3_128(&key.to_le_bytes())))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let unit = (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        low + (high - low) * unit
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    /// A standard normal deviate, by Box and Muller's transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * log(1.0 - self.between(0.0, 1.0))).sqrt();
        radius * sincos(self.between(0.0, std::f64::consts::TAU)).1
    }
}
