//! What the chosen clip can be made into.

use egui::{Popup, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Refusal;
use ozforge_core::monster::borrow::Loan;
use ozforge_core::monster::{Dummy, Element, Marks, Monster, State};

use crate::state::Stage;
use crate::widgets;

#[derive(Clone, Copy)]
pub(super) enum Usage {
    NewAttack,
    /// One for each swing.
    NewAttacks,
    Attack(usize),
    State(State),
}

pub(super) struct Order {
    pub usage: Usage,
    /// One of the monster's own, unless there is a loan.
    pub clip: String,
    pub loan: Option<Loan>,
    pub socket: String,
    pub dummy: Dummy,
}

impl Order {
    pub fn carry_out(&self, monster: &mut Monster, marks: Marks) -> Result<Element, Refusal> {
        let Self { clip, socket, .. } = self;
        let range = [marks[0], marks[3]];
        let element = match (self.usage, &self.loan) {
            (Usage::NewAttack | Usage::NewAttacks, None) => {
                monster.attack_from_clip(clip, socket, marks)
            }
            (Usage::NewAttack | Usage::NewAttacks, Some(loan)) => {
                loan.new_attack(monster, socket, marks)
            }
            (Usage::Attack(attack), None) => {
                monster.use_clip_for_attack(attack, clip, socket, marks)
            }
            (Usage::Attack(attack), Some(loan)) => {
                loan.use_for_attack(monster, attack, socket, marks)
            }
            (Usage::State(state), None) => monster.use_clip(state, clip, Some(range)),
            (Usage::State(state), Some(loan)) => loan.use_for_state(monster, state, range),
        }?;

        if let Element::Attack(attack) = element {
            if self.loan.is_some() {
                monster.turn_into_blow(attack, self.dummy);
            }
            if matches!(self.usage, Usage::NewAttack | Usage::NewAttacks) {
                monster.declare_reach(attack, self.dummy);
                monster.declare_arc(attack, self.dummy);
            }
        }
        Ok(element)
    }
}

pub(super) fn usage_buttons(ui: &mut Ui, stage: &Stage, swing_count: usize) -> Option<Usage> {
    let mut usage = None;
    if swing_count > 1 {
        let title = format!("{swing_count} new attacks");
        let button = widgets::toggle_button(ui, icon::STACK, &title, false)
            .on_hover_text("One for each swing, as numbered under the curve");
        if button.clicked() {
            usage = Some(Usage::NewAttacks);
        }
    }
    if widgets::toggle_button(ui, icon::SWORD, "New attack", false).clicked() {
        usage = Some(Usage::NewAttack);
    }

    let button = widgets::toggle_button(ui, icon::ARROW_BEND_DOWN_RIGHT, "Use for", false);
    Popup::menu(&button).show(|ui| {
        for (index, attack) in stage.monster().definition.attacks.iter().enumerate() {
            if ui.button(format!("Attack: {}", attack.id)).clicked() {
                usage = Some(Usage::Attack(index));
            }
        }
        for state in State::ALL
            .into_iter()
            .filter(|it| it.attack_phase().is_none())
        {
            if ui.button(format!("State: {}", state.name())).clicked() {
                usage = Some(Usage::State(state));
            }
        }
    });
    usage
}
