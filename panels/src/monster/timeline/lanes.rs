//! Lays out the timeline's lanes, and holds the blocks and drags that they share.

use egui::{Align2, Color32, Painter, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use ozforge_core::monster::{Attack, Clip, Monster, Phase, Reel};

use super::scale::Scale;
use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, widgets};

const RULER_HEIGHT: f32 = 24.0;
const BLOCK_LANE_HEIGHT: f32 = 19.0;
const NOTE_LANE_HEIGHT: f32 = 17.0;
const FLAG_LANE_HEIGHT: f32 = 13.0;
/// A block that is no wider has no text.
const MIN_WIDTH_FOR_TEXT: f32 = 26.0;

/// Where each lane is, from its top to its bottom.
pub(super) struct Layout {
    pub ruler: Rangef,
    /// Only a moveset has steps.
    pub steps: Option<Rangef>,
    pub phases: Rangef,
    /// These three are there only if one of the reel's attacks needs them.
    pub clips: Option<Rangef>,
    pub advances: Option<Rangef>,
    pub deliveries: Option<Rangef>,
    /// A model's own clip has no cues.
    pub cues: Option<Rangef>,
    pub flags: Option<FlagLanes>,
}

pub(super) struct FlagLanes {
    pub interruptible: Rangef,
    pub facing: Rangef,
    pub cooldown: Rangef,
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
    /// Returns the height that is left for keys.
    pub fn show(&self, view: &mut View<'_>, shows_flags: bool) -> Rangef {
        let (layout, rest) = self.lay_out(shows_flags);
        self.scale.ruler(self.ui, layout.ruler);
        if let (Clip::MoveSet(moveset), Some(lane)) = (self.reel.clip, layout.steps) {
            self.steps(view, moveset, lane);
        }

        let phases = self.reel.phases().iter().enumerate();
        let shown: Vec<_> = phases
            .filter(|(_, phase)| self.is_in_view(self.span_of(phase)))
            .collect();
        for &(index, phase) in &shown {
            self.phase(view, index, phase, layout.phases);
            if let Some(lanes) = &layout.flags {
                self.flags(phase, lanes);
            }
        }
        // Last, so that an edge wins over the blocks on either side of it.
        for &(index, phase) in &shown {
            self.edge(view, index, phase, layout.phases);
        }
        self.attack_lanes(view, &layout);
        if let Some(lane) = layout.cues {
            self.cues(view, lane);
        }
        rest
    }

    /// Stacks the lanes, with their names and the lines between them. Also returns what is below.
    fn lay_out(&self, shows_flags: bool) -> (Layout, Rangef) {
        let tokens = tokens(self.ui);
        let painter = self.ui.painter();
        let mut top = self.whole.top();
        let mut lane = |name: &str, height: f32| {
            let lane = Rangef::new(top, top + height);
            top = lane.max;
            let at = pos2(self.whole.left() + 8.0, lane.center());
            painter.text(at, Align2::LEFT_CENTER, name, theme::small(), tokens.muted);
            let y = lane.max.round() + 0.5;
            painter.hline(self.scale.track.x_range(), y, (1.0, tokens.panel));
            lane
        };

        let has_steps = matches!(self.reel.clip, Clip::MoveSet(_));
        let attacks = || {
            self.reel
                .phases()
                .iter()
                .filter_map(|it| Some(self.attack_of(it)?.1))
        };
        let has_clip = attacks().any(|it| self.stage.monster().clip_of_attack(&it.id).is_some());
        let has_advance = attacks().any(|it| it.advance != [0.0; 3]);
        let has_delivery = attacks().any(|it| it.projectile.is_some() || it.area.is_some());
        let has_cues = !matches!(self.reel.clip, Clip::OfModel(_));
        let layout = Layout {
            ruler: lane("", RULER_HEIGHT),
            steps: has_steps.then(|| lane("Steps", BLOCK_LANE_HEIGHT)),
            phases: lane("Phases", BLOCK_LANE_HEIGHT),
            clips: has_clip.then(|| lane("Clip", NOTE_LANE_HEIGHT)),
            advances: has_advance.then(|| lane("Advance", NOTE_LANE_HEIGHT)),
            deliveries: has_delivery.then(|| lane("Hits with", NOTE_LANE_HEIGHT)),
            cues: has_cues.then(|| lane("Cues", NOTE_LANE_HEIGHT)),
            flags: shows_flags.then(|| FlagLanes {
                interruptible: lane("Interruptible", FLAG_LANE_HEIGHT),
                facing: lane("Facing lock", FLAG_LANE_HEIGHT),
                cooldown: lane("Cooldown", FLAG_LANE_HEIGHT),
            }),
        };
        (layout, Rangef::new(top, self.whole.bottom().max(top)))
    }

    /// Puts the playhead on the frame at `x`.
    pub fn scrub(&self, view: &mut View<'_>, x: f32) {
        // The end of a loop is its start again, so scrubbing stops just short of it.
        let last_micros = self.reel.length_micros() - u64::from(self.reel.is_looping());
        view.seek(self.scale.snapped(x).min(last_micros));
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
