//! What the game's loader, raylib 5.5 or 6.0, cannot take in a model. It asks for no extension and
//! checks little, so most of these crash it. `tests/product/raylib` tries them on both versions.

use serde_json::Value;

use crate::base::FilePath;

/// raylib's indices have 16 bits, and its joint numbers 8.
const MAX_VERTICES: u64 = 65_535;
const MAX_JOINTS: usize = 256;

/// Formats of models that it has no reader for.
const FOREIGN_EXTENSIONS: [&str; 8] = ["fbx", "dae", "3ds", "stl", "ply", "usdz", "blend", "max"];

// glTF's codes.
const FLOAT: u64 = 5126;
const SIGNED_INTEGERS: [u64; 2] = [5120, 5122];
const STRIP_AND_FAN: [u64; 2] = [5, 6];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    ForeignFormat,
    Damaged,
    FirstVersion,
    ByteOrderMark,
    Draco,
    Meshopt,
    Quantized,
    Sparse,
    TooManyVertices,
    Strips,
    ForeignPicture,
    UntypedPicture,
    TooManyJoints,
    SeveralSkins,
    UnskinnedMesh,
}

impl Flaw {
    /// Whether the model does well enough until a clip of its own is played.
    pub fn is_of_clips(self) -> bool {
        matches!(
            self,
            Self::TooManyJoints | Self::SeveralSkins | Self::UnskinnedMesh
        )
    }

    /// What is wrong, and how to mend it.
    pub fn explanation(self) -> (&'static str, &'static str) {
        const REPACK: &str =
            "pack the original again with `gltfpack -noq`, and without `-c` or `-cc`";
        const RESAVE: &str = "open it in Blender and export it as glTF 2.0 (.glb)";
        const AS_MONSTER: &str = "import it as a monster and export that to the game";
        match self {
            Self::ForeignFormat => ("the game reads glTF and OBJ, but not this format", RESAVE),
            Self::Damaged => (
                "it is damaged, or is no glTF",
                "export it again from its source",
            ),
            Self::FirstVersion => (
                "it is glTF 1.0",
                "convert it to 2.0 with `gltf-pipeline -i OLD -o NEW`",
            ),
            Self::ByteOrderMark => (
                "it starts with a byte order mark",
                "save it as UTF-8 without one",
            ),
            Self::Draco => (
                "it is compressed with Draco",
                "open it in Blender and export it with Compression off",
            ),
            Self::Meshopt => ("it is compressed with meshopt", REPACK),
            Self::Quantized => ("its vertices are quantized", REPACK),
            Self::Sparse => ("its vertices are in a sparse accessor", RESAVE),
            Self::TooManyVertices => (
                "a mesh has over 65,535 vertices, and comes out scrambled",
                "split that mesh or decimate it",
            ),
            Self::Strips => ("it has triangle strips or fans, which are left out", RESAVE),
            Self::ForeignPicture => (
                "a picture is only there as WebP or KTX2",
                "export it with PNG pictures",
            ),
            Self::UntypedPicture => ("an embedded picture has no `mimeType`", RESAVE),
            Self::TooManyJoints => ("it has over 256 bones, and tears as it moves", AS_MONSTER),
            Self::SeveralSkins => (
                "it has several skins, and only the first is read",
                AS_MONSTER,
            ),
            Self::UnskinnedMesh => (
                "a mesh has no skin weights, which crashes raylib 5.5 when a clip plays",
                AS_MONSTER,
            ),
        }
    }
}

/// `read` gives the file's bytes, and is called only for a glTF.
pub(crate) fn flaws<B: AsRef<[u8]>>(
    path: &FilePath,
    read: impl FnOnce() -> Option<B>,
) -> Vec<Flaw> {
    if FOREIGN_EXTENSIONS.iter().any(|it| path.has_extension(it)) {
        return vec![Flaw::ForeignFormat];
    }
    let is_gltf = path.has_extension("glb") || path.has_extension("gltf");
    match is_gltf.then(read).flatten().map(|it| document(it.as_ref())) {
        Some(Ok(root)) => flaws_in(&root),
        Some(Err(flaw)) => vec![flaw],
        None => Vec::new(),
    }
}

fn document(bytes: &[u8]) -> Result<Value, Flaw> {
    const HEADER_BYTES: usize = 20;
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);

    let json = if bytes.starts_with(b"\xef\xbb\xbf") {
        return Err(Flaw::ByteOrderMark);
    } else if !bytes.starts_with(b"glTF") {
        bytes
    } else if word(4) == Some(1) {
        return Err(Flaw::FirstVersion);
    } else {
        let whole = word(8).and_then(|length| bytes.get(HEADER_BYTES..length));
        let json = whole.and_then(|it| it.get(..word(12)?));
        json.ok_or(Flaw::Damaged)?
    };

    let root: Value = serde_json::from_slice(json).map_err(|_| Flaw::Damaged)?;
    match root["asset"]["version"].as_str() {
        Some(version) if version.starts_with('1') => Err(Flaw::FirstVersion),
        _ => Ok(root),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

/// The entry of one of the document's lists that `index` names, or else null.
fn entry<'a>(root: &'a Value, list: &str, index: &Value) -> &'a Value {
    &root[list][index.as_u64().map_or(usize::MAX, |it| it as usize)]
}

fn is_one_of(value: &Value, codes: [u64; 2]) -> bool {
    value.as_u64().is_some_and(|it| codes.contains(&it))
}

fn flaws_in(root: &Value) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut note = |flaw: Flaw, applies: bool| {
        if applies && !flaws.contains(&flaw) {
            flaws.push(flaw);
        }
    };

    // Only a buffer that has no data of its own needs the decoder.
    let is_packed = |buffer: &Value| {
        let names = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
        buffer["uri"].is_null() && names.iter().any(|it| buffer["extensions"][it].is_object())
    };
    let mut required = items(&root["extensionsRequired"]).filter_map(Value::as_str);
    let requires_meshopt = required.any(|it| it.ends_with("_meshopt_compression"));
    note(
        Flaw::Meshopt,
        requires_meshopt || items(&root["buffers"]).any(is_packed),
    );

    let has_clips = items(&root["skins"]).count() > 0 && items(&root["animations"]).count() > 0;
    let mut placed: Vec<u64> = items(&root["nodes"])
        .filter_map(|it| it["mesh"].as_u64())
        .collect();
    placed.sort_unstable();
    placed.dedup();
    for mesh in placed {
        for primitive in items(&root["meshes"][mesh as usize]["primitives"]) {
            for (flaw, applies) in primitive_flaws(root, primitive) {
                note(flaw, applies && (has_clips || !flaw.is_of_clips()));
            }
        }
    }

    for material in items(&root["materials"]) {
        for texture in textures_of(root, material) {
            let image = entry(root, "images", &texture["source"]);
            let is_foreign = |name: &Value| {
                let name = name.as_str().unwrap_or_default();
                name.ends_with("webp") || name.ends_with("ktx2")
            };
            let is_foreign =
                image.is_null() || is_foreign(&image["mimeType"]) || is_foreign(&image["uri"]);
            note(Flaw::ForeignPicture, is_foreign);
            let is_embedded = image["bufferView"].is_number();
            note(
                Flaw::UntypedPicture,
                is_embedded && image["mimeType"].is_null(),
            );
        }
    }

    let joint_count = items(&root["skins"][0]["joints"]).count();
    note(Flaw::TooManyJoints, has_clips && joint_count > MAX_JOINTS);
    note(Flaw::SeveralSkins, has_clips && has_unlike_skins(root));
    flaws
}

/// Each with whether it applies.
fn primitive_flaws(root: &Value, primitive: &Value) -> [(Flaw, bool); 6] {
    let attribute = |name: &str| entry(root, "accessors", &primitive["attributes"][name]);
    let indices = entry(root, "accessors", &primitive["indices"]);
    let is_integers = |name: &str| {
        attribute(name)["componentType"]
            .as_u64()
            .is_some_and(|it| it != FLOAT)
    };
    let is_quantized = is_integers("POSITION")
        || is_integers("NORMAL")
        || is_one_of(&attribute("TEXCOORD_0")["componentType"], SIGNED_INTEGERS);

    let names = ["POSITION", "NORMAL", "TEXCOORD_0", "JOINTS_0", "WEIGHTS_0"];
    let mut read = names.map(attribute).into_iter().chain([indices]);
    let vertex_count = attribute("POSITION")["count"].as_u64().unwrap_or(0);
    let is_triangles = primitive["mode"].is_null() || primitive["mode"] == 4;
    [
        (
            Flaw::Draco,
            primitive["extensions"]["KHR_draco_mesh_compression"].is_object(),
        ),
        (Flaw::Quantized, is_quantized),
        (Flaw::Sparse, read.any(|it| it["sparse"].is_object())),
        (
            Flaw::TooManyVertices,
            indices.is_object() && vertex_count > MAX_VERTICES,
        ),
        (Flaw::Strips, is_one_of(&primitive["mode"], STRIP_AND_FAN)),
        (
            Flaw::UnskinnedMesh,
            is_triangles && attribute("WEIGHTS_0").is_null(),
        ),
    ]
}

/// Those that raylib loads.
fn textures_of<'a>(root: &'a Value, material: &'a Value) -> impl Iterator<Item = &'a Value> {
    let pbr = &material["pbrMetallicRoughness"];
    let uses = [
        &pbr["baseColorTexture"],
        &pbr["metallicRoughnessTexture"],
        &material["normalTexture"],
        &material["occlusionTexture"],
        &material["emissiveTexture"],
    ];
    let textures = uses
        .into_iter()
        .map(|it| entry(root, "textures", &it["index"]));
    textures.filter(|it| pbr.is_object() && it.is_object())
}

/// Skins that list the same joints all work as the first.
fn has_unlike_skins(root: &Value) -> bool {
    items(&root["skins"]).any(|it| it["joints"] != root["skins"][0]["joints"])
}
