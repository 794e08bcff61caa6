//! A model's animation clips, sampled as glTF defines.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use gltf::json::animation::{Interpolation, Property};
use smallvec::SmallVec;

use super::{Model, Transform};

/// Each node's local transform and morph weights, in the order of the model's nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelPose {
    pub nodes: Vec<Transform>,
    pub morph_weights: Vec<Vec<f32>>,
}

impl ModelPose {
    /// Moves `share` of the way to `other`.
    pub fn fade_to(&mut self, other: &Self, share: f32) {
        for (own, other) in self.nodes.iter_mut().zip(&other.nodes) {
            own.position = own.position.lerp(other.position, share);
            own.rotation = own.rotation.slerp(other.rotation, share);
            own.scale = own.scale.lerp(other.scale, share);
        }
        let weights = self
            .morph_weights
            .iter_mut()
            .flatten()
            .zip(other.morph_weights.iter().flatten());
        for (own, other) in weights {
            *own += (other - *own) * share;
        }
    }
}

#[derive(Debug)]
pub struct ModelClip {
    /// No two are the same.
    pub name: String,
    pub length_secs: f32,
    pub channels: Vec<Channel>,
}

/// Holds at least one key, and as many values as its keys need.
#[derive(Debug)]
pub struct Channel {
    pub node: usize,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    pub(super) times: Arc<[f32]>,
    pub(super) values: Arc<[f32]>,
    /// How many numbers make one value.
    pub(super) width: usize,
}

fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}

impl Channel {
    fn sample(&self, secs: f32) -> SmallVec<[f32; 4]> {
        let next = self.times.partition_point(|&time| time <= secs);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 {
            (secs - self.times[from]) / span
        } else {
            0.0
        };

        let value = |index: usize| &self.values[index * self.width..][..self.width];
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => value(from).into(),
            (Interpolation::Linear, Property::Rotation) => rotation(value(from))
                .slerp(rotation(value(to)), t)
                .to_array()
                .into(),
            (Interpolation::Linear, _) => value(from)
                .iter()
                .zip(value(to))
                .map(|(a, b)| a + (b - a) * t)
                .collect(),
            // Each key is an in-tangent, a value and an out-tangent.
            (Interpolation::CubicSpline, _) => {
                let ease = t * t * (3.0 - 2.0 * t);
                let terms = [
                    (3 * from + 1, 1.0 - ease),
                    (3 * from + 2, span * t * (1.0 - t) * (1.0 - t)),
                    (3 * to, span * t * t * (t - 1.0)),
                    (3 * to + 1, ease),
                ];
                let component = |at: usize| {
                    terms
                        .iter()
                        .map(|&(key, weight)| value(key)[at] * weight)
                        .sum::<f32>()
                };
                (0..self.width).map(component).collect()
            }
        }
    }
}

impl ModelClip {
    /// A clip of positions and rotations. Each track has its node, and a transform for each of `times`.
    pub(crate) fn of_tracks(
        name: String,
        times: &Arc<[f32]>,
        tracks: impl Iterator<Item = (usize, Vec<Transform>)>,
    ) -> Self {
        let mut channels = Vec::new();
        for (node, track) in tracks {
            let channel = |property, width, values: Arc<[f32]>| Channel {
                node,
                property,
                interpolation: Interpolation::Linear,
                times: times.clone(),
                values,
                width,
            };
            let positions = track.iter().flat_map(|it| it.position.to_array());
            let rotations = track.iter().flat_map(|it| it.rotation.to_array());
            channels.push(channel(Property::Translation, 3, positions.collect()));
            channels.push(channel(Property::Rotation, 4, rotations.collect()));
        }
        Self {
            name,
            length_secs: times.last().copied().unwrap_or_default(),
            channels,
        }
    }

    /// Whether it animates this node of its model, or one above it.
    pub(crate) fn moves(&self, model: &Model, node: usize) -> bool {
        let mut animated = self.channels.iter().map(|channel| channel.node);
        animated.any(|it| it == node || model.is_below(node, it))
    }

    /// With repeats, in no order.
    pub(crate) fn key_times(&self) -> impl Iterator<Item = f32> {
        self.channels
            .iter()
            .flat_map(|channel| channel.times.iter().copied())
    }

    /// Sets what the clip animates, and leaves the rest.
    pub fn apply(&self, secs: f32, pose: &mut ModelPose) {
        for channel in &self.channels {
            let value = channel.sample(secs);
            let node = &mut pose.nodes[channel.node];
            match channel.property {
                Property::Translation => node.position = Vec3::from_slice(&value),
                Property::Scale => node.scale = Vec3::from_slice(&value),
                Property::Rotation => node.rotation = rotation(&value),
                Property::MorphTargetWeights => {
                    pose.morph_weights[channel.node].copy_from_slice(&value)
                }
            }
        }
    }
}
