//! Reads a Wavefront OBJ. It is drawn plain where its materials cannot be had.

use std::cell::RefCell;

use glam::{Mat4, Vec2, Vec3};

use super::numbering::Numbering;
use super::{
    Beside, Bone, DEFAULT_CUTOFF, Image, Mesh, Model, ModelMaterial, Node, Transform, read_beside,
};
use crate::base::{Refusal, text};
use crate::media::picture::to_srgb;
use crate::refuse;

pub(super) fn read(bytes: &[u8], beside: Beside<'_>) -> Result<Model, Refusal> {
    let beside = RefCell::new(beside);
    let fetch = |path: &str| read_beside(*beside.borrow_mut(), path);
    let as_text =
        |bytes: &[u8]| String::from_utf8_lossy(&bytes[text::body_start(bytes)..]).into_owned();
    let library = |path: &std::path::Path| {
        let bytes = fetch(&path.to_string_lossy()).or(Err(tobj::LoadError::OpenFileFailed))?;
        tobj::load_mtl_buf(&mut lines_we_draw(&as_text(&bytes)).as_bytes())
    };

    let text = as_text(bytes);
    check_indices(&text)?;
    let (objects, materials) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, library)
            .map_err(|error| Refusal(format!("the OBJ is damaged: {error}")))?;

    let mut model = rigid_model();
    for material in materials.unwrap_or_default() {
        let mut image = None;
        match material
            .diffuse_texture
            .as_deref()
            .map(without_options)
            .map(fetch)
        {
            Some(Ok(bytes)) => {
                image = Some(model.images.len());
                model.images.push(Image::new(bytes));
            }
            Some(Err(cause)) => model.missing_pictures.push(cause),
            None => {}
        }
        model.materials.push(ModelMaterial {
            name: material.name,
            color: material
                .diffuse
                .map_or([255; 3], |color| color.map(to_srgb)),
            image,
            cutoff: DEFAULT_CUTOFF,
            ..Default::default()
        });
    }
    let plain_material = model.materials.len();
    model.materials.push(ModelMaterial::default());

    for object in objects {
        let mesh = convert(&object.mesh, plain_material)?;
        // An object may be only a few points, or nothing but a name.
        if !mesh.triangles.is_empty() {
            model.meshes.push(mesh);
        }
    }
    model.numbering = Numbering::of_corners(&model.meshes);
    Ok(model)
}

/// The path at the end of a `map_Kd` line. The game passes over the options before it, and so do we.
fn without_options(mut rest: &str) -> &str {
    while let Some((option, mut after)) = first_word(rest) {
        let most_values = match option {
            "-o" | "-s" | "-t" => 3,
            "-mm" => 2,
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-clamp" | "-imfchan"
            | "-texres" | "-type" => 1,
            _ => break,
        };
        for index in 0..most_values {
            match first_word(after) {
                // Only the first value is required.
                Some((value, tail)) if index == 0 || value.parse::<f32>().is_ok() => after = tail,
                _ => break,
            }
        }
        rest = after;
    }
    rest.trim()
}

/// The first word, if more follows it, and what does.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.trim().split_once(char::is_whitespace)
}

/// A model of one node and one bone, with no meshes yet.
fn rigid_model() -> Model {
    let node = Node {
        name: "model".to_owned(),
        parent: None,
        rest: Transform::IDENTITY,
        morph_weights: Vec::new(),
        is_joint: false,
    };
    let bone = Bone {
        node: 0,
        inverse_bind: Mat4::IDENTITY,
    };
    Model {
        nodes: vec![node],
        bones: vec![bone],
        ..Model::default()
    }
}

/// `plain_material` is the model's last, for a mesh that names none that exists.
fn convert(source: &tobj::Mesh, plain_material: usize) -> Result<Mesh, Refusal> {
    if !source.positions.iter().all(|number| number.is_finite()) {
        refuse!("a vertex is not finite");
    }

    let vectors = |numbers: &[f32]| numbers.chunks_exact(3).map(Vec3::from_slice).collect();
    // OBJ counts V from the bottom of the picture.
    let from_top = |uv: &[f32]| Vec2::new(uv[0], 1.0 - uv[1]);
    let material = source.material_id.unwrap_or(plain_material);
    let mut mesh = Mesh {
        material: material.min(plain_material),
        positions: vectors(&source.positions),
        normals: vectors(&source.normals),
        uvs: source.texcoords.chunks_exact(2).map(from_top).collect(),
        triangles: source.indices.as_chunks().0.to_vec(),
        ..Mesh::default()
    };
    mesh.complete(0)?;
    Ok(mesh)
}

/// The names, colours and pictures of a material library. `tobj` panics on a colour of fewer than
/// three numbers, although the format lets one number stand for a grey.
fn lines_we_draw(library: &str) -> String {
    let mut kept = Vec::new();
    for line in library.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["Kd", grey] => kept.push(format!("Kd {grey} {grey} {grey}")),
            ["Kd", _, _, _, ..] | ["newmtl" | "map_Kd", ..] => kept.push(line.to_owned()),
            _ => {}
        }
    }
    kept.join("\n")
}

/// Refuses a corner that points before the first vertex, or further than the file is long.
/// `tobj` overflows on those, and names no line.
fn check_indices(text: &str) -> Result<(), Refusal> {
    // Positions, texture coordinates and normals so far, in the order that a corner gives them.
    let mut counts = [0_i64; 3];
    for (line_number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => counts[0] += 1,
            Some("vt") => counts[1] += 1,
            Some("vn") => counts[2] += 1,
            Some("f" | "l" | "p") => {
                let is_outside = |corner: &&str| {
                    corner.split('/').zip(counts).any(|(index, count)| {
                        index
                            .parse()
                            .is_ok_and(|index: i64| index < -count || index > text.len() as i64)
                    })
                };
                if let Some(corner) = words.find(is_outside) {
                    refuse!(
                        "line {line_number}: the corner `{corner}` names a vertex that is not there"
                    );
                }
            }
            _ => {}
        }
    }
    Ok(())
}
