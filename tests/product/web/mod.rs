//! What arrives on the web: the artist's materials, one tier in any viewer, and the module's calls.

mod balls;
mod materials;
mod module;
mod winding;

use std::process::Command;

use ozforge_core::{disk, starter};
use ozforge_tests::{Scratch, Tool, require};
use serde_json::{Value, json};

use crate::command::ozforge;
use crate::imports::rig_of;

const POST: &str = "GameData/Monsters/post.monster.ron";

fn empty_game() -> Scratch {
    let scratch = Scratch::blank();
    disk::create(&scratch.root(), &starter::empty()).unwrap();
    scratch
}

fn import(scratch: &Scratch, model: &str) {
    ozforge(scratch, &["import", model, "--into", ".", "--id", "post"]).exits(0);
}

/// Into `web`. Returns what the command says.
fn export(scratch: &Scratch) -> String {
    ozforge(scratch, &["export", POST, "--to", "web", "--out", "web"])
        .exits(0)
        .stdout
}

/// What `web/probes/NAME.js` reports of an export in `web`, which must be valid and cause no error.
fn probe(scratch: &Scratch, id: &str, name: &str, input: &Value) -> Value {
    require(&[Tool::Node, Tool::NodeModules, Tool::Chromium]);
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../web/observe.js"))
        .arg(scratch.path("web"))
        .args([id, "--probe", name, "--with", &input.to_string()])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&seen["invalid"], &seen["errors"]),
        (&json!([]), &json!([]))
    );
    seen
}

/// Both are drawn by a plain `GLTFLoader`. `original` is in `web` too.
#[track_caller]
fn assert_looks_like(scratch: &Scratch, original: &str) {
    let yaw = rig_of(scratch, POST).monster().rig.model.yaw;
    let seen = probe(
        scratch,
        "post",
        "viewer",
        &json!({ "original": original, "yaw": yaw }),
    );
    let [covered, differing] = ["covered", "differing"].map(|key| seen[key].as_u64().unwrap());
    assert!(
        covered > 1000 && differing * 200 < covered,
        "{original}: {seen}"
    );
    assert_eq!(seen["triangles"][0], seen["triangles"][1], "{original}");
    assert_eq!(seen["warnings"], json!([]), "{original}");
}

/// A GLB's JSON, and its binary chunk.
fn chunks_of(scratch: &Scratch, path: &str) -> (Value, Vec<u8>) {
    let bytes = std::fs::read(scratch.path(path)).unwrap();
    let glb = gltf::Glb::from_slice(&bytes).unwrap();
    (
        serde_json::from_slice(&glb.json).unwrap(),
        glb.bin.unwrap().into_owned(),
    )
}
