//! Threat against toughness, with a dot for each monster.

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use ozforge_core::Target;

use super::survey::Row;
use crate::View;
use crate::theme::{self, hue, tokens};
use crate::widgets::{self, decimals};

struct Dot<'a> {
    row: &'a Row,
    toughness: f64,
    threat: f64,
}

/// A round step that divides the numbers from 0 to `most` into a few parts.
fn tick_step(most: f64) -> f64 {
    let rough = most.max(0.1) / 3.0;
    let power = 10_f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|it| it * power);
    steps
        .into_iter()
        .find(|&it| it >= rough)
        .unwrap_or(10.0 * power)
}

/// The ticks from 0 to just past the largest value.
fn ticks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let most = values.fold(0.0, f64::max) * 1.1;
    let step = tick_step(most);
    let count = ((most / step).ceil() as u8).max(1);
    (0..=count).map(|tick| f64::from(tick) * step).collect()
}

pub(super) fn ui(ui: &mut Ui, view: &mut View<'_>, rows: &[Row]) {
    let tokens = tokens(ui);
    let whole = ui.max_rect();
    let area = Rect::from_min_max(whole.min + vec2(34.0, 24.0), whole.max - vec2(16.0, 20.0));
    let painter = ui.painter().clone();
    painter.rect_filled(whole, 0, tokens.sunken);
    let write = |at, align, text: &str| painter.text(at, align, text, theme::small(), tokens.muted);
    write(
        whole.min + vec2(8.0, 4.0),
        Align2::LEFT_TOP,
        "Up: threat, in damage a second · Across: toughness, in seconds survived",
    );

    let dots = rows.iter().filter_map(|row| {
        let record = &row.found()?.record;
        let dot = Dot {
            row,
            toughness: record.toughness()?,
            threat: record.threat(),
        };
        (dot.toughness.is_finite() && dot.threat.is_finite()).then_some(dot)
    });
    let mut dots: Vec<_> = dots.collect();
    // Names take their places in this order.
    dots.sort_by_key(|dot| !super::is_selected(view, dot.row.file));
    let across = ticks(dots.iter().map(|it| it.toughness));
    let up = ticks(dots.iter().map(|it| it.threat));
    let x_of = |value: f64| area.left() + area.width() * (value / across[across.len() - 1]) as f32;
    let y_of = |value: f64| area.bottom() - area.height() * (value / up[up.len() - 1]) as f32;
    for &tick in &across {
        painter.vline(x_of(tick), area.y_range(), (1.0, tokens.line));
        write(
            pos2(x_of(tick), area.bottom() + 3.0),
            Align2::CENTER_TOP,
            &decimals(tick, 2),
        );
    }
    for &tick in &up {
        painter.hline(area.x_range(), y_of(tick), (1.0, tokens.line));
        write(
            pos2(area.left() - 5.0, y_of(tick)),
            Align2::RIGHT_CENTER,
            &decimals(tick, 2),
        );
    }

    let spot_of = |dot: &Dot<'_>| {
        Rect::from_center_size(
            pos2(x_of(dot.toughness), y_of(dot.threat)),
            vec2(10.0, 10.0),
        )
    };
    let mut taken: Vec<Rect> = dots.iter().map(spot_of).collect();
    for dot in &dots {
        let spot = spot_of(dot);
        let is_selected = super::is_selected(view, dot.row.file);
        let color = if is_selected {
            tokens.accent
        } else {
            hue::VERMILION
        };
        painter.circle_filled(spot.center(), 4.5, color);

        // A name that has no free place is left to the tooltip.
        let name = painter.layout_no_wrap(dot.row.name.clone(), theme::small(), tokens.text);
        let places = [
            Align2::LEFT_CENTER.anchor_size(spot.right_center() + vec2(2.0, 0.0), name.size()),
            Align2::RIGHT_CENTER.anchor_size(spot.left_center() - vec2(2.0, 0.0), name.size()),
            Align2::CENTER_BOTTOM.anchor_size(spot.center_top() - vec2(0.0, 1.0), name.size()),
            Align2::LEFT_BOTTOM.anchor_size(spot.left_top() - vec2(0.0, 1.0), name.size()),
        ];
        let is_free = |place: &Rect| {
            area.expand2(vec2(0.0, 7.0)).contains_rect(*place)
                && !taken.iter().any(|it| it.intersects(*place))
        };
        if let Some(place) = places.into_iter().find(is_free) {
            taken.push(place);
            painter.galley(place.min, name, tokens.text);
        }

        let about = format!(
            "{}: threat {:.1}, toughness {:.1}",
            dot.row.name, dot.threat, dot.toughness
        );
        let response = ui.interact(spot.expand(2.0), ui.id().with(dot.row.file), Sense::click());
        widgets::name(&response, &about);
        if response.on_hover_text(about).clicked() {
            view.select([Target::file(dot.row.file)]);
        }
    }
}
