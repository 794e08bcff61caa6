//! The tools that make and cut boxes. Each shows what it would do under the pointer, and stays in hand.

mod brush;
mod options;
mod planning;

use egui::{Align2, Key, Ui, vec2};
use ozforge_core::ozone::Kind;
use ozforge_core::ozone::building::{Plan, Site};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Refusal};

use super::stage::Stage;
use super::tools::Tools;
use super::{ghost, overlay};
use crate::theme::{hue, tokens};
use crate::{Action, View, widgets};
use brush::NewBrush;
pub(super) use options::BuildOptions;
use planning::{Planner, Proposal, Start};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A box, a cylinder or a pyramid.
    Brush(Kind),
    Room,
    Corridor,
    Opening,
    Stairs,
    Water,
    Ladder,
    Split,
}

impl Shape {
    fn hint(self) -> &'static str {
        match self {
            Self::Brush(_) => "Drag on a floor or a wall, then point at the height and click",
            Self::Room => "Drag out the floor. A room opens into the rooms that it touches",
            Self::Corridor => "Drag from one end to the other. It turns a corner if it must",
            Self::Opening => {
                "Click a wall for a doorway, with Shift a window · or drag any opening in a wall or a floor"
            }
            Self::Stairs => "Drag from one height to the other. Aim to the side for a turn",
            Self::Water => "Drag out the pool on a floor",
            Self::Ladder => "Click a wall",
            Self::Split => "Click a box where it is to be split, with Shift the other way",
        }
    }

    /// Completes "Undo".
    fn step_name(self) -> &'static str {
        match self {
            Self::Brush(_) => "Draw",
            Self::Room => "Add a room",
            Self::Corridor => "Add a corridor",
            Self::Opening => "Cut an opening",
            Self::Stairs => "Add stairs",
            Self::Water => "Add water",
            Self::Ladder => "Add a ladder",
            Self::Split => "Split",
        }
    }
}

/// The world in `file`, as builders see it.
pub(super) fn site_of(view: &View<'_>, file: FileId) -> Option<Site> {
    let document = view.files.get(file)?;
    let hidden = &view.tab_state().hidden;
    let is_locked = |id| hidden.locked.contains(&id) || hidden.items.contains(&id);
    Some(Site::of(view.files, document, document.world()?, is_locked))
}

#[derive(Default)]
pub(super) struct Builder {
    /// With the project's revision that it was read from.
    site: Option<(u64, Site)>,
    /// Where the drag began.
    start: Option<Start>,
    brush: Option<NewBrush>,
}

impl Builder {
    pub fn forget_site(&mut self) {
        self.site = None;
    }

    /// Drops what is half drawn. Returns whether there was any.
    pub fn cancel(&mut self, view: &mut View<'_>) -> bool {
        let had_start = self.start.take().is_some();
        let had_brush = self.brush.take().is_some();
        if had_brush {
            view.preview(None);
        }
        had_start || had_brush
    }

    pub fn handle(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        tools: &Tools,
        shape: Shape,
    ) {
        let is_other_brush = self
            .brush
            .as_ref()
            .is_some_and(|it| Shape::Brush(it.kind) != shape);
        if is_other_brush || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.cancel(view);
        }

        let revision = view.files.revision();
        let known = self.site.take().filter(|(built, _)| *built == revision);
        let Some(mut site) = known
            .map(|(_, site)| site)
            .or_else(|| site_of(view, stage.file))
        else {
            return;
        };
        tools.building.dress(&mut site, view, stage.file);

        let is_raising = self.brush.as_ref().is_some_and(NewBrush::is_raising);
        let hint = if is_raising {
            "Point at the height and click, or press Enter"
        } else if stage.is_flat() && matches!(shape, Shape::Brush(_)) {
            "Drag out its outline"
        } else {
            shape.hint()
        };
        stage.view3d.hint(ui, &format!("{hint} · Esc leaves"));

        if let Shape::Brush(kind) = shape {
            NewBrush::follow(&mut self.brush, ui, view, stage, &site, kind, tools);
        } else {
            let planner = Planner {
                stage,
                site: &site,
                options: &tools.building,
                grid: tools.snap(),
                is_shifted: ui.input(|input| input.modifiers.shift),
            };
            self.follow_plan(ui, view, &planner, shape);
        }
        self.site = Some((revision, site));
    }

    fn follow_plan(&mut self, ui: &Ui, view: &mut View<'_>, planner: &Planner<'_>, shape: Shape) {
        let stage = planner.stage;
        let response = &stage.view3d.response;
        if let Some(origin) = stage.view3d.drag_start() {
            self.start = planner.start(shape, origin);
        }

        let (proposal, is_decided) = match (&self.start, ui.pointer_latest_pos()) {
            (Some(start), Some(pointer)) => {
                (planner.dragged(shape, start, pointer), !response.dragged())
            }
            (None, Some(pointer)) if response.hovered() && !response.dragged() => (
                planner.pointed(shape, pointer),
                stage.view3d.click().is_some(),
            ),
            _ => (None, true),
        };
        if is_decided {
            self.start = None;
        }

        match proposal {
            Some(Proposal { plan, .. }) if is_decided => commit(view, stage.file, shape, plan),
            Some(Proposal {
                plan: Ok(plan),
                measure,
            }) => paint_plan(ui, stage, &plan, &measure),
            Some(Proposal {
                plan: Err(refusal), ..
            }) => paint_refusal(ui, stage, &refusal),
            None => {}
        }
    }
}

fn commit(view: &mut View<'_>, file: FileId, shape: Shape, plan: Result<Plan, Refusal>) {
    let is_over_budget = plan.as_ref().is_ok_and(|plan| plan.is_over_budget);
    view.edit(shape.step_name(), move |edit| plan?.commit(edit, file));
    if is_over_budget {
        let note = "The world has no per-face brushes to spare, so only each box's largest face has its texture in line";
        view.actions.push(Action::Say(note.to_owned()));
    }
}

fn paint_plan(ui: &Ui, stage: &Stage<'_>, plan: &Plan, measure: &str) {
    let accent = tokens(ui).accent;
    for piece in plan.pieces().filter_map(|item| item.bounds()) {
        ghost::outline(stage, piece, (1.0, accent));
    }

    let (zones, boxes): (Vec<_>, Vec<_>) = plan.added().iter().partition(|it| it.brush().is_none());
    let boxes: Vec<Bounds> = boxes.iter().filter_map(|item| item.bounds()).collect();
    ghost::boxes(stage, &boxes, accent);
    for zone in zones.iter().filter_map(|item| item.bounds()) {
        ghost::outline(stage, zone, (1.5, hue::SKY));
    }
    ghost::boxes(stage, &plan.openings, hue::SKY);

    if !measure.is_empty() {
        overlay::paint_measure(ui, stage.view3d, measure);
    }
}

fn paint_refusal(ui: &Ui, stage: &Stage<'_>, refusal: &Refusal) {
    if let Some(pointer) = ui.pointer_latest_pos() {
        let text = widgets::sentence(&refusal.0);
        let at = pointer + vec2(16.0, 16.0);
        stage
            .view3d
            .caption(ui, at, Align2::LEFT_TOP, &text, tokens(ui).error);
    }
}
