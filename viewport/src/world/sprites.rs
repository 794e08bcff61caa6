//! Particles and flares, as squares that face the eye.

use glam::{Vec2, Vec3, Vec4};
use ozforge_core::ozone::effects::Particle;
use ozforge_core::ozone::lighting::Flare;
use ozforge_core::space::to_view;

use super::figures::quad;
use crate::draw::{layer_number, shading};
use crate::{Batch, Geometry, Lens, Look, Pass, Vertex};

/// `across` and `up` run from edge to edge. The corners take all else from `centre`.
fn square(centre: Vertex, across: Vec3, up: Vec3) -> [Vertex; 6] {
    quad(|uv: Vec2| Vertex {
        position: centre.position + across * (uv.x - 0.5) - up * (uv.y - 0.5),
        texel: uv.extend(centre.texel.z),
        ..centre
    })
}

fn vertex(position: Vec3, color: Vec4, lens: &Lens) -> Vertex {
    let [.., forward] = lens.axes();
    let color = color.to_array().map(|it| (it * 255.0).round() as u8);
    Vertex::new(to_view(position), -forward, color)
}

/// `layer` is where the particle's picture is, if it has one that has loaded.
pub(super) fn particle(particle: &Particle, layer: Option<usize>, lens: &Lens) -> [Vertex; 6] {
    let shape = if layer.is_some() {
        shading::USES_ALPHA
    } else {
        shading::DISC
    };
    let centre = Vertex {
        texel: Vec3::Z * layer_number(layer),
        shading: shading::AS_IS | shape,
        ..vertex(particle.position, particle.color, lens)
    };

    let [right, up, forward] = lens.axes();
    let streak = to_view(particle.streak);
    match forward.cross(streak).try_normalize() {
        Some(aside) => square(centre, aside * particle.size, streak),
        None => square(centre, right * particle.size, up * particle.size),
    }
}

/// `None` if there are none.
pub fn flare_batch(flares: &[Flare], lens: &Lens) -> Option<Batch> {
    let [right, up, _] = lens.axes();
    let corners = |flare: &Flare| {
        let centre = Vertex {
            shading: shading::AS_IS | shading::HALO | shading::FOGLESS,
            ..vertex(flare.position, flare.color, lens)
        };
        square(centre, right * flare.size, up * flare.size)
    };
    let vertices: Vec<Vertex> = flares.iter().flat_map(corners).collect();
    (!vertices.is_empty())
        .then(|| Batch::new(&Geometry::of(vertices), Pass::Added, Look::default()))
}
