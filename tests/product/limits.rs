//! Input past each stated limit, with little memory to spare.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use ozforge_tests::Scratch;

const WORLD: &str = "GameData/Worlds/W/World.ozone";
const MONSTER: &str = "GameData/Monsters/m.monster.ron";
/// Broken, so that its message shows that the rest of the project was still read.
const NEIGHBOUR: (&str, &str) = ("GameData/Worlds/Other/World.ozone", "box 1\n");

/// All that `check` prints when it has 400 MiB for its data.
fn check(scratch: &Scratch) -> String {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -d 409600 && exec \"$0\" check . --json",
        crate::PROGRAM,
    ]);
    let output = shell
        .current_dir(scratch.root())
        .env("RAYON_NUM_THREADS", "2")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.code() == Some(1) && printed.contains(NEIGHBOUR.0),
        "{}: {printed:.2000}",
        output.status
    );
    printed
}

#[test]
fn text_past_a_limit_is_refused_by_name() {
    let joints: String = (0..257).map(|n| format!("(id: \"j{n}\"),")).collect();
    for (path, text, cause) in [
        (WORLD, "x\n".repeat(20_000_000), "limit of 250,000 lines"),
        (WORLD, "1 ".repeat(20_000_000), "limit of 1 MiB"),
        (MONSTER, "[\n".repeat(200_000), "limit of 50"),
        (
            MONSTER,
            format!("(a: {}false, b: true)", "[".repeat(180)),
            "limit of 50",
        ),
        (
            MONSTER,
            format!("{}{}1 2", "[(a:)".repeat(80), "[".repeat(20)),
            "ron-syntax",
        ),
        (MONSTER, "Some(\n".repeat(200_000), "limit of 50"),
        (
            "GameData/game.editor.ron",
            "(a:\n".repeat(200_000),
            "limit of 50",
        ),
        (
            MONSTER,
            format!("(version: 1, definition: (id: \"m\"), rig: (joints: [{joints}]))"),
            "256",
        ),
    ] {
        let printed = check(&Scratch::with_files(&[(path, text.as_str()), NEIGHBOUR]));
        assert!(
            printed.contains(path) && printed.contains(cause),
            "{cause}: {printed:.2000}"
        );
    }
}

#[test]
fn a_file_that_is_too_large_is_never_read() {
    for (path, cause) in [
        (WORLD, "64 MiB"),
        ("GameData/a.ozls", "4 MiB"),
        (MONSTER, "4 MiB"),
        ("GameData/Worlds/W/a.glb", "512 MiB"),
    ] {
        let scratch = Scratch::with_files(&[
            (WORLD, "Mesh.Static a.glb 0 0 0 0\n"),
            (path, ""),
            NEIGHBOUR,
        ]);
        fs::File::create(scratch.path(path))
            .unwrap()
            .set_len(2 << 30)
            .unwrap();
        let printed = check(&scratch);
        assert!(printed.contains(&format!("limit of {cause}")), "{printed}");
    }
}

#[test]
fn a_picture_is_refused_by_the_size_that_it_declares() {
    let scratch = Scratch::with_files(&[(WORLD, "box 0 0 0 1 1 1 0 tex=a.png\n"), NEIGHBOUR]);
    image::GrayImage::new(8193, 1)
        .save(scratch.path("GameData/Worlds/W/a.png"))
        .unwrap();
    let printed = check(&scratch);
    assert!(printed.contains("8192"), "{printed}");
}

#[test]
fn links_that_loop_or_lead_nowhere_are_skipped_with_a_message() {
    let scratch = Scratch::with_files(&[NEIGHBOUR]);
    for (link, target) in [
        ("Worlds/Round", ".."),
        ("Itself", "Itself"),
        ("Gone", "Nowhere"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path("GameData").join(link)).unwrap();
    }
    let printed = check(&scratch);
    assert_eq!(printed.matches("skipped: ").count(), 3, "{printed}");
}

#[test]
fn an_unreadable_folder_is_skipped_with_a_message() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let scratch = Scratch::with_files(&[(WORLD, ""), NEIGHBOUR]);
    let folder = scratch.path("GameData/Worlds/W");
    let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0);
    // Root reads anything, unless it gives up the right to.
    let mut command = Command::new("env");
    if folder.metadata().unwrap().uid() == 0 {
        command.args(["setpriv", "--bounding-set=-dac_override,-dac_read_search"]);
    }
    let output = command
        .args([crate::PROGRAM, "check", "."])
        .current_dir(scratch.root())
        .output()
        .unwrap();
    set_mode(0o755);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        printed.contains("skipped: Permission denied") && printed.contains("Other"),
        "{output:?}"
    );
}
