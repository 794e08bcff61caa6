//! Widgets that several panels use. Each has an accessible label, which is also how tests find it.

mod buttons;
mod dialog;
mod diff;
mod list_keys;
mod meter;
mod picker;
mod row;
mod shorten;
mod sums;
mod toolbar;
mod value_box;

pub use buttons::{
    command_button, command_items, icon_button, pointer_button, primary_button, severity_button,
    text_button, tinted_button, toggle_button,
};
pub use dialog::{dialog_buttons, dialog_frame, labelled_text, list_losses};
pub use diff::{Diff, preview_width};
pub(crate) use list_keys::ListKeys;
pub use meter::meter;
pub use picker::{Picker, menu_choice, pick_from, picker_button};
pub use row::{Row, rows};
pub use shorten::cut_in_middle;
pub use sums::{add_number_box, number_box, worked_out};
pub use toolbar::{strip, toolbar};
pub use value_box::{Input, ValueBox};

use egui::{
    Align2, Color32, FontId, Frame, Margin, Pos2, Rect, Response, RichText, Ui, WidgetInfo,
    WidgetType,
};
use egui_phosphor::regular as icon;

use crate::theme::{self, PADDING, tokens};

/// Gives a widget the name that screen readers and tests know it by.
pub fn name(response: &Response, label: impl ToString) {
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, response.enabled(), label.to_string())
    });
}

/// Panels reach their tab's edges; this gives ordinary content its margin.
pub fn padded<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    Frame::new().inner_margin(PADDING).show(ui, content).inner
}

/// Takes the focus from whichever widget has it, so that keys are shortcuts again.
pub fn take_keyboard(ctx: &egui::Context) {
    ctx.memory_mut(|memory| {
        if let Some(id) = memory.focused() {
            memory.surrender_focus(id);
        }
    });
}

/// egui does this only for a click, and a viewport is as often dragged in.
pub fn take_keyboard_on_press(response: &Response) {
    let is_pressed = response.ctx.input(|input| input.pointer.any_pressed());
    if is_pressed && response.is_pointer_button_down_on() {
        take_keyboard(&response.ctx);
    }
}

/// A short upright line between groups in a toolbar.
pub fn divider(ui: &mut Ui) {
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(7.0, theme::ROW_HEIGHT), egui::Sense::hover());
    ui.painter().vline(
        rect.center().x,
        rect.y_range().shrink(3.0),
        (1.0, tokens(ui).line),
    );
}

pub fn search_box(ui: &mut Ui, query: &mut String, hint: &str, width: f32) -> Response {
    let glass = theme::icon(icon::MAGNIFYING_GLASS).color(tokens(ui).faint);
    let field = egui::TextEdit::singleline(query)
        .hint_text(hint.to_owned())
        .prefix(glass)
        .margin(Margin::symmetric(6, 3));
    let response = ui.add_sized([width, theme::ROW_HEIGHT], field);
    ui.ctx()
        .accesskit_node_builder(response.id, |node| node.set_label(hint));
    response
}

/// Fills a panel that has nothing to show, and says what to do next.
pub fn empty_state(ui: &mut Ui, glyph: &str, title: &str, advice: &str) {
    let tokens = tokens(ui);
    let is_roomy = ui.available_height() > 150.0;
    let height = if is_roomy { 130.0 } else { 60.0 };
    ui.add_space(((ui.available_height() - height) / 2.0).clamp(0.0, 260.0));

    padded(ui, |ui| {
        ui.vertical_centered(|ui| {
            if is_roomy {
                ui.label(
                    RichText::new(glyph)
                        .font(theme::icon_font(34.0))
                        .color(tokens.faint),
                );
            }
            ui.label(
                RichText::new(title)
                    .font(theme::strong(13.5))
                    .color(tokens.muted),
            );
            ui.label(RichText::new(with_quotes(advice)).color(tokens.faint));
        });
    });
}

/// A line of wrapped text with an icon, such as a refusal or a warning.
pub fn notice(ui: &mut Ui, glyph: &str, color: Color32, text: &str) {
    ui.horizontal_top(|ui| {
        ui.label(
            RichText::new(glyph)
                .font(theme::icon_font(14.0))
                .color(color),
        );
        let text = RichText::new(with_quotes(text)).font(theme::small());
        ui.add(egui::Label::new(text.color(color)).wrap());
    });
}

pub fn refusal(ui: &mut Ui, reason: &str) {
    notice(ui, icon::X_CIRCLE, tokens(ui).error, &sentence(reason));
}

/// Messages put names between backticks, for the command line. The window shows quotation marks.
pub fn with_quotes(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((name, after)) = after.split_once('`')
    {
        quoted.extend([before, "‘", name, "’"]);
        rest = after;
    }
    quoted + rest
}

/// A message as the window shows it: with a capital first letter, and [`with_quotes`].
pub fn sentence(text: &str) -> String {
    let text = with_quotes(text);
    let mut chars = text.chars();
    chars
        .next()
        .map(|first| first.to_uppercase().chain(chars).collect())
        .unwrap_or_default()
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The number with at most this many decimals, and no trailing zeros.
pub fn decimals(value: f64, places: i32) -> String {
    let scale = 10_f64.powi(places);
    let rounded = (value * scale).round() / scale;
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

/// A duration in frames.
pub fn frames(secs: f64, per_second: u32) -> String {
    format!("{} f", decimals(secs * f64::from(per_second), 1))
}

/// Paints one line of text, cut with an ellipsis at `width`, and returns where it went.
pub fn paint_text(
    painter: &egui::Painter,
    at: Pos2,
    align: Align2,
    text: &str,
    font: FontId,
    color: Color32,
    width: f32,
) -> Rect {
    let mut job = egui::text::LayoutJob::simple_singleline(with_quotes(text), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(0.0));
    let galley = painter.layout_job(job);
    let rect = align.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, color);
    rect
}

pub fn paint_icon(painter: &egui::Painter, centre: Pos2, glyph: &str, size: f32, color: Color32) {
    painter.text(
        centre,
        Align2::CENTER_CENTER,
        glyph,
        theme::icon_font(size),
        color,
    );
}
