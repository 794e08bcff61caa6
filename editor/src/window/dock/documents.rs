//! The document tabs in the middle of the window, and how they are split side by side.
//!
//! The state says which tabs are open and which has the focus. This only places them.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Align2, Id, LayerId, Rect, Response, Ui, UiBuilder, WidgetText};
use egui_dock::tab_viewer::OnCloseResponse;
use egui_dock::{DockState, Node, NodePath, Split, TabViewer};
use egui_phosphor::regular as icon;
use ozforge_panels::theme::{self, Tokens, tokens};
use ozforge_panels::{Change, Command, DocumentTab, Documents, State, View, widgets};

use super::style;

const LIST_BUTTON_WIDTH: f32 = 25.0;

pub struct DocumentDock {
    pub tree: DockState<DocumentTab>,
    /// The tab that had the focus in the last frame. A new tab opens beside it.
    focused: DocumentTab,
    /// Where the tabs in view were drawn in the last frame.
    panes: Vec<Pane>,
}

struct Pane {
    tab: DocumentTab,
    rect: Rect,
    layer: LayerId,
}

impl Default for DocumentDock {
    fn default() -> Self {
        Self {
            tree: DockState::new(vec![DocumentTab::Graph]),
            focused: DocumentTab::Graph,
            panes: Vec::new(),
        }
    }
}

impl DocumentDock {
    /// The tabs that are in view.
    pub fn shown(&self) -> Vec<DocumentTab> {
        let leaves = self.tree.iter_leaves();
        leaves
            .filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0).copied())
            .collect()
    }

    /// The tab whose pane is being pressed in, or has something dragged over it.
    pub fn pressed(&self, ctx: &egui::Context) -> Option<DocumentTab> {
        let is_carrying = egui::DragAndDrop::has_payload_of_type::<ozforge_core::FileId>(ctx);
        if !is_carrying && !ctx.input(|input| input.pointer.any_pressed()) {
            return None;
        }
        let pointer = ctx.pointer_interact_pos()?;
        let layer = ctx.layer_id_at(pointer)?;
        let mut panes = self.panes.iter();
        let pane = panes.find(|pane| pane.layer == layer && pane.rect.contains(pointer))?;
        Some(pane.tab)
    }

    /// The tab that is `steps` to the right of the focused one, going round.
    pub fn neighbour(&mut self, state: &State, steps: isize) -> Option<DocumentTab> {
        self.follow(state);
        let tabs: Vec<_> = self.tree.iter_all_tabs().map(|(_, &tab)| tab).collect();
        let index = tabs.iter().position(|&tab| tab == self.focused)?;
        Some(tabs[(index as isize + steps).rem_euclid(tabs.len() as isize) as usize])
    }

    /// Moves the focused tab to the next pane. If there is none, it splits its own.
    pub fn move_aside(&mut self, state: &State) {
        self.follow(state);
        let tab = self.focused;
        let Some(path) = self.tree.find_tab(&tab) else {
            return;
        };
        let is_elsewhere = |other: &NodePath| *other != path.node_path();
        let other_pane = self
            .tree
            .iter_leaves()
            .map(|(pane, _)| pane)
            .find(is_elsewhere);

        match other_pane {
            Some(pane) => self.tree[pane].append_tab(tab),
            None => {
                _ = self
                    .tree
                    .split(path.node_path(), Split::Right, 0.5, Node::leaf(tab))
            }
        }
        // A split moves the old pane, which stays the first to have the tab.
        let old_path = if other_pane.is_some() {
            Some(path)
        } else {
            self.tree.find_tab(&tab)
        };
        if let Some(old_path) = old_path {
            self.tree.remove_tab(old_path);
        }

        // Each pane shows the tab that was last looked at in it.
        for tab in state.tabs() {
            self.bring_to_front(*tab);
        }
    }

    pub(super) fn begin_frame(&mut self, state: &State) {
        self.follow(state);
        self.panes.clear();
    }

    /// Makes the tree hold the state's tabs, with the focused one in front.
    pub fn follow(&mut self, state: &State) {
        for &tab in state.tabs() {
            if self.tree.find_tab(&tab).is_some() {
                continue;
            }
            match self.tree.find_tab(&self.focused) {
                Some(neighbour) => self.tree[neighbour.node_path()].append_tab(tab),
                None => self.tree.push_to_first_leaf(tab),
            }
        }
        while let Some(closed) = self.tree.find_tab_from(|tab| !state.tabs().contains(tab)) {
            self.tree.remove_tab(closed);
        }

        self.focused = state.focused();
        self.bring_to_front(self.focused);
    }

    fn bring_to_front(&mut self, tab: DocumentTab) {
        if let Some(path) = self.tree.find_tab(&tab) {
            // The path was found a moment ago, so it is valid.
            _ = self.tree.set_active_tab(path);
        }
    }

    /// Returns whether a tab was asked to fill the window.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        documents: &mut Documents,
        view: &mut View<'_>,
    ) -> bool {
        let mut viewer = Viewer {
            documents,
            view,
            tokens: tokens(ui),
            panes: &mut self.panes,
            focused_title: None,
            wants_maximising: false,
        };
        ui.painter()
            .rect_filled(ui.max_rect(), 0, tokens(ui).chrome);
        style::bare_area(&mut self.tree)
            .id(Id::new("documents"))
            .style(style::style(ui))
            .show_close_buttons(true)
            // This only keeps room at the end of each bar, for the button that lists the tabs.
            .show_add_buttons(true)
            .show_inside(ui, &mut viewer);

        let wants_maximising = viewer.wants_maximising;
        if let Some(title) = viewer.focused_title {
            self.scroll_into_view(ui, title);
        }
        for (path, leaf) in self.tree.iter_leaves() {
            let size = egui::vec2(LIST_BUTTON_WIDTH, style::TAB_BAR_HEIGHT);
            let corner = Align2::RIGHT_TOP.anchor_size(leaf.rect.right_top(), size);
            let builder = UiBuilder::new().id_salt(path.node).max_rect(corner);
            tab_list(&mut ui.new_child(builder), view, &leaf.tabs);
        }
        wants_maximising
    }

    /// Scrolls a crowded tab bar so that the focused tab shows, unless the pointer is at work in it.
    fn scroll_into_view(&mut self, ui: &Ui, title: Rect) {
        let Some(path) = self.tree.find_tab(&self.focused) else {
            return;
        };
        let Ok(leaf) = self.tree.leaf_mut(path.node_path()) else {
            return;
        };
        let bar = leaf
            .rect
            .with_max_y(title.bottom())
            .with_max_x(leaf.rect.right() - LIST_BUTTON_WIDTH);
        if ui.rect_contains_pointer(bar) || title.width() > bar.width() {
            return;
        }

        let shift = (bar.left() - title.left()).max(0.0) + (bar.right() - title.right()).min(0.0);
        if shift.abs() > 2.0 {
            leaf.scroll += shift;
            ui.request_repaint();
        }
    }

    /// Shows only the focused document.
    pub(super) fn show_alone(
        &mut self,
        ui: &mut Ui,
        documents: &mut Documents,
        view: &mut View<'_>,
    ) {
        show_pane(ui, self.focused, &mut self.panes, documents, view);
    }
}

/// A button that lists a pane's tabs, some of which may be scrolled out of view.
fn tab_list(ui: &mut Ui, view: &mut View<'_>, tabs: &[DocumentTab]) {
    ui.painter()
        .rect_filled(ui.max_rect(), 0, tokens(ui).chrome);
    ui.add_space(2.0);
    let button = widgets::icon_button(ui, icon::CARET_DOWN, "List the tabs", false);

    egui::Popup::menu(&button).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for &tab in tabs {
            let (glyph, _) = tab.icon(view.files);
            if widgets::text_button(ui, glyph, &tab.title(view.files)).clicked() {
                view.change(Change::Focus(tab));
            }
        }
    });
}

fn show_pane(
    ui: &mut Ui,
    tab: DocumentTab,
    panes: &mut Vec<Pane>,
    documents: &mut Documents,
    view: &mut View<'_>,
) {
    let rect = ui.available_rect_before_wrap();
    panes.push(Pane {
        tab,
        rect,
        layer: ui.layer_id(),
    });

    // With an id of its own, a document keeps its focus and its scrolling wherever it is docked.
    let mut ui = ui.new_child(
        UiBuilder::new()
            .id(Id::new(("document", tab)))
            .max_rect(rect),
    );
    view.about(tab, |view| documents.show(&mut ui, view));
}

struct Viewer<'a, 'b> {
    documents: &'a mut Documents,
    view: &'a mut View<'b>,
    tokens: &'static Tokens,
    panes: &'a mut Vec<Pane>,
    /// Where the focused tab's title was drawn.
    focused_title: Option<Rect>,
    wants_maximising: bool,
}

impl Viewer<'_, '_> {
    fn menu(&mut self, ui: &mut Ui, tab: DocumentTab) {
        let commands = [
            Command::MoveTabAside,
            Command::OpenSource,
            Command::Maximise,
            Command::CloseTab,
        ];
        self.view
            .about(tab, |view| widgets::command_items(ui, view, &commands));

        if widgets::text_button(ui, icon::X_SQUARE, "Close other tabs").clicked() {
            for &other in self.view.state.tabs() {
                if other != tab {
                    self.view.change(Change::Close(other));
                }
            }
        }
    }
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = DocumentTab;

    fn id(&mut self, tab: &mut DocumentTab) -> Id {
        Id::new(*tab)
    }

    fn title(&mut self, tab: &mut DocumentTab) -> WidgetText {
        let files = self.view.files;
        let format = |font_id, color| TextFormat {
            valign: Align::Center,
            ..TextFormat::simple(font_id, color)
        };
        let (glyph, color) = tab.icon(files);
        let mut title = LayoutJob::default();
        title.append(glyph, 0.0, format(theme::icon_font(14.0), color));
        title.append(
            &tab.title(files),
            5.0,
            format(theme::body(), egui::Color32::PLACEHOLDER),
        );
        if tab
            .file()
            .is_some_and(|file| self.view.state.is_unsaved(files, file))
        {
            title.append("•", 4.0, format(theme::body(), self.tokens.accent));
        }
        title.into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut DocumentTab) {
        show_pane(ui, *tab, self.panes, self.documents, self.view);
    }

    fn on_tab_button(&mut self, tab: &mut DocumentTab, response: &Response) {
        widgets::name(response, format!("{} tab", tab.title(self.view.files)));
        if response.clicked() || response.drag_started() {
            self.view.change(Change::Focus(*tab));
        }
        self.wants_maximising |= response.double_clicked();
        response.context_menu(|ui| self.menu(ui, *tab));

        if *tab == self.view.state.focused() {
            self.focused_title = Some(response.rect);
            let painter = response.ctx.layer_painter(response.layer_id);
            let top = response.rect.shrink2(egui::vec2(4.0, 0.0));
            painter.with_clip_rect(response.interact_rect).hline(
                top.x_range(),
                top.top() + 1.0,
                (2.0, self.tokens.accent),
            );
        }
    }

    fn on_close(&mut self, tab: &mut DocumentTab) -> OnCloseResponse {
        self.view.change(Change::Close(*tab));
        OnCloseResponse::Ignore
    }

    fn is_closeable(&self, tab: &DocumentTab) -> bool {
        *tab != DocumentTab::Graph
    }

    fn allowed_in_windows(&self, _: &mut DocumentTab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &DocumentTab) -> [bool; 2] {
        [false; 2]
    }
}
