//! Putting a model on a socket or a joint: by a drop, or from the inspector.

use egui::{DragAndDrop, Response, StrokeKind, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{self, Element};
use ozforge_core::{FileId, FilePath, folders};

use super::model_widgets::heading;
use crate::state::Stage;
use crate::theme::{RADIUS, tokens};
use crate::{Command, View, widgets};

/// The model file that is being dragged, if one is.
pub(super) fn carried_model<'a>(ui: &Ui, view: &View<'a>) -> Option<(FileId, &'a FilePath)> {
    let file = *DragAndDrop::payload::<FileId>(ui)?;
    let path = view.files.get(file)?.path();
    path.is_model().then_some((file, path))
}

pub(super) fn attach(view: &mut View<'_>, stage: &Stage, onto: Element, model: FileId) {
    let file = stage.file;
    let revision = stage.revision();
    view.edit("Attach a model", move |edit| {
        edit.require_revision(file, revision)?;
        monster::attach(edit, file, onto, model)
    });
}

/// Lets a row of the rig tree take a model that is dropped on it.
pub(super) fn take_drop(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage,
    row: &Response,
    element: Element,
) {
    let takes_models = matches!(element, Element::Joint(_) | Element::Socket(_));
    let Some((model, _)) = carried_model(ui, view) else {
        return;
    };
    if !takes_models || !row.contains_pointer() {
        return;
    }
    let stroke = (1.5, tokens(ui).accent);
    ui.painter()
        .rect_stroke(row.rect.shrink(1.0), RADIUS, stroke, StrokeKind::Inside);
    if row.dnd_release_payload::<FileId>().is_some() {
        attach(view, stage, element, model);
    }
}

/// What the inspector offers for attachments, below an element's fields.
pub(crate) fn controls(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, element: Element) {
    let monster = stage.monster();
    match element {
        Element::Socket(socket) if monster.rig.sockets[socket].attachment.is_some() => {
            attached_controls(ui, view, stage, socket);
        }
        Element::Socket(_) => {
            heading(
                ui,
                "Attachment",
                "You can also drag one from the Project panel.",
            );
            ui.horizontal_wrapped(|ui| choosers(ui, view, stage, element));
        }
        Element::Attack(attack) => {
            for (socket, _) in monster.attachments() {
                let file = stage.attached_file(view.files, socket);
                if let Some(model) = file.and_then(|it| view.files.get(it)) {
                    let text = format!("Fit the contact to {}", model.path().stem());
                    fit_button(ui, view, stage, &text, attack, socket);
                }
            }
        }
        _ => {}
    }
}

fn choosers(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, onto: Element) {
    let files = view.files;
    let button = widgets::text_button(ui, icon::CUBE, "Attach a project model");
    let picked = widgets::pick_from(&button, "", false, || {
        let paths = files.iter().map(|(_, document)| document.path());
        let models = paths.filter(|path| path.is_model());
        models
            .map(|path| (folders::shortened(path.as_str()).to_owned(), String::new()))
            .collect()
    });
    if let Some(picked) = picked {
        let mut all = files.iter();
        if let Some((model, _)) =
            all.find(|(_, it)| folders::shortened(it.path().as_str()) == picked)
        {
            attach(view, stage, onto, model);
        }
    }

    let command = Command::AttachModel;
    if widgets::text_button(ui, command.icon(), command.label()).clicked() {
        view.run(command);
    }
}

fn attached_controls(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, socket: usize) {
    let monster = stage.monster();
    ui.horizontal_wrapped(|ui| {
        if let Some(model) = stage.attached_file(view.files, socket)
            && widgets::text_button(ui, icon::HAND_GRABBING, "Place it again")
                .on_hover_text("Proposes its position, rotation and scale afresh")
                .clicked()
        {
            attach(view, stage, Element::Socket(socket), model);
        }
        if widgets::text_button(ui, icon::X, "Take the model off").clicked() {
            view.change_monster("Take a model off", move |monster| {
                monster.rig.sockets[socket].attachment = None;
                Ok(None)
            });
        }
    });

    for (attack, it) in monster.definition.attacks.iter().enumerate() {
        let text = format!("Fit the contact of {}", it.id);
        fit_button(ui, view, stage, &text, attack, socket);
    }
}

fn fit_button(
    ui: &mut Ui,
    view: &mut View<'_>,
    stage: &Stage,
    text: &str,
    attack: usize,
    socket: usize,
) {
    let holder = &stage.monster().rig.sockets[socket].id;
    let advice = format!("It then strikes with the model on {holder}, and has that range");
    if widgets::text_button(ui, icon::SWORD, text)
        .on_hover_text(advice)
        .clicked()
    {
        let dummy = stage.dummy;
        view.change_monster_exactly("Fit a contact", move |monster| {
            monster.fit_contact(attack, socket, dummy)?;
            Ok(vec![Element::Attack(attack)])
        });
    }
}
