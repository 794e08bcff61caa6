//! A column's heading, which sorts by it.

use egui::{Align2, Color32, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::table::{Column, Sort};

use crate::theme::{self, RADIUS, tokens};
use crate::widgets;

/// For the margins and the arrow.
const EXTRA_WIDTH: f32 = 28.0;

fn title(column: Column) -> &'static str {
    match column {
        Column::Name => "Name",
        Column::Figure(figure) => figure.label,
        Column::Key(field) => field.label,
    }
}

fn group(column: Column) -> &'static str {
    match column {
        Column::Name => "",
        Column::Figure(_) => "Computed",
        Column::Key(field) if field.ignored => "Ignored",
        Column::Key(field) => field.group,
    }
}

/// The column's title, with its group if an earlier column has the same title.
pub(super) fn label(columns: &[Column], index: usize) -> String {
    let own = title(columns[index]);
    if columns[..index].iter().any(|&other| title(other) == own) {
        format!("{own} ({})", group(columns[index]))
    } else {
        own.to_owned()
    }
}

pub(super) fn width(ui: &Ui, column: Column) -> f32 {
    let text = title(column).to_owned();
    let galley = ui
        .painter()
        .layout_no_wrap(text, theme::strong(12.0), Color32::PLACEHOLDER);
    galley.size().x.ceil() + EXTRA_WIDTH
}

/// A click sorts by the column, a second reverses that, and a third gives the usual order back.
pub(super) fn show(ui: &mut Ui, columns: &[Column], index: usize, sort: &mut Option<Sort>) {
    let column = columns[index];
    let (rect, response) = ui.allocate_exact_size(ui.max_rect().size(), Sense::click());
    widgets::name(&response, format!("Sort by {}", label(columns, index)));
    let own_sort = sort.filter(|sort| sort.column == index);

    let tokens = tokens(ui);
    let painter = ui.painter();
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, RADIUS, tokens.hover);
    }
    let left = rect.left_bottom() + vec2(6.0, -10.0);
    let write = |at, text, font, color| {
        widgets::paint_text(
            painter,
            at,
            Align2::LEFT_CENTER,
            text,
            font,
            color,
            rect.width() - 6.0,
        )
    };
    write(
        left - vec2(0.0, 15.0),
        group(column),
        theme::small(),
        tokens.faint,
    );
    let written = write(left, title(column), theme::strong(12.0), tokens.text);
    if let Some(sort) = own_sort {
        let glyph = if sort.is_descending {
            icon::ARROW_DOWN
        } else {
            icon::ARROW_UP
        };
        let centre = written.right_center() + vec2(9.0, 0.0);
        widgets::paint_icon(painter, centre, glyph, 12.0, tokens.accent);
    }

    if response.on_hover_ui(|ui| explain(ui, column)).clicked() {
        let is_last_step = own_sort.is_some_and(|sort| sort.is_descending);
        *sort = (!is_last_step).then_some(Sort {
            column: index,
            is_descending: own_sort.is_some(),
        });
    }
}

fn explain(ui: &mut Ui, column: Column) {
    match column {
        Column::Name => _ = ui.label("Click a name to inspect it, or double-click for its source."),
        Column::Figure(figure) => _ = ui.label(figure.help),
        Column::Key(field) => {
            ui.monospace(field.key);
            if field.ignored {
                ui.label("The game ignores this key.");
            }
            if !field.help.is_empty() {
                ui.label(field.help);
            }
        }
    }
    ui.weak("Click to sort");
}
