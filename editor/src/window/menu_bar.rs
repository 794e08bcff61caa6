//! The menu bar.

use egui::{Align, Button, Frame, Layout, Margin, MenuBar, Panel, ScrollArea, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Action, Command, Menu, View, Workspace, widgets};

use super::Editor;
use super::dialogs::Departure;

const SWITCHER_WIDTH: f32 = 270.0;

pub(super) fn bar(ui: &Ui) -> Frame {
    Frame::new()
        .fill(tokens(ui).chrome)
        .inner_margin(Margin::symmetric(8, 4))
}

fn menu_item(
    ui: &mut Ui,
    glyph: &str,
    text: &str,
    shortcut: String,
    enabled: bool,
) -> egui::Response {
    let button = Button::new((theme::icon(glyph).color(tokens(ui).muted), text))
        .shortcut_text(shortcut)
        .gap(8.0);
    ui.add_enabled(enabled, button)
}

impl Editor {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) -> Vec<Action> {
        let panel = Panel::top("menu bar")
            .frame(bar(ui))
            .show_separator_line(false);
        let shown = panel.show(ui, |ui| {
            MenuBar::new().ui(ui, |ui| self.menus_and_buttons(ui)).inner
        });
        shown.inner
    }

    fn menus_and_buttons(&mut self, ui: &mut Ui) -> Vec<Action> {
        let whole_bar = ui.max_rect();
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let logo = egui::Image::new(egui::include_image!("../../../icons/app.svg"));
        ui.add(logo.fit_to_exact_size(egui::Vec2::splat(20.0)));
        ui.add_space(4.0);

        let mut actions = Vec::new();
        for menu in Menu::ALL {
            if !menu.shows_in(self.session.state.workspace) {
                continue;
            }
            let button = ui.menu_button(format!("{menu:?}"), |ui| {
                let room = ui.content_rect().height() - 60.0;
                let area = ScrollArea::vertical()
                    .max_height(room)
                    .min_scrolled_height(room);
                area.show(ui, |ui| self.menu(ui, menu)).inner
            });
            widgets::name(&button.response, format!("{menu:?} menu"));
            actions.extend(button.inner.flatten().map(Action::Run));
        }

        let mut view = self.session.view();
        let centred = whole_bar.center().x - SWITCHER_WIDTH / 2.0;
        let rest = whole_bar.with_min_x(centred.max(ui.cursor().left() + 16.0));
        ui.scope_builder(UiBuilder::new().max_rect(rest), |ui| {
            workspace_switcher(ui, &mut view);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.corner_buttons(ui, &mut view)
            });
        });
        actions.extend(view.actions);
        actions
    }

    /// They are laid out from right to left.
    fn corner_buttons(&self, ui: &mut Ui, view: &mut View<'_>) {
        for command in [
            Command::Save,
            Command::Redo,
            Command::Undo,
            Command::Palette,
            Command::GoForward,
            Command::GoBack,
        ] {
            let is_lit = command == Command::Save && self.session.unsaved_count() > 0;
            ui.add_enabled_ui(self.is_enabled(command), |ui| {
                widgets::command_button(ui, view, command, "", is_lit)
            });
        }
    }

    /// Returns the command that was chosen.
    fn menu(&mut self, ui: &mut Ui, menu: Menu) -> Option<Command> {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut chosen = None;
        let mut last_group = None;
        for &command in Command::ALL.iter().filter(|it| it.is_in_menu(menu)) {
            let (_, group) = command.place();
            if last_group.is_some_and(|last| last != group) {
                ui.separator();
            }
            last_group = Some(group);

            let shortcut = command.shortcut_text(ui.ctx());
            let glyph = match self.session.panels.documents.is_on(command) {
                Some(true) => icon::CHECK_SQUARE,
                Some(false) => icon::SQUARE,
                None => command.icon(),
            };
            let item = menu_item(
                ui,
                glyph,
                &self.menu_text(command),
                shortcut,
                self.is_enabled(command),
            );
            widgets::name(&item, format!("{menu:?} > {}", command.label()));
            if item.clicked() {
                chosen = Some(command);
            }

            match command {
                Command::OpenProject => self.recent_menu(ui),
                Command::ResetLayout => self.panels_menu(ui),
                _ => {}
            }
        }
        chosen
    }

    /// Undo and Redo say which step they will take.
    fn menu_text(&self, command: Command) -> String {
        let step = match command {
            Command::Undo => self.session.project.undo_label(),
            Command::Redo => self.session.project.redo_label(),
            _ => None,
        };
        match step {
            Some(step) => format!("{}: {step}", command.label()),
            None => command.label().to_owned(),
        }
    }

    fn recent_menu(&mut self, ui: &mut Ui) {
        submenu(ui, icon::CLOCK_COUNTER_CLOCKWISE, "Open recent", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for path in self.settings.recent.clone() {
                if ui.button(path.display().to_string()).clicked() {
                    self.depart(ui.ctx(), Departure::Open(path));
                }
            }
        });
    }

    fn panels_menu(&mut self, ui: &mut Ui) {
        let workspace = self.session.state.workspace;
        submenu(ui, icon::SIDEBAR, "Show panel", |ui| {
            for tab in workspace.layout().tabs() {
                let item = menu_item(ui, tab.icon(), tab.title(), String::new(), true);
                widgets::name(&item, format!("Show {}", tab.title()));
                if item.clicked() {
                    self.docks.reveal(workspace, tab);
                }
            }
        });
    }
}

fn submenu(ui: &mut Ui, glyph: &str, title: &str, items: impl FnOnce(&mut Ui)) {
    let icon = theme::icon(glyph).color(tokens(ui).muted);
    let button = ui.menu_button((icon, format!(" {title}")), items);
    widgets::name(&button.response, title);
}

fn workspace_switcher(ui: &mut Ui, view: &mut View<'_>) {
    for workspace in Workspace::ALL {
        let is_current = view.state.workspace == workspace;
        widgets::command_button(
            ui,
            view,
            Command::to_workspace(workspace),
            &format!("{workspace:?}"),
            is_current,
        );
    }
}
