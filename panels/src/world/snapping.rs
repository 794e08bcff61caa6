//! Snapping to the faces of the brushes nearby, where one is nearer than the grid.

use std::collections::HashSet;

use glam::Vec3;
use ozforge_core::ItemId;
use ozforge_core::number::tidy;
use ozforge_core::space::{Bounds, to_view};
use ozforge_viewport::world::Face;

use super::stage::Stage;

/// How near a face must be on screen.
const REACH_POINTS: f32 = 8.0;

pub(super) struct Magnet {
    /// In world units; 0 with snapping off.
    reach: f32,
    neighbours: Vec<Bounds>,
    /// The neighbours that have been snapped to.
    pub caught: Vec<Bounds>,
}

impl Magnet {
    /// For something that is being dragged to `area`. It ignores what is `dragged` or previewed.
    pub fn near(stage: &Stage<'_>, area: Bounds, grid: f32, dragged: &HashSet<ItemId>) -> Self {
        let on_screen = REACH_POINTS * stage.view3d.lens.scale_at(to_view(area.centre()));
        // Seen from afar, faces would else leave the grid no chance.
        let reach = on_screen.min(grid / 2.0);
        let widened = Bounds {
            min: area.min - reach,
            max: area.max + reach,
        };

        let mut near = stage.scene.touching(widened);
        near.retain(|(id, _)| !dragged.contains(id) && stage.world.entry(*id).is_some());
        let brushes = near.iter().filter_map(|(_, item)| item.brush());
        Self {
            reach,
            neighbours: brushes
                .map(|it| it.bounds().map(|corner| corner.map(tidy)))
                .collect(),
            caught: Vec::new(),
        }
    }

    /// The least move along the axis that puts one of `levels` on a neighbour's face.
    fn pull(&mut self, axis: usize, levels: &[f32]) -> Option<f32> {
        let mut best: Option<(f32, Bounds)> = None;
        for &neighbour in &self.neighbours {
            for face in [neighbour.min[axis], neighbour.max[axis]] {
                for level in levels {
                    let gap = face - level;
                    if gap.abs() < best.map_or(self.reach, |(best, _)| best.abs()) {
                        best = Some((gap, neighbour));
                    }
                }
            }
        }
        let (gap, neighbour) = best?;
        self.caught.push(neighbour);
        Some(gap)
    }

    /// How far to move `extent`: `on_grid`, except along an axis where `free` nearly meets a face.
    pub fn offset(&mut self, extent: Bounds, free: Vec3, on_grid: Vec3) -> Vec3 {
        let mut offset = on_grid;
        for axis in (0..3).filter(|&axis| free[axis] != 0.0) {
            let levels = [extent.min[axis], extent.max[axis]].map(|it| it + free[axis]);
            if let Some(gap) = self.pull(axis, &levels) {
                offset[axis] = tidy(free[axis] + gap);
            }
        }
        offset
    }

    /// `on_grid`, with each of these faces moved to a neighbour's if it is near one in `free`.
    pub fn faces(
        &mut self,
        faces: impl Iterator<Item = Face>,
        free: Bounds,
        on_grid: Bounds,
    ) -> Bounds {
        let mut bounds = on_grid;
        for face in faces {
            let level = face.level(free);
            if let Some(gap) = self.pull(face.axis, &[level]) {
                let snapped = face.moved(bounds, tidy(level + gap));
                if snapped.size()[face.axis] >= 0.1 {
                    bounds = snapped;
                }
            }
        }
        bounds
    }
}
