//! Between monsters and the game's NPC types, in both directions.

use egui::{Id, Modal};
use ozforge_core::campaign::{name_pattern, structure};
use ozforge_core::index::{NameKind, Namespace, unused_name};
use ozforge_core::monster::{self, export, import};
use ozforge_core::{Edit, FileId, Files, Refusal, changes};

use crate::rehearsal::{Outcome, Rehearsal};
use crate::{Command, View, widgets};

#[derive(Default)]
pub struct Pawns {
    /// What an export to the game would do, while its dialog is open.
    export: Option<Rehearsal>,
    /// The name of the NPC type that it would make, if the monster has none yet.
    new_name: Option<String>,
}

impl Pawns {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        if command == Command::MonsterFromPawn
            && let Some(pawn) = view.inspected()
        {
            make_monster(view, pawn.file);
        }
        if command == Command::ExportToGame
            && let Some(monster) = view.tab.file()
        {
            self.new_name = proposed_name(view.files, monster);
            self.export = Some(rehearse_export(ctx, view, monster, self.new_name.clone()));
        }
    }

    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(export) = &mut self.export else {
            return;
        };
        let modal = Modal::new(Id::new("export to the game"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(widgets::preview_width(ui));
                ui.heading("Export to the game");
                if let Some(name) = &mut self.new_name
                    && widgets::labelled_text(ui, "New NPC type", name, true).changed()
                    && let Some(monster) = view.tab.file()
                {
                    *export = rehearse_export(ctx, view, monster, Some(name.clone()));
                }
                export.show(ui, "The game's files are up to date.");
                let scale = view.files.settings().units_per_metre;
                ui.weak(format!("Its numbers are in world units, {scale} to a metre. The files are written when you save."));
                widgets::list_losses(ui, export.notes());
                widgets::dialog_buttons(ui, &["Export", "Cancel"], export.may_be_confirmed())
            });
        if modal.inner == Some(0) {
            export.confirm();
        }

        let is_done = export.commit_when_ready(view);
        if is_done || modal.inner == Some(1) || modal.should_close() {
            self.export = None;
        }
    }
}

fn make_monster(view: &mut View<'_>, pawn: FileId) {
    view.edit_and_open("Make a monster", move |edit| {
        let name = edit.require(pawn)?.title().to_lowercase();
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let id = unused_name(&name, "-", |id| {
            !edit.index().definitions(Namespace::Monster, id).is_empty()
        });
        import::from_pawn(edit, pawn, &id).map(drop)
    });
}

/// `None` if the monster has an NPC type, or says which to make.
fn proposed_name(files: &Files, file: FileId) -> Option<String> {
    let monster = files.get(file)?.monster()?.monster()?;
    if monster.rig.npc.is_some() || export::pawn_of(files, monster).is_some() {
        return None;
    }
    // A world may be waiting for an NPC type of the monster's own name.
    let own = monster.npc_name();
    if files.index().mentioning(&own).any(|other| other != file) {
        return Some(own);
    }
    Some(name_pattern::propose_near(files, NameKind::Npc, &own, None))
}

/// Makes the NPC type, and ties the monster to it if their names do not.
fn create_npc(edit: &mut Edit<'_>, file: FileId, name: &str) -> Result<(), Refusal> {
    let pawn = structure::create_npc(edit, name)?;
    let monster = edit.require(file)?.monster().and_then(|it| it.monster());
    let found = monster.and_then(|monster| export::pawn_of(edit, monster));
    if found.is_some_and(|(_, found)| found == pawn) {
        return Ok(());
    }
    monster::change(edit, file, |monster| {
        monster.rig.npc = Some(name.to_owned());
        Ok(None)
    })
}

fn rehearse_export(
    ctx: &egui::Context,
    view: &View<'_>,
    monster: FileId,
    new_name: Option<String>,
) -> Rehearsal {
    Rehearsal::start(ctx, view, move |snapshot, _| {
        let mut losses = Vec::new();
        let edit = snapshot.prepare("Export to the game", |edit| {
            if let Some(name) = &new_name {
                edit.keeping_selection(|edit| create_npc(edit, monster, name))?;
            }
            losses = export::to_engine(edit, monster)?;
            Ok(())
        })?;

        // A model that is made anew shows once, and not also as the deletion of the old one.
        let mut changes = changes::between(&snapshot.files, edit.files());
        changes.retain(|change| change.new_path.is_some());
        Ok(Outcome::showing(changes, edit, losses))
    })
}
