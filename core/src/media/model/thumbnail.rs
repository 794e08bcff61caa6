//! A small picture of a model, drawn without the GPU so that any thread can make one.

use glam::{Quat, Vec2, Vec3, vec2};

use super::Model;
use crate::base::space::Bounds;
use crate::media::picture::{Pixels, pixel_at};

impl Model {
    /// Of the meshes whose nodes `is_shown` takes, turned by `yaw` and seen from ahead and a little aside.
    pub fn thumbnail(
        &self,
        side: usize,
        yaw_degrees: f32,
        is_shown: impl Fn(&str) -> bool,
    ) -> Pixels {
        let bones = self.rest_bones();
        let turn =
            Quat::from_rotation_x(0.35) * Quat::from_rotation_y(yaw_degrees.to_radians() - 0.6);
        let meshes = || {
            self.meshes
                .iter()
                .filter(|mesh| is_shown(&self.nodes[mesh.node].name))
        };
        let seen: Vec<Vec<Vec3>> = meshes()
            .map(|mesh| mesh.skinned(&bones).map(|at| turn * at).collect())
            .collect();
        let mut pixels = vec![[0; 4]; side * side];
        let mut depths = vec![f32::MIN; side * side];
        let Some(bounds) = Bounds::around(seen.iter().flatten().copied()) else {
            return pixels.into();
        };
        let scale = 0.9 * side as f32 / bounds.size().truncate().max_element();
        let on_picture =
            |at: Vec3| (at - bounds.centre()).truncate() * vec2(scale, -scale) + side as f32 / 2.0;
        for (mesh, seen) in meshes().zip(&seen) {
            let material = &self.materials[mesh.material];
            let picture = self.picture_of(mesh.material);
            for triangle in mesh
                .triangles
                .iter()
                .map(|triangle| triangle.map(|index| index as usize))
            {
                let corners = triangle.map(|index| seen[index]);
                let normal = (corners[1] - corners[0])
                    .cross(corners[2] - corners[0])
                    .normalize_or_zero();
                let light = 0.55 + 0.45 * normal.dot(Vec3::new(0.4, 0.6, 0.7)).abs();
                let [a, b, c] = corners.map(on_picture);
                let min = a.min(b).min(c).as_usizevec2();
                let max = a.max(b).max(c).as_usizevec2();
                for (x, y) in (min.y..=max.y.min(side - 1))
                    .flat_map(|y| (min.x..=max.x.min(side - 1)).map(move |x| (x, y)))
                {
                    let at = vec2(x as f32, y as f32) + 0.5;
                    let shares = Vec3::from(
                        [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from)),
                    ) / (b - a).perp_dot(c - a);
                    let depth = shares.dot(corners.map(|corner| corner.z).into());
                    if !(shares.min_element() >= 0.0 && depth > depths[y * side + x]) {
                        continue;
                    }
                    let uv: Vec2 = (0..3)
                        .map(|corner| mesh.uvs[triangle[corner]] * shares[corner])
                        .sum();
                    let texel = picture.map_or([255; 4], |picture| pixel_at(picture, uv));
                    if f32::from(texel[3]) >= material.cutoff * 255.0 {
                        let channel = |at: usize| {
                            let colors =
                                [texel[at], material.color[at], mesh.colors[triangle[0]][at]];
                            (colors
                                .map(|it| f32::from(it) / 255.0)
                                .iter()
                                .product::<f32>()
                                * light
                                * 255.0) as u8
                        };
                        (pixels[y * side + x], depths[y * side + x]) =
                            ([channel(0), channel(1), channel(2), 255], depth);
                    }
                }
            }
        }
        pixels.into()
    }
}
