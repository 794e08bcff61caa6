//! Moving, turning, scaling, mirroring and repeating many items as one.

use std::sync::Arc;

use bstr::ByteSlice;
use glam::{Vec2, Vec3};

use super::shaping;
use crate::base::number::{shortest, snap, tidy};
use crate::base::space::Bounds;
use crate::base::{ItemId, Refusal};
use crate::format::ozone::{Item, Kind, line_key};
use crate::refuse;

/// An array of more lines than this is refused.
const MAX_COPIES: usize = 10_000;

/// Items with their lines.
pub type Lines = Vec<(ItemId, Arc<Item>)>;

/// The item's box, or else its point.
fn extent_of(item: &Item) -> Option<Bounds> {
    item.bounds().or_else(|| Bounds::around(item.location()))
}

/// The box round all that have a place.
pub fn extent(items: &[(ItemId, Arc<Item>)]) -> Option<Bounds> {
    let extents = items.iter().filter_map(|(_, item)| extent_of(item));
    extents
        .reduce(Bounds::union)
        .map(|it| it.map(|corner| corner.map(tidy)))
}

fn changed(
    items: &[(ItemId, Arc<Item>)],
    change: impl Fn(&Item) -> Result<Item, Refusal>,
) -> Result<Lines, Refusal> {
    let change = |(id, item): &(ItemId, Arc<Item>)| Ok((*id, Arc::new(change(item)?)));
    items.iter().map(change).collect()
}

/// A pinned texture stays in line with the world.
pub fn moved(items: &[(ItemId, Arc<Item>)], offset: Vec3) -> Result<Lines, Refusal> {
    changed(items, |item| item.moved(offset)?.keeping_texture_of(item))
}

/// The point to turn about, so that what is on the grid is on it again after each quarter turn.
///
/// A turn does not change it, so turning back by the same angle undoes one.
pub fn pivot(items: &[(ItemId, Arc<Item>)], grid: f32, is_quarter_turn: bool) -> Option<Vec3> {
    let places: Vec<Vec3> = items
        .iter()
        .filter_map(|(_, item)| item.location())
        .collect();
    if places.is_empty() {
        return None;
    }
    let sum = places
        .iter()
        .map(|place| place.as_dvec3())
        .sum::<glam::DVec3>();
    let middle = (sum / places.len() as f64).as_vec3();
    let is_one_point = matches!(items, [(_, item)] if item.bounds().is_none());
    if grid == 0.0 || !is_quarter_turn || is_one_point {
        return Some(middle);
    }

    // A quarter turn keeps the grid about its corners, and about the middles of its squares.
    let level = middle.truncate();
    let corner = level.map(|it| snap(it, grid));
    let square = (level - grid / 2.0).map(|it| snap(it, grid)) + grid / 2.0;
    let is_corner_nearer = corner.distance(level) <= square.distance(level);
    Some(if is_corner_nearer { corner } else { square }.extend(middle.z))
}

/// Whole turns give the very same lines.
pub fn turned(items: &[(ItemId, Arc<Item>)], pivot: Vec3, degrees: f32) -> Result<Lines, Refusal> {
    if degrees.rem_euclid(360.0) == 0.0 {
        return Ok(items.to_vec());
    }
    changed(items, |item| item.turned(pivot, degrees))
}

/// Stretched from the box `from` to the box `to`. What has no box of its own only moves.
pub fn fitted(items: &[(ItemId, Arc<Item>)], from: Bounds, to: Bounds) -> Result<Lines, Refusal> {
    let has_size = from.size().cmpgt(Vec3::ZERO);
    let scale = Vec3::select(has_size, to.size() / from.size(), Vec3::ONE);
    // Hundredths keep the numbers short, and faces that met still meet.
    let stretch = |point: Vec3| {
        let stretched = (to.min + (point - from.min) * scale).map(|it| snap(it, 0.01));
        let is_changed = from.min.cmpne(to.min) | from.max.cmpne(to.max);
        Vec3::select(is_changed, stretched, point)
    };

    changed(items, |item| {
        let new = match (item.resizable_box(), item.location()) {
            (Some(_), _) if items.len() == 1 => item.resized(to)?,
            (Some(bounds), _) => item.resized(bounds.map(stretch))?,
            (None, Some(place)) => item.moved(stretch(place) - place)?,
            (None, None) => item.clone(),
        };
        new.keeping_texture_of(item)
    })
}

/// Which side of things is lined up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Min,
    Centre,
    Max,
}

impl Edge {
    fn of(self, bounds: Bounds, axis: usize) -> f32 {
        match self {
            Self::Min => bounds.min[axis],
            Self::Centre => bounds.centre()[axis],
            Self::Max => bounds.max[axis],
        }
    }
}

/// Each unit with its box. A unit is what moves as one, such as a group.
fn placed(units: &[Lines]) -> Vec<(&Lines, Bounds)> {
    units
        .iter()
        .filter_map(|unit| Some((unit, extent(unit)?)))
        .collect()
}

/// Lines the units up with that side of them all.
pub fn aligned(units: &[Lines], axis: usize, edge: Edge) -> Result<Lines, Refusal> {
    let units = placed(units);
    let [(_, first), _, ..] = units[..] else {
        refuse!("select two or more things to line up")
    };
    let whole = units
        .iter()
        .map(|(_, bounds)| *bounds)
        .fold(first, Bounds::union);

    let mut lines = Vec::new();
    for (unit, bounds) in units {
        let distance = tidy(edge.of(whole, axis) - edge.of(bounds, axis));
        lines.extend(moved(unit, Vec3::AXES[axis] * distance)?);
    }
    Ok(lines)
}

/// Makes the gaps between the units equal. The first and the last stay.
pub fn distributed(units: &[Lines], axis: usize) -> Result<Lines, Refusal> {
    let mut units = placed(units);
    units.sort_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
    let [(_, first), _, .., (_, last)] = units[..] else {
        refuse!("select three or more things to space out")
    };
    let filled: f32 = units.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
    let gap = (last.max[axis] - first.min[axis] - filled) / (units.len() - 1) as f32;

    let mut lines = Vec::new();
    let mut start = first.min[axis];
    for (unit, bounds) in units {
        let distance = snap(start - bounds.min[axis], 0.01);
        lines.extend(moved(unit, Vec3::AXES[axis] * distance)?);
        start += bounds.size()[axis] + gap;
    }
    Ok(lines)
}

/// Flipped along X or Y, within their own box. A model keeps its handedness, since the game cannot flip one.
pub fn mirrored(items: &[(ItemId, Arc<Item>)], axis: usize) -> Result<Lines, Refusal> {
    let Some(whole) = extent(items) else {
        refuse!("nothing that is selected has a place")
    };
    let mut flip = Vec3::ONE;
    flip[axis] = -1.0;
    changed(items, |item| mirror(item, whole.centre(), flip, axis))
}

fn mirror(item: &Item, centre: Vec3, flip: Vec3, axis: usize) -> Result<Item, Refusal> {
    let reflect = |point: Vec3| (centre + (point - centre) * flip).map(tidy);
    let Some(place) = item.location() else {
        return Ok(item.clone());
    };
    let mut new = item.moved(reflect(place) - place)?;
    if let Some(target) = item.get(line_key::TARGET) {
        new = new.with_vector(line_key::TARGET.name(), reflect(target))?;
    }
    for key in [line_key::NORMAL, line_key::DIRECTION] {
        if let Some(direction) = item.get(key).filter(|it| it[axis] != 0.0) {
            new = new.with_vector(key.name(), direction * flip)?;
        }
    }

    // What faces along Y at an angle of 0 is turned round by a flip along Y. A brush looks the same either way.
    let is_brush = item.brush().is_some();
    let key = if is_brush {
        line_key::ROT
    } else {
        line_key::YAW
    };
    let angle = item.get(key);
    let has_angle = item.slot(key.name()).is_some() && item.kind() != Some(Kind::ParticleEmitter);
    if has_angle && !(is_brush && angle % 90.0 == 0.0) {
        let half_turn = if axis == 1 && !is_brush { 180.0 } else { 0.0 };
        let mirrored_angle = (half_turn - angle).rem_euclid(360.0);
        new = new.with(key.name(), Some(&shortest(tidy(mirrored_angle))))?;
    }
    with_sides_swapped(new.keeping_texture_of(item)?, axis)
}

/// A box's pictures change sides too.
fn with_sides_swapped(item: Item, axis: usize) -> Result<Item, Refusal> {
    let is_across = (item.get(line_key::ROT) / 90.0).round().rem_euclid(2.0) == 1.0;
    let sides = if (axis == 0) != is_across {
        ["px", "nx"]
    } else {
        ["pz", "nz"]
    };
    if !item.line().contains_str("face") {
        return Ok(item);
    }

    let mut swapped = item.clone();
    for key in [
        line_key::TEX.name(),
        line_key::TEX_SLOT.name(),
        line_key::MATERIAL.name(),
    ] {
        let [plus, minus] = sides.map(|side| format!("face{side}_{key}"));
        let written = |key: &str| item.written_value(key);
        swapped = swapped
            .with(&plus, written(&minus).as_deref())?
            .with(&minus, written(&plus).as_deref())?;
    }
    Ok(swapped)
}

/// Where the copies of an array go. The counts include the original.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Array {
    Line {
        step: Vec3,
        count: usize,
    },
    /// Columns run along X, and rows along Y.
    Grid {
        step: Vec2,
        columns: usize,
        rows: usize,
    },
    /// Each copy is turned to face the centre as the original does.
    Ring {
        centre: Vec3,
        count: usize,
    },
}

/// What takes the original to one of its copies.
enum Step {
    Move(Vec3),
    Turn { centre: Vec3, degrees: f32 },
}

impl Array {
    fn count(self) -> usize {
        match self {
            Self::Line { count, .. } | Self::Ring { count, .. } => count,
            Self::Grid { columns, rows, .. } => columns.saturating_mul(rows),
        }
    }

    fn steps(self) -> impl Iterator<Item = Step> {
        (1..self.count()).map(move |index| match self {
            Self::Line { step, .. } => Step::Move(step * index as f32),
            Self::Grid { step, columns, .. } => {
                let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
                Step::Move((step * cell).extend(0.0))
            }
            Self::Ring { centre, count } => Step::Turn {
                centre,
                degrees: snap(360.0 * index as f32 / count as f32, 0.01),
            },
        })
    }

    /// Where a point of the original is in each copy.
    pub fn places(self, point: Vec3) -> impl Iterator<Item = Vec3> {
        self.steps().map(move |step| match step {
            Step::Move(offset) => point + offset,
            Step::Turn { centre, degrees } => centre + shaping::turn(point - centre, degrees),
        })
    }
}

/// For each copy, its lines.
pub(super) fn copies(
    items: &[(ItemId, Arc<Item>)],
    array: Array,
) -> Result<Vec<Vec<Item>>, Refusal> {
    if array.count().saturating_mul(items.len()) > MAX_COPIES {
        refuse!("an array can have at most {MAX_COPIES} lines");
    }

    let mut copies = Vec::new();
    for step in array.steps() {
        let copy = match step {
            Step::Move(offset) => moved(items, offset)?,
            Step::Turn { centre, degrees } => {
                changed(items, |item| on_hundredths(&item.turned(centre, degrees)?))?
            }
        };
        copies.push(
            copy.into_iter()
                .map(|(_, it)| Arc::unwrap_or_clone(it))
                .collect(),
        );
    }
    Ok(copies)
}

fn on_hundredths(item: &Item) -> Result<Item, Refusal> {
    match item.location() {
        Some(place) => item.moved(place.map(|it| snap(it, 0.01)) - place),
        None => Ok(item.clone()),
    }
}
