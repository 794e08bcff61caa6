//! The GLB that the game loads, made to suit raylib 5.5 and 6.0 alike.

mod bones;
mod cage;
mod colours;
mod keys;
mod merging;
mod pictures;
mod shapes;
mod skeleton;
mod standing;
mod takes;

use glam::Mat4;
use serde_json::{Value, json};

use self::pictures::Pictures;
use self::skeleton::Skeleton;
use self::takes::Takes;
use super::engine_losses::Losses;
use super::glb::{Paint, Writer};
use super::stamp::Stamp;
use crate::base::Refusal;
use crate::format::monster::{State, Tier};
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::media::model::{Mesh, Transform};
use crate::monster::animate::MonsterRig;
use crate::refuse;
use crate::schema::key::{Key, Text};

pub(super) use takes::attack_clips;

/// Each `.cfg` key, the clip that it names, and the state that the clip shows.
pub(crate) const PAWN_CLIPS: [(Key<Pawn, Text>, &str, State); 5] = [
    (pawn_key::ANIM_IDLE, "Idle", State::Idle),
    (pawn_key::ANIM_PATROL, "Patrol", State::Investigate),
    (pawn_key::ANIM_CHASE, "Chase", State::Pursue),
    (pawn_key::ANIM_RETURN, "Return", State::Reposition),
    (pawn_key::ANIM_DEATH, "Death", State::Defeated),
];

/// The share of the body's size by which one step of the export may move a vertex.
const TOLERANCE: f32 = 0.002;
/// A body that ends up further than this share of its size from its poses is reported.
const NOTICEABLE: f32 = 0.01;

pub(super) fn glb(
    rig: &MonsterRig,
    stamp: &Stamp,
    losses: &mut Losses,
) -> Result<Vec<u8>, Refusal> {
    let takes = Takes::of(rig, losses)?;
    let Some(standing) = standing::stand(rig, &takes) else {
        refuse!("the monster has no body to export")
    };
    let tolerance = TOLERANCE * standing.size;

    let mut meshes = standing.meshes.clone();
    let skeleton = Skeleton::fit(&standing.bones, &mut meshes, tolerance);
    let error = skeleton.error(&standing, &meshes) / standing.size;
    if error > NOTICEABLE {
        losses.add(format!(
            "Exact poses: the game has at most {} bones and cannot stretch one, so the body strays by up to {:.0}% of its size",
            skeleton::MAX_JOINTS,
            error * 100.0
        ));
    }

    let mut writer = Writer::default();
    writer.extras = Some(stamp.to_extras());
    let top = writer.group("skeleton", None, Value::Null);
    let nodes = write_skin(&mut writer, top, &skeleton);

    let mut tops = vec![top];
    for (index, (mesh, paint)) in surfaces(rig, meshes, losses).iter().enumerate() {
        let node = writer.group(&format!("mesh{index}"), None, Value::Null);
        writer.plain_mesh(node, mesh, paint);
        tops.push(node);
    }

    for take in &takes.all {
        let keys = keys::of(take, &skeleton, tolerance);
        writer.clip(&take.name, &keys.times, keys.tracks(&nodes), json!({}));
    }
    writer.finish(&tops, &rig.monster().definition.asset.license)
}

/// Returns the node of each joint.
fn write_skin(writer: &mut Writer, top: usize, skeleton: &Skeleton) -> Vec<usize> {
    let mut nodes = Vec::new();
    let mut skin = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let parent = joint.scaler.map_or(top, |scaler| nodes[scaler]);
        let rest = Transform {
            position: joint.pivot,
            ..Transform::IDENTITY
        };
        let node = writer.node(&format!("bone{index}"), Some(parent), rest, Value::Null);
        nodes.push(node);
        skin.push((node, Mat4::from_translation(-joint.pivot)));
    }
    writer.skin(&skin);
    nodes
}

/// What the game draws, in order. `meshes` are those of the near tier.
fn surfaces(rig: &MonsterRig, mut meshes: Vec<Mesh>, losses: &mut Losses) -> Vec<(Mesh, Paint)> {
    let parts = &rig.lods().body(Tier::Near).meshes;
    shapes::add_backs(&mut meshes, parts);

    let mut pictures = Pictures::default();
    let mut surfaces = Vec::new();
    for (mesh, part) in meshes.into_iter().zip(parts) {
        losses.add_material(&part.material);
        for (mesh, paint) in colours::painted(mesh, part, &mut pictures, losses) {
            let pieces = shapes::split(mesh).into_iter();
            surfaces.extend(pieces.map(|piece| (piece, paint.clone())));
        }
    }
    // What can be seen through hides whatever is drawn after it.
    surfaces.sort_by_key(|(_, paint)| paint.is_blended || paint.is_masked);
    surfaces
}
