//! `ozforge playtest`: whether each mission can be finished.

use std::path::Path;

use anyhow::Result;
use ozforge_core::disk;
use ozforge_core::job::Progress;
use ozforge_core::number::widen;
use ozforge_core::play::proof::{self, Beat, Flaw, Pacing, Proof, Step};
use ozforge_core::walk::Trap;
use serde_json::{Value, json};

use super::{COULD_NOT_RUN, FOUND_ERRORS, Output};

pub(super) fn run(path: &Path, from: Option<&str>, as_json: bool) -> Result<Output> {
    let (project, _) = disk::open(path)?;
    let proofs = proof::campaign(project.files(), from, &Progress::default())?;
    let completed = proofs
        .iter()
        .filter(|proof| proof.failure.is_none())
        .count();
    let undecided = proofs.iter().filter(|proof| proof.is_undecided).count();

    let mut output = if as_json {
        Output::json(&json!({ "missions": proofs.iter().map(to_json).collect::<Value>() }))
    } else {
        let verdicts: String = proofs.iter().map(to_text).collect();
        let total = proofs.len();
        let doubt = match undecided {
            0 => String::new(),
            _ => format!("; {undecided} undecided"),
        };
        Output::line(format_args!(
            "{verdicts}{completed} of {total} missions can be finished{doubt}"
        ))
    };
    if completed + undecided < proofs.len() {
        output.exit_code = FOUND_ERRORS;
    } else if undecided > 0 {
        output.exit_code = COULD_NOT_RUN;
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
        "undecided": proof.is_undecided,
        "flaws": proof.flaws.iter().map(flaw_to_json).collect::<Value>(),
        "steps": proof.steps.iter().map(step_text).collect::<Value>(),
        "pacing": proof.pacing.as_ref().map(Pacing::total).map(pacing_to_json),
    })
}

fn flaw_to_json(flaw: &Flaw) -> Value {
    json!({
        "kind": flaw.kind.name(),
        "message": flaw.message,
        "place": flaw.place.map(|place| place.to_array().map(widen)),
    })
}

fn pacing_to_json(total: Beat) -> Value {
    json!({
        "seconds": (f64::from(total.secs) * 10.0).round() / 10.0,
        "enemies": total.enemies,
        "damage": widen(total.damage),
        "health": widen(total.health),
    })
}

fn step_text(step: &Step) -> String {
    match step.times {
        1 => step.text.clone(),
        times => format!("{} ({times} times)", step.text),
    }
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
        Some(why) if proof.is_undecided => format!("UNDECIDED: {why}"),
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
    let flaws: String = proof
        .flaws
        .iter()
        .map(|flaw| format!("    flaw: {}\n", flaw.message))
        .collect();
    let steps: Vec<String> = proof.steps.iter().map(step_text).collect();
    let order = match steps.len() {
        0 | 1 => String::new(),
        _ => format!("    order: {}\n", steps.join(", ")),
    };
    format!("{}: {verdict}\n{order}{flaws}{warnings}{traps}", proof.name)
}
