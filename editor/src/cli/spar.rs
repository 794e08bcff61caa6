//! `ozforge spar`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ozforge_core::Files;
use ozforge_core::job::Progress;
use ozforge_core::monster::MonsterRig;
use ozforge_core::monster::arena::{DRAW_SECS, MAX_BOUTS, Outcome, Record, Spar, Weapon};
use serde_json::{Value, json};

use super::Output;
use super::monster::open_linked;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// .monster.ron files
    #[arg(required = true, value_name = "MONSTER", value_parser = super::path_to_read())]
    monsters: Vec<PathBuf>,
    /// How many bouts each monster fights
    #[arg(long, value_name = "N", default_value_t = Spar::USUAL_BOUTS as u64)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_BOUTS as u64))]
    bouts: u64,
    /// The same seed gives the same bouts
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// One of the project's weapons [default: the dummy's own blow]
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Output> {
    let mut lines = Vec::new();
    let mut entries = Vec::new();
    for path in &arguments.monsters {
        let linked = open_linked(path)?;
        let files = linked.project.files();
        let weapon = weapon_named(files, arguments.weapon.as_deref())?;
        let spar = Spar::new(
            &MonsterRig::new(linked.monster.clone()),
            files.settings(),
            weapon,
        );
        let record = spar.run(
            arguments.bouts as usize,
            arguments.seed,
            &Progress::default(),
        )?;

        let id = &linked.monster.definition.id;
        lines.push(as_text(id, &record)?);
        entries.push(as_json(id, &record));
    }
    if arguments.json {
        return Ok(Output::json(&json!({ "monsters": entries })));
    }
    Ok(Output::text(lines.join("\n")))
}

fn weapon_named(files: &Files, name: Option<&str>) -> Result<Weapon> {
    let Some(name) = name else {
        return Ok(Weapon::own(files.settings()));
    };
    let found = Weapon::all_in(files).find(|(other, _)| *other == name);
    let (_, file) = found.with_context(|| format!("the project has no weapon `{name}`"))?;
    Ok(Weapon::of(files, Some(file)))
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

fn as_json(id: &str, record: &Record) -> Value {
    let attacks = record.attacks.iter().map(|attack| {
        json!({
            "id": attack.id,
            "thrown": attack.thrown,
            "landed": attack.landed,
            "escapeMargin": attack.escape_margin_secs.map(|it| rounded(it.into())),
        })
    });
    json!({
        "id": id,
        "wins": record.count(Outcome::MonstersWin),
        "draws": record.count(Outcome::Draw),
        "bouts": record.bouts.len(),
        "secondsToKill": record.mean_secs(Outcome::PlayerWins).map(rounded),
        "secondsToWin": record.mean_secs(Outcome::MonstersWin).map(rounded),
        "threat": rounded(record.threat()),
        "toughness": record.toughness().map(rounded),
        "attacks": attacks.collect::<Vec<_>>(),
    })
}

fn as_text(id: &str, record: &Record) -> Result<String> {
    let wins = record.count(Outcome::MonstersWin);
    let mut text = format!("{id} wins {wins} of {}", record.bouts.len());
    match record.mean_secs(Outcome::PlayerWins) {
        Some(secs) => write!(text, ", and takes {secs:.1} s to kill")?,
        None => text += ", and is never killed",
    }
    let draws = record.count(Outcome::Draw);
    if draws > 0 {
        write!(text, "; {draws} drawn after {DRAW_SECS} s")?;
    }

    let all_hits: usize = record.attacks.iter().map(|it| it.landed).sum();
    writeln!(
        text,
        "\n  {:<20}{:>8}{:>8}{:>8}  escape margin",
        "attack", "thrown", "landed", "share"
    )?;
    for attack in &record.attacks {
        let share = 100.0 * attack.landed as f64 / all_hits.max(1) as f64;
        let margin = attack.escape_margin_secs.map(|secs| format!("{secs:.2} s"));
        writeln!(
            text,
            "  {:<20}{:>8}{:>8}{share:>7.0}%  {}",
            attack.id,
            attack.thrown,
            attack.landed,
            margin.as_deref().unwrap_or("never hits")
        )?;
    }
    Ok(text)
}
