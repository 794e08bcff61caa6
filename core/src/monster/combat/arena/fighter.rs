//! A monster's state machine. All that changes is here, and none of it in the definition.

use glam::{Mat4, Vec2, Vec2Swizzles, Vec3Swizzles};

use super::contender::{Contender, Routine};
use super::{Happening, Throw, Turn, secs};
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, FacingLock, MoveSet, State};
use crate::monster::animate::{Moment, MonsterRig, Phase, PoseContext};
use crate::monster::combat::advance::until_stopped;

/// A monster investigates a player who is within this many times its sight.
const INVESTIGATE_SIGHTS: f64 = 3.0;
/// The share of its speed at which a monster investigates and repositions.
pub(crate) const SLOW_PACE: f32 = 0.4;

#[derive(Clone, Debug)]
pub struct Fighter {
    pub position: Vec2,
    /// About Y; 0 faces +Z.
    pub yaw_radians: f32,
    pub health: f64,
    /// The posture damage that it has taken since it last staggered.
    pub strain: f64,
    pub state: State,
    pub state_since: u64,
    /// The state before, and how long that lasted.
    previous: Option<(State, u64)>,
    pub(super) playing: Option<Playing>,
    /// Its attacks that may still hit.
    pub(super) throws: Vec<Throw>,
    /// By moveset.
    uses: Vec<Uses>,
    /// When each attack's cooldown ends.
    pub(super) ready_at: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Playing {
    pub moveset: usize,
    pub since: u64,
    /// How often this moveset has been played before.
    pub cycle: u64,
    /// How many of its phases have begun.
    pub begun: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    count: u64,
    last_micros: Option<u64>,
}

impl Fighter {
    pub(super) fn new(contender: &Contender, position: Vec2, yaw_radians: f32) -> Self {
        let definition = contender.definition();
        Self {
            position,
            yaw_radians,
            health: definition.stats.max_health,
            strain: 0.0,
            state: State::Idle,
            state_since: 0,
            previous: None,
            playing: None,
            throws: Vec::new(),
            uses: vec![Uses::default(); definition.movesets.len()],
            ready_at: vec![0; definition.attacks.len()],
        }
    }

    /// From the monster's space to the arena's.
    pub fn frame(&self) -> Mat4 {
        Mat4::from_translation(self.position.extend(0.0).xzy())
            * Mat4::from_rotation_y(self.yaw_radians)
    }

    /// The index of the moveset that it is playing, and when that began.
    pub fn moveset(&self) -> Option<(usize, u64)> {
        self.playing.map(|it| (it.moveset, it.since))
    }

    fn ahead(&self) -> Vec2 {
        Vec2::from_angle(self.yaw_radians).yx()
    }

    pub(super) fn routine<'a>(&self, contender: &'a Contender) -> Option<(Playing, &'a Routine)> {
        let playing = self.playing?;
        Some((playing, contender.routines[playing.moveset].as_ref()?))
    }

    /// The phase that it is in, with that phase's attack.
    fn phase<'a>(&self, contender: &'a Contender) -> Option<(&'a Phase, Option<&'a Attack>)> {
        let (playing, routine) = self.routine(contender)?;
        let phase = &routine.sampler.phases()[playing.begun.checked_sub(1)?];
        let attack = phase.step.and_then(|step| routine.attacks[step]);
        Some((phase, attack.map(|it| &contender.definition().attacks[it])))
    }

    fn is_ready_at(&self, routine: &Routine) -> u64 {
        let cooldowns = routine
            .attacks
            .iter()
            .flatten()
            .map(|&it| self.ready_at[it]);
        cooldowns.max().unwrap_or(0)
    }

    /// The earliest time at which it can begin another wind-up, against a player who stands at `place` for `secs`.
    pub(super) fn next_wind_up(&self, contender: &Contender, place: Vec2, secs: f64) -> u64 {
        let mut free_at = 0;
        if self.state == State::Defeated {
            return u64::MAX;
        } else if self.state == State::Stagger {
            free_at = self.state_since + contender.stagger_micros;
        } else if let Some((playing, routine)) = self.routine(contender) {
            let mut to_come = routine.sampler.phases()[playing.begun..].iter();
            if let Some(wind_up) = to_come.find(|it| it.state == State::Windup) {
                return playing.since + wind_up.start_micros;
            }
            free_at = playing.since + micros(routine.sampler.length_secs());
        }

        let definition = contender.definition();
        let distance = f64::from(self.position.distance(place));
        let slack = definition.stats.move_speed * secs;
        let movesets = definition.movesets.iter().zip(&contender.routines);
        let in_range = movesets
            .filter(|(it, _)| (it.range[0] - slack..=it.range[1] + slack).contains(&distance));
        let openings = in_range.filter_map(|(_, routine)| {
            let routine = routine.as_ref()?;
            let mut phases = routine.sampler.phases().iter();
            let wind_up = phases.find(|it| it.state == State::Windup)?;
            Some(free_at.max(self.is_ready_at(routine)) + wind_up.start_micros)
        });
        openings.min().unwrap_or(u64::MAX)
    }

    pub(super) fn pose(&self, contender: &Contender, now: u64, rig: &mut MonsterRig) {
        if let Some((playing, routine)) = self.routine(contender)
            && let Ok((state, elapsed_secs, context)) =
                routine.sampler.pose_at(secs(now - playing.since))
        {
            return rig.set_state(state, elapsed_secs, &context);
        }

        // A phase of an attack cannot be posed without its attack, so nothing fades from one.
        let previous = self
            .previous
            .filter(|(state, _)| state.attack_phase().is_none());
        let context = PoseContext {
            previous: previous.map(|(state, length)| Moment {
                state,
                elapsed_secs: secs(length),
                attack: None,
                normalized: None,
            }),
            clock_secs: secs(now),
            ..PoseContext::default()
        };
        rig.set_state(self.state, secs(now - self.state_since), &context);
    }
}

impl Turn<'_> {
    /// Before the player's strikes land: it chooses, advances and hits.
    pub(super) fn act(&mut self) {
        if let Some((playing, routine)) = self.fighter.routine(self.contender)
            && self.now >= playing.since + micros(routine.sampler.length_secs())
        {
            self.begin_phases();
            self.fighter.playing = None;
        }
        if self.fighter.playing.is_none() && !self.is_helpless() {
            self.choose();
        }
        self.begin_phases();
        if let Some((phase, _)) = self.fighter.phase(self.contender) {
            self.enter(phase.state);
        }
        self.advance();
        self.land_throws();
    }

    /// After them: it staggers or falls, turns and walks.
    pub(super) fn react(&mut self) {
        if let Some(state) = self.forced_state()
            && state != self.fighter.state
        {
            self.fighter.playing = None;
            self.fighter.strain = 0.0;
            self.fighter.throws.retain(Throw::has_left);
            self.enter(state);
        }
        let step_secs = secs(self.now - self.before) as f32;
        self.turn(step_secs);
        self.walk(step_secs);
    }

    fn enter(&mut self, state: State) {
        let fighter = &mut *self.fighter;
        if fighter.state != state {
            fighter.previous = Some((fighter.state, self.now - fighter.state_since));
            fighter.state = state;
            fighter.state_since = self.now;
            self.note(Happening::Entered(state));
        }
    }

    fn is_helpless(&self) -> bool {
        match self.fighter.state {
            State::Defeated => true,
            State::Stagger => self.now < self.fighter.state_since + self.contender.stagger_micros,
            _ => false,
        }
    }

    /// The state that the damage it has taken puts it in, whatever it is doing.
    fn forced_state(&self) -> Option<State> {
        let Fighter { health, strain, .. } = *self.fighter;
        let phase = self.fighter.phase(self.contender);
        let is_interruptible = phase.is_none_or(|(phase, _)| phase.interruptible);
        let is_off_balance = strain > 0.0 && strain >= self.contender.definition().stats.posture;
        if health <= 0.0 {
            Some(State::Defeated)
        } else {
            (is_off_balance && is_interruptible).then_some(State::Stagger)
        }
    }

    /// Starts a moveset if one can be played, and else picks how to move.
    fn choose(&mut self) {
        let distance = f64::from(self.fighter.position.distance(self.player.position));
        if self.player.health > 0.0
            && let Some(moveset) = self.next_moveset(distance)
        {
            let uses = &mut self.fighter.uses[moveset];
            self.fighter.playing = Some(Playing {
                moveset,
                since: self.now,
                cycle: uses.count,
                begun: 0,
            });
            uses.count += 1;
            uses.last_micros = Some(self.now);
        } else {
            self.enter(self.state_between_movesets(distance));
        }
    }

    /// Of the movesets that suit the distance and whose attacks are ready, the one that has waited longest.
    fn next_moveset(&self, distance: f64) -> Option<usize> {
        let movesets = &self.contender.definition().movesets;
        let is_ready = |index: usize| {
            let routine = self.contender.routines[index].as_ref();
            routine.is_some_and(|it| self.fighter.is_ready_at(it) <= self.now)
        };
        (0..movesets.len())
            .filter(|&index| suits(&movesets[index], distance) && is_ready(index))
            .min_by_key(|&index| self.fighter.uses[index].last_micros)
    }

    fn state_between_movesets(&self, distance: f64) -> State {
        let movesets = &self.contender.definition().movesets;
        let is_in_range = movesets.iter().any(|moveset| suits(moveset, distance));
        let is_too_near = movesets.iter().all(|moveset| distance < moveset.range[0]);

        if self.player.health <= 0.0 {
            State::Idle
        } else if is_in_range || is_too_near {
            State::Reposition
        } else if distance <= self.contender.sight {
            State::Pursue
        } else if distance <= INVESTIGATE_SIGHTS * self.contender.sight {
            State::Investigate
        } else {
            State::Idle
        }
    }

    /// Turns toward the player, unless its state or its attack holds it.
    fn turn(&mut self, step_secs: f32) {
        let toward = self.player.position - self.fighter.position;
        let state = self.fighter.state;
        let attack = self
            .fighter
            .phase(self.contender)
            .and_then(|(_, attack)| attack);
        let is_locked = attack.is_some_and(|attack| match attack.facing_lock {
            FacingLock::Startup => true,
            FacingLock::Active => state != State::Windup,
            FacingLock::None => false,
        });
        let is_passive = matches!(state, State::Idle | State::Stagger | State::Defeated);
        if is_locked || is_passive || toward == Vec2::ZERO {
            return;
        }

        let turn_rate = self.contender.definition().stats.turn_rate.max(0.0);
        let max_turn = (turn_rate as f32).to_radians() * step_secs;
        let wanted_turn = Vec2::from_angle(self.fighter.yaw_radians).angle_to(toward.yx());
        self.fighter.yaw_radians += wanted_turn.clamp(-max_turn, max_turn);
    }

    /// The player's centre gets no nearer to its root.
    fn room(&self) -> f32 {
        self.contender.radius() + self.rules.dummy.size.x / 2.0
    }

    /// Gains the ground that its attack has covered in this step.
    fn advance(&mut self) {
        let Some((playing, routine)) = self.fighter.routine(self.contender) else {
            return;
        };
        let definition = self.contender.definition();
        if definition.attacks.iter().all(|it| it.advance == [0.0; 3]) {
            return;
        }
        let gained_by = |at: u64| {
            routine
                .sampler
                .advance_at(definition, secs(at.saturating_sub(playing.since)))
        };
        let wanted = (gained_by(self.now) - gained_by(self.before)) as f32;
        let toward = self.player.position - self.fighter.position;
        let in_own_space = Vec2::from_angle(self.fighter.yaw_radians).rotate(toward);
        self.fighter.position +=
            self.fighter.ahead() * until_stopped(wanted, in_own_space, self.room());
    }

    /// Moves as its state asks, and pushes the player out of its way.
    fn walk(&mut self, step_secs: f32) {
        let state = self.fighter.state;
        let distance = self.player.position.distance(self.fighter.position);
        let ahead = self.fighter.ahead();
        let room = self.room();
        let near_enough = self.contender.near_enough().max(room);

        let velocity = match state {
            State::Pursue if distance > near_enough => ahead,
            State::Investigate if distance > near_enough => ahead * SLOW_PACE,
            State::Reposition if distance < near_enough => (ahead.perp() - ahead) * SLOW_PACE,
            State::Reposition => ahead.perp() * SLOW_PACE,
            _ => Vec2::ZERO,
        };
        let speed = self.contender.definition().stats.move_speed as f32;
        self.fighter.position += velocity * speed * step_secs;

        let apart = self.player.position - self.fighter.position;
        if state != State::Defeated && apart.length() < room {
            self.player.position = self.fighter.position + apart.normalize_or(ahead) * room;
        }
    }
}

fn suits(moveset: &MoveSet, distance: f64) -> bool {
    (moveset.range[0]..=moveset.range[1]).contains(&distance)
}
