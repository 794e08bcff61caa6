//! A pool: a basin with steps out, a surface to look at and the zone that makes it water.

use glam::Vec3;

use super::boxes::{grown, is_same, spanning, subtract, subtract_all};
use super::works::{Part, Works, box_text, spaced};
use super::{Plan, Site};
use crate::base::naming::unused_name;
use crate::base::number::{shortest, tidy};
use crate::base::space::Bounds;
use crate::base::{FilePath, Refusal};
use crate::format::ozone::flags::{NO_COLLISION, PAN_V, TRANSLUCENT};
use crate::refuse;

const PICTURE: &[u8] =
    include_bytes!("../../../../GameData/Worlds/Sektor_01_SilentPines/oztex/water.png");
/// From the world's folder.
const PICTURE_PATH: &str = "oztex/water.png";
/// How far below the rim the water stands. A player who touched it from the rim could not jump.
const FREEBOARD: f32 = 0.25;
const SURFACE_THICKNESS: f32 = 0.1;
/// The deepest pool is this many steps deep, which is over a player's head.
const MAX_DEPTH_STEPS: usize = 5;
const MIN_SIDE: f32 = 2.0;

impl Site {
    /// Sunk into the floor at the top of `area`. It is as deep as steps along half its length allow.
    pub fn water(&self, area: Bounds) -> Result<Plan, Refusal> {
        let size = area.size().truncate();
        if size.min_element() < MIN_SIDE {
            refuse!("a pool needs at least {MIN_SIDE} each way");
        }
        let along = size.max_position();
        let riser = self.measures.easy_riser;
        let tread = self.measures.tread;
        let steps = ((size[along] / 2.0 / tread) as usize).min(MAX_DEPTH_STEPS - 1);

        let rim = area.max.z;
        let pool = spanning(area, 2, rim - riser * (steps + 1) as f32, rim);
        let mut works = Works::on(self);
        works.dig_basin(pool)?;
        for step in 0..steps {
            let edge = pool.min[along] + tread * step as f32;
            let footprint = spanning(pool, along, edge, edge + tread);
            let top = rim - riser * (step + 1) as f32;
            works.add([spanning(footprint, 2, pool.min.z, top)], Part::Step);
        }

        let level = rim - FREEBOARD;
        works.add_line(&self.surface_line(spanning(pool, 2, level - SURFACE_THICKNESS, level)))?;
        works.add_line(&self.zone_line("water", spanning(pool, 2, pool.min.z, level)))?;

        let mut plan = works.finish()?.grouped("Water");
        plan.picture = Some((
            FilePath::new(&format!("{}/{PICTURE_PATH}", self.folder))?,
            PICTURE,
        ));
        Ok(plan)
    }

    fn surface_line(&self, surface: Bounds) -> String {
        // The game repeats a texture 8 times across a flat box.
        let scale = surface.size().truncate() / (2.0 * self.tile) / 8.0;
        format!(
            "{} flags={} tex={PICTURE_PATH} uvScaleU={} uvScaleV={} panV=0.1 alpha=0.7",
            box_text(surface, 0),
            TRANSLUCENT | PAN_V | NO_COLLISION,
            shortest(tidy(scale.x)),
            shortest(tidy(scale.y)),
        )
    }

    pub(super) fn zone_line(&self, zone_type: &str, bounds: Bounds) -> String {
        let name = unused_name(zone_type, "_", |name| self.zone_names.contains(name));
        format!(
            "zone {zone_type} {} {} name={name}",
            spaced(bounds.min),
            spaced(bounds.max)
        )
    }
}

impl Works<'_> {
    /// Cuts the pool out of the floor, and lines it wherever the floor is too thin to.
    fn dig_basin(&mut self, pool: Bounds) -> Result<(), Refusal> {
        let mut floors = self.site.overlapping(pool);
        // What stands in the pool stays, as an island or a pier.
        floors.retain(|it| it.bounds.max.z < pool.max.z || is_same(it.bounds.max.z, pool.max.z));
        self.cut(&floors, pool)?;

        let thickness = self.site.measures.thickness;
        let shell = grown(pool, Vec3::splat(thickness));
        let shell = spanning(shell, 2, shell.min.z, pool.max.z);
        let bottom = spanning(shell, 2, shell.min.z, pool.min.z);
        self.add(subtract_all(bottom, self.solids(bottom)), Part::Floor);

        for side in subtract(spanning(shell, 2, pool.min.z, pool.max.z), pool) {
            let toward_the_water = pool.centre() - side.centre();
            let axis = side.size().truncate().min_position();
            let facing = Vec3::AXES[axis] * toward_the_water[axis].signum();
            self.add(subtract_all(side, self.solids(side)), Part::Wall(facing));
        }
        Ok(())
    }
}
