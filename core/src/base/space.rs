//! Boxes, and the one conversion between a world file's space and the space that is drawn.

use glam::{Vec3, Vec3Swizzles};

/// From a world file (Z up, left-handed) to the engine and the viewport (Y up, right-handed).
pub fn to_view(file: Vec3) -> Vec3 {
    file.xzy()
}

/// The inverse of [`to_view`].
pub fn to_file(view: Vec3) -> Vec3 {
    view.xzy()
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box between two opposite corners, in any order.
    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self {
            min: a.min(b),
            max: a.max(b),
        }
    }

    pub fn centred(centre: Vec3, size: Vec3) -> Self {
        Self::between(centre - size / 2.0, centre + size / 2.0)
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Edges count as inside.
    pub fn contains(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Bit 0, 1 and 2 of a corner's index say whether it has the larger X, Y and Z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::select(
                [index & 1 != 0, index & 2 != 0, index & 4 != 0].into(),
                self.max,
                self.min,
            )
        })
    }

    /// The box around where `convert` takes the two extreme corners.
    pub fn map(self, convert: impl Fn(Vec3) -> Vec3) -> Self {
        Self::between(convert(self.min), convert(self.max))
    }
}
