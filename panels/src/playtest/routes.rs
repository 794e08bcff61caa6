//! Whether each mission can be finished, and how a server that starts at one would treat the rest.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::play::proof::Proof;
use ozforge_core::{FileId, ItemId, Target};

use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Command, View};

#[derive(Default)]
pub struct Routes {
    /// The revision and the mission that `co_op` was worked out for.
    built: Option<(u64, Option<FileId>)>,
    co_op: String,
}

fn co_op(view: &View<'_>, start: FileId) -> Option<String> {
    let campaign = Campaign::of(view.files);
    let start = campaign
        .missions
        .iter()
        .position(|mission| mission.file == Some(start))?;
    let (skipped, landing) = campaign.co_op_from(view.files, start);
    let name = |index: usize| campaign.missions[index].name.as_str();

    let lands = match landing {
        Some(mission) => format!("a joiner lands in {}", name(mission)),
        None => "no mission is left with objectives for a joiner".to_owned(),
    };
    let skips = match skipped[..] {
        [] => "nothing".to_owned(),
        [first, _, _, .., last] => format!(
            "{} missions, {} to {}",
            skipped.len(),
            name(first),
            name(last)
        ),
        _ => skipped
            .iter()
            .map(|&it| name(it))
            .collect::<Vec<_>>()
            .join(", "),
    };
    Some(format!(
        "Co-op from {} skips {skips}; {lands}.",
        name(start)
    ))
}

impl Routes {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        widgets::strip(ui, |ui| toolbar(ui, view));
        self.update_co_op(view);
        if !self.co_op.is_empty() {
            widgets::padded(ui, |ui| {
                widgets::notice(ui, icon::USERS, tokens(ui).muted, &self.co_op)
            });
        }

        let proofs = &view.state.proofs.missions;
        if proofs.is_empty() {
            let advice = "Prove finds and replays a route through each mission.";
            return widgets::empty_state(ui, icon::PATH, "Not proved yet", advice);
        }

        let mut rows = Vec::new();
        for proof in proofs.iter() {
            rows.push((proof, None));
            rows.extend(proof.unreached.iter().map(|it| (proof, Some(it))));
        }
        widgets::rows(ui, "routes", rows.len(), None, |ui, index| {
            let (proof, unreached) = rows[index];
            proof_row(ui, view, proof, unreached);
        });
    }

    fn update_co_op(&mut self, view: &View<'_>) {
        let selected = view.selection().last().map(|target| target.file);
        let mission = selected.filter(|&file| structure::world_of(view.files, file).is_some());
        let now = (view.files.revision(), mission);
        if self.built != Some(now) {
            self.built = Some(now);
            self.co_op = mission.and_then(|it| co_op(view, it)).unwrap_or_default();
        }
    }
}

fn toolbar(ui: &mut Ui, view: &mut View<'_>) {
    if let Some(share) = view.state.proving {
        widgets::command_button(ui, view, Command::CancelProof, "Cancel", false);
        let bar = egui::ProgressBar::new(share)
            .desired_width(160.0)
            .desired_height(14.0)
            .show_percentage();
        ui.add(bar);
        return;
    }

    widgets::command_button(ui, view, Command::Prove, "Prove", false);
    widgets::command_button(ui, view, Command::Playtest, "Play", false);
    let proofs = &view.state.proofs.missions;
    if !proofs.is_empty() {
        let completed = proofs.iter().filter(|it| it.failure.is_none()).count();
        let is_current = view.state.proofs.revision == view.files.revision();
        let stale = if is_current {
            ""
        } else {
            ", before the latest edits"
        };
        let summary = format!("{completed} of {} can be finished{stale}", proofs.len());
        ui.colored_label(tokens(ui).muted, summary);
    }
}

/// A mission's verdict, or under it the warning about one `unreached` item.
fn proof_row(
    ui: &mut Ui,
    view: &mut View<'_>,
    proof: &Proof,
    unreached: Option<&(ItemId, String)>,
) {
    let verdict = proof.failure.as_deref().unwrap_or("completes");
    let label = format!("{}: {verdict}", proof.name);
    let row = match unreached {
        Some((_, text)) => Row {
            text,
            icon: Some((icon::WARNING, tokens(ui).warning)),
            depth: Some(1),
            ..Row::default()
        },
        None => Row {
            text: &proof.name,
            detail: verdict,
            icon: Some(super::glyph(ui, proof)),
            label: Some(&label),
            ..Row::default()
        },
    };

    if row.show(ui).on_hover_text(&label).clicked() {
        let item = unreached.map(|(id, _)| *id);
        let world = proof.world.map(|(file, _)| Target { file, item });
        if let Some(target) = world.or(proof.mission.map(Target::file)) {
            view.open(target);
        }
    }
}
