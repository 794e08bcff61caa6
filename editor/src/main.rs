fn main() -> std::process::ExitCode {
    ozforge::main()
}
