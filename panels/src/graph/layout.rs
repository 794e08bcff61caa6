//! Where each sector and mission stands in the graph: sectors are columns, in campaign order.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use ozforge_core::campaign::Campaign;

pub(super) const NODE_SIZE: Vec2 = vec2(204.0, 84.0);
pub(super) const HEADER_HEIGHT: f32 = 44.0;
const NODE_GAP: f32 = 34.0;
const FRAME_PADDING: f32 = 10.0;
const FRAME_GAP: f32 = 36.0;

#[derive(Default)]
pub(super) struct Layout {
    /// One for each of the campaign's sectors.
    pub frames: Vec<Rect>,
    /// One for each of the campaign's missions.
    pub nodes: Vec<Rect>,
}

impl Layout {
    pub fn of(campaign: &Campaign) -> Self {
        let mut layout = Self::default();
        let width = NODE_SIZE.x + 2.0 * FRAME_PADDING;
        for (column, sector) in campaign.sectors.iter().enumerate() {
            let left = column as f32 * (width + FRAME_GAP);
            let top_of = |row: usize| HEADER_HEIGHT + row as f32 * (NODE_SIZE.y + NODE_GAP);
            let rows = 0..sector.missions.len();
            layout.nodes.extend(
                rows.map(|row| Rect::from_min_size(pos2(left + FRAME_PADDING, top_of(row)), NODE_SIZE)),
            );
            let height = top_of(sector.missions.len().max(1)) - NODE_GAP + FRAME_PADDING;
            layout.frames.push(Rect::from_min_size(pos2(left, 0.0), vec2(width, height)));
        }
        layout
    }

    pub fn bounds(&self) -> Rect {
        self.frames.iter().copied().reduce(Rect::union).unwrap_or(Rect::from_min_size(Pos2::ZERO, NODE_SIZE))
    }
}

/// The control points of a wire: straight down to the node just below, else out of the right side.
pub(super) fn wire(from: Rect, to: Rect) -> [Pos2; 4] {
    let gap = to.top() - from.bottom();
    if from.x_range().intersects(to.x_range()) && (0.0..NODE_SIZE.y).contains(&gap) {
        let bend = vec2(0.0, gap / 2.0);
        return [from.center_bottom(), from.center_bottom() + bend, to.center_top() - bend, to.center_top()];
    }
    let (start, reach) = (from.right_center(), vec2(FRAME_GAP + 14.0, 0.0));
    if to.left() > from.right() {
        [start, start + reach, to.left_center() - reach, to.left_center()]
    } else {
        let end = to.right_center() - vec2(0.0, NODE_SIZE.y / 4.0);
        [start, start + reach, end + reach, end]
    }
}
