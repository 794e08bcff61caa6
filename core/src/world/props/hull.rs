//! A few boxes that hold a shape, and little besides.
//!
//! The shape is sampled into a grid of cells. That is split into many small boxes, wherever it has
//! the most empty room, and those are merged again, wherever that adds the least.

use glam::{USizeVec3, Vec3, usizevec3};

use crate::base::Refusal;
use crate::base::space::Bounds;
use crate::refuse;

const MAX_BOXES: usize = 8;
/// Cells along each axis.
const SIDE: usize = 24;
const MAX_PIECES: usize = 40;
const MIN_THICKNESS: f32 = 0.1;
/// Two boxes are always merged if no more than this share of the result is new.
const FREE_SHARE: f32 = 0.04;
const MAX_SAMPLES: usize = 60_000_000;

/// Cells from `min` up to and with `max`.
#[derive(Clone, Copy)]
struct Block {
    min: USizeVec3,
    max: USizeVec3,
}

impl Block {
    const ALL: Self = Self {
        min: USizeVec3::ZERO,
        max: USizeVec3::splat(SIDE - 1),
    };

    fn of(cell: USizeVec3) -> Self {
        Self {
            min: cell,
            max: cell,
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn volume(self) -> usize {
        (self.max - self.min + 1).element_product()
    }

    fn cells(self) -> impl Iterator<Item = USizeVec3> {
        let Self { min, max } = self;
        let row = move |y, z| (min.x..=max.x).map(move |x| usizevec3(x, y, z));
        (min.z..=max.z).flat_map(move |z| (min.y..=max.y).flat_map(move |y| row(y, z)))
    }
}

struct Grid {
    /// The box around what of the shape is in each cell.
    filling: Vec<Option<Bounds>>,
}

fn index(cell: USizeVec3) -> usize {
    (cell.z * SIDE + cell.y) * SIDE + cell.x
}

impl Grid {
    fn of(triangles: &[[Vec3; 3]], whole: Bounds) -> Result<Self, Refusal> {
        let cell_size = whole.size().max(Vec3::splat(MIN_THICKNESS)) / SIDE as f32;
        // Samples are half a cell apart at most, so that the surface has no leaks.
        let steps_of = |&[a, b, c]: &[Vec3; 3]| {
            let extent = a.max(b).max(c) - a.min(b).min(c);
            (2.0 * (extent / cell_size).max_element()) as usize + 1
        };
        let samples = triangles
            .iter()
            .map(steps_of)
            .map(|it| (it + 1) * (it + 2) / 2);
        if samples.sum::<usize>() > MAX_SAMPLES {
            refuse!("the model has too many large triangles to follow; fit one box to it instead");
        }

        let mut surface: Vec<Option<Bounds>> = vec![None; SIDE.pow(3)];
        for triangle @ &[a, b, c] in triangles {
            let steps = steps_of(triangle);
            for toward_b in 0..=steps {
                for toward_c in 0..=steps - toward_b {
                    let point =
                        a + ((b - a) * toward_b as f32 + (c - a) * toward_c as f32) / steps as f32;
                    let cell = ((point - whole.min) / cell_size)
                        .as_usizevec3()
                        .min(Block::ALL.max);
                    let spot = Bounds::between(point, point);
                    let held = &mut surface[index(cell)];
                    *held = Some(held.map_or(spot, |it| it.union(spot)));
                }
            }
        }

        let is_closed_in = closed_in(&surface);
        for cell in Block::ALL.cells().filter(|&cell| is_closed_in[index(cell)]) {
            let corner = whole.min + cell.as_vec3() * cell_size;
            surface[index(cell)].get_or_insert(Bounds::between(corner, corner + cell_size));
        }
        Ok(Self { filling: surface })
    }

    fn is_solid(&self, cell: USizeVec3) -> bool {
        self.filling[index(cell)].is_some()
    }

    fn solid_cells(&self, block: Block) -> impl Iterator<Item = USizeVec3> {
        block.cells().filter(|&cell| self.is_solid(cell))
    }

    fn waste(&self, block: Block) -> usize {
        block.volume() - self.solid_cells(block).count()
    }

    /// Two tight blocks in place of one. The best cut frees the most room, or else lies where the
    /// cross-section changes most, as between an arch's pillar and its opening.
    fn split(&self, block: Block) -> Option<[Block; 2]> {
        let mut best = None;
        for axis in 0..3 {
            let mut slices: [Option<Block>; SIDE] = [None; SIDE];
            let mut changes = [0; SIDE];
            for cell in block.cells() {
                let is_solid = self.is_solid(cell);
                let layer = cell[axis];
                if is_solid {
                    slices[layer] =
                        Some(slices[layer].map_or(Block::of(cell), |it| it.union(Block::of(cell))));
                }
                if layer > block.min[axis] {
                    let before = self.is_solid(cell - USizeVec3::AXES[axis]);
                    changes[layer] += usize::from(before != is_solid);
                }
            }

            let around =
                |slices: &[Option<Block>]| slices.iter().flatten().copied().reduce(Block::union);
            for (cut, change) in changes.into_iter().enumerate() {
                let Some((low, high)) = around(&slices[..cut]).zip(around(&slices[cut..])) else {
                    continue;
                };
                let score = block.volume() - low.volume() - high.volume() + change;
                if best.is_none_or(|(most, _)| score > most) {
                    best = Some((score, [low, high]));
                }
            }
        }
        best.map(|(_, halves)| halves)
    }

    fn pieces(&self) -> Vec<Block> {
        let whole = self
            .solid_cells(Block::ALL)
            .map(Block::of)
            .reduce(Block::union);
        let with_waste = |block| (self.waste(block), block);
        let mut pieces: Vec<(usize, Block)> = whole.into_iter().map(with_waste).collect();
        while pieces.len() < MAX_PIECES {
            pieces.sort_by_key(|&(waste, _)| waste);
            let worst = pieces.last().filter(|(waste, _)| *waste > 0);
            let Some(halves) = worst.and_then(|&(_, block)| self.split(block)) else {
                break;
            };
            pieces.pop();
            pieces.extend(halves.map(with_waste));
        }
        pieces.into_iter().map(|(_, block)| block).collect()
    }

    /// Tighter than its cells.
    fn bounds_of(&self, block: Block) -> Option<Bounds> {
        block
            .cells()
            .filter_map(|cell| self.reaching_neighbours(cell))
            .reduce(Bounds::union)
    }

    /// What is in the cell, drawn out to what is in the next ones, so that no gap is left between samples.
    fn reaching_neighbours(&self, cell: USizeVec3) -> Option<Bounds> {
        let mut bounds = self.filling[index(cell)]?;
        for (axis, step) in USizeVec3::AXES.into_iter().enumerate() {
            let next = (cell + step).min(Block::ALL.max);
            if let Some(next) = self.filling[index(next)] {
                bounds.max[axis] = bounds.max[axis].max(next.min[axis]);
            }
        }
        Some(bounds)
    }
}

/// The cells that cannot be reached from the sides or the top. Models that stand on the ground often
/// have no underside.
fn closed_in(surface: &[Option<Bounds>]) -> Vec<bool> {
    let is_on_rim = |cell: &USizeVec3| cell.max_element() == SIDE - 1 || cell.x == 0 || cell.y == 0;
    let mut is_solid = vec![true; surface.len()];
    let mut reached: Vec<USizeVec3> = Block::ALL.cells().filter(is_on_rim).collect();
    while let Some(cell) = reached.pop() {
        if surface[index(cell)].is_none() && is_solid[index(cell)] {
            is_solid[index(cell)] = false;
            for step in USizeVec3::AXES {
                reached.extend([cell.saturating_sub(step), (cell + step).min(Block::ALL.max)]);
            }
        }
    }
    is_solid
}

fn volume(bounds: Bounds) -> f32 {
    bounds
        .size()
        .max(Vec3::splat(MIN_THICKNESS))
        .element_product()
}

/// How much room that neither has is in the box around both.
fn added_by_merging(a: Bounds, b: Bounds) -> f32 {
    let shared = (a.max.min(b.max) - a.min.max(b.min)).max(Vec3::ZERO);
    volume(a.union(b)) - volume(a) - volume(b) + shared.element_product()
}

fn merged(mut boxes: Vec<Bounds>) -> Vec<Bounds> {
    loop {
        let pairs =
            (0..boxes.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let added =
            |&(first, second): &(usize, usize)| added_by_merging(boxes[first], boxes[second]);
        let is_allowed = |pair: &(usize, usize)| {
            boxes.len() > MAX_BOXES
                || added(pair) <= FREE_SHARE * volume(boxes[pair.0].union(boxes[pair.1]))
        };
        let cheapest = pairs
            .filter(is_allowed)
            .min_by(|a, b| added(a).total_cmp(&added(b)));
        let Some((first, second)) = cheapest else {
            return boxes;
        };
        let gone = boxes.remove(second);
        boxes[first] = boxes[first].union(gone);
    }
}

/// At most [`MAX_BOXES`], from the bottom up.
pub(super) fn boxes(triangles: &[[Vec3; 3]]) -> Result<Vec<Bounds>, Refusal> {
    let corners = triangles.as_flattened();
    let whole = Bounds::around(corners.iter().copied());
    let Some(whole) =
        whole.filter(|it| volume(*it).is_finite() && corners.iter().all(|it| it.is_finite()))
    else {
        refuse!("the model has no shape to follow")
    };
    let grid = Grid::of(triangles, whole)?;
    let pieces = grid
        .pieces()
        .into_iter()
        .filter_map(|it| grid.bounds_of(it));
    let thickened =
        |it: Bounds| Bounds::centred(it.centre(), it.size().max(Vec3::splat(MIN_THICKNESS)));
    let mut boxes: Vec<Bounds> = merged(pieces.collect())
        .into_iter()
        .map(thickened)
        .collect();
    boxes.sort_by(|a, b| a.min.z.total_cmp(&b.min.z));
    Ok(boxes)
}
