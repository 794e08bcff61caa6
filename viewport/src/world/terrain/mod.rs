//! A heightmap's mesh. It is made in chunks, each as fine as the view can show and down to single
//! pixels, so neither drawing it nor a stroke of the brush costs more on a larger picture.

mod chunk;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use ozforge_core::ozone::terrain::{BARE_COLOR, Ground};
use ozforge_core::picture::Raster;
use ozforge_core::space::to_view;

use crate::{Batch, Cover, Geometry, Lens, Look, Pass, Vertex};
use chunk::{Chunk, Detail};

/// A chunk is dropped once this many views in a row have done without it. Four panes take turns.
const KEPT_FOR_VIEWS: u64 = 8;

/// Without it, a gentle hill cannot be told from level ground.
const RELIEF: f32 = 2.5;

#[derive(Default)]
pub(super) struct TerrainMesh {
    /// What the chunks were made from.
    heights: Option<Arc<Raster>>,
    cover: Option<Cover>,
    /// Each with the last view that it was in.
    chunks: HashMap<Chunk, (Geometry, u64)>,
    view_count: u64,
}

impl TerrainMesh {
    /// One for each chunk in view.
    pub fn batches(&mut self, ground: &Ground, cover: Option<&Raster>, lens: &Lens) -> Vec<Batch> {
        self.follow_heights(&ground.heights);
        self.follow_cover(cover);
        self.view_count += 1;

        let bounds = ground.bounds.map(to_view);
        let size = bounds.size().max(Vec3::splat(1e-3));
        let place = Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, bounds.min);
        let plain = plain_vertex(cover.is_some());

        let mut batches = Vec::new();
        for chunk in Detail::new(lens, bounds, &ground.heights).chunks_in_view() {
            let make = || (Geometry::of(chunk.vertices(&ground.heights, plain)), 0);
            let (geometry, last_view) = self.chunks.entry(chunk).or_insert_with(make);
            *last_view = self.view_count;
            batches.push(Batch {
                place,
                cover: self.cover.clone(),
                ..Batch::new(
                    geometry,
                    Pass::Solid,
                    Look {
                        relief: RELIEF,
                        ..Look::default()
                    },
                )
            });
        }
        let now = self.view_count;
        self.chunks
            .retain(|_, (_, last_view)| now - *last_view < KEPT_FOR_VIEWS);
        batches
    }

    fn follow_heights(&mut self, heights: &Arc<Raster>) {
        match self.heights.replace(heights.clone()) {
            Some(old) if Arc::ptr_eq(&old, heights) => {}
            Some(old) if old.size() == heights.size() => {
                if let Some(changed) = heights.changed_from(&old) {
                    self.chunks
                        .retain(|chunk, _| !chunk.sources().touches(changed));
                }
            }
            _ => self.chunks.clear(),
        }
    }

    fn follow_cover(&mut self, picture: Option<&Raster>) {
        if picture.is_some() != self.cover.is_some() {
            self.chunks.clear();
        }
        self.cover = picture.map(|picture| match &self.cover {
            Some(cover) => cover.following(picture),
            None => Cover::new(picture),
        });
    }
}

fn plain_vertex(has_cover: bool) -> Vertex {
    let [red, green, blue] = if has_cover { [255; 3] } else { BARE_COLOR };
    Vertex {
        texel: if has_cover { Vec3::Z } else { Vec3::ZERO },
        ..Vertex::new(Vec3::ZERO, Vec3::Y, [red, green, blue, 255])
    }
}
