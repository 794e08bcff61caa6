//! The GLB container and the JSON in it, checked so that its indexes can be trusted.

use gltf::Glb;
use gltf::json::validation::{Error, Validate};
use gltf::json::{self, Root};

use super::packed::MESHOPT;
use crate::base::Refusal;
use crate::refuse;

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    MESHOPT,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
];

/// A GLB's header is its magic word, its version and its length.
const HEADER_BYTES: usize = 12;
const LENGTH_OFFSET: usize = 8;
const CHUNK_HEADER_BYTES: usize = 8;

/// `None` if the bytes are not a GLB.
pub(super) fn container(bytes: &[u8]) -> Result<Option<Glb<'_>>, Refusal> {
    if !bytes.starts_with(b"glTF") {
        return Ok(None);
    }

    let length = bytes.get(LENGTH_OFFSET..).and_then(<[u8]>::first_chunk);
    let declared = length.map_or(HEADER_BYTES, |&it| u32::from_le_bytes(it) as usize);
    if !(HEADER_BYTES + CHUNK_HEADER_BYTES..=bytes.len()).contains(&declared) {
        refuse!(
            "the file is truncated: it has {} of {declared} bytes",
            bytes.len()
        );
    }

    match Glb::from_slice(&bytes[..declared]) {
        Ok(glb) => Ok(Some(glb)),
        Err(error) => refuse!("the GLB is damaged: {error}"),
    }
}

pub(super) fn parse(json: &[u8]) -> Result<Root, Refusal> {
    let mut root = match Root::from_slice(json) {
        Ok(root) => root,
        Err(error) if error.is_eof() => refuse!("the file is truncated: {error}"),
        Err(error) => refuse!("the file is not glTF: {error}"),
    };

    // The list is emptied, since the crate's validation refuses extensions that only we support.
    for name in root.extensions_required.drain(..) {
        if !SUPPORTED_EXTENSIONS.contains(&name.as_str()) {
            refuse!("it requires the extension {name}, which is not supported");
        }
    }

    check_attributes(&root)?;
    validate(&root)?;
    Ok(root)
}

/// The crate's own validation indexes with these unchecked.
fn check_attributes(root: &Root) -> Result<(), Refusal> {
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for &index in primitive.attributes.values() {
            if root.get(index).is_none() {
                refuse!("accessor {index} is out of range");
            }
        }
    }
    Ok(())
}

/// Refuses with the first flaw that matters to us.
fn validate(root: &Root) -> Result<(), Refusal> {
    let mut first_flaw = None;
    root.validate(root, json::Path::new, &mut |path, error| {
        let path = path().to_string();
        let is_harmless = path.contains(".attributes[")
            || (path.ends_with(".bufferView") && error == Error::Missing);
        if is_harmless || first_flaw.is_some() {
            return;
        }
        let what = if error == Error::IndexOutOfBounds {
            "is out of range"
        } else {
            "is missing or not valid"
        };
        first_flaw = Some(Refusal(format!("{path} {what}")));
    });
    first_flaw.map_or(Ok(()), Err)
}
