//! The console that Windows opens for a program that is started with a double click.
//!
//! The one program is both the window and the commands, so it has to be built for the console.

#![allow(unsafe_code, reason = "the standard library cannot leave a console")]

use std::ffi::c_void;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetConsoleProcessList(processes: *mut u32, capacity: u32) -> u32;
    fn FreeConsole() -> i32;
    fn SetStdHandle(stream: i32, handle: *mut c_void) -> i32;
}

/// Whether the console was opened for this program alone, and is not a terminal that the user has typed in.
pub fn is_ours_alone() -> bool {
    let mut process = 0;
    // SAFETY: the list has room for the one entry that it is said to. With more processes, it is only counted.
    unsafe { GetConsoleProcessList(&raw mut process, 1) == 1 }
}

pub fn close() {
    /// The numbers of standard input, output and error.
    const STREAMS: [i32; 3] = [-10, -11, -12];
    // SAFETY: neither call reads memory. The streams' handles are cleared, or a file opened later might reuse one.
    unsafe {
        for stream in STREAMS {
            SetStdHandle(stream, std::ptr::null_mut());
        }
        FreeConsole();
    }
}
