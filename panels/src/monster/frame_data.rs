//! Each attack's timing, reach and worth, side by side.

use egui::{Grid, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Attack, Element, Monster, Step};

use crate::state::{Measured, Stage};
use crate::theme::{self, tokens};
use crate::{View, widgets};

/// Each column's title and tooltip.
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
    let movesets = monster.definition.movesets.iter();
    let steps = movesets.flat_map(|moveset| &moveset.steps);
    let extras = steps.filter_map(|step| match step {
        Step::Attack {
            attack_id,
            recovery_extra,
            ..
        } if *attack_id == attack.id => Some(*recovery_extra),
        _ => None,
    });
    let least = extras.clone().reduce(f64::min).unwrap_or(0.0);
    let most = extras.reduce(f64::max).unwrap_or(0.0);
    [attack.recovery + least, attack.recovery + most]
}

impl FrameData {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        if stage.monster().definition.attacks.is_empty() {
            return widgets::empty_state(ui, icon::SWORD, "No attacks", "Add one in the rig tree.");
        }

        let table = Grid::new("frame data")
            .striped(true)
            .spacing([20.0, 4.0])
            .min_row_height(theme::ROW_HEIGHT);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                table.show(ui, |ui| rows(ui, view, stage));
            });
        });
    }
}

fn rows(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    for (title, about) in COLUMNS {
        let title = RichText::new(title).font(theme::strong(12.0));
        ui.label(title.color(tokens(ui).muted)).on_hover_text(about);
    }
    ui.end_row();

    let monster = stage.monster();
    let attacks = monster.definition.attacks.iter().zip(stage.measured());
    for (index, (attack, measured)) in attacks.enumerate() {
        let target = stage.target(Element::Attack(index));
        let is_selected = target == view.inspected();
        if ui.selectable_label(is_selected, &attack.id).clicked() {
            view.select(target);
        }
        cells(ui, view, monster, attack, measured);
        ui.end_row();
    }
}

/// Every column but the first.
fn cells(ui: &mut Ui, view: &View<'_>, monster: &Monster, attack: &Attack, measured: &Measured) {
    let time = |secs: f64| {
        let frames = widgets::frames(secs, view.playhead().frames_per_second);
        format!("{} s · {frames}", widgets::decimals(secs, 3))
    };

    ui.label(time(attack.startup));
    if attack.is_under_one_step(view.files.settings()) {
        warning_cell(ui, time(attack.active), "Less than one simulation step");
    } else {
        ui.label(time(attack.active));
    }
    ui.label(time(attack.recovery));

    let reach = match measured.reach {
        Some(reach) => distances(reach.map(f64::from)),
        None => "none".to_owned(),
    };
    if let Some(why) = attack.shortfall(measured.reach) {
        warning_cell(ui, reach, &format!("It {why}"));
    } else {
        ui.label(reach);
    }
    ui.label(distances(attack.range));
    ui.label(widgets::decimals(attack.damage_per_second(), 1));

    let [least, most] = punish_secs(monster, attack);
    if least == most {
        ui.label(time(least));
    } else {
        ui.label(format!("{} to {}", widgets::decimals(least, 3), time(most)));
    }
}

fn distances(metres: [f64; 2]) -> String {
    let [near, far] = metres.map(|it| widgets::decimals(it, 2));
    format!("{near} to {far} m")
}

fn warning_cell(ui: &mut Ui, text: String, warning: &str) {
    let color = tokens(ui).warning;
    let cell = ui.horizontal(|ui| {
        let text = ui.colored_label(color, text);
        let glyph = ui.label(theme::icon(icon::WARNING).color(color));
        text.union(glyph)
    });
    cell.inner.on_hover_text(warning);
}
