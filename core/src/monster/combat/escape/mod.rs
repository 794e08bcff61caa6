//! Can it be escaped? For each place, the latest moment at which a player can start to get away untouched.
//!
//! The monster begins at the origin, facing +Z. Every way out is played against it as it turns and advances.

mod agility;
mod map;

use std::f32::consts::TAU;

use glam::{Vec2, Vec2Swizzles};

use super::advance::until_stopped;
use super::{Dummy, Swing, Touch};
use crate::format::monster::{Attack, FacingLock, Monster};
pub use agility::{Agility, Evasion, WayOut};
pub use map::EscapeMap;

const DIRECTIONS: u8 = 16;
/// The monster's turn and the player's way are followed in steps of this length, or a 200th of a longer attack.
const STEP_SECS: f32 = 1.0 / 60.0;
const MAX_STEPS: f32 = 200.0;
/// Starts are tried this far apart, going back from the hit, and the gap before the first that works is halved.
const SCAN_SECS: f32 = 0.04;
const MAX_SCANS: f32 = 50.0;
const HALVINGS: u8 = 5;
/// The places within an attack's range that are tried: so many steps outward, in the middle and at each edge of its arc.
const RANGE_STEPS: u8 = 8;

/// What there is to say of a place where a standing player is hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Escape {
    pub place: Vec2,
    /// The latest that works, if any does.
    pub way_out: Option<WayOut>,
}

impl Escape {
    /// 0 if there is no escape.
    pub fn margin_secs(&self) -> f32 {
        self.way_out.map_or(0.0, |it| it.start_secs)
    }
}

/// One attack, as a player must face it.
#[derive(Clone, Debug)]
pub struct Threat {
    attack: Attack,
    /// In order of time.
    touches: Vec<Touch>,
    turn_radians_a_second: f32,
    /// The player's centre gets no nearer to the monster's root.
    room: f32,
    dummy: Dummy,
    agility: Agility,
}

/// Where the monster stands, and how it faces.
#[derive(Clone, Copy, Default)]
struct Stance {
    root: Vec2,
    yaw_radians: f32,
}

impl Stance {
    fn ahead(self) -> Vec2 {
        Vec2::from_angle(self.yaw_radians).yx()
    }

    fn in_own_space(self, place: Vec2) -> Vec2 {
        Vec2::from_angle(self.yaw_radians).rotate(place - self.root)
    }
}

impl Threat {
    pub fn new(
        monster: &Monster,
        attack: &Attack,
        swing: &Swing,
        dummy: Dummy,
        agility: Agility,
    ) -> Self {
        let definition = &monster.definition;
        let mut touches = swing.touches.clone();
        touches.sort_by_key(|touch| touch.micros);
        Self {
            attack: attack.clone(),
            touches,
            turn_radians_a_second: (definition.stats.turn_rate.max(0.0) as f32).to_radians(),
            room: definition.locomotion.radius as f32 + dummy.size.x / 2.0,
            dummy,
            agility,
        }
    }

    /// When a player who stands at `place` until they take `way_out` is first touched.
    pub fn hit_secs(&self, place: Vec2, way_out: Option<WayOut>) -> Option<f32> {
        let last = self.touches.last()?;
        let step_secs = STEP_SECS.max(last.micros as f32 / 1e6 / MAX_STEPS);
        let mut secs = 0.0;
        let mut stance = Stance::default();
        let mut at_release = None;
        let mut player = place;

        for touch in &self.touches {
            let touch_secs = touch.micros as f32 / 1e6;
            while secs < touch_secs {
                let next_secs = (secs + step_secs).min(touch_secs);
                self.step(&mut stance, &mut player, way_out, [secs, next_secs]);
                secs = next_secs;
            }

            // A projectile no longer turns or travels with the monster.
            let source = match self.attack.projectile {
                Some(_) => *at_release.get_or_insert(stance),
                None => stance,
            };
            let mut height = 0.0;
            if let Some(WayOut {
                evasion,
                start_secs,
                ..
            }) = way_out
            {
                if evasion.is_invulnerable(&self.agility, secs - start_secs) {
                    continue;
                }
                height = evasion.height(&self.agility, secs - start_secs);
            }
            if touch.hits_player(self.dummy, source.in_own_space(player), height) {
                return Some(secs);
            }
        }
        None
    }

    fn step(
        &self,
        stance: &mut Stance,
        player: &mut Vec2,
        way_out: Option<WayOut>,
        [from, to]: [f32; 2],
    ) {
        if let Some(way) = way_out {
            let [before, after] =
                [from, to].map(|secs| way.evasion.distance(&self.agility, secs - way.start_secs));
            *player += way.direction * (after - before);
            let apart = *player - stance.root;
            if apart.length() < self.room {
                *player = stance.root + apart.normalize_or(stance.ahead()) * self.room;
            }
        }

        let turns_until = match self.attack.facing_lock {
            FacingLock::Startup => 0.0,
            FacingLock::Active => self.attack.startup as f32,
            FacingLock::None => f32::MAX,
        };
        let max_turn = self.turn_radians_a_second * (to.min(turns_until) - from).max(0.0);
        let toward = stance.in_own_space(*player);
        stance.yaw_radians += toward.x.atan2(toward.y).clamp(-max_turn, max_turn);

        let advance = self.attack.advance_at(to.into()) - self.attack.advance_at(from.into());
        stance.root +=
            stance.ahead() * until_stopped(advance as f32, stance.in_own_space(*player), self.room);
    }

    /// A way out that begins at this time and works. Those straight away from the monster are tried first.
    fn way_out_at(&self, place: Vec2, start_secs: f32) -> Option<WayOut> {
        self.way_out_among(Evasion::ALL, place, start_secs)
    }

    fn way_out_among(
        &self,
        evasions: [Evasion; 3],
        place: Vec2,
        start_secs: f32,
    ) -> Option<WayOut> {
        let away = place.normalize_or(Vec2::Y);
        let turned = |step: u8| {
            let turns = f32::from(step.div_ceil(2)) / f32::from(DIRECTIONS);
            let side = if step.is_multiple_of(2) { 1.0 } else { -1.0 };
            Vec2::from_angle(side * turns * TAU).rotate(away)
        };
        let ways = evasions.into_iter().flat_map(|evasion| {
            let on_the_spot = (evasion == Evasion::Jump).then_some(Vec2::ZERO);
            let directions = on_the_spot.into_iter().chain((0..DIRECTIONS).map(turned));
            directions.map(move |direction| WayOut {
                evasion,
                direction,
                start_secs,
            })
        });
        ways.into_iter()
            .find(|&way| self.hit_secs(place, Some(way)).is_none())
    }

    /// `None` where a standing player is not hit.
    pub fn escape_from(&self, place: Vec2) -> Option<Escape> {
        let hit_secs = self.hit_secs(place, None)?;
        let scan_secs = SCAN_SECS.max(hit_secs / MAX_SCANS);
        let mut too_late = hit_secs;
        let mut way_out = self.way_out_at(place, hit_secs);
        while way_out.is_none() && too_late > 0.0 {
            let start_secs = (too_late - scan_secs).max(0.0);
            way_out = self.way_out_at(place, start_secs);
            if way_out.is_none() {
                too_late = start_secs;
            }
        }

        for _ in 0..HALVINGS {
            let Some(found) = way_out.filter(|it| it.start_secs < too_late) else {
                break;
            };
            let middle = found.start_secs.midpoint(too_late);
            match self.way_out_at(place, middle) {
                Some(later) => way_out = Some(later),
                None => too_late = middle,
            }
        }
        Some(Escape { place, way_out })
    }

    fn places_in_range(&self) -> impl Iterator<Item = Vec2> {
        let [near, far] = self
            .attack
            .range
            .map(|metres| (metres as f32).max(self.room));
        let half_arc = (self.attack.arc_degrees.min(360.0) as f32 / 2.0).to_radians();
        (0..=RANGE_STEPS).flat_map(move |step| {
            let distance = near + (far - near) * f32::from(step) / f32::from(RANGE_STEPS);
            [0.0, half_arc, -half_arc].map(|bearing| Vec2::from_angle(bearing).yx() * distance)
        })
    }

    /// The place within the attack's range that has the least margin. `None` if it hits nowhere there.
    pub fn tightest(&self) -> Option<Escape> {
        let escapes = self
            .places_in_range()
            .filter_map(|place| self.escape_from(place));
        escapes.min_by(|a, b| a.margin_secs().total_cmp(&b.margin_secs()))
    }

    /// As [`Self::tightest`], if its margin is under the reaction time. It is quick for a fair attack.
    pub(crate) fn unfairest(&self, reaction_secs: f32) -> Option<Escape> {
        if self.is_surely_fair(reaction_secs) {
            return None;
        }
        self.tightest()
            .filter(|it| it.margin_secs() < reaction_secs)
    }

    /// Whether every place in range has a way out that begins just at the reaction time.
    pub(crate) fn is_surely_fair(&self, reaction_secs: f32) -> bool {
        const LIKELIEST_FIRST: [Evasion; 3] = [Evasion::Dodge, Evasion::Run, Evasion::Jump];
        let is_doubtful = |place: Vec2| {
            let hit_secs = self.hit_secs(place, None);
            hit_secs.is_some_and(|secs| {
                secs < reaction_secs
                    || self
                        .way_out_among(LIKELIEST_FIRST, place, reaction_secs)
                        .is_none()
            })
        };
        !self.places_in_range().any(is_doubtful)
    }
}
