//! The commands that work on names from any panel, and the dialog that shows what each will change.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Modal, TextEdit, Ui, vec2};
use ozforge_core::campaign::name_pattern::{self, UNTITLED};
use ozforge_core::campaign::table::Subject;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::index::{NameKind, Namespace, Reference, Symbol, unused_name};
use ozforge_core::ozls::DefType;
use ozforge_core::{Edit, FileId, Files, Refusal, Target, refactor};

use crate::rehearsal::{Outcome, Rehearsal};
use crate::state::NameRequest;
use crate::theme::tokens;
use crate::{Change, Command, View, widgets};

/// More than these would push the buttons off a small screen. The gravest come first.
const MAX_SIDE_EFFECTS: usize = 6;
/// A longer list of references scrolls.
const MAX_USE_ROWS: usize = 6;

/// The places of the dialog's two buttons.
const CONFIRM: usize = 0;
const CANCEL: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Creation {
    Def(DefType),
    World,
    Npc,
}

impl Creation {
    fn proposal(self, files: &Files) -> String {
        let kind = match self {
            Self::Def(def_type) => NameKind::Def(def_type),
            Self::World => NameKind::World,
            Self::Npc => NameKind::Npc,
        };
        name_pattern::propose_near(files, kind, UNTITLED, None)
    }
}

#[derive(Clone)]
enum Task {
    /// What another panel has asked a name for.
    Make(NameRequest),
    Create(Creation),
    Insert {
        after: Option<FileId>,
        sector: Option<FileId>,
    },
    /// A world to build in. It is a mission's, if there is one to come after.
    Level {
        after: Option<FileId>,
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
            Self::Make(request) => (request.make)(edit, name),
            Self::Create(Creation::Def(def_type)) => {
                structure::create_def(edit, *def_type, name).map(drop)
            }
            Self::Create(Creation::World) => structure::create_world(edit, name).map(drop),
            Self::Create(Creation::Npc) => structure::create_npc(edit, name).map(drop),
            Self::Insert { after, sector } => {
                structure::insert_mission(edit, name, *after, *sector).map(drop)
            }
            Self::Level { after: None } => structure::create_world(edit, name).map(drop),
            Self::Level { after } => {
                let mission = structure::insert_mission(edit, name, *after, None)?;
                let world = structure::world_of(edit, mission);
                edit.select(world.map(Target::file));
                Ok(())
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
            Self::Make(_) | Self::Create(_) | Self::Level { .. } => "Create",
            Self::Insert { .. } => "Insert",
            Self::Rename(_) => "Rename",
            Self::Duplicate(_) => "Duplicate",
            Self::Delete { .. } => "Delete",
        }
    }
}

#[derive(Default)]
pub struct Naming {
    form: Option<Form>,
}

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
        if let Some(symbol) = view.state.rename_request.clone() {
            view.change(Change::AskToRename(None));
            self.form = Some(renaming(symbol));
        }
        if let Some(request) = &view.state.name_request {
            let name =
                name_pattern::propose_near(view.files, request.kind, &request.words, request.near);
            self.form = Some(Form::new(
                Task::Make(request.clone()),
                request.title.clone(),
                name,
            ));
            view.change(Change::AskName(None));
        }

        let Some(form) = &mut self.form else { return };
        let modal = Modal::new(Id::new("naming"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| form.ui(ui, view));
        if modal.inner == Some(CONFIRM)
            && let Some(rehearsal) = &mut form.rehearsal
        {
            rehearsal.confirm();
        }

        let is_done = form
            .rehearsal
            .as_mut()
            .is_some_and(|it| it.commit_when_ready(view));
        if is_done
            && !matches!(
                form.task,
                Task::Make(_) | Task::Rename(_) | Task::Delete { .. }
            )
        {
            view.change(Change::OpenSelection);
        }
        if is_done && matches!(form.task, Task::Level { .. }) {
            view.run(Command::RoomTool);
        }
        if is_done || modal.inner == Some(CANCEL) || modal.should_close() {
            self.form = None;
        }
    }

    pub fn run(&mut self, command: Command, view: &mut View<'_>) {
        match form_for(command, view) {
            Ok(Some(form)) => self.form = Some(form),
            Ok(None) => {}
            Err(refusal) => view.refuse(refusal),
        }
    }
}

/// The dialog that the command opens. `None` if it needs none, or is another panel's to run.
fn form_for(command: Command, view: &mut View<'_>) -> Result<Option<Form>, Refusal> {
    let is_on_files = view.selection().iter().all(|target| target.item.is_none());
    let form = match command {
        Command::NewDef => {
            let creation = Creation::Def(DefType::Mission);
            Form::new(
                Task::Create(creation),
                "New".to_owned(),
                creation.proposal(view.files),
            )
        }
        Command::NewLevel => new_level(view),
        Command::InsertMission => {
            let advice = "select the mission or the sector to insert after";
            insertion(view).ok_or_else(|| Refusal(advice.to_owned()))?
        }
        // A monster's own elements are renamed in the rig tree.
        Command::Rename if !is_on_files && view.stage().is_some() => return Ok(None),
        Command::Rename if crate::world::selected_group(view).is_some() => return Ok(None),
        Command::Rename => renaming(named(view)?),
        Command::Duplicate if is_on_files => duplication(view.files, named(view)?),
        Command::Delete if is_on_files => {
            named(view)?;
            deletion(view)
        }
        Command::GoToDefinition => {
            let symbol = named(view)?;
            match symbol.span {
                Some(span) if symbol.is_world_flag => view.open_at(symbol.target, span),
                _ => view.open(symbol.target),
            }
            return Ok(None);
        }
        Command::FindUses => {
            view.change(Change::ListUses(named(view)?));
            return Ok(None);
        }
        _ => return Ok(None),
    };
    Ok(Some(form))
}

fn named(view: &View<'_>) -> Result<Symbol, Refusal> {
    let reason =
        "nothing here names a def, a world, an NPC type, a material, a path node or a monster";
    view.named().ok_or_else(|| Refusal(reason.to_owned()))
}

fn renaming(symbol: Symbol) -> Form {
    let title = format!("Rename the {} {}", symbol.label, symbol.name);
    Form::new(Task::Rename(symbol.clone()), title, symbol.name)
}

fn duplication(files: &Files, symbol: Symbol) -> Form {
    let namespaces = [
        Namespace::Def,
        Namespace::World,
        Namespace::Npc,
        Namespace::Monster,
        Namespace::Material,
    ];
    let is_taken = |name: &str| {
        let has_it = |namespace| !files.index().definitions(namespace, name).is_empty();
        namespaces.into_iter().any(has_it)
    };
    let document = files.get(symbol.target.file);
    let name = match document.and_then(|document| Subject::of(document)) {
        Some(subject) => name_pattern::propose_copy(files, subject.name_kind(), &symbol.name),
        None => unused_name(&symbol.name, "_", is_taken),
    };
    let title = format!("Duplicate the {} {}", symbol.label, symbol.name);
    Form::new(Task::Duplicate(symbol), title, name)
}

fn deletion(view: &View<'_>) -> Form {
    let selection = view.selection().iter();
    let symbols: Vec<_> = selection
        .filter_map(|&target| Symbol::defined_at(view.files, target))
        .collect();
    let names: Vec<&str> = symbols.iter().map(|it| it.name.as_str()).collect();
    let name = names.join(", ");
    let uses = symbols
        .iter()
        .flat_map(|symbol| symbol.uses(view.files))
        .map(|(file, reference)| (file, reference.clone()))
        .collect();

    let task = Task::Delete {
        symbols,
        unlinks: true,
    };
    Form {
        uses,
        ..Form::new(task, format!("Delete {name}?"), name)
    }
}

/// After the selected mission, or else the campaign's first.
fn new_level(view: &View<'_>) -> Form {
    let campaign = Campaign::of(view.files);
    let selected = view.selection().last().map(|target| target.file);
    let missions = || campaign.missions.iter().filter(|it| it.file.is_some());
    let after = missions()
        .find(|mission| mission.file == selected)
        .or_else(|| campaign.first.map(|first| &campaign.missions[first]));

    let (kind, title) = match after {
        Some(mission) => (
            NameKind::Def(DefType::Mission),
            format!("New level after {}", mission.name),
        ),
        None => (NameKind::World, "New level".to_owned()),
    };
    let after = after.and_then(|mission| mission.file);
    let name = name_pattern::propose_near(view.files, kind, UNTITLED, after);
    Form::new(Task::Level { after }, title, name)
}

/// After the selected mission, or at the end of the selected sector.
fn insertion(view: &View<'_>) -> Option<Form> {
    let file = view.selection().last()?.file;
    let def = view.files.get(file)?.def()?;
    let def_type = def.def_type()?;
    let form = |task, title| {
        let kind = NameKind::Def(DefType::Mission);
        let name = name_pattern::propose_near(view.files, kind, UNTITLED, Some(file));
        Form::new(task, title, name)
    };

    if def_type == DefType::Mission {
        let task = Task::Insert {
            after: Some(file),
            sector: None,
        };
        return Some(form(task, format!("Insert a mission after {}", def.name())));
    }
    if def_type != DefType::Sector {
        return None;
    }

    let campaign = Campaign::of(view.files);
    let sector = campaign.sectors.iter().find(|it| it.file == Some(file))?;
    let up_to_its_end = &campaign.missions[..sector.missions.end];
    let task = Task::Insert {
        after: up_to_its_end.iter().rev().find_map(|mission| mission.file),
        sector: Some(file),
    };
    Some(form(task, format!("Add a mission to {}", def.name())))
}

impl Form {
    fn new(task: Task, title: String, name: String) -> Self {
        Self {
            task,
            title,
            name,
            uses: Vec::new(),
            rehearsal: None,
        }
    }

    /// Returns the button that was pressed.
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
                    self.uses.len().min(MAX_USE_ROWS) as f32 * crate::theme::ROW_HEIGHT,
                );
                ui.allocate_ui(size, |ui| crate::uses::list(ui, view, &self.uses));
                ui.checkbox(unlinks, "Also take it out of lists, keys and world lines")
                    .changed()
            }
            Task::Create(creation) => {
                let old = *creation;
                let is_picked = pick_creation(ui, creation);
                if is_picked && self.name == old.proposal(view.files) {
                    self.name = creation.proposal(view.files);
                }
                let is_typed = name_field(ui, &mut self.name);
                is_picked || is_typed
            }
            Task::Level { .. } | Task::Insert { .. } => {
                let is_typed = name_field(ui, &mut self.name);
                // People type a level's title, and the game's names cannot hold a space.
                self.name = self.name.replace(' ', "_");
                is_typed
            }
            _ => name_field(ui, &mut self.name),
        }
    }
}

/// Returns whether the name changed. Of a proposed name only the stand-in for its words is selected at first,
/// so that typing keeps the prefix and the number.
fn name_field(ui: &mut Ui, name: &mut String) -> bool {
    let had_focus = ui.memory(|memory| memory.focused().is_some());
    let field = widgets::labelled_text(ui, "New name", name, true);

    let is_led_into = !had_focus && field.has_focus() && !field.is_pointer_button_down_on();
    if is_led_into
        && let Some(offset) = name
            .to_ascii_lowercase()
            .find(&UNTITLED.to_ascii_lowercase())
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), field.id)
    {
        let start = name[..offset].chars().count();
        let words = CCursorRange::two(CCursor::new(start), CCursor::new(start + UNTITLED.len()));
        state.cursor.set_char_range(Some(words));
        state.store(ui.ctx(), field.id);
    }
    field.changed()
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

/// Returns whether a kind was picked.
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

    let picked = picked.and_then(|name| all().find(|&it| label(it) == name));
    if let Some(picked) = picked {
        *creation = picked;
    }
    picked.is_some()
}
