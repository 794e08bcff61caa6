//! Monsters, through the core's public API.
#![allow(clippy::unwrap_used)]

mod arena;
mod bouts;
mod building;
mod clipboard;
mod conformance;
mod creatures;
mod cues;
mod edits;
mod escapes;
mod generating;
mod importing;
mod keys;
mod obj;
#[path = "../common/panics.rs"]
mod panics;
mod posing;
mod reading;
mod rig;
mod sampler;
mod swings;
mod symmetry;
mod variants;
#[path = "../common/walkers.rs"]
mod walkers;
mod workshop;

use std::sync::Arc;

use ozforge_core::monster::{self, Monster, MonsterFile};
use ozforge_core::{FileId, Project, Refusal, Target, properties};

const WARDEN: &str = include_str!("../../../GameData/Monsters/warden.monster.ron");

const SMALL: &str = r#"// é top
(
    version: 1,
    definition: (
        id: "m",
        stats: (maxHealth: 1e2, /* tough */ posture: 50.0),
        attacks: [
            (
                id: "jab",
                startup: 0.20, // quick
                active: 0.1,
                recovery: 0.4,
                contact: (socket: "fist", shape: capsule, size: (0.1, 1.0, 0)),
                interruptible: (startup: true),
            ),
        ],
        movesets: [
            (id: "m", loop: true, loopDelay: 0.2, steps: [
                // first
                intent(state: pursue, duration: 0.1), // chase
                attack(attackId: "jab")
            ]),
        ],
    ),
    rig: (
        joints: [
            (id: "root"),
            (id: "arm", parent: "root", position: (0, 1.0, 0)), // upper
        ],
        sockets: [(id: "fist", joint: "arm", position: (0, 0, 1))],
        parts: [],
    ),
)
"#;

/// A project of one monster.
struct Open {
    project: Project,
    file: FileId,
}

impl Open {
    fn new(text: impl AsRef<[u8]>) -> Self {
        panics::forbid_product_panics();
        let project = Project::in_memory([("GameData/Monsters/m.monster.ron", text)]).unwrap();
        let file = project.files().iter().next().unwrap().0;
        Self { project, file }
    }

    fn document(&self) -> &ozforge_core::Document {
        self.project.files().get(self.file).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(self.document().bytes()).into_owned()
    }

    fn read(&self) -> &MonsterFile {
        self.document().monster().unwrap()
    }

    fn monster(&self) -> Arc<Monster> {
        self.read().monster().unwrap().clone()
    }

    fn set(&mut self, path: &str, value: Option<&str>) -> Result<(), Refusal> {
        let target = Target::file(self.file);
        self.project
            .edit("Set", &[], |edit| {
                properties::set(edit, target, path, value)
            })
            .map(drop)
    }

    fn change(&mut self, change: impl FnOnce(&mut Monster)) {
        let mut new = Monster::clone(&self.monster());
        let file = self.file;
        change(&mut new);
        self.project
            .edit("Change", &[], |edit| monster::replace(edit, file, &new))
            .unwrap();
    }

    /// Each problem's rule and line.
    fn problems(&self) -> Vec<(&'static str, usize)> {
        let document = self.document();
        let located = |problem: ozforge_core::Problem| {
            (
                problem.rule.name,
                document.lines().line_of(problem.span.start),
            )
        };
        document.problems().into_iter().map(located).collect()
    }
}
