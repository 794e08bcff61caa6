//! The whole window's state, and one frame of it.

use std::path::PathBuf;

use egui::{CentralPanel, Frame, Ui, ViewportCommand};
use ozforge_core::disk::{self, DiskError};
use ozforge_core::{Project, Refusal, Target, job, starter};
use ozforge_panels::{Action, Palette, Panels, View, theme, widgets};

use super::dialogs::{Departure, Dialog};
use super::dock::{Docks, Layouts};
use super::fonts::SystemFonts;
use super::pacer::Pacer;
use super::session::Session;
use super::settings::{Folders, Settings};
use super::shortcuts::{KeyboardOwner, Pressed};

/// The open tabs are written down once the person has done nothing for this long.
const KEEP_TABS_AFTER_SECS: f64 = 1.0;
/// A slower frame than this slows playback down, instead of making it jump.
const MAX_FRAME_SECS: f32 = 0.25;

/// The editor without its window, so that tests can also run it with none.
pub struct Editor {
    pub(super) session: Session,
    pub(super) settings: Settings,
    pub(super) docks: Docks,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Palette>,
    pub(super) status: Status,
    pub(super) keyboard_owner: KeyboardOwner,
    /// False for a screenshot, which shows only what it was asked for.
    remembers_tabs: bool,
    /// When the open tabs are next written down, on egui's clock.
    keep_tabs_at: Option<f64>,
    /// The question about unsaved files has been answered.
    pub(super) may_close: bool,
    /// `None` while no project is open.
    pub(super) safekeeping: Option<super::safekeeping::Safekeeping>,
    /// The box that the draft which is being typed is in.
    pub(super) typing_in: Option<egui::Id>,
    /// The close button was pressed, while input from before that was still waiting.
    is_close_due: bool,
    title: String,
}

/// What the status bar says happened last.
#[derive(Default)]
pub(super) struct Status {
    pub text: String,
    pub is_refusal: bool,
}

impl Editor {
    /// Opens `path`; with none, the last project or else the starter game.
    pub fn new(ctx: &egui::Context, config_folder: PathBuf, path: Option<PathBuf>) -> Self {
        Self::start(
            ctx,
            Settings::load(Folders::within(config_folder)),
            path.as_deref().map(Session::open),
            true,
        )
    }

    pub(super) fn start(
        ctx: &egui::Context,
        settings: Settings,
        opened: Option<Result<Session, DiskError>>,
        remembers_tabs: bool,
    ) -> Self {
        theme::install(ctx);
        ctx.add_plugin(Pacer::default());
        ctx.add_plugin(SystemFonts::default());
        settings.keys.install(ctx);

        let last_project = settings.recent.first().cloned();
        let lost_project = last_project.filter(|path| opened.is_none() && !path.exists());
        let opened = opened.unwrap_or_else(|| last_or_starter(&settings));
        let mut editor = Self {
            session: Session::new(PathBuf::new(), Project::default(), None),
            docks: Docks::new(Layouts::restore(&settings.layouts)),
            settings,
            dialog: None,
            palette: None,
            status: Status::default(),
            keyboard_owner: KeyboardOwner::default(),
            remembers_tabs,
            keep_tabs_at: None,
            may_close: false,
            safekeeping: None,
            typing_in: None,
            is_close_due: false,
            title: String::new(),
        };
        editor.apply_theme(ctx);
        editor.adopt(ctx, opened);
        if let Some(path) = lost_project {
            let advice = "Open it in its new place to get back any unsaved edits.";
            editor.complain(format!(
                "The last project is no longer at {}. {advice}",
                path.display()
            ));
        }
        editor
    }

    /// Makes an opened project the current one, or says why it could not be opened.
    pub(super) fn adopt(&mut self, ctx: &egui::Context, opened: Result<Session, DiskError>) {
        match opened {
            Ok(session) => {
                self.forget_edits();
                self.session = session;
                self.contain(Self::open_first_tabs);
                self.settings.remember(&self.session.path);
                self.say(format!("Opened {}", self.session.path.display()));
                self.store_settings();
                self.start_safekeeping(ctx);
                self.offer_recovery();
            }
            Err(error) => {
                self.dialog = Some(Dialog::Failure {
                    title: "The project did not open",
                    cause: error.to_string(),
                })
            }
        }
    }

    fn open_first_tabs(&mut self) {
        if self.remembers_tabs {
            self.session.reopen_tabs(&self.settings.folders.config);
        }
        if let Some(file) = self.session.asked_file.take() {
            self.session.open_target(Target::file(file));
        }
        self.session.settle();
    }

    pub(super) fn keep_tabs(&mut self) {
        let has_project = self.safekeeping.is_some();
        if self.remembers_tabs
            && has_project
            && let Err(error) = self.session.keep_tabs(&self.settings.folders.config)
        {
            self.complain(format!("The open tabs will not be remembered: {error}"));
        }
    }

    fn keep_tabs_when_idle(&mut self, ctx: &egui::Context) {
        let now = ctx.input(|input| input.time);
        if ctx.input(|input| !input.raw.events.is_empty() || input.pointer.any_down()) {
            self.keep_tabs_at = Some(now + KEEP_TABS_AFTER_SECS);
        }
        match self.keep_tabs_at {
            Some(due) if now < due => ctx.request_repaint_after_secs((due - now) as f32),
            Some(_) => {
                self.keep_tabs_at = None;
                self.keep_tabs();
            }
            None => {}
        }
    }

    pub(super) fn refuse(&mut self, refusal: &Refusal) {
        self.complain(widgets::sentence(&refusal.0));
    }

    pub(super) fn say(&mut self, text: String) {
        self.status = Status {
            text,
            is_refusal: false,
        };
    }

    pub(super) fn complain(&mut self, text: String) {
        self.status = Status {
            text,
            is_refusal: true,
        };
    }

    /// For when the project is left on purpose.
    pub(super) fn forget_edits(&mut self) {
        if let Some(it) = &mut self.safekeeping.take() {
            it.recovery.discard();
        }
    }

    pub(super) fn store_settings(&mut self) {
        self.settings.layouts = self.docks.layouts.stored();
        if let Err(error) = self.settings.store() {
            self.complain(format!("Settings were not saved: {error}"));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        ozforge_panels::note_held_keys(&ctx);
        self.contain(|editor| editor.focus_pressed_pane(&ctx));
        let pressed = self.take_shortcuts(&ctx);

        let mut actions = Vec::new();
        self.contain(|editor| actions = editor.draw(ui));
        self.contain(|editor| editor.dialog_ui(&ctx));

        // Panels go first, so that a save or an undo finds what was typed in this very frame.
        if !actions.is_empty() || !pressed.is_empty() {
            ctx.request_repaint();
        }
        for action in actions {
            self.contain(|editor| editor.apply(&ctx, action));
        }
        for pressed in pressed {
            self.contain(|editor| editor.obey(&ctx, pressed));
        }
        self.finish_typing_if_left(&ctx);
        self.keyboard_owner.note(&ctx);
        self.answer_close_button(&ctx);

        self.contain(|editor| editor.follow_the_disk(&ctx));
        self.contain(|editor| editor.keep_edits_when_due(&ctx));
        self.contain(|editor| editor.keep_tabs_when_idle(&ctx));
        self.contain(|editor| editor.play_monsters(&ctx));
        self.contain(Self::apply_waiting_fix);
        self.contain(|editor| editor.session.settle());
        self.contain(|editor| editor.session.follow_files(&ctx));
        if let Some(fault) = ozforge_panels::take_job_fault(&ctx) {
            self.refuse(&fault);
        }
        self.update_title(&ctx);
    }

    /// It happens before anything is drawn, so that the press already counts in the pane that it focuses.
    fn focus_pressed_pane(&mut self, ctx: &egui::Context) {
        let Session {
            project,
            state,
            dock,
            ..
        } = &mut self.session;
        if let Some(tab) = dock.pressed(ctx) {
            state.focus(project.files(), tab);
        }
    }

    fn play_monsters(&mut self, ctx: &egui::Context) {
        let Session {
            project,
            state,
            dock,
            ..
        } = &mut self.session;
        let secs = ctx.input(|input| input.stable_dt).min(MAX_FRAME_SECS);
        if state.advance_playheads(project.files(), &dock.shown(), secs) {
            ctx.request_repaint();
        }
    }

    fn obey(&mut self, ctx: &egui::Context, pressed: Pressed) {
        match pressed {
            Pressed::Command(command) => {
                self.run(ctx, command);
                self.leave_box_for(ctx, command);
            }
            Pressed::Paste(text) => {
                let mut view = self.session.view();
                Panels::paste(text, &mut view);
                for action in view.actions {
                    self.apply(ctx, action);
                }
            }
        }
    }

    /// Runs one part of a frame. If it panics, the status bar says so and the other parts go on.
    fn contain(&mut self, part: impl FnOnce(&mut Self)) {
        if let Err(fault) = job::contain(|| part(self)) {
            self.complain(fault.0);
        }
    }

    /// Draws the bars and the panels, and returns what they ask for.
    fn draw(&mut self, ui: &mut Ui) -> Vec<Action> {
        let ctx = ui.ctx().clone();
        self.take_dropped_file(&ctx);
        let mut of_bars = self.menu_bar(ui);
        of_bars.extend(self.status_bar(ui));

        let Session {
            project,
            checks,
            state,
            panels,
            dock,
            ..
        } = &mut self.session;
        let mut view = View::new(project, &checks.report, state);
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.docks.show(ui, dock, panels, &mut view));
        panels.show_dialogs(&ctx, &mut view);
        if let Some(palette) = &mut self.palette {
            let stays_open = palette.show(&ctx, &mut view);
            if !stays_open {
                self.palette = None;
            }
        }

        view.actions.extend(of_bars);
        view.actions
    }

    /// The window stays open until all that was typed before has arrived, and any question is answered.
    fn answer_close_button(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            let has_work = self.session.unsaved_count() > 0 || Pacer::has_backlog(ctx);
            if has_work {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                self.is_close_due = true;
            }
        }
        if self.is_close_due && !Pacer::has_backlog(ctx) {
            self.is_close_due = false;
            self.depart(ctx, Departure::Quit);
            ctx.request_repaint();
        }
    }

    pub(super) fn apply(&mut self, ctx: &egui::Context, action: Action) {
        match action {
            Action::Edit { label, build } => match self.session.edit(label.clone(), build) {
                Ok(()) => self.say(label),
                Err(refusal) => self.refuse(&refusal),
            },
            Action::Commit(edit) => {
                let label = edit.label().to_owned();
                match self.session.project.commit(*edit) {
                    Ok(selection) => {
                        self.session.state.select(selection);
                        self.say(label);
                    }
                    Err(refusal) => self.refuse(&refusal),
                }
            }
            Action::Fix(finding) => self.fix_when_checked(*finding),
            Action::UndoOrRedo(direction, count) => self.take_steps(direction, count),
            Action::Change(tab, change) => {
                self.session
                    .state
                    .apply(self.session.project.files(), tab, change)
            }
            Action::Type(draft) => self.note_typing(ctx, draft),
            Action::Run(command) => self.run(ctx, command),
            Action::Refuse(refusal) => self.refuse(&refusal),
        }
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let mark = if self.session.unsaved_count() > 0 {
            "*"
        } else {
            ""
        };
        let title = format!("{mark}{} - Ozforge", self.session.name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn last_or_starter(settings: &Settings) -> Result<Session, DiskError> {
    if let Some(session) = settings
        .recent
        .iter()
        .find_map(|path| Session::open(path).ok())
    {
        return Ok(session);
    }
    let folder = settings.folders.projects.join("Starter game");
    match disk::create(&folder, &starter::game()) {
        Ok(()) | Err(DiskError::Exists(_)) => Session::open(&folder),
        Err(error) => Err(error),
    }
}
