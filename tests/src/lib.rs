//! What whole-product tests stand on: scratch projects, folder diffs and a driver for gestures.
//!
//! Everything here panics when it cannot go on, which fails the test that called it.
#![allow(clippy::unwrap_used)]

pub mod cards;
mod driver;
mod file_drop;
pub mod models;
#[path = "../../core/tests/common/panics.rs"]
mod panics;
mod real_window;
mod scratch;
mod snapshot;
mod tools;
mod widget;
mod windowless;

pub use driver::Driver;
pub use panics::forbid_product_panics;
pub use real_window::{RealWindow, Screen};
pub use scratch::{Scratch, corpus};
pub use snapshot::{FileDiff, Snapshot};
pub use tools::{RAYLIB_VERSIONS, Tool, raylib_folder};
pub use widget::Widget;
pub use windowless::Windowless;

/// How many rounds a long test runs: all of them with `OZFORGE_THOROUGH` set, else a few.
pub fn rounds(quick: usize, thorough: usize) -> usize {
    if std::env::var_os("OZFORGE_THOROUGH").is_some() {
        thorough
    } else {
        quick
    }
}

/// Fails the test, saying what it lacks, unless all of these are installed.
#[track_caller]
pub fn require(tools: &[Tool]) {
    for tool in tools {
        assert!(
            tool.is_installed(),
            "this test needs {tool}; tests/run installs it"
        );
    }
}
