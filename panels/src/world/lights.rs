//! Keeps the shown world's lights and zones read, and lights a view with them.

use ozforge_core::ozone::World;
use ozforge_core::ozone::lighting::{Lighting, WorldLights};
use ozforge_core::space::to_file;
use ozforge_core::{Document, Files};
use ozforge_viewport::Lens;
use ozforge_viewport::world::Scene;

#[derive(Default)]
pub(super) struct Lights {
    read: Option<WorldLights>,
    /// The project's and the world's revisions that they were read from; `None` if from a drag.
    built: Option<(u64, u64)>,
}

impl Lights {
    pub fn update(
        &mut self,
        files: &Files,
        document: &Document,
        world: &World,
        scene: &Scene,
        is_dragging: bool,
    ) {
        let now = (!is_dragging).then(|| (files.revision(), document.revision()));
        if is_dragging || self.built != now {
            self.built = now;
            let shown = |id| scene.item(id).map(|item| &**item);
            self.read = Some(WorldLights::of(files, document, world, shown));
        }
    }

    pub fn seen_through(&self, lens: &Lens, secs: f32) -> Option<Lighting> {
        let [.., forward] = lens.axes();
        Some(
            self.read
                .as_ref()?
                .seen_from(to_file(lens.eye), to_file(forward), secs),
        )
    }
}
