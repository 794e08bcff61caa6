//! A def's actions, each as a small script.

use std::collections::{HashMap, HashSet};

use egui::{Id, Label, Response, RichText, Sense, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::ozls::{self, Def};
use ozforge_core::scripting::{self, NewPlace, PlaceKind};
use ozforge_core::{Document, FileId, Target};

use super::row::heading;
use super::script_guide::StatementGuide;
use super::script_places;
use super::script_problems::ScriptProblems;
use crate::source::{ScriptBox, Shown};
use crate::state::Placing;
use crate::theme::tokens;
use crate::{View, widgets};

/// A script is checked once it is within this many points of being in view.
const CHECKED_MARGIN: f32 = 600.0;

/// Whether keys are going into an action's script.
pub fn has_focus(ctx: &egui::Context) -> bool {
    let last_focused: Option<Id> = ctx.data(|data| data.get_temp(last_focused_key()));
    last_focused.is_some_and(|id| ctx.memory(|memory| memory.has_focus(id)))
}

fn last_focused_key() -> Id {
    Id::new("last focused script")
}

/// What is kept of each script of the def that is shown.
#[derive(Default)]
pub(super) struct Actions {
    file: Option<FileId>,
    editors: HashMap<Id, ScriptEditor>,
}

#[derive(Default)]
struct ScriptEditor {
    text_box: ScriptBox,
    problems: ScriptProblems,
}

impl Actions {
    /// The section of a def that is inspected by itself.
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, def: &Def) {
        let has_usual_actions = def
            .schema()
            .is_some_and(|schema| !schema.actions.is_empty());
        if action_names(view, file, def).is_empty() && !has_usual_actions {
            return;
        }
        let is_open = heading(ui, Id::new("actions"), "Actions", true);
        if is_open {
            self.scripts(ui, view, file);
        }
    }

    pub fn scripts(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId) {
        let Some((document, def)) = view.files.get(file).and_then(|it| Some((it, it.def()?)))
        else {
            return;
        };
        if self.file != Some(file) {
            self.file = Some(file);
            self.editors.clear();
        }
        if document.path().is_packed() {
            ui.disable();
        }

        let mut names = HashSet::new();
        for (index, name) in action_names(view, file, def).into_iter().enumerate() {
            let filed = match def.actions().get(index) {
                Some(action) => action.script(document.bytes()),
                None => String::new(),
            };
            let script = Script {
                file,
                document,
                name,
                filed,
                id: Id::new((file, index, name)),
            };
            let is_repeat = !names.insert(name);
            if is_repeat {
                script.show_repeat(ui);
            } else {
                script.show(ui, view, self.editors.entry(script.id).or_default());
            }
        }

        let builder = UiBuilder::new().id(Id::new((file, "add an action")));
        let button = |ui: &mut Ui| widgets::toggle_button(ui, icon::PLUS, "Add an action", false);
        let add = ui.scope_builder(builder, button).inner;
        let added = widgets::pick_from(&add, "", true, || def.possible_actions());
        if let Some(name) = added.filter(|name| !names.contains(name.as_str())) {
            view.edit(format!("Edit {name}"), move |edit| {
                ozls::set_action(edit, file, &name, Some(""))
            });
        }
    }
}

/// The def's actions, then those that are gone from the file and still have a draft.
fn action_names<'a>(view: &View<'a>, file: FileId, def: &'a Def) -> Vec<&'a str> {
    let mut names: Vec<&str> = def.actions().iter().map(|it| it.name.as_str()).collect();
    for draft in view.state.drafts.all() {
        if draft.target.file == file
            && let DraftSlot::Script { action, .. } = &draft.slot
            && !names.contains(&action.as_str())
        {
            names.push(action);
        }
    }
    names
}

struct Script<'a> {
    file: FileId,
    document: &'a Document,
    name: &'a str,
    /// What the file has.
    filed: String,
    id: Id,
}

impl Script<'_> {
    /// A click on it enters the box.
    fn title(&self, ui: &mut Ui) -> Response {
        let text = RichText::new(self.name).monospace().color(tokens(ui).muted);
        ui.add(Label::new(text).selectable(false).sense(Sense::CLICK))
    }

    /// An edit goes by the action's name, and so would land in the first of that name.
    fn show_repeat(&self, ui: &mut Ui) {
        self.title(ui);
        ui.weak("An earlier action has this name too. Edit this one in Source.");
    }

    /// A draft of `text`, typed over what the file has now.
    fn draft(&self, text: String) -> Draft {
        let slot = DraftSlot::Script {
            action: self.name.to_owned(),
            began_as: self.filed.clone(),
        };
        Draft {
            target: Target::file(self.file),
            slot,
            text,
        }
    }

    fn show(&self, ui: &mut Ui, view: &mut View<'_>, editor: &mut ScriptEditor) {
        let ScriptEditor { text_box, problems } = editor;
        let untouched = self.draft(self.filed.clone());
        let drafts = view.state.drafts.all();
        let kept = drafts.iter().find(|it| it.is_for_same_box(&untouched));
        let draft = kept.unwrap_or(&untouched).clone();
        self.title_row(ui, view, &draft, text_box);

        let nearly_in_view = ui.clip_rect().y_range().expand(CHECKED_MARGIN);
        if nearly_in_view.contains(ui.cursor().top()) || text_box.caret().is_some() {
            problems.update(view, self.name, &draft, kept.is_some());
        }
        let shown = Shown {
            id: self.id,
            label: self.name,
            path: self.document.path(),
            text: &draft.text,
            is_draft: kept.is_some(),
            script: problems.script.as_ref(),
            findings: &problems.findings,
        };
        let typed = text_box.show(ui, view, &shown);
        if ui.memory(|memory| memory.has_focus(self.id)) {
            ui.data_mut(|data| data.insert_temp(last_focused_key(), self.id));
        }
        match typed.map(|text| Draft {
            text,
            ..draft.clone()
        }) {
            Some(typed) if typed == untouched => view.forget_draft(typed),
            Some(typed) => view.type_draft(typed),
            None => {}
        }

        if let Some((script, caret)) = problems.script.as_ref().zip(text_box.caret()) {
            let guide = StatementGuide {
                id: self.id,
                document: self.document,
                script,
                caret,
            };
            if let Some(text) = guide.show(ui, view) {
                view.commit_draft(Draft {
                    text,
                    ..draft.clone()
                });
            }
        }
        let unfinished_line = text_box.caret_line().filter(|_| text_box.is_completing());
        problems.show(ui, view, &draft, unfinished_line.map(|line| line + 1));
        if kept.is_some() {
            self.show_obstacle(ui, view, draft);
        }
        script_places::show(ui, view, self.file, self.name);
        ui.add_space(4.0);
    }

    fn title_row(&self, ui: &mut Ui, view: &mut View<'_>, draft: &Draft, text_box: &mut ScriptBox) {
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let remove = widgets::icon_button(ui, icon::X, &format!("Remove {}", self.name), false);
            let label = format!("Add a line to {}", self.name);
            let color = tokens(ui).accent;
            (
                widgets::tinted_button(ui, icon::PLUS, color, "Line", &label, false),
                remove,
            )
        };
        // An id of its own keeps the list open when a message appears above the row.
        let builder = UiBuilder::new().id(self.id.with("title"));
        let row = |ui: &mut Ui| egui::Sides::new().show(ui, |ui| self.title(ui), buttons);
        let (title, (add, remove)) = ui.scope_builder(builder, row).inner;
        if title.clicked() {
            text_box.enter();
        }

        let file = self.file;
        let name = self.name.to_owned();
        if remove.clicked() {
            view.forget_draft(draft.clone());
            view.edit(format!("Remove {name}"), move |edit| {
                ozls::set_action(edit, file, &name, None)
            });
        } else if let Some(opcode) = widgets::pick_from(&add, "", false, scripting::opcodes) {
            let after_line = text_box.caret_line();
            let line_count = self.filed.lines().count();
            text_box.await_line(after_line.map_or(line_count, |line| line_count.min(line + 1)));
            self.add_line(view, opcode, after_line);
        }
    }

    /// A statement with a place waits for a click in the world, if the def runs in any.
    fn add_line(&self, view: &mut View<'_>, opcode: String, after_line: Option<usize>) {
        let def = self.file;
        let action = self.name.to_owned();
        if let Some(kind) = PlaceKind::of_opcode(&opcode) {
            let new = NewPlace {
                def,
                action: action.clone(),
                kind,
                after_line,
            };
            if script_places::begin_placing(view, def, Placing::New(new)) {
                return;
            }
        }
        view.edit(format!("Add {opcode}"), move |edit| {
            scripting::add_example(edit, def, &action, after_line, &opcode)
        });
    }

    fn show_obstacle(&self, ui: &mut Ui, view: &mut View<'_>, draft: Draft) {
        let Some(obstacle) = draft.script_obstacle(view.files) else {
            return;
        };
        widgets::refusal(ui, &obstacle.0);
        let overriding = draft.overriding(view.files);
        if overriding.is_some() {
            ui.weak("The file now has:");
            ui.monospace(&self.filed);
        }
        ui.horizontal_wrapped(|ui| {
            if let Some(overriding) = overriding
                && widgets::text_button(ui, icon::CHECK, "Keep mine").clicked()
            {
                view.commit_draft(overriding);
            }
            let glyph = icon::ARROW_COUNTER_CLOCKWISE;
            if widgets::text_button(ui, glyph, "Discard what I typed").clicked() {
                view.forget_draft(draft);
            }
        });
    }
}
