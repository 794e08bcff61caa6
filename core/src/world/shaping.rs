//! Moving, turning and resizing one item. Numbers that a change does not reach are untouched.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::Solid;
use crate::base::Refusal;
use crate::base::number::{shortest, snap, tidy};
use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};
use crate::refuse;
use crate::schema::key::{Key, Number, Vector};

/// A difference smaller than this is rounding error.
const TOLERANCE: f32 = 1e-4;
/// Stands in for a cylinder's width of 0, which cannot be scaled from.
const MIN_WIDTH: f32 = 0.01;

const POINT_KEYS: &[Key<Item, Vector>] = &[line_key::POSITION, line_key::TARGET];
const DIRECTION_KEYS: &[Key<Item, Vector>] = &[line_key::NORMAL, line_key::DIRECTION];

/// Turns +X toward -Y, as the game's angles do.
pub(super) fn turn(offset: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    Vec2::new(cos as f32, -sin as f32)
        .rotate(offset.xy())
        .extend(offset.z)
}

/// `new` without its rounding error, or `old` on each axis where the two differ by no more than that.
fn settled(old: Vec3, new: Vec3) -> Vec3 {
    let is_unchanged = (new - old).abs().cmplt(Vec3::splat(TOLERANCE));
    Vec3::select(is_unchanged, old, new.map(tidy))
}

/// A turn and the turn back each round, which may leave a number a last digit away from where it was.
fn back_on_hundredths(value: f32) -> f32 {
    let round = snap(value, 0.01);
    if (round - value).abs() < 2.0 * TOLERANCE {
        round
    } else {
        value
    }
}

/// Whether a turn by this angle swaps a box's X and Y.
fn swaps_axes(degrees: f32) -> bool {
    degrees.rem_euclid(180.0) == 90.0
}

impl Item {
    pub fn moved(&self, offset: Vec3) -> Result<Self, Refusal> {
        let shift =
            |point: Vec3| Vec3::select(offset.cmpeq(Vec3::ZERO), point, (point + offset).map(tidy));
        match self.corners() {
            Some(corners) => self.with_corners(corners.map(shift)),
            None => self.with_mapped(POINT_KEYS, shift),
        }
    }

    /// With `change` applied to each of these vectors that the line has.
    fn with_mapped(
        &self,
        keys: &[Key<Self, Vector>],
        change: impl Fn(Vec3) -> Vec3,
    ) -> Result<Self, Refusal> {
        let mut item = self.clone();
        for &key in keys {
            let Some(old) = self.get(key) else { continue };
            let new = change(old);
            if new != old {
                item = item.with_vector(key.name(), new)?;
            }
        }
        Ok(item)
    }

    fn with_number(&self, key: Key<Self, Number>, value: f32) -> Result<Self, Refusal> {
        if value == self.get(key) {
            Ok(self.clone())
        } else {
            self.with(key.name(), Some(&shortest(tidy(value))))
        }
    }

    /// Turned about the vertical through `pivot`. What the format cannot turn keeps square to the axes.
    pub fn turned(&self, pivot: Vec3, degrees: f32) -> Result<Self, Refusal> {
        let swing = |point: Vec3| {
            settled(
                point,
                (pivot + turn(point - pivot, degrees)).map(back_on_hundredths),
            )
        };
        let item = match self.corners() {
            Some(old) => {
                let size = if swaps_axes(degrees) {
                    old.size().yxz()
                } else {
                    old.size()
                };
                let new = Bounds::centred(swing(old.centre()), size);
                let min = settled(old.min, new.min);
                let max = settled(old.max, new.max);
                self.with_corners(Bounds::between(min, max))?
            }
            None => self.with_mapped(POINT_KEYS, swing)?,
        };
        let item = item.with_mapped(DIRECTION_KEYS, |old| settled(old, turn(old, degrees)))?;

        let Some(kind) = self.kind() else {
            return Ok(item);
        };
        let add_angle = |key: Key<Self, Number>, degrees: f32| {
            item.with_number(key, (self.get(key) + degrees).rem_euclid(360.0))
        };
        match kind {
            Kind::Box | Kind::Cylinder => add_angle(line_key::ROT, degrees),
            Kind::StaticMesh | Kind::SkeletalMesh | Kind::Door => add_angle(line_key::YAW, degrees),
            // A player's yaw runs the other way.
            Kind::PlayerStart => add_angle(line_key::YAW, -degrees),
            Kind::Pyramid if swaps_axes(degrees) => item.with_mapped(&[line_key::SIZE], Vec3::yxz),
            Kind::Sphere
            | Kind::Pyramid
            | Kind::Plane
            | Kind::Skybox
            | Kind::Heightmap
            | Kind::Npc
            | Kind::Pickup
            | Kind::Trigger
            | Kind::Portal
            | Kind::Zone
            | Kind::PointLight
            | Kind::SpotLight
            | Kind::Sun
            | Kind::PathNode
            | Kind::LevelInfo
            | Kind::Weather
            | Kind::ParticleEmitter
            | Kind::WindZone
            | Kind::SoundEmitter => Ok(item),
        }
    }

    /// The box that [`Self::resized`] changes: a volume's, or that of a brush square to the axes.
    pub fn resizable_box(&self) -> Option<Bounds> {
        let bounds = self.bounds()?;
        let is_square = self.get(line_key::ROT) % 90.0 == 0.0;
        (is_square && self.kind() != Some(Kind::Plane)).then_some(bounds)
    }

    /// Fitted to `new`. A round brush stays round, and takes its width from the side that changed.
    pub fn resized(&self, new: Bounds) -> Result<Self, Refusal> {
        let Some(old) = self.resizable_box() else {
            refuse!("this line has no box to resize")
        };
        let Some(brush) = self.brush() else {
            return self.with_corners(new);
        };

        let size = new.size();
        let growth = (size - old.size()).abs();
        let top = new.centre().with_z(new.max.z);
        match brush.solid {
            Solid::Box { .. } => {
                // A box's line gives its height before its depth.
                let written = if swaps_axes(brush.turn_degrees) {
                    size.yzx()
                } else {
                    size.xzy()
                };
                self.anchored_at(new.centre())?.with_size(written)
            }
            Solid::Pyramid { .. } => self.anchored_at(top)?.with_size(size),
            Solid::Sphere { .. } => {
                let radius = size[growth.max_position()] / 2.0;
                self.anchored_at(new.centre())?
                    .with_number(line_key::RADIUS, radius)
            }
            Solid::Cylinder {
                top_radius,
                bottom_radius,
                height,
                ..
            } => {
                let side = growth.xy().max_position();
                let scale = if growth[side] < TOLERANCE {
                    1.0
                } else {
                    size[side] / old.size()[side].max(MIN_WIDTH)
                };
                let height = if growth.z < TOLERANCE { height } else { size.z };
                self.anchored_at(top)?
                    .with_number(line_key::R_TOP, top_radius * scale)?
                    .with_number(line_key::R_BOT, bottom_radius * scale)?
                    .with_number(line_key::HEIGHT, height)
            }
            Solid::Plane { .. } => refuse!("this line has no box to resize"),
        }
    }

    /// A brush that is turned at any angle, with this size along its own axes and this centre.
    pub fn resized_in_place(&self, size: Vec3, centre: Vec3) -> Result<Self, Refusal> {
        let key = line_key::ROT.name();
        let square = self.with(key, Some("0"))?;
        let resized = square.resized(Bounds::centred(centre, size))?;
        resized.with(key, self.written_value(key).as_deref())
    }

    /// A model, this many times as large.
    pub fn scaled(&self, factor: f32) -> Result<Self, Refusal> {
        let scale = snap(self.get(line_key::SCALE) * factor, 0.01).max(0.01);
        self.with_number(line_key::SCALE, scale)
    }

    fn anchored_at(&self, anchor: Vec3) -> Result<Self, Refusal> {
        self.with_mapped(&[line_key::POSITION], |old| settled(old, anchor))
    }

    fn with_size(&self, size: Vec3) -> Result<Self, Refusal> {
        self.with_mapped(&[line_key::SIZE], |old| settled(old, size))
    }
}
