//! Where the engine puts each brush, in the file's own space.

use glam::{Vec2, Vec3, vec3};

use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};
use crate::schema::key::{Integer, Key};

/// The most slices or segments that a brush is drawn with.
const MAX_SLICES: i32 = 128;
/// With fewer slices or segments than this, a brush gets [`DEFAULT_SLICES`].
const MIN_SLICES: i32 = 3;
const DEFAULT_SLICES: i32 = 16;
/// A cylinder with more slices than this is meant to look round, so its sides have no edges.
const MAX_FACETED_SLICES: usize = 8;
const MAX_SPHERE_SEGMENTS: usize = 48;
const MAX_SPHERE_RINGS: usize = 24;
const PLANE_HALF_SIZE: f32 = 5.0;

/// A brush's solid, around its anchor and before it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// Centred; the size is along X, Y and Z.
    Box {
        size: Vec3,
    },
    /// Hanging from the centre of its top.
    Cylinder {
        top_radius: f32,
        bottom_radius: f32,
        height: f32,
        slices: usize,
    },
    Sphere {
        radius: f32,
        segments: usize,
    },
    /// Hanging from its apex.
    Pyramid {
        size: Vec3,
    },
    /// Centred.
    Plane {
        normal: Vec3,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    pub solid: Solid,
    pub anchor: Vec3,
    /// About the vertical through the anchor, turning +X toward -Y.
    pub turn_degrees: f32,
}

/// One corner of a brush's face.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// From 0 to 1 across the face, or around and down a round brush.
    pub uv: Vec2,
}

/// A triangle or a quad.
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    pub corners: &'a [Corner],
    /// For each corner, whether the edge that leaves it is a real edge of the brush.
    pub edges: [bool; 4],
    /// For a box: `px`, `nx`, `py`, `ny`, `pz` or `nz`, as an index.
    pub face: Option<usize>,
}

impl Item {
    pub fn brush(&self) -> Option<Brush> {
        let kind = self.kind().filter(|kind| kind.schema().is_brush())?;
        let has_position = self.positional(2).is_some();
        let mut anchor = if has_position {
            self.get(line_key::POSITION)?
        } else {
            Vec3::ZERO
        };

        let solid = self.solid(kind)?;
        if let Solid::Plane { normal } = solid {
            anchor += normal * self.get(line_key::DIST);
        }

        let mut shaping_numbers = self.scan.numbers.iter().take(solid.number_count());
        let is_finite = shaping_numbers.all(|number| number.value.is_finite());
        is_finite.then(|| Brush {
            solid,
            anchor,
            turn_degrees: self.get(line_key::ROT),
        })
    }

    fn solid(&self, kind: Kind) -> Option<Solid> {
        Some(match kind {
            Kind::Box => {
                // A box's line gives its height before its depth.
                let size = self.get(line_key::SIZE)?;
                Solid::Box {
                    size: vec3(size.x, size.z, size.y),
                }
            }
            Kind::Cylinder => Solid::Cylinder {
                top_radius: self.get(line_key::R_TOP),
                bottom_radius: self.get(line_key::R_BOT),
                height: self.get(line_key::HEIGHT),
                slices: self.slice_count(line_key::SLICES),
            },
            Kind::Sphere => Solid::Sphere {
                radius: self.get(line_key::RADIUS),
                segments: self.slice_count(line_key::SEGMENTS),
            },
            Kind::Pyramid => Solid::Pyramid {
                size: self.get(line_key::SIZE)?,
            },
            Kind::Plane => Solid::Plane {
                normal: self.get(line_key::NORMAL)?.normalize_or(Vec3::Z),
            },
            Kind::Skybox
            | Kind::Heightmap
            | Kind::PlayerStart
            | Kind::Npc
            | Kind::Pickup
            | Kind::Trigger
            | Kind::Portal
            | Kind::Zone
            | Kind::PointLight
            | Kind::SpotLight
            | Kind::Sun
            | Kind::StaticMesh
            | Kind::SkeletalMesh
            | Kind::PathNode
            | Kind::LevelInfo
            | Kind::Weather
            | Kind::ParticleEmitter
            | Kind::WindZone
            | Kind::SoundEmitter
            | Kind::Door => return None,
        })
    }

    fn slice_count(&self, key: Key<Self, Integer>) -> usize {
        let written = self.get(key);
        let count = if written < MIN_SLICES {
            DEFAULT_SLICES
        } else {
            written.min(MAX_SLICES)
        };
        count as usize
    }

    /// The box around a brush, or a volume's own box.
    pub fn bounds(&self) -> Option<Bounds> {
        self.kind()?;
        let bounds = self
            .brush()
            .map(|brush| brush.bounds())
            .or_else(|| self.corners());
        bounds.filter(|bounds| bounds.size().is_finite())
    }

    /// The point that stands for the item: the middle of its box, else its position.
    pub fn location(&self) -> Option<Vec3> {
        self.kind()?;
        self.bounds()
            .map(Bounds::centre)
            .or_else(|| self.get(line_key::POSITION))
            .filter(|point| point.is_finite())
    }
}

impl Solid {
    /// How many of its line's numbers shape the brush; any after them pick a texture.
    fn number_count(self) -> usize {
        match self {
            Self::Sphere { .. } => 5,
            Self::Pyramid { .. } => 6,
            Self::Box { .. } | Self::Plane { .. } => 7,
            Self::Cylinder { .. } => 8,
        }
    }
}

/// From a plane's centre to the middles of two of its edges: across, then up.
fn plane_axes(normal: Vec3) -> (Vec3, Vec3) {
    let level = normal.cross(Vec3::Z).normalize_or(Vec3::X);
    (
        level * PLANE_HALF_SIZE,
        level.cross(normal) * PLANE_HALF_SIZE,
    )
}

impl Brush {
    /// Turns an offset from the anchor as the brush is turned.
    pub fn turn(&self, offset: Vec3) -> Vec3 {
        let (sin, cos) = f64::from(self.turn_degrees).to_radians().sin_cos();
        let u = f64::from(offset.x);
        let v = f64::from(offset.y);
        vec3(
            (u * cos + v * sin) as f32,
            (v * cos - u * sin) as f32,
            offset.z,
        )
    }

    /// The box around the solid, from the anchor and before turning.
    pub fn local_bounds(&self) -> Bounds {
        let hanging = |size: Vec3| Bounds::centred(Vec3::Z * -size.z / 2.0, size);
        match self.solid {
            Solid::Box { size } => Bounds::centred(Vec3::ZERO, size),
            Solid::Cylinder {
                top_radius,
                bottom_radius,
                height,
                ..
            } => {
                let width = 2.0 * top_radius.abs().max(bottom_radius.abs());
                hanging(vec3(width, width, height))
            }
            Solid::Sphere { radius, .. } => Bounds::centred(Vec3::ZERO, Vec3::splat(2.0 * radius)),
            Solid::Pyramid { size } => hanging(size),
            Solid::Plane { normal } => {
                let (across, up) = plane_axes(normal);
                Bounds::centred(Vec3::ZERO, 2.0 * (across.abs() + up.abs()))
            }
        }
    }

    /// The local bounds, turned and then enclosed, as the engine does for collision.
    pub fn bounds(&self) -> Bounds {
        let local = self.local_bounds();
        let half = local.size() / 2.0;
        let reach = self
            .turn(half)
            .abs()
            .max(self.turn(half.with_y(-half.y)).abs());
        Bounds::centred(self.anchor + local.centre(), 2.0 * reach)
    }

    /// Calls `visit` with each polygon of the surface. Their winding is not defined; normals are.
    pub fn polygons(&self, visit: impl FnMut(Polygon<'_>)) {
        let mut mesher = Mesher {
            anchor: self.anchor,
            x_axis: self.turn(Vec3::X),
            y_axis: self.turn(Vec3::Y),
            visit,
        };
        match self.solid {
            Solid::Box { size } => mesher.cuboid(size),
            Solid::Plane { normal } => mesher.plane(normal),
            Solid::Pyramid { size } => mesher.pyramid(size),
            Solid::Cylinder {
                top_radius,
                bottom_radius,
                height,
                slices,
            } => mesher.cylinder(top_radius, bottom_radius, height, slices),
            Solid::Sphere { radius, segments } => mesher.sphere(radius, segments),
        }
    }
}

const ALL_EDGES: [bool; 4] = [true; 4];

/// The direction that lies `step` of `steps` around a circle.
fn around(step: usize, steps: usize) -> Vec2 {
    Vec2::from_angle(std::f32::consts::TAU * step as f32 / steps as f32)
}

/// Makes a solid's polygons around the origin, and hands them on turned and moved to the brush's place.
struct Mesher<Visit> {
    anchor: Vec3,
    x_axis: Vec3,
    y_axis: Vec3,
    visit: Visit,
}

impl<Visit: FnMut(Polygon<'_>)> Mesher<Visit> {
    fn turn(&self, offset: Vec3) -> Vec3 {
        self.x_axis * offset.x + self.y_axis * offset.y + Vec3::Z * offset.z
    }

    fn corner(&self, offset: Vec3, normal: Vec3, uv: Vec2) -> Corner {
        Corner {
            position: self.anchor + self.turn(offset),
            normal: self.turn(normal),
            uv,
        }
    }

    fn quad(&self, centre: Vec3, across: Vec3, up: Vec3, normal: Vec3) -> [Corner; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
            let offset = centre + across * (2.0 * uv.x - 1.0) - up * (2.0 * uv.y - 1.0);
            self.corner(offset, normal, uv)
        })
    }

    fn emit(&mut self, corners: &[Corner], edges: [bool; 4], face: Option<usize>) {
        (self.visit)(Polygon {
            corners,
            edges,
            face,
        });
    }

    fn cuboid(&mut self, size: Vec3) {
        // The normal and the up direction of each face, in the order of `Polygon::face`.
        let faces = [
            (Vec3::X, Vec3::Z),
            (-Vec3::X, Vec3::Z),
            (Vec3::Z, -Vec3::Y),
            (-Vec3::Z, Vec3::Y),
            (Vec3::Y, Vec3::Z),
            (-Vec3::Y, Vec3::Z),
        ];
        let half = size.abs() / 2.0;
        for (face, (normal, up)) in faces.into_iter().enumerate() {
            let corners = self.quad(normal * half, normal.cross(up) * half, up * half, normal);
            self.emit(&corners, ALL_EDGES, Some(face));
        }
    }

    fn plane(&mut self, normal: Vec3) {
        let (across, up) = plane_axes(normal);
        let corners = self.quad(Vec3::ZERO, across, up, normal);
        self.emit(&corners, ALL_EDGES, None);
    }

    fn pyramid(&mut self, size: Vec3) {
        let half = size / 2.0;
        let base_centre = Vec3::Z * -size.z;
        let base = self.quad(base_centre, Vec3::X * half.x, Vec3::Y * half.y, -Vec3::Z);
        self.emit(&base, ALL_EDGES, None);

        for out in [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y] {
            let middle = base_centre + out * half;
            let across = out.cross(Vec3::Z) * half;
            let normal = (out * size.z + Vec3::Z * (out * half).length()).normalize_or(Vec3::Z);
            let side = [
                self.corner(Vec3::ZERO, normal, Vec2::new(0.5, 0.0)),
                self.corner(middle + across, normal, Vec2::ONE),
                self.corner(middle - across, normal, Vec2::Y),
            ];
            self.emit(&side, ALL_EDGES, None);
        }
    }

    fn cylinder(&mut self, top_radius: f32, bottom_radius: f32, height: f32, slices: usize) {
        // The radius and the Z of the top rim, then of the bottom one.
        let rims = [(top_radius, 0.0), (bottom_radius, -height)];
        let is_faceted = slices <= MAX_FACETED_SLICES;

        for slice in 0..slices {
            let side_corner = |(step, rim): (usize, usize)| {
                let out = around(step, slices);
                let (radius, z) = rims[rim];
                let normal = (out * height).extend(bottom_radius - top_radius);
                let uv = Vec2::new(step as f32 / slices as f32, rim as f32);
                self.corner((out * radius).extend(z), normal.normalize_or(Vec3::Z), uv)
            };
            let side = [(slice, 0), (slice + 1, 0), (slice + 1, 1), (slice, 1)].map(side_corner);
            self.emit(&side, [true, is_faceted, true, is_faceted], None);

            let fan = [Vec2::ZERO, around(slice, slices), around(slice + 1, slices)];
            for ((radius, z), normal) in rims.into_iter().zip([Vec3::Z, -Vec3::Z]) {
                let cap =
                    fan.map(|out| self.corner((out * radius).extend(z), normal, out * 0.5 + 0.5));
                self.emit(&cap, [false, true, false, false], None);
            }
        }
    }

    fn sphere(&mut self, radius: f32, segments: usize) {
        let rings = segments.min(MAX_SPHERE_RINGS);
        let segments = segments.min(MAX_SPHERE_SEGMENTS);

        for ring in 0..rings {
            for segment in 0..segments {
                let patch = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(east, south)| {
                    let column = segment + east;
                    let row = ring + south;
                    let latitude = around(row, rings * 2);
                    let normal = (around(column, segments) * latitude.y).extend(latitude.x);
                    let uv = Vec2::new(column as f32 / segments as f32, row as f32 / rings as f32);
                    self.corner(normal * radius, normal, uv)
                });
                self.emit(&patch, [false; 4], None);
            }
        }
    }
}
