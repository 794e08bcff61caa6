//! The commands that work on names from any panel, and the dialog that shows what each will change.

use egui::{Id, Modal, Ui, vec2};
use ozforge_core::campaign::structure;
use ozforge_core::index::{Namespace, Reference, Symbol, unused_name};
use ozforge_core::ozls::DefType;
use ozforge_core::{Edit, FileId, Refusal, refactor};

use crate::rehearsal::{Outcome, Rehearsal};
use crate::theme::tokens;
use crate::{Change, Command, View, widgets};

/// More than these would push the buttons off a small screen. The gravest come first.
const MAX_SIDE_EFFECTS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Creation {
    Def(DefType),
    World,
    Npc,
}

#[derive(Clone)]
enum Task {
    Create(Creation),
    Insert {
        after: Option<FileId>,
        sector: Option<FileId>,
    },
    Rename(Symbol),
    Duplicate(Symbol),
    Delete {
        symbols: Vec<Symbol>,
        unlinks: bool,
    },
}

impl Task {
    fn run(&self, edit: &mut Edit<'_>, name: &str) -> Result<(), Refusal> {
        match self {
            Self::Create(Creation::Def(def_type)) => {
                structure::create_def(edit, *def_type, name).map(drop)
            }
            Self::Create(Creation::World) => structure::create_world(edit, name).map(drop),
            Self::Create(Creation::Npc) => structure::create_npc(edit, name).map(drop),
            Self::Insert { after, sector } => {
                structure::insert_mission(edit, name, *after, *sector).map(drop)
            }
            Self::Rename(symbol) => refactor::rename(edit, symbol, name),
            Self::Duplicate(symbol) => refactor::duplicate(edit, symbol, name),
            Self::Delete { symbols, unlinks } => symbols
                .iter()
                .try_for_each(|symbol| refactor::delete(edit, symbol, *unlinks)),
        }
    }

    fn verb(&self) -> &'static str {
        match self {
            Self::Create(_) => "Create",
            Self::Insert { .. } => "Insert",
            Self::Rename(_) => "Rename",
            Self::Duplicate(_) => "Duplicate",
            Self::Delete { .. } => "Delete",
        }
    }
}

#[derive(Default)]
pub struct Naming(Option<Form>);

struct Form {
    task: Task,
    title: String,
    name: String,
    /// What refers to the things being deleted.
    uses: Vec<(FileId, Reference)>,
    /// `None` until the task has been tried as it now stands.
    rehearsal: Option<Rehearsal>,
}

impl Naming {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(form) = &mut self.0 else { return };
        let modal = Modal::new(Id::new("naming"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view));
        if modal.inner == Some(0)
            && let Some(rehearsal) = &mut form.rehearsal
        {
            rehearsal.confirm();
        }

        let is_done = form
            .rehearsal
            .as_mut()
            .is_some_and(|it| it.commit_when_ready(view));
        if is_done && !matches!(form.task, Task::Rename(_) | Task::Delete { .. }) {
            view.change(Change::OpenSelection);
        }
        if is_done || modal.inner == Some(1) || modal.should_close() {
            self.0 = None;
        }
    }

    pub fn run(&mut self, command: Command, view: &mut View<'_>) {
        let files = view.files;
        let is_on_files = view.selection().iter().all(|target| target.item.is_none());
        let (task, title, name) = match (command, view.named()) {
            (Command::NewDef, _) => (
                Task::Create(Creation::Def(DefType::Mission)),
                "New".to_owned(),
                "Untitled".to_owned(),
            ),
            (Command::InsertMission, _) => {
                let Some((task, title)) = insertion(view) else {
                    return view.refuse(Refusal(
                        "select the mission or the sector to insert after".to_owned(),
                    ));
                };
                (task, title, "NewMission".to_owned())
            }
            // A monster's own elements are renamed in the rig tree.
            (Command::Rename, _) if !is_on_files && view.stage().is_some() => {
                return;
            }
            (Command::Duplicate | Command::Delete, _) if !is_on_files => return,
            (Command::GoToDefinition, Some(symbol)) => return view.open(symbol.target),
            (Command::FindUses, Some(symbol)) => {
                return view.change(Change::ListUses(symbol.target));
            }
            (Command::Rename, Some(symbol)) => (
                Task::Rename(symbol.clone()),
                format!("Rename the {} {}", symbol.label, symbol.name),
                symbol.name,
            ),
            (Command::Duplicate, Some(symbol)) => {
                let name = unused_name(&symbol.name, "_", |name| {
                    [
                        Namespace::Def,
                        Namespace::World,
                        Namespace::Npc,
                        Namespace::Monster,
                    ]
                    .into_iter()
                    .any(|namespace| !files.index().definitions(namespace, name).is_empty())
                });
                (
                    Task::Duplicate(symbol.clone()),
                    format!("Duplicate the {} {}", symbol.label, symbol.name),
                    name,
                )
            }
            (Command::Delete, Some(_)) => {
                let symbols: Vec<_> = view
                    .selection()
                    .iter()
                    .filter_map(|&target| Symbol::defined_at(files, target))
                    .collect();
                let name = symbols
                    .iter()
                    .map(|symbol| symbol.name.as_str())
                    .collect::<Vec<_>>()
                    .join(", ");
                (
                    Task::Delete {
                        symbols,
                        unlinks: true,
                    },
                    format!("Delete {name}?"),
                    name,
                )
            }
            (
                Command::GoToDefinition
                | Command::FindUses
                | Command::Rename
                | Command::Duplicate
                | Command::Delete,
                None,
            ) => {
                return view.refuse(Refusal(
                    "nothing here names a def, a world, an NPC type, a path node or a monster"
                        .to_owned(),
                ));
            }
            _ => return,
        };
        let doomed = if let Task::Delete { symbols, .. } = &task {
            &symbols[..]
        } else {
            &[]
        };
        let uses = doomed
            .iter()
            .flat_map(|symbol| symbol.uses(files))
            .map(|(file, reference)| (file, reference.clone()))
            .collect();
        self.0 = Some(Form {
            task,
            title,
            name,
            uses,
            rehearsal: None,
        });
    }
}

/// After the selected mission, or at the end of the selected sector.
fn insertion(view: &View<'_>) -> Option<(Task, String)> {
    let file = view.selection().last()?.file;
    let def = view.files.get(file)?.def()?;
    match def.def_type()? {
        DefType::Mission => Some((
            Task::Insert {
                after: Some(file),
                sector: None,
            },
            format!("Insert a mission after {}", def.name()),
        )),
        DefType::Sector => {
            let campaign = ozforge_core::campaign::Campaign::of(view.files);
            let end = campaign
                .sectors
                .iter()
                .find(|sector| sector.file == Some(file))?
                .missions
                .end;
            let after = campaign.missions[..end]
                .iter()
                .rev()
                .find_map(|mission| mission.file);
            Some((
                Task::Insert {
                    after,
                    sector: Some(file),
                },
                format!("Add a mission to {}", def.name()),
            ))
        }
        _ => None,
    }
}

impl Form {
    fn ui(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<usize> {
        ui.set_width(widgets::preview_width(ui));
        ui.heading(&self.title);
        if self.inputs(ui, view) {
            self.rehearsal = None;
        }
        let rehearsal = self
            .rehearsal
            .get_or_insert_with(|| rehearse(ui, view, &self.task, &self.name));

        rehearsal.show(ui, "Type the new name to see what changes.");
        for effect in rehearsal.notes().iter().take(MAX_SIDE_EFFECTS) {
            widgets::notice(
                ui,
                egui_phosphor::regular::WARNING,
                tokens(ui).warning,
                effect,
            );
        }
        widgets::dialog_buttons(
            ui,
            &[self.task.verb(), "Cancel"],
            rehearsal.may_be_confirmed(),
        )
    }

    /// Returns whether any of them changed.
    fn inputs(&mut self, ui: &mut Ui, view: &View<'_>) -> bool {
        match &mut self.task {
            Task::Delete { .. } if self.uses.is_empty() => {
                ui.colored_label(tokens(ui).muted, "Nothing refers to it.");
                false
            }
            Task::Delete { unlinks, .. } => {
                ui.colored_label(
                    tokens(ui).warning,
                    format!("{} to it:", widgets::counted(self.uses.len(), "reference")),
                );
                let size = vec2(
                    ui.available_width(),
                    self.uses.len().min(6) as f32 * crate::theme::ROW_HEIGHT,
                );
                ui.allocate_ui(size, |ui| crate::uses::list(ui, view, &self.uses));
                ui.checkbox(unlinks, "Also take it out of lists, keys and world lines")
                    .changed()
            }
            Task::Create(creation) => {
                pick_creation(ui, creation)
                    | widgets::labelled_text(ui, "New name", &mut self.name, true).changed()
            }
            _ => widgets::labelled_text(ui, "New name", &mut self.name, true).changed(),
        }
    }
}

/// Its notes say what a rename changes in the game, although every reference follows.
fn rehearse(ctx: &egui::Context, view: &View<'_>, task: &Task, name: &str) -> Rehearsal {
    let task = task.clone();
    let name = name.to_owned();
    Rehearsal::start(ctx, view, move |snapshot, progress| {
        let label = format!("{} {name}", task.verb());
        let edit = snapshot.prepare(label, |edit| task.run(edit, &name))?;
        progress.reach(1, 2)?;

        let mut side_effects = Vec::new();
        if let Task::Rename(symbol) = &task {
            side_effects = refactor::side_effects_of_rename(&snapshot.files, edit.files(), symbol);
        }
        Ok(Outcome::new(&snapshot.files, edit, side_effects))
    })
}

fn pick_creation(ui: &mut Ui, creation: &mut Creation) -> bool {
    let all = || {
        [Creation::World, Creation::Npc]
            .into_iter()
            .chain(DefType::all().map(Creation::Def))
    };
    let label = |creation: Creation| match creation {
        Creation::Def(def_type) => def_type.schema().label,
        Creation::World => "World",
        Creation::Npc => "NPC type",
    };
    let button = widgets::picker_button(ui, "Kind", label(*creation), tokens(ui).text, 220.0);
    let picked = widgets::pick_from(&button, label(*creation), false, || {
        all()
            .map(|creation| (label(creation).to_owned(), String::new()))
            .collect()
    });
    picked
        .and_then(|picked| all().find(|&creation| label(creation) == picked))
        .map(|picked| *creation = picked)
        .is_some()
}
