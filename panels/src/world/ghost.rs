//! Boxes that are not in the world yet, painted over it.

use egui::{Color32, Shape, Stroke};
use glam::Vec3;
use ozforge_core::space::{Bounds, to_view};
use ozforge_viewport::world::Face;

use super::stage::Stage;

/// More boxes than this are shown by their outlines only, and more than four times as many not at all.
const MAX_FILLED: usize = 150;

pub(super) fn outline(stage: &Stage<'_>, bounds: Bounds, stroke: impl Into<Stroke>) {
    let stroke = stroke.into();
    let corners = bounds.corners().map(to_view);
    for from in 0..8 {
        for axis_bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
            stage
                .view3d
                .line(corners[from], corners[from | axis_bit], stroke);
        }
    }
}

/// Washes over the faces that are turned to the eye, and outlines the box.
pub(super) fn fill(stage: &Stage<'_>, bounds: Bounds, color: Color32) {
    let eye = ozforge_core::space::to_file(stage.view3d.lens.eye);
    for face in Face::all() {
        if (eye - face.centre(bounds)).dot(face.outward()) <= 0.0 {
            continue;
        }
        let flat = face.flattened(bounds);
        let across = Vec3::AXES[(face.axis + 1) % 3] * flat.size();
        let corners = [flat.min, flat.min + across, flat.max, flat.max - across];
        let on_screen: Option<Vec<_>> = corners.into_iter().map(|it| stage.project(it)).collect();

        // Each axis gets its own shade, so that the shape reads.
        let opacity = [0.16, 0.24, 0.34][face.axis];
        if let Some(points) = on_screen {
            let mut mesh = egui::Mesh::default();
            for point in points {
                mesh.colored_vertex(point, color.gamma_multiply(opacity));
            }
            mesh.indices.extend([0, 1, 2, 0, 2, 3]);
            stage.view3d.painter.add(Shape::mesh(mesh));
        }
    }
    outline(stage, bounds, (1.25, color));
}

pub(super) fn boxes(stage: &Stage<'_>, all: &[Bounds], color: Color32) {
    for &bounds in all.iter().take(4 * MAX_FILLED) {
        if all.len() <= MAX_FILLED {
            fill(stage, bounds, color);
        } else {
            outline(stage, bounds, (1.0, color));
        }
    }
}
