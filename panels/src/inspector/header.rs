//! What the inspected target is, where it stands, and what is wrong with it.

use egui::{Label, RichText, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Element, Monster};
use ozforge_core::{Document, Format, Target};

use crate::theme::{self, tokens};
use crate::{Command, View, kind_icons, widgets};

/// More than this are left to the Problems panel.
const MAX_PROBLEMS: usize = 4;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, target: Target, document: &Document) {
    let tokens = tokens(ui);
    let (glyph, color) = element_of(target, document)
        .map_or(kind_icons::of_file(document), |(monster, element)| {
            kind_icons::of_element(monster, element)
        });
    let (title, subtitle) = describe(target, document);
    let is_named = ozforge_core::index::Symbol::defined_at(view.files, target).is_some();
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(34.0), egui::Sense::hover());
        ui.painter()
            .rect_filled(rect, 7, color.gamma_multiply(0.18));
        widgets::paint_icon(ui.painter(), rect.center(), glyph, 20.0, color);
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - if is_named { 58.0 } else { 0.0 });
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(RichText::new(title).font(theme::strong(14.5))).truncate());
            let unsaved = if view.state.is_unsaved(view.files, target.file) {
                "Unsaved · "
            } else {
                ""
            };
            let subtitle = RichText::new(format!("{unsaved}{subtitle}"))
                .font(theme::small())
                .color(tokens.faint);
            ui.add(Label::new(subtitle).truncate())
                .on_hover_text(document.path().as_str());
        });
        ui.spacing_mut().item_spacing.x = 0.0;
        if !is_named {
            return;
        }
        for command in [Command::FindUses, Command::Rename] {
            if widgets::command_button(ui, view, command, "", false).clicked() {
                view.change(crate::Change::PlaceCaret(None));
            }
        }
    });
    ui.add_space(4.0);
    if view.selection().len() > 1 {
        let count = view.selection().len();
        let text =
            format!("The last of {count} selected. A change goes to each that has the field.");
        widgets::notice(ui, icon::SELECTION, tokens.muted, &text);
    }
    let findings = view.report.in_file(target.file).iter();
    let mut findings: Vec<_> = findings
        .filter(|finding| finding.problem.item == target.item)
        .collect();
    findings.sort_by_key(|finding| finding.problem.rule.severity);
    let left_out = findings.len().saturating_sub(MAX_PROBLEMS);
    for finding in findings.into_iter().take(MAX_PROBLEMS) {
        let severity = finding.problem.rule.severity;
        let text = format!("Line {}: {}", finding.line, finding.problem.message);
        widgets::notice(
            ui,
            kind_icons::of_severity(severity),
            tokens.severity(severity),
            &text,
        );
        if let Some(fix) = &finding.problem.fix {
            let label = egui::AtomExt::atom_shrink(fix.label.as_str(), true);
            let button = ui.add(egui::Button::new((theme::icon(icon::WRENCH), label)).wrap());
            widgets::name(&button, format!("Fix: {}", fix.label));
            if button.clicked() {
                view.fix(finding);
            }
        }
    }
    if left_out > 0 {
        ui.weak(format!("And {left_out} more, in Problems."));
    }
    match document.format() {
        Format::World if target.item.is_none() && document.is_text() => {
            ui.weak("Click something in the viewport or the outliner to edit it.");
        }
        Format::Asset => {
            ui.weak("An asset: files refer to it by its path, and the editor never changes it.");
        }
        _ => {}
    }
}

fn element_of(target: Target, document: &Document) -> Option<(&Monster, Element)> {
    let file = document.monster()?;
    Some((file.monster()?, file.element(target.item?)?))
}

fn describe(target: Target, document: &Document) -> (String, String) {
    let file_name = document.path().file_name();
    if let Some(entry) = target.item.and_then(|id| document.world()?.entry(id)) {
        return (
            entry.item.title(),
            format!(
                "{} · line {}",
                document.title(),
                document.lines().line_of(entry.start)
            ),
        );
    }
    if let Some((monster, element)) = element_of(target, document) {
        return (
            monster.title_of(element),
            format!("{} · {}", element.kind_label(), document.title()),
        );
    }
    let kind = match document.format() {
        Format::World => "World",
        Format::Def => document
            .def()
            .and_then(|def| def.def_type())
            .map_or("Def", |def_type| def_type.schema().label),
        Format::Pawn => "NPC type",
        Format::Monster => "Monster",
        Format::Settings => "Editor settings",
        _ => "File",
    };
    (document.title().to_owned(), format!("{kind} · {file_name}"))
}
