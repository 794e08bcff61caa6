//! A row for each monster. A heading sorts, and the stats are edited in place.

use egui::{Align, Color32, Id, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use egui_extras::TableBuilder;
use egui_phosphor::regular as icon;
use ozforge_core::budget::Meter;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::Verdict;
use ozforge_core::monster::arena::{Outcome, Record};
use ozforge_core::{Target, alike};

use super::survey::{Findings, Row};
use crate::View;
use crate::state::{Change, DocumentTab};
use crate::theme::{self, hue, tokens};
use crate::thumbnails::Thumbnails;
use crate::widgets::{self, Input, ValueBox, decimals};

const ROW_HEIGHT: f32 = 32.0;
const ATTACK_COLORS: [Color32; 6] = [
    hue::ORANGE,
    hue::SKY,
    hue::GREEN,
    hue::YELLOW,
    hue::PURPLE,
    hue::GREY,
];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    /// With its key.
    Stat(&'static str),
    Budget,
    Verdict,
    Wins,
    Kill,
    Hits,
}

/// Each with its title, its width and its tooltip.
#[rustfmt::skip]
const COLUMNS: [(Column, &str, f32, &str); 9] = [
    (Column::Name, "Monster", 160.0, "Click one for its bouts, or double-click to open it"),
    (Column::Stat("stats.maxHealth"), "Health", 54.0, "Its health at the start"),
    (Column::Stat("stats.posture"), "Posture", 58.0, "The posture damage that staggers it"),
    (Column::Stat("stats.moveSpeed"), "Speed", 50.0, "In metres a second"),
    (Column::Budget, "Budget", 56.0, "How full its fullest budget is"),
    (Column::Verdict, "Conforms", 64.0, "Its verdict against the contract, which says nothing of balance"),
    (Column::Wins, "Wins", 46.0, "The share of the bouts in which it kills the bot"),
    (Column::Kill, "To kill", 54.0, "The mean time that the bot takes, when it wins"),
    (Column::Hits, "Share of hits", 130.0, "Each attack's share of the hits on the bot"),
];

#[derive(Default)]
pub(super) struct Table {
    /// The column, and whether the order is reversed.
    sort: Option<(Column, bool)>,
}

fn stat(row: &Row, key: &str) -> f64 {
    let stats = row.monster.definition.stats;
    match key {
        "stats.maxHealth" => stats.max_health,
        "stats.posture" => stats.posture,
        _ => stats.move_speed,
    }
}

fn fullest(findings: &Findings) -> f64 {
    let share = |meter: &Meter| meter.value as f64 / meter.limit.max(1) as f64;
    findings.meters.iter().map(share).fold(0.0, f64::max)
}

fn win_rate(record: &Record) -> f64 {
    record.count(Outcome::MonstersWin) as f64 / record.bouts.len() as f64
}

fn hits(record: &Record) -> usize {
    record.attacks.iter().map(|it| it.landed).sum()
}

/// What a column sorts by. Rows that have none keep their order of name, at the end.
fn rank(row: &Row, column: Column) -> Option<f64> {
    match column {
        Column::Name => None,
        Column::Stat(key) => Some(stat(row, key)),
        Column::Budget => row.found().map(fullest),
        Column::Verdict => Some(f64::from(row.found()?.verdict as u8)),
        Column::Wins => Some(win_rate(&row.found()?.record)),
        Column::Kill => row.found()?.record.mean_secs(Outcome::PlayerWins),
        Column::Hits => Some(hits(&row.found()?.record) as f64),
    }
}

/// With the headings, and a little room below.
pub(super) fn height_of(rows: usize) -> f32 {
    ROW_HEIGHT * (rows + 1) as f32
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

impl Table {
    pub fn sorted(&self, mut rows: Vec<Row>) -> Vec<Row> {
        if let Some((column, is_reversed)) = self.sort {
            let key = |row: &Row| rank(row, column).unwrap_or(f64::INFINITY);
            rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
            if is_reversed {
                rows.reverse();
            }
        }
        rows
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        rows: &[Row],
        pictures: &mut Thumbnails,
    ) {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let mut table = TableBuilder::new(ui)
                .striped(true)
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .cell_layout(Layout::left_to_right(Align::Center));
            for (column, _, width, _) in COLUMNS {
                table = table.column(match column {
                    Column::Hits => egui_extras::Column::remainder().at_least(width).clip(true),
                    _ => egui_extras::Column::exact(width),
                });
            }
            let table = table.header(theme::ROW_HEIGHT + 2.0, |mut header| {
                for (column, title, _, about) in COLUMNS {
                    header.col(|ui| self.heading(ui, column, title, about));
                }
            });
            table.body(|body| {
                body.rows(ROW_HEIGHT, rows.len(), |mut cells| {
                    let row = &rows[cells.index()];
                    cells.set_selected(super::is_selected(view, row.file));
                    for (column, title, ..) in COLUMNS {
                        let label = format!("{title} of {}", row.name);
                        cells.col(|ui| match column {
                            Column::Name => name(ui, view, row, pictures),
                            Column::Stat(key) => edit_stat(ui, view, row, key, title),
                            _ => finding(ui, row, column, &label),
                        });
                    }
                });
            });
        });
    }

    /// A click sorts by the column, a second reverses that, and a third gives the usual order back.
    fn heading(&mut self, ui: &mut Ui, column: Column, title: &str, about: &str) {
        let (rect, response) = ui.allocate_exact_size(ui.max_rect().size(), Sense::click());
        widgets::name(&response, format!("Sort by {title}"));
        let is_reversed = self
            .sort
            .filter(|(other, _)| *other == column)
            .map(|(_, it)| it);
        let tokens = tokens(ui);
        let color = if is_reversed.is_some() {
            tokens.accent
        } else {
            tokens.muted
        };
        let at = rect.left_center() + vec2(4.0, 0.0);
        let written = ui.painter().text(
            at,
            egui::Align2::LEFT_CENTER,
            title,
            theme::strong(12.0),
            color,
        );
        if let Some(is_reversed) = is_reversed {
            let glyph = if is_reversed {
                icon::CARET_DOWN
            } else {
                icon::CARET_UP
            };
            widgets::paint_icon(
                ui.painter(),
                written.right_center() + vec2(6.0, 0.0),
                glyph,
                10.0,
                color,
            );
        }
        if response.on_hover_text(about).clicked() {
            self.sort = match is_reversed {
                None => Some((column, false)),
                Some(false) => Some((column, true)),
                Some(true) => None,
            };
        }
    }
}

fn name(ui: &mut Ui, view: &mut View<'_>, row: &Row, pictures: &mut Thumbnails) {
    let (rect, response) = ui.allocate_exact_size(ui.max_rect().size(), Sense::click());
    widgets::name(&response, format!("Row {}", row.name));
    let picture = Rect::from_min_size(
        rect.min + vec2(4.0, 2.0),
        egui::Vec2::splat(ROW_HEIGHT - 4.0),
    );
    pictures.paint(ui, view.files, row.file, picture);
    let at = picture.right_center() + vec2(7.0, 0.0);
    let align = egui::Align2::LEFT_CENTER;
    widgets::paint_text(
        ui.painter(),
        at,
        align,
        &row.name,
        theme::body(),
        tokens(ui).text,
        rect.right() - at.x,
    );

    if response.double_clicked() {
        view.change(Change::Focus(DocumentTab::Monster(row.file)));
    } else if response.clicked() {
        view.select([Target::file(row.file)]);
    }
    response.on_hover_ui(|ui| {
        let (larger, _) = ui.allocate_exact_size(egui::Vec2::splat(96.0), Sense::hover());
        pictures.paint(ui, view.files, row.file, larger);
        ui.label(&row.name);
    });
}

fn edit_stat(ui: &mut Ui, view: &mut View<'_>, row: &Row, key: &str, title: &str) {
    let value_box = ValueBox {
        label: &format!("{title} of {}", row.name),
        value: &decimals(stat(row, key), 3),
        step: if stat(row, key) < 10.0 { 0.1 } else { 1.0 },
        ..ValueBox::default()
    };
    let Some(input) = value_box.show(
        ui,
        Id::new(("bestiary", row.file, key)),
        ui.available_width(),
    ) else {
        return;
    };
    let target = Target::file(row.file);
    view.preview(match &input {
        Input::Dragging(text) => alike::preview_typed(view.files, target, key, Some(text)).ok(),
        _ => None,
    });
    let slot = DraftSlot::Value {
        key: key.to_owned(),
        label: title.to_owned(),
        peers: Vec::new(),
    };
    view.take_input(input, |text| Draft { target, slot, text });
}

fn finding(ui: &mut Ui, row: &Row, column: Column, label: &str) {
    let tokens = tokens(ui);
    ui.add_space(4.0);
    let findings = match &row.findings {
        Some(Ok(findings)) => findings,
        Some(Err(cause)) if column == Column::Hits => {
            let text = RichText::new(widgets::sentence(&cause.0)).color(tokens.error);
            ui.add(egui::Label::new(text).truncate());
            return;
        }
        _ => {
            ui.weak("–");
            return;
        }
    };
    if row.is_stale {
        ui.multiply_opacity(0.4);
    }

    let record = &findings.record;
    let (text, color, about) = match column {
        Column::Budget => {
            let meters = findings
                .meters
                .iter()
                .map(|it| format!("{}: {} of {}", it.label, it.value, it.limit));
            let color = if fullest(findings) > 1.0 {
                tokens.error
            } else {
                tokens.text
            };
            (
                percent(fullest(findings)),
                color,
                meters.collect::<Vec<_>>().join("\n"),
            )
        }
        Column::Verdict => return verdict(ui, findings.verdict, label),
        Column::Wins => {
            let [wins, losses, draws] = [Outcome::MonstersWin, Outcome::PlayerWins, Outcome::Draw]
                .map(|it| record.count(it));
            let about = format!("It won {wins}, lost {losses} and drew {draws}");
            (percent(win_rate(record)), tokens.text, about)
        }
        Column::Kill => {
            let words = |outcome| {
                record
                    .mean_secs(outcome)
                    .map_or("never".to_owned(), |it| format!("{it:.1} s"))
            };
            let about = format!(
                "Its own time to kill the bot: {}",
                words(Outcome::MonstersWin)
            );
            (words(Outcome::PlayerWins), tokens.text, about)
        }
        _ => return shares(ui, record, label),
    };
    let response = ui.colored_label(color, &text).on_hover_text(about);
    widgets::name(&response, format!("{label}: {text}"));
}

fn verdict(ui: &mut Ui, verdict: Verdict, label: &str) {
    let (glyph, color, text) = crate::monster::conformance::look_of(ui, verdict);
    let response = ui
        .label(theme::icon(glyph).color(color))
        .on_hover_text(text);
    widgets::name(&response, format!("{label}: {text}"));
}

/// One bar, divided among the attacks that landed.
fn shares(ui: &mut Ui, record: &Record, label: &str) {
    let size = vec2(ui.available_width() - 10.0, 18.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let painter = ui.painter();
    let write = |area: Rect, text: &str, color| {
        let at = area.left_center() + vec2(4.0, 0.0);
        widgets::paint_text(
            painter,
            at,
            egui::Align2::LEFT_CENTER,
            text,
            theme::small(),
            color,
            area.width() - 6.0,
        );
    };
    if hits(record) == 0 {
        let has_thrown = record.attacks.iter().any(|it| it.thrown > 0);
        let words = if has_thrown {
            "no hits"
        } else {
            "never gets to attack"
        };
        write(rect, words, tokens(ui).faint);
    }

    let mut left = rect.left();
    let mut lines = Vec::new();
    for (attack, color) in record.attacks.iter().zip(ATTACK_COLORS.into_iter().cycle()) {
        let share = attack.landed as f64 / hits(record).max(1) as f64;
        lines.push(format!(
            "{} {}: {} of {} landed",
            attack.id,
            percent(share),
            attack.landed,
            attack.thrown
        ));
        let piece = rect
            .with_min_x(left)
            .with_max_x(left + rect.width() * share as f32);
        left = piece.right();
        painter.rect_filled(piece.shrink2(vec2(0.5, 0.0)), 2, color);
        if piece.width() > 26.0 {
            write(piece, &attack.id, Color32::BLACK);
        }
    }
    widgets::name(&response, format!("{label}: {}", lines.join(", ")));
    response.on_hover_text(lines.join("\n"));
}
