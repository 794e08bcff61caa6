//! Draws the batches of a list, pass by pass, into the bound target.

use glam::{Mat3, Vec3};
use ozforge_core::monster::MAX_BONES;
use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, DepthTest, Program, RenderStates, Viewport,
    WriteMask,
};

use super::Renderer;
use super::atlas::CoverAtlas;
use super::programs::{Shader, ShaderFault};
use super::uniforms::{use_lens, use_lighting, use_vec3, use_vec4};
use crate::{Batch, DrawList, Grid, Lens, Pass};

/// Each pair multiplies what is drawn, and what is there already.
fn blend(color: [BlendMultiplierType; 2], alpha: [BlendMultiplierType; 2]) -> Blend {
    Blend::Enabled {
        source_rgb_multiplier: color[0],
        destination_rgb_multiplier: color[1],
        source_alpha_multiplier: alpha[0],
        destination_alpha_multiplier: alpha[1],
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    }
}

pub(super) fn states(pass: Pass, is_in_game_light: bool) -> RenderStates {
    use BlendMultiplierType::{DstColor, One, OneMinusSrcAlpha, SrcAlpha, Zero};
    let blend = match pass {
        // The game blends even solid things by their pictures' alpha.
        Pass::Sky | Pass::Solid if !is_in_game_light => Blend::Disabled,
        Pass::Multiplied => blend([DstColor, Zero], [Zero, One]),
        Pass::Added => blend([SrcAlpha, One], [Zero, One]),
        _ => blend([SrcAlpha, OneMinusSrcAlpha], [One, OneMinusSrcAlpha]),
    };
    let (depth_test, write_mask) = match pass {
        Pass::Solid => (DepthTest::Less, WriteMask::COLOR_AND_DEPTH),
        Pass::Hidden => (DepthTest::Greater, WriteMask::COLOR),
        _ => (DepthTest::LessOrEqual, WriteMask::COLOR),
    };
    RenderStates {
        write_mask,
        depth_test,
        blend,
        ..RenderStates::default()
    }
}

impl Renderer {
    /// What the game would draw too.
    pub(super) fn draw_scene(
        &self,
        list: &DrawList,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        // Where nothing solid is blended, the sky goes second and is shaded only where it shows.
        let first = match list.lighting {
            Some(_) => [Pass::Sky, Pass::Solid],
            None => [Pass::Solid, Pass::Sky],
        };
        self.draw_passes(&first, list, viewport)?;
        self.draw_passes(
            &[Pass::Translucent, Pass::Multiplied, Pass::Added],
            list,
            viewport,
        )
    }

    /// What only the editor draws.
    pub(super) fn draw_marks(
        &self,
        list: &DrawList,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        // A stage has drawn its grid already, behind its bodies.
        if let (Some(grid), None) = (&list.grid, &list.floor) {
            self.draw_grid(grid, &list.lens, viewport)?;
        }
        self.draw_passes(&[Pass::Glass, Pass::Hidden], list, viewport)
    }

    fn draw_passes(
        &self,
        passes: &[Pass],
        list: &DrawList,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        for &pass in passes {
            for batch in list.batches.iter().filter(|batch| batch.pass == pass) {
                self.draw_batch(batch, list, viewport)?;
            }
        }
        Ok(())
    }

    fn draw_batch(
        &self,
        batch: &Batch,
        list: &DrawList,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        let buffers = self.buffers.get(&batch.geometry.id());
        let atlas = match &batch.cover {
            Some(cover) => self.covers.get(&cover.id).map(CoverAtlas::atlas),
            None => self.atlases.get(&batch.pictures),
        };
        let Some((buffers, atlas)) = buffers.zip(atlas) else {
            return Ok(());
        };
        if buffers.vertex_count() == 0 {
            return Ok(());
        }

        // The sky looks the same in either light, and the even one costs less.
        let is_lit = batch.pass != Pass::Sky && !batch.pass.is_mark();
        let lighting = list.lighting.as_ref().filter(|_| is_lit);
        let program = self.programs.get(match (lighting, batch.has_maps) {
            (None, false) => Shader::Even,
            (None, true) => Shader::EvenWithMaps,
            (Some(_), false) => Shader::Game,
            (Some(_), true) => Shader::GameWithMaps,
        })?;
        match lighting {
            Some(lighting) => use_lighting(program, lighting),
            None => use_look(program, batch, &list.lens, viewport),
        }

        self.use_place(program, batch, list);
        atlas.bind(program);
        buffers.bind(program);
        let states = states(batch.pass, lighting.is_some());
        let count = batch.places().count() as u32;
        program.draw_arrays_instanced(states, viewport, buffers.vertex_count(), count);
        Ok(())
    }

    /// All that `surface.vert` needs.
    pub(super) fn use_place(&self, program: &Program, batch: &Batch, list: &DrawList) {
        program.use_texture("jointMatrices", &self.joints);
        if !batch.joints.is_empty() {
            let joints = batch.joints.iter();
            let mut columns: Vec<[f32; 4]> =
                joints.flat_map(|joint| joint.to_cols_array_2d()).collect();
            columns.resize(4 * MAX_BONES, [0.0; 4]);
            self.joints.fill(&columns);
        }
        program.use_uniform("isSkinned", i32::from(!batch.joints.is_empty()));

        // Translucent faces are lifted toward the eye, so that they do not flicker on solid ones.
        let lens = &list.lens;
        let lift = 0.002 * lens.camera.distance / lens.depth(lens.camera.pivot);
        let is_lifted =
            batch.pass.is_mark() || (batch.pass > Pass::Solid && list.lighting.is_none());
        program.use_uniform("lift", if is_lifted { lift } else { 0.0 });

        use_lens(program, lens);
        self.places.bind(program, batch);
        program.use_uniform("isSky", i32::from(batch.pass == Pass::Sky));
        program.use_uniform_if_required("clock", list.clock_secs);
    }

    pub(super) fn draw_grid(
        &self,
        grid: &Grid,
        lens: &Lens,
        viewport: Viewport,
    ) -> Result<(), ShaderFault> {
        let program = self.programs.get(Shader::Grid)?;
        use_lens(program, lens);

        // The shader draws on Y = 0, so the axis that the grid faces is swapped with Y.
        let facing = if lens.camera.is_flat {
            lens.view.row(2).truncate().abs().max_position()
        } else {
            1
        };
        let axes = [[1, 0, 2], [0, 1, 2], [0, 2, 1]][facing];
        let plane = Mat3::from_cols(
            Vec3::AXES[axes[0]],
            Vec3::AXES[axes[1]],
            Vec3::AXES[axes[2]],
        );
        let mut eye = plane * lens.camera.eye();
        if lens.camera.is_flat {
            eye.y = 0.0;
        }

        program.use_uniform("plane", three_d::Mat3::from(plane.to_cols_array_2d()));
        use_vec3(program, "eye", eye);
        program.use_uniform("reach", grid.reach);
        program.use_uniform("spacing", grid.spacing);
        program.use_uniform("period", grid.period);
        use_vec4(program, "color", grid.color);
        use_vec3(program, "xColor", grid.axis_colors[axes[0]]);
        use_vec3(program, "zColor", grid.axis_colors[axes[2]]);

        let depth_test = if lens.camera.is_flat {
            DepthTest::Always
        } else {
            DepthTest::LessOrEqual
        };
        let states = RenderStates {
            depth_test,
            ..states(Pass::Glass, false)
        };
        self.programs.draw_unbuffered(program, states, viewport, 6);
        Ok(())
    }
}

/// All that `even.frag` needs.
fn use_look(program: &Program, batch: &Batch, lens: &Lens, viewport: Viewport) {
    let look = batch.look;
    let is_blended = batch.pass > Pass::Solid;
    let edge_points = if is_blended { 1.25 } else { 1.1 };
    program.use_uniform("isBlended", i32::from(is_blended));
    program.use_uniform(
        "edgePixels",
        look.edge_width * edge_points * viewport.width as f32 / lens.size.x,
    );

    use_vec4(program, "tint", look.tint);
    program.use_uniform("edgeBrightness", look.edge_brightness);
    program.use_uniform("edgeAlpha", look.edge_alpha);
    let edge_color = look.edge_color.map(|color| color.extend(1.0));
    use_vec4(program, "edgeColor", edge_color.unwrap_or_default());
    program.use_uniform("relief", look.relief);
    program.use_uniform("metal", look.metal);
    program.use_uniform("glow", look.glow);
}
