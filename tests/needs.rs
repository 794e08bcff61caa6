//! Runs before the whole-product tests, so that a machine that lacks a tool gets one message and not a hundred.

#[path = "src/tools.rs"]
mod tools;

use tools::Tool;

#[test]
fn the_tools_of_the_whole_product_tests_are_installed() {
    let lacking: Vec<String> = Tool::ALL
        .into_iter()
        .filter(|tool| !tool.is_installed())
        .map(|tool| format!("  {tool}\n"))
        .collect();
    assert!(
        lacking.is_empty(),
        "this machine lacks\n{}\
         On Debian, tests/run installs them and runs every test.\n\
         `cargo test --no-fail-fast` goes on without them, and only the tests that need one fail.",
        lacking.concat()
    );
}
