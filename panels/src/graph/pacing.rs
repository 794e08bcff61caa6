//! The campaign's pacing: the missions side by side, each as wide as its walk is long.

use egui::{Align2, Color32, Rangef, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use ozforge_core::Target;
use ozforge_core::play::proof::{Beat, Pacing, Proof};

use crate::playtest::wording::{self, Badge};
use crate::theme::{self, hue, tokens};
use crate::{View, widgets};

const HEADER_HEIGHT: f32 = 32.0;
const LANE_HEIGHT: f32 = 24.0;
pub(super) const HEIGHT: f32 = HEADER_HEIGHT + LANES.len() as f32 * LANE_HEIGHT + 8.0;
const GUTTER_WIDTH: f32 = 72.0;
/// A mission gets this much however short it is, so that its figures or its verdict fit.
const MIN_COLUMN_WIDTH: f32 = 48.0;

struct Lane {
    title: &'static str,
    help: &'static str,
    color: Color32,
    amount: fn(&Beat) -> f32,
}

const LANES: [Lane; 3] = [
    Lane {
        title: "Enemies",
        help: "The NPCs that notice a player who walks the route",
        color: hue::PURPLE,
        amount: |beat| beat.enemies as f32,
    },
    Lane {
        title: "Damage",
        help: "One strike of each of those enemies, and what scripts deal",
        color: hue::VERMILION,
        amount: |beat| beat.damage,
    },
    Lane {
        title: "Healing",
        help: "In the pickups beside the route, and from scripts",
        color: hue::GREEN,
        amount: |beat| beat.health,
    },
];

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, rect: Rect) {
    let tokens = tokens(ui);
    let kept = &view.state.proofs;
    let proved = kept.missions.iter().filter(|it| it.proof.mission.is_some());
    let is_stale = proved.clone().any(|it| kept.is_stale(it));
    let proofs: Vec<&Proof> = proved.map(|it| &*it.proof).collect();
    let total_of = |proof: &&Proof| proof.pacing.as_ref().map(Pacing::total).unwrap_or_default();
    let totals: Vec<Beat> = proofs.iter().map(total_of).collect();
    let all_secs: f32 = totals.iter().map(|total| total.secs).sum();
    let peaks = LANES.map(|lane| totals.iter().map(lane.amount).fold(1.0, f32::max));

    ui.painter().rect_filled(rect, 0, tokens.panel);
    ui.painter()
        .hline(rect.x_range(), rect.top(), (1.0, tokens.line));
    paint_gutter(ui, rect, all_secs, is_stale);

    let plot = rect.with_min_x(rect.left() + GUTTER_WIDTH);
    let spare_width = (plot.width() - 1.0 - proofs.len() as f32 * MIN_COLUMN_WIDTH).max(0.0);
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(plot));
    ScrollArea::horizontal()
        .id_salt("pacing")
        .show(&mut ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.horizontal_top(|ui| {
                for (proof, total) in proofs.iter().zip(&totals) {
                    let width = MIN_COLUMN_WIDTH + spare_width * total.secs / all_secs.max(1.0);
                    let (_, column) = ui.allocate_space(vec2(width, HEIGHT - 2.0));
                    if ui.is_rect_visible(column) {
                        show_mission(ui, view, column, proof, peaks);
                    }
                }
            });
        });
}

fn lane_rect(rect: Rect, index: usize) -> Rect {
    let top = rect.top() + HEADER_HEIGHT + index as f32 * LANE_HEIGHT;
    Rect::from_x_y_ranges(rect.x_range(), Rangef::new(top + 2.0, top + LANE_HEIGHT))
}

fn paint_line(ui: &Ui, rect: Rect, down: f32, text: &str, color: Color32) {
    let at = rect.left_top() + vec2(4.0, down);
    let width = rect.width() - 6.0;
    widgets::paint_text(
        ui.painter(),
        at,
        Align2::LEFT_CENTER,
        text,
        theme::small(),
        color,
        width,
    );
}

fn paint_gutter(ui: &Ui, rect: Rect, all_secs: f32, is_stale: bool) {
    let tokens = tokens(ui);
    let gutter = Rect::from_min_size(rect.min + vec2(4.0, 0.0), vec2(GUTTER_WIDTH - 4.0, HEIGHT));
    if is_stale {
        paint_line(ui, gutter, 11.0, "Outdated", tokens.warning);
    } else {
        paint_line(ui, gutter, 11.0, "Walk", tokens.text);
    }
    paint_line(ui, gutter, 24.0, &wording::clock(all_secs), tokens.muted);

    for (index, lane) in LANES.iter().enumerate() {
        let label = lane_rect(gutter, index);
        let color = theme::legible(ui, lane.color);
        paint_line(ui, label, label.height() / 2.0, lane.title, color);
        let response = ui.interact(label, ui.id().with(lane.title), Sense::hover());
        response.on_hover_text(lane.help);
    }
}

fn show_mission(ui: &Ui, view: &mut View<'_>, column: Rect, proof: &Proof, peaks: [f32; 3]) {
    let tokens = tokens(ui);
    let badge = Badge::of(ui, proof);
    let figures = match &proof.pacing {
        Some(pacing) => wording::figures(pacing.total()),
        None if proof.failure.is_some() => badge.word.to_owned(),
        None => "nothing to walk to".to_owned(),
    };
    let response = ui.interact(column, ui.id().with(&proof.name), Sense::click());
    widgets::name(&response, format!("Pacing of {}: {figures}", proof.name));

    let target = proof.mission.map(Target::file);
    if target.is_some_and(|it| view.selection().contains(&it)) {
        ui.painter()
            .rect_filled(column, 0, tokens.selected.gamma_multiply(0.6));
    } else if response.hovered() {
        ui.painter()
            .rect_filled(column, 0, tokens.hover.gamma_multiply(0.5));
    }
    ui.painter()
        .vline(column.left(), column.y_range(), (1.0, tokens.line));

    let room = ((column.width() - 6.0) / 6.0) as usize;
    paint_line(
        ui,
        column,
        11.0,
        &short_name(&proof.name, room),
        tokens.text,
    );
    match &proof.pacing {
        Some(pacing) => {
            paint_line(ui, column, 24.0, &wording::clock(pacing.secs), tokens.muted);
            for (index, lane) in LANES.iter().enumerate() {
                paint_lane(ui, lane_rect(column, index), lane, pacing, peaks[index]);
            }
        }
        None if proof.failure.is_some() => paint_line(ui, column, 24.0, badge.word, badge.color),
        None => {}
    }

    if response
        .on_hover_text(format!("{}\n{figures}", proof.name))
        .clicked()
    {
        view.select(target);
    }
}

/// Missions often share a beginning, such as `Sektor_01_`, so the words at the end are kept.
fn short_name(name: &str, room: usize) -> String {
    let mut rest = name;
    while rest.chars().count() > room
        && let Some((_, tail)) = rest.split_once('_')
        && tail.chars().any(char::is_alphabetic)
    {
        rest = tail;
    }
    rest.to_owned()
}

/// The running sum along the route, which rises at each moment that something is met.
fn paint_lane(ui: &Ui, rect: Rect, lane: &Lane, pacing: &Pacing, peak: f32) {
    let rect = rect.shrink2(vec2(2.0, 0.0));
    let x_at = |secs: f32| rect.left() + rect.width() * secs / pacing.secs.max(f32::EPSILON);
    let fill = lane.color.gamma_multiply(0.6);
    let mut sum = 0.0;
    for (index, beat) in pacing.beats.iter().enumerate() {
        sum += (lane.amount)(beat);
        let until = pacing
            .beats
            .get(index + 1)
            .map_or(pacing.secs, |it| it.secs);
        let top = rect.bottom() - rect.height() * sum / peak;
        let bar = Rect::from_min_max(pos2(x_at(beat.secs), top), pos2(x_at(until), rect.bottom()));
        ui.painter().rect_filled(bar, 0, fill);
    }

    let tokens = tokens(ui);
    ui.painter()
        .hline(rect.x_range(), rect.bottom(), (1.0, tokens.line));
    let color = if sum > 0.0 { tokens.text } else { tokens.faint };
    paint_line(
        ui,
        rect.translate(vec2(-2.0, 0.0)),
        7.0,
        &format!("{sum:.0}"),
        color,
    );
}
