//! Under a script: what the statement at the caret takes and does, with a list for each name.

use egui::text::LayoutJob;
use egui::{Align2, Frame, Id, Sense, TextFormat, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::{NameKind, Symbol};
use ozforge_core::scripting::{Argument, Guide, TypedScript};
use ozforge_core::{Document, Target};

use super::bound_def::note;
use super::sound;
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};
use crate::{Change, Command, View, widgets};

const LABEL_WIDTH: f32 = 62.0;
const MAX_MESSAGE_CHARS: usize = 400;
const GAP: f32 = 3.0;
const BUTTON_WIDTH: f32 = ROW_HEIGHT + 2.0 + GAP;

pub(super) struct StatementGuide<'a> {
    pub id: Id,
    /// The def's file.
    pub document: &'a Document,
    pub script: &'a TypedScript,
    pub caret: usize,
}

impl StatementGuide<'_> {
    /// Returns the script with the argument that was picked.
    pub fn show(&self, ui: &mut Ui, view: &mut View<'_>) -> Option<String> {
        let guide = self.script.guide(self.caret)?;
        let frame = Frame::new()
            .fill(tokens(ui).hover.gamma_multiply(0.35))
            .corner_radius(RADIUS)
            .inner_margin(6);
        let mut picked = None;
        // An id of its own keeps an open list open when a message appears above.
        ui.scope_builder(UiBuilder::new().id(self.id.with("guide")), |ui| {
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                describe(ui, &guide);
                for (index, argument) in guide.arguments.iter().enumerate() {
                    if argument.has_choices {
                        let row = ui.horizontal(|ui| self.row(ui, view, index, argument));
                        picked = picked.take().or(row.inner.map(|value| (index, value)));
                    }
                }
            });
        });

        let (index, value) = picked?;
        let script = self
            .script
            .with_argument(view.files, self.caret, index, &value);
        script.map_err(|refusal| view.refuse(refusal)).ok()
    }

    /// Returns the value that was picked.
    fn row(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        index: usize,
        argument: &Argument,
    ) -> Option<String> {
        let Argument { name, value, .. } = argument;
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW_HEIGHT), Sense::hover());
        let color = tokens(ui).muted;
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            name,
            theme::body(),
            color,
        );

        let files = view.files;
        let is_flag = argument.refers_to == Some(NameKind::WorldFlag);
        let flag = Symbol::world_flag(files, value).filter(|_| is_flag);
        let file = match argument.refers_to {
            Some(NameKind::Asset) => files.find_asset(self.document, value),
            Some(kind) => files.index().resolve(kind, value, Some(self.document)),
            None => None,
        };
        let buttons = match (&flag, file) {
            (Some(_), _) => 2.0,
            (None, Some(_)) => 1.0,
            (None, None) => 0.0,
        };

        let width = ui.available_width() - buttons * BUTTON_WIDTH;
        let label = format!("Argument {name}");
        let button = widgets::picker_button(ui, &label, value, tokens(ui).text, width);
        let choices = || self.script.choices(files, self.caret, index);
        let picked = widgets::pick_from(&button, value, is_flag, choices);

        match (flag, file) {
            (Some(flag), _) => flag_buttons(ui, view, flag),
            (None, Some(file)) if argument.refers_to == Some(NameKind::Asset) => {
                sound::button(ui, view, file, value, false)
            }
            (None, Some(file)) => {
                let label = format!("Go to {value}");
                if widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &label, false).clicked() {
                    view.open(Target::file(file));
                }
            }
            (None, None) => {}
        }
        picked
    }
}

fn flag_buttons(ui: &mut Ui, view: &mut View<'_>, flag: Symbol) {
    let label = format!("Find uses of {}", flag.name);
    if widgets::icon_button(ui, Command::FindUses.icon(), &label, false).clicked() {
        // The command brings the Uses tab forward.
        view.run(Command::FindUses);
        view.change(Change::ListUses(flag.clone()));
    }
    let label = format!("Rename {}", flag.name);
    if widgets::icon_button(ui, Command::Rename.icon(), &label, false).clicked() {
        view.change(Change::AskToRename(Some(flag)));
    }
}

/// The statement's form, with the argument at the caret lit, and its help.
fn describe(ui: &mut Ui, guide: &Guide) {
    let tokens = tokens(ui);
    let mut form = LayoutJob::default();
    form.append(
        &guide.head,
        0.0,
        TextFormat::simple(theme::mono(), tokens.accent),
    );
    for (index, argument) in guide.arguments.iter().enumerate() {
        let mut format = TextFormat::simple(theme::mono(), tokens.muted);
        form.append(" ", 0.0, format.clone());
        if guide.current == Some(index) {
            format.color = tokens.text;
            format.underline = (1.0, tokens.accent).into();
        }
        form.append(argument.name, 0.0, format);
    }
    ui.label(form);
    // A script's lines do not wrap, so a message is shown whole here.
    if let Some(message) = guide
        .arguments
        .iter()
        .find(|it| it.is_text && !it.value.is_empty())
    {
        let shown: String = message.value.chars().take(MAX_MESSAGE_CHARS).collect();
        ui.label(format!("“{shown}”"));
    }

    ui.label(
        egui::RichText::new(guide.help)
            .font(theme::small())
            .color(tokens.muted),
    );
    if guide.keeps_only_the_last {
        note(
            ui,
            &format!("Only the last {} of a run takes effect.", guide.head),
        );
    }
}
