//! A glTF's buffers and the numbers in them, with every range checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::{self, Index, Root};
use serde::Deserialize;

use super::packed::{Packed, meshopt_in};
use crate::base::Refusal;
use crate::media::model::{Beside, read_beside};
use crate::refuse;

/// A small file can declare, or use over and over, far more numbers than it holds.
const MAX_NUMBERS: usize = 200_000_000;

pub(super) struct Accessors<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The bytes of each compressed buffer view, by its index.
    unpacked: HashMap<usize, Vec<u8>>,
    /// The numbers of each accessor that has been read, by its index.
    read: HashMap<usize, Arc<[f32]>>,
    /// How many numbers have been made room for.
    spent: usize,
}

/// Where a run of elements lies, and how their components are stored.
#[derive(Clone, Copy)]
struct Layout {
    view: Index<json::buffer::View>,
    offset: u64,
    count: usize,
    /// How many components make one element.
    width: usize,
    component_type: ComponentType,
    is_normalized: bool,
}

pub(super) fn check_number_count(count: usize) -> Result<(), Refusal> {
    if count > MAX_NUMBERS {
        refuse!("it is over the limit of {MAX_NUMBERS} numbers");
    }
    Ok(())
}

fn embedded_data(uri: &str) -> Option<&str> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(data)
}

/// `None` for a data URI.
pub(super) fn path_in(uri: &str) -> Option<Cow<'_, str>> {
    let path = || percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    embedded_data(uri).is_none().then(path)
}

/// The bytes of a data URI, or of the file that a URI names.
pub(super) fn fetch(uri: &str, beside: Beside<'_>) -> Result<Arc<[u8]>, Refusal> {
    let Some(data) = embedded_data(uri) else {
        return read_beside(beside, &path_in(uri).unwrap_or_default());
    };
    match base64::prelude::BASE64_STANDARD.decode(data) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => refuse!("embedded data is damaged: {error}"),
    }
}

fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(usize::try_from(start).ok()?..)?
        .get(..usize::try_from(length).ok()?)
}

/// The stored number that stands for 1 in a normalized accessor.
pub(super) fn normalized_max(kind: ComponentType) -> f32 {
    match kind {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

fn component(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> f32 {
    let value: f32 = match (kind, bytes) {
        (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
        (_, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
        (ComponentType::I16, &[a, b]) => i16::from_le_bytes([a, b]).into(),
        (_, &[a, b]) => u16::from_le_bytes([a, b]).into(),
        (ComponentType::I8, _) => bytes[0].cast_signed().into(),
        _ => bytes[0].into(),
    };
    if is_normalized {
        f32::max(value / normalized_max(kind), -1.0)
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
            spent: 0,
        };
        accessors.load_buffers(blob, beside)?;
        accessors.unpack_views()?;
        Ok(accessors)
    }

    fn load_buffers(&mut self, blob: Option<&'a [u8]>, beside: Beside<'_>) -> Result<(), Refusal> {
        for (index, buffer) in self.root.buffers.iter().enumerate() {
            // A fallback buffer is for readers that cannot unpack meshopt, and need not hold data.
            let extensions = buffer.extensions.as_ref();
            let is_fallback = extensions.is_some_and(|it| meshopt_in(&it.others).is_some());
            if is_fallback {
                self.buffers.push(Cow::default());
                continue;
            }

            let bytes: Cow<[u8]> = match (&buffer.uri, blob) {
                (Some(uri), _) => fetch(uri, beside)?.to_vec().into(),
                (None, Some(blob)) if index == 0 => blob.into(),
                _ => refuse!("buffer {index} is missing"),
            };
            let len = bytes.len();
            let declared = buffer.byte_length.0;
            if (len as u64) < declared {
                refuse!("buffer {index} is truncated: it has {len} of {declared} bytes");
            }
            self.spend_bytes(len)?;
            self.buffers.push(bytes);
        }
        Ok(())
    }

    fn unpack_views(&mut self) -> Result<(), Refusal> {
        for (index, view) in self.root.buffer_views.iter().enumerate() {
            let extensions = view.extensions.as_ref();
            let Some(extension) = extensions.and_then(|it| meshopt_in(&it.others)) else {
                continue;
            };
            let damaged = || {
                Refusal(format!(
                    "the meshopt data of buffer view {index} is damaged"
                ))
            };
            let packed = Packed::deserialize(extension).map_err(|_| damaged())?;
            self.spend_bytes(packed.count.saturating_mul(packed.byte_stride))?;

            let buffer = self.buffers.get(packed.buffer).ok_or_else(damaged)?;
            let source = part(buffer, packed.byte_offset as u64, packed.byte_length as u64)
                .ok_or_else(damaged)?;
            let bytes = packed.unpack(source).ok_or_else(damaged)?;
            self.unpacked.insert(index, bytes);
        }
        Ok(())
    }

    /// Counts numbers against [`MAX_NUMBERS`], before room is made for them.
    pub fn spend(&mut self, numbers: usize) -> Result<(), Refusal> {
        self.spent = self.spent.saturating_add(numbers);
        check_number_count(self.spent)
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.spend(bytes / size_of::<f32>())
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8], Refusal> {
        if let Some(bytes) = self.unpacked.get(&index.value()) {
            return Ok(bytes);
        }
        self.plain_view(index)
            .ok_or_else(|| Refusal(format!("buffer view {index} is out of range")))
    }

    fn plain_view(&self, index: Index<json::buffer::View>) -> Option<&[u8]> {
        let view = self.root.get(index)?;
        let buffer = self.buffers.get(view.buffer.value())?;
        let offset = view.byte_offset.map_or(0, |it| it.0);
        part(buffer, offset, view.byte_length.0)
    }

    /// The components of all the elements, in order.
    fn elements(&self, layout: Layout) -> Result<Vec<f32>, Refusal> {
        let Layout {
            view,
            offset,
            count,
            width,
            component_type,
            is_normalized,
        } = layout;
        let bytes = self.view(view)?;
        let size = component_type.size() * width;
        let declared_stride = self.root.get(view).and_then(|view| view.byte_stride);
        let stride = declared_stride.map_or(size, |it| it.0.max(size));
        let length = if count == 0 {
            0
        } else {
            (count - 1) * stride + size
        };
        let Some(bytes) = part(bytes, offset, length as u64) else {
            refuse!("an accessor reaches out of range of buffer view {view}")
        };

        // Most of a file is like this.
        if matches!(component_type, ComponentType::F32) && stride == size {
            return Ok(bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(f32::from_le_bytes)
                .collect());
        }
        let components = bytes
            .chunks(stride)
            .flat_map(|element| element[..size].chunks(component_type.size()));
        Ok(components
            .map(|bytes| component(bytes, component_type, is_normalized))
            .collect())
    }

    pub fn width(&self, index: Index<json::Accessor>) -> usize {
        self.root
            .get(index)
            .map_or(1, |accessor| accessor.type_.unwrap().multiplicity())
    }

    pub fn is_read(&self, index: Index<json::Accessor>) -> bool {
        self.read.contains_key(&index.value())
    }

    /// Gives an accessor numbers that come from somewhere else than a buffer view.
    pub fn supply(&mut self, index: Index<json::Accessor>, numbers: Vec<f32>) {
        self.read.insert(index.value(), numbers.into());
    }

    /// All of an accessor's components. Indices are exact up to 2²⁴, which is past the limit on triangles.
    pub fn numbers(&mut self, index: Index<json::Accessor>) -> Result<Arc<[f32]>, Refusal> {
        let numbers = self.any_numbers(index)?;
        if !numbers.iter().all(|number| number.is_finite()) {
            refuse!("accessor {index} holds a number that is not finite");
        }
        Ok(numbers)
    }

    fn any_numbers(&mut self, index: Index<json::Accessor>) -> Result<Arc<[f32]>, Refusal> {
        let Some(accessor) = self.root.get(index) else {
            refuse!("accessor {index} is out of range")
        };
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        let width = self.width(index);
        self.spend(count.saturating_mul(width))?;
        if let Some(numbers) = self.read.get(&index.value()) {
            return Ok(numbers.clone());
        }

        let layout = |view, offset| Layout {
            view,
            offset,
            count,
            width,
            component_type: accessor.component_type.unwrap().0,
            is_normalized: accessor.normalized,
        };
        let offset = accessor.byte_offset.map_or(0, |it| it.0);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(layout(view, offset))?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let values = Layout {
                count: (sparse.count.0 as usize).min(count),
                ..layout(sparse.values.buffer_view, sparse.values.byte_offset.0)
            };
            self.apply_sparse(index, sparse, values, &mut numbers)?;
        }

        let numbers: Arc<[f32]> = numbers.into();
        self.read.insert(index.value(), numbers.clone());
        Ok(numbers)
    }

    /// Overwrites the elements that a sparse accessor lists.
    fn apply_sparse(
        &self,
        index: Index<json::Accessor>,
        sparse: &Sparse,
        values: Layout,
        numbers: &mut [f32],
    ) -> Result<(), Refusal> {
        let width = values.width;
        let places = self.elements(Layout {
            view: sparse.indices.buffer_view,
            offset: sparse.indices.byte_offset.0,
            count: values.count,
            width: 1,
            component_type: sparse.indices.component_type.unwrap().0,
            is_normalized: false,
        })?;
        let values = self.elements(values)?;

        for (place, value) in places.into_iter().zip(values.chunks(width)) {
            match numbers.chunks_mut(width).nth(place as usize) {
                Some(element) => element.copy_from_slice(value),
                None => refuse!("a sparse index of accessor {index} is out of range"),
            }
        }
        Ok(())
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
        self.split(index, &numbers)
    }

    /// Like [`Self::vectors`], with 0 for each number that is not finite. Also says how many those are.
    pub fn mended_vectors<const N: usize, T: From<[f32; N]>>(
        &mut self,
        index: Option<Index<json::Accessor>>,
    ) -> Result<(Vec<T>, usize), Refusal> {
        let Some(index) = index else {
            return Ok((Vec::new(), 0));
        };
        let mut numbers = self.any_numbers(index)?;
        let bad_count = numbers.iter().filter(|it| !it.is_finite()).count();
        if bad_count > 0 {
            numbers = numbers
                .iter()
                .map(|&it| if it.is_finite() { it } else { 0.0 })
                .collect();
        }
        Ok((self.split(index, &numbers)?, bad_count))
    }

    fn split<const N: usize, T: From<[f32; N]>>(
        &self,
        index: Index<json::Accessor>,
        numbers: &[f32],
    ) -> Result<Vec<T>, Refusal> {
        let vectors = numbers
            .chunks(self.width(index))
            .map(|element| element.first_chunk().map(|&it| it.into()));
        vectors
            .collect::<Option<_>>()
            .ok_or_else(|| Refusal(format!("accessor {index} has too few components")))
    }
}
