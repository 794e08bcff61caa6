//! A strip of controls along the top of a panel. It is always one row high, so that what lies
//! under it never shifts, and the groups that do not fit go into a menu at its end.

use egui::{Align, Id, Layout, Popup, PopupCloseBehavior, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;

use super::icon_button;
use crate::theme::{ROW_HEIGHT, tokens};

const MARGIN: egui::Vec2 = vec2(6.0, 5.0);
const GAP: f32 = 3.0;
const MORE_BUTTON_WIDTH: f32 = ROW_HEIGHT + 2.0 + GAP;
/// Tags the `Ui` of the menu.
const IN_OVERFLOW_MENU: &str = "in a toolbar's menu";

/// One row whose controls take their width from what is available, and so always fit.
pub fn strip<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let spacing = ui.spacing().item_spacing;
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT + 2.0 * MARGIN.y));
    ui.spacing_mut().item_spacing = spacing;
    let line = (1.0, tokens(ui).line);
    ui.painter()
        .hline(rect.x_range(), rect.bottom() - 0.5, line);

    let builder = UiBuilder::new()
        .max_rect(rect.shrink2(MARGIN))
        .layout(Layout::left_to_right(Align::Center));
    let mut row = ui.new_child(builder);
    row.shrink_clip_rect(rect);
    row.spacing_mut().item_spacing.x = GAP;
    content(&mut row)
}

/// `content` runs once for the strip, and again for the menu while that is open. Each of its groups
/// runs in only one of the two.
pub fn toolbar(ui: &mut Ui, mut content: impl FnMut(&mut Toolbar<'_>)) {
    strip(ui, |ui| {
        let id = ui.id().with("toolbar");
        let area = ui.max_rect();
        let old_widths: Vec<f32> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let fitting = count_fitting(&old_widths, area.width());

        let mut widths = old_widths.clone();
        let mut bar = Toolbar {
            ui,
            widths: &mut widths,
            fitting,
            is_menu: false,
            count: 0,
        };
        content(&mut bar);
        let count = bar.count;
        widths.truncate(count);

        if count > fitting {
            overflow_menu(ui, id, area, |ui| {
                content(&mut Toolbar {
                    ui,
                    widths: &mut widths,
                    fitting,
                    is_menu: true,
                    count: 0,
                });
            });
        }
        if widths != old_widths {
            ui.data_mut(|data| data.insert_temp(id, widths));
            ui.request_repaint();
        }
    });
}

/// How many groups of these widths stay in the strip. Groups that have not been measured yet all do.
fn count_fitting(widths: &[f32], room: f32) -> usize {
    if widths.iter().sum::<f32>() <= room + GAP {
        return usize::MAX;
    }
    let mut used = MORE_BUTTON_WIDTH;
    for (index, width) in widths.iter().enumerate() {
        used += width;
        if used > room + GAP {
            return index;
        }
    }
    widths.len()
}

fn overflow_menu(ui: &mut Ui, id: Id, area: Rect, content: impl FnOnce(&mut Ui)) {
    let builder = UiBuilder::new()
        .id_salt("more")
        .max_rect(area)
        .layout(Layout::right_to_left(Align::Center));
    let mut corner = ui.new_child(builder);

    // egui keeps one popup open at a time, and this one must stay while a picker in it is open.
    let open_id = id.with("is open");
    let mut is_open = ui.data(|data| data.get_temp(open_id)).unwrap_or(false);
    let button = icon_button(&mut corner, icon::CARET_DOUBLE_RIGHT, "More tools", is_open);
    if button.clicked() {
        is_open = !is_open;
    }
    let close_behavior = if button.clicked() || Popup::is_any_open(ui) {
        PopupCloseBehavior::IgnoreClicks
    } else {
        PopupCloseBehavior::CloseOnClickOutside
    };

    Popup::from_response(&button)
        .open_bool(&mut is_open)
        .close_behavior(close_behavior)
        .show(|ui| {
            let builder = UiBuilder::new()
                .ui_stack_info(egui::UiStackInfo::default().with_tag(IN_OVERFLOW_MENU));
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.scope_builder(builder, content);
        });
    ui.data_mut(|data| data.insert_temp(open_id, is_open));
}

/// In the menu there is room for a button to show its name.
pub(super) fn is_in_overflow_menu(ui: &Ui) -> bool {
    let mut frames = ui.stack().iter();
    frames.any(|frame| frame.tags().contains(IN_OVERFLOW_MENU))
}

pub struct Toolbar<'a> {
    ui: &'a mut Ui,
    /// Of each group, when it was last in the strip.
    widths: &'a mut Vec<f32>,
    fitting: usize,
    is_menu: bool,
    /// How many groups have been added.
    count: usize,
}

impl Toolbar<'_> {
    /// Controls that stay together.
    pub fn group(&mut self, content: impl FnOnce(&mut Ui)) {
        let index = self.count;
        self.count += 1;
        let belongs_in_menu = index >= self.fitting;
        if belongs_in_menu != self.is_menu {
            return;
        }

        let left = self.ui.cursor().left();
        self.ui.push_id(index, content);
        if !self.is_menu {
            self.widths.resize(self.widths.len().max(self.count), 0.0);
            self.widths[index] = (self.ui.cursor().left() - left).round();
        }
    }

    /// A group with a line before it.
    pub fn section(&mut self, content: impl FnOnce(&mut Ui)) {
        let is_menu = self.is_menu;
        let starts_menu = self.count == self.fitting;
        self.group(|ui| {
            if !is_menu {
                super::divider(ui);
            } else if !starts_menu {
                ui.add_space(6.0);
            }
            content(ui);
        });
    }
}
