//! Lines from the selected causes to what they affect, and to the selection from what affects it.

use egui::{Align2, Shape, Ui};
use glam::Vec3;
use ozforge_core::ItemId;
use ozforge_core::ozone::Kind;
use ozforge_core::space::to_view;
use ozforge_core::story::logic::{End, LogicCache, Thread};

use super::stage::Stage;
use crate::View;
use crate::theme::hue;

/// More selected items than this get no lines; they would hide the level.
const MAX_SELECTED: usize = 32;
const LABEL_MARGIN: f32 = 70.0;
const HEAD_LENGTH: f32 = 11.0;
/// An arrowhead stops this far short, to stay clear of the icon that it points at.
const HEAD_GAP: f32 = 10.0;

#[derive(Default)]
pub(super) struct Threads {
    logic: LogicCache,
    /// The project's revision and the lines that `threads` is for.
    source: (u64, Vec<ItemId>),
    threads: Vec<Thread>,
}

impl Threads {
    pub fn paint(&mut self, ui: &Ui, view: &View<'_>, stage: &Stage<'_>) {
        if stage.selected.len() > MAX_SELECTED {
            return;
        }
        let takes_part = |id: &ItemId| {
            let kind = stage.world.entry(*id).and_then(|entry| entry.item.kind());
            matches!(
                kind,
                Some(Kind::Trigger | Kind::Zone | Kind::Pickup | Kind::Npc | Kind::Portal)
            )
        };
        let causes: Vec<ItemId> = stage.selected.iter().copied().filter(takes_part).collect();
        if causes.is_empty() {
            return;
        }

        let source = (view.files.revision(), causes);
        if self.source != source {
            let logic = self.logic.get(view.files, stage.file);
            self.threads = logic.map(|it| it.threads_of(&source.1)).unwrap_or_default();
            self.source = source;
        }
        for (index, thread) in self.threads.iter().enumerate() {
            // Lines that say the same and meet in one place need only one label.
            let mut earlier = self.threads[..index].iter();
            let is_repeat = earlier.any(|it| it.label == thread.label && it.to == thread.to);
            // A script's place has a marker, which says what happens there.
            let is_direct = matches!(thread.to, End::Point(_)) && !thread.label.contains('→');
            paint_thread(ui, stage, thread, !is_repeat && !is_direct);
        }
    }
}

/// A line that is being dragged is where the drag has it. `None` for one that is hidden.
fn place_of(stage: &Stage<'_>, end: End) -> Option<Vec3> {
    match end {
        End::Line(id) => stage.scene.item(id)?.location(),
        End::Point(point) => Some(point),
    }
}

fn paint_thread(ui: &Ui, stage: &Stage<'_>, thread: &Thread, is_labelled: bool) -> Option<()> {
    let color = hue::PURPLE;
    let from = to_view(place_of(stage, thread.from)?);
    let to = to_view(place_of(stage, thread.to)?);
    // The dark edge keeps it visible on a pale floor.
    stage
        .view3d
        .line(from, to, (4.0, egui::Color32::from_black_alpha(170)))?;
    let [start, end] = stage.view3d.line(from, to, (2.0, color))?;

    let direction = (end - start).normalized();
    if start.distance(end) > HEAD_GAP + HEAD_LENGTH {
        let tip = end - direction * HEAD_GAP;
        let base = tip - direction * HEAD_LENGTH;
        let side = direction.rot90() * HEAD_LENGTH / 2.0;
        let head = Shape::convex_polygon(
            vec![tip, base + side, base - side],
            color,
            egui::Stroke::NONE,
        );
        stage.view3d.painter.add(head);
    }

    if is_labelled {
        // The middle of a long line may be out of view, so the label goes where it is not.
        let room = stage.view3d.response.rect.shrink(LABEL_MARGIN);
        let shares = [0.5, 0.7, 0.3, 0.15, 0.85, 0.05, 0.95];
        let at = shares
            .map(|share| start.lerp(end, share))
            .into_iter()
            .find(|&it| room.contains(it))?;
        let anchor = (at, Align2::CENTER_BOTTOM);
        let plate = stage
            .view3d
            .spare_tag(ui, anchor, &thread.label, color, 2)?;
        stage
            .view3d
            .name(ui, plate, &format!("Link: {}", thread.label));
    }
    Some(())
}
