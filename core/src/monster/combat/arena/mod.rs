//! A monster's state machine, sparring with a dummy. All that changes is here, and none of it in the definition.

mod blows;
mod volleys;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec2Swizzles, Vec3Swizzles};

use super::Dummy;
use super::advance::until_stopped;
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, FacingLock, MoveSet, State, Step};
use crate::format::settings::Settings;
use crate::monster::animate::{Moment, MonsterRig, PoseContext, Sampler};

const DUMMY_START: Vec2 = Vec2::new(0.0, 7.0);
/// A monster investigates a dummy that is within this many times its sight.
const INVESTIGATE_SIGHTS: f64 = 3.0;
/// The share of its speed at which a monster investigates and repositions.
pub(crate) const SLOW_PACE: f32 = 0.4;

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

/// How often a moveset has been played, and when last.
#[derive(Clone, Default)]
struct Uses {
    count: u64,
    last_micros: u64,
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
    /// The monster's attacks that were over without having touched the dummy.
    pub misses: Vec<Blow>,
    /// Each state that it has been in, and from when.
    pub history: Vec<(u64, State)>,
    /// When the monster was defeated, and when the dummy was.
    pub kills: [Option<u64>; 2],
    playing: Option<Playing>,
    volleys: Vec<volleys::Volley>,
    /// By moveset.
    uses: HashMap<String, Uses>,
    /// When each attack's cooldown ends.
    ready_at: HashMap<String, u64>,
    /// The actions that have hit or released their projectiles, since each may hit only once.
    landed: HashSet<String>,
    dummy_ready_at: u64,
}

impl Arena {
    pub fn new(rig: &MonsterRig, settings: &Settings) -> Self {
        Self {
            rig: rig.at_rest(),
            micros: 0,
            position: Vec2::ZERO,
            yaw_radians: 0.0,
            health: rig.monster().definition.stats.max_health,
            strain: 0.0,
            dummy_at: DUMMY_START,
            dummy_health: settings.dummy.health.into(),
            blows: Vec::new(),
            misses: Vec::new(),
            history: vec![(0, State::Idle)],
            kills: [None; 2],
            playing: None,
            volleys: Vec::new(),
            uses: HashMap::new(),
            ready_at: HashMap::new(),
            landed: HashSet::new(),
            dummy_ready_at: 0,
        }
    }

    pub fn state(&self) -> State {
        let (_, state) = self.history[self.history.len() - 1];
        state
    }

    /// From the monster's space to the arena's.
    pub fn frame(&self) -> Mat4 {
        Mat4::from_translation(self.position.extend(0.0).xzy())
            * Mat4::from_rotation_y(self.yaw_radians)
    }

    fn enter(&mut self, state: State) {
        if self.state() != state {
            self.history.push((self.micros, state));
        }
    }

    fn secs_in_state(&self) -> f64 {
        let (since, _) = self.history[self.history.len() - 1];
        (self.micros - since) as f64 / 1e6
    }

    pub fn step(&mut self, settings: &Settings, steering: Steering) {
        let dummy = Dummy::of(settings);
        let before = self.micros;
        let secs = 1.0 / settings.player.steps_per_second;
        self.micros += micros(secs.into());
        if self.dummy_health > 0.0 {
            self.dummy_at += steering.direction.clamp_length_max(1.0) * settings.player.walk
                / settings.units_per_metre
                * secs;
        }

        if let Some(playing) = &self.playing
            && self.micros >= playing.since + micros(playing.sampler.length_secs())
        {
            self.playing = None;
        }
        if self.playing.is_none() && !self.is_helpless() {
            self.choose();
        }
        self.advance(dummy, before);
        self.land_contacts(dummy, before);
        self.fly_volleys(dummy, before);
        let (attack, is_interruptible) = self.pose();

        let are_both_alive = self.dummy_health > 0.0 && self.health > 0.0;
        if steering.strikes && self.micros >= self.dummy_ready_at && are_both_alive {
            self.take_blow(settings);
        }
        if let Some(state) = self.forced_state(is_interruptible)
            && state != self.state()
        {
            self.playing = None;
            self.strain = 0.0;
            self.enter(state);
            self.pose();
        }

        self.turn(attack.as_ref(), secs);
        self.walk(secs, dummy);
        for (kill, health) in self.kills.iter_mut().zip([self.health, self.dummy_health]) {
            if kill.is_none() && health <= 0.0 {
                *kill = Some(self.micros);
            }
        }
    }

    /// Whether it is defeated, or still staggering.
    fn is_helpless(&self) -> bool {
        match self.state() {
            State::Defeated => true,
            State::Stagger => {
                let hook = self.rig.animation_hook(State::Stagger, None);
                self.secs_in_state() < hook.map_or(1.0, |hook| hook.length_secs.into())
            }
            _ => false,
        }
    }

    /// The state that the damage it has taken puts it in, whatever it is doing.
    fn forced_state(&self, is_interruptible: bool) -> Option<State> {
        let posture = self.rig.monster().definition.stats.posture;
        if self.health <= 0.0 {
            Some(State::Defeated)
        } else if self.strain > 0.0 && self.strain >= posture && is_interruptible {
            Some(State::Stagger)
        } else {
            None
        }
    }

    /// Starts a moveset if one can be played, and else picks how to move.
    fn choose(&mut self) {
        let distance = f64::from(self.position.distance(self.dummy_at));
        if self.dummy_health > 0.0
            && let Some(sampler) = self.next_moveset(distance)
        {
            let uses = self.uses.entry(sampler.id().to_owned()).or_default();
            self.playing = Some(Playing {
                sampler: Arc::new(sampler),
                since: self.micros,
                cycle: uses.count,
            });
            uses.count += 1;
            uses.last_micros = self.micros;
        } else {
            self.enter(self.state_between_movesets(distance));
        }
    }

    /// Of the movesets that suit the distance and whose attacks are ready, the one that has waited longest.
    fn next_moveset(&self, distance: f64) -> Option<Sampler> {
        let definition = &self.rig.monster().definition;
        let is_ready = |step: &Step| match step {
            Step::Attack { attack_id, .. } => self
                .ready_at
                .get(attack_id)
                .is_none_or(|&at| at <= self.micros),
            Step::Intent { .. } => true,
        };
        definition
            .movesets
            .iter()
            .filter(|moveset| suits(moveset, distance) && moveset.steps.iter().all(is_ready))
            .filter_map(|moveset| Sampler::new(definition, &moveset.id).ok())
            .min_by_key(|sampler| self.uses.get(sampler.id()).map(|uses| uses.last_micros))
    }

    fn state_between_movesets(&self, distance: f64) -> State {
        let monster = self.rig.monster();
        let movesets = &monster.definition.movesets;
        let sight = monster.rig.sight().unwrap_or(f64::MAX);
        let is_in_range = movesets.iter().any(|moveset| suits(moveset, distance));
        let is_too_near = movesets.iter().all(|moveset| distance < moveset.range[0]);

        if self.dummy_health <= 0.0 {
            State::Idle
        } else if is_in_range || is_too_near {
            State::Reposition
        } else if distance <= sight {
            State::Pursue
        } else if distance <= INVESTIGATE_SIGHTS * sight {
            State::Investigate
        } else {
            State::Idle
        }
    }

    /// Returns the attack that is under way, and whether the monster can be interrupted.
    fn pose(&mut self) -> (Option<Attack>, bool) {
        if let Some(Playing { sampler, since, .. }) = self.playing.clone() {
            let secs = (self.micros - since) as f64 / 1e6;
            if let Ok(sample) = sampler.sample(secs)
                && let Ok((state, elapsed_secs, context)) = sampler.pose_at(secs)
            {
                self.enter(state);
                self.rig.set_state(state, elapsed_secs, &context);
                let definition = &self.rig.monster().definition;
                let attack = sample.attack_id.and_then(|id| definition.attack(id));
                return (attack.cloned(), sample.interruptible);
            }
        }

        let context = PoseContext {
            previous: self.moment_to_fade_from(),
            clock_secs: self.micros as f64 / 1e6,
            ..PoseContext::default()
        };
        self.rig
            .set_state(self.state(), self.secs_in_state(), &context);
        (None, true)
    }

    /// The end of the state before this one, unless that was a phase of an attack.
    fn moment_to_fade_from(&self) -> Option<Moment<'static>> {
        let [.., (start, state), (end, _)] = self.history[..] else {
            return None;
        };
        if state.attack_phase().is_some() {
            return None;
        }
        Some(Moment {
            state,
            elapsed_secs: (end - start) as f64 / 1e6,
            attack: None,
            normalized: None,
        })
    }

    /// Turns toward the dummy, unless its state or its attack holds it.
    fn turn(&mut self, attack: Option<&Attack>, secs: f32) {
        let toward = self.dummy_at - self.position;
        let state = self.state();
        let is_locked = attack.is_some_and(|attack| {
            attack.facing_lock == FacingLock::Startup
                || attack.facing_lock == FacingLock::Active && state != State::Windup
        });
        let is_passive = matches!(state, State::Idle | State::Stagger | State::Defeated);
        if is_locked || is_passive || toward == Vec2::ZERO {
            return;
        }

        let turn_rate = self.rig.monster().definition.stats.turn_rate;
        let max_turn = (turn_rate as f32).to_radians() * secs;
        let wanted_turn = Vec2::from_angle(self.yaw_radians).angle_to(toward.yx());
        self.yaw_radians += wanted_turn.clamp(-max_turn, max_turn);
    }

    /// Gains the ground that its attack has covered since `before`.
    fn advance(&mut self, dummy: Dummy, before: u64) {
        let Some(Playing { sampler, since, .. }) = &self.playing else {
            return;
        };
        let definition = &self.rig.monster().definition;
        let gained_by =
            |at: u64| sampler.advance_at(definition, at.saturating_sub(*since) as f64 / 1e6);
        let wanted = (gained_by(self.micros) - gained_by(before)) as f32;
        let room = definition.locomotion.radius as f32 + dummy.size.x / 2.0;
        let metres = until_stopped(wanted, self.dummy_nearby(), room);
        self.position += Vec2::from_angle(self.yaw_radians).yx() * metres;
    }

    /// Moves as its state asks, and pushes the dummy out of its way.
    fn walk(&mut self, secs: f32, dummy: Dummy) {
        let definition = &self.rig.monster().definition;
        let state = self.state();
        let distance = (self.dummy_at - self.position).length();
        let ahead = Vec2::from_angle(self.yaw_radians).yx();
        let room = definition.locomotion.radius as f32 + dummy.size.x / 2.0;

        // It closes in only as far as its attacks need.
        let mid_range = |attack: &Attack| attack.range[0].midpoint(attack.range[1]) as f32;
        let shortest_range = definition.attacks.iter().map(mid_range).reduce(f32::min);
        let near_enough = shortest_range.unwrap_or(0.0).max(room);

        let velocity = match state {
            State::Pursue if distance > near_enough => ahead,
            State::Investigate if distance > near_enough => ahead * SLOW_PACE,
            State::Reposition if distance < near_enough => (ahead.perp() - ahead) * SLOW_PACE,
            State::Reposition => ahead.perp() * SLOW_PACE,
            _ => Vec2::ZERO,
        };
        self.position += velocity * definition.stats.move_speed as f32 * secs;

        let apart = self.dummy_at - self.position;
        if state != State::Defeated && apart.length() < room {
            self.dummy_at = self.position + apart.normalize_or(ahead) * room;
        }
    }
}

fn suits(moveset: &MoveSet, distance: f64) -> bool {
    (moveset.range[0]..=moveset.range[1]).contains(&distance)
}
