//! The game's work on its finished picture: bloom, and the colour grade.

use three_d::{Context, Interpolation, Texture2D, Viewport};

use super::programs::{Programs, Shader, ShaderFault};
use super::texture;

pub(super) struct Grade {
    /// The scene before the grade.
    pub scene: Texture2D,
    /// At half size. The bloom ends up in the first, and is blurred by way of the second.
    halves: [Texture2D; 2],
}

impl Grade {
    pub fn new(context: &Context, viewport: Viewport) -> Self {
        let smooth =
            |width, height| texture::<[u8; 4]>(context, width, height, Interpolation::Linear);
        Self {
            scene: smooth(viewport.width, viewport.height),
            halves: [0, 1].map(|_| smooth(viewport.width.div_ceil(2), viewport.height.div_ceil(2))),
        }
    }

    /// Makes the bloom of [`Self::scene`].
    pub fn make_bloom(&self, programs: &Programs) -> Result<(), ShaderFault> {
        let [bloom, spare] = &self.halves;
        let viewport = Viewport::new_at_origo(bloom.width(), bloom.height());
        let across = [1.0 / bloom.width() as f32, 0.0];
        let down = [0.0, 1.0 / bloom.height() as f32];
        let steps = [
            (Shader::Bright, &self.scene, bloom, [0.0; 2]),
            (Shader::Blur, bloom, spare, across),
            (Shader::Blur, spare, bloom, down),
        ];

        for (shader, source, target, pixel_step) in steps {
            target.as_color_target(None).write::<ShaderFault>(|| {
                let program = programs.get(shader)?;
                program.use_texture("picture", source);
                program.use_uniform_if_required("pixelStep", three_d::Vec2::from(pixel_step));
                programs.cover(program, viewport);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Draws the graded scene over all of the bound target.
    pub fn draw(&self, programs: &Programs, viewport: Viewport) -> Result<(), ShaderFault> {
        let program = programs.get(Shader::Grade)?;
        program.use_texture("picture", &self.scene);
        program.use_texture("bloom", &self.halves[0]);
        programs.cover(program, viewport);
        Ok(())
    }
}
