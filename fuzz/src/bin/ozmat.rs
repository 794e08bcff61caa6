#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ozforge_fuzz::read_edit_and_undo(
    "GameData/Materials/Material.ozmat",
    input
));
