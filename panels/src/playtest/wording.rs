//! How a proof's verdict and figures are shown, wherever that is.

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::play::proof::{Beat, FlawKind, Proof};

use crate::theme::tokens;

pub(crate) struct Badge {
    pub glyph: &'static str,
    pub color: Color32,
    pub word: &'static str,
}

impl Badge {
    pub fn of(ui: &Ui, proof: &Proof) -> Self {
        let tokens = tokens(ui);
        let (glyph, color, word) = if proof.is_undecided {
            (icon::QUESTION, tokens.warning, "Undecided")
        } else if proof.failure.is_some() {
            (icon::X_CIRCLE, tokens.error, "Broken")
        } else if can_get_stuck(proof) {
            (icon::WARNING_CIRCLE, tokens.warning, "Can jam")
        } else {
            (icon::CHECK_CIRCLE, tokens.good, "Proved")
        };
        Self { glyph, color, word }
    }
}

fn can_get_stuck(proof: &Proof) -> bool {
    proof.flaws.iter().any(|it| it.kind == FlawKind::Stuck)
}

pub(crate) fn verdict(proof: &Proof) -> String {
    match &proof.failure {
        Some(why) if proof.is_undecided => format!("undecided: {why}"),
        Some(why) => why.clone(),
        None if can_get_stuck(proof) => "completes, but a player can get stuck".to_owned(),
        None => "completes".to_owned(),
    }
}

/// As in "1:05".
pub(crate) fn clock(secs: f32) -> String {
    let secs = secs.round() as u64;
    format!("{}:{:02}", secs / 60, secs % 60)
}

pub(crate) fn figures(total: Beat) -> String {
    let noun = if total.enemies == 1 {
        "enemy"
    } else {
        "enemies"
    };
    format!(
        "{} walk · {} {noun} · {:.0} damage · {:.0} healing",
        clock(total.secs),
        total.enemies,
        total.damage,
        total.health
    )
}
