//! The whole window's state, and how it starts.

use std::path::PathBuf;

use ozforge_core::disk::{self, DiskError};
use ozforge_core::{Project, Refusal, starter};
use ozforge_panels::{Palette, theme, widgets};

use super::dialogs::Dialog;
use super::dock::{Docks, Layouts};
use super::fonts::SystemFonts;
use super::pacer::Pacer;
use super::session::Session;
use super::settings::{Folders, Settings};
use super::shortcuts::KeyboardOwner;

/// The editor without its window, so that tests can also run it with none.
pub struct Editor {
    pub(super) session: Session,
    pub(super) settings: Settings,
    pub(super) docks: Docks,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Palette>,
    pub(super) shows_welcome: bool,
    pub(super) status: Status,
    pub(super) keyboard_owner: KeyboardOwner,
    /// False for a screenshot, which shows only what it was asked for.
    pub(super) remembers_tabs: bool,
    /// When the open tabs are next written down, on egui's clock.
    pub(super) keep_tabs_at: Option<f64>,
    /// The question about unsaved files has been answered.
    pub(super) may_close: bool,
    /// `None` while no project is open.
    pub(super) safekeeping: Option<super::safekeeping::Safekeeping>,
    /// The box that the draft which is being typed is in.
    pub(super) typing_in: Option<egui::Id>,
    /// The close button was pressed, while input from before that was still waiting.
    pub(super) is_close_due: bool,
    pub(super) title: String,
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

        let is_first_run = opened.is_none() && settings.recent.is_empty();
        let last_project = settings.recent.first().cloned();
        let lost_project = last_project.filter(|path| opened.is_none() && !path.exists());
        let opened = opened.unwrap_or_else(|| last_or_starter(&settings));
        let mut editor = Self {
            session: Session::new(PathBuf::new(), Project::default(), None),
            docks: Docks::new(Layouts::restore(&settings.layouts)),
            settings,
            dialog: None,
            palette: None,
            shows_welcome: false,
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
        if is_first_run {
            editor.contain(|editor| editor.session.open_showpieces());
            editor.shows_welcome = remembers_tabs;
        }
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
        if let Some(mut safekeeping) = self.safekeeping.take() {
            safekeeping.recovery.discard();
        }
    }

    pub(super) fn store_settings(&mut self) {
        self.settings.layouts = self.docks.layouts.stored();
        if let Err(error) = self.settings.store() {
            self.complain(format!("Settings were not saved: {error}"));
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
