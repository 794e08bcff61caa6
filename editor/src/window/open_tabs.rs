//! Keeps a project's open tabs between runs, with their cameras, selections and playheads.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui_dock::DockState;
use ozforge_core::{Document, FileId, Files, ItemId, Target, disk};
use ozforge_panels::{DocumentTab, Showing, Viewpoint};
use serde::{Deserialize, Serialize};

use super::Editor;
use super::session::Session;

/// The open tabs are written down once the person has done nothing for this long.
const KEEP_TABS_AFTER_SECS: f64 = 1.0;
const VERSION: u32 = 1;
/// A larger selection is quicker to make again than to keep.
const MAX_KEPT_TARGETS: usize = 500;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    project: PathBuf,
    layout: DockState<DocumentTab<String>>,
    /// In the order that they last had the focus.
    tabs: Vec<KeptTab>,
    /// Latest first.
    recent: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct KeptTab {
    tab: DocumentTab<String>,
    viewpoint: Option<Viewpoint>,
    selection: Vec<KeptTarget>,
    showing: Showing<KeptTarget>,
    playhead_micros: u64,
    /// A world's items, each as its [`fingerprint`].
    #[serde(default)]
    hidden: Vec<(usize, u32)>,
    #[serde(default)]
    locked: Vec<(usize, u32)>,
}

/// Ids last for one run only, so an item is kept as where it starts and a checksum of its text.
#[derive(Serialize, Deserialize)]
struct KeptTarget {
    path: String,
    item: Option<(usize, u32)>,
}

fn fingerprint(document: &Document, item: ItemId) -> Option<(usize, u32)> {
    let span = document.span_of(item)?;
    Some((span.start, crc32fast::hash(document.bytes().get(span)?)))
}

/// The item that has this fingerprint, unless it has changed since.
fn item_with(document: &Document, kept: (usize, u32)) -> Option<ItemId> {
    let item = document.item_at(kept.0.min(document.bytes().len()))?;
    (fingerprint(document, item) == Some(kept)).then_some(item)
}

impl KeptTarget {
    fn of(files: &Files, target: Target) -> Option<Self> {
        let document = files.get(target.file)?;
        let item = match target.item {
            Some(item) => Some(fingerprint(document, item)?),
            None => None,
        };
        Some(Self {
            path: document.path().to_string(),
            item,
        })
    }

    /// `None` if the item has changed since.
    fn find(&self, files: &Files) -> Option<Target> {
        let file = files.find(&self.path)?;
        let Some(kept) = self.item else {
            return Some(Target::file(file));
        };
        Some(Target::item(file, item_with(files.get(file)?, kept)?))
    }
}

fn path_of(files: &Files, file: FileId) -> Option<String> {
    Some(files.get(file)?.path().to_string())
}

/// Each project has a file of its own, so that two editors do not overwrite each other's.
fn file_for(config_folder: &Path, project: &Path) -> PathBuf {
    let checksum = crc32fast::hash(project.as_os_str().as_encoded_bytes());
    config_folder
        .join("tabs")
        .join(format!("{checksum:08x}.ron"))
}

impl Editor {
    pub(super) fn open_first_tabs(&mut self) {
        if self.remembers_tabs {
            self.session.reopen_tabs(&self.settings.folders.config);
        }
        if let Some(file) = self.session.asked_file.take() {
            self.session.open_target(Target::file(file));
        }
        self.session.settle();
    }

    pub(super) fn keep_tabs(&mut self) {
        let has_project = self.safekeeping.is_some();
        if self.remembers_tabs
            && has_project
            && let Err(error) = self.session.keep_tabs(&self.settings.folders.config)
        {
            self.complain(format!("The open tabs will not be remembered: {error}"));
        }
    }

    pub(super) fn keep_tabs_when_idle(&mut self, ctx: &egui::Context) {
        let now = ctx.input(|input| input.time);
        if ctx.input(|input| !input.raw.events.is_empty() || input.pointer.any_down()) {
            self.keep_tabs_at = Some(now + KEEP_TABS_AFTER_SECS);
        }
        match self.keep_tabs_at {
            Some(due) if now < due => ctx.request_repaint_after_secs((due - now) as f32),
            Some(_) => {
                self.keep_tabs_at = None;
                self.keep_tabs();
            }
            None => {}
        }
    }
}

impl Session {
    /// Writes the record, if it differs from the one that was written last.
    fn keep_tabs(&mut self, config_folder: &Path) -> anyhow::Result<()> {
        self.dock.follow(&self.state);
        let files = self.project.files();
        let tabs = self.state.tabs().iter();
        let recent = self.state.recent.iter();
        let record = Record {
            version: VERSION,
            project: self.path.clone(),
            layout: self
                .dock
                .tree
                .filter_map_tabs(|tab| tab.convert(|file| path_of(files, file))),
            tabs: tabs.filter_map(|&tab| self.kept_tab(tab)).collect(),
            recent: recent.filter_map(|&file| path_of(files, file)).collect(),
        };

        let text = ron::to_string(&record)?;
        if text != self.kept_tabs {
            disk::write(&file_for(config_folder, &self.path), text.as_bytes())?;
            self.kept_tabs = text;
        }
        Ok(())
    }

    fn kept_tab(&self, tab: DocumentTab) -> Option<KeptTab> {
        let files = self.project.files();
        let document = self.state.document(tab);
        let mut selection = &document.selection[..];
        if selection.len() > MAX_KEPT_TARGETS {
            selection = &[];
        }
        let kept_item = |item| KeptTarget::of(files, Target::item(tab.file()?, item));
        let fingerprints = |items: &HashSet<ItemId>| {
            let kept = |&item| fingerprint(files.get(tab.file()?)?, item);
            let mut all: Vec<_> = items.iter().filter_map(kept).collect();
            all.sort_unstable();
            all
        };

        Some(KeptTab {
            hidden: fingerprints(&document.hidden.items),
            locked: fingerprints(&document.hidden.locked),
            tab: tab.convert(|file| path_of(files, file))?,
            viewpoint: self.panels.documents.viewpoint(tab),
            selection: selection
                .iter()
                .filter_map(|&it| KeptTarget::of(files, it))
                .collect(),
            showing: document.playhead.showing.convert(kept_item),
            playhead_micros: document.playhead.micros,
        })
    }

    /// Opens what was open when the project was left. A record that cannot be read costs only that.
    fn reopen_tabs(&mut self, config_folder: &Path) {
        let Ok(text) = std::fs::read_to_string(file_for(config_folder, &self.path)) else {
            return;
        };
        let Ok(record) = ron::from_str::<Record>(&text) else {
            return;
        };
        if record.version != VERSION || record.project != self.path {
            return;
        }

        let files = self.project.files();
        let find = |path: String| files.find(&path);
        let layout = record
            .layout
            .filter_map_tabs(|tab| tab.clone().convert(find));
        if layout.find_tab(&DocumentTab::Graph).is_some() {
            self.dock.tree = layout;
        }

        for kept in record.tabs {
            let Some(tab) = kept.tab.convert(find) else {
                continue;
            };
            self.state.reopen(files, tab);
            if let Some(viewpoint) = kept.viewpoint {
                self.panels.documents.restore(tab, viewpoint);
            }

            let document = self.state.document_mut(tab);
            document.selection = kept
                .selection
                .iter()
                .filter_map(|it| it.find(files))
                .collect();
            document.playhead.showing = kept.showing.convert(|item| item.find(files)?.item);
            document.playhead.micros = kept.playhead_micros;

            let found = |&kept| item_with(files.get(tab.file()?)?, kept);
            document.hidden.items = Arc::new(kept.hidden.iter().filter_map(found).collect());
            document.hidden.locked = Arc::new(kept.locked.iter().filter_map(found).collect());
        }
        self.state.recent = record.recent.into_iter().filter_map(find).collect();
    }
}
