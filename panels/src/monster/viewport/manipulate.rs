//! Dragging the gizmo or a handle of the selected element.

use egui::{Align2, Color32, Key, Mesh, Pos2, Rect, Rgba, Sense, Vec2};
use glam::Mat4;
use ozforge_core::monster::{Element, KeySpot, Nudge, Placed};
use ozforge_core::preview::Preview;
use ozforge_viewport::monster::Gizmo;

use super::Scene;
use super::handles::{self, Handle};
use crate::theme::AXES;
use crate::{View, widgets};

const HANDLE_RADIUS: f32 = 4.5;

enum Drag {
    /// The frames of the parent and of the thing when the drag began; a spot if it sets a key.
    Gizmo {
        placed: Placed,
        parent: Mat4,
        start: Mat4,
        spot: Option<KeySpot>,
    },
    /// How far along its axis the handle was taken hold of.
    Handle(Handle, f32),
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
        let Some(&element) = scene
            .selected
            .last()
            .filter(|_| scene.stage.filed().is_some())
        else {
            return false;
        };
        let view3d = scene.view3d;
        let handles = handles::of(&scene.stage.rig, element);
        let shapes = handles.last().map_or(1, |handle| handle.shape + 1);
        let placed = Placed {
            element,
            shape: self.shape.min(shapes - 1),
        };
        let frames = scene.stage.rig.frames(placed);
        self.gizmo.set_up(
            scene.options.gizmo,
            &view3d.lens,
            AXES.map(|color| [color.r(), color.g(), color.b()]),
        );
        let handle_at = |pointer: Pos2| {
            handles.iter().find(|handle| {
                view3d
                    .project(handle.position)
                    .is_some_and(|at| at.distance(pointer) <= HANDLE_RADIUS + 3.0)
            })
        };

        if let Some(origin) = view3d.drag_start() {
            let grip = |handle: &Handle| {
                Some(Drag::Handle(
                    *handle,
                    view3d
                        .ray(origin)
                        .along_line(handle.position, handle.direction.normalize())?,
                ))
            };
            let spot = scene
                .stage
                .key_spot()
                .filter(|_| scene.options.poses && matches!(element, Element::Joint(_)));
            self.drag = handle_at(origin).and_then(grip).or_else(|| {
                let (parent, start) = frames?;
                self.gizmo
                    .begin(start, view3d.local(origin))
                    .then_some(Drag::Gizmo {
                        placed,
                        parent,
                        start,
                        spot,
                    })
            });
        }
        let had_drag = self.drag.is_some();
        self.follow(scene, view);
        if let Some((_, frame)) = frames {
            if self.drag.is_none() {
                self.gizmo.rest(
                    frame,
                    view3d
                        .response
                        .hover_pos()
                        .map_or(glam::Vec2::splat(-1e4), |pointer| view3d.local(pointer)),
                );
            }
            self.paint_gizmo(scene, frame);
        }
        for handle in &handles {
            let Some(at) = view3d.project(handle.position) else {
                continue;
            };
            view3d.painter.circle(
                at,
                HANDLE_RADIUS,
                Color32::WHITE,
                (1.5, Color32::from_gray(20)),
            );
            let spot = scene.ui.interact(
                Rect::from_center_size(at, Vec2::splat(2.0 * HANDLE_RADIUS)),
                scene.ui.id().with(handle.label()),
                Sense::hover(),
            );
            widgets::name(&spot, handle.label());
        }
        self.shape_buttons(scene, placed, shapes);
        had_drag
    }

    /// Each other shape of a compound has a number that moves the gizmo to it.
    fn shape_buttons(&mut self, scene: &Scene<'_>, placed: Placed, shapes: usize) {
        for shape in (0..shapes).filter(|&shape| shape != placed.shape) {
            let centre = scene
                .stage
                .rig
                .frames(Placed { shape, ..placed })
                .and_then(|(_, frame)| scene.view3d.project(frame.w_axis.truncate()));
            let Some(at) = centre else { continue };
            let plate = scene.view3d.tag(
                scene.ui,
                at,
                Align2::CENTER_CENTER,
                &(shape + 1).to_string(),
                crate::theme::tokens(scene.ui).text,
            );
            let button = scene
                .ui
                .interact(plate, scene.ui.id().with(("shape", shape)), Sense::click())
                .on_hover_text("Put the gizmo on this shape");
            widgets::name(&button, format!("Shape {}", shape + 1));
            if button.clicked() {
                self.shape = shape;
            }
        }
    }

    fn follow(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let Some(drag) = self.drag.take() else { return };
        if scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            return view.preview(None);
        }
        let latest = scene
            .ui
            .pointer_latest_pos()
            .and_then(|pointer| self.preview(scene, &drag, pointer))
            .or(view.state.preview.clone());
        if scene.view3d.response.dragged() {
            self.drag = Some(drag);
            return view.preview(latest);
        }
        let label = match drag {
            Drag::Gizmo { spot: Some(_), .. } => "Pose".to_owned(),
            Drag::Gizmo { .. } => format!("{:?}", scene.options.gizmo.mode),
            Drag::Handle(..) => "Resize".to_owned(),
        };
        if let Some(preview) = latest {
            view.commit(&label, preview);
        }
    }

    fn preview(&mut self, scene: &Scene<'_>, drag: &Drag, pointer: Pos2) -> Option<Preview> {
        match drag {
            Drag::Gizmo {
                placed,
                parent,
                start,
                spot,
            } => {
                let nudge = Nudge::between(
                    *parent,
                    *start,
                    self.gizmo.drag(scene.view3d.local(pointer))?,
                );
                scene.stage.preview(|monster| match (spot, placed.element) {
                    (Some(spot), Element::Joint(joint)) => {
                        _ = monster.key_joint(spot, joint, Some(&nudge))
                    }
                    _ => monster.nudge(*placed, &nudge),
                })
            }
            Drag::Handle(handle, grip) => {
                let metres = (scene
                    .view3d
                    .ray(pointer)
                    .along_line(handle.position, handle.direction.normalize())?
                    - grip)
                    / handle.direction.length();
                scene.stage.preview(|monster| {
                    handle.pull(
                        monster,
                        metres,
                        if scene.options.gizmo.snaps {
                            0.05
                        } else {
                            0.01
                        },
                    )
                })
            }
        }
    }

    fn paint_gizmo(&self, scene: &Scene<'_>, frame: Mat4) {
        let shape = self.gizmo.shape();
        let origin = scene.view3d.response.rect.min;
        let mut mesh = Mesh {
            indices: shape.indices,
            ..Mesh::default()
        };
        let vertex =
            |([x, y], [red, green, blue, alpha]): ([f32; 2], [f32; 4])| egui::epaint::Vertex {
                pos: origin + egui::vec2(x, y),
                uv: egui::epaint::WHITE_UV,
                color: Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
            };
        mesh.vertices = shape
            .vertices
            .into_iter()
            .zip(shape.colors)
            .map(vertex)
            .collect();
        scene.view3d.painter.add(mesh);
        if let Some(centre) = scene.view3d.project(frame.w_axis.truncate()) {
            let ring = Rect::from_center_size(centre, Vec2::splat(2.0 * Gizmo::RADIUS));
            widgets::name(
                &scene
                    .ui
                    .interact(ring, scene.ui.id().with("gizmo"), Sense::hover()),
                "Gizmo",
            );
        }
    }
}
