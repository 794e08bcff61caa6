//! Where a gate stands: its barrier, a trigger before each face, and a landing beyond each trigger.

use glam::{Vec2, Vec3};

use super::grounds::{SAME_FLOOR, require_near};
use super::{Area, Grounds};
use crate::base::Refusal;
use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::play::walk::Body;
use crate::refuse;

const THICKNESS: f32 = 0.5;
/// The game tests the eye, which stays half a body from the barrier. This leaves it a band of over 1.
const TRIGGER_DEPTH: f32 = 2.0;
/// From the barrier's face. A player who landed in the other trigger would be sent straight back.
const LANDING_DISTANCES: [f32; 3] = [3.0, 2.5, 4.0];
/// A click fits a gate to a passage up to this wide.
const MAX_SPAN: f32 = 24.0;
/// The end of a drag goes to a wall that is this near.
const WALL_REACH: f32 = 1.5;
const MAX_WALL_THICKNESS: f32 = 6.0;
/// A barrier goes up to a ceiling that is at most this high.
const MAX_HEIGHT: f32 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Gateway {
    pub barrier: Bounds,
    /// False where a wall that is there already bars the way.
    pub is_new: bool,
    /// The side that the player comes from.
    pub near: Side,
    pub far: Side,
    /// Whether a player can walk to both sides. Known only after [`Grounds::facing_the_player`].
    pub has_way_round: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub area: Area,
    /// Of a player who has come across to this side.
    pub eye: Vec3,
}

impl Gateway {
    pub fn swap_sides(&mut self) {
        std::mem::swap(&mut self.near, &mut self.far);
    }
}

impl Grounds {
    /// The faces of the nearest solids before and after `point` along an axis, within `reach`.
    fn faces_around(&self, point: Vec3, axis: usize, reach: f32) -> [Option<f32>; 2] {
        let arm = Vec3::AXES[axis] * reach;
        let line = Bounds::between(point - arm, point + arm);
        let crossed = || self.level.solids.touching(line);
        let before = crossed()
            .map(|it| it.max[axis])
            .filter(|&it| it <= point[axis]);
        let after = crossed()
            .map(|it| it.min[axis])
            .filter(|&it| it >= point[axis]);
        [before.reduce(f32::max), after.reduce(f32::min)]
    }

    fn eye_over(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Z * self.level.player.eye
    }

    fn is_in_a_solid(&self, point: Vec3) -> bool {
        let mut solids = self.level.solids.touching(Bounds::between(point, point));
        solids.next().is_some()
    }

    /// A new barrier from wall to wall of the doorway or the passage that holds this point of the floor.
    pub fn gate_at(&self, point: Vec3) -> Result<Gateway, Refusal> {
        require_near(point)?;
        let span_along = |axis| match self.faces_around(self.eye_over(point), axis, MAX_SPAN) {
            [Some(from), Some(to)] if to - from <= MAX_SPAN => Some((axis, from, to)),
            _ => None,
        };
        let spans = [0, 1].into_iter().filter_map(span_along);
        let Some((axis, from, to)) = spans.min_by(|a, b| (a.2 - a.1).total_cmp(&(b.2 - b.1)))
        else {
            refuse!("there are no walls here to fit a gate between; drag it across instead")
        };
        self.new_gate(point, axis, [from, to])
    }

    /// A new barrier along a drag on the floor, square to the axes. An end that is near a wall goes to it.
    pub fn gate_across(&self, from: Vec3, to: Vec2) -> Result<Gateway, Refusal> {
        require_near(from)?;
        require_near(to.extend(0.0))?;
        let axis = (to - from.truncate()).abs().max_position();
        let mut ends = [from[axis].min(to[axis]), from[axis].max(to[axis])];
        let mut middle = from;
        middle[axis] = ends[0].midpoint(ends[1]);

        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let mut probe = self.eye_over(from);
            probe[axis] = ends[side] + inward * WALL_REACH.min((ends[1] - ends[0]) / 2.0);
            if let Some(face) = self.faces_around(probe, axis, 2.0 * WALL_REACH)[side] {
                ends[side] = face;
            }
        }
        self.new_gate(middle, axis, ends)
    }

    /// The barrier runs along `axis` between `ends`, through the point `on_floor`.
    fn new_gate(&self, on_floor: Vec3, axis: usize, ends: [f32; 2]) -> Result<Gateway, Refusal> {
        if ends[1] - ends[0] <= self.level.player.width {
            refuse!("that is too narrow for the player");
        }

        // It leaves no gap under it where the ground falls, nor over it where the ceiling rises.
        let mut bottom = on_floor.z;
        let mut ceilings = Vec::new();
        for share in [0.1, 0.5, 0.9] {
            let mut point = on_floor;
            point[axis] = ends[0] + (ends[1] - ends[0]) * share;
            let ground = self.ground_at(point.truncate(), point.z);
            bottom = bottom.min(
                ground
                    .filter(|&it| it >= point.z - SAME_FLOOR)
                    .unwrap_or(bottom),
            );
            ceilings.push(self.faces_around(self.eye_over(point), 2, MAX_HEIGHT)[1]);
        }
        let under_the_sky = on_floor.z + self.measures.room_height;
        let tops = ceilings.into_iter().map(|it| it.unwrap_or(under_the_sky));

        let mut barrier = Bounds::centred(on_floor, Vec3::splat(THICKNESS));
        barrier.min[axis] = ends[0];
        barrier.max[axis] = ends[1];
        barrier.min.z = bottom;
        barrier.max.z = tops.fold(on_floor.z, f32::max);
        self.gateway(barrier, 1 - axis, on_floor.z, true)
    }

    /// A way through the wall whose face has `point` on it, at the height of the floor before it. Under a
    /// lintel it is a new barrier in that doorway.
    pub fn gate_through(&self, point: Vec3, normal: Vec3) -> Result<Gateway, Refusal> {
        const PROBE_STEP: f32 = 0.25;
        require_near(point)?;
        let across = normal.truncate().abs().max_position();
        let inward = -Vec3::AXES[across] * normal[across].signum();
        let behind = |depth: f32| point + inward * depth;
        if !self.is_in_a_solid(self.eye_over(behind(THICKNESS / 2.0).lerp(point, 0.8))) {
            return self.gate_at(behind(THICKNESS));
        }

        let mut thickness = PROBE_STEP;
        while self.is_in_a_solid(self.eye_over(behind(thickness + 0.01))) {
            thickness += PROBE_STEP;
            if thickness > MAX_WALL_THICKNESS {
                refuse!("that wall is over {MAX_WALL_THICKNESS} thick");
            }
        }

        let half_width = Vec3::AXES[1 - across] * self.measures.door_width / 2.0;
        let top = behind(thickness) + Vec3::Z * self.measures.door_height;
        let barrier = Bounds::between(point - half_width, top + half_width);
        let mut gateway = self.gateway(barrier, across, point.z, false)?;
        if normal[across] > 0.0 {
            gateway.swap_sides();
        }
        Ok(gateway)
    }

    /// The player crosses along the axis `across`, from its lower end.
    fn gateway(
        &self,
        barrier: Bounds,
        across: usize,
        floor: f32,
        is_new: bool,
    ) -> Result<Gateway, Refusal> {
        let barrier = barrier.map(|corner| corner.map(|it| snap(it, 0.01)));
        Ok(Gateway {
            barrier,
            is_new,
            near: self.side(barrier, across, -1.0, floor)?,
            far: self.side(barrier, across, 1.0, floor)?,
            has_way_round: false,
        })
    }

    fn side(&self, barrier: Bounds, across: usize, sign: f32, floor: f32) -> Result<Side, Refusal> {
        let outward = Vec3::AXES[across] * sign;
        let half_width = Vec3::AXES[1 - across] * barrier.size() / 2.0;
        let face = (barrier.centre() + outward * barrier.size() / 2.0).with_z(floor);

        let shifts = [Vec3::ZERO, half_width / 2.0, -half_width / 2.0];
        let mut places = shifts
            .into_iter()
            .flat_map(|shift| LANDING_DISTANCES.map(|far| (face + shift, outward * far)));
        let Some(feet) = places.find_map(|(on_face, way)| self.landing(on_face, way)) else {
            refuse!(
                "a gate needs a clear floor of about 4 on both sides, for the player to land on"
            )
        };

        let outer_corner = face + half_width + outward * TRIGGER_DEPTH;
        Ok(Side {
            area: self.area(face - half_width, outer_corner.truncate())?,
            eye: self.eye_over(feet).map(|it| snap(it, 0.01)),
        })
    }

    /// The feet of a player who stands `way` from the barrier's face, with no other wall between.
    fn landing(&self, on_face: Vec3, way: Vec3) -> Option<Vec3> {
        let at = (on_face + way).truncate();
        let ground = self.ground_at(at, on_face.z + SAME_FLOOR)?;
        let feet = at.extend(ground);

        let just_outside = self.eye_over(on_face + way * 0.05);
        let is_clear = ground >= on_face.z - SAME_FLOOR
            && !self.level.holds(&Body::at(feet))
            && !self.level.blocks_sight(just_outside, self.eye_over(feet));
        is_clear.then_some(feet)
    }
}
