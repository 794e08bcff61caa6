//! Draws a list that has a floor: shadows, solid bodies, the floor, and then what is seen through.

use glam::Mat4;
use ozforge_core::space::Bounds;
use three_d::{ClearState, Cull, Program, RenderStates, Viewport, WriteMask};

use super::Renderer;
use super::passes::states;
use super::programs::{Shader, ShaderFault};
use super::shadows::{ShadowBox, Shadows, light_turn, to_key};
use super::uniforms::{use_lens, use_mat4, use_vec3, use_vec4};
use crate::{Batch, DrawList, Floor, Material, Pass};

/// A blended material that is less opaque than this casts no shadow.
const MIN_CASTING_ALPHA: f32 = 0.5;

/// What one picture of a stage is drawn with.
#[derive(Clone, Copy)]
pub(super) struct Staging<'a> {
    pub list: &'a DrawList,
    pub floor: &'a Floor,
    pub shadows: &'a Shadows,
    /// `None` where nothing casts a shadow.
    pub space: Option<ShadowBox>,
}

fn bodies(list: &DrawList) -> impl Iterator<Item = (&Batch, &Material)> {
    let batches = list.batches.iter().filter(|batch| !batch.pass.is_mark());
    batches.filter_map(|batch| Some((batch, batch.material.as_ref()?)))
}

fn casters(list: &DrawList) -> impl Iterator<Item = (&Batch, &Material)> {
    bodies(list).filter(|(_, it)| !it.pbr.is_blended || it.pbr.alpha >= MIN_CASTING_ALPHA)
}

fn placed_bounds((batch, material): (&Batch, &Material)) -> Bounds {
    let corners = material.bounds.corners();
    Bounds::around(corners.map(|it| batch.place.transform_point3(it))).unwrap_or(material.bounds)
}

impl<'a> Staging<'a> {
    pub fn new(list: &'a DrawList, floor: &'a Floor, shadows: &'a Shadows) -> Self {
        let bounds = casters(list).map(placed_bounds).reduce(Bounds::union);
        let bounds = bounds.filter(|_| floor.has_shadows);
        Self {
            list,
            floor,
            shadows,
            space: bounds.and_then(|bounds| ShadowBox::around(bounds, &list.lens)),
        }
    }

    fn use_shadow_box(&self, program: &Program) {
        let to_light = self.space.map_or(Mat4::IDENTITY, |it| it.view_projection);
        use_mat4(program, "toLight", to_light);
        program.use_uniform("shadowRadius", self.space.map_or(0.0, |it| it.radius));
    }
}

impl Renderer {
    /// This binds targets of its own, so it comes before the view's is bound.
    pub(super) fn cast_shadows(&self, staging: Staging<'_>) -> Result<(), ShaderFault> {
        let Some(space) = staging.space else {
            return Ok(());
        };
        let depths = &staging.shadows.depths;
        let viewport = Viewport::new_at_origo(depths.width(), depths.height());
        let states = RenderStates {
            write_mask: WriteMask::DEPTH,
            ..RenderStates::default()
        };

        let target = depths.as_depth_target();
        target.clear(ClearState::depth(1.0));
        target.write::<ShaderFault>(|| {
            for (batch, material) in casters(staging.list) {
                let has_holes = batch
                    .geometry
                    .vertices()
                    .next()
                    .is_some_and(|it| it.cutoff > 0);
                let is_cut = has_holes || material.pbr.is_blended;
                let shader = if is_cut {
                    Shader::CutShadow
                } else {
                    Shader::Shadow
                };
                let program = self.programs.get(shader)?;
                self.use_place(program, batch, staging.list);
                use_mat4(program, "viewProjection", space.view_projection);
                program.use_uniform("lift", 0.0_f32);
                if is_cut {
                    use_coverage(program, material);
                }
                self.draw_body(program, batch, states, viewport);
            }
            Ok(())
        })?;
        staging.shadows.soften(&self.programs, space)
    }

    pub(super) fn draw_stage(
        &self,
        staging: Staging<'_>,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        let Staging { list, .. } = staging;
        // A flat view from the side has no floor to see, so its grid stands behind the bodies.
        if let Some(grid) = &list.grid {
            self.draw_grid(grid, &list.lens, viewport)?;
        }

        let (mut blended, solid): (Vec<_>, Vec<_>) =
            bodies(list).partition(|(_, material)| material.pbr.is_blended);
        for (batch, material) in solid {
            let cull = if material.pbr.is_double_sided {
                Cull::None
            } else {
                Cull::Back
            };
            self.draw_lit(staging, (batch, material), cull, viewport)?;
        }
        self.draw_floor(staging, viewport)?;

        // From far to near, and within a mesh the far side first.
        let depth = |body| list.lens.depth(placed_bounds(body).centre());
        blended.sort_by(|&a, &b| depth(b).total_cmp(&depth(a)));
        for (batch, material) in blended {
            if material.pbr.is_double_sided {
                self.draw_lit(staging, (batch, material), Cull::Front, viewport)?;
            }
            self.draw_lit(staging, (batch, material), Cull::Back, viewport)?;
        }
        Ok(())
    }

    fn draw_lit(
        &self,
        staging: Staging<'_>,
        (batch, material): (&Batch, &Material),
        cull: Cull,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        let pbr = &material.pbr;
        let has_maps = pbr.maps().iter().any(Option::is_some);
        let shader = if has_maps {
            Shader::LitWithMaps
        } else if batch.pictures.0.is_empty() {
            Shader::Lit
        } else {
            Shader::LitWithPicture
        };
        let program = self.programs.get(shader)?;

        let lens = &staging.list.lens;
        self.use_place(program, batch, staging.list);
        staging.use_shadow_box(program);
        program.use_depth_texture("depths", &staging.shadows.depths);
        use_vec3(program, "toKey", to_key(lens));
        let turn = three_d::Mat3::from(light_turn(lens).to_cols_array_2d());
        program.use_uniform("lightTurn", turn);

        use_coverage(program, material);
        use_vec4(program, "tint", batch.look.tint);
        use_vec3(program, "emissive", pbr.emissive);
        program.use_uniform("metal", pbr.metal);
        program.use_uniform("roughness", pbr.roughness);
        program.use_uniform("glow", material.glow);
        program.use_uniform("isUnlit", i32::from(pbr.is_unlit));
        if has_maps {
            let layers = pbr.maps().map(|it| it.map_or(-1.0, |layer| layer as f32));
            use_vec4(program, "mapLayers", layers.into());
            program.use_uniform("normalScale", pbr.normal_scale);
            program.use_uniform("occlusionStrength", pbr.occlusion_strength);
        }

        let states = RenderStates {
            cull,
            ..states(batch.pass, false)
        };
        self.draw_body(program, batch, states, viewport);
        Ok(())
    }

    fn draw_body(
        &self,
        program: &Program,
        batch: &Batch,
        states: RenderStates,
        viewport: Viewport,
    ) {
        let buffers = self.buffers.get(&batch.geometry.id());
        let Some((buffers, atlas)) = buffers.zip(self.atlases.get(&batch.pictures)) else {
            return;
        };
        if buffers.vertex_count() == 0 {
            return;
        }
        if program.requires_uniform("atlas") {
            atlas.bind(program);
        }
        buffers.bind(program);
        program.draw_arrays(states, viewport, buffers.vertex_count());
    }

    fn draw_floor(&self, staging: Staging<'_>, viewport: Viewport) -> Result<(), ShaderFault> {
        let Staging { list, floor, .. } = staging;
        let program = self.programs.get(Shader::Floor)?;
        use_lens(program, &list.lens);
        staging.use_shadow_box(program);
        program.use_texture("shadow", staging.shadows.on_floor());
        use_vec3(program, "centre", floor.centre);
        program.use_uniform("radius", floor.radius);
        program.use_uniform("spacing", floor.spacing);
        use_vec3(program, "color", floor.color);
        use_vec3(program, "lineColor", floor.line_color);
        let states = states(Pass::Glass, false);
        self.programs.draw_unbuffered(program, states, viewport, 6);
        Ok(())
    }
}

/// All that `coverage.glsl` needs.
fn use_coverage(program: &Program, Material { pbr, .. }: &Material) {
    program.use_uniform("alpha", pbr.alpha);
    program.use_uniform("isBlended", i32::from(pbr.is_blended));
    let wraps = three_d::Vec2::from(pbr.wraps.map(|wrap| f32::from(wrap as u8)));
    program.use_uniform_if_required("wraps", wraps);
}
