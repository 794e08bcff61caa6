//! World lines read as the engine reads them, quirks included.

use ozforge_core::ozone::Item;
use serde_json::json;

use crate::{Sample, WORLD, fixed};

/// Each row is a line, and `key=value` pairs for the values that apply, separated by `;`.
#[track_caller]
fn assert_values(rows: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (line, expected) in rows {
        let item = Item::read(line.as_bytes()).unwrap();
        assert!(item.kind().is_some(), "{line} is dropped");
        let properties = item.properties();
        for (key, value) in expected
            .split("; ")
            .map(|pair| pair.split_once('=').unwrap())
        {
            let found = properties
                .iter()
                .find(|property| property.key == key)
                .map(|found| found.effective());
            if found != Some(value) {
                wrong.push(format!(
                    "{line}: {key} should be {value:?} but is {found:?}"
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn brushes_and_volumes_lie_where_the_engine_puts_them() {
    for (line, min, max) in [
        (
            "add box 10 20 3 8 6 2 0",
            [6.0, 19.0, 0.0],
            [14.0, 21.0, 6.0],
        ),
        (
            "add box 10 20 3 8 6 2 30",
            [6.036, 17.134, 0.0],
            [13.964, 22.866, 6.0],
        ),
        (
            "add cyl 5 -5 9 1 2 6 16 0",
            [3.0, -7.0, 3.0],
            [7.0, -3.0, 9.0],
        ),
        (
            "cyl 0 0 0 1 1 2 16 45",
            [-1.4145, -1.4145, -2.0],
            [1.4145, 1.4145, 0.0],
        ),
        ("add sph 1 2 7 3", [-2.0, -1.0, 4.0], [4.0, 5.0, 10.0]),
        ("add pyr 0 8 5 6 2 4", [-3.0, 7.0, 1.0], [3.0, 9.0, 5.0]),
        ("pln 1 2 3 0 0 2 4", [-4.0, -3.0, 7.0], [6.0, 7.0, 7.0]),
        ("pln 0 0 0 0 0 0 1", [-5.0, -5.0, 1.0], [5.0, 5.0, 1.0]),
        ("pln 0 0 0", [-5.0, 0.0, -5.0], [5.0, 0.0, 5.0]),
        ("sub box 7 7", [-1.0; 3], [1.0; 3]),
        ("trigger T 3 4 5 -3 7 0", [-3.0, 4.0, 0.0], [3.0, 7.0, 5.0]),
        ("WindZone 1 1 1 0 0 0 1 0 0 2", [0.0; 3], [1.0; 3]),
    ] {
        let bounds = Item::read(line.as_bytes()).unwrap().bounds().unwrap();
        let is_near =
            bounds.min.abs_diff_eq(min.into(), 1e-3) && bounds.max.abs_diff_eq(max.into(), 1e-3);
        assert!(is_near, "{line}: {bounds:?}");
    }
}

#[test]
fn a_turn_takes_plus_x_toward_minus_y() {
    let brush = Item::read(b"add box 10 20 3 8 6 2 30")
        .unwrap()
        .brush()
        .unwrap();
    let end = brush.anchor + brush.turn([4.0, 0.0, 0.0].into());
    assert!(end.abs_diff_eq([13.464, 18.0, 3.0].into(), 1e-3), "{end}");
}

#[test]
fn brush_values() {
    assert_values(&[
        (
            "box 1 2 3",
            "op=add; size=2,2,2; rot=0; flags=0; uvScaleU=1; alpha=1; glow=0,0,0; glowScale=1",
        ),
        (
            "deresc cyl 1 2 3",
            "op=deresc; rTop=1; rBot=1; height=2; slices=16",
        ),
        ("\tsph\t1  2 3", "position=1,2,3; radius=1; segments=16"),
        ("pyr 0 0 0 1 2 3 4", "size=1,2,3; slot=4"),
        (
            "box 3m 1,5 .5 +1 1e2 0x10",
            "position=3,1,0.5; size=1,100,16",
        ),
        ("box 1e99 1 1e-40 2 3", "position=1,2,3"),
        (
            "box 1 flags=8 2 junk 3 4",
            "position=1,2,3; size=4,2,2; flags=8",
        ),
        ("box 0 0 0 1 1 1 0 # wall 3 alpha=0.5", "slot=3; alpha=0.5"),
        ("box 0 0 0 flags=0x8", "flags=0"),
        ("box 0 0 0 flags=2147483648", "flags=0"),
        ("box 0 0 0 flags=268435457", "flags=268435457"),
        (
            "box 0 0 0 tex=\"old   brick.png\" 4",
            "tex=old brick.png; size=4,2,2",
        ),
        ("box 0 0 0 alpha=0.1 surfAlpha=0.2", "alpha=0.2"),
        ("box 0 0 0 tex=a texPath=b", "tex=a"),
        ("box 0 0 0 texPath=b tex=a", "tex=a"),
        ("box 0 0 0 Alpha=0.5", "alpha=1"),
        (
            "box 0 0 0 surfTex=a surfMaterial=m surfTexSlot=2",
            "tex=a; material=m; texSlot=2",
        ),
        (
            "box 0 0 0 texScaleU=2 texOffsetV=3 surfCutoff=0.5",
            "uvScaleU=2; uvOffsetV=3; cutoff=0.5",
        ),
        (
            "box 0 0 0 pan=1,2 glow=(1,0.5,0) surfGlowScale=3",
            "pan=1,2; glow=1,0.5,0; glowScale=3",
        ),
        (
            "box 0 0 0 facepy_tex=a face-Y_alpha=0.5",
            "facepy_tex=a; faceny_alpha=0.5; tex=; alpha=1",
        ),
        ("skybox \"s.png\" 1 2 3", "tex=s.png; size=512; scale=1"),
        (
            "skybox s 0 0 0 100 scale=2 panU=3",
            "size=100; scale=2; panU=3",
        ),
        ("skybox s 0 0 0 scale=2", "size=2; scale=1"),
        (
            "heightmap h t 1 2 3 4 5 6",
            "image=h; tex=t; scale=4; sizeX=5; height=6; sizeY=100",
        ),
    ]);
}

#[test]
fn trigger_portal_and_zone_values() {
    assert_values(&[
        (
            "trigger \"T\" -3 4 0 3 7 5 once team=2",
            "def=T; min=-3,4,0; max=3,7,5; once=true; team=2",
        ),
        ("trigger T 0 0 0 1 1 1 once=1 team=2", "once=false; team=0"),
        ("trigger T 0 0 0 1 1 1 0 once team=2", "once=false; team=0"),
        ("trigger T 0 0 0 1 1 1 1 3", "once=true; team=3"),
        ("trigger T 0 0 0 1 1 1 # once", "once=false"),
        (
            "portal Docks 18 -2 0 20 2 6 4 -30 2 0",
            "world=Docks; spawn=4,-30,2; bidir=false",
        ),
        (
            "portal \"W\" 0 0 1 2 4 6",
            "world=\"W\"; spawn=1,2,1; bidir=true",
        ),
        ("portal W 0 0 1 2 4 6 7 8", "spawn=1,2,1"),
        ("portal W 0 0 1 2 4 6 7 8 bidir", "spawn=7,8,1"),
        ("portal W 0 0 1 2 4 6 7 8 9 bidir=0", "bidir=true"),
        (
            "zone sky 0 0 0 1 1 1 name=\"z\"",
            "name=\"z\"; intensity=1; applyFog=false; gravity=18; jump=9",
        ),
        (
            "zone water 0 0 0 1 1 1",
            "terminal=60; water_gravity=8; water_drag=0.95; swim_up=5",
        ),
        (
            "zone ladder 0 0 0 1 1 1 gravity_vector=(1,2,3)",
            "ladder_speed=6; fly_mult=1.5; gravity_vector=1,2,3",
        ),
        (
            "zone sky 0 0 0 1 1 1 1 2 3 4 5 6 7 8 9 10",
            "applyFog=false; applyAmbient=false",
        ),
        (
            "zone sky 0 0 0 1 1 1 1 2 3 4 5 6 7 8 9 10 11 12 13 applyFog=0",
            "fogColor=2,3,4; fogEnd=7; ambientColor=8,9,10; reverbDecay=13; applyFog=false; applyAmbient=true",
        ),
    ]);
}

#[test]
fn other_entity_values() {
    assert_values(&[
        ("add playerstart 1 2 3", "position=1,2,3; yaw=0"),
        ("npc \"Imp\" 1 2 3 90", "type=\"Imp\"; position=1,2,3"),
        ("pickup Coin 1 2 3 5", "respawn=5"),
        ("pickup Coin 1 2 3 respawn=5", "respawn=30"),
        (
            "light point 1 2 3 300 5 6 7",
            "color=300,5,6; intensity=7; radius=0",
        ),
        (
            "light point 0 0 0 1 1 1 1 9 2 3 4 flare=8 name=\"L\"",
            "effect=2; flare=8; corona=4; name=L",
        ),
        (
            "light spot 0 0 0 1 2 3 4 5 6 7 8 0.9",
            "target=1,2,3; color=4,5,6; radius=8; inner=0.9; outer=0",
        ),
        (
            "light directional 1 2 3 4 5 6 7 8 9",
            "intensity=7; flare=8; corona=9",
        ),
        (
            "Mesh.Static \"a.glb\" 1 2 3 90 scale=2 wind=0",
            "path=a.glb; yaw=90; scale=2; wind=true",
        ),
        ("Mesh.Static a 1 2 3 scale=2", "yaw=2; scale=1"),
        (
            "Mesh.Skeletal a 1 2 3 0 4 anim=run speed=2",
            "scale=4; anim=run; speed=2; wind=false",
        ),
        (
            "PathNode a 1 2 3 radius=4 next=b,c loop",
            "radius=4; next=b,c; loop=true",
        ),
        (
            "levelinfo 9 junk 5 1",
            "type=9; maxPlayers=0; respawn=5; timeLimitOn=true; scoreLimit=0",
        ),
        (
            "levelinfo 0 8 5 0 10 50 0 a.png gametype=ctf b.png",
            "capSky=a.png; sideSky=b.png; gametype=ctf",
        ),
        ("levelinfo 0 8 5 0 10 50 0 # note", "capSky=#; sideSky=note"),
        (
            "particles snow 1 2 3 4 5 6 7",
            "type=snow; density=1; color=3,4,5; wind=6,7",
        ),
        (
            "ParticleEmitter p 0 0 0",
            "rate=20; spread=12; color=255,180,80; colorEnd=60,20,10; direction=0,1,0",
        ),
        (
            "ParticleEmitter p 0 0 0 5 6 RATE=7 rate=8 odd=1 dirZ=2",
            "rate=7; life=6; direction=0,1,2",
        ),
        ("ParticleEmitter p 0 0 0 tex=a tex=b TEX=c", "tex=b"),
        (
            "WindZone 0 0 0 1 1 1 2 3 4 5",
            "direction=2,3,4; strength=5; freq=1",
        ),
        ("emitter music 1 2 3", "kind=music; position=1,2,3"),
        ("door d.glb 1 2 3 90 key=Red", "yaw=90; key="),
        ("door d.glb 1 2 3 90 0 key=Red", "key=Red"),
    ]);
}

#[test]
fn lines_that_the_engine_skips_or_misreads_are_flagged() {
    for (line, is_loaded, rules) in [
        ("# note", false, &[][..]),
        ("OZONE 7", false, &[]),
        ("brushes 12", false, &[]),
        ("  # note", false, &["indented-comment"]),
        ("Box 0 0 0", false, &["unknown-keyword"]),
        ("light dir 0 0 0 1 1 1 1", false, &["unknown-keyword"]),
        ("npc Imp 1 2", false, &["too-few-numbers"]),
        ("Mesh.Static a 1 2 3", false, &["too-few-numbers"]),
        ("trigger T 0 0 0 1 1", false, &["bounds-missing"]),
        ("portal Old Docks 0 0 0 1 1 1", false, &["bounds-missing"]),
        ("portal W 0 0 0 1 1 1 2 2 2 bidir # east", true, &[]),
        ("trigger T 0 0 0 1 1 1 once=1", true, &["line-cut-short"]),
        ("box 0 0 0 shiny", true, &["ignored-word"]),
        ("box 0 0 0 facepx_texPath=a", true, &["ignored-word"]),
        ("box 0 0 1,5", true, &["partial-number"]),
        ("box 0 0 0 alpha=0,5", true, &["partial-number"]),
        ("box 0 0 0 flags=0x8", true, &["partial-number"]),
        ("box 0 0 0 flags=2147483648", true, &["partial-number"]),
        ("box 0 0 0 glow=(1, 0, 0)", true, &["partial-number"]),
        ("box 0 0 Infield", true, &["not-finite"]),
    ] {
        let sample = Sample::new(WORLD, line);
        assert_eq!(
            (sample.meaning()["items"] != json!([]), &sample.rules()[..]),
            (is_loaded, rules),
            "{line}"
        );
    }
}

#[test]
fn a_byte_order_mark_and_crlf_read_like_a_clean_file() {
    let clean = Sample::new(WORLD, "npc Imp 1 2 3\n\nportal W 0 0 0 1 1 1 2 2 2 bidir\n");
    let text = "\u{FEFF}npc\tImp 1 2 3\r\n \r\n  portal W 0 0 0 1 1 1 2 2 2 bidir";
    assert_eq!(Sample::new(WORLD, text).meaning(), clean.meaning());
    assert_eq!(Sample::new(WORLD, text).rules(), ["byte-order-mark"]);
    assert_eq!(fixed(WORLD, text), text[3..]);
}

#[test]
fn a_world_that_several_cores_read_has_every_line_once_and_in_order() {
    let lines: Vec<String> = (0..20_000).map(|n| format!("box {n} 0 0 1 1 1")).collect();
    let sample = Sample::new(WORLD, lines.join("\r\n"));
    let entries = sample.document().world().unwrap().entries();
    assert!(
        entries
            .iter()
            .map(|entry| entry.item.line())
            .eq(lines.iter().map(String::as_bytes))
    );
}
