//! Whether each mission can be finished, and how a server that starts at one would treat the rest.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::FileId;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::play::proof::Proof;

use super::route_rows::Note;
use crate::theme::tokens;
use crate::{Command, View, widgets};

#[derive(Default)]
pub struct Routes {
    /// The revision and the mission that `co_op` was worked out for.
    built: Option<(u64, Option<FileId>)>,
    co_op: String,
    /// The world that the list last scrolled to, with the revision that was proved.
    revealed: Option<(FileId, u64)>,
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
        if proofs.is_empty() && view.state.proving.is_some() {
            return widgets::empty_state(ui, icon::PATH, "Proving…", "You can go on editing.");
        } else if proofs.is_empty() {
            let advice =
                "Prove finds and replays a route through each mission, and looks for traps.";
            return widgets::empty_state(ui, icon::PATH, "Not proved yet", advice);
        }

        let mut rows = Vec::new();
        let mut reveal = None;
        for proved in proofs {
            let notes = Note::all_of(view, &proved.proof);
            let is_open = proved.world().is_some() && proved.world() == view.tab.file();
            if is_open && self.revealed != proved.proof.world {
                self.revealed = proved.proof.world;
                // Far enough to show what is listed under the verdict too.
                reveal = Some(rows.len() + (notes.len() - 1).min(2));
            }
            rows.extend(notes.into_iter().map(|note| (proved, note)));
        }
        widgets::rows(ui, "routes", rows.len(), reveal, |ui, index| {
            let (proved, note) = rows[index];
            note.show(ui, view, proved);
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
    widgets::command_button(ui, view, Command::ProveWorld, "This world", false);
    widgets::command_button(ui, view, Command::Playtest, "Play", false);
    let kept = &view.state.proofs;
    let proofs: Vec<&Proof> = kept.missions.iter().map(|it| &*it.proof).collect();
    if !proofs.is_empty() {
        let completed = proofs.iter().filter(|it| it.failure.is_none()).count();
        let stale = match kept.missions.iter().filter(|it| kept.is_stale(it)).count() {
            0 => String::new(),
            count if count == proofs.len() => ", before the latest edits".to_owned(),
            count => format!("; {count} last tried before the latest edits"),
        };
        let summary = format!("{completed} of {} can be finished{stale}", proofs.len());
        ui.colored_label(tokens(ui).muted, summary);

        let undecided = proofs.iter().filter(|it| it.is_undecided).count();
        if undecided > 0 {
            ui.separator();
            ui.colored_label(tokens(ui).warning, format!("{undecided} undecided"));
        }
        let flaws: usize = proofs.iter().map(|it| it.flaws.len()).sum();
        if flaws > 0 {
            ui.separator();
            ui.colored_label(tokens(ui).warning, widgets::counted(flaws, "flaw"));
        }

        ui.separator();
        let traps: usize = proofs.iter().map(|it| it.traps.len()).sum();
        match traps {
            0 => ui.colored_label(tokens(ui).muted, "No traps"),
            1 => ui.colored_label(tokens(ui).warning, "1 trap"),
            _ => ui.colored_label(tokens(ui).warning, format!("{traps} traps")),
        };
    }
}
