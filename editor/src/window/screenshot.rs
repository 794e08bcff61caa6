//! Takes a picture of the window once it has settled, and closes it.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use egui::{ColorImage, Event, UserData, ViewportCommand};

/// The dock, the fonts and the icons each take a frame or two to find their size.
const SETTLING_FRAMES: u64 = 6;

pub(super) struct Screenshot {
    file: PathBuf,
    is_asked_for: bool,
    image: Option<Arc<ColorImage>>,
}

impl Screenshot {
    pub fn new(file: PathBuf) -> Self {
        Self {
            file,
            is_asked_for: false,
            image: None,
        }
    }

    pub fn step(&mut self, ctx: &egui::Context) {
        ctx.request_repaint();
        let has_settled =
            ctx.cumulative_frame_nr() >= SETTLING_FRAMES && !ozforge_panels::is_waiting(ctx);
        if has_settled && !self.is_asked_for {
            self.is_asked_for = true;
            ctx.send_viewport_cmd(ViewportCommand::Screenshot(UserData::default()));
        }
        let image_of = |event: &Event| {
            if let Event::Screenshot { image, .. } = event {
                Some(image.clone())
            } else {
                None
            }
        };
        if let Some(image) = ctx.input(|input| input.events.iter().find_map(image_of)) {
            self.image = Some(image);
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    pub fn save(self) -> anyhow::Result<()> {
        let picture = self
            .image
            .context("the window closed before its picture was taken")?;
        let rgb: Vec<u8> = picture
            .pixels
            .iter()
            .flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()])
            .collect();
        let width = picture.width() as u32;
        let height = picture.height() as u32;
        let mut png = Cursor::new(Vec::new());
        image::write_buffer_with_format(
            &mut png,
            &rgb,
            width,
            height,
            image::ColorType::Rgb8,
            image::ImageFormat::Png,
        )?;
        ozforge_core::disk::write(&self.file, png.get_ref())
            .with_context(|| self.file.display().to_string())
    }
}
