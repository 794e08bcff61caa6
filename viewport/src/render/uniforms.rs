//! Hands values to a shader program, in three-d's own types.

use glam::{Mat4, Vec3, Vec4};
use ozforge_core::space::to_view;
use three_d::Program;

use crate::{DrawList, Lens};

/// The length of `lights` in `surface.frag`. Each light takes three rows.
const MAX_LIGHT_ROWS: usize = 96;
/// The light count that tells the shader to light everything evenly.
const EVEN_LIGHT: i32 = -1;
/// The radius that is sent for a light that has none.
const NO_RADIUS: f32 = -1.0;

pub(super) fn use_vec3(program: &Program, name: &str, value: Vec3) {
    program.use_uniform(name, three_d::Vec3::from(value.to_array()));
}

pub(super) fn use_vec4(program: &Program, name: &str, value: Vec4) {
    program.use_uniform(name, three_d::Vec4::from(value.to_array()));
}

pub(super) fn use_mat4(program: &Program, name: &str, value: Mat4) {
    program.use_uniform(name, three_d::Mat4::from(value.to_cols_array_2d()));
}

pub(super) fn use_lens(program: &Program, lens: &Lens) {
    use_mat4(program, "viewProjection", lens.projection * lens.view);
    use_vec3(program, "eye", lens.eye);
}

pub(super) fn use_lighting(program: &Program, list: &DrawList) {
    program.use_uniform("clock", list.clock_secs);
    let Some(lighting) = &list.lighting else {
        program.use_uniform("lightCount", EVEN_LIGHT);
        return;
    };
    program.use_uniform("lightCount", lighting.lights.len() as i32);

    let rows = lighting.lights.iter().flat_map(|light| {
        let [inner, outer] = light.cones;
        let radius = light.radius.map_or(NO_RADIUS, |it| it.max(0.0));
        [
            to_view(light.position).extend(radius),
            to_view(light.direction).extend(inner),
            light.color.extend(outer),
        ]
    });
    // The spare row keeps the array from being empty in a world with no lights.
    let rows: Vec<_> = rows
        .chain([Vec4::ZERO])
        .take(MAX_LIGHT_ROWS)
        .map(|row| three_d::Vec4::from(row.to_array()))
        .collect();
    program.use_uniform_array("lights", &rows);
    use_vec3(program, "ambient", lighting.ambient);
    use_vec4(program, "fog", lighting.fog);
}
