//! Brings a model or assets in from outside the project, and sends a monster out to a folder.

use std::path::PathBuf;

use egui::Ui;
use ozforge_core::job::Job;
use ozforge_core::library::Incoming;
use ozforge_core::monster::borrow::Lender;
use ozforge_core::monster::import::Source;
use ozforge_core::monster::{MonsterRig, export};
use ozforge_core::{Refusal, Target};
use ozforge_panels::theme::tokens;
use ozforge_panels::{job, widgets};

use super::assets::{ask_for_asset, ask_for_attachment};
use super::path_field::PathField;
use super::system_picker::Pick;
use super::web_export::WebExport;

pub(crate) enum Transfer {
    ChooseModel(PathField),
    ChooseLender(PathField),
    ChooseAsset(PathField),
    /// For this socket or joint.
    ChooseAttachment(PathField, Target),
    ChooseFolder(Box<WebExport>),
    Running {
        what: String,
        job: Option<Job<Result<Outcome, Refusal>>>,
    },
}

pub(crate) enum Outcome {
    Read(Source),
    Lender(Lender),
    Assets(Vec<Incoming>),
    Attachment(Incoming, Target),
    Written(String),
}

impl Transfer {
    pub fn read(ctx: &egui::Context, path: PathBuf) -> Self {
        let what = format!("Reading {}", path.file_name().unwrap_or_default().display());
        Self::Running {
            what,
            job: Some(job(ctx, move |progress| {
                Source::read(&path, progress).map(Outcome::Read)
            })),
        }
    }

    fn read_lender(ctx: &egui::Context, path: PathBuf) -> Self {
        Self::Running {
            what: format!("Reading {}", path.file_name().unwrap_or_default().display()),
            job: Some(job(ctx, move |progress| {
                Lender::read(&path, progress).map(Outcome::Lender)
            })),
        }
    }

    pub fn read_assets(ctx: &egui::Context, paths: Vec<PathBuf>) -> Self {
        Self::Running {
            what: format!("Reading {}", widgets::counted(paths.len(), "file")),
            job: Some(job(ctx, move |progress| {
                Incoming::read_all(&paths, progress).map(Outcome::Assets)
            })),
        }
    }

    pub fn read_attachment(ctx: &egui::Context, path: PathBuf, onto: Target) -> Self {
        let what = format!("Reading {}", path.file_name().unwrap_or_default().display());
        let read = move |progress: &_| match Incoming::read_all(&[path], progress)?.pop() {
            Some(model) => Ok(Outcome::Attachment(model, onto)),
            None => Err(Refusal("there is no such file".to_owned())),
        };
        Self::Running {
            what,
            job: Some(job(ctx, read)),
        }
    }

    fn write(ctx: &egui::Context, rig: MonsterRig, folder: PathBuf) -> Self {
        let write = move |progress: &_| {
            let written = export::to_web_folder(&rig, &folder, progress)?;
            Ok(Outcome::Written(format!(
                "Wrote {} to {}",
                written.join(", "),
                folder.display()
            )))
        };
        Self::Running {
            what: "Exporting for the web".to_owned(),
            job: Some(job(ctx, write)),
        }
    }

    /// `Some(None)` when it is cancelled.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<Option<Result<Outcome, Refusal>>> {
        match self {
            Self::ChooseModel(field) => {
                let advice = "A .glb, .gltf or .fbx file. You can also drop one on the window.";
                if !ask_for_model(ui, field, "Import a model", advice)? {
                    return Some(None);
                }
                *self = Self::read(ui, field.path_to_read());
                None
            }
            Self::ChooseLender(field) => {
                let advice =
                    "A .glb, .gltf or .fbx file, with or without a mesh. It is not copied.";
                if !ask_for_model(ui, field, "Borrow clips", advice)? {
                    return Some(None);
                }
                *self = Self::read_lender(ui, field.path_to_read());
                None
            }
            Self::ChooseAsset(field) => {
                if !ask_for_asset(ui, field)? {
                    return Some(None);
                }
                *self = Self::read_assets(ui, vec![field.path_to_read()]);
                None
            }
            Self::ChooseAttachment(field, onto) => {
                if !ask_for_attachment(ui, field)? {
                    return Some(None);
                }
                *self = Self::read_attachment(ui, field.path_to_read(), *onto);
                None
            }
            Self::ChooseFolder(export) => {
                if !export.ui(ui)? {
                    return Some(None);
                }
                *self = Self::write(ui, export.rig.clone(), export.folder());
                None
            }
            Self::Running { what, job } => {
                ui.heading(what.as_str());
                let share_done = job.as_ref().map_or(1.0, Job::share_done);
                ui.add(egui::ProgressBar::new(share_done).show_percentage());
                ui.request_repaint_after_secs(0.1);

                let outcome = Job::outcome(job);
                let cancel = ui.button("Cancel");
                match outcome {
                    Some(outcome) => Some(Some(outcome.flatten())),
                    None if cancel.clicked() => Some(None),
                    None => None,
                }
            }
        }
    }
}

/// Whether to go on, once that has been answered. Picking a file is an answer.
fn ask_for_model(ui: &mut Ui, field: &mut PathField, title: &str, advice: &str) -> Option<bool> {
    ui.heading(title);
    ui.colored_label(tokens(ui).muted, advice);
    let is_picked = field.ui(ui, "Model file", Pick::Model);

    match widgets::dialog_buttons(ui, &["Read", "Cancel"], field.path_to_read().is_file()) {
        Some(pressed) => Some(pressed == 0),
        None if is_picked => Some(true),
        None => None,
    }
}
