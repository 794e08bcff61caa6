//! Turns shortcuts into commands, and carries out those that are not a panel's.

use egui::{Event, Theme};
use ozforge_core::{Direction, outside};
use ozforge_panels::{Command, Palette, Tab, Workspace};

use super::Editor;
use super::dialogs::{Departure, Dialog, FolderDialog, PathField, Transfer};

impl Editor {
    pub(super) fn is_enabled(&self, command: Command) -> bool {
        match command {
            Command::Undo => self.session.project.undo_label().is_some(),
            Command::Redo => self.session.project.redo_label().is_some(),
            Command::TakeBack => outside::can_take_back(&self.session.project),
            _ => command.applies(&self.session.state),
        }
    }

    /// Takes this frame's shortcuts out of the input, so that no widget acts on them as well.
    pub(super) fn pressed_shortcuts(&self, ctx: &egui::Context) -> Vec<Command> {
        // While a button is down, keys belong to the drag: W flies, and undo would pull the rug.
        if self.dialog.is_some()
            || ctx.memory(|memory| memory.top_modal_layer().is_some())
            || ctx.input(|input| input.pointer.any_down())
        {
            return Vec::new();
        }
        let in_source = ozforge_panels::source_has_focus(ctx);
        let is_typing = in_source || ctx.text_edit_focused();
        // The source's typing is in the project's history; a text box keeps its own until it commits.
        let gets_through = |command: Command| {
            command.interrupts_typing()
                || in_source
                    && matches!(
                        command,
                        Command::Undo
                            | Command::Redo
                            | Command::Rename
                            | Command::GoToDefinition
                            | Command::FindUses
                    )
        };
        let is_offered = |command: &Command| {
            command.applies(&self.session.state) && (!is_typing || gets_through(*command))
        };
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let &Event::Key {
                    key,
                    modifiers,
                    pressed: true,
                    ..
                } = event
                else {
                    return true;
                };
                let is_match = |command: &Command| {
                    command.shortcuts().iter().any(|shortcut| {
                        shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
                    })
                };
                let command = Command::ALL
                    .iter()
                    .copied()
                    .filter(is_offered)
                    .find(is_match);
                pressed.extend(command);
                command.is_none()
            });
        });
        pressed
    }

    /// A shortcut takes the focus from a box, but one goes on writing a script or the source after a save.
    pub(super) fn leave_box_for(&self, ctx: &egui::Context, pressed: &[Command]) {
        let stays = ozforge_panels::source_has_focus(ctx)
            || pressed.iter().all(|&command| command == Command::Save)
                && ozforge_panels::script_has_focus(ctx);
        if !pressed.is_empty() && !stays {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }

    pub(super) fn run(&mut self, ctx: &egui::Context, command: Command) {
        if !self.is_enabled(command) {
            return;
        }
        // Saving and quitting ask about a draft that is refused, instead of dropping it.
        if !matches!(command, Command::Save | Command::Quit) {
            self.finish_typing();
        }
        match command {
            Command::NewProject => {
                self.dialog = Some(Dialog::Folder(FolderDialog::new_project(&self.settings)))
            }
            Command::OpenProject => {
                self.dialog = Some(Dialog::Folder(FolderDialog::open_project()))
            }
            Command::Import => {
                self.dialog = Some(Dialog::Transfer(
                    Transfer::ChooseModel(PathField::default()),
                ))
            }
            Command::ExportToWeb => {
                let folder = PathField::holding(self.session.project.root().join("web"));
                let rig = self
                    .session
                    .state
                    .stage
                    .as_ref()
                    .map(|stage| Box::new(stage.rig.clone()));
                self.dialog = rig.map(|rig| Dialog::Transfer(Transfer::ChooseFolder(folder, rig)));
            }
            Command::Save => self.save(ctx, None),
            Command::Quit => self.depart(ctx, Departure::Quit),
            Command::SaveAs => self.ask_for_a_new_home(None),
            Command::Undo => self.undo_or_redo(Direction::Undo, None),
            Command::Redo => self.undo_or_redo(Direction::Redo, None),
            Command::TakeBack => {
                match outside::take_back(&mut self.session.project, &self.session.state.selection) {
                    Ok(_) => self.say("Took back the outside change".to_owned()),
                    Err(refusal) => self.complain(ozforge_panels::widgets::sentence(&refusal.0)),
                }
            }
            Command::Palette => self.palette = Some(Palette::default()),
            Command::MonsterWorkspace => self
                .session
                .state
                .switch_to(self.session.project.files(), Workspace::Monster),
            Command::CampaignWorkspace => self
                .session
                .state
                .switch_to(self.session.project.files(), Workspace::Campaign),
            Command::WorldWorkspace => self
                .session
                .state
                .switch_to(self.session.project.files(), Workspace::World),
            Command::SwitchTheme => {
                self.settings.light_theme ^= true;
                ctx.set_theme(if self.settings.light_theme {
                    Theme::Light
                } else {
                    Theme::Dark
                });
                self.store_settings();
            }
            Command::ResetLayout => self.docks.reset(self.session.state.workspace),
            Command::ShowProblems => self
                .docks
                .reveal(self.session.state.workspace, Tab::Problems),
            Command::ShowSource => self.docks.reveal(self.session.state.workspace, Tab::Source),
            Command::FindUses => {
                self.docks.reveal(self.session.state.workspace, Tab::Uses);
                self.for_panels.push(command);
            }
            Command::Playtest | Command::PlayFromCamera => {
                for tab in [Tab::World, Tab::Events] {
                    self.docks.reveal(Workspace::World, tab);
                }
                self.for_panels.push(command);
            }
            Command::Prove => {
                self.docks.reveal(self.session.state.workspace, Tab::Routes);
                self.for_panels.push(command);
            }
            Command::Find => {
                self.docks.reveal(self.session.state.workspace, Tab::Source);
                self.for_panels.push(command);
            }
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            _ => self.for_panels.push(command),
        }
    }
}
