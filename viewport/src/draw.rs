//! What to draw, as plain data.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use ozforge_core::picture::Pixels;

use crate::Lens;

/// As many layers as every OpenGL 3 driver allows in a texture array.
const MAX_LAYERS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// sRGB, and alpha.
    pub color: [u8; 4],
    /// An edge is drawn where one of these is 0. All at 255 for none; see [`Vertex::triangle`].
    pub edges: [u8; 3],
    /// Which of its batch's `joints` move it, and how much each does.
    pub joints: [u16; 4],
    pub weights: [u8; 4],
    /// Where its picture has less alpha, it is not drawn.
    pub cutoff: u8,
    /// Light of its own.
    pub glow: [u8; 3],
    /// Bits of [`shading`].
    pub shading: u8,
    /// How fast its picture slides, in thousandths of a repeat a second.
    pub pan: [i16; 2],
    /// U, V, and one more than the layer of its batch's `pictures`; 0 there for none.
    pub texel: Vec3,
}

pub(crate) mod shading {
    pub const UNLIT: u8 = 1;
    pub const AMBIENT_ONLY: u8 = 2;
    pub const FOGLESS: u8 = 4;
    pub const MULTIPLY: u8 = 8;
    pub const ONE_SIDED: u8 = 16;
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, color: [u8; 4]) -> Self {
        Self {
            position,
            normal,
            color,
            edges: [255; 3],
            weights: [255, 0, 0, 0],
            ..Self::default()
        }
    }

    /// A triangle with a line along each side that is marked; side 0 runs from corner 0 to 1.
    pub fn triangle(mut corners: [Self; 3], sides: [bool; 3]) -> [Self; 3] {
        for side in 0..3 {
            if sides[side] {
                corners[side].edges[side] = 0;
                corners[(side + 1) % 3].edges[side] = 0;
            }
        }
        corners
    }
}

/// Triangles that are drawn with one call. The renderer uploads only the pages that are new to it.
#[derive(Clone, Debug)]
pub struct Geometry {
    id: u64,
    pub pages: Vec<Arc<[Vertex]>>,
}

impl Geometry {
    pub fn of(vertices: impl Into<Arc<[Vertex]>>) -> Self {
        Self {
            pages: vec![vertices.into()],
            ..Self::default()
        }
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

impl Default for Geometry {
    fn default() -> Self {
        Self {
            id: ozforge_core::unique(),
            pages: Vec::new(),
        }
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.pages.len() == other.pages.len()
            && self
                .pages
                .iter()
                .zip(&other.pages)
                .all(|(a, b)| Arc::ptr_eq(a, b))
    }
}

/// Batches are drawn pass by pass, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Solid,
    /// Where nothing solid has been drawn.
    Sky,
    /// Translucent, where nothing solid is in front.
    Glass,
    /// Translucent, only where something solid is in front.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Multiplies each vertex's colour and alpha.
    pub tint: Vec4,
    /// How much brighter than its face an edge is, and its alpha.
    pub edge_brightness: f32,
    pub edge_alpha: f32,
    pub metal: f32,
    /// At 1 the light makes no difference.
    pub glow: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            tint: Vec4::ONE,
            edge_brightness: 0.55,
            edge_alpha: 1.0,
            metal: 0.0,
            glow: 0.0,
        }
    }
}

/// One draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub geometry: Geometry,
    pub pass: Pass,
    pub look: Look,
    /// Places each vertex by its joint, on the GPU. Empty leaves the vertices where they are.
    pub joints: Vec<Mat4>,
    /// Applied after the joints.
    pub place: Mat4,
    pub pictures: Layers,
}

/// Pictures of one size that vertices choose among. Equal only to its own clones, which is quick to tell.
#[derive(Clone, Debug, Default)]
pub struct Layers(pub Vec<Pixels>);

impl Layers {
    pub(crate) fn of<'a>(pictures: impl IntoIterator<Item = &'a Pixels>) -> Self {
        Self(pictures.into_iter().cloned().collect())
    }

    /// A layer for each image. One that does not decode is never asked for, so another fills its place.
    pub(crate) fn of_model(model: &ozforge_core::model::Model) -> Self {
        let decoded = || {
            model
                .images
                .iter()
                .take(MAX_LAYERS)
                .map(|image| image.pixels().as_ref().ok())
        };
        let stand_in = || decoded().flatten().next();
        Self::of(decoded().filter_map(|pixels| pixels.or_else(stand_in)))
    }
}

impl PartialEq for Layers {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(Arc::as_ptr)
            .eq(other.0.iter().map(Arc::as_ptr))
    }
}

impl Batch {
    pub fn new(geometry: &Geometry, pass: Pass, look: Look) -> Self {
        Self {
            geometry: geometry.clone(),
            pass,
            look,
            joints: Vec::new(),
            place: Mat4::IDENTITY,
            pictures: Layers::default(),
        }
    }
}

/// Lines on the plane Y = 0, or across a flat view, with every tenth one stronger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub spacing: f32,
    /// How far from the eye it has faded out.
    pub reach: f32,
    pub color: Vec4,
    /// Of the lines along X, Y and Z.
    pub axis_colors: [Vec3; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrawList {
    pub lens: Lens,
    /// sRGB at the top and at the bottom.
    pub background: [Vec3; 2],
    pub grid: Option<Grid>,
    pub batches: Vec<Batch>,
    /// In a world file's space. Without it everything is lit evenly.
    pub lighting: Option<ozforge_core::ozone::lighting::Lighting>,
    /// The time that panning textures are drawn at.
    pub clock_secs: f32,
    /// Wait for the GPU, and note how long drawing took.
    pub is_timed: bool,
}
