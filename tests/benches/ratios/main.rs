//! Speed, as ratios measured in one run: `cargo bench --workspace --bench ratios -- [GROUP...]`.
#![allow(clippy::unwrap_used)]

mod animating;
mod campaign;
mod drawing;
mod fights;
mod generated;
mod instances;
mod large_monster;
mod launch;
mod measure;
mod models;
mod monsters;
mod moving;
mod playtest;
mod recheck;
mod scale;
mod slips;
mod surfaces;
mod terrain;
mod timeline;
mod world_growth;
mod worlds;

type Group = (&'static str, fn(&mut measure::Table));

fn main() -> std::process::ExitCode {
    if std::env::args().any(|word| word == launch::CUBE) {
        launch::show_cube();
        return std::process::ExitCode::SUCCESS;
    }
    let words: Vec<String> = std::env::args().skip(1).collect();
    if let [mode, config_folder, world] = &words[..]
        && mode == drawing::ORBIT
    {
        drawing::orbit(config_folder.into(), world.into());
        return std::process::ExitCode::SUCCESS;
    }
    let mut table = measure::Table::default();
    let groups: &[Group] = &[
        ("monsters", monsters::run),
        ("animating", animating::run),
        ("large-monster", large_monster::run),
        ("fights", fights::run),
        ("models", models::run),
        ("instances", instances::run),
        ("timeline", timeline::run),
        ("campaign", campaign::run),
        ("slips", slips::run),
        ("moving", moving::run),
        ("worlds", worlds::run),
        ("world-growth", world_growth::run),
        ("surfaces", surfaces::run),
        ("terrain", terrain::run),
        ("recheck", recheck::run),
        ("playtest", playtest::run),
        ("flags", playtest::flags),
        ("scale", scale::run),
        ("drawing", drawing::run),
        ("launch", launch::run),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (_, run) in groups
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        run(&mut table);
    }
    table.exit_code()
}
