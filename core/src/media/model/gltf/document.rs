//! The GLB container and the JSON in it, checked so that its indexes can be trusted.

use gltf::Glb;
use gltf::json::validation::{Error, Validate};
use gltf::json::{self, Root};
use serde_json::Value;

use super::{extensions, tidy};
use crate::base::Refusal;
use crate::refuse;

const VERSION_1: &str =
    "it is glTF 1.0, and only 2.0 is read; `gltf-pipeline -i OLD -o NEW.glb` converts it";

/// A GLB's header is its magic word, its version and its length.
const HEADER_BYTES: usize = 12;
const VERSION_OFFSET: usize = 4;
const LENGTH_OFFSET: usize = 8;
const CHUNK_HEADER_BYTES: usize = 8;

/// `None` if the bytes are not a GLB.
pub(super) fn container(bytes: &[u8]) -> Result<Option<Glb<'_>>, Refusal> {
    if !bytes.starts_with(b"glTF") {
        return Ok(None);
    }

    if bytes[VERSION_OFFSET..].starts_with(&1_u32.to_le_bytes()) {
        refuse!("{VERSION_1}");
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

/// Also gives notes on what is skipped.
pub(super) fn parse(json: &[u8]) -> Result<(Root, Vec<String>), Refusal> {
    let needs_tidying = |root: &Root| {
        root.extensions_used
            .iter()
            .any(|it| extensions::TIDIED.contains(&it.as_str()))
    };
    // Tidying takes twice as long, and most files need none.
    let (mut root, mut notes) = match Root::from_slice(json) {
        Ok(root) if !needs_tidying(&root) => (root, Vec::new()),
        _ => parse_tidied(json)?,
    };
    notes.extend(extensions::judge(&mut root)?);

    check_attributes(&root)?;
    validate(&root)?;
    Ok((root, notes))
}

fn parse_tidied(json: &[u8]) -> Result<(Root, Vec<String>), Refusal> {
    let mut value: Value = match serde_json::from_slice(json) {
        Ok(value) => value,
        Err(error) if error.is_eof() => refuse!("the file is truncated: {error}"),
        Err(error) => refuse!("the file is not glTF: {error}"),
    };
    // The first version keeps its nodes by name, and need not say which it is.
    if value["asset"]["version"]
        .as_str()
        .is_some_and(|it| it.starts_with('1'))
        || value["nodes"].is_object()
    {
        refuse!("{VERSION_1}");
    }

    let notes = tidy::tidy(&mut value);
    match serde_json::from_value(value) {
        Ok(root) => Ok((root, notes)),
        // Only the text as it was can tell the line.
        Err(error) => refuse!(
            "the file is not glTF: {}",
            Root::from_slice(json).err().unwrap_or(error)
        ),
    }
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
            || ((path.ends_with(".bufferView") || path.ends_with(".source"))
                && error == Error::Missing);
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
