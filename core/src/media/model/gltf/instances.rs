//! Meshes that are drawn many times over: by several nodes, or by one that lists places.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::Reader;
use super::meshes::attribute;
use crate::base::Refusal;
use crate::media::model::{Mesh, check_triangle_count};

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const ATTRIBUTES: [&str; 3] = ["TRANSLATION", "ROTATION", "SCALE"];

fn accessors_of(node: &json::Node) -> [Option<Index<json::Accessor>>; 3] {
    let extension = node
        .extensions
        .as_ref()
        .and_then(|it| it.others.get(INSTANCING));
    ATTRIBUTES.map(|name| {
        Some(Index::new(
            extension?["attributes"][name].as_u64()?.try_into().ok()?,
        ))
    })
}

impl Reader<'_> {
    fn count_of(&self, accessor: Option<Index<json::Accessor>>) -> Option<usize> {
        Some(usize::try_from(self.root.get(accessor?)?.count.0).unwrap_or(usize::MAX))
    }

    fn triangles_of(&self, primitive: &Primitive) -> usize {
        let corners = primitive
            .indices
            .or(attribute(primitive, Semantic::Positions));
        let corners = self.count_of(corners).unwrap_or(0);
        match primitive.mode {
            Checked::Valid(Mode::Triangles) => corners / 3,
            Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        }
    }

    /// Refuses a scene that is over the limit by what it declares, before any of it is read.
    pub(super) fn count_instances(&self, nodes: &[&json::Node]) -> Result<(), Refusal> {
        let total_of = |mesh: &json::Mesh| {
            let counts = mesh.primitives.iter().map(|it| self.triangles_of(it));
            counts.fold(0, usize::saturating_add)
        };
        let totals: Vec<usize> = self.root.meshes.iter().map(total_of).collect();
        let drawn = nodes.iter().filter_map(|node| {
            let copies = accessors_of(node)
                .into_iter()
                .filter_map(|it| self.count_of(it))
                .max();
            Some(
                totals
                    .get(node.mesh?.value())?
                    .saturating_mul(copies.unwrap_or(1)),
            )
        });
        check_triangle_count(drawn.fold(0, usize::saturating_add))
    }

    /// Fills the mesh with a copy of itself for each place that the node lists, if it lists any.
    pub(super) fn repeat(&mut self, node: &json::Node, mesh: &mut Mesh) -> Result<(), Refusal> {
        let [positions, rotations, scales] = accessors_of(node);
        let positions: Vec<Vec3> = self.accessors.vectors(positions)?;
        let rotations: Vec<Vec4> = self.accessors.vectors(rotations)?;
        let scales: Vec<Vec3> = self.accessors.vectors(scales)?;
        let count = positions.len().max(rotations.len()).max(scales.len());
        if count == 0 {
            return Ok(());
        }
        let numbers_a_vertex =
            Mesh::NUMBERS_A_VERTEX + 3 * mesh.morphs.len() + mesh.authored.numbers_a_vertex();
        self.accessors
            .spend(count.saturating_mul(mesh.positions.len() * numbers_a_vertex))?;

        let places = (0..count).map(|index| {
            let rotation = rotations
                .get(index)
                .map_or(Vec4::W, |it| it.normalize_or(Vec4::W));
            Mat4::from_scale_rotation_translation(
                scales.get(index).copied().unwrap_or(Vec3::ONE),
                Quat::from_vec4(rotation),
                positions.get(index).copied().unwrap_or_default(),
            )
        });
        *mesh = copies(mesh, places);
        Ok(())
    }
}

fn copies(one: &Mesh, places: impl Iterator<Item = Mat4>) -> Mesh {
    let mut all = Mesh {
        node: one.node,
        material: one.material,
        morphs: vec![Vec::new(); one.morphs.len()],
        ..Mesh::default()
    };
    for place in places {
        let mut copy = one.clone();
        copy.turn_round(|_| place.determinant() < 0.0);
        copy.move_vertices(|_| Some(place));
        all.append(&copy);
    }
    all
}
