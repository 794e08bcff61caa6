//! Small pictures of assets, made off the window's thread as they come into view.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Rect, StrokeKind, TextureHandle, Ui, pos2};
use egui_phosphor::regular as icon;
use ozforge_core::asset::Asset;
use ozforge_core::job::{self, Job};
use ozforge_core::picture::{Pixels, pixel_at};
use ozforge_core::{FileId, Files, Refusal, refuse};

use crate::theme::tokens;
use crate::{loader, widgets};

const SIDE: usize = 96;
/// How many one job makes, so that the first ones show soon.
const PER_JOB: usize = 8;

struct Thumbnail {
    /// Of its file.
    revision: u64,
    pixels: Result<Pixels, Refusal>,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    /// By the file's revision.
    made: HashMap<u64, Result<TextureHandle, Refusal>>,
    /// The files that were painted in this frame and have none yet, each with its revision.
    wanted: Vec<(FileId, u64)>,
    making: Option<Job<Vec<Thumbnail>>>,
}

fn pixels_of(files: &Files, file: FileId) -> Result<Pixels, Refusal> {
    let at = |index: usize| {
        let column = index % SIDE;
        let row = index / SIDE;
        (glam::vec2(column as f32, row as f32) + 0.5) / SIDE as f32
    };
    if files.require(file)?.path().is_prefab() {
        return ozforge_core::ozone::prefabs::thumbnail(files, file, SIDE);
    }
    if let Some(rig) = crate::monster::rig_in(files, file) {
        return Ok(rig.portrait(SIDE));
    }
    match files.load(file)? {
        Asset::Model(model) => Ok(model.thumbnail(SIDE, 0.0, |_| true)),
        Asset::Picture(pixels) => Ok((0..SIDE * SIDE)
            .map(|index| pixel_at(pixels, at(index)))
            .collect()),
        Asset::Clips(_) => refuse!("clips have no picture"),
    }
}

/// The picture or model that stands for a file: for a material, the first of its pictures.
fn shown_for(files: &Files, file: FileId) -> Option<(FileId, u64)> {
    let shown = if files.get(file)?.material().is_some() {
        let baked = files.material_in(file)?;
        baked.diffuse.or(baked.emissive).or(baked.normal)?
    } else {
        file
    };
    Some((shown, files.get(shown)?.revision()))
}

impl Thumbnails {
    /// Returns a sentence that says why the file has no picture, if it has none.
    pub fn paint(&mut self, ui: &Ui, files: &Files, file: FileId, rect: Rect) -> Option<String> {
        let tokens = tokens(ui);
        let painter = ui.painter();
        let outline = (1.0, tokens.line);
        painter.rect(rect, 2, tokens.sunken, outline, StrokeKind::Outside);
        let broken = |cause: &str| {
            widgets::paint_icon(
                painter,
                rect.center(),
                icon::IMAGE_BROKEN,
                24.0,
                tokens.error,
            );
            Some(widgets::sentence(cause))
        };

        let Some((shown, revision)) = shown_for(files, file) else {
            return broken("the game can load none of its pictures");
        };
        match self.made.get(&revision) {
            Some(Ok(texture)) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                painter.image(texture.id(), rect, whole, Color32::WHITE);
            }
            Some(Err(cause)) => return broken(&cause.0),
            None => {
                self.wanted.push((shown, revision));
                loader::note_waiting(ui);
                widgets::paint_icon(painter, rect.center(), icon::HOURGLASS, 18.0, tokens.faint);
            }
        }
        None
    }

    /// Call it in each frame, after painting.
    pub fn make_wanted(&mut self, ui: &Ui, files: &Files) {
        for Thumbnail { revision, pixels } in Job::finish(&mut self.making).unwrap_or_default() {
            let texture = pixels.map(|pixels| {
                let image = ColorImage::from_rgba_unmultiplied([SIDE; 2], pixels.as_flattened());
                ui.load_texture("thumbnail", image, Default::default())
            });
            self.made.insert(revision, texture);
            ui.request_repaint();
        }

        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|(_, revision)| !self.made.contains_key(revision));
        wanted.truncate(PER_JOB);
        if self.making.is_some() || wanted.is_empty() {
            return;
        }
        let files = files.clone();
        let make = move |(file, revision)| Thumbnail {
            revision,
            pixels: job::contain(|| pixels_of(&files, file)).flatten(),
        };
        self.making = Some(loader::job(ui, move |_| {
            wanted.into_iter().map(make).collect()
        }));
    }
}
