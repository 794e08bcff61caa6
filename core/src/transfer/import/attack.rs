//! Gives an imported monster its attacks: one for each swing in its clip, or else a generated one.

use std::sync::Arc;

use glam::Vec3;

use super::Plan;
use super::fitting::{Skin, rounded};
use super::landing::make_land;
use super::striker::Striker;
use super::volumes::origin;
use crate::base::Refusal;
use crate::base::number::snap;
use crate::format::monster::{Animation, Attack, Key, Monster, State};
use crate::format::settings::Settings;
use crate::media::model::Model;
use crate::monster::animate::MonsterRig;
use crate::monster::body::limbs::LimbKind;
use crate::monster::combat::Dummy;
use crate::monster::edit::Marks;
use crate::monster::edit::swings::{self, Trail};
use crate::monster::generate::{Motion, Retoucher, Strike, StrikeKind, Style};

/// The socket that the attack strikes from, and the one in the other hand.
const SOCKETS: [&str; 2] = ["attack-main", "attack-off"];
/// The left leads only if it is so many times as fast as the right, and gains more ground.
const LEFT_LEAD: f32 = 1.3;
/// The other hand strikes too if it has this share of the speed, and this share of the reach.
const OFF_HAND_SPEED: f32 = 0.4;
const OFF_HAND_REACH: f32 = 0.65;
/// With no clip to swing it, a striker must be this low to hit a standing player.
const MAX_STRIKER_METRES: f32 = 1.4;
/// A clip travels if it ends this share of the monster's height ahead of where it began.
const TRAVEL_SHARE: f32 = 0.1;

impl Plan {
    pub(super) fn add_attacks(
        &self,
        monster: &mut Monster,
        rig: &mut MonsterRig,
        skin: &Skin,
        retoucher: &Retoucher,
        settings: &Settings,
    ) -> Result<(), Refusal> {
        let model = monster.model().cloned();
        let clip = model.as_ref().zip(self.clips.get(&State::Attack).copied());
        let dummy = Dummy::of(settings);
        match clip.filter(|(model, clip)| model.clips[*clip].length_secs >= 0.01) {
            Some((model, clip)) => add_swings(monster, rig, skin, (model, clip), dummy)?,
            None => add_generated(monster, rig, skin, dummy)?,
        }

        for attack in 0..monster.definition.attacks.len() {
            let id = monster.definition.attacks[attack].id.clone();
            if monster.has_own_animations(&id) {
                rig.update(&Arc::new(monster.clone()));
                retoucher.lift_out(monster, rig, &State::ATTACK_PHASES, Some(&id))?;
            }
            make_land(monster, rig, attack, settings);
        }
        // The attacks are going into a moveset, so they are no standalone fixtures.
        monster.rig.fixtures.clear();
        Ok(())
    }
}

fn add_swings(
    monster: &mut Monster,
    rig: &mut MonsterRig,
    skin: &Skin,
    (model, clip): (&Model, usize),
    dummy: Dummy,
) -> Result<(), Refusal> {
    let name = &model.clips[clip].name;
    let range = [0.0, snap(model.clips[clip].length_secs, 0.001)];
    let mut strikers = Striker::candidates(monster, rig, skin, name);

    let mut trails: Vec<Trail> = strikers.iter().map(|_| Trail::new(range)).collect();
    let hips = monster.rig.joints.iter().position(|it| it.bone.is_some());
    let mut ahead = Vec::new();
    for secs in swings::sample_times(range) {
        rig.play_clip(clip, secs);
        for (trail, striker) in trails.iter_mut().zip(&strikers) {
            trail.places.push(striker.tip(rig));
        }
        ahead.push(hips.map_or(0.0, |it| rig.joint_matrices()[it].w_axis.z));
    }
    if strikers[0].is_front() {
        // A beast bites, unless a paw gets farther than its snout.
        let farthest = (0..trails.len())
            .rev()
            .max_by(|&a, &b| trails[a].front().total_cmp(&trails[b].front()));
        strikers = vec![strikers.swap_remove(farthest.unwrap_or(0))];
        trails = vec![trails.swap_remove(farthest.unwrap_or(0))];
    } else if let [right, left] = &trails[..]
        && left.top_speed() > LEFT_LEAD * right.top_speed()
        && left.front() - left.places[0].z > right.front() - right.places[0].z
    {
        strikers.reverse();
        trails.reverse();
    }

    let least_travel = TRAVEL_SHARE * monster.definition.locomotion.height as f32;
    let travels = ahead[ahead.len() - 1] - ahead[0] > least_travel;
    for (side, marks) in swings_of(&trails, dummy) {
        let contact = strikers[side].add_to(monster, SOCKETS[side]);
        let socket_count = monster.rig.sockets.len();
        monster.attack_from_clip(name, SOCKETS[side], marks)?;
        // A first attack comes with a socket of its own, which this one does not need.
        monster.rig.sockets.truncate(socket_count);
        let attack = monster.definition.attacks.len() - 1;
        monster.definition.attacks[attack].contact = contact;
        if travels {
            // It refuses a swing that stays in place while the others travel.
            _ = monster.take_advance(attack);
        }
    }
    Ok(())
}

/// In order of time, each with the index of its trail.
fn swings_of(trails: &[Trail], dummy: Dummy) -> Vec<(usize, Marks)> {
    let main = &trails[0];
    let mut swings: Vec<(usize, Marks)> = main.swings().into_iter().map(|it| (0, it)).collect();
    let strikes = |off: &&Trail| {
        off.top_speed() > OFF_HAND_SPEED * main.top_speed()
            && off.front() > OFF_HAND_REACH * main.front()
    };
    if let Some(off) = trails.get(1).filter(strikes) {
        let is_apart = |marks: &Marks| {
            swings
                .iter()
                .all(|(_, it)| marks[2] < it[1] || it[2] < marks[1])
        };
        let blows: Vec<Marks> = off
            .swings()
            .into_iter()
            .filter(|it| is_apart(it) && off.lands(*it))
            .collect();
        swings.extend(blows.into_iter().map(|it| (1, it)));
        swings.sort_by(|(_, a), (_, b)| a[1].total_cmp(&b[1]));
    }

    for later in 1..swings.len() {
        if swings[later - 1].0 != swings[later].0 {
            let cut = snap(swings[later - 1].1[2].midpoint(swings[later].1[1]), 0.001);
            swings[later - 1].1[3] = cut;
            swings[later].1[0] = cut;
        }
    }
    let landed =
        |(side, marks): (usize, Marks)| (side, trails[side].followed_through(marks, dummy));
    swings.into_iter().map(landed).collect()
}

/// A swing of the arm or a bite, or with neither arm nor head a lunge.
fn add_generated(
    monster: &mut Monster,
    rig: &mut MonsterRig,
    skin: &Skin,
    dummy: Dummy,
) -> Result<(), Refusal> {
    let mut striker = Striker::candidates(monster, rig, skin, "").swap_remove(0);
    let joint = striker.socket.joint.clone();
    let limb = monster.joint_index(&joint).and_then(|it| rig.limb_of(it));
    let (kind, id) = match limb.map(|it| it.kind) {
        Some(LimbKind::Arm) => (Some(StrikeKind::Swing), "swing"),
        Some(LimbKind::Head) => (Some(StrikeKind::Bite), "bite"),
        _ => (None, "attack"),
    };
    if kind.is_none() {
        let highest = snap(MAX_STRIKER_METRES - origin(rig, &joint).y, 0.001);
        striker.socket.position.y = striker.socket.position.y.min(highest);
    }
    let contact = striker.add_to(monster, SOCKETS[0]);
    monster
        .definition
        .attacks
        .push(Attack::new(id.to_owned(), contact));

    let Some(kind) = kind else {
        return add_lunge(monster);
    };
    let strike = Strike {
        kind,
        joint,
        replaces: Some(id.to_owned()),
        dummy,
        target: None,
    };
    rig.update(&Arc::new(monster.clone()));
    (*monster, _) = rig.generated(&[Motion::Strike(strike)], Style::default())?;
    Ok(())
}

/// The whole body is thrown forward, in the pose in which it idles.
fn add_lunge(monster: &mut Monster) -> Result<(), Refusal> {
    let height = monster.definition.locomotion.height as f32;
    let idle = monster.animation_for(State::Idle, None);
    let stance = idle.and_then(|it| monster.rig.animations[it].clip.clone());

    let first = monster.rig.animations.len();
    for (state, forward, lean_degrees) in [
        (State::Windup, -0.08, -8.0),
        (State::Attack, 0.35, 10.0),
        (State::Recover, 0.0, 0.0),
    ] {
        monster.rig.animations.push(Animation {
            keys: vec![Key {
                position: rounded(Vec3::Z * forward * height),
                rotation: Vec3::X * lean_degrees,
                ..Key::new("motion", 1.0)
            }],
            range: stance.as_ref().map(|_| [0.0; 2]),
            clip: stance.clone(),
            ..Animation::new(state, None)
        });
    }
    for animation in first..monster.rig.animations.len() {
        monster.lift_out_of_floor(animation)?;
    }
    Ok(())
}
