//! Checking projects in which every file has a name that leads nowhere, and is searched for a likely slip.

use std::time::Instant;

use ozforge_core::Project;
use ozforge_core::check::Report;

use crate::measure::Table;

const ROUNDS: usize = 5;

/// The files of one part of a project, by the part's number.
type Part = fn(usize) -> Vec<(String, String)>;

fn def(name: &str, def_type: &str, body: &str) -> (String, String) {
    (
        format!("GameData/Game/Saga/{name}.ozls"),
        format!("entity \"{name}\" : {def_type} {{\n{body}\n}}\n"),
    )
}

fn mission(name: &str, next: &str) -> (String, String) {
    def(
        name,
        "mission",
        &format!("stats {{\nsector = All\nworld = Shared\nnext = {next}\n}}"),
    )
}

fn trigger(name: &str, script: &str) -> (String, String) {
    let body = format!("actions {{\non_enter {{\n{script}\n}}\n}}");
    def(name, "trigger", &body)
}

fn dangling_next(n: usize) -> Vec<(String, String)> {
    vec![mission(
        &format!("Mission_{n:05}"),
        &format!("Chapter_{n:05}"),
    )]
}

fn mistyped_next(n: usize) -> Vec<(String, String)> {
    let next = format!("Mision_{:05}", n + 1);
    vec![mission(&format!("Mission_{n:05}"), &next)]
}

fn mistyped_in_scripts(n: usize) -> Vec<(String, String)> {
    let script = format!(
        "set_worldflag opened_{n:05} 1\nget_worldflag opned_{n:05}\nget_worldflag shared\ngrant_item Rlic_{n:05}\nset x $powr"
    );
    vec![
        def(&format!("Relic_{n:05}"), "pickup", "stats {\npower = 1\n}"),
        trigger(&format!("Gate_{n:05}"), &script),
    ]
}

fn check_secs(part: Part, count: usize, rule: &str) -> f64 {
    let mut files: Vec<_> = (0..count).flat_map(part).collect();
    let missions: Vec<_> = (0..count).map(|n| format!("Mission_{n:05}")).collect();
    let listing = format!("stats {{\nmissions = {}\n}}", missions.join(","));
    files.push(def("All", "sector", &listing));
    files.push(def("Saga", "game", "stats {\nstart_sector = All\n}"));

    // Each round has a project of its own, so that none finds the names sorted by the one before.
    let round = |_| {
        let project = Project::in_memory(files.iter().cloned()).unwrap();
        let started = Instant::now();
        let report = Report::of(project.files());
        let secs = started.elapsed().as_secs_f64();
        let found = report.all().iter();
        assert!(found.filter(|it| it.problem.rule.name == rule).count() >= count);
        secs
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

pub fn run(table: &mut Table) {
    let cases: [(&str, Part, &str); 3] = [
        (
            "missions with a dangling `next`",
            dangling_next,
            "missing-def",
        ),
        (
            "missions with a mistyped `next`",
            mistyped_next,
            "missing-def",
        ),
        (
            "scripts with mistyped names",
            mistyped_in_scripts,
            "unknown-item",
        ),
    ];
    for (what, part, rule) in cases {
        table.ratio_at_most(
            &format!("Checking 4,000 {what}, over 400"),
            check_secs(part, 4000, rule),
            check_secs(part, 400, rule),
            12.0,
        );
    }
}
