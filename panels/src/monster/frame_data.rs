//! Each attack's timing, reach, worth and fairness, side by side. Its own numbers can be edited in place.

use std::ops::Range;

use egui::{Grid, Id, Rect, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::{Attack, Clip, Element, Escape, Monster, Reel, frames_before};
use ozforge_core::{Target, alike};

use super::tightest::TightestEscapes;
use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::widgets::{Input, ValueBox};
use crate::{View, widgets};

/// A column's title and tooltip.
type Column = (&'static str, &'static str);

const ATTACK_COLUMN: Column = ("Attack", "Click one to select it");
const TIMING_COLUMNS: [Column; 7] = [
    ("Startup", "Before the first active frame"),
    ("Active", "While the contact can hit"),
    ("Recovery", "After the active window"),
    ("Damage", "Of one hit"),
    (
        "A second",
        "Damage over startup, active, recovery and cooldown",
    ),
    (
        "Escape",
        "The least time to react, at any place within its range",
    ),
    (
        "Punish window",
        "Recovery, with the extra that its steps add, and how many of the player's strikes fit in it",
    ),
];
const REACH_COLUMNS: [Column; 4] = [
    (
        "Reach",
        "The ground distances from the root at which a player-sized dummy is touched",
    ),
    ("Declared", "The attack's range"),
    (
        "Hits with",
        "Its contact, its projectiles and their flight, or its ground area; and its advance",
    ),
    ("Cues", "Each with the frame that it comes in"),
];
const TIME_WIDTH: f32 = 80.0;
const DAMAGE_WIDTH: f32 = 46.0;
const ROW_GAP: f32 = 4.0;
const ROW_PITCH: f32 = theme::ROW_HEIGHT + ROW_GAP;
/// So many rows beyond those in view are laid out too, for Tab to reach.
const SPARE_ROWS: usize = 8;
/// In a narrower panel the columns about reach make a second table, under the first.
const ONE_TABLE_WIDTH: f32 = 1200.0;
/// With more attacks that table would be too far down to find, so the one table scrolls sideways.
const MAX_SPLIT_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
enum Part {
    Timing,
    Reach,
}

impl Part {
    fn columns(self) -> &'static [Column] {
        match self {
            Self::Timing => &TIMING_COLUMNS,
            Self::Reach => &REACH_COLUMNS,
        }
    }
}

#[derive(Default)]
pub struct FrameData {
    tightest: TightestEscapes,
}

impl FrameData {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        if stage.monster().definition.attacks.is_empty() {
            return widgets::empty_state(ui, icon::SWORD, "No attacks", "Add one in the rig tree.");
        }

        let count = stage.monster().definition.attacks.len();
        let is_split = ui.available_width() < ONE_TABLE_WIDTH && count <= MAX_SPLIT_ROWS;
        let tables: &[&[Part]] = if is_split {
            &[&[Part::Timing], &[Part::Reach]]
        } else {
            &[&[Part::Timing, Part::Reach]]
        };
        let area = ScrollArea::both().auto_shrink(false);
        area.show_viewport(ui, |ui, viewport| {
            let top = ui.cursor().top();
            for &parts in tables {
                let height_above = ui.cursor().top() - top;
                let rows = rows_near(viewport.translate(egui::vec2(0.0, -height_above)), count);
                if parts.contains(&Part::Timing) {
                    self.tightest.follow(ui, view, stage, rows.clone());
                }
                widgets::padded(ui, |ui| self.table(ui, view, stage, rows, parts));
            }
        });
    }

    /// The rows that are left out only take their room.
    fn table(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        rows: Range<usize>,
        parts: &[Part],
    ) {
        let rows_below = stage.monster().definition.attacks.len() - rows.end;
        let grid = Grid::new(("frame data", parts))
            .striped(true)
            .start_row(rows.start)
            .spacing([12.0, ROW_GAP])
            .min_row_height(theme::ROW_HEIGHT);
        ui.add_space(rows.start as f32 * ROW_PITCH);
        grid.show(ui, |ui| self.rows(ui, view, stage, rows, parts));
        ui.add_space(rows_below as f32 * ROW_PITCH);
    }

    /// The titles always come first, since they set the columns' least widths. Below the top they are out of view.
    fn rows(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        rows: Range<usize>,
        parts: &[Part],
    ) {
        let columns = parts.iter().flat_map(|part| part.columns());
        for &(title, about) in [&ATTACK_COLUMN].into_iter().chain(columns) {
            let title = RichText::new(title).font(theme::strong(12.0));
            ui.label(title.color(tokens(ui).muted)).on_hover_text(about);
        }
        ui.end_row();

        for index in rows {
            let attack = &stage.monster().definition.attacks[index];
            let Some(target) = stage.target(Element::Attack(index)) else {
                continue;
            };
            if ui
                .selectable_label(Some(target) == view.inspected(), &attack.id)
                .clicked()
            {
                view.select([target]);
            }
            let row = Row {
                target,
                path: stage.monster().path_of(Element::Attack(index)),
                attack,
            };
            if parts.contains(&Part::Timing) {
                row.own_numbers(ui, view);
                ui.label(widgets::decimals(attack.damage_per_second(), 1));
                match self.tightest.of(target) {
                    Some(tightest) => row.escape(ui, view, tightest),
                    None => _ = ui.weak("…"),
                }
                row.punish_window(ui, view, stage.monster());
            }
            if parts.contains(&Part::Reach) {
                row.reach(ui, stage.measured(index).reach);
                ui.label(distances(attack.range));
                ui.label(hits_with(stage, index));
                ui.label(cues(
                    stage.monster(),
                    index,
                    view.playhead().frames_per_second,
                ));
            }
            ui.end_row();
        }
    }
}

fn rows_near(viewport: Rect, count: usize) -> Range<usize> {
    let row_at = |y: f32| (y / ROW_PITCH) as usize;
    let end = (row_at(viewport.max.y) + SPARE_ROWS).min(count);
    row_at(viewport.min.y).saturating_sub(SPARE_ROWS).min(end)..end
}

struct Row<'a> {
    target: Target,
    path: String,
    attack: &'a Attack,
}

impl Row<'_> {
    fn own_numbers(&self, ui: &mut Ui, view: &mut View<'_>) {
        let attack = self.attack;
        for (key, secs) in [
            ("startup", attack.startup),
            ("active", attack.active),
            ("recovery", attack.recovery),
        ] {
            let frames = widgets::frames(secs, view.playhead().frames_per_second);
            ui.horizontal(|ui| {
                self.number(ui, view, key, secs, &format!("s · {frames}"));
                if key == "active" && attack.is_under_one_step(view.files.settings()) {
                    warning_cell(ui, String::new(), "Less than one simulation step");
                }
            });
        }
        self.number(ui, view, "damage", attack.damage, "");
    }

    /// It is a time if it has a unit.
    fn number(&self, ui: &mut Ui, view: &mut View<'_>, key: &str, value: f64, unit: &str) {
        let (step, width) = if unit.is_empty() {
            (1.0, DAMAGE_WIDTH)
        } else {
            (0.01, TIME_WIDTH)
        };
        let label = widgets::sentence(key);
        let value_box = ValueBox {
            label: &format!("{label} of {}", self.attack.id),
            value: &widgets::decimals(value, 6),
            unit,
            step,
            ..ValueBox::default()
        };
        let Some(input) = value_box.show(ui, Id::new((self.target, "frame data", key)), width)
        else {
            return;
        };

        let key = format!("{}.{key}", self.path);
        let mut preview = None;
        if let Input::Dragging(text) = &input {
            preview = alike::preview_typed(view.files, self.target, &key, Some(text)).ok();
        }
        view.preview(preview);
        let peers = Vec::new();
        view.take_input(input, |text| Draft {
            target: self.target,
            slot: DraftSlot::Value { key, label, peers },
            text,
        });
    }

    fn escape(&self, ui: &mut Ui, view: &View<'_>, tightest: Option<Escape>) {
        let reaction_secs = view.files.settings().dummy.reaction_time;
        let text = match tightest.map(|it| it.way_out) {
            None => "never hits".to_owned(),
            Some(None) => "none".to_owned(),
            Some(Some(way)) => format!("{} s", widgets::decimals(way.start_secs.into(), 2)),
        };
        let label = format!("Escape from {}: {text}", self.attack.id);
        let cell = ui.scope(|ui| {
            if tightest.is_some_and(|it| it.margin_secs() < reaction_secs) {
                warning_cell(
                    ui,
                    text,
                    &format!("Unfair: a player needs {reaction_secs} s"),
                );
            } else {
                ui.label(text);
            }
        });
        widgets::name(&cell.response, label);
    }

    fn punish_window(&self, ui: &mut Ui, view: &View<'_>, monster: &Monster) {
        let [least, most] = monster.punish_secs(self.attack);
        let mut text = widgets::decimals(least, 3);
        if most > least {
            text += &format!(" to {}", widgets::decimals(most, 3));
        }
        // A microsecond more, so that a window of exactly two strikes holds two.
        let strikes = (least + 1e-6) / f64::from(view.files.settings().dummy.strike_time);
        ui.label(format!(
            "{text} s · {}",
            widgets::counted(strikes as usize, "strike")
        ));
    }

    fn reach(&self, ui: &mut Ui, reach: Option<[f32; 2]>) {
        let text = match reach {
            Some(reach) => distances(reach.map(f64::from)),
            None => "none".to_owned(),
        };
        match self
            .attack
            .shortfall(reach)
            .or(self.attack.overreach(reach))
        {
            Some(why) => warning_cell(ui, text, &format!("It {why}")),
            None => _ = ui.label(text),
        }
    }
}

fn hits_with(stage: &Stage, index: usize) -> String {
    let attack = &stage.monster().definition.attacks[index];
    let shape = || widgets::sentence(attack.contact.shape.name());
    let mut text = super::delivery::describe(stage, index).unwrap_or_else(shape);
    if attack.advance != [0.0; 3] {
        let metres = widgets::decimals(attack.advance.iter().sum(), 2);
        text += &format!(" · advances {metres} m");
    }
    text
}

fn cues(monster: &Monster, attack: usize, frames_per_second: u32) -> String {
    let Ok(reel) = Reel::new(monster, Clip::Attack(attack)) else {
        return String::new();
    };
    let mut names = Vec::new();
    for event in reel.cues(monster, 0..reel.length_micros()) {
        let frame = frames_before(event.micros, frames_per_second) + 1;
        names.push(format!("{} f{frame}", event.cue.id));
    }
    names.join(", ")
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
