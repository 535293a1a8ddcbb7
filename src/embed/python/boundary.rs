//! What crosses between Python and Rust: errors, panics, Ctrl+C and arrays.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;

use crate::{Error, ErrorKind, Progress};

pyo3::import_exception!(cushionlab.errors, InputError);
pyo3::import_exception!(cushionlab.errors, UnknownNameError);
pyo3::import_exception!(cushionlab.errors, FileError);

fn exception(error: &Error) -> PyErr {
    let arguments = (error.to_string(), error.field().map(str::to_owned));
    match error.kind() {
        ErrorKind::Unknown => UnknownNameError::new_err(arguments),
        ErrorKind::Io => FileError::new_err(arguments),
        _ => InputError::new_err(arguments),
    }
}

/// Turns an error into its exception, and a panic into one that `except Exception` catches.
pub fn guarded<T>(call: impl FnOnce() -> Result<T, Error>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.map_err(|error| exception(&error)),
        Err(_) => Err(PyRuntimeError::new_err("a fault in cushionlab; please report it")),
    }
}

/// Does long work on all cores with the interpreter's lock released, and cancels it on Ctrl+C.
///
/// Each call has threads of its own. A lasting pool would have none in a process that `multiprocessing` has forked.
pub fn interruptible<T: Send>(
    python: Python<'_>,
    work: impl FnOnce(&Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    /// Short enough that Ctrl+C seems to act at once.
    const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(25);
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let progress = &Progress::new();
    python.detach(|| {
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || sender.send(pool.install(|| guarded(|| work(progress)))).is_ok());
            loop {
                match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|python| python.check_signals()).inspect_err(|_| progress.cancel())?
                    }
                    answer => return answer.map_err(|error| PyRuntimeError::new_err(error.to_string()))?,
                }
            }
        })
    })
}

/// The numbers as bytes, for `numpy.frombuffer`.
pub fn bytes_of<'py>(python: Python<'py>, numbers: &[f64]) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(python, size_of_val(numbers), |bytes| {
        for (cell, number) in bytes.as_chunks_mut().0.iter_mut().zip(numbers) {
            *cell = number.to_ne_bytes();
        }
        Ok(())
    })
}

pub fn numbers_in(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect()
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys")
}
