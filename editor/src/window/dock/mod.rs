//! Each workspace's docked layout.

use std::collections::BTreeMap;

use egui::{CornerRadius, Id, Margin, Stroke, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use ozforge_panels::theme::tokens;
use ozforge_panels::{Panels, Tab, View, Workspace, widgets};

pub struct Docks(BTreeMap<Workspace, DockState<Tab>>);

fn fresh(workspace: Workspace) -> DockState<Tab> {
    let layout = workspace.layout();
    let mut dock = DockState::new(layout.centre.to_vec());
    let tree = dock.main_surface_mut();
    let [rest, right] = tree.split_right(NodeIndex::root(), 0.765, layout.right[0].to_vec());
    // Groups side by side need the width under the left panels too.
    let is_wide = layout.bottom.len() > 1;
    let split_bottom = |tree: &mut egui_dock::Tree<Tab>, above| {
        let [top, bottom] =
            tree.split_below(above, 1.0 - layout.bottom_share, layout.bottom[0].to_vec());
        layout.bottom[1..].iter().fold(bottom, |before, group| {
            tree.split_right(before, 0.55, group.to_vec())[1]
        });
        top
    };
    let top = if is_wide {
        split_bottom(tree, rest)
    } else {
        rest
    };
    let [centre, left] = tree.split_left(top, 0.215, layout.left[0].to_vec());
    if !is_wide {
        split_bottom(tree, centre);
    }
    for (side, groups, share) in [(left, layout.left, 0.3), (right, layout.right, 0.76)] {
        groups[1..].iter().fold(side, |above, group| {
            tree.split_below(above, share, group.to_vec())[1]
        });
    }
    dock
}

impl Docks {
    pub fn restore(stored: &BTreeMap<Workspace, String>) -> Self {
        let read = |workspace| {
            stored
                .get(&workspace)
                .and_then(|text| ron::from_str(text).ok())
        };
        Self(
            Workspace::ALL
                .into_iter()
                .filter_map(|workspace| Some((workspace, read(workspace)?)))
                .collect(),
        )
    }

    pub fn stored(&self) -> BTreeMap<Workspace, String> {
        self.0
            .iter()
            .filter_map(|(&workspace, dock)| Some((workspace, ron::to_string(dock).ok()?)))
            .collect()
    }

    pub fn reset(&mut self, workspace: Workspace) {
        self.0.remove(&workspace);
    }

    fn of(&mut self, workspace: Workspace) -> &mut DockState<Tab> {
        self.0.entry(workspace).or_insert_with(|| fresh(workspace))
    }

    /// Brings a tab to the front. One that was closed comes back beside its usual neighbours.
    pub fn reveal(&mut self, workspace: Workspace, tab: Tab) {
        let dock = self.of(workspace);
        if let Some(path) = dock.find_tab(&tab) {
            // The path was found a moment ago, so it is valid.
            let _ = dock.set_active_tab(path);
            return;
        }
        let layout = workspace.layout();
        let side = [layout.left, layout.right, layout.bottom]
            .into_iter()
            .map(<[_]>::concat)
            .find(|side| side.contains(&tab));
        if let Some(neighbour) = side
            .into_iter()
            .flatten()
            .find_map(|other| dock.find_tab(&other))
        {
            dock.set_focused_node_and_surface(neighbour.node_path());
        }
        dock.push_to_focused_leaf(tab);
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Panels, view: &mut View<'_>) {
        let workspace = view.state.workspace;
        DockArea::new(self.of(workspace))
            .id(Id::new(workspace))
            .style(style(ui))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Viewer { panels, view });
    }
}

struct Viewer<'a, 'b> {
    panels: &'a mut Panels,
    view: &'a mut View<'b>,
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
        self.panels.show(*tab, ui, self.view);
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        widgets::name(response, format!("{} tab", tab.title()));
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        self.view.state.workspace.layout().centre.first() != Some(tab)
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}

fn style(ui: &Ui) -> egui_dock::Style {
    let tokens = tokens(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.dock_area_padding = Some(Margin::symmetric(3, 0));
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 3.0;
    style.separator.extra = 60.0;
    style.separator.color_idle = tokens.chrome;
    (style.separator.color_hovered, style.separator.color_dragged) = (tokens.faint, tokens.accent);
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.3);
    style.tab_bar.height = 26.0;
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color) = (tokens.chrome, tokens.panel);
    let tab = &mut style.tab;
    tab.minimum_width = Some(72.0);
    (
        tab.tab_body.inner_margin,
        tab.tab_body.stroke,
        tab.tab_body.bg_fill,
    ) = (Margin::ZERO, Stroke::NONE, tokens.panel);
    for (look, fill, text) in [
        (&mut tab.active, tokens.panel, tokens.text),
        (&mut tab.focused, tokens.panel, tokens.text),
        (&mut tab.active_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.focused_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.hovered, tokens.panel, tokens.text),
        (&mut tab.inactive, tokens.chrome, tokens.faint),
        (
            &mut tab.inactive_with_kb_focus,
            tokens.chrome,
            tokens.accent,
        ),
    ] {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius {
            nw: 5,
            ne: 5,
            sw: 0,
            se: 0,
        };
    }
    style
}
