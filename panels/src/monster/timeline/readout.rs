//! The row under the lanes that shows the sampler's eight fields at the playhead.

use egui::{Align2, Color32, Rect, RichText, Sense, Ui, vec2};
use ozforge_core::monster::Reel;

use crate::theme::{self, tokens};
use crate::{View, widgets};

pub(super) const HEIGHT: f32 = 26.0;

pub(super) fn show(ui: &mut Ui, view: &View<'_>, reel: &Reel) {
    let tokens = tokens(ui);
    let Some(sample) = reel.sample(view.playhead().micros) else {
        let text = "A state runs on its own clock; only movesets and attacks are sampled.";
        ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.label(RichText::new(text).font(theme::small()).color(tokens.faint));
        });
        return;
    };

    let attack_id = sample.attack_id.unwrap_or("null").to_owned();
    let action_id = match sample.action_id {
        Some(id) => id.to_string(),
        None => "null".to_owned(),
    };
    // Each has a fixed share of the width, so that none jumps about during playback.
    let fields = [
        ("state", sample.state.name().to_owned(), 11.0),
        ("attackId", attack_id, 14.0),
        ("normalized", widgets::decimals(sample.normalized, 6), 13.5),
        ("active", sample.active.to_string(), 8.5),
        ("interruptible", sample.interruptible.to_string(), 12.0),
        ("phaseIndex", sample.phase_index.to_string(), 9.5),
        ("cycle", sample.cycle.to_string(), 6.0),
        ("actionId", action_id, 18.0),
    ];

    let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEIGHT - 6.0));
    let shares: f32 = fields.iter().map(|(_, _, share)| share).sum();
    let share_width = (row.width() - 12.0) / shares;
    let mut left = row.left() + 8.0;
    for (key, value, share) in fields {
        let width = share * share_width;
        let rect = Rect::from_x_y_ranges(left..=left + width - 4.0, row.y_range());
        let color = if key == "active" && sample.active {
            tokens.error
        } else {
            tokens.text
        };
        cell(ui, rect, key, &value, color);
        left += width;
    }
}

fn cell(ui: &Ui, rect: Rect, key: &str, value: &str, value_color: Color32) {
    let key_rect = widgets::paint_text(
        ui.painter(),
        rect.left_center(),
        Align2::LEFT_CENTER,
        key,
        theme::small(),
        tokens(ui).faint,
        rect.width() * 0.75,
    );
    widgets::paint_text(
        ui.painter(),
        key_rect.right_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        value,
        theme::small(),
        value_color,
        rect.right() - key_rect.right() - 5.0,
    );

    let text = format!("{key}: {value}");
    let response = ui.interact(rect, ui.id().with(key), Sense::hover());
    widgets::name(&response.on_hover_text(&text), text);
}
