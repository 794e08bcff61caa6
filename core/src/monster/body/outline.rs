//! The few outermost points of what each joint carries, for asking quickly how low or far a pose reaches.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Vec3, vec3};

use crate::base::naming::words;
use crate::format::monster::Tier;
use crate::monster::animate::MonsterRig;

/// With this many, the outline of a ball is within about 4% of its radius.
const DIRECTIONS: usize = 64;

/// Points that move as one.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Of the skeleton.
    pub frame: usize,
    pub points: Vec<Vec3>,
}

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub by_joint: Vec<Vec<Piece>>,
}

impl Outline {
    /// A vertex counts as following only the bone that pulls it most. Attachments and capes do not count.
    pub fn of(rig: &MonsterRig) -> Self {
        Self::at(rig, Tier::Mid)
    }

    /// The near tier has more points to go through, but needs no simplifying first.
    pub fn at(rig: &MonsterRig, tier: Tier) -> Self {
        let mut by_bone: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
        let meshes = &rig.lods().body(tier).meshes;
        for drawn in meshes.iter().filter(|it| it.socket.is_none()) {
            for (vertex, &position) in drawn.mesh.positions.iter().enumerate() {
                let points = by_bone.entry(drawn.mesh.main_bone(vertex)).or_default();
                points.push(position);
            }
        }

        let directions = even_directions();
        let mut by_joint = Vec::new();
        by_joint.resize_with(rig.joint_matrices().len(), Vec::new);
        for (bone, vertices) in by_bone {
            let Some(joint) = rig.joint_moving(bone) else {
                continue;
            };
            if is_cloth(rig, bone) {
                continue;
            }
            let (frame, bind) = rig.bone(bone);
            let mut outermost: Vec<usize> = directions
                .iter()
                .map(|&it| farthest(&vertices, it))
                .collect();
            outermost.sort_unstable();
            outermost.dedup();

            let in_frame = |vertex: usize| bind.transform_point3(vertices[vertex]);
            let points = outermost.into_iter().map(in_frame).collect();
            by_joint[joint].push(Piece { frame, points });
        }
        Self { by_joint }
    }
}

/// A body lies on its cape, and is not propped up by it.
fn is_cloth(rig: &MonsterRig, bone: usize) -> bool {
    let model = rig.monster().model();
    let node = model.and_then(|model| Some(&model.nodes[model.bones.get(bone)?.node]));
    node.is_some_and(|node| {
        words(&node.name)
            .iter()
            .any(|it| it == "cape" || it == "cloak")
    })
}

fn farthest(points: &[Vec3], direction: Vec3) -> usize {
    let mut best = 0;
    let mut best_distance = f32::MIN;
    for (index, point) in points.iter().enumerate() {
        let distance = point.dot(direction);
        if distance > best_distance {
            best = index;
            best_distance = distance;
        }
    }
    best
}

/// A Fibonacci spiral from pole to pole.
fn even_directions() -> Vec<Vec3> {
    let golden_angle = PI * (3.0 - 5_f32.sqrt());
    let direction = |index: usize| {
        let y = 1.0 - 2.0 * index as f32 / (DIRECTIONS - 1) as f32;
        let radius = (1.0 - y * y).max(0.0).sqrt();
        let (sin, cos) = (golden_angle * index as f32).sin_cos();
        vec3(radius * cos, y, radius * sin)
    };
    (0..DIRECTIONS).map(direction).collect()
}
