//! The folders of the crate are layers, and each imports only from those below it.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// From the lowest up, as ARCHITECTURE.md lists them.
const LAYERS: [&str; 13] = [
    "base", "schema", "media", "format", "project", "world", "monster", "values", "campaign",
    "transfer", "play", "story", "check",
];

/// `ozforge_core::monster` is both a layer and a public path, so it takes in the names that it is known by.
const PUBLIC_MONSTER_PATHS: &str = "pub use crate::public::of_monster::*;";

/// The first name of each path from `crate` in a line of code. A group that goes on in the next
/// line gives an empty name.
fn imported_from_root(line: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for rest in line.split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(group) => paths.extend(group.split(',')),
            None => paths.push(rest),
        }
    }

    let ends_name = |letter: char| !letter.is_alphanumeric() && letter != '_';
    paths
        .iter()
        .filter_map(|path| path.trim().split(ends_name).next())
        .collect()
}

/// Going through the root's re-exports would hide a layer, so a path must name one that is allowed.
fn breaks_the_order(line: &str, allowed: &[&str]) -> bool {
    let line = line.trim();
    // Other crates expand a macro too, so `$crate` has to name public paths.
    if line.starts_with("//") || line.contains("$crate::") || line == PUBLIC_MONSTER_PATHS {
        return false;
    }
    imported_from_root(line)
        .into_iter()
        .any(|name| name != "refuse" && !allowed.contains(&name))
}

fn source() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let mut offences = Vec::new();
    for (height, layer) in LAYERS.iter().enumerate() {
        for entry in WalkDir::new(source().join(layer)) {
            let path = entry.expect("the layer's folder is there").into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }

            let text = fs::read_to_string(&path).expect("source files are text");
            for line in text.lines() {
                if breaks_the_order(line, &LAYERS[..=height]) {
                    offences.push(format!("{}: {line}", path.display()));
                }
            }
        }
    }
    assert_eq!(offences, Vec::<String>::new());
}

#[test]
fn all_code_is_in_a_layer() {
    for entry in fs::read_dir(source()).expect("the source folder is there") {
        let name = entry.expect("the source folder can be listed").file_name();
        let is_known = LAYERS
            .iter()
            .chain(&["lib.rs", "public.rs"])
            .any(|known| name == *known);
        assert!(is_known, "{name:?} is in no layer");
    }
}

#[test]
fn an_import_from_above_is_noticed_however_it_is_spelled() {
    let allowed = ["base", "schema"];
    assert!(!breaks_the_order("use crate::base::text::Span;", &allowed));
    assert!(!breaks_the_order("use crate::{base, refuse};", &allowed));
    assert!(breaks_the_order("use crate::{", &allowed));
    assert!(breaks_the_order("use crate::check::Report;", &allowed));
    assert!(breaks_the_order("use crate::{base, check};", &allowed));
    assert!(breaks_the_order(
        "let files = crate::Files::default();",
        &allowed
    ));
}
