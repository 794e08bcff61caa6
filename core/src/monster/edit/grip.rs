//! Proposes how a model sits on a socket: where it is held, which way it points and how large it is.

use std::ops::RangeInclusive;

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::format::monster::{Attachment, Tier};
use crate::media::model::Model;
use crate::monster::animate::MonsterRig;
use crate::monster::body::limbs::LimbKind;
use crate::monster::frames::degrees_near;

/// A model is long if its longest side is this many times its next.
const LONG_RATIO: f32 = 1.2;
/// As shares of the monster's height: the lengths at which a model keeps its own size, and those
/// that a long one and any other are given if not.
const FITTING_LENGTHS: RangeInclusive<f32> = 0.1..=0.75;
const LONG_LENGTH: f32 = 0.6;
const SHORT_LENGTH: f32 = 0.25;
/// An origin within this share of a model's length from its middle was not put on a grip.
const CENTRED_SHARE: f32 = 0.02;
/// The share of its length from the thin end at which such a model is held.
const GRIP_SHARE: f32 = 0.15;
/// How far from its joint a palm can be, as a share of the monster's height.
const PALM_REACH: f32 = 0.1;

/// The model's vertices at rest.
pub(super) fn points(model: &Model) -> Vec<Vec3> {
    let bones = model.rest_bones();
    let points = model.meshes.iter().flat_map(|mesh| mesh.skinned(&bones));
    points.filter(|point| point.is_finite()).collect()
}

/// In the model's own space.
pub(super) struct Shape {
    grip: Vec3,
    pub toward_head: Vec3,
    /// Across it, to the side on which a blade stands out most.
    toward_edge: Vec3,
    length: f32,
    is_long: bool,
}

impl Shape {
    pub fn of(points: &[Vec3]) -> Self {
        let bounds = Bounds::around(points.iter().copied());
        let bounds = bounds.unwrap_or(Bounds::centred(Vec3::ZERO, Vec3::ONE));
        let size = bounds.size();
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
        let [long, wide, _] = axes;
        let is_long = size[long] > LONG_RATIO * size[wide];

        // Artists put a weapon's origin where it is held, unless they only centre it.
        let is_centred = bounds.centre()[long].abs() < CENTRED_SHARE * size[long];
        let with_slack = Bounds::centred(bounds.centre(), size * 1.05);
        let grip = if with_slack.contains(Vec3::ZERO) && !(is_long && is_centred) {
            Vec3::ZERO
        } else if is_long {
            near_thin_end(points, bounds, long)
        } else {
            bounds.centre()
        };

        let toward_bulk = |axis: usize| Vec3::AXES[axis] * (bounds.centre() - grip)[axis].signum();
        Self {
            grip,
            toward_head: toward_bulk(long),
            toward_edge: toward_bulk(wide),
            length: size[long],
            is_long,
        }
    }
}

fn near_thin_end(points: &[Vec3], bounds: Bounds, axis: usize) -> Vec3 {
    let length = bounds.size()[axis];
    let end = |tip: f32, inward: f32| {
        let is_near = |point: &Vec3| (point[axis] - tip).abs() <= GRIP_SHARE * length;
        let mut part = Bounds::around(points.iter().copied().filter(is_near)).unwrap_or(bounds);
        part.min[axis] = tip + inward * GRIP_SHARE * length;
        part.max[axis] = part.min[axis];
        part
    };
    let low = end(bounds.min[axis], 1.0);
    let high = end(bounds.max[axis], -1.0);
    if high.size().length() < low.size().length() {
        high.centre()
    } else {
        low.centre()
    }
}

/// A long model in a limb points along the socket's +Z, as a contact does, with its edge toward the
/// limb's end. Any other stays upright. `rest` is the rig at rest.
pub(super) fn propose(rest: &MonsterRig, socket: usize, model: &Model, path: &str) -> Attachment {
    let monster = rest.monster();
    let shape = Shape::of(&points(model));
    let socket_frame = rest.socket_matrix(socket).unwrap_or(Mat4::IDENTITY);
    let joint = monster.joint_index(&monster.rig.sockets[socket].joint);

    let height = monster.definition.locomotion.height as f32;
    let metres_per_unit = if FITTING_LENGTHS.contains(&(shape.length / height)) {
        1.0
    } else {
        let share = if shape.is_long {
            LONG_LENGTH
        } else {
            SHORT_LENGTH
        };
        share * height / shape.length
    };
    let scale = rounded_scale(metres_per_unit / socket_frame.z_axis.length());

    let limb_direction = joint.and_then(|joint| limb_direction(rest, joint));
    let turn = match limb_direction.filter(|_| shape.is_long) {
        Some(direction) => held(&shape, socket_frame.inverse().transform_vector3(direction)),
        None => Quat::IDENTITY,
    };
    Attachment {
        model: path.to_owned(),
        position: (turn * shape.grip * -scale).map(|it| snap(it, 0.001) + 0.0),
        rotation: degrees_near(turn, Vec3::ZERO).map(|it| snap(it, 0.1) + 0.0),
        scale,
    }
}

/// To two significant digits; 1 if it is no usable scale.
fn rounded_scale(scale: f32) -> f32 {
    let rounded = format!("{scale:.1e}").parse().ok();
    rounded.filter(|it: &f32| it.is_normal()).unwrap_or(1.0)
}

/// The way that the limb runs where it reaches the joint. `None` on the trunk and the head.
fn limb_direction(rest: &MonsterRig, joint: usize) -> Option<Vec3> {
    if matches!(rest.limb_of(joint)?.kind, LimbKind::Trunk | LimbKind::Head) {
        return None;
    }
    let origin = |joint: usize| rest.joint_matrices()[joint].w_axis.truncate();
    let above = std::iter::successors(rest.parent_of(joint), |&it| rest.parent_of(it));
    let mut above = above.take(rest.joint_matrices().len());
    above.find_map(|it| (origin(joint) - origin(it)).try_normalize())
}

/// `outward` is along the limb, in the socket's frame.
fn held(shape: &Shape, outward: Vec3) -> Quat {
    // The nearest axis, so that the angles come out whole.
    let edge = if outward.x.abs() > outward.y.abs() {
        Vec3::X * outward.x.signum()
    } else {
        Vec3::Y * outward.y.signum()
    };
    let basis = |head: Vec3, edge: Vec3| Mat3::from_cols(edge, head.cross(edge), head);
    Quat::from_mat3(
        &(basis(Vec3::Z, edge) * basis(shape.toward_head, shape.toward_edge).transpose()),
    )
}

/// In the joint's frame: the middle of the hand, or of whatever else the joint moves.
pub(super) fn palm(rest: &MonsterRig, joint: usize) -> Vec3 {
    let bones = rest.bone_matrices();
    let is_moved: Vec<bool> = (0..bones.len())
        .map(|bone| rest.joint_moving(bone) == Some(joint))
        .collect();
    let mut flesh = Vec::new();
    for drawn in &rest.lods().body(Tier::Near).meshes {
        let vertices = drawn.mesh.skinned(&bones).enumerate();
        let own = vertices.filter(|&(at, _)| is_moved[drawn.mesh.main_bone(at)]);
        flesh.extend(
            own.filter(|_| drawn.socket.is_none())
                .map(|(_, point)| point),
        );
    }

    // What is further away is something that the hand holds already.
    let joint_frame = rest.joint_matrices()[joint];
    let reach = PALM_REACH * rest.monster().definition.locomotion.height as f32;
    flesh.retain(|point| point.distance(joint_frame.w_axis.truncate()) <= 2.0 * reach);
    let middle =
        Bounds::around(flesh).map(|it| joint_frame.inverse().transform_point3(it.centre()));
    let middle = middle.filter(|it| it.is_finite()).unwrap_or_default();
    middle.map(|it| snap(it, 0.001) + 0.0)
}
