//! A generated attack: its timing, its contact, its place in a moveset, and the take that animates it.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};

use super::blocking::Blocking;
use super::build::Build;
use super::strike_poses::Striker;
use super::take::{Footing, Take};
use super::{Style, between};
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::format::monster::{
    Attack, Contact, ContactShape, Easing, Element, Monster, Socket, State, Step, named_enum,
};
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::combat::Dummy;
use crate::refuse;

named_enum!(
    /// A blank attack has a contact on the limb, and no keys.
    StrikeKind { Swing "swing", Thrust "thrust", Bite "bite", Slam "slam", Blank "blank" }
);

#[derive(Clone, Debug, PartialEq)]
pub struct Strike {
    pub kind: StrikeKind,
    /// The id of any joint of the limb.
    pub joint: String,
    /// The attack to animate anew. Without one, an attack is added.
    pub replaces: Option<String>,
    pub dummy: Dummy,
    /// Where the dummy stands, as X and Z. Without a place, it is straight ahead where the limb gets to.
    pub target: Option<Vec2>,
}

impl Strike {
    pub(super) fn put_into(
        &self,
        monster: &mut Monster,
        build: &Build<'_>,
        style: Style,
    ) -> Result<Element, Refusal> {
        let limb = monster
            .joint_index(&self.joint)
            .and_then(|it| build.rig.limb_of(it));
        let Some(limb) = limb.filter(|it| it.kind != LimbKind::Trunk) else {
            refuse!(
                "`{}` is in no limb; choose an arm, a leg, a tail or a head",
                self.joint
            );
        };

        let attacks = &monster.definition.attacks;
        let old = attacks
            .iter()
            .position(|it| Some(&it.id) == self.replaces.as_ref());
        let index = old.unwrap_or_else(|| self.add_attack(monster, build, limb));
        let attack = &mut monster.definition.attacks[index];
        let secs = |light, heavy| widen(snap(between(light, heavy, style.weight), 0.05));
        attack.startup = secs(0.4, 0.9);
        attack.active = secs(0.15, 0.25);
        attack.recovery = secs(0.4, 0.9);

        let id = attack.id.clone();
        if self.kind == StrikeKind::Blank {
            let still = Take::of_body(build, State::Windup, 1.0, &[], |_, _| {});
            still.put_into(monster, build, Some(&id));
        } else {
            self.take(build, limb, style)
                .put_into(monster, build, Some(&id));
        }
        monster.declare_reach(index, self.dummy);
        Ok(Element::Attack(index))
    }

    /// It becomes the last step of the first moveset.
    fn add_attack(&self, monster: &mut Monster, build: &Build<'_>, limb: &Limb) -> usize {
        let radius = (0.08 * build.size).clamp(0.1, 0.6);
        let contact = Contact {
            socket: socket_at_tip(monster, limb),
            shape: ContactShape::Sweep,
            size: [widen(snap(radius, 0.01)), 0.0, 0.0],
        };
        let (name, arc_degrees) = match self.kind {
            StrikeKind::Blank => ("attack", 60.0),
            StrikeKind::Swing => ("swing", 110.0),
            StrikeKind::Thrust if limb.kind == LimbKind::Tail => ("sting", 30.0),
            kind => (kind.name(), 30.0),
        };

        let id = monster.free_id(name, Element::Attack);
        monster.definition.attacks.push(Attack {
            arc_degrees,
            ..Attack::new(id.clone(), contact)
        });
        if monster.definition.movesets.is_empty() {
            monster.rig.fixtures.push(id);
        } else {
            monster.add_step(0, usize::MAX, Step::of_attack(&id));
        }
        monster.definition.attacks.len() - 1
    }

    /// The wind-up is reached early and held, so that a player has time to read it.
    fn take(&self, build: &Build<'_>, limb: &Limb, style: Style) -> Take {
        let striker = Striker::new(build, limb, self, style);
        let mut blocking = Blocking::new(build)
            .then(0.66, Easing::Smooth, &striker.wound(0.9))
            .then(1.0, Easing::Out, &striker.wound(1.0));
        if let Some(halfway) = striker.halfway() {
            blocking = blocking.then(1.3, Easing::In, &halfway);
            blocking = blocking.then(1.6, Easing::Linear, &striker.striking());
        } else {
            blocking = blocking.then(1.6, Easing::In, &striker.striking());
        }
        let followed = striker.followed();
        let blocking = blocking
            .then(2.0, Easing::Out, &followed)
            .then(2.24, Easing::Linear, &followed)
            .then(3.0, Easing::Smooth, &build.stance);

        let take = Take::of_body(
            build,
            State::Windup,
            1.0,
            &blocking.beats(),
            |puppet, time| {
                blocking.pose(puppet, time);
                build.keep_above_floor(puppet);
            },
        );
        let legs: Vec<&Limb> = build
            .legs
            .iter()
            .copied()
            .filter(|&leg| leg != limb)
            .collect();
        take.with_feet(build, &legs, |puppet, leg, time| {
            hop(build, &blocking, puppet, legs[leg], time)
        })
    }
}

/// A foot goes wherever the carrier takes it, and is lifted on the way.
fn hop(build: &Build<'_>, blocking: &Blocking, puppet: &Puppet, leg: &Limb, time: f32) -> Footing {
    let standing = build.stance.effector(leg);
    let on_carrier = build
        .stance
        .matrix(build.carrier)
        .inverse()
        .transform_point3(standing);
    let place_in = |pose: &Puppet| {
        let carried = pose.matrix(build.carrier).transform_point3(on_carrier);
        carried.with_y(standing.y)
    };

    let ([from, to], share) = blocking.around(time);
    let height = (0.4 * place_in(from).distance(place_in(to))).min(0.25 * build.hip_height());
    let turn: Quat =
        puppet.rotation(build.carrier) * build.stance.rotation(build.carrier).inverse();
    Footing {
        place: place_in(puppet) + Vec3::Y * height * (share * PI).sin().max(0.0),
        turn,
    }
}

/// The id of an attack socket at the limb's tip, which is added if there is none.
fn socket_at_tip(monster: &mut Monster, limb: &Limb) -> String {
    let joint = monster.rig.joints[limb.last()].id.clone();
    let position = limb.tip.map(|metres| snap(metres, 0.001));
    let is_there = |socket: &&Socket| {
        socket.id.starts_with("attack-") && socket.joint == joint && socket.position == position
    };
    if let Some(socket) = monster.rig.sockets.iter().find(is_there) {
        return socket.id.clone();
    }

    let id = monster.free_id(&format!("attack-{joint}"), Element::Socket);
    monster.rig.sockets.push(Socket {
        position,
        ..Socket::new(id.clone(), joint)
    });
    id
}
