//! Moving many things as one, and what that does to their textures.

use glam::{Vec2, Vec3, vec2, vec3};
use ozforge_core::Project;
use ozforge_core::ozone::arranging::{self, Array, Edge, Lines};
use ozforge_core::ozone::building::Coverage;
use ozforge_core::ozone::{Item, ops};
use proptest::prelude::*;

use crate::building::{Yard, between};

fn texts(lines: &Lines) -> Vec<String> {
    let text =
        |(_, item): &(_, std::sync::Arc<Item>)| String::from_utf8_lossy(item.line()).into_owned();
    lines.iter().map(text).collect()
}

fn units(lines: &Lines) -> Vec<Lines> {
    lines.iter().map(|line| vec![line.clone()]).collect()
}

/// Where in its picture the game draws the point of a box's face, within one repeat. `None` if it is on no such face.
pub(crate) fn texel(item: &Item, point: Vec3, normal: Vec3) -> Option<Vec2> {
    let brush = item.brush()?;
    let mut found = None;
    brush.polygons(|polygon| {
        let [first, across, _, down] = [0, 1, 2, 3].map(|at| polygon.corners[at].position);
        let share = |side: Vec3| (point - first).dot(side) / side.length_squared();
        let uv = vec2(share(across - first), share(down - first));
        let is_on_it = polygon.corners[0].normal.dot(normal) > 0.99
            && (point - first).dot(normal).abs() < 1e-3
            && uv.min_element() >= 0.0
            && uv.max_element() <= 1.0;
        if is_on_it {
            let skin = item.skin(brush.solid, polygon.face).unwrap();
            found = Some(uv * skin.repeats + skin.offset);
        }
    });
    found
}

#[track_caller]
pub(crate) fn assert_same_texel(found: Vec2, expected: Vec2) {
    let apart = found - expected;
    assert!(
        (apart - apart.round()).length() < 0.01,
        "{found} is not {expected}"
    );
}

#[test]
fn a_new_room_shows_its_textures_at_one_size_in_line_with_the_world_for_no_extra_draw_calls() {
    let mut yard = Yard::textured("");
    yard.build(|site| site.room(between([1.0, 2.0, 0.0], [14.0, 11.0, 7.0]), true))
        .unwrap();
    assert!(!yard.text().contains("face"), "{}", yard.text());

    // A repeat is 4 units. Seen from inside, a wall's picture runs to the right and down.
    for (point, normal, expected) in [
        (vec3(6.0, 3.0, 0.0), Vec3::Z, vec2(1.5, 0.75)),
        (vec3(5.0, 2.0, 3.0), Vec3::Y, vec2(1.25, -0.75)),
        (vec3(5.0, 11.0, 3.0), Vec3::NEG_Y, vec2(-1.25, -0.75)),
        (vec3(1.0, 5.0, 1.0), Vec3::X, vec2(-1.25, -0.25)),
        (vec3(14.0, 5.0, 1.0), Vec3::NEG_X, vec2(1.25, -0.25)),
    ] {
        let found = yard
            .items()
            .iter()
            .find_map(|(_, item)| texel(item, point, normal));
        assert_same_texel(found.unwrap(), expected);
    }
}

#[test]
fn past_the_per_face_budget_a_cut_keeps_to_one_face_and_says_so() {
    let glass = "add box 0 30 0 1 1 1 0 flags=128\n".repeat(75);
    let mut yard = Yard::textured(&format!("add box 0 4.5 4 20 8 1 0\n{glass}"));
    let spot = yard.spot(0, vec3(0.0, 4.0, 3.0), Vec3::NEG_Y);
    assert!(
        yard.build(|site| site.opening_at(&spot, false, 1.0))
            .unwrap()
            .is_over_budget
    );
    assert!(!yard.text().contains("face"));
}

#[test]
fn a_fitted_texture_goes_with_its_box_and_a_nudge_slides_every_face() {
    let block = Item::read(b"add box 1 2 3 6 4 2 0 2").unwrap();
    let aligned = block.aligned(4.0, Coverage::AllFaces).unwrap();
    let nudged = aligned.with_texture_nudged(vec2(0.25, 0.0)).unwrap();
    for (point, normal) in [
        (vec3(0.0, 3.0, 2.0), Vec3::Y),
        (vec3(4.0, 2.5, 2.0), Vec3::X),
    ] {
        let before = texel(&aligned, point, normal).unwrap();
        assert_same_texel(
            texel(&nudged, point, normal).unwrap(),
            before - vec2(0.25, 0.0),
        );
    }

    let fitted = aligned.with_texture_fitted().unwrap();
    assert_eq!(
        fitted.line(),
        b"add box 1 2 3 6 4 2 0 2 uvScaleU=0.0625 uvScaleV=0.0625"
    );
    let moved = fitted
        .moved(Vec3::X)
        .unwrap()
        .keeping_texture_of(&fitted)
        .unwrap();
    assert_eq!(
        moved.line(),
        b"add box 2 2 3 6 4 2 0 2 uvScaleU=0.0625 uvScaleV=0.0625"
    );
}

#[test]
fn an_aligned_pillar_gets_more_repeats_as_it_grows() {
    // It is 12.6 round, which is 3 repeats of about 4.
    let pillar = Item::read(b"cyl 0 0 4 2 2 4 16 0 3")
        .unwrap()
        .aligned(4.0, Coverage::MainFace)
        .unwrap();
    let taller = pillar
        .resized(between([-2.0, -2.0, 0.0], [2.0, 2.0, 10.0]))
        .unwrap();
    assert_eq!(
        taller.keeping_texture_of(&pillar).unwrap().line(),
        b"cyl 0 0 10 2 2 10 16 0 3 uvScaleU=3 uvScaleV=2.5 uvOffsetU=0 uvOffsetV=0"
    );
}

#[test]
fn a_quarter_turn_keeps_faces_on_the_grid() {
    let cubes =
        Yard::of("box 0.5 0.5 0.5 1 1 1 0\nbox 3.5 0.5 0.5 1 1 1 0\nbox 0.5 2.5 0.5 1 1 1 0\n")
            .items();
    for lines in [cubes, Yard::of("box 1.5 1 1 3 2 2 0\n").items()] {
        let pivot = arranging::pivot(&lines, 1.0, true).unwrap();
        for (_, item) in arranging::turned(&lines, pivot, 90.0).unwrap() {
            let corner = item.bounds().unwrap().min;
            assert!(corner.abs_diff_eq(corner.round(), 1e-4), "{corner}");
        }
    }
}

#[test]
fn things_are_lined_up_spaced_out_stretched_and_mirrored() {
    let lines = Yard::of(
        "box 1 0 1 2 2 2 0\nbox 4 5 2 4 4 4 30\npickup Coin 20 3 0.5\nplayerstart 9 1 0 60\n",
    )
    .items();
    let boxes = Yard::of("box 1 0 1 2 2 2 0\nbox 5 5 2 4 4 4 0\nbox 19 3 0.5 2 1 2 0\n").items();

    let tops = arranging::aligned(&units(&boxes), 2, Edge::Max).unwrap();
    assert_eq!(
        texts(&tops),
        [
            "box 1 0 3 2 2 2 0",
            "box 5 5 2 4 4 4 0",
            "box 19 3 3.5 2 1 2 0"
        ]
    );
    // 8 of the 20 units are filled, which leaves two gaps of 6.
    assert_eq!(
        texts(&arranging::distributed(&units(&boxes), 0).unwrap())[1],
        "box 10 5 2 4 4 4 0"
    );

    let whole = arranging::extent(&boxes).unwrap();
    let doubled = between([0.0, -1.0, 0.0], [40.0, 7.0, 4.0]);
    assert_eq!(
        texts(&arranging::fitted(&boxes, whole, doubled).unwrap())[1],
        "box 10 5 2 8 4 4 0"
    );

    // They reach from X 0 to 20.
    assert_eq!(
        texts(&arranging::mirrored(&lines, 0).unwrap()),
        [
            "box 19 0 1 2 2 2 0",
            "box 16 5 2 4 4 4 330",
            "pickup Coin 0 3 0.5",
            "playerstart 11 1 0 300"
        ]
    );
    let sign = Yard::of("box 0 0 0 2 2 2 0 facepx_tex=sign.png\n").items();
    assert_eq!(
        texts(&arranging::mirrored(&sign, 0).unwrap()),
        ["box 0 0 0 2 2 2 0 facenx_tex=sign.png"]
    );
}

#[test]
fn an_array_repeats_in_a_line_a_grid_or_a_ring() {
    let repeated = |array| {
        let mut yard = Yard::of("box 5 0 1 2 2 2 0\n");
        let (file, id) = (yard.file, yard.items()[0].0);
        yard.project
            .edit("Array", &[], |edit| ops::repeat(edit, file, &[id], array))?;
        Ok::<_, ozforge_core::Refusal>(texts(&yard.items())[1..].join(", "))
    };
    assert_eq!(
        repeated(Array::Line {
            step: vec3(0.0, 3.0, 1.0),
            count: 3
        })
        .unwrap(),
        "box 5 3 2 2 2 2 0, box 5 6 3 2 2 2 0"
    );
    assert_eq!(
        repeated(Array::Grid {
            step: vec2(4.0, -3.0),
            columns: 2,
            rows: 2
        })
        .unwrap(),
        "box 9 0 1 2 2 2 0, box 5 -3 1 2 2 2 0, box 9 -3 1 2 2 2 0"
    );
    assert_eq!(
        repeated(Array::Ring {
            centre: Vec3::ZERO,
            count: 3
        })
        .unwrap(),
        "box -2.5 -4.33 1 2 2 2 120, box -2.5 4.33 1 2 2 2 240"
    );
    assert!(
        repeated(Array::Grid {
            step: Vec2::ONE,
            columns: 900,
            rows: 900
        })
        .is_err()
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cut_leaves_the_texture_on_both_sides_of_a_wall_where_it_was(
        keys in prop::sample::select(vec!["", " 3", " 3 uvScaleU=0.3 uvScaleV=0.1", " tex=a.png texOffsetU=0.2"]),
        door in (-8.0_f32..8.0, 1.0_f32..7.9, 2.0_f32..7.9),
        points in prop::collection::vec((-9.9_f32..9.9, 0.1_f32..7.9), 12),
    ) {
        let mut yard = Yard::textured(&format!("add box 0 4.5 4 20 8 1 0{keys}\n"));
        let wall = yard.items()[0].1.clone();
        let spot = yard.spot(0, vec3(door.0, 4.0, door.1), Vec3::NEG_Y);
        prop_assume!(yard.build(|site| site.opening_to(&spot, vec3(door.0 + 3.0, 4.0, door.2), 0.5)).is_ok());

        let picture = |item: &Item| item.skin(item.brush().unwrap().solid, None).unwrap().picture;
        for (_, piece) in yard.items() {
            prop_assert_eq!(picture(&piece), picture(&wall));
            for &(x, z) in &points {
                for (point, normal) in [(vec3(x, 4.0, z), Vec3::NEG_Y), (vec3(x, 5.0, z), Vec3::Y)] {
                    if let Some(found) = texel(&piece, point, normal) {
                        assert_same_texel(found, texel(&wall, point, normal).unwrap());
                    }
                }
            }
        }
    }

    #[test]
    fn an_aligned_texture_stays_in_line_with_the_world_when_its_box_is_moved_and_resized(
        offset in prop::array::uniform3(-400..400_i16),
        size in prop::array::uniform3(5..60_i16),
    ) {
        let quarters = |counts: [i16; 3]| Vec3::from(counts.map(|it| f32::from(it) / 4.0));
        let block = Item::read(b"add box 1 2 3 6 4 2 0 2").unwrap().aligned(4.0, Coverage::BroadFaces).unwrap();
        let lines = vec![(ozforge_core::ItemId::fresh(), block.into())];
        let moved = arranging::moved(&lines, quarters(offset)).unwrap();
        let from = arranging::extent(&moved).unwrap();
        let to = between(from.min.into(), (from.min + quarters(size)).into());
        let (_, item) = &arranging::fitted(&moved, from, to).unwrap()[0];

        let top = to.centre().with_z(to.max.z);
        assert_same_texel(texel(item, top, Vec3::Z).unwrap(), top.truncate() / 4.0);
        let side = to.centre().with_y(to.max.y);
        assert_same_texel(texel(item, side, Vec3::Y).unwrap(), vec2(side.x, -side.z) / 4.0);
    }

    #[test]
    fn turning_back_gives_the_same_numbers(
        places in prop::collection::vec((-40..40_i8, -40..40_i8), 1..6),
        steps in 1..6_u8,
    ) {
        let line = |&(x, y): &(i8, i8)| format!("box {} {} 1 1 1 1 0\n", f32::from(x) / 2.0, f32::from(y) / 2.0);
        let lines = Yard::of(&places.iter().map(line).collect::<String>()).items();
        let turn = |lines: &Lines, degrees: f32| {
            arranging::turned(lines, arranging::pivot(lines, 1.0, false).unwrap(), degrees).unwrap()
        };
        let degrees = f32::from(steps) * 15.0;
        prop_assert_eq!(texts(&turn(&turn(&lines, degrees), -degrees)), texts(&lines));
    }
}

#[test]
fn copies_leave_levelinfo_out() {
    let text = "levelinfo 0\n# @group G\nlevelinfo 1\npickup A 0 0 0\n# @end\n";
    let copy = "# @group G\npickup A 1 0 0\n# @end\n";
    let step = Vec3::X;
    for is_array in [false, true] {
        let mut project = Project::in_memory([("World.ozone", text)]).unwrap();
        let (file, document) = project.files().iter().next().unwrap();
        let entries = document.world().unwrap().entries();
        let ids: Vec<_> = entries.iter().map(|entry| entry.id).collect();
        let mut copy_of = |ids: &[_]| {
            let outcome = project.edit("Copy", &[], |edit| {
                if is_array {
                    ops::repeat(edit, file, ids, Array::Line { step, count: 2 })
                } else {
                    ops::duplicate(edit, file, ids, step)
                }
            });
            outcome.is_ok()
        };
        assert!(!copy_of(&ids[..1]));
        assert!(copy_of(&ids));
        let bytes = project.files().get(file).unwrap().bytes();
        assert_eq!(String::from_utf8_lossy(bytes), format!("{text}{copy}"));
    }
}
