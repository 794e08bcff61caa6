//! Lines that put the same thing on the same spot twice.

use std::collections::HashMap;
use std::hash::BuildHasher;

use crate::base::text;
use crate::format::Document;
use crate::format::ozone::{Entry, Item, Kind};
use crate::schema::{Problem, rules};

/// These have no spot, or a rule of their own against a second one.
const PASSED_OVER: [Kind; 4] = [
    Kind::PlayerStart,
    Kind::LevelInfo,
    Kind::PathNode,
    Kind::Weather,
];

/// The line's words up to any comment, with each number in one spelling.
fn essence(item: &Item) -> Vec<u8> {
    let words = item.line().split(u8::is_ascii_whitespace);
    let mut essence = Vec::with_capacity(item.line().len());
    for word in words.take_while(|word| !word.starts_with(b"#")) {
        let number = str::from_utf8(word)
            .ok()
            .and_then(|it| it.parse::<f32>().ok());
        match number {
            _ if word.is_empty() || word == b"add" => continue,
            // Adding zero turns -0 into 0.
            Some(number) => essence.extend((number + 0.0).to_le_bytes()),
            None => essence.extend(word),
        }
        essence.push(b' ');
    }
    essence
}

/// The same for lines that are twins. `None` for one that may be repeated.
pub(super) fn fingerprint(item: &Item) -> Option<u64> {
    // A second `sub` may carve what was added in between.
    if PASSED_OVER.contains(&item.kind()?) || item.carves() {
        return None;
    }
    Some(rustc_hash::FxBuildHasher.hash_one(essence(item)))
}

/// `alike` are the lines that share a fingerprint with another, in file order.
pub(super) fn check(document: &Document, alike: &[&Entry], found: &mut Vec<Problem>) {
    let mut first_at = HashMap::new();
    for entry in alike {
        let item = &entry.item;
        let first = *first_at.entry(essence(item)).or_insert(entry.start);
        if first == entry.start {
            continue;
        }

        let line = document.lines().line_of(first);
        let message = format!("line {line} puts the same thing on the same spot");
        let problem = entry.problem(&rules::REPEATED_LINE, message);
        // Deleting these would renumber the pickups or the unnamed zones after them.
        if matches!(item.kind(), Some(Kind::Pickup | Kind::Zone)) {
            found.push(problem);
        } else {
            let removal = text::remove_lines(document.bytes(), entry.span());
            found.push(problem.fixed_by_splices("Delete this line", vec![removal]));
        }
    }
}
