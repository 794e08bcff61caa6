//! The tabs in the middle of the window, and what each remembers.

use std::sync::Arc;

use ozforge_core::budget::Meter;
use ozforge_core::campaign::table::Subject;
use ozforge_core::monster::borrow::{Lender, Loan};
use ozforge_core::preview::Preview;
use ozforge_core::space::Bounds;
use ozforge_core::text::Span;
use ozforge_core::{FileId, Files, Format, ItemId, Target};
use ozforge_viewport::world::Hidden;
use serde::{Deserialize, Serialize};

use super::{Building, Playhead, Showing, Stage};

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

/// A tab in the middle of the window. It is stored with a path as its `File`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DocumentTab<File = FileId> {
    /// The campaign. It is always open.
    Graph,
    World(File),
    Monster(File),
    /// A monster's fight with the player.
    Arena(File),
    /// Any text file, as text.
    Source(File),
    /// All defs of one type. It shares the graph's selection.
    Table(Subject),
    /// All monsters, against the bot. It shares the graph's selection too.
    Bestiary,
    /// Stands in a workspace while the project has nothing for it.
    Empty(Workspace),
}

impl<File> DocumentTab<File> {
    pub fn file(self) -> Option<File> {
        match self {
            Self::World(file) | Self::Monster(file) | Self::Arena(file) | Self::Source(file) => {
                Some(file)
            }
            Self::Graph | Self::Table(_) | Self::Bestiary | Self::Empty(_) => None,
        }
    }

    /// The same tab, with its file named in another way.
    pub fn convert<Other>(
        self,
        rename: impl FnOnce(File) -> Option<Other>,
    ) -> Option<DocumentTab<Other>> {
        Some(match self {
            Self::Graph => DocumentTab::Graph,
            Self::World(file) => DocumentTab::World(rename(file)?),
            Self::Monster(file) => DocumentTab::Monster(rename(file)?),
            Self::Arena(file) => DocumentTab::Arena(rename(file)?),
            Self::Source(file) => DocumentTab::Source(rename(file)?),
            Self::Table(subject) => DocumentTab::Table(subject),
            Self::Bestiary => DocumentTab::Bestiary,
            Self::Empty(workspace) => DocumentTab::Empty(workspace),
        })
    }
}

impl DocumentTab {
    /// The tab that shows this file in 3D, if it is a world or a monster.
    pub fn viewport_of(files: &Files, file: FileId) -> Option<Self> {
        match files.get(file)?.format() {
            Format::World => Some(Self::World(file)),
            Format::Monster => Some(Self::Monster(file)),
            Format::Def
            | Format::Pawn
            | Format::Settings
            | Format::Material
            | Format::Package
            | Format::Asset => None,
        }
    }

    /// `None` if it is at home in any workspace.
    pub fn workspace(self, files: &Files) -> Option<Workspace> {
        match self {
            Self::Graph | Self::Table(_) | Self::Bestiary => Some(Workspace::Campaign),
            Self::World(_) => Some(Workspace::World),
            Self::Monster(_) | Self::Arena(_) => Some(Workspace::Monster),
            Self::Source(file) => Self::viewport_of(files, file)?.workspace(files),
            Self::Empty(workspace) => Some(workspace),
        }
    }
}

/// The NPCs in view, and their meters.
#[derive(Clone, Default, PartialEq)]
pub struct Encounter {
    pub npcs: Vec<ItemId>,
    pub meters: Vec<Meter>,
}

#[derive(Default)]
pub struct DocumentState {
    /// The last one is what the inspector shows. A def that was opened from a world is among the world's.
    pub selection: Vec<Target>,
    /// Changes whenever a target is opened, so that a panel can bring the selection into view.
    pub opening: u64,
    /// The text that the latest opening pointed at, if it was more exact than its target.
    pub opened_span: Option<Span>,
    /// The part of a world that it pointed at.
    pub opened_place: Option<Bounds>,
    /// The offset of the source's caret, from when it was put there until something else is selected.
    pub caret: Option<(Target, usize)>,
    /// What a world's viewport leaves out.
    pub hidden: Hidden,
    /// As a world's viewport last saw it.
    pub encounter: Encounter,
    pub playhead: Playhead,
    pub building: Building,
    /// A monster, posed. It is kept up to date while it is in view.
    pub stage: Option<Stage>,
    /// The monster's model, while it is being decoded. There is no stage until then.
    pub awaited_model: Option<FileId>,
    /// The file whose clips are listed in place of the monster's own.
    pub lender: Option<Arc<Lender>>,
    /// The one of them that is tried on the monster.
    pub loan: Option<Loan>,
}

impl DocumentState {
    pub(super) fn settle(
        &mut self,
        files: &Files,
        file: Option<FileId>,
        preview: Option<&Preview>,
    ) {
        self.selection.retain(|&target| files.holds(target));

        let Some(file) = file else { return };
        let old = self.stage.take();
        self.awaited_model = undecoded_model(files, file);
        if self.awaited_model.is_none() {
            let selected = self.selection.last().copied();
            let loan = self.loan.as_ref();
            let playhead = &mut self.playhead;
            self.stage = Stage::settle(old, files, file, preview, loan, selected, playhead);
        }
        if let Some(stage) = &mut self.stage {
            stage.is_symmetric = self.building.is_symmetric;
        }
    }

    /// Lists another file's clips, or the monster's own for `None`.
    pub fn borrow_from(&mut self, lender: Option<Arc<Lender>>) {
        self.lender = lender;
        self.loan = None;
        if matches!(self.playhead.showing, Showing::OfModel(_)) {
            self.playhead.showing = Showing::Default;
            self.playhead.is_playing = false;
        }
    }
}

/// A model of the monster in `file`, if using it would mean reading the disk.
pub(crate) fn undecoded_model(files: &Files, file: FileId) -> Option<FileId> {
    let document = files.get(file)?;
    let models = document.monster()?.monster()?.model_files(files, document);
    models.into_iter().find(|&it| files.loaded(it).is_none())
}
