//! Waits for a file that another program holds.
//!
//! On Windows a virus scanner or the search index opens each new file for a moment, and meanwhile
//! neither the file nor its folder can be renamed. A Windows share does the same to other systems.

use std::io;
use std::time::Duration;

/// A little under two seconds in all.
const PAUSES_MILLIS: [u64; 9] = [5, 10, 25, 50, 100, 200, 400, 500, 500];

/// Tries again for as long as the file may only be held, and briefly at most.
pub(super) fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in PAUSES_MILLIS {
        match attempt() {
            Err(error) if may_be_held(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }

    match attempt() {
        Err(error) if may_be_held(&error) => {
            let message = format!("{error}; another program may have it open");
            Err(io::Error::new(error.kind(), message))
        }
        result => result,
    }
}

fn may_be_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;

    let is_windows_refusal = matches!(
        error.raw_os_error(),
        Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION)
    );
    error.kind() == io::ErrorKind::ResourceBusy || cfg!(windows) && is_windows_refusal
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    /// What `retry` returns, and how often it tried, if the first `failures` attempts fail.
    fn outcome(failures: usize, kind: io::ErrorKind) -> (Result<(), io::ErrorKind>, usize) {
        let mut attempts = 0;
        let result = retry(|| {
            attempts += 1;
            if attempts <= failures {
                return Err(kind.into());
            }
            Ok(())
        });
        (result.map_err(|error| error.kind()), attempts)
    }

    #[test]
    fn a_file_that_is_let_go_is_renamed() {
        assert_eq!(outcome(3, ResourceBusy), (Ok(()), 4));
    }

    #[test]
    fn a_file_that_stays_held_is_given_up() {
        assert_eq!(outcome(usize::MAX, ResourceBusy), (Err(ResourceBusy), 10));
    }

    #[test]
    fn another_failure_is_reported_at_once() {
        assert_eq!(outcome(1, NotFound), (Err(NotFound), 1));
    }
}
