//! The plainest bout: one monster and a dummy, at the monster rate, with all of it in fields.

use glam::{Mat4, Vec2};

use super::{Bout, Event, Happening, Rules, Steering, Weapon};
use crate::format::monster::State;
use crate::format::settings::Settings;
use crate::monster::animate::MonsterRig;

#[derive(Clone, Debug, PartialEq)]
pub struct Blow {
    pub micros: u64,
    /// The monster's attack and its action id; `None` for the dummy's blow.
    pub action: Option<(String, String)>,
    pub damage: f64,
}

/// What is written to its places and healths holds from the next step on.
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
    bout: Bout,
}

/// The dummy's blow lands at once, and does not hold it still.
fn rules(settings: &Settings) -> Rules {
    let mut weapon = Weapon::own(settings);
    weapon.startup_secs = 0.0;
    weapon.holds_still = false;
    Rules::new(settings, weapon, settings.player.steps_per_second)
}

impl Arena {
    pub fn new(rig: &MonsterRig, settings: &Settings) -> Self {
        let bout = Bout::new(std::slice::from_ref(rig), rules(settings));
        let fighter = &bout.now.fighters[0];
        Self {
            rig: rig.at_rest(),
            micros: 0,
            position: fighter.position,
            yaw_radians: 0.0,
            health: fighter.health,
            strain: 0.0,
            dummy_at: bout.now.player.position,
            dummy_health: bout.now.player.health,
            blows: Vec::new(),
            history: vec![(0, State::Idle)],
            kills: [None; 2],
            bout,
        }
    }

    pub fn state(&self) -> State {
        self.bout.now.fighters[0].state
    }

    /// From the monster's space to the arena's.
    pub fn frame(&self) -> Mat4 {
        let mut fighter = self.bout.now.fighters[0].clone();
        fighter.position = self.position;
        fighter.yaw_radians = self.yaw_radians;
        fighter.frame()
    }

    pub fn step(&mut self, settings: &Settings, steering: Steering) {
        self.bout.rules = rules(settings);
        self.write_fields();
        self.bout.step(steering);
        self.read_fields();

        for event in std::mem::take(&mut self.bout.log) {
            self.note(event);
        }
        for (kill, health) in self.kills.iter_mut().zip([self.health, self.dummy_health]) {
            if kill.is_none() && health <= 0.0 {
                *kill = Some(self.micros);
            }
        }
    }

    fn write_fields(&mut self) {
        let now = &mut self.bout.now;
        now.player.position = self.dummy_at;
        now.player.health = self.dummy_health;
        let fighter = &mut now.fighters[0];
        fighter.position = self.position;
        fighter.yaw_radians = self.yaw_radians;
        fighter.health = self.health;
        fighter.strain = self.strain;
    }

    fn read_fields(&mut self) {
        let now = &self.bout.now;
        self.micros = now.micros;
        self.dummy_at = now.player.position;
        self.dummy_health = now.player.health;
        let fighter = &now.fighters[0];
        self.position = fighter.position;
        self.yaw_radians = fighter.yaw_radians;
        self.health = fighter.health;
        self.strain = fighter.strain;
        self.bout.pose(0, &mut self.rig);
    }

    fn note(&mut self, event: Event) {
        let micros = event.micros;
        match event.happening {
            Happening::Entered(state) => self.history.push((micros, state)),
            Happening::Hit(throw) => {
                let attack = self.bout.attack_of(0, &throw);
                self.blows.push(Blow {
                    micros,
                    action: Some((attack.id.clone(), self.bout.action_id(0, &throw))),
                    damage: attack.damage,
                });
            }
            Happening::Struck { damage, .. } => self.blows.push(Blow {
                micros,
                action: None,
                damage,
            }),
            Happening::Missed(_) | Happening::Whiffed | Happening::Cued(_) => {}
        }
    }
}
