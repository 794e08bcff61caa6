//! How tabs and the gaps between panes look.

use egui::{CornerRadius, Margin, Stroke, Ui};
use egui_dock::{DockArea, DockState, Style};
use ozforge_panels::theme::tokens;

pub(super) const TAB_BAR_HEIGHT: f32 = 26.0;

/// A dock with none of egui_dock's own buttons and menus.
pub(super) fn bare_area<Tab>(dock: &mut DockState<Tab>) -> DockArea<'_, Tab> {
    DockArea::new(dock)
        .show_close_buttons(false)
        .show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .tab_context_menus(false)
}

pub(super) fn style(ui: &Ui) -> Style {
    let tokens = tokens(ui);
    let mut style = Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.3);

    let separator = &mut style.separator;
    separator.width = 3.0;
    separator.extra = 60.0;
    separator.color_idle = tokens.chrome;
    separator.color_hovered = tokens.faint;
    separator.color_dragged = tokens.accent;

    let buttons = &mut style.buttons;
    buttons.close_tab_color = tokens.faint;
    buttons.close_tab_active_color = tokens.text;
    buttons.close_tab_bg_fill = tokens.hover;
    buttons.show_tab_bar_size = 0.0;

    let bar = &mut style.tab_bar;
    bar.height = TAB_BAR_HEIGHT;
    bar.corner_radius = CornerRadius::ZERO;
    bar.bg_fill = tokens.chrome;
    bar.hline_color = tokens.panel;
    // Its height would shift what lies under the bar. The wheel scrolls the tabs without it.
    bar.show_scroll_bar_on_overflow = false;

    let tab = &mut style.tab;
    tab.minimum_width = Some(64.0);
    tab.tab_body.inner_margin = Margin::ZERO;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.bg_fill = tokens.panel;
    tab.tab_body.hidden_tab_bar_drag_height = Some(0.0);
    for (look, fill, text) in [
        (&mut tab.active, tokens.panel, tokens.text),
        (&mut tab.focused, tokens.panel, tokens.text),
        (&mut tab.active_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.focused_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.hovered, tokens.panel, tokens.text),
        (&mut tab.inactive, tokens.chrome, tokens.faint),
        (
            &mut tab.inactive_with_kb_focus,
            tokens.chrome,
            tokens.accent,
        ),
    ] {
        look.bg_fill = fill;
        look.outline_color = fill;
        look.text_color = text;
        look.corner_radius = CornerRadius {
            nw: 5,
            ne: 5,
            sw: 0,
            se: 0,
        };
    }
    style
}
