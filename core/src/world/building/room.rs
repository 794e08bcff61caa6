//! Rooms and corridors, which share walls with their neighbours and open into them.

use glam::{Vec2, Vec3};

use super::boxes::{SAME, grown, is_same, spanning, spans, subtract_all};
use super::site::Standing;
use super::works::{Part, Works, around};
use super::{Plan, Site};
use crate::base::Refusal;
use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::refuse;
use crate::world::collision::overlap;

/// On ground that is there already, a floor is a slab this thick, which a player does not notice.
const SLAB: f32 = 0.25;
/// A side of a room that is within this many wall thicknesses of a wall moves to it.
const WALL_PULL: f32 = 1.5;
/// What is thicker than this many walls is a block, which a room neither opens nor cuts.
const THICKEST_WALL: f32 = 2.0;
const MIN_SIDE: f32 = 2.0;

/// One of the four sides of an interior.
#[derive(Clone, Copy)]
struct Side {
    axis: usize,
    is_max: bool,
}

const SIDES: [Side; 4] = [
    Side {
        axis: 1,
        is_max: false,
    },
    Side {
        axis: 1,
        is_max: true,
    },
    Side {
        axis: 0,
        is_max: false,
    },
    Side {
        axis: 0,
        is_max: true,
    },
];

impl Side {
    fn outward(self) -> f32 {
        if self.is_max { 1.0 } else { -1.0 }
    }

    fn of(self, bounds: Bounds) -> f32 {
        if self.is_max {
            bounds.max[self.axis]
        } else {
            bounds.min[self.axis]
        }
    }

    fn opposite(self) -> Self {
        Self {
            is_max: !self.is_max,
            ..self
        }
    }

    /// The layer from `from` to `to` outside this side of the interior.
    fn layer(self, interior: Bounds, from: f32, to: f32) -> Bounds {
        let at = |distance: f32| self.of(interior) + distance * self.outward();
        spanning(interior, self.axis, at(from), at(to))
    }
}

impl Site {
    /// `interior` is the space inside, from the floor up.
    pub fn room(&self, interior: Bounds, has_ceiling: bool) -> Result<Plan, Refusal> {
        self.enclose(vec![interior], has_ceiling)
    }

    /// From one point on the floor to another, round a corner unless they are nearly in line.
    pub fn corridor(
        &self,
        from: Vec3,
        to: Vec2,
        first_axis: Option<usize>,
        has_ceiling: bool,
        grid: f32,
    ) -> Result<Plan, Refusal> {
        let width = self.measures.passage_width;
        let offset = to - from.truncate();
        let along = first_axis.unwrap_or(offset.abs().max_position());
        let across = 1 - along;
        let snapped = |value: f32| snap(value, grid.max(0.01));
        let lane = |bounds: Bounds, axis: usize, middle: f32| {
            let side = snapped(middle - width / 2.0);
            spanning(bounds, axis, side, side + width)
        };

        let column = Bounds::between(from, from + Vec3::Z * self.measures.room_height);
        let first_lane = lane(column, across, from[across]);
        if offset[across].abs() <= width {
            let straight = spanning(first_lane, along, snapped(from[along]), snapped(to[along]));
            return self.enclose(vec![straight], has_ceiling);
        }

        let corner = lane(first_lane, along, to[along]);
        let far_side = |axis: usize| {
            Side {
                axis,
                is_max: offset[axis] > 0.0,
            }
            .of(corner)
        };
        let first = spanning(first_lane, along, snapped(from[along]), far_side(along));
        let second = spanning(corner, across, far_side(across), snapped(to[across]));
        self.enclose(vec![first, second], has_ceiling)
    }

    fn enclose(&self, mut interiors: Vec<Bounds>, has_ceiling: bool) -> Result<Plan, Refusal> {
        for interior in &mut interiors {
            *interior = self.against_walls(*interior);
        }
        if interiors
            .iter()
            .all(|it| it.size().truncate().min_element() < MIN_SIDE)
        {
            refuse!("a player needs at least {MIN_SIDE} each way");
        }

        let mut works = Works::on(self);
        let is_on_ground = interiors.iter().all(|&it| works.is_floored(it));
        if is_on_ground {
            for interior in &mut interiors {
                *interior = interior.map(|corner| corner + Vec3::Z * SLAB);
            }
        }

        let mut neighbours = Vec::new();
        for &interior in &interiors {
            neighbours.extend(works.break_into_rooms(interior)?);
            works.open_shared_walls(interior)?;
        }
        let mut kept_clear = interiors.clone();
        kept_clear.extend(neighbours);

        let floor_thickness = if is_on_ground {
            SLAB
        } else {
            self.measures.thickness
        };
        for &interior in &interiors {
            works.add_floor(interior, floor_thickness);
        }
        for &interior in &interiors {
            works.add_walls(interior, &kept_clear);
        }
        if has_ceiling {
            for &interior in &interiors {
                works.add_ceiling(interior, &kept_clear);
            }
        }
        works.finish()
    }

    /// The upright boxes in `area` that are thin along `axis`, and too high to step over.
    fn walls_in(&self, area: Bounds, axis: usize) -> Vec<&Standing> {
        let thickest = THICKEST_WALL * self.measures.thickness;
        let mut walls = self.overlapping(area);
        walls.retain(|wall| {
            let size = wall.bounds.size();
            let is_upright = wall.bounds.max.z > area.min.z + self.measures.sill_height;
            let is_thin = size[axis] <= thickest && size[axis] <= size[1 - axis];
            wall.is_plain() && wall.is_solid() && !wall.is_locked && is_upright && is_thin
        });
        walls
    }

    /// With each side that is near a wall moved to that wall's face.
    fn against_walls(&self, mut interior: Bounds) -> Bounds {
        let pull = WALL_PULL * self.measures.thickness;
        for side in SIDES {
            let near = side.layer(interior, -pull - SAME, pull + SAME);
            let across = 1 - side.axis;
            let shared =
                |wall: &&Standing| overlap(wall.bounds, near).map_or(0.0, |it| it.size()[across]);
            let walls = self.walls_in(near, side.axis).into_iter();
            let longest = walls.max_by(|a, b| shared(a).total_cmp(&shared(b)));

            if let Some(wall) = longest.filter(|wall| shared(wall) >= MIN_SIDE) {
                let face = side.opposite().of(wall.bounds);
                let far_end = side.opposite().of(interior);
                if (face - far_end) * side.outward() >= MIN_SIDE {
                    interior = spanning(interior, side.axis, far_end, face);
                }
            }
        }
        interior
    }
}

impl Works<'_> {
    fn footprint(&self, interior: Bounds) -> Bounds {
        let thickness = self.site.measures.thickness;
        grown(interior, Vec3::new(thickness, thickness, 0.0))
    }

    /// The solids that have their top at the bottom of `area`, each as a column through `slab`.
    fn floors_as_columns(&self, slab: Bounds) -> Vec<Bounds> {
        let mut floors = self.solids(around(slab));
        floors.retain(|floor| is_same(floor.max.z, slab.max.z));
        let column = |floor| spanning(floor, 2, slab.min.z, slab.max.z);
        floors.into_iter().map(column).collect()
    }

    fn is_floored(&self, interior: Bounds) -> bool {
        let slab = spanning(interior, 2, interior.min.z - SLAB, interior.min.z);
        subtract_all(slab, self.floors_as_columns(slab)).is_empty()
    }

    /// Removes the walls that run through the interior. Returns the space of the rooms that they belong to.
    fn break_into_rooms(&mut self, interior: Bounds) -> Result<Vec<Bounds>, Refusal> {
        let site = self.site;
        let mut walls = site.walls_in(interior, 0);
        walls.extend(site.walls_in(interior, 1));
        // What stands wholly inside is furniture.
        walls.retain(|wall| !(0..2).all(|axis| spans(interior, wall.bounds, axis)));

        let mut rooms = Vec::new();
        for wall in &walls {
            let foot = spanning(wall.bounds, 2, wall.bounds.min.z - SLAB, wall.bounds.min.z);
            for floor in site.overlapping(foot) {
                // Ground that runs on under the whole room is no other room's floor.
                let is_ground = (0..2).all(|axis| spans(floor.bounds, interior, axis));
                if !is_ground {
                    rooms.push(spanning(
                        floor.bounds,
                        2,
                        wall.bounds.min.z,
                        wall.bounds.max.z,
                    ));
                }
            }
        }
        self.cut(&walls, interior)?;
        Ok(rooms)
    }

    /// Puts a doorway in each wall that the interior shares, where there is a floor behind it.
    fn open_shared_walls(&mut self, interior: Bounds) -> Result<(), Refusal> {
        let site = self.site;
        let measures = site.measures;
        for side in SIDES {
            let across = 1 - side.axis;
            let skin = side.layer(interior, 0.0, measures.thickness / 2.0);
            let mut walls = site.walls_in(skin, side.axis);
            walls.retain(|wall| is_same(side.opposite().of(wall.bounds), side.of(interior)));
            let Some(whole) = walls.iter().map(|wall| wall.bounds).reduce(Bounds::union) else {
                continue;
            };

            let wall = spanning(skin, side.axis, whole.min[side.axis], whole.max[side.axis]);
            let Some(wall) = overlap(wall, spanning(whole, 2, interior.min.z, interior.max.z))
            else {
                continue;
            };
            let wall = site.through_layers(wall, side.axis);
            let door = spanning(
                wall,
                2,
                interior.min.z,
                interior.min.z + measures.door_height,
            );
            let Some((from, to)) = self.passable_span(door, side) else {
                continue;
            };

            // A corridor opens at its whole width, and a room by a doorway in the middle.
            let door = if to - from <= measures.passage_width + SAME {
                spanning(door, across, from, to)
            } else {
                let start = snap(from.midpoint(to) - measures.door_width / 2.0, 0.5);
                spanning(door, across, start, start + measures.door_width)
            };
            let is_open_already = !self
                .solids(door)
                .iter()
                .any(|&it| overlap(it, door).is_some());
            if !is_open_already {
                self.cut_through(door, side.axis)?;
            }
        }
        Ok(())
    }

    /// The longest stretch of `wall` that has a floor and nothing else behind it, if a player fits through it.
    fn passable_span(&self, wall: Bounds, side: Side) -> Option<(f32, f32)> {
        let measures = self.site.measures;
        let across = 1 - side.axis;
        let behind = side.layer(wall, 0.0, measures.thickness);
        let headroom = spanning(behind, 2, behind.min.z + measures.riser, behind.max.z);

        let blockers = self
            .solids(headroom)
            .into_iter()
            .filter_map(|it| overlap(it, headroom));
        let whole_depth =
            |blocker: Bounds| spanning(headroom, across, blocker.min[across], blocker.max[across]);
        let has_floor = |stretch: &Bounds| {
            let floor = self
                .site
                .floor_under(stretch.centre().with_z(headroom.min.z));
            floor.is_some_and(|floor| floor >= behind.min.z - measures.riser)
        };

        let stretches = subtract_all(headroom, blockers.map(whole_depth));
        let stretches = stretches.into_iter().filter(has_floor);
        let longest = stretches.max_by(|a, b| a.size()[across].total_cmp(&b.size()[across]))?;
        (longest.size()[across] >= MIN_SIDE).then_some((longest.min[across], longest.max[across]))
    }

    /// It runs on under the walls, so that a doorway has a floor.
    fn add_floor(&mut self, interior: Bounds, thickness: f32) {
        let slab = spanning(
            self.footprint(interior),
            2,
            interior.min.z - thickness,
            interior.min.z,
        );
        let pieces = subtract_all(slab, self.floors_as_columns(slab));
        self.add(pieces, Part::Floor);
    }

    fn add_walls(&mut self, interior: Bounds, kept_clear: &[Bounds]) {
        let thickness = self.site.measures.thickness;
        for side in SIDES {
            // The walls along X take the corners.
            let ends = if side.axis == 1 {
                Vec3::X * thickness
            } else {
                Vec3::ZERO
            };
            let wall = grown(side.layer(interior, 0.0, thickness), ends);
            let facing = Vec3::AXES[side.axis] * -side.outward();
            self.add_where_empty(wall, side.axis, kept_clear, Part::Wall(facing));
        }
    }

    fn add_ceiling(&mut self, interior: Bounds, kept_clear: &[Bounds]) {
        let top = interior.max.z + self.site.measures.thickness;
        let slab = spanning(self.footprint(interior), 2, interior.max.z, top);
        self.add_where_empty(slab, 2, kept_clear, Part::Ceiling);
    }

    /// Adds a box that is thin along `axis`, but not where there is one already, or was until it was opened.
    fn add_where_empty(&mut self, bounds: Bounds, axis: usize, kept_clear: &[Bounds], part: Part) {
        let mut holes = self.solids(bounds);
        holes.extend(
            self.site
                .overlapping(bounds)
                .iter()
                .filter(|it| self.is_cut(it))
                .map(|it| it.bounds),
        );
        // A floor that only pokes into a wall's foot makes no hole in it.
        holes.retain(|&solid| spans(solid, bounds, axis) && overlap(solid, bounds).is_some());
        holes.extend(kept_clear);
        holes.extend(self.doorways_in(bounds, axis));
        self.add(subtract_all(bounds, holes), part);
    }

    /// The gaps under the lintels that lie in a wall's place, which are a neighbour's doorways.
    fn doorways_in(&self, wall: Bounds, axis: usize) -> Vec<Bounds> {
        if axis == 2 {
            return Vec::new();
        }
        let lintels = self.site.walls_in(wall, axis).into_iter();
        let lintels =
            lintels.filter(|it| spans(it.bounds, wall, axis) && it.bounds.min.z > wall.min.z);
        lintels
            .map(|it| spanning(it.bounds, 2, wall.min.z, it.bounds.min.z))
            .collect()
    }
}
