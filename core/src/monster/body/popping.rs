//! How much the outline jumps when a simpler tier takes over, and from how far that cannot be seen.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, vec2, vec3};

use super::Lods;
use super::silhouette::{Lines, Silhouette};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::format::monster::{Lod, State, Tier};
use crate::monster::animate::{MonsterRig, PoseContext};

/// The bearing and the elevation of each view, in degrees. The opposite view has the same outline.
const VIEWS: [(f32, f32); 9] = [
    (0.0, 0.0),
    (30.0, 0.0),
    (60.0, 0.0),
    (90.0, 0.0),
    (120.0, 0.0),
    (150.0, 0.0),
    (45.0, 40.0),
    (165.0, 40.0),
    (285.0, 40.0),
];
/// Nearer than this, a change of shading shows even where the outline stays.
const NEAREST_SWITCH_METRES: f32 = 5.0;

/// What the monster is seen on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub height_pixels: f32,
    /// From top to bottom.
    pub field_of_view_degrees: f32,
}

impl Screen {
    /// An outline that moves by no more than this is not seen to.
    pub const UNSEEN_PIXELS: f32 = 1.0;

    /// How large a length looks in the middle of the screen, from a distance. Both are in metres.
    pub fn pixels(self, length: f32, distance: f32) -> f32 {
        let seen_height = 2.0 * distance * (self.field_of_view_degrees.to_radians() / 2.0).tan();
        length / seen_height * self.height_pixels
    }
}

/// A body in the poses in which its tiers are compared: standing, and in mid-stride.
#[derive(Clone)]
pub struct Lineup {
    lods: Arc<Lods>,
    poses: Vec<MonsterRig>,
}

/// Equal lineups have equal errors.
impl PartialEq for Lineup {
    fn eq(&self, other: &Self) -> bool {
        let bones = |lineup: &Self| -> Vec<Vec<Mat4>> {
            lineup.poses.iter().map(MonsterRig::bone_matrices).collect()
        };
        Arc::ptr_eq(&self.lods, &other.lods) && bones(self) == bones(other)
    }
}

impl Lineup {
    pub fn of(rig: &MonsterRig) -> Self {
        let posed = |(state, share): (State, f32)| {
            let hook = rig.animation_hook(state, None);
            let secs = hook.map_or(0.0, |hook| hook.length_secs * share);
            let mut posed = rig.clone();
            posed.set_state(state, secs.into(), &PoseContext::default());
            posed
        };
        let mut poses = Vec::from([(State::Idle, 0.0), (State::Pursue, 0.25)].map(posed));
        poses.dedup_by_key(|it| it.bone_matrices());
        Self {
            lods: rig.lods().clone(),
            poses,
        }
    }

    /// This can take long.
    pub fn measure(&self, progress: &Progress) -> Result<SilhouetteErrors, Refusal> {
        let mut errors = [0.0_f32; 3];
        for pose in &self.poses {
            let figures = Tier::ALL.map(|tier| Figure::of(pose, tier));
            for (bearing, elevation) in VIEWS {
                progress.go_on()?;
                let [near, mid, far] = silhouettes(&figures, bearing, elevation);
                errors[1] = errors[1].max(near.distance(&mid));
                errors[2] = errors[2].max(near.distance(&far));
            }
        }
        Ok(SilhouetteErrors(errors))
    }
}

/// All of a tier's triangles, posed.
#[derive(Default)]
struct Figure {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Figure {
    fn of(rig: &MonsterRig, tier: Tier) -> Self {
        let bones = rig.bone_matrices();
        let mut figure = Self::default();
        for drawn in &rig.lods().body(tier).meshes {
            let mesh = &drawn.mesh;
            let first = figure.points.len() as u32;
            for (vertex, at) in mesh
                .morphed(rig.morph_weights(mesh))
                .into_iter()
                .enumerate()
            {
                let skinning = mesh.skinning(vertex, &bones);
                figure.points.push(skinning.transform_point3(at));
            }
            let triangles = mesh.triangles.iter();
            figure
                .triangles
                .extend(triangles.map(|it| it.map(|at| first + at)));
        }
        figure
    }
}

/// As seen from far away, where rays are as good as parallel.
fn silhouettes(figures: &[Figure; 3], bearing: f32, elevation: f32) -> [Silhouette; 3] {
    let (sin, cos) = bearing.to_radians().sin_cos();
    let right = vec3(cos, 0.0, -sin);
    let toward_eye = vec3(sin, 0.0, cos);
    let (tilt, upright) = elevation.to_radians().sin_cos();
    let up = Vec3::Y * upright - toward_eye * tilt;

    let flattened = figures.each_ref().map(|figure| -> Vec<Vec2> {
        let points = figure.points.iter();
        points.map(|it| vec2(it.dot(right), it.dot(up))).collect()
    });
    let lines = Lines::across(flattened.iter().flatten().copied());
    std::array::from_fn(|at| Silhouette::of(&flattened[at], &figures[at].triangles, lines))
}

/// For each tier, the farthest that its silhouette strays from the near tier's, in any view and pose.
#[derive(Clone, Copy, Debug)]
pub struct SilhouetteErrors([f32; 3]);

impl SilhouetteErrors {
    /// Infinite if just one of the two tiers shows nothing.
    pub fn metres(&self, tier: Tier) -> f32 {
        self.0[tier as usize]
    }

    /// The nearest distances, in whole metres, at which neither switch can be seen, whichever way the
    /// camera moves. `None` if a tier shows nothing.
    pub fn unseen_switches(&self, lod: Lod, screen: Screen) -> Option<Lod> {
        let start_of = |tier| {
            let unseen_from = screen.pixels(self.metres(tier), 1.0) / Screen::UNSEEN_PIXELS;
            // An approaching camera keeps the simpler tier for the length of the hysteresis.
            (unseen_from + lod.hysteresis)
                .max(NEAREST_SWITCH_METRES)
                .ceil()
        };
        let mid = start_of(Tier::Mid);
        let far = start_of(Tier::Far).max(mid);
        far.is_finite().then_some(Lod { mid, far, ..lod })
    }
}
