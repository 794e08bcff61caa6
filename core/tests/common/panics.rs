//! The product turns its own panics into messages, which a test could mistake for a fair refusal.

use std::io::Write;
use std::sync::Once;

/// From now on, a panic anywhere but in a test's own code ends the process.
pub fn forbid_product_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let file = panic
                .location()
                .map_or(String::new(), |place| place.file().replace('\\', "/"));
            if file.contains("tests/") || file.contains("/proptest-") {
                return report(panic);
            }
            // Past the test runner's capture, which is lost with the process.
            let thread = std::thread::current();
            let trace = std::backtrace::Backtrace::capture();
            _ = writeln!(
                std::io::stderr(),
                "{}: the product {panic}\n{trace}",
                thread.name().unwrap_or("a job")
            );
            std::process::abort();
        }));
    });
}
