//! The editor's window.

mod asking;
mod background;
mod commands;
mod conflicts;
mod dialogs;
mod dock;
mod drafts;
mod editor;
mod fixing;
mod fonts;
mod frame;
mod listening;
mod menu_bar;
mod open_tabs;
mod opening;
mod pacer;
mod probe;
mod recovering;
mod running;
mod safekeeping;
mod saving;
mod screenshot;
mod session;
mod settings;
mod shortcuts;
mod status_bar;
mod transfer;
mod watcher;
mod welcome;

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use eframe::glow::{HasContext, Version};
use ozforge_core::disk::DiskError;

pub use editor::Editor;
use opening::Opening;
use screenshot::Screenshot;
pub(crate) use settings::{Folders, Settings};

pub(crate) struct Options {
    pub path: Option<PathBuf>,
    /// Save a picture of the window here, and exit.
    pub screenshot: Option<PathBuf>,
}

struct App<'a> {
    editor: Editor,
    screenshot: Option<&'a mut Screenshot>,
}

impl eframe::App for App<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.editor.ui(ui);
        if let Some(screenshot) = &mut self.screenshot {
            screenshot.step(ui.ctx());
        }
    }

    /// What shows between the panels. Clearing costs less than painting a whole window under them.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        ozforge_panels::theme::tokens_of(visuals)
            .chrome
            .to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if self.screenshot.is_none() {
            self.editor.store_settings();
            self.editor.keep_tabs();
            self.editor.keep_edits_now(false);
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

/// Opens the window and returns when it closes.
pub(crate) fn run(options: Options) -> anyhow::Result<()> {
    let folders = Folders::of_user()
        .context("there is no home folder to keep settings in; set OZFORGE_CONFIG to a folder")?;
    let mut opening = options.path.map(Opening::start);
    let mut screenshot = options.screenshot.map(Screenshot::new);
    let viewport = egui::ViewportBuilder::default()
        .with_title("Ozforge")
        .with_app_id("ozforge")
        .with_icon(app_icon())
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([900.0, 560.0]);
    let native = eframe::NativeOptions {
        viewport,
        persist_window: screenshot.is_none(),
        persistence_path: Some(folders.config.join(if screenshot.is_none() {
            "window.ron"
        } else {
            "unused.ron"
        })),
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        if let Some(gl) = &context.gl {
            require_opengl(gl.version())?;
        }
        if let Some(file) = std::env::var_os("OZFORGE_PROBE") {
            context.egui_ctx.add_plugin(probe::Probe::new(file.into()));
        }
        dialogs::own_pickers(context);
        let session = opening.take().map(Opening::finish).transpose()?;
        let editor = Editor::start(
            &context.egui_ctx,
            Settings::load(folders),
            session.map(Ok),
            screenshot.is_none(),
        );
        Ok(Box::new(App {
            editor,
            screenshot: screenshot.as_mut(),
        }) as Box<dyn eframe::App>)
    };
    let outcome = eframe::run_native("Ozforge", native, Box::new(create));
    // A path that does not open is reported before a window that does not.
    opening.map(Opening::finish).transpose()?;
    outcome.map_err(explain)?;
    screenshot.map_or(Ok(()), Screenshot::save)
}

fn require_opengl(version: &Version) -> Result<(), String> {
    let least = if version.is_embedded { (3, 0) } else { (3, 3) };
    if (version.major, version.minor) < least {
        return Err(format!(
            "the driver offers only OpenGL {}.{}",
            version.major, version.minor
        ));
    }
    Ok(())
}

fn explain(error: eframe::Error) -> anyhow::Error {
    match error {
        eframe::Error::AppCreation(cause) if cause.is::<DiskError>() => anyhow!(cause),
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
            // winit prefixes its cause with a place in its own source.
            let text = error.to_string();
            let cause = text
                .rsplit(": ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.');
            anyhow!(
                "no display to open a window on ({cause}). The editor needs a desktop (X11 or Wayland on Linux); \
                 the commands in `ozforge --help` work without one"
            )
        }
        _ if cfg!(windows) => anyhow!(
            "OpenGL 3.3 is not available ({error}). Install the driver of your graphics card from its maker"
        ),
        _ => anyhow!(
            "OpenGL 3.3 is not available ({error}). Install a graphics driver; on Debian, libgl1 and \
             libgl1-mesa-dri give one that needs no graphics card"
        ),
    }
}

fn app_icon() -> egui::IconData {
    let image = egui_extras::image::load_svg_bytes(
        include_bytes!("../../../icons/app.svg"),
        &Default::default(),
    );
    image.map_or_else(
        |_| egui::IconData::default(),
        |image| egui::IconData {
            rgba: image
                .pixels
                .iter()
                .flat_map(|pixel| pixel.to_srgba_unmultiplied())
                .collect(),
            width: image.width() as u32,
            height: image.height() as u32,
        },
    )
}
