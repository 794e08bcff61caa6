//! What to draw, as plain data.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use ozforge_core::model::Model;
use ozforge_core::ozone::lighting::Lighting;
use ozforge_core::picture::Texture;

use crate::{Cover, Floor, Lens, Material};

/// A page this small is compared vertex by vertex. Flares are made afresh in each frame, and would
/// otherwise have a still scene drawn again and again.
const MAX_COMPARED_VERTICES: usize = 1024;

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
    /// Light of its own, in thousandths.
    pub glow: [u16; 3],
    /// Bits of [`shading`].
    pub shading: u16,
    /// How fast its picture slides, in thousandths of a repeat a second.
    pub pan: [i16; 2],
    /// U, V, and one more than the layer of its batch's `pictures`; 0 there for none.
    pub texel: Vec3,
    pub maps: Maps,
}

/// The pictures that a material adds. Each is one more than its layer, or 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Maps {
    pub normal: u16,
    pub emissive: u16,
    /// In hundredths.
    pub normal_strength: u16,
}

impl Maps {
    pub(crate) fn new(normal: Option<usize>, emissive: Option<usize>, strength: f32) -> Self {
        let number = |layer: Option<usize>| u16::try_from(layer? + 1).ok();
        Self {
            normal: number(normal).unwrap_or(0),
            emissive: number(emissive).unwrap_or(0),
            normal_strength: (strength * 100.0).round() as u16,
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.normal == 0 && self.emissive == 0
    }
}

/// `render/inputs.glsl` has the same values.
pub(crate) mod shading {
    pub const UNLIT: u16 = 1 << 0;
    pub const AMBIENT_ONLY: u16 = 1 << 1;
    pub const FOGLESS: u16 = 1 << 2;
    pub const MULTIPLY: u16 = 1 << 3;
    /// Never drawn from behind.
    pub const ONE_SIDED: u16 = 1 << 4;
    /// The game does not draw it from behind, where its corners run clockwise.
    pub const CULLED: u16 = 1 << 5;
    pub const BACKDROP: u16 = 1 << 6;
    /// Its picture is sampled with no filter.
    pub const NEAREST: u16 = 1 << 7;
    /// Its picture's alpha counts, where it is blended.
    pub const USES_ALPHA: u16 = 1 << 8;
    /// Its cutoff holds in the game too.
    pub const MASKED: u16 = 1 << 9;
    /// The second pass of a glowing face.
    pub const GLOW_ONLY: u16 = 1 << 10;
    /// Neither light nor gamma changes its colour.
    pub const AS_IS: u16 = 1 << 11;
    /// Fades from the middle of its UV square, as a flare does.
    pub const HALO: u16 = 1 << 12;
    /// A disc with a soft rim in its UV square.
    pub const DISC: u16 = 1 << 13;
    /// The even light shows it in a warning colour.
    pub const CARVES: u16 = 1 << 14;
    /// A brush with no picture. The even light tones it by whether it is a floor, a wall or a ceiling.
    pub const BARE: u16 = 1 << 15;
}

/// The third number of a [`Vertex::texel`].
pub(crate) fn layer_number(layer: Option<usize>) -> f32 {
    layer.map_or(0.0, |layer| layer as f32 + 1.0)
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
        let is_same = |(a, b): (&Arc<[Vertex]>, &Arc<[Vertex]>)| {
            Arc::ptr_eq(a, b) || (a.len() <= MAX_COMPARED_VERTICES && a == b)
        };
        self.pages.len() == other.pages.len() && self.pages.iter().zip(&other.pages).all(is_same)
    }
}

/// Batches are drawn pass by pass, in this order. Those from `Glass` on are the editor's own marks,
/// which the game's light and grade leave alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    /// Behind everything else.
    Sky,
    Solid,
    /// Laid over what is behind it.
    Translucent,
    /// Multiplies what is behind it.
    Multiplied,
    /// Adds to what is behind it.
    Added,
    /// Translucent, where nothing solid is in front.
    Glass,
    /// Translucent, only where something solid is in front.
    Hidden,
}

impl Pass {
    pub fn is_mark(self) -> bool {
        self >= Self::Glass
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Multiplies each vertex's colour and alpha.
    pub tint: Vec4,
    /// How much brighter than its face an edge is, and its alpha.
    pub edge_brightness: f32,
    pub edge_alpha: f32,
    /// In place of the face's own.
    pub edge_color: Option<Vec3>,
    /// Multiplies the usual width.
    pub edge_width: f32,
    /// The even light shades slopes as if they were this many times as steep.
    pub relief: f32,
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
            edge_color: None,
            edge_width: 1.0,
            relief: 1.0,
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
    /// More places at which the same call draws it.
    pub copies: Vec<Mat4>,
    pub pictures: Layers,
    /// Takes the place of `pictures`, as their only layer.
    pub cover: Option<Cover>,
    /// Whether any of its vertices may have [`Maps`], which take a slower shader.
    pub has_maps: bool,
    /// For a body on a stage. A mark has no use for it.
    pub material: Option<Material>,
}

/// Pictures of any sizes that vertices choose among. Two are equal if they share the same textures,
/// which is quick to tell.
#[derive(Clone, Debug, Default)]
pub struct Layers(pub Arc<[Arc<Texture>]>);

impl Layers {
    pub(crate) fn of(textures: impl IntoIterator<Item = Arc<Texture>>) -> Self {
        Self(textures.into_iter().collect())
    }

    /// The model's images that decode. [`crate::model::layer_of`] says where each is.
    pub(crate) fn of_model(model: &Model) -> Self {
        Self::of(model.textures().iter().flatten().cloned())
    }

    fn addresses(&self) -> impl Iterator<Item = *const Texture> {
        self.0.iter().map(Arc::as_ptr)
    }
}

impl PartialEq for Layers {
    fn eq(&self, other: &Self) -> bool {
        self.addresses().eq(other.addresses())
    }
}

impl Eq for Layers {}

impl Hash for Layers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for address in self.addresses() {
            address.hash(state);
        }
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
            copies: Vec::new(),
            pictures: Layers::default(),
            cover: None,
            has_maps: false,
            material: None,
        }
    }

    /// Every place at which it is drawn.
    pub fn places(&self) -> impl Iterator<Item = &Mat4> {
        std::iter::once(&self.place).chain(&self.copies)
    }
}

/// Lines on the plane Y = 0, or across a flat view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub spacing: f32,
    /// Every so many lines, one is stronger.
    pub period: f32,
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
    /// With one, the list is a stage: only marks and batches that have a material are drawn.
    pub floor: Option<Floor>,
    pub batches: Vec<Batch>,
    /// In a world file's space. Without it everything is lit evenly.
    pub lighting: Option<Lighting>,
    /// Whether the game's grade follows its lighting.
    pub is_graded: bool,
    /// The time that panning textures are drawn at.
    pub clock_secs: f32,
    /// Wait for the GPU, and note how long drawing took.
    pub is_timed: bool,
}
