//! What clicks and drags in the world viewport do, under each tool.

use std::collections::BTreeSet;

use egui::{Key, Pos2, Rect, StrokeKind, Ui};
use ozforge_core::ozone::{Kind, ops, placing};
use ozforge_core::preview::Pending;
use ozforge_core::space::Bounds;
use ozforge_core::{ItemId, Target};

use super::arranging::Habits;
use super::arrays::ArrayDrag;
use super::gestures::{Aim, Drag, Progress};
use super::handles::Gizmo;
use super::stage::{Stage, snapped};
use super::tools::{Tool, Tools};
use super::typed::TypedValue;
use super::{arrival, context_menu, ghost, organising, overlay};
use crate::View;
use crate::state::Change;
use crate::theme::{hue, tokens};

/// A click within this many points of the last one is on the same spot.
const SAME_SPOT_REACH: f32 = 3.0;

#[derive(Default)]
pub(super) struct Pointer {
    pub array: ArrayDrag,
    drag: Option<Drag>,
    /// Where the drag has got to.
    progress: Option<Progress>,
    typed: Option<TypedValue>,
    /// The corner that a selection box is being dragged from.
    marquee: Option<Pos2>,
    /// The path node that a link is being dragged from.
    linking: Option<ItemId>,
    last_click: Pos2,
    /// What the clicks on that spot have picked so far, nearest first.
    picked: Vec<ItemId>,
}

impl Pointer {
    fn hint(&self, stage: &Stage<'_>, tool: Tool) -> &'static str {
        match (&self.drag, tool) {
            (Some(Drag::Move(..)), _) => "Hold Shift to move up and down · Esc cancels",
            (Some(_), _) => "Esc cancels",
            (None, Tool::Link) => {
                "Drag from a path node to the next; again to unlink · Esc leaves the tool"
            }
            (None, Tool::Place(kind)) if placing::is_drawn(kind) => {
                "Drag on a floor to draw the box · Esc leaves the tool"
            }
            (None, Tool::Place(_)) => {
                "Click on a floor or a wall to place it · Esc leaves the tool"
            }
            (None, Tool::Push) => "Drag any face of a box in or out · Esc leaves the tool",
            (None, Tool::Array) => "Click what is to be repeated · Esc leaves the tool",
            (
                None,
                Tool::Select
                | Tool::Build(_)
                | Tool::Terrain
                | Tool::Scatter
                | Tool::Recipe(_)
                | Tool::Arrival { .. },
            ) => selection_hint(stage),
        }
    }

    pub fn handle(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        tools: &mut Tools,
        habits: &mut Habits,
    ) {
        let mut gizmo = None;
        if tools.tool == Tool::Select {
            gizmo = Gizmo::of(stage).filter(|_| !stage.has_locked_selection());
            if let Some(gizmo) = &gizmo {
                gizmo.paint(ui, stage);
            }
            context_menu::show(view, stage, tools);
        } else if tools.tool == Tool::Push && self.drag.is_none() {
            paint_pointed_face(ui, stage);
        }
        stage.view3d.hint(ui, self.hint(stage, tools.tool));

        if let Some(typed) = self.typed.take() {
            self.typed = typed.show(ui, view, stage, gizmo.as_ref(), tools.snap(), habits);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.marquee = None;
            self.linking = None;
            self.drag = None;
            self.progress = None;
            view.preview(None);
        }

        if let Some(at) = stage.view3d.click() {
            let handle = gizmo.as_ref().and_then(|gizmo| gizmo.handle_at(at));
            match (tools.tool, handle) {
                (Tool::Place(kind), _) if !placing::is_drawn(kind) => {
                    if let Some(hit) = stage.surface(at) {
                        let point = snapped(hit, tools.snap());
                        tools.place(view, stage.file, kind, Bounds::between(point, point));
                    }
                }
                (_, Some(handle)) => {
                    self.typed = gizmo.as_ref().map(|it| TypedValue::new(it, handle, at))
                }
                (Tool::Select | Tool::Array, None) => self.click(ui, view, stage, at),
                _ => {}
            }
        }

        if tools.tool == Tool::Link {
            return self.follow_link(ui, view, stage);
        }
        if let Some(origin) = stage.view3d.drag_start() {
            self.drag = Drag::begin(view, stage, tools.tool, gizmo.as_ref(), habits, origin);
            let selects_in_box =
                self.drag.is_none() && matches!(tools.tool, Tool::Select | Tool::Array);
            self.marquee = selects_in_box.then_some(origin);
        }
        self.follow_marquee(ui, view, stage);
        self.follow_drag(ui, view, stage, tools, habits);
    }

    /// Selects what is under the pointer; on the same spot again, what is inside that group, and then what is behind.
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
                let goes_inside = ui.input(|input| input.modifiers.is_none());
                let members =
                    organising::reached_by_click(stage.world, id, stage.selected, goes_inside);
                let ids = members.iter().map(|entry| entry.id);
                let unlocked = ids.filter(|&id| !stage.scene.is_locked(id));
                organising::click_all(ui, view, stage.file, unlocked);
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
            let mut ids: BTreeSet<ItemId> =
                organising::with_groups(stage.world, stage.enclosed(area), stage.selected);
            ids.retain(|&id| !stage.scene.is_locked(id));
            if adds {
                ids.extend(stage.selected);
            }
            view.select(ids.into_iter().map(|id| Target::item(stage.file, id)));
            self.marquee = None;
        }
    }

    fn follow_drag(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        tools: &mut Tools,
        habits: &mut Habits,
    ) {
        let Some(drag) = &self.drag else { return };
        let aim = ui.pointer_latest_pos().map(|pointer| Aim {
            ray: stage.ray(pointer),
            grid: tools.snap(),
            is_vertical: ui.input(|input| input.modifiers.shift),
        });
        match aim.and_then(|aim| drag.progress(view.files, stage, &aim)) {
            Some(Ok(progress)) => self.progress = Some(progress),
            Some(Err(refusal)) => {
                view.refuse(refusal);
                self.progress = None;
            }
            None => {}
        }

        if stage.view3d.response.dragged() {
            if let Some(progress) = &self.progress {
                overlay::paint_measure(ui, stage.view3d, &progress.measure);
                for &neighbour in &progress.snapped_to {
                    ghost::outline(stage, neighbour, (1.5, hue::SKY));
                }
            }
            return view.preview(self.progress.as_ref().map(|it| it.preview.clone()));
        }

        // The button has been let go.
        view.preview(None);
        if let Some(progress) = self.progress.take() {
            if let (Drag::Draw(kind, _), Pending::NewItem(item)) = (drag, &progress.preview.change)
            {
                if let Some(bounds) = item.corners() {
                    tools.place(view, stage.file, *kind, bounds);
                }
            } else {
                view.commit(drag.label(), progress.preview);
            }
            if let Some(turn) = progress.turn {
                habits.keep(turn);
            }
        }
        self.drag = None;
    }
}

fn paint_pointed_face(ui: &Ui, stage: &Stage<'_>) {
    let pointer = stage.view3d.response.hover_pos();
    if let Some((spot, bounds, face)) = pointer.and_then(|at| stage.face_under(at))
        && !stage.scene.is_locked(spot.brush)
    {
        ghost::fill(stage, face.flattened(bounds), tokens(ui).accent);
    }
}

fn selection_hint(stage: &Stage<'_>) -> &'static str {
    let has_portal = stage
        .selected_items()
        .any(|item| item.kind() == Some(Kind::Portal));
    if stage.has_locked_selection() {
        "Something that is selected is locked · unlock it in the outliner"
    } else if has_portal {
        "A picks the arrival point · double-click goes through · drag a handle to resize"
    } else if !stage.selected.is_empty() {
        "Drag an arrow to move, a dot to resize · click either to type a distance · F frames"
    } else if stage.view3d.lens.camera.is_flat {
        "Click or drag to select · right-drag to pan · 1 goes back to perspective"
    } else {
        "Click or drag to select · right-drag and WASD to fly · Alt+drag to orbit"
    }
}
