//! Keeps the shown world's pictures, models and clips loading in the background.

use std::collections::BTreeMap;
use std::sync::Arc;

use ozforge_core::job::Job;
use ozforge_core::ozone::scenery::{Scenery, Textures};
use ozforge_core::ozone::terrain::GroundPictures;
use ozforge_core::ozone::{Item, World};
use ozforge_core::{Document, Files, ItemId};

use crate::loader;

#[derive(Default)]
pub(super) struct LoadedScenery {
    /// The latest that was loaded whole.
    pub scenery: Arc<Scenery>,
    /// Newer than the scenery's own, since a stroke of the brush makes no new scenery.
    pub grounds: BTreeMap<ItemId, GroundPictures>,
    /// The project's and the world's revisions that it was read from, and the last thing spawned.
    built: (u64, u64, Option<ItemId>),
    textures: Textures,
    loading: Option<Job<Textures>>,
}

impl LoadedScenery {
    /// `spawned` is what scripts have put into the world in a play.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        files: &Files,
        document: &Document,
        world: &World,
        spawned: &[(ItemId, Arc<Item>)],
    ) {
        let loaded = loader::finish_job(ctx, &mut self.loading);
        let now = (
            files.revision(),
            document.revision(),
            spawned.last().map(|&(id, _)| id),
        );
        // A job is left to finish, or a run of edits would make it start again and again.
        if self.loading.is_some() || (self.built == now && loaded.is_none()) {
            return;
        }
        self.built = now;
        if let Some(textures) = loaded {
            self.textures = textures;
        }

        let mut scenery = Scenery::of(files, document, world);
        for (_, item) in spawned {
            scenery.add_spawned(files, document, item);
        }
        scenery.textures = self.textures.clone();

        if !scenery.is_loaded(files) {
            let files = files.clone();
            self.loading = Some(loader::job(ctx, move |progress| {
                scenery.load(&files, progress)
            }));
            return;
        }
        self.grounds = std::mem::take(&mut scenery.grounds);
        if scenery != *self.scenery {
            self.scenery = Arc::new(scenery);
        }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }
}
