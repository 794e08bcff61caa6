//! Buffer views that meshopt has compressed.

use meshopt::ffi;
use serde::Deserialize;
use serde_json::{Map, Value};

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// What either extension says among these.
pub(super) fn meshopt_in(extensions: &Map<String, Value>) -> Option<&Value> {
    MESHOPT.iter().find_map(|&name| extensions.get(name))
}

/// What the extension says about one buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    mode: String,
    #[serde(default)]
    filter: String,
}

impl Packed {
    /// `None` if the data is damaged, or its layout is none that the extension allows.
    pub fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let count = self.count;
        let stride = self.byte_stride;
        let is_index = matches!(stride, 2 | 4);
        let is_words = stride.is_multiple_of(4) && (4..=256).contains(&stride);

        let decode = match self.mode.as_str() {
            "ATTRIBUTES" if is_words => ffi::meshopt_decodeVertexBuffer,
            "TRIANGLES" if is_index && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
            "INDICES" if is_index => ffi::meshopt_decodeIndexSequence,
            _ => return None,
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match self.filter.as_str() {
            "" | "NONE" => None,
            "OCTAHEDRAL" if matches!(stride, 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
            "QUATERNION" if stride == 8 => Some(ffi::meshopt_decodeFilterQuat),
            "COLOR" if matches!(stride, 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
            "EXPONENTIAL" if is_words => Some(ffi::meshopt_decodeFilterExp),
            _ => return None,
        };

        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        // SAFETY: the output is aligned and holds `count` elements of a stride that each function takes.
        let status = unsafe {
            let status = decode(
                words.as_mut_ptr().cast(),
                count,
                stride,
                packed.as_ptr(),
                packed.len(),
            );
            if let Some(filter) = filter {
                filter(words.as_mut_ptr().cast(), count, stride);
            }
            status
        };
        (status == 0).then(|| bytemuck::cast_slice(&words).to_vec())
    }
}
