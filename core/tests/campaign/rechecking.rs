//! After any edits, what has followed them equals what is worked out from the text alone.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fastrand::Rng;
use glam::Vec3;
use ozforge_core::check::Report;
use ozforge_core::ozone::collision;
use ozforge_core::text::Splice;
use ozforge_core::{Document, FileId, Files, Project, disk};

const WORLD: &str = "GameData/Worlds/Field/World.ozone";

/// A line somewhere in a square around `middle`. Its numbers are few, so that things often line up.
fn random_line(random: &mut Rng, middle: Vec3, reach: i32) -> String {
    let x = middle.x.round() + random.i32(-reach..reach) as f32;
    let y = middle.y.round() + random.i32(-reach..reach) as f32;
    let mut pick = |values: &[f32]| values[random.usize(..values.len())];
    let [width, depth] = [(); 2].map(|()| pick(&[1.0, 2.0, 4.0, 6.0, 14.0]));
    let height = pick(&[0.5, 1.25, 1.25, 2.0, 5.0]);
    let z = pick(&[0.0, 0.0, 0.0, 1.25, 3.0, 5.25]) + height / 2.0;
    let shape = format!("{x} {y} {z} {width} {height} {depth}");
    let corners = format!("{x} {y} 0 {} {} {height}", x + width, y + depth);
    match random.u8(..48) {
        0..4 => format!("sub box {x} {y} 0 {width} 3 {depth}"),
        4 => format!("add box {shape} 30"),
        5 => format!("add box {shape} 0 flags=8"),
        6 => format!("add box {shape} 0 flags=268435456"),
        7 => format!("add box {shape} 0 {} surfAlpha=0.5", random.u8(..4)),
        8 => format!("add box {shape} 0 tex=oztex/none.png"),
        9 => format!("add cyl {x} {y} 0 1 1 5"),
        10 => format!("add sph {x} {y} 4 2"),
        11 => format!("add box {x} {y} -0.5 30 1 30"),
        12 => format!("playerstart {x} {y} 0.5"),
        13 => format!("pickup Coin {x} {y} 0.5"),
        14 => format!("light point {x} {y} 1 255 255 255 1 9"),
        15 => format!("trigger Trap {corners}"),
        16 => format!("zone sky {corners}"),
        17 => format!("add box {shape} what"),
        18 => "nonsense".to_owned(),
        19 => "# A heading".to_owned(),
        20 => format!("add box {x} {y} 0 3e6 1 4"),
        21 if random.u8(..4) == 0 => format!("intersect box {x} {y} 0 50 40 50"),
        // A doorway's lintel, and its jambs.
        22..25 => format!(
            "add box {x} {y} 5.75 6 1 1\nadd box {} {y} 2.5 1 5 1\nadd box {} {y} 2.5 1 5 1",
            x - 2.5,
            x + 2.5
        ),
        _ => format!("add box {shape}"),
    }
}

/// One line is moved, replaced, deleted, copied or put elsewhere in the file, or a new one is added.
fn random_splices(random: &mut Rng, document: &Document) -> Vec<Splice> {
    let entries = document.world().unwrap().entries();
    let Some(entry) = random.choice(entries) else {
        return vec![Splice::insert(0, "add box 0 0 0 2 2 2\n")];
    };
    let here = entry.item.location().unwrap_or_default();
    let elsewhere = random.choice(entries).unwrap().start;
    let copy = [entry.item.line(), b"\n"].concat();
    match random.u8(..9) {
        0 => vec![Splice::remove(entry.span())],
        1 => vec![Splice::replace(entry.span(), random_line(random, here, 2))],
        2 | 3 => vec![Splice::insert(
            elsewhere,
            random_line(random, here, 8) + "\n",
        )],
        4 => vec![Splice::insert(elsewhere, copy)],
        5 => vec![
            Splice::remove(entry.span()),
            Splice::insert(elsewhere, copy),
        ],
        _ => {
            let by = Vec3::AXES[random.usize(..3)]
                * random.choice([-9.0, -1.0, -0.25, 0.25, 3.0]).unwrap();
            let moved = entry.item.moved(by).into_iter();
            moved
                .map(|it| Splice::replace(entry.span(), it.line()))
                .collect()
        }
    }
}

/// All that is said of the project's problems, and of this world.
fn described(files: &Files, report: &Report, path: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for finding in report.all() {
        let problem = &finding.problem;
        let document = files.get(finding.file).unwrap();
        let item = problem.item.and_then(|id| document.span_of(id));
        lines.push(format!(
            "{}:{} {} {:?} {item:?} {} {:?}",
            document.path(),
            finding.line,
            problem.rule.name,
            problem.span,
            problem.message,
            problem.fix
        ));
    }

    let document = files.get(files.find(path).unwrap()).unwrap();
    let world = document.world().unwrap();
    lines.extend(
        world
            .meters()
            .iter()
            .map(|it| format!("{} {}", it.name, it.value)),
    );
    lines.extend(
        document
            .references()
            .iter()
            .map(|it| format!("{} {:?}", it.name, it.span)),
    );
    lines.push(format!("{:?}", collision::solids(world)));
    lines
}

/// The same text files, read anew so that nothing is remembered of them.
fn afresh(files: &Files) -> Project {
    Project::in_memory(files.iter().map(|(_, it)| (it.path().as_str(), it.bytes()))).unwrap()
}

/// Returns the rules whose problems came or went.
fn edit_at_random(
    project: &mut Project,
    file: FileId,
    seed: u64,
    steps: usize,
) -> BTreeSet<&'static str> {
    let mut random = Rng::with_seed(seed);
    let path = project.files().get(file).unwrap().path().to_string();
    let mut report = Report::of(project.files());
    let mut changed_rules = BTreeSet::new();
    for step in 0..steps {
        // A check may be several edits behind.
        for _ in 0..random.usize(1..4) {
            match random.u8(..8) {
                0 => _ = project.undo(),
                1 => _ = project.redo(),
                _ => {
                    let splices = random_splices(&mut random, project.files().get(file).unwrap());
                    project
                        .edit("Edit", &[], |edit| edit.splice(file, splices))
                        .unwrap();
                }
            }
        }
        let before = report.clone();
        report.update(project.files());

        let fresh = afresh(project.files());
        let full = described(fresh.files(), &Report::of(fresh.files()), &path);
        let followed = described(project.files(), &report, &path);
        let difference = followed.iter().zip(&full).find(|(a, b)| a != b);
        assert_eq!(difference, None, "{path}, seed {seed}, step {step}");
        assert_eq!(followed.len(), full.len());

        for rule in ozforge_core::rules::ALL {
            let count = |it: &Report| {
                it.all()
                    .iter()
                    .filter(|it| it.problem.rule.name == rule.name)
                    .count()
            };
            if count(&before) != count(&report) {
                changed_rules.insert(rule.name);
            }
        }
    }
    changed_rules
}

fn game_with(world: &str) -> (Project, FileId) {
    let portal = |n: i32| {
        format!(
            "portal Field 0 0 0 4 4 4 {} {} 2 0\n",
            n % 5 * 9 - 18,
            n / 5 * 9 - 18
        )
    };
    let portals: String = (0..25).map(portal).collect();
    let project = Project::in_memory([
        (WORLD, world),
        ("GameData/Worlds/Field/oztex/tileset/01_stone.png", ""),
        ("GameData/Worlds/Gate/World.ozone", portals.as_str()),
    ])
    .unwrap();
    let file = project.files().find(WORLD).unwrap();
    (project, file)
}

#[test]
fn a_generated_world_is_rechecked_as_it_is_checked_in_full() {
    let mut changed_rules = BTreeSet::new();
    for seed in 0..16 {
        let mut random = Rng::with_seed(seed);
        let reach = [12, 30, 60][seed as usize % 3];
        let mut text = "add box 0 0 -0.5 130 1 130\n".to_owned();
        for _ in 0..60 {
            text += &(random_line(&mut random, Vec3::ZERO, reach) + "\n");
        }
        let (mut project, file) = game_with(&text);
        changed_rules.extend(edit_at_random(&mut project, file, seed, 40));
    }

    for rule in [
        "flickering-tops",
        "low-headroom",
        "low-doorway",
        "neither-step-nor-cover",
        "repeated-line",
        "backdrop-without-sky",
        "slot-beyond-tileset",
        "turned-collision",
        "entity-in-solid",
        "start-in-solid",
        "unknown-keyword",
        "arrival-in-solid",
    ] {
        assert!(
            changed_rules.contains(rule),
            "no edit made or mended {rule}"
        );
    }
}

#[test]
fn a_pile_at_the_limit_of_a_crowd_is_rechecked_as_it_is_checked_in_full() {
    let pile = (0..256).map(|n| format!("add box {} 0 0.625 4 1.25 4\n", n as f32 / 256.0));
    let text = format!("add box 0 0 -0.5 40 1 40\n{}", pile.collect::<String>());
    let (mut project, file) = game_with(&text);
    edit_at_random(&mut project, file, 1, 8);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_corpus_is_rechecked_as_it_is_checked_in_full() {
    let corpus = PathBuf::from(std::env::var_os("OZFORGE_CORPUS").unwrap());
    let (opened, _) = disk::open(&corpus.join("angels95")).unwrap();
    let worlds = opened.files().iter().filter(|(_, it)| it.world().is_some());
    let mut count = 0;
    for (_, world) in worlds {
        let mut project = Project::in_memory([(world.path().as_str(), world.bytes())]).unwrap();
        let file = project.files().find(world.path().as_str()).unwrap();
        edit_at_random(&mut project, file, count, 8);
        count += 1;
    }
    assert!(count > 10);
}
