//! What has happened in the bout, latest first. A click goes to that moment.

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::arena::{Bout, Event, Happening};
use ozforge_core::monster::{Element, State};

use super::session::Session;
use crate::kind_icons;
use crate::theme::{ROW_HEIGHT, hue};
use crate::widgets::{self, Row, decimals};

#[derive(Default)]
pub(super) struct Log {
    shows_all: bool,
}

/// A hit, a miss, or what a hit has brought about.
pub(super) fn is_blow(event: &Event) -> bool {
    match event.happening {
        Happening::Entered(state) => matches!(state, State::Stagger | State::Defeated),
        Happening::Cued(_) => false,
        _ => true,
    }
}

pub(super) fn color_of(event: &Event) -> Color32 {
    match event.happening {
        Happening::Entered(state) => kind_icons::of_state(state),
        Happening::Hit(_) => hue::VERMILION,
        Happening::Missed(throw) if throw.is_dodged => hue::GREEN,
        Happening::Missed(_) | Happening::Whiffed => hue::GREY,
        Happening::Struck { .. } => hue::SKY,
        Happening::Cued(_) => hue::PURPLE,
    }
}

/// With a number, if the bout has more than one of its kind.
pub(super) fn name_of(bout: &Bout, fighter: usize) -> String {
    let id_of = |index: usize| &bout.rig(index).monster().definition.id;
    let alike = |among: usize| (0..among).filter(|&it| id_of(it) == id_of(fighter)).count();
    match alike(bout.now.fighters.len()) {
        1 => id_of(fighter).clone(),
        _ => format!("{} {}", id_of(fighter), alike(fighter) + 1),
    }
}

/// Its icon and its words.
fn describe(bout: &Bout, event: &Event) -> (&'static str, String) {
    match &event.happening {
        Happening::Entered(state) => (icon::CIRCLE, widgets::sentence(state.name())),
        Happening::Hit(throw) => {
            let attack = bout.attack_of(event.fighter, throw);
            (
                icon::SKULL,
                format!("{} hits for {}", attack.id, decimals(attack.damage, 1)),
            )
        }
        Happening::Missed(throw) => {
            let verb = if throw.is_dodged {
                "is dodged"
            } else {
                "misses"
            };
            (
                icon::WIND,
                format!("{} {verb}", bout.attack_of(event.fighter, throw).id),
            )
        }
        Happening::Struck { part, damage } => (
            icon::SWORD,
            format!("Strike hits {part} for {}", decimals(*damage, 1)),
        ),
        Happening::Cued(index) => {
            let monster = bout.rig(event.fighter).monster();
            let (glyph, _) = kind_icons::of_element(monster, Element::Cue(*index));
            (glyph, format!("Cue {}", monster.rig.cues[*index].id))
        }
        Happening::Whiffed => (icon::SWORD, "Strike falls short".to_owned()),
    }
}

impl Log {
    pub fn filter(&mut self, ui: &mut Ui) {
        ui.add_space((ui.available_width() - ROW_HEIGHT - 4.0).max(0.0));
        if widgets::icon_button(
            ui,
            icon::LIST_PLUS,
            "List states and cues too",
            self.shows_all,
        )
        .clicked()
        {
            self.shows_all = !self.shows_all;
        }
    }

    pub fn ui(&self, ui: &mut Ui, session: &mut Session) {
        let bout = session.recording.bout();
        let events: Vec<&Event> = bout
            .log
            .iter()
            .rev()
            .filter(|it| self.shows_all || is_blow(it))
            .collect();
        if events.is_empty() {
            return widgets::padded(ui, |ui| {
                _ = ui.weak("Hits and misses are listed here. Click one to see it again.")
            });
        }

        let latest = events.iter().position(|it| it.micros <= bout.now.micros);
        let revealed = latest.filter(|_| session.is_running);
        let mut clicked = None;
        widgets::rows(ui, "log", events.len(), revealed, |ui, index| {
            let event = events[index];
            let (glyph, text) = describe(bout, event);
            let name = name_of(bout, event.fighter);
            let row = Row {
                text: &text,
                detail: if bout.now.fighters.len() > 1 {
                    &name
                } else {
                    ""
                },
                trailing: &format!("{:.2} s", event.micros as f64 / 1e6),
                icon: Some((glyph, color_of(event))),
                selected: session.is_replaying()
                    && latest.is_some_and(|it| events[it].micros == event.micros),
                ..Row::default()
            };
            let mut response = row.show(ui);
            if let Happening::Hit(throw) | Happening::Missed(throw) = &event.happening {
                response = response
                    .on_hover_text(format!("Action {}", bout.action_id(event.fighter, throw)));
            }
            if response.clicked() {
                clicked = Some(event.micros / bout.rules.step_micros());
            }
        });
        if let Some(frame) = clicked {
            session.seek(frame as usize);
        }
    }
}
