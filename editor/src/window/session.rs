//! One open project, and everything that lasts as long as it does.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use ozforge_core::check::Finding;
use ozforge_core::disk::{self, DiskError};
use ozforge_core::job::Job;
use ozforge_core::merge::Side;
use ozforge_core::{Clash, Direction, Edit, FileId, Project, Refusal, Target};
use ozforge_panels::{Panels, State, View, Way, Workspace};

use super::background::{Checks, Decoding, Reloading};
use super::dock::DocumentDock;
use crate::game::Game;

pub struct Session {
    /// What opens this project again: its folder, or its one loose file.
    pub path: PathBuf,
    pub project: Project,
    pub checks: Checks,
    pub reloading: Reloading,
    pub decoding: Decoding,
    /// The real game, while it runs.
    pub game: Option<Game>,
    /// The sound that is playing. It ends with what to say of it, good or bad.
    pub sound: Option<Job<Result<String, String>>>,
    /// Quick fixes that were asked for while the checks were behind.
    pub waiting_fixes: VecDeque<Finding>,
    pub state: State,
    pub panels: Panels,
    pub dock: DocumentDock,
    /// The file that was asked for, until it has been opened.
    pub asked_file: Option<FileId>,
    /// The record of the open tabs, as it was last written.
    pub kept_tabs: String,
}

impl Session {
    pub fn open(path: &Path) -> Result<Self, DiskError> {
        let (project, file) = disk::open(path)?;
        Ok(Self::opened_at(path, project, file))
    }

    /// `project` and `file` are what the disk gave for `path`.
    pub fn opened_at(path: &Path, project: Project, file: Option<FileId>) -> Self {
        let is_loose = file
            .and_then(|file| project.files().get(file))
            .is_some_and(|it| !it.path().is_in_game());
        let path = if is_loose {
            project.root().join(path.file_name().unwrap_or_default())
        } else {
            project.root().to_owned()
        };
        Self::new(path, project, file)
    }

    pub fn new(path: PathBuf, project: Project, file: Option<FileId>) -> Self {
        Self {
            path,
            checks: Checks::default(),
            reloading: Reloading::default(),
            decoding: Decoding::default(),
            game: None,
            sound: None,
            waiting_fixes: VecDeque::new(),
            project,
            state: State::default(),
            panels: Panels::default(),
            dock: DocumentDock::default(),
            asked_file: file,
            kept_tabs: String::new(),
        }
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.project, &self.checks.report, &self.state)
    }

    pub fn open_target(&mut self, target: Target) {
        self.state.open(self.project.files(), target);
    }

    pub fn switch_to(&mut self, workspace: Workspace) {
        self.state.switch_to(self.project.files(), workspace);
    }

    pub fn go(&mut self, way: Way) {
        self.state.go(self.project.files(), way);
    }

    pub fn focus_neighbour(&mut self, steps: isize) {
        if let Some(tab) = self.dock.neighbour(&self.state, steps) {
            self.state.focus(self.project.files(), tab);
        }
    }

    pub fn close_focused_tab(&mut self) {
        self.state.close(self.project.files(), self.state.focused());
    }

    /// Brings the state, the dock and the views in line with the files and with each other.
    pub fn settle(&mut self) {
        self.dock.follow(&self.state);
        self.state.settle(self.project.files(), &self.dock.shown());
        self.panels.documents.keep_only(self.state.tabs());
    }

    /// Starts the checking and decoding that the files need, and takes in what has finished.
    pub fn follow_files(&mut self, ctx: &egui::Context) {
        let files = self.project.files();
        self.decoding
            .follow(ctx, files, self.state.awaited_models(files));
        self.checks.follow(ctx, files);
    }

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or(self.path.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// The paths of the files that differ from the disk's, or have typing that is not in them yet.
    pub fn unsaved_paths(&self) -> Vec<&str> {
        let files = self.project.files();
        let mut paths: Vec<&str> = files.unsaved().map(|(_, path)| path.as_str()).collect();
        // A picture that has been painted on is an old file and a new one at the same path.
        let mut seen = std::collections::HashSet::new();
        paths.retain(|&path| seen.insert(path));
        for file in self.files_with_only_drafts() {
            paths.push(
                files
                    .get(file)
                    .map_or("a deleted file", |document| document.path().as_str()),
            );
        }
        paths
    }

    pub fn unsaved_count(&self) -> usize {
        self.unsaved_paths().len()
    }

    fn files_with_only_drafts(&self) -> BTreeSet<FileId> {
        let drafted = self
            .state
            .drafts
            .all()
            .iter()
            .map(|draft| draft.target.file);
        drafted
            .filter(|&file| !self.project.files().is_unsaved(file))
            .collect()
    }

    /// Brings `path` along, after the project's root has moved from `old_root`.
    pub fn follow_root(&mut self, old_root: &Path) {
        let root = self.project.root();
        self.path = match self.path.file_name() {
            Some(loose_file) if self.path != old_root => root.join(loose_file),
            _ => root.to_owned(),
        };
    }

    pub fn edit(
        &mut self,
        label: String,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let selection = self.project.edit(label, self.state.selection(), build)?;
        self.state.select(selection);
        Ok(())
    }

    /// Undoes or redoes a step, and goes to where it was made so that the change can be seen.
    pub fn undo_or_redo(
        &mut self,
        direction: Direction,
        winner: Option<Side>,
    ) -> Result<(), Clash> {
        self.state.preview = None;
        let revisions = self.revisions_of_tabs();
        let Some(selection) = self.project.undo_or_redo(direction, winner)? else {
            return Ok(());
        };

        // A step that selects nothing is shown in the latest tab whose file it changed.
        let now = self.revisions_of_tabs();
        let changed = (0..now.len()).rfind(|&index| now[index] != revisions[index]);
        let files = self.project.files();
        if let Some(index) = changed
            && selection.is_empty()
        {
            self.state.focus(files, self.state.tabs()[index]);
        }
        self.state.show_selection(files, selection);
        Ok(())
    }

    fn revisions_of_tabs(&self) -> Vec<Option<u64>> {
        let files = self.project.files();
        let tabs = self.state.tabs().iter();
        tabs.map(|tab| Some(files.get(tab.file()?)?.revision()))
            .collect()
    }
}
