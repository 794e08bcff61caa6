//! Starts the import of dropped files, and takes in what an import or export came to.

use std::path::Path;
use std::sync::Arc;

use ozforge_core::library::{self, Incoming, Shelf};
use ozforge_core::monster::borrow::Lender;
use ozforge_core::monster::{self, Element};
use ozforge_core::{Refusal, Target, folders};
use ozforge_panels::{Tab, Workspace, widgets};

use super::Editor;
use super::dialogs::{Dialog, Outcome, PathField, Transfer};

impl Editor {
    /// One glTF or FBX model goes on the selected socket, or else becomes a monster, except in a world.
    /// All else goes to the assets.
    pub(super) fn take_dropped_file(&mut self, ctx: &egui::Context) {
        let dropped: Vec<_> = ctx.input(|input| {
            let files = input.raw.dropped_files.iter();
            files.map(|file| file.path().to_owned()).collect()
        });
        if dropped.is_empty() || self.dialog.is_some() {
            return;
        }

        let may_be_rigged = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            ["glb", "gltf", "fbx"]
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it))
        };
        let is_in_world = self.session.state.workspace == Workspace::World;
        self.dialog = Some(Dialog::Transfer(match dropped.as_slice() {
            [only]
                if may_be_rigged(only)
                    && let Some(socket) = self.selected_socket() =>
            {
                Transfer::read_attachment(ctx, only.clone(), socket)
            }
            [only] if may_be_rigged(only) && !is_in_world => Transfer::read(ctx, only.clone()),
            _ => Transfer::read_assets(ctx, dropped),
        }));
    }

    fn selected_socket(&self) -> Option<Target> {
        let view = self.session.view();
        let target = view.inspected()?;
        matches!(view.stage()?.element(target)?, Element::Socket(_)).then_some(target)
    }

    pub(super) fn ask_what_to_attach(&mut self) {
        if let Some(onto) = self.session.view().inspected() {
            let transfer = Transfer::ChooseAttachment(PathField::default(), onto);
            self.dialog = Some(Dialog::Transfer(transfer));
        }
    }

    /// Copies the model in and attaches it, as one undo step.
    fn attach(&mut self, model: &Incoming, onto: Target) {
        let attached = self.session.edit("Attach a model".to_owned(), |edit| {
            let file = edit.require(onto.file)?.monster();
            let Some(element) = file.zip(onto.item).and_then(|(it, id)| it.element(id)) else {
                return Err(Refusal("the socket is no longer there".to_owned()));
            };
            let asset = library::import(edit, model, &Shelf::Usual)?;
            monster::attach(edit, onto.file, element, asset)
        });
        if let Err(refusal) = attached {
            self.refuse(&refusal);
        }
    }

    /// Into the folder that Assets shows, as one undo step.
    fn import_assets(&mut self, assets: &[Incoming]) {
        let shelf = self.session.state.paints.shelf.clone();
        let label = format!("Import {}", widgets::counted(assets.len(), "asset"));
        let mut paths = Vec::new();
        let imported = self.session.edit(label, |edit| {
            for asset in assets {
                let file = library::import(edit, asset, &shelf)?;
                paths.push(folders::shortened(edit.require(file)?.path().as_str()).to_owned());
            }
            Ok(())
        });
        match imported {
            Ok(()) => {
                self.docks.layouts.reveal(Workspace::World, Tab::Assets);
                self.say(format!("Imported {}", paths.join(", ")));
            }
            Err(refusal) => self.refuse(&refusal),
        }
    }

    fn list_clips_of(&mut self, lender: Lender) {
        let state = &mut self.session.state;
        let tab = state.subject_of(self.session.project.files(), Workspace::Monster);
        state.document_mut(tab).borrow_from(Some(Arc::new(lender)));
        self.docks.layouts.reveal(Workspace::Monster, Tab::Clips);
    }

    pub(super) fn finish_transfer(&mut self, result: Result<Outcome, Refusal>) {
        match result {
            Ok(Outcome::Read(source)) => self.session.state.importing = Some(Arc::new(source)),
            Ok(Outcome::Lender(lender)) => self.list_clips_of(lender),
            Ok(Outcome::Assets(assets)) => self.import_assets(&assets),
            Ok(Outcome::Attachment(model, onto)) => self.attach(&model, onto),
            Ok(Outcome::Written(message)) => self.say(message),
            Err(Refusal(cause)) => {
                self.dialog = Some(Dialog::Failure {
                    title: "That did not work",
                    cause,
                })
            }
        }
    }
}
