//! Each attack's timing, reach and worth, side by side.

use egui::{Grid, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Attack, Element, Monster, Step};

use crate::state::Measured;
use crate::theme::{self, tokens};
use crate::{View, widgets};

const COLUMNS: [(&str, &str); 8] = [
    ("Attack", "Click one to select it"),
    ("Startup", "Before the first active frame"),
    ("Active", "While the contact can hit"),
    ("Recovery", "After the active window"),
    (
        "Reach",
        "The ground distances from the root at which a player-sized dummy is touched",
    ),
    ("Declared", "The attack's range"),
    (
        "Damage a second",
        "Damage over startup, active, recovery and cooldown",
    ),
    (
        "Punish window",
        "Recovery, with the extra that its steps add",
    ),
];

#[derive(Default)]
pub struct FrameData;

/// The least and most recovery that the attack has in any step.
fn punish_secs(monster: &Monster, attack: &Attack) -> [f64; 2] {
    let extras = monster
        .definition
        .movesets
        .iter()
        .flat_map(|moveset| &moveset.steps)
        .filter_map(|step| match step {
            Step::Attack {
                attack_id,
                recovery_extra,
                ..
            } if *attack_id == attack.id => Some([*recovery_extra; 2]),
            _ => None,
        });
    extras
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .unwrap_or_default()
        .map(|extra| attack.recovery + extra)
}

impl FrameData {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let monster = stage.monster();
        if monster.definition.attacks.is_empty() {
            return widgets::empty_state(ui, icon::SWORD, "No attacks", "Add one in the rig tree.");
        }
        let table = Grid::new("frame data")
            .striped(true)
            .spacing([20.0, 4.0])
            .min_row_height(theme::ROW_HEIGHT);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                table.show(ui, |ui| {
                    for (title, about) in COLUMNS {
                        ui.label(
                            RichText::new(title)
                                .font(theme::strong(12.0))
                                .color(tokens(ui).muted),
                        )
                        .on_hover_text(about);
                    }
                    ui.end_row();
                    for (index, (attack, measured)) in monster
                        .definition
                        .attacks
                        .iter()
                        .zip(stage.measured())
                        .enumerate()
                    {
                        let target = stage.target(Element::Attack(index));
                        if ui
                            .selectable_label(target == view.inspected(), &attack.id)
                            .clicked()
                        {
                            view.select(target);
                        }
                        cells(ui, view, monster, attack, measured);
                        ui.end_row();
                    }
                });
            });
        });
    }
}

fn cells(ui: &mut Ui, view: &View<'_>, monster: &Monster, attack: &Attack, measured: &Measured) {
    let time = |secs: f64| {
        format!(
            "{} s · {}",
            widgets::decimals(secs, 3),
            widgets::frames(secs, view.playhead().frames_per_second)
        )
    };
    let span = |[near, far]: [f64; 2]| {
        format!(
            "{} to {} m",
            widgets::decimals(near, 2),
            widgets::decimals(far, 2)
        )
    };
    let mut cell = |text: String, warning: Option<String>| match warning {
        Some(warning) => {
            let color = tokens(ui).warning;
            ui.horizontal(|ui| {
                ui.colored_label(color, text) | ui.label(theme::icon(icon::WARNING).color(color))
            })
            .inner
            .on_hover_text(warning);
        }
        None => _ = ui.label(text),
    };
    cell(time(attack.startup), None);
    cell(
        time(attack.active),
        attack
            .is_under_one_step(view.files.settings())
            .then(|| "Less than one simulation step".to_owned()),
    );
    cell(time(attack.recovery), None);
    cell(
        measured
            .reach
            .map_or("none".to_owned(), |reach| span(reach.map(f64::from))),
        attack
            .shortfall(measured.reach)
            .map(|why| format!("It {why}")),
    );
    cell(span(attack.range), None);
    cell(widgets::decimals(attack.damage_per_second(), 1), None);
    let [least, most] = punish_secs(monster, attack);
    cell(
        if least == most {
            time(least)
        } else {
            format!("{} to {}", widgets::decimals(least, 3), time(most))
        },
        None,
    );
}
