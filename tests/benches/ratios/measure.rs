//! Timing, counting allocations, and reporting against limits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering};
use std::time::Instant;

pub const ROUNDS: usize = 15;

/// Counting would slow what is being timed.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    /// For each thread, since a pool that is starting up allocates too.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn note(growth: isize) {
    if IS_COUNTING.load(Ordering::Relaxed) {
        ALLOCATIONS.set(ALLOCATIONS.get() + usize::from(growth > 0));
        PEAK_BYTES.fetch_max(
            BYTES.fetch_add(growth, Ordering::Relaxed) + growth,
            Ordering::Relaxed,
        );
    }
}

fn count(work: impl FnOnce()) {
    for counter in [&BYTES, &PEAK_BYTES] {
        counter.store(0, Ordering::Relaxed);
    }
    ALLOCATIONS.set(0);
    IS_COUNTING.store(true, Ordering::Relaxed);
    work();
    IS_COUNTING.store(false, Ordering::Relaxed);
}

pub fn allocations(work: impl FnOnce()) -> usize {
    count(work);
    ALLOCATIONS.get()
}

/// The most heap that `work` holds at once.
pub fn peak_bytes(work: impl FnOnce()) -> isize {
    count(work);
    PEAK_BYTES.load(Ordering::Relaxed)
}

/// The median of several runs, in seconds.
pub fn secs<T>(mut work: impl FnMut() -> T) -> f64 {
    let times = [(); ROUNDS].map(|()| {
        let started = Instant::now();
        let result = std::hint::black_box(work());
        let elapsed = started.elapsed().as_secs_f64();
        drop(result);
        elapsed
    });
    median(times)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[derive(Default)]
pub struct Table {
    misses: usize,
}

impl Table {
    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.misses += usize::from(value > limit);
        println!(
            "{what:<72}{value:>9.3}  at most {limit:<5}{}",
            if value > limit { "MISSED" } else { "" }
        );
    }

    /// Also gives the two times, for a reader who wants to know what to expect.
    pub fn ratio_at_most(&mut self, what: &str, secs: f64, base_secs: f64, limit: f64) {
        self.at_most(what, secs / base_secs, limit);
        println!("    {:.1} ms over {:.1} ms", secs * 1e3, base_secs * 1e3);
    }

    /// Says so if `what` must be skipped.
    pub fn has_corpus(&self, what: &str) -> bool {
        std::env::var_os("OZFORGE_CORPUS")
            .ok_or_else(|| println!("{what}: skipped, as it needs OZFORGE_CORPUS"))
            .is_ok()
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.misses == 0 {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}
