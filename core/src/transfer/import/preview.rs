//! A picture of a model at the size that a plan gives it, with the player beside it.

use glam::{Mat4, Quat, Vec2, Vec3, vec3};

use super::Plan;
use crate::base::space::Bounds;
use crate::format::monster::MeshRole;
use crate::media::model::{Mesh, Model, ModelMaterial, SIDE_TURN, Surface, surfaces_thumbnail};
use crate::media::picture::Pixels;
use crate::monster::combat::Dummy;

const PLAYER_COLOR: [u8; 3] = [86, 156, 240];
/// The player's head, trunk, arms and legs, in a box whose sides are 1: the middle and the size of each.
const PLAYER_BOXES: [(Vec3, Vec3); 6] = [
    (vec3(0.0, 0.93, 0.0), vec3(0.34, 0.14, 0.36)),
    (vec3(0.0, 0.665, 0.0), vec3(0.62, 0.35, 0.36)),
    (vec3(0.42, 0.65, 0.0), vec3(0.16, 0.38, 0.2)),
    (vec3(-0.42, 0.65, 0.0), vec3(0.16, 0.38, 0.2)),
    (vec3(0.175, 0.245, 0.0), vec3(0.27, 0.49, 0.28)),
    (vec3(-0.175, 0.245, 0.0), vec3(0.27, 0.49, 0.28)),
];
/// The corners of each side of a box. A corner's bits say at which end of X, Y and Z it is.
const BOX_SIDES: [[u32; 4]; 6] = [
    [0, 1, 3, 2],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 3, 7, 5],
];

impl Plan {
    /// A square of `side` pixels, seen from ahead and a little aside.
    pub fn preview(&self, model: &Model, player: Dummy, side: usize) -> Pixels {
        let fit = Mat4::from_rotation_y(self.fit.yaw.to_radians())
            * Mat4::from_scale(Vec3::splat(self.metres_per_unit));
        let mut bones: Vec<Mat4> = model.rest_bones().iter().map(|&it| fit * it).collect();
        let is_shown =
            |mesh: &&Mesh| self.fit.role_of(&model.nodes[mesh.node].name) == MeshRole::Shown;
        let surfaces = model.meshes.iter().filter(is_shown).map(|mesh| Surface {
            mesh,
            material: &model.materials[mesh.material],
            picture: model.picture_of(mesh.material),
        });
        let mut surfaces: Vec<Surface<'_>> = surfaces.collect();

        // Both are equally far from the eye, so that their heights compare.
        let to_view = Quat::from_rotation_y(-SIDE_TURN);
        let points = surfaces.iter().flat_map(|it| it.mesh.skinned(&bones));
        if let Some(seen) = Bounds::around(points.map(|it| to_view * it)) {
            let spot = vec3(
                seen.max.x + 0.8 * player.size.x,
                seen.min.y,
                seen.centre().z,
            );
            // The player's box is wider than a person.
            let size = player.size.min(vec3(0.32, 1.0, 0.32) * player.size.y);
            bones.push(Mat4::from_translation(to_view.inverse() * spot) * Mat4::from_scale(size));
        } else {
            bones.push(Mat4::from_scale(player.size));
        }

        let figure = player_mesh((bones.len() - 1) as u16);
        let material = ModelMaterial {
            color: PLAYER_COLOR,
            ..ModelMaterial::default()
        };
        surfaces.push(Surface {
            mesh: &figure,
            material: &material,
            picture: None,
        });
        surfaces_thumbnail(&surfaces, &bones, side, 0.0)
    }
}

fn player_mesh(bone: u16) -> Mesh {
    let mut mesh = Mesh::default();
    for (middle, size) in PLAYER_BOXES {
        let first = mesh.positions.len() as u32;
        let corner = |bits: u8| Vec3::from([0, 1, 2].map(|axis| f32::from(bits >> axis & 1) - 0.5));
        mesh.positions
            .extend((0..8).map(|bits| middle + size * corner(bits)));
        for side in BOX_SIDES {
            let [a, b, c, d] = side.map(|it| first + it);
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    let count = mesh.positions.len();
    mesh.uvs = vec![Vec2::ZERO; count];
    mesh.colors = vec![[255; 3]; count];
    mesh.bones = vec![[bone; 4]; count];
    mesh.weights = vec![[1.0, 0.0, 0.0, 0.0]; count];
    mesh
}
