//! The game's formats: how they read, how they are edited, and how they reach the disk.
#![allow(clippy::unwrap_used)]

mod cfg;
mod clips;
mod disk;
mod histories;
mod interleavings;
mod long_diffs;
mod materials;
mod ozls_edits;
mod ozls_reading;
mod ozone_edits;
mod ozone_reading;
mod ozone_shaping;
mod packages;
#[path = "../common/packing.rs"]
mod packing;
#[path = "../common/panics.rs"]
mod panics;
mod placement;
mod released_paths;
mod scripts;
mod whole;

use bstr::BString;
use ozforge_core::{Document, FileId, Project, Refusal, Target, inspect, properties};
use serde_json::Value;

const WORLD: &str = "World.ozone";
const DEF: &str = "Def.ozls";
const PAWN: &str = "Pawn.cfg";

/// A project of one file.
struct Sample {
    project: Project,
    file: FileId,
}

impl Sample {
    fn new(name: &str, text: impl AsRef<[u8]>) -> Self {
        panics::forbid_product_panics();
        let project = Project::in_memory([(name, text)]).unwrap();
        Self {
            file: project.files().find(name).unwrap(),
            project,
        }
    }

    fn document(&self) -> &Document {
        self.project.files().get(self.file).unwrap()
    }

    fn text(&self) -> BString {
        self.document().bytes().into()
    }

    fn meaning(&self) -> Value {
        inspect::meaning(self.document()).unwrap()
    }

    fn rules(&self) -> Vec<&'static str> {
        self.document()
            .problems()
            .iter()
            .map(|problem| problem.rule.name)
            .collect()
    }

    /// Each item of a world; the file itself in any other format.
    fn targets(&self) -> Vec<Target> {
        match self.document().world() {
            Some(world) => world
                .entries()
                .iter()
                .map(|entry| Target::item(self.file, entry.id))
                .collect(),
            None => vec![Target::file(self.file)],
        }
    }

    fn set(&mut self, target: Target, key: &str, value: Option<&str>) -> Result<(), Refusal> {
        self.project
            .edit("Set", &[], |edit| properties::set(edit, target, key, value))
            .map(drop)
    }

    /// Makes the change `key=value` on the first target; a bare `key` removes it.
    fn change(&mut self, change: &str) -> Result<(), Refusal> {
        let (key, value) = change
            .split_once('=')
            .map_or((change, None), |(key, value)| (key, Some(value)));
        self.set(self.targets()[0], key, value)
    }
}

/// Each row is the text before, a change, and the text after.
#[track_caller]
fn assert_edits<B: AsRef<[u8]>>(name: &str, rows: &[(B, &str, B)]) {
    let wrong: Vec<String> = (rows.iter())
        .filter_map(|(before, change, after)| {
            let mut sample = Sample::new(name, before);
            let after = BString::from(after.as_ref());
            let found = sample.change(change).map(|()| sample.text());
            (found.as_ref() != Ok(&after))
                .then(|| format!("{change}: expected {after:?}, found {found:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each row is a text, a change, and part of the reason for which it is refused.
#[track_caller]
fn assert_refusals(name: &str, rows: &[(&str, &str, &str)]) {
    for (text, change, reason) in rows {
        let mut sample = Sample::new(name, text);
        let refusal = sample.change(change).expect_err(change);
        assert!(refusal.0.contains(reason), "{change}: {refusal}");
        assert_eq!(sample.text(), *text);
    }
}

/// Applies the first quick fix on offer.
fn fixed(name: &str, text: &str) -> BString {
    let mut sample = Sample::new(name, text);
    let file = sample.file;
    let fix = sample
        .document()
        .problems()
        .into_iter()
        .find_map(|problem| problem.fix);
    sample
        .project
        .edit("Fix", &[], |edit| fix.unwrap().apply(edit, file))
        .unwrap();
    sample.text()
}
