//! Meshes that are drawn many times over: by several nodes, or by one that lists places.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::Reader;
use super::accessors::check_number_count;
use super::meshes::attribute;
use crate::base::Refusal;
use crate::media::model::Mesh;
use crate::media::model::size::Size;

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

    fn size_of(&self, primitive: &Primitive) -> Size {
        let positions = attribute(primitive, Semantic::Positions);
        let vertices = self.count_of(positions).unwrap_or(0);
        let morph_targets = primitive.targets.as_ref().map_or(0, Vec::len);
        Size {
            meshes: 1,
            triangles: self.triangles_of(primitive),
            vertices,
            morph_targets,
            morphed_vertices: vertices.saturating_mul(morph_targets),
        }
    }

    /// An attribute may declare more elements than there are vertices, and all of them are read.
    fn numbers_in(&self, primitive: &Primitive) -> usize {
        let targets = primitive.targets.iter().flatten();
        let of_targets = targets.flat_map(|it| [it.positions, it.normals]).flatten();
        let attributes = primitive.attributes.values().copied();
        let numbers_of = |accessor| {
            let count = self.count_of(Some(accessor)).unwrap_or(0);
            count.saturating_mul(self.accessors.width(accessor))
        };
        let accessors = attributes.chain(primitive.indices).chain(of_targets);
        accessors.map(numbers_of).fold(0, usize::saturating_add)
    }

    /// Refuses a scene that is over a limit by what it declares, before any of it is read.
    pub(super) fn count_instances(&self, nodes: &[&json::Node]) -> Result<(), Refusal> {
        let totals_of = |mesh: &json::Mesh| {
            let sizes = mesh.primitives.iter().map(|it| self.size_of(it));
            let numbers = mesh.primitives.iter().map(|it| self.numbers_in(it));
            (
                sizes.fold(Size::default(), Size::plus),
                numbers.fold(0, usize::saturating_add),
            )
        };
        let totals: Vec<_> = self.root.meshes.iter().map(totals_of).collect();

        let mut size = Size::default();
        let mut numbers = 0_usize;
        for node in nodes {
            let Some(&(its_size, its_numbers)) = node.mesh.and_then(|it| totals.get(it.value()))
            else {
                continue;
            };
            let places = accessors_of(node).into_iter();
            let copies = places.filter_map(|it| self.count_of(it)).max();
            // With no places, it is drawn once.
            let copies = copies.unwrap_or(1).max(1);
            size = size.plus(its_size.repeated(copies));
            numbers = numbers.saturating_add(its_numbers.saturating_mul(copies));
        }
        size.check()?;
        check_number_count(numbers)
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
