//! What stands in a world besides brushes and terrain: models, sprites and skies, or their placeholders.

mod crowd;
mod figure;
mod making;
mod posing;

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};
use ozforge_core::ozone::scenery::Animation;
use ozforge_core::space::{Bounds, to_file, to_view};
use parry3d::query::RayCast;

use crate::{Batch, Geometry, Layers, Lens, Look, Pass, Ray};
pub(super) use crowd::{Staged, batches_of};
use figure::Figure;
pub(super) use making::Props;

#[derive(Clone)]
pub(crate) struct Prop {
    figure: Arc<Figure>,
    place: Mat4,
    pictures: Layers,
    has_maps: bool,
    role: Role,
    /// The clip of a skeletal mesh. An NPC's depends on what it is doing.
    pub animation: Option<Animation>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Thing,
    /// Turns its +Z side to the eye.
    FacesEye,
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

    /// `moved` takes it from where its line puts it.
    fn place_seen(&self, lens: &Lens, moved: Mat4) -> Mat4 {
        let place = moved * self.place;
        if self.role != Role::FacesEye {
            return place;
        }
        let origin = place.w_axis.truncate();
        let to_eye = lens.eye - origin;
        Mat4::from_translation(origin)
            * Mat4::from_rotation_y(to_eye.x.atan2(to_eye.z))
            * Mat4::from_mat3(Mat3::from_mat4(self.place))
    }

    fn batch(&self, geometry: &Geometry, place: Mat4) -> Batch {
        Batch {
            place,
            pictures: self.pictures.clone(),
            has_maps: self.has_maps,
            ..Batch::new(geometry, Pass::Solid, Look::default())
        }
    }
}
