//! All that the window shows of a project, and the way of a command to the part that carries it out.

use ozforge_core::campaign::table::Subject;
use ozforge_core::ozls::DefType;
use ozforge_core::{Target, job, settings};

use crate::documents::Documents;
use crate::state::{Change, DocumentTab, PaintChange};
use crate::tabs::SidePanels;
use crate::{Command, View, fix_all, monster, naming, playtest, world};

/// It lasts as long as the project.
#[derive(Default)]
pub struct Panels {
    pub side: SidePanels,
    pub documents: Documents,
    tabless: Tabless,
}

/// The dialogs, and the commands that belong to no one tab.
#[derive(Default)]
struct Tabless {
    monster_commands: monster::Commands,
    new_monster: monster::NewMonster,
    import_form: monster::ImportForm,
    pawns: monster::Pawns,
    play_commands: playtest::Commands,
    naming: naming::Naming,
    group_dialog: world::GroupDialog,
    fix_all: fix_all::FixAll,
    replace_texture: crate::replace_texture::ReplaceTexture,
}

impl Panels {
    /// `view` is about the focused tab.
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        self.documents.run(ctx, command, view);
        self.tabless.run(ctx, command, view);

        match command {
            Command::Rename => self.side.rig.panel.begin_renaming(view),
            Command::Find if !matches!(view.tab, DocumentTab::Source(_)) => {
                self.side.source.panel.run(command);
            }
            Command::OpenSource => {
                if let Some(target) = view.inspected() {
                    view.change(Change::Focus(DocumentTab::Source(target.file)));
                }
            }
            Command::OpenTable => {
                let document = view.inspected().and_then(|it| view.files.get(it.file));
                let subject = document.and_then(|document| Subject::of(document));
                let subject = subject.unwrap_or(Subject::Def(DefType::Mission));
                view.change(Change::Focus(DocumentTab::Table(subject)));
            }
            Command::OpenBestiary => view.change(Change::Focus(DocumentTab::Bestiary)),
            Command::ProjectSettings => view.edit_and_open("Open the project settings", |edit| {
                let file = settings::change(edit, |_| {})?;
                edit.select([Target::file(file)]);
                Ok(())
            }),
            _ => {}
        }
    }

    /// Puts the clipboard's text into the focused tab.
    pub fn paste(&mut self, text: String, view: &mut View<'_>) {
        match view.tab {
            DocumentTab::World(_) => self.documents.paste_in_world(text, view),
            DocumentTab::Monster(_) | DocumentTab::Arena(_) => monster::paste(view, text),
            DocumentTab::Graph
            | DocumentTab::Source(_)
            | DocumentTab::Table(_)
            | DocumentTab::Bestiary
            | DocumentTab::Empty(_) => {}
        }
    }

    /// A panic in a dialog closes them all.
    pub fn show_dialogs(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Err(fault) = job::contain(|| self.tabless.show(ctx, view)) {
            self.tabless = Tabless::default();
            view.refuse(fault);
            view.change(Change::AskName(None));
            view.change(Change::EndImport);
            view.change(Change::Paints(PaintChange::OfferToReplace(None)));
            view.change(Change::OfferFixes(None));
        }
    }
}

impl Tabless {
    fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        self.monster_commands.run(ctx, command, view);
        self.new_monster.run(command, view);
        self.pawns.run(ctx, command, view);
        self.play_commands.run(ctx, command, view);
        self.naming.run(command, view);
    }

    fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        self.new_monster.show(ctx, view);
        self.import_form.show(ctx, view);
        self.pawns.show(ctx, view);
        self.play_commands.follow_proof(ctx, view);
        self.naming.show(ctx, view);
        self.group_dialog.show(ctx, view);
        self.fix_all.show(ctx, view);
        self.replace_texture.show(ctx, view);
    }
}
