//! Numbers a glTF's vertices as the game does: through `nodes` in the file's order, in the scene or not.

use gltf::json::mesh::{Primitive, Semantic};

use super::Reader;
use super::meshes::attribute;

impl Reader<'_> {
    /// Call it once the meshes have been read, while each has the number of its first vertex in its node.
    pub(super) fn number_vertices(&mut self) {
        let root = self.root;
        let total_of = |primitives: &[Primitive]| {
            let counts = primitives.iter().map(|it| self.vertex_count(it));
            counts.fold(0, usize::saturating_add)
        };
        let mesh_totals: Vec<usize> = root
            .meshes
            .iter()
            .map(|mesh| total_of(&mesh.primitives))
            .collect();

        let mut count = 0_usize;
        let mut first_of_place = vec![0; self.model.nodes.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            if let Some(&place) = self.place_of.get(&index) {
                first_of_place[place] = count;
            }
            let total = node.mesh.and_then(|mesh| mesh_totals.get(mesh.value()));
            count = count.saturating_add(total.copied().unwrap_or(0));
        }

        let numbering = &mut self.model.numbering;
        numbering.count = count;
        for (first, mesh) in numbering.firsts.iter_mut().zip(&self.model.meshes) {
            *first = first.saturating_add(first_of_place[mesh.node]);
        }
    }

    fn vertex_count(&self, primitive: &Primitive) -> usize {
        let positions = attribute(primitive, Semantic::Positions);
        let accessor = positions.and_then(|index| self.root.get(index));
        accessor.map_or(0, |it| usize::try_from(it.count.0).unwrap_or(usize::MAX))
    }
}
