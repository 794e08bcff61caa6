//! Moving, turning and resizing one item. Numbers that a change does not reach are untouched.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::Refusal;
use crate::base::number::{shortest, tidy};
use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};
use crate::refuse;

/// Turns +X toward -Y, as the game's angles do.
fn turn(offset: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    Vec2::new(cos as f32, -sin as f32)
        .rotate(offset.xy())
        .extend(offset.z)
}

/// `new` without its float dust, or `old` on each axis where that is all that tells them apart.
fn settled(old: Vec3, new: Vec3) -> Vec3 {
    Vec3::select(
        (new - old).abs().cmplt(Vec3::splat(1e-4)),
        old,
        new.map(tidy),
    )
}

impl Item {
    pub fn moved(&self, offset: Vec3) -> Result<Self, Refusal> {
        let shift =
            |point: Vec3| Vec3::select(offset.cmpeq(Vec3::ZERO), point, (point + offset).map(tidy));
        match self.corners() {
            Some(corners) => self.with_corners(corners.map(shift)),
            None => self.with_mapped(&["position", "target"], shift),
        }
    }

    fn with_mapped(&self, keys: &[&str], change: impl Fn(Vec3) -> Vec3) -> Result<Self, Refusal> {
        keys.iter()
            .try_fold(self.clone(), |item, key| match self.vector(key) {
                Some(old) if change(old) != old => item.with_vector(key, change(old)),
                _ => Ok(item),
            })
    }

    fn with_number(&self, key: &str, value: f32) -> Result<Self, Refusal> {
        if value == self.number(key) {
            Ok(self.clone())
        } else {
            self.with(key, Some(&shortest(tidy(value))))
        }
    }

    /// Turned about the vertical through `pivot`. What the format cannot turn keeps square to the axes.
    pub fn turned(&self, pivot: Vec3, degrees: f32) -> Result<Self, Refusal> {
        let is_across = degrees.rem_euclid(180.0) == 90.0;
        let swing = |point: Vec3| settled(point, pivot + turn(point - pivot, degrees));
        let item = match self.corners() {
            Some(old) => {
                let size = if is_across {
                    old.size().yxz()
                } else {
                    old.size()
                };
                let new = Bounds::centred(swing(old.centre()), size);
                self.with_corners(Bounds::between(
                    settled(old.min, new.min),
                    settled(old.max, new.max),
                ))?
            }
            None => self.with_mapped(&["position", "target"], swing)?,
        };
        let item = item.with_mapped(&["normal", "direction"], |old| {
            settled(old, turn(old, degrees))
        })?;
        let add = |key, degrees: f32| {
            item.with_number(key, (self.number(key) + degrees).rem_euclid(360.0))
        };
        match self.kind() {
            Some(Kind::Box | Kind::Cylinder) => add("rot", degrees),
            Some(Kind::StaticMesh | Kind::SkeletalMesh | Kind::Door) => add("yaw", degrees),
            // A player's yaw runs the other way.
            Some(Kind::PlayerStart) => add("yaw", -degrees),
            Some(Kind::Pyramid) if is_across => item.with_mapped(&["size"], Vec3::yxz),
            _ => Ok(item),
        }
    }

    /// The box that [`Self::resized`] changes: a volume's, or that of a brush square to the axes.
    pub fn resizable_box(&self) -> Option<Bounds> {
        self.bounds()
            .filter(|_| self.kind() != Some(Kind::Plane) && self.get(line_key::ROT) % 90.0 == 0.0)
    }

    /// Fitted to `new`. A round brush stays round, and takes its width from the side that changed.
    pub fn resized(&self, new: Bounds) -> Result<Self, Refusal> {
        let Some(old) = self.resizable_box() else {
            refuse!("this line has no box to resize")
        };
        let size = new.size();
        let grown = (new.size() - old.size()).abs();
        let place = |anchor: Vec3| self.with_mapped(&["position"], |old| settled(old, anchor));
        let top = new.centre().with_z(new.max.z);
        let is_across = self.get(line_key::ROT).rem_euclid(180.0) == 90.0;
        match self.kind() {
            Some(Kind::Box) => place(new.centre())?.with_mapped(&["size"], |old| {
                settled(old, if is_across { size.yzx() } else { size.xzy() })
            }),
            Some(Kind::Pyramid) => place(top)?.with_mapped(&["size"], |old| settled(old, size)),
            Some(Kind::Sphere) => place(new.centre())?
                .with_number(line_key::RADIUS.name(), size[grown.max_position()] / 2.0),
            Some(Kind::Cylinder) => {
                let side = grown.xy().max_position();
                let scale = if grown[side] < 1e-4 {
                    1.0
                } else {
                    size[side] / old.size()[side].max(0.01)
                };
                let height = if grown.z < 1e-4 {
                    self.get(line_key::HEIGHT)
                } else {
                    size.z
                };
                (place(top)?
                    .with_number(line_key::R_TOP.name(), self.get(line_key::R_TOP) * scale)?)
                .with_number(line_key::R_BOT.name(), self.get(line_key::R_BOT) * scale)?
                .with_number(line_key::HEIGHT.name(), height)
            }
            _ => self.with_corners(new),
        }
    }
}
