//! Carries out the choice of whose version to keep, after a reload or in an undo.

use ozforge_core::Direction;
use ozforge_core::merge::Side;

use super::Editor;
use super::dialogs::{Afterwards, ClashingStep, Conflicts, Dialog};

impl Editor {
    pub(super) fn resolve(&mut self, ctx: &egui::Context, mut conflicts: Conflicts, side: Side) {
        for conflict in conflicts.take_asked() {
            if let Err(refusal) = conflict.resolve(
                &mut self.session.project,
                side,
                self.session.state.selection(),
            ) {
                return self.refuse(&refusal);
            }
        }

        if !conflicts.is_empty() {
            self.dialog = Some(Dialog::Conflicts(conflicts));
        } else if let Afterwards::Save(then) = conflicts.afterwards {
            self.save(ctx, then);
        }
    }

    /// Stops at a step that has to be asked about.
    pub(super) fn take_steps(&mut self, direction: Direction, count: usize) {
        self.finish_typing();
        for _ in 0..count {
            if self.dialog.is_none() {
                self.undo_or_redo(direction, None);
            }
        }
    }

    /// With no `winner`, asks before it reverts another program's work.
    pub(super) fn undo_or_redo(&mut self, direction: Direction, winner: Option<Side>) {
        let project = &self.session.project;
        let (label, verb) = match direction {
            Direction::Undo => (project.undo_label().unwrap_or_default(), "Undid"),
            Direction::Redo => (project.redo_label().unwrap_or_default(), "Redid"),
        };
        match self.session.undo_or_redo(direction, winner) {
            Ok(()) => self.say(format!("{verb}: {label}")),
            Err(clash) => {
                self.dialog = Some(Dialog::ClashingStep(ClashingStep {
                    direction,
                    label,
                    clash,
                }))
            }
        }
    }
}
