//! In Pose mode, the rings by which hands, feet and tips are pulled about, and the pole that aims a knee.

use egui::{Color32, CursorIcon, Key, Pos2, Rect, Sense, Stroke, Vec2};
use glam::Vec3;
use ozforge_core::monster::{Element, Limb, Posing};
use ozforge_core::preview::Preview;

use super::Scene;
use crate::theme::hue;
use crate::{View, widgets};

const RING_RADIUS: f32 = 8.0;
const POLE_RADIUS: f32 = 5.0;
const GRAB_RADIUS: f32 = 11.0;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    End,
    Pole,
}

#[derive(Clone)]
struct Handle {
    limb: Limb,
    role: Role,
    position: Vec3,
}

struct Drag {
    handle: Handle,
    posing: Posing,
    /// Where the pointer met the plane of the drag when it began.
    grip: Vec3,
    normal: Vec3,
}

#[derive(Default)]
pub(super) struct Reaching {
    drag: Option<Drag>,
}

impl Reaching {
    /// Returns whether it has the pointer.
    pub fn show(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        let spot = scene.stage.key_spot();
        let Some(spot) = spot.filter(|_| scene.options.poses && scene.stage.filed().is_some())
        else {
            self.drag = None;
            return false;
        };

        let posing = || Posing::begin(&scene.stage.rig, spot.clone());
        let mut handles = ends(scene);
        if self
            .drag
            .as_ref()
            .is_none_or(|it| it.handle.role == Role::Pole)
        {
            handles.extend(pole(scene, view, posing));
        }
        for handle in &handles {
            paint(scene, view, handle);
        }

        if let Some(origin) = scene.view3d.drag_start() {
            self.drag =
                nearest(scene, &handles, origin).and_then(|it| grab(scene, it, origin, posing()));
            if let Some(drag) = &self.drag {
                view.seek(view.playhead().micros);
                view.select(scene.stage.target(Element::Joint(drag.handle.limb.last())));
            }
        }
        let had_drag = self.drag.is_some();
        self.follow(scene, view);
        had_drag
    }

    /// Previews the drag while it lasts, commits it on release, and drops it on Esc.
    fn follow(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let Some(drag) = self.drag.take() else { return };
        if scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            return view.preview(None);
        }

        let pointer = scene.ui.pointer_latest_pos();
        let fresh = pointer.and_then(|pointer| drag.preview(scene, pointer));
        let latest = fresh.or(view.state.preview.clone());
        if scene.view3d.response.dragged() {
            self.drag = Some(drag);
            view.preview(latest);
        } else if let Some(preview) = latest {
            view.commit("Pose", preview);
        }
    }
}

impl Drag {
    fn preview(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<Preview> {
        let shift = scene
            .view3d
            .ray(pointer)
            .meet_plane(self.grip, self.normal)?
            - self.grip;
        let Handle {
            limb,
            role,
            position,
        } = &self.handle;
        scene.stage.preview(|monster| match role {
            Role::End => self.posing.pull(monster, limb, shift),
            Role::Pole => self.posing.point_knee(monster, limb, *position + shift),
        })
    }
}

fn ends(scene: &Scene<'_>) -> Vec<Handle> {
    let rig = &scene.stage.rig;
    let handle = |limb: &Limb| Handle {
        limb: limb.clone(),
        role: Role::End,
        position: rig.handle_of(limb),
    };
    rig.limbs()
        .iter()
        .filter(|it| it.can_reach())
        .map(handle)
        .collect()
}

/// Only the selected limb shows its pole.
fn pole(scene: &Scene<'_>, view: &View<'_>, posing: impl FnOnce() -> Posing) -> Option<Handle> {
    let &Element::Joint(joint) = scene.selected.last()? else {
        return None;
    };
    let limb = scene
        .stage
        .rig
        .limb_of(joint)
        .filter(|_| !view.playhead().is_playing)?;
    let [knee, position] = posing().pole(limb)?;
    scene.view3d.line(knee, position, (1.0, hue::ORANGE));
    Some(Handle {
        limb: limb.clone(),
        role: Role::Pole,
        position,
    })
}

fn nearest<'a>(scene: &Scene<'_>, handles: &'a [Handle], pointer: Pos2) -> Option<&'a Handle> {
    let distance = |handle: &'a Handle| {
        Some((
            handle,
            scene.view3d.project(handle.position)?.distance(pointer),
        ))
    };
    let within = handles
        .iter()
        .filter_map(distance)
        .filter(|&(_, it)| it <= GRAB_RADIUS);
    let (handle, _) = within.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(handle)
}

/// The drag stays in the plane that faces the camera.
fn grab(scene: &Scene<'_>, handle: &Handle, pointer: Pos2, posing: Posing) -> Option<Drag> {
    let [_, _, normal] = scene.view3d.lens.axes();
    Some(Drag {
        grip: scene
            .view3d
            .ray(pointer)
            .meet_plane(handle.position, normal)?,
        handle: handle.clone(),
        posing,
        normal,
    })
}

fn paint(scene: &Scene<'_>, view: &View<'_>, handle: &Handle) {
    let Scene { ui, view3d, .. } = *scene;
    let Some(at) = view3d.project(handle.position) else {
        return;
    };
    let hover = view3d.response.hover_pos();
    let is_hovered = hover.is_some_and(|pointer| pointer.distance(at) <= GRAB_RADIUS);
    if is_hovered {
        ui.set_cursor_icon(CursorIcon::Grab);
    }

    let is_pinned = handle.limb.stands && view.playhead().pins_feet;
    let (noun, radius, is_filled, color) = match handle.role {
        Role::End => ("End", RING_RADIUS, is_pinned, hue::GREEN),
        Role::Pole => ("Pole", POLE_RADIUS, true, hue::ORANGE),
    };
    let color = if is_hovered { Color32::WHITE } else { color };
    let fill = color.gamma_multiply(if is_filled { 0.7 } else { 0.1 });
    view3d
        .painter
        .circle_stroke(at, radius, Stroke::new(4.0, Color32::from_black_alpha(150)));
    view3d
        .painter
        .circle(at, radius, fill, Stroke::new(2.0, color));

    let label = format!("{noun} of {}", handle.limb.name);
    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * radius));
    widgets::name(
        &ui.interact(rect, ui.id().with(&label), Sense::hover()),
        label,
    );
}
