#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ozforge_fuzz::read_and_import("fbx", input));
