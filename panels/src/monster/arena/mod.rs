//! A bout to play in, or to watch. All of it is recorded.

mod bars;
mod controls;
mod figure;
mod guest;
mod keys;
mod log;
mod scene;
mod session;
pub(super) mod settings;

use std::sync::Arc;

use egui::{Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_core::monster::Element;
use ozforge_core::monster::arena::{Bot, Bout, Recording, Rules, Spar, Weapon};

use crate::state::{Change, Playhead, Showing, Stage};
use crate::theme::ROW_HEIGHT;
use crate::{Command, View, widgets};
use guest::Guest;
use session::Session;

const SIDE_WIDTH: f32 = 256.0;

#[derive(Default)]
pub struct ArenaPanel {
    session: Option<Session>,
    /// The other monsters in the bout.
    guests: Vec<Guest>,
    options: controls::Options,
    scene: scene::Scene,
    keys: keys::Keys,
    settings: settings::PlayerSettings,
    shows_settings: bool,
    log: log::Log,
    /// The frame that the timeline was last taken to.
    followed: usize,
}

impl ArenaPanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        self.guests.retain_mut(|guest| guest.follow(ui, view.files));
        let mut session = self.current_session(view, stage);
        controls::toolbar(ui, view, &mut session, &mut self.options, &mut self.guests);

        let whole = ui.available_rect_before_wrap();
        let side_width = (whole.width() * 0.4).min(SIDE_WIDTH);
        let (left, right) = whole.split_left_right_at_x(whole.right() - side_width);
        let (picture, bottom) = left.split_top_bottom_at_y(left.bottom() - ROW_HEIGHT - 9.0);
        controls::scrubber(
            &mut ui.new_child(UiBuilder::new().max_rect(bottom)),
            &mut session,
        );
        self.side(
            &mut ui.new_child(UiBuilder::new().max_rect(right)),
            view,
            &mut session,
        );

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(picture));
        let view3d = self.scene.show(ui, &session, &mut self.options);
        bars::paint(ui, &view3d, session.recording.bout());
        view3d.hint(ui, keys::hint(&session));
        self.keys.steer(ui, view, &view3d, &mut session);
        if session.is_running {
            session.pass(ui.input(|input| input.unstable_dt), self.options.speed);
            ui.request_repaint();
        }

        if self.followed != session.recording.cursor() {
            self.followed = session.recording.cursor();
            lead_timeline(view, stage, session.recording.bout());
        }
        self.session = Some(session);
    }

    pub fn run(&mut self, command: Command) {
        let Some(session) = &mut self.session else {
            return;
        };
        match command {
            Command::Play if session.is_played_by_hand() => session.moves.jumps = true,
            Command::Play => session.run_or_pause(),
            Command::Deselect => session.is_running = false,
            Command::PreviousFrame => session.step_back(),
            Command::NextFrame => session.step_on(),
            Command::Frame => self.options.follows = true,
            _ => {}
        }
    }

    /// The bout so far, or a fresh one if a monster or a setting has changed since it began.
    fn current_session(&mut self, view: &mut View<'_>, stage: &Stage) -> Session {
        let settings = view.files.settings();
        let weapon = Weapon::of(view.files, view.state.sparring.weapon);
        let rules = Rules::new(settings, weapon, view.playhead().frames_per_second as f32);
        if let Some((file, seed)) = view.state.sparring.replay
            && file == stage.file
        {
            view.change(Change::AskForReplay(None));
            self.guests.clear();
            let recording = Spar::new(&stage.rig, settings, weapon).replay(seed);
            let mut session = Session::new(recording, rules, settings);
            session.is_running = true;
            return session;
        }

        let guests = || self.guests.iter().filter_map(Guest::rig);
        let rigs = || std::iter::once(&stage.rig).chain(guests());
        let is_current = |session: &Session| {
            let bout = session.recording.bout();
            session.is_for(&rules, settings)
                && bout.now.fighters.len() == rigs().count()
                && rigs()
                    .enumerate()
                    .all(|(index, rig)| Arc::ptr_eq(rig.monster(), bout.rig(index).monster()))
        };
        match self.session.take() {
            Some(session) if is_current(&session) => session,
            stale => {
                let bout = Bout::new(&rigs().cloned().collect::<Vec<_>>(), rules);
                let mut session = Session::new(Recording::new(bout), rules, settings);
                session.bot = stale.and_then(|it| it.bot).map(|_| Bot::new(settings, 0));
                self.followed = 0;
                session
            }
        }
    }

    fn side(&mut self, ui: &mut Ui, view: &mut View<'_>, session: &mut Session) {
        widgets::strip(ui, |ui| {
            if widgets::toggle_button(ui, icon::LIST_BULLETS, "Log", !self.shows_settings).clicked()
            {
                self.shows_settings = false;
            }
            if widgets::toggle_button(ui, icon::PERSON_SIMPLE_RUN, "Player", self.shows_settings)
                .clicked()
            {
                self.shows_settings = true;
            }
            if !self.shows_settings {
                self.log.filter(ui);
            }
        });
        if self.shows_settings {
            self.settings.ui(ui, view);
        } else {
            self.log.ui(ui, session);
        }
    }
}

/// Takes the timeline to what the tab's own monster is doing.
fn lead_timeline(view: &mut View<'_>, stage: &Stage, bout: &Bout) {
    let fighter = &bout.now.fighters[0];
    let in_moveset = fighter.moveset().and_then(|(index, since)| {
        let item = stage.target(Element::MoveSet(index))?.item?;
        Some((Showing::Item(item), since))
    });
    let (showing, since) =
        in_moveset.unwrap_or((Showing::State(fighter.state), fighter.state_since));
    view.set_playhead(Playhead {
        showing,
        // Whole milliseconds fit the timeline's box.
        micros: (bout.now.micros - since) / 1000 * 1000,
        is_playing: false,
        ..view.playhead()
    });
}
