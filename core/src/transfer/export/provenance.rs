//! Tells the files that an export made from those of people, which no export may replace.

use serde::Deserialize;
use serde_json::Value;

use crate::base::job::contain;

/// What our GLBs name as their generator. A program that saves one again writes its own name there.
pub(super) const GENERATOR: &str = "Ozforge";

/// The CRC-32 of the three.js module in each release.
const RELEASED_MODULES: [u32; 1] = [0xEC46_A696];

#[derive(Deserialize)]
struct Head {
    asset: Value,
}

/// The `asset` of a GLB, if an export made it.
pub(super) fn our_asset(bytes: &[u8]) -> Option<Value> {
    let head = || serde_json::from_slice::<Head>(&gltf::Glb::from_slice(bytes).ok()?.json).ok();
    let Head { asset } = contain(head).ok()??;
    (asset["generator"] == GENERATOR).then_some(asset)
}

pub(super) fn is_our_glb(bytes: &[u8]) -> bool {
    our_asset(bytes).is_some()
}

/// Version control may have given it other line endings.
pub(super) fn is_our_module(bytes: &[u8], current: &str) -> bool {
    let checksum = |bytes: &[u8]| crc32fast::hash(&bstr::ByteSlice::replace(bytes, "\r\n", "\n"));
    RELEASED_MODULES.contains(&checksum(bytes)) || checksum(bytes) == checksum(current.as_bytes())
}

/// It need not be a sound one, since a monster with problems is exported too.
pub(super) fn is_definition_of(bytes: &[u8], id: &str) -> bool {
    serde_json::from_slice::<Value>(bytes)
        .is_ok_and(|json| json["id"] == id && json["attacks"].is_array())
}

/// For each moveset, a list of samples.
pub(super) fn is_fixtures(bytes: &[u8]) -> bool {
    let is_samples = |list: &Value| {
        list.as_array()
            .is_some_and(|all| all.iter().all(|it| it["sample"].is_object()))
    };
    let json: Option<Value> = serde_json::from_slice(bytes).ok();
    json.as_ref()
        .and_then(Value::as_object)
        .is_some_and(|movesets| movesets.values().all(is_samples))
}
