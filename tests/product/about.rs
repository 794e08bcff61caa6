//! Help > About.

use ozforge_tests::{Driver, Scratch, Windowless};

#[test]
fn about_shows_the_version_and_finds_a_licence() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Help menu");
    editor.click("Help > About Ozforge");
    editor.find(concat!("Ozforge ", env!("CARGO_PKG_VERSION")));
    editor.find_containing("The Ozforge authors");

    editor.click("Search licences");
    editor.type_text("MESHOPTIMIZER");
    editor.click("meshoptimizer");
    editor.find("meshoptimizer: MIT License");
    editor.find_containing("Arseny Kapoulkine");

    editor.click("Close");
    assert!(!editor.shows("Search licences"));
}
