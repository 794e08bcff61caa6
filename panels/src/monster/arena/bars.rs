//! Everyone's health and posture, and how the bout ended.

use egui::{Align2, Color32, Rect, Ui, vec2};
use ozforge_core::monster::arena::{Bout, Outcome};

use super::log;
use crate::theme::{self, hue, tokens};
use crate::view3d::View3d;
use crate::widgets::{self, decimals};

const WIDTH: f32 = 160.0;
const TITLE_HEIGHT: f32 = 19.0;
const BAR_STEP: f32 = 7.0;

struct Bar {
    name: &'static str,
    left: f64,
    full: f64,
    color: Color32,
}

pub(super) fn paint(ui: &Ui, view3d: &View3d, bout: &Bout) {
    let area = view3d.response.rect.shrink(8.0);
    let mut corner = area.left_top();
    let mut plate = |title: String, detail: &str, bars: &[Bar]| {
        let size = vec2(WIDTH, TITLE_HEIGHT + BAR_STEP * bars.len() as f32 + 2.0);
        if corner.y + size.y > area.bottom() - 24.0 {
            corner = egui::pos2(corner.x + WIDTH + 4.0, area.top());
        }
        paint_plate(
            ui,
            view3d,
            Rect::from_min_size(corner, size),
            [&title, detail],
            bars,
        );
        corner.y += size.y + 3.0;
    };

    let health = |left: f64, full: f64, color: Color32| Bar {
        name: "health",
        left: left.max(0.0),
        full,
        color,
    };
    plate(
        "Player".to_owned(),
        "",
        &[health(bout.now.player.health, bout.rules.health, hue::SKY)],
    );
    for (index, fighter) in bout.now.fighters.iter().enumerate() {
        let stats = bout.rig(index).monster().definition.stats;
        let posture = Bar {
            name: "posture",
            left: (stats.posture - fighter.strain).max(0.0),
            full: stats.posture,
            color: hue::YELLOW,
        };
        let bars = [
            health(fighter.health, stats.max_health, hue::VERMILION),
            posture,
        ];
        plate(log::name_of(bout, index), fighter.state.name(), &bars);
    }

    if let Some((outcome, micros)) = bout.now.end {
        let result = match outcome {
            Outcome::PlayerWins => "The player wins",
            Outcome::MonstersWin => "The player falls",
            Outcome::Draw => "A draw",
        };
        let text = format!("{result} after {:.2} s", micros as f64 / 1e6);
        let at = area.center_bottom() - vec2(0.0, 30.0);
        view3d.caption(ui, at, Align2::CENTER_BOTTOM, &text, tokens(ui).accent);
    }
}

fn paint_plate(ui: &Ui, view3d: &View3d, rect: Rect, [title, detail]: [&str; 2], bars: &[Bar]) {
    let tokens = tokens(ui);
    let painter = &view3d.painter;
    painter.rect_filled(rect, theme::RADIUS, tokens.panel.gamma_multiply(0.85));
    let inner = rect.shrink2(vec2(6.0, 3.0));
    let figure = format!("{detail}  {}", decimals(bars[0].left, 0));
    let right = painter.text(
        inner.right_top(),
        Align2::RIGHT_TOP,
        figure,
        theme::small(),
        tokens.muted,
    );
    let room = right.left() - inner.left() - 4.0;
    widgets::paint_text(
        painter,
        inner.left_top(),
        Align2::LEFT_TOP,
        title,
        theme::small(),
        tokens.text,
        room,
    );

    let mut label = format!("{title} {detail}").trim_end().to_owned();
    for (index, bar) in bars.iter().enumerate() {
        let top = rect.top() + TITLE_HEIGHT + BAR_STEP * index as f32;
        let track = Rect::from_x_y_ranges(inner.x_range(), top..=top + 5.0);
        let share = (bar.left / bar.full.max(f64::EPSILON)).min(1.0) as f32;
        painter.rect_filled(track, 2, tokens.sunken);
        painter.rect_filled(
            track.with_max_x(track.left() + track.width() * share),
            2,
            bar.color,
        );
        label += &format!(
            ", {} {} of {}",
            bar.name,
            decimals(bar.left, 1),
            decimals(bar.full, 1)
        );
    }
    view3d.name(ui, rect, &label);
}
