//! The textures that have been picked, and where imported assets go.

use std::collections::BTreeMap;

use ozforge_core::FileId;
use ozforge_core::library::Shelf;
use ozforge_core::ozone::surfacing::Paint;

/// What the building tools use a picture for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Walls,
    Floors,
}

#[derive(Default)]
pub struct Paints {
    /// The next click in a world takes the texture under it.
    pub is_sampling: bool,
    /// The picture or material that was last in hand, also once it has been put down.
    pub latest: Option<Paint>,
    /// By world.
    pub for_building: BTreeMap<(FileId, Role), FileId>,
    /// The folder that Assets shows.
    pub shelf: Shelf,
    /// What the open dialog offers to replace everywhere.
    pub replacing: Option<FileId>,
}

pub enum PaintChange {
    BeginSampling,
    /// Takes it in hand.
    Hold(Paint),
    BuildWith(Role, FileId),
    Browse(Shelf),
    OfferToReplace(Option<FileId>),
}

impl super::State {
    pub(super) fn hold_asset(&mut self, files: &ozforge_core::Files, asset: Option<FileId>) {
        self.held_asset = asset;
        self.paints.is_sampling = false;
        let is_paint = |&file: &FileId| files.get(file).is_some_and(crate::asset_list::is_paint);
        if let Some(asset) = asset.filter(is_paint) {
            self.paints.latest = Some(Paint::of(asset));
        }
    }

    pub(super) fn change_paints(&mut self, world: Option<FileId>, change: PaintChange) {
        let paints = &mut self.paints;
        match change {
            PaintChange::BeginSampling => {
                self.held_asset = None;
                paints.is_sampling = true;
            }
            PaintChange::Hold(paint) => {
                self.held_asset = Some(paint.asset);
                paints.is_sampling = false;
                paints.latest = Some(paint);
            }
            PaintChange::BuildWith(role, asset) => {
                if let Some(world) = world {
                    paints.for_building.insert((world, role), asset);
                }
            }
            PaintChange::Browse(shelf) => paints.shelf = shelf,
            PaintChange::OfferToReplace(asset) => paints.replacing = asset,
        }
    }
}
