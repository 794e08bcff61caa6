//! Rewrites what exporters write and the `gltf` crate refuses or ignores, as plain glTF that means the same.

use serde_json::{Value, json};

pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const WEBP: &str = "EXT_texture_webp";
pub(super) const ANIMATION_POINTER: &str = "KHR_animation_pointer";

fn each<'a>(value: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    let entries = value.get_mut(list).and_then(Value::as_array_mut);
    entries.into_iter().flatten().filter(|it| it.is_object())
}

/// Returns notes on what has been lost.
pub(super) fn tidy(root: &mut Value) -> Vec<String> {
    for scene in each(root, "scenes") {
        if scene["nodes"].is_null() {
            scene["nodes"] = json!([]);
        }
    }
    for texture in each(root, "textures") {
        let webp = texture["extensions"][WEBP]["source"].clone();
        if texture["source"].is_null() && !webp.is_null() {
            texture["source"] = webp;
        }
    }

    let mut notes = Vec::new();
    let converted = each(root, "materials")
        .filter_map(to_metal_and_roughness)
        .count();
    if converted > 0 {
        notes.push("its specular-glossiness materials keep their diffuse colour and picture, and lose their specular ones".to_owned());
    }
    let dropped: usize = each(root, "animations").map(keep_node_channels).sum();
    if dropped > 0 {
        notes.push(format!(
            "animation of materials, lights or cameras is left out ({dropped} in all)"
        ));
    }
    notes
}

/// `None` if it is left as it is.
fn to_metal_and_roughness(material: &mut Value) -> Option<()> {
    let extensions = material.get_mut("extensions")?.as_object_mut()?;
    let old = extensions.remove(SPECULAR_GLOSSINESS)?;
    if material["pbrMetallicRoughness"]["baseColorTexture"].is_object() {
        return None;
    }

    // Without the picture that lessens it, full gloss would make a mirror of the whole surface.
    let is_plain =
        old["specularGlossinessTexture"].is_null() && old["specularFactor"] != json!([0, 0, 0]);
    let gloss = if is_plain {
        old["glossinessFactor"].as_f64().unwrap_or(1.0)
    } else {
        0.2
    };
    let mut new = json!({ "metallicFactor": 0, "roughnessFactor": 1.0 - gloss });
    for (from, to) in [
        ("diffuseFactor", "baseColorFactor"),
        ("diffuseTexture", "baseColorTexture"),
    ] {
        if let Some(value) = old.get(from) {
            new[to] = value.clone();
        }
    }
    material["pbrMetallicRoughness"] = new;
    Some(())
}

/// A pointer to a node's transform becomes an ordinary channel. Returns how many others were taken out.
fn keep_node_channels(animation: &mut Value) -> usize {
    for channel in each(animation, "channels") {
        let pointer = channel["target"]["extensions"][ANIMATION_POINTER]["pointer"].as_str();
        if let Some((node, path)) =
            pointer.and_then(|it| it.strip_prefix("/nodes/")?.split_once('/'))
            && let Ok(node) = node.parse::<u32>()
            && ["translation", "rotation", "scale", "weights"].contains(&path)
        {
            channel["target"] = json!({ "node": node, "path": path });
        }
    }

    let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else {
        return 0;
    };
    let count = channels.len();
    channels.retain(|it| !it["target"]["node"].is_null());
    count - channels.len()
}
