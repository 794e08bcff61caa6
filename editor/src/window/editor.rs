//! The whole window's state, and one frame of it.

use std::path::PathBuf;

use egui::{CentralPanel, Frame, Theme, Ui, ViewportCommand};
use ozforge_core::disk::{self, DiskError};
use ozforge_core::{Project, job, starter};
use ozforge_panels::{Action, Command, Palette, View, theme, widgets};

use super::dialogs::{Departure, Dialog};
use super::dock::Docks;
use super::pacer::Pacer;
use super::session::Session;
use super::settings::{Folders, Settings};

/// The editor without its window, so that tests can also run it with none.
pub struct Editor {
    pub(super) session: Session,
    pub(super) settings: Settings,
    pub(super) docks: Docks,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Palette>,
    pub(super) status: Status,
    /// Commands that panels carry out in the next frame.
    pub(super) for_panels: Vec<Command>,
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
        )
    }

    pub(super) fn start(
        ctx: &egui::Context,
        settings: Settings,
        opened: Option<Result<Session, DiskError>>,
    ) -> Self {
        theme::install(ctx);
        ctx.add_plugin(Pacer::default());
        ctx.set_theme(if settings.light_theme {
            Theme::Light
        } else {
            Theme::Dark
        });
        let lost_project = settings
            .recent
            .first()
            .filter(|path| opened.is_none() && !path.exists())
            .cloned();
        let opened = opened.unwrap_or_else(|| last_or_starter(&settings));
        let mut editor = Self {
            session: Session::new(PathBuf::new(), Project::default(), None, Default::default()),
            docks: Docks::restore(&settings.layouts),
            settings,
            dialog: None,
            palette: None,
            status: Status::default(),
            for_panels: Vec::new(),
            may_close: false,
            safekeeping: None,
            typing_in: None,
            is_close_due: false,
            title: String::new(),
        };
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
        self.settings.layouts = self.docks.stored();
        if let Err(error) = self.settings.store() {
            self.complain(format!("Settings were not saved: {error}"));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let pressed = self.pressed_shortcuts(&ctx);
        let mut actions = Vec::new();
        self.contain(|editor| actions = editor.draw(ui));
        self.contain(|editor| editor.dialog_ui(&ctx));

        // Panels go first, so that a save or an undo finds what was typed in this very frame.
        actions.extend(pressed.iter().copied().map(Action::Run));
        if !actions.is_empty() {
            ctx.request_repaint();
        }
        for action in actions {
            self.contain(|editor| editor.apply(&ctx, action));
        }
        self.leave_box_for(&ctx, &pressed);
        self.finish_typing_if_left(&ctx);
        self.answer_close_button(&ctx);

        self.contain(|editor| editor.follow_the_disk(&ctx));
        self.contain(|editor| editor.keep_edits_when_due(&ctx));
        self.contain(|editor| editor.session.state.settle(editor.session.project.files()));
        self.contain(|editor| editor.session.report.update(editor.session.project.files()));
        if let Some(fault) = ozforge_panels::take_job_fault(&ctx) {
            self.apply(&ctx, Action::Refuse(fault));
        }
        self.update_title(&ctx);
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

        let commands = std::mem::take(&mut self.for_panels);
        let Session {
            project,
            report,
            state,
            panels,
            ..
        } = &mut self.session;
        let mut view = View {
            files: project.files(),
            report,
            state,
            commands: &commands,
            actions: Vec::new(),
        };
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.docks.show(ui, panels, &mut view));
        panels.show_tabless(&ctx, &mut view);
        self.palette
            .take_if(|palette| !palette.show(&ctx, &mut view));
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

    fn apply(&mut self, ctx: &egui::Context, action: Action) {
        match action {
            Action::Edit { label, build } => match self.session.edit(label.clone(), build) {
                Ok(()) => self.say(label),
                Err(refusal) => self.apply(ctx, Action::Refuse(refusal)),
            },
            Action::Update(change) => change(&mut self.session.state, self.session.project.files()),
            Action::Type(draft) => self.note_typing(ctx, draft),
            Action::Run(command) => self.run(ctx, command),
            Action::Refuse(refusal) => self.complain(widgets::sentence(&refusal.0)),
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
