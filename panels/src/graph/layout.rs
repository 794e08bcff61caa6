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
        let is_sane = |moved: &&Moved| Vec2::from(moved.by).length() < 1e6;
        let moved: HashMap<&str, Vec2> = moved
            .iter()
            .filter(is_sane)
            .map(|moved| (moved.id.as_str(), moved.by.into()))
            .collect();
        let mut layout = Self::default();
        for (column, sector) in campaign.sectors.iter().enumerate() {
            let left = column as f32 * (NODE_SIZE.x + 2.0 * FRAME_PADDING + FRAME_GAP);
            let slot = |row: usize| {
                Rect::from_min_size(pos2(left, row as f32 * (NODE_SIZE.y + NODE_GAP)), NODE_SIZE)
            };
            let missions = campaign.missions[sector.missions.clone()]
                .iter()
                .enumerate();
            layout.nodes.extend(missions.map(|(row, mission)| {
                slot(row).translate(
                    moved
                        .get(mission.name.as_str())
                        .copied()
                        .unwrap_or_default(),
                )
            }));
            let nodes = layout.nodes[sector.missions.clone()]
                .iter()
                .copied()
                .reduce(Rect::union)
                .unwrap_or(slot(0));
            layout.frames.push(
                nodes
                    .expand(FRAME_PADDING)
                    .with_min_y(nodes.top() - HEADER_HEIGHT)
                    .with_max_y(nodes.bottom() + 1.6 * FRAME_PADDING),
            );
        }
        layout.bounds = layout.frames.iter().copied().reduce(Rect::union);
        layout
    }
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
