//! Asks for the name of a group or a prefab, and says first what the game would notice.

use egui::{Id, Modal, RichText, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::index::unused_name;
use ozforge_core::ozone::grouping::{self, Gathering, Opening};
use ozforge_core::ozone::prefabs;
use ozforge_core::{Edit, FileId, Files, Refusal};

use super::{GroupRequest, Task};
use crate::state::Change;
use crate::theme::{self, tokens};
use crate::{View, widgets};

const CONFIRM: usize = 0;

type Build = Box<dyn FnOnce(&mut Edit<'_>, &str) -> Result<(), Refusal>>;
type NameCheck = Box<dyn Fn(&Files, &str) -> Result<(), Refusal>>;

#[derive(Default)]
pub struct GroupDialog {
    form: Option<Form>,
}

struct Form {
    /// Also completes "Undo".
    title: &'static str,
    verb: &'static str,
    name: Option<(String, NameCheck)>,
    note: String,
    warning: Option<&'static str>,
    build: Build,
}

fn group_name(name: String) -> Option<(String, NameCheck)> {
    Some((name, Box::new(|_, name| Opening::named(name).map(drop))))
}

fn prefab_name(name: String, own: Option<FileId>) -> Option<(String, NameCheck)> {
    Some((
        name,
        Box::new(move |files, name| prefabs::check_name(files, name, own)),
    ))
}

fn instances_note(files: &Files, prefab: &str) -> String {
    let counts = prefabs::instance_counts(files, prefab);
    let instances = widgets::counted(counts.iter().sum(), "instance");
    format!(
        "{prefab} has {instances} in {}.",
        widgets::counted(counts.len(), "world")
    )
}

impl Form {
    fn new(
        title: &'static str,
        verb: &'static str,
        build: impl FnOnce(&mut Edit<'_>, &str) -> Result<(), Refusal> + 'static,
    ) -> Self {
        Self {
            title,
            verb,
            name: None,
            note: String::new(),
            warning: None,
            build: Box::new(build),
        }
    }

    fn of(files: &Files, file: FileId, task: Task) -> Result<Self, Refusal> {
        let document = files.require(file)?;
        let opening_of = |group| Ok::<_, Refusal>(&grouping::group_of(document, group)?.opening);
        Ok(match task {
            Task::Group(ids) => {
                let gathering = Gathering::of(document, &ids)?;
                let groups = grouping::sound_world(document)?.groups().iter();
                let taken: std::collections::HashSet<_> =
                    groups.map(|it| it.opening.name()).collect();
                Self {
                    name: group_name(unused_name("Group", " ", |name| taken.contains(name))),
                    warning: gathering.side_effect,
                    ..Self::new("Make a group", "Group", move |edit, name| {
                        gathering.group(edit, file, name)
                    })
                }
            }
            Task::Move(units, target) => {
                let gathering = Gathering::moving(document, &units, target)?;
                Self {
                    warning: gathering.side_effect,
                    ..Self::new("Move between groups", "Move", move |edit, _| {
                        gathering.relocate(edit, file)
                    })
                }
            }
            Task::Rename(group) => Self {
                name: group_name(opening_of(group)?.name().into_owned()),
                ..Self::new("Rename the group", "Rename", move |edit, name| {
                    grouping::rename(edit, file, group, name)
                })
            },
            Task::SavePrefab(group) => Self {
                name: prefab_name(opening_of(group)?.name().into_owned(), None),
                note: "It will be in the Assets tab, and this group its first instance.".to_owned(),
                ..Self::new("Save as a prefab", "Save prefab", move |edit, name| {
                    prefabs::save(edit, file, group, name)
                })
            },
            Task::UpdatePrefab(group) => {
                let instance = prefabs::instance_of(document, group)?;
                Self {
                    note: instances_note(files, &instance.prefab)
                        + " Each becomes like this one, in its own place.",
                    warning: prefabs::side_effect_of_update(files, document, group)?,
                    ..Self::new("Update all instances", "Update", move |edit, _| {
                        prefabs::update_all(edit, file, group)
                    })
                }
            }
            Task::RenamePrefab => Self {
                name: prefab_name(prefabs::name_of(document.path()).to_owned(), Some(file)),
                note: instances_note(files, prefabs::name_of(document.path()))
                    + " They stay tied to it.",
                ..Self::new("Rename the prefab", "Rename", move |edit, name| {
                    prefabs::rename(edit, file, name)
                })
            },
            Task::DeletePrefab => Self {
                note: instances_note(files, prefabs::name_of(document.path()))
                    + " They stay, as plain groups.",
                ..Self::new("Delete the prefab", "Delete", move |edit, _| {
                    prefabs::delete(edit, file)
                })
            },
        })
    }

    /// Returns the button that was pressed.
    fn ui(&mut self, ui: &mut Ui, files: &Files) -> Option<usize> {
        ui.set_width(400.0);
        ui.label(RichText::new(self.title).font(theme::strong(15.0)));
        ui.add_space(8.0);

        let mut checked = Ok(());
        if let Some((name, check)) = &mut self.name {
            widgets::labelled_text(ui, "Name", name, true);
            checked = check(files, name.trim());
        }
        if !self.note.is_empty() {
            ui.colored_label(tokens(ui).muted, &self.note);
        }
        if let Some(warning) = self.warning {
            widgets::notice(
                ui,
                icon::WARNING,
                tokens(ui).warning,
                &widgets::sentence(warning),
            );
        }
        if let Err(refusal) = &checked {
            widgets::refusal(ui, &refusal.0);
        }
        widgets::dialog_buttons(ui, &[self.verb, "Cancel"], checked.is_ok())
    }

    fn commit(self, view: &mut View<'_>) {
        let name = self.name.map(|(name, _)| name).unwrap_or_default();
        view.edit(self.title, move |edit| (self.build)(edit, name.trim()));
    }
}

impl GroupDialog {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Some(request) = view.state.group_request.clone() {
            view.change(Change::AskOfGroup(None));
            if let Err(refusal) = self.begin(view, request) {
                view.refuse(refusal);
            }
        }

        let Some(mut form) = self.form.take() else {
            return;
        };
        let modal = Modal::new(Id::new("organising"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view.files));
        if modal.inner == Some(CONFIRM) {
            form.commit(view);
        } else if modal.inner.is_none() && !modal.should_close() {
            self.form = Some(form);
        }
    }

    fn begin(&mut self, view: &mut View<'_>, request: GroupRequest) -> Result<(), Refusal> {
        let GroupRequest {
            file,
            revision,
            task,
        } = request;
        if view.files.require(file)?.revision() != revision {
            return Ok(());
        }

        let mut form = Form::of(view.files, file, task)?;
        let build = form.build;
        form.build = Box::new(move |edit, name| {
            edit.require_revision(file, revision)?;
            build(edit, name)
        });
        if form.name.is_none() && form.note.is_empty() && form.warning.is_none() {
            form.commit(view);
        } else {
            self.form = Some(form);
        }
        Ok(())
    }
}
