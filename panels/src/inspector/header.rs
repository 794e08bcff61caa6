//! What the inspected target is, where it stands, and what is wrong with it.

use egui::{AtomExt, Button, Label, RichText, Sense, Ui, Vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::Symbol;
use ozforge_core::monster::{Element, Monster};
use ozforge_core::scripting::TypedScript;
use ozforge_core::{Document, Format, Target, folders};

use crate::theme::{self, tokens};
use crate::{Change, Command, View, kind_icons, widgets};

/// More than this are left to the Problems panel.
const MAX_PROBLEMS: usize = 4;
/// The room that the Find uses and Rename buttons take from the title.
const NAME_BUTTONS_WIDTH: f32 = 58.0;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
    ui.horizontal(|ui| title_row(ui, view, target, document));
    ui.add_space(4.0);

    let count = view.selection().len();
    if count > 1 {
        let text =
            format!("The last of {count} selected. A change goes to each that has the field.");
        widgets::notice(ui, icon::SELECTION, tokens(ui).muted, &text);
    }
    problems(ui, view, target);

    let format = document.format();
    if format == Format::World && target.item.is_none() && document.is_text() {
        ui.weak("Click something in the viewport or the outliner to edit it.");
    } else if document.pawn().is_some_and(|it| !it.has_npc_keys()) {
        ui.weak("This is no NPC type. Edit its text in Source.");
    }
    if let Some(package) = document.path().package() {
        let text = format!("Packed in {package}, so it can only be read.");
        widgets::notice(ui, icon::LOCK, tokens(ui).muted, &text);
    }
}

fn title_row(ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
    let (glyph, color) = match element_of(target, document) {
        Some((monster, element)) => kind_icons::of_element(monster, element),
        None => kind_icons::of_file(document),
    };
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(34.0), Sense::hover());
    ui.painter()
        .rect_filled(rect, 7, color.gamma_multiply(0.18));
    widgets::paint_icon(ui.painter(), rect.center(), glyph, 20.0, color);

    let (title, mut subtitle) = title_and_subtitle(target, document);
    if view.state.is_unsaved(view.files, target.file) {
        subtitle.insert_str(0, "Unsaved · ");
    }
    let is_named = Symbol::defined_at(view.files, target).is_some();
    let buttons_width = if is_named { NAME_BUTTONS_WIDTH } else { 0.0 };
    ui.vertical(|ui| {
        ui.set_width(ui.available_width() - buttons_width);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(RichText::new(title).font(theme::strong(14.5))).truncate());
        let subtitle = RichText::new(subtitle)
            .font(theme::small())
            .color(tokens(ui).faint);
        ui.add(Label::new(subtitle).truncate())
            .on_hover_text(document.path().as_str());
    });

    ui.spacing_mut().item_spacing.x = 0.0;
    if is_named {
        for command in [Command::FindUses, Command::Rename] {
            if widgets::command_button(ui, view, command, "", false).clicked() {
                view.change(Change::PlaceCaret(None));
            }
        }
    }
}

/// The target's worst problems, each with its fix. A script shows its own.
pub(super) fn problems(ui: &mut Ui, view: &mut View<'_>, target: Target) {
    let Some(document) = view.files.get(target.file) else {
        return;
    };
    let in_file = view.report.in_file(target.file).iter();
    let mut findings: Vec<_> = in_file
        .filter(|finding| finding.problem.item == target.item)
        .filter(|finding| !TypedScript::holds(document, &finding.problem))
        .collect();
    findings.sort_by_key(|finding| (finding.problem.rule.harm, finding.problem.rule.severity));
    // Beside another file's scripts, a line's number would be taken for one of theirs.
    let has_lines = document.is_text() && view.inspected() == Some(target);
    let left_out = findings.len().saturating_sub(MAX_PROBLEMS);

    for finding in findings.into_iter().take(MAX_PROBLEMS) {
        let severity = finding.problem.rule.severity;
        let glyph = kind_icons::of_severity(severity);
        let text = if has_lines {
            format!("Line {}: {}", finding.line, finding.problem.message)
        } else {
            widgets::sentence(&finding.problem.message)
        };
        widgets::notice(ui, glyph, tokens(ui).severity(severity), &text);

        if let Some(fix) = &finding.problem.fix {
            let label = widgets::with_quotes(&fix.label).atom_shrink(true);
            let button = ui.add(Button::new((theme::icon(icon::WRENCH), label)).wrap());
            widgets::name(&button, format!("Fix: {}", fix.label));
            if button.clicked() {
                view.fix(finding);
            }
        }
    }
    if left_out > 0 {
        ui.weak(format!("And {left_out} more, in Problems."));
    }
}

fn element_of(target: Target, document: &Document) -> Option<(&Monster, Element)> {
    let file = document.monster()?;
    Some((file.monster()?, file.element(target.item?)?))
}

fn title_and_subtitle(target: Target, document: &Document) -> (String, String) {
    if let Some(entry) = target.item.and_then(|id| document.world()?.entry(id)) {
        let line = document.lines().line_of(entry.start);
        let subtitle = format!("{} · line {line}", document.title());
        return (entry.item.title(), subtitle);
    }
    if let Some((monster, element)) = element_of(target, document) {
        let subtitle = format!("{} · {}", element.kind_label(), document.title());
        return (monster.title_of(element), subtitle);
    }

    let path = document.path();
    let kind = match document.format() {
        Format::World => "World",
        Format::Def => document
            .def()
            .and_then(|def| def.schema())
            .map_or("Def", |schema| schema.label),
        Format::Pawn if document.pawn().is_some_and(|it| it.is_roster()) => "Player characters",
        Format::Pawn if document.pawn().is_some_and(|it| !it.has_npc_keys()) => "Settings",
        Format::Pawn => "NPC type",
        Format::Monster => "Monster",
        Format::Settings => "Editor settings",
        Format::Material => "Material",
        Format::Package => "Package",
        Format::Asset if path.is_picture() => "Picture",
        Format::Asset if path.is_model() => "Model",
        Format::Asset if path.is_sound() => "Sound",
        Format::Asset if path.is_clip_file() => "Vertex clips",
        Format::Asset => "File",
    };
    // The title of a file that defines no name is its file name already.
    let place = if document.title() == path.file_name() && !path.folder().is_empty() {
        folders::shortened(path.folder())
    } else {
        path.file_name()
    };
    (document.title().to_owned(), format!("{kind} · {place}"))
}
