//! One frame of the window: take the keys, draw, carry out what was asked for, and catch up.

use egui::{CentralPanel, Frame, Ui, ViewportCommand};
use ozforge_core::job;
use ozforge_panels::{Action, View};

use super::Editor;
use super::dialogs::Departure;
use super::pacer::Pacer;
use super::session::Session;
use super::shortcuts::Pressed;

/// A slower frame than this slows playback down, instead of making it jump.
const MAX_FRAME_SECS: f32 = 0.25;

impl Editor {
    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        ozforge_panels::note_held_keys(&ctx);
        self.contain(|editor| editor.focus_pressed_pane(&ctx));
        let pressed = self.take_shortcuts(&ctx);

        let mut actions = Vec::new();
        self.contain(|editor| actions = editor.draw(ui));
        self.contain(|editor| editor.dialog_ui(&ctx));
        self.contain(|editor| editor.welcome_ui(&ctx));

        // Panels go first, so that a save or an undo finds what was typed in this very frame.
        if !actions.is_empty() || !pressed.is_empty() {
            ctx.request_repaint();
        }
        for action in actions {
            self.contain(|editor| editor.apply(&ctx, action));
        }
        for pressed in pressed {
            self.contain(|editor| editor.obey(&ctx, pressed));
        }
        self.finish_typing_if_left(&ctx);
        self.keyboard_owner.note(&ctx);
        self.answer_close_button(&ctx);

        self.contain(|editor| editor.follow_the_disk(&ctx));
        self.contain(|editor| editor.keep_edits_when_due(&ctx));
        self.contain(|editor| editor.keep_tabs_when_idle(&ctx));
        self.contain(|editor| editor.play_monsters(&ctx));
        self.contain(|editor| editor.follow_game(&ctx));
        self.contain(|editor| editor.follow_sound(&ctx));
        self.contain(|editor| editor.apply_waiting_fix(&ctx));
        self.contain(|editor| editor.session.settle());
        self.contain(|editor| editor.session.follow_files(&ctx));
        if let Some(fault) = ozforge_panels::take_job_fault(&ctx) {
            self.refuse(&fault);
        }
        self.update_title(&ctx);
    }

    /// Runs one part of a frame. If it panics, the status bar says so and the other parts go on.
    pub(super) fn contain(&mut self, part: impl FnOnce(&mut Self)) {
        if let Err(fault) = job::contain(|| part(self)) {
            self.complain(fault.0);
        }
    }

    /// It happens before anything is drawn, so that the press already counts in the pane that it focuses.
    fn focus_pressed_pane(&mut self, ctx: &egui::Context) {
        let Session {
            project,
            state,
            dock,
            ..
        } = &mut self.session;
        if let Some(tab) = dock.pressed(ctx) {
            state.focus(project.files(), tab);
        }
    }

    /// Draws the bars and the panels, and returns what they ask for.
    fn draw(&mut self, ui: &mut Ui) -> Vec<Action> {
        let ctx = ui.ctx().clone();
        self.take_dropped_file(&ctx);
        let mut of_bars = self.menu_bar(ui);
        of_bars.extend(self.status_bar(ui));

        let Session {
            project,
            checks,
            state,
            panels,
            dock,
            ..
        } = &mut self.session;
        let mut view = View::new(project, &checks.report, state);
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.docks.show(ui, dock, panels, &mut view));
        panels.show_dialogs(&ctx, &mut view);
        if let Some(palette) = &mut self.palette {
            let stays_open = palette.show(&ctx, &mut view);
            if !stays_open {
                self.palette = None;
            }
        }

        view.actions.extend(of_bars);
        view.actions
    }

    pub(super) fn apply(&mut self, ctx: &egui::Context, action: Action) {
        match action {
            Action::Edit { label, build } => match self.session.edit(label.clone(), build) {
                Ok(()) => self.say(label),
                Err(refusal) => self.refuse(&refusal),
            },
            Action::Commit(edit) => {
                let label = edit.label().to_owned();
                match self.session.project.commit(*edit) {
                    Ok(selection) => {
                        self.session.state.select(selection);
                        self.say(label);
                    }
                    Err(refusal) => self.refuse(&refusal),
                }
            }
            Action::Fix(finding) => self.fix_when_checked(ctx, *finding),
            Action::UndoOrRedo(direction, count) => self.take_steps(direction, count),
            Action::Change(tab, change) => {
                self.session
                    .state
                    .apply(self.session.project.files(), tab, change)
            }
            Action::Type(draft) => self.note_typing(ctx, draft),
            Action::Run(command) => self.run(ctx, command),
            Action::ToggleSound(file) => self.toggle_sound(ctx, file),
            Action::Say(text) => self.say(text),
            Action::Refuse(refusal) => self.refuse(&refusal),
        }
    }

    fn obey(&mut self, ctx: &egui::Context, pressed: Pressed) {
        match pressed {
            Pressed::Command(command) => {
                self.run(ctx, command);
                self.leave_box_for(ctx, command);
            }
            Pressed::Paste(text) => self.with_panels(ctx, |panels, view| panels.paste(text, view)),
        }
    }

    fn play_monsters(&mut self, ctx: &egui::Context) {
        let Session {
            project,
            state,
            dock,
            ..
        } = &mut self.session;
        let secs = ctx.input(|input| input.stable_dt).min(MAX_FRAME_SECS);
        if state.advance_playheads(project.files(), &dock.shown(), secs) {
            ctx.request_repaint();
        }
    }

    /// The window stays open until all that was typed before has arrived, and any question is answered.
    fn answer_close_button(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            let has_work = self.session.unsaved_count() > 0 || Pacer::has_backlog(ctx);
            if has_work {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                self.is_close_due = true;
            }
        }
        if self.is_close_due && !Pacer::has_backlog(ctx) {
            self.is_close_due = false;
            self.depart(ctx, Departure::Quit);
            ctx.request_repaint();
        }
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let mark = if self.session.unsaved_count() > 0 {
            "*"
        } else {
            ""
        };
        let title = format!("{mark}{} - Ozforge", self.session.name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
