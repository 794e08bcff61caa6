//! Carries out the window's own commands, and hands the others to the focused document.

use egui::{Theme, ViewportCommand};
use ozforge_core::{Direction, outside};
use ozforge_panels::{Command, Palette, Panels, Tab, View, Way, Workspace};

use super::Editor;
use super::dialogs::{
    About, Departure, Dialog, FolderDialog, PathField, ShortcutList, Transfer, WebExport,
};
use super::session::Session;

impl Editor {
    pub(super) fn is_enabled(&self, command: Command) -> bool {
        let project = &self.session.project;
        match command {
            Command::Undo => project.undo_label().is_some(),
            Command::Redo => project.redo_label().is_some(),
            Command::TakeBack => outside::can_take_back(project),
            Command::Cut | Command::Copy | Command::Paste
                if self.keyboard_owner.source.is_some() =>
            {
                true
            }
            _ => command.applies(&self.session.view()),
        }
    }

    pub(super) fn run(&mut self, ctx: &egui::Context, command: Command) {
        self.shows_welcome = false;
        self.session.settle();
        if !self.is_enabled(command) {
            return;
        }
        // Saving and quitting ask about a draft that is refused, instead of dropping it.
        if !matches!(command, Command::Save | Command::Quit) {
            self.finish_typing();
        }

        match command {
            Command::NewProject => {
                self.dialog = Some(Dialog::Folder(FolderDialog::new_project(&self.settings)));
            }
            Command::OpenProject => {
                self.dialog = Some(Dialog::Folder(FolderDialog::open_project()))
            }
            Command::Import => {
                self.dialog = Some(Dialog::Transfer(
                    Transfer::ChooseModel(PathField::default()),
                ));
            }
            Command::BorrowClips => {
                let transfer = Transfer::ChooseLender(PathField::default());
                self.dialog = Some(Dialog::Transfer(transfer));
            }
            Command::ImportAssets => {
                self.dialog = Some(Dialog::Transfer(
                    Transfer::ChooseAsset(PathField::default()),
                ));
            }
            Command::AttachModel => self.ask_what_to_attach(),
            Command::ExportToWeb => self.ask_where_to_export(),
            Command::Save => self.save(ctx, None),
            Command::SaveAs => self.ask_for_a_new_home(None),
            Command::Quit => self.depart(ctx, Departure::Quit),

            Command::Undo if !self.session.waiting_fixes.is_empty() => {
                self.session.waiting_fixes.pop_back();
                self.say("The fix was not made".to_owned());
            }
            Command::Undo => self.undo_or_redo(Direction::Undo, None),
            Command::Redo => self.undo_or_redo(Direction::Redo, None),
            Command::TakeBack => self.take_back_outside_change(),
            Command::Cut | Command::Copy | Command::Paste => self.use_clipboard(ctx, command),

            Command::MonsterWorkspace => self.session.switch_to(Workspace::Monster),
            Command::CampaignWorkspace => self.session.switch_to(Workspace::Campaign),
            Command::WorldWorkspace => self.session.switch_to(Workspace::World),
            Command::GoBack => self.session.go(Way::Back),
            Command::GoForward => self.session.go(Way::Forward),
            Command::NextTab => self.session.focus_neighbour(1),
            Command::PreviousTab => self.session.focus_neighbour(-1),
            Command::CloseTab => self.session.close_focused_tab(),
            Command::MoveTabAside => {
                self.docks.restore_panes();
                self.session.dock.move_aside(&self.session.state);
            }

            Command::RunGame | Command::RunGameFromCamera | Command::CompareWithGame => {
                self.run_game(ctx, command)
            }
            Command::StopGame => self.stop_game(),
            Command::ChooseGame => self.ask_for_the_game(None),

            Command::Maximise => self.docks.toggle_maximised(),
            Command::ResetLayout => {
                self.docks.restore_panes();
                self.docks.layouts.reset(self.session.state.workspace);
            }
            Command::SwitchTheme => self.switch_theme(ctx),
            Command::Palette => self.palette = Some(Palette::default()),
            Command::Welcome => self.shows_welcome = true,
            Command::Shortcuts => {
                self.dialog = Some(Dialog::Shortcuts(ShortcutList::new(&self.settings.keys)))
            }
            Command::About => self.dialog = Some(Dialog::About(About::new())),
            _ => {
                self.reveal_panel_for(command);
                self.with_panels(ctx, |panels, view| panels.run(ctx, command, view));
            }
        }
    }

    /// Lets the panels act on the focused tab, and carries out what they ask for.
    pub(super) fn with_panels(
        &mut self,
        ctx: &egui::Context,
        act: impl FnOnce(&mut Panels, &mut View<'_>),
    ) {
        let Session {
            project,
            checks,
            state,
            panels,
            ..
        } = &mut self.session;
        let mut view = View::new(project, &checks.report, state);
        act(panels, &mut view);
        for action in view.actions {
            self.apply(ctx, action);
        }
    }

    /// Brings to the front the panel that shows what the command does.
    fn reveal_panel_for(&mut self, command: Command) {
        let view = self.session.view();
        let workspace = view.state.workspace;
        let is_source = matches!(view.tab, ozforge_panels::DocumentTab::Source(_));
        let has_monster_element =
            view.stage().is_some() && view.inspected().is_some_and(|it| it.item.is_some());

        match command {
            Command::ShowProblems => self.docks.reveal(workspace, Tab::Problems),
            Command::ShowSource | Command::Find if !is_source => {
                self.docks.reveal(workspace, Tab::Source)
            }
            Command::NewVariant => self.docks.reveal(Workspace::Monster, Tab::Inspector),
            Command::ShowGenerate => self.docks.reveal(workspace, Tab::Generate),
            Command::ShowLogic => self.docks.reveal(workspace, Tab::Logic),
            Command::FindUses => self.docks.reveal(workspace, Tab::Uses),
            Command::Prove | Command::ProveWorld | Command::ShowRouteList => {
                self.docks.reveal(workspace, Tab::Routes);
            }
            Command::Rename if has_monster_element => self.docks.reveal(workspace, Tab::Rig),
            // A maximised world stays so while it is played, and one who is watching its logic goes on doing so.
            Command::Playtest | Command::PlayFromCamera
                if !self.docks.layouts.shows(Workspace::World, Tab::Logic) =>
            {
                self.docks.layouts.reveal(Workspace::World, Tab::Events);
            }
            _ => {}
        }
    }

    fn use_clipboard(&mut self, ctx: &egui::Context, command: Command) {
        let source = self.keyboard_owner.source;
        if source.is_none() && command != Command::Paste {
            return self.with_panels(ctx, |panels, view| panels.run(ctx, command, view));
        }

        // The system answers with the event that the shortcut would have given.
        if let Some(source) = source {
            ctx.memory_mut(|memory| memory.request_focus(source));
        }
        ctx.send_viewport_cmd(match command {
            Command::Cut => ViewportCommand::RequestCut,
            Command::Copy => ViewportCommand::RequestCopy,
            _ => ViewportCommand::RequestPaste,
        });
    }

    fn ask_where_to_export(&mut self) {
        let Some(stage) = self.session.view().stage() else {
            return;
        };
        let folder = self.session.project.root().join("web");
        let export = Box::new(WebExport::new(stage.rig.clone(), folder));
        self.dialog = Some(Dialog::Transfer(Transfer::ChooseFolder(export)));
    }

    fn take_back_outside_change(&mut self) {
        match outside::take_back(&mut self.session.project, self.session.state.selection()) {
            Ok(_) => self.say("Took back the outside change".to_owned()),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    fn switch_theme(&mut self, ctx: &egui::Context) {
        self.settings.light_theme = !self.settings.light_theme;
        self.apply_theme(ctx);
        self.store_settings();
    }

    pub(super) fn apply_theme(&self, ctx: &egui::Context) {
        ctx.set_theme(if self.settings.light_theme {
            Theme::Light
        } else {
            Theme::Dark
        });
    }
}
