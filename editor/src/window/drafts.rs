//! Takes what has been typed in a box into its file, when the box is left or the project is saved.

use egui::Id;
use ozforge_core::Refusal;
use ozforge_core::draft::{Draft, DraftSlot};

use super::Editor;
use super::dialogs::{Dialog, DraftChoice, Interrupted, RefusedDraft};
use super::session::Session;

impl Editor {
    /// Notes what the box that has the focus holds now.
    pub(super) fn note_typing(&mut self, ctx: &egui::Context, draft: Draft) {
        if self
            .session
            .state
            .drafts
            .typing()
            .is_some_and(|other| !other.is_for_same_box(&draft))
        {
            self.finish_typing();
        }
        self.session.state.drafts.type_in(draft);
        self.typing_in = focused(ctx);
    }

    /// A box may lose the focus without being drawn again, as when a click selects something else.
    pub(super) fn finish_typing_if_left(&mut self, ctx: &egui::Context) {
        if self.session.state.drafts.typing().is_some() && focused(ctx) != self.typing_in {
            self.finish_typing();
            ctx.request_repaint();
        }
    }

    pub(super) fn finish_typing(&mut self) {
        let Some(draft) = self.session.state.drafts.typing().cloned() else {
            return;
        };
        if let Err(refusal) = self.take_in(&draft) {
            self.refuse(&refusal);
            // A script is too much to type again, so it waits in its box. A value goes back to what it was.
            if matches!(draft.slot, DraftSlot::Script { .. }) {
                self.session.state.drafts.set_aside(draft);
            } else {
                self.session.state.drafts.forget(&draft);
            }
        }
    }

    fn take_in(&mut self, draft: &Draft) -> Result<(), Refusal> {
        let build = self.session.state.edit_of(draft.clone());
        self.session.edit(draft.label(), build)?;
        self.session.state.drafts.forget(draft);
        self.say(draft.label());
        Ok(())
    }

    /// Takes in every draft. If one is refused it asks what to do, and returns false.
    pub(super) fn take_in_drafts(&mut self, interrupted: Interrupted) -> bool {
        for draft in self.session.state.drafts.all().to_vec() {
            if let Err(refusal) = self.take_in(&draft) {
                let files = self.session.project.files();
                let clash = draft.filed_script(files).zip(draft.overriding(files));
                self.dialog = Some(Dialog::RefusedDraft(RefusedDraft {
                    draft,
                    refusal,
                    clash,
                    interrupted,
                }));
                return false;
            }
        }
        true
    }

    pub(super) fn answer_about_draft(
        &mut self,
        ctx: &egui::Context,
        refused: RefusedDraft,
        choice: DraftChoice,
    ) {
        let RefusedDraft {
            draft,
            clash,
            interrupted,
            ..
        } = refused;
        let Session { project, state, .. } = &mut self.session;
        match (choice, clash) {
            (DraftChoice::Discard, _) => state.drafts.forget(&draft),
            (DraftChoice::KeepMine, Some((_, overriding))) => state.drafts.set_aside(overriding),
            _ if project.files().holds(draft.target) => {
                return state.open(project.files(), draft.target);
            }
            _ => return,
        }
        match interrupted {
            Interrupted::Save(then) => self.save(ctx, then),
            Interrupted::Depart(departure) => self.depart(ctx, departure),
        }
    }
}

fn focused(ctx: &egui::Context) -> Option<Id> {
    ctx.memory(egui::Memory::focused)
}
