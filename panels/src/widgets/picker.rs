//! Choosing a name from a searchable list.

use std::sync::Arc;

use egui::{
    Align2, Color32, Popup, PopupCloseBehavior, Response, Sense, StrokeKind, Ui, WidgetInfo,
    WidgetType, vec2,
};
use egui_phosphor::regular as icon;

use super::{ListKeys, Row, cut_in_middle, paint_icon, paint_text, rows, search_box};
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};

const MAX_SHORT_NAME: usize = 16;
const MAX_ROWS: usize = 12;

/// The closed face of a picker, showing `value`.
pub fn picker_button(
    ui: &mut Ui,
    label: &str,
    value: &str,
    color: Color32,
    width: f32,
) -> Response {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.to_owned()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), label)
    });

    let outline = if response.hovered() || response.has_focus() {
        tokens.faint
    } else {
        tokens.line
    };
    ui.painter().rect(
        rect,
        RADIUS,
        tokens.raised,
        (1.0, outline),
        StrokeKind::Inside,
    );
    paint_icon(
        ui.painter(),
        rect.right_center() - vec2(11.0, 0.0),
        icon::CARET_DOWN,
        11.0,
        tokens.muted,
    );

    let at = rect.left_center() + vec2(6.0, 0.0);
    let room = width - 25.0;
    let shown = cut_in_middle(ui.painter(), value, &theme::body(), room);
    paint_text(
        ui.painter(),
        at,
        Align2::LEFT_CENTER,
        &shown,
        theme::body(),
        color,
        room,
    );
    if shown != value {
        response.on_hover_text(value)
    } else {
        response
    }
}

#[derive(Clone, Default)]
struct Search {
    query: String,
    highlighted: usize,
    /// Paths, and long names that have a note beside them, need a wider list.
    is_wide: bool,
    /// Each name with a note about it; gathered once, when the list opens.
    options: Arc<Vec<(String, String)>>,
}

/// Opens a list when `button` is clicked, and returns the name that is chosen from it.
///
/// With `takes_any`, what is typed can be chosen too, for a name that does not exist yet.
pub fn pick_from(
    button: &Response,
    current: &str,
    takes_any: bool,
    options: impl FnOnce() -> Vec<(String, String)>,
) -> Option<String> {
    let picker = Picker {
        current,
        takes_any,
        row_button: None,
    };
    picker.show(button, options)
}

/// Shows an icon button for the option of this name.
type RowButton<'a> = &'a mut dyn FnMut(&mut Ui, &str);

/// [`pick_from`], with a button at the end of each row if one is wanted.
pub struct Picker<'a> {
    pub current: &'a str,
    pub takes_any: bool,
    pub row_button: Option<RowButton<'a>>,
}

impl Picker<'_> {
    pub fn show(
        mut self,
        button: &Response,
        options: impl FnOnce() -> Vec<(String, String)>,
    ) -> Option<String> {
        let ctx = &button.ctx;
        let id = button.id.with("search");
        if button.clicked() {
            let options = Arc::new(options());
            let highlighted = options
                .iter()
                .position(|(name, _)| name == self.current)
                .unwrap_or(0);
            let search = Search {
                query: String::new(),
                highlighted,
                is_wide: options.iter().any(|(name, note)| {
                    name.contains('/') || name.len() > MAX_SHORT_NAME && !note.is_empty()
                }),
                options,
            };
            ctx.data_mut(|data| data.insert_temp(id, search));
        }

        let is_wide = ctx
            .data(|data| data.get_temp::<Search>(id))
            .is_some_and(|it| it.is_wide);
        let min_width = if is_wide { 400.0 } else { 270.0 };
        let width = button.rect.width().max(min_width);
        let popup = Popup::from_toggle_button_response(button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .gap(2.0)
            .width(width);
        let shown = popup.show(|ui| {
            // The click that opens the list also raises a dialog that its button is in.
            ctx.move_to_top(ui.layer_id());
            let mut search: Search = ctx.data(|data| data.get_temp(id)).unwrap_or_default();
            let chosen = search.ui(ui, width, &mut self, button.clicked());
            ctx.data_mut(|data| data.insert_temp(id, search));
            if chosen.is_some() {
                ui.close();
            }
            chosen
        });
        shown?.inner
    }
}

impl Search {
    fn ui(
        &mut self,
        ui: &mut Ui,
        width: f32,
        picker: &mut Picker<'_>,
        just_opened: bool,
    ) -> Option<String> {
        let Picker {
            current, takes_any, ..
        } = *picker;
        ui.set_width(width);
        let keys = ListKeys::take(ui);
        let hint = if takes_any {
            "Search, or type a name"
        } else {
            "Search"
        };
        let field = search_box(ui, &mut self.query, hint, width);
        field.request_focus();

        let needle = self.query.to_lowercase();
        let mut matches: Vec<(&str, &str)> = self
            .options
            .iter()
            .filter(|(name, _)| name.to_lowercase().contains(&needle))
            .map(|(name, note)| (name.as_str(), note.as_str()))
            .collect();
        let exact = matches.iter().position(|(name, _)| *name == self.query);
        if takes_any && exact.is_none() && !self.query.is_empty() {
            matches.push((&self.query, "as typed"));
        }

        let from = if field.changed() {
            exact.unwrap_or(0)
        } else {
            self.highlighted
        };
        self.highlighted = keys.step(from, matches.len());
        let mut chosen = keys.enter.then_some(self.highlighted);
        let reveal =
            (keys.has_arrow() || just_opened || field.changed()).then_some(self.highlighted);

        if matches.is_empty() {
            ui.weak("Nothing to choose from");
        }
        // The height is that of the unfiltered list, so that the popup keeps its size during a search.
        let mut row_count = self.options.len();
        if takes_any {
            row_count += 1;
        }
        let height = row_count.clamp(1, MAX_ROWS) as f32 * ROW_HEIGHT;
        ui.allocate_ui(vec2(width, height), |ui| {
            ui.set_height(height);
            rows(ui, "options", matches.len(), reveal, |ui, index| {
                let (text, trailing) = matches[index];
                let label = format!("Choose {text}");
                let badge = (text == current).then_some((icon::CHECK, tokens(ui).accent));
                let room = if picker.row_button.is_some() {
                    ROW_HEIGHT + 6.0
                } else {
                    0.0
                };
                // The ends of a long path say the most about it.
                let text_width = width - room - if trailing.is_empty() { 45.0 } else { 95.0 };
                let shown = cut_in_middle(ui.painter(), text, &theme::body(), text_width);
                let row = Row {
                    text: if text.contains('/') { &shown } else { text },
                    room,
                    trailing,
                    badge,
                    label: Some(&label),
                    selected: index == self.highlighted,
                    ..Row::default()
                };
                let response = row.show(ui);
                if response.clicked() {
                    chosen = Some(index);
                }
                if let Some(row_button) = &mut picker.row_button {
                    Row::controls(ui, &response, |ui| row_button(ui, text));
                }
            });
        });
        matches.get(chosen?).map(|(name, _)| (*name).to_owned())
    }
}

/// One of a few fixed choices. Returns the one that is picked.
pub fn menu_choice<T: PartialEq + Copy>(
    ui: &mut Ui,
    label: &str,
    current: T,
    choices: impl IntoIterator<Item = (T, String)>,
    width: f32,
) -> Option<T> {
    let choices: Vec<_> = choices.into_iter().collect();
    let text = choices
        .iter()
        .find(|(choice, _)| *choice == current)
        .map_or("", |(_, text)| text);
    let button = picker_button(ui, label, text, tokens(ui).text, width).on_hover_text(label);

    let list = |ui: &mut Ui| {
        let mut picked = None;
        for (choice, text) in &choices {
            if ui.selectable_label(*choice == current, text).clicked() {
                picked = Some(*choice);
            }
        }
        picked
    };
    Popup::menu(&button).show(list)?.inner
}
