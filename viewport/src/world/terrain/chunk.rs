//! A square part of a heightmap's mesh, and which parts a lens needs.

use glam::{Mat4, UVec2, Vec3, Vec4, uvec2, vec3};
use ozforge_core::picture::{Area, Raster};
use ozforge_core::space::Bounds;

use crate::{Lens, Vertex};

/// Along each side of a chunk.
const CELLS: u32 = 32;
/// A chunk whose cells would look larger than this gives way to four finer ones.
const MAX_CELL_POINTS: f32 = 9.0;

/// Has a vertex at every `stride`th pixel from `corner`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Square {
    corner: UVec2,
    stride: u32,
}

impl Square {
    fn side(self) -> u32 {
        CELLS * self.stride
    }

    /// The quarter that holds `pixel`.
    fn quarter_at(self, pixel: UVec2) -> Self {
        let half = self.side() / 2;
        Self {
            corner: pixel / half * half,
            stride: self.stride / 2,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Chunk {
    square: Square,
    /// Along its edges of least X, greatest X, least Y and greatest Y. An edge follows a coarser
    /// neighbour's, so that no crack opens between the two.
    edge_strides: [u32; 4],
}

/// How many gaps there are between the pixels.
fn cells_of(heights: &Raster) -> UVec2 {
    (heights.size() - 1).max(UVec2::ONE)
}

impl Chunk {
    /// The pixels that its vertices and their normals are made from.
    pub fn sources(self) -> Area {
        let margin = self.edge_strides.into_iter().max().unwrap_or(1);
        Area {
            min: self.square.corner.saturating_sub(UVec2::splat(margin)),
            max: self.square.corner + self.square.side() + margin,
        }
    }

    /// From 0 to 1 along all three axes. `plain` is what they all share.
    pub fn vertices(self, heights: &Raster, plain: Vertex) -> Vec<Vertex> {
        let Square { corner, stride } = self.square;
        let cells = cells_of(heights);
        let end = (corner + self.square.side()).min(cells);
        let counts = (end - corner).map(|length| length.div_ceil(stride));
        let height = |pixel: UVec2| f32::from(heights.get(pixel.x, pixel.y)[0]) / 255.0;

        let on_edge = |pixel: UVec2, along: usize, stride: u32| {
            let mut ends = [pixel; 2];
            ends[0][along] = pixel[along] / stride * stride;
            ends[1][along] = (ends[0][along] + stride).min(cells[along]);
            let length = (ends[1][along] - ends[0][along]).max(1);
            let share = (pixel[along] - ends[0][along]) as f32 / length as f32;
            height(ends[0]) * (1.0 - share) + height(ends[1]) * share
        };
        let vertex = |place: UVec2| {
            let pixel = (corner + place * stride).min(end);
            let edges = [
                place.x == 0,
                place.x == counts.x,
                place.y == 0,
                place.y == counts.y,
            ];
            let coarse_edge = (0..4)
                .filter(|&it| edges[it])
                .max_by_key(|&it| self.edge_strides[it]);
            let up = match coarse_edge {
                Some(edge) => on_edge(pixel, 1 - edge / 2, self.edge_strides[edge]),
                None => height(pixel),
            };
            let fall = |step: UVec2| height(pixel.saturating_sub(step)) - height(pixel + step);
            let normal = vec3(
                fall(uvec2(stride, 0)) * cells.x as f32,
                2.0 * stride as f32,
                fall(uvec2(0, stride)) * cells.y as f32,
            );
            let across = pixel.as_vec2() / cells.as_vec2();
            Vertex {
                position: vec3(across.x, up, across.y),
                normal,
                texel: across.extend(plain.texel.z),
                ..plain
            }
        };

        let places = Area {
            min: UVec2::ZERO,
            max: counts,
        };
        let grid: Vec<Vertex> = places.pixels().map(vertex).collect();
        let row = counts.x as usize + 1;
        let mut vertices = Vec::with_capacity(6 * grid.len());
        for y in 0..counts.y as usize {
            for first in y * row..(y + 1) * row - 1 {
                for offset in [0, 1, row + 1, 0, row + 1, row] {
                    vertices.push(grid[first + offset]);
                }
            }
        }
        vertices
    }
}

/// Divides a heightmap as finely as one lens can tell.
pub(super) struct Detail<'a> {
    lens: &'a Lens,
    /// In the space that is drawn.
    bounds: Bounds,
    cells: UVec2,
}

impl<'a> Detail<'a> {
    pub fn new(lens: &'a Lens, bounds: Bounds, heights: &Raster) -> Self {
        Self {
            lens,
            bounds,
            cells: cells_of(heights),
        }
    }

    pub fn chunks_in_view(&self) -> Vec<Chunk> {
        let to_clip = self.lens.projection * self.lens.view;
        let mut chunks = Vec::new();
        let mut squares = vec![self.whole()];
        while let Some(square) = squares.pop() {
            if square.corner.cmpge(self.cells).any() || is_outside(to_clip, self.box_of(square)) {
                continue;
            }
            if self.is_too_coarse(square) {
                let half = square.side() / 2;
                let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
                squares.extend(corners.map(|it| square.quarter_at(square.corner + it * half)));
            } else {
                chunks.push(self.chunk(square));
            }
        }
        chunks
    }

    fn whole(&self) -> Square {
        Square {
            corner: UVec2::ZERO,
            stride: self.cells.max_element().div_ceil(CELLS).next_power_of_two(),
        }
    }

    fn box_of(&self, square: Square) -> Bounds {
        let point = |pixel: UVec2, up: f32| {
            let across = pixel.min(self.cells).as_vec2() / self.cells.as_vec2();
            self.bounds.min + self.bounds.size() * vec3(across.x, up, across.y)
        };
        Bounds::between(
            point(square.corner, 0.0),
            point(square.corner + square.side(), 1.0),
        )
    }

    fn is_too_coarse(&self, square: Square) -> bool {
        let size = self.bounds.size();
        let pixel_size = (size.x / self.cells.x as f32).max(size.z / self.cells.y as f32);
        let Bounds { min, max } = self.box_of(square);
        // By distance and not by depth, so that looking around changes nothing.
        let eye = self.lens.eye;
        let distance = eye.max(min).min(max).distance(eye);
        let scale = self.lens.scale_at(eye + self.lens.axes()[2] * distance);
        square.stride > 1 && pixel_size * square.stride as f32 > MAX_CELL_POINTS * scale
    }

    fn chunk(&self, square: Square) -> Chunk {
        let side = square.side() as i32;
        let edge_strides = [[-1, 0], [side, 0], [0, -1], [0, side]].map(|offset| {
            let beyond = square.corner.saturating_add_signed(offset.into());
            self.stride_at(beyond.min(self.cells - 1))
                .max(square.stride)
        });
        Chunk {
            square,
            edge_strides,
        }
    }

    fn stride_at(&self, pixel: UVec2) -> u32 {
        let mut square = self.whole();
        while self.is_too_coarse(square) {
            square = square.quarter_at(pixel);
        }
        square.stride
    }
}

/// Whether the box lies wholly beyond one side of the view.
fn is_outside(to_clip: Mat4, bounds: Bounds) -> bool {
    let corners = bounds.corners().map(|it| to_clip * it.extend(1.0));
    let is_beyond = |side: Vec3| {
        corners
            .iter()
            .all(|it: &Vec4| it.truncate().dot(side) > it.w)
    };
    [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y]
        .into_iter()
        .any(is_beyond)
}
