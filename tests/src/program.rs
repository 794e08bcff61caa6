//! The program itself. Cargo hands tests the path only of a binary in their own package.

fn main() -> std::process::ExitCode {
    ozforge_tests::forbid_product_panics();
    ozforge::main()
}
