//! What an item's row says of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ozforge_core::number::{shortest, snap};
use ozforge_core::ozone::texturing::{self, Picture};
use ozforge_core::ozone::{Changes, Entry, Item};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, Files, ItemId};

/// Slabs are looked for under another only among this many of the world's broadest brushes.
const MAX_FLOORS: usize = 256;
/// Nothing roofs a floor from higher up than this.
const MAX_ROOM_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub(super) struct Wording {
    /// The tileset's names, in slot order.
    tiles: Vec<String>,
    /// Every brush, the broadest first.
    brushes: BTreeMap<Breadth, Bounds>,
    floors: Vec<Bounds>,
}

/// The bits of a brush's area, which sort as the area does, and its id.
type Breadth = (Reverse<u32>, ItemId);

fn measured(entry: &&Entry) -> Option<(Breadth, Bounds)> {
    let bounds = entry.item.brush()?.bounds();
    let area = bounds.size().x * bounds.size().y;
    Some(((Reverse(area.to_bits()), entry.id), bounds))
}

impl Wording {
    pub fn name_tiles(&mut self, files: &Files, document: &Document) {
        let tiles = texturing::tileset(files, document).into_iter();
        let tiles = tiles.filter_map(|tile| Some(files.get(tile)?.path().stem().to_owned()));
        self.tiles = tiles.collect();
    }

    pub fn find_floors(&mut self, changes: &Changes<'_>) {
        for (breadth, _) in changes.gone.iter().filter_map(measured) {
            self.brushes.remove(&breadth);
        }
        let come = changes.come.iter().filter_map(measured);
        if self.brushes.is_empty() {
            // Collecting sorts once, where extending would search for each.
            self.brushes = come.collect();
        } else {
            self.brushes.extend(come);
        }
        self.floors = self.brushes.values().take(MAX_FLOORS).copied().collect();
    }

    /// A ceiling has a floor under it, and rests on something that stands between the two.
    fn is_ceiling(&self, slab: Bounds, headroom: f32) -> bool {
        let middle = slab.centre();
        let is_below =
            |it: &&Bounds| it.contains(middle.with_z(it.min.z)) && it.max.z <= slab.min.z;
        let floor = self
            .floors
            .iter()
            .filter(is_below)
            .map(|it| it.max.z)
            .reduce(f32::max);
        let is_support = |it: &Bounds| {
            it.touches(slab) && it.min.z <= slab.min.z - headroom && it.max.z <= slab.max.z
        };
        let bears_walls = |it: &Bounds| {
            it.touches(slab) && it.min.z >= slab.min.z && it.max.z >= slab.max.z + headroom
        };
        floor.is_some_and(|floor| (headroom..MAX_ROOM_HEIGHT).contains(&(slab.min.z - floor)))
            && self.floors.iter().any(is_support)
            && !self.floors.iter().any(bears_walls)
    }

    /// The row's text, and the fainter detail after it.
    pub fn of_item(&self, item: &Item) -> (String, String) {
        let label = item.schema().map_or("Unknown line", |schema| schema.label);
        let Some(brush) = item.brush() else {
            return match item.name() {
                Some(name) => (name.into_owned(), label.to_owned()),
                None => (label.to_owned(), String::new()),
            };
        };

        let role = item.role(|headroom| self.is_ceiling(brush.bounds(), headroom));
        let mut size = brush.local_bounds().size().to_array();
        if brush.turn_degrees.rem_euclid(180.0) == 90.0 {
            size.swap(0, 1);
        }
        let size = size.map(|side| shortest(snap(side, 0.01))).join("×");
        let detail = match item.main_picture().and_then(|it| self.name_of(it)) {
            Some(texture) => format!("{size} · {texture}"),
            None => size,
        };
        (role.unwrap_or(label).to_owned(), detail)
    }

    fn name_of(&self, picture: Picture) -> Option<String> {
        match picture {
            Picture::Slot(slot) => {
                let tile = self.tiles.get(slot.checked_sub(1)?).cloned();
                tile.or_else(|| (!self.tiles.is_empty()).then(|| format!("no tile {slot}")))
            }
            Picture::Material(name) => Some(name),
            Picture::Path(path) => Some(
                path.rsplit(['/', '\\'])
                    .next()?
                    .split('.')
                    .next()?
                    .to_owned(),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_swaps_the_sizes_along_x_and_y() {
        for (degrees, size) in [
            (0, "5×2×1"),
            (90, "2×5×1"),
            (-90, "2×5×1"),
            (180, "5×2×1"),
            (30, "5×2×1"),
        ] {
            let item = Item::read(format!("add box 0 0 0 5 1 2 {degrees}").as_bytes()).unwrap();
            assert_eq!(Wording::default().of_item(&item).1, size);
        }
    }
}
