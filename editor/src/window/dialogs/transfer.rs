//! Brings a model in from outside the project, and sends a monster out to a folder.

use std::path::PathBuf;

use egui::Ui;
use ozforge_core::Refusal;
use ozforge_core::job::Job;
use ozforge_core::monster::import::Source;
use ozforge_core::monster::{MonsterRig, export};
use ozforge_panels::theme::tokens;
use ozforge_panels::{job, widgets};

use super::path_field::{PathField, pick_folder};

pub(crate) enum Transfer {
    ChooseModel(PathField),
    ChooseFolder(PathField, Box<MonsterRig>),
    Running {
        what: String,
        job: Option<Job<Result<Outcome, Refusal>>>,
    },
}

pub(crate) enum Outcome {
    Read(Source),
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
        let ask = |ui: &mut Ui, title: &str, advice: &str| {
            _ = (
                ui.heading(title),
                ui.colored_label(tokens(ui).muted, advice),
            )
        };
        *self = match self {
            Self::ChooseModel(field) => {
                ask(
                    ui,
                    "Import a model",
                    "A .glb or .gltf file. You can also drop one on the window.",
                );
                let is_picked = field.ui(ui, "Model file", || {
                    rfd::FileDialog::new()
                        .add_filter("glTF", &["glb", "gltf"])
                        .pick_file()
                });
                match widgets::dialog_buttons(ui, &["Read", "Cancel"], field.path().is_file())
                    .or(is_picked.then_some(0))?
                {
                    0 => Self::read(ui, field.path()),
                    _ => return Some(None),
                }
            }
            Self::ChooseFolder(field, rig) => {
                ask(
                    ui,
                    "Export for the web",
                    "The GLB, the definition, the fixtures and the three.js module go into this folder.",
                );
                field.ui(ui, "Folder", pick_folder);
                match widgets::dialog_buttons(
                    ui,
                    &["Export", "Cancel"],
                    !field.path().as_os_str().is_empty(),
                )? {
                    0 => Self::write(ui, MonsterRig::clone(rig), field.path()),
                    _ => return Some(None),
                }
            }
            Self::Running { what, job } => {
                ui.heading(what.as_str());
                ui.add(
                    egui::ProgressBar::new(job.as_ref().map_or(1.0, Job::share_done))
                        .show_percentage(),
                );
                ui.request_repaint_after_secs(0.1);
                return Job::outcome(job)
                    .map(Result::flatten)
                    .map(Some)
                    .or(ui.button("Cancel").clicked().then_some(None));
            }
        };
        None
    }
}
