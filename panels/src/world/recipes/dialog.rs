//! The one dialog of a recipe. It stands aside, so that the places which were picked stay in view.

use egui::{Align2, Color32, Id, Modal, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::NameKind;
use ozforge_core::story::recipes::{self, Beat, Lock, Recipe, Writing};
use ozforge_core::{FileId, Files, Refusal};

use super::RecipeKind;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::{View, widgets};

const WIDTH: f32 = 380.0;
const LABEL_WIDTH: f32 = 84.0;
const CONFIRM: usize = 0;

#[derive(PartialEq)]
pub(super) enum Answer {
    Open,
    Closed,
}

pub(super) struct Form {
    file: FileId,
    kind: RecipeKind,
    recipe: Recipe,
    /// What the recipe would write, with the answers and the project's revision that this is for.
    tried: Option<(Recipe, u64, Result<String, Refusal>)>,
}

/// A label in the left column, and its control in the right.
fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let content = |ui: &mut Ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW_HEIGHT), Sense::hover());
        let color = tokens(ui).muted;
        let at = rect.left_center();
        ui.painter()
            .text(at, Align2::LEFT_CENTER, label, theme::body(), color);
        control(ui)
    };
    ui.horizontal(content).inner
}

fn text_row(ui: &mut Ui, label: &str, name: &str, text: &mut String, leads: bool) {
    let field = row(ui, label, |ui| {
        // The field's own label is left empty, so it needs no gap.
        ui.spacing_mut().item_spacing.x = 0.0;
        widgets::labelled_text(ui, "", text, leads)
    });
    ui.ctx()
        .accesskit_node_builder(field.id, |node| node.set_label(name));
}

fn picker_row(
    ui: &mut Ui,
    label: &str,
    current: &str,
    options: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    row(ui, label, |ui| {
        let width = ui.available_width();
        let button = widgets::picker_button(ui, label, current, tokens(ui).text, width);
        let options = || {
            options()
                .into_iter()
                .map(|it| (it, String::new()))
                .collect()
        };
        widgets::pick_from(&button, current, false, options)
    })
}

fn summary(files: &Files, writing: &Writing) -> String {
    let mut names: Vec<&str> = writing.new_defs().map(|(_, name)| name).collect();
    let count = widgets::counted(names.len(), "def");
    const MAX_NAMED: usize = 4;
    if names.len() > MAX_NAMED {
        names.truncate(MAX_NAMED);
        names.push("…");
    }

    let group = writing.group();
    let mut text = format!(
        "Writes the group “{group}” and {count}: {}.",
        names.join(", ")
    );
    if let Some(changed) = writing.changed_def().and_then(|file| files.get(file)) {
        text += &format!(" Adds to {}.", changed.title());
    }
    text
}

impl Form {
    pub fn new(file: FileId, kind: RecipeKind, recipe: Recipe) -> Self {
        Self {
            file,
            kind,
            recipe,
            tried: None,
        }
    }

    pub fn beat(&self) -> &Beat {
        &self.recipe.beat
    }

    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) -> Answer {
        if view.tab.file() != Some(self.file) {
            return Answer::Open;
        }
        let id = Id::new("recipe");
        let modal = Modal::new(id)
            .area(Modal::default_area(id).anchor(Align2::RIGHT_TOP, vec2(-16.0, 110.0)))
            .backdrop_color(Color32::from_black_alpha(24))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| self.ui(ui, view.files));

        if modal.inner == Some(CONFIRM) {
            let recipe = self.recipe.clone();
            let file = self.file;
            view.edit(self.kind.title(), move |edit| recipe.apply(edit, file));
        }
        // A stray click must not throw away the places that were picked.
        let is_dismissed = modal.should_close() && !modal.backdrop_response.clicked();
        if modal.inner.is_some() || is_dismissed {
            Answer::Closed
        } else {
            Answer::Open
        }
    }

    /// Returns the button that was pressed.
    fn ui(&mut self, ui: &mut Ui, files: &Files) -> Option<usize> {
        // The Enter that picks from a list must not also confirm the dialog.
        let was_picking = egui::Popup::is_any_open(ui);
        ui.set_width(WIDTH);
        ui.label(RichText::new(self.kind.title()).font(theme::strong(15.0)));
        ui.add_space(8.0);

        // A message is what its own recipe is for, so the typing begins there.
        let is_message = self.kind == RecipeKind::Message;
        let says = if self.kind.is_gate() {
            "While shut"
        } else {
            "Message"
        };
        let Recipe { name, message, .. } = &mut self.recipe;
        text_row(ui, "Name", "Recipe name", name, !is_message);
        text_row(ui, says, "Recipe message", message, is_message);
        self.own_rows(ui, files);
        ui.add_space(6.0);

        let of_places = self.recipe.beat.warnings().into_iter().map(str::to_owned);
        for warning in of_places.chain(self.recipe.beat.unaware_enemies(files)) {
            let text = widgets::sentence(&warning);
            widgets::notice(ui, icon::WARNING, tokens(ui).warning, &text);
        }
        let outcome = self.outcome(files);
        match &outcome {
            Ok(summary) => widgets::notice(ui, icon::INFO, tokens(ui).muted, summary),
            Err(refusal) => widgets::refusal(ui, &refusal.0),
        }
        widgets::dialog_buttons(ui, &["Add it", "Cancel"], outcome.is_ok() && !was_picking)
    }

    fn own_rows(&mut self, ui: &mut Ui, files: &Files) {
        let file = self.file;
        let names = |kind| {
            let world = files.get(file).map(|it| &**it);
            Vec::from_iter(files.index().names(kind, world))
        };
        match &mut self.recipe.beat {
            Beat::Message { is_once, .. } => {
                row(ui, "", |ui| ui.checkbox(is_once, "Only the first time"));
            }
            Beat::Ambush { enemy, .. } => {
                if let Some(picked) = picker_row(ui, "Enemy", enemy, || names(NameKind::Npc)) {
                    *enemy = picked;
                }
            }
            Beat::Destination { .. } => {}
            Beat::Secret { reward, .. } => {
                if let Some(picked) = picker_row(ui, "Reward", reward, || names(NameKind::Pickup)) {
                    *reward = picked;
                }
            }
            Beat::Gate { gateway, lock } => {
                if self.kind == RecipeKind::FightGate {
                    lock_row(ui, files, file, lock);
                }
                let swap = |ui: &mut Ui| widgets::text_button(ui, icon::SWAP, "Swap the sides");
                if row(ui, "Direction", swap).clicked() {
                    gateway.swap_sides();
                }
            }
        }
    }

    fn outcome(&mut self, files: &Files) -> Result<String, Refusal> {
        if let Some((recipe, revision, outcome)) = &self.tried
            && *recipe == self.recipe
            && *revision == files.revision()
        {
            return outcome.clone();
        }
        let writing = self.recipe.writing(files, self.file);
        let outcome = writing.map(|writing| summary(files, &writing));
        self.tried = Some((self.recipe.clone(), files.revision(), outcome.clone()));
        outcome
    }
}

fn lock_row(ui: &mut Ui, files: &Files, file: FileId, lock: &mut Lock) {
    let fights = recipes::fights(files, file);
    let current = fights.iter().find(|(other, _)| other == lock);
    let current = current.map_or("", |(_, words)| words);
    let options = || fights.iter().map(|(_, words)| words.clone()).collect();
    let picked = picker_row(ui, "Opens after", current, options);
    if let Some((chosen, _)) = fights
        .iter()
        .find(|(_, words)| Some(words) == picked.as_ref())
    {
        *lock = chosen.clone();
    }
}
