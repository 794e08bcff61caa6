//! Checking and drawing a campaign of 1,400 missions.

use egui::{Key, Modifiers};
use ozforge_core::check::Report;
use ozforge_core::{Target, disk, properties};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

const MISSIONS_PER_SECTOR: usize = 5;

/// One chain of missions, each with an objective and a world of 40 brushes.
fn campaign(missions: usize) -> Scratch {
    let scratch = Scratch::blank();
    let def = |name: &str, def_type: &str, stats: &str| {
        let stats: String = stats
            .split_whitespace()
            .map(|stat| stat.replace('=', " = ") + "\n")
            .collect();
        let text = format!("entity \"{name}\" : {def_type} {{\nstats {{\n{stats}}}\n}}\n");
        scratch.write(&format!("GameData/Game/Saga/{name}.ozls"), text);
    };
    let list = |prefix: &str, numbers: std::ops::Range<usize>| {
        numbers
            .map(|number| format!("{prefix}{number}"))
            .collect::<Vec<_>>()
            .join(",")
    };
    def("Saga", "game", "start_sector=S0 modes=campaign");
    def(
        "Story",
        "campaign",
        &format!("sectors={}", list("S", 0..missions / MISSIONS_PER_SECTOR)),
    );
    scratch.write("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n");
    let brushes: String = (0..40)
        .map(|x| format!("add box {} 10 0 2 2 2 0\n", x * 3))
        .collect();
    for n in 0..missions {
        let sector = n / MISSIONS_PER_SECTOR;
        let after = n + 1;
        if n % MISSIONS_PER_SECTOR == 0 {
            def(
                &format!("S{sector}"),
                "sector",
                &format!("missions={}", list("M", n..n + MISSIONS_PER_SECTOR)),
            );
        }
        let [next, portal] = [
            format!("next=M{after}"),
            format!("portal M{after} 20 0 0 22 2 4 0 0 2 0\n"),
        ]
        .map(|text| {
            if after < missions {
                text
            } else {
                String::new()
            }
        });
        def(
            &format!("M{n}"),
            "mission",
            &format!("sector=S{sector} world=M{n} mode=campaign objectives=O{n} {next}"),
        );
        def(
            &format!("O{n}"),
            "objective",
            "type=kill target=Imp count=1",
        );
        let world = format!("playerstart 0 0 0\nnpc Imp 5 5 0\n{portal}{brushes}");
        scratch.write(&format!("GameData/Worlds/M{n}/World.ozone"), world);
    }
    scratch
}

pub fn run(table: &mut Table) {
    let large = campaign(1400);
    let (mut project, _) = disk::open(&large.root()).unwrap();
    assert!(Report::of(project.files()).all().is_empty());
    let full = secs(|| Report::of(project.files()));
    for (path, key, value) in [
        ("Game/Saga/O700.ozls", "count", "2"),
        ("Game/Saga/M700.ozls", "next", "M702"),
        ("Worlds/M700/World.ozone", "world", "M702"),
    ] {
        let sound = project.files().clone();
        let file = sound.find(&format!("GameData/{path}")).unwrap();
        let item = sound
            .get(file)
            .unwrap()
            .world()
            .map(|world| world.entries()[2].id);
        project
            .edit("Set", &[], |edit| {
                properties::set(edit, Target { file, item }, key, Some(value))
            })
            .unwrap();
        let edited = project.files().clone();
        let mut report = Report::of(&edited);
        assert!(!report.all().is_empty());
        let mut states = [&sound, &edited].into_iter().cycle();
        let again = secs(|| report.update(states.next().unwrap()));
        table.at_most(
            &format!("Recheck after setting `{key}` over a full check"),
            again / full,
            0.1,
        );
        project.undo();
    }

    let [(few, quick), (many, slow)] = [&campaign(140), &large].map(|scratch| {
        let mut editor = Windowless::open(scratch, Some(scratch.root()));
        editor.shortcut(Modifiers::COMMAND, Key::Num2);
        let drawn = editor
            .widgets()
            .iter()
            .filter(|widget| widget.label.starts_with("Mission M"))
            .count();
        (drawn as f64, secs(|| editor.idle()))
    });
    table.at_most(
        "Graph nodes drawn with 1,400 missions over 140",
        many / few,
        1.5,
    );
    table.at_most(
        "Graph frame with 1,400 missions over 140",
        slow / quick,
        2.0,
    );

    let [quick, slow] = [&campaign(140), &large].map(|scratch| {
        let mut editor = Windowless::open(scratch, Some(scratch.root()));
        editor.find_file("Missions table");
        editor.click("Sort by World");
        secs(|| editor.idle())
    });
    table.at_most(
        "Table frame with 1,400 missions over 140",
        slow / quick,
        1.5,
    );
}
