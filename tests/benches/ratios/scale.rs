//! Parsing, checking and drawing, as the content grows.

use ozforge_core::check::Report;
use ozforge_core::{Document, FilePath, disk};
use ozforge_panels::Workspace;
use ozforge_tests::{Driver, Scratch, Windowless, corpus};

use crate::generated;
use crate::measure::{Table, peak_bytes, secs};

const WORLD: &str = "GameData/Worlds/Sektor_01_SilentPines/World.ozone";
const MONSTER: &str = "GameData/Monsters/warden.monster.ron";

pub fn run(table: &mut Table) {
    if table.has_corpus("Growth") {
        parse(table);
        let projects = [1, 10, 100].map(generated::project);
        check(table, &projects);
        frames(table, &projects[0], &projects[2]);
    }
}

/// Worlds of the corpus's own brush lines, so that keys and paths count too.
fn parse(table: &mut Table) {
    let (project, _) = disk::open(&corpus().join("angels95")).unwrap();
    let entries = project
        .files()
        .iter()
        .filter_map(|(_, it)| it.world())
        .flat_map(|world| world.entries());
    let brushes = entries.filter(|entry| entry.item.schema().is_some_and(|kind| kind.is_brush()));
    let lines: Vec<_> = brushes
        .map(|entry| [entry.item.line(), b"\n"].concat())
        .collect();
    for count in [500, 5000, 50_000] {
        let scratch = Scratch::with_files(&[(
            WORLD,
            lines
                .iter()
                .cycle()
                .take(count)
                .flatten()
                .copied()
                .collect::<Vec<u8>>(),
        )]);
        let path = scratch.path(WORLD);
        let floor = secs(|| {
            let text = std::fs::read_to_string(&path).unwrap();
            text.split_whitespace()
                .filter_map(|word| word.parse::<f32>().ok())
                .sum::<f32>()
        });
        let ours = secs(|| {
            Document::read(
                FilePath::new(WORLD).unwrap(),
                std::fs::read(&path).unwrap().into(),
            )
        });
        table.at_most(
            &format!("Parsing {count} brushes, over splitting and reading floats"),
            ours / floor,
            2.0,
        );
    }
}

fn check(table: &mut Table, projects: &[Scratch; 3]) {
    let check = |scratch: &Scratch| {
        let (project, _) = disk::open(&scratch.root()).unwrap();
        (Report::of(project.files()), project)
    };
    let costs = projects
        .each_ref()
        .map(|it| (secs(|| check(it)), peak_bytes(|| drop(check(it))) as f64));
    for (times, pair) in [10, 100].into_iter().zip(costs.windows(2)) {
        let what = format!("{times} times the corpus, over a tenth of that");
        table.at_most(
            &format!("A full check of {what}"),
            pair[1].0 / pair[0].0,
            12.0,
        );
        table.at_most(
            &format!("Peak memory for {what}"),
            pair[1].1 / pair[0].1,
            12.0,
        );
    }
    let cores = rayon::current_num_threads() as f64;
    let alone = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap()
        .install(|| secs(|| check(&projects[1])));
    table.at_most(
        &format!("A full check on {cores} cores, over on one"),
        costs[1].0 / alone,
        0.4 + 0.6 / cores,
    );
}

/// A frame with each tab in front in turn, of a project that is opened on `paths`.
fn frame_secs(scratch: &Scratch, paths: &[(Workspace, &str)]) -> Vec<(String, f64)> {
    let mut frames = Vec::new();
    for (workspace, path) in paths {
        let mut editor = Windowless::open(scratch, Some(scratch.path(path)));
        for tab in workspace.layout().tabs() {
            editor.click(&format!("{} tab", tab.title()));
            for _ in 0..20 {
                editor.idle();
            }
            frames.push((
                format!("{workspace:?}, {}", tab.title()),
                secs(|| editor.step(0.016)),
            ));
        }
    }
    frames
}

fn frames(table: &mut Table, small: &Scratch, large: &Scratch) {
    let mut compare = |what: &str, [few, many]: [Vec<(String, f64)>; 2]| {
        let ratios = few
            .into_iter()
            .zip(many)
            .map(|((tab, few), (_, many))| (tab, many / few));
        let (tab, worst) = ratios.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        table.at_most(&format!("A frame {what}; worst: {tab}"), worst, 3.0);
    };
    let (starter, (project, _)) = (Scratch::starter(), disk::open(&small.root()).unwrap());
    let paths = project.files().iter().map(|(_, it)| it.path().as_str());
    let mission = paths
        .filter(|path| path.contains("/Missions/"))
        .min()
        .unwrap();
    let paths = [
        (Workspace::Campaign, mission),
        (Workspace::World, WORLD),
        (Workspace::Monster, MONSTER),
    ];
    compare(
        "at 100 times the corpus",
        [small, large].map(|scratch| {
            scratch.write(MONSTER, starter.read(MONSTER));
            frame_secs(scratch, &paths)
        }),
    );
    compare(
        "at 50,000 brushes over 500",
        [500, 50_000].map(|count| {
            frame_secs(
                &Scratch::with_files(&[(WORLD, generated::brushes(count))]),
                &paths[1..2],
            )
        }),
    );
}
