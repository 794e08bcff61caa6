//! Whether each mission can be finished, and how a server that starts at one would treat the rest.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Campaign, structure};
use ozforge_core::check::Finding;
use ozforge_core::ozone::line_key;
use ozforge_core::play::proof::Proof;
use ozforge_core::space::Bounds;
use ozforge_core::walk::{Trap, TrapKind};
use ozforge_core::{FileId, ItemId, Target};

use crate::state::Change;
use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Action, Command, View};

#[derive(Default)]
pub struct Routes {
    /// The revision and the mission that `co_op` was worked out for.
    built: Option<(u64, Option<FileId>)>,
    co_op: String,
    /// The world that the list last scrolled to.
    revealed: Option<FileId>,
}

/// What one row says about a mission.
#[derive(Clone, Copy)]
enum Note<'a> {
    Verdict,
    /// The problem of a portal that leads here, which has a fix.
    BadArrival(&'a Finding),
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
            let proof = &*proved.proof;
            let is_open = proved.world().is_some() && proved.world() == view.tab.file();
            rows.push((proof, Note::Verdict));
            rows.extend(bad_arrival(view, proof).map(|it| (proof, Note::BadArrival(it))));
            for (item, text) in &proof.unreached {
                rows.push((proof, Note::Unreached(*item, text)));
            }
            rows.extend(proof.traps.iter().map(|it| (proof, Note::Trap(it))));
            if is_open && self.revealed != proved.world() {
                self.revealed = proved.world();
                // Far enough to show what is listed under the verdict too.
                let findings = proof.unreached.len() + proof.traps.len();
                reveal = Some(rows.len() - 1 - findings.saturating_sub(3));
            }
        }
        widgets::rows(ui, "routes", rows.len(), reveal, |ui, index| {
            match rows[index] {
                (proof, Note::Verdict) => verdict_row(ui, view, proof),
                (proof, Note::Unreached(item, text)) => unreached_row(ui, view, proof, item, text),
                (_, Note::BadArrival(finding)) => fix_row(ui, view, finding),
                (proof, Note::Trap(trap)) => trap_row(ui, view, proof, trap),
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
    widgets::command_button(ui, view, Command::ProveWorld, "This world", false);
    widgets::command_button(ui, view, Command::Playtest, "Play", false);
    let kept = &view.state.proofs;
    let proofs: Vec<&Proof> = kept.missions.iter().map(|it| &*it.proof).collect();
    if !proofs.is_empty() {
        let completed = proofs.iter().filter(|it| it.failure.is_none()).count();
        let is_current = !kept.missions.iter().any(|it| kept.is_stale(it));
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

fn bad_arrival<'a>(view: &View<'a>, proof: &Proof) -> Option<&'a Finding> {
    proof.failure.as_ref()?;
    let name = view.files.get(proof.world?.0)?.title();
    let leads_here = |finding: &Finding| {
        let world = view.files.get(finding.file)?.world()?;
        let portal = &world.entry(finding.problem.item?)?.item;
        Some(portal.get(line_key::WORLD)? == name)
    };
    let mut findings = view.report.all().iter().map(|it| &**it);
    findings.find(|it| {
        let is_about_an_arrival = it.problem.rule.name.starts_with("arrival-");
        is_about_an_arrival && it.problem.fix.is_some() && leads_here(it) == Some(true)
    })
}

fn fix_row(ui: &mut Ui, view: &mut View<'_>, finding: &Finding) {
    let label = finding.problem.fix.as_ref().map_or("", |fix| &fix.label);
    if warning_row(ui, icon::WRENCH, &format!("Fix the arrival: {label}")).clicked() {
        view.fix(finding);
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
        view.actions.push(Action::Run(Command::ShowRouteList));
    }
}
