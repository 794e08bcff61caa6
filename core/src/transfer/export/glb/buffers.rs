//! The binary chunk, and the views and accessors into it.

use serde_json::{Value, json};

use super::Writer;

// glTF's codes for the types of components, and for what a buffer view holds.
pub(super) const FLOAT: u32 = 5126;
pub(super) const SHORT: u32 = 5123;
pub(super) const INTEGER: u32 = 5125;
pub(super) const VERTICES: Option<u32> = Some(34962);
pub(super) const INDICES: Option<u32> = Some(34963);

impl Writer {
    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.blob.extend(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub(super) fn accessor<T: bytemuck::Pod>(
        &mut self,
        numbers: &[T],
        component: u32,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytemuck::cast_slice(numbers), target);
        let accessor = json!({
            "bufferView": view,
            "componentType": component,
            "count": numbers.len() / width,
            "type": kind,
        });
        self.add("accessors", accessor)
    }

    /// With the bounds that positions and times must have.
    pub(super) fn bounded(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let index = self.accessor(numbers, FLOAT, width, target);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            let along = |axis| numbers.iter().copied().skip(axis).step_by(width);
            (0..width)
                .filter_map(|axis| along(axis).reduce(pick))
                .collect()
        };

        let accessor = self.entry("accessors", index);
        accessor["min"] = bound(f32::min);
        accessor["max"] = bound(f32::max);
        index
    }
}
