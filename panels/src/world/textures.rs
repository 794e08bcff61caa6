//! Loads a world's pictures in the background.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use ozforge_core::ozone::World;
use ozforge_core::ozone::texturing::{self, Picture};
use ozforge_core::picture::{self, Pixels};
use ozforge_core::{Document, FileId, Files};
use ozforge_viewport::world::Pictures;

/// As many layers as any OpenGL 3.3 driver must take.
const MOST_PICTURES: usize = 256;

type Decoded = HashMap<FileId, Result<Pixels, String>>;

#[derive(Default)]
pub(super) struct Textures {
    pub pictures: Arc<Pictures>,
    /// Why each picture that the project has is not shown.
    pub failures: Vec<String>,
    /// The project's and the world's revisions that `wanted` was read from.
    built: (u64, u64),
    wanted: Vec<(Picture, FileId)>,
    decoded: Decoded,
    loading: Option<Receiver<Decoded>>,
}

impl Textures {
    pub fn update(&mut self, ctx: &egui::Context, files: &Files, document: &Document, world: &World) {
        let now = (files.revision(), document.revision());
        if std::mem::replace(&mut self.built, now) != now {
            let mut wanted = texturing::pictures(files, document, world);
            wanted.truncate(MOST_PICTURES);
            if wanted != self.wanted {
                self.wanted = wanted;
                self.load(ctx.clone(), files.clone());
                self.publish(files);
            }
        }
        if let Some(decoded) = self.loading.as_ref().and_then(|loading| loading.try_recv().ok()) {
            self.decoded.extend(decoded);
            self.publish(files);
        }
    }

    fn load(&mut self, ctx: egui::Context, files: Files) {
        self.decoded.retain(|file, _| self.wanted.iter().any(|(_, wanted)| wanted == file));
        let missing: Vec<_> = self
            .wanted
            .iter()
            .map(|&(_, file)| file)
            .filter(|file| !self.decoded.contains_key(file))
            .collect();
        let (sender, receiver) = channel();
        self.loading = Some(receiver);
        std::thread::spawn(move || {
            let load = |file| (file, picture::load(&files, file).map_err(|error| error.to_string()));
            // Nobody listens if another world has been opened since.
            _ = sender.send(missing.into_iter().map(load).collect());
            ctx.request_repaint();
        });
    }

    fn publish(&mut self, files: &Files) {
        let mut pictures = Pictures::default();
        self.failures.clear();
        for (picture, file) in &self.wanted {
            match (self.decoded.get(file), files.get(*file)) {
                (Some(Ok(pixels)), _) => {
                    pictures.layer_of.insert(picture.clone(), pictures.layers.len());
                    pictures.layers.push(pixels.clone());
                }
                (Some(Err(cause)), Some(document)) => {
                    self.failures.push(format!("{}: {cause}", document.path()))
                }
                _ => {}
            }
        }
        self.pictures = Arc::new(pictures);
    }
}
