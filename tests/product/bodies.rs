//! Building a monster's body, by mouse and keyboard.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_core::Project;
use ozforge_core::monster::{Element, Monster};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::command::ozforge;

const BUG: &str = "GameData/Monsters/bug.monster.ron";

fn read(scratch: &Scratch, path: &str) -> Monster {
    let project = Project::in_memory([(path, scratch.read(path))]).unwrap();
    let (_, document) = project.files().iter().next().unwrap();
    Monster::clone(document.monster().unwrap().current().unwrap())
}

/// A new monster from a template, as `gestures` leave it.
fn made(template: &str, gestures: impl FnOnce(&mut Windowless)) -> Monster {
    let scratch = Scratch::with_files(&[("GameData/Monsters/readme.txt", "")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("File menu");
    editor.click("File > New monster…");
    editor.click_at_label_containing(template);
    editor.fill("Monster id", "bug");
    editor.find("Leg tool");
    gestures(&mut editor);
    editor.save();
    read(&scratch, BUG)
}

trait Gestures: Driver + Sized {
    fn click_at_label_containing(&mut self, text: &str) {
        let widget = self.find_containing(text);
        self.click_at(widget.centre());
    }

    fn drag_onto(&mut self, from: &str, to: &str) {
        let from = self.find(from).centre();
        let to = self.find(to).centre();
        self.drag(from, to);
    }

    /// Selects all that the rig tree's search finds.
    fn select_found(&mut self, query: &str) {
        if !self.shows("Find by id or kind") {
            self.click("Search the rig");
        }
        self.fill("Find by id or kind", query);
    }
}

impl Gestures for Windowless {}

fn joint_ids<'a>(monster: &'a Monster, word: &str) -> Vec<&'a str> {
    let ids = monster.rig.joints.iter().map(|it| &*it.id);
    let mut ids: Vec<&str> = ids.filter(|id| id.starts_with(word)).collect();
    ids.sort_unstable();
    ids
}

fn material_of<'a>(monster: &'a Monster, part: &str) -> &'a str {
    let part = monster.rig.parts.iter().find(|it| it.id == part).unwrap();
    part.material.as_deref().unwrap()
}

#[test]
fn a_new_monster_opens_at_rest_and_a_new_socket_shows_its_transform() {
    made("Bare body", |editor| {
        assert!(!editor.shows("state: pursue"));
        editor.find("Max health");
        editor.click("Add to the monster");
        editor.click("Add socket");
        editor.find("Position X");
    });
}

#[test]
fn a_drag_previews_a_pair_of_legs_and_is_one_undo_step() {
    let monster = made("Bare body", |editor| {
        editor.click("Leg tool");
        let from = editor.find("Joint thorax in the viewport").centre();
        editor.begin_drag(PointerButton::Primary, from, from + vec2(-30.0, 150.0));
        editor.find("Joint leg-knee-l in the viewport");
        editor.find("Joint leg-knee-r in the viewport");
        editor.press(Key::Escape);
        editor.set_button(PointerButton::Primary, false);
        assert!(!editor.shows("Joint leg-knee-l in the viewport"));

        editor.click("Tail tool");
        editor.drag(from, from + vec2(-80.0, -120.0));
        editor.click("Leg tool");
        editor.drag(from, from + vec2(-30.0, 150.0));
        editor.click("Arm tool");
        editor.drag(from + vec2(30.0, 0.0), from + vec2(150.0, 0.0));
        editor.find("Joint arm-hand-l in the viewport");
        editor.undo();
    });
    let legs = [
        "leg-foot-l",
        "leg-foot-r",
        "leg-knee-l",
        "leg-knee-r",
        "leg-l",
        "leg-r",
    ];
    assert_eq!(joint_ids(&monster, "leg"), legs);
    assert_eq!(joint_ids(&monster, "tail").len(), 5);
    assert_eq!(joint_ids(&monster, "arm"), [""; 0]);
}

#[test]
fn pieces_are_clicked_and_dropped_and_the_switch_keeps_one_to_its_side() {
    let monster = made("Bare body", |editor| {
        editor.click("Curled tail piece");
        editor.click("Stinger piece");
        editor.drag_onto("Bat wing piece", "Joint thorax in the viewport");
        editor.drag_onto("Horn piece", "Joint abdomen");
        editor.click("Live symmetry");
        editor.click("Arm piece");
    });
    let host_of = |id: &str| {
        &*monster
            .rig
            .parts
            .iter()
            .find(|it| it.id == id)
            .unwrap()
            .joint
    };
    assert_eq!(host_of("stinger-bulb"), "tail-5");
    assert_eq!([host_of("horn-1-l"), host_of("horn-1-r")], ["abdomen"; 2]);
    assert_eq!(joint_ids(&monster, "wing").len(), 6);
    assert_eq!(
        joint_ids(&monster, "arm"),
        ["arm-elbow-l", "arm-hand-l", "arm-l"]
    );
}

#[test]
fn typing_and_deleting_are_mirrored() {
    let monster = made("Bare body", |editor| {
        editor.select_found("part eye-l");
        editor.fill("Position X", "0.15");
        editor.select_found("part fang-r");
        editor.press(Key::Delete);
    });
    let parts = &monster.rig.parts;
    assert_eq!(
        parts.iter().find(|it| it.id == "eye-r").unwrap().position.x,
        -0.15
    );
    assert!(parts.iter().all(|it| !it.id.starts_with("fang")));
}

#[test]
fn a_bone_s_handles_make_both_sides_longer_and_thicker() {
    let untouched = made("Bare body", |editor| editor.click("Insect leg piece"));
    let monster = made("Bare body", |editor| {
        editor.click("Insect leg piece");
        editor.select_found("joint leg-knee-l");
        let knee = editor.find("Joint leg-knee-l in the viewport").centre();
        let end = editor.find("Bone length").centre();
        editor.drag(end, end + (end - knee) * 0.5);
        let middle = knee.lerp(editor.find("Bone length").centre(), 0.6);
        let side = editor.find("Bone thickness").centre();
        editor.drag(side, side + (side - middle));
        editor.click("Pose mode");
        assert!(!editor.shows("Bone length"));
    });

    let shin = |monster: &Monster| {
        let foot = &monster.rig.joints[monster.joint_index("leg-foot-r").unwrap()];
        let part = monster
            .rig
            .parts
            .iter()
            .find(|it| it.id == "leg-shin-r")
            .unwrap();
        (foot.position.length(), part.size.x)
    };
    let ((old_length, old_width), (length, width)) = (shin(&untouched), shin(&monster));
    assert!(
        (length / old_length - 1.5).abs() < 0.15,
        "{length} {old_length}"
    );
    assert!(width / old_width > 1.5, "{width} {old_width}");
}

#[test]
fn duplicating_a_shoulder_gives_four_whole_arms() {
    let monster = made("Biped", |editor| {
        editor.select_found("joint shoulder-l");
        editor.shortcut(Modifiers::COMMAND, Key::D);
    });
    assert_eq!(
        joint_ids(&monster, "hand"),
        ["hand-2-l", "hand-2-r", "hand-l", "hand-r"]
    );
    let keys = || monster.rig.animations.iter().flat_map(|it| &it.keys);
    let count = |id: &str| keys().filter(|key| key.joint == id).count();
    assert!(count("shoulder-2-r") > 0 && count("shoulder-2-r") == count("shoulder-r"));
}

#[test]
fn the_inspector_duplicating_and_reparenting_work_on_a_whole_selection() {
    let monster = made("Bare body", |editor| {
        editor.select_found("part plate-");
        editor.click("Material");
        editor.type_text("bone");
        editor.press(Key::Enter);
        editor.shortcut(Modifiers::COMMAND, Key::D);

        editor.select_found("socket vfx");
        editor.click("Search the rig");
        editor.drag_onto("Socket vfx-hit", "Joint body");
    });
    let plates: Vec<_> = monster
        .rig
        .parts
        .iter()
        .filter(|it| it.id.starts_with("plate"))
        .collect();
    assert_eq!(plates.len(), 10);
    assert!(
        plates
            .iter()
            .all(|it| it.material.as_deref() == Some("bone"))
    );
    for socket in [2, 3] {
        assert_eq!(monster.joint_of(Element::Socket(socket)), Some("body"));
    }
}

#[test]
fn a_material_paints_what_it_is_dropped_on() {
    let monster = made("Bare body", |editor| {
        editor.click("Materials branch");
        editor.drag_onto("Material ember", "Joint thorax in the viewport");
        // Every kind and id that has these letters: both materials and parts.
        editor.click("Search the rig");
        editor.type_text("a t o n r");
        assert!(!editor.shows("Joint head"));
        editor.drag_onto("Material bone", "Part crown");
    });
    let painted = ["thorax", "crown", "skull"].map(|id| material_of(&monster, id));
    assert_eq!(painted, ["ember", "bone", "hide"]);
}

#[test]
fn the_shelf_fits_the_colliders() {
    let monster = made("Bare body", |editor| {
        editor.select_found("part thorax");
        editor.fill("Size X", "1");
        editor.click("Fit colliders to the body");
    });
    let thorax = monster
        .rig
        .colliders
        .iter()
        .find(|it| it.id == "thorax")
        .unwrap();
    assert!((thorax.shapes[0].radius - 0.5).abs() < 0.03, "{thorax:?}");
}

#[test]
fn all_that_was_fitted_to_a_model_follows_its_unit() {
    const POST: &str = "GameData/Monsters/post.monster.ron";
    let scratch = crate::imports::imported(&Column::new(8));
    let old = read(&scratch, POST);
    assert_eq!(old.definition.asset.meters_per_unit, 0.01);

    ozforge(&scratch, &["set", POST, "asset.metersPerUnit=0.02"]).exits(0);

    let new = read(&scratch, POST);
    let [old_attack, new_attack] = [&old, &new].map(|it| &it.definition.attacks[0]);
    assert_eq!(
        new_attack.contact.size,
        old_attack.contact.size.map(|it| 2.0 * it)
    );
    assert_eq!(
        new.definition.locomotion.height,
        2.0 * old.definition.locomotion.height
    );
    for (old, new) in old.rig.sockets.iter().zip(&new.rig.sockets) {
        assert_eq!(new.position, 2.0 * old.position);
    }
    for (old, new) in old.rig.colliders.iter().zip(&new.rig.colliders) {
        let factor = if old.layer.name() == "trigger" {
            1.0
        } else {
            2.0
        };
        assert_eq!(new.shapes[0].radius, factor * old.shapes[0].radius);
        assert_eq!(new.shapes[0].position, factor * old.shapes[0].position);
    }
}

#[test]
fn mirror_copies_all_of_a_selection_once() {
    let monster = made("Bare body", |editor| {
        editor.click("Live symmetry");
        editor.click("Insect leg piece");
        editor.click("Insect leg piece");
        editor.select_found("joint leg");
        editor.press(Key::M);
    });
    assert_eq!(joint_ids(&monster, "leg").len(), 12);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn fitting_a_knight_leaves_his_swords_out() {
    let scratch = Scratch::starter();
    let model = ozforge_tests::corpus().join("models/Knight.glb");
    let import = [
        "import",
        model.to_str().unwrap(),
        "--into",
        ".",
        "--id",
        "knight",
    ];
    ozforge(&scratch, &import).exits(0);
    let rig = crate::imports::rig_of(&scratch, "GameData/Monsters/knight.monster.ron");
    let mut monster = Monster::clone(rig.monster());

    monster.fit_colliders(&[]).unwrap();

    // His hands are about 0.3 m across, and his swords over 1 m long.
    let on_arms = monster
        .rig
        .colliders
        .iter()
        .filter(|it| it.joint.ends_with("-r"));
    let lengths: Vec<f32> = on_arms
        .map(|it| it.shapes[0].length + 2.0 * it.shapes[0].radius)
        .collect();
    assert!(
        lengths.len() >= 4 && lengths.iter().all(|&it| it < 0.6),
        "{lengths:?}"
    );
}
