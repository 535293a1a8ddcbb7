//! A fingerprint of every bit of a run's results.

use std::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::Run;
use crate::sim::model::{Motion, Work};

/// A 64-bit hash of a run. Equal digests mean equal results, on any platform. It prints as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl From<Digest> for u64 {
    fn from(digest: Digest) -> Self {
        digest.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl Run {
    /// Hashes the segments, the events and the ending. Stored recordings are checked against it, so it never changes.
    pub fn digest(&self) -> Digest {
        let mut hash = BufferedHasher::new();
        for segment in &self.segments {
            let Motion { state, held, start, acceleration, spin_rate } = &segment.motion;
            let Work { travel, spin } = segment.absorbed;
            hash.add_name(state.name());
            hash.add([segment.t, segment.ball.into(), (*held).into(), travel, spin]);
            for vector in [&start.position, &start.velocity, &start.spin, acceleration, spin_rate] {
                hash.add(vector.to_array());
            }
        }
        for event in &self.events {
            let [other, part] = [event.other, event.part].map(|index| index.map_or(-1.0, f64::from));
            hash.add_name(event.kind.name());
            hash.add([event.t, event.ball.into(), other, part, event.segment.into()]);
            hash.add_name(event.regime.map_or("", |regime| regime.name()));
            hash.add([event.normal_impulse, event.tangential_impulse, event.loss]);
            hash.add(event.normal.to_array());
        }
        hash.add_name(self.ending.name());
        hash.add([self.duration]);
        hash.finish()
    }
}

/// Gathers bytes before it hashes them, which is far quicker than hashing each number as it comes.
struct BufferedHasher {
    hash: Xxh3Default,
    buffer: [u8; 4096],
    filled: usize,
}

impl BufferedHasher {
    fn new() -> Self {
        Self { hash: Xxh3Default::new(), buffer: [0; _], filled: 0 }
    }

    #[inline(always)]
    fn add_name(&mut self, name: &str) {
        self.reserve(name.len()).copy_from_slice(name.as_bytes());
    }

    #[inline(always)]
    fn add<const N: usize>(&mut self, numbers: [f64; N]) {
        let (slots, _) = self.reserve(size_of_val(&numbers)).as_chunks_mut();
        for (slot, number) in slots.iter_mut().zip(numbers) {
            // Adding zero turns -0 into +0: platforms disagree on which `min` and `max` return.
            *slot = (number + 0.0).to_le_bytes();
        }
    }

    /// The next bytes of the buffer, to be filled.
    #[inline(always)]
    fn reserve(&mut self, length: usize) -> &mut [u8] {
        if self.filled + length > self.buffer.len() {
            self.flush();
        }
        self.filled += length;
        &mut self.buffer[self.filled - length..self.filled]
    }

    fn flush(&mut self) {
        self.hash.update(&self.buffer[..self.filled]);
        self.filled = 0;
    }

    fn finish(mut self) -> Digest {
        self.flush();
        Digest(self.hash.digest())
    }
}
