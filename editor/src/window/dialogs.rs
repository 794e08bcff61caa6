//! The questions and messages that take over the window.

use std::path::PathBuf;

use egui::{Grid, Id, Modal, RichText, ScrollArea, Ui, ViewportCommand};
use ozforge_core::disk;
use ozforge_core::folders;
use ozforge_core::starter;
use ozforge_panels::theme::tokens;
use ozforge_panels::{Command, GESTURES, Menu, widgets};

use super::Editor;
use super::conflicts::{ClashingStep, Conflicts};
use super::drafts::{DraftChoice, Interrupted, RefusedDraft};
use super::folder_dialog::FolderDialog;
use super::recovering::{self, Recover};
use super::saving::{FailedSave, Move, NewHome, Remedy};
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
    RefusedDraft(RefusedDraft),
    FailedSave(FailedSave),
    NewHome(NewHome),
    Conflicts(Conflicts),
    ClashingStep(ClashingStep),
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
    AboutDraft(DraftChoice),
    Remedy(Remedy),
    Move(Move),
}

impl Editor {
    /// Leaves the project, asking first if anything is unsaved.
    pub(super) fn depart(&mut self, ctx: &egui::Context, departure: Departure) {
        if !self.take_in_drafts(Interrupted::Depart(departure.clone())) {
            return;
        }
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
            Some(answer) => self.carry_out(ctx, dialog, answer),
            None if is_dismissed => {}
            None => return self.dialog = Some(dialog),
        }
        ctx.request_repaint();
    }

    fn carry_out(&mut self, ctx: &egui::Context, dialog: Dialog, answer: Answer) {
        match (dialog, answer) {
            (_, Answer::Transferred(result)) => self.finish_transfer(result),
            (_, Answer::Depart(departure)) => self.depart(ctx, departure),
            (_, Answer::Discard(departure)) => self.leave(ctx, departure),
            (_, Answer::Save(then)) => self.save(ctx, Some(then)),
            (Dialog::Conflicts(conflicts), Answer::Resolve(side)) => self.resolve(ctx, conflicts, side),
            (Dialog::ClashingStep(step), Answer::Resolve(side)) => {
                self.undo_or_redo(step.direction, Some(side))
            }
            (Dialog::Recovery(abandoned), Answer::Recover(choice)) => self.recover(ctx, abandoned, choice),
            (Dialog::RefusedDraft(refused), Answer::AboutDraft(choice)) => {
                self.answer_about_draft(ctx, refused, choice);
            }
            (Dialog::FailedSave(failed), Answer::Remedy(remedy)) => self.remedy(ctx, failed, remedy),
            (Dialog::NewHome(home), Answer::Move(choice)) => self.move_home(ctx, home, choice),
            _ => {}
        }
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
            Dialog::ClashingStep(step) => Some(step.ui(ui)?.map_or(Answer::Dismiss, Answer::Resolve)),
            Dialog::RefusedDraft(refused) => Some(Answer::AboutDraft(refused.ui(ui)?)),
            Dialog::FailedSave(failed) => Some(failed.ui(ui)?.map_or(Answer::Dismiss, Answer::Remedy)),
            Dialog::NewHome(home) => {
                Some(home.ui(ui, &self.session.project)?.map_or(Answer::Dismiss, Answer::Move))
            }
            Dialog::Recovery(abandoned) => {
                Some(recovering::offer(ui, abandoned)?.map_or(Answer::Dismiss, Answer::Recover))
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
    list_paths(ui, session.unsaved_paths().into_iter());
}

pub(super) fn list_paths<'a>(ui: &mut Ui, mut paths: impl ExactSizeIterator<Item = &'a str>) {
    const MOST_LISTED: usize = 10;
    for path in paths.by_ref().take(MOST_LISTED) {
        ui.add(egui::Label::new(RichText::new(folders::shortened(path)).color(tokens(ui).muted)).truncate());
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
