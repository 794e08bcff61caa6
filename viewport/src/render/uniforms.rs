//! Hands values to a shader program, in three-d's own types.

use glam::{Mat4, Vec3, Vec4};
use ozforge_core::ozone::lighting::Lighting;
use ozforge_core::space::to_view;
use three_d::Program;

use crate::Lens;

/// The radius that is sent for a sun.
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

pub(super) fn use_lighting(program: &Program, lighting: &Lighting) {
    let rows = lighting.lights.iter().flat_map(|light| {
        let [inner, outer] = light.cones;
        [
            to_view(light.position).extend(light.radius.unwrap_or(NO_RADIUS)),
            to_view(light.direction).extend(inner),
            light.color.extend(outer),
        ]
    });
    let rows: Vec<_> = rows
        .map(|row| three_d::Vec4::from(row.to_array()))
        .collect();
    program.use_uniform("lightCount", lighting.lights.len() as i32);
    if !rows.is_empty() {
        program.use_uniform_array("lights", &rows);
    }

    use_vec3(program, "ambient", lighting.ambient);
    use_vec4(program, "fog", lighting.fog);
    program.use_uniform("fogRange", three_d::Vec2::from(lighting.fog_range));
    program.use_uniform("drawsBackdrops", i32::from(lighting.draws_backdrops));
}
