//! Keeps the shown world's pictures and models loading in the background.

use std::sync::Arc;

use ozforge_core::job::Job;
use ozforge_core::ozone::World;
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::{Document, Files};

use crate::loader;

#[derive(Default)]
pub(super) struct LoadedScenery {
    pub scenery: Arc<Scenery>,
    /// The project's and the world's revisions that it was read from.
    built: (u64, u64),
    loading: Option<Job<()>>,
}

impl LoadedScenery {
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        files: &Files,
        document: &Document,
        world: &World,
    ) {
        let now = (files.revision(), document.revision());
        let is_current = self.built == now;
        let has_new_assets = loader::finish_job(ctx, &mut self.loading).is_some();
        self.built = now;
        if is_current && !has_new_assets {
            return;
        }

        let scenery = Scenery::of(files, document, world);
        self.loading = (!scenery.waiting.is_empty()).then(|| {
            let files = files.clone();
            let waiting = scenery.waiting.clone();
            loader::job(ctx, move |progress| {
                let wanted = waiting.into_iter().take_while(|_| progress.go_on().is_ok());
                for file in wanted {
                    loader::decode(&files, file);
                }
            })
        });
        if scenery != *self.scenery {
            self.scenery = Arc::new(scenery);
        }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }
}
