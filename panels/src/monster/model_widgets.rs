//! Rows for choosing among a model's bones, clips and meshes.

use egui::{Align2, RichText, Ui, vec2};
use ozforge_core::model::Model;
use ozforge_core::monster::{MeshRole, ModelFit};

use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::widgets;

const NONE: &str = "(none)";

pub(crate) fn heading(ui: &mut Ui, title: &str, advice: &str) {
    ui.label(RichText::new(title).font(theme::strong(13.0)));
    let advice = RichText::new(advice).font(theme::small());
    ui.label(advice.color(tokens(ui).faint));
}

fn labelled<R>(ui: &mut Ui, text: &str, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        widgets::paint_text(
            ui.painter(),
            rect.left_center(),
            Align2::LEFT_CENTER,
            text,
            theme::body(),
            tokens(ui).muted,
            width,
        );
        control(ui)
    };
    ui.horizontal(row).inner
}

/// A picker among `names` and "(none)". When a choice is made, returns its index, or `Some(None)`
/// for "(none)".
pub(crate) fn optional_name<'a>(
    ui: &mut Ui,
    text: &str,
    label: &str,
    current: Option<usize>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<Option<usize>> {
    let shown = current.and_then(|at| names.clone().nth(at));
    let picked = labelled(ui, text, 78.0, |ui| {
        let color = if shown.is_some() {
            tokens(ui).text
        } else {
            tokens(ui).faint
        };
        let shown = shown.unwrap_or(NONE);
        let width = (ui.available_width() - 12.0).clamp(60.0, 260.0);
        let button = widgets::picker_button(ui, label, shown, color, width);
        widgets::pick_from(&button, shown, false, || {
            let options = [NONE].into_iter().chain(names.clone());
            options.map(|it| (it.to_owned(), String::new())).collect()
        })
    })?;
    Some(names.clone().position(|name| name == picked))
}

/// Returns the mesh whose role has just been changed.
pub(super) fn mesh_roles(ui: &mut Ui, model: &Model, fit: &ModelFit) -> Option<(String, MeshRole)> {
    let width = (ui.available_width() - 112.0).max(40.0);
    let mut changed = None;
    for node in model.mesh_nodes() {
        let name = &model.nodes[node].name;
        let label = format!("Role of {name}");
        let roles = MeshRole::ALL.map(|role| (role, widgets::sentence(role.name())));
        let chosen = labelled(ui, name, width, |ui| {
            widgets::menu_choice(ui, &label, fit.role_of(name), roles, 92.0)
        });
        if let Some(role) = chosen {
            changed = Some((name.clone(), role));
        }
    }
    changed
}
