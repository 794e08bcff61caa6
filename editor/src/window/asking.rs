//! Shows the open dialog, and acts on its answer.

use egui::{Id, Modal, Ui, ViewportCommand};
use ozforge_core::merge::Side;
use ozforge_core::{Refusal, disk, starter};
use ozforge_panels::widgets;

use super::Editor;
use super::dialogs::{
    Departure, Dialog, DraftChoice, Interrupted, Move, Outcome, Recover, Remedy, ask_for_program,
    list_paths, offer_recovery,
};
use super::session::Session;

enum Answer {
    Dismiss,
    Confirm,
    Transferred(Result<Outcome, Refusal>),
    Depart(Departure),
    Discard(Departure),
    Save(Departure),
    Resolve(Side),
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
        self.keep_tabs();
        match departure {
            Departure::Quit => {
                self.forget_edits();
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Departure::Open(path) => self.adopt(ctx, Session::open(&path)),
            Departure::Create { folder, is_empty } => {
                let files = if is_empty {
                    starter::empty()
                } else {
                    starter::game()
                };
                self.adopt(
                    ctx,
                    disk::create(&folder, &files).and_then(|()| Session::open(&folder)),
                );
            }
        }
    }

    pub(super) fn has_modal(&self, ctx: &egui::Context) -> bool {
        self.dialog.is_some() || ctx.memory(|memory| memory.top_modal_layer().is_some())
    }

    pub(super) fn dialog_ui(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let modal = Modal::new(Id::new(std::mem::discriminant(&dialog)))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(480.0);
                self.ask(ui, &mut dialog)
            });
        if let Dialog::Shortcuts(list) = &dialog
            && list.keys != self.settings.keys
        {
            self.settings.keys = list.keys.clone();
            self.settings.keys.install(ctx);
            self.store_settings();
            ctx.request_repaint();
        }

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
            (Dialog::Conflicts(conflicts), Answer::Resolve(side)) => {
                self.resolve(ctx, conflicts, side)
            }
            (Dialog::ClashingStep(step), Answer::Resolve(side)) => {
                self.undo_or_redo(step.direction, Some(side))
            }
            (Dialog::Recovery(abandoned), Answer::Recover(choice)) => {
                self.recover(ctx, abandoned, choice)
            }
            (Dialog::RefusedDraft(refused), Answer::AboutDraft(choice)) => {
                self.answer_about_draft(ctx, refused, choice);
            }
            (Dialog::FailedSave(failed), Answer::Remedy(remedy)) => {
                self.remedy(ctx, failed, remedy)
            }
            (Dialog::GameProgram(field, then), Answer::Confirm) => {
                self.settings.game_program = std::path::absolute(field.path_to_read()).ok();
                self.store_settings();
                if let Some(command) = then {
                    self.run(ctx, command);
                }
            }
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
                list_paths(ui, self.session.unsaved_paths().into_iter());
                Some(
                    match widgets::dialog_buttons(
                        ui,
                        &["Save changes", "Discard changes", "Cancel"],
                        true,
                    )? {
                        0 => Answer::Save(departure.clone()),
                        1 => Answer::Discard(departure.clone()),
                        _ => Answer::Dismiss,
                    },
                )
            }
            Dialog::Conflicts(conflicts) => {
                Some(conflicts.ui(ui)?.map_or(Answer::Dismiss, Answer::Resolve))
            }
            Dialog::ClashingStep(step) => {
                Some(step.ui(ui)?.map_or(Answer::Dismiss, Answer::Resolve))
            }
            Dialog::RefusedDraft(refused) => Some(Answer::AboutDraft(refused.ui(ui)?)),
            Dialog::FailedSave(failed) => {
                Some(failed.ui(ui)?.map_or(Answer::Dismiss, Answer::Remedy))
            }
            Dialog::NewHome(home) => Some(
                home.ui(ui, &self.session.project)?
                    .map_or(Answer::Dismiss, Answer::Move),
            ),
            Dialog::Recovery(abandoned) => {
                Some(offer_recovery(ui, abandoned)?.map_or(Answer::Dismiss, Answer::Recover))
            }
            Dialog::Folder(dialog) => Some(
                dialog
                    .ui(ui, &self.settings)?
                    .map_or(Answer::Dismiss, Answer::Depart),
            ),
            Dialog::Transfer(transfer) => Some(
                transfer
                    .ui(ui)?
                    .map_or(Answer::Dismiss, Answer::Transferred),
            ),
            Dialog::Failure { title, cause } => {
                ui.heading(*title);
                ui.label(widgets::with_quotes(cause));
                widgets::dialog_buttons(ui, &["Close"], true).map(|_| Answer::Dismiss)
            }
            Dialog::GameProgram(field, _) => {
                let is_confirmed = ask_for_program(ui, field)?;
                Some(if is_confirmed {
                    Answer::Confirm
                } else {
                    Answer::Dismiss
                })
            }
            Dialog::Shortcuts(list) => list.ui(ui).then_some(Answer::Dismiss),
            Dialog::About(about) => about.ui(ui).then_some(Answer::Dismiss),
        }
    }
}
