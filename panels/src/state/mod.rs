//! What the person is looking at and doing. Free of egui, and never part of a document.

use std::sync::Arc;

use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::index::{Namespace, Symbol};
use ozforge_core::preview::Preview;
use ozforge_core::text::Span;
use ozforge_core::{Document, FileId, Files, Format, ItemId, Target};
use serde::{Deserialize, Serialize};

use crate::stage::{Playhead, Stage};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Workspace {
    Monster,
    #[default]
    Campaign,
    World,
}

impl Workspace {
    pub const ALL: [Self; 3] = [Self::Monster, Self::Campaign, Self::World];
}

#[derive(Default)]
pub struct State {
    pub workspace: Workspace,
    /// The last one is what the inspector shows.
    pub selection: Vec<Target>,
    /// What the World workspace shows.
    pub world: Option<FileId>,
    /// What the world viewport leaves out.
    pub hidden: ozforge_viewport::world::Hidden,
    /// The picture or model that a click in the world applies.
    pub held_asset: Option<FileId>,
    /// What the Monster workspace shows.
    pub monster: Option<FileId>,
    /// A model that has been read, for the import dialog to take.
    pub importing: Option<Arc<ozforge_core::monster::import::Source>>,
    /// As the world viewport last saw it.
    pub encounter: crate::world::Encounter,
    pub playing: Option<crate::playtest::Playing>,
    /// Of the missions in play order, with the project's revision that they were made from.
    pub proofs: (u64, Arc<[ozforge_core::play::proof::Proof]>),
    /// How far the proof that is running has got.
    pub proving: Option<f32>,
    pub playhead: Playhead,
    /// That monster, posed. It is kept up to date while the Monster workspace shows.
    pub stage: Option<Stage>,
    /// A drag in progress. Views show it in place of what the files hold.
    pub preview: Option<Preview>,
    /// Counts up whenever a target is opened, so that a panel can bring the selection into view.
    pub openings: u64,
    /// The text that the latest opening pointed at, if it was more exact than its target.
    pub place: Option<Span>,
    /// The offset of the source's caret, from when it was put there until something else is selected.
    pub caret: Option<(Target, usize)>,
    /// What the Uses panel lists the references to.
    pub uses_of: Option<Target>,
    pub drafts: crate::drafts::Drafts,
    /// The rule whose fixes are being shown before they are all made.
    pub fixing: Option<&'static ozforge_core::Rule>,
}

impl State {
    pub fn new(files: &Files) -> Self {
        let campaign = Campaign::of(files);
        let world = campaign
            .first
            .and_then(|first| structure::world_of(files, campaign.missions[first].file?));
        let mut state = Self {
            world,
            ..Self::default()
        };
        state.settle(files);
        state
    }

    /// Switches to the workspace that shows `file`.
    pub fn show(&mut self, files: &Files, file: FileId) {
        match files.get(file).map(|document| document.format()) {
            Some(Format::World) => (self.workspace, self.world) = (Workspace::World, Some(file)),
            Some(Format::Monster) => {
                (self.workspace, self.monster) = (Workspace::Monster, Some(file))
            }
            Some(Format::Def | Format::Pawn | Format::Settings) => {
                self.workspace = Workspace::Campaign
            }
            _ => {}
        }
    }

    /// Selects the target and switches to its workspace.
    pub fn open(&mut self, files: &Files, target: Target) {
        self.show(files, target.file);
        self.selection = vec![target];
        if let Some(playing) = &mut self.playing {
            playing.is_paused = true;
        }
        self.preview = None;
        self.openings += 1;
        (self.place, self.caret) = (None, None);
    }

    /// Switches workspace, dropping a selection that the new one cannot show. A mission brings its world along.
    pub fn switch_to(&mut self, files: &Files, workspace: Workspace) {
        if std::mem::replace(&mut self.workspace, workspace) != workspace {
            self.world = self
                .selection
                .last()
                .and_then(|it| structure::world_of(files, it.file))
                .or(self.world);
            self.selection.clear();
            self.preview = None;
        }
    }

    /// Lets go of what no longer exists, and gives an empty workspace something to show.
    pub fn settle(&mut self, files: &Files) {
        self.selection.retain(|&target| files.holds(target));
        if let Some(playing) = &mut self.playing {
            playing.play.follow(files);
        }
        let first = |namespace| {
            files
                .index()
                .all(namespace)
                .next()
                .map(|(_, definition)| definition.file)
        };
        let exists = |file: &FileId| files.get(*file).is_some();
        self.world = self
            .world
            .filter(exists)
            .or_else(|| first(Namespace::World));
        self.monster = self
            .monster
            .filter(exists)
            .or_else(|| first(Namespace::Monster));
        if self.workspace == Workspace::Monster {
            let old = self.stage.take();
            let selected = self.selection.last().copied();
            self.stage = self.monster.and_then(|file| {
                Stage::settle(
                    old,
                    files,
                    file,
                    self.preview.as_ref(),
                    selected,
                    &mut self.playhead,
                )
            });
        }
    }

    /// The file that the current workspace is about.
    pub fn shown_file(&self) -> Option<FileId> {
        match self.workspace {
            Workspace::Monster => self.monster,
            Workspace::World => self.world,
            Workspace::Campaign => self.selection.last().map(|target| target.file),
        }
    }

    /// What the inspector shows: the latest selected target, else the workspace's file.
    pub fn inspected(&self) -> Option<Target> {
        self.selection
            .last()
            .copied()
            .or(self.shown_file().map(Target::file))
    }

    /// What a command on names is about: the reference under the source's caret, else what the
    /// selection defines, else the first thing that the selected line refers to.
    pub fn named(&self, files: &Files) -> Option<Symbol> {
        let target = self.inspected()?;
        let references = files.get(target.file)?.references();
        let offset = self
            .caret
            .filter(|&(at, _)| at == target)
            .map(|(_, offset)| offset);
        let under_caret = references.iter().find(|reference| {
            offset
                .is_some_and(|offset| (reference.span.start..=reference.span.end).contains(&offset))
        });
        let named_by = |reference| Symbol::named_by(files, target.file, reference);
        let on_line = || {
            references
                .iter()
                .filter(|reference| reference.item.is_some() && reference.item == target.item)
                .find_map(named_by)
        };
        under_caret.map_or_else(
            || Symbol::defined_at(files, target).or_else(on_line),
            named_by,
        )
    }

    /// Whether the file differs from the disk's, or has typing that is not in it yet.
    pub fn is_unsaved(&self, files: &Files, file: FileId) -> bool {
        files.is_unsaved(file)
            || self
                .drafts
                .all()
                .iter()
                .any(|draft| draft.target.file == file)
    }

    pub fn selected_items(&self, file: FileId) -> impl Iterator<Item = ItemId> + '_ {
        self.selection
            .iter()
            .filter(move |target| target.file == file)
            .filter_map(|target| target.item)
    }

    pub fn world_document<'a>(&self, files: &'a Files) -> Option<(FileId, &'a Arc<Document>)> {
        Some((self.world?, files.get(self.world?)?))
    }

    pub fn monster_document<'a>(&self, files: &'a Files) -> Option<(FileId, &'a Arc<Document>)> {
        Some((self.monster?, files.get(self.monster?)?))
    }
}
