//! Opening, focusing and closing tabs, and the way back.

use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::index::Namespace;
use ozforge_core::{FileId, Files, Format, Target, unique};

use super::{DocumentTab, State, Workspace};

const MAX_STEPS_BACK: usize = 100;
const MAX_RECENT_FILES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Back,
    Forward,
}

#[derive(PartialEq)]
struct Location {
    tab: DocumentTab,
    selection: Vec<Target>,
}

/// Where the person has been. In both lists, the nearest location is last.
#[derive(Default)]
pub(super) struct Trail {
    back: Vec<Location>,
    forward: Vec<Location>,
}

impl Trail {
    fn leading(&mut self, way: Way) -> &mut Vec<Location> {
        match way {
            Way::Back => &mut self.back,
            Way::Forward => &mut self.forward,
        }
    }
}

impl State {
    /// Opens the tab if it is not open, and sends commands to it.
    pub fn focus(&mut self, files: &Files, tab: DocumentTab) {
        if tab != self.focused() {
            self.note_departure();
            self.bring_to_front(files, tab);
        }
    }

    /// Selects the target in the tab that shows it.
    pub fn open(&mut self, files: &Files, target: Target) {
        let tab = self.tab_for(files, target.file);
        if tab != self.focused() || self.selection() != [target] {
            self.note_departure();
        }
        self.bring_to_front(files, tab);
        self.note_recent(target.file);
        self.pause_play();
        self.preview = None;

        let document = self.document_mut(tab);
        document.selection = vec![target];
        document.opening = unique();
        document.caret = None;
    }

    /// Goes to a file. One that waits in another tab is found as it was left.
    pub fn visit(&mut self, files: &Files, file: FileId) {
        let tab = self.tab_for(files, file);
        if tab != self.focused() && tab.file() == Some(file) && self.tabs.contains(&tab) {
            self.focus(files, tab);
        } else {
            self.open(files, Target::file(file));
        }
    }

    /// Goes to where a step of the history was made, so that its change can be seen.
    pub fn show_selection(&mut self, files: &Files, selection: Vec<Target>) {
        let is_row = |target: &Target| {
            target.item.is_none()
                && files
                    .get(target.file)
                    .is_some_and(|it| it.monster().is_some())
        };
        if let Some(target) = selection.last()
            && !(self.focused() == DocumentTab::Bestiary && is_row(target))
        {
            self.focus(files, self.tab_for(files, target.file));
        }
        self.select(selection);
    }

    /// Where a file is shown when it is opened from the focused tab.
    fn tab_for(&self, files: &Files, file: FileId) -> DocumentTab {
        let here = self.focused();
        let Some(document) = files.get(file) else {
            return here;
        };
        if here.file() == Some(file) {
            return here;
        }

        match document.format() {
            Format::World => DocumentTab::World(file),
            Format::Monster => DocumentTab::Monster(file),
            Format::Asset | Format::Package => here,
            Format::Def | Format::Pawn | Format::Settings | Format::Material => match here {
                DocumentTab::World(_) | DocumentTab::Table(_) => here,
                DocumentTab::Monster(_) | DocumentTab::Arena(_) if document.def().is_none() => here,
                DocumentTab::Source(_) => DocumentTab::Source(file),
                _ => DocumentTab::Graph,
            },
        }
    }

    /// Goes to the workspace's latest tab. A mission brings its world along, and a def stays selected
    /// on its way to the graph.
    pub fn switch_to(&mut self, files: &Files, workspace: Workspace) {
        let tab = match workspace {
            Workspace::Campaign => Some(DocumentTab::Graph),
            Workspace::World => self.likely_world(files).map(DocumentTab::World),
            Workspace::Monster => self.likely_monster(files).map(DocumentTab::Monster),
        };
        let is_def = |target: &Target| files.get(target.file).is_some_and(|it| it.def().is_some());
        let def = self.selection().last().copied().filter(is_def);
        let was_in_graph = self.focused() == DocumentTab::Graph;

        self.focus(files, tab.unwrap_or(DocumentTab::Empty(workspace)));
        if let Some(def) = def
            && workspace == Workspace::Campaign
            && !was_in_graph
        {
            self.open(files, def);
        }
    }

    /// The world of the mission that is selected in the graph, else the latest world, else the game's first.
    pub fn likely_world(&self, files: &Files) -> Option<FileId> {
        if matches!(self.focused(), DocumentTab::Graph | DocumentTab::Table(_))
            && let Some(mission) = self.selection().last()
            && let Some(world) = structure::world_of(files, mission.file)
        {
            return Some(world);
        }

        let latest = self.subject_of(files, Workspace::World).file();
        latest
            .or_else(|| world_of_first_mission(files))
            .or_else(|| first_of(files, Namespace::World))
    }

    fn likely_monster(&self, files: &Files) -> Option<FileId> {
        let latest = self.subject_of(files, Workspace::Monster).file();
        latest.or_else(|| first_of(files, Namespace::Monster))
    }

    /// The tab that a workspace's own panels are about: the one of its kind that last had the focus.
    pub fn subject_of(&self, files: &Files, workspace: Workspace) -> DocumentTab {
        let mut tabs = self.tabs.iter().copied();
        tabs.rfind(|tab| tab.workspace(files) == Some(workspace))
            .unwrap_or(DocumentTab::Empty(workspace))
    }

    /// Closing loses no edit, since those are the project's.
    pub fn close(&mut self, files: &Files, tab: DocumentTab) {
        if tab == DocumentTab::Graph {
            return;
        }
        let was_focused = tab == self.focused();
        if was_focused {
            self.note_departure();
        }

        self.tabs.retain(|&other| other != tab);
        let file = tab.file();
        if self.tabs.iter().all(|other| other.file() != file) {
            self.documents.remove(&file);
        }
        self.playing
            .take_if(|playing| tab == DocumentTab::World(playing.play.visit.file));
        if was_focused {
            self.bring_to_front(files, self.focused());
        }
    }

    /// Closes the tabs of deleted files, and an empty one whose workspace has something to show now.
    pub(super) fn close_lost_tabs(&mut self, files: &Files) {
        for tab in self.tabs.clone() {
            if !can_show(files, tab) {
                self.close(files, tab);
            }
        }
    }

    pub fn can_go(&self, way: Way) -> bool {
        match way {
            Way::Back => !self.trail.back.is_empty(),
            Way::Forward => !self.trail.forward.is_empty(),
        }
    }

    /// Takes one step along the trail, reopening a tab that has been closed.
    pub fn go(&mut self, files: &Files, way: Way) {
        let here = self.location();
        while let Some(there) = self.trail.leading(way).pop() {
            if there == here || !can_show(files, there.tab) {
                continue;
            }
            match way {
                Way::Back => self.trail.forward.push(here),
                Way::Forward => self.trail.back.push(here),
            }
            self.bring_to_front(files, there.tab);
            self.select(there.selection);
            return;
        }
    }

    /// Like [`Self::focus`], but leaves no trail.
    pub fn reopen(&mut self, files: &Files, tab: DocumentTab) {
        self.bring_to_front(files, tab);
    }

    fn location(&self) -> Location {
        Location {
            tab: self.focused(),
            selection: self.selection().to_vec(),
        }
    }

    fn note_departure(&mut self) {
        let here = self.location();
        self.trail.forward.clear();
        if self.trail.back.len() == MAX_STEPS_BACK {
            self.trail.back.remove(0);
        }
        self.trail.back.push(here);
    }

    pub(super) fn bring_to_front(&mut self, files: &Files, tab: DocumentTab) {
        if tab != self.focused() {
            self.preview = None;
            self.pause_play();
        }
        self.tabs
            .retain(|&other| other != tab && !matches!(other, DocumentTab::Empty(_)));
        self.tabs.push(tab);

        self.workspace = tab.workspace(files).unwrap_or(self.workspace);
        let document = self.document_mut(tab);
        document.opened_span = None;
        document.opened_place = None;
        if let Some(file) = tab.file() {
            self.note_recent(file);
        }
    }

    fn note_recent(&mut self, file: FileId) {
        self.recent.retain(|&other| other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MAX_RECENT_FILES);
    }
}

fn can_show(files: &Files, tab: DocumentTab) -> bool {
    match tab {
        DocumentTab::Empty(Workspace::World) => first_of(files, Namespace::World).is_none(),
        DocumentTab::Empty(Workspace::Monster) => first_of(files, Namespace::Monster).is_none(),
        _ => tab.file().is_none_or(|file| files.get(file).is_some()),
    }
}

fn world_of_first_mission(files: &Files) -> Option<FileId> {
    let campaign = Campaign::of(files);
    structure::world_of(files, campaign.missions[campaign.first?].file?)
}

fn first_of(files: &Files, namespace: Namespace) -> Option<FileId> {
    let (_, definition) = files.index().all(namespace).next()?;
    Some(definition.file)
}
