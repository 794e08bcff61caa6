//! How wind zones sway the meshes that are marked `wind`.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};

/// How far the phase of a gust moves on for each unit, so that neighbours do not sway as one.
const RADIANS_PER_UNIT: f32 = 0.35;

#[derive(Clone, Debug, Default)]
pub struct Wind {
    zones: Vec<WindZone>,
}

#[derive(Clone, Debug)]
struct WindZone {
    bounds: Bounds,
    /// Level, and as long as the wind is strong.
    push: Vec3,
    /// Gusts a second.
    frequency: f32,
}

impl Wind {
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Self {
        let zone = |item: &Item| {
            let direction = item.get(line_key::DIRECTION)?.normalize_or_zero();
            Some(WindZone {
                bounds: item.bounds()?,
                push: direction.with_z(0.0) * item.get(line_key::STRENGTH),
                frequency: item.get(line_key::FREQ),
            })
        };
        let lines = items.filter(|item| item.kind() == Some(Kind::WindZone));
        Self {
            zones: lines.filter_map(zone).collect(),
        }
    }

    /// Where the top of a mesh that stands at `foot` points. Outside every zone that is straight up.
    pub fn lean(&self, foot: Vec3, secs: f32) -> Vec3 {
        let push = |zone: &WindZone| {
            let phase = TAU * zone.frequency * secs - (foot.x + foot.y) * RADIANS_PER_UNIT;
            zone.push * (0.5 + 0.5 * phase.sin())
        };
        let around = self.zones.iter().filter(|zone| zone.bounds.contains(foot));
        (Vec3::Z + around.map(push).sum::<Vec3>()).normalize_or(Vec3::Z)
    }
}

impl Item {
    pub fn sways(&self) -> bool {
        matches!(self.kind(), Some(Kind::StaticMesh | Kind::SkeletalMesh))
            && self.get(line_key::WIND)
    }
}
