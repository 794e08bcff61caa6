//! Where each sector and mission stands in the graph: sectors are columns, in campaign order.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use ozforge_core::campaign::Campaign;
use ozforge_core::settings::Moved;

pub(super) const NODE_SIZE: Vec2 = vec2(212.0, 112.0);
pub(super) const HEADER_HEIGHT: f32 = 46.0;
const NODE_GAP: f32 = 42.0;
const FRAME_PADDING: f32 = 8.0;
const FRAME_GAP: f32 = 34.0;
/// A stored offset that is longer than this is taken for damage, and ignored.
const MAX_OFFSET: f32 = 1e6;

/// A portal's wire runs one lane beside the wire of `next`, so that both can be seen.
pub(super) const NEXT_LANE: f32 = 0.0;
pub(super) const PORTAL_LANE: f32 = 1.0;

#[derive(Default)]
pub(super) struct Layout {
    /// One for each of the campaign's sectors.
    pub frames: Vec<Rect>,
    /// One for each of the campaign's missions.
    pub nodes: Vec<Rect>,
    pub bounds: Option<Rect>,
}

impl Layout {
    pub fn of(campaign: &Campaign, moved: &[Moved]) -> Self {
        let offsets: HashMap<&str, Vec2> = moved
            .iter()
            .map(|moved| (moved.id.as_str(), Vec2::from(moved.by)))
            .filter(|(_, offset)| offset.length() < MAX_OFFSET)
            .collect();

        let mut layout = Self::default();
        for (column, sector) in campaign.sectors.iter().enumerate() {
            let missions = &campaign.missions[sector.missions.clone()];
            for (row, mission) in missions.iter().enumerate() {
                let offset = offsets.get(mission.name.as_str()).unwrap_or(&Vec2::ZERO);
                layout.nodes.push(slot(column, row).translate(*offset));
            }

            let nodes = layout.nodes[sector.missions.clone()].iter().copied();
            let content = nodes.reduce(Rect::union).unwrap_or(slot(column, 0));
            let frame = content
                .expand(FRAME_PADDING)
                .with_min_y(content.top() - HEADER_HEIGHT)
                .with_max_y(content.bottom() + 1.6 * FRAME_PADDING);
            layout.frames.push(frame);
        }
        layout.bounds = layout.frames.iter().copied().reduce(Rect::union);
        layout
    }
}

/// Where a node stands until it is moved.
fn slot(column: usize, row: usize) -> Rect {
    let left = column as f32 * (NODE_SIZE.x + 2.0 * FRAME_PADDING + FRAME_GAP);
    let top = row as f32 * (NODE_SIZE.y + NODE_GAP);
    Rect::from_min_size(pos2(left, top), NODE_SIZE)
}

/// The control points of a wire: straight down to the node just below, else out of the right side.
/// Wires in another `lane` run beside it.
pub(super) fn wire(from: Rect, to: Rect, lane: f32) -> [Pos2; 4] {
    let gap = to.top() - from.bottom();
    if from.x_range().intersects(to.x_range()) && (0.0..NODE_SIZE.y).contains(&gap) {
        let start = from.center_bottom();
        let end = to.center_top();
        let bend = vec2(0.0, gap / 2.0);
        return [start, start + bend, end - bend, end].map(|point| point + vec2(30.0 * lane, 0.0));
    }

    let start = from.right_center();
    let reach = vec2(FRAME_GAP + 6.0, 0.0);
    let points = if to.left() > from.right() {
        [
            start,
            start + reach * (1.0 + 0.25 * lane),
            to.left_center() - reach * (1.0 - 0.25 * lane),
            to.left_center(),
        ]
    } else {
        let end = to.right_center() - vec2(0.0, NODE_SIZE.y / 3.0);
        let reach = reach * (1.0 + 0.4 * lane);
        [start, start + reach, end + reach, end]
    };
    points.map(|point| point + vec2(0.0, 20.0 * lane))
}
