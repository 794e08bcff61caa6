//! The stage that a monster is shown on, and the materials that its lights shine on.

use glam::Vec3;
use ozforge_core::model::Pbr;
use ozforge_core::space::Bounds;

/// A floor at Y = 0 that fades out around `centre`. Colours are sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    pub centre: Vec3,
    pub radius: f32,
    pub color: Vec3,
    pub line_color: Vec3,
    /// Between its lines.
    pub spacing: f32,
    pub has_shadows: bool,
}

/// A batch that has one is drawn in the stage's lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Its images are layers of the batch's pictures.
    pub pbr: Pbr,
    /// The share of the base colour that shines by itself.
    pub glow: f32,
    /// Around the posed vertices, before the batch's `place`.
    pub bounds: Bounds,
}
