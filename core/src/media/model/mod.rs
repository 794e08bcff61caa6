//! A glTF, FBX or OBJ model, decoded. Every vertex hangs on bones; a rigid mesh has one of its own.

pub(crate) mod authored;
mod checksum;
mod clip;
mod fbx;
mod gltf;
mod mesh;
mod names;
mod numbering;
mod obj;
mod outside;
mod pbr;
mod placing;
mod size;
mod thumbnail;
mod webp;

pub(crate) use outside::place_of_copy;
use outside::read_beside;
pub(crate) use thumbnail::{Facet, SIDE_TURN, Surface, facets_thumbnail, surfaces_thumbnail};

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Quat, Vec3};
use image::ImageFormat;

pub use authored::{AuthoredMaterial, AuthoredVertices};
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
const MAX_NODES: usize = 20_000;
const FOUR_BONES: &str = "a vertex follows only the four bones that pull it most";
/// Ends the note on a material's extension that the web export passes on.
pub(crate) const NOT_DRAWN: &str = "is not drawn in the editor";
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
    /// What was mended or left out in reading it.
    pub notes: Vec<String>,
    /// The paths, as written, of the pictures that it does without because they lie outside its folder.
    pub outside_pictures: Vec<String>,
    numbering: numbering::Numbering,
    /// The pictures that the model does without, since they cannot be read, each with the reason.
    pub(crate) missing_pictures: Vec<Refusal>,
    bounds: OnceLock<Option<Bounds>>,
    textures: OnceLock<Vec<Option<Arc<Texture>>>>,
    /// How many of the images, from the end, give no material its base colour.
    map_count: usize,
    map_textures: OnceLock<Vec<Option<Arc<Texture>>>>,
    /// Those that only a material's extensions use, which the editor does not draw.
    extension_images: Vec<Image>,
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
    /// As a glTF has it.
    pub authored: Option<Arc<AuthoredMaterial>>,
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
            authored: None,
        }
    }
}

impl ModelMaterial {
    /// Each image that it uses, for [`Model::any_image`]. One may come twice.
    pub(crate) fn images(&self) -> impl Iterator<Item = usize> {
        let maps = self.pbr.map(|pbr| pbr.maps()).unwrap_or_default();
        let authored = self.authored.iter().flat_map(|it| it.textures.values());
        let drawn = maps.into_iter().chain([self.image]).flatten();
        drawn.chain(authored.map(|it| it.image))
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
            bytes: webp::as_png(&bytes).map_or(bytes, Arc::from),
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

fn check_triangle_count(count: usize) -> Result<(), Refusal> {
    if count > MAX_TRIANGLES {
        refuse!("it is over the limit of {MAX_TRIANGLES} triangles");
    }
    Ok(())
}

impl Model {
    /// `file_name` tells the format.
    pub fn read(
        file_name: &str,
        bytes: &[u8],
        beside: Beside<'_>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let mut checksum = Checksum::default();
        checksum.add(file_name, bytes);
        let mut noting = |name: &str| beside(name).inspect(|bytes| checksum.add(name, bytes));
        let mut model = Self::read_for_clips(file_name, bytes, &mut noting, progress)?;
        model.checksum = checksum.finish();

        if model.triangle_count() == 0 {
            let advice = if model.clips.is_empty() {
                ""
            } else {
                ", only clips; Monster > Borrow clips from a file takes those"
            };
            refuse!("it has no triangles{advice}");
        }
        check_triangle_count(model.triangle_count())?;
        Ok(model)
    }

    /// Like [`Self::read`], but it need have no mesh.
    pub(crate) fn read_for_clips(
        file_name: &str,
        bytes: &[u8],
        beside: Beside<'_>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
        match extension.to_ascii_lowercase().as_str() {
            "obj" => obj::read(bytes, beside),
            "fbx" => fbx::read(stem, bytes, beside, progress),
            _ => gltf::read(bytes, beside, progress),
        }
    }

    /// Whether a model could show these bytes as a picture.
    pub(crate) fn is_picture(bytes: &Arc<[u8]>) -> bool {
        Image::new(bytes.clone()).pixels().is_ok()
    }

    fn note(&mut self, note: &str) {
        if self.notes.iter().all(|it| it != note) {
            self.notes.push(note.to_owned());
        }
    }

    fn add_bone(&mut self, bone: Bone) -> Result<u16, Refusal> {
        let Ok(index) = u16::try_from(self.bones.len()) else {
            refuse!("it has too many bones")
        };
        self.bones.push(bone);
        Ok(index)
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

    /// The extensions' images are numbered after the others.
    pub(crate) fn any_image(&self, index: usize) -> &Image {
        match index.checked_sub(self.images.len()) {
            Some(past) => &self.extension_images[past],
            None => &self.images[index],
        }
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
