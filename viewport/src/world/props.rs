//! What stands in a world besides brushes: models, sprites, terrain and skies, or their placeholders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use ozforge_core::model::Model;
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Item, Kind, line_key, terrain};
use ozforge_core::picture::Pixels;
use ozforge_core::space::{Bounds, to_file, to_view};
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

use super::surfaces::{self, Coat, FARTHEST};
use crate::draw::shading;
use crate::{Batch, Geometry, Layers, Lens, Look, Pass, Ray, Vertex};

const TERRAIN_CELLS: u16 = 128;
const SPRITE_SIZE: f32 = 3.0;

/// Triangles that many props can share, in the space that is drawn.
pub(super) struct Figure {
    geometry: Geometry,
    collider: Option<TriMesh>,
    bounds: Bounds,
}

impl Figure {
    fn new(vertices: Vec<Vertex>) -> Arc<Self> {
        let points: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position).collect();
        let triangles = (0..points.len() as u32 / 3)
            .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
            .collect();
        let bounds = Bounds::around(points.iter().copied())
            .unwrap_or(Bounds::between(Vec3::ZERO, Vec3::ZERO));
        let collider = bounds
            .size()
            .is_finite()
            .then(|| TriMesh::new(points, triangles).ok())
            .flatten();
        Arc::new(Self {
            geometry: Geometry::of(vertices),
            collider,
            bounds,
        })
    }
}

#[derive(Clone)]
pub(super) struct Prop {
    figure: Arc<Figure>,
    place: Mat4,
    pictures: Layers,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Thing,
    /// Turns to face the eye.
    Sprite,
    Ground,
    /// Is never picked.
    Sky,
}

impl Prop {
    /// In the file's space.
    pub fn bounds(&self) -> Bounds {
        let corners = self
            .figure
            .bounds
            .corners()
            .map(|corner| to_file(self.place.transform_point3(corner)));
        corners
            .into_iter()
            .fold(Bounds::between(corners[0], corners[0]), |all, at| {
                all.union(Bounds::between(at, at))
            })
    }

    pub fn is_ground(&self) -> bool {
        self.role == Role::Ground
    }

    /// How far along a ray of the file's space it is met, and its normal there.
    pub fn meet(&self, ray: Ray) -> Option<(f32, Vec3)> {
        let ray = ray.map(to_view);
        let inverse = self.place.inverse();
        let collider = self
            .figure
            .collider
            .as_ref()
            .filter(|_| self.role != Role::Sky && inverse.is_finite())?;
        let probe = parry3d::query::Ray::new(
            inverse.transform_point3(ray.origin),
            inverse.transform_vector3(ray.direction),
        );
        let hit = collider.cast_local_ray_and_get_normal(&probe, f32::MAX, true)?;
        Some((
            hit.time_of_impact,
            to_file(inverse.transpose().transform_vector3(hit.normal)).normalize_or(Vec3::Z),
        ))
    }

    pub fn batch(&self, lens: &Lens, moved: Mat4) -> Batch {
        let mut place = moved * self.place;
        if self.role == Role::Sprite {
            let turn = Quat::from_rotation_y(lens.camera.yaw_radians);
            place = Mat4::from_scale_rotation_translation(
                Vec3::splat(SPRITE_SIZE),
                turn,
                place.w_axis.truncate(),
            );
        }
        Batch {
            place,
            pictures: self.pictures.clone(),
            ..Batch::new(&self.figure.geometry, Pass::Solid, Look::default())
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// By address, which the scenery keeps alive; and whether one picture covers it all.
    Model(usize, bool),
    Terrain(Option<usize>, bool),
    Sprite,
    Sky,
    Crate,
    Person,
}

/// Makes each figure once.
#[derive(Default)]
pub(super) struct Props {
    pub scenery: Arc<Scenery>,
    figures: HashMap<Key, Arc<Figure>>,
}

fn solids(color: [u8; 4], solids: &[(Solid, f32)]) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for &(solid, z) in solids {
        let brush = Brush {
            solid,
            anchor: Vec3::Z * z,
            turn_degrees: 0.0,
        };
        surfaces::add_triangles(
            &brush,
            |_| Coat::plain(color),
            |_, triangle| vertices.extend(triangle),
        );
    }
    vertices
}

fn quad(corner: impl Fn(Vec2) -> Vertex) -> [Vertex; 6] {
    [
        Vec2::ZERO,
        Vec2::X,
        Vec2::ONE,
        Vec2::ZERO,
        Vec2::ONE,
        Vec2::Y,
    ]
    .map(corner)
}

/// From -0.5 to 0.5 across, and from 0 to 1 up.
fn terrain_vertices(heights: Option<&Pixels>, has_picture: bool) -> Vec<Vertex> {
    let cells = if heights.is_some() { TERRAIN_CELLS } else { 1 };
    let step = 1.0 / f32::from(cells);
    let color = if has_picture {
        [255; 4]
    } else {
        [150, 168, 140, 255]
    };
    let height = |at: Vec2| {
        heights.map_or(0.0, |it| {
            terrain::brightness(it, at.clamp(Vec2::ZERO, Vec2::ONE))
        })
    };
    let vertex = |at: Vec2| {
        let [east, south] =
            Vec2::AXES.map(|axis| height(at - axis * step) - height(at + axis * step));
        let plain = Vertex::new(
            vec3(at.x - 0.5, height(at), at.y - 0.5),
            vec3(east, 2.0 * step, south),
            color,
        );
        Vertex {
            texel: at.extend(has_picture.into()),
            ..plain
        }
    };
    let places = (0..cells).flat_map(|y| (0..cells).map(move |x| vec2(x.into(), y.into())));
    places
        .flat_map(|cell| quad(|corner| vertex((cell + corner) * step)))
        .collect()
}

/// A cube of side 1 that is seen from inside. Its top and bottom show the first picture, its sides the second.
fn sky_vertices() -> Vec<Vertex> {
    let cube = Brush {
        solid: Solid::Box { size: Vec3::ONE },
        anchor: Vec3::ZERO,
        turn_degrees: 0.0,
    };
    let mut vertices = Vec::new();
    cube.polygons(|polygon| {
        vertices.extend(
            [0, 1, 2, 0, 2, 3]
                .map(|index| polygon.corners[index])
                .map(|corner| Vertex {
                    // Kept off the picture's rim, where it would wrap round.
                    texel: (corner.uv * 0.994 + 0.003).extend(2.0 - corner.normal.z.abs()),
                    shading: shading::UNLIT | shading::FOGLESS | shading::ONE_SIDED,
                    ..Vertex::new(to_view(corner.position), -to_view(corner.normal), [255; 4])
                }),
        );
    });
    vertices
}

fn model_vertices(model: &Model, is_covered: bool) -> Vec<Vertex> {
    let bones = model.rest_bones();
    let of_mesh = |mesh: &ozforge_core::model::Mesh| {
        let mut material = model.materials[mesh.material].clone();
        let own = material
            .image
            .filter(|_| model.picture_of(mesh.material).is_some());
        if is_covered {
            (material.color, material.cutoff) = ([255; 3], 0.5);
        }
        let mut vertices = crate::model::vertices(
            mesh,
            &mesh.positions,
            &material,
            if is_covered { Some(0) } else { own },
        );
        for (vertex, &index) in vertices.iter_mut().zip(mesh.triangles.iter().flatten()) {
            let frame = mesh.skinning(index as usize, &bones);
            (vertex.position, vertex.normal) = (
                frame.transform_point3(vertex.position),
                frame.transform_vector3(vertex.normal),
            );
        }
        vertices
    };
    model.meshes.iter().flat_map(of_mesh).collect()
}

impl Props {
    pub fn new(scenery: Arc<Scenery>) -> Self {
        Self {
            scenery,
            figures: HashMap::new(),
        }
    }

    fn prop(
        &mut self,
        key: Key,
        make: impl FnOnce() -> Vec<Vertex>,
        role: Role,
        place: Mat4,
        pictures: Layers,
    ) -> Prop {
        Prop {
            figure: self
                .figures
                .entry(key)
                .or_insert_with(|| Figure::new(make()))
                .clone(),
            place,
            pictures,
            role,
        }
    }

    fn model(&mut self, model: &Arc<Model>, cover: Option<&Pixels>, place: Mat4) -> Prop {
        let key = Key::Model(Arc::as_ptr(model).addr(), cover.is_some());
        let pictures = cover.map_or_else(|| Layers::of_model(model), |cover| Layers::of([cover]));
        self.prop(
            key,
            || model_vertices(model, cover.is_some()),
            Role::Thing,
            place,
            pictures,
        )
    }

    /// The world's own sky, around the eye.
    pub fn sky(&mut self, lens: &Lens) -> Option<Batch> {
        let [cap, side] = &self.scenery.sky;
        let pictures = Layers::of([
            cap.as_ref().or(side.as_ref())?,
            side.as_ref().or(cap.as_ref())?,
        ]);
        let place = Mat4::from_translation(lens.eye) * Mat4::from_scale(Vec3::splat(100.0));
        Some(Batch {
            pass: Pass::Sky,
            ..self
                .prop(Key::Sky, sky_vertices, Role::Sky, place, pictures)
                .batch(lens, Mat4::IDENTITY)
        })
    }

    pub fn of(&mut self, item: &Item) -> Option<Prop> {
        let kind = item.kind().filter(|kind| !kind.schema().is_brush())?;
        let scenery = self.scenery.clone();
        let at = to_view(item.location()?);
        let picture = |key| scenery.asset(item, key)?.picture();
        let standing = |at, scale| Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, at);
        let prop = match kind {
            Kind::Heightmap => {
                let size = to_view(item.terrain_box()?.size());
                let heights = picture("image");
                let cover = picture("tex");
                let key = Key::Terrain(heights.map(|it| Arc::as_ptr(it).addr()), cover.is_some());
                let place = standing(at, size.max(Vec3::splat(1e-3)));
                self.prop(
                    key,
                    || terrain_vertices(heights, cover.is_some()),
                    Role::Ground,
                    place,
                    Layers::of(cover),
                )
            }
            Kind::Skybox => {
                let place = standing(
                    at,
                    Vec3::splat(item.get(line_key::SKYBOX_SIZE) * item.get(line_key::SCALE)),
                );
                self.prop(
                    Key::Sky,
                    sky_vertices,
                    Role::Sky,
                    place,
                    Layers::of([picture("tex")?; 2]),
                )
            }
            Kind::Npc => match scenery.npcs.get(&*item.get(line_key::TYPE)?) {
                Some(look) if let Some(model) = &look.model => self.model(
                    model,
                    look.texture.as_ref(),
                    standing(at + Vec3::Y * look.lift, Vec3::splat(look.scale)),
                ),
                Some(look) if let Some(sprite) = &look.sprite => {
                    let corner = |uv: Vec2| Vertex {
                        texel: uv.extend(1.0),
                        cutoff: 128,
                        ..Vertex::new(vec3(uv.x - 0.5, 1.0 - uv.y, 0.0), Vec3::Z, [255; 4])
                    };
                    let place = standing(at, Vec3::splat(SPRITE_SIZE));
                    self.prop(
                        Key::Sprite,
                        || quad(corner).to_vec(),
                        Role::Sprite,
                        place,
                        Layers::of([sprite]),
                    )
                }
                _ => {
                    let body = Solid::Cylinder {
                        top_radius: 0.35,
                        bottom_radius: 0.65,
                        height: 2.0,
                        slices: 12,
                    };
                    let parts = [
                        (body, 2.0),
                        (
                            Solid::Sphere {
                                radius: 0.45,
                                segments: 10,
                            },
                            2.35,
                        ),
                    ];
                    self.prop(
                        Key::Person,
                        || solids([206, 132, 96, 255], &parts),
                        Role::Thing,
                        standing(at, Vec3::ONE),
                        Layers::default(),
                    )
                }
            },
            _ => match scenery
                .asset(item, item.model_key()?)
                .and_then(|asset| asset.model())
            {
                Some(model) => self.model(model, picture("tex"), item.model_frame()),
                None => {
                    let place = Mat4::from_rotation_translation(
                        Quat::from_rotation_y(item.get(line_key::YAW).to_radians()),
                        at,
                    );
                    let parts = [
                        (
                            Solid::Box {
                                size: vec3(1.4, 1.4, 0.7),
                            },
                            0.35,
                        ),
                        (
                            Solid::Pyramid {
                                size: vec3(1.4, 1.4, 1.5),
                            },
                            2.2,
                        ),
                    ];
                    self.prop(
                        Key::Crate,
                        || solids([176, 150, 196, 255], &parts),
                        Role::Thing,
                        place,
                        Layers::default(),
                    )
                }
            },
        };
        let Bounds { min, max } = prop.bounds();
        (prop.place.is_finite() && min.abs().max(max.abs()).max_element() < FARTHEST)
            .then_some(prop)
    }
}
