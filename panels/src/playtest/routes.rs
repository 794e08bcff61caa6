//! Whether each mission can be finished, and how a server that starts at one would treat the rest.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::{FileId, Target};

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
    let ((skipped, landing), name) = (campaign.co_op_from(view.files, start), |at: usize| {
        campaign.missions[at].name.as_str()
    });
    let lands = landing.map_or(
        "no mission is left with objectives for a joiner".to_owned(),
        |it| format!("a joiner lands in {}", name(it)),
    );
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
        let proofs = &view.state.proofs.missions;
        widgets::strip(ui, |ui| match view.state.proving {
            Some(share) => {
                widgets::command_button(ui, view, Command::CancelProof, "Cancel", false);
                ui.add(
                    egui::ProgressBar::new(share)
                        .desired_width(160.0)
                        .desired_height(14.0)
                        .show_percentage(),
                );
            }
            None => {
                widgets::command_button(ui, view, Command::Prove, "Prove", false);
                widgets::command_button(ui, view, Command::Playtest, "Play", false);
                let completed = proofs
                    .iter()
                    .filter(|proof| proof.failure.is_none())
                    .count();
                let stale = if view.state.proofs.revision == view.files.revision() {
                    ""
                } else {
                    ", before the latest edits"
                };
                if !proofs.is_empty() {
                    ui.colored_label(
                        tokens(ui).muted,
                        format!("{completed} of {} can be finished{stale}", proofs.len()),
                    );
                }
            }
        });
        let mission = view
            .selection()
            .last()
            .map(|it| it.file)
            .filter(|&file| structure::world_of(view.files, file).is_some());
        if self.built.replace((view.files.revision(), mission))
            != Some((view.files.revision(), mission))
        {
            self.co_op = mission
                .and_then(|mission| co_op(view, mission))
                .unwrap_or_default();
        }
        if !self.co_op.is_empty() {
            widgets::padded(ui, |ui| {
                widgets::notice(ui, icon::USERS, tokens(ui).muted, &self.co_op)
            });
        }
        if proofs.is_empty() {
            return widgets::empty_state(
                ui,
                icon::PATH,
                "Not proved yet",
                "Prove finds and replays a route through each mission.",
            );
        }
        let rows: Vec<_> = proofs
            .iter()
            .flat_map(|proof| {
                [None]
                    .into_iter()
                    .chain(proof.unreached.iter().map(Some))
                    .map(move |it| (proof, it))
            })
            .collect();
        widgets::rows(ui, "routes", rows.len(), None, |ui, index| {
            let ((proof, unreached), tokens) = (rows[index], tokens(ui));
            let verdict = proof.failure.as_deref().unwrap_or("completes");
            let label = format!("{}: {verdict}", proof.name);
            let glyph = super::glyph(ui, proof);
            let row = match unreached {
                Some((_, text)) => Row {
                    text,
                    icon: Some((icon::WARNING, tokens.warning)),
                    depth: Some(1),
                    ..Row::default()
                },
                None => Row {
                    text: &proof.name,
                    detail: verdict,
                    icon: Some(glyph),
                    label: Some(&label),
                    ..Row::default()
                },
            };
            if row.show(ui).on_hover_text(&label).clicked() {
                let world = proof.world.map(|(file, _)| Target {
                    file,
                    item: unreached.map(|(id, _)| *id),
                });
                if let Some(target) = world.or(proof.mission.map(Target::file)) {
                    view.open(target);
                }
            }
        });
    }
}
