//! Speed, as ratios measured in one run: `cargo bench --workspace --bench ratios`.
#![allow(clippy::unwrap_used)]

mod campaign;
mod measure;
mod monsters;
mod worlds;

fn main() -> std::process::ExitCode {
    let mut table = measure::Table::default();
    monsters::run(&mut table);
    campaign::run(&mut table);
    worlds::run(&mut table);
    table.exit_code()
}
