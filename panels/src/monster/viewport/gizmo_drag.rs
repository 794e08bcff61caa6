//! What a drag of the gizmo does to all that is selected: to where it rests, or to its keys in Pose mode.

use glam::{Mat4, Vec3};
use ozforge_core::monster::{Element, Limb, Monster, MonsterRig, Nudge, Placed, Posing};
use ozforge_viewport::monster::GizmoMode;

use super::Scene;

struct Grabbed {
    placed: Placed,
    /// The frames of the parent and of the element when the drag began.
    parent: Mat4,
    start: Mat4,
    /// A joint above it is grabbed too, and takes it along.
    is_carried: bool,
    /// A move pulls this limb by its end.
    pulled: Option<Limb>,
    nudge: Nudge,
}

pub(super) struct GizmoDrag {
    /// The gizmo's own frame when the drag began.
    start: Mat4,
    grabbed: Vec<Grabbed>,
    /// If the drag sets keys.
    posing: Option<Posing>,
    pins_feet: bool,
}

/// What the gizmo stands on for an element: an attack is aimed by its contact's socket.
pub(super) fn subject(monster: &Monster, element: Element) -> Element {
    let Element::Attack(index) = element else {
        return element;
    };
    let id = &monster.definition.attacks[index].contact.socket;
    let socket = monster.rig.sockets.iter().position(|it| it.id == *id);
    socket.map_or(element, Element::Socket)
}

impl GizmoDrag {
    /// `lead` is what the gizmo stands on.
    pub fn begin(scene: &Scene<'_>, lead: Placed, pins_feet: bool) -> Option<Self> {
        let rig = &scene.stage.rig;
        let (_, start) = rig.frames(lead)?;
        let sets_keys = scene.options.poses && matches!(lead.element, Element::Joint(_));
        let spot = scene.stage.key_spot().filter(|_| sets_keys);

        let mut elements: Vec<Element> = scene
            .selected
            .iter()
            .map(|&it| subject(rig.monster(), it))
            .collect();
        elements.retain(|it| spot.is_none() || matches!(it, Element::Joint(_)));
        elements.sort_unstable();
        elements.dedup();

        let pulls = spot.is_some() && scene.options.gizmo.mode == GizmoMode::Move;
        let grab = |&element: &Element| {
            let placed = if element == lead.element {
                lead
            } else {
                Placed { element, shape: 0 }
            };
            let (parent, start) = rig.frames(placed)?;
            Some(Grabbed {
                placed,
                parent,
                start,
                is_carried: is_carried(rig, element, &elements),
                pulled: limb_ending_in(rig, element).filter(|_| pulls),
                nudge: Nudge::between(parent, start, start),
            })
        };
        Some(Self {
            start,
            grabbed: elements.iter().filter_map(grab).collect(),
            posing: spot.map(|spot| Posing::begin(rig, spot)),
            pins_feet,
        })
    }

    pub fn sets_keys(&self) -> bool {
        self.posing.is_some()
    }

    /// Changes the monster as it was when the drag began, now that the gizmo has got to `reached`.
    /// Each element turns and stretches about its own origin.
    pub fn apply(&mut self, monster: &mut Monster, reached: Mat4) {
        let whole = Nudge::between(Mat4::IDENTITY, self.start, reached);
        let mut keyed = Vec::new();
        for grabbed in &mut self.grabbed {
            let (scale, rotation, position) = grabbed.start.to_scale_rotation_translation();
            let shift = if grabbed.is_carried {
                Vec3::ZERO
            } else {
                whole.shift
            };
            let after = Mat4::from_scale_rotation_translation(
                scale * whole.stretch,
                (whole.turn * rotation).normalize(),
                position + shift,
            );
            grabbed.nudge =
                Nudge::between(grabbed.parent, grabbed.start, after).following(&grabbed.nudge);

            if let Some(posing) = &self.posing
                && let Element::Joint(joint) = grabbed.placed.element
            {
                keyed.push(joint);
                match &grabbed.pulled {
                    Some(limb) => posing.pull(monster, limb, shift),
                    None => _ = monster.key_joint(posing.spot(), joint, Some(&grabbed.nudge)),
                }
            } else {
                monster.nudge(grabbed.placed, &grabbed.nudge);
            }
        }

        if let Some(posing) = self.posing.as_ref().filter(|_| self.pins_feet) {
            posing.pin_feet(monster, &keyed);
        }
    }
}

/// `grabbed` is sorted.
fn is_carried(rig: &MonsterRig, element: Element, grabbed: &[Element]) -> bool {
    let monster = rig.monster();
    let nearest = match element {
        Element::Joint(joint) => rig.parent_of(joint),
        _ => monster
            .joint_of(element)
            .and_then(|id| monster.joint_index(id)),
    };
    let above = std::iter::successors(nearest, |&joint| rig.parent_of(joint));
    // The limit ends the walk if the joints form a cycle.
    let mut above = above.take(monster.rig.joints.len());
    above.any(|joint| grabbed.binary_search(&Element::Joint(joint)).is_ok())
}

fn limb_ending_in(rig: &MonsterRig, element: Element) -> Option<Limb> {
    let Element::Joint(joint) = element else {
        return None;
    };
    rig.limb_of(joint)
        .filter(|limb| limb.is_pulled_by(joint))
        .cloned()
}
