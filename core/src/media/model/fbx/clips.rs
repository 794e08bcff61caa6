//! An FBX's takes, baked to the straight-line keys that glTF has.

use std::collections::HashMap;

use gltf::json::animation::{Interpolation, Property};

use super::{Reader, damaged, limited, meshes, rotation, vector};
use crate::base::Refusal;
use crate::media::model::{Channel, ModelClip};
use crate::refuse;

/// A morph's weight is this property of its channel, from 0 to 100.
const MORPH_WEIGHT: &str = "DeformPercent";

fn channel<const N: usize>(
    node: usize,
    property: Property,
    keys: impl Iterator<Item = (f64, [f32; N])>,
) -> Channel {
    let (times, values): (Vec<f32>, Vec<[f32; N]>) =
        keys.map(|(time, value)| (time as f32, value)).unzip();
    Channel {
        node,
        property,
        interpolation: Interpolation::Linear,
        times: times.into(),
        values: values.as_flattened().into(),
        width: N,
    }
}

/// The weights of all the node's morphs, at each time at which any has a key.
fn morph_channel(
    place: usize,
    node: &ufbx::Node,
    keyed: &HashMap<u32, &[ufbx::BakedVec3]>,
) -> Channel {
    let morphs: Vec<_> = meshes::morphs_of(node)
        .map(|it| (it, keyed.get(&it.element.element_id)))
        .collect();
    let keys = morphs
        .iter()
        .filter_map(|(_, keys)| *keys)
        .flat_map(|keys| keys.iter());
    let mut times: Vec<f64> = keys.map(|key| key.time).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();

    let weights_at = |&time: &f64| {
        morphs.iter().map(move |(morph, keys)| match keys {
            Some(keys) => (ufbx::evaluate_baked_vec3(keys, time).x / 100.0) as f32,
            None => morph.weight as f32,
        })
    };
    Channel {
        node: place,
        property: Property::MorphTargetWeights,
        interpolation: Interpolation::Linear,
        values: times.iter().flat_map(weights_at).collect(),
        times: times.iter().map(|&it| it as f32).collect(),
        width: morphs.len(),
    }
}

impl Reader<'_> {
    /// A take that moves nothing is left out, since exporters add one to every file.
    pub(super) fn clip(
        &mut self,
        name: String,
        stack: &ufbx::AnimStack,
        nodes: &[&ufbx::Node],
    ) -> Result<(), Refusal> {
        let options = ufbx::BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(self.scene, &stack.anim, options).map_err(damaged)?;

        let mut channels = Vec::new();
        for node in baked.nodes.iter() {
            let Some(&place) = self.place_of.get(&node.typed_id) else {
                continue;
            };
            for (property, keys) in [
                (Property::Translation, &node.translation_keys),
                (Property::Scale, &node.scale_keys),
            ] {
                channels.push(channel(
                    place,
                    property,
                    keys.iter().map(|it| (it.time, vector(it.value).to_array())),
                ));
            }
            let keys = node
                .rotation_keys
                .iter()
                .map(|it| (it.time, rotation(it.value).to_array()));
            channels.push(channel(place, Property::Rotation, keys));
        }

        let weights = baked.elements.iter().filter_map(|element| {
            let weight = element.props.iter().find(|it| &*it.name == MORPH_WEIGHT)?;
            Some((element.element_id, &*weight.keys))
        });
        let weights = weights.collect();
        channels.extend(
            nodes
                .iter()
                .enumerate()
                .map(|(place, node)| morph_channel(place, node, &weights)),
        );
        channels.retain(|it| !it.times.is_empty());

        let mut numbers = channels
            .iter()
            .flat_map(|it| it.times.iter().chain(&*it.values));
        if !numbers.all(|it| it.is_finite()) {
            refuse!("`{name}` holds a number that is not finite");
        }
        let last_times = channels.iter().filter_map(|it| it.times.last().copied());
        if let Some(last) = last_times.reduce(f32::max) {
            let declared =
                Some(baked.playback_duration as f32).filter(|it| it.is_normal() && *it > 0.0);
            self.model.clips.push(ModelClip {
                name,
                length_secs: declared.unwrap_or(last).min(last).max(0.0),
                channels,
            });
        }
        Ok(())
    }
}
