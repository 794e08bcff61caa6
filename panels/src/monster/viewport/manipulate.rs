//! Dragging the gizmo or a handle of the selection.

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Align2, Color32, Key, Mesh, Pos2, Rect, Rgba, Sense, Vec2, vec2};
use glam::Mat4;
use ozforge_core::monster::{Element, Placed};
use ozforge_core::preview::Preview;
use ozforge_viewport::monster::Gizmo;

use super::Scene;
use super::gizmo_drag::{self, GizmoDrag};
use super::handles::{self, Handle};
use crate::theme::{AXES, tokens};
use crate::{View, widgets};

const HANDLE_RADIUS: f32 = 4.5;
/// A handle can be grabbed from a little outside its dot.
const GRAB_RADIUS: f32 = HANDLE_RADIUS + 3.0;
/// The steps to which a handle resizes, in metres, with snapping and without.
const SNAPPED_STEP: f32 = 0.05;
const FINE_STEP: f32 = 0.01;
/// Where the gizmo is told that the pointer is while it is outside the viewport.
const FAR_AWAY: glam::Vec2 = glam::Vec2::splat(-1e4);

enum Drag {
    Gizmo(Box<GizmoDrag>),
    Handle {
        handle: Handle,
        /// How far along its axis the handle was taken hold of.
        grip: f32,
    },
}

#[derive(Default)]
pub(super) struct Manipulator {
    gizmo: Gizmo,
    drag: Option<Drag>,
    /// Which shape of a compound the gizmo is on.
    shape: usize,
}

impl Manipulator {
    /// Returns whether it has the pointer.
    pub fn show(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        let Some(&element) = scene.selected.last() else {
            return false;
        };
        let is_for_this_mode = !scene.options.poses || matches!(element, Element::Joint(_));
        if scene.stage.filed().is_none() || !is_for_this_mode {
            return false;
        }

        let view3d = scene.view3d;
        let handles = handles::of(&scene.stage.rig, element);
        let shape_count = handles.last().map_or(1, |handle| handle.shape + 1);
        let placed = Placed {
            element: gizmo_drag::subject(scene.stage.monster(), element),
            shape: self.shape.min(shape_count - 1),
        };
        let colors = AXES.map(|color| [color.r(), color.g(), color.b()]);
        self.gizmo.set_up(scene.options.gizmo, &view3d.lens, colors);

        if let Some(origin) = view3d.drag_start() {
            self.drag = grab_handle(scene, &handles, origin);
            if self.drag.is_none() {
                self.drag = self.grab_gizmo(scene, view, placed, origin);
            }
        }
        let had_drag = self.drag.is_some();
        self.follow(scene, view);

        if let Some((_, frame)) = scene.stage.rig.frames(placed) {
            if self.drag.is_none() {
                let hover = view3d.response.hover_pos();
                let pointer = hover.map_or(FAR_AWAY, |pointer| view3d.local(pointer));
                self.gizmo.rest(frame, pointer);
            }
            self.paint_gizmo(scene, frame);
        }
        for handle in &handles {
            paint_handle(scene, handle);
        }
        self.shape_buttons(scene, placed, shape_count);
        had_drag
    }

    fn grab_gizmo(
        &mut self,
        scene: &Scene<'_>,
        view: &View<'_>,
        placed: Placed,
        pointer: Pos2,
    ) -> Option<Drag> {
        let (_, start) = scene.stage.rig.frames(placed)?;
        let is_hit = self.gizmo.begin(start, scene.view3d.local(pointer));
        if !is_hit {
            return None;
        }
        let drag = GizmoDrag::begin(scene, placed, view.playhead().pins_feet)?;
        Some(Drag::Gizmo(Box::new(drag)))
    }

    /// Each other shape of a compound has a number that moves the gizmo to it.
    fn shape_buttons(&mut self, scene: &Scene<'_>, placed: Placed, shape_count: usize) {
        let Scene { ui, view3d, .. } = *scene;
        for shape in (0..shape_count).filter(|&shape| shape != placed.shape) {
            let frames = scene.stage.rig.frames(Placed { shape, ..placed });
            let centre = frames.and_then(|(_, frame)| view3d.project(frame.w_axis.truncate()));
            let Some(at) = centre else { continue };

            let number = (shape + 1).to_string();
            let plate = view3d.tag(ui, at, Align2::CENTER_CENTER, &number, tokens(ui).text);
            let button = ui
                .interact(plate, ui.id().with(("shape", shape)), Sense::click())
                .on_hover_text("Put the gizmo on this shape");
            widgets::name(&button, format!("Shape {number}"));
            if button.clicked() {
                self.shape = shape;
            }
        }
    }

    /// Previews the drag while it lasts, commits it on release, and drops it on Esc.
    fn follow(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let Some(mut drag) = self.drag.take() else {
            return;
        };
        if scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            return view.preview(None);
        }

        let pointer = scene.ui.pointer_latest_pos();
        let fresh = pointer.and_then(|pointer| self.preview(scene, &mut drag, pointer));
        let latest = fresh.or(view.state.preview.clone());
        if scene.view3d.response.dragged() {
            self.drag = Some(drag);
            return view.preview(latest);
        }

        let label = match drag {
            Drag::Gizmo(drag) if drag.sets_keys() => "Pose".to_owned(),
            Drag::Gizmo(_) => format!("{:?}", scene.options.gizmo.mode),
            Drag::Handle { .. } => "Resize".to_owned(),
        };
        if let Some(preview) = latest {
            view.commit(&label, preview);
        }
    }

    fn preview(&mut self, scene: &Scene<'_>, drag: &mut Drag, pointer: Pos2) -> Option<Preview> {
        match drag {
            Drag::Gizmo(drag) => {
                let reached = self.gizmo.drag(scene.view3d.local(pointer))?;
                scene.stage.preview(|monster| drag.apply(monster, reached))
            }
            Drag::Handle { handle, grip } => {
                let pulled = along_axis(scene, handle, pointer)? - *grip;
                let metres = pulled / handle.direction.length();
                let step = if scene.options.gizmo.snaps {
                    SNAPPED_STEP
                } else {
                    FINE_STEP
                };
                scene.stage.preview(|it| handle.pull(it, metres, step))
            }
        }
    }

    fn paint_gizmo(&self, scene: &Scene<'_>, frame: Mat4) {
        let Scene { ui, view3d, .. } = *scene;
        let shape = self.gizmo.shape();
        let origin = view3d.response.rect.min;
        let vertex = |([x, y], [red, green, blue, alpha]): ([f32; 2], [f32; 4])| Vertex {
            pos: origin + vec2(x, y),
            uv: WHITE_UV,
            color: Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
        };
        let vertices = shape.vertices.into_iter().zip(shape.colors).map(vertex);
        view3d.painter.add(Mesh {
            indices: shape.indices,
            vertices: vertices.collect(),
            ..Mesh::default()
        });

        if let Some(centre) = view3d.project(frame.w_axis.truncate()) {
            let ring = Rect::from_center_size(centre, Vec2::splat(2.0 * Gizmo::RADIUS));
            let response = ui.interact(ring, ui.id().with("gizmo"), Sense::hover());
            widgets::name(&response, "Gizmo");
        }
    }
}

fn grab_handle(scene: &Scene<'_>, handles: &[Handle], pointer: Pos2) -> Option<Drag> {
    let &handle = handles.iter().find(|handle| {
        let at = scene.view3d.project(handle.position);
        at.is_some_and(|at| at.distance(pointer) <= GRAB_RADIUS)
    })?;
    let grip = along_axis(scene, &handle, pointer)?;
    Some(Drag::Handle { handle, grip })
}

/// How far outward from the handle the pointer is, along the handle's axis.
fn along_axis(scene: &Scene<'_>, handle: &Handle, pointer: Pos2) -> Option<f32> {
    let ray = scene.view3d.ray(pointer);
    ray.along_line(handle.position, handle.direction.normalize())
}

fn paint_handle(scene: &Scene<'_>, handle: &Handle) {
    let Scene { ui, view3d, .. } = *scene;
    let Some(at) = view3d.project(handle.position) else {
        return;
    };
    let outline = (1.5, Color32::from_gray(20));
    view3d
        .painter
        .circle(at, HANDLE_RADIUS, Color32::WHITE, outline);

    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * HANDLE_RADIUS));
    let response = ui.interact(rect, ui.id().with(handle.label()), Sense::hover());
    widgets::name(&response, handle.label());
}
