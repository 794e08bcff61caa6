//! Keeps textures at one size in world units, and in line from brush to brush.
//!
//! The game gives a whole brush one `uvScale` and `uvOffset` for free, which can suit only one face of a
//! box: we choose its largest, the main face. Values for any other face make the brush cost six draw calls.
//! A line that writes both offsets is *pinned*: its texture stays where it is in the world when the box changes.

use glam::{Vec2, Vec3, vec2};

use super::geometry::{Brush, Solid};
use crate::base::Refusal;
use crate::base::number::{shortest, tidy};
use crate::format::ozone::scan::FACES;
use crate::format::ozone::{Item, line_key};
use crate::refuse;
use crate::schema::key::{Key, Number};

const UV_KEYS: [Key<Item, Number>; 4] = [
    line_key::UV_SCALE_U,
    line_key::UV_SCALE_V,
    line_key::UV_OFFSET_U,
    line_key::UV_OFFSET_V,
];
/// The faces that can be the main one, by preference: the top, +Y and +X.
const MAIN_FACES: [usize; 3] = [2, 4, 0];
const BOTTOM: usize = 3;
/// A face that is no wider than this is the edge of a wall or a slab, and may look squeezed.
const THIN_EDGE: f32 = 1.01;
/// Two values in a line's keys that are this near look the same.
const SAME_VALUE: f32 = 2e-4;
/// A texture that is this share too large or too small passes as right.
const SAME_SIZE: f32 = 0.02;

/// Past these scales a texture is one colour or noise, and its numbers lose their meaning.
const SCALES: std::ops::RangeInclusive<f32> = 2e-4..=2e3;

/// Which faces of a box get the texture exactly right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// The largest, with the right size also on its back. This costs no more draw calls.
    MainFace,
    /// All but thin edges and the bottom, if any of them would else have the wrong size.
    BroadFaces,
    AllFaces,
}

/// How a texture lies on a plane of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// World units to a repeat.
    tile: Vec2,
    /// In repeats, at the world's origin.
    shift: Vec2,
}

impl Mapping {
    pub(super) fn tile(self) -> Vec2 {
        self.tile.abs()
    }

    pub(super) fn square(tile: f32) -> Self {
        Self {
            tile: Vec2::splat(tile),
            shift: Vec2::ZERO,
        }
    }
}

/// One face of a box, measured along its texture's axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    pub normal: Vec3,
    pub centre: Vec3,
    size: Vec2,
    /// Of the corner where the texture begins, from the world's origin.
    start: Vec2,
    /// How often the game repeats a texture across it, before `uvScale`.
    repeats: f32,
}

impl Face {
    pub fn is_broad(&self) -> bool {
        self.size.min_element() > THIN_EDGE
    }

    /// In the order of [`UV_KEYS`].
    fn values_for(&self, mapping: Mapping) -> [f32; 4] {
        let scale = self.size / mapping.tile / self.repeats;
        let offset = (self.start / mapping.tile + mapping.shift).map(within_one_repeat);
        [scale.x, scale.y, offset.x, offset.y]
    }

    fn mapping_of(&self, values: [f32; 4]) -> Mapping {
        let tile = self.size / (vec2(values[0], values[1]) * self.repeats);
        let tile = tile.map(without_rounding_error);
        let shift = vec2(values[2], values[3]) - self.start / tile;
        Mapping { tile, shift }
    }
}

fn within_one_repeat(offset: f32) -> f32 {
    let within = (offset.rem_euclid(1.0) * 1e4).round() / 1e4;
    if within > 1.0 - SAME_VALUE {
        0.0
    } else {
        within
    }
}

/// A line's scale is rounded, and far from the origin even that much would shift a texture visibly.
fn without_rounding_error(tile: f32) -> f32 {
    let round = (tile * 20.0).round() / 20.0;
    if (round / tile - 1.0).abs() < 2e-3 {
        round
    } else {
        tile
    }
}

/// In the order of the game's face names. `None` unless the brush is a box with some volume.
pub(super) fn faces_of(brush: &Brush) -> Option<[Face; 6]> {
    let Solid::Box { size } = brush.solid else {
        return None;
    };
    if size.abs().min_element() == 0.0 {
        return None;
    }

    let mut faces = [Face::default(); 6];
    brush.polygons(|polygon| {
        let [first, across, opposite, down] = [0, 1, 2, 3].map(|at| polygon.corners[at].position);
        let sides = [across - first, down - first];
        if let Some(index) = polygon.face {
            faces[index] = Face {
                normal: polygon.corners[0].normal,
                centre: first.midpoint(opposite),
                size: Vec2::from(sides.map(Vec3::length)),
                start: Vec2::from(sides.map(|side| first.dot(side.normalize()))),
                repeats: if size.z < 1.0 { 8.0 } else { 16.0 },
            };
        }
    });
    Some(faces)
}

/// How far one unscaled repeat of a texture reaches across and down a brush that is no box.
fn span_of_texture(brush: &Brush) -> Vec2 {
    let size = brush.local_bounds().size();
    let girth = size.x * std::f32::consts::PI;
    match brush.solid {
        Solid::Cylinder { .. } => vec2(girth, size.z),
        Solid::Sphere { .. } => vec2(girth, girth / 2.0),
        Solid::Pyramid { .. } => vec2(size.x, size.z.hypot(size.y / 2.0)),
        Solid::Plane { .. } | Solid::Box { .. } => Vec2::splat(size.max_element()),
    }
}

fn main_face(faces: &[Face; 6]) -> usize {
    let area = |face: usize| faces[face].size.element_product();
    let larger = |best: usize, face: usize| {
        if area(face) > area(best) * 1.001 {
            face
        } else {
            best
        }
    };
    MAIN_FACES.into_iter().fold(MAIN_FACES[0], larger)
}

/// The mapping that a box is to have, and the faces that must have one exactly.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub base: Mapping,
    pub exact: [Option<Mapping>; 6],
}

impl Layout {
    pub fn of(base: Mapping) -> Self {
        Self {
            base,
            exact: [None; 6],
        }
    }
}

fn face_key(face: usize, key: Key<Item, Number>) -> String {
    format!("face{}_{}", FACES[face], key.name())
}

impl Item {
    fn is_texture_pinned(&self) -> bool {
        self.is_written(line_key::UV_OFFSET_U.name())
            && self.is_written(line_key::UV_OFFSET_V.name())
    }

    fn has_own_uv(&self, face: usize) -> bool {
        self.singles_out(face)
            && UV_KEYS
                .iter()
                .any(|&it| self.is_written(&face_key(face, it)))
    }

    /// How the texture lies on each face now. `None` if a scale is 0, or it is no box.
    pub(super) fn mappings(&self) -> Option<[Mapping; 6]> {
        let faces = faces_of(&self.brush()?)?;
        let mapping = |index: usize| {
            let face = Some(index).filter(|&it| self.singles_out(it));
            faces[index].mapping_of(UV_KEYS.map(|key| self.surface_number(face, key)))
        };
        let mappings: [Mapping; 6] = std::array::from_fn(mapping);
        let is_usable = |it: &Mapping| it.tile.is_finite() && it.shift.is_finite();
        mappings.iter().all(is_usable).then_some(mappings)
    }

    /// The main face's mapping, and that of each face with values of its own.
    pub(super) fn layout(&self) -> Option<Layout> {
        let mappings = self.mappings()?;
        let faces = faces_of(&self.brush()?)?;
        Some(Layout {
            base: mappings[main_face(&faces)],
            exact: std::array::from_fn(|face| self.has_own_uv(face).then_some(mappings[face])),
        })
    }

    /// This changed line, with its texture where `old` had it in the world, if that was pinned.
    pub fn keeping_texture_of(self, old: &Self) -> Result<Self, Refusal> {
        let (Some(old_brush), Some(brush)) = (old.brush(), self.brush()) else {
            return Ok(self);
        };
        if old_brush == brush || !old.is_texture_pinned() {
            return Ok(self);
        }
        if !matches!(brush.solid, Solid::Box { .. }) {
            return self.with_scale_kept(old, &old_brush, &brush);
        }
        let Some(layout) = old.layout() else {
            return Ok(self);
        };

        // A box that was left at its main face to spare the budget stays so.
        let has_own_uv = layout.exact.iter().any(Option::is_some);
        let was_spared = !has_own_uv && old.needs_face_values(&layout);
        let coverage = if was_spared {
            Coverage::MainFace
        } else {
            Coverage::BroadFaces
        };
        self.with_layout(&layout, coverage)
    }

    /// With its texture `tile` world units wide and high. A box is also lined up with the world, and pinned.
    pub fn aligned(&self, tile: f32, coverage: Coverage) -> Result<Self, Refusal> {
        let Some(brush) = self.brush() else {
            return Ok(self.clone());
        };
        if matches!(brush.solid, Solid::Box { .. }) {
            return self.with_layout(&Layout::of(Mapping::square(tile)), coverage);
        }
        self.with_repeats(&brush, span_of_texture(&brush) / tile)?
            .with_uv(line_key::UV_OFFSET_U.name(), 0.0)?
            .with_uv(line_key::UV_OFFSET_V.name(), 0.0)
    }

    /// A brush that is no box, with as many more repeats as it has grown.
    fn with_scale_kept(
        self,
        old: &Self,
        old_brush: &Brush,
        brush: &Brush,
    ) -> Result<Self, Refusal> {
        let growth = span_of_texture(brush) / span_of_texture(old_brush);
        if growth == Vec2::ONE || !growth.is_finite() {
            return Ok(self);
        }
        let repeats = vec2(old.get(line_key::UV_SCALE_U), old.get(line_key::UV_SCALE_V));
        self.with_repeats(brush, repeats * growth)
    }

    /// Round a brush, only a whole number of repeats leaves no seam.
    fn with_repeats(&self, brush: &Brush, mut repeats: Vec2) -> Result<Self, Refusal> {
        if matches!(brush.solid, Solid::Cylinder { .. } | Solid::Sphere { .. }) {
            repeats.x = repeats.x.round().max(1.0);
        }
        self.with_uv(line_key::UV_SCALE_U.name(), repeats.x)?
            .with_uv(line_key::UV_SCALE_V.name(), repeats.y)
    }

    pub(super) fn has_uv_values(&self) -> bool {
        let is_written = |key: &Key<Self, Number>| self.is_written(key.name());
        UV_KEYS.iter().any(is_written) || (0..6).any(|face| self.has_own_uv(face))
    }

    /// How the texture lies on a face of a box, or on its main face. `None` if nothing was ever set.
    pub(super) fn mapping_on(&self, face: Option<usize>) -> Option<Mapping> {
        let layout = self.layout().filter(|_| self.has_uv_values())?;
        // A thin edge of an aligned box is squeezed, which nobody means to copy.
        let unpinned = || Some(self.mappings()?[face?]).filter(|_| !self.is_texture_pinned());
        let own = face.and_then(|face| *layout.exact.get(face)?);
        own.or_else(unpinned).or(Some(layout.base))
    }

    /// The mapping that a face of an aligned box should have, unless it has one of its own.
    pub(super) fn mapping_for_face(&self, face: usize) -> Option<Mapping> {
        let is_open = self.is_texture_pinned() && !self.has_own_uv(face);
        self.mapping_on(None).filter(|_| is_open)
    }

    /// Any other shape than a box takes only the mapping's size.
    pub(super) fn with_mapping(
        &self,
        mapping: Mapping,
        coverage: Coverage,
    ) -> Result<Self, Refusal> {
        match self.brush().as_ref().and_then(faces_of) {
            Some(_) => self.with_layout(&Layout::of(mapping), coverage),
            None => self.aligned(mapping.tile().x, coverage),
        }
    }

    pub(super) fn with_face_mapping(&self, face: usize, mapping: Mapping) -> Result<Self, Refusal> {
        let faces = self.brush().as_ref().and_then(faces_of);
        let Some(own) = faces.and_then(|faces| Some(faces.get(face)?.values_for(mapping))) else {
            return Ok(self.clone());
        };
        let shared = UV_KEYS.map(|key| self.get(key));
        self.clone().with_face_values(face, own, shared)
    }

    /// With the texture `factor` times as large. A pinned one stays in line with its neighbours.
    pub(super) fn with_texture_scaled(&self, factor: f32) -> Result<Self, Refusal> {
        let scale_keys = [line_key::UV_SCALE_U, line_key::UV_SCALE_V];
        if !scale_keys
            .iter()
            .all(|&key| SCALES.contains(&(self.get(key) / factor).abs()))
        {
            refuse!("the texture cannot be scaled any further");
        }
        if let Some(layout) = self.layout().filter(|_| self.is_texture_pinned()) {
            let scaled = |mapping: Mapping| Mapping {
                tile: mapping.tile * factor,
                ..mapping
            };
            let has_own_uv = layout.exact.iter().any(Option::is_some);
            let coverage = if has_own_uv {
                Coverage::BroadFaces
            } else {
                Coverage::MainFace
            };
            let layout = Layout {
                base: scaled(layout.base),
                exact: layout.exact.map(|it| it.map(scaled)),
            };
            return self.with_layout(&layout, coverage);
        }

        let mut item = self.clone();
        for key in scale_keys {
            let own_keys = (0..6).map(|face| face_key(face, key));
            let own_keys = own_keys.filter(|it| self.is_written(it));
            for name in own_keys.chain([key.name().to_owned()]) {
                item = item.with_uv(&name, self.number(&name) / factor)?;
            }
        }
        Ok(item)
    }

    /// With exactly one repeat on each face. That texture goes where the brush goes.
    pub fn with_texture_fitted(&self) -> Result<Self, Refusal> {
        let Some(brush) = self.brush() else {
            return Ok(self.clone());
        };
        let mut item = self.without_face_uv()?;
        for key in UV_KEYS {
            item = item.with(key.name(), None)?;
        }
        match faces_of(&brush) {
            Some([face, ..]) => item
                .with_uv(line_key::UV_SCALE_U.name(), 1.0 / face.repeats)?
                .with_uv(line_key::UV_SCALE_V.name(), 1.0 / face.repeats),
            None => Ok(item),
        }
    }

    /// With the texture slid across every face, by this many repeats to the right and down.
    pub fn with_texture_nudged(&self, repeats: Vec2) -> Result<Self, Refusal> {
        if self.brush().is_none() {
            return Ok(self.clone());
        }
        let mut item = self.clone();
        for (key, by) in [
            (line_key::UV_OFFSET_U, repeats.x),
            (line_key::UV_OFFSET_V, repeats.y),
        ] {
            if by == 0.0 {
                continue;
            }
            let own_keys = (0..6)
                .map(|face| face_key(face, key))
                .filter(|it| self.is_written(it));
            for name in own_keys.chain([key.name().to_owned()]) {
                item = item.with_uv(&name, within_one_repeat(self.number(&name) - by))?;
            }
        }
        Ok(item)
    }

    fn with_uv(&self, key: &str, value: f32) -> Result<Self, Refusal> {
        if self.is_written(key) && (self.number(key) - value).abs() < SAME_VALUE / 10.0 {
            return Ok(self.clone());
        }
        // A scale is small, so it needs more places than a position.
        let rounded = (f64::from(value) * 1e5).round() / 1e5;
        let value = if value.abs() < 1.0 {
            rounded as f32
        } else {
            tidy(value)
        };
        self.with(key, Some(&shortest(value)))
    }

    fn without_face_uv(&self) -> Result<Self, Refusal> {
        let mut item = self.clone();
        for face in (0..6).filter(|&face| self.singles_out(face)) {
            for key in UV_KEYS {
                item = item.with(&face_key(face, key), None)?;
            }
        }
        Ok(item)
    }

    /// Whether the values of the main face would leave a face that matters wrong.
    fn needs_face_values(&self, layout: &Layout) -> bool {
        let Some(faces) = self.brush().as_ref().and_then(faces_of) else {
            return false;
        };
        let main = main_face(&faces);
        let shared = faces[main].values_for(layout.exact[main].unwrap_or(layout.base));

        let is_wrong = |index: usize| match layout.exact[index] {
            Some(mapping) => {
                let mut pairs = faces[index].values_for(mapping).into_iter().zip(shared);
                pairs.any(|(own, shared)| (own - shared).abs() > SAME_VALUE)
            }
            None => {
                let own = faces[index].values_for(layout.base);
                let is_wrong_size = (0..2).any(|at| (own[at] / shared[at] - 1.0).abs() > SAME_SIZE);
                faces[index].is_broad() && is_wrong_size
            }
        };
        (0..6).any(is_wrong)
    }

    pub(super) fn with_layout(&self, layout: &Layout, coverage: Coverage) -> Result<Self, Refusal> {
        let Some(faces) = self.brush().as_ref().and_then(faces_of) else {
            return Ok(self.clone());
        };
        let main = main_face(&faces);
        let shared = faces[main].values_for(layout.exact[main].unwrap_or(layout.base));
        let mut item = self.clone();
        for (key, value) in UV_KEYS.into_iter().zip(shared) {
            item = item.with_uv(key.name(), value)?;
        }

        let singles_out_faces = match coverage {
            Coverage::MainFace => false,
            Coverage::BroadFaces => self.needs_face_values(layout),
            Coverage::AllFaces => true,
        };
        for (index, face) in faces.iter().enumerate() {
            let is_covered = coverage == Coverage::AllFaces || face.is_broad() && index != BOTTOM;
            let mapping = layout.exact[index].or(is_covered.then_some(layout.base));
            let own = match mapping {
                Some(mapping) if singles_out_faces => face.values_for(mapping),
                Some(_) | None => shared,
            };
            item = item.with_face_values(index, own, shared)?;
        }
        Ok(item)
    }

    /// Writes only those of a face's values that differ from the brush's.
    fn with_face_values(
        self,
        face: usize,
        own: [f32; 4],
        shared: [f32; 4],
    ) -> Result<Self, Refusal> {
        let mut item = self;
        for (at, key) in UV_KEYS.into_iter().enumerate() {
            if (own[at] - shared[at]).abs() > SAME_VALUE {
                item = item.with_uv(&face_key(face, key), own[at])?;
            } else if item.singles_out(face) {
                item = item.with(&face_key(face, key), None)?;
            }
        }
        Ok(item)
    }
}
