//! Turns the scene's slots into pages of vertices, and those into batches.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use ozforge_core::ItemId;

use super::slot::Shape;
use super::{PAGE_ITEMS, Scene};
use crate::world::surfaces::{self, Material};
use crate::{Batch, Geometry, Layers, Lens, Look, Pass, Vertex};

impl Scene {
    pub(super) fn rebuild(&mut self, page: usize) {
        let mut solid = Vec::new();
        let mut glass = Vec::new();
        let slots = self.slots[page * PAGE_ITEMS..].iter().take(PAGE_ITEMS);
        for slot in slots.flatten() {
            let Some(Shape { brush, material }) = slot.shape else {
                continue;
            };
            let material_of = |face: Option<usize>| {
                if face.is_some_and(|face| slot.item.singles_out(face)) {
                    Material::of_brush(&slot.item, brush.solid, face, &self.props.scenery)
                } else {
                    material
                }
            };
            surfaces::add_triangles(&brush, material_of, |is_opaque, triangle| {
                if is_opaque {
                    solid.extend(triangle);
                } else {
                    glass.extend(triangle);
                }
            });
        }

        set_page(&mut self.solid, page, solid);
        set_page(&mut self.glass, page, glass);
    }

    /// Five for any number of brushes, of which the first is the solid ones; then one for each prop.
    pub fn batches(&mut self, selected: &[ItemId], accent: Vec3, lens: &Lens) -> Vec<Batch> {
        if self.highlighted.as_deref() != Some(selected) {
            self.rebuild_highlight(selected);
        }

        let mut batches = self.brush_batches(accent);
        for (&slot, marker) in &self.markers {
            let Some(prop) = self.slots[slot].as_ref().and_then(|it| it.prop.as_ref()) else {
                continue;
            };
            match self.moved.get(&marker.id) {
                None => batches.push(prop.batch(lens, Mat4::IDENTITY)),
                Some(&Some(moved)) => batches.push(prop.batch(lens, moved)),
                // The play has removed it.
                Some(None) => {}
            }
        }
        if !lens.camera.is_flat {
            batches.extend(self.props.sky(lens));
        }
        batches
    }

    fn brush_batches(&self, accent: Vec3) -> Vec<Batch> {
        let glass = |tint: Vec4, edge_alpha| Look {
            tint,
            edge_brightness: 1.0,
            edge_alpha,
            glow: 1.0,
            ..Look::default()
        };
        let textured = |batch| Batch {
            pictures: Layers::of(&self.props.scenery.layers),
            ..batch
        };
        vec![
            textured(Batch::new(&self.solid, Pass::Solid, Look::default())),
            textured(Batch::new(&self.glass, Pass::Glass, glass(Vec4::ONE, 0.75))),
            Batch::new(
                &self.glass,
                Pass::Hidden,
                glass(Vec4::ONE.with_w(0.15), 0.13),
            ),
            Batch::new(&self.highlight, Pass::Glass, glass(accent.extend(1.0), 1.0)),
            Batch::new(
                &self.highlight,
                Pass::Hidden,
                glass(accent.extend(0.2), 0.45),
            ),
        ]
    }

    /// A shape is washed over faintly, and a prop gets the outline of its box.
    fn rebuild_highlight(&mut self, selected: &[ItemId]) {
        let mut vertices = Vec::new();
        for slot in selected.iter().filter_map(|&id| self.slot(id)) {
            if let Some(shape) = &slot.shape {
                let alpha = shape.material.alpha() / 4 + 1;
                surfaces::add_plain(&shape.brush, [255, 255, 255, alpha], &mut vertices);
            } else if let Some(prop) = &slot.prop {
                let brush = surfaces::as_box(prop.bounds());
                surfaces::add_plain(&brush, [255, 255, 255, 1], &mut vertices);
            }
        }
        self.highlight.pages = vec![vertices.into()];
        self.highlighted = Some(selected.to_vec());
    }
}

fn set_page(geometry: &mut Geometry, page: usize, vertices: Vec<Vertex>) {
    if page >= geometry.pages.len() {
        geometry.pages.resize(page + 1, Arc::default());
    }
    geometry.pages[page] = vertices.into();
}
