//! Drawing a brush: first its outline on a surface, then its height.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Key, Pos2, Ui};
use ozforge_core::Refusal;
use ozforge_core::number::{snap, tidy};
use ozforge_core::ozone::building::Site;
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::preview::{Pending, Preview};
use ozforge_core::space::Bounds;
use ozforge_viewport::world::{DrawBox, Resize};

use crate::View;
use crate::world::gestures::{drawn_box, measured};
use crate::world::overlay;
use crate::world::snapping::Magnet;
use crate::world::stage::Stage;
use crate::world::tools::Tools;

/// The height stays as it is until the pointer has moved this far, so that a second click takes it.
const STILL_POINTS: f32 = 4.0;

pub(super) struct NewBrush {
    pub kind: Kind,
    outline: DrawBox,
    bounds: Option<Bounds>,
    raising: Option<Raising>,
}

struct Raising {
    resize: Resize,
    /// Where the outline was let go; `None` once the pointer has left there.
    resting_at: Option<Pos2>,
}

impl NewBrush {
    pub fn is_raising(&self) -> bool {
        self.raising.is_some()
    }

    /// Begins a brush in `slot`, follows the pointer with it, and empties the slot when it is added.
    pub fn follow(
        slot: &mut Option<Self>,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        site: &Site,
        kind: Kind,
        tools: &Tools,
    ) {
        let grid = tools.snap();
        let footing = stage
            .view3d
            .drag_start()
            .and_then(|at| stage.footing_off_kerbs(at));
        if slot.is_none()
            && let Some(footing) = footing
        {
            *slot = Some(Self {
                kind,
                outline: DrawBox::with_height(
                    footing.point,
                    footing.normal,
                    tools.building.brush_height(),
                ),
                bounds: None,
                raising: None,
            });
        }
        let (Some(brush), Some(pointer)) = (slot.as_mut(), ui.pointer_latest_pos()) else {
            return;
        };

        let is_done = if brush.is_raising() {
            brush.raise(stage, pointer, grid);
            let is_pressed = stage.view3d.click().is_some() || stage.view3d.drag_start().is_some();
            is_pressed || ui.input(|input| input.key_pressed(Key::Enter))
        } else {
            brush.draw_outline(stage, pointer, grid)
        };

        match brush.preview(view, stage, site) {
            Some(Ok(preview)) if is_done => view.commit("Draw", preview),
            Some(Ok(preview)) => view.preview(Some(preview)),
            Some(Err(refusal)) => view.refuse(refusal),
            None => {}
        }
        if let Some(bounds) = brush.bounds {
            overlay::paint_measure(ui, stage.view3d, &measured("Size", bounds.size()));
        }
        if is_done {
            *slot = None;
        }
    }

    /// Returns whether the brush is complete. In a flat view its height points at the eye, and cannot be shown.
    fn draw_outline(&mut self, stage: &Stage<'_>, pointer: Pos2, grid: f32) -> bool {
        let ray = stage.ray(pointer);
        self.bounds = drawn_box(stage, &self.outline, ray, grid).or(self.bounds);
        if stage.view3d.response.dragged() {
            return false;
        }
        let (Some(bounds), Some(held)) = (self.bounds, self.outline.reached(ray)) else {
            return true;
        };

        // The pointer is on the surface now, so that is where the height counts from.
        let outer = self.outline.outer_face();
        let outline = outer.opposite().flattened(bounds);
        self.raising = Some(Raising {
            resize: Resize::begin(outline, outer, held, ray),
            resting_at: Some(pointer),
        });
        stage.is_flat()
    }

    fn raise(&mut self, stage: &Stage<'_>, pointer: Pos2, grid: f32) -> Option<()> {
        let raising = self.raising.as_mut()?;
        raising
            .resting_at
            .take_if(|at| at.distance(pointer) > STILL_POINTS);
        if raising.resting_at.is_some() {
            return None;
        }

        // Heights count from the surface, which may be off the grid.
        let face = raising.resize.face;
        let free = raising.resize.update(stage.ray(pointer), 0.0)?;
        let height = snap(free.size()[face.axis], grid).max(grid);
        let foot = face.opposite().level(free);
        let on_grid = face.moved(free, tidy(foot + height * face.outward()[face.axis]));

        let mut magnet = Magnet::near(stage, face.flattened(free), grid, &HashSet::new());
        self.bounds = Some(magnet.faces([face].into_iter(), free, on_grid));
        Some(())
    }

    fn preview(
        &self,
        view: &View<'_>,
        stage: &Stage<'_>,
        site: &Site,
    ) -> Option<Result<Preview, Refusal>> {
        let plain = placing::new_item(view.files, stage.file, self.kind, None, self.bounds?);
        let dressed = plain.and_then(|item| site.dressed(&item));
        Some(dressed.map(|item| Preview {
            file: stage.file,
            change: Pending::NewItem(Arc::new(item)),
        }))
    }
}
