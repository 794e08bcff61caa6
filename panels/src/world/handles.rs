//! The gizmo: arrows that move the selection, dots that resize it and a handle that turns it.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Shape, Ui, Vec2};
use egui_phosphor::regular as icon;
use glam::{Affine3A, Quat, Vec3};
use ozforge_core::number::{shortest, snap, tidy};
use ozforge_core::ozone::arranging::{self, Lines};
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::space::{Bounds, to_view};
use ozforge_core::{ItemId, Refusal};
use ozforge_viewport::world::Face;

use super::stage::Stage;
use crate::theme::{AXES, hue};
use crate::widgets;

pub(super) const AXIS_NAMES: [char; 3] = ['X', 'Y', 'Z'];
const DOT_RADIUS: f32 = 6.0;
const REACH: f32 = 9.0;
/// How far outside its face a dot stands, so that the six never pile up on a small box.
const DOT_STALK: f32 = 20.0;
const ARROW_LENGTH: f32 = 64.0;
/// An arrow that would end this near its axis's dot goes on past it instead.
const ARROW_CLEARANCE: f32 = 30.0;
/// An axis that looks shorter than this share of its length points too nearly at the eye to drag along.
const MIN_FORESHORTENING: f32 = 0.15;
/// A shorter side has no room for its length.
const MIN_MEASURED_POINTS: f32 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Handle {
    Move(usize),
    Resize(Face),
    Turn,
}

impl Handle {
    fn label(self) -> String {
        match self {
            Self::Move(axis) => format!("Move along {}", AXIS_NAMES[axis]),
            Self::Resize(face) => {
                let sign = if face.is_max { '+' } else { '-' };
                format!("Handle {sign}{}", AXIS_NAMES[face.axis])
            }
            Self::Turn => "Turn handle".to_owned(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sizing {
    /// It has no size, as an NPC.
    Fixed,
    /// Along the world's axes.
    Stretch,
    /// A turned brush, along its own.
    OwnAxes,
    /// A model, by its scale.
    Uniform,
}

/// The box that the dots stand on, in a space of its own.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub bounds: Bounds,
    pub to_world: Affine3A,
    sizing: Sizing,
}

impl Frame {
    pub fn square(bounds: Bounds) -> Self {
        Self {
            bounds,
            to_world: Affine3A::IDENTITY,
            sizing: Sizing::Stretch,
        }
    }

    /// Of the items as they are shown.
    fn of(stage: &Stage<'_>, lines: &Lines) -> Option<Self> {
        let whole = Self::square(arranging::extent(lines)?);
        let [(id, item)] = &lines[..] else {
            return Some(whole);
        };
        if item.resizable_box().is_some() {
            return Some(whole);
        }

        if let Some(brush) = item.brush().filter(|_| item.kind() != Some(Kind::Plane)) {
            // Its corner is the origin, so that its sizes snap to the grid.
            let local = brush.local_bounds();
            let turn = Quat::from_rotation_z(-brush.turn_degrees.to_radians());
            let corner = brush.anchor + brush.turn(local.min);
            return Some(Self {
                bounds: Bounds::between(Vec3::ZERO, local.size()),
                to_world: Affine3A::from_rotation_translation(turn, corner),
                sizing: Sizing::OwnAxes,
            });
        }
        let is_model = matches!(item.kind(), Some(Kind::StaticMesh | Kind::SkeletalMesh));
        Some(match stage.scene.bounds_of(*id).filter(|_| is_model) {
            Some(bounds) => Self {
                sizing: Sizing::Uniform,
                ..Self::square(bounds)
            },
            None => Self {
                sizing: Sizing::Fixed,
                ..whole
            },
        })
    }

    pub fn is_square(&self) -> bool {
        self.sizing == Sizing::Stretch
    }

    /// The items, with this frame's box changed to `new`.
    pub fn resized(&self, lines: &Lines, new: Bounds) -> Result<Lines, Refusal> {
        let only = |change: &dyn Fn(&Item) -> Result<Item, Refusal>| {
            let change =
                |(id, item): &(ItemId, std::sync::Arc<Item>)| Ok((*id, change(item)?.into()));
            lines.iter().map(change).collect()
        };
        match self.sizing {
            Sizing::Fixed | Sizing::Stretch => arranging::fitted(lines, self.bounds, new),
            Sizing::OwnAxes => {
                let centre = self.to_world.transform_point3(new.centre());
                only(&|item| {
                    item.resized_in_place(new.size(), centre)?
                        .keeping_texture_of(item)
                })
            }
            Sizing::Uniform => {
                let axis = (new.size() - self.bounds.size()).abs().max_position();
                only(&|item| item.scaled(new.size()[axis] / self.bounds.size()[axis]))
            }
        }
    }
}

pub(super) struct Gizmo {
    pub frame: Frame,
    pub centre: Vec3,
    /// Each with where its stalk begins and where it is, on screen.
    handles: Vec<(Handle, Pos2, Pos2)>,
}

fn has_facing(item: &Item) -> bool {
    use Kind::{Door, PlayerStart, SkeletalMesh, SpotLight, StaticMesh};
    const FACING_KINDS: [Kind; 5] = [StaticMesh, SkeletalMesh, Door, PlayerStart, SpotLight];
    item.bounds().is_some() || item.kind().is_some_and(|kind| FACING_KINDS.contains(&kind))
}

/// The way that `direction` runs on screen from `point`, unless it points nearly at the eye.
fn on_screen(stage: &Stage<'_>, point: Vec3, direction: Vec3) -> Option<Vec2> {
    let length = stage.view3d.lens.scale_at(to_view(point)) * DOT_STALK;
    let seen = stage.project(point + direction * length)? - stage.project(point)?;
    (seen.length() > DOT_STALK * MIN_FORESHORTENING).then(|| seen.normalized())
}

impl Gizmo {
    pub fn of(stage: &Stage<'_>) -> Option<Self> {
        let shown = |&id: &ItemId| Some((id, stage.scene.item(id)?.clone()));
        let lines: Lines = stage.selected.iter().filter_map(shown).collect();
        let frame = Frame::of(stage, &lines)?;
        let mut gizmo = Self {
            frame,
            centre: frame.to_world.transform_point3(frame.bounds.centre()),
            handles: Vec::new(),
        };

        if frame.sizing != Sizing::Fixed {
            for face in
                Face::all().filter(|face| frame.bounds.size()[face.axis] > 0.0 || lines.len() == 1)
            {
                gizmo.add_dot(stage, face);
            }
        }
        for axis in 0..3 {
            gizmo.add_arrow(stage, axis);
        }
        let is_from_above = stage.view3d.lens.camera.pitch_radians.abs() > 0.05;
        if is_from_above && (lines.len() > 1 || has_facing(&lines[0].1)) {
            gizmo.add_turn_handle(stage);
        }
        Some(gizmo)
    }

    fn add_dot(&mut self, stage: &Stage<'_>, face: Face) -> Option<()> {
        let to_world = self.frame.to_world;
        let centre = to_world.transform_point3(face.centre(self.frame.bounds));
        let direction = on_screen(stage, centre, to_world.transform_vector3(face.outward()))?;
        let foot = stage.project(centre)?;
        self.handles
            .push((Handle::Resize(face), foot, foot + direction * DOT_STALK));
        Some(())
    }

    fn add_arrow(&mut self, stage: &Stage<'_>, axis: usize) -> Option<()> {
        let foot = stage.project(self.centre)?;
        let direction = on_screen(stage, self.centre, Vec3::AXES[axis])?;
        let mut tip = foot + direction * ARROW_LENGTH;
        while self
            .handles
            .iter()
            .any(|(.., other)| other.distance(tip) < ARROW_CLEARANCE - 4.0)
        {
            tip += direction * ARROW_CLEARANCE / 3.0;
        }
        self.handles.push((Handle::Move(axis), foot, tip));
        Some(())
    }

    fn add_turn_handle(&mut self, stage: &Stage<'_>) -> Option<()> {
        let bounds = self.frame.bounds;
        let corner = self
            .frame
            .to_world
            .transform_point3(bounds.max.with_z(bounds.centre().z));
        let outward = self
            .frame
            .to_world
            .transform_vector3(Vec3::new(1.0, 1.0, 0.0).normalize());
        let direction = on_screen(stage, corner, outward)?;
        let foot = stage.project(corner)?;
        let mut at = foot + direction * 1.4 * DOT_STALK;
        while self
            .handles
            .iter()
            .any(|(.., other)| other.distance(at) < 2.2 * REACH)
        {
            at += direction * REACH;
        }
        self.handles.push((Handle::Turn, foot, at));
        Some(())
    }

    pub fn handle_at(&self, pointer: Pos2) -> Option<Handle> {
        let distances = self
            .handles
            .iter()
            .map(|&(handle, _, at)| (at.distance(pointer), handle));
        let in_reach = distances.filter(|&(distance, _)| distance <= REACH);
        in_reach
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle)| handle)
    }

    pub fn paint(&self, ui: &Ui, stage: &Stage<'_>) {
        for &(.., at) in &self.handles {
            stage
                .view3d
                .keep_clear(Rect::from_center_size(at, Vec2::splat(2.0 * REACH)));
        }
        if stage.is_flat() && self.frame.sizing != Sizing::Fixed {
            self.paint_sizes(ui, stage);
        }

        let painter = &stage.view3d.painter;
        let pointed = stage
            .view3d
            .response
            .hover_pos()
            .and_then(|it| self.handle_at(it));
        for &(handle, foot, at) in &self.handles {
            let growth = if pointed == Some(handle) { 1.5 } else { 0.0 };
            match handle {
                Handle::Resize(face) => {
                    painter.line_segment([foot, at], (1.5, AXES[face.axis]));
                    painter.circle(
                        at,
                        DOT_RADIUS + growth,
                        AXES[face.axis],
                        (1.5, Color32::WHITE),
                    );
                }
                Handle::Move(axis) => {
                    let along = (at - foot).normalized() * (9.0 + growth);
                    let side = along.rot90() * 0.7;
                    // The shaft leaves the middle free, where an icon may be.
                    painter.line_segment([foot + along * 1.6, at], (2.0, AXES[axis]));
                    let head = vec![at + along, at - along * 0.7 + side, at - along * 0.7 - side];
                    painter.add(Shape::convex_polygon(
                        head,
                        AXES[axis],
                        (1.0, Color32::WHITE),
                    ));
                }
                Handle::Turn => {
                    painter.circle(
                        at,
                        DOT_RADIUS + 3.0 + growth,
                        hue::YELLOW,
                        (1.0, Color32::BLACK),
                    );
                    widgets::paint_icon(painter, at, icon::ARROWS_CLOCKWISE, 12.0, Color32::BLACK);
                }
            }

            let area = Rect::from_center_size(at, Vec2::splat(2.0 * DOT_RADIUS));
            let spot = ui.interact(area, ui.id().with(handle), Sense::hover());
            widgets::name(&spot, handle.label());
        }
        if pointed.is_some() {
            ui.set_cursor_icon(CursorIcon::Grab);
        }
    }

    /// Each side's length, beside the box and clear of its dots.
    fn paint_sizes(&self, ui: &Ui, stage: &Stage<'_>) -> Option<()> {
        let bounds = self.frame.bounds;
        let corners = bounds
            .corners()
            .map(|it| self.frame.to_world.transform_point3(it));
        let seen: Option<Vec<Pos2>> = corners.into_iter().map(|it| stage.project(it)).collect();
        let area = Rect::from_points(&seen?);

        for axis in (0..3).filter(|&axis| Some(axis) != stage.depth_axis()) {
            let direction = self.frame.to_world.transform_vector3(Vec3::AXES[axis]);
            let seen = on_screen(stage, self.centre, direction)?;
            let (at, align) = if seen.x.abs() > seen.y.abs() {
                let x = area.left() + (area.width() / 4.0).min(area.width() - MIN_MEASURED_POINTS);
                (egui::pos2(x, area.top() - 4.0), Align2::CENTER_BOTTOM)
            } else {
                let y =
                    area.bottom() - (area.height() / 4.0).min(area.height() - MIN_MEASURED_POINTS);
                (egui::pos2(area.left() - 4.0, y), Align2::RIGHT_CENTER)
            };
            let length = shortest(tidy(snap(bounds.size()[axis], 0.01)));
            let text = format!("{} {length}", AXIS_NAMES[axis]);
            stage.view3d.caption(ui, at, align, &text, AXES[axis]);
        }
        Some(())
    }
}
