//! The native half of the Python package, `cushionlab._engine`. It uses the library's public interface alone.
//!
//! Reports cross as JSON, and arrays as bytes. The Python half, in `package/`, gives them their shapes and names.

mod boundary;
mod laboratory;
mod run;
mod scene;
mod tracks;

use pyo3::prelude::*;

#[pymodule]
mod _engine {
    #[pymodule_export]
    use super::laboratory::{audit, calibrate, check, fit, predict, tune};
    #[pymodule_export]
    use super::run::{PyRun, simulate, simulate_many};
    #[pymodule_export]
    use super::scene::{PyPreset, PyScene, keys};
    #[pymodule_export]
    use super::tracks::{PyCamera, PyTrack, read_tracks, table_of};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const PHYSICS_VERSION: u32 = crate::PHYSICS_VERSION;
}
