//! A world's own lights, ambient light and fog.

use glam::{Vec3, Vec4};

use crate::base::space::Bounds;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::def_named;
use crate::schema::DefType;

/// How many lights the engine can draw at once.
pub const MAX_LIGHTS: usize = 32;
const DEFAULT_AMBIENT: Vec3 = Vec3::splat(0.35);
/// Both lie below any cosine, so the light fades in no direction.
const NO_CONES: [f32; 2] = [-2.0, -3.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Vec3,
    /// Where it shines; of length 1.
    pub direction: Vec3,
    /// Already multiplied by the intensity.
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

fn reach(light: &Item) -> f32 {
    const EVERYWHERE: f32 = 1e9;
    let radius = light.get(line_key::RADIUS);
    if radius > 0.0 { radius } else { EVERYWHERE }
}

fn light(item: &Item) -> Option<Light> {
    let kind = item
        .kind()
        .filter(|kind| kind.schema().keyword == "light")?;
    let position = item.location()?;
    let target = item.get(line_key::TARGET).unwrap_or_default();
    // A channel outside 0 to 255 wraps around, as a byte does.
    let color = item
        .get(line_key::COLOR)?
        .map(|channel| channel.rem_euclid(256.0));
    let cones = if kind == Kind::SpotLight {
        [item.get(line_key::INNER), item.get(line_key::OUTER)]
    } else {
        NO_CONES
    };

    Some(Light {
        position,
        direction: (target - position).normalize_or(-Vec3::Z),
        color: color / 255.0 * item.get(line_key::INTENSITY),
        radius: (kind != Kind::Sun).then(|| reach(item)),
        cones,
    })
}

/// The ambient light that the zone's line sets, or else its def.
fn ambient_of(zone: &Item, def: Option<&Def>) -> Option<Vec3> {
    if zone.get(line_key::APPLY_AMBIENT)
        && let Some(color) = zone.get(line_key::AMBIENT_COLOR)
    {
        return Some(color / 255.0 * zone.get(line_key::AMBIENT_INTENSITY));
    }
    def?.get(def_key::AMBIENT_LIGHT)
}

/// The fog that the zone's line sets, or else its def.
fn fog_of(zone: &Item, def: Option<&Def>) -> Option<Vec4> {
    if zone.get(line_key::APPLY_FOG)
        && let Some(color) = zone.get(line_key::FOG_COLOR)
    {
        return Some((color / 255.0).extend(zone.get(line_key::FOG_DENSITY)));
    }
    let color = def?.get(def_key::FOG_COLOR)?;
    let density = def?.get(def_key::FOG_DENSITY)?;
    Some(color.extend(density))
}

impl Lighting {
    /// Ambient light and fog each come from the smallest zone around `eye` that sets them, or else from
    /// the largest zone.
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
        // The largest goes first, so that smaller ones override it.
        let volume = |bounds: &Bounds| bounds.size().element_product();
        zones.sort_by(|(a, _), (b, _)| volume(b).total_cmp(&volume(a)));

        let mut ambient = DEFAULT_AMBIENT;
        let mut fog = Vec4::ZERO;
        for (rank, (bounds, zone)) in zones.iter().enumerate() {
            if rank == 0 || bounds.contains(eye) {
                let name = zone.get(line_key::NAME);
                let def = name.and_then(|name| def_named(files, DefType::SkyZone, &name));
                ambient = ambient_of(zone, def).unwrap_or(ambient);
                fog = fog_of(zone, def).unwrap_or(fog);
            }
        }
        Self {
            lights,
            ambient,
            fog,
        }
    }
}
