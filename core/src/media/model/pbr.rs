//! What a glTF material says of its surface besides the base colour.

use glam::Vec3;

/// Each image is an index into the model's, and multiplies the factors that it is named for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pbr {
    pub metal: f32,
    pub roughness: f32,
    /// In linear light.
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Multiplies the base picture's alpha.
    pub alpha: f32,
    pub is_blended: bool,
    pub is_unlit: bool,
    pub is_double_sided: bool,
    /// Along U and V.
    pub wraps: [Wrap; 2],
    /// Roughness in green, and metal in blue.
    pub metal_roughness_image: Option<usize>,
    pub normal_image: Option<usize>,
    pub emissive_image: Option<usize>,
    pub occlusion_image: Option<usize>,
}

/// What a picture shows beyond its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl Default for Pbr {
    fn default() -> Self {
        Self {
            metal: 0.0,
            roughness: 0.65,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: 1.0,
            is_blended: false,
            is_unlit: false,
            is_double_sided: true,
            wraps: [Wrap::Repeat; 2],
            metal_roughness_image: None,
            normal_image: None,
            emissive_image: None,
            occlusion_image: None,
        }
    }
}

impl Pbr {
    /// Its metal and roughness, normal, emissive and occlusion images.
    pub fn maps(&self) -> [Option<usize>; 4] {
        [
            self.metal_roughness_image,
            self.normal_image,
            self.emissive_image,
            self.occlusion_image,
        ]
    }
}
