//! Starting another program.

use std::process::Command;

/// Keeps Ctrl+C from a program, since that is ours to act on: if ffmpeg took it, a clip would only seem to end. On
/// Windows it also keeps the program from opening a console.
pub fn keep_from_the_terminal(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    command
}
