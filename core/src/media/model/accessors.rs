//! A glTF's buffers and the numbers in them, with every range checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use gltf::json::accessor::ComponentType;
use gltf::json::{self, Index, Root};
use meshopt::ffi;
use serde::Deserialize;

use super::{Beside, read_beside};
use crate::base::Refusal;
use crate::refuse;

pub(super) const MESHOPT: &str = "EXT_meshopt_compression";
/// A small file can declare, or use over and over, far more numbers than it holds.
const MAX_NUMBERS: usize = 200_000_000;

pub(super) struct Accessors<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    unpacked: HashMap<usize, Vec<u8>>,
    read: HashMap<usize, Arc<[f32]>>,
    numbers_left: usize,
}

/// The bytes of a data URI, or of the file that a URI names.
pub(super) fn fetch(uri: &str, beside: Beside<'_>) -> Result<Arc<[u8]>, Refusal> {
    match uri
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once(";base64,"))
    {
        Some((_, data)) => (base64::prelude::BASE64_STANDARD
            .decode(data)
            .map(Into::into))
        .map_err(|error| Refusal(format!("embedded data is damaged: {error}"))),
        None => read_beside(
            beside,
            &percent_encoding::percent_decode_str(uri).decode_utf8_lossy(),
        ),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    #[serde(default)]
    filter: String,
}

impl Packed {
    fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let Self {
            count,
            byte_stride: stride,
            ..
        } = *self;
        let is_index = matches!(stride, 2 | 4);
        let is_words = stride % 4 == 0 && (4..=256).contains(&stride);
        let decode = match self.mode.as_str() {
            "ATTRIBUTES" if is_words => ffi::meshopt_decodeVertexBuffer,
            "TRIANGLES" if is_index && count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
            "INDICES" if is_index => ffi::meshopt_decodeIndexSequence,
            _ => return None,
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match self.filter.as_str() {
            "" | "NONE" => None,
            "OCTAHEDRAL" if matches!(stride, 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
            "QUATERNION" if stride == 8 => Some(ffi::meshopt_decodeFilterQuat),
            "EXPONENTIAL" if is_words => Some(ffi::meshopt_decodeFilterExp),
            _ => return None,
        };
        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        // SAFETY: the output is aligned and holds `count` elements of a stride that each function takes.
        let is_sound = unsafe {
            let is_sound = decode(
                words.as_mut_ptr().cast(),
                count,
                stride,
                packed.as_ptr(),
                packed.len(),
            ) == 0;
            filter.inspect(|filter| filter(words.as_mut_ptr().cast(), count, stride));
            is_sound
        };
        is_sound.then(|| bytemuck::cast_slice(&words).to_vec())
    }
}

fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(usize::try_from(start).ok()?..)?
        .get(..usize::try_from(length).ok()?)
}

fn component(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> f32 {
    let (value, most) = match (kind, bytes) {
        (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
        (_, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
        (ComponentType::I16, &[a, b]) => (i16::from_le_bytes([a, b]).into(), 32767.0),
        (_, &[a, b]) => (u16::from_le_bytes([a, b]).into(), 65535.0),
        (ComponentType::I8, _) => (bytes[0].cast_signed().into(), 127.0),
        _ => (bytes[0].into(), 255.0),
    };
    if is_normalized {
        f32::max(value / most, -1.0)
    } else {
        value
    }
}

impl<'a> Accessors<'a> {
    /// `root` has been validated. `blob` is a GLB's binary chunk.
    pub fn new(
        root: &'a Root,
        blob: Option<&'a [u8]>,
        beside: Beside<'_>,
    ) -> Result<Self, Refusal> {
        let mut accessors = Self {
            root,
            buffers: Vec::new(),
            unpacked: HashMap::new(),
            read: HashMap::new(),
            numbers_left: MAX_NUMBERS,
        };
        for (index, buffer) in root.buffers.iter().enumerate() {
            let is_fallback = buffer
                .extensions
                .as_ref()
                .is_some_and(|it| it.others.contains_key(MESHOPT));
            let bytes = match (&buffer.uri, blob) {
                _ if is_fallback => Cow::default(),
                (Some(uri), _) => fetch(uri, beside)?.to_vec().into(),
                (None, Some(blob)) if index == 0 => blob.into(),
                _ => refuse!("buffer {index} is missing"),
            };
            if !is_fallback && (bytes.len() as u64) < buffer.byte_length.0 {
                refuse!(
                    "buffer {index} is truncated: it has {} of {} bytes",
                    bytes.len(),
                    buffer.byte_length.0
                );
            }
            accessors.spend(bytes.len() / 4)?;
            accessors.buffers.push(bytes);
        }
        for (index, view) in root.buffer_views.iter().enumerate() {
            let Some(packed) = view
                .extensions
                .as_ref()
                .and_then(|it| it.others.get(MESHOPT))
            else {
                continue;
            };
            let damaged = || {
                Refusal(format!(
                    "the meshopt data of buffer view {index} is damaged"
                ))
            };
            let packed = Packed::deserialize(packed).map_err(|_| damaged())?;
            accessors.spend(packed.count.saturating_mul(packed.byte_stride) / 4)?;
            let source = accessors.buffers.get(packed.buffer);
            let source = source
                .and_then(|it| part(it, packed.byte_offset as u64, packed.byte_length as u64));
            accessors.unpacked.insert(
                index,
                source
                    .and_then(|it| packed.unpack(it))
                    .ok_or_else(damaged)?,
            );
        }
        Ok(accessors)
    }

    pub fn spend(&mut self, numbers: usize) -> Result<(), Refusal> {
        let left = self.numbers_left.checked_sub(numbers);
        self.numbers_left =
            left.ok_or_else(|| Refusal(format!("it is over the limit of {MAX_NUMBERS} numbers")))?;
        Ok(())
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8], Refusal> {
        let plain = || {
            let view = self.root.get(index)?;
            part(
                self.buffers.get(view.buffer.value())?,
                view.byte_offset.map_or(0, |it| it.0),
                view.byte_length.0,
            )
        };
        (self
            .unpacked
            .get(&index.value())
            .map(Vec::as_slice)
            .or_else(plain))
        .ok_or_else(|| Refusal(format!("buffer view {index} is out of range")))
    }

    /// `count` elements of `width` components.
    fn elements(
        &self,
        (view, offset): (Index<json::buffer::View>, u64),
        (count, width): (usize, usize),
        (kind, is_normalized): (ComponentType, bool),
    ) -> Result<Vec<f32>, Refusal> {
        let bytes = self.view(view)?;
        let size = kind.size() * width;
        let stride = self
            .root
            .get(view)
            .and_then(|view| view.byte_stride)
            .map_or(size, |it| it.0.max(size));
        let length = if count == 0 {
            0
        } else {
            (count - 1) * stride + size
        };
        let Some(bytes) = part(bytes, offset, length as u64) else {
            refuse!("an accessor reaches out of range of buffer view {view}")
        };
        let components = bytes
            .chunks(stride)
            .flat_map(|element| element[..size].chunks(kind.size()));
        Ok(components
            .map(|bytes| component(bytes, kind, is_normalized))
            .collect())
    }

    pub fn width(&self, index: Index<json::Accessor>) -> usize {
        self.root
            .get(index)
            .map_or(1, |accessor| accessor.type_.unwrap().multiplicity())
    }

    /// All of an accessor's components. Indices are exact up to 2²⁴, which is past the limit on triangles.
    pub fn numbers(&mut self, index: Index<json::Accessor>) -> Result<Arc<[f32]>, Refusal> {
        let Some(accessor) = self.root.get(index) else {
            refuse!("accessor {index} is out of range")
        };
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        let width = self.width(index);
        self.spend(count.saturating_mul(width))?;
        if let Some(numbers) = self.read.get(&index.value()) {
            return Ok(numbers.clone());
        }
        let form = (accessor.component_type.unwrap().0, accessor.normalized);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(
                (view, accessor.byte_offset.map_or(0, |it| it.0)),
                (count, width),
                form,
            )?,
            None => vec![0.0; count * width],
        };
        if let Some(json::accessor::sparse::Sparse {
            count: changed,
            indices,
            values,
            ..
        }) = &accessor.sparse
        {
            let changed = (changed.0 as usize).min(count);
            let index_form = (indices.component_type.unwrap().0, false);
            let places = self.elements(
                (indices.buffer_view, indices.byte_offset.0),
                (changed, 1),
                index_form,
            )?;
            let values = self.elements(
                (values.buffer_view, values.byte_offset.0),
                (changed, width),
                form,
            )?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                match numbers.chunks_mut(width).nth(place as usize) {
                    Some(element) => element.copy_from_slice(value),
                    None => refuse!("a sparse index of accessor {index} is out of range"),
                }
            }
        }
        if !numbers.iter().all(|number| number.is_finite()) {
            refuse!("accessor {index} holds a number that is not finite");
        }
        Ok(self
            .read
            .entry(index.value())
            .or_insert(numbers.into())
            .clone())
    }

    /// The first `N` components of each element; none for no accessor.
    pub fn vectors<const N: usize, T: From<[f32; N]>>(
        &mut self,
        index: Option<Index<json::Accessor>>,
    ) -> Result<Vec<T>, Refusal> {
        let Some(index) = index else {
            return Ok(Vec::new());
        };
        let numbers = self.numbers(index)?;
        let vectors = numbers
            .chunks(self.width(index))
            .map(|element| element.first_chunk().map(|&it| it.into()));
        vectors
            .collect::<Option<_>>()
            .ok_or_else(|| Refusal(format!("accessor {index} has too few components")))
    }
}
