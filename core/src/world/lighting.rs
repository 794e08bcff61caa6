//! A world's own lights, ambient light and fog.

use glam::{Vec3, Vec4};

use crate::format::ozls::def_key;
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::def_named;
use crate::schema::DefType;

/// The engine's slots.
pub const MAX_LIGHTS: usize = 32;
const USUAL_AMBIENT: Vec3 = Vec3::splat(0.35);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Vec3,
    /// Where it shines; of length 1.
    pub direction: Vec3,
    /// Times the intensity.
    pub color: Vec3,
    /// `None` for a sun.
    pub radius: Option<f32>,
    /// The cosines of the half-angles at which it starts to fade and is gone.
    pub cones: [f32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    pub lights: Vec<Light>,
    pub ambient: Vec3,
    /// Its colour and density.
    pub fog: Vec4,
}

fn light(item: &Item) -> Option<Light> {
    let kind = item
        .kind()
        .filter(|kind| kind.schema().keyword == "light")?;
    let position = item.location()?;
    Some(Light {
        position,
        direction: (item.get(line_key::TARGET).unwrap_or_default() - position)
            .normalize_or(-Vec3::Z),
        color: item
            .get(line_key::COLOR)?
            .map(|channel| channel.rem_euclid(256.0))
            / 255.0
            * item.get(line_key::INTENSITY),
        radius: (kind != Kind::Sun).then(|| item.get(line_key::RADIUS)),
        cones: if kind == Kind::SpotLight {
            ["inner", "outer"].map(|key| item.number(key))
        } else {
            [-2.0, -3.0]
        },
    })
}

impl Lighting {
    /// The air is that of the smallest zone around `eye` that sets any, or else of the largest zone.
    pub fn of<'a>(files: &Files, items: impl Iterator<Item = &'a Item> + Clone, eye: Vec3) -> Self {
        let lights = items
            .clone()
            .filter_map(light)
            .filter(|it| it.color.is_finite())
            .take(MAX_LIGHTS)
            .collect();
        let mut zones: Vec<_> = items
            .filter(|it| it.kind() == Some(Kind::Zone))
            .filter_map(|it| Some((it.bounds()?, it)))
            .collect();
        zones.sort_by(|a, b| {
            b.0.size()
                .element_product()
                .total_cmp(&a.0.size().element_product())
        });
        let mut lighting = Self {
            lights,
            ambient: USUAL_AMBIENT,
            fog: Vec4::ZERO,
        };
        for (_, (_, zone)) in zones
            .iter()
            .enumerate()
            .filter(|(rank, (bounds, _))| *rank == 0 || bounds.contains(eye))
        {
            let def = zone
                .get(line_key::NAME)
                .and_then(|name| def_named(files, DefType::SkyZone, &name));
            let written = |switch, key| {
                zone.vector(key)
                    .filter(|_| zone.is_on(switch))
                    .map(|color| color / 255.0)
            };
            let ambient = written("applyAmbient", "ambientColor")
                .map(|it| it * zone.get(line_key::AMBIENT_INTENSITY));
            lighting.ambient = ambient
                .or_else(|| def?.get(def_key::AMBIENT_LIGHT))
                .unwrap_or(lighting.ambient);
            let fog = written("applyFog", "fogColor")
                .map(|color| color.extend(zone.get(line_key::FOG_DENSITY)));
            let of_def = || {
                Some(
                    def?.get(def_key::FOG_COLOR)?
                        .extend(def?.get(def_key::FOG_DENSITY)?),
                )
            };
            lighting.fog = fog.or_else(of_def).unwrap_or(lighting.fog);
        }
        lighting
    }
}
