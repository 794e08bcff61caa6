//! What clicks and drags in the world viewport do, under each tool.

use std::collections::BTreeSet;

use egui::{CursorIcon, Key, Pos2, Rect, StrokeKind, Ui};
use ozforge_core::ozone::{Kind, ops, placing};
use ozforge_core::preview::Pending;
use ozforge_core::space::Bounds;
use ozforge_core::{ItemId, Target};
use ozforge_viewport::world::{DrawBox, Move, Resize, Turn};

use super::gestures::{Aim, Drag};
use super::stage::{Stage, snapped};
use super::tools::{Tool, Tools};
use super::{arrival, overlay};
use crate::View;
use crate::state::Change;
use crate::theme::tokens;

/// A click within this many points of the last one is on the same spot.
const SAME_SPOT_REACH: f32 = 3.0;
/// A drag that begins within this many points of the turn handle takes hold of it.
const TURN_HANDLE_REACH: f32 = 10.0;

#[derive(Default)]
pub(super) struct Pointer {
    drag: Option<Drag>,
    /// The corner that a selection box is being dragged from.
    marquee: Option<Pos2>,
    /// The path node that a link is being dragged from.
    linking: Option<ItemId>,
    last_click: Pos2,
    /// What the clicks on that spot have picked so far, nearest first.
    picked: Vec<ItemId>,
}

impl Pointer {
    pub fn hint(&self, stage: &Stage<'_>, tool: Tool) -> &'static str {
        match (&self.drag, tool) {
            (Some(Drag::Move(..)), _) => "Hold Shift to move up and down · Esc cancels",
            (Some(_), _) => "Esc cancels",
            (None, Tool::Link) => {
                "Drag from a path node to the next; again to unlink · Esc leaves the tool"
            }
            (None, Tool::Arrival { .. }) => "Click where the player arrives · Esc goes back",
            (None, Tool::Place(kind)) if placing::is_drawn(kind) => {
                "Drag on a floor or a wall to draw the box · Esc leaves the tool"
            }
            (None, Tool::Place(_)) => {
                "Click on a floor or a wall to place it · Esc leaves the tool"
            }
            (None, Tool::Select) => selection_hint(stage),
        }
    }

    pub fn handle(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        tools: &mut Tools,
        solids: &[Bounds],
    ) {
        let response = &stage.view3d.response;
        if tools.tool != Tool::Select && response.hovered() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        if let Tool::Arrival { portal, within } = tools.tool {
            if within == stage.file {
                arrival::pick(ui, view, stage, portal, tools, solids);
            } else {
                tools.choose(Tool::Select);
            }
            return;
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.marquee = None;
            self.linking = None;
            self.drag = None;
            view.preview(None);
        }

        if response.clicked()
            && let Some(at) = response.interact_pointer_pos()
        {
            match tools.tool {
                Tool::Place(kind) if !placing::is_drawn(kind) => {
                    if let Some(hit) = stage.surface(at) {
                        let point = snapped(hit, tools.snap());
                        tools.place(view, stage.file, kind, Bounds::between(point, point));
                    }
                }
                Tool::Select => self.click(ui, view, stage, at),
                _ => {}
            }
        }

        if tools.tool == Tool::Link {
            return self.follow_link(ui, view, stage);
        }
        if let Some(origin) = stage.view3d.drag_start() {
            self.drag = begin(view, stage, tools, origin);
            let selects_in_box = self.drag.is_none() && tools.tool == Tool::Select;
            self.marquee = selects_in_box.then_some(origin);
        }
        self.follow_marquee(ui, view, stage);
        self.follow_drag(ui, view, stage, tools);
    }

    /// Selects what is under the pointer; on the same spot again, what is behind that.
    fn click(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, at: Pos2) {
        let passed = &mut self.picked;
        let is_again = self.last_click.distance(at) < SAME_SPOT_REACH
            && passed.last().is_some_and(|last| stage.selected == [*last])
            && ui.input(|input| input.modifiers.is_none());
        self.last_click = at;

        if is_again
            && stage.view3d.response.double_clicked()
            && let Some(portal) = stage.selected_items().next()
            && let Some(world) = arrival::target_world(view, portal)
        {
            return view.change(Change::Visit(world));
        }

        if !is_again || stage.pick(at, passed).is_none() {
            passed.clear();
        }
        match stage.pick(at, passed) {
            Some((id, _)) => {
                passed.push(id);
                view.click_select(ui, Target::item(stage.file, id));
            }
            None => view.select([]),
        }
    }

    fn follow_link(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
        let node_at = |at| {
            overlay::icon_at(stage.icons, at)
                .map(|icon| icon.marker)
                .filter(|it| it.kind == Kind::PathNode)
        };
        if let Some(origin) = stage.view3d.drag_start() {
            self.linking = node_at(origin).map(|node| node.id);
        }
        let Some((from, pointer)) = self.linking.zip(ui.pointer_latest_pos()) else {
            return;
        };

        if let Some(node) = stage.scene.item(from)
            && let Some(start) = node.location().and_then(|it| stage.project(it))
        {
            let stroke = (2.0, tokens(ui).accent);
            stage.view3d.painter.line_segment([start, pointer], stroke);
        }

        if !stage.view3d.response.dragged() {
            self.linking = None;
            if let Some(to) = node_at(pointer)
                && to.id != from
            {
                let file = stage.file;
                view.edit("Link path nodes", move |edit| {
                    ops::toggle_link(edit, file, from, to.id)
                });
            }
        }
    }

    fn follow_marquee(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
        let Some((from, to)) = self.marquee.zip(ui.pointer_latest_pos()) else {
            return;
        };
        let area = Rect::from_two_pos(from, to);
        let accent = tokens(ui).accent;
        stage.view3d.painter.rect(
            area,
            0,
            accent.gamma_multiply(0.1),
            (1.0, accent),
            StrokeKind::Inside,
        );
        if !stage.view3d.response.dragged() {
            let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
            let mut ids: BTreeSet<ItemId> = stage.enclosed(area).collect();
            if adds {
                ids.extend(stage.selected);
            }
            view.select(ids.into_iter().map(|id| Target::item(stage.file, id)));
            self.marquee = None;
        }
    }

    fn follow_drag(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, tools: &mut Tools) {
        let Some(drag) = &self.drag else { return };
        let aim = ui.pointer_latest_pos().map(|pointer| Aim {
            ray: stage.ray(pointer),
            grid: tools.snap(),
            is_vertical: ui.input(|input| input.modifiers.shift),
        });
        let progress = aim.and_then(|aim| drag.progress(view.files, stage.file, stage.world, &aim));
        let latest = match progress {
            Some(Ok(progress)) => {
                overlay::paint_measure(ui, stage.view3d, &progress.measure);
                Some(progress.preview)
            }
            Some(Err(refusal)) => {
                view.refuse(refusal);
                None
            }
            None => view.state.preview.clone(),
        };
        if stage.view3d.response.dragged() {
            return view.preview(latest);
        }

        // The button has been let go.
        match (&latest, drag) {
            (Some(preview), &Drag::Draw(kind, _))
                if let Pending::NewItem(item) = &preview.change =>
            {
                if let Some(bounds) = item.bounds() {
                    tools.place(view, stage.file, kind, item.corners().unwrap_or(bounds));
                }
                view.preview(None);
            }
            (Some(preview), _) => view.commit(drag.label(), preview.clone()),
            (None, _) => view.preview(None),
        }
        self.drag = None;
    }
}

fn selection_hint(stage: &Stage<'_>) -> &'static str {
    let has_portal = stage
        .selected_items()
        .any(|item| item.kind() == Some(Kind::Portal));
    if has_portal {
        "A picks the arrival point · double-click goes through · drag a handle to resize"
    } else if stage.resizable().is_some() {
        "Drag a handle to resize · drag the box to move it, with Shift up and down"
    } else if !stage.selected.is_empty() {
        "Drag the selection to move it, with Shift up and down · F frames it"
    } else if stage.view3d.lens.camera.is_flat {
        "Click or drag to select · right-drag to pan · 1 goes back to perspective"
    } else {
        "Click or drag to select · right-drag and WASD to fly · Alt+drag to orbit"
    }
}

fn begin(view: &mut View<'_>, stage: &Stage<'_>, tools: &Tools, origin: Pos2) -> Option<Drag> {
    if let Tool::Place(kind) = tools.tool {
        if !placing::is_drawn(kind) {
            return None;
        }
        let (point, normal) = stage.surface(origin)?;
        return Some(Drag::Draw(kind, DrawBox::begin(point, normal)));
    }
    if let Some((id, bounds)) = stage.resizable()
        && let Some(face) = super::handles::handle_at(stage.view3d, bounds, origin)
    {
        let resize = Resize::begin(bounds, face, stage.ray(origin));
        return Some(Drag::Resize(id, resize));
    }
    if let Some((pivot, handle)) = stage.turning()
        && handle.distance(origin) < TURN_HANDLE_REACH
    {
        let turn = Turn::begin(pivot, stage.ray(origin))?;
        return Some(Drag::Turn(stage.selected.to_vec(), turn));
    }

    let (id, point) = stage.pick(origin, &[])?;
    if stage.selected.contains(&id) {
        return Some(Drag::Move(stage.selected.to_vec(), Move::begin(point)));
    }
    // A brush must be selected first, or every marquee would shift the floor.
    if stage.scene.item(id)?.brush().is_some() {
        return None;
    }
    view.select([Target::item(stage.file, id)]);
    Some(Drag::Move(vec![id], Move::begin(point)))
}
