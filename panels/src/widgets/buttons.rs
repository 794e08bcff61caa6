//! Buttons.

use egui::{Align2, Button, Color32, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use ozforge_core::Severity;

use super::{name, paint_icon};
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};
use crate::{Command, View, kind_icons};

/// A flat button with an icon, a text or both.
fn flat(
    ui: &mut Ui,
    glyph: &str,
    tint: Option<Color32>,
    text: &str,
    label: &str,
    on: bool,
) -> Response {
    flat_sensing(ui, glyph, tint, text, label, on, Sense::click())
}

fn flat_sensing(
    ui: &mut Ui,
    glyph: &str,
    tint: Option<Color32>,
    text: &str,
    label: &str,
    on: bool,
    sense: Sense,
) -> Response {
    let tokens = tokens(ui);
    let is_named = text.is_empty() && super::toolbar::is_in_overflow_menu(ui);
    let text = if is_named { label } else { text };
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), theme::body(), Color32::PLACEHOLDER);
    let icon_width = if glyph.is_empty() {
        8.0
    } else {
        ROW_HEIGHT + 2.0
    };
    let text_width = if text.is_empty() {
        0.0
    } else {
        galley.size().x + 8.0
    };
    let size = vec2(icon_width + text_width, ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, label));

    let is_lit = response.hovered() || response.has_focus();
    if on || is_lit {
        let fill = if on { tokens.selected } else { tokens.hover };
        ui.painter().rect_filled(rect, RADIUS, fill);
    }
    let color = if on || is_lit {
        tokens.text
    } else {
        tokens.muted
    };
    let icon_color = tint.unwrap_or(if on { tokens.accent } else { color });
    paint_icon(
        ui.painter(),
        rect.left_center() + vec2(icon_width / 2.0, 0.0),
        glyph,
        16.0,
        icon_color,
    );
    let text_rect =
        Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(icon_width, 0.0), galley.size());
    ui.painter().galley(text_rect.min, galley, color);
    response
}

/// An icon alone; `label` is its tooltip.
pub fn icon_button(ui: &mut Ui, glyph: &str, label: &str, on: bool) -> Response {
    flat(ui, glyph, None, "", label, on)
        .on_hover_text(label)
        .on_disabled_hover_text(label)
}

/// An [`icon_button`] that Tab passes over. One that clears the field before it must be, or the Enter
/// that is meant for the next field would press it.
pub fn pointer_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    flat_sensing(ui, glyph, None, "", label, false, Sense::CLICK).on_hover_text(label)
}

/// One of a set of modes, or a switch. `glyph` may be empty.
pub fn toggle_button(ui: &mut Ui, glyph: &str, text: &str, on: bool) -> Response {
    flat(ui, glyph, None, text, text, on)
}

/// How many problems there are of one severity.
pub fn severity_button(ui: &mut Ui, severity: Severity, count: usize, on: bool) -> Response {
    let tint = if count > 0 {
        tokens(ui).severity(severity)
    } else {
        tokens(ui).faint
    };
    let noun = if severity == Severity::Info {
        "note"
    } else {
        severity.name()
    };
    let label = super::counted(count, noun);
    let glyph = kind_icons::of_severity(severity);
    flat(ui, glyph, Some(tint), &count.to_string(), &label, on).on_hover_text(&label)
}

/// Runs a command. Its tooltip shows the shortcut; `text` may be empty.
pub fn command_button(
    ui: &mut Ui,
    view: &mut View<'_>,
    command: Command,
    text: &str,
    on: bool,
) -> Response {
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.label(command.label());
            ui.weak(command.shortcut_text(ui.ctx()));
        });
    };
    let button = |ui: &mut Ui| flat(ui, command.icon(), None, text, command.label(), on);
    let response = ui
        .add_enabled(command.applies(view), button)
        .on_hover_ui(tooltip)
        .on_disabled_hover_ui(tooltip);
    if response.clicked() {
        view.run(command);
    }
    response
}

/// An ordinary framed button with an icon.
pub fn text_button(ui: &mut Ui, glyph: &str, text: &str) -> Response {
    let response = ui.add(Button::new((theme::icon(glyph), text)));
    name(&response, text);
    response
}

/// The button that a dialog expects to be pressed.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let tokens = tokens(ui);
    let text = RichText::new(text)
        .font(theme::strong(13.0))
        .color(tokens.on_accent);
    ui.add(
        Button::new(text)
            .fill(tokens.accent)
            .stroke((1.0, tokens.accent)),
    )
}

/// A switch for something that has a colour of its own, which it shows while it is on.
pub fn tinted_button(
    ui: &mut Ui,
    glyph: &str,
    color: Color32,
    text: &str,
    label: &str,
    on: bool,
) -> Response {
    let tint = if on { color } else { color.gamma_multiply(0.6) };
    flat(ui, glyph, Some(tint), text, label, on).on_hover_text(label)
}

/// Commands as the items of a context menu.
pub fn command_items(ui: &mut Ui, view: &mut View<'_>, commands: &[Command]) {
    for &command in commands {
        let item = Button::new((theme::icon(command.icon()), command.label()))
            .shortcut_text(command.shortcut_text(ui.ctx()));
        let response = ui.add_enabled(command.applies(view), item);
        name(&response, format!("Menu > {}", command.label()));
        if response.clicked() {
            view.run(command);
        }
    }
}
