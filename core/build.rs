fn main() {
    // `include_dir!` does not tell Cargo which files it embeds.
    println!("cargo::rerun-if-changed=../GameData");
    println!("cargo::rerun-if-changed=tileset");
}
