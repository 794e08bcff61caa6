//! What the person is looking at and doing. Free of egui, and never part of a document.

mod building;
mod change;
mod document;
mod drafts;
mod game;
mod name_request;
mod navigation;
mod paints;
mod places;
mod playhead;
mod playing;
mod proofs;
mod stage;

use std::collections::BTreeMap;
use std::sync::Arc;

use ozforge_core::index::Symbol;
use ozforge_core::monster::import::Source;
use ozforge_core::preview::Preview;
use ozforge_core::{FileId, Files, Rule, Target};

pub use building::Building;
pub use change::{Change, Click};
pub(crate) use document::undecoded_model;
pub use document::{DocumentState, DocumentTab, Encounter, Workspace};
pub use game::{GameCamera, GameRun, GameShot};
pub use name_request::NameRequest;
pub use navigation::Way;
pub use paints::{PaintChange, Role};
pub use places::{PlacesChange, Placing};
pub use playhead::{Playhead, Showing};
pub use playing::{Driver, Playing, Steering};
pub use proofs::{Proofs, Proved};
pub use stage::Stage;

/// What the arenas and the bestiary share.
#[derive(Default)]
pub struct Sparring {
    pub weapon: Option<FileId>,
    /// A monster and the seed of one of its bouts, for its arena to take.
    pub replay: Option<(FileId, u64)>,
}

pub struct State {
    /// Which panels stand around the documents. It follows the focused one.
    pub workspace: Workspace,
    /// The open tabs, in the order that they last had the focus. It is never empty.
    tabs: Vec<DocumentTab>,
    /// Tabs of one file share its state. The tabs without a file have the key `None`.
    documents: BTreeMap<Option<FileId>, DocumentState>,
    /// What a tab that is not open has selected: nothing.
    closed: DocumentState,
    trail: navigation::Trail,
    /// The files that have been opened, latest first.
    pub recent: Vec<FileId>,
    /// The picture, material or model that a click in a world applies.
    pub held_asset: Option<FileId>,
    pub paints: paints::Paints,
    /// The sound that is being heard.
    pub sounding: Option<FileId>,
    /// A model that has been read, for the import dialog to take.
    pub importing: Option<Arc<Source>>,
    pub playing: Option<Playing>,
    pub sparring: Sparring,
    pub game: GameRun,
    pub proofs: Proofs,
    /// How far the proof that is running has got.
    pub proving: Option<f32>,
    /// A drag in progress. Views show it in place of what the files hold.
    pub preview: Option<Preview>,
    /// What the Uses panel lists the references to.
    pub uses_of: Option<Symbol>,
    /// For the dialog that renames to take.
    pub rename_request: Option<Symbol>,
    pub places: places::Places,
    /// For the dialog of groups and prefabs to take.
    pub group_request: Option<crate::world::GroupRequest>,
    /// For the dialog of names to take.
    pub name_request: Option<NameRequest>,
    pub drafts: drafts::Drafts,
    /// The rule whose fixes are being shown before they are all made.
    pub fixing: Option<&'static Rule>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            workspace: Workspace::Campaign,
            tabs: vec![DocumentTab::Graph],
            documents: BTreeMap::new(),
            closed: DocumentState::default(),
            trail: navigation::Trail::default(),
            recent: Vec::new(),
            held_asset: None,
            paints: paints::Paints::default(),
            sounding: None,
            importing: None,
            playing: None,
            sparring: Sparring::default(),
            game: GameRun::default(),
            proofs: Proofs::default(),
            proving: None,
            preview: None,
            uses_of: None,
            rename_request: None,
            places: places::Places::default(),
            group_request: None,
            name_request: None,
            drafts: drafts::Drafts::default(),
            fixing: None,
        }
    }
}

impl State {
    /// The open tabs. The focused one is last.
    pub fn tabs(&self) -> &[DocumentTab] {
        &self.tabs
    }

    /// The tab that commands go to.
    pub fn focused(&self) -> DocumentTab {
        self.tabs.last().copied().unwrap_or(DocumentTab::Graph)
    }

    pub fn document(&self, tab: DocumentTab) -> &DocumentState {
        self.documents.get(&tab.file()).unwrap_or(&self.closed)
    }

    pub fn document_mut(&mut self, tab: DocumentTab) -> &mut DocumentState {
        self.documents.entry(tab.file()).or_default()
    }

    /// What is selected in the focused tab.
    pub fn selection(&self) -> &[Target] {
        &self.document(self.focused()).selection
    }

    pub fn select(&mut self, selection: Vec<Target>) {
        self.document_mut(self.focused()).selection = selection;
    }

    /// Lets go of what no longer exists, and poses the monsters of the `shown` tabs.
    pub fn settle(&mut self, files: &Files, shown: &[DocumentTab]) {
        self.close_lost_tabs(files);
        self.proofs.follow(files);
        if let Some(playing) = &mut self.playing {
            playing.play.follow(files);
        }

        for tab in self.in_view(files, shown) {
            let document = self.documents.entry(tab.file()).or_default();
            document.settle(files, tab.file(), self.preview.as_ref());
        }
    }

    /// Moves the playheads of the monsters in view. Returns whether any is playing.
    pub fn advance_playheads(&mut self, files: &Files, shown: &[DocumentTab], secs: f32) -> bool {
        let mut is_playing = false;
        for tab in self.in_view(files, shown) {
            let document = self.document_mut(tab);
            let reel = document.stage.as_ref().and_then(Stage::reel);
            if let Some(reel) = reel
                && document.playhead.is_playing
            {
                document.playhead.advance(reel, secs);
                is_playing = true;
            }
        }
        is_playing
    }

    /// The models that monsters in view are waiting for.
    pub fn awaited_models(&self, files: &Files) -> Vec<FileId> {
        let documents = self.documents.values();
        let models = documents.filter_map(|document| document.awaited_model);
        let is_undecoded =
            |&model: &FileId| files.get(model).is_some() && files.loaded(model).is_none();
        models.filter(is_undecoded).collect()
    }

    /// One open tab for each file that a pane or a panel shows.
    fn in_view(&self, files: &Files, shown: &[DocumentTab]) -> Vec<DocumentTab> {
        let mut tabs = shown.to_vec();
        tabs.push(self.focused());
        tabs.push(self.subject_of(files, self.workspace));
        tabs.retain(|tab| self.tabs.contains(tab));
        tabs.sort_by_key(|tab| tab.file());
        tabs.dedup_by_key(|tab| tab.file());
        tabs
    }

    /// Whether the file differs from the disk's, or has typing that is not in it yet.
    pub fn is_unsaved(&self, files: &Files, file: FileId) -> bool {
        let drafts = self.drafts.all();
        files.is_unsaved(file) || drafts.iter().any(|draft| draft.target.file == file)
    }
}
