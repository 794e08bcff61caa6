//! The stage's lights, and the shadows that the key light casts on bodies and on the floor.

use glam::camera::rh::proj::opengl::orthographic;
use glam::{Mat3, Mat4, Vec3, vec3};
use ozforge_core::space::Bounds;
use three_d::{Context, DepthTexture2D, Interpolation, Texture2D, Viewport, Wrapping};

use super::programs::{Programs, Shader, ShaderFault};
use super::texture;
use super::uniforms::use_mat4;
use crate::Lens;

/// In texels. `lights.glsl` has the first too.
const DEPTH_SIDE: u32 = 768;
const FLOOR_SIDE: u32 = 192;
/// Toward the key light, for a camera that looks along -Z.
const TO_KEY: Vec3 = vec3(-0.56, 0.76, 0.33);
/// The shadowed space grows in steps of this factor, so that shadows hold still during a motion.
const SIZE_STEP: f32 = 1.25;
/// Leaves room around the bodies for their shadows to blur into.
const MARGIN: f32 = 1.3;

/// The lights go round with the camera, so that every side of a body can be seen in a good light.
pub(super) fn light_turn(lens: &Lens) -> Mat3 {
    Mat3::from_rotation_y(lens.camera.yaw_radians)
}

pub(super) fn to_key(lens: &Lens) -> Vec3 {
    light_turn(lens) * TO_KEY.normalize()
}

/// What the key light sees.
#[derive(Clone, Copy)]
pub(super) struct ShadowBox {
    /// Into a cube from -1 to 1, which is twice as deep as it is wide.
    pub view_projection: Mat4,
    pub radius: f32,
}

impl ShadowBox {
    /// `None` for bounds that no shadow can be worked out for.
    pub fn around(bounds: Bounds, lens: &Lens) -> Option<Self> {
        let least = (bounds.size().length() / 2.0 * MARGIN).max(0.05);
        let radius = SIZE_STEP.powf(least.log(SIZE_STEP).ceil());

        let back = to_key(lens);
        let right = Vec3::Y.cross(back).normalize();
        let turn = Mat3::from_cols(right, back.cross(right), back).transpose();
        let texel = 2.0 * radius / DEPTH_SIDE as f32;
        let centre = (turn * bounds.centre() / texel).round() * texel;

        let depth = 2.0 * radius;
        let view_projection = orthographic(-radius, radius, -radius, radius, -depth, depth)
            * Mat4::from_translation(-centre)
            * Mat4::from_mat3(turn);
        view_projection.is_finite().then_some(Self {
            view_projection,
            radius,
        })
    }
}

pub(super) struct Shadows {
    /// How far from the light the nearest body is.
    pub depths: DepthTexture2D,
    /// How dark the floor is, as the light sees it. It is blurred by way of the second.
    floors: [Texture2D; 2],
}

impl Shadows {
    pub fn new(context: &Context) -> Self {
        let clamp = Wrapping::ClampToEdge;
        let floor = |_| texture::<[u8; 4]>(context, FLOOR_SIDE, FLOOR_SIDE, Interpolation::Linear);
        Self {
            depths: DepthTexture2D::new::<f32>(context, DEPTH_SIDE, DEPTH_SIDE, clamp, clamp),
            floors: [0, 1].map(floor),
        }
    }

    pub fn on_floor(&self) -> &Texture2D {
        &self.floors[0]
    }

    /// Works the floor's shadow out in a small picture, so that the floor itself costs one sample a pixel.
    pub fn soften(&self, programs: &Programs, space: ShadowBox) -> Result<(), ShaderFault> {
        let [floor, spare] = &self.floors;
        let viewport = Viewport::new_at_origo(FLOOR_SIDE, FLOOR_SIDE);
        floor.as_color_target(None).write::<ShaderFault>(|| {
            let program = programs.get(Shader::Penumbra)?;
            program.use_depth_texture("depths", &self.depths);
            use_mat4(program, "fromLight", space.view_projection.inverse());
            programs.cover(program, viewport);
            Ok(())
        })?;

        let step = 0.6 / FLOOR_SIDE as f32;
        for (source, target, step) in [(floor, spare, [step, 0.0]), (spare, floor, [0.0, step])] {
            target.as_color_target(None).write::<ShaderFault>(|| {
                let program = programs.get(Shader::Blur)?;
                program.use_texture("picture", source);
                program.use_uniform("pixelStep", three_d::Vec2::from(step));
                programs.cover(program, viewport);
                Ok(())
            })?;
        }
        Ok(())
    }
}
