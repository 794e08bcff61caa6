//! The menu bar.

use egui::{Align, Button, Frame, Layout, Margin, Panel, ScrollArea, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Action, Command, Menu, Workspace, widgets};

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
        let mut actions = Vec::new();
        Panel::top("menu bar")
            .frame(bar(ui))
            .show_separator_line(false)
            .show(ui, |ui| {
                egui::MenuBar::new().ui(ui, |ui| {
                    let whole = ui.max_rect();
                    ui.spacing_mut().button_padding.x = 7.0;
                    ui.spacing_mut().item_spacing.x = 2.0;
                    ui.add(
                        egui::Image::new(egui::include_image!("../../../icons/app.svg"))
                            .fit_to_exact_size(egui::Vec2::splat(20.0)),
                    );
                    ui.add_space(4.0);
                    for menu in Menu::ALL {
                        if menu.shows_in(self.session.state.workspace) {
                            let button = ui.menu_button(format!("{menu:?}"), |ui| {
                                let area = ScrollArea::vertical()
                                    .max_height(ui.content_rect().height() - 60.0);
                                let chosen = area.show(ui, |ui| self.menu(ui, menu)).inner;
                                actions.extend(chosen.map(Action::Run));
                            });
                            widgets::name(&button.response, format!("{menu:?} menu"));
                        }
                    }
                    actions.extend(self.bar_buttons(ui, whole));
                });
            });
        actions
    }

    fn bar_buttons(&self, ui: &mut Ui, whole: egui::Rect) -> Vec<Action> {
        let mut view = self.session.view();
        let left = (whole.center().x - SWITCHER_WIDTH / 2.0).max(ui.cursor().left() + 16.0);
        ui.scope_builder(UiBuilder::new().max_rect(whole.with_min_x(left)), |ui| {
            for workspace in Workspace::ALL {
                let is_current = view.state.workspace == workspace;
                widgets::command_button(
                    ui,
                    &mut view,
                    Command::to_workspace(workspace),
                    &format!("{workspace:?}"),
                    is_current,
                );
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for command in [
                    Command::Save,
                    Command::Redo,
                    Command::Undo,
                    Command::Palette,
                    Command::GoForward,
                    Command::GoBack,
                ] {
                    let is_due = command == Command::Save && self.session.unsaved_count() > 0;
                    ui.add_enabled_ui(self.is_enabled(command), |ui| {
                        widgets::command_button(ui, &mut view, command, "", is_due)
                    });
                }
            });
        });
        view.actions
    }

    fn menu(&mut self, ui: &mut Ui, menu: Menu) -> Option<Command> {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut chosen = None;
        let mut last_group = None;
        for &command in Command::ALL
            .iter()
            .filter(|command| command.is_in_menu(menu))
        {
            let (_, group) = command.place();
            if last_group.is_some_and(|last| last != group) {
                ui.separator();
            }
            last_group = Some(group);

            let step = match command {
                Command::Undo => self.session.project.undo_label(),
                Command::Redo => self.session.project.redo_label(),
                _ => None,
            };
            let text = step.map_or(command.label().to_owned(), |step| {
                format!("{}: {step}", command.label())
            });
            let item = menu_item(
                ui,
                command.icon(),
                &text,
                command.shortcut_text(ui.ctx()),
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

    fn recent_menu(&mut self, ui: &mut Ui) {
        let submenu = ui.menu_button(
            (
                theme::icon(icon::CLOCK_COUNTER_CLOCKWISE).color(tokens(ui).muted),
                " Open recent",
            ),
            |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                let clicked = self
                    .settings
                    .recent
                    .iter()
                    .filter(|path| ui.button(path.display().to_string()).clicked())
                    .last();
                if let Some(path) = clicked.cloned() {
                    self.depart(ui.ctx(), Departure::Open(path));
                }
            },
        );
        widgets::name(&submenu.response, "Open recent");
    }

    fn panels_menu(&mut self, ui: &mut Ui) {
        let workspace = self.session.state.workspace;
        let submenu = ui.menu_button(
            (
                theme::icon(icon::SIDEBAR).color(tokens(ui).muted),
                " Show panel",
            ),
            |ui| {
                for tab in workspace.layout().tabs() {
                    let item = menu_item(ui, tab.icon(), tab.title(), String::new(), true);
                    widgets::name(&item, format!("Show {}", tab.title()));
                    if item.clicked() {
                        self.docks.reveal(workspace, tab);
                    }
                }
            },
        );
        widgets::name(&submenu.response, "Show panel");
    }
}
