//! The questions and messages that take over the window.

use std::path::PathBuf;

use egui::{Grid, Id, Modal, RichText, ScrollArea, Ui, ViewportCommand};
use ozforge_core::disk;
use ozforge_core::starter;
use ozforge_panels::theme::tokens;
use ozforge_panels::{Command, GESTURES, Menu, widgets};

use super::Editor;
use super::folder_dialog::FolderDialog;
use super::safekeeping::{self, Conflicts, Recover};
use super::session::Session;

/// A way of leaving the open project.
#[derive(Clone)]
pub(super) enum Departure {
    Quit,
    Open(PathBuf),
    Create { folder: PathBuf, is_empty: bool },
}

pub(super) enum Dialog {
    Unsaved(Departure),
    Conflicts(Conflicts),
    Recovery(ozforge_core::recovery::Abandoned),
    Folder(FolderDialog),
    Failure { title: &'static str, cause: String },
    Transfer(super::transfer::Transfer),
    Shortcuts,
}

enum Answer {
    Dismiss,
    Transferred(Result<super::transfer::Outcome, ozforge_core::Refusal>),
    Depart(Departure),
    Discard(Departure),
    Save(Departure),
    Resolve(ozforge_core::merge::Side),
    Recover(Recover),
}

impl Editor {
    /// Leaves the project, asking first if anything is unsaved.
    pub(super) fn depart(&mut self, ctx: &egui::Context, departure: Departure) {
        if self.session.unsaved_count() > 0 {
            self.dialog = Some(Dialog::Unsaved(departure));
        } else {
            self.leave(ctx, departure);
        }
    }

    pub(super) fn leave(&mut self, ctx: &egui::Context, departure: Departure) {
        match departure {
            Departure::Quit => {
                self.forget_edits();
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Departure::Open(path) => self.adopt(ctx, Session::open(&path)),
            Departure::Create { folder, is_empty } => {
                let files = if is_empty { starter::empty() } else { starter::game() };
                self.adopt(ctx, disk::create(&folder, &files).and_then(|()| Session::open(&folder)));
            }
        }
    }

    pub(super) fn dialog_ui(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::new(std::mem::discriminant(&dialog)))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(480.0);
                self.ask(ui, &mut dialog)
            });
        let is_dismissed = modal.should_close();
        match modal.inner {
            None if !is_dismissed => return self.dialog = Some(dialog),
            None | Some(Answer::Dismiss) => {}
            Some(Answer::Transferred(result)) => self.finish_transfer(result),
            Some(Answer::Depart(departure)) => self.depart(ctx, departure),
            Some(Answer::Discard(departure)) => self.leave(ctx, departure),
            Some(Answer::Save(then)) => self.save(ctx, Some(then)),
            Some(Answer::Resolve(side)) => {
                if let Dialog::Conflicts(conflicts) = dialog {
                    self.resolve(ctx, conflicts, side)
                }
            }
            Some(Answer::Recover(choice)) => {
                if let Dialog::Recovery(abandoned) = dialog {
                    self.recover(ctx, abandoned, choice)
                }
            }
        }
        ctx.request_repaint();
    }

    fn ask(&self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Answer> {
        match dialog {
            Dialog::Unsaved(departure) => {
                ui.heading(format!(
                    "Save {} first?",
                    widgets::counted(self.session.unsaved_count(), "changed file")
                ));
                list_unsaved(ui, &self.session);
                Some(
                    match widgets::dialog_buttons(ui, &["Save changes", "Discard changes", "Cancel"], true)? {
                        0 => Answer::Save(departure.clone()),
                        1 => Answer::Discard(departure.clone()),
                        _ => Answer::Dismiss,
                    },
                )
            }
            Dialog::Conflicts(conflicts) => Some(conflicts.ui(ui)?.map_or(Answer::Dismiss, Answer::Resolve)),
            Dialog::Recovery(abandoned) => {
                Some(safekeeping::offer(ui, abandoned)?.map_or(Answer::Dismiss, Answer::Recover))
            }
            Dialog::Folder(dialog) => {
                Some(dialog.ui(ui, &self.settings)?.map_or(Answer::Dismiss, Answer::Depart))
            }
            Dialog::Transfer(transfer) => Some(transfer.ui(ui)?.map_or(Answer::Dismiss, Answer::Transferred)),
            Dialog::Failure { title, cause } => {
                ui.heading(*title);
                ui.label(cause.as_str());
                widgets::dialog_buttons(ui, &["Close"], true).map(|_| Answer::Dismiss)
            }
            Dialog::Shortcuts => {
                list_shortcuts(ui);
                widgets::dialog_buttons(ui, &["Close"], true).map(|_| Answer::Dismiss)
            }
        }
    }
}

pub(super) fn list_unsaved(ui: &mut Ui, session: &Session) {
    list_paths(ui, session.project.files().unsaved().map(|(_, path)| path.as_str()));
}

pub(super) fn list_paths<'a>(ui: &mut Ui, mut paths: impl ExactSizeIterator<Item = &'a str>) {
    const MOST_LISTED: usize = 10;
    for path in paths.by_ref().take(MOST_LISTED) {
        ui.add(
            egui::Label::new(RichText::new(path.trim_start_matches("GameData/")).color(tokens(ui).muted))
                .truncate(),
        );
    }
    if paths.len() > 0 {
        ui.weak(format!("and {} more", paths.len()));
    }
}

fn list_shortcuts(ui: &mut Ui) {
    ui.heading("Shortcuts");
    ScrollArea::vertical().max_height(ui.content_rect().height() * 0.65).auto_shrink([false, true]).show(
        ui,
        |ui| {
            Grid::new("shortcuts").min_col_width(220.0).min_row_height(18.0).show(ui, |ui| {
                let section = |ui: &mut Ui, title: &str, rows: Vec<(&str, String)>| {
                    if !rows.is_empty() {
                        ui.label(
                            RichText::new(title)
                                .font(ozforge_panels::theme::strong(12.0))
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
                    let commands = Command::ALL
                        .iter()
                        .filter(|command| command.place().0 == menu && !command.shortcuts().is_empty());
                    let rows =
                        commands.map(|command| (command.label(), command.shortcut_text(ui.ctx()))).collect();
                    section(ui, &format!("{menu:?}"), rows);
                }
                section(ui, "Mouse", GESTURES.iter().map(|&(what, how)| (what, how.to_owned())).collect());
            });
        },
    );
}
