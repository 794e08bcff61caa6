//! Durations, which are rounded once to whole microseconds so that sums are exact.

/// The longest that one phase may last.
pub(crate) const MAX_SECS: f64 = 1e6;

pub(crate) fn micros(secs: f64) -> u64 {
    (secs * 1e6).round() as u64
}
