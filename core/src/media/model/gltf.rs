//! Reads the default scene of a `.glb` or `.gltf`.

use std::collections::{HashMap, HashSet};

use glam::{Affine2, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::{Checked, Error, Validate};
use gltf::json::{self, Root};

use super::accessors::{self, Accessors, MESHOPT};
use super::{Beside, Bone, Channel, Image, Mesh, Model, ModelClip, ModelMaterial, Node, Transform};
use crate::base::job::Progress;
use crate::base::{Refusal, text};
use crate::media::picture::to_srgb;
use crate::refuse;

const MAX_NODES: usize = 20_000;
const HANDLED: [&str; 4] = [
    MESHOPT,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
];

pub(super) fn read(
    bytes: &[u8],
    beside: Beside<'_>,
    progress: &Progress,
) -> Result<Model, Refusal> {
    let glb = bytes
        .starts_with(b"glTF")
        .then(|| container(bytes))
        .transpose()?;
    let root = document(
        glb.as_ref()
            .map_or(&bytes[text::body_start(bytes)..], |glb| &glb.json),
    )?;
    let accessors = Accessors::new(
        &root,
        glb.as_ref().and_then(|glb| glb.bin.as_deref()),
        beside,
    )?;
    let mut reader = Reader {
        root: &root,
        accessors,
        model: Model::default(),
        place_of: HashMap::new(),
    };
    reader.model.copyright = root.asset.copyright.clone().unwrap_or_default();
    reader.model.generator = root.asset.generator.clone().unwrap_or_default();
    reader.materials(beside)?;
    let nodes = reader.nodes()?;
    let parts = nodes.len() + root.animations.len();
    let mut skins = HashMap::new();
    for (place, node) in nodes.iter().enumerate() {
        progress.reach(place, parts)?;
        let name = reader.model.nodes[place].name.clone();
        reader
            .meshes(place, node, &mut skins)
            .map_err(|cause| Refusal(format!("`{name}`: {cause}")))?;
    }
    let mut names = Names::default();
    for (index, animation) in root.animations.iter().enumerate() {
        progress.reach(nodes.len() + index, parts)?;
        reader.clip(
            names.unique(animation.name.as_deref(), "clip", index),
            animation,
        )?;
    }
    Ok(reader.model)
}

fn container(bytes: &[u8]) -> Result<gltf::Glb<'_>, Refusal> {
    let declared = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map_or(12, |&it| u32::from_le_bytes(it) as usize);
    if !(20..=bytes.len()).contains(&declared) {
        refuse!(
            "the file is truncated: it has {} of {declared} bytes",
            bytes.len()
        );
    }
    gltf::Glb::from_slice(&bytes[..declared])
        .map_err(|error| Refusal(format!("the GLB is damaged: {error}")))
}

fn document(json: &[u8]) -> Result<Root, Refusal> {
    let mut root = Root::from_slice(json).map_err(|error| {
        Refusal(format!(
            "the file is {}: {error}",
            if error.is_eof() {
                "truncated"
            } else {
                "not glTF"
            }
        ))
    })?;
    if let Some(name) = root
        .extensions_required
        .drain(..)
        .find(|name| !HANDLED.contains(&name.as_str()))
    {
        refuse!("it requires the extension {name}, which is not supported");
    }
    // The crate's own validation indexes with these unchecked.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if let Some(index) = primitives
        .flat_map(|it| it.attributes.values())
        .find(|&&it| root.get(it).is_none())
    {
        refuse!("accessor {index} is out of range");
    }
    let mut flaw = None;
    root.validate(&root, json::Path::new, &mut |path, error| {
        let path = path().to_string();
        let is_harmless = path.contains(".attributes[")
            || path.ends_with(".bufferView") && error == Error::Missing;
        let what = if error == Error::IndexOutOfBounds {
            "is out of range"
        } else {
            "is missing or not valid"
        };
        flaw = flaw
            .take()
            .or((!is_harmless).then(|| Refusal(format!("{path} {what}"))));
    });
    flaw.map_or(Ok(root), Err)
}

/// Tells duplicate and missing names apart.
#[derive(Default)]
struct Names {
    taken: HashSet<String>,
    uses: HashMap<String, usize>,
}

impl Names {
    fn unique(&mut self, name: Option<&str>, kind: &str, index: usize) -> String {
        let base = name
            .filter(|name| !name.trim().is_empty())
            .map_or(format!("{kind} {index}"), str::to_owned);
        let uses = self.uses.entry(base.clone()).or_insert(1);
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            *uses += 1;
            name = format!("{base} #{uses}");
        }
        name
    }
}

struct Reader<'a> {
    root: &'a Root,
    accessors: Accessors<'a>,
    model: Model,
    /// Where each of the file's nodes is in the model.
    place_of: HashMap<usize, usize>,
}

impl<'a> Reader<'a> {
    /// One more follows the file's own, for primitives that name none.
    fn materials(&mut self, beside: Beside<'_>) -> Result<(), Refusal> {
        let mut images = HashMap::new();
        for (index, material) in self.root.materials.iter().enumerate() {
            let pbr = &material.pbr_metallic_roughness;
            let source = pbr
                .base_color_texture
                .as_ref()
                .and_then(|info| self.root.get(info.index))
                .map(|it| it.source);
            if let Some((source, image)) = source.and_then(|it| Some((it, self.root.get(it)?)))
                && !images.contains_key(&source)
            {
                images.insert(source, self.model.images.len());
                let bytes = match (image.buffer_view, &image.uri) {
                    (Some(view), _) => self.accessors.view(view)?.into(),
                    (None, Some(uri)) => accessors::fetch(uri, beside)?,
                    _ => refuse!("image {source} has no data"),
                };
                self.accessors.spend(bytes.len() / 4)?;
                self.model.images.push(Image::new(bytes));
            }
            let [red, green, blue, _] = pbr.base_color_factor.0.map(to_srgb);
            let is_opaque = matches!(material.alpha_mode, Checked::Valid(AlphaMode::Opaque));
            let glow = Vec3::from(material.emissive_factor.0).max_element();
            self.model.materials.push(ModelMaterial {
                name: material.name.clone().unwrap_or(format!("material {index}")),
                color: [red, green, blue],
                image: source.and_then(|source| images.get(&source).copied()),
                cutoff: if is_opaque {
                    0.0
                } else {
                    material.alpha_cutoff.map_or(0.5, |it| it.0)
                },
                // A texture, which is not read, would say where these apply.
                metal: if pbr.metallic_roughness_texture.is_some() {
                    0.0
                } else {
                    pbr.metallic_factor.0
                },
                glow: if material.emissive_texture.is_some() {
                    0.0
                } else {
                    glow
                },
            });
        }
        self.model.materials.push(ModelMaterial::default());
        Ok(())
    }

    fn nodes(&mut self) -> Result<Vec<&'a json::Node>, Refusal> {
        let root = self.root;
        if root.nodes.len() > MAX_NODES {
            refuse!("it is over the limit of {MAX_NODES} nodes");
        }
        let mut names = Names::default();
        let names: Vec<String> = root
            .nodes
            .iter()
            .enumerate()
            .map(|(at, node)| names.unique(node.name.as_deref(), "node", at))
            .collect();
        let joints: HashSet<usize> = root
            .skins
            .iter()
            .flat_map(|skin| &skin.joints)
            .map(|it| it.value())
            .collect();
        let children: HashSet<usize> = root
            .nodes
            .iter()
            .flat_map(|node| node.children.iter().flatten())
            .map(|it| it.value())
            .collect();
        let tops: Vec<usize> = match root
            .scene
            .and_then(|it| root.get(it))
            .or(root.scenes.first())
        {
            Some(scene) => scene.nodes.iter().map(|it| it.value()).collect(),
            None => (0..root.nodes.len())
                .filter(|index| !children.contains(index))
                .collect(),
        };
        // Some exporters leave the skeleton out of the scene.
        let strays = (0..root.nodes.len())
            .filter(|it| joints.contains(it) && !children.contains(it) && !tops.contains(it));
        let mut waiting: Vec<_> = tops
            .iter()
            .copied()
            .chain(strays)
            .rev()
            .map(|index| (index, None))
            .collect();
        let mut found = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let node = &root.nodes[index];
            let place = found.len();
            if self.place_of.insert(index, place).is_some() {
                refuse!(
                    "the node `{}` is in the scene twice, or is its own ancestor",
                    names[index]
                );
            }
            let rest = node
                .matrix
                .map(|it| Transform::of(Mat4::from_cols_array(&it)))
                .unwrap_or(Transform {
                    position: node.translation.map_or(Vec3::ZERO, Vec3::from),
                    rotation: Quat::from_vec4(
                        node.rotation
                            .map_or(Vec4::W, |it| it.0.into())
                            .normalize_or(Vec4::W),
                    ),
                    scale: node.scale.map_or(Vec3::ONE, Vec3::from),
                });
            if !rest.matrix().is_finite() {
                refuse!(
                    "the node `{}` has a transform that is not finite",
                    names[index]
                );
            }
            let mesh = node.mesh.and_then(|it| root.get(it));
            let mut morph_weights = node
                .weights
                .clone()
                .or(mesh.and_then(|it| it.weights.clone()))
                .unwrap_or_default();
            let targets = mesh.and_then(|it| it.primitives.first()?.targets.as_ref());
            morph_weights.resize(targets.map_or(0, Vec::len), 0.0);
            let name = names[index].clone();
            let is_joint = joints.contains(&index);
            self.model.nodes.push(Node {
                name,
                parent,
                rest,
                morph_weights,
                is_joint,
            });
            waiting.extend(
                node.children
                    .iter()
                    .flatten()
                    .rev()
                    .map(|child| (child.value(), Some(place))),
            );
            found.push(node);
        }
        Ok(found)
    }

    fn add_bone(&mut self, bone: Bone) -> Result<u16, Refusal> {
        self.model.bones.push(bone);
        u16::try_from(self.model.bones.len() - 1)
            .map_err(|_| Refusal("it has too many bones".to_owned()))
    }

    /// The bone of each of the skin's joints.
    fn skin(&mut self, skin: &json::Skin) -> Result<Vec<u16>, Refusal> {
        let binds = self
            .accessors
            .vectors::<16, [f32; 16]>(skin.inverse_bind_matrices)?;
        let bone = |(index, joint): (usize, &json::Index<json::Node>)| {
            let Some(&node) = self.place_of.get(&joint.value()) else {
                refuse!("joint {joint} is not in the scene")
            };
            self.add_bone(Bone {
                node,
                inverse_bind: binds
                    .get(index)
                    .map_or(Mat4::IDENTITY, Mat4::from_cols_array),
            })
        };
        skin.joints.iter().enumerate().map(bone).collect()
    }

    fn meshes(
        &mut self,
        place: usize,
        node: &json::Node,
        skins: &mut HashMap<usize, Vec<u16>>,
    ) -> Result<(), Refusal> {
        let Some(source) = node.mesh.and_then(|it| self.root.get(it)) else {
            return Ok(());
        };
        if let Some(skin) = node
            .skin
            .map(|it| it.value())
            .filter(|skin| !skins.contains_key(skin))
        {
            skins.insert(skin, self.skin(&self.root.skins[skin])?);
        }
        let skin = node.skin.and_then(|it| skins.get(&it.value()));
        let own_bone = self.add_bone(Bone {
            node: place,
            inverse_bind: Mat4::IDENTITY,
        })?;
        for primitive in &source.primitives {
            let mut mesh = Mesh {
                node: place,
                ..self.primitive(primitive, skin.map(Vec::as_slice))?
            };
            mesh.complete(own_bone)?;
            self.model
                .meshes
                .extend(Some(mesh).filter(|mesh| !mesh.triangles.is_empty()));
        }
        Ok(())
    }

    fn primitive(
        &mut self,
        primitive: &json::mesh::Primitive,
        skin: Option<&[u16]>,
    ) -> Result<Mesh, Refusal> {
        let of = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let material = primitive.material.and_then(|it| self.root.get(it));
        let texture = material.and_then(|it| it.pbr_metallic_roughness.base_color_texture.as_ref());
        let uv_transform = texture
            .and_then(|it| it.extensions.as_ref()?.texture_transform.as_ref())
            .map(|it| {
                Affine2::from_scale_angle_translation(
                    it.scale.0.into(),
                    -it.rotation.0,
                    it.offset.0.into(),
                )
            });
        let read = &mut self.accessors;
        let uvs: Vec<Vec2> = read.vectors(of(Semantic::TexCoords(
            texture.map_or(0, |it| it.tex_coord),
        )))?;
        let mut mesh = Mesh {
            material: primitive
                .material
                .map_or(self.root.materials.len(), |it| it.value()),
            positions: read.vectors(of(Semantic::Positions))?,
            normals: read.vectors(of(Semantic::Normals))?,
            uvs: uvs
                .into_iter()
                .map(|uv| uv_transform.unwrap_or_default().transform_point2(uv))
                .collect(),
            colors: read
                .vectors::<3, [f32; 3]>(of(Semantic::Colors(0)))?
                .iter()
                .map(|it| it.map(to_srgb))
                .collect(),
            ..Mesh::default()
        };
        for target in primitive.targets.iter().flatten() {
            read.spend(mesh.positions.len())?;
            mesh.morphs.push(read.vectors(target.positions)?);
        }
        if let Some(skin) = skin {
            mesh.weights = read.vectors(of(Semantic::Weights(0)))?;
            for joints in read.vectors::<4, [f32; 4]>(of(Semantic::Joints(0)))? {
                if let Some(joint) = joints
                    .into_iter()
                    .find(|&joint| joint as usize >= skin.len())
                {
                    refuse!(
                        "the joint index {joint} is out of range: the skin has {}",
                        skin.len()
                    );
                }
                mesh.bones.push(joints.map(|joint| skin[joint as usize]));
            }
        }
        let indices: Vec<u32> = match primitive.indices {
            Some(indices) => read
                .numbers(indices)?
                .iter()
                .map(|&index| index as u32)
                .collect(),
            None => (0..mesh.positions.len() as u32).collect(),
        };
        let runs = indices.windows(3).enumerate();
        mesh.triangles = match primitive.mode.unwrap() {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleStrip => runs
                .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
                .collect(),
            Mode::TriangleFan => indices
                .windows(3)
                .map(|run| [indices[0], run[1], run[2]])
                .collect(),
            _ => Vec::new(),
        };
        Ok(mesh)
    }

    fn clip(&mut self, name: String, animation: &json::Animation) -> Result<(), Refusal> {
        let mut clip = ModelClip {
            name,
            length_secs: 0.0,
            channels: Vec::new(),
        };
        for channel in &animation.channels {
            if self.root.get(channel.target.node).is_none() {
                refuse!(
                    "`{}` animates node {}, which is out of range",
                    clip.name,
                    channel.target.node
                );
            }
            let (Some(&node), Checked::Valid(property)) = (
                self.place_of.get(&channel.target.node.value()),
                channel.target.path,
            ) else {
                continue;
            };
            let sampler = &animation.samplers[channel.sampler.value()];
            let times = self.accessors.numbers(sampler.input)?;
            let values = self.accessors.numbers(sampler.output)?;
            let width = match property {
                Property::Rotation => 4,
                Property::MorphTargetWeights => self.model.nodes[node].morph_weights.len(),
                _ => 3,
            };
            let interpolation = sampler.interpolation.unwrap();
            if values.len()
                < times.len()
                    * width
                    * if interpolation == Interpolation::CubicSpline {
                        3
                    } else {
                        1
                    }
            {
                refuse!("`{}` has fewer values than keys", clip.name);
            }
            if let Some(&last) = times.last() {
                clip.length_secs = clip.length_secs.max(last);
                clip.channels.push(Channel {
                    node,
                    property,
                    interpolation,
                    times,
                    values,
                    width,
                });
            }
        }
        self.model.clips.push(clip);
        Ok(())
    }
}
