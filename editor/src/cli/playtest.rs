//! `ozforge playtest`: whether each mission can be finished.

use std::path::Path;

use anyhow::Result;
use ozforge_core::disk;
use ozforge_core::job::Progress;
use ozforge_core::play::proof::{self, Proof};
use serde_json::{Value, json};

use super::{FOUND_ERRORS, Output};

pub(super) fn run(path: &Path, from: Option<&str>, as_json: bool) -> Result<Output> {
    let proofs = proof::campaign(disk::open(path)?.0.files(), from, &Progress::default())?;
    let completed = proofs
        .iter()
        .filter(|proof| proof.failure.is_none())
        .count();
    let output = if as_json {
        Output::json(&json!({ "missions": proofs.iter().map(to_json).collect::<Value>() }))
    } else {
        Output::line(format_args!(
            "{}{completed} of {} missions can be finished",
            proofs.iter().map(to_text).collect::<String>(),
            proofs.len()
        ))
    };
    Ok(Output {
        exit_code: if completed < proofs.len() {
            FOUND_ERRORS
        } else {
            0
        },
        ..output
    })
}

fn to_json(proof: &Proof) -> Value {
    let warnings: Vec<_> = proof.unreached.iter().map(|(_, warning)| warning).collect();
    json!({ "name": proof.name, "completed": proof.failure.is_none(), "reason": proof.failure, "place": proof.breaks_off, "warnings": warnings })
}

fn to_text(proof: &Proof) -> String {
    let verdict = proof
        .failure
        .as_ref()
        .map_or("completes".to_owned(), |failure| {
            format!("BROKEN: {failure}")
        });
    let warnings: String = proof
        .unreached
        .iter()
        .map(|(_, warning)| format!("    warning: {warning}\n"))
        .collect();
    format!("{}: {verdict}\n{warnings}", proof.name)
}
