//! The places that scripts name, as pins in the world: picking, dragging and placing them.

use std::sync::Arc;

use egui::{Align2, Color32, Id, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::number::{snap, tidy};
use ozforge_core::ozone::collision;
use ozforge_core::scripting::{self, PlaceKind, Runner, ScriptPlace};
use ozforge_core::space::{Bounds, to_view};
use ozforge_core::{FileId, Target};
use ozforge_viewport::world::Move;

use super::stage::Stage;
use super::{looks, overlay};
use crate::state::{Change, PlacesChange, Placing};
use crate::theme::{hue, tokens};
use crate::{Command, View, widgets};

/// From the spot on the floor to its pin, which leaves what stands there free to be clicked.
const PIN_OFFSET: egui::Vec2 = vec2(-20.0, -20.0);
const PIN_RADIUS: f32 = 9.0;
/// A click on a wall means the floor this far in front of it, where a player fits.
const WALL_GAP: f32 = 1.0;
/// A marker that moves across the floor climbs what is at most this high.
const CLIMB: f32 = 1.0;
const NPC_SIZE: Vec3 = Vec3::new(1.0, 1.0, 1.8);

/// One place, as this world shows it.
struct Marker<'a> {
    place: &'a ScriptPlace,
    /// The line that runs its script, or else its def.
    owner: Target,
    is_owner_selected: bool,
    /// Where the feet are of whoever stands there.
    feet: Vec3,
}

/// A drag of a pin. It lasts as long as it is kept under the pin's id.
#[derive(Clone)]
struct Grip {
    /// From the marker's feet on screen to the pointer.
    offset: egui::Vec2,
    /// A marker that is seen through a roof keeps to its own level, or it would land on the roof.
    keeps_level: bool,
    solids: Arc<Vec<Bounds>>,
}

/// They are found again only when a file has changed.
fn runners(ui: &Ui, view: &View<'_>, world: FileId) -> Arc<Vec<Runner>> {
    let id = Id::new(("script runners", world));
    let revision = view.files.revision();
    let kept: Option<(u64, Arc<Vec<Runner>>)> = ui.data(|data| data.get_temp(id));
    if let Some((_, runners)) = kept.filter(|(of, _)| *of == revision) {
        return runners;
    }
    let runners = Arc::new(scripting::runners(view.files, world));
    ui.data_mut(|data| data.insert_temp(id, (revision, runners.clone())));
    runners
}

fn looks_of(kind: PlaceKind) -> (&'static str, Color32) {
    match kind.spawns().map(looks::of) {
        Some(looks) => (looks.glyph, looks.color),
        None => (icon::PERSON_SIMPLE_RUN, hue::ORANGE),
    }
}

/// The box that the player, the NPC or the pickup fills.
fn body_of(view: &View<'_>, kind: PlaceKind, feet: Vec3) -> Bounds {
    let player = view.files.settings().player;
    let size = match kind {
        PlaceKind::Teleport => return player.body_at(feet + Vec3::Z * player.eye),
        PlaceKind::Npc => NPC_SIZE,
        PlaceKind::Pickup => Vec3::ONE,
    };
    Bounds::centred(feet + Vec3::Z * size.z / 2.0, size)
}

fn position_over(view: &View<'_>, kind: PlaceKind, feet: Vec3) -> Vec3 {
    (feet + Vec3::Z * kind.height(view.files.settings().player)).map(tidy)
}

impl Stage<'_> {
    /// Those of a line that is hidden are hidden with it.
    fn script_markers<'a>(&self, view: &View<'_>, runners: &'a [Runner]) -> Vec<Marker<'a>> {
        let player = view.files.settings().player;
        let mut markers = Vec::new();
        for runner in runners {
            let mut shown = runner
                .lines
                .iter()
                .filter(|&&id| self.scene.item(id).is_some());
            let inspected = view.inspected().and_then(|it| it.item);
            let selected = inspected.filter(|id| runner.lines.contains(id));
            let owner = match selected.or(shown.next().copied()) {
                Some(line) => Target::item(self.file, line),
                None if runner.lines.is_empty() => Target::file(runner.def),
                None => continue,
            };
            markers.extend(runner.places.iter().map(|place| Marker {
                place,
                owner,
                is_owner_selected: view.inspected() == Some(owner),
                feet: view.state.places.position_of(place) - Vec3::Z * place.kind.height(player),
            }));
        }
        markers
    }

    /// Where its feet are on screen, if that is in view.
    fn spot_of(&self, marker: &Marker<'_>) -> Option<Pos2> {
        let viewport = self.view3d.response.rect;
        self.project(marker.feet)
            .filter(|&at| viewport.contains(at))
    }

    fn outline_body(&self, body: Bounds, color: Color32) {
        let corners = body.corners().map(to_view);
        for (index, &corner) in corners.iter().enumerate() {
            for bit in [1, 2, 4].into_iter().filter(|bit| index & bit == 0) {
                self.view3d.line(corner, corners[index | bit], (1.5, color));
            }
        }
    }

    pub fn paint_script_markers(&self, ui: &Ui, view: &View<'_>) {
        let runners = runners(ui, view, self.file);
        let picked = view.state.places.picked(view.selection());
        let painter = &self.view3d.painter;
        for marker in self.script_markers(view, &runners) {
            let Some(at) = self.spot_of(&marker) else {
                continue;
            };
            let (glyph, color) = looks_of(marker.place.kind);
            let strength = if marker.is_owner_selected { 1.0 } else { 0.4 };
            let body = body_of(view, marker.place.kind, marker.feet);
            self.outline_body(body, color.gamma_multiply(strength));

            let centre = at + PIN_OFFSET;
            let is_picked = picked == Some(&marker.place.id);
            let rim = if is_picked {
                (2.0, hue::YELLOW)
            } else {
                (1.0, color)
            };
            painter.line_segment([at, centre], (1.0, color));
            painter.circle_filled(at, 2.0, color);
            painter.circle(centre, PIN_RADIUS, tokens(ui).chrome, rim);
            widgets::paint_icon(painter, centre, glyph, 12.0, color);
            self.view3d.keep_clear(pin_rect(at));
            if marker.is_owner_selected {
                let anchor = (centre - vec2(PIN_RADIUS + 3.0, 0.0), Align2::RIGHT_CENTER);
                self.view3d
                    .spare_tag(ui, anchor, &marker.place.title(), color, 2);
            }
        }
    }

    /// On the grid, and on the floor that is there. With no floor it keeps its height.
    fn settled(&self, point: Vec3, grid: f32) -> Vec3 {
        let on_grid = point
            .map(|value| snap(value, grid.max(0.01)))
            .with_z(point.z);
        let floor = self.scene.floor_under(on_grid + Vec3::Z * CLIMB, &[]);
        on_grid.with_z(snap(floor.unwrap_or(point.z), 0.01))
    }

    fn floor_at(&self, pointer: Pos2, grid: f32) -> Option<Vec3> {
        let footing = self.footing(pointer)?;
        let is_wall = !footing.is_level() && !self.is_elevation();
        let gap = if is_wall { WALL_GAP + grid / 2.0 } else { 0.0 };
        Some(self.settled(footing.point + footing.normal * gap, grid))
    }

    fn is_hidden_by_a_surface(&self, point: Vec3, at: Pos2) -> bool {
        let ray = self.ray(at);
        let is_in_front =
            |hit: Vec3| hit.distance(ray.origin) + 2.0 * CLIMB < point.distance(ray.origin);
        self.scene
            .surface(ray)
            .is_some_and(|hit| is_in_front(hit.point))
    }

    /// Says beside the pointer whether a body has room.
    fn paint_fit(&self, ui: &Ui, pointer: Pos2, body: Bounds, solids: &[Bounds]) {
        // Standing on a floor whose height has been rounded is not being inside it.
        let body = Bounds::between(body.min + Vec3::Z * 0.02, body.max);
        let is_clear_of = |&solid: &Bounds| collision::overlap(solid, body).is_none();
        let (text, color) = if solids.iter().all(is_clear_of) {
            ("Fits", tokens(ui).good)
        } else {
            ("Inside a solid", tokens(ui).error)
        };
        self.outline_body(body, color);
        self.view3d.caption(
            ui,
            pointer + vec2(16.0, 16.0),
            Align2::LEFT_TOP,
            text,
            color,
        );
    }
}

fn pin_rect(spot: Pos2) -> Rect {
    Rect::from_center_size(spot + PIN_OFFSET, egui::Vec2::splat(2.0 * PIN_RADIUS))
}

fn change(view: &mut View<'_>, change: PlacesChange) {
    view.change(Change::Places(change));
}

/// Lets each pin be clicked, which selects what runs its script, and dragged.
pub(super) fn pins(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, grid: f32) {
    let viewport = &stage.view3d.response;
    if viewport.clicked() || viewport.drag_started_by(PointerButton::Primary) {
        change(view, PlacesChange::Pick(None));
    }

    let runners = runners(ui, view, stage.file);
    for marker in stage.script_markers(view, &runners) {
        let id = viewport.id.with(&marker.place.id);
        let is_held = ui.data(|data| data.get_temp::<Grip>(id).is_some());
        let is_locked = marker
            .owner
            .item
            .is_some_and(|it| stage.scene.is_locked(it));
        // A pin that is held must outlast a drag out of the view, to be let go.
        let spot = stage.spot_of(&marker).filter(|_| !is_locked);
        let Some(spot) = spot.or(is_held.then_some(viewport.rect.min)) else {
            continue;
        };

        let pin = ui.interact(
            pin_rect(spot).intersect(viewport.rect),
            id,
            Sense::click_and_drag(),
        );
        let title = marker.place.title();
        widgets::name(&pin, format!("{title} marker"));
        widgets::take_keyboard_on_press(&pin);
        let begins_drag = pin.drag_started_by(PointerButton::Primary);
        if pin.clicked() || begins_drag {
            view.select([marker.owner]);
            change(
                view,
                PlacesChange::Pick(Some((marker.place.id.clone(), marker.owner))),
            );
        }
        if begins_drag && let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
            let grip = Grip {
                offset: origin - spot,
                keeps_level: stage.is_flat() || stage.is_hidden_by_a_surface(marker.feet, spot),
                solids: Arc::new(collision::solids(stage.world)),
            };
            ui.data_mut(|data| data.insert_temp(id, grip));
        }

        match ui.data(|data| data.get_temp::<Grip>(id)) {
            Some(grip) => follow_drag(ui, view, stage, &pin, marker.place, &grip, grid),
            None => {
                let def = view
                    .files
                    .get(marker.place.id.def)
                    .map_or("", |it| it.title());
                let action = &marker.place.id.action;
                pin.on_hover_text(format!("{title}, in {action} of {def}\nDrag to move it"));
            }
        }
    }
}

fn follow_drag(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage<'_>,
    pin: &Response,
    place: &ScriptPlace,
    grip: &Grip,
    grid: f32,
) {
    let viewport = stage.view3d.response.rect;
    let pointer = ui.pointer_latest_pos().filter(|&it| viewport.contains(it));
    let feet = pointer.and_then(|pointer| {
        let aim = pointer - grip.offset;
        if !grip.keeps_level {
            return stage.floor_at(aim, grid);
        }
        let from = place.position - Vec3::Z * place.kind.height(view.files.settings().player);
        let offset = Move::begin(from).update(stage.ray(aim), false, 0.0)?;
        Some(stage.settled(from + offset, grid))
    });
    let position = feet.map(|feet| position_over(view, place.kind, feet));

    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    if pin.dragged() && !is_cancelled {
        if let Some((pointer, feet)) = pointer.zip(feet) {
            stage.paint_fit(ui, pointer, body_of(view, place.kind, feet), &grip.solids);
        }
        return change(
            view,
            PlacesChange::Drag(position.map(|it| (place.id.clone(), it))),
        );
    }

    ui.data_mut(|data| data.remove::<Grip>(pin.id));
    change(view, PlacesChange::Drag(None));
    if let Some(position) = position.filter(|_| !is_cancelled) {
        let id = place.id.clone();
        view.edit(format!("Move {}", place.title()), move |edit| {
            id.move_to(edit, position)
        });
    }
}

/// Whether the next click in this world gives a script a place.
pub(super) fn is_placing(view: &View<'_>, world: FileId) -> bool {
    matches!(view.state.places.awaited, Some((awaited, _)) if awaited == world)
}

/// Shows what would stand at the pointer, and makes a click its place.
pub(super) fn place(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, grid: f32, solids: &[Bounds]) {
    let Some((world, placing)) = view.state.places.awaited.clone() else {
        return;
    };
    let kind = match &placing {
        Placing::New(new) => new.kind,
        Placing::Existing(id) if let Ok(place) = id.find(view.files) => place.kind,
        Placing::Existing(_) => return change(view, PlacesChange::Await(None)),
    };
    let hint = match kind {
        PlaceKind::Teleport => "Click where the player is sent · Esc cancels",
        PlaceKind::Npc => "Click where the NPC appears · Esc cancels",
        PlaceKind::Pickup => "Click where the pickup appears · Esc cancels",
    };
    stage.view3d.hint(ui, hint);
    let Some(pointer) = stage.view3d.response.hover_pos() else {
        return;
    };
    ui.set_cursor_icon(egui::CursorIcon::Crosshair);

    // An icon shows through a roof, so a click on one means the floor that it stands on.
    let icon = overlay::icon_at(stage.icons, pointer);
    let under_icon = icon.map(|icon| stage.settled(icon.marker.position, grid));
    let Some(feet) = under_icon.or_else(|| stage.floor_at(pointer, grid)) else {
        return;
    };
    stage.paint_fit(ui, pointer, body_of(view, kind, feet), solids);
    if stage.view3d.click().is_none() {
        return;
    }

    let position = position_over(view, kind, feet);
    change(view, PlacesChange::Await(None));
    match placing {
        Placing::New(new) => view.edit(format!("Add {}", kind.opcode()), move |edit| {
            new.add(edit, world, position)
        }),
        Placing::Existing(id) => view.edit(format!("Move {}", kind.opcode()), move |edit| {
            id.move_to(edit, position)
        }),
    }
}

/// Returns whether the command was for a marker, and so is not for the selection.
pub(super) fn run(command: Command, view: &mut View<'_>) -> bool {
    let places = &view.state.places;
    if command == Command::Deselect && places.awaited.is_some() {
        change(view, PlacesChange::Await(None));
        return true;
    }
    let is_of_a_line = view.inspected().is_some_and(|it| it.item.is_some());
    let picked = places.picked(view.selection()).cloned();
    let Some(id) = picked.filter(|_| command == Command::Delete && is_of_a_line) else {
        return false;
    };
    change(view, PlacesChange::Pick(None));
    view.edit("Delete a script's place", move |edit| id.remove(edit));
    true
}
