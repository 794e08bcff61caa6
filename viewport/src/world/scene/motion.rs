//! What moves in a scene: NPCs, skeletal meshes, meshes in the wind, particles and weather.

use std::collections::{HashMap, HashSet};

use glam::{Mat3, Mat4, Vec2, Vec3};
use ozforge_core::ItemId;
use ozforge_core::ozone::effects::{Particles, Wind};
use ozforge_core::ozone::scenery::{Activity, NpcLook};
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::space::{to_file, to_view};

use super::{Marker, Scene};
use crate::world::props::{Staged, batches_of};
use crate::world::sprites;
use crate::{Batch, Geometry, Lens, Look, Pass, Vertex};

/// What a play has made of a world's NPCs and pickups.
#[derive(Default)]
pub struct Cast {
    pub actors: HashMap<ItemId, Actor>,
    pub taken: HashSet<ItemId>,
}

/// An NPC in a play.
#[derive(Clone, Copy)]
pub struct Actor {
    pub feet: Vec3,
    pub facing: Vec2,
    pub activity: Activity,
    /// How long it has been at that.
    pub activity_secs: f32,
}

/// The clip that an actor was last seen to play.
#[derive(Clone, Copy)]
pub(super) struct ClipStart {
    identity: [usize; 5],
    clock_secs: f32,
}

/// What the scene's lines say of wind and particles.
pub(super) struct Effects {
    wind: Wind,
    particles: Particles,
}

impl Scene {
    /// Brings what [`Self::prop_batches`] and [`Self::particle_batch`] read up to date.
    pub(super) fn prepare_motion(&mut self) {
        let Some(clock_secs) = self.clock_secs else {
            return;
        };
        if self.effects.is_none() {
            let items = || self.items().map(|(_, item)| item);
            self.effects = Some(Effects {
                wind: Wind::of(items()),
                particles: Particles::of(items()),
            });
        }

        // A change of activity starts the clip again only if it is another clip.
        let mut starts = HashMap::new();
        for (&id, actor) in &self.cast.actors {
            let look = self.item(id).and_then(|item| self.npc_look(item));
            let Some(animation) = look.and_then(|look| look.animation(actor.activity)) else {
                continue;
            };
            let fresh = ClipStart {
                identity: animation.identity(),
                clock_secs: clock_secs - actor.activity_secs,
            };
            let goes_on =
                |old: &&ClipStart| old.identity == fresh.identity && old.clock_secs <= clock_secs;
            starts.insert(
                id,
                *self.clip_starts.get(&id).filter(goes_on).unwrap_or(&fresh),
            );
        }
        self.clip_starts = starts;
    }

    fn npc_look(&self, item: &Item) -> Option<&NpcLook> {
        self.props.scenery.npcs.get(&*item.get(line_key::TYPE)?)
    }

    pub(super) fn prop_batches(&self, lens: &Lens) -> Vec<Batch> {
        let staged = self.markers.values().filter_map(|it| self.staged(it));
        batches_of(staged, lens)
    }

    /// `None` if the marker has no prop, or a play has removed it.
    fn staged(&self, marker: &Marker) -> Option<Staged<'_>> {
        let slot = self.slot(marker.id)?;
        let prop = slot
            .prop
            .as_ref()
            .filter(|_| !self.cast.taken.contains(&marker.id))?;
        let mut staged = Staged {
            prop,
            moved: Mat4::IDENTITY,
            clip: None,
        };
        let Some(secs) = self.clock_secs else {
            return Some(staged);
        };
        if marker.kind == Kind::Npc {
            return self.staged_npc(marker, self.npc_look(&slot.item), staged, secs);
        }

        staged.clip = prop.animation.as_ref().map(|animation| (animation, secs));
        if let Some(effects) = self.effects.as_ref().filter(|_| slot.item.sways()) {
            let lean = to_view(effects.wind.lean(marker.position, secs));
            let foot = Mat4::from_translation(to_view(marker.position));
            let bend = Mat4::from_mat3(Mat3::from_cols(Vec3::X, lean, Vec3::Z));
            staged.moved = foot * bend * foot.inverse();
        }
        Some(staged)
    }

    fn staged_npc<'a>(
        &self,
        marker: &Marker,
        look: Option<&'a NpcLook>,
        at_rest: Staged<'a>,
        secs: f32,
    ) -> Option<Staged<'a>> {
        let standing = Actor {
            feet: marker.position,
            facing: Vec2::Y,
            activity: Activity::Idle,
            activity_secs: secs,
        };
        let actor = self.cast.actors.get(&marker.id).unwrap_or(&standing);
        let animation = look.and_then(|look| look.animation(actor.activity));
        let is_dead = actor.activity == Activity::Death;
        if is_dead && animation.is_none() {
            return None;
        }

        let bob = look.filter(|_| !is_dead).map_or(0.0, |look| look.bob(secs));
        let start_secs = self
            .clip_starts
            .get(&marker.id)
            .map_or(0.0, |it| it.clock_secs);
        Some(Staged {
            moved: Mat4::from_translation(to_view(actor.feet + Vec3::Z * bob))
                * Mat4::from_rotation_y(actor.facing.x.atan2(actor.facing.y))
                * Mat4::from_translation(-to_view(marker.position)),
            clip: animation.map(|animation| (animation, secs - start_secs)),
            ..at_rest
        })
    }

    /// `None` while the clock stands, or if nothing emits.
    pub(super) fn particle_batch(&self, lens: &Lens) -> Option<Batch> {
        let secs = self.clock_secs?;
        let particles = &self.effects.as_ref()?.particles;
        let eye = to_file(lens.eye);
        let mut alive = particles.at(secs, eye);
        if alive.is_empty() {
            return None;
        }
        // Each is laid over those behind it.
        alive.sort_by_cached_key(|it| {
            std::cmp::Reverse(it.position.distance_squared(eye).to_bits())
        });

        let mut pictures = Vec::new();
        let mut layers = Vec::new();
        for path in &particles.pictures {
            let picture = self
                .props
                .scenery
                .assets
                .get(path)
                .and_then(|it| it.picture());
            layers.push(picture.map(|_| pictures.len()));
            pictures.extend(picture);
        }

        let mut vertices: Vec<Vertex> = Vec::with_capacity(6 * alive.len());
        for particle in &alive {
            let layer = particle.picture.and_then(|index| layers[index]);
            vertices.extend(sprites::particle(particle, layer, lens));
        }
        Some(Batch {
            pictures: self.props.layers(pictures),
            ..Batch::new(&Geometry::of(vertices), Pass::Translucent, Look::default())
        })
    }
}
