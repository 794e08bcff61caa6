fn main() {
    // `include_dir!` does not tell Cargo which files it embeds.
    println!("cargo::rerun-if-changed=../GameData");
}
