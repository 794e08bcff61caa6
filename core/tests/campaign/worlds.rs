//! The `worldcheck` rules, and the traps that it misses, one at a time.

use ozforge_core::Project;
use ozforge_core::check::{Report, fix_all};

const SOUND: &str = "add box 0 0 -0.5 80 1 80 0\nplayerstart 1 1 0\npickup Coin 30 30 0\n";

/// Lines to add to a sound world, the one rule that they break, and the lines after its quick fix.
const TRAPS: &[(&str, &str, &str)] = &[
    (
        "add box 9 9 2 4 4 4 0 # bay 3",
        "comment-is-read",
        "# bay 3\nadd box 9 9 2 4 4 4 0",
    ),
    (
        "levelinfo 0 4 5 0 10 9 0 # duel",
        "comment-is-read",
        "# duel\nlevelinfo 0 4 5 0 10 9 0",
    ),
    ("add box 1 1 0 3 3 3", "start-in-solid", ""),
    ("playerstart 5 5 0", "extra-start", ""),
    (
        "levelinfo 0 4 5 0 10 9 0\nlevelinfo 0 4 5 0 10 9 0",
        "extra-levelinfo",
        "",
    ),
    ("sub box 9 9 0 2 2 2", "carves-collision-only", ""),
    ("intersect box 9 9 0 2 2 2", "intersect-erases", ""),
    ("add box 20 0 2 30 4 1 45", "turned-collision", ""),
    (
        "add cyl 9 9 0 1 1 5",
        "hangs-underground",
        "add cyl 9 9 5 1 1 5",
    ),
    ("add box 9 9 1 4 0 4", "zero-size", ""),
    ("add box 3000 0 0 4 4 4", "beyond-server-grid", ""),
    (
        "add pln 20 0 3 1 0 1 0",
        "solid-plane",
        "add pln 20 0 3 1 0 1 0 flags=268435456",
    ),
    ("add box 20 20 -1 4 2 4", "flickering-tops", ""),
    ("add box 20 20 5 4 1 4", "low-headroom", ""),
    ("box 9 9 1 2 2 2 0 texSlot=4", "slot-key-on-plain-brush", ""),
    (
        "box 9 9 1 2 2 2 0 panU=0.3",
        "inert-surface-value",
        "box 9 9 1 2 2 2 0 panU=0.3 flags=262144",
    ),
    ("box 9 9 1 2 2 2 0 flags=16384", "inert-surface-value", ""),
    (
        "box 9 9 1 2 2 2 0 facepy_texSlot=2 flags=2048",
        "brush-key-after-face",
        "",
    ),
    (
        "box 9 9 1 2 2 2 0 surfAlpha=0.5",
        "newer-key-name",
        "box 9 9 1 2 2 2 0 alpha=0.5",
    ),
    ("box 9 9 1 2 2 2 0 uvScaleU=10", "texture-repeats", ""),
    ("box 9 9 1 2 2 2 0 flags=8", "backdrop-without-sky", ""),
    (
        "zone sky 0 0 0 9 9 9",
        "zone-without-name",
        "zone sky 0 0 0 9 9 9 name=zone_sky_0",
    ),
    ("zone lava 0 0 0 9 9 9 name=a", "unknown-zone-type", ""),
    (
        "zone sky 0 0 0 9 9 9 1 90 90 90 name=a",
        "zone-environment-short",
        "",
    ),
    (
        "zone sky 0 0 0 9 9 9 1 9 9 9 1 0 9 9 9 9 1 name=a",
        "opaque-fog",
        "zone sky 0 0 0 9 9 9 1 9 9 9 0.004 0 9 9 9 9 1 name=a",
    ),
    (
        "zone sky 0 0 0 9 9 9 name=a\nzone crt 0 0 0 9 9 9 name=a",
        "zone-name-repeated",
        "",
    ),
    (
        "trigger T 10 10 -1 14 14 1",
        "trigger-too-low",
        "trigger T 10 10 -1 14 14 4",
    ),
    (
        "trigger T 10 10 0 14 14 4",
        "trigger-corner-in-walkway",
        "trigger T 10 10 -0.5 14 14 4",
    ),
    ("add box 9 9 0.6 4 1.2 4", "neither-step-nor-cover", ""),
    (
        "box 9 9 3 1 6 1\nbox 14 9 3 1 6 1\nbox 11.5 9 5.6 4 0.8 1",
        "low-doorway",
        "",
    ),
    ("levelinfo 0 33 5 0 10 9 0", "world-over-budget", ""),
    (
        "trigger T 10 10 -1 14 14 4 team=2",
        "team-ignored",
        "trigger T 10 10 -1 14 14 4",
    ),
    (
        "portal Pier 9 9 0 11 11 5 bidir",
        "portal-without-arrival",
        "",
    ),
    (
        "portal Pier 9 9 0 11 11 5 7 7 2",
        "portal-two-way-unsaid",
        "",
    ),
    ("light directional 9 9 -40 255 255 255 1", "sun-place", ""),
    (
        "light point 0 0 4 255 99 0 1",
        "light-without-radius",
        "light point 0 0 4 255 99 0 1 12",
    ),
    ("light point 0 0 4 300 99 0 1 9", "light-value-range", ""),
    (
        "light spot 0 0 4 0 0 0 9 9 9 1 9 20 35",
        "light-value-range",
        "",
    ),
    (
        "add box 9 9 2 4 4 4\nlight point 9 9 2 9 9 9 1 9",
        "light-in-solid",
        "",
    ),
    (
        "add box 9 9 2 4 4 4\nnpc Brute 9 9 1",
        "entity-in-solid",
        "",
    ),
    (
        "Mesh.Static a.glb 1 2 0 scale=3",
        "mesh-without-yaw",
        "Mesh.Static a.glb 1 2 0 0 scale=3",
    ),
    (
        "Mesh.Static a.glb 1 2 0 0 scale=0",
        "mesh-scale",
        "Mesh.Static a.glb 1 2 0 0 scale=1",
    ),
    (
        "Mesh.Static a.glb 1 2 0 0 wind=0",
        "wind-always-on",
        "Mesh.Static a.glb 1 2 0 0",
    ),
    (
        "zone sky 0 0 0 9 9 9 name=a\nMesh.Static a.glb 11 2 0 0",
        "mesh-outside-zones",
        "",
    ),
    ("WindZone 0 0 0 9 9 9 1 0 0 6", "strong-wind", ""),
    (
        "ParticleEmitter fire 0 0 1",
        "emitter-without-direction",
        "ParticleEmitter fire 0 0 1 dirX=0 dirY=0 dirZ=1",
    ),
    (
        "ParticleEmitter fire 0 0 1 rate=5000 dirZ=1",
        "world-over-budget",
        "",
    ),
    ("PathNode a 20 20 0 next=gone", "missing-path-node", ""),
    (
        "PathNode a 20 20 0\nPathNode a 25 20 0",
        "path-node-repeated",
        "",
    ),
    ("PathNode a 2 2 0", "patrol-at-start", ""),
];

fn world(text: &str) -> Project {
    Project::in_memory([("World.ozone", text)]).unwrap()
}

fn rules(project: &Project) -> Vec<&'static str> {
    Report::of(project.files())
        .all()
        .iter()
        .map(|finding| finding.problem.rule.name)
        .collect()
}

#[test]
fn each_trap_is_caught_alone_and_its_fix_mends_it() {
    assert_eq!(rules(&world(SOUND)), [""; 0]);
    assert_eq!(rules(&world("")), ["world-without-start", "nothing-placed"]);
    let mut wrong = Vec::new();
    for &(lines, name, mended) in TRAPS {
        let mut project = world(&format!("{SOUND}{lines}"));
        let found = rules(&project);
        project
            .edit("Fix", &[], |edit| fix_all(edit, crate::rules::rule(name)))
            .unwrap();
        let after = String::from_utf8_lossy(
            &project.files().iter().next().unwrap().1.bytes()[SOUND.len()..],
        );
        if found != [name] || after != if mended.is_empty() { lines } else { mended } {
            wrong.push(format!("{lines}: {found:?}, then {after}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_only_looks_like_a_trap_passes() {
    for lines in [
        "add box 9 9 2 4 4 4 0 # the bay",
        "add box 9 9 2 4 4 4 0 1 # bay 3",
        "add box 20 20 5.6 4 1 4",
        "add box 42 0 -0.5 4 1 4",
        "add box 9 9 2 4 4 4\nnpc Brute 9 9 4",
        "trigger T 10 10 -1 14 14 2",
        "box 9 9 0.45 4 0.9 4\nbox 13 9 0.7 4 1.4 4",
        "box 9 9 3 1 6 1\nbox 14 9 3 1 6 1\nbox 11.5 9 5.75 4 0.5 1",
    ] {
        assert_eq!(
            rules(&world(&format!("{SOUND}{lines}"))),
            [""; 0],
            "{lines}"
        );
    }
}

#[test]
fn traps_between_files_are_caught() {
    for (changes, name) in [
        (
            &["Yard/World: npc -> add box 1 1 2 3 6 3\nnpc"][..],
            "arrival-in-solid",
        ),
        (
            &["Yard/World: npc -> box 0 0 -1 44 2 20\nbox 10 0 3 1 6 200\nnpc"],
            "arrival-cut-off",
        ),
        (
            &[
                "+Worlds/Gate/Hum.ozls: entity \"Hum\" : skyzone {\nactions {\non_enter {\nmsg \"hum\"\n}\n}\n}\n",
                "Gate/World: npc -> zone sound 0 0 0 9 9 9 name=Hum\nnpc",
            ],
            "sound-zone-script",
        ),
        (
            &["Gate/World: 10 -3 0 14 3 6 once -> -1 -3 0 14 3 6"],
            "trigger-holds-start",
        ),
        (
            &["Gate/World: npc -> zone sky 0 0 0 9 9 9 name=Nope\nnpc"],
            "zone-without-def",
        ),
        (
            &[
                "+Worlds/Gate/oztex/tileset/a.png: ",
                "Gate/World: npc -> box 9 9 9 2 2 2 0 2\nnpc",
            ],
            "slot-beyond-tileset",
        ),
    ] {
        assert!(crate::Game::with(changes).rules().contains(&name), "{name}");
    }
}

#[test]
fn assets_that_are_missing_damaged_or_the_wrong_size_are_named() {
    let mut huge = Vec::new();
    image::GrayImage::new(8193, 1)
        .write_to(
            &mut std::io::Cursor::new(&mut huge),
            image::ImageFormat::Png,
        )
        .unwrap();
    let files: [(&str, &[u8]); 7] = [
        (
            "GameData/Environment/bare.obj",
            b"mtllib bare.mtl\nv 0 0 0\nv 4 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n",
        ),
        (
            "GameData/Environment/bare.mtl",
            b"newmtl a\nmap_Kd absent.png\n",
        ),
        (
            "GameData/Worlds/Pit/wedge.obj",
            b"v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n",
        ),
        ("GameData/Environment/cut.glb", b"glTF\x02\0\0\0\xff\0\0\0"),
        ("GameData/Environment/junk.png", b"junk"),
        ("GameData/Environment/huge.png", &huge),
        (
            "tools/assetrefs-allow.txt",
            b"\xef\xbb\xbf# kept elsewhere\r\nGameData/later.png\r\n",
        ),
    ];
    for (line, expected) in [
        ("Mesh.Static wedge.obj 9 9 0 0 scale=1.5", None),
        (
            "Mesh.Static wedge.obj 9 9 0 0",
            Some((
                "mesh-small",
                "may be too small: its longest side is 2.00, and the player is about 3 tall",
            )),
        ),
        (
            "Mesh.Static wedge.obj 9 9 0 0 scale=0.4",
            Some(("mesh-tiny", "is too small: its longest side is 0.80")),
        ),
        (
            "Mesh.Static GameData/Environment/bare.obj 9 9 0 0",
            Some(("missing-asset", "absent.png")),
        ),
        (
            "Mesh.Static GameData/Environment/cut.glb 9 9 0 0",
            Some(("unloadable-asset", "truncated")),
        ),
        (
            "Mesh.Static gone.glb 9 9 0 0",
            Some(("missing-world-asset", "gone.glb")),
        ),
        (
            "box 9 9 1 2 2 2 0 tex=GameData/Environment/junk.png",
            Some(("unloadable-asset", "junk.png")),
        ),
        (
            "box 9 9 1 2 2 2 0 tex=GameData/Environment/huge.png",
            Some(("unloadable-asset", "limit of 8192")),
        ),
        (
            "box 9 9 1 2 2 2 0 tex=GameData/Environment/Junk.png",
            Some(("missing-world-asset", "differs in case")),
        ),
        (
            "box 9 9 1 2 2 2 0 facepy_tex=gone.png",
            Some(("missing-asset", "gone.png")),
        ),
        ("box 9 9 1 2 2 2 0 tex=GameData/later.png", None),
    ] {
        let text = format!("{SOUND}{line}");
        let project = Project::in_memory(
            files
                .into_iter()
                .chain([("GameData/Worlds/Pit/World.ozone", text.as_bytes())]),
        )
        .unwrap();
        let report = Report::of(project.files());
        let found: Vec<_> = report
            .all()
            .iter()
            .filter(|it| it.line == 4)
            .map(|it| &it.problem)
            .collect();
        assert_eq!(
            found.iter().map(|it| it.rule.name).collect::<Vec<_>>(),
            Vec::from_iter(expected.map(|it| it.0)),
            "{line}"
        );
        assert!(
            expected.is_none_or(|(_, cause)| found[0].message.contains(cause)),
            "{found:?}"
        );
    }
}
