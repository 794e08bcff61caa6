//! Strews copies of a model over a surface.
//!
//! The seed lays one spot in each square of a grid over the whole world. A gesture only uncovers
//! them, so the result does not depend on how fast the pointer moved, or how often it passed.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};

use super::{load_model, solid};
use crate::base::number::{shortest, snap};
use crate::base::space::{Bounds, to_file};
use crate::base::{FileId, FilePath, ItemId, Refusal};
use crate::format::ozone::{Item, line_key};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::world::costs::{MAX_MESHES, is_mesh};
use crate::world::{grouping, ops};

/// Density counts models in a square of this side.
const DENSITY_SIDE: f32 = 10.0;
/// An area with more spots than this gets a coarser grid. The budget is spent long before.
const MAX_SPOTS: f32 = 4096.0;
const MIN_SPACING: f32 = 0.1;
const PRECISION: f32 = 0.01;
/// A model with no more than this share of its height under its origin is meant to be sunk so far.
const MAX_SUNK_SHARE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScatterSettings {
    /// How many to a square of 10 by 10.
    pub density: f32,
    /// The least distance from any other mesh, between their origins.
    pub spacing: f32,
    pub turns: bool,
    pub scale: f32,
    /// Each may be larger or smaller by this share.
    pub scale_spread: f32,
    pub seed: u32,
}

#[derive(Clone, Copy)]
struct Placed {
    origin: Vec3,
    yaw_degrees: f32,
    scale: f32,
}

/// What one gesture has strewn so far.
#[derive(Clone)]
pub struct Scatter {
    file: FileId,
    path: FilePath,
    settings: ScatterSettings,
    /// Around the model's origin, in the file's space.
    model_bounds: Bounds,
    /// Where the world's meshes were when it began.
    others: Vec<Vec3>,
    placed: Vec<Placed>,
    has_run_out: bool,
}

impl Scatter {
    pub fn begin(
        files: &Files,
        file: FileId,
        model: FileId,
        settings: ScatterSettings,
    ) -> Result<Self, Refusal> {
        let world = grouping::sound_world(files.require(file)?)?;
        let path = files.require(model)?.path().clone();
        let Some(bounds) = load_model(files, model)?.bounds() else {
            refuse!("`{}` has nothing in it", path.file_name())
        };
        let meshes = world.entries().iter().filter(|entry| is_mesh(&entry.item));
        let others: Vec<Vec3> = meshes
            .map(|it| it.item.location().unwrap_or_default())
            .collect();
        if others.len() >= MAX_MESHES as usize {
            refuse!("the world has the {MAX_MESHES} meshes of its budget; rub some out first");
        }
        Ok(Self {
            file,
            path,
            settings,
            model_bounds: bounds.map(to_file),
            others,
            placed: Vec::new(),
            has_run_out: false,
        })
    }

    /// Fills the spots between two corners. `surface` gives the height to stand on, where there is one.
    pub fn cover(&mut self, corners: [Vec2; 2], surface: impl Fn(Vec2) -> Option<f32>) {
        let min = corners[0].min(corners[1]);
        let max = corners[0].max(corners[1]);
        let wanted_side = DENSITY_SIDE / self.settings.density.sqrt();
        let side = wanted_side.max((max - min).max_element() / MAX_SPOTS.sqrt());
        if !side.is_finite() || !min.is_finite() {
            return;
        }
        let [first, last] = [min, max].map(|corner| (corner / side).floor().as_ivec2());
        let row = |y| (first.x..=last.x).map(move |x| ivec2(x, y));
        let mut spots: Vec<(u64, IVec2)> = (first.y..=last.y)
            .flat_map(row)
            .map(|it| (self.seed_of(it), it))
            .collect();
        // In no order, so that running out of meshes thins all of the area evenly.
        spots.sort_by_key(|&(seed, _)| seed);

        for (seed, square) in spots {
            let mut random = fastrand::Rng::with_seed(seed);
            let at = (square.as_vec2() + vec2(random.f32(), random.f32())) * side;
            let at = at.map(|it| snap(it, PRECISION));
            if at.cmplt(min).any() || at.cmpgt(max).any() {
                continue;
            }
            let Some(height) = surface(at) else { continue };
            let placed = self.standing(at.extend(height), &mut random);
            if self.is_crowded(placed.origin) {
                continue;
            }
            if self.spare() == 0 {
                self.has_run_out = true;
                return;
            }
            self.placed.push(placed);
        }
    }

    /// Each model has spots of its own, so that ferns can go between trees.
    fn seed_of(&self, square: IVec2) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.settings.seed, self.path.file_name(), square).hash(&mut hasher);
        hasher.finish()
    }

    fn standing(&self, foot: Vec3, random: &mut fastrand::Rng) -> Placed {
        let settings = self.settings;
        let spread = (2.0 * random.f32() - 1.0) * settings.scale_spread;
        let scale = snap(settings.scale * (1.0 + spread), PRECISION).max(PRECISION);
        let bottom = self.model_bounds.min.z;
        let is_sunk = (-MAX_SUNK_SHARE * self.model_bounds.size().z..=0.0).contains(&bottom);
        let lift = if is_sunk { 0.0 } else { -bottom * scale };
        let yaw = if settings.turns { random.u16(..360) } else { 0 };
        Placed {
            origin: foot.with_z(snap(foot.z + lift, PRECISION)),
            yaw_degrees: yaw.into(),
            scale,
        }
    }

    fn is_crowded(&self, origin: Vec3) -> bool {
        let spacing = self.settings.spacing.max(MIN_SPACING);
        let headroom = spacing.max(self.model_bounds.size().z * self.settings.scale);
        let own = self.placed.iter().map(|it| &it.origin);
        // What stands on another storey is not in the way.
        self.others.iter().chain(own).any(|other| {
            other.truncate().distance(origin.truncate()) < spacing
                && (other.z - origin.z).abs() < headroom
        })
    }

    pub fn count(&self) -> usize {
        self.placed.len()
    }

    /// How many more meshes the game's budget allows.
    pub fn spare(&self) -> usize {
        MAX_MESHES as usize - self.others.len() - self.placed.len()
    }

    /// Whether the budget has left a spot empty.
    pub fn has_run_out(&self) -> bool {
        self.has_run_out
    }

    /// Roughly where each will be.
    pub fn boxes(&self) -> Vec<Bounds> {
        let around = |it: &Placed| {
            self.model_bounds
                .map(|corner| it.origin + corner * it.scale)
        };
        self.placed.iter().map(around).collect()
    }

    /// Adds them as one group, and selects that.
    pub fn commit(self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        if self.placed.is_empty() {
            refuse!(
                "nothing was scattered; cover more ground, raise the density or lower the spacing"
            );
        }
        let mut items = Vec::new();
        for placed in &self.placed {
            let numbers = placed
                .origin
                .extend(placed.yaw_degrees)
                .to_array()
                .map(shortest);
            let mut line = format!("Mesh.Static _ {}", numbers.join(" "));
            if placed.scale != 1.0 {
                line += &format!(" scale={}", shortest(placed.scale));
            }
            if let Some(item) = Item::read(line.as_bytes()) {
                items.push(item.with(line_key::PATH.name(), Some(self.path.as_written()))?);
            }
        }
        let name = format!("Scattered {}", self.path.stem());
        grouping::add_group(edit, self.file, &name, &items)
    }
}

/// The meshes of the world in `file` that show `model`, with their origins.
pub fn meshes_showing(files: &Files, file: FileId, model: FileId) -> Vec<(ItemId, Vec3)> {
    let Some((document, world)) = files.get(file).and_then(|it| Some((it, it.world()?))) else {
        return Vec::new();
    };
    let shows_it = |item: &Item| {
        let path = item.get(line_key::PATH);
        path.is_some_and(|path| files.find_asset(document, &path) == Some(model))
    };
    let meshes = world
        .entries()
        .iter()
        .filter(|it| is_mesh(&it.item) && shows_it(&it.item));
    meshes
        .filter_map(|it| Some((it.id, it.item.location()?)))
        .collect()
}

/// Deletes the meshes, with the collision that is grouped with each.
pub fn rub_out(edit: &mut Edit<'_>, file: FileId, meshes: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut ids = meshes.to_vec();
    for &mesh in meshes {
        ids.extend(solid::boxes_of(&document, mesh).unwrap_or_default());
    }
    ops::delete(edit, file, &ids)
}
