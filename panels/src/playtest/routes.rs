//! Whether each mission can be finished, and how a server that starts at one would treat the rest.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::play::proof::Proof;
use ozforge_core::space::Bounds;
use ozforge_core::walk::{Trap, TrapKind};
use ozforge_core::{FileId, ItemId, Target};

use crate::state::Change;
use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Command, View};

#[derive(Default)]
pub struct Routes {
    /// The revision and the mission that `co_op` was worked out for.
    built: Option<(u64, Option<FileId>)>,
    co_op: String,
}

/// What one row says about a mission.
#[derive(Clone, Copy)]
enum Finding<'a> {
    Verdict,
    Unreached(ItemId, &'a str),
    Trap(&'a Trap),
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
            let advice =
                "Prove finds and replays a route through each mission, and looks for traps.";
            return widgets::empty_state(ui, icon::PATH, "Not proved yet", advice);
        }

        let mut rows = Vec::new();
        for proof in proofs.iter() {
            rows.push((proof, Finding::Verdict));
            for (item, text) in &proof.unreached {
                rows.push((proof, Finding::Unreached(*item, text)));
            }
            rows.extend(proof.traps.iter().map(|it| (proof, Finding::Trap(it))));
        }
        widgets::rows(ui, "routes", rows.len(), None, |ui, index| {
            match rows[index] {
                (proof, Finding::Verdict) => verdict_row(ui, view, proof),
                (proof, Finding::Unreached(item, text)) => {
                    unreached_row(ui, view, proof, item, text)
                }
                (proof, Finding::Trap(trap)) => trap_row(ui, view, proof, trap),
            }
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

        ui.separator();
        let traps: usize = proofs.iter().map(|it| it.traps.len()).sum();
        match traps {
            0 => ui.colored_label(tokens(ui).muted, "No traps"),
            1 => ui.colored_label(tokens(ui).warning, "1 trap"),
            _ => ui.colored_label(tokens(ui).warning, format!("{traps} traps")),
        };
    }
}

fn verdict_row(ui: &mut Ui, view: &mut View<'_>, proof: &Proof) {
    let verdict = proof.failure.as_deref().unwrap_or("completes");
    let label = format!("{}: {verdict}", proof.name);
    let row = Row {
        text: &proof.name,
        detail: verdict,
        icon: Some(super::glyph(ui, proof)),
        label: Some(&label),
        ..Row::default()
    };
    let file = proof.world.map(|(file, _)| file).or(proof.mission);
    if row.show(ui).on_hover_text(&label).clicked()
        && let Some(file) = file
    {
        view.open(Target::file(file));
    }
}

/// A row under a mission's verdict.
fn warning_row(ui: &mut Ui, glyph: &'static str, text: &str) -> egui::Response {
    let row = Row {
        text,
        icon: Some((glyph, tokens(ui).warning)),
        depth: Some(1),
        ..Row::default()
    };
    row.show(ui)
}

fn unreached_row(ui: &mut Ui, view: &mut View<'_>, proof: &Proof, item: ItemId, text: &str) {
    if warning_row(ui, icon::WARNING, text).clicked()
        && let Some((world, _)) = proof.world
    {
        view.open(Target::item(world, item));
    }
}

fn trap_row(ui: &mut Ui, view: &mut View<'_>, proof: &Proof, trap: &Trap) {
    let advice = match trap.kind {
        TrapKind::Pit => "Add steps or a ladder, or fence it off.",
        TrapKind::Pool => {
            "By the engine's source, a player on the bottom can neither jump nor swim. Add steps."
        }
        TrapKind::Fall => "Nothing brings the player back. Add a wall too high to jump onto.",
        TrapKind::Teleport => "A teleport sets the eye, so aim it 2 above a clear floor.",
    };
    let text = widgets::sentence(&trap.to_string());
    let row = warning_row(ui, icon::ARROW_FAT_LINES_DOWN, &text).on_hover_text(advice);

    // An edge may run round the whole world, so only the way over it is framed.
    let shown = match trap.kind {
        TrapKind::Fall => Some(Bounds::centred(trap.place, glam::Vec3::splat(12.0))),
        TrapKind::Pit | TrapKind::Pool | TrapKind::Teleport => {
            Bounds::around(trap.places.iter().copied())
        }
    };
    if row.clicked()
        && let (Some((world, _)), Some(shown)) = (proof.world, shown)
    {
        view.change(Change::OpenPlace(world, shown));
    }
}
