//! Turning, resizing and placing world items, and what they collide with, cost and show.

use glam::{Vec3, vec3};
use ozforge_core::ozone::texturing::Picture;
use ozforge_core::ozone::{Item, KINDS, collision, ops, placing};
use ozforge_core::space::Bounds;

use crate::{Sample, WORLD};

fn item(line: &str) -> Item {
    Item::read(line.as_bytes()).unwrap()
}

fn text(item: Item) -> String {
    String::from_utf8(item.line().to_vec()).unwrap()
}

#[test]
fn a_quarter_turn_takes_plus_x_to_minus_y() {
    for (before, after) in [
        (
            "add box 4 0 1.50 2 3 6 0 # a",
            "add box 0 -4 1.50 2 3 6 90 # a",
        ),
        ("add pyr 4 0 5 6 2 4", "add pyr 0 -4 5 2 6 4"),
        ("add pln 4 0 5 1 0 0 0", "add pln 0 -4 5 0 -1 0 0"),
        ("playerstart 4 0 0 90", "playerstart 0 -4 0 0"),
        ("trigger T 2 -1 0.0 6 1 4", "trigger T -1 -6 0.0 1 -2 4"),
        ("Mesh.Static a.glb 4 0 0 300", "Mesh.Static a.glb 0 -4 0 30"),
    ] {
        assert_eq!(text(item(before).turned(Vec3::ZERO, 90.0).unwrap()), after);
    }
}

#[test]
fn pulling_a_face_keeps_the_opposite_one_and_every_other_spelling() {
    for (before, pull, after) in [
        (
            "add box 10 20.0 3 8 6.00 2 0",
            Vec3::X,
            "add box 11 20.0 3 10 6.00 2 0",
        ),
        (
            "add box 10 20.0 3 8 6.00 2 90",
            Vec3::X,
            "add box 11 20.0 3 8 6.00 4 90",
        ),
        (
            "add cyl 5 -5 9 1.0 2 6 16 0",
            Vec3::Z,
            "add cyl 5 -5 11 1.0 2 8 16 0",
        ),
        (
            "add cyl 5 -5 9 1 2 6.0 16 0",
            Vec3::Y,
            "add cyl 5 -4 9 1.5 3 6.0 16 0",
        ),
        ("add pyr 0 8 5 6 2 4", Vec3::Y, "add pyr 0 9 5 6 4 4"),
        ("add sph 1 2 7 3", Vec3::Z, "add sph 1 2 8 4"),
    ] {
        let old = item(before).resizable_box().unwrap();
        assert_eq!(
            text(
                item(before)
                    .resized(Bounds {
                        max: old.max + 2.0 * pull,
                        ..old
                    })
                    .unwrap()
            ),
            after
        );
    }
    assert_eq!(item("add box 0 0 0 2 2 2 30").resizable_box(), None);
}

#[test]
fn a_new_item_of_every_kind_is_read_whole_by_the_game() {
    for schema in &KINDS {
        let mut sample = Sample::new(WORLD, "");
        let file = sample.file;
        let place = Bounds::between(vec3(1.0, 2.0, 0.0), vec3(5.0, 6.0, 4.0));
        sample
            .project
            .edit("Add", &[], |edit| {
                placing::place(edit, file, schema.kind, None, place)
            })
            .unwrap();
        let added = &sample.document().world().unwrap().entries()[0].item;
        assert_eq!(
            (added.kind(), sample.rules()),
            (Some(schema.kind), vec![]),
            "{}",
            sample.text()
        );
        assert!(
            !placing::is_drawn(schema.kind) || added.bounds() == Some(place),
            "{}",
            sample.text()
        );
    }
}

#[test]
fn pasting_renames_a_taken_node_and_refuses_what_is_no_item() {
    let mut sample = Sample::new(WORLD, "PathNode a 0 0 0\r\n");
    let file = sample.file;
    let mut paste = |text| {
        sample
            .project
            .edit("Paste", &[], |edit| ops::paste(edit, file, text))
            .map(drop)
    };
    assert!(
        paste("npc Imp 0 0 0\nDear Sam,")
            .unwrap_err()
            .0
            .contains("line 2")
    );
    paste("\u{FEFF}# note\n\n\tPathNode a 1.0 0 0").unwrap();
    assert_eq!(
        sample.text(),
        "PathNode a 0 0 0\r\nPathNode a_2 1.0 0 0\r\n"
    );
}

#[test]
fn carving_goes_from_the_top_of_the_file_down() {
    for (lines, volume) in [
        ("add box 0 0 0 4 4 4\nsub box 0 0 0 2 2 2", 56.0),
        ("sub box 0 0 0 2 2 2\nadd box 0 0 0 4 4 4", 64.0),
        ("add box 0 0 0 4 4 4\nderesc box 2 0 0 2 9 9", 48.0),
        (
            "add box 0 0 0 4 4 4\nadd box 20 0 0 4 4 4\nintersect box 2 0 0 2 9 9",
            16.0,
        ),
        (
            "add box 0 0 0 4 4 4 0 flags=268435456\nadd box 0 0 0 10 0 10",
            10.0,
        ),
    ] {
        let solids = collision::solids(Sample::new(WORLD, lines).document().world().unwrap());
        let total: f32 = solids
            .iter()
            .map(|solid| solid.size().element_product())
            .sum();
        assert!((total - volume).abs() < 1e-3, "{lines}: {total}");
    }
}

#[test]
fn budgets_count_as_worldcheck_does() {
    let world = "box 0 0 0 tex=a.png uvScaleU=2\nbox 0 0 0 flags=0 alpha=1\nbox 0 0 0 flags=16\nbox 0 0 0 flags=2048\n\
                 box 0 0 0 facepy_texSlot=2\nlight point 0 0 0 9 9 9 1 5\nParticleEmitter a 0 0 0 life=2.5\n\
                 levelinfo 0 12 5 0 10 50 0\nnpc Imp -70 3 0\nsub box 0 0 0 1 1 1";
    let meters = Sample::new(WORLD, world)
        .document()
        .world()
        .unwrap()
        .meters()
        .to_vec();
    // The sub leaves six boxes of each of the five cubes.
    assert_eq!(
        meters.iter().map(|meter| meter.value).collect::<Vec<_>>(),
        [15, 2, 1, 0, 50, 50, 25, 1, 12, 1, 70]
    );
}

#[test]
fn the_top_face_takes_its_picture_in_the_games_order_of_priority() {
    let path = |path: &str| Some(Picture::Path(path.to_owned()));
    for (line, picture, repeats) in [
        ("box 0 0 0 9 0.5 9 0", Some(Picture::Slot(1)), 8.0),
        ("box 0 0 0 9 2 9 0 uvScaleU=2", Some(Picture::Slot(2)), 32.0),
        ("box 0 0 0 9 2 9 0 5", Some(Picture::Slot(5)), 16.0),
        (
            "box 0 0 0 9 2 9 0 5 texSlot=6",
            Some(Picture::Slot(6)),
            16.0,
        ),
        (
            "box 0 0 0 9 2 9 0 5 texSlot=6 tex=a.png faceny_tex=b.png",
            path("a.png"),
            16.0,
        ),
        (
            "box 0 0 0 9 2 9 0 tex=a.png uvScaleU=3 facepy_texSlot=7",
            Some(Picture::Slot(7)),
            48.0,
        ),
        (
            "box 0 0 0 9 2 9 0 face+y_tex=b.png facepy_texSlot=7 facepy_uvScaleU=0.5",
            path("b.png"),
            8.0,
        ),
        ("pyr 0 0 0", None, 0.0),
    ] {
        let skin = item(line).skin(item(line).brush().unwrap().solid, Some(2));
        assert_eq!(
            skin.map(|skin| (skin.picture, skin.repeats.x)),
            picture.zip(Some(repeats)),
            "{line}"
        );
    }
}
