//! Where the engine puts each brush, in the file's own space.

use glam::{Vec2, Vec3, vec3};

use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};

/// The most slices or segments that a brush is drawn with.
const MAX_SLICES: i32 = 128;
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
        let mut anchor = if self.positional(2).is_some() {
            self.get(line_key::POSITION)?
        } else {
            Vec3::ZERO
        };
        let count = |key| {
            Some(self.integer(key))
                .filter(|&count| count >= 3)
                .unwrap_or(16)
                .min(MAX_SLICES) as usize
        };
        let solid = match kind {
            Kind::Box => Solid::Box {
                size: self
                    .get(line_key::SIZE)
                    .map(|size| vec3(size.x, size.z, size.y))?,
            },
            Kind::Cylinder => Solid::Cylinder {
                top_radius: self.get(line_key::R_TOP),
                bottom_radius: self.get(line_key::R_BOT),
                height: self.get(line_key::HEIGHT),
                slices: count("slices"),
            },
            Kind::Sphere => Solid::Sphere {
                radius: self.get(line_key::RADIUS),
                segments: count("segments"),
            },
            Kind::Pyramid => Solid::Pyramid {
                size: self.get(line_key::SIZE)?,
            },
            _ => {
                let normal = self.get(line_key::NORMAL)?.normalize_or(Vec3::Z);
                anchor += normal * self.get(line_key::DIST);
                Solid::Plane { normal }
            }
        };
        let is_finite = self
            .scan
            .numbers
            .iter()
            .take(kind_geometry_numbers(kind))
            .all(|number| number.value.is_finite());
        is_finite.then(|| Brush {
            solid,
            anchor,
            turn_degrees: self.get(line_key::ROT),
        })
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

/// How many of a brush's numbers shape it; any after them pick a texture.
fn kind_geometry_numbers(kind: Kind) -> usize {
    match kind {
        Kind::Cylinder => 8,
        Kind::Sphere => 5,
        Kind::Pyramid => 6,
        _ => 7,
    }
}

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
                hanging(Vec2::splat(2.0 * top_radius.abs().max(bottom_radius.abs())).extend(height))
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
    pub fn polygons(&self, mut visit: impl FnMut(Polygon<'_>)) {
        let x_axis = self.turn(Vec3::X);
        let y_axis = self.turn(Vec3::Y);
        let turn = |offset: Vec3| x_axis * offset.x + y_axis * offset.y + Vec3::Z * offset.z;
        let corner = |offset: Vec3, normal: Vec3, uv: Vec2| Corner {
            position: self.anchor + turn(offset),
            normal: turn(normal),
            uv,
        };
        let quad = |centre: Vec3, across: Vec3, up: Vec3, normal: Vec3| {
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
                corner(
                    centre + across * (2.0 * uv.x - 1.0) - up * (2.0 * uv.y - 1.0),
                    normal,
                    uv,
                )
            })
        };
        let mut emit = |corners: &[Corner], edges, face| {
            visit(Polygon {
                corners,
                edges,
                face,
            })
        };
        let around = |step: usize, steps: usize| {
            Vec2::from_angle(std::f32::consts::TAU * step as f32 / steps as f32)
        };
        match self.solid {
            Solid::Box { size } => {
                let half = size.abs() / 2.0;
                let faces = [
                    (Vec3::X, Vec3::Z),
                    (-Vec3::X, Vec3::Z),
                    (Vec3::Z, -Vec3::Y),
                    (-Vec3::Z, Vec3::Y),
                    (Vec3::Y, Vec3::Z),
                    (-Vec3::Y, Vec3::Z),
                ];
                for (face, (normal, up)) in faces.into_iter().enumerate() {
                    emit(
                        &quad(normal * half, normal.cross(up) * half, up * half, normal),
                        [true; 4],
                        Some(face),
                    );
                }
            }
            Solid::Plane { normal } => {
                let (across, up) = plane_axes(normal);
                emit(&quad(Vec3::ZERO, across, up, normal), [true; 4], None);
            }
            Solid::Pyramid { size } => {
                let half = size / 2.0;
                let base = Vec3::Z * -size.z;
                emit(
                    &quad(base, Vec3::X * half.x, Vec3::Y * half.y, -Vec3::Z),
                    [true; 4],
                    None,
                );
                for out in [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y] {
                    let middle = base + out * half;
                    let across = out.cross(Vec3::Z) * half;
                    let normal =
                        (out * size.z + Vec3::Z * (out * half).length()).normalize_or(Vec3::Z);
                    let points = [
                        (Vec3::ZERO, Vec2::new(0.5, 0.0)),
                        (middle + across, Vec2::ONE),
                        (middle - across, Vec2::Y),
                    ];
                    emit(
                        &points.map(|(point, uv)| corner(point, normal, uv)),
                        [true; 4],
                        None,
                    );
                }
            }
            Solid::Cylinder {
                top_radius,
                bottom_radius,
                height,
                slices,
            } => {
                let rims = [(top_radius, 0.0), (bottom_radius, -height)];
                for slice in 0..slices {
                    let side = [(slice, 0), (slice + 1, 0), (slice + 1, 1), (slice, 1)].map(
                        |(step, rim): (usize, usize)| {
                            let (out, (radius, z)) = (around(step, slices), rims[rim]);
                            let normal = (out * height)
                                .extend(bottom_radius - top_radius)
                                .normalize_or(Vec3::Z);
                            corner(
                                (out * radius).extend(z),
                                normal,
                                Vec2::new(step as f32 / slices as f32, rim as f32),
                            )
                        },
                    );
                    let is_faceted = slices <= 8;
                    emit(&side, [true, is_faceted, true, is_faceted], None);
                    for ((radius, z), normal) in rims.into_iter().zip([Vec3::Z, -Vec3::Z]) {
                        let fan = [Vec2::ZERO, around(slice, slices), around(slice + 1, slices)];
                        emit(
                            &fan.map(|out| {
                                corner((out * radius).extend(z), normal, out * 0.5 + 0.5)
                            }),
                            [false, true, false, false],
                            None,
                        );
                    }
                }
            }
            Solid::Sphere { radius, segments } => {
                let (segments, rings) = (segments.min(48), segments.min(24));
                for (ring, segment) in
                    (0..rings).flat_map(|ring| (0..segments).map(move |segment| (ring, segment)))
                {
                    let patch = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(east, south)| {
                        let latitude = around(ring + south, rings * 2);
                        let normal =
                            (around(segment + east, segments) * latitude.y).extend(latitude.x);
                        corner(
                            normal * radius,
                            normal,
                            Vec2::new(
                                (segment + east) as f32 / segments as f32,
                                (ring + south) as f32 / rings as f32,
                            ),
                        )
                    });
                    emit(&patch, [false; 4], None);
                }
            }
        }
    }
}
