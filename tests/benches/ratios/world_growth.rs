//! Jobs on a world whose cost must not grow faster than they do.

use std::time::Instant;

use ozforge_core::check::{Report, fix_all};
use ozforge_core::text::Splice;
use ozforge_core::{Project, disk, outside, rules};
use ozforge_tests::Scratch;

use crate::generated::brushes;
use crate::measure::Table;

const WORLD: &str = "GameData/Worlds/Field/World.ozone";
const ROUNDS: usize = 5;

pub fn run(table: &mut Table) {
    let mut tenfold = |what: &str, [few, many]: [usize; 2], secs: &dyn Fn(usize) -> f64| {
        // The sizes take turns, so that a busy moment of the machine falls on both.
        let mut ratios = [(); ROUNDS].map(|()| {
            let few_secs = secs(few);
            secs(many) / few_secs
        });
        ratios.sort_by(f64::total_cmp);
        table.at_most(what, ratios[ROUNDS / 2], 12.0);
    };

    tenfold(
        "An outside edit after moving 50,000 brushes, over 5,000",
        [5000, 50_000],
        &merging,
    );
    tenfold(
        "Checking 20,000 pits in one floor, over 2,000",
        [2000, 20_000],
        &|count| checking(&[(WORLD.into(), pits(count))]),
    );
    tenfold(
        "Checking trenches with 250,000 crossings, over 25,000",
        [316, 1000],
        &|count| checking(&[(WORLD.into(), trenches(count))]),
    );
    tenfold(
        "Fix all on 2,000 problems, over 200: setting a value",
        [200, 2000],
        &|count| fixing(count, "hangs-underground", "add cyl X 0 1 1 5"),
    );
    tenfold(
        "Fix all on 2,000 problems, over 200: rewriting text",
        [200, 2000],
        &|count| fixing(count, "newer-key-name", "box X 1 2 2 2 0 surfAlpha=0.5"),
    );
    tenfold(
        "Checking 40 portals into 20,000 brushes, over 4",
        [4, 40],
        &|count| checking(&portals(count)),
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _result = std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// Every brush has been moved and not saved, and another program adds a line.
fn merging(count: usize) -> f64 {
    let saved = brushes(count);
    let scratch = Scratch::with_files(&[(WORLD, &saved)]);
    let (mut project, _) = disk::open(&scratch.root()).unwrap();
    let file = project.files().find(WORLD).unwrap();
    let moved = saved.replace(" 1 2 2 2 0", " 4 2 2 2 0");
    let all = vec![Splice::replace(0..saved.len(), moved.as_str())];
    project
        .edit("Move", &[], |edit| edit.splice(file, all))
        .unwrap();

    scratch.write(WORLD, format!("{saved}pickup Coin 0 0 9\n"));
    let paths = [project.root().join(WORLD)];
    let secs = timed(|| outside::reload(&mut project, &paths, &[]));
    let merged = project.files().get(file).unwrap().bytes();
    assert!(merged == format!("{moved}pickup Coin 0 0 9\n").as_bytes());
    secs
}

/// The files are read anew, so that nothing is remembered of an earlier round.
fn checking(files: &[(String, String)]) -> f64 {
    let project = Project::in_memory(files.iter().cloned()).unwrap();
    timed(|| Report::of(project.files()))
}

fn pits(count: usize) -> String {
    let pit = |n| format!("sub box {} {} 0 2 4 2\n", n % 150 * 4, n / 150 * 4);
    let pits: String = (0..count).map(pit).collect();
    format!("add box 300 300 -1 700 2 700\n{pits}")
}

/// Half of them run along X and half along Y, and each crosses all of the other half.
fn trenches(count: usize) -> String {
    let pair = |n| {
        format!(
            "sub box 750 {0} 0 1600 4 1\nsub box {0} 750 0 1 4 1600\n",
            n * 3
        )
    };
    let trenches: String = (0..count / 2).map(pair).collect();
    format!("add box 750 750 -1 1550 2 1550\n{trenches}")
}

/// Each `line` has its own place for `X`, and breaks the rule.
fn fixing(count: usize, rule: &str, line: &str) -> f64 {
    let rule = rules::ALL.iter().find(|it| it.name == rule).unwrap();
    let placed = |n| line.replace('X', &format!("{} {}", n % 50 * 4, n / 50 * 4)) + "\n";
    let text: String = (0..count).map(placed).collect();
    let mut project = Project::in_memory([(WORLD, text)]).unwrap();
    let count_in = |project: &Project| {
        let report = Report::of(project.files());
        report
            .all()
            .iter()
            .filter(|it| it.problem.rule.name == rule.name)
            .count()
    };

    assert_eq!(count_in(&project), count);
    let secs = timed(|| {
        project
            .edit("Fix all", &[], |edit| fix_all(edit, rule))
            .unwrap()
    });
    assert_eq!(count_in(&project), 0);
    secs
}

/// Each portal is in a world of its own, and has its own arrival. The large world has a way on.
fn portals(count: usize) -> Vec<(String, String)> {
    let source = |n| {
        let text = format!("portal Field 0 0 0 4 4 4 {} 0 4.5 0\n", n * 3);
        (format!("GameData/Worlds/Gate{n}/World.ozone"), text)
    };
    let field = format!(
        "playerstart 0 3 2\nportal Gate0 58 10 2 62 14 6 0 0 3 0\n{}",
        brushes(20_000)
    );
    (0..count)
        .map(source)
        .chain([(WORLD.into(), field)])
        .collect()
}
