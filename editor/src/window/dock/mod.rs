//! The docked window: a workspace's panels around the document tabs, or one pane over them all.

mod documents;
mod layouts;
mod style;

use egui::{Id, Margin, Response, RichText, Ui, WidgetText};
use egui_dock::TabViewer;
use egui_phosphor::regular as icon;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Command, DocumentTab, Panels, Tab, View, Workspace, widgets};

pub use documents::DocumentDock;
pub use layouts::Layouts;

/// A panel that is dragged narrower than this is cropped, since its rows have no room left to give.
const MIN_PANEL_WIDTH: f32 = 160.0;

pub struct Docks {
    pub layouts: Layouts,
    /// The workspace on screen. It follows the focus once no button is down, so that nothing moves
    /// under a click.
    workspace: Workspace,
    /// [`Tab::Documents`] stands for the focused document.
    maximised: Option<Tab>,
    /// The pane that the pointer was last seen in.
    pointed: Option<Tab>,
    /// The panels have been asked for while the bestiary has the window. It needs their room, so
    /// they otherwise stand aside.
    keeps_panels: bool,
    is_bestiary_alone: bool,
}

/// What was done to a panel's tab.
enum Request {
    Maximise(Tab),
    Close(Tab),
}

impl Docks {
    pub fn new(layouts: Layouts) -> Self {
        Self {
            layouts,
            workspace: Workspace::default(),
            maximised: None,
            pointed: None,
            keeps_panels: false,
            is_bestiary_alone: false,
        }
    }

    pub fn reveal(&mut self, workspace: Workspace, tab: Tab) {
        self.maximised.take_if(|maximised| *maximised != tab);
        self.keeps_panels = true;
        self.layouts.reveal(workspace, tab);
    }

    fn are_panels_aside(&self) -> bool {
        self.is_bestiary_alone && !self.keeps_panels
    }

    pub fn restore_panes(&mut self) {
        self.keeps_panels = true;
        self.maximised = None;
    }

    /// Maximises the pane under the pointer, or else the focused document. Or restores the layout.
    pub fn toggle_maximised(&mut self) {
        if self.maximised.is_none() && self.are_panels_aside() {
            return self.restore_panes();
        }
        self.maximised = match self.maximised {
            Some(_) => None,
            None => self.pointed.or(Some(Tab::Documents)),
        };
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        documents: &mut DocumentDock,
        panels: &mut Panels,
        view: &mut View<'_>,
    ) {
        let is_clicking = ui.input(|it| it.pointer.any_down() || it.pointer.any_released());
        if !is_clicking && self.workspace != view.state.workspace {
            self.workspace = view.state.workspace;
            self.maximised.take_if(|tab| *tab != Tab::Documents);
        }
        if !is_clicking {
            self.is_bestiary_alone = documents.shown() == [DocumentTab::Bestiary];
            self.keeps_panels &= self.is_bestiary_alone;
        }
        documents.begin_frame(view.state);
        if let Some(tab) = self.maximised {
            return show_maximised(ui, tab, documents, panels, view);
        }

        if self.are_panels_aside() {
            if documents.show(ui, &mut panels.documents, view) {
                self.restore_panes();
            }
            return;
        }

        let dock = self.layouts.of(self.workspace);
        // The documents have a tab bar of their own.
        for (_, leaf) in dock.iter_leaves_mut() {
            leaf.tab_bar_hidden = leaf.tabs == [Tab::Documents];
        }
        let mut style = style::style(ui);
        style.dock_area_padding = Some(Margin::symmetric(3, 0));
        let mut viewer = Viewer {
            documents,
            panels,
            view,
            pointed: None,
            request: None,
        };
        style::bare_area(dock)
            .id(Id::new(self.workspace))
            .style(style)
            .hidable_tab_bars(true)
            .show_inside(ui, &mut viewer);

        self.pointed = viewer.pointed;
        match viewer.request {
            Some(Request::Maximise(tab)) => self.maximised = Some(tab),
            Some(Request::Close(tab)) => {
                if let Some(path) = dock.find_tab(&tab) {
                    dock.remove_tab(path);
                }
            }
            None => {}
        }
    }
}

fn show_maximised(
    ui: &mut Ui,
    tab: Tab,
    documents: &mut DocumentDock,
    panels: &mut Panels,
    view: &mut View<'_>,
) {
    ui.painter().rect_filled(ui.max_rect(), 0, tokens(ui).panel);
    let title = match tab {
        Tab::Documents => view.tab.title(view.files),
        _ => tab.title().to_owned(),
    };
    widgets::strip(ui, |ui| {
        ui.add_space(4.0);
        ui.label(RichText::new(title).font(theme::strong(13.0)));
        widgets::command_button(ui, view, Command::Maximise, "Restore the layout", false);
    });

    match tab {
        Tab::Documents => documents.show_alone(ui, &mut panels.documents, view),
        _ => panels.side.show(tab, ui, view),
    }
}

struct Viewer<'a, 'b> {
    documents: &'a mut DocumentDock,
    panels: &'a mut Panels,
    view: &'a mut View<'b>,
    pointed: Option<Tab>,
    request: Option<Request>,
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        tab.title().into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.pointed = Some(*tab);
        }
        if *tab != Tab::Documents {
            if ui.available_width() < MIN_PANEL_WIDTH {
                ui.set_width(MIN_PANEL_WIDTH);
            }
            return self.panels.side.show(*tab, ui, self.view);
        }

        let wants_maximising = self
            .documents
            .show(ui, &mut self.panels.documents, self.view);
        if wants_maximising {
            self.request = Some(Request::Maximise(Tab::Documents));
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &Response) {
        widgets::name(response, format!("{} tab", tab.title()));
        if response.double_clicked() {
            self.request = Some(Request::Maximise(*tab));
        }

        response.context_menu(|ui| {
            if widgets::text_button(ui, icon::ARROWS_OUT, "Maximise").clicked() {
                self.request = Some(Request::Maximise(*tab));
            }
            if *tab != Tab::Documents && widgets::text_button(ui, icon::X, "Close").clicked() {
                self.request = Some(Request::Close(*tab));
            }
        });
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        *tab != Tab::Documents
    }

    fn allowed_in_windows(&self, tab: &mut Tab) -> bool {
        *tab != Tab::Documents
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
