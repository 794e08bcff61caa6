//! Lays out the timeline's lanes, and holds the blocks and drags that they share.

use egui::{Align2, Color32, Painter, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use ozforge_core::monster::{Attack, Monster, Phase, Reel};

use super::scale::Scale;
use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, widgets};

/// Each lane's name, and its share of the height.
const LANES: [(&str, f32); 8] = [
    ("", 1.2),
    ("Steps", 1.4),
    ("Phases", 1.4),
    ("Active", 1.1),
    ("Interruptible", 0.9),
    ("Facing lock", 0.9),
    ("Cooldown", 0.9),
    ("Keys", 1.3),
];
const MAX_HEIGHT_OF_A_SHARE: f32 = 24.0;
/// A block that is no wider has no text.
const MIN_WIDTH_FOR_TEXT: f32 = 26.0;

/// Where each lane is, from its top to its bottom.
pub(super) struct Layout {
    pub ruler: Rangef,
    pub steps: Rangef,
    pub phases: Rangef,
    pub active: Rangef,
    pub interruptible: Rangef,
    pub facing: Rangef,
    pub cooldown: Rangef,
    pub keys: Rangef,
}

pub(super) struct Lanes<'a> {
    pub ui: &'a Ui,
    pub stage: &'a Stage,
    pub reel: &'a Reel,
    pub scale: Scale,
    /// The track and the lanes' names beside it.
    pub whole: Rect,
    pub is_cancelled: bool,
}

impl Lanes<'_> {
    pub fn show(&self, view: &mut View<'_>) {
        let layout = self.lay_out();
        self.scale.ruler(self.ui, layout.ruler);
        self.steps(view, layout.steps);

        let phases = self.reel.phases().iter().enumerate();
        let shown: Vec<_> = phases
            .filter(|(_, phase)| self.is_in_view(self.span_of(phase)))
            .collect();
        for &(index, phase) in &shown {
            self.phase(view, index, phase, &layout);
            self.flags(phase, &layout);
            self.keys(view, index, phase, layout.keys);
        }
        // Last, so that an edge wins over the blocks on either side of it.
        for &(index, phase) in &shown {
            self.edge(view, index, phase, &layout);
        }
    }

    /// Divides the height among the lanes, and paints their names and the lines between them.
    fn lay_out(&self) -> Layout {
        let tokens = tokens(self.ui);
        let painter = self.ui.painter();
        let shares: f32 = LANES.iter().map(|(_, share)| share).sum();
        let share_height = (self.whole.height() / shares).min(MAX_HEIGHT_OF_A_SHARE);

        let mut lanes = [Rangef::NOTHING; LANES.len()];
        let mut top = self.whole.top();
        for (lane, (name, share)) in lanes.iter_mut().zip(LANES) {
            *lane = Rangef::new(top, top + share * share_height);
            top = lane.max;
            let at = pos2(self.whole.left() + 8.0, lane.center());
            painter.text(at, Align2::LEFT_CENTER, name, theme::small(), tokens.muted);
            let y = lane.max.round() + 0.5;
            painter.hline(self.scale.track.x_range(), y, (1.0, tokens.panel));
        }

        let [
            ruler,
            steps,
            phases,
            active,
            interruptible,
            facing,
            cooldown,
            keys,
        ] = lanes;
        Layout {
            ruler,
            steps,
            phases,
            active,
            interruptible,
            facing,
            cooldown,
            keys,
        }
    }

    pub fn painter(&self) -> Painter {
        self.ui.painter().with_clip_rect(self.scale.track)
    }

    pub fn span_of(&self, phase: &Phase) -> Rangef {
        self.scale.span(phase.start_micros, phase.end_micros)
    }

    pub fn is_in_view(&self, span: Rangef) -> bool {
        span.intersects(self.scale.track.x_range())
    }

    /// The phase's attack, with its index.
    pub fn attack_of(&self, phase: &Phase) -> Option<(usize, &Attack)> {
        let id = phase.attack_id.as_deref()?;
        let attacks = &self.stage.monster().definition.attacks;
        attacks.iter().enumerate().find(|(_, it)| it.id == id)
    }

    /// Returns the part of the block that is in view.
    pub fn block(
        &self,
        span: Rangef,
        lane: Rangef,
        fill: Color32,
        text: &str,
        text_color: Color32,
    ) -> Rect {
        let left = span.min + 0.5;
        let right = span.max.max(span.min + 2.0) - 0.5;
        let rect = Rect::from_x_y_ranges(left..=right, lane.shrink(2.0));
        self.painter().rect_filled(rect, 3, fill);

        let visible = rect.intersect(self.scale.track);
        if visible.width() > MIN_WIDTH_FOR_TEXT {
            widgets::paint_text(
                &self.painter(),
                visible.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                text_color,
                visible.width() - 8.0,
            );
        }
        visible
    }

    pub fn interact(
        &self,
        rect: Rect,
        id: impl std::hash::Hash + std::fmt::Debug,
        sense: Sense,
        label: String,
    ) -> Response {
        let response = self.ui.interact(rect, self.ui.id().with(id), sense);
        widgets::name(&response, label);
        response
    }

    /// Previews a change for as long as `response` is dragged, and commits it at the end. `change`
    /// gets the monster and its reel as they were when the drag began, and how far it has gone.
    pub fn drag(
        &self,
        view: &mut View<'_>,
        response: &Response,
        label: &str,
        change: impl FnOnce(&mut Monster, &Reel, f32),
    ) {
        if let Some(delta) = response.total_drag_delta()
            && !self.is_cancelled
        {
            let stage = self.stage;
            let reel = stage
                .filed()
                .and_then(|filed| Reel::new(filed, self.reel.clip).ok());
            let preview =
                reel.and_then(|reel| stage.preview(|monster| change(monster, &reel, delta.x)));
            view.preview(preview);
        } else if response.drag_stopped() || response.dragged() {
            match view.state.preview.clone() {
                Some(preview) if !self.is_cancelled => view.commit(label, preview),
                _ => view.preview(None),
            }
        }
    }
}
