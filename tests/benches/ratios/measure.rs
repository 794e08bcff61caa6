//! Timing, counting allocations, and reporting against limits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

const ROUNDS: usize = 15;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work();
    ALLOCATIONS.load(Ordering::Relaxed) - before
}

/// The median of several runs, in seconds.
pub fn secs<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut times = [(); ROUNDS].map(|()| {
        let started = Instant::now();
        let result = std::hint::black_box(work());
        let elapsed = started.elapsed().as_secs_f64();
        drop(result);
        elapsed
    });
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

#[derive(Default)]
pub struct Table {
    misses: usize,
}

impl Table {
    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.misses += usize::from(value > limit);
        println!("{what:<72}{value:>9.3}  at most {limit:<5}{}", if value > limit { "MISSED" } else { "" });
    }

    /// Says so if `what` must be skipped.
    pub fn has_corpus(&self, what: &str) -> bool {
        std::env::var_os("OZFORGE_CORPUS")
            .ok_or_else(|| println!("{what}: skipped, as it needs OZFORGE_CORPUS"))
            .is_ok()
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
