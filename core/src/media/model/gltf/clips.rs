//! A glTF's animations.

use gltf::json;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked;

use super::Reader;
use crate::base::Refusal;
use crate::media::model::{Channel, ModelClip};
use crate::refuse;

impl Reader<'_> {
    /// Channels that have no keys, or that animate nothing in the scene, are left out.
    pub(super) fn clip(
        &mut self,
        name: String,
        animation: &json::Animation,
    ) -> Result<(), Refusal> {
        let mut length_secs = 0.0_f32;
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let target = channel.target.node;
            if self.root.get(target).is_none() {
                refuse!("`{name}` animates node {target}, which is out of range");
            }
            let Some(&node) = self.place_of.get(&target.value()) else {
                continue;
            };
            let Checked::Valid(property) = channel.target.path else {
                continue;
            };

            let sampler = &animation.samplers[channel.sampler.value()];
            let times = self.accessors.numbers(sampler.input)?;
            let values = self.accessors.numbers(sampler.output)?;
            let interpolation = sampler.interpolation.unwrap();
            let width = match property {
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::MorphTargetWeights => self.model.nodes[node].morph_weights.len(),
            };
            let values_per_key = match interpolation {
                Interpolation::Step | Interpolation::Linear => 1,
                Interpolation::CubicSpline => 3,
            };
            if values.len() < times.len() * width * values_per_key {
                refuse!("`{name}` has fewer values than keys");
            }

            if let Some(&last) = times.last() {
                length_secs = length_secs.max(last);
                channels.push(Channel {
                    node,
                    property,
                    interpolation,
                    times,
                    values,
                    width,
                });
            }
        }

        self.model.clips.push(ModelClip {
            name,
            length_secs,
            channels,
        });
        Ok(())
    }
}
