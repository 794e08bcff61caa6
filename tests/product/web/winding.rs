//! A mirrored mesh faces outward wherever it is drawn or written.

use glam::{Vec3, vec3};
use ozforge_core::job::Progress;
use ozforge_core::model::Model;
use ozforge_core::monster::Tier;
use ozforge_tests::Scratch;
use ozforge_viewport::monster::Bodies;
use serde_json::json;

use super::{POST, balls, empty_game, export, import};
use crate::command::ozforge;
use crate::imports::rig_of;

/// One ball, mirrored by its node, as the model and again as an attachment.
fn mirrored() -> Scratch {
    let scratch = empty_game();
    balls::write(
        &scratch,
        "GameData/Art",
        &[(vec3(-1.0, 1.0, 1.0), json!({}))],
    );
    import(&scratch, "GameData/Art/balls.gltf");
    ozforge(
        &scratch,
        &[
            "set",
            POST,
            "rig.sockets.target.attachment.model=GameData/Art/balls.gltf",
        ],
    )
    .exits(0);
    scratch
}

/// It is positive for a closed surface whose triangles run anticlockwise as seen from outside.
fn volume_within(triangles: impl Iterator<Item = [Vec3; 3]>) -> f32 {
    triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn in_each_tier_of_the_editor() {
    let rig = rig_of(&mirrored(), POST);
    for tier in Tier::ALL {
        for batch in Bodies::default().batches(&rig, tier, Vec3::ZERO) {
            let vertices = batch.geometry.vertices();
            let posed = vertices
                .map(|it| batch.joints[usize::from(it.joints[0])].transform_point3(it.position));
            let points: Vec<Vec3> = posed.collect();
            let volume = volume_within(points.as_chunks().0.iter().copied());
            assert!(volume > 0.1, "{tier:?}: {volume}");
        }
    }
}

#[test]
fn in_both_exports() {
    let scratch = mirrored();
    export(&scratch);
    ozforge(&scratch, &["export", POST, "--to", "engine"]).exits(0);

    let (mut root, blob) = super::chunks_of(&scratch, "web/post.glb");
    let mut files =
        vec![std::fs::read(scratch.path("GameData/Pawn/Pawns/Post_monster.glb")).unwrap()];
    root["buffers"][0]["uri"] = "post.bin".into();
    root.as_object_mut().unwrap().remove("animations");
    for scene in 0..Tier::ALL.len() {
        root["scene"] = scene.into();
        files.push(root.to_string().into_bytes());
    }

    for (index, bytes) in files.iter().enumerate() {
        let mut beside = |_: &str| Ok(blob.as_slice().into());
        let model = Model::read("post.gltf", bytes, &mut beside, &Progress::default()).unwrap();
        for mesh in &model.meshes {
            let points: Vec<Vec3> = mesh.skinned(&model.rest_bones()).collect();
            let volume = volume_within(
                mesh.triangles
                    .iter()
                    .map(|it| it.map(|at| points[at as usize])),
            );
            assert!(volume > 0.1, "file {index}: {volume}");
        }
    }
}
