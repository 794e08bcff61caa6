//! Bones, sockets and colliders, drawn through the body, and clicking on them.

use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, Vec2, vec2};
use glam::{Mat4, Vec3};
use ozforge_core::monster::{Element, Layer, Placed, VolumeShape};
use ozforge_viewport::monster::{element_under, outline};

use super::Scene;
use crate::theme::{hue, tokens};
use crate::{View, kind_icons, widgets};

const PICK_RADIUS: f32 = 6.0;

/// Something on screen that a click can select: a line, or a point if both ends are the same.
pub(super) struct Mark {
    element: Element,
    ends: [Pos2; 2],
}

impl Mark {
    fn distance_to(&self, pointer: Pos2) -> f32 {
        let [from, to] = self.ends;
        let share =
            ((pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
        // A point wins over a line that runs through it.
        pointer.distance(from.lerp(to, share)) + if from == to { 0.0 } else { PICK_RADIUS / 2.0 }
    }
}

pub(super) fn paint(scene: &Scene<'_>) -> Vec<Mark> {
    let mut marks = Vec::new();
    colliders(scene, &mut marks);
    for &element in scene.selected {
        if let (Element::Part(index), Some((_, frame))) = (
            element,
            scene.stage.rig.frames(Placed { element, shape: 0 }),
        ) {
            wire(
                scene,
                frame,
                VolumeShape::Box {
                    size: scene.stage.monster().rig.parts[index].size,
                },
                Stroke::new(1.5, hue::YELLOW),
            );
        }
    }
    bones(scene, &mut marks);
    sockets(scene, &mut marks);
    marks
}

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

fn colliders(scene: &Scene<'_>, marks: &mut Vec<Mark>) {
    let rig = &scene.stage.rig;
    for volume in rig
        .colliders()
        .iter()
        .filter(|volume| volume.layer != Layer::Attack)
    {
        let is_selected = volume
            .element
            .is_some_and(|element| scene.selected.contains(&element));
        if !is_selected && !scene.options.layers[volume.layer as usize] {
            continue;
        }
        let color = kind_icons::of_layer(volume.layer).1;
        let stroke = if is_selected {
            Stroke::new(2.0, color)
        } else {
            Stroke::new(1.0, color.gamma_multiply(0.6))
        };
        for (frame, shape) in rig.placed(volume) {
            let lines = wire(scene, frame, shape, stroke);
            marks.extend(lines.into_iter().filter_map(|ends| {
                Some(Mark {
                    element: volume.element?,
                    ends,
                })
            }));
            if let VolumeShape::Cylinder { radius, .. } = shape {
                let height = scene.stage.monster().definition.locomotion.step_height as f32;
                wire(
                    scene,
                    Mat4::from_translation(Vec3::Y * height),
                    VolumeShape::Cylinder {
                        radius,
                        height: 0.0,
                    },
                    Stroke::new(1.5, color),
                );
                if let Some(at) = scene.view3d.project(Vec3::new(0.0, height, -radius)) {
                    scene.view3d.tag(
                        scene.ui,
                        at,
                        Align2::RIGHT_CENTER,
                        &format!("step {height} m"),
                        color,
                    );
                }
            }
        }
    }
}

fn spot(scene: &Scene<'_>, element: Element, at: Pos2, marks: &mut Vec<Mark>) {
    marks.push(Mark {
        element,
        ends: [at; 2],
    });
    let response = scene.ui.interact(
        Rect::from_center_size(at, Vec2::splat(8.0)),
        scene.ui.id().with(element),
        Sense::hover(),
    );
    let label = format!(
        "{} {}",
        element.kind_label(),
        scene.stage.monster().title_of(element)
    );
    widgets::name(&response, format!("{label} in the viewport"));
    if !scene.view3d.response.dragged() {
        response.on_hover_text(label);
    }
}

fn bones(scene: &Scene<'_>, marks: &mut Vec<Mark>) {
    let rig = &scene.stage.rig;
    let origin = |joint: usize| rig.joint_matrices()[joint].w_axis.truncate();
    for joint in 0..rig.joint_matrices().len() {
        let is_selected = scene.selected.contains(&Element::Joint(joint));
        if !is_selected && !scene.options.shows_bones {
            continue;
        }
        if let Some(parent) = rig.parent_of(joint).filter(|_| scene.options.shows_bones) {
            scene.view3d.line(
                origin(parent),
                origin(joint),
                (1.2, tokens(scene.ui).text.gamma_multiply(0.4)),
            );
        }
        if let Some(at) = scene.view3d.project(origin(joint)) {
            let (radius, fill) = if is_selected {
                (4.5, hue::YELLOW)
            } else {
                (2.6, Color32::from_gray(235))
            };
            scene
                .view3d
                .painter
                .circle(at, radius, fill, (1.0, Color32::from_gray(20)));
            spot(scene, Element::Joint(joint), at, marks);
        }
    }
}

/// Labels stand in a column beside the monster, so that they hide neither it nor each other.
fn sockets(scene: &Scene<'_>, marks: &mut Vec<Mark>) {
    let rig = &scene.stage.rig;
    let view3d = scene.view3d;
    let is_shown = |index: &usize| {
        scene.options.shows_sockets || scene.selected.contains(&Element::Socket(*index))
    };
    let place = |index: usize| {
        Some((
            index,
            view3d.project(rig.socket_matrix(index)?.w_axis.truncate())?,
        ))
    };
    let mut shown: Vec<(usize, Pos2)> = (0..rig.monster().rig.sockets.len())
        .filter(is_shown)
        .filter_map(place)
        .collect();
    shown.retain(|(_, at)| view3d.response.rect.contains(*at));
    shown.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let leftmost = rig
        .joint_matrices()
        .iter()
        .filter_map(|joint| view3d.project(joint.w_axis.truncate()))
        .map(|at| at.x)
        .fold(f32::MAX, f32::min);
    let mut next = egui::pos2(
        (leftmost - 60.0).max(view3d.response.rect.left() + 100.0),
        f32::MIN,
    );
    for (index, at) in shown {
        let element = Element::Socket(index);
        let color = if scene.selected.contains(&element) {
            hue::YELLOW
        } else {
            hue::SKY
        };
        next.y = at.y.max(next.y + 20.0);
        view3d
            .painter
            .line_segment([next, at], (1.0, color.gamma_multiply(0.35)));
        let corners = [
            vec2(0.0, -5.0),
            vec2(5.0, 0.0),
            vec2(0.0, 5.0),
            vec2(-5.0, 0.0),
        ]
        .map(|corner| at + corner);
        view3d.painter.add(Shape::convex_polygon(
            corners.to_vec(),
            color,
            Stroke::new(1.0, Color32::from_gray(20)),
        ));
        let plate = view3d.tag(
            scene.ui,
            next,
            Align2::RIGHT_CENTER,
            &rig.monster().rig.sockets[index].id,
            crate::theme::legible(scene.ui, color),
        );
        marks.push(Mark {
            element,
            ends: [plate.left_center(), plate.right_center()],
        });
        spot(scene, element, at, marks);
    }
}

/// While posing, anything that is clicked stands for its joint.
pub(super) fn pick(scene: &Scene<'_>, view: &mut View<'_>, marks: &[Mark]) {
    let monster = scene.stage.monster();
    let menu_click = scene.view3d.menu_click();
    let Some(pointer) = scene.view3d.click().or(menu_click) else {
        return;
    };
    let near = marks
        .iter()
        .filter(|mark| !scene.options.poses || matches!(mark.element, Element::Joint(_)));
    let nearest = near
        .map(|mark| (mark.distance_to(pointer), mark.element))
        .filter(|&(distance, _)| distance <= PICK_RADIUS)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let part = || {
        element_under(&scene.stage.rig, scene.tier, scene.view3d.ray(pointer))
            .map(|(element, _)| element)
    };
    let mut element = nearest.map(|(_, element)| element).or_else(part);
    if scene.options.poses {
        element = element
            .and_then(|element| monster.joint_index(monster.joint_of(element)?))
            .map(Element::Joint);
    }
    match element.and_then(|element| scene.stage.target(element)) {
        Some(target) if menu_click.is_some() && view.selection().contains(&target) => {}
        Some(target) => view.click_select(scene.ui, target),
        None => view.select([]),
    }
}
