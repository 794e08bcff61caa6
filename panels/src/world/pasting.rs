//! Pasting at the pointer, and from one world into another.

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;
use ozforge_core::number::{snap, tidy};
use ozforge_core::ozone::{Item, arranging, carrying, ops};
use ozforge_core::{Document, ItemId};

use super::stage::Stage;
use super::tools::Tools;
use super::viewport::WorldViewport;
use crate::View;

/// An entity that was higher above its floor than this was not placed by that floor.
const MAX_LIFT: f32 = 8.0;

/// The lines that were last copied or cut, and their world. The clipboard itself holds only their text.
pub(super) struct Copied {
    world: Arc<Document>,
    text: String,
}

impl Copied {
    pub fn of_selection(view: &View<'_>) -> Option<Self> {
        let (file, document) = view.document()?;
        let ids: Vec<_> = view.selected_items(file).collect();
        Some(Self {
            text: ops::as_text(document.world()?, &ids),
            world: document.clone(),
        })
    }

    /// Another program may have filled the clipboard since.
    fn is_in(&self, text: &str) -> bool {
        let (Ok(copied), Ok(pasted)) = (ops::items_in(&self.text), ops::items_in(text)) else {
            return false;
        };
        let pasted = pasted.iter().map(Item::line);
        copied.iter().map(Item::line).eq(pasted)
    }
}

impl WorldViewport {
    pub(super) fn note_pointed(&mut self, ui: &Ui, stage: &Stage<'_>) {
        let response = &stage.view3d.response;
        if !response.context_menu_opened() && !response.dragged() {
            let pointer = ui
                .pointer_latest_pos()
                .filter(|_| response.contains_pointer());
            self.pointed = pointer
                .and_then(|at| stage.floor_footing(at))
                .map(|it| it.point);
        }
    }

    /// With the pointer outside the viewport, the lines stay where they say.
    pub fn paste(&self, text: String, view: &mut View<'_>, tools: &Tools) {
        let Some(file) = view.tab.file() else {
            return;
        };
        let offset = self
            .offset_to_pointer(&text, tools.snap())
            .unwrap_or_default();
        let copied = tools.copied.as_ref().filter(|it| it.is_in(&text));
        let source = copied.map(|it| it.world.clone());
        view.edit("Paste", move |edit| {
            let text = match source {
                Some(source) => carrying::carried(edit, &source, edit.require(file)?, &text)?,
                None => text,
            };
            ops::paste_moved(edit, file, &text, offset)
        });
    }

    /// Whole grid steps, so that what was on the grid stays on it.
    fn offset_to_pointer(&self, text: &str, grid: f32) -> Option<Vec3> {
        let pointed = self.pointed?;
        let items = ops::items_in(text).ok()?.into_iter();
        let lines: Vec<_> = items.map(|item| (ItemId::fresh(), item.into())).collect();
        let extent = arranging::extent(&lines)?;
        let foot = extent.centre().with_z(extent.min.z);

        // A lamp or a pickup keeps its height above the floor.
        let has_boxes = lines.iter().any(|(_, item)| item.bounds().is_some());
        let floor = self.scene.as_ref().and_then(|it| it.floor_under(foot, &[]));
        let base = floor.filter(|floor| !has_boxes && foot.z - floor <= MAX_LIFT);

        let level = (pointed - foot).map(|it| snap(it, grid.max(0.01)));
        Some(level.with_z(tidy(snap(pointed.z, 0.01) - base.unwrap_or(foot.z))))
    }
}
