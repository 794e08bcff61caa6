//! Input past each stated limit, with little memory to spare.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use ozforge_tests::Scratch;
use ozforge_tests::models::Column;
use serde_json::json;

use crate::packing::{HEADER_BYTES, declaring, package};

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
fn a_mesh_that_is_drawn_19_000_times_is_refused_before_it_is_copied() {
    // The accessors are the column's: 0 has 2,550 places and 3 has 15,000 indices. 10 and 11 are the first 3 and 500 places.
    let points = json!({ "attributes": { "POSITION": 0 }, "mode": 0 });
    let small = json!({ "attributes": { "POSITION": 10 } });
    let with = |key: &str, value| {
        let mut primitive = small.clone();
        primitive[key] = value;
        vec![primitive]
    };
    let long_normals = json!({ "POSITION": 10, "NORMAL": 0, "COLOR_0": 0 });
    let few_points =
        json!({ "attributes": { "POSITION": 11 }, "mode": 0, "targets": vec![json!({}); 10] });
    for (primitives, cause) in [
        (with("indices", json!(3)), "5000000 triangles"),
        (vec![points], "15000000 vertices"),
        (vec![small.clone(); 200], "100000 meshes"),
        (
            with("targets", json!(vec![json!({}); 50_000])),
            "1000000 morph targets",
        ),
        (vec![few_points], "60000000 vertices in morph targets"),
        (with("attributes", long_normals), "200000000 numbers"),
    ] {
        let mut column = Column::new(50);
        let accessors = column.json["accessors"].as_array_mut().unwrap();
        for count in [3, 500] {
            let mut first_places = accessors[0].clone();
            first_places["count"] = count.into();
            accessors.push(first_places);
        }
        column.json["meshes"][0]["primitives"] = primitives.into();
        column.draw_many_times(19_000);

        let scratch = Scratch::with_files(&[(WORLD, "Mesh.Static a.glb 0 0 0 0\n"), NEIGHBOUR]);
        scratch.write("GameData/Worlds/W/a.glb", column.glb());
        let printed = check(&scratch);
        assert!(
            printed.contains(&format!("limit of {cause}")),
            "{cause}: {printed:.2000}"
        );
    }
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

#[test]
fn a_clip_file_past_a_limit_is_refused_and_one_just_within_is_read() {
    let clips = "GameData/Worlds/W/a.ozanim";
    let rows = |bytes: usize| format!("clip A\nkey 0\n{}?\n", "v 1 0 0 0\n".repeat(bytes / 10));
    for (text, cause) in [
        (rows(50_000_000), "limit of 16 MiB"),
        (
            format!("clip A\n{}", "key\n".repeat(4_000_000)),
            "limit of 100000 keys",
        ),
        ("clip A\n".repeat(2_000_000), "limit of 1000 clips"),
        (
            format!("clip \"{}", "a ".repeat(8_000_000)),
            "limit of 1000 bytes",
        ),
        (rows(16_000_000), "skips line 1600003"),
    ] {
        let line = "Mesh.Skeletal a.glb 0 0 0 0 animfile=a.ozanim\n";
        let printed = check(&Scratch::with_files(&[
            (WORLD, line),
            (clips, &text),
            NEIGHBOUR,
        ]));
        assert!(
            printed.contains(clips) && printed.contains(cause),
            "{cause}: {printed:.2000}"
        );
    }
}

/// A package whose one entry, `name`, is a zlib stream of a gibibyte of zeros.
fn bomb(name: &str) -> Vec<u8> {
    // After a full flush a stream starts afresh, so one mebibyte's block can be repeated.
    let mut block = Vec::with_capacity(1 << 16);
    let mut deflate = flate2::Compress::new(flate2::Compression::best(), false);
    let flush = flate2::FlushCompress::Full;
    deflate
        .compress_vec(&vec![0; 1 << 20], &mut block, flush)
        .unwrap();
    let stream = [&b"\x78\x9C"[..], &block.repeat(1024)].concat();

    let mut bytes = package(b"OPZK", &[(name, "")]);
    let mut entry = bytes.split_off(HEADER_BYTES);
    bytes[6] = 1;
    bytes[12..16].copy_from_slice(&((HEADER_BYTES + stream.len()) as u32).to_le_bytes());
    entry[144..152].copy_from_slice(&(stream.len() as u64).to_le_bytes());
    entry[152] = 1;
    [bytes, stream, entry].concat()
}

#[test]
fn a_zlib_bomb_is_refused_whatever_size_it_declares() {
    for (name, size, cause) in [
        ("a.png", 1 << 30, "limit of 64 MiB"),
        ("a.png", 64 << 20, "more than the 67108864 bytes"),
        ("a.png", 100, "more than the 100 bytes"),
        ("a.ozls", 6 << 20, "limit of 4 MiB"),
        ("a.ozls", 60 << 20, "limit of 8 MiB"),
    ] {
        let scratch = Scratch::with_files(&[(WORLD, "box 0 0 0 tex=a.png\n"), NEIGHBOUR]);
        scratch.write("System/Data/a.ozpak", declaring(bomb(name), size));
        let printed = check(&scratch);
        assert!(printed.contains(cause), "{cause}: {printed:.2000}");
    }
}

#[test]
fn a_huge_package_is_never_read_whole_nor_a_huge_index() {
    let path = "System/Data/a.ozpak";
    let mut countless = package::<&str>(b"OPZK", &[]);
    countless[8..12].copy_from_slice(&10_000_000_u32.to_le_bytes());
    countless[16..20].copy_from_slice(&1_560_000_000_u32.to_le_bytes());
    for (bytes, cause) in [
        (
            package(b"OPZK", &[("a.png", "junk")]),
            "`a.png` will not load",
        ),
        (countless, "limit of 65536 entries"),
    ] {
        let scratch = Scratch::with_files(&[(WORLD, "box 0 0 0 tex=a.png\n"), NEIGHBOUR]);
        scratch.write(path, bytes);
        let file = fs::File::options().write(true).open(scratch.path(path));
        file.unwrap().set_len(2 << 30).unwrap();
        let printed = check(&scratch);
        assert!(printed.contains(cause), "{cause}: {printed:.2000}");
    }
}
