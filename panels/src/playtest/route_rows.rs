//! The rows that the Routes tab has for one mission.

use egui::{Color32, Response, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::ozone::line_key;
use ozforge_core::play::proof::{Flaw, FlawKind, Proof, Step, Walk};
use ozforge_core::space::Bounds;
use ozforge_core::walk::{Trap, TrapKind};
use ozforge_core::{ItemId, Target};

use super::wording::{self, Badge};
use crate::state::{Change, Proved};
use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Action, Command, View};

const WATCH_BUTTON_ROOM: f32 = 68.0;
/// How much of the world is framed round a point.
const SURROUNDINGS: glam::Vec3 = glam::Vec3::splat(12.0);

/// What one row says about a mission.
#[derive(Clone, Copy)]
pub(super) enum Note<'a> {
    Verdict,
    /// The problem of a portal that leads here, which has a fix.
    BadArrival(&'a Finding),
    Flaw(&'a Flaw),
    /// With its number.
    Step(usize, &'a Step),
    Unreached(ItemId, &'a str),
    Trap(&'a Trap),
}

impl<'a> Note<'a> {
    pub fn all_of(view: &View<'a>, proof: &'a Proof) -> Vec<Self> {
        let mut notes = vec![Self::Verdict];
        notes.extend(bad_arrival(view, proof).map(Self::BadArrival));
        notes.extend(proof.flaws.iter().map(Self::Flaw));
        notes.extend(super::numbered_steps(proof).map(|(number, step)| Self::Step(number, step)));
        for (item, text) in &proof.unreached {
            notes.push(Self::Unreached(*item, text));
        }
        notes.extend(proof.traps.iter().map(Self::Trap));
        notes
    }

    pub fn show(self, ui: &mut Ui, view: &mut View<'_>, proved: &Proved) {
        let proof = &*proved.proof;
        match self {
            Self::Verdict => verdict_row(ui, view, proved),
            Self::BadArrival(finding) => fix_row(ui, view, finding),
            Self::Flaw(flaw) => flaw_row(ui, view, proved, flaw),
            Self::Step(number, step) => step_row(ui, view, proof, number, step),
            Self::Unreached(item, text) => unreached_row(ui, view, proof, item, text),
            Self::Trap(trap) => trap_row(ui, view, proof, trap),
        }
    }
}

fn verdict_row(ui: &mut Ui, view: &mut View<'_>, proved: &Proved) {
    let proof = &*proved.proof;
    let mut detail = wording::verdict(proof);
    if let Some(pacing) = &proof.pacing {
        detail = format!("{detail} · {}", wording::figures(pacing.total()));
    }
    let label = format!("{}: {detail}", proof.name);
    let badge = Badge::of(ui, proof);
    let row = Row {
        text: &proof.name,
        detail: &detail,
        icon: Some((badge.glyph, badge.color)),
        label: Some(&label),
        room: WATCH_BUTTON_ROOM,
        ..Row::default()
    };
    let response = row.show(ui).on_hover_text(&label);
    if let Some(walk) = &proof.walk {
        let name = format!("Watch the route of {}", proof.name);
        watch_button(ui, view, &response, &name, proved, walk);
    }

    let file = proof.world.map(|(file, _)| file).or(proof.mission);
    if response.clicked()
        && let Some(file) = file
    {
        view.open(Target::file(file));
    }
}

fn watch_button(
    ui: &mut Ui,
    view: &mut View<'_>,
    row: &Response,
    name: &str,
    proved: &Proved,
    walk: &Walk,
) {
    Row::controls(ui, row, |ui| {
        let button = widgets::toggle_button(ui, icon::EYE, "Watch", false);
        widgets::name(&button, name);
        if button.on_hover_text(name).clicked() {
            super::watch(view, proved, walk);
        }
    });
}

fn flaw_row(ui: &mut Ui, view: &mut View<'_>, proved: &Proved, flaw: &Flaw) {
    let glyph = match flaw.kind {
        FlawKind::Locked => icon::LOCK_KEY,
        FlawKind::Stuck => icon::PROHIBIT,
        FlawKind::Objective => icon::TARGET,
    };
    let row = Row {
        text: &widgets::sentence(&flaw.message),
        icon: Some((glyph, tokens(ui).warning)),
        depth: Some(1),
        room: WATCH_BUTTON_ROOM,
        ..Row::default()
    };
    let response = row.show(ui);
    if let Some(walk) = &flaw.walk {
        watch_button(
            ui,
            view,
            &response,
            "Watch the player get stuck",
            proved,
            walk,
        );
    }

    if response.clicked() {
        show_in_world(view, &proved.proof, flaw.target, flaw.place);
    }
}

fn step_row(ui: &mut Ui, view: &mut View<'_>, proof: &Proof, number: usize, step: &Step) {
    let text = super::step_text(number, step);
    if note_row(ui, icon::FOOTPRINTS, tokens(ui).muted, &text).clicked() {
        let line = proof.world.zip(step.line);
        let target = line.map(|((world, _), line)| Target::item(world, line));
        show_in_world(view, proof, target, Some(step.place));
    }
}

/// Opens the target, or else looks at the place.
fn show_in_world(
    view: &mut View<'_>,
    proof: &Proof,
    target: Option<Target>,
    place: Option<glam::Vec3>,
) {
    if let Some(target) = target {
        view.open(target);
    } else if let (Some((world, _)), Some(place)) = (proof.world, place) {
        view.change(Change::OpenPlace(
            world,
            Bounds::centred(place, SURROUNDINGS),
        ));
    }
    view.actions.push(Action::Run(Command::ShowRouteList));
}

/// A row under a mission's verdict.
fn note_row(ui: &mut Ui, glyph: &'static str, color: Color32, text: &str) -> Response {
    let row = Row {
        text,
        icon: Some((glyph, color)),
        depth: Some(1),
        ..Row::default()
    };
    row.show(ui)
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
    // The portal that sets the arrival is in the world before.
    let world = view.files.get(finding.file).map_or("", |it| it.title());
    let text = format!("Fix the arrival, in {world}: {label}");
    if note_row(ui, icon::WRENCH, tokens(ui).warning, &text).clicked() {
        view.fix(finding);
    }
}

fn unreached_row(ui: &mut Ui, view: &mut View<'_>, proof: &Proof, item: ItemId, text: &str) {
    if note_row(ui, icon::WARNING, tokens(ui).warning, text).clicked()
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
    let row =
        note_row(ui, icon::ARROW_FAT_LINES_DOWN, tokens(ui).warning, &text).on_hover_text(advice);

    // An edge may run round the whole world, so only the way over it is framed.
    let shown = match trap.kind {
        TrapKind::Fall => Some(Bounds::centred(trap.place, SURROUNDINGS)),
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
