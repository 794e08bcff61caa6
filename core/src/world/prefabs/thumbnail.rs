//! A small picture of a prefab: its brushes and models, each in its picture's mean colour.

use glam::Vec3;

use super::file::Prefab;
use crate::base::space::{to_file, to_view};
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::ozone::flags::UNDRAWN;
use crate::format::ozone::{Item, line_key};
use crate::media::model::{Facet, facets_thumbnail};
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::world::shaping::turn;
use crate::world::texturing::Picture;

const PLAIN: [u8; 3] = [176, 182, 192];
/// An entity with no model is a small diamond.
const MARK: [u8; 3] = [255, 214, 102];
const MARK_RADIUS: f32 = 0.4;
/// The mean is taken of one pixel in this many.
const SAMPLE_STEP: usize = 61;
/// What follows this many triangles is left out.
const MAX_FACETS: usize = 200_000;

fn mean(pixels: &Pixels) -> [u8; 3] {
    let solid = || {
        pixels
            .iter()
            .step_by(SAMPLE_STEP)
            .filter(|pixel| pixel[3] > 0)
    };
    let count = solid().count().max(1);
    [0, 1, 2]
        .map(|channel| (solid().map(|it| usize::from(it[channel])).sum::<usize>() / count) as u8)
}

struct Gathered<'a> {
    files: &'a Files,
    prefab: &'a Document,
    facets: Vec<Facet>,
}

impl Gathered<'_> {
    fn add(&mut self, corners: [Vec3; 3], color: [u8; 3]) {
        let corners = corners.map(to_view);
        self.facets.push(Facet { corners, color });
    }

    fn color_of(&self, item: &Item) -> Option<[u8; 3]> {
        let Picture::Path(path) = item.main_picture()? else {
            return None;
        };
        let picture = self
            .files
            .load(self.files.find_asset(self.prefab, &path)?)
            .ok()?;
        Some(mean(picture.picture()?))
    }

    fn add_model(&mut self, item: &Item, place: Vec3) -> Option<()> {
        let path = item.text(item.model_key()?)?;
        let model = self
            .files
            .load(self.files.find_asset(self.prefab, &path)?)
            .ok()?
            .model()?;
        let scale = Some(item.get(line_key::SCALE))
            .filter(|&it| it > 0.0)
            .unwrap_or(1.0);
        let yaw = item.get(line_key::YAW);

        let bones = model.rest_bones();
        for mesh in &model.meshes {
            let placed = |point| place + turn(to_file(point) * scale, yaw);
            let points: Vec<Vec3> = mesh.skinned(&bones).map(placed).collect();
            let color = model
                .picture_of(mesh.material)
                .map_or(model.materials[mesh.material].color, mean);
            for triangle in mesh.triangles.iter().take(MAX_FACETS) {
                self.add(triangle.map(|index| points[index as usize]), color);
            }
        }
        Some(())
    }

    fn add_item(&mut self, item: &Item) {
        if let Some(brush) = item.brush() {
            let color = self.color_of(item).unwrap_or(PLAIN);
            brush.polygons(|polygon| {
                for pair in polygon.corners[1..].windows(2) {
                    self.add(
                        [polygon.corners[0], pair[0], pair[1]].map(|it| it.position),
                        color,
                    );
                }
            });
        } else if let Some(place) = item.location()
            && self.add_model(item, place).is_none()
        {
            for octant in 0..8 {
                let sign = |axis: usize| if octant >> axis & 1 == 0 { 1.0 } else { -1.0 };
                self.add(
                    [0, 1, 2].map(|axis| place + Vec3::AXES[axis] * sign(axis) * MARK_RADIUS),
                    MARK,
                );
            }
        }
    }
}

/// This reads the prefab's pictures and models, which can take long.
pub fn thumbnail(files: &Files, prefab: FileId, side: usize) -> Result<Pixels, Refusal> {
    let mut gathered = Gathered {
        files,
        prefab: files.require(prefab)?,
        facets: Vec::new(),
    };
    for item in Prefab::read(files, prefab)?.lines.items {
        if item.get(line_key::FLAGS) & UNDRAWN == 0 && gathered.facets.len() < MAX_FACETS {
            gathered.add_item(&item);
        }
    }
    Ok(facets_thumbnail(&gathered.facets, side))
}
