//! Turns a drag in the world viewport into a preview of changed lines.

use std::collections::HashSet;
use std::sync::Arc;

use egui::Pos2;
use glam::Vec3;
use ozforge_core::ozone::arranging::{self, Lines};
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::preview::{Pending, Preview};
use ozforge_core::space::Bounds;
use ozforge_core::{Files, ItemId, Refusal, Target, number};
use ozforge_viewport::Ray;
use ozforge_viewport::world::{DrawBox, Face, Move, Resize, Slide, Turn};

use super::arranging::{Habits, TurnSoFar};
use super::handles::{Frame, Gizmo, Handle};
use super::organising;
use super::snapping::Magnet;
use super::stage::{Stage, lines_of};
use super::tools::Tool;
use crate::View;

/// A turn goes by these steps while snapping is on, and by single degrees while it is off.
const SNAP_DEGREES: f32 = 15.0;

/// The lines that a drag changes, as they were when it began.
pub(super) struct Held {
    lines: Lines,
    ids: HashSet<ItemId>,
    extent: Bounds,
}

impl Held {
    fn of(lines: Lines) -> Option<Self> {
        Some(Self {
            ids: lines.iter().map(|(id, _)| *id).collect(),
            extent: arranging::extent(&lines)?,
            lines,
        })
    }
}

pub(super) enum Drag {
    Draw(Kind, DrawBox),
    Move(Held, Move),
    Slide(Held, Slide),
    Resize(Held, Frame, Resize),
    Turn(TurnSoFar, Turn),
}

pub(super) struct Progress {
    pub preview: Preview,
    /// What to show beside the pointer.
    pub measure: String,
    /// The brushes whose faces it has snapped to.
    pub snapped_to: Vec<Bounds>,
    pub turn: Option<TurnSoFar>,
}

/// What a drag needs to know of this frame. The ray is in the file's space.
pub(super) struct Aim {
    pub ray: Ray,
    pub grid: f32,
    pub is_vertical: bool,
}

pub(super) fn measured(what: &str, measure: Vec3) -> String {
    let [x, y, z] = measure
        .to_array()
        .map(|value| number::shortest(number::snap(value, 0.01)));
    format!("{what}  X {x}   Y {y}   Z {z}")
}

/// The box that a drag has drawn, on the grid or on the faces near it.
pub(super) fn drawn_box(stage: &Stage<'_>, drag: &DrawBox, ray: Ray, grid: f32) -> Option<Bounds> {
    let free = drag.update(ray, 0.0)?;
    let sides = Face::all().filter(|face| face.axis != drag.outer_face().axis);
    let mut magnet = Magnet::near(stage, free, grid, &HashSet::new());
    Some(magnet.faces(sides, free, drag.update(ray, grid)?))
}

impl Drag {
    /// `None` where a drag would select in a box, or do nothing.
    pub fn begin(
        view: &mut View<'_>,
        stage: &Stage<'_>,
        tool: Tool,
        gizmo: Option<&Gizmo>,
        habits: &Habits,
        origin: Pos2,
    ) -> Option<Self> {
        let ray = stage.ray(origin);
        match tool {
            Tool::Place(kind) if placing::is_drawn(kind) => {
                let floor = stage.floor_footing(origin)?;
                Some(Self::Draw(kind, DrawBox::begin(floor.point, floor.normal)))
            }
            Tool::Push => {
                let (spot, bounds, face) = stage.face_under(origin)?;
                if stage.scene.is_locked(spot.brush) {
                    view.refuse(Refusal("that brush is locked".to_owned()));
                    return None;
                }
                let held = Held::of(lines_of(stage.world, &[spot.brush]))?;
                let resize = Resize::begin(bounds, face, spot.point, ray);
                Some(Self::Resize(held, Frame::square(bounds), resize))
            }
            Tool::Select => match gizmo.and_then(|it| Some((it, it.handle_at(origin)?))) {
                Some((gizmo, handle)) => Self::on_handle(stage, gizmo, handle, habits, ray),
                None => Self::on_item(view, stage, origin),
            },
            Tool::Place(_)
            | Tool::Build(_)
            | Tool::Terrain
            | Tool::Scatter
            | Tool::Array
            | Tool::Link
            | Tool::Recipe(_)
            | Tool::Arrival { .. } => None,
        }
    }

    fn on_handle(
        stage: &Stage<'_>,
        gizmo: &Gizmo,
        handle: Handle,
        habits: &Habits,
        ray: Ray,
    ) -> Option<Self> {
        let held = Held::of(stage.selected_lines())?;
        let frame = gizmo.frame;
        Some(match handle {
            Handle::Move(axis) => Self::Slide(held, Slide::begin(gizmo.centre, axis, ray)?),
            Handle::Resize(face) => {
                let centre = face.centre(frame.bounds);
                let resize = Resize::begin(frame.bounds, face, centre, within(&frame, ray));
                Self::Resize(held, frame, resize)
            }
            Handle::Turn => Self::Turn(habits.turn_of(held.lines), Turn::begin(gizmo.centre, ray)?),
        })
    }

    fn on_item(view: &mut View<'_>, stage: &Stage<'_>, origin: Pos2) -> Option<Self> {
        let (id, point) = stage.pick(origin, &[])?;
        if stage.selected.contains(&id) {
            if stage.has_locked_selection() {
                return None;
            }
            return Some(Self::Move(
                Held::of(stage.selected_lines())?,
                Move::begin(point),
            ));
        }

        // What is walked on must be selected first, or every selection box would shift the floor.
        let item = stage.scene.item(id)?;
        if item.brush().is_some() || item.kind() == Some(Kind::Heightmap) {
            return None;
        }
        let members = organising::reached_by_click(stage.world, id, stage.selected, false);
        let ids: Vec<ItemId> = members.iter().map(|entry| entry.id).collect();
        if ids.iter().any(|&id| stage.scene.is_locked(id)) {
            return None;
        }
        view.select(ids.iter().map(|&id| Target::item(stage.file, id)));
        Some(Self::Move(
            Held::of(lines_of(stage.world, &ids))?,
            Move::begin(point),
        ))
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Draw(..) => "Draw",
            Self::Move(..) | Self::Slide(..) => "Move",
            Self::Resize(..) => "Resize",
            Self::Turn(..) => "Turn",
        }
    }

    /// `None` while the pointer is somewhere that the drag cannot follow, such as the sky.
    pub fn progress(
        &self,
        files: &Files,
        stage: &Stage<'_>,
        aim: &Aim,
    ) -> Option<Result<Progress, Refusal>> {
        let Aim { ray, grid, .. } = *aim;
        let progress = |change: Pending, measure: String| Progress {
            preview: Preview {
                file: stage.file,
                change,
            },
            measure,
            snapped_to: Vec::new(),
            turn: None,
        };
        let moved = |held: &Held, free: Vec3, on_grid: Vec3| {
            let area = held.extent.map(|corner| corner + free);
            let mut magnet = Magnet::near(stage, area, grid, &held.ids);
            let is_solid = held.extent.size() != Vec3::ZERO;
            let offset = if is_solid {
                magnet.offset(held.extent, free, on_grid)
            } else {
                on_grid
            };
            arranging::moved(&held.lines, offset).map(|lines| Progress {
                snapped_to: magnet.caught,
                ..progress(Pending::Items(lines), measured("Move", offset))
            })
        };

        Some(match self {
            Self::Draw(kind, drag) => {
                let bounds = drawn_box(stage, drag, ray, grid)?;
                let item = placing::new_item(files, stage.file, *kind, None, bounds);
                item.map(|it| {
                    progress(
                        Pending::NewItem(Arc::new(it)),
                        measured("Size", bounds.size()),
                    )
                })
            }
            Self::Move(held, drag) => {
                let offset = |grid| drag.update(ray, aim.is_vertical, grid);
                moved(held, offset(0.0)?, offset(grid)?)
            }
            Self::Slide(held, drag) => moved(held, drag.update(ray, 0.0)?, drag.update(ray, grid)?),
            Self::Resize(held, frame, drag) => {
                let ray = within(frame, ray);
                let free = drag.update(ray, 0.0)?;
                let reach = if frame.is_square() { grid } else { 0.0 };
                let mut magnet = Magnet::near(stage, drag.face.flattened(free), reach, &held.ids);
                let bounds = magnet.faces([drag.face].into_iter(), free, drag.update(ray, grid)?);
                frame.resized(&held.lines, bounds).map(|lines| Progress {
                    snapped_to: magnet.caught,
                    ..progress(Pending::Items(lines), measured("Size", bounds.size()))
                })
            }
            Self::Turn(before, drag) => {
                let step_degrees = if grid > 0.0 { SNAP_DEGREES } else { 1.0 };
                let degrees = drag.update(ray, step_degrees)?;
                let measure = format!("Turn  {}°", number::shortest(degrees));
                before.by(degrees, grid).map(|turn| {
                    let shown = progress(Pending::Items(turn.lines().clone()), measure);
                    Progress {
                        turn: Some(turn),
                        ..shown
                    }
                })
            }
        })
    }
}

/// The ray in the frame's own space.
fn within(frame: &Frame, ray: Ray) -> Ray {
    let to_frame = frame.to_world.inverse();
    Ray {
        origin: to_frame.transform_point3(ray.origin),
        direction: to_frame.transform_vector3(ray.direction),
    }
}
