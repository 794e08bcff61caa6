//! Puts the icon, the version and the manifest into the Windows program.

use std::{env, io};

const ICON: &str = "../icons/app.ico";
const MANIFEST: &str = "../packaging/windows/ozforge.manifest";
/// What Linux and macOS give the main thread, and so what the limits on nesting are tested with. Windows gives 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }

    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }

    println!("cargo::rerun-if-changed={ICON}");
    println!("cargo::rerun-if-changed={MANIFEST}");
    winresource::WindowsResource::new()
        .set_icon(ICON)
        .set_manifest_file(MANIFEST)
        .set("ProductName", "Ozforge")
        .set("FileDescription", "Ozforge")
        .set("OriginalFilename", "ozforge.exe")
        .set("LegalCopyright", "The Ozforge authors, MIT licence")
        .compile()
}
