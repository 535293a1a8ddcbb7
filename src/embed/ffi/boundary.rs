//! What crosses between C and Rust: pointers in, status codes out.
//!
//! Handles and output slots arrive as `Option<&T>`, which has a pointer's layout. Only text and structs, whose length
//! the caller decides, need raw pointers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::records::CRecord;
use crate::error::Error;

pub enum CallError {
    NullPointer,
    StructTooShort,
    BadIndex,
    Invalid(Error),
}

pub type CallResult<T> = Result<T, CallError>;

impl From<Error> for CallError {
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
pub fn status(call: impl FnOnce() -> CallResult<()>) -> i32 {
    let (status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return 0,
        Ok(Err(CallError::NullPointer)) => (1, "a pointer is null".into()),
        Ok(Err(CallError::StructTooShort)) => (2, "a struct is too short; set its size to its sizeof".into()),
        Ok(Err(CallError::BadIndex)) => (3, "there is no ball, event or segment with that index".into()),
        Ok(Err(CallError::Invalid(error))) => (4, error.to_string()),
        Err(_) => (5, "a fault in cushionlab; please report it".into()),
    };
    // While a thread is being torn down there is nowhere to keep the message, and the status must do.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

pub fn non_null<T>(pointer: Option<T>) -> CallResult<T> {
    pointer.ok_or(CallError::NullPointer)
}

/// A C string. Only C makes these, and the header requires each to be null or valid.
#[repr(transparent)]
pub struct CText(*const c_char);

impl CText {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn read(&self) -> CallResult<&str> {
        non_null((!self.is_null()).then_some(()))?;
        // SAFETY: the pointer is not null, so by the header's contract it is a string that outlives the call.
        let text = unsafe { CStr::from_ptr(self.0) };
        Ok(text.to_str().map_err(|_| Error::format("the text is not UTF-8; convert it"))?)
    }
}

/// A caller's struct, which may be shorter or longer than ours. Only C makes these.
#[repr(transparent)]
pub struct CStruct<T>(*mut T);

impl<T: CRecord> CStruct<T> {
    /// The size that the caller declares. Every struct is still at its first version; one that grows must accept that
    /// version's size here.
    fn size(&self) -> CallResult<u32> {
        non_null((!self.0.is_null()).then_some(()))?;
        // SAFETY: the pointer is not null, and every version of a record starts with its size.
        let size = unsafe { self.0.cast::<u32>().read_unaligned() };
        if (size as usize) < size_of::<T>() { Err(CallError::StructTooShort) } else { Ok(size) }
    }

    pub fn read(&self) -> CallResult<T> {
        // SAFETY: the caller's struct is at least as long as ours, and any bits are a valid record.
        self.size().map(|_| unsafe { self.0.read_unaligned() })
    }

    /// Fills in the caller's struct, leaving its size, and whatever a newer header has appended, as they are.
    pub fn write(&self, record: T) -> CallResult<()> {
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
        assert!(CText(last_error()).read().is_ok_and(|message| message.contains("report")));
    }
}
