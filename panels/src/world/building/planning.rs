//! From where the pointer is, and where its drag began, to what a building tool would make.

use egui::Pos2;
use glam::Vec3;
use ozforge_core::Refusal;
use ozforge_core::number::{shortest, snap};
use ozforge_core::ozone::Kind;
use ozforge_core::ozone::building::{Plan, Site, Spot};
use ozforge_core::space::Bounds;
use ozforge_viewport::world::DrawBox;

use super::{BuildOptions, Shape};
use crate::world::aiming::Footing;
use crate::world::gestures::{drawn_box, measured};
use crate::world::stage::Stage;

/// How far a room or a pool that is drawn from the front or the side reaches into the screen.
const ELEVATION_DEPTH: f32 = 8.0;

pub(super) enum Start {
    Floor {
        footing: Footing,
        /// The axis that leads away from the wall that was pointed at.
        from_wall: Option<usize>,
    },
    Face(Spot),
}

pub(super) struct Proposal {
    pub plan: Result<Plan, Refusal>,
    /// What to show beside the pointer.
    pub measure: String,
}

pub(super) struct Planner<'a> {
    pub stage: &'a Stage<'a>,
    pub site: &'a Site,
    pub options: &'a BuildOptions,
    pub grid: f32,
    pub is_shifted: bool,
}

fn unmeasured(plan: Result<Plan, Refusal>) -> Proposal {
    Proposal {
        plan,
        measure: String::new(),
    }
}

impl Planner<'_> {
    /// `None` for a tool that works by a click.
    pub fn start(&self, shape: Shape, origin: Pos2) -> Option<Start> {
        match shape {
            Shape::Opening => self.stage.spot(origin).map(Start::Face),
            Shape::Stairs => Some(Start::Floor {
                footing: self.stair_end(origin)?,
                from_wall: None,
            }),
            Shape::Room | Shape::Corridor | Shape::Water => {
                let aimed = self.stage.footing(origin)?;
                let is_wall = !aimed.is_level() && aimed.on.is_some();
                Some(Start::Floor {
                    footing: self.stage.floor_footing(origin)?,
                    from_wall: is_wall.then(|| aimed.normal.abs().max_position()),
                })
            }
            Shape::Brush(_) | Shape::Ladder | Shape::Split => None,
        }
    }

    /// What a click here would do.
    pub fn pointed(&self, shape: Shape, pointer: Pos2) -> Option<Proposal> {
        match shape {
            Shape::Opening => {
                let spot = self.stage.spot(pointer)?;
                Some(opening(self.site.opening_at(
                    &spot,
                    self.is_shifted,
                    self.grid,
                )))
            }
            Shape::Ladder => {
                let spot = if self.stage.depth_axis() == Some(2) {
                    self.stage.side_spot(pointer)?
                } else {
                    self.stage.spot(pointer)?
                };
                spot.is_on_a_wall()
                    .then(|| unmeasured(self.site.ladder(&spot, self.grid)))
            }
            Shape::Split => self.split(self.stage.spot(pointer)?),
            Shape::Brush(_) | Shape::Room | Shape::Corridor | Shape::Stairs | Shape::Water => None,
        }
    }

    /// What letting go here would do.
    pub fn dragged(&self, shape: Shape, start: &Start, pointer: Pos2) -> Option<Proposal> {
        let (footing, from_wall) = match *start {
            Start::Face(spot) => return self.opening_to(&spot, pointer),
            Start::Floor { footing, from_wall } => (footing, from_wall),
        };
        match shape {
            Shape::Room => {
                let interior = self.space(footing, pointer, self.options.height(self.site))?;
                Some(Proposal {
                    plan: self.site.room(interior, self.options.has_ceiling),
                    measure: measured("Inside", interior.size()),
                })
            }
            Shape::Corridor => {
                let to = self
                    .stage
                    .ray(pointer)
                    .meet_plane(footing.point, footing.normal)?;
                let from = footing.point.with_z(self.level_of(footing));
                let has_ceiling = self.options.has_ceiling;
                Some(Proposal {
                    plan: self.site.corridor(
                        from,
                        to.truncate(),
                        from_wall,
                        has_ceiling,
                        self.grid,
                    ),
                    measure: measured("Length", (to - from).with_z(0.0).abs().round()),
                })
            }
            Shape::Water => self.water(footing, pointer),
            Shape::Stairs => self.stairs(footing, pointer),
            Shape::Brush(_) | Shape::Opening | Shape::Ladder | Shape::Split => None,
        }
    }

    /// A surface keeps its own height. A point in the air goes to the grid.
    fn level_of(&self, footing: Footing) -> f32 {
        let grid = if footing.on.is_some() { 0.0 } else { self.grid };
        snap(footing.point.z, grid.max(0.01))
    }

    /// On a floor the drag gives the ground plan, and from the front or the side the outline.
    fn space(&self, footing: Footing, pointer: Pos2, height: f32) -> Option<Bounds> {
        let drag = DrawBox::begin(footing.point, footing.normal);
        let bounds = drawn_box(self.stage, &drag, self.stage.ray(pointer), self.grid)?;
        let outer = drag.outer_face();
        let foot = outer.opposite().level(bounds);
        if outer.axis == 2 {
            return Some(outer.moved(bounds, foot + height));
        }
        let mut bounds = bounds;
        bounds.min[outer.axis] = foot - ELEVATION_DEPTH / 2.0;
        bounds.max[outer.axis] = foot + ELEVATION_DEPTH / 2.0;
        Some(bounds)
    }

    fn water(&self, footing: Footing, pointer: Pos2) -> Option<Proposal> {
        let item = footing.on.and_then(|id| self.stage.scene.item(id));
        if item.is_some_and(|item| item.kind() == Some(Kind::Heightmap)) {
            let reason =
                "a pool needs a floor of boxes; on terrain, lower the ground and add a zone";
            return Some(unmeasured(Err(Refusal(reason.to_owned()))));
        }
        let area = self.space(footing, pointer, 0.0)?;
        Some(Proposal {
            plan: self.site.water(area),
            measure: measured("Size", area.size()),
        })
    }

    /// The side of a box stands for its top, which is where stairs would lead.
    fn stair_end(&self, pointer: Pos2) -> Option<Footing> {
        let footing = self.stage.footing(pointer)?;
        match footing.on.and_then(|id| self.stage.scene.bounds_of(id)) {
            Some(bounds) if !footing.is_level() => Some(Footing {
                point: (footing.point - footing.normal * 0.01).with_z(bounds.max.z),
                ..footing
            }),
            Some(_) | None => Some(footing),
        }
    }

    fn stairs(&self, start: Footing, pointer: Pos2) -> Option<Proposal> {
        let mut end = self.stair_end(pointer)?;
        // Beyond the world's floors, the drag stays level with its start.
        if end.on.is_none() && !self.stage.is_elevation() {
            end = Footing {
                point: self.stage.ray(pointer).meet_plane(start.point, Vec3::Z)?,
                ..start
            };
        }
        let [from, to] = [start, end].map(|it| it.point.with_z(self.level_of(it)));

        let plan = self.site.stairs(from, to, self.grid);
        let steps = plan.as_ref().map_or(0, |plan| plan.added().len());
        let rise = shortest(snap((to.z - from.z).abs(), 0.01));
        let measure = if rise == "0" {
            format!("{steps} steps")
        } else {
            format!("{steps} steps, up {rise}")
        };
        Some(Proposal { plan, measure })
    }

    fn opening_to(&self, spot: &Spot, pointer: Pos2) -> Option<Proposal> {
        let ray = self.stage.ray(pointer);
        if self.stage.depth_axis() != Some(2) || !spot.is_on_a_wall() {
            let other = ray.meet_plane(spot.point, spot.normal)?;
            return Some(opening(self.site.opening_to(spot, other, self.grid)));
        }

        // From above, a drag along a wall gives a doorway's width.
        let floor = self.site.floor_under(spot.point + spot.normal * 0.3);
        let foot = floor.or(self.stage.scene.bounds_of(spot.brush).map(|it| it.min.z))?;
        let low = Spot {
            point: spot.point.with_z(foot + 0.01),
            ..*spot
        };
        let other = ray.origin.with_z(foot + self.site.measures.door_height);
        Some(opening(self.site.opening_to(
            &low,
            other,
            self.grid.min(0.5),
        )))
    }

    /// Across the face's longer side, or with Shift its shorter one.
    fn split(&self, spot: Spot) -> Option<Proposal> {
        let size = self.stage.scene.bounds_of(spot.brush)?.size();
        let mut axes = [(spot.axis() + 1) % 3, (spot.axis() + 2) % 3];
        axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
        let axis = axes[usize::from(self.is_shifted)];

        let at = snap(spot.point[axis], self.grid.max(0.01));
        Some(Proposal {
            plan: self.site.split(spot.brush, axis, at),
            measure: format!(
                "Split at {} {}",
                crate::world::handles::AXIS_NAMES[axis],
                shortest(at)
            ),
        })
    }
}

fn opening(plan: Result<Plan, Refusal>) -> Proposal {
    let opening = plan.as_ref().ok().and_then(|plan| plan.openings.first());
    Proposal {
        measure: opening
            .map(|it| measured("Size", it.size()))
            .unwrap_or_default(),
        plan,
    }
}
