//! The escapes from a grid of places around the monster.

use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::{Escape, Threat};
use crate::base::Refusal;
use crate::base::job::Progress;

/// From the monster to the edge of the map.
const CELLS_EACH_WAY: i16 = 24;

#[derive(Clone, Debug, Default)]
pub struct EscapeMap {
    /// The side of the square around each place, in metres.
    pub cell: f32,
    /// Only for the places where a standing player is hit.
    pub escapes: Vec<Escape>,
}

impl Threat {
    pub fn map(&self, progress: &Progress) -> Result<EscapeMap, Refusal> {
        let extents = self
            .touches
            .iter()
            .map(|touch| touch.placement.w_axis.truncate().xz().length() + touch.bounding_radius());
        let extent = extents.fold(0.0, f32::max) + self.dummy.size.x;
        let cell = extent / f32::from(CELLS_EACH_WAY);

        let cells = -CELLS_EACH_WAY..=CELLS_EACH_WAY;
        let row = |z: i16| {
            progress.go_on()?;
            let places = cells.clone().map(|x| Vec2::new(x.into(), z.into()) * cell);
            let places = places.filter(|place| (self.room..extent).contains(&place.length()));
            Ok(places.filter_map(|place| self.escape_from(place)).collect())
        };
        // One core is left to the window, since maps are made one after another all through a drag.
        let threads = rayon::current_num_threads().saturating_sub(1).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Refusal(error.to_string()))?;
        let rows: Result<Vec<Vec<Escape>>, Refusal> =
            pool.install(|| cells.clone().into_par_iter().map(row).collect());
        Ok(EscapeMap {
            cell,
            escapes: rows?.concat(),
        })
    }
}
