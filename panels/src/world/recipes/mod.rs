//! The recipe tools. Each takes its places from the pointer, and then asks the rest in one dialog.

mod dialog;
mod picking;
mod sketch;

use egui::{Key, Ui};
use glam::Vec3;
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::story::recipes::{self, Area, Beat, Gateway, Grounds, Lock, MAX_ENEMIES, Recipe};
use ozforge_core::{FileId, Files, Refusal};

use super::stage::Stage;
use super::tools::{RECIPES, Tool, Tools};
use crate::{View, widgets};
use dialog::{Answer, Form};
use picking::Picker;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RecipeKind {
    Message,
    Ambush,
    Destination,
    Secret,
    KeyGate,
    FightGate,
}

impl RecipeKind {
    fn is_gate(self) -> bool {
        matches!(self, Self::KeyGate | Self::FightGate)
    }

    /// The dialog's title, which also completes "Undo".
    fn title(self) -> &'static str {
        match self {
            Self::Message => "Add a message",
            Self::Ambush => "Add an ambush",
            Self::Destination => "Add a place to reach",
            Self::Secret => "Add a secret",
            Self::KeyGate => "Add a gate with a key",
            Self::FightGate => "Add a gate after a fight",
        }
    }

    fn first_hint(self) -> &'static str {
        match self {
            Self::Message => "Click or drag out where the message shows",
            Self::Ambush => "Click or drag out where the player sets off the ambush",
            Self::Destination => "Click or drag out the place to reach",
            Self::Secret => "Click or drag out where the player finds the secret",
            Self::KeyGate | Self::FightGate => {
                "Click in a doorway or a passage, drag across the way, or click a wall to pass through"
            }
        }
    }

    /// How many spots it takes after its place, at most.
    fn max_spots(self) -> usize {
        match self {
            Self::Message | Self::Destination | Self::FightGate => 0,
            Self::Secret | Self::KeyGate => 1,
            Self::Ambush => MAX_ENEMIES,
        }
    }

    fn spot_hint(self, count: usize) -> &'static str {
        match self {
            Self::Ambush if count == 0 => "Click where each enemy appears",
            Self::Ambush => "Click for another enemy · Backspace takes one back · Enter goes on",
            Self::Secret => "Click where the reward appears",
            _ => "Click where the key lies",
        }
    }
}

#[derive(Clone)]
enum Place {
    Area(Area),
    Gate(Box<Gateway>),
}

/// What has been pointed at so far.
struct Picks {
    file: FileId,
    place: Place,
    spots: Vec<Vec3>,
}

#[derive(Default)]
pub(super) struct RecipeTool {
    /// With the world and the project's revision that they were read from.
    grounds: Option<((FileId, u64), Result<Grounds, Refusal>)>,
    /// The point on the floor where the drag began.
    drag_from: Option<Vec3>,
    /// A point that a menu was opened on, which counts as the first click.
    first_click: Option<Vec3>,
    picks: Option<Picks>,
    form: Option<Form>,
}

impl RecipeTool {
    pub fn handle(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        kind: RecipeKind,
        grid: f32,
    ) {
        if let Some(form) = &self.form {
            return sketch::paint_beat(ui, view, stage, form.beat());
        }
        self.picks.take_if(|picks| picks.file != stage.file);

        let source = (stage.file, view.files.revision());
        let known = self.grounds.take().filter(|(read, _)| *read == source);
        let grounds = known.map_or_else(|| Grounds::of(view.files, stage.file), |(_, it)| it);
        match &grounds {
            Ok(_) if stage.is_elevation() => {
                let hint = "A recipe is placed on floors: use the perspective or the top view";
                stage.view3d.hint(ui, hint);
            }
            Ok(grounds) => {
                let picker = Picker {
                    stage,
                    grounds,
                    kind,
                    grid,
                };
                self.follow_pointer(ui, view, &picker);
            }
            Err(refusal) => stage.view3d.hint(ui, &widgets::sentence(&refusal.0)),
        }
        self.grounds = Some((source, grounds));
    }

    fn follow_pointer(&mut self, ui: &Ui, view: &mut View<'_>, picker: &Picker<'_>) {
        let Picker { stage, kind, .. } = *picker;
        let mut is_finished = false;
        let hint = match &mut self.picks {
            Some(picks) => {
                is_finished = pick_spots(ui, view, picker, picks);
                kind.spot_hint(picks.spots.len())
            }
            None => {
                self.pick_place(ui, view, picker);
                kind.first_hint()
            }
        };
        stage.view3d.hint(ui, &format!("{hint} · Esc leaves"));

        let is_complete = |picks: &mut Picks| is_finished || picks.spots.len() == kind.max_spots();
        if let Some(picks) = self.picks.take_if(is_complete) {
            let beat = beat_of(view.files, kind, picks);
            let recipe = Recipe::proposed(view.files, stage.file, beat);
            self.form = Some(Form::new(stage.file, kind, recipe));
            ui.request_repaint();
        }
    }

    fn pick_place(&mut self, ui: &Ui, view: &mut View<'_>, picker: &Picker<'_>) {
        let view3d = picker.stage.view3d;
        let response = &view3d.response;
        if let Some(origin) = view3d.drag_start() {
            self.drag_from = picker.floor_at(origin);
        }

        let pointer = ui.pointer_latest_pos();
        let (place, is_decided) = match (self.first_click.take(), self.drag_from, pointer) {
            (Some(point), ..) => (Some(picker.place_at(point)), true),
            (None, Some(from), Some(pointer)) => {
                (picker.dragged(from, pointer), !response.dragged())
            }
            (None, None, Some(pointer)) if response.hovered() && !response.dragged() => {
                (picker.pointed(pointer), view3d.click().is_some())
            }
            _ => (None, true),
        };
        if is_decided {
            self.drag_from = None;
        }

        match place {
            Some(Ok(place)) if is_decided => {
                self.picks = Some(Picks {
                    file: picker.stage.file,
                    place: picker.settled(place),
                    spots: Vec::new(),
                });
                ui.request_repaint();
            }
            Some(Ok(place)) => sketch::paint_place(ui, view, picker.stage, &place, false),
            Some(Err(refusal)) if is_decided => view.refuse(refusal),
            Some(Err(refusal)) => sketch::paint_refusal(ui, picker.stage, &refusal),
            None => {}
        }
    }
}

/// Returns whether the person has said that there are enough.
fn pick_spots(ui: &Ui, view: &mut View<'_>, picker: &Picker<'_>, picks: &mut Picks) -> bool {
    let Picker { stage, kind, .. } = *picker;
    let is_clicked = stage.view3d.click().is_some();
    let pointer = stage.view3d.response.hover_pos();
    match pointer.and_then(|pointer| picker.spot_at(pointer)) {
        Some(Ok(spot)) if picks.spots.contains(&spot) => {}
        Some(Ok(spot)) if is_clicked => picks.spots.push(spot),
        Some(Ok(spot)) => sketch::paint_spots(stage, kind == RecipeKind::Ambush, &[spot]),
        Some(Err(refusal)) if is_clicked => view.refuse(refusal),
        Some(Err(refusal)) => sketch::paint_refusal(ui, stage, &refusal),
        None => {}
    }
    sketch::paint_place(ui, view, stage, &picks.place, true);
    sketch::paint_spots(stage, kind == RecipeKind::Ambush, &picks.spots);

    let is_pressed = |key| !ui.egui_wants_keyboard_input() && ui.input(|it| it.key_pressed(key));
    if is_pressed(Key::Backspace) {
        picks.spots.pop();
    }
    !picks.spots.is_empty() && (is_pressed(Key::Enter) || stage.view3d.response.double_clicked())
}

/// The picks, with the likeliest answers to what the dialog asks.
fn beat_of(files: &Files, kind: RecipeKind, picks: Picks) -> Beat {
    let Picks { file, place, spots } = picks;
    let likely = |kind| placing::likely_name(files, file, kind).unwrap_or_default();
    match (place, kind, spots.first().copied()) {
        (Place::Gate(gateway), _, key) => {
            let first_fight = || Some(recipes::fights(files, file).into_iter().next()?.0);
            let lock = key.map(Lock::Key).or_else(first_fight);
            Beat::Gate {
                gateway,
                lock: lock.unwrap_or(Lock::Fight(String::new())),
            }
        }
        (Place::Area(area), RecipeKind::Ambush, _) => Beat::Ambush {
            area,
            enemy: likely(Kind::Npc),
            spots,
        },
        (Place::Area(area), _, Some(spot)) => Beat::Secret {
            area,
            reward: USUAL_REWARD.to_owned(),
            spot,
        },
        (Place::Area(area), RecipeKind::Destination, None) => Beat::Destination { area },
        (Place::Area(area), _, None) => Beat::Message {
            area,
            is_once: true,
        },
    }
}

/// The game knows it even where the project has no def for it.
const USUAL_REWARD: &str = "HealthVial";

impl Tools {
    /// Shows the dialog of a recipe whose places have been picked, and acts on its answer.
    pub(super) fn ask_about_recipe(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(form) = &mut self.recipe.form else {
            return;
        };
        if form.show(ctx, view) == Answer::Closed {
            self.choose(Tool::Select);
        }
    }
}

/// The recipes as the items of a context menu that was opened on `spot`.
pub(super) fn menu(ui: &mut Ui, tools: &mut Tools, spot: Vec3) {
    for &(command, name, tool) in RECIPES {
        let button = ui.button((crate::theme::icon(command.icon()), name));
        widgets::name(&button, format!("Recipe here > {name}"));
        if button.clicked() {
            tools.choose(tool);
            tools.recipe.first_click = Some(spot);
        }
    }
}
