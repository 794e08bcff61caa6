//! Where the cards go: each connected piece in layers from left to right, and the pieces packed to suit the panel.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use rust_sugiyama::configure::Config;

use super::LEGIBLE_ZOOM;
use crate::graph::camera::START_ZOOM;

pub(super) const CARD: Vec2 = vec2(204.0, 38.0);
/// Between layers, and between the cards of a layer.
const GAP: Vec2 = vec2(36.0, 8.0);
/// Between pieces.
const PIECE_GAP: Vec2 = vec2(44.0, 6.0);
/// Laying out more cards and wires than this in layers would hold up the window, so they go in a grid.
pub(super) const MAX_LAYERED: usize = 600;
const PACKINGS_TRIED: u8 = 12;

/// Cards that wires join, with the top left corner of each.
struct Piece {
    cards: Vec<(usize, Pos2)>,
    size: Vec2,
}

#[derive(Default)]
pub(super) struct Layout {
    /// The number of cards and the wires that the pieces were made for.
    shape: (usize, Vec<(u32, u32)>),
    pieces: Vec<Piece>,
    /// The room that they were packed for.
    room: Vec2,
    pub cards: Vec<Rect>,
}

impl Piece {
    fn of(mut cards: Vec<(usize, Pos2)>) -> Self {
        cards.sort_by_key(|&(index, _)| index);
        let corners: Vec<Pos2> = cards.iter().map(|&(_, corner)| corner).collect();
        let extent = Rect::from_points(&corners);
        for (_, corner) in &mut cards {
            *corner -= extent.min.to_vec2();
        }
        Self {
            cards,
            size: extent.size() + CARD,
        }
    }
}

fn pieces(count: usize, wires: &[(u32, u32)]) -> Vec<Piece> {
    if count + wires.len() > MAX_LAYERED {
        return (0..count)
            .map(|index| Piece::of(vec![(index, Pos2::ZERO)]))
            .collect();
    }

    // The crate's layers run downward, so its axes are swapped on the way in and out.
    let size = (f64::from(CARD.y), f64::from(CARD.x + GAP.x - GAP.y));
    let vertices: Vec<_> = (0..count as u32).map(|index| (index, size)).collect();
    let config = Config {
        vertex_spacing: GAP.y.into(),
        dummy_size: GAP.y.into(),
        ..Config::default()
    };
    let layouts = rust_sugiyama::from_vertices_and_edges(&vertices, wires, &config);
    let turned = |(index, (down, right))| (index, pos2(right as f32, down as f32));
    let mut pieces: Vec<Piece> = layouts
        .into_iter()
        .map(|(places, ..)| Piece::of(places.into_iter().map(turned).collect()))
        .collect();
    pieces.sort_by_key(|piece| (std::cmp::Reverse(piece.cards.len()), piece.cards[0].0));
    pieces
}

/// The corner of each piece in rows that are at most `width` long, and the size of it all. Small pieces stack up
/// beside a tall one.
fn packed(pieces: &[Piece], width: f32) -> (Vec<Pos2>, Vec2) {
    let mut corners = Vec::new();
    let mut whole = Vec2::ZERO;
    let mut row_top = 0.0;
    let mut stack = Rect::NOTHING;
    for piece in pieces {
        let under = stack.left_bottom() + vec2(0.0, PIECE_GAP.y);
        let corner = if corners.is_empty() {
            Pos2::ZERO
        } else if under.y + piece.size.y <= whole.y + 1.0 && under.x + piece.size.x <= width {
            under
        } else if stack.right() + PIECE_GAP.x + piece.size.x <= width {
            pos2(stack.right() + PIECE_GAP.x, row_top)
        } else {
            row_top = whole.y + 2.0 * PIECE_GAP.y;
            pos2(0.0, row_top)
        };

        let rect = Rect::from_min_size(corner, piece.size);
        stack = if corner == under {
            stack.union(rect)
        } else {
            rect
        };
        whole = whole.max(rect.max.to_vec2());
        corners.push(corner);
    }
    (corners, whole)
}

impl Layout {
    /// Nothing moves unless the wiring or the room has changed.
    pub fn update(&mut self, count: usize, wires: Vec<(u32, u32)>, room: Vec2) {
        let shape = (count, wires);
        if self.shape != shape {
            self.pieces = pieces(shape.0, &shape.1);
            self.shape = shape;
        } else if self.room == room {
            return;
        }
        self.room = room;

        let widest = self
            .pieces
            .iter()
            .map(|it| it.size.x)
            .fold(CARD.x, f32::max);
        let widths = (0..PACKINGS_TRIED).map(|step| widest * 1.25_f32.powi(step.into()));
        let packings: Vec<_> = widths.map(|width| packed(&self.pieces, width)).collect();
        let zoom = |size: Vec2| (room / size).min_elem();
        let largest = packings
            .iter()
            .max_by(|a, b| zoom(a.1).total_cmp(&zoom(b.1)));
        // What cannot be shown whole runs off to the right, since a row that is cut along its length cannot be read.
        let is_legible = largest.is_some_and(|(_, size)| zoom(*size) >= LEGIBLE_ZOOM);
        let low_enough = packings
            .iter()
            .find(|(_, size)| size.y * START_ZOOM <= room.y);
        let best = low_enough.filter(|_| !is_legible).or(largest).cloned();

        self.cards = vec![Rect::NOTHING; count];
        for (piece, corner) in self.pieces.iter().zip(best.unwrap_or_default().0) {
            for &(index, offset) in &piece.cards {
                self.cards[index] = Rect::from_min_size(corner + offset.to_vec2(), CARD);
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        self.cards.iter().copied().fold(Rect::NOTHING, Rect::union)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cards_overlap_and_wires_without_a_cycle_lead_right() {
        let mut seed = 16_u32;
        let mut below = |limit: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) % limit
        };
        for round in 0..300 {
            let count = 2 + below(24);
            let has_cycles = round % 2 == 0;
            let mut wires: Vec<_> = (0..below(2 * count))
                .map(|_| (below(count), below(count)))
                .collect();
            wires.retain(|(from, to)| from < to || has_cycles && from != to);
            wires.sort_unstable();
            wires.dedup();

            let mut layout = Layout::default();
            layout.update(
                count as usize,
                wires.clone(),
                vec2(900.0, 100.0 + below(600) as f32),
            );
            for (index, card) in layout.cards.iter().enumerate() {
                assert!(card.is_finite());
                let others = &layout.cards[..index];
                assert!(
                    !others.iter().any(|it| it.shrink(0.5).intersects(*card)),
                    "{wires:?}"
                );
            }
            for &(from, to) in wires.iter().filter(|_| !has_cycles) {
                assert!(layout.cards[from as usize].right() < layout.cards[to as usize].left());
            }
        }
    }
}
