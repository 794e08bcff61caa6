//! Worlds and projects of any size.

use std::collections::HashSet;

use ozforge_core::disk;
use ozforge_tests::{Scratch, corpus};

/// Boxes in rows of 224, one unit apart, with their tops at height 2.
pub fn brushes(count: usize) -> String {
    (0..count)
        .map(|n| format!("add box {} {} 1 2 2 2 0\n", n % 224 * 3, n / 224 * 3))
        .collect()
}

/// The corpus `times` over. In each further copy, every def, world and NPC type has a name of its own.
pub fn project(times: usize) -> Scratch {
    let (scratch, (project, _)) = (
        Scratch::angels95(),
        disk::open(&corpus().join("angels95")).unwrap(),
    );
    let documents = || {
        project
            .files()
            .iter()
            .map(|(_, document)| document)
            .filter(|it| it.is_text())
    };
    let names: HashSet<&str> = documents().map(|document| document.title()).collect();
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    for copy in 1..times {
        let renamed = |text: &str| -> String {
            let rename = |piece: &str| {
                let word = piece.trim_end_matches(is_break);
                if names.contains(word) {
                    format!("{word}_{copy}{}", &piece[word.len()..])
                } else {
                    piece.to_owned()
                }
            };
            text.split_inclusive(is_break).map(rename).collect()
        };
        for document in documents() {
            let (folder, name) = document.path().as_str().rsplit_once('/').unwrap();
            let (path, is_kept) = (renamed(document.path().as_str()), |path: &str| {
                path == document.path().as_str()
            });
            let path = if is_kept(&path) {
                format!("{folder}/{copy}{name}")
            } else {
                path
            };
            scratch.write(&path, renamed(&String::from_utf8_lossy(document.bytes())));
        }
    }
    scratch
}
