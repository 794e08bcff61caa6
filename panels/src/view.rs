//! What a panel sees, and the shorthand with which it asks for actions.

use std::sync::Arc;

use ozforge_core::check::{Finding, Report};
use ozforge_core::draft::Draft;
use ozforge_core::index::Symbol;
use ozforge_core::monster::{self, Element, Monster};
use ozforge_core::preview::Preview;
use ozforge_core::text::Span;
use ozforge_core::{Document, Edit, FileId, Files, ItemId, Project, Refusal, Target};

use crate::state::{Change, Click, DocumentState, DocumentTab, Playhead, Stage, State};
use crate::widgets::{Input, counted};
use crate::{Action, Command};

/// One frame's read-only picture of the editor, and the actions asked for so far.
pub struct View<'a> {
    pub project: &'a Project,
    pub files: &'a Files,
    pub report: &'a Report,
    pub state: &'a State,
    /// The tab that this panel is about.
    pub tab: DocumentTab,
    pub actions: Vec<Action>,
}

/// Reading.
impl<'a> View<'a> {
    /// A view of the focused tab.
    pub fn new(project: &'a Project, report: &'a Report, state: &'a State) -> Self {
        Self {
            project,
            files: project.files(),
            report,
            state,
            tab: state.focused(),
            actions: Vec::new(),
        }
    }

    /// Lends the view to something that is about another tab.
    pub fn about(&mut self, tab: DocumentTab, show: impl FnOnce(&mut Self)) {
        let own = self.tab;
        self.tab = tab;
        show(self);
        self.tab = own;
    }

    pub fn is_focused(&self) -> bool {
        self.tab == self.state.focused()
    }

    pub fn tab_state(&self) -> &'a DocumentState {
        self.state.document(self.tab)
    }

    pub fn selection(&self) -> &'a [Target] {
        &self.tab_state().selection
    }

    pub fn selected_items(&self, file: FileId) -> impl Iterator<Item = ItemId> + use<'a> {
        self.selection()
            .iter()
            .filter(move |target| target.file == file)
            .filter_map(|target| target.item)
    }

    /// What the inspector shows: the latest selected target, else the tab's file.
    pub fn inspected(&self) -> Option<Target> {
        let selected = self.selection().last().copied();
        selected.or(self.tab.file().map(Target::file))
    }

    pub fn playhead(&self) -> Playhead {
        self.tab_state().playhead
    }

    /// The tab's monster, posed.
    pub fn stage(&self) -> Option<&'a Stage> {
        self.tab_state().stage.as_ref()
    }

    /// The tab's file.
    pub fn document(&self) -> Option<(FileId, &'a Arc<Document>)> {
        let file = self.tab.file()?;
        Some((file, self.files.get(file)?))
    }

    /// What a command on names is about: the reference under the source's caret, else what the
    /// selection defines, else the first thing that the selected line refers to.
    pub fn named(&self) -> Option<Symbol> {
        let target = self.inspected()?;
        let references = self.files.get(target.file)?.references();
        let named_by = |reference| Symbol::named_by(self.files, target.file, reference);

        if let Some((caret_target, offset)) = self.tab_state().caret
            && caret_target == target
            && let Some(reference) = references
                .iter()
                .find(|it| (it.span.start..=it.span.end).contains(&offset))
        {
            return named_by(reference);
        }

        Symbol::defined_at(self.files, target).or_else(|| {
            references
                .iter()
                .filter(|reference| reference.item.is_some() && reference.item == target.item)
                .find_map(named_by)
        })
    }
}

/// Asking.
impl View<'_> {
    pub fn change(&mut self, change: Change) {
        self.actions.push(Action::Change(self.tab, change));
    }

    /// Commands and edits go to the focused tab, so a panel that is about another focuses that first.
    fn ask_in_own_tab(&mut self, action: Action) {
        if !self.is_focused() {
            self.change(Change::Focus(self.tab));
        }
        self.actions.push(action);
    }

    pub fn run(&mut self, command: Command) {
        self.ask_in_own_tab(Action::Run(command));
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        self.actions.push(Action::Refuse(refusal));
    }

    /// Puts the text of `count` items on the clipboard.
    pub fn copy(&mut self, ctx: &egui::Context, text: String, count: usize) {
        ctx.copy_text(text);
        self.actions
            .push(Action::Say(format!("Copied {}", counted(count, "item"))));
    }

    /// `label` completes "Undo ...".
    pub fn edit(
        &mut self,
        label: impl Into<String>,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + 'static,
    ) {
        self.ask_in_own_tab(Action::Edit {
            label: label.into(),
            build: Box::new(build),
        });
    }

    /// An edit, after which what it selected is opened.
    pub fn edit_and_open(
        &mut self,
        label: impl Into<String>,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + 'static,
    ) {
        self.edit(label, build);
        self.change(Change::OpenSelection);
    }

    /// Runs an operation on the tab's monster, and selects the element that it returns.
    /// Live symmetry mirrors what it does.
    pub fn change_monster(
        &mut self,
        label: impl Into<String>,
        operation: impl FnOnce(&mut Monster) -> Result<Option<Element>, Refusal> + 'static,
    ) {
        let is_symmetric = self.tab_state().building.is_symmetric;
        self.change_monster_exactly(label, move |monster| {
            let before = monster.clone();
            let made = operation(monster)?;
            if is_symmetric {
                monster.mirror_changes(&before);
            }
            Ok(made.into_iter().collect())
        });
    }

    /// Like [`Self::change_monster`], for an operation that sees to both sides itself.
    pub fn change_monster_exactly(
        &mut self,
        label: impl Into<String>,
        operation: impl FnOnce(&mut Monster) -> Result<Vec<Element>, Refusal> + 'static,
    ) {
        let Some((file, document)) = self.document() else {
            return;
        };
        // Elements are places in one revision.
        let revision = document.revision();
        self.edit(label, move |edit| {
            edit.require_revision(file, revision)?;
            let mut made = Vec::new();
            monster::change(edit, file, |monster| {
                made = operation(monster)?;
                Ok(None)
            })?;

            let document = edit.require(file)?.clone();
            let items = made.iter().filter_map(|&it| document.monster()?.item(it));
            if !made.is_empty() {
                edit.select(items.map(|item| Target::item(file, item)));
            }
            Ok(())
        });
    }

    pub fn fix(&mut self, finding: &Finding) {
        self.actions.push(Action::Fix(Box::new(finding.clone())));
    }

    /// Says what has been typed so far. It becomes an edit when its box is left, or on a save.
    pub fn type_draft(&mut self, draft: Draft) {
        self.actions.push(Action::Type(draft));
    }

    /// Drops whatever was typed in the box that `draft` is from.
    pub fn forget_draft(&mut self, draft: Draft) {
        self.change(Change::ForgetDraft(draft));
    }

    pub fn commit_draft(&mut self, draft: Draft) {
        self.forget_draft(draft.clone());
        self.edit(draft.label(), self.state.edit_of(draft));
    }

    /// Carries out what was done in a value box. `draft_of` says what its text is for.
    pub fn take_input(&mut self, input: Input, draft_of: impl FnOnce(String) -> Draft) {
        match input {
            Input::Typing(text) => self.type_draft(draft_of(text)),
            Input::Commit(text) => self.commit_draft(draft_of(text)),
            Input::Cancel => self.forget_draft(draft_of(String::new())),
            Input::Dragging(_) => {}
        }
    }

    /// Shows a drag in progress, or drops it for `None`.
    pub fn preview(&mut self, preview: Option<Preview>) {
        self.change(Change::Preview(preview));
    }

    /// Ends a drag by making its preview one undo step.
    pub fn commit(&mut self, label: impl Into<String>, preview: Preview) {
        self.edit(label, move |edit| preview.commit(edit));
        self.preview(None);
    }

    pub fn set_playhead(&mut self, playhead: Playhead) {
        self.change(Change::SetPlayhead(playhead));
    }

    /// Stops playback at this time.
    pub fn seek(&mut self, micros: u64) {
        self.set_playhead(Playhead {
            micros,
            is_playing: false,
            ..self.playhead()
        });
    }

    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.change(Change::Select(targets.into_iter().collect()));
    }

    /// Selects what was clicked; with Ctrl or Shift held, adds it to the selection or takes it out.
    pub fn click_select(&mut self, ui: &egui::Ui, target: Target) {
        let extends = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let click = if extends {
            Click::Toggle(target)
        } else {
            Click::Only(target)
        };
        self.change(Change::Click(click));
    }

    /// Like [`Self::click_select`], but Shift adds all that is `listed` from the last selected row to this one.
    pub fn click_select_in(
        &mut self,
        ui: &egui::Ui,
        target: Target,
        listed: impl Iterator<Item = Target>,
    ) {
        if !ui.input(|input| input.modifiers.shift) {
            return self.click_select(ui, target);
        }
        let listed: Vec<Target> = listed.collect();
        let row_of = |wanted: &Target| listed.iter().position(|other| other == wanted);
        let (Some(from), Some(to)) = (self.selection().last().and_then(row_of), row_of(&target))
        else {
            return self.click_select(ui, target);
        };

        let mut range = listed[from.min(to)..=from.max(to)].to_vec();
        if to < from {
            range.reverse();
        }
        self.change(Change::Click(Click::Range(range)));
    }

    /// Selects the target in the tab that shows it.
    pub fn open(&mut self, target: Target) {
        self.change(Change::Open(target));
    }

    /// Opens the target with the source's caret on `span`. Only an item can be seen without it.
    pub fn open_at(&mut self, target: Target, span: Span) {
        self.change(Change::OpenAt(target, span));
        if target.item.is_none() {
            self.actions.push(Action::Run(Command::ShowSource));
        }
    }
}
