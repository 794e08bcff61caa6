//! Which extensions are read, which a model can do without, and what to say of the rest.

use gltf::json::Root;

use super::draco::DRACO;
use super::instances::INSTANCING;
use super::packed::MESHOPT;
use super::tidy::{ANIMATION_POINTER, SPECULAR_GLOSSINESS, WEBP};
use crate::base::Refusal;
use crate::media::model::NOT_DRAWN;
use crate::refuse;

/// Those that are read only after the JSON has been tidied.
pub(super) const TIDIED: [&str; 3] = [SPECULAR_GLOSSINESS, WEBP, ANIMATION_POINTER];
const READ: [&str; 8] = [
    MESHOPT[0],
    MESHOPT[1],
    DRACO,
    INSTANCING,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
];
/// An extension with one of these words in its name changes no triangle and no joint.
const HARMLESS: [&str; 13] = [
    "material",
    "materials",
    "texture",
    "light",
    "lights",
    "techniques",
    "technique",
    "xmp",
    "audio",
    "physics",
    "node",
    "interactivity",
    "collision",
];

/// Returns a note for each extension that is skipped.
pub(super) fn judge(root: &mut Root) -> Result<Vec<String>, Refusal> {
    let is_read = |name: &String| READ.contains(&name.as_str()) || TIDIED.contains(&name.as_str());
    for name in root.extensions_required.iter().filter(|it| !is_read(it)) {
        if !name.split('_').any(|word| HARMLESS.contains(&word)) {
            refuse!(
                "it requires the extension {name}, which is not supported; export it again without that"
            );
        }
    }

    // The list is emptied, since the crate's validation refuses extensions that only we support.
    let mut skipped = std::mem::take(&mut root.extensions_required);
    skipped.extend(root.extensions_used.iter().cloned());
    skipped.retain(|name| !is_read(name));
    skipped.sort();
    skipped.dedup();
    Ok(skipped.iter().map(|name| note_on(name)).collect())
}

fn note_on(name: &str) -> String {
    match name {
        "KHR_lights_punctual" => "its lights are left out".to_owned(),
        "KHR_materials_variants" => "of its material variants, only the default is kept".to_owned(),
        "KHR_texture_basisu" => {
            "its KTX2 pictures are not read; `gltf-transform ktxdecompress` makes PNGs of them"
                .to_owned()
        }
        _ if name.contains("_materials_") => format!("{name} {NOT_DRAWN}"),
        _ => format!("the extension {name} is skipped"),
    }
}
