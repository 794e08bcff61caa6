//! A glTF or OBJ model, decoded. Every vertex hangs on bones; a rigid mesh has one of its own.

mod checksum;
mod clip;
mod gltf;
mod mesh;
mod numbering;
mod obj;
mod pbr;
mod thumbnail;

pub(crate) use thumbnail::{Facet, Surface, facets_thumbnail, surfaces_thumbnail};

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Quat, Vec3};
use image::ImageFormat;

pub use clip::{Channel, ModelClip, ModelPose};
pub use mesh::Mesh;
pub use pbr::{Pbr, Wrap};

use self::checksum::Checksum;
use super::picture::{self, Pixels};
use super::texture::{PixelBudget, Texture};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::refuse;

const MAX_TRIANGLES: usize = 5_000_000;
const IMAGE_SIDE: u32 = 512;
/// Of all of one model's textures together: as many as the largest picture has.
const MAX_TEXTURE_PIXELS: usize = 8192 * 8192;
/// The alpha cutoff of a material that may have holes and names none.
const DEFAULT_CUTOFF: f32 = 0.5;

/// Reads a file that lies beside the model, or below its folder.
pub type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<[u8]>, Refusal>;

#[derive(Debug, Default)]
pub struct Model {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub bones: Vec<Bone>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<ModelMaterial>,
    pub images: Vec<Image>,
    pub clips: Vec<ModelClip>,
    pub copyright: String,
    pub generator: String,
    /// Of the files that it was read from, apart from their names, line endings and comments.
    pub(crate) checksum: u32,
    numbering: numbering::Numbering,
    /// The pictures that the model does without, since they cannot be read, each with the reason.
    pub(crate) missing_pictures: Vec<Refusal>,
    bounds: OnceLock<Option<Bounds>>,
    textures: OnceLock<Vec<Option<Arc<Texture>>>>,
    /// How many of the images, from the end, give no material its base colour.
    map_count: usize,
    map_textures: OnceLock<Vec<Option<Arc<Texture>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    pub fn of(matrix: Mat4) -> Self {
        let (scale, rotation, position) = matrix.to_scale_rotation_translation();
        Self {
            position,
            scale,
            rotation: if rotation.is_finite() {
                rotation.normalize()
            } else {
                Quat::IDENTITY
            },
        }
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    /// No two are the same.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Of its meshes' morph targets, at rest.
    pub morph_weights: Vec<f32>,
    /// Whether a skin lists it.
    pub is_joint: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Bone {
    pub node: usize,
    pub inverse_bind: Mat4,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModelMaterial {
    pub name: String,
    /// sRGB.
    pub color: [u8; 3],
    pub image: Option<usize>,
    /// Pixels with less alpha are not drawn.
    pub cutoff: f32,
    pub metal: f32,
    pub glow: f32,
    /// All that a glTF says of the surface. The three values above are as much of it as a world uses.
    pub pbr: Option<Pbr>,
}

impl Default for ModelMaterial {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [200; 3],
            image: None,
            cutoff: 0.0,
            metal: 0.0,
            glow: 0.0,
            pbr: None,
        }
    }
}

#[derive(Debug)]
pub struct Image {
    /// The picture's file.
    pub bytes: Arc<[u8]>,
    pixels: OnceLock<Result<Pixels, Refusal>>,
}

impl Image {
    fn new(bytes: Arc<[u8]>) -> Self {
        Self {
            bytes,
            pixels: OnceLock::new(),
        }
    }

    pub fn pixels(&self) -> &Result<Pixels, Refusal> {
        self.pixels
            .get_or_init(|| picture::decode(&self.bytes, IMAGE_SIDE))
    }

    /// The picture as a PNG or JPEG, which are all that a glTF may hold. `None` if it does not decode.
    pub(crate) fn portable(&self) -> Option<(Arc<[u8]>, ImageFormat)> {
        self.pixels().as_ref().ok()?;
        if let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) =
            image::guess_format(&self.bytes)
        {
            return Some((self.bytes.clone(), format));
        }
        let mut png = Cursor::new(Vec::new());
        let picture = picture::read(&self.bytes).ok()?;
        picture.write_to(&mut png, ImageFormat::Png).ok()?;
        Some((png.into_inner().into(), ImageFormat::Png))
    }
}

fn decode_all(images: &[Image]) -> Vec<Option<Arc<Texture>>> {
    let mut budget = PixelBudget(MAX_TEXTURE_PIXELS);
    let decode = |image: &Image| Texture::decode(&image.bytes, &mut budget).ok();
    images
        .iter()
        .map(decode)
        .map(|it| it.map(Arc::new))
        .collect()
}

/// A node's name without the ` #2` that tells it from an earlier one of that name.
fn unnumbered(name: &str) -> &str {
    match name.rsplit_once(" #") {
        Some((base, number)) if number.parse::<u32>().is_ok() => base,
        _ => name,
    }
}

/// Refuses a path that is not beside the model or below its folder.
fn read_beside(beside: Beside<'_>, path: &str) -> Result<Arc<[u8]>, Refusal> {
    let names: Vec<&str> = path
        .split(['/', '\\'])
        .filter(|&name| name != ".")
        .collect();
    if names
        .iter()
        .any(|name| matches!(*name, "" | "..") || name.contains(':'))
    {
        refuse!("the path `{path}` leaves the model's folder");
    }
    beside(&names.join("/")).map_err(|cause| Refusal(format!("`{path}` cannot be read: {cause}")))
}

impl Model {
    /// `file_name` tells the format.
    pub fn read(
        file_name: &str,
        bytes: &[u8],
        beside: Beside<'_>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let is_obj = file_name.to_ascii_lowercase().ends_with(".obj");
        let mut checksum = Checksum::default();
        checksum.add(file_name, bytes);
        let mut noting = |name: &str| beside(name).inspect(|bytes| checksum.add(name, bytes));
        let mut model = if is_obj {
            obj::read(bytes, &mut noting)?
        } else {
            gltf::read(bytes, &mut noting, progress)?
        };
        model.checksum = checksum.finish();
        match model.triangle_count() {
            0 => refuse!("it has no triangles"),
            1..=MAX_TRIANGLES => Ok(model),
            _ => refuse!("it is over the limit of {MAX_TRIANGLES} triangles"),
        }
    }

    /// Reads a glTF for its clips, so it need have no mesh.
    pub(crate) fn read_for_clips(
        bytes: &[u8],
        beside: Beside<'_>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        gltf::read(bytes, beside, progress)
    }

    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }

    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The node that `name` means as a bone. Nodes that share a name are numbered in file order, which
    /// a new export may change; so of those, a skin's joint goes first, and then a node with no mesh.
    pub(crate) fn bone_node(&self, name: &str) -> Option<usize> {
        self.best_namesake(name, |node| {
            (self.nodes[node].is_joint, !self.has_mesh(node))
        })
    }

    /// The node that `name` means as a mesh; see [`Self::bone_node`].
    pub(crate) fn mesh_node(&self, name: &str) -> Option<usize> {
        self.best_namesake(name, |node| self.has_mesh(node))
    }

    fn has_mesh(&self, node: usize) -> bool {
        self.meshes.iter().any(|mesh| mesh.node == node)
    }

    /// The highest-ranking of the nodes that share `name` but for their numbers. A tie goes to the
    /// exact name, and then to the first. A node with no namesakes must match exactly.
    fn best_namesake<R: Ord>(&self, name: &str, rank: impl Fn(usize) -> R) -> Option<usize> {
        let is_namesake = |&node: &usize| unnumbered(&self.nodes[node].name) == unnumbered(name);
        let is_exact = |node: usize| self.nodes[node].name == name;
        let namesakes: Vec<usize> = (0..self.nodes.len()).filter(is_namesake).collect();
        if let [only] = namesakes[..] {
            return is_exact(only).then_some(only);
        }
        namesakes
            .into_iter()
            .rev()
            .max_by_key(|&node| (rank(node), is_exact(node)))
    }

    /// The nodes that have meshes, each once.
    pub fn mesh_nodes(&self) -> Vec<usize> {
        self.meshes
            .chunk_by(|a, b| a.node == b.node)
            .map(|run| run[0].node)
            .collect()
    }

    pub fn is_below(&self, node: usize, ancestor: usize) -> bool {
        std::iter::successors(self.nodes[node].parent, |&it| self.nodes[it].parent)
            .any(|it| it == ancestor)
    }

    pub fn clip(&self, name: &str) -> Option<&ModelClip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    pub fn rest_pose(&self) -> ModelPose {
        let (nodes, morph_weights) = self
            .nodes
            .iter()
            .map(|node| (node.rest, node.morph_weights.clone()))
            .unzip();
        ModelPose {
            nodes,
            morph_weights,
        }
    }

    /// Each node's frame in the model's.
    pub fn node_matrices(&self, pose: &ModelPose) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(&pose.nodes) {
            let parent = node
                .parent
                .map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            matrices.push(parent * local.matrix());
        }
        matrices
    }

    pub fn bone_matrices(&self, nodes: &[Mat4]) -> Vec<Mat4> {
        self.bones
            .iter()
            .map(|bone| nodes[bone.node] * bone.inverse_bind)
            .collect()
    }

    pub fn rest_bones(&self) -> Vec<Mat4> {
        self.bone_matrices(&self.node_matrices(&self.rest_pose()))
    }

    /// At rest.
    pub fn bounds(&self) -> Option<Bounds> {
        *self.bounds.get_or_init(|| {
            let bones = self.rest_bones();
            let points = self.meshes.iter().flat_map(|mesh| mesh.skinned(&bones));
            Bounds::around(points.filter(|point| point.is_finite()))
        })
    }

    /// Each base colour's image at its own size, or `None` if it does not decode. The first call can take long.
    pub fn textures(&self) -> &[Option<Arc<Texture>>] {
        let bases = &self.images[..self.images.len() - self.map_count];
        self.textures.get_or_init(|| decode_all(bases))
    }

    /// The same for the images that follow those, which only a [`Pbr`] uses and no world needs.
    pub fn map_textures(&self) -> &[Option<Arc<Texture>>] {
        let maps = &self.images[self.images.len() - self.map_count..];
        self.map_textures.get_or_init(|| decode_all(maps))
    }

    pub(crate) fn has_decoded_textures(&self) -> bool {
        self.images.len() == self.map_count || self.textures.get().is_some()
    }

    /// The picture that a material shows, if it has one that decodes.
    pub fn picture_of(&self, material: usize) -> Option<&Pixels> {
        let image = self.materials[material].image?;
        self.images[image].pixels().as_ref().ok()
    }
}
