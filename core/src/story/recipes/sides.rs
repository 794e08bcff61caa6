//! Which side of a gate the player comes from.

use std::collections::{HashSet, VecDeque};

use glam::{IVec3, Vec2, Vec3};

use super::{Gateway, Grounds};
use crate::base::space::Bounds;
use crate::play::walk::Body;

/// This is a first guess for a dialog, so it gives up early. The proof's search is the thorough one.
const MAX_PLACES: usize = 40_000;
const STRIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

impl Grounds {
    /// The gateway with its near side toward the player: the one that a walk from the start reaches first, or
    /// else the one that is nearer to the start.
    pub fn facing_the_player(&self, mut gateway: Gateway) -> Gateway {
        let eyes = [gateway.near.eye, gateway.far.eye];
        let reached = self.walk_to(eyes, gateway.barrier);
        let is_reversed = match reached.first() {
            Some(&first) => first == 1,
            None => eyes[1].distance(self.start) < eyes[0].distance(self.start),
        };
        if is_reversed {
            gateway.swap_sides();
        }
        gateway.has_way_round = reached.len() == eyes.len();
        gateway
    }

    /// The indexes of the eyes that a player who never jumps gets to, nearest first.
    fn walk_to(&self, eyes: [Vec3; 2], barrier: Bounds) -> Vec<usize> {
        let cell = |feet: Vec3| -> IVec3 { (feet - self.start).round().as_ivec3() };
        let mut seen = HashSet::from([cell(self.start)]);
        let mut waiting = VecDeque::from([self.start]);
        let mut reached = Vec::new();

        while let Some(feet) = waiting.pop_front()
            && reached.len() < eyes.len()
            && seen.len() < MAX_PLACES
        {
            let own_eye = feet + Vec3::Z * self.level.player.eye;
            for (index, eye) in eyes.iter().enumerate() {
                if eye.distance(own_eye) < 1.5 && !reached.contains(&index) {
                    reached.push(index);
                }
            }

            for stride in STRIDES {
                let ahead = feet + stride.extend(0.0);
                if !seen.contains(&cell(ahead))
                    && let Some(next) = self.stride_to(ahead, barrier)
                    && seen.insert(cell(next))
                {
                    waiting.push_back(next);
                }
            }
        }
        reached
    }

    /// Where feet that have moved level to `ahead` come to rest, unless something is in the way.
    fn stride_to(&self, ahead: Vec3, barrier: Bounds) -> Option<Vec3> {
        let player = self.level.player;
        let ground = self.ground_at(ahead.truncate(), ahead.z + player.step)?;
        let body = Body::at(ahead.with_z(ahead.z.max(ground)));
        let is_blocked = self.level.holds(&body) || barrier.touches(body.bounds(player));
        (!is_blocked).then_some(ahead.with_z(ground))
    }
}
