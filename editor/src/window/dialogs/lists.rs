//! The lists that dialogs show: paths, and shortcuts.

use egui::{Grid, RichText, ScrollArea, Ui, WidgetInfo, WidgetType};
use ozforge_core::folders;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Command, GESTURES, Menu, widgets};

pub(crate) fn list_paths<'a>(ui: &mut Ui, mut paths: impl ExactSizeIterator<Item = &'a str>) {
    const MAX_LISTED: usize = 10;
    for path in paths.by_ref().take(MAX_LISTED) {
        let path = folders::shortened(path);
        let shown =
            widgets::cut_in_middle(ui.painter(), path, &theme::body(), ui.available_width());
        let label = ui.colored_label(tokens(ui).muted, shown);
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, path));
    }
    if paths.len() > 0 {
        ui.weak(format!("and {} more", paths.len()));
    }
}

pub(crate) fn list_shortcuts(ui: &mut Ui) {
    ui.heading("Shortcuts");
    ScrollArea::vertical()
        .max_height(ui.content_rect().height() * 0.65)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            Grid::new("shortcuts")
                .min_col_width(220.0)
                .min_row_height(18.0)
                .show(ui, |ui| {
                    let section = |ui: &mut Ui, title: &str, rows: Vec<(&str, String)>| {
                        if !rows.is_empty() {
                            ui.label(
                                RichText::new(title)
                                    .font(theme::strong(12.0))
                                    .color(tokens(ui).accent),
                            );
                            ui.end_row();
                        }
                        for (what, how) in rows {
                            ui.label(what.trim_end_matches('…'));
                            ui.colored_label(tokens(ui).muted, how);
                            ui.end_row();
                        }
                    };
                    for menu in Menu::ALL {
                        let commands = Command::ALL.iter().filter(|command| {
                            command.place().0 == menu && !command.shortcuts().is_empty()
                        });
                        let rows = commands
                            .map(|command| (command.label(), command.shortcut_text(ui.ctx())))
                            .collect();
                        section(ui, &format!("{menu:?}"), rows);
                    }
                    section(
                        ui,
                        "Mouse",
                        GESTURES
                            .iter()
                            .map(|&(what, how)| (what, how.to_owned()))
                            .collect(),
                    );
                });
        });
}
