//! The terrain tool. It drags out a heightmap in a world that has none, and is a round brush in one that has.

mod options;

use std::collections::BTreeMap;

use egui::{Align2, Pos2, Ui, vec2};
use glam::{Vec2, Vec3};
use ozforge_core::ItemId;
use ozforge_core::number::{shortest, snap};
use ozforge_core::ozone::Kind;
use ozforge_core::ozone::terrain::{self, Effect, Ground, GroundPictures, Stroke};
use ozforge_core::space::Bounds;

use super::stage::{Stage, snapped};
use super::tools::Tools;
use super::{ghost, overlay};
use crate::theme::{hue, tokens};
use crate::{Action, View, widgets};
pub(super) use options::TerrainOptions;

/// A brush that is held still dabs this often.
const DAB_SECS: f64 = 0.12;
/// A click is one dab, however slowly the button comes up.
const HOLD_SECS: f64 = 0.35;
/// Keeps new ground from flickering against the floor that it was drawn on.
const LIFT_OFF_FLOOR: f32 = 0.1;

#[derive(Default)]
pub(super) struct Sculptor {
    /// The corner that a new heightmap is being dragged from.
    corner: Option<Vec3>,
    stroke: Option<Stroke>,
    next_dab_secs: f64,
}

impl Sculptor {
    /// Drops what is half done.
    pub fn cancel(&mut self) {
        self.corner = None;
        self.stroke = None;
    }

    /// Lays the stroke in progress over the files' pictures.
    pub fn show_on(&self, grounds: &mut BTreeMap<ItemId, GroundPictures>) {
        if let Some(stroke) = &self.stroke
            && let Some(pictures) = grounds.get_mut(&stroke.heightmap())
        {
            stroke.show_on(pictures);
        }
    }

    pub fn handle(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, tools: &Tools) {
        let Some(heightmap) = stage.world.of_kind(Kind::Heightmap).next() else {
            self.stroke = None;
            stage
                .view3d
                .hint(ui, "Drag out the terrain's area · Esc leaves");
            return self.follow_area(ui, view, stage, tools.snap());
        };
        let Some(ground) = stage.scene.ground(heightmap.id) else {
            self.stroke = None;
            return stage
                .view3d
                .hint(ui, "The heightmap is hidden or out of range · Esc leaves");
        };
        if stage.scene.is_locked(heightmap.id) {
            self.stroke = None;
            return stage
                .view3d
                .hint(ui, "The heightmap is locked · Esc leaves");
        }
        let options = &tools.terrain;
        stage.view3d.hint(ui, options.hint());

        if let Some(pointer) = stage.press(ui)
            && let Some(at) = aim(stage, ground, pointer)
        {
            let effect = options.effect(view, ui.input(|input| input.modifiers));
            match Stroke::begin(view.files, stage.file, heightmap.id, effect) {
                Ok(mut stroke) => {
                    stroke.dab(at, options.radius(), options.strength());
                    self.stroke = Some(stroke);
                    self.next_dab_secs = ui.input(|input| input.time) + HOLD_SECS;
                }
                Err(refusal) => view.refuse(refusal),
            }
        }

        let at = match &self.stroke {
            Some(stroke) => ui
                .pointer_latest_pos()
                .and_then(|it| aim(stage, stroke.ground(), it)),
            None => stage
                .view3d
                .response
                .hover_pos()
                .and_then(|it| aim(stage, ground, it)),
        };
        if let Some(at) = at {
            self.follow_stroke(ui, at, options);
            paint_brush(ui, stage, ground, at, options.radius());
        }
        if self.stroke.is_some() {
            ui.request_repaint();
        }
        if let Some(stroke) = self
            .stroke
            .take_if(|_| !ui.input(|it| it.pointer.primary_down()))
        {
            commit(view, stroke);
        }
    }

    fn follow_stroke(&mut self, ui: &Ui, at: Vec2, options: &TerrainOptions) {
        let Some(stroke) = &mut self.stroke else {
            return;
        };
        let now = ui.input(|input| input.time);
        if stroke.move_to(at, options.radius(), options.strength()) {
            self.next_dab_secs = now + HOLD_SECS;
        } else if now >= self.next_dab_secs && ui.input(|it| it.pointer.primary_down()) {
            stroke.dab(at, options.radius(), options.strength());
            self.next_dab_secs = now + DAB_SECS;
        }
    }

    fn follow_area(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, grid: f32) {
        if stage.is_elevation() {
            return paint_refusal(
                ui,
                stage,
                "Terrain is dragged out from above, or in perspective",
            );
        }
        if let Some(origin) = stage.view3d.drag_start() {
            self.corner = stage.floor_footing(origin).map(|floor| {
                let lift = floor.on.map_or(0.0, |_| LIFT_OFF_FLOOR);
                snapped((floor.point, Vec3::Z), grid) + Vec3::Z * lift
            });
        }
        let Some(corner) = self.corner else { return };
        let is_decided = !stage.view3d.response.dragged();
        if is_decided {
            self.corner = None;
        }

        let ray = ui.pointer_latest_pos().map(|pointer| stage.ray(pointer));
        let Some(opposite) = ray.and_then(|ray| ray.meet_plane(corner, Vec3::Z)) else {
            return;
        };
        let area = Bounds::between(corner, snapped((opposite, Vec3::Z), grid).with_z(corner.z));
        if is_decided {
            let file = stage.file;
            // Its box would be in the way of the brush, so it is left unselected.
            return view.edit("Add terrain", move |edit| {
                edit.keeping_selection(|edit| terrain::add(edit, file, area))
            });
        }

        ghost::fill(stage, area, tokens(ui).accent);
        match terrain::box_for(area) {
            Ok(bounds) => {
                let [x, y, down, up] = [
                    bounds.size().x,
                    bounds.size().y,
                    corner.z - bounds.min.z,
                    bounds.max.z - corner.z,
                ]
                .map(short);
                let measure = format!("{x} by {y}, with room for {down} down and {up} up");
                overlay::paint_measure(ui, stage.view3d, &measure);
            }
            Err(refusal) => paint_refusal(ui, stage, &widgets::sentence(&refusal.0)),
        }
    }
}

fn short(value: f32) -> String {
    shortest(snap(value, 0.1))
}

/// The place on the ground under the pointer, through whatever stands on it.
fn aim(stage: &Stage<'_>, ground: &Ground, pointer: Pos2) -> Option<Vec2> {
    let ray = stage.ray(pointer);
    let distance = ground.meet(ray.origin, ray.direction)?;
    Some(ray.at(distance).truncate())
}

fn paint_brush(ui: &Ui, stage: &Stage<'_>, ground: &Ground, at: Vec2, radius: f32) {
    let height_at = |at| ground.height_near(at);
    stage.paint_ring(at, radius, hue::YELLOW, height_at);
    stage.paint_ring(
        at,
        radius / 2.0,
        hue::YELLOW.gamma_multiply(0.45),
        height_at,
    );

    let height = height_at(at);
    let limit = if height >= ground.bounds.max.z - 0.01 {
        ", the highest it goes"
    } else if height <= ground.bounds.min.z + 0.01 {
        ", the lowest it goes"
    } else {
        ""
    };
    overlay::paint_measure(ui, stage.view3d, &format!("Z {}{limit}", short(height)));
}

fn paint_refusal(ui: &Ui, stage: &Stage<'_>, text: &str) {
    if let Some(pointer) = stage.view3d.response.hover_pos() {
        let at = pointer + vec2(16.0, 16.0);
        stage
            .view3d
            .caption(ui, at, Align2::LEFT_TOP, text, tokens(ui).error);
    }
}

fn commit(view: &mut View<'_>, stroke: Stroke) {
    if !stroke.has_changed_anything() {
        return;
    }
    let label = match stroke.effect() {
        Effect::Raise => "Raise the ground",
        Effect::Lower => "Lower the ground",
        Effect::Smooth => "Smooth the ground",
        Effect::Flatten => "Flatten the ground",
        Effect::Paint(_) => "Paint the ground",
    };
    let is_on_copy = stroke.is_on_copy();
    view.edit(label, move |edit| stroke.commit(edit));
    if is_on_copy {
        let note = "The picture is not this heightmap's alone, or not a PNG, so the heightmap now has a copy in the world's Models folder";
        view.actions.push(Action::Say(note.to_owned()));
    }
}
