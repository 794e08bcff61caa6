//! What stands in a world besides brushes: models, sprites, terrain and skies, or their placeholders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use ozforge_core::model::Model;
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::picture::Pixels;
use ozforge_core::space::{Bounds, to_file, to_view};
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

use super::{figures, surfaces};
use crate::{Batch, Geometry, Layers, Lens, Look, Pass, Ray, Vertex};

const SKY_SIZE: f32 = 100.0;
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
        let collider = if bounds.size().is_finite() {
            TriMesh::new(points, triangles).ok()
        } else {
            None
        };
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
        let collider = self.figure.collider.as_ref()?;
        let inverse = self.place.inverse();
        if self.role == Role::Sky || !inverse.is_finite() {
            return None;
        }

        let ray = ray.map(to_view);
        let probe = parry3d::query::Ray::new(
            inverse.transform_point3(ray.origin),
            inverse.transform_vector3(ray.direction),
        );
        let hit = collider.cast_local_ray_and_get_normal(&probe, f32::MAX, true)?;
        let normal = to_file(inverse.transpose().transform_vector3(hit.normal));
        Some((hit.time_of_impact, normal.normalize_or(Vec3::Z)))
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

/// Tells figures apart. An asset is known by its address, which holds while the scenery keeps it alive.
#[derive(PartialEq, Eq, Hash)]
enum FigureKey {
    Model {
        address: usize,
        /// One picture replaces all of the model's own.
        is_covered: bool,
    },
    Terrain {
        heights_address: Option<usize>,
        has_picture: bool,
    },
    Sprite,
    Sky,
    Crate,
    Person,
}

/// Makes each figure once.
#[derive(Default)]
pub(super) struct Props {
    pub scenery: Arc<Scenery>,
    figures: HashMap<FigureKey, Arc<Figure>>,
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
        key: FigureKey,
        make: impl FnOnce() -> Vec<Vertex>,
        role: Role,
        place: Mat4,
        pictures: Layers,
    ) -> Prop {
        let figure = self
            .figures
            .entry(key)
            .or_insert_with(|| Figure::new(make()));
        Prop {
            figure: figure.clone(),
            place,
            pictures,
            role,
        }
    }

    fn model(&mut self, model: &Arc<Model>, cover: Option<&Pixels>, place: Mat4) -> Prop {
        let is_covered = cover.is_some();
        let key = FigureKey::Model {
            address: Arc::as_ptr(model).addr(),
            is_covered,
        };
        let pictures = match cover {
            Some(cover) => Layers::of([cover]),
            None => Layers::of_model(model),
        };
        let make = || figures::model(model, is_covered);
        self.prop(key, make, Role::Thing, place, pictures)
    }

    /// The world's own sky, around the eye.
    pub fn sky(&mut self, lens: &Lens) -> Option<Batch> {
        let [cap, side] = &self.scenery.sky;
        let pictures = Layers::of([
            cap.as_ref().or(side.as_ref())?,
            side.as_ref().or(cap.as_ref())?,
        ]);
        let place = Mat4::from_translation(lens.eye) * Mat4::from_scale(Vec3::splat(SKY_SIZE));
        let sky = self.prop(FigureKey::Sky, figures::sky, Role::Sky, place, pictures);
        Some(Batch {
            pass: Pass::Sky,
            ..sky.batch(lens, Mat4::IDENTITY)
        })
    }

    pub fn of(&mut self, item: &Item) -> Option<Prop> {
        let kind = item.kind().filter(|kind| !kind.schema().is_brush())?;
        let scenery = self.scenery.clone();
        let at = to_view(item.location()?);

        let prop = if kind == Kind::Heightmap {
            self.terrain(&scenery, item, at)?
        } else if kind == Kind::Skybox {
            self.skybox(&scenery, item, at)?
        } else if kind == Kind::Npc {
            self.npc(&scenery, item, at)?
        } else {
            self.mesh(&scenery, item, at)?
        };
        let is_drawable = prop.place.is_finite() && surfaces::is_box_in_range(prop.bounds());
        is_drawable.then_some(prop)
    }

    fn terrain(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        let size = to_view(item.terrain_box()?.size());
        let heights = picture(scenery, item, line_key::IMAGE.name());
        let cover = picture(scenery, item, line_key::TEX.name());

        let has_picture = cover.is_some();
        let key = FigureKey::Terrain {
            heights_address: heights.map(|it| Arc::as_ptr(it).addr()),
            has_picture,
        };
        let make = || figures::terrain(heights, has_picture);
        let place = upright(at, size.max(Vec3::splat(1e-3)));
        Some(self.prop(key, make, Role::Ground, place, Layers::of(cover)))
    }

    fn skybox(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        let side = item.get(line_key::SKYBOX_SIZE) * item.get(line_key::SCALE);
        let place = upright(at, Vec3::splat(side));
        let pictures = Layers::of([picture(scenery, item, line_key::TEX.name())?; 2]);
        Some(self.prop(FigureKey::Sky, figures::sky, Role::Sky, place, pictures))
    }

    /// The NPC type's model, else its sprite, else a placeholder.
    fn npc(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        if let Some(look) = scenery.npcs.get(&*item.get(line_key::TYPE)?) {
            if let Some(model) = &look.model {
                let place = upright(at + Vec3::Y * look.lift, Vec3::splat(look.scale));
                return Some(self.model(model, look.texture.as_ref(), place));
            }
            if let Some(sprite) = &look.sprite {
                let place = upright(at, Vec3::splat(SPRITE_SIZE));
                let pictures = Layers::of([sprite]);
                return Some(self.prop(
                    FigureKey::Sprite,
                    figures::sprite,
                    Role::Sprite,
                    place,
                    pictures,
                ));
            }
        }
        Some(self.placeholder(FigureKey::Person, figures::person, upright(at, Vec3::ONE)))
    }

    /// The line's model, else a placeholder. `None` for a kind that has no model.
    fn mesh(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        let asset = scenery.asset(item, item.model_key()?);
        if let Some(model) = asset.and_then(|asset| asset.model()) {
            let cover = picture(scenery, item, line_key::TEX.name());
            return Some(self.model(model, cover, item.model_frame()));
        }

        let turn = Quat::from_rotation_y(item.get(line_key::YAW).to_radians());
        let place = Mat4::from_rotation_translation(turn, at);
        Some(self.placeholder(FigureKey::Crate, figures::roofed_crate, place))
    }

    fn placeholder(&mut self, key: FigureKey, make: fn() -> Vec<Vertex>, place: Mat4) -> Prop {
        self.prop(key, make, Role::Thing, place, Layers::default())
    }
}

fn picture<'a>(scenery: &'a Scenery, item: &Item, key: &str) -> Option<&'a Pixels> {
    scenery.asset(item, key)?.picture()
}

fn upright(at: Vec3, scale: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, at)
}
