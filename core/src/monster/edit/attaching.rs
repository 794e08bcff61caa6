//! Puts a model on a socket, and fits an attack's contact to it.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles};

use super::change::change;
use super::grip;
use crate::base::naming::words;
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::monster::{Contact, ContactShape, Element, Monster, Socket};
use crate::monster::animate::MonsterRig;
use crate::monster::body::linking::load_attachment;
use crate::monster::combat::Dummy;
use crate::monster::frames::{degrees_near, frame};
use crate::project::Edit;
use crate::refuse;

/// Of a fitted contact, in metres.
const MIN_RADIUS: f32 = 0.05;

/// Puts the model in `asset` on a socket of the monster in `file`, in place of any that is there.
/// On anything else that is or hangs on a joint, it gets a new socket. Selects the socket.
pub fn attach(
    edit: &mut Edit<'_>,
    file: FileId,
    onto: Element,
    asset: FileId,
) -> Result<(), Refusal> {
    let path = edit.require(asset)?.path().clone();
    let model = load_attachment(edit, Some(asset))
        .map_err(|cause| Refusal(format!("`{path}` cannot be attached: {cause}")))?;

    change(edit, file, |monster| {
        let socket = monster.socket_for(onto)?;
        let rest = MonsterRig::new(Arc::new(monster.clone()));
        let attachment = grip::propose(&rest, socket, &model, path.as_written());
        monster.rig.sockets[socket].attachment = Some(attachment);
        Ok(Some(Element::Socket(socket)))
    })
}

impl Monster {
    fn socket_for(&mut self, onto: Element) -> Result<usize, Refusal> {
        let Some(joint) = self.joint_of(onto).and_then(|id| self.joint_index(id)) else {
            refuse!("a model goes on a socket or a joint; select one first")
        };
        if let Element::Socket(index) = onto {
            return Ok(index);
        }

        let joint_id = self.rig.joints[joint].id.clone();
        let id = self.free_id(&format!("attach-{joint_id}"), Element::Socket);
        let position = grip::palm(&MonsterRig::new(Arc::new(self.clone())), joint);
        self.rig.sockets.push(Socket {
            position,
            ..Socket::new(id, joint_id)
        });
        Ok(self.rig.sockets.len() - 1)
    }

    /// Makes an attack strike with the attachment on `socket`: with a sweep that holds all of it from
    /// the grip on, from a socket of its own. The attack's range becomes what it then reaches.
    pub fn fit_contact(
        &mut self,
        attack: usize,
        socket: usize,
        dummy: Dummy,
    ) -> Result<(), Refusal> {
        let holder = self.rig.sockets.get(socket);
        let Some((holder, attachment)) = holder.and_then(|it| Some((it, it.attachment.as_ref()?)))
        else {
            refuse!("the socket has no model on it")
        };
        let Some(model) = self.attached_model(socket) else {
            refuse!("`{}` has not loaded", attachment.model)
        };
        if attack >= self.definition.attacks.len() {
            refuse!("there is no such attack");
        }

        let to_joint = frame(holder.position, holder.rotation) * attachment.frame();
        let points = grip::points(model);
        let axis = to_joint.transform_vector3(grip::Shape::of(&points).toward_head);
        let turn = Quat::from_rotation_arc(Vec3::Z, axis.normalize_or(Vec3::Z));
        let from_socket =
            |point: Vec3| turn.inverse() * (to_joint.transform_point3(point) - holder.position);
        let capsule = Capsule::around(points.into_iter().map(from_socket).collect());

        let name = words(FilePath::moved(&attachment.model).stem()).join("-");
        let striker = Socket {
            position: (holder.position + turn * capsule.start).map(|it| snap(it, 0.001)),
            rotation: degrees_near(turn, Vec3::ZERO).map(|it| snap(it, 0.1)),
            ..Socket::new(format!("attack-{name}"), holder.joint.clone())
        };
        self.definition.attacks[attack].contact = Contact {
            socket: self.put_striker(striker),
            shape: ContactShape::Sweep,
            size: [capsule.radius, capsule.length, 0.0].map(|it| widen(snap(it, 0.01))),
        };
        self.declare_reach(attack, dummy);
        Ok(())
    }

    /// Takes the place of the socket that an earlier fit made on the same joint. Returns its id.
    fn put_striker(&mut self, mut striker: Socket) -> String {
        let is_earlier = |socket: &Socket| {
            let rest = socket.id.strip_prefix(&striker.id);
            let is_namesake = rest.is_some_and(|it| it.is_empty() || it.parse::<i32>().is_ok());
            is_namesake && socket.joint == striker.joint && socket.attachment.is_none()
        };
        if let Some(index) = self.rig.sockets.iter().position(is_earlier) {
            striker.id.clone_from(&self.rig.sockets[index].id);
            self.rig.sockets[index] = striker.clone();
        } else {
            striker.id = self.free_id(&striker.id, Element::Socket);
            self.rig.sockets.push(striker.clone());
        }
        striker.id
    }
}

/// Along +Z from its start.
struct Capsule {
    start: Vec3,
    radius: f32,
    length: f32,
}

impl Capsule {
    /// The shortest one of its radius that holds the points which are not behind Z = 0.
    fn around(mut points: Vec<Vec3>) -> Self {
        if points.iter().any(|point| point.z > 0.0) {
            // A shaft has no vertices along its length, so those behind the grip stand for it there.
            for point in &mut points {
                point.z = point.z.max(0.0);
            }
        }
        let middle = Bounds::around(points.iter().copied()).map_or(Vec3::ZERO, Bounds::centre);
        let off_axis = |point: &Vec3| point.xy().distance(middle.xy());
        let radius = points.iter().map(off_axis).fold(MIN_RADIUS, f32::max);

        let mut start = middle.z;
        let mut end = middle.z;
        for point in &points {
            let within_cap = (radius.powi(2) - off_axis(point).powi(2)).max(0.0).sqrt();
            start = start.min(point.z + within_cap);
            end = end.max(point.z - within_cap);
        }
        Self {
            start: middle.with_z(start),
            radius,
            length: end - start,
        }
    }
}
