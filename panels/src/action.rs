//! What a panel sees, and what it can ask for.

use ozforge_core::check::{Finding, Report};
use ozforge_core::draft::Draft;
use ozforge_core::monster::{self, Element, Monster};
use ozforge_core::preview::Preview;
use ozforge_core::text::Span;
use ozforge_core::{Edit, Files, Refusal, Target};

use crate::widgets::Input;
use crate::{Command, State};

type Build = Box<dyn FnOnce(&mut Edit<'_>) -> Result<(), Refusal>>;

/// Carried out in order, after every panel has been drawn.
pub enum Action {
    /// One undo step. It is built when it is applied, so it sees the actions before it.
    Edit {
        label: String,
        build: Build,
    },
    /// Changes what is selected, playing or previewed; never a document.
    Update(Box<Update>),
    /// What the box that has the focus now holds.
    Type(Draft),
    Run(Command),
    /// Tells the person why something was not done.
    Refuse(Refusal),
}

/// One frame's read-only picture of the editor, and the actions asked for so far.
pub struct View<'a> {
    pub files: &'a Files,
    pub report: &'a Report,
    pub state: &'a State,
    /// Commands given since the last frame that are for panels to carry out.
    pub commands: &'a [Command],
    pub actions: Vec<Action>,
}

impl View<'_> {
    /// Whether `command` was given, by menu, shortcut, palette or button.
    pub fn fired(&self, command: Command) -> bool {
        self.commands.contains(&command)
    }

    pub fn run(&mut self, command: Command) {
        self.actions.push(Action::Run(command));
    }

    /// `label` completes "Undo ...".
    pub fn edit(
        &mut self,
        label: impl Into<String>,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + 'static,
    ) {
        self.actions.push(Action::Edit {
            label: label.into(),
            build: Box::new(build),
        });
    }

    /// Says what has been typed so far. It becomes an edit when its box is left, or on a save.
    pub fn type_draft(&mut self, draft: Draft) {
        self.actions.push(Action::Type(draft));
    }

    /// Drops whatever was typed in the box that `draft` is from.
    pub fn forget_draft(&mut self, draft: Draft) {
        self.update(move |state| state.drafts.forget(&draft));
    }

    pub fn commit_draft(&mut self, draft: Draft) {
        self.forget_draft(draft.clone());
        self.edit(draft.label(), move |edit| draft.apply(edit));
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

    /// An edit, after which what it selected is opened in its workspace.
    pub fn edit_and_open(
        &mut self,
        label: impl Into<String>,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + 'static,
    ) {
        self.edit(label, build);
        self.actions.push(Action::Update(Box::new(|state, files| {
            state
                .selection
                .last()
                .copied()
                .into_iter()
                .for_each(|target| state.open(files, target))
        })));
    }

    /// Runs an operation on the open monster, and selects the element that it returns.
    pub fn change_monster(
        &mut self,
        label: impl Into<String>,
        operation: impl FnOnce(&mut Monster) -> Result<Option<Element>, Refusal> + 'static,
    ) {
        let Some((file, document)) = self.state.monster_document(self.files) else {
            return;
        };
        let revision = document.revision();
        // Elements are places in one revision.
        self.edit(label, move |edit| {
            edit.require_revision(file, revision)
                .and_then(|()| monster::change(edit, file, operation))
        });
    }

    /// Applies a problem's quick fix, if it has one.
    pub fn fix(&mut self, finding: &Finding) {
        let (file, Some(fix), Some(document)) = (
            finding.file,
            finding.problem.fix.clone(),
            self.files.get(finding.file),
        ) else {
            return;
        };
        let revision = document.revision();
        self.edit(fix.label.clone(), move |edit| {
            edit.require_revision(file, revision)
                .and_then(|()| fix.apply(edit, file))
        });
    }

    /// Stops playback at this time.
    pub fn seek(&mut self, micros: u64) {
        self.update(move |state| {
            (state.playhead.micros, state.playhead.is_playing) = (micros, false)
        });
    }

    pub fn update(&mut self, change: impl FnOnce(&mut State) + 'static) {
        self.actions
            .push(Action::Update(Box::new(|state, _| change(state))));
    }

    /// Changes the play, if there is one, and keeps its world on show.
    pub fn update_play(
        &mut self,
        change: impl FnOnce(&mut crate::playtest::Playing, &Files) + 'static,
    ) {
        self.actions.push(Action::Update(Box::new(|state, files| {
            if let Some(playing) = &mut state.playing {
                change(playing, files);
                state.world = Some(playing.play.visit.file);
            }
        })));
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        self.actions.push(Action::Refuse(refusal));
    }

    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        let selection = targets.into_iter().collect();
        self.update(|state| state.selection = selection);
    }

    /// Selects what was clicked; with Ctrl or Shift held, adds it to the selection or takes it out.
    pub fn click_select(&mut self, ui: &egui::Ui, target: Target) {
        let extends = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        self.update(move |state| {
            state.caret = None;
            let was_selected = state.selection.contains(&target);
            state.selection.retain(|other| {
                extends && *other != target && other.item.is_some() == target.item.is_some()
            });
            if !(extends && was_selected) {
                state.selection.push(target);
            }
        });
    }

    /// Selects the target and switches to its workspace.
    pub fn open(&mut self, target: Target) {
        self.actions
            .push(Action::Update(Box::new(move |state, files| {
                state.open(files, target)
            })));
    }

    /// Opens the target with the source's caret on `span`. Only an item can be seen without it.
    pub fn open_at(&mut self, target: Target, span: Span) {
        self.open(target);
        self.update(|state| state.place = Some(span));
        if target.item.is_none() {
            self.run(Command::ShowSource);
        }
    }

    /// Shows a drag in progress, or drops it for `None`.
    pub fn preview(&mut self, preview: Option<Preview>) {
        self.update(|state| state.preview = preview);
    }

    /// Ends a drag by making its preview one undo step.
    pub fn commit(&mut self, label: impl Into<String>, preview: Preview) {
        self.edit(label, move |edit| preview.commit(edit));
        self.preview(None);
    }
}

type Update = dyn FnOnce(&mut State, &Files);
