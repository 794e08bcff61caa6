//! Keeps a console from standing beside the window on Windows.
//!
//! The program is built for the console, because cmd.exe and PowerShell do not wait for any other kind,
//! and a script would lose its exit codes. Its manifest asks Windows not to open a console for it.
//! Windows before 11 24H2 opens one anyway, and that is closed before the window opens.

use std::process::Command;

/// Closes the console if it was opened for this program alone. A shell's console stays.
#[cfg(windows)]
pub(crate) fn close_if_ours() {
    use std::io::{self, IsTerminal};
    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };

    let mut users = [0; 2];
    // SAFETY: the length is that of the buffer.
    let user_count = unsafe { GetConsoleProcessList(users.as_mut_ptr(), users.len() as u32) };
    if user_count != 1 {
        return;
    }

    // Their handles close with the console, and a file that is opened later could get the same number.
    let streams = [
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    for (stream, is_console) in streams {
        if is_console {
            // SAFETY: the standard library takes a null handle for a stream that nobody reads.
            unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
        }
    }
    // SAFETY: nothing prints to the console any more.
    unsafe { FreeConsole() };
}

#[cfg(not(windows))]
pub(crate) fn close_if_ours() {}

/// Says in a box why the window did not open, if there is no console to say it in.
#[cfg(windows)]
pub(crate) fn show_if_unseen(error: &anyhow::Error) {
    use std::os::windows::io::AsRawHandle;

    if std::io::stderr().as_raw_handle().is_null() {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Ozforge could not start")
            .set_description(ozforge_panels::widgets::sentence(&format!("{error:#}")))
            .show();
    }
}

#[cfg(not(windows))]
pub(crate) fn show_if_unseen(_: &anyhow::Error) {}

/// Keeps a program from opening a console of its own. Its windows show as usual.
#[cfg(windows)]
pub(crate) fn deny_to(program: &mut Command) {
    use std::os::windows::process::CommandExt;
    program.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}

#[cfg(not(windows))]
pub(crate) fn deny_to(_: &mut Command) {}
