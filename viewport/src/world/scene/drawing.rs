//! Turns the scene's slots into pages of vertices, and those into batches.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use ozforge_core::ItemId;
use ozforge_core::ozone::geometry::Solid;
use ozforge_core::ozone::scenery::MaterialLayers;

use super::slot::{Shape, Slot};
use super::{PAGE_ITEMS, SHAPE_PASSES, Scene};
use crate::world::surfaces::{self, Material};
use crate::{Batch, Geometry, Lens, Look, Pass, Vertex};

impl Scene {
    /// How many of [`Self::batches`], from the first, hold the brushes that the game draws.
    pub const BRUSH_BATCHES: usize = 4;

    pub(super) fn rebuild(&mut self, page: usize) {
        let mut pages = SHAPE_PASSES.map(|pass| (pass, Vec::new()));
        let slots = self.slots[page * PAGE_ITEMS..].iter().take(PAGE_ITEMS);
        for slot in slots.flatten() {
            self.add_triangles(slot, |pass, triangle| {
                if let Some((_, vertices)) = pages.iter_mut().find(|(own, _)| *own == pass) {
                    vertices.extend(triangle);
                }
            });
        }

        for (pass, vertices) in pages {
            set_page(self.shapes.entry(pass).or_default(), page, vertices);
        }
    }

    fn add_triangles(&self, slot: &Slot, mut add: impl FnMut(Pass, [Vertex; 3])) {
        let scenery = &self.props.scenery;
        if let Some(Shape { brush, material }) = slot.shape {
            let material_of = |face: Option<usize>| {
                if face.is_some_and(|face| slot.item.singles_out(face)) {
                    Material::of_brush(&slot.item, brush.solid, face, scenery)
                } else {
                    material
                }
            };
            surfaces::add_triangles(&brush, material_of, &mut add);
        }

        if let Some(cube) = slot.item.stray_brush()
            && let Some(brush) = surfaces::shape(&cube)
        {
            let material = Material::of_brush(&cube, brush.solid, None, scenery);
            surfaces::add_triangles(&brush, |_| material, &mut add);
        }
    }

    /// Eight for any number of brushes and pictures, of which the first is the solid brushes. Then one
    /// for each set of like props and each chunk of terrain, one for all particles, and the sky.
    ///
    /// In a flat view all but the brushes are see-through; see [`Batch::into_wireframe`] for those.
    pub fn batches(&mut self, selected: &[ItemId], accent: Vec3, lens: &Lens) -> Vec<Batch> {
        if self.highlighted.as_deref() != Some(selected) {
            self.rebuild_highlight(selected);
        }
        self.prepare_motion();

        let mut batches = self.brush_batches(accent);
        let grounds = self.ground_batches(lens).into_iter();
        let props = self.prop_batches(lens).into_iter();
        if lens.camera.is_flat {
            batches.extend(grounds.map(|it| it.into_faded_ground(lens)));
            batches.extend(props.map(Batch::into_faded_model));
        } else {
            batches.extend(props.chain(grounds));
            batches.extend(self.particle_batch(lens));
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
        let has_maps = |it: &MaterialLayers| it.normal.is_some() || it.emissive.is_some();
        let textured = |pass, look| Batch {
            pictures: self.pictures.clone(),
            has_maps: self.props.scenery.materials.values().any(has_maps),
            ..Batch::new(&self.shapes[&pass], pass, look)
        };
        let volumes = &self.shapes[&Pass::Glass];
        vec![
            textured(Pass::Solid, Look::default()),
            textured(Pass::Translucent, glass(Vec4::ONE, 0.75)),
            textured(Pass::Multiplied, glass(Vec4::ONE, 0.75)),
            textured(Pass::Added, Look::default()),
            Batch::new(volumes, Pass::Glass, glass(Vec4::ONE, 0.75)),
            Batch::new(volumes, Pass::Hidden, glass(Vec4::ONE.with_w(0.15), 0.13)),
            Batch::new(
                &self.highlight,
                Pass::Glass,
                Look {
                    edge_width: 2.2,
                    ..glass(accent.extend(0.0), 1.0)
                },
            ),
            Batch::new(
                &self.highlight,
                Pass::Hidden,
                glass(accent.extend(0.0), 0.4),
            ),
        ]
    }

    /// A shape shows by its edges, so that its pictures stay as they are. Anything else shows by its box.
    fn rebuild_highlight(&mut self, selected: &[ItemId]) {
        let mut vertices = Vec::new();
        for slot in selected.iter().filter_map(|&id| self.slot(id)) {
            let brush = slot.shape.map(|shape| shape.brush);
            let has_box = brush.is_some() || slot.prop.is_some() || slot.ground.is_some();
            let around = || slot.bounds().filter(|_| has_box).map(surfaces::as_box);
            let with_edges = brush.filter(|it| !matches!(it.solid, Solid::Sphere { .. }));
            if let Some(brush) = with_edges.or_else(around) {
                surfaces::add_plain(&brush, [255; 4], &mut vertices);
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
