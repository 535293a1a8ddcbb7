//! What crosses between C and Rust: pointers in, status codes out.
//!
//! Handles and output slots arrive as `Option<&T>`, which has a pointer's layout. Only text and structs, whose length
//! the caller decides, need raw pointers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::records::Record;
use crate::error::Error;

pub enum Failure {
    Null,
    Short,
    Index,
    Invalid(Error),
}

pub type Checked<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub extern "C" fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs a call, and turns any failure or panic into a status and a message.
pub fn status(call: impl FnOnce() -> Checked<()>) -> i32 {
    let (status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return 0,
        Ok(Err(Failure::Null)) => (1, "a pointer is null".into()),
        Ok(Err(Failure::Short)) => (2, "a struct is too short; set its size to its sizeof".into()),
        Ok(Err(Failure::Index)) => (3, "there is no ball, event or segment with that index".into()),
        Ok(Err(Failure::Invalid(error))) => (4, error.to_string()),
        Err(_) => (5, "a fault in cushionlab; please report it".into()),
    };
    // While a thread is being torn down there is nowhere to keep the message, and the status must do.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

pub fn given<T>(pointer: Option<T>) -> Checked<T> {
    pointer.ok_or(Failure::Null)
}

/// A C string. Only C makes these, and the header requires each to be null or valid.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn read(&self) -> Checked<&str> {
        given((!self.is_null()).then_some(()))?;
        // SAFETY: it is not null, so by the header's contract it is a string that outlives the call.
        let text = unsafe { CStr::from_ptr(self.0) };
        Ok(text.to_str().map_err(|_| Error::format("the text is not UTF-8; convert it"))?)
    }
}

/// A caller's struct, which may be shorter or longer than ours. Only C makes these.
#[repr(transparent)]
pub struct Struct<T>(*mut T);

impl<T: Record> Struct<T> {
    /// Every struct is still its first version. One that grows must accept that version's size here.
    fn size(&self) -> Checked<u32> {
        given((!self.0.is_null()).then_some(()))?;
        // SAFETY: it is not null, and every version of a record starts with its size.
        let size = unsafe { self.0.cast::<u32>().read_unaligned() };
        if (size as usize) < size_of::<T>() { Err(Failure::Short) } else { Ok(size) }
    }

    pub fn read(&self) -> Checked<T> {
        // SAFETY: the caller's struct is at least as long as ours, and any bits are a valid record.
        self.size().map(|_| unsafe { self.0.read_unaligned() })
    }

    /// Fills it in, leaving its size, and whatever a newer header has appended, as they are.
    pub fn write(&self, record: T) -> Checked<()> {
        let size = self.size()?;
        // SAFETY: the caller's struct is at least as long as ours, and the header declares it writable.
        unsafe {
            self.0.write_unaligned(record);
            self.0.cast::<u32>().write_unaligned(size);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(status(|| panic!("on purpose")), 5);
        assert!(Text(last_error()).read().is_ok_and(|message| message.contains("report")));
    }
}
