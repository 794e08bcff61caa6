//! What a monster's author set stays as they set it, through imports, exports and changes of parent.

use std::sync::Arc;

use glam::{Vec3, vec3};
use ozforge_core::Project;
use ozforge_core::monster::{Element, Monster, MonsterRig};
use ozforge_tests::Scratch;
use ozforge_tests::models::Column;
use serde_json::json;

use super::{IMP, STUMP, open};
use crate::command::ozforge;

#[test]
fn an_npc_types_numbers_come_back_from_its_monster() {
    let numbers = "speed=1.555\naggroRange=30\nattackRange=2.125\ndamage=12.5\nmaxHealth=80\n";
    for (extra, id) in [
        ("", "imp"),
        ("hover=1\n", "imp"),
        ("model_path=Pawn/column.gltf\nmodel_scale=0.01\n", "other"),
    ] {
        let scratch = Scratch::with_files(&[(IMP, format!("name=Imp\n{numbers}{extra}"))]);
        Column::new(2).write(&scratch, "GameData/Pawn");
        ozforge(&scratch, &["import", IMP, "--into", ".", "--id", id]).exits(0);
        ozforge(
            &scratch,
            &[
                "export",
                &format!("GameData/Monsters/{id}.monster.ron"),
                "--to",
                "engine",
            ],
        )
        .exits(0);

        let exported = scratch.read(IMP);
        assert!(
            exported.contains(numbers) && exported.contains("_monster.glb"),
            "{exported}"
        );
    }
}

#[test]
fn a_model_whose_last_object_has_no_faces_imports() {
    let scratch = Scratch::with_files(&[
        (IMP, "name=Imp\nmodel_path=GameData/imp.obj\n"),
        (
            "GameData/imp.obj",
            "o wing\nv 0 0 0\nv 2 0 0\nv 0 1 1\nf 1 2 3\no marker\nv 0 3 0\n",
        ),
    ]);
    ozforge(&scratch, &["import", IMP, "--into", ".", "--id", "imp"]).exits(0);
    let budget = ozforge(
        &scratch,
        &["budget", "GameData/Monsters/imp.monster.ron", "--json"],
    )
    .exits(0)
    .json();
    assert_eq!(budget["meters"][0]["value"], 1);
}

/// The column, with its mesh node, which is also called `Spine`, put before its bones.
fn column_with_mesh_first() -> Column {
    let mut column = Column::new(2);
    let json = &mut column.json;
    json["nodes"] =
        json!([json["nodes"][2], { "name": "Hips", "children": [2] }, json["nodes"][1]]);
    json["scenes"][0]["nodes"] = json!([1, 0]);
    json["skins"][0]["joints"] = json!([1, 2]);
    json["animations"][0]["channels"][0]["target"]["node"] = 2.into();
    json["animations"][1]["channels"][0]["target"]["node"] = 0.into();
    column
}

#[test]
fn a_joint_stays_on_its_bone_when_a_mesh_of_the_same_name_changes_places_with_it() {
    for (bone, mesh) in [("Spine", "Spine #2"), ("Spine #2", "Spine")] {
        for column in [Column::new(2), column_with_mesh_first()] {
            let text = format!(
                "(version: 1, definition: (id: \"stump\", asset: (kind: glb, source: \"column.gltf\")), \
                 rig: (model: (far: [\"{mesh}\"]), joints: [(id: \"root\"), (id: \"spine\", parent: \"root\", bone: \"{bone}\")]))"
            );
            let scratch = Scratch::with_files(&[(STUMP, text)]);
            column.write(&scratch, "GameData/Monsters");
            let project = open(&scratch);
            let document = project
                .files()
                .get(project.files().find(STUMP).unwrap())
                .unwrap();
            let monster = document
                .monster()
                .unwrap()
                .current()
                .unwrap()
                .linked(project.files(), document);

            let [near, far] = [0, 1].map(|meter| monster.meters()[meter].value);
            assert_eq!((near, far), (0, 200), "the mesh is for the far tier only");
            let spine = MonsterRig::new(monster)
                .joint("spine")
                .unwrap()
                .w_axis
                .truncate();
            assert!(
                spine.abs_diff_eq(Vec3::Y * 100.0, 1e-3),
                "{bone} is at {spine}"
            );
        }
    }
}

/// `large` has twice the scale, and `flat` is squashed.
fn roost() -> Monster {
    let text = r#"(version: 1,
        definition: (id: "roost", attacks: [(id: "jab", startup: 0.2, active: 0.1, recovery: 0.4, cooldown: 1, range: (0, 1),
            arcDegrees: 60, contact: (socket: "claw", shape: capsule, size: (0.2, 0.6, 0)), damage: 8, postureDamage: 4,
            facingLock: active, interruptible: (startup: true, active: false, recovery: true))]),
        rig: (
            joints: [
                (id: "root"),
                (id: "large", parent: "root", position: (0, 0, 2), rotation: (0, 90, 0), scale: (2, 2, 2)),
                (id: "flat", parent: "root", scale: (1, 0.5, 1)),
                (id: "wing", parent: "root", position: (0, 3, 0), rotation: (0, 0, 90)),
            ],
            sockets: [(id: "tip", joint: "wing", position: (1, 0, 0)), (id: "claw", joint: "root")],
            colliders: [(id: "egg", layer: hurt, joint: "root", shapes: [(shape: sphere, radius: 0.6)])],
            parts: [(id: "plank", joint: "root", shape: box, size: (1, 2, 3))],
            animations: [(state: idle, keys: [(joint: "wing", time: 1, position: (0, 0, 1))])],
        ))"#;
    let project = Project::in_memory([(STUMP, text)]).unwrap();
    let document = project.files().iter().next().unwrap().1;
    Monster::clone(document.monster().unwrap().current().unwrap())
}

#[test]
fn nothing_moves_or_grows_when_it_is_hung_on_a_scaled_joint() {
    let mut monster = roost();
    for element in [
        Element::Joint(3),
        Element::Collider(0),
        Element::Part(0),
        Element::Socket(1),
    ] {
        monster.reparent(element, 1).unwrap();
    }

    let tip = MonsterRig::new(Arc::new(monster.clone()))
        .socket("tip")
        .unwrap()
        .w_axis
        .truncate();
    assert!(tip.abs_diff_eq(vec3(0.0, 4.0, 0.0), 1e-3), "{tip}");
    assert_eq!(monster.rig.colliders[0].shapes[0].radius, 0.3);
    assert_eq!(monster.rig.parts[0].size, vec3(0.5, 1.0, 1.5));
    assert_eq!(monster.definition.attacks[0].contact.size, [0.1, 0.3, 0.0]);
    // One metre forward is half a unit along the -X of a joint that is turned by 90° and doubled.
    assert_eq!(
        monster.rig.animations[0].keys[0].position,
        vec3(-0.5, 0.0, 0.0)
    );
}

#[test]
fn what_would_lose_its_shape_on_an_uneven_joint_is_refused() {
    assert!(
        roost()
            .reparent(Element::Collider(0), 2)
            .unwrap_err()
            .0
            .contains("scaled unevenly")
    );
    let mut monster = roost();
    monster.reparent(Element::Part(0), 2).unwrap();
    assert_eq!(monster.rig.parts[0].size, vec3(1.0, 4.0, 3.0));
}
