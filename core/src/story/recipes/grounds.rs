//! From points on a world's floors to trigger boxes and spots that work in the game.

use glam::{Vec2, Vec3, vec2};

use crate::base::number::{snap, tidy};
use crate::base::space::Bounds;
use crate::base::{FileId, Refusal};
use crate::play::walk::Level;
use crate::project::Files;
use crate::refuse;
use crate::world::building::Measures;
use crate::world::grouping::sound_world;

const MAX_REACH: f32 = 100_000.0;
/// A sprinting player could pass through a narrower box between two frames.
const MIN_SIDE: f32 = 1.0;
/// The game's solid cube has side 1. This far down, its top is clear of the floor's and does not flicker.
const CUBE_DEPTH: f32 = 0.6;
/// Ground that is within this of a floor's height, such as a slope or a step, counts as the same floor.
pub(super) const SAME_FLOOR: f32 = 3.0;
/// Of an NPC, which is also more than a pickup needs.
const SPAWN_SIZE: Vec3 = Vec3::new(1.0, 1.0, 1.8);

/// A trigger's box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub bounds: Bounds,
    /// The corner that is written first, on which the game puts a solid cube.
    first_corner: Vec3,
    /// Whether no corner could bury that cube.
    pub shows_cube: bool,
}

impl Area {
    /// In the order in which they are written.
    pub(super) fn corners(&self) -> [Vec3; 2] {
        let Bounds { min, max } = self.bounds;
        let opposite = Vec3::select(self.first_corner.cmpeq(min), max, min);
        [self.first_corner, opposite]
    }
}

/// A world as its player meets it.
pub struct Grounds {
    pub(super) level: Level,
    pub(super) measures: Measures,
    /// The feet of a player at the start.
    pub(super) start: Vec3,
}

/// A place for the cube.
struct Burial {
    centre: Vec3,
    /// It pokes out of the ceiling of a room under the floor.
    shows_below: bool,
}

pub(super) fn require_near(point: Vec3) -> Result<(), Refusal> {
    if !point.abs().cmplt(Vec3::splat(MAX_REACH)).all() {
        refuse!("that is too far from the origin");
    }
    Ok(())
}

/// The middle of a rectangle, its corners and the middles of its sides.
fn samples(min: Vec2, max: Vec2) -> impl Iterator<Item = Vec2> {
    let shares = [0.0, 0.5, 1.0];
    shares
        .into_iter()
        .flat_map(move |x| shares.map(|y| min + (max - min) * vec2(x, y)))
}

impl Grounds {
    pub fn of(files: &Files, file: FileId) -> Result<Self, Refusal> {
        let document = files.require(file)?;
        let world = sound_world(document)?;
        let level = Level::of(files, document, world);
        Ok(Self {
            start: level.start(world).feet,
            measures: Measures::of(level.player),
            level,
        })
    }

    /// The highest top at `at` that is no higher than `limit`.
    pub(crate) fn ground_at(&self, at: Vec2, limit: f32) -> Option<f32> {
        let near = self.level.around(at, at);
        let tops = near.tops_at(at).filter(|&top| top <= limit);
        tops.reduce(f32::max)
    }

    /// The trigger over the rectangle between two points, the first of which is on its floor. It holds
    /// the eye of a player who crouches or jumps there.
    pub fn area(&self, from: Vec3, to: Vec2) -> Result<Area, Refusal> {
        require_near(from)?;
        require_near(to.extend(0.0))?;
        let floor = from.z;
        let min = from.truncate().min(to);
        let max = from.truncate().max(to).max(min + MIN_SIDE);

        let grounds = samples(min, max).filter_map(|at| self.ground_at(at, floor + SAME_FLOOR));
        let grounds: Vec<f32> = grounds.filter(|&it| it >= floor - SAME_FLOOR).collect();
        let lowest = grounds.iter().copied().fold(floor, f32::min);
        let highest = grounds.iter().copied().fold(floor, f32::max);
        let player = self.level.player;
        let jump_rise = player.jump.powi(2) / (2.0 * player.gravity);
        let top = highest + (player.eye + jump_rise).ceil();

        // A corner on the very edge of a platform has to come in a little.
        let corners = [min, vec2(max.x, min.y), vec2(min.x, max.y), max];
        let inward = |corner: Vec2| ((min + max) / 2.0 - corner).signum() * CUBE_DEPTH;
        let has_room = (max - min).min_element() >= MIN_SIDE + CUBE_DEPTH;
        let pulled_in = corners.map(|corner| (corner + inward(corner), corner));
        let candidates = (corners.map(|corner| (corner, corner)).into_iter())
            .chain(pulled_in.into_iter().filter(|_| has_room));
        let best = candidates
            .filter_map(|(at, corner)| Some((self.burial(at, floor, lowest)?, corner)))
            .min_by_key(|(burial, _)| burial.shows_below);

        let shows_cube = best.is_none();
        let (first, corner) = match best {
            Some((burial, corner)) => (burial.centre, corner),
            None => (min.extend(lowest - CUBE_DEPTH), min),
        };
        let opposite = (min + max - corner).extend(top);
        let [first_corner, opposite] = [first, opposite].map(|it| it.map(|it| snap(it, 0.01)));
        Ok(Area {
            bounds: Bounds::between(first_corner, opposite),
            first_corner,
            shows_cube,
        })
    }

    /// `None` unless there is floor over all of a cube at `at`. The cube goes under `lowest` too.
    fn burial(&self, at: Vec2, floor: f32, lowest: f32) -> Option<Burial> {
        let mut surface = lowest;
        for point in samples(at - 0.5, at + 0.5) {
            let ground = self.ground_at(point, floor + SAME_FLOOR)?;
            if ground < floor - SAME_FLOOR {
                return None;
            }
            surface = surface.min(ground);
        }

        let centre = at.extend(surface - CUBE_DEPTH);
        let underside = centre - Vec3::Z * 0.5;
        let has_floor_below = self.ground_at(at, underside.z).is_some();
        Some(Burial {
            centre,
            shows_below: has_floor_below && !self.level.solids.holds(underside),
        })
    }

    /// The point on the floor, if an NPC or a pickup has room there.
    pub fn spot(&self, point: Vec3) -> Result<Vec3, Refusal> {
        require_near(point)?;
        let step = self.level.player.step;
        let Some(ground) = self.ground_at(point.truncate(), point.z + step) else {
            refuse!("there is no floor there")
        };

        let feet = point.with_z(snap(ground, 0.01)).map(tidy);
        let body = Bounds::centred(feet + Vec3::Z * SPAWN_SIZE.z / 2.0, SPAWN_SIZE);
        let mut touched = self.level.solids.touching(body);
        if touched.any(|solid| solid.max.z > ground + step) {
            refuse!("that is too near a wall");
        }
        Ok(feet)
    }
}
