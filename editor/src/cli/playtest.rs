//! `ozforge playtest`: whether each mission can be finished.

use std::path::Path;

use anyhow::Result;
use ozforge_core::disk;
use ozforge_core::job::Progress;
use ozforge_core::number::widen;
use ozforge_core::play::proof::{self, Proof};
use ozforge_core::walk::Trap;
use serde_json::{Value, json};

use super::{FOUND_ERRORS, Output};

pub(super) fn run(path: &Path, from: Option<&str>, as_json: bool) -> Result<Output> {
    let (project, _) = disk::open(path)?;
    let proofs = proof::campaign(project.files(), from, &Progress::default())?;
    let completed = proofs
        .iter()
        .filter(|proof| proof.failure.is_none())
        .count();

    let mut output = if as_json {
        Output::json(&json!({ "missions": proofs.iter().map(to_json).collect::<Value>() }))
    } else {
        let verdicts: String = proofs.iter().map(to_text).collect();
        let total = proofs.len();
        Output::line(format_args!(
            "{verdicts}{completed} of {total} missions can be finished"
        ))
    };
    if completed < proofs.len() {
        output.exit_code = FOUND_ERRORS;
    }
    Ok(output)
}

fn to_json(proof: &Proof) -> Value {
    let warnings: Vec<_> = proof.unreached.iter().map(|(_, warning)| warning).collect();
    let traps: Vec<_> = proof.traps.iter().map(trap_to_json).collect();
    json!({
        "name": proof.name,
        "completed": proof.failure.is_none(),
        "reason": proof.failure,
        "place": proof.breaks_off,
        "warnings": warnings,
        "traps": traps,
    })
}

fn trap_to_json(trap: &Trap) -> Value {
    json!({
        "place": trap.place.to_array().map(widen),
        "kind": trap.kind.name(),
        "message": trap.to_string(),
    })
}

fn to_text(proof: &Proof) -> String {
    let verdict = match &proof.failure {
        Some(failure) => format!("BROKEN: {failure}"),
        None => "completes".to_owned(),
    };
    let warnings: String = proof
        .unreached
        .iter()
        .map(|(_, warning)| format!("    warning: {warning}\n"))
        .collect();
    let traps: String = proof
        .traps
        .iter()
        .map(|trap| format!("    trap: {trap}\n"))
        .collect();
    format!("{}: {verdict}\n{warnings}{traps}", proof.name)
}
