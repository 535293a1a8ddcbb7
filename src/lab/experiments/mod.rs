//! Many runs of our own engine: batches, sweeps, searches, drills, benchmarks and soak tests.

pub mod batch;
pub mod bench;
pub mod drills;
pub mod pockets;
pub mod racks;
pub mod search;
pub mod sensitivity;
pub mod shrink;
pub mod soak;
pub mod sweep;
