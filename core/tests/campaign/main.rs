//! A small, sound game: how it is checked, restructured and renamed.
#![allow(clippy::unwrap_used)]

mod arranging;
mod arrivals;
mod building;
mod carving;
mod conversions;
mod fixing_all;
mod groups;
mod known_problems;
mod lighting;
mod logic;
mod new_names;
mod npcs;
#[path = "../common/panics.rs"]
mod panics;
mod particles;
mod physics;
mod playing;
mod props;
mod proving;
mod rechecking;
mod recipes;
mod renaming;
mod rules;
mod scripting;
mod slips;
mod starter_story;
mod stats;
mod structure;
mod surfaces;
mod tables;
mod terrain;
mod traps;
mod worlds;
mod zones;

use std::collections::BTreeMap;

use ozforge_core::check::Report;
use ozforge_core::index::Symbol;
use ozforge_core::{Edit, FileId, Project, Refusal, Target};

type Texts = BTreeMap<String, String>;

fn def(name: &str, def_type: &str, stats: &str, script: &str) -> String {
    let stats: String = stats
        .split_whitespace()
        .map(|stat| stat.replace('=', " = ") + "\n")
        .collect();
    format!("entity \"{name}\" : {def_type} {{\nstats {{\n{stats}}}\n{script}}}\n")
}

/// Saga plays Gate and Yard in the sector Keep, then Crypt in Depths. Paths are under `GameData/`.
fn sound_game() -> Texts {
    let mission = |name: &str, sector: &str, next: &str| {
        let stats = format!("sector={sector} world={name} mode=campaign objectives=Cull {next}");
        (
            format!("Game/Saga/Missions/{sector}/{name}.ozls"),
            def(name, "mission", &stats, ""),
        )
    };
    let other = |path: &str, def_type: &str, stats: &str, script: &str| {
        let name = path.rsplit('/').next().unwrap();
        (
            format!("Game/Saga/{path}.ozls"),
            def(name, def_type, stats, script),
        )
    };
    let world = |name: &str, lines: &str| {
        (
            format!("Worlds/{name}/World.ozone"),
            format!("playerstart 0 0 0\nnpc Imp 5 5 0\nnpc Imp 6 5 0\n{lines}"),
        )
    };
    let script = "actions {\non_enter {\n// Yard and Imp\nmsg \"Imp in the Yard\"\nspawn_pawn Imp 1 2 3\n\
                  objective Cull += 1\nchange_world Yard\n}\n}\n";
    Texts::from([
        other(
            "Saga",
            "game",
            "start_sector=Keep modes=campaign,cooperative",
            "",
        ),
        other("Story", "campaign", "game=Saga sectors=Keep,Depths", ""),
        other("Sectors/Keep", "sector", "missions=Gate,Yard", ""),
        other("Sectors/Depths", "sector", "missions=Crypt", ""),
        other(
            "Objectives/Cull",
            "objective",
            "type=kill target=Imp count=2",
            "",
        ),
        other("Triggers/Alarm", "trigger", "once=1", script),
        mission("Gate", "Keep", "next=Yard"),
        mission("Yard", "Keep", "next=Crypt"),
        mission("Crypt", "Depths", ""),
        world(
            "Gate",
            "trigger Alarm 10 -3 0 14 3 6 once\nportal Yard 20 -2 0 22 2 6 1 1 2 0\n",
        ),
        world("Yard", "portal Crypt 20 -2 0 22 2 6 1 1 2 0\n"),
        world("Crypt", ""),
        (
            "Pawn/PawnDefs/Imp.cfg".to_owned(),
            "name=Imp\nspeed=2\n".to_owned(),
        ),
    ])
}

/// Applies `file: old -> new`, where `file` ends one path, or `+path: text` for a new file.
fn tamper(texts: &mut Texts, change: &str) {
    let (file, change) = change.split_once(": ").unwrap();
    if let Some(path) = file.strip_prefix('+') {
        assert!(texts.insert(path.to_owned(), change.to_owned()).is_none());
        return;
    }
    let (old, new) = change.split_once(" -> ").unwrap();
    let text = texts
        .iter_mut()
        .find(|(path, _)| path.contains(file))
        .unwrap()
        .1;
    assert!(text.contains(old), "{file} lacks {old:?}");
    *text = text.replacen(old, new, 1);
}

struct Game(Project);

impl Game {
    fn with(changes: &[&str]) -> Self {
        let mut texts = sound_game();
        for change in changes {
            tamper(&mut texts, change);
        }
        panics::forbid_product_panics();
        Self(
            Project::in_memory(
                texts
                    .iter()
                    .map(|(path, text)| (format!("GameData/{path}"), text)),
            )
            .unwrap(),
        )
    }

    fn texts(&self) -> Texts {
        let entry = |(_, document): (_, &std::sync::Arc<ozforge_core::Document>)| {
            let path = document.path().as_str().trim_start_matches("GameData/");
            (
                path.to_owned(),
                String::from_utf8_lossy(document.bytes()).into_owned(),
            )
        };
        self.0.files().iter().map(entry).collect()
    }

    fn file(&self, part: &str) -> FileId {
        self.0
            .files()
            .iter()
            .find(|(_, document)| document.path().as_str().contains(part))
            .expect(part)
            .0
    }

    fn text(&self, part: &str) -> String {
        String::from_utf8(
            self.0
                .files()
                .get(self.file(part))
                .unwrap()
                .bytes()
                .to_vec(),
        )
        .unwrap()
    }

    fn symbol(&self, part: &str) -> Symbol {
        Symbol::defined_at(self.0.files(), Target::file(self.file(part))).unwrap()
    }

    fn edit<T>(
        &mut self,
        build: impl FnOnce(&mut Edit<'_>) -> Result<T, Refusal>,
    ) -> Result<(), Refusal> {
        self.0
            .edit("Edit", &[], |edit| build(edit).map(drop))
            .map(drop)
    }

    fn fix_all(&mut self, rule_name: &str) {
        let rules = ozforge_core::rules::ALL;
        let rule = rules.iter().find(|rule| rule.name == rule_name).unwrap();
        self.edit(|edit| ozforge_core::check::fix_all(edit, rule))
            .unwrap();
    }

    fn rules(&self) -> Vec<&'static str> {
        Report::of(self.0.files())
            .all()
            .iter()
            .map(|finding| finding.problem.rule.name)
            .collect()
    }
}
