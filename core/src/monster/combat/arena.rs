//! A monster's state machine, sparring with a dummy. All that changes is here, and none of it in the definition.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::{Dummy, Touch};
use crate::base::number::widen;
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, ContactShape, FacingLock, State, Step};
use crate::format::settings::Settings;
use crate::monster::animate::{Moment, MonsterRig, PoseContext, Sampler};

/// How far the dummy's own blow reaches, from its centre, and how often it can strike.
const DUMMY_REACH: f32 = 1.8;
const DUMMY_PAUSE_MICROS: u64 = 400_000;
const DUMMY_START: Vec2 = Vec2::new(0.0, 7.0);
/// A sweep is tested this many times in a step.
const SWEEP_TESTS: u64 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// X and Z, of at most length 1.
    pub direction: Vec2,
    pub strikes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Blow {
    pub micros: u64,
    /// The monster's attack and its action id; `None` for the dummy's blow.
    pub action: Option<(String, String)>,
    pub damage: f64,
}

#[derive(Clone)]
struct Playing {
    sampler: Arc<Sampler>,
    since: u64,
    /// How often this moveset has been played before.
    cycle: u64,
}

#[derive(Clone)]
pub struct Arena {
    /// Posed as of now.
    pub rig: MonsterRig,
    pub micros: u64,
    pub position: Vec2,
    /// About Y; 0 faces +Z.
    pub yaw_radians: f32,
    pub health: f64,
    /// The posture damage that it has taken since it last staggered.
    pub strain: f64,
    pub dummy_at: Vec2,
    pub dummy_health: f64,
    pub blows: Vec<Blow>,
    /// Each state that it has been in, and from when.
    pub history: Vec<(u64, State)>,
    /// When the monster was defeated, and when the dummy was.
    pub kills: [Option<u64>; 2],
    playing: Option<Playing>,
    /// By moveset: how often it has been played, and when last.
    uses: HashMap<String, (u64, u64)>,
    ready_at: HashMap<String, u64>,
    landed: HashSet<String>,
    dummy_ready_at: u64,
}

impl Arena {
    pub fn new(rig: &MonsterRig, settings: &Settings) -> Self {
        let (blows, uses, ready_at, landed) = Default::default();
        Self {
            rig: rig.at_rest(),
            micros: 0,
            position: Vec2::ZERO,
            yaw_radians: 0.0,
            health: rig.monster().definition.stats.max_health,
            strain: 0.0,
            dummy_at: DUMMY_START,
            dummy_health: settings.dummy.health.into(),
            blows,
            history: vec![(0, State::Idle)],
            kills: [None; 2],
            playing: None,
            uses,
            ready_at,
            landed,
            dummy_ready_at: 0,
        }
    }

    pub fn state(&self) -> State {
        self.history[self.history.len() - 1].1
    }

    /// From the monster's space to the arena's.
    pub fn frame(&self) -> Mat4 {
        Mat4::from_translation(self.position.extend(0.0).xzy())
            * Mat4::from_rotation_y(self.yaw_radians)
    }

    /// Where the dummy stands in the monster's space.
    fn dummy_nearby(&self) -> Vec2 {
        self.frame()
            .inverse()
            .transform_point3(self.dummy_at.extend(0.0).xzy())
            .xz()
    }

    fn enter(&mut self, state: State) {
        if self.state() != state {
            self.history.push((self.micros, state));
        }
    }

    fn secs_in_state(&self) -> f64 {
        (self.micros - self.history[self.history.len() - 1].0) as f64 / 1e6
    }

    pub fn step(&mut self, settings: &Settings, steering: Steering) {
        let before = self.micros;
        let secs = 1.0 / settings.player.steps_per_second;
        self.micros += micros(secs.into());
        if self.dummy_health > 0.0 {
            self.dummy_at += steering.direction.clamp_length_max(1.0) * settings.player.walk
                / settings.units_per_metre
                * secs;
        }
        self.playing
            .take_if(|it| self.micros >= it.since + micros(it.sampler.length_secs()));
        let stagger_secs = self
            .rig
            .animation_hook(State::Stagger, None)
            .map_or(1.0, |hook| hook.length_secs.into());
        let is_busy = self.state() == State::Defeated
            || self.state() == State::Stagger && self.secs_in_state() < stagger_secs;
        if !is_busy && self.playing.is_none() {
            self.choose();
        }
        self.land_contacts(Dummy::of(settings), before);
        let (attack, is_interruptible) = self.pose();
        if steering.strikes
            && self.micros >= self.dummy_ready_at
            && self.dummy_health > 0.0
            && self.health > 0.0
        {
            self.take_blow(settings);
        }
        let posture = self.rig.monster().definition.stats.posture;
        let broken = (self.strain > 0.0 && self.strain >= posture && is_interruptible)
            .then_some(State::Stagger);
        if let Some(state) = (self.health <= 0.0)
            .then_some(State::Defeated)
            .or(broken)
            .filter(|&it| it != self.state())
        {
            (self.playing, self.strain) = (None, 0.0);
            self.enter(state);
            self.pose();
        }
        self.walk(attack.as_ref(), secs, Dummy::of(settings));
        for (kill, health) in self.kills.iter_mut().zip([self.health, self.dummy_health]) {
            *kill = kill.or((health <= 0.0).then_some(self.micros));
        }
    }

    /// Of the movesets that suit the distance and whose attacks are ready, the one that has waited longest.
    fn choose(&mut self) {
        let monster = self.rig.monster().clone();
        let distance = f64::from(self.position.distance(self.dummy_at));
        let is_ready = |step: &Step| !matches!(step, Step::Attack { attack_id, .. } if self.ready_at.get(attack_id).is_some_and(|&at| at > self.micros));
        let suits = || {
            monster
                .definition
                .movesets
                .iter()
                .filter(|it| (it.range[0]..=it.range[1]).contains(&distance))
        };
        let ready = suits().filter(|it| self.dummy_health > 0.0 && it.steps.iter().all(is_ready));
        let samplers = ready.filter_map(|it| Sampler::new(&monster.definition, &it.id).ok());
        if let Some(sampler) = samplers.min_by_key(|it| self.uses.get(it.id()).map(|uses| uses.1)) {
            let (count, last) = self.uses.entry(sampler.id().to_owned()).or_default();
            self.playing = Some(Playing {
                sampler: Arc::new(sampler),
                since: self.micros,
                cycle: *count,
            });
            return (*count, *last) = (*count + 1, self.micros);
        }
        let sight = monster.rig.sight().unwrap_or(f64::MAX);
        let is_too_near = monster
            .definition
            .movesets
            .iter()
            .all(|it| distance < it.range[0]);
        self.enter(match distance {
            _ if self.dummy_health <= 0.0 => State::Idle,
            _ if suits().next().is_some() || is_too_near => State::Reposition,
            _ if distance <= sight => State::Pursue,
            _ if distance <= 3.0 * sight => State::Investigate,
            _ => State::Idle,
        });
    }

    /// Returns the attack that is under way, and whether the monster can be interrupted.
    fn pose(&mut self) -> (Option<Attack>, bool) {
        let playing = self.playing.clone();
        let now = playing.as_ref().and_then(|it| {
            let secs = (self.micros - it.since) as f64 / 1e6;
            Some((
                it.sampler.sample(secs).ok()?,
                it.sampler.pose_at(secs).ok()?,
            ))
        });
        let Some((sample, (state, elapsed_secs, context))) = now else {
            let previous = self.history.windows(2).last().map(|last| Moment {
                state: last[0].1,
                elapsed_secs: (last[1].0 - last[0].0) as f64 / 1e6,
                attack: None,
                normalized: None,
            });
            let previous = previous.filter(|moment| moment.state.attack_phase().is_none());
            self.rig.set_state(
                self.state(),
                self.secs_in_state(),
                &PoseContext {
                    previous,
                    clock_secs: self.micros as f64 / 1e6,
                    ..PoseContext::default()
                },
            );
            return (None, true);
        };
        self.enter(state);
        self.rig.set_state(state, elapsed_secs, &context);
        (
            sample
                .attack_id
                .and_then(|id| self.rig.monster().definition.attack(id))
                .cloned(),
            sample.interruptible,
        )
    }

    /// Tests the active windows that the time since `before` has crossed, and starts their cooldowns.
    fn land_contacts(&mut self, dummy: Dummy, before: u64) {
        let Some(Playing {
            sampler,
            since,
            cycle,
        }) = self.playing.clone()
        else {
            return;
        };
        let from = before.saturating_sub(since);
        let to = self.micros - since;
        let monster = self.rig.monster().clone();
        for phases in sampler.phases().windows(2).filter(|it| {
            it[0].state == State::Attack && it[0].start_micros <= to && it[0].end_micros > from
        }) {
            let (active, Some(attack)) = (
                &phases[0],
                phases[0]
                    .attack_id
                    .as_deref()
                    .and_then(|id| monster.definition.attack(id)),
            ) else {
                continue;
            };
            self.ready_at.insert(
                attack.id.clone(),
                since + phases[1].end_micros + micros(attack.cooldown),
            );
            let first = from.max(active.start_micros);
            let last = to.min(active.end_micros - 1);
            let times: Vec<u64> = match attack.contact.shape {
                ContactShape::Sweep => (0..=SWEEP_TESTS)
                    .map(|test| first + (last - first) * test / SWEEP_TESTS)
                    .collect(),
                _ => Vec::from_iter((last == to).then_some(to)),
            };
            let ground = self.dummy_nearby();
            let rig = &mut self.rig;
            let touches = |&at: &u64| {
                if let Ok((state, elapsed, context)) = sampler.pose_at(at as f64 / 1e6) {
                    rig.set_state(state, elapsed, &context);
                }
                let mut shapes = rig
                    .attack_volumes()
                    .filter(|volume| volume.enabled)
                    .flat_map(|volume| rig.placed(volume));
                shapes.any(|(placement, shape)| {
                    placement.is_finite()
                        && Touch {
                            frame: 0,
                            placement,
                            shape,
                        }
                        .hits(dummy, ground)
                })
            };
            let action = format!("{}:{cycle}:{}", sampler.id(), active.step.unwrap_or(0));
            if self.dummy_health > 0.0
                && times.iter().any(touches)
                && self.landed.insert(action.clone())
            {
                self.dummy_health -= attack.damage;
                self.blows.push(Blow {
                    micros: self.micros,
                    action: Some((attack.id.clone(), action)),
                    damage: attack.damage,
                });
            }
        }
    }

    fn take_blow(&mut self, settings: &Settings) {
        self.dummy_ready_at = self.micros + DUMMY_PAUSE_MICROS;
        let reach = Dummy {
            size: Vec3::new(2.0, 3.0, 2.0) * DUMMY_REACH,
        };
        let ground = self.dummy_nearby();
        let mut shapes = self
            .rig
            .hurt_volumes()
            .flat_map(|volume| self.rig.placed(volume));
        if shapes.any(|(placement, shape)| {
            placement.is_finite()
                && Touch {
                    frame: 0,
                    placement,
                    shape,
                }
                .hits(reach, ground)
        }) {
            let damage = widen(settings.dummy.damage);
            (self.health, self.strain) = (
                self.health - damage,
                self.strain + widen(settings.dummy.posture_damage),
            );
            self.blows.push(Blow {
                micros: self.micros,
                action: None,
                damage,
            });
        }
    }

    fn walk(&mut self, attack: Option<&Attack>, secs: f32, dummy: Dummy) {
        let definition = &self.rig.monster().definition;
        let toward = self.dummy_at - self.position;
        let state = self.state();
        let is_locked = attack.is_some_and(|attack| {
            attack.facing_lock == FacingLock::Startup
                || attack.facing_lock == FacingLock::Active && state != State::Windup
        });
        if !is_locked
            && !matches!(state, State::Idle | State::Stagger | State::Defeated)
            && toward != Vec2::ZERO
        {
            let most = (definition.stats.turn_rate as f32).to_radians() * secs;
            self.yaw_radians += Vec2::from_angle(self.yaw_radians)
                .angle_to(toward.yx())
                .clamp(-most, most);
        }
        let ahead = Vec2::from_angle(self.yaw_radians).yx();
        let room = definition.locomotion.radius as f32 + dummy.size.x / 2.0;
        // It closes in only as far as its attacks need.
        let near_enough = definition
            .attacks
            .iter()
            .map(|it| it.range[0].midpoint(it.range[1]) as f32)
            .reduce(f32::min)
            .unwrap_or(0.0)
            .max(room);
        let velocity = match state {
            State::Pursue if toward.length() > near_enough => ahead,
            State::Investigate if toward.length() > near_enough => ahead * 0.4,
            State::Reposition => {
                (ahead.perp() - ahead * f32::from(toward.length() < near_enough)) * 0.4
            }
            _ => Vec2::ZERO,
        };
        self.position += velocity * definition.stats.move_speed as f32 * secs;
        let apart = self.dummy_at - self.position;
        if state != State::Defeated && apart.length() < room {
            self.dummy_at = self.position + apart.normalize_or(ahead) * room;
        }
    }
}
