//! Gathers the props of one frame into few draw calls, and few triangles.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Mat4, Vec3};
use ozforge_core::ozone::scenery::{Animation, Posture};

use super::Prop;
use super::figure::Detail;
use super::posing::Poser;
use crate::{Batch, Layers, Lens};

/// While the props in view have no more than this, all are drawn whole, as the game draws them.
const MAX_WHOLE_TRIANGLES: usize = 100_000;
/// How far on the screen a coarser figure may stray from the whole one.
const MAX_ERROR_POINTS: f32 = 1.0;
/// A clip's bones may take a figure this many times as far from its middle as it reaches at rest.
const POSED_REACH: f32 = 3.0;

/// A prop as it stands at one moment.
pub(crate) struct Staged<'a> {
    pub prop: &'a Prop,
    /// From where its line puts it.
    pub moved: Mat4,
    /// With how far into it the prop is.
    pub clip: Option<(&'a Animation, f32)>,
}

/// A prop that may be in view.
struct Seen<'a> {
    staged: Staged<'a>,
    place: Mat4,
    centre: Vec3,
    /// Of the figure's own units to the world's.
    scale: f32,
    pose: Option<usize>,
}

/// What the props of one batch have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    geometry: u64,
    pictures: &'a Layers,
    pose: Option<usize>,
}

impl<'a> Seen<'a> {
    fn through(lens: &Lens, staged: Staged<'a>) -> Option<Self> {
        let place = staged.prop.place_seen(lens, staged.moved);
        let bounds = staged.prop.figure.bounds;
        let centre = place.transform_point3(bounds.centre());
        let axes = [place.x_axis, place.y_axis, place.z_axis];
        let scale = axes.map(|it| it.length()).into_iter().fold(0.0, f32::max);

        let radius = scale * bounds.size().length() / 2.0;
        let may_show = match staged.clip {
            None => lens.may_show(centre, radius),
            // A mesh's own clip may carry it anywhere, as a lift's does.
            Some(_) if staged.prop.animation.is_some() => true,
            Some(_) => lens.may_show(centre, POSED_REACH * radius),
        };
        may_show.then_some(Self {
            staged,
            place,
            centre,
            scale,
            pose: None,
        })
    }

    fn coarsest_detail(&self, lens: &Lens) -> &'a Detail {
        let figure = &self.staged.prop.figure;
        let radius = self.scale * figure.bounds.size().length() / 2.0;
        let [.., forward] = lens.axes();
        let point_length = lens.scale_at(self.centre - forward * radius);
        figure.within(MAX_ERROR_POINTS * point_length / self.scale)
    }

    fn batch(&self, detail: &Detail, pose: Option<&Posture>) -> Batch {
        let prop = self.staged.prop;
        let Some((pose, model)) = pose.zip(prop.figure.model()) else {
            return prop.batch(&detail.at_rest, self.place);
        };
        let geometry = detail.unskinned(model, pose.positions.as_deref());
        Batch {
            joints: pose.bones.clone(),
            ..prop.batch(&geometry, self.place)
        }
    }
}

/// One batch for all the props in view that have the same figure, pictures, detail and pose.
pub(crate) fn batches_of<'a>(props: impl Iterator<Item = Staged<'a>>, lens: &Lens) -> Vec<Batch> {
    let mut seen: Vec<Seen<'_>> = props.filter_map(|it| Seen::through(lens, it)).collect();
    let poses = pose_nearest(&mut seen, lens);
    let whole_triangles = |it: &Seen<'_>| it.staged.prop.figure.whole.triangle_count();
    let is_crowded = seen.iter().map(whole_triangles).sum::<usize>() > MAX_WHOLE_TRIANGLES;

    let mut batches: Vec<Batch> = Vec::new();
    let mut index_of: HashMap<Likeness<'_>, usize> = HashMap::new();
    for one in &seen {
        let prop = one.staged.prop;
        let pose = one.pose.map(|index| &poses[index]);
        // A vertex clip numbers the vertices of the whole figure.
        let needs_whole = pose.is_some_and(|it| it.positions.is_some());
        let detail = if is_crowded && !needs_whole {
            one.coarsest_detail(lens)
        } else {
            &prop.figure.whole
        };

        let likeness = Likeness {
            geometry: detail.at_rest.id(),
            pictures: &prop.pictures,
            pose: one.pose,
        };
        match index_of.entry(likeness) {
            Entry::Occupied(index) => batches[*index.get()].copies.push(one.place),
            Entry::Vacant(index) => {
                index.insert(batches.len());
                batches.push(one.batch(detail, pose));
            }
        }
    }
    batches
}

/// The nearest go first, since only so many poses are worked out.
fn pose_nearest(seen: &mut [Seen<'_>], lens: &Lens) -> Vec<Posture> {
    let mut playing: Vec<_> = seen
        .iter_mut()
        .filter(|it| it.staged.clip.is_some())
        .collect();
    playing.sort_by_cached_key(|it| it.centre.distance_squared(lens.eye).to_bits());

    let mut poser = Poser::default();
    for one in playing {
        if let Some(((animation, secs), model)) =
            one.staged.clip.zip(one.staged.prop.figure.model())
        {
            one.pose = poser.pose(model, animation, secs);
        }
    }
    poser.poses
}
