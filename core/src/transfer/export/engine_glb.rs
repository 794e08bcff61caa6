//! The GLB that the game loads, with one skin and five clips. Its meshes stand at rest and its
//! bones side by side, so that a simple loader needs no hierarchy.

use glam::Mat4;
use serde_json::{Value, json};

use super::glb::{Track, Writer, used_bones};
use super::stamp::Stamp;
use crate::base::Refusal;
use crate::base::number::snap;
use crate::format::monster::{State, Tier};
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::media::model::Transform;
use crate::monster::animate::{MonsterRig, PoseContext};
use crate::refuse;
use crate::schema::key::{Key, Text};

/// Each `.cfg` key, the clip that it names, and the state that the clip shows.
pub(crate) const PAWN_CLIPS: [(Key<Pawn, Text>, &str, State); 5] = [
    (pawn_key::ANIM_IDLE, "Idle", State::Idle),
    (pawn_key::ANIM_PATROL, "Patrol", State::Investigate),
    (pawn_key::ANIM_CHASE, "Chase", State::Pursue),
    (pawn_key::ANIM_RETURN, "Return", State::Reposition),
    (pawn_key::ANIM_DEATH, "Death", State::Defeated),
];
const KEYS_A_SECOND: f32 = 30.0;
const MAX_KEYS: f32 = 3600.0;

struct Bone {
    /// Among the rig's bone matrices.
    index: usize,
    node: usize,
    /// Where it stands at rest, with no rotation or scale.
    pivot: Mat4,
}

impl Bone {
    /// `at_rest` and each of `poses` are the rig's bone matrices.
    fn tracks(&self, at_rest: &[Mat4], poses: &[Vec<Mat4>]) -> [Track; 3] {
        let inverse = at_rest[self.index].inverse();
        let undo_rest = if inverse.is_finite() {
            inverse
        } else {
            Mat4::IDENTITY
        };
        let unbind = undo_rest * self.pivot;

        let mut transforms = Vec::with_capacity(poses.len());
        for pose in poses {
            let mut transform = Transform::of(pose[self.index] * unbind);
            // Without this, rounding errors would make a still track a moving one.
            transform.scale = transform.scale.map(|it| snap(it, 0.001));
            transforms.push(transform);
        }
        Track::of_transforms(self.node, &transforms)
    }
}

pub(super) fn glb(rest: &MonsterRig, stamp: &Stamp) -> Result<Vec<u8>, Refusal> {
    let monster = rest.monster();
    let body = rest.lods().body(Tier::Near);
    let at_rest = rest.bone_matrices();
    let joint_of = used_bones(body.meshes.iter().map(|it| &*it.mesh));
    if joint_of.is_empty() {
        refuse!("the monster has no body to export");
    }

    let mut writer = Writer::default();
    writer.extras = Some(stamp.to_extras());
    let skeleton = writer.group("skeleton", None, Value::Null);
    let mut bones = Vec::new();
    for index in joint_of.keys().copied().map(usize::from) {
        let (_, inverse_bind) = rest.bone(index);
        let frame = at_rest[index] * inverse_bind.inverse();
        let pivot = Mat4::from_translation(frame.w_axis.truncate());
        let name = format!("bone{index}");
        let node = writer.node(&name, Some(skeleton), Transform::of(pivot), Value::Null);
        bones.push(Bone { index, node, pivot });
    }
    let skin: Vec<_> = bones
        .iter()
        .map(|bone| (bone.node, bone.pivot.inverse()))
        .collect();
    writer.skin(&skin);

    let mut tops = vec![skeleton];
    for (index, part) in body.meshes.iter().enumerate() {
        let node = writer.group(&format!("mesh{index}"), None, Value::Null);
        let mesh = part.mesh.placed(&at_rest);
        writer.mesh(
            node,
            &mesh,
            &part.material,
            part.model.as_deref(),
            &joint_of,
            &[],
        );
        tops.push(node);
    }

    write_clips(&mut writer, rest, &at_rest, &bones)?;
    writer.finish(&tops, &monster.definition.asset.license)
}

fn write_clips(
    writer: &mut Writer,
    rest: &MonsterRig,
    at_rest: &[Mat4],
    bones: &[Bone],
) -> Result<(), Refusal> {
    let mut rig = rest.clone();
    for (_, name, state) in PAWN_CLIPS {
        let times = key_times(rest, state);
        let mut poses = Vec::with_capacity(times.len());
        for &secs in &times {
            let context = PoseContext {
                clock_secs: secs.into(),
                ..PoseContext::default()
            };
            rig.set_state(state, secs.into(), &context);
            poses.push(rig.bone_matrices());
        }
        if !poses.iter().flatten().chain(at_rest).all(Mat4::is_finite) {
            refuse!("a pose of `{}` is not finite", state.name());
        }

        let tracks = bones.iter().flat_map(|bone| bone.tracks(at_rest, &poses));
        writer.clip(name, &times, tracks.collect(), json!({}));
    }
    Ok(())
}

/// In seconds, evenly spaced from the start of the state's animation to its end.
fn key_times(rig: &MonsterRig, state: State) -> Vec<f32> {
    let hook = rig.animation_hook(state, None);
    let length = hook.map_or(1.0, |hook| hook.length_secs).max(0.01);
    let steps = (length * KEYS_A_SECOND).ceil().min(MAX_KEYS);
    (0..=steps as u32)
        .map(|step| length * step as f32 / steps)
        .collect()
}
