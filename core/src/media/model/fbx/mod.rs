//! Reads an FBX, binary or text, in metres with Y up.

mod clips;
mod materials;
mod meshes;

use std::collections::HashMap;

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};

use super::names::Names;
use super::numbering::Numbering;
use super::size::Size;
use super::{Beside, MAX_NODES, Model, Node, Transform};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::refuse;

/// For each of the decoder's two heaps. A small file can declare far more than it holds.
const MAX_DECODER_BYTES: usize = 1 << 30;

struct Reader<'a> {
    scene: &'a ufbx::Scene,
    model: Model,
    /// Where each of the file's nodes is in the model, by its id among the nodes.
    place_of: HashMap<u32, usize>,
    /// The model's bones, by their nodes.
    bones_of: HashMap<usize, Vec<u16>>,
}

fn limited() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit: MAX_DECODER_BYTES,
        ..Default::default()
    }
}

fn damaged(error: ufbx::Error) -> Refusal {
    Refusal(format!(
        "the FBX cannot be read: {}",
        error.description.to_lowercase()
    ))
}

/// `stem` is the file's name without its extension.
pub(super) fn read(
    stem: &str,
    bytes: &[u8],
    beside: Beside<'_>,
    progress: &Progress,
) -> Result<Model, Refusal> {
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // These leave a plain tree of transforms, as glTF has.
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(damaged)?;
    let mut reader = Reader {
        scene: &scene,
        model: Model {
            generator: scene.metadata.creator.to_string(),
            ..Model::default()
        },
        place_of: HashMap::new(),
        bones_of: HashMap::new(),
    };

    let nodes = reader.nodes()?;
    let sizes = nodes.iter().map(|node| meshes::size_of(node));
    sizes.fold(Size::default(), Size::plus).check()?;
    reader.materials(beside);

    let steps = nodes.len() + scene.anim_stacks.len();
    for (place, node) in nodes.iter().enumerate() {
        progress.reach(place, steps)?;
        if let Err(cause) = reader.meshes(place, node) {
            refuse!("`{}`: {cause}", reader.model.nodes[place].name);
        }
    }
    reader.model.numbering = Numbering::of_corners(&reader.model.meshes);

    let mut names = Names::default();
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        progress.reach(nodes.len() + index, steps)?;
        // Mixamo gives every clip this name, and says what it is in the file's.
        let name = match &*stack.element.name {
            "mixamo.com" => stem,
            name => name,
        };
        reader.clip(names.unique(Some(name), "clip", index), stack, &nodes)?;
    }
    if !scene.lights.is_empty() {
        reader.model.note("its lights are left out");
    }
    Ok(reader.model)
}

impl<'a> Reader<'a> {
    /// Adds the nodes to the model, depth first, and returns the file's own in that order.
    fn nodes(&mut self) -> Result<Vec<&'a ufbx::Node>, Refusal> {
        if self.scene.nodes.len() > MAX_NODES {
            refuse!("it is over the limit of {MAX_NODES} nodes");
        }
        let children = |node: &'a ufbx::Node| node.children.iter().rev().map(|it| &**it);
        let mut names = Names::default();
        let mut found = Vec::new();
        let mut waiting: Vec<_> = children(&self.scene.root_node)
            .map(|it| (it, None))
            .collect();
        while let Some((node, parent)) = waiting.pop() {
            let place = found.len();
            let name = names.unique(Some(&node.element.name), "node", place);
            let rest = Transform {
                position: vector(node.local_transform.translation),
                rotation: rotation(node.local_transform.rotation),
                scale: vector(node.local_transform.scale),
            };
            if !rest.matrix().is_finite() {
                refuse!("the node `{name}` has a transform that is not finite");
            }

            self.place_of.insert(node.element.typed_id, place);
            self.model.nodes.push(Node {
                name,
                parent,
                rest,
                morph_weights: meshes::morphs_of(node).map(|it| it.weight as f32).collect(),
                is_joint: node.bone.is_some(),
            });
            found.push(node);
            waiting.extend(children(node).map(|child| (child, Some(place))));
        }
        Ok(found)
    }
}

fn vector(it: ufbx::Vec3) -> Vec3 {
    DVec3::new(it.x, it.y, it.z).as_vec3()
}

fn rotation(it: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(it.x, it.y, it.z, it.w).as_quat()
}

fn matrix(it: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [it.m00, it.m10, it.m20, 0.0],
        [it.m01, it.m11, it.m21, 0.0],
        [it.m02, it.m12, it.m22, 0.0],
        [it.m03, it.m13, it.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}
