//! Lists what a variant changes in its base, each with a way back.

use egui::{Align2, Id, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::field::Property;
use ozforge_core::monster::{Difference, variants};
use ozforge_core::{Document, Target};

use super::row;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::{View, widgets};

/// The group of the base and the factors, which the monster's differences follow.
pub(super) const GROUP: &str = "Variant";
/// The Source tab shows any others.
const MAX_ROWS: usize = 40;

/// A value that a variant has from its base, or has changed there.
pub(super) struct Inherited {
    /// In grey while it is the base's, and with a reset button once it is not.
    pub shown: Property,
    /// Of the change.
    path: String,
}

impl Inherited {
    /// `None` for a value that the base does not have, and in any other file than a variant.
    pub fn of(document: &Document, property: &Property) -> Option<Self> {
        let file = document.monster().filter(|it| it.base().is_some())?;
        // The inspector names a round contact's size for its shape.
        let path = property.key.replace("contact.radius", "contact.size");
        let path = path.replace("contact.length", "contact.size");
        let differences = file.differences();
        let holds_it = |it: &Difference| {
            path.strip_prefix(&it.path)
                .is_some_and(|rest| rest.starts_with('.'))
        };
        if property.field.group == GROUP || path == "id" || differences.iter().any(holds_it) {
            return None;
        }

        let value = property.effective().to_owned();
        let mut shown = property.clone();
        shown.field.required = false;
        if differences.iter().any(|it| it.path == path) {
            shown.value = Some(value);
        } else {
            shown.value = None;
            shown.default = value.into();
        }
        Some(Self { shown, path })
    }

    pub fn revert(self, view: &mut View<'_>, target: Target) {
        revert(view, target, self.path);
    }
}

fn revert(view: &mut View<'_>, target: Target, path: String) {
    view.edit("Back to the base", move |edit| {
        variants::revert(edit, target.file, &path)
    });
}

/// For the monster it shows all its differences, and for an element those that concern it.
pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
    let Some(file) = document.monster() else {
        return;
    };
    let Some(base) = file.base() else { return };
    let element = target.item.and_then(|item| file.element(item));
    let is_listed = |it: &&Difference| element.is_none_or(|element| it.concerns(element));
    let differences: Vec<_> = file.differences().iter().filter(is_listed).collect();
    if differences.is_empty() {
        ui.weak(format!("No changes to what it has from {base}"));
        return;
    }

    let title = format!("Differs from {base}");
    if !row::heading(ui, Id::new("differences"), &title, true) {
        return;
    }
    for difference in differences.iter().take(MAX_ROWS) {
        if difference_row(ui, difference) {
            revert(view, target, difference.path.clone());
        }
    }
    if differences.len() > MAX_ROWS {
        ui.weak(format!(
            "and {} more, in Source",
            differences.len() - MAX_ROWS
        ));
    }
}

/// Returns whether the way back was clicked.
fn difference_row(ui: &mut Ui, difference: &Difference) -> bool {
    let Difference { path, summary, .. } = difference;
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(ui.available_width() - ROW_HEIGHT - 5.0, 1.5 * ROW_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        widgets::name(&response, format!("{path}: {summary}"));

        let tokens = tokens(ui);
        let lines = [
            (
                path,
                rect.left_top(),
                Align2::LEFT_TOP,
                theme::small(),
                tokens.muted,
            ),
            (
                summary,
                rect.left_bottom(),
                Align2::LEFT_BOTTOM,
                theme::body(),
                tokens.text,
            ),
        ];
        for (text, at, anchor, font, color) in lines {
            widgets::paint_text(ui.painter(), at, anchor, text, font, color, rect.width());
        }
        response.on_hover_text(format!("{path}: {summary}"));

        let label = format!("Back to the base: {path}");
        widgets::icon_button(ui, icon::ARROW_U_UP_LEFT, &label, false).clicked()
    });
    row.inner
}
