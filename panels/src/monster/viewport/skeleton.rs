//! Bones, sockets and colliders, drawn through the body, and clicking on them.

use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, Vec2, pos2, vec2};
use glam::{Mat4, Vec3};
use ozforge_core::monster::{Element, Layer, Placed, VolumeShape};
use ozforge_viewport::monster::{element_under, outline};

use super::Scene;
use super::overlays::Overlays;
use crate::theme::{self, hue, tokens};
use crate::{View, kind_icons, widgets};

const PICK_RADIUS: f32 = 6.0;
/// Keeps a dot visible against a body of any colour.
const OUTLINE_COLOR: Color32 = Color32::from_gray(20);
/// From one socket's label down to the next, at the least.
const LABEL_PITCH: f32 = 20.0;

/// Something on screen that a click can select: a line, or a point if both ends are the same.
pub(super) struct Mark {
    element: Element,
    ends: [Pos2; 2],
}

impl Mark {
    fn distance_to(&self, pointer: Pos2) -> f32 {
        let [from, to] = self.ends;
        let line = to - from;
        let share = ((pointer - from).dot(line) / line.length_sq().max(1e-6)).clamp(0.0, 1.0);
        // A point wins over a line that runs through it.
        let penalty = if from == to { 0.0 } else { PICK_RADIUS / 2.0 };
        pointer.distance(from.lerp(to, share)) + penalty
    }
}

pub(super) fn paint(scene: &Scene<'_>) -> Vec<Mark> {
    let mut marks = Vec::new();
    let shown = Overlays::of(scene);
    colliders(scene, &shown, &mut marks);
    selected_parts(scene);
    bones(scene, &shown, &mut marks);
    sockets(scene, &shown, &mut marks);
    marks
}

/// Paints the shape's outline, and returns its lines on screen.
pub(super) fn wire(
    scene: &Scene<'_>,
    frame: Mat4,
    shape: VolumeShape,
    stroke: Stroke,
) -> Vec<[Pos2; 2]> {
    outline(frame, shape)
        .into_iter()
        .filter_map(|[a, b]| scene.view3d.line(a, b, stroke))
        .collect()
}

fn selected_parts(scene: &Scene<'_>) {
    for &element in scene.selected {
        if let Element::Part(index) = element
            && let Some((_, frame)) = scene.stage.rig.frames(Placed { element, shape: 0 })
        {
            let size = scene.stage.monster().rig.parts[index].size;
            let stroke = Stroke::new(1.5, hue::YELLOW);
            wire(scene, frame, VolumeShape::Box { size }, stroke);
        }
    }
}

fn colliders(scene: &Scene<'_>, shown: &Overlays, marks: &mut Vec<Mark>) {
    let rig = &scene.stage.rig;
    for volume in rig.colliders() {
        let is_selected = volume
            .element
            .is_some_and(|element| scene.selected.contains(&element));
        let is_shown = is_selected || shown.layers[volume.layer as usize];
        if volume.layer == Layer::Attack || !is_shown {
            continue;
        }

        let (_, color) = kind_icons::of_layer(volume.layer);
        let stroke = if is_selected {
            Stroke::new(2.0, color)
        } else {
            Stroke::new(1.0, color.gamma_multiply(0.6))
        };
        for (frame, shape) in rig.placed(volume) {
            let lines = wire(scene, frame, shape, stroke);
            if let Some(element) = volume.element {
                marks.extend(lines.into_iter().map(|ends| Mark { element, ends }));
            }
            if let VolumeShape::Cylinder { radius, .. } = shape {
                step_ring(scene, radius, color);
            }
        }
    }
}

/// A ring around the navigation cylinder, at the height that the monster can step up.
fn step_ring(scene: &Scene<'_>, radius: f32, color: Color32) {
    let Scene { ui, view3d, .. } = *scene;
    let height = scene.stage.monster().definition.locomotion.step_height as f32;
    let frame = Mat4::from_translation(Vec3::Y * height);
    let ring = VolumeShape::Cylinder {
        radius,
        height: 0.0,
    };
    wire(scene, frame, ring, Stroke::new(1.5, color));

    if let Some(at) = view3d.project(Vec3::new(0.0, height, -radius)) {
        let text = format!("step {height} m");
        view3d.tag(ui, at, Align2::RIGHT_CENTER, &text, color);
    }
}

/// Makes a point on screen stand for the element: for a click, a tooltip and a screen reader.
fn mark_point(scene: &Scene<'_>, element: Element, at: Pos2, marks: &mut Vec<Mark>) {
    marks.push(Mark {
        element,
        ends: [at; 2],
    });

    let ui = scene.ui;
    let rect = Rect::from_center_size(at, Vec2::splat(8.0));
    let response = ui.interact(rect, ui.id().with(element), Sense::hover());
    let title = scene.stage.monster().title_of(element);
    let label = format!("{} {title}", element.kind_label());
    widgets::name(&response, format!("{label} in the viewport"));
    if !scene.view3d.response.dragged() {
        response.on_hover_text(label);
    }
}

/// A joint or a socket that is not painted keeps its mark, since pointing at it shows it.
fn bones(scene: &Scene<'_>, shown: &Overlays, marks: &mut Vec<Mark>) {
    let rig = &scene.stage.rig;
    let view3d = scene.view3d;
    let origin = |joint: usize| rig.joint_matrices()[joint].w_axis.truncate();
    for joint in 0..rig.joint_matrices().len() {
        if shown.joints
            && let Some(parent) = rig.parent_of(joint)
        {
            let color = tokens(scene.ui).text.gamma_multiply(0.4);
            view3d.line(origin(parent), origin(joint), (1.2, color));
        }
        let Some(at) = view3d.project(origin(joint)) else {
            continue;
        };

        mark_point(scene, Element::Joint(joint), at, marks);
        if shown.joints {
            let (radius, fill) = if scene.selected.contains(&Element::Joint(joint)) {
                (4.5, hue::YELLOW)
            } else {
                (2.6, Color32::from_gray(235))
            };
            view3d
                .painter
                .circle(at, radius, fill, (1.0, OUTLINE_COLOR));
        }
    }
}

/// The index and position of each socket that is on screen, from the top down.
fn visible_sockets(scene: &Scene<'_>) -> Vec<(usize, Pos2)> {
    let rig = &scene.stage.rig;
    let mut visible = Vec::new();
    for index in 0..rig.monster().rig.sockets.len() {
        if let Some(frame) = rig.socket_matrix(index)
            && let Some(at) = scene.view3d.project(frame.w_axis.truncate())
            && scene.view3d.response.rect.contains(at)
        {
            visible.push((index, at));
        }
    }
    visible.sort_by(|(_, a), (_, b)| a.y.total_cmp(&b.y));
    visible
}

/// Labels stand in a column beside the monster, so that they hide neither it nor each other.
fn sockets(scene: &Scene<'_>, shown: &Overlays, marks: &mut Vec<Mark>) {
    let Scene { ui, view3d, .. } = *scene;
    let rig = &scene.stage.rig;
    let joints = rig.joint_matrices().iter();
    let leftmost = joints
        .filter_map(|joint| view3d.project(joint.w_axis.truncate()))
        .map(|at| at.x)
        .fold(f32::MAX, f32::min);
    let column_x = (leftmost - 60.0).max(view3d.response.rect.left() + 100.0);

    let painter = &view3d.painter;
    let mut label_at = pos2(column_x, f32::MIN);
    for (index, at) in visible_sockets(scene) {
        let element = Element::Socket(index);
        let color = if scene.selected.contains(&element) {
            hue::YELLOW
        } else {
            hue::SKY
        };
        mark_point(scene, element, at, marks);

        if shown.socket_labels {
            label_at.y = at.y.max(label_at.y + LABEL_PITCH);
            painter.line_segment([label_at, at], (1.0, color.gamma_multiply(0.35)));
            let id = &rig.monster().rig.sockets[index].id;
            let text_color = theme::legible(ui, color);
            let plate = view3d.tag(ui, label_at, Align2::RIGHT_CENTER, id, text_color);
            view3d.name(ui, plate, &format!("Label of socket {id}"));
            let ends = [plate.left_center(), plate.right_center()];
            marks.push(Mark { element, ends });
        }
        if shown.sockets {
            let diamond = vec![
                at + vec2(0.0, -5.0),
                at + vec2(5.0, 0.0),
                at + vec2(0.0, 5.0),
                at + vec2(-5.0, 0.0),
            ];
            painter.add(Shape::convex_polygon(diamond, color, (1.0, OUTLINE_COLOR)));
        }
    }
}

pub(super) fn pick(scene: &Scene<'_>, view: &mut View<'_>, marks: &[Mark]) {
    let menu_click = scene.view3d.menu_click();
    let Some(pointer) = scene.view3d.click().or(menu_click) else {
        return;
    };
    let element = element_at(scene, marks, pointer);
    match element.and_then(|element| scene.stage.target(element)) {
        // A menu that is opened on the selection is for all of it.
        Some(target) if menu_click.is_some() && view.selection().contains(&target) => {}
        Some(target) => view.click_select(scene.ui, target),
        None => view.select([]),
    }
}

/// The nearest mark, else the body under the pointer. While posing, anything stands for its joint.
pub(super) fn element_at(scene: &Scene<'_>, marks: &[Mark], pointer: Pos2) -> Option<Element> {
    let nearest = marks
        .iter()
        .filter(|mark| !scene.options.poses || matches!(mark.element, Element::Joint(_)))
        .map(|mark| (mark.element, mark.distance_to(pointer)))
        .filter(|&(_, distance)| distance <= PICK_RADIUS)
        .min_by(|(_, a), (_, b)| a.total_cmp(b));
    let on_body = || element_under(&scene.stage.rig, scene.tier, scene.view3d.ray(pointer));
    let (element, _) = nearest.or_else(on_body)?;
    if !scene.options.poses {
        return Some(element);
    }

    let monster = scene.stage.monster();
    let joint = monster.joint_index(monster.joint_of(element)?)?;
    Some(Element::Joint(joint))
}
