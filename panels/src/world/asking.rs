//! Asks which picture or model a new line is to show, since no guess would be right.

use std::sync::Arc;

use egui::{Id, Modal};
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId};

use crate::asset_chooser::AssetChooser;
use crate::{View, asset_list, widgets};

pub(super) struct AssetQuestion {
    file: FileId,
    kind: Kind,
    place: Bounds,
    title: &'static str,
    fits: fn(&Arc<Document>) -> bool,
    chooser: AssetChooser,
}

impl AssetQuestion {
    /// `None` for a kind that needs no asset.
    pub fn about(file: FileId, kind: Kind, place: Bounds) -> Option<Self> {
        let (title, fits): (_, fn(&Arc<Document>) -> bool) = match kind {
            Kind::Door => ("Choose the door's model", asset_list::is_model),
            Kind::StaticMesh | Kind::SkeletalMesh => ("Choose a model", asset_list::is_model),
            Kind::Skybox => ("Choose the sky's picture", asset_list::is_picture),
            _ => return None,
        };
        Some(Self {
            file,
            kind,
            place,
            title,
            fits,
            chooser: AssetChooser::default(),
        })
    }

    /// Returns itself until it has been answered.
    pub fn show(mut self, ctx: &egui::Context, view: &mut View<'_>) -> Option<Self> {
        if view.tab.file() != Some(self.file) {
            return Some(self);
        }
        let modal = Modal::new(Id::new("asset of a new line"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.heading(self.title);
                let chosen = self.chooser.grid(ui, view, None, self.fits);
                (chosen, ui.button("Cancel").clicked())
            });

        let (chosen, is_cancelled) = modal.inner;
        if let Some(document) = chosen.and_then(|asset| view.files.get(asset)) {
            let path = document.path().clone();
            let Self {
                file, kind, place, ..
            } = self;
            view.edit(format!("Add {}", kind.schema().keyword), move |edit| {
                placing::place(edit, file, kind, Some(path.as_written()), place)
            });
            return None;
        }
        (!is_cancelled && !modal.should_close()).then_some(self)
    }
}
