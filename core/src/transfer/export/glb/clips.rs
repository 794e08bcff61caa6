//! Sampled clips.

use serde_json::{Value, json};

use super::Writer;
use super::buffers::FLOAT;
use crate::media::model::Transform;

/// One property of one node over time.
pub(crate) struct Track {
    pub node: usize,
    pub path: &'static str,
    /// As many numbers for each time.
    pub values: Vec<f32>,
}

impl Track {
    pub fn of_transforms(node: usize, all: &[Transform]) -> [Self; 3] {
        let positions = all.iter().flat_map(|it| it.position.to_array()).collect();
        let scales = all.iter().flat_map(|it| it.scale.to_array()).collect();

        // Of `q` and `-q`, each key takes the one nearer to the key before, since some players do not
        // turn the short way by themselves.
        let mut rotations = Vec::with_capacity(all.len() * 4);
        let mut previous = all[0].rotation;
        for Transform { rotation, .. } in all {
            let sign = if rotation.dot(previous) < 0.0 {
                -1.0
            } else {
                1.0
            };
            previous = rotation.normalize() * sign;
            rotations.extend(previous.to_array());
        }

        let track = |path, values| Self { node, path, values };
        [
            track("translation", positions),
            track("rotation", rotations),
            track("scale", scales),
        ]
    }
}

impl Writer {
    /// A track that stays as the node is at rest is left out, and one that never changes gets two keys.
    pub fn clip(&mut self, name: &str, times: &[f32], tracks: Vec<Track>, extras: Value) {
        let all_times = self.bounded(times, 1, None);
        let end_times = self.bounded(&[0.0, times[times.len() - 1]], 1, None);
        let mut samplers = Vec::new();
        let mut channels = Vec::new();

        for Track { node, path, values } in tracks {
            let width = values.len() / times.len();
            let is_morph = path == "weights";
            let first_key = values[..width].iter().cycle();
            let is_still = values.iter().zip(first_key).all(|(&a, &b)| is_close(a, b));
            let stays_at_rest = is_still && !is_morph && self.is_at_rest(node, path, &values);
            // A clip needs one channel, even if nothing moves.
            if stays_at_rest && !channels.is_empty() {
                continue;
            }

            let (input, values) = if is_still {
                (end_times, &values[..2 * width])
            } else {
                (all_times, &values[..])
            };
            let output_width = if is_morph { 1 } else { width };
            let output = self.accessor(values, FLOAT, output_width, None);
            let target = json!({ "node": node, "path": path });
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output }));
        }

        self.add(
            "animations",
            json!({ "name": name, "samplers": samplers, "channels": channels, "extras": extras }),
        );
    }

    /// Whether `values` start with what the node itself has under `path`.
    fn is_at_rest(&self, node: usize, path: &str, values: &[f32]) -> bool {
        let rest = self.lists["nodes"][node][path].as_array();
        let rest = rest.into_iter().flatten().filter_map(Value::as_f64);
        rest.zip(values).all(|(a, &b)| is_close(a as f32, b))
    }
}

fn is_close(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().max(1e-2)
}
