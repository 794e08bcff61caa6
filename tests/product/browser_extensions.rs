//! Holds what the three.js module says of hits, projectiles, areas and cues to what the editor says.

use glam::{Quat, Vec2, Vec3, vec3};
use ozforge_core::monster::{
    CueEvent, Dummy, Monster, MonsterRig, Sampler, State, Swing, VolumeShape,
};
use ozforge_core::settings::Settings;
use serde_json::{Value, json};

/// The two test a moving shape at different moments, so they may differ on a graze of this many metres.
const GRAZE: f32 = 0.06;
const BEARINGS_DEGREES: [f32; 6] = [0.0, 14.0, -23.0, 50.0, -100.0, 170.0];

/// One attack against a dummy at many places.
pub struct Trial {
    attack: String,
    swing: Swing,
    dummy: Dummy,
    places: Vec<Vec2>,
}

impl Trial {
    pub fn all(rig: &MonsterRig) -> Vec<Self> {
        let dummy = Dummy::of(&Settings::default());
        let mut trials = Vec::new();
        for attack in &rig.monster().definition.attacks {
            let swing = Swing::of(rig, attack, 60);
            let [_, far] = swing.reach(dummy).unwrap();
            let mut places = Vec::new();
            for degrees in BEARINGS_DEGREES {
                let (x, z) = degrees.to_radians().sin_cos();
                let shares = (1..=12).map(|step| step as f32 / 10.3);
                places.extend(shares.map(|share| Vec2::new(x, z) * far * share));
            }

            // Stopping a lunge at a target is left to the game.
            let room = swing.radius + dummy.size.x / 2.0;
            let farthest = swing
                .touches
                .iter()
                .map(|it| it.advanced)
                .fold(0.0, f32::max);
            places.retain(|it| {
                farthest == 0.0 || it.x.abs() > room || !(0.0..farthest + room).contains(&it.y)
            });
            trials.push(Self {
                attack: attack.id.clone(),
                swing,
                dummy,
                places,
            });
        }
        trials
    }

    /// Each place gives two targets: one a little larger than the dummy, and one a little smaller.
    pub fn json(&self) -> Value {
        let mut targets = Vec::new();
        for &place in &self.places {
            let (centre, _) = self.dummy.frame_at(place);
            for growth in [2.0 * GRAZE, -2.0 * GRAZE] {
                targets.push(json!([
                    centre,
                    self.dummy.size + growth,
                    place.x.atan2(place.y)
                ]));
            }
        }
        let last_frame = self.swing.touches.last().unwrap().frame;
        json!({ "attackId": self.attack, "frames": last_frame + 3, "targets": targets })
    }

    /// We hit no sooner than they hit the larger target, and no later than the smaller, within a frame.
    pub fn assert_same_hits(&self, theirs: &Value) {
        const NEVER: u64 = 1 << 32;
        let theirs: Vec<Option<u64>> = serde_json::from_value(theirs.clone()).unwrap();
        assert_eq!(theirs.len(), 2 * self.places.len());
        for (&place, pair) in self.places.iter().zip(theirs.chunks(2)) {
            let ours = self.swing.first_contact(self.dummy, place).unwrap_or(NEVER);
            let [earliest, latest] = [pair[0], pair[1]].map(|it| it.unwrap_or(NEVER));
            assert!(
                (earliest - 1..=latest + 1).contains(&ours),
                "`{}` at {place}: frame {ours}, and {pair:?} in the browser",
                self.attack
            );
        }
        assert!(
            theirs.contains(&None) && theirs.iter().any(Option::is_some),
            "{}",
            self.attack
        );
    }
}

pub fn assert_same_cues(theirs: &Value, ours: &[CueEvent<'_>]) {
    let mut theirs = theirs.as_array().unwrap().clone();
    for event in &mut theirs {
        event["elapsed"] = json!((event["elapsed"].as_f64().unwrap() * 1e6).round() as u64);
    }
    let described = |event: &CueEvent| {
        let cue = event.cue;
        json!({ "id": cue.id, "kind": cue.kind, "socket": cue.socket, "elapsed": event.micros, "actionId": event.action_id })
    };
    assert_eq!(theirs, ours.iter().map(described).collect::<Vec<_>>());
}

pub fn assert_same_state_cues(theirs: &Value, monster: &Monster) {
    for state in State::ALL
        .into_iter()
        .filter(|it| it.attack_phase().is_none())
    {
        let ours = Sampler::state_cues_between(monster, state, 0.05, 5.0).unwrap();
        assert_same_cues(&theirs[state.name()], &ours);
    }
}

/// Ours are worked out here, from the socket at each release.
pub fn assert_same_projectiles(theirs: &Value, rig: &mut MonsterRig, sampler: &Sampler, secs: f64) {
    let monster = rig.monster().clone();
    let mut ours = Vec::new();
    for phase in sampler
        .phases()
        .iter()
        .filter(|it| it.state == State::Attack)
    {
        let attack = monster
            .definition
            .attack(phase.attack_id.as_deref().unwrap())
            .unwrap();
        let Some(projectile) = attack.projectile else {
            continue;
        };
        for cycle in 0..=sampler.sample(secs).unwrap().cycle {
            let release_secs = phase.start_secs() + cycle as f64 * sampler.length_secs();
            let flown = ((secs - release_secs) * 1e6).round() / 1e6;
            if !(0.0..projectile.lifetime).contains(&flown) {
                continue;
            }
            let (state, elapsed, context) = sampler.pose_at(release_secs).unwrap();
            rig.set_state(state, elapsed, &context);
            let volume = rig.attack_volumes().find(|it| it.id == attack.id).unwrap();
            let start = rig.placed(volume).next().unwrap().0.w_axis.truncate();
            let ahead = rig
                .socket(&attack.contact.socket)
                .unwrap()
                .z_axis
                .truncate()
                .normalize();
            let fall = Vec3::Y * (projectile.gravity * flown * flown / 2.0) as f32;
            for index in 0..projectile.count {
                let gaps = f64::from(projectile.count - 1);
                let degrees = (f64::from(index) - gaps / 2.0) * projectile.spread / gaps.max(1.0);
                let way = Quat::from_rotation_y(degrees.to_radians() as f32) * ahead;
                let action = sampler.sample(release_secs).unwrap().action_id.unwrap();
                ours.push((
                    action.to_string(),
                    start + way * (projectile.speed * flown) as f32 - fall,
                ));
            }
        }
    }
    ours.retain(|(_, position)| position.y > 0.0);

    let theirs: Vec<(String, Vec3)> = serde_json::from_value(theirs.clone()).unwrap();
    let is_same =
        |(a, b): (&(String, Vec3), &(String, Vec3))| a.0 == b.0 && a.1.distance(b.1) < 0.005;
    assert!(
        theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_same),
        "at {secs} s: {theirs:?} and {ours:?}"
    );
}

pub fn assert_same_area(theirs: &Value, rig: &MonsterRig) {
    let live = rig.attack_volumes().find(|it| it.enabled);
    let Some((
        frame,
        VolumeShape::Ring {
            radius,
            inner_radius,
            height,
        },
    )) = live.and_then(|it| rig.placed(it).next())
    else {
        return assert!(theirs.is_null(), "{theirs}");
    };
    let vector = |json: Value| serde_json::from_value::<Vec3>(json).unwrap();
    let measures = vector(json!([
        theirs["radius"],
        theirs["innerRadius"],
        theirs["height"]
    ]));
    assert_eq!(measures, vec3(radius, inner_radius, height));
    assert!(vector(theirs["centre"].clone()).distance(frame.w_axis.truncate().with_y(0.0)) < 0.001);
}
