//! `.ozanim`: reading, sampling, vertex numbers and checks.

use base64::Engine;
use glam::{Vec3, vec3};
use ozforge_core::clips::{ClipFile, playing_clip};
use ozforge_core::complete;
use proptest::prelude::*;
use serde_json::json;

use crate::whole::{Whole, as_people_save, seeded};

const BOW: &str = "ozanim 1\nclip \"Bow\" fps 12 loop 1\nkey 0\nkey 0.5\n  v 1 0 -2 4\nkey 1\n  v 2 8 0 0\nkey 2\n";
const NPC: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const MODEL: &str = "GameData/Pawn/Pawns/Imp.gltf";
const CLIPS: &str = "GameData/Pawn/Pawns/Imp.ozanim";
const WORLD: &str = "GameData/Worlds/Pit/World.ozone";

fn read(text: &str) -> ClipFile {
    ClipFile::read(text.as_bytes()).unwrap()
}

fn summary(text: &str) -> Vec<(String, f32, bool)> {
    let clips = read(text).clips.into_iter();
    clips
        .map(|it| (it.name.clone(), it.length_secs(), it.loops))
        .collect()
}

/// Five triangles in all. In `nodes` order: one on a child that is turned and doubled, one outside the
/// scene, two on the scene's root, and one that uses the first one's mesh again.
fn model() -> String {
    let corners: [f32; 9] = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0];
    let bytes = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&corners));
    let triangle = json!({ "attributes": { "POSITION": 0 } });
    let half = std::f32::consts::FRAC_1_SQRT_2;
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [3, 2] }],
        "nodes": [
            { "name": "child", "mesh": 1, "rotation": [0, half, 0, half], "scale": [2, 2, 2] },
            { "name": "unused", "mesh": 1 },
            { "name": "root", "mesh": 0, "children": [0], "translation": [0, 10, 0] },
            { "name": "twin", "mesh": 1 },
        ],
        "meshes": [{ "primitives": [triangle, triangle] }, { "primitives": [triangle] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [4, 4, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": format!("data:application/octet-stream;base64,{bytes}") }],
    })
    .to_string()
}

fn imp(keys: &str, clips: &str) -> Whole {
    let npc = format!("name=Imp\nmodel_path={MODEL}\nanimfile={CLIPS}\n{keys}");
    Whole::new(&[(NPC, npc.as_str()), (MODEL, &model()), (CLIPS, clips)])
}

#[test]
fn a_clip_line_reads_as_the_game_reads_it() {
    for (line, name, loops) in [
        ("clip Walk", "Walk", true),
        ("clip \"Big   slow\tstep\" loop 0", "Big slow step", false),
        ("clip \"a # b // c\" loop 0 # loop 1", "a # b // c", false),
        ("clip Walk// loop 0", "Walk", true),
        ("clip Walk quickly loop 0 fps 24", "Walk", false),
        ("clip Walk loop 7", "Walk", true),
        ("clip Walk loop yes loop 1", "Walk", false),
        ("clip Walk fps fast loop 0", "Walk", true),
    ] {
        assert_eq!(summary(line), [(name.to_owned(), 0.0, loops)], "{line}");
    }
    assert_eq!(summary("Clip Walk\nCLIP Run"), []);
}

#[test]
fn keys_are_sorted_and_stray_lines_are_skipped() {
    let text = "key 9\nv 0 1 1 1\nclip A loop 0\nv 0 2 2 2\nkey 3\nv 0 3 3\nv 1 5 5 5\nkey\nclip B\nv 0 4 4 4\n";
    let file = read(text);
    assert_eq!(file.clips[0].length_secs(), 3.0);
    assert_eq!(file.clips[0].offsets_at(0.0, 2), [Vec3::ZERO; 2]);
    assert_eq!(
        file.clips[0].offsets_at(3.0, 2),
        [Vec3::ZERO, Vec3::splat(5.0)]
    );
    assert_eq!(file.clips[1].offsets_at(1.0, 2), [Vec3::ZERO; 2]);
}

#[test]
fn offsets_blend_between_keys_and_a_vertex_that_is_left_out_rests() {
    let clip = &read(BOW).clips[0];
    for (secs, first, second) in [
        (0.25, vec3(0.0, -1.0, 2.0), Vec3::ZERO),
        (0.5, vec3(0.0, -2.0, 4.0), Vec3::ZERO),
        (0.875, vec3(0.0, -0.5, 1.0), vec3(6.0, 0.0, 0.0)),
        (1.5, Vec3::ZERO, vec3(4.0, 0.0, 0.0)),
        (4.25, vec3(0.0, -1.0, 2.0), Vec3::ZERO),
    ] {
        assert_eq!(
            clip.offsets_at(secs, 3),
            [Vec3::ZERO, first, second],
            "{secs}"
        );
    }
    assert_eq!(clip.offsets_at(1.0, 2), [Vec3::ZERO; 2]);
}

#[test]
fn a_clip_holds_its_ends_and_never_blends_from_last_to_first() {
    let x_at = |loops: u8, secs| {
        let text = format!("clip A loop {loops}\nkey 1\nv 0 2 0 0\nkey 2\nv 0 6 0 0\nv -1 9 9 9\n");
        read(&text).clips[0].offsets_at(secs, 1)[0].x
    };
    assert_eq!(
        [0.0, 1.5, 2.0, 50.0].map(|secs| x_at(0, secs)),
        [2.0, 4.0, 6.0, 6.0]
    );
    assert_eq!(
        [1.75, 2.0, 2.5, 3.5].map(|secs| x_at(1, secs)),
        [5.0, 2.0, 2.0, 4.0]
    );

    let close = read("clip A\nkey 0\nv 0 1 0 0\nkey 0.0000008\nv 0 9 0 0\nkey 1\n");
    assert_eq!(close.clips[0].offsets_at(0.000_000_4, 1)[0].x, 1.0);
}

#[test]
fn the_clip_that_plays_is_the_exact_one_then_a_part_then_idle_then_the_first() {
    let names = ["Jump", "FastWalk", "walk", "Walk", "Sit_idle", "IDLE"];
    let playing = |count: usize, wanted| playing_clip(names[..count].iter().copied(), wanted);
    assert_eq!(playing(6, "Walk"), Some(2));
    assert_eq!(playing(6, "alk"), Some(1));
    assert_eq!(playing(6, "Swim"), Some(5));
    assert_eq!(playing(5, "Swim"), Some(4));
    assert_eq!(playing(4, "Swim"), Some(0));
    assert_eq!(playing(0, "Swim"), None);
}

#[test]
fn vertices_are_numbered_through_the_nodes_and_move_in_the_models_space() {
    let whole = imp("", "");
    let model = whole
        .0
        .files()
        .load(whole.file(MODEL))
        .unwrap()
        .model()
        .unwrap();
    assert_eq!(model.game_vertex_count(), 15);

    let file = read("clip A\nkey 0\nv 1 1 0 0\nv 4 7 7 7\nv 10 0 2 0\nv 14 0 0 3\nv 15 9 9 9\n");
    let bones = model.rest_bones();
    let mut moved = Vec::new();
    for (mesh, positions) in model
        .meshes
        .iter()
        .zip(file.clips[0].positions_at(0.0, model))
    {
        for (vertex, (&rest, position)) in mesh.positions.iter().zip(positions).enumerate() {
            if position != rest {
                let place = mesh.skinning(vertex, &bones).transform_point3(position);
                moved.push((model.nodes[mesh.node].name.as_str(), place.round()));
            }
        }
    }
    let expected = [
        ("twin", vec3(0.0, 4.0, 3.0)),
        ("root", vec3(4.0, 12.0, 0.0)),
        ("child", vec3(1.0, 10.0, -8.0)),
    ];
    assert_eq!(moved, expected);
}

#[test]
fn a_clip_file_is_looked_for_beside_its_owner_and_then_as_written() {
    let own = "GameData/Worlds/Pit/a.ozanim";
    let whole = Whole::new(&[
        (WORLD, ""),
        (own, ""),
        ("a.ozanim", ""),
        ("b.ozanim", ""),
        ("GameData/c.ozanim", ""),
    ]);
    assert_eq!(whole.found(WORLD, "a.ozanim"), Some(own));
    assert_eq!(whole.found(WORLD, "b.ozanim"), Some("b.ozanim"));
    assert_eq!(whole.found(WORLD, "c.ozanim"), None);
}

#[test]
fn each_mistake_of_an_npc_types_clips_is_found() {
    let sound = "clip Idle\nkey 0\nv 14 1 0 0\nkey 1\nv 14 1 0 0\nv 3 0 0 0\nclip Big_Death loop 0\nkey 0\nkey 1\nv 0 0 -1 0\n";
    assert!(
        imp("anim_idle=IDLE\nanim_death=death\nanim_chase=\n", sound)
            .rules()
            .is_empty()
    );

    let mut slip = imp("anim_idle=Idel\n", sound);
    let finding = slip.finds("missing-clip", "no clip `Idel`, so the game plays `Idle`");
    assert_eq!(finding.line, 4);
    slip.fix(&finding);
    assert!(slip.text(NPC).ends_with("\nanim_idle=Idle\n"));

    imp("anim_idle=Idle\n", "ozanim 1\n").finds("empty-clip-file", "has no clip");
    imp("", &sound.replace("v 3", "v 15"))
        .finds("clip-beyond-model", "vertex 15, and the model has 15");
    imp("", &sound.replace("v 3", "v -1")).finds("clip-beyond-model", "vertex -1");
    imp("", &sound.replace("v 3 0", "v 3 0.1")).finds("clip-loop-jumps", "`Idle` (line 1 of");
    imp("anim_death=Death\n", &sound.replace(" loop 0", ""))
        .finds("death-clip-loops", "`Big_Death` (line 7 of");
    let comma = imp("", &sound.replace("v 3 0 0 0", "v 3 0,5 0 0"));
    assert_eq!(comma.finds("skipped-clip-line", "three numbers").line, 6);
    imp("", &format!("\u{FEFF}{sound}")).finds("skipped-clip-line", "byte order mark");
    imp("anim_file=Gone.ozanim\n", sound).finds("missing-asset", "Gone.ozanim");

    let mut skeletal = imp("mesh_type=skeletal\n", sound);
    let finding = skeletal.finds("clip-file-ignored", "Imp.ozanim");
    skeletal.fix(&finding);
    assert!(!skeletal.text(NPC).contains("animfile"));
}

#[test]
fn a_mesh_line_is_checked_and_completed_from_its_clip_file() {
    let line = |clip: &str| format!("Mesh.Skeletal {MODEL} 0 0 0 0 animfile={CLIPS} anim={clip}\n");
    let whole =
        |world: &str, clips: &str| Whole::new(&[(WORLD, world), (MODEL, &model()), (CLIPS, clips)]);
    assert!(whole(&line("bow"), BOW).rules().is_empty());
    assert_eq!(
        whole(&(line("Bow") + &line("Wave")), BOW)
            .finds("missing-clip", "`Wave`")
            .line,
        2
    );
    whole(&line("Bow").repeat(3), &BOW.replace("v 2", "v 99"))
        .finds("clip-beyond-model", "vertex 99");

    let typing = whole(&line("B"), BOW);
    let document = typing.document(WORLD);
    let offered = complete::at(typing.0.files(), document, document.bytes().len() - 1);
    assert_eq!(offered.offers, [("Bow".to_owned(), "2 s".to_owned())]);
}

#[test]
fn a_clip_file_reads_the_same_however_it_was_saved() {
    for text in as_people_save(BOW) {
        assert_eq!(summary(&text), [("Bow".to_owned(), 2.0, true)], "{text:?}");
        assert_eq!(read(&text).clips[0].offsets_at(1.0, 3)[2].x, 8.0);
        assert!(imp("", &text).rules().is_empty(), "{text:?}");
    }
    let wide: Vec<u8> = BOW.bytes().flat_map(|byte| [byte, 0]).collect();
    assert!(ClipFile::read(&wide).unwrap_err().0.contains("UTF-16"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_clips_that_can_be_sampled(
        text in "((clip|key|v|v|v) ((-?[0-3](\\.5)?|1e30|nan|loop|fps|\"|#|é) ){0,5}\r?\n){0,30}",
        secs in -5.0_f32..5.0,
    ) {
        for clip in read(&text).clips {
            prop_assert!(clip.length_secs().is_finite());
            prop_assert!(clip.offsets_at(secs, 3).iter().all(|it| it.is_finite()));
        }
        imp("anim_idle=1\nanim_death=2\n", &text).rules();
    }

    #[test]
    fn each_key_is_reached_in_whatever_order_they_are_written(
        order in Just((0..8_u8).collect::<Vec<_>>()).prop_shuffle(),
        heights in prop::array::uniform8(-100_i8..100),
    ) {
        let key = |&index: &u8| format!("key {index}\nv 0 0 {} 0\n", heights[usize::from(index)]);
        let file = read(&format!("clip A loop 0\n{}", order.iter().map(key).collect::<String>()));
        for (index, pair) in (0_u8..).zip(heights.map(f32::from).windows(2)) {
            let height_at = |secs| file.clips[0].offsets_at(secs, 1)[0].y;
            prop_assert_eq!(height_at(index.into()), pair[0]);
            prop_assert_eq!(height_at(f32::from(index) + 0.5), (pair[0] + pair[1]) / 2.0);
        }
    }
}
