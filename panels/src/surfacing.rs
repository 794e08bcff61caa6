//! The Surface menu's commands, and the budget that they spend.

use egui::{RichText, Ui};
use glam::vec2;
use ozforge_core::budget::Meter;
use ozforge_core::ozone::building::Coverage;
use ozforge_core::ozone::surfacing::{self, Paint, Treatment};
use ozforge_core::ozone::{ops, tileset};
use ozforge_core::{FileId, ItemId, Refusal, Target};

use crate::state::{Change, PaintChange};
use crate::theme::tokens;
use crate::{Action, Command, View, widgets};

pub(crate) const OVER_BUDGET: &str =
    "That puts the world over its budget of draw calls or per-face brushes";
/// From this share of a limit on, the budget is shown as a warning.
const NEARLY_SPENT: f32 = 0.8;

/// `grid` is how far a nudge goes.
pub(crate) fn run(command: Command, view: &mut View<'_>, file: FileId, grid: f32) {
    let treatment = match command {
        Command::AlignTexture => Treatment::Align(Coverage::BroadFaces),
        Command::AlignEveryFace => Treatment::Align(Coverage::AllFaces),
        Command::AlignMainFace => Treatment::Align(Coverage::MainFace),
        Command::FitTexture => Treatment::Fit,
        Command::LargerTexture => Treatment::Scale(2.0),
        Command::SmallerTexture => Treatment::Scale(0.5),
        Command::TextureLeft => Treatment::Nudge(vec2(-grid, 0.0)),
        Command::TextureRight => Treatment::Nudge(vec2(grid, 0.0)),
        Command::TextureUp => Treatment::Nudge(vec2(0.0, -grid)),
        Command::TextureDown => Treatment::Nudge(vec2(0.0, grid)),
        Command::PaintSelection => match view.state.paints.latest {
            Some(paint) => Treatment::Paint(paint, None),
            None => return view.refuse(nothing_picked()),
        },
        Command::Eyedropper => return view.change(Change::Paints(PaintChange::BeginSampling)),
        Command::ReplaceTexture => return offer_to_replace(view),
        Command::StartTileset => {
            return view.edit("Add the starting tiles", move |it| tileset::start(it, file));
        }
        _ => return,
    };
    treat_selection(view, treatment);
}

fn nothing_picked() -> Refusal {
    Refusal("pick a texture first, in Assets or with the eyedropper".to_owned())
}

/// What is in hand, else what the selection shows, else what was last picked.
fn offer_to_replace(view: &mut View<'_>) {
    let latest = view.state.paints.latest;
    let held = latest.filter(|it| Some(it.asset) == view.state.held_asset);
    match held.or_else(|| paint_of_selection(view)).or(latest) {
        Some(paint) => view.change(Change::Paints(PaintChange::OfferToReplace(Some(
            paint.asset,
        )))),
        None => view.refuse(nothing_picked()),
    }
}

/// Of the line that the inspector shows.
pub(crate) fn paint_of_selection(view: &View<'_>) -> Option<Paint> {
    let Target { file, item } = view.inspected()?;
    let document = view.files.get(file)?;
    let entry = document.world()?.entry(item?)?;
    Paint::on(view.files, document, &entry.item, None)
}

pub(crate) fn treat_selection(view: &mut View<'_>, treatment: Treatment) {
    if let Some(file) = view.tab.file() {
        let ids: Vec<_> = view.selected_items(file).collect();
        treat(view, file, &ids, treatment);
    }
}

/// Makes it one undo step, and says if the budget held it back or is now exceeded.
pub(crate) fn treat(view: &mut View<'_>, file: FileId, ids: &[ItemId], treatment: Treatment) {
    let treated = match surfacing::treat(view.files, file, ids, treatment) {
        Ok(treated) => treated,
        Err(refusal) => return view.refuse(refusal),
    };
    let label = match treatment {
        Treatment::Paint(..) => "Paint",
        Treatment::Align(_) => "Align textures",
        Treatment::Fit => "Fit textures",
        Treatment::Nudge(_) => "Nudge textures",
        Treatment::Scale(_) => "Scale textures",
    };
    let lines = treated.lines;
    view.edit(label, move |edit| ops::replace(edit, file, &lines));

    if treated.is_over_budget {
        view.refuse(Refusal(OVER_BUDGET.to_owned()));
    } else if treated.spared > 0 {
        let spared = treated.spared;
        view.actions.push(Action::Say(format!(
            "No per-face brushes are left to spare. Boxes aligned on their largest face only: {spared}"
        )));
    }
}

/// How many per-face brushes the world has. A click selects them.
pub(crate) fn budget(ui: &mut Ui, view: &mut View<'_>) {
    let Some((file, world)) = view
        .document()
        .and_then(|(file, it)| Some((file, it.world()?)))
    else {
        return;
    };
    // The checks measure a world off the window's thread. Until they have, the last figures stand.
    let id = egui::Id::new(("surface budget", file));
    if let Some(known) = world.known_meters() {
        ui.data_mut(|data| data.insert_temp(id, known.to_vec()));
    }
    let meters: Vec<Meter> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let meter = |name: &str| meters.iter().find(|it| it.name == name);
    let (Some(per_face), Some(calls)) = (meter("perFaceBrushes"), meter("drawCalls")) else {
        return;
    };

    let shares = [per_face, calls].map(|it| it.value as f32 / it.limit as f32);
    let color = match shares[0].max(shares[1]) {
        share if share > 1.0 => tokens(ui).error,
        share if share >= NEARLY_SPENT => tokens(ui).warning,
        _ => tokens(ui).muted,
    };
    // Draw calls may run out first, and are then the ones to watch.
    let (what, shown) = if shares[1] >= NEARLY_SPENT && shares[1] > shares[0] {
        ("Draw calls", calls)
    } else {
        ("Per-face", per_face)
    };
    let verdict = if shown.is_over() { ", over budget" } else { "" };
    let text = format!("{what} {}/{}{verdict}", shown.value, shown.limit);
    let label = egui::Label::new(RichText::new(&text).color(color));
    let response = ui.add(label.extend().selectable(false).sense(egui::Sense::click()));
    widgets::name(&response, text);
    let tooltip = format!(
        "Per-face brushes: {} of {}. Draw calls: {} of {}.\nA brush with a material, or with values for \
         single faces, takes six draw calls. Click to select them; Main face frees one that is only aligned.",
        per_face.value, per_face.limit, calls.value, calls.limit
    );
    if response.on_hover_text(tooltip).clicked() {
        let counted = world.counted_by(per_face.name);
        view.select(counted.into_iter().map(|id| Target::item(file, id)));
    }
}
